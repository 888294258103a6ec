//! The primitives on the CPU backend.

use core::fmt;
use core::mem::MaybeUninit;
use core::sync::atomic::{self, AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;

use super::{Scope, Shuffle};
use crate::atomic::raw::update;
use crate::cpu::cooperation::{self, Wait};
pub use crate::cpu::position::{block_dim, block_idx, grid_dim, index_in_block, thread_idx};
use crate::cpu::shared_memory;
pub use crate::cpu::shared_memory::{dynamic as dynamic_shared, named as shared};
use crate::ops;
use crate::policy::{Ftz, Rn};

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

#[track_caller]
pub fn barrier() {
    barrier_count(false);
}

#[track_caller]
pub fn barrier_count(predicate: bool) -> u32 {
    cooperation::wait(Wait::Block, predicate.into())
}

#[inline]
pub fn fence(_: Scope) {
    atomic::fence(atomic::Ordering::SeqCst);
}

#[track_caller]
pub fn shuffle(kind: Shuffle, mask: u32, value: u32, lane: u32, width: u32) -> u32 {
    cooperation::wait(Wait::Shuffle { mask, source: kind.source(lane, width) }, value)
}

#[track_caller]
pub fn ballot(mask: u32, predicate: bool) -> u32 {
    cooperation::wait(Wait::Ballot { mask }, predicate.into())
}

#[track_caller]
pub fn sync_warp(mask: u32) {
    ballot(mask, false);
}

#[track_caller]
pub fn active_lanes() -> u32 {
    cooperation::wait(Wait::Active, 0)
}

/// Copies in the widest atomic pieces that the alignment allows, so that a race is defined.
///
/// # Safety
/// Both pointers must be aligned, `from` valid for reads and `to` for writes.
#[inline]
unsafe fn copy_atomically<T: Pod>(from: *const T, to: *mut T) {
    macro_rules! in_pieces {
        ($atomic:ty) => {
            for piece in 0..size_of::<T>() / size_of::<$atomic>() {
                // SAFETY: the caller's promise, and `T` is at least this aligned.
                unsafe {
                    let bits = (*from.cast::<$atomic>().add(piece)).load(Relaxed);
                    (*to.cast::<$atomic>().add(piece)).store(bits, Relaxed);
                }
            }
        };
    }
    match align_of::<T>() {
        1 => in_pieces!(AtomicU8),
        2 => in_pieces!(AtomicU16),
        4 => in_pieces!(AtomicU32),
        _ => in_pieces!(AtomicU64),
    }
}

/// # Safety
/// `place` must be aligned and valid for reads.
#[inline]
pub unsafe fn load<T: Pod>(place: *const T) -> T {
    let mut value = MaybeUninit::<T>::zeroed();
    // SAFETY: the caller's promise, and any bits are a `T`.
    unsafe {
        copy_atomically(place, value.as_mut_ptr());
        value.assume_init()
    }
}

/// # Safety
/// `place` must be aligned and valid for writes.
#[inline]
pub unsafe fn store<T: Pod>(place: *mut T, mut value: T) {
    // SAFETY: the caller's promise.
    unsafe { copy_atomically(&raw mut value, place) }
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

/// Writes to standard output.
pub fn print(text: fmt::Arguments<'_>) {
    std::print!("{text}");
}
