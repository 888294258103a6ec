// Floats of 16 and 8 bits.

use gpu_math::cuda_c::{At, make_float4};
use gpu_math::{Scatter, bf16, f16, gpu_math, intrinsics, kernel, thread};

use crate::cuda_library::{
    __NV_E5M2, __NV_NOSAT, atomicAdd, div_bf16_bf16, div_f16_f16, floats2half2_rn, half_raw,
    half2short_rn, hltu2_mask, hrsqrt_bf16, hrsqrt_f16, int2half_rd, low2half, neg_bf16, neg_f16,
    nv_cvt_float_to_fp8, nv_fp8_e5m2, nv_fp8x4_e4m3, shfl_xor_sync_u32_half2_i32_i32,
};

#[kernel]
#[gpu_math]
pub fn functions_f16(given: f32, out: &Scatter<f32>) {
    let x = intrinsics::float2half(given);
    let results = [
        div_f16_f16(f16::cast(1_i32), x),
        x.exp(),
        x.log2(),
        x.sqrt(),
        hrsqrt_f16(x),
        f16::cast(10_u8).powf(neg_f16(x)),
        x.sin(),
        div_f16_f16(x, f16::cast(2_i32)).round_ties_even(),
    ];
    for i in 0_i32..8 {
        out.set(i as usize, results[i as usize].to_f32());
    }
}

#[kernel]
#[gpu_math]
pub fn functions_bf16(given: f32, out: &Scatter<f32>) {
    let x = intrinsics::float2bfloat16(given);
    let results = [
        div_bf16_bf16(bf16::cast(1_i32), x),
        x.exp(),
        x.log2(),
        x.sqrt(),
        hrsqrt_bf16(x),
        bf16::cast(10_u8).powf(neg_bf16(x)),
        x.sin(),
        div_bf16_bf16(x, bf16::cast(2_i32)).round_ties_even(),
    ];
    for i in 0_i32..8 {
        out.set(i as usize, results[i as usize].to_f32());
    }
}

// Two lanes swap pairs, and add them to one `half` each.
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it works out the address of an atomic operation (narrow.cu:16).
#[kernel]
#[gpu_math]
pub unsafe fn pairs(sums: *mut f16, out: *mut u32) {
    let own = floats2half2_rn((thread::thread_idx_x() + 1) as f32, f32::NAN);
    let other = shfl_xor_sync_u32_half2_i32_i32(3, own, 1, 32);
    atomicAdd(sums.at(thread::thread_idx_x()), low2half(other));
    *out.at(thread::thread_idx_x()) = hltu2_mask(own, other);
}

#[kernel]
#[gpu_math]
pub fn conversions(n: i64, x: f32, out: &Scatter<u32>) {
    out.set(0, bf16::cast(n).to_bits() as u32);
    out.set(1, half_raw { x: int2half_rd(-2049).to_bits() }.x as u32);
    out.set(2, half2short_rn(intrinsics::float2half(40000.0)) as u32);
    out.set(3, nv_fp8x4_e4m3::new(make_float4(x, -1000.0, f32::NAN, 0.001953125)).__x);
    out.set(4, nv_cvt_float_to_fp8(1000000.0, __NV_NOSAT, __NV_E5M2) as u32);
    out.set(5, nv_fp8_e5m2::new(x).to_f32() as u32);
}
