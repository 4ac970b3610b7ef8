//! Unsaved work, kept in the user's data folder in case the program is killed.
//!
//! Each window has a slot: a plan file, and beside it a lock file that it holds while it lives. A slot whose lock
//! can be taken was left behind.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::SystemTime;

use super::{DiskError, Origin, ReadError, plan_text, read_plan, write_atomic};
use crate::model::Plan;

pub struct Slot {
    path: PathBuf,
    lock: File,
}

impl Slot {
    fn claim(path: PathBuf) -> std::io::Result<Self> {
        let lock =
            File::options().read(true).write(true).create(true).truncate(false).open(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, lock })
    }

    fn create(folder: &Path) -> Result<Self, DiskError> {
        let mut builder = fs::DirBuilder::new();
        // Plans name customers and their cargo, so other users of the machine may not look in.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let name = format!("{}-{:08x}.ron", std::process::id(), fastrand::u32(..));
        let slot = builder.recursive(true).create(folder).and_then(|()| Self::claim(folder.join(name)));
        slot.map_err(|cause| DiskError::Write { path: folder.into(), cause })
    }

    fn write(&mut self, plan: &Plan, origin: Option<&Origin>) -> Result<(), DiskError> {
        let note = origin.and_then(|origin| ron::to_string(origin).ok()).unwrap_or_default();
        let noted =
            self.lock.set_len(0).and_then(|()| self.lock.rewind()).and_then(|()| self.lock.write_all(note.as_bytes()));
        noted.map_err(|cause| DiskError::Write { path: self.path.clone(), cause })?;
        write_atomic(&self.path, plan_text(plan).as_bytes())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A file that cannot be removed is merely offered again.
    pub fn discard(self) {
        let _ = fs::remove_file(&self.path).and_then(|()| fs::remove_file(self.path.with_extension("lock")));
    }
}

/// Work that a window left behind. No other window is offered it while this is held.
pub struct Abandoned {
    pub slot: Slot,
    pub plan: Result<Plan, ReadError>,
    /// The user's own file, if the plan had one.
    pub origin: Option<Origin>,
    pub written: SystemTime,
}

/// Newest first.
pub fn abandoned(folder: &Path) -> Vec<Abandoned> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let plans = paths.filter(|path| path.extension().is_some_and(|extension| extension == "ron"));
    let found = plans.filter_map(|path| {
        let (mut slot, mut note) = (Slot::claim(path).ok()?, String::new());
        let origin = slot.lock.read_to_string(&mut note).ok().and_then(|_| ron::from_str(&note).ok());
        let written = fs::metadata(&slot.path).and_then(|file| file.modified()).ok()?;
        Some(Abandoned { plan: read_plan(&slot.path), slot, origin, written })
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|work| std::cmp::Reverse(work.written));
    found
}

enum Order {
    Keep(Box<Plan>, Option<Origin>),
    Forget,
    TakeOver(Slot),
}

/// Writes and removes one window's slot on a thread of its own, in the order asked.
pub struct Keeper {
    worker: Option<(Sender<Order>, JoinHandle<()>)>,
}

impl Keeper {
    pub fn new(folder: PathBuf, failed: impl Fn(DiskError) + Send + 'static) -> Self {
        let (orders, queue) = channel();
        let thread = std::thread::spawn(move || {
            let mut own: Option<Slot> = None;
            for order in queue {
                match order {
                    Order::Keep(plan, origin) => {
                        // The folder may have been removed since, and the lock with it.
                        let held = own.take().filter(|slot| slot.path.with_extension("lock").exists());
                        let slot = held.map_or_else(|| Slot::create(&folder), Ok);
                        slot.and_then(|slot| own.insert(slot).write(&plan, origin.as_ref())).unwrap_or_else(&failed);
                    }
                    Order::Forget => own.take().into_iter().for_each(Slot::discard),
                    Order::TakeOver(slot) => own.replace(slot).into_iter().for_each(Slot::discard),
                }
            }
        });
        Self { worker: Some((orders, thread)) }
    }

    fn order(&self, order: Order) {
        if let Some((orders, _)) = &self.worker {
            let _ = orders.send(order);
        }
    }

    pub fn keep(&self, plan: Plan, origin: Option<Origin>) {
        self.order(Order::Keep(Box::new(plan), origin));
    }

    pub fn forget(&self) {
        self.order(Order::Forget);
    }

    /// Recovered work stays in the slot that it came from, so there is no moment without a copy.
    pub fn take_over(&self, slot: Slot) {
        self.order(Order::TakeOver(slot));
    }
}

impl Drop for Keeper {
    /// Waits for what has been asked.
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.worker.take() {
            drop(orders);
            let _ = thread.join();
        }
    }
}
