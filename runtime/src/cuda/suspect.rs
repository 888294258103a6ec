//! Launches that may have panicked, and who is told if they did.
//!
//! | thread | is told |
//! |---|---|
//! | the one that launched | at its next wait on that stream, as the CPU backend tells it at once |
//! | one that uses the launch's results | unless the thread that launched already knows |
//! | one that calls `synchronize` | unless any thread already knows |
//!
//! No thread is told twice, and no other work fails.

use core::ptr;
use core::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread::{self, ThreadId};
use std::vec::Vec;

use super::alarm::Alarm;
use crate::Error;
use crate::host::lock;

std::thread_local! {
    static THREAD: ThreadId = thread::current().id();
    /// Dropped when the thread ends.
    static LIFE: Arc<()> = Arc::default();
}

/// The launches of one kernel by one thread on one queue, since the host last waited for it.
pub struct Suspect {
    pub(super) alarm: &'static Alarm,
    launcher: ThreadId,
    launcher_life: Weak<()>,
    /// That of the first panic while it was open.
    code: OnceLock<u32>,
    /// Whether its launches may still be running.
    is_open: AtomicBool,
    told: Mutex<Vec<ThreadId>>,
}

/// Why a thread waits.
#[derive(Clone, Copy, PartialEq)]
pub enum Interest {
    /// For other work, such as an upload.
    OwnLaunches,
    /// To use this suspect's results.
    Results,
    /// For everything on the stream.
    AllLaunches,
}

impl Suspect {
    pub(super) fn new(alarm: &'static Alarm) -> Self {
        Self {
            alarm,
            launcher: THREAD.with(|id| *id),
            launcher_life: LIFE.try_with(Arc::downgrade).unwrap_or_default(),
            code: OnceLock::new(),
            is_open: AtomicBool::new(true),
            told: Mutex::default(),
        }
    }

    /// Whether it can stand for this thread's next launch of that kernel too.
    #[inline]
    pub(super) fn can_take(&self, alarm: &Alarm) -> bool {
        ptr::eq(self.alarm, alarm) && THREAD.with(|id| *id == self.launcher) && !self.is_reported()
    }

    pub(super) fn is_open(&self) -> bool {
        self.is_open.load(SeqCst)
    }

    pub(super) fn close(&self) {
        self.is_open.store(false, SeqCst);
    }

    pub(super) fn blame(&self, code: u32) {
        self.code.get_or_init(|| code);
    }

    #[inline]
    fn is_reported(&self) -> bool {
        self.code.get().is_some() && !lock(&self.told).is_empty()
    }

    /// Whether it has, or may yet have, a panic that no thread knows of.
    #[inline]
    fn is_in_doubt(&self) -> bool {
        if self.code.get().is_some() { !self.is_reported() } else { self.is_open() }
    }

    /// Whether it has a panic that some thread must still be told of.
    pub(super) fn is_owed(&self) -> bool {
        let (told, is_alive) = (lock(&self.told), self.launcher_life.strong_count() > 0);
        self.code.get().is_some() && (told.is_empty() || is_alive && !told.contains(&self.launcher))
    }

    /// Its panic, if this thread is to be told of it now.
    pub(super) fn tell(&self, interest: Interest) -> Option<Error> {
        let (code, this, mut told) = (*self.code.get()?, THREAD.with(|id| *id), lock(&self.told));
        let is_concerned = match interest {
            Interest::OwnLaunches => false,
            Interest::Results => !told.contains(&self.launcher),
            Interest::AllLaunches => told.is_empty(),
        };
        ((is_concerned || this == self.launcher) && !told.contains(&this)).then(|| {
            told.push(this);
            self.alarm.error(code)
        })
    }
}

impl Drop for Suspect {
    fn drop(&mut self) {
        if let Some(&code) = self.code.get().filter(|_| !self.is_reported()) {
            self.alarm.keep_unclaimed(code);
        }
    }
}

/// The suspects that a buffer's contents come from, directly or through other buffers.
#[derive(Default)]
pub struct Sources {
    suspects: Mutex<Vec<Arc<Suspect>>>,
    /// Their [`summary`], which spares a repeated launch the lock.
    summary: AtomicUsize,
}

/// 0 for no suspect, the address of a single one, and `usize::MAX` for more.
#[inline]
fn summary(suspects: &[Arc<Suspect>]) -> usize {
    match suspects {
        [] => 0,
        [single] => Arc::as_ptr(single).addr(),
        _ => usize::MAX,
    }
}

impl Sources {
    /// Adds those that are still in doubt to `found`, for the work of `reader`.
    #[inline]
    pub fn collect(&self, reader: &Option<Arc<Suspect>>, found: &mut Vec<Arc<Suspect>>) {
        if [0, summary(reader.as_slice())].contains(&self.summary.load(Acquire)) {
            return;
        }
        for source in lock(&self.suspects).iter().filter(|source| source.is_in_doubt()) {
            // A later launch of the same kernel stays open for longer, and so gets the same blame.
            let is_covered = reader.as_ref().is_some_and(|reader| {
                let is_alike =
                    ptr::eq(reader.alarm, source.alarm) && reader.launcher == source.launcher;
                is_alike && (reader.code.get().is_some() || source.code.get().is_none())
            });
            if !is_covered && !found.iter().any(|known| Arc::ptr_eq(known, source)) {
                found.push(source.clone());
            }
        }
    }

    /// Call it when `writer` has been given work on the buffer, with what that work inherits.
    #[inline]
    pub fn replace(&self, inherited: &[Arc<Suspect>], writer: &Option<Arc<Suspect>>) {
        if !inherited.is_empty() || self.summary.load(Acquire) != summary(writer.as_slice()) {
            self.swap([inherited, writer.as_slice()].concat());
        }
    }

    fn swap(&self, new: Vec<Arc<Suspect>>) -> Vec<Arc<Suspect>> {
        let mut suspects = lock(&self.suspects);
        self.summary.store(summary(&new), Release);
        core::mem::replace(&mut suspects, new)
    }

    /// Call it when the work that wrote the buffer has ended.
    pub fn report(&self) -> Result<(), Error> {
        let sources = self.swap(Vec::new());
        sources.iter().for_each(|source| source.alarm.listen());
        // A later panic is likely the effect of the first, so only the first is shown.
        let panics = sources.iter().filter_map(|source| source.tell(Interest::Results));
        panics.reduce(|first, _| first).map_or(Ok(()), Err)
    }
}
