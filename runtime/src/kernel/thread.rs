//! Where a thread is in its launch, and barriers and fences. The names are `cuda_std`'s.

use super::hardware::{self, Scope};
use super::meeting;
use crate::Dim3;

gpu_math_protocol::anchor!(THREAD);

macro_rules! coordinates {
    ($($name:ident [$x:ident $y:ident $z:ident] $meaning:literal, $cuda:literal;)*) => {$(
        #[doc = concat!($meaning, ": CUDA's `", $cuda, "`.")]
        #[inline]
        pub fn $name() -> Dim3 {
            hardware::$name()
        }

        coordinates!(@axes $name $cuda: $x x, $y y, $z z);
    )*};
    (@axes $whole:ident $cuda:literal: $($name:ident $axis:ident),*) => {$(
        #[doc = concat!("CUDA's `", $cuda, ".", stringify!($axis), "`.")]
        #[inline]
        pub fn $name() -> u32 {
            $whole().$axis
        }
    )*};
}

coordinates! {
    thread_idx [thread_idx_x thread_idx_y thread_idx_z] "This thread's place in its block", "threadIdx";
    block_idx [block_idx_x block_idx_y block_idx_z] "This block's place in the grid", "blockIdx";
    block_dim [block_dim_x block_dim_y block_dim_z] "The size of a block, in threads", "blockDim";
    grid_dim [grid_dim_x grid_dim_y grid_dim_z] "The size of the grid, in blocks", "gridDim";
}

/// This thread's place along x in the grid. It wraps at 2^32; [`index`] does not.
#[inline]
pub fn index_1d() -> u32 {
    index_3d().x
}

/// This thread's place along x and y in the grid. Each wraps at 2^32.
#[inline]
pub fn index_2d() -> (u32, u32) {
    let Dim3 { x, y, .. } = index_3d();
    (x, y)
}

/// This thread's place along each axis of the grid. Each wraps at 2^32.
#[inline]
pub fn index_3d() -> Dim3 {
    let (block, size, thread) = (block_idx(), block_dim(), thread_idx());
    let along = |block: u32, size: u32, thread: u32| block.wrapping_mul(size).wrapping_add(thread);
    Dim3 {
        x: along(block.x, size.x, thread.x),
        y: along(block.y, size.y, thread.y),
        z: along(block.z, size.z, thread.z),
    }
}

/// This thread's number in the launch, below [`count`]: block by block, with x running fastest.
#[inline]
pub fn index() -> usize {
    hardware::index()
}

/// The number of threads in the launch.
#[inline]
pub fn count() -> usize {
    super::block::count() * super::block::size()
}

/// This thread's number in its block, with x running fastest.
#[inline]
pub fn index_in_block() -> usize {
    hardware::index_in_block() as usize
}

/// Whether this is thread 0 of block 0.
#[inline]
pub fn first() -> bool {
    index() == 0
}

/// Waits for every thread of the block, and makes their writes visible to each other.
///
/// Every thread of the block must reach this same call, or the launch is an error.
#[inline]
#[track_caller]
pub fn sync_threads() {
    if !meeting::in_block() {
        hardware::barrier();
    }
}

/// [`sync_threads`], counting the threads for which `predicate` holds.
#[inline]
#[track_caller]
pub fn sync_threads_count(predicate: bool) -> u32 {
    meeting::in_block();
    hardware::barrier_count(predicate)
}

/// [`sync_threads`], telling whether `predicate` holds for every thread.
#[inline]
#[track_caller]
pub fn sync_threads_and(predicate: bool) -> bool {
    sync_threads_count(!predicate) == 0
}

/// [`sync_threads`], telling whether `predicate` holds for any thread.
#[inline]
#[track_caller]
pub fn sync_threads_or(predicate: bool) -> bool {
    sync_threads_count(predicate) != 0
}

/// Orders this thread's memory accesses as its block sees them: `__threadfence_block`.
#[inline]
pub fn block_fence() {
    hardware::fence(Scope::Block);
}

/// Orders this thread's memory accesses as the whole device sees them: `__threadfence`.
#[inline]
pub fn device_fence() {
    hardware::fence(Scope::Device);
}

/// Orders this thread's memory accesses as the host also sees them: `__threadfence_system`.
#[inline]
pub fn system_fence() {
    hardware::fence(Scope::System);
}
