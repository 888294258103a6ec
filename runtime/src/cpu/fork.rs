//! Keeps launches working in the child of a `fork`, which has only the thread that called it.

use core::cell::Cell;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::boxed::Box;
use std::sync::{Mutex, MutexGuard};
use std::vec::Vec;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{shared_memory, stacks};
use crate::host::lock;

static IS_CHILD: AtomicBool = AtomicBool::new(false);
static CHILD_POOL: Mutex<Option<&'static ThreadPool>> = Mutex::new(None);

/// Another thread must not hold these at the fork, since it would never release them in the child.
struct Locks {
    stacks: MutexGuard<'static, stacks::Pool>,
    threads: MutexGuard<'static, Option<&'static ThreadPool>>,
    _shared_memory: MutexGuard<'static, Vec<shared_memory::Storage>>,
}

std::thread_local! {
    static HELD: Cell<Option<Locks>> = const { Cell::new(None) };
}

/// This runs when the program is loaded, since it may use `rayon` and fork before its first launch.
#[used]
// SAFETY: the section holds pointers to C functions, and this one needs nothing of std.
#[unsafe(link_section = ".init_array")]
static REGISTER: extern "C" fn() = {
    extern "C" fn register() {
        // SAFETY: the handlers are safe functions.
        unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
    }
    register
};

extern "C" fn before() {
    let _ = HELD.try_with(|held| {
        held.set(Some(Locks {
            stacks: lock(&stacks::POOL),
            threads: lock(&CHILD_POOL),
            _shared_memory: lock(&shared_memory::SPARE),
        }));
    });
}

extern "C" fn in_parent() {
    drop(HELD.try_with(Cell::take));
}

extern "C" fn in_child() {
    IS_CHILD.store(true, Relaxed);
    if let Ok(Some(mut locks)) = HELD.try_with(Cell::take) {
        locks.stacks.forget_leases();
        *locks.threads = None;
    }
}

/// The pools of `rayon` have lost their threads in a child, so it gets a new one. This is `None` in
/// other processes, and an error if no thread can be started.
pub fn own_pool() -> Result<Option<&'static ThreadPool>, rayon::ThreadPoolBuildError> {
    if !IS_CHILD.load(Relaxed) {
        return Ok(None);
    }
    let mut pool = lock(&CHILD_POOL);
    if pool.is_none() {
        *pool = Some(Box::leak(Box::new(ThreadPoolBuilder::new().build()?)));
    }
    Ok(*pool)
}
