//! How a GPU's block takes its elements: a warp reads neighbours at once, and each thread gets a run.

use core::marker::PhantomData;

use bytemuck::Pod;

use super::tree::{LONGEST_RUN, Run};
use crate::warp::{self, ALL_LANES};
use crate::{Grid, block, shared, thread};

pub const THREADS: usize = 256;
pub const WARPS: usize = THREADS / 32;

/// A block's elements of the type `T`, from which it computes values of the type `U`.
pub struct Tile<T, U = T> {
    start: usize,
    pub count: usize,
    types: PhantomData<(T, U)>,
}

impl<T: Pod, U: Pod> Tile<T, U> {
    /// The elements of each thread, so that they fit in registers and all in shared memory.
    pub const RUN: usize = {
        let size = if size_of::<T>() > size_of::<U>() { size_of::<T>() } else { size_of::<U>() };
        assert!(size_of::<T>() > 0 && size_of::<U>() > 0, "an element needs at least one byte");
        assert!(size_of::<U>() <= 512, "a reduction or a scan takes values of 512 bytes at most");
        match size {
            _ if align_of::<T>() > shared::ALIGNMENT => 1,
            ..=4 => LONGEST_RUN,
            5..=8 => LONGEST_RUN / 2,
            9..=16 => LONGEST_RUN / 4,
            17..=32 => LONGEST_RUN / 8,
            _ => 1,
        }
    };

    pub const LEN: usize = THREADS * Self::RUN;

    /// One spare slot after this many keeps the threads on different banks of shared memory.
    const ROW: usize = if size_of::<T>() <= 4 { 32 } else { Self::RUN };
    const SLOTS_PER_WARP: usize = Self::slot(32 * Self::RUN);

    const fn slot(index: usize) -> usize {
        index + index / Self::ROW
    }

    /// The blocks that must fit in a multiprocessor's registers: this many, unless elements are large.
    ///
    /// A block that waits for earlier ones loads nothing, so others must keep the memory busy.
    #[allow(dead_code, reason = "only the device build calls it")]
    pub const fn blocks_at_once(wanted: usize) -> usize {
        if Self::RUN == 1 { 1 } else { wanted }
    }

    /// The grid for `len` elements, without the shared memory that [`Self::load`] needs.
    pub fn blocks(len: usize) -> Grid {
        Grid::new(u32::try_from(len.div_ceil(Self::LEN)).unwrap_or(u32::MAX), THREADS as u32)
    }

    pub fn grid(len: usize) -> Grid {
        let slots = if Self::RUN == 1 { 0 } else { WARPS * Self::SLOTS_PER_WARP };
        Self::blocks(len).shared_bytes((slots * size_of::<T>()) as u32)
    }

    /// Calls `work` with this block's part of `len` elements. All but the last are full, and for those
    /// it is compiled apart, with no test of whether an element exists.
    #[inline(always)]
    pub fn with<R>(len: usize, work: impl Fn(Self) -> R) -> R {
        let start = block::index() * Self::LEN;
        let tile = |count| Self { start, count, types: PhantomData };
        if len - start >= Self::LEN {
            work(tile(Self::LEN))
        } else {
            work(tile((len - start) % Self::LEN))
        }
    }

    #[inline(always)]
    fn warp_start(&self) -> usize {
        self.start + warp_index() * 32 * Self::RUN
    }

    /// The index of the first element of this thread's run.
    #[inline(always)]
    pub fn run_start(&self) -> usize {
        self.warp_start() + lane() * Self::RUN
    }

    /// The number of elements of this thread's warp.
    #[inline(always)]
    pub fn warp_count(&self) -> usize {
        match self.count == Self::LEN {
            true => 32 * Self::RUN,
            false => self.count.saturating_sub(warp_index() * 32 * Self::RUN).min(32 * Self::RUN),
        }
    }

    /// Every 32nd element of the warp's, from this lane on. A GPU reads these at full speed.
    ///
    /// # Safety
    /// `x` must have the length that [`Self::with`] was given.
    #[inline(always)]
    pub unsafe fn load_striped(&self, x: &[T]) -> Run<T> {
        let (first, count) =
            (self.warp_start() + lane(), self.warp_count().saturating_sub(lane()).div_ceil(32));
        // SAFETY: the caller's promise, and only elements that exist are read.
        Run::new(Self::RUN, count, |index| unsafe { *x.get_unchecked(first + 32 * index) })
    }

    /// This thread's run. Every lane of the warp must call it.
    ///
    /// # Safety
    /// As for [`Self::load_striped`], and the launch must have [`Self::grid`].
    #[inline(always)]
    pub unsafe fn load(&self, x: &[T]) -> Run<T> {
        let count = self.warp_count().saturating_sub(lane() * Self::RUN);
        // SAFETY: the caller's promise.
        let values = unsafe { Self::exchange(self.load_striped(x), striped, Self::consecutive) };
        Run { values, len: Self::RUN, count }
    }

    /// The reverse of [`Self::load`].
    ///
    /// # Safety
    /// As there, and no other thread may use these elements of `out`.
    #[inline(always)]
    pub unsafe fn store(&self, run: Run<T>, out: *mut T) {
        // SAFETY: the caller's promise.
        let values = unsafe { Self::exchange(run, Self::consecutive, striped) };
        for (index, &value) in values.iter().enumerate() {
            if index < Self::RUN && striped(index) < self.warp_count() {
                // SAFETY: the caller's promise, and the element exists.
                unsafe { out.add(self.warp_start() + striped(index)).write(value) };
            }
        }
    }

    #[inline(always)]
    fn consecutive(index: usize) -> usize {
        lane() * Self::RUN + index
    }

    /// Deals the warp's elements out anew. `from` and `to` give the place of each of a lane's own.
    #[inline(always)]
    unsafe fn exchange(
        run: Run<T>,
        from: impl Fn(usize) -> usize,
        to: impl Fn(usize) -> usize,
    ) -> [T; LONGEST_RUN] {
        if const { Self::RUN == 1 } {
            return run.values;
        }
        let slots =
            shared::dynamic_ptr().cast::<T>().wrapping_add(warp_index() * Self::SLOTS_PER_WARP);
        for (index, &value) in run.values.iter().enumerate().take(Self::RUN) {
            // SAFETY: the grid gives the warp these slots. A lane last read this one itself, if any did.
            unsafe { slots.add(Self::slot(from(index))).write(value) };
        }
        warp::sync_warp(ALL_LANES);
        // SAFETY: the warp has written every one of its slots.
        Run::new(Self::RUN, Self::RUN, |index| unsafe { slots.add(Self::slot(to(index))).read() })
            .values
    }
}

#[inline(always)]
fn striped(index: usize) -> usize {
    32 * index + lane()
}

#[inline(always)]
pub fn lane() -> usize {
    thread::thread_idx_x() as usize % 32
}

#[inline(always)]
pub fn warp_index() -> usize {
    thread::thread_idx_x() as usize / 32 % WARPS
}
