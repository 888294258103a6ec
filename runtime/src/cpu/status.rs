//! Whether a launch has failed, for all of its workers to see.

use core::cell::Cell;
use core::ptr;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::OnceLock;

use crate::Error;

/// The launches that have failed, and whose threads may still be running. Kernels read this often,
/// and only look at their own launch if it is not zero.
pub(super) static FAILING_LAUNCHES: AtomicUsize = AtomicUsize::new(0);

std::thread_local! {
    static CURRENT: Cell<*const Status> = const { Cell::new(ptr::null()) };
}

pub(super) struct Status {
    pub kernel: &'static str,
    /// Whether a thread may be stopped without running its destructors, as on a GPU. That is sound
    /// for code that a GPU can run, which holds no lock and lends nothing to another host thread.
    pub can_abandon: bool,
    first_error: OnceLock<Error>,
}

impl Status {
    pub fn new(kernel: &'static str, can_abandon: bool) -> Self {
        Self { kernel, can_abandon, first_error: OnceLock::new() }
    }

    pub fn fail(&self, error: Error) {
        if self.first_error.set(error).is_ok() {
            FAILING_LAUNCHES.fetch_add(1, Relaxed);
        }
    }

    pub fn error(&self) -> Option<&Error> {
        self.first_error.get()
    }

    pub fn has_failed(&self) -> bool {
        self.error().is_some()
    }

    /// Makes this the status of the calling thread during `work`.
    pub fn enter(&self, work: impl FnOnce()) {
        struct Leave;

        impl Drop for Leave {
            fn drop(&mut self) {
                CURRENT.set(ptr::null());
            }
        }

        // The outer kernel would lose its position, and with it the elements that it owns.
        assert!(CURRENT.get().is_null(), "a kernel cannot launch a kernel");
        CURRENT.set(self);
        let _leave = Leave;
        work();
    }

    /// Reads the status of the launch that this thread works for, if there is one.
    #[inline]
    pub fn with_current<R>(read: impl FnOnce(&Self) -> R) -> Option<R> {
        // SAFETY: `enter` borrows the status for as long as the pointer is set.
        unsafe { CURRENT.get().as_ref() }.map(read)
    }

    #[inline]
    pub fn is_any_failing() -> bool {
        FAILING_LAUNCHES.load(Relaxed) != 0
    }
}

impl Drop for Status {
    fn drop(&mut self) {
        if self.has_failed() {
            FAILING_LAUNCHES.fetch_sub(1, Relaxed);
        }
    }
}
