// A whole program that checks its own results.

use gpu_math::cuda_c::Cursor;
use gpu_math::{Scatter, gpu_math, kernel, thread};

/// - `weights` was a `__constant__` `[i32; 2]`, which starts as zero.
/// - `bias` was a `__constant__` `i32`, which starts as zero.
#[kernel]
#[gpu_math]
pub fn weigh(x: &[i32], scale: i32, y: &Scatter<i32>, weights: &[i32], bias: i32) {
    let weights = Cursor::reading(weights);
    y.set(
        thread::thread_idx_x() as usize,
        x[thread::thread_idx_x() as usize] * weights.get(thread::thread_idx_x()) * scale + bias,
    );
}

/// - `launches` was a `__device__` `u32`, which starts as zero.
#[kernel]
#[gpu_math]
pub fn count_i32(y: &Scatter<i32>, launches: &Scatter<u32>) {
    let launches = launches.offset(0);
    let value = launches.atomic_add(0).wrapping_add(1);
    y.set(
        thread::thread_idx_x() as usize,
        y.get(thread::thread_idx_x() as usize).wrapping_add(value as i32),
    );
}
