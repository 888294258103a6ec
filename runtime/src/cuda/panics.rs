//! How a GPU's panic reaches the host.
//!
//! A trap would ruin the context. So a thread that panics stores its site's code in a word of host
//! memory and exits, and the host looks at the word after it has waited. Each kernel has one word
//! on a GPU, so a panic is reported on every stream that had the kernel in flight there.

use core::ptr;
use core::sync::atomic::{AtomicU32, AtomicU64, Ordering::SeqCst};
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::vec::Vec;

use cudarc::driver::result;
use cudarc::driver::sys::{self, CUmodule};

use super::context::Context;
use super::{Attempt, allocation};
use crate::Error;
use crate::host::code::PanicSite;
use crate::host::lock;

pub struct Alarm {
    kernel: &'static str,
    sites: &'static [PanicSite],
    word: &'static AtomicU32,
    /// How often the host has found the word set.
    rung: AtomicU64,
    latest_code: Mutex<u32>,
}

impl Alarm {
    pub fn connect(
        context: &Context,
        module: CUmodule,
        kernel: &'static str,
        sites: &'static [PanicSite],
    ) -> Result<Self, Error> {
        let word = allocation::pinned(context, size_of::<u32>())?.cast::<u32>();
        let (mut pointer, name) = (0, c"gpu_math_status");
        // SAFETY: the word is never freed, and the module's variable is a pointer.
        let word = unsafe {
            word.write(0);
            sys::cuModuleGetGlobal_v2(&raw mut pointer, ptr::null_mut(), module, name.as_ptr())
                .to("find a kernel's status")?;
            result::memcpy_htod_sync(pointer, &[word as u64]).to("set a kernel's status")?;
            // That copy may still be on its way, and the kernel may run on any stream.
            result::stream::synchronize(ptr::null_mut()).to("set a kernel's status")?;
            AtomicU32::from_ptr(word)
        };
        Ok(Self { kernel, sites, word, rung: AtomicU64::new(0), latest_code: Mutex::default() })
    }

    pub fn times_rung(&self) -> u64 {
        self.rung.load(SeqCst)
    }

    /// Takes note of a new panic, if there is one. The context must be current.
    fn listen(&self) -> Result<(), Error> {
        let mut latest = lock(&self.latest_code);
        if self.word.load(SeqCst) != 0 {
            // Threads on other streams may be about to store to it too.
            result::ctx::synchronize().to("wait for the GPU")?;
            *latest = self.word.swap(0, SeqCst);
            self.rung.fetch_add(1, SeqCst);
        }
        Ok(())
    }

    fn latest_panic(&self) -> Error {
        let code = *lock(&self.latest_code);
        let site = self.sites.iter().find(|site| site.code == code);
        let (message, file, line) = site
            .map_or(("panic", "an unknown file", 0), |site| (site.message, site.file, site.line));
        Error::KernelPanic { kernel: self.kernel, message: message.into(), file: file.into(), line }
    }
}

/// The launches on one queue whose outcome is not yet known to the thread that made them.
#[derive(Default)]
pub struct Watch {
    launches: u64,
    pending: Vec<Pending>,
}

#[derive(Clone)]
pub struct Pending {
    alarm: &'static Alarm,
    thread: ThreadId,
    rung_before: u64,
    /// The number of its latest launch on this queue.
    launch: u64,
    /// The other threads that have been told of its panic.
    told: Vec<ThreadId>,
}

impl Pending {
    /// Call it before the launch.
    #[inline]
    pub fn new(alarm: &'static Alarm) -> Self {
        std::thread_local!(static CURRENT: ThreadId = thread::current().id());
        Self {
            alarm,
            thread: CURRENT.with(|id| *id),
            rung_before: alarm.times_rung(),
            launch: 0,
            told: Vec::new(),
        }
    }
}

impl Watch {
    /// Call it after the launch.
    pub fn add(&mut self, new: Pending) {
        self.launches += 1;
        let is_same =
            |old: &&mut Pending| ptr::eq(old.alarm, new.alarm) && old.thread == new.thread;
        match self.pending.iter_mut().find(is_same) {
            Some(old) => old.launch = self.launches,
            None => self.pending.push(Pending { launch: self.launches, ..new }),
        }
    }

    pub fn pending(&self) -> Vec<Pending> {
        self.pending.clone()
    }

    pub fn launches(&self) -> u64 {
        self.launches
    }

    /// Reports a panic among the first `finished` launches, which must all have ended.
    pub fn check(&mut self, finished: u64) -> Result<(), Error> {
        if self.pending.is_empty() {
            return Ok(());
        }
        self.pending.iter().try_for_each(|pending| pending.alarm.listen())?;
        let (this, mut first) = (thread::current().id(), None);
        self.pending.retain_mut(|pending| {
            if pending.alarm.times_rung() == pending.rung_before {
                return pending.launch > finished;
            }
            // A later panic is likely the effect of the first, so it is not reported as well.
            if pending.thread == this || !pending.told.contains(&this) {
                pending.told.push(this);
                first.get_or_insert_with(|| pending.alarm.latest_panic());
            }
            pending.thread != this
        });
        first.map_or(Ok(()), Err)
    }
}
