//! Keeps what is costly to make from one frame to the next.

use std::sync::Arc;

/// A value, and what it was made from.
pub(super) struct Cached<K, T>(Option<(K, T)>);

impl<K, T> Default for Cached<K, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, T> Cached<K, T> {
    pub fn clear(&mut self) {
        self.0 = None;
    }

    /// The value, if it was made from `key`.
    pub fn peek(&self, key: &K) -> Option<&T> {
        self.0.as_ref().filter(|(own, _)| own == key).map(|(_, value)| value)
    }

    pub fn get(&mut self, key: K, make: impl FnOnce() -> T) -> &T {
        self.0.take_if(|(old, _)| *old != key);
        &self.0.get_or_insert_with(|| (key, make())).1
    }
}

/// Equal only to the very same allocation, which it keeps alive so that its address cannot be used again.
pub(super) struct Same<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
