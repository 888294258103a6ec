//! What plain Rust takes from the host's C library. `compiler/src/lower/builtins.rs` calls these.

use crate::math::methods::rem;
use crate::policy::Rn;

#[unsafe(export_name = "gpu_math.builtin.fmodf")]
extern "C" fn fmodf(x: f32, y: f32) -> f32 {
    rem::<Rn, f32>(x, y)
}

#[unsafe(export_name = "gpu_math.builtin.fmod")]
extern "C" fn fmod(x: f64, y: f64) -> f64 {
    rem::<Rn, f64>(x, y)
}

/// # Safety
/// Both pointers must be valid for reads of `len` bytes.
#[unsafe(export_name = "gpu_math.builtin.memcmp")]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    // SAFETY: the caller's promise.
    let difference = |i| unsafe { i32::from(left.add(i).read()) - i32::from(right.add(i).read()) };
    (0..len).map(difference).find(|&difference| difference != 0).unwrap_or(0)
}
