use gpu_math::{gpu_math, kernel};

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
#[kernel]
#[gpu_math]
pub unsafe fn k(x: *mut f32) {
    *x = 1.0;
}
