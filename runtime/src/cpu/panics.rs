//! Turns a kernel's panic into a value.

use core::cell::Cell;
use core::panic::AssertUnwindSafe;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::boxed::Box;
use std::string::String;
use std::sync::Once;

/// Why a block did not finish.
pub(super) enum Fault {
    Panic { message: String, file: String, line: u32 },
    NoStack(usize),
}

std::thread_local! {
    static IS_IN_KERNEL: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: Cell<Option<(String, u32)>> = const { Cell::new(None) };
}

/// Only a panic hook learns the file and line. Ours passes on what is not from a kernel.
fn install_hook() {
    let previous = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if IS_IN_KERNEL.get() {
            CAUGHT.set(info.location().map(|location| (location.file().into(), location.line())));
            let wants_backtrace = Backtrace::capture().status() == BacktraceStatus::Captured;
            if cfg!(panic = "unwind") && !wants_backtrace {
                return;
            }
        }
        previous(info);
    }));
}

pub(super) fn catch(work: impl FnOnce() -> Result<(), Fault>) -> Result<(), Fault> {
    static HOOK: Once = Once::new();
    // A panicking thread may not change the hook.
    if !std::thread::panicking() {
        HOOK.call_once(install_hook);
    }
    // The outer kernel would lose its position, and with it the elements that it owns.
    assert!(!IS_IN_KERNEL.replace(true), "a kernel cannot launch a kernel");
    let result = std::panic::catch_unwind(AssertUnwindSafe(work));
    IS_IN_KERNEL.set(false);
    result.unwrap_or_else(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message =
            formatted.or_else(|| payload.downcast_ref().copied()).unwrap_or("panic").into();
        let (file, line) = CAUGHT.take().unwrap_or_else(|| ("an unknown file".into(), 0));
        Err(Fault::Panic { message, file, line })
    })
}
