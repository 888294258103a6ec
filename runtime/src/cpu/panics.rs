//! Turns a kernel's panic into its launch's error.

use core::any::Any;
use core::cell::Cell;
use core::fmt::Display;
use core::panic::{AssertUnwindSafe, Location};
use std::backtrace::{Backtrace, BacktraceStatus};
use std::boxed::Box;
use std::panic::PanicHookInfo;
use std::string::{String, ToString};
use std::sync::Once;
use std::thread;

use corosensei::{Coroutine, Yielder};

use super::status::Status;
use super::traps;
use crate::Error;

std::thread_local! {
    /// Whether the hook has seen a panic that has not been caught yet.
    static HAS_PANICKED: Cell<bool> = const { Cell::new(false) };
    /// Whether the launch came from a destructor, during a panic of the host's own.
    static HOST_IS_PANICKING: Cell<bool> = const { Cell::new(false) };
}

/// Only a panic hook learns the file and line. Ours passes on what is not from a kernel.
fn install_hook() {
    let previous = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if Status::with_current(|status| record(status, info)) != Some(Report::Enough) {
            previous(info);
        }
    }));
}

#[derive(PartialEq)]
enum Report {
    /// The launch will return the error.
    Enough,
    AlsoPrint,
}

fn record(status: &Status, info: &PanicHookInfo<'_>) -> Report {
    status.fail(error(status, info.payload(), info.location()));
    // Rust aborts when a destructor panics during a panic. Another hook must not hear of that if we
    // go on, since it may count on the end: the one of `cargo test` keeps standard output locked.
    if HAS_PANICKED.replace(true) {
        if status.can_abandon && traps::expect_abort() {
            return Report::Enough;
        }
        status.error().inspect(|first| std::eprintln!("{first}"));
        return Report::AlsoPrint;
    }
    let wants_backtrace = Backtrace::capture().status() == BacktraceStatus::Captured;
    if cfg!(panic = "unwind") && !wants_backtrace { Report::Enough } else { Report::AlsoPrint }
}

fn error(status: &Status, payload: &dyn Any, location: Option<&Location<'_>>) -> Error {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or_else(|| payload.downcast_ref().copied()).unwrap_or("panic").into();
    let (file, line) = location.map_or(("an unknown file", 0), |at| (at.file(), at.line()));
    Error::KernelPanic { kernel: status.kernel, message, file: file.into(), line }
}

/// Starts a panic for generated code. No panic can be given a location, so the error is made first.
pub(super) fn raise(message: &dyn Display, location: &Location<'_>) -> ! {
    let message = message.to_string();
    Status::with_current(|status| status.fail(error(status, &message, Some(location))));
    panic!("{message}, at {location}")
}

/// Readies this host thread to run a launch's threads.
pub(super) fn prepare() {
    static HOOK: Once = Once::new();
    HAS_PANICKED.set(false);
    HOST_IS_PANICKING.set(thread::panicking());
    // A panicking thread may not change the hook.
    if !thread::panicking() {
        HOOK.call_once(install_hook);
    }
}

pub(super) fn catch(status: &Status, work: impl FnOnce()) {
    if let Err(payload) = std::panic::catch_unwind(AssertUnwindSafe(work)) {
        HAS_PANICKED.set(false);
        // The hook has already done this, unless the program has replaced it.
        status.fail(error(status, &*payload, None));
    }
}

/// Whether the running thread of the kernel is in a destructor that a panic has called.
pub(super) fn is_unwinding(status: &Status) -> bool {
    thread::panicking() && (!HOST_IS_PANICKING.get() || status.has_failed())
}

/// Makes `thread::panicking()` false again, after a thread was abandoned in the middle of a panic.
///
/// std counts the panics that start on a host thread, less those that are caught on it. So for each
/// that will never be caught, this catches one that another host thread has started.
pub(super) fn forget_abandoned() {
    /// The first panic, one in a destructor, and the one with which Rust then aborts.
    const MOST_AT_ONCE: usize = 3;

    struct SuspendOnDrop<'a>(&'a Yielder<(), ()>);

    impl Drop for SuspendOnDrop<'_> {
        fn drop(&mut self) {
            self.0.suspend(());
        }
    }

    struct HalfUnwound(Coroutine<(), (), ()>);

    // SAFETY: its stack holds only the guard above and a boxed `()`, and nothing of its host thread.
    unsafe impl Send for HalfUnwound {}

    let start_panic = || {
        let mut coroutine = Coroutine::new(|yielder, ()| {
            drop(std::panic::catch_unwind(AssertUnwindSafe(|| {
                let _guard = SuspendOnDrop(yielder);
                std::panic::resume_unwind(Box::new(()))
            })));
        });
        coroutine.resume(());
        HalfUnwound(coroutine)
    };
    for _ in (0..MOST_AT_ONCE).take_while(|_| thread::panicking() && !HOST_IS_PANICKING.get()) {
        if let Ok(Ok(mut panic)) = thread::Builder::new().spawn(start_panic).map(|it| it.join()) {
            panic.0.resume(());
        }
    }
}
