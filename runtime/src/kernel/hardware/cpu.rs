//! The primitives on the CPU backend.

use core::sync::atomic::{self, AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;

use super::{Scope, Shuffle};
use crate::atomic::raw::update;
use crate::cpu::cooperation;
pub use crate::cpu::position::{block_dim, block_idx, grid_dim, index, index_in_block, thread_idx};
pub use crate::cpu::print;
use crate::cpu::shared_memory;
pub use crate::cpu::shared_memory::{dynamic as dynamic_shared, named as shared};
use crate::cpu::waiting::{Wait, wait};
pub use crate::cpu::waiting::{before_atomic, before_atomic as back_off};
use crate::kernel::fragments::{self, Sums};
use crate::ops;
use crate::policy::{Ftz, Policy, Rn};

#[inline]
pub fn is_covered() -> bool {
    false
}

#[inline]
pub fn read_early<T>(_: &T) {}

/// The scheduler does.
#[inline]
pub fn checks_meeting() -> bool {
    false
}

pub fn common_lanes(_: u32, _: u32) -> u32 {
    unreachable!("only a kernel that checks its own meetings calls it")
}

// Whatever waits is inlined into the kernel, for the reason that `wait` gives.
#[inline(always)]
#[track_caller]
pub fn barrier() {
    barrier_count(false);
}

#[inline(always)]
#[track_caller]
pub fn barrier_count(predicate: bool) -> u32 {
    wait(Wait::Block, predicate.into())
}

#[inline]
pub fn fence(_: Scope) {
    atomic::fence(atomic::Ordering::SeqCst);
}

#[inline(always)]
#[track_caller]
pub fn shuffle(kind: Shuffle, mask: u32, value: u32, lane: u32, width: u32) -> u32 {
    wait(Wait::Shuffle { mask, source: kind.source(lane, width) }, value)
}

#[inline(always)]
#[track_caller]
pub fn ballot(mask: u32, predicate: bool) -> u32 {
    wait(Wait::Ballot { mask }, predicate.into())
}

#[inline(always)]
#[track_caller]
pub fn sync_warp(mask: u32) {
    ballot(mask, false);
}

#[inline(always)]
#[track_caller]
pub fn active_lanes() -> u32 {
    wait(Wait::Active, 0)
}

#[inline]
pub fn pin_accesses() {}

#[inline]
pub fn afresh(value: usize) -> usize {
    value
}

/// [`mma`] takes shared memory, which a user's kernel may need for itself.
#[inline]
pub fn has_mma() -> bool {
    false
}

/// It waits twice, where shuffles would wait 32 times.
#[track_caller]
pub fn mma<P: Policy>(a: [f64; 2], b: f64, sums: Sums) -> Sums {
    let (operands, own) = (crate::shared!([f64; 3]; 1024), index_in_block());
    operands.set(own as usize, [a[0], a[1], b]);
    sync_warp(u32::MAX);
    // SAFETY: a block has at most 1,024 threads, and its threads take turns.
    let of = |lane: u32| unsafe { *operands.as_mut_ptr().add((own / 32 * 32 + lane) as usize) };
    let (a_of, b_of) = (|lane| [of(lane)[0], of(lane)[1]], |lane| of(lane)[2]);
    let sums = fragments::by_fmas::<P>(own % 32, a_of, b_of, sums);
    sync_warp(u32::MAX);
    sums
}

/// Runs `$access` on each piece of a `T`: the widest atomic that its alignment allows, so that a race
/// is defined. `$atomic` is in the memory at `$place`, and `$plain` is the same part of `$value`.
macro_rules! for_each_piece {
    ($place:expr, $value:expr, |$atomic:ident, $plain:ident| $access:expr) => {
        match align_of::<T>() {
            1 => for_each_piece!(AtomicU8, u8, $place, $value, |$atomic, $plain| $access),
            2 => for_each_piece!(AtomicU16, u16, $place, $value, |$atomic, $plain| $access),
            4 => for_each_piece!(AtomicU32, u32, $place, $value, |$atomic, $plain| $access),
            _ => for_each_piece!(AtomicU64, u64, $place, $value, |$atomic, $plain| $access),
        }
    };
    ($cell:ty, $bits:ty, $place:expr, $value:expr, |$atomic:ident, $plain:ident| $access:expr) => {
        for piece in 0..size_of::<T>() / size_of::<$bits>() {
            let $atomic = &*$place.cast::<$cell>().add(piece);
            let $plain = &mut *(&raw mut $value).cast::<$bits>().add(piece);
            $access
        }
    };
}

/// # Safety
/// `place` must be aligned and valid for reads.
#[inline]
pub unsafe fn load<T: Pod>(place: *const T) -> T {
    cooperation::stop_if_failed();
    let mut value = T::zeroed();
    // SAFETY: the caller's promise. A `T` is as aligned as its pieces, and any bits are one.
    unsafe { for_each_piece!(place, value, |atomic, plain| *plain = atomic.load(Relaxed)) };
    value
}

/// # Safety
/// `place` must be aligned and valid for writes.
#[inline]
pub unsafe fn store<T: Pod>(place: *mut T, mut value: T) {
    // SAFETY: the caller's promise. A `T` is as aligned as its pieces, and has no padding.
    unsafe { for_each_piece!(place, value, |atomic, plain| atomic.store(*plain, Relaxed)) }
}

/// # Safety
/// `place` must be aligned and valid, in global or shared memory.
#[inline]
pub unsafe fn count_up(place: *mut u32, limit: u32) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { update(place, |old| if old >= limit { 0 } else { old + 1 }) }
}

/// # Safety
/// `place` must be aligned and valid, in global or shared memory.
#[inline]
pub unsafe fn count_down(place: *mut u32, limit: u32) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { update(place, |old| if old == 0 || old > limit { limit } else { old - 1 }) }
}

/// A GPU flushes subnormals in global memory, and keeps them in shared memory.
///
/// # Safety
/// `place` must be aligned and valid.
#[inline]
pub unsafe fn hardware_add_f32(place: *mut f32, value: f32) -> f32 {
    let is_shared = shared_memory::contains(place.cast());
    let add = if is_shared { ops::add::<Rn, f32> } else { ops::add::<Ftz<Rn>, f32> };
    // SAFETY: the caller's promise.
    unsafe { update(place, |old| add(old, value)) }
}

/// # Safety
/// `place` must be aligned and valid.
#[inline]
pub unsafe fn hardware_add_f64(place: *mut f64, value: f64) -> f64 {
    // SAFETY: the caller's promise.
    unsafe { update(place, |old| old + value) }
}
