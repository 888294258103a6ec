// A whole program that checks its own results.

use gpu_math::cuda_c::At;
use gpu_math::{atomic, gpu_math, kernel, thread};

/// - `weights` was a `__constant__` `[i32; 2]`, which starts as zero.
/// - `bias` was a `__constant__` `i32`, which starts as zero.
///
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it follows a reference, or a pointer to a variable (program.cu:10).
#[kernel]
#[gpu_math]
pub unsafe fn weigh(x: &[i32], scale: i32, y: *mut i32, weights: &[i32], bias: i32) {
    let weights = weights.as_ptr();
    *y.at(thread::thread_idx_x()) =
        x[thread::thread_idx_x() as usize] * *weights.at(thread::thread_idx_x()) * scale + bias;
}

/// - `launches` was a `__device__` `u32`, which starts as zero.
///
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it passes a null pointer, or the address of a variable (program.cu:14).
#[kernel]
#[gpu_math]
pub unsafe fn count_i32(y: *mut i32, launches: *mut u32) {
    let value = atomic::raw::add(launches, 0).wrapping_add(1);
    *y.at(thread::thread_idx_x()) = (*y.at(thread::thread_idx_x())).wrapping_add(value as i32);
}
