// Conversions and rounding.

use gpu_math::cuda_c::{
    At, Stride, byte_perm, ffs, funnelshift_l, global_dim_x, global_idx_x, half, mul24, rhadd, sad,
    umulhi,
};
use gpu_math::{Scatter, f16, gpu_math, intrinsics, kernel, math, round};

use crate::cuda_library::{add, atomicAdd, mul, neg};

// 2^32 over the golden ratio
pub const GOLDEN: u32 = 0x9e3779b9;
pub const TENTH: f64 = 0.1;

// Each line depends on a rule of C that Rust does not have.
#[kernel]
#[gpu_math]
pub fn integers(minus_seven: i32, three: u32, mut big: u8, count: i32, out: &Scatter<i64>) {
    out.set(0, ((minus_seven as u32) < three) as i64); // compared as unsigned
    out.set(1, (minus_seven as u32 / three) as i64);
    out.set(2, (minus_seven % 4) as i64);
    out.set(3, (big as i32 + big as i32) as i64); // promoted to int
    out.set(4, (big as i32 + big as i32) as u8 as i64);
    out.set(5, three.wrapping_mul(GOLDEN) as i64);
    out.set(6, three.wrapping_sub(4) as i64);
    out.set(7, !(big as i32) as i64);
    out.set(8, (minus_seven >> 1) as i64);
    out.set(9, 1_u32.unbounded_shl(count as u32) as i64); // the hardware gives 0 from 32 on
    out.set(10, big as i8 as i64);
    out.set(11, three.wrapping_neg() as i64);
    out.set(
        12,
        ((minus_seven == 0) as i32 + (three != 0 && big != 0) as i32 + (three > 2) as i32 * 4)
            as i64,
    );
    let mut narrow: i16 = 32767;
    narrow = narrow.wrapping_add(three as i16);
    out.set(13, narrow as i64);
    big = (big as i32 / minus_seven) as u8;
    out.set(14, big as i64);
    let mut scaled = minus_seven;
    scaled = (scaled as f32 * 1.5) as i32;
    out.set(15, scaled as i64);
    out.set(16, ((size_of::<i64>() as u64).wrapping_mul(minus_seven as u64) / 2) as i64);
    out.set(17, (minus_seven as u32).min(three) as i64);
}

#[kernel]
#[gpu_math]
pub fn bits(x: u32, y: i32, out: &Scatter<u32>) {
    out.set(0, x.count_ones());
    out.set(1, y.leading_zeros());
    out.set(2, ffs(x as i32) as u32);
    out.set(3, x.reverse_bits());
    out.set(4, umulhi(x, x));
    out.set(5, mul24(y, 0x1000003) as u32);
    out.set(6, byte_perm(x, y as u32, 0x7410));
    out.set(7, funnelshift_l(x, y as u32, 36));
    out.set(8, sad(y, 5, 1));
    out.set(9, rhadd(y, 0) as u32);
}

// The literal makes both operations double, so the sum is rounded to float only once.
#[kernel]
#[gpu_math(contract)]
pub fn add_tenth(n: i32, x: &[f32], y: &Scatter<f32>) {
    for i in (global_idx_x() as i32..n).wrapping_stride(global_dim_x() as i32) {
        y.set(i as usize, (y.get(i as usize) as f64 + x[i as usize] as f64 * TENTH) as f32);
    }
}

#[kernel]
#[gpu_math(rounding = "rz")]
pub fn toward_zero(a: f32, x: f32, y: f32, out: &Scatter<f32>) {
    out.set(0, a * x + y);
}

#[kernel]
#[gpu_math]
pub fn enclose(a: f64, b: f64, out: &Scatter<f64>) {
    out.set(0, round!(rd, a / b));
    out.set(1, round!(ru, a / b));
    out.set(2, round!(rd, round!(rn, a / b) as f32) as f64);
}

// nvcc fuses the first, and never an intrinsic.
#[kernel]
#[gpu_math(contract)]
pub fn fusing(a: f32, b: f32, c: f32, out: &Scatter<f32>) {
    out.set(0, a * b + c);
    out.set(1, round!(rn, a * b) + c);
}

#[kernel]
#[gpu_math]
pub fn functions(x: f32, out: &Scatter<f64>) {
    out.set(0, x.sqrt() as f64); // the float overload
    out.set(1, (x as f64).sqrt());
    out.set(2, (x as f64).powf(3.0));
    out.set(3, (7.5_f32 % x) as f64);
    out.set(4, (x * 10000000000.0) as i32 as f64); // saturates
    out.set(5, (x + 0.5).round_ties_even() as f64);
    let mut exponent: i32 = 0;
    let value = ({
        let parts = math::frexpf(x * 6.0);
        exponent = parts.1;
        parts.0
    }) as f64;
    out.set(6, value);
    out.set(7, exponent as f64);
    out.set(8, math::rsqrt(8.0 * x as f64));
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it keeps, moves or casts the address of a variable (numbers.cu:92).
#[kernel]
#[gpu_math]
pub unsafe fn double_functions(x: f64, three: f32, out: *mut f64) {
    *out = math::j0(x) + math::yn(2, x);
    *out.at(1) = math::jnf(2, three) as f64; // the float overload
    *out.at(2) = math::norm3d(three as f64, three as f64, three as f64); // it has none
    *out.at(3) = math::remainder(7.0, x);
    let mut quotient: i32 = 0;
    let parts = math::remquo(three as f64, x);
    quotient = parts.1;
    *out.at(4) = parts.0;
    *out.at(5) = quotient as f64;
    let mut vector = [x, three as f64, 6.0];
    *out.at(6) = math::norm(core::slice::from_raw_parts((&raw mut vector).cast::<f64>(), 3));
    *out.at(7) = math::rnorm(core::slice::from_raw_parts((&raw mut vector).cast::<f64>(), 1));
    *out.at(8) = round!(ru, x + 1e-30) - math::erf(x * 10.0);
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it works out the address of an atomic operation (numbers.cu:97).
#[kernel]
#[gpu_math]
pub unsafe fn halves(x: f32, y: f32, out: *mut f16) {
    let a = intrinsics::float2half(x);
    let b = intrinsics::float2half(y);
    *out = add(a, b);
    *out.at(1) = mul(a, b);
    *out.at(2) = half::fma(a, b, neg(a));
    atomicAdd(out.at(3), a);
}
