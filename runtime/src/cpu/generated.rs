//! Runs the machine code that `gpu_math::build()` made of a kernel. `proxy.rs` is the other end.

use std::alloc;

use super::position::{self, Block};
use super::services::{Call, Services};
use super::{Batch, cooperation, format_with_room, panics, shared_memory, status};
use crate::host::code::CpuEntry;

static SERVICES: Services = Services {
    failing_launches: &status::FAILING_LAUNCHES,
    stop_if_own: cooperation::stop_if_own,
    // The scheduler learns from the position which thread has paused.
    start_thread: || {
        cooperation::start_thread().inspect(|&thread| _ = position::enter_thread(thread))
    },
    pause: cooperation::pause,
    named: shared_memory::named,
    dynamic: shared_memory::dynamic,
    contains: shared_memory::contains,
    print: super::print,
    eprint: |text| format_with_room(text, |text| std::eprint!("{text}")),
    panic: panics::raise,
    alloc: alloc::alloc,
    alloc_zeroed: alloc::alloc_zeroed,
    realloc: alloc::realloc,
    dealloc: alloc::dealloc,
    handle_alloc_error: alloc::handle_alloc_error,
};

/// # Safety
/// `arguments` must point to each argument of the kernel that `entry` was made of.
#[inline]
pub unsafe fn run(entry: CpuEntry, arguments: *const *const u8, batch: Batch) {
    let call = Call { services: &SERVICES, arguments, block: Block::current(), batch };
    // SAFETY: the caller's promise, and every entry takes a `Call`.
    unsafe { entry((&raw const call).cast()) }
}
