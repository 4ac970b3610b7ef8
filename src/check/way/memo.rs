//! Answers that are worked out once, whichever thread asks first, and kept for as long as they are used.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

/// An answer outlasts so many whole checks that did not use it, so that an undo finds it still there.
const CHECKS_KEPT: u8 = 3;

pub(super) struct Memo<K, V>(Mutex<FxHashMap<K, Entry<V>>>);

struct Entry<V> {
    answer: Arc<OnceLock<V>>,
    checks_unused: u8,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Others who ask meanwhile wait for `work`, so it must not hand work to their threads.
    pub fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let answer = {
            let mut entries = self.0.lock().expect("nothing fails while the map is locked");
            let entry = entries.entry(key).or_insert_with(|| Entry { answer: Arc::default(), checks_unused: 0 });
            entry.checks_unused = 0;
            entry.answer.clone()
        };
        answer.get_or_init(work).clone()
    }

    pub fn forget_unused(&self) {
        self.0.lock().expect("nothing fails while the map is locked").retain(|_, entry| {
            entry.checks_unused += 1;
            entry.checks_unused <= CHECKS_KEPT
        });
    }
}
