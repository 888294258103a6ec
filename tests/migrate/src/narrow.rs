// Floats of 16 and 8 bits.

use gpu_math::cuda_c::{At, float2, float4, half, make_float2, make_float4};
use gpu_math::{
    Scatter, atomic, bf16, f8e4m3, f8e5m2, f16, gpu_math, intrinsics, kernel, math, policy, thread,
    warp,
};

pub const __NV_NOSAT: i32 = 0;
pub const __NV_SATFINITE: i32 = 1;
pub const __NV_E4M3: i32 = 0;
pub const __NV_E5M2: i32 = 1;

#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub struct half2 {
    pub x: f16,
    pub y: f16,
}

impl half2 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn from_word(word: u32) -> half2 {
        half2::new(f16::from_bits(word as u16), f16::from_bits((word >> 16) as u16))
    }

    #[inline]
    #[gpu_math]
    pub fn word(&self) -> u32 {
        self.x.to_bits() as u32 | ((self.y.to_bits() as u32) << 16)
    }

    #[inline]
    #[gpu_math]
    pub fn new(x: f16, y: f16) -> half2 {
        half2 { x, y }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct nv_fp8x4_e4m3 {
    pub __x: u32,
}

impl nv_fp8x4_e4m3 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn new(v: float4) -> nv_fp8x4_e4m3 {
        nv_fp8x4_e4m3 {
            __x: nv_fp8x2_e4m3::new(make_float2(v.x, v.y)).__x as u32
                | ((nv_fp8x2_e4m3::new(make_float2(v.z, v.w)).__x as u32) << 16),
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct nv_fp8x2_e4m3 {
    pub __x: u16,
}

impl nv_fp8x2_e4m3 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn new(v: float2) -> nv_fp8x2_e4m3 {
        nv_fp8x2_e4m3 { __x: nv_cvt_float2_to_fp8x2(v, __NV_SATFINITE, __NV_E4M3) }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct nv_fp8_e5m2 {
    pub __x: u8,
}

impl nv_fp8_e5m2 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn to_f32(&self) -> f32 {
        f8e5m2::from_bits(self.__x).to_f32()
    }

    #[inline]
    #[gpu_math]
    pub fn new(x: f32) -> nv_fp8_e5m2 {
        nv_fp8_e5m2 { __x: nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2) }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct half_raw {
    pub x: u16,
}

impl half_raw {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[inline]
#[gpu_math]
pub unsafe fn atomicCAS(place: *mut u16, expected: u16, value: u16) -> u16 {
    let shift = (place as u64 % 4 * 8) as u32;
    let word: *mut u32 = place.at(-((shift / 16) as i64)).cast::<u32>();
    let others: u32 = !(0xffff << shift);
    let mut rest = *word & others;
    let mut seen: u32 = 0;
    loop {
        seen = atomic::raw::cas(
            word,
            rest | ((expected as u32) << shift),
            rest | ((value as u32) << shift),
        );
        if (seen & others) == rest || (seen >> shift) as u16 as i32 != expected as i32 {
            return (seen >> shift) as u16;
        }
        rest = seen & others;
    }
}

#[inline]
#[gpu_math]
pub fn div_f16_f16(a: f16, b: f16) -> f16 {
    a / b
}

#[inline]
#[gpu_math]
pub fn neg_f16(a: f16) -> f16 {
    half::neg(a)
}

#[inline]
#[gpu_math]
pub fn floats2half2_rn(x: f32, y: f32) -> half2 {
    half2::new(intrinsics::float2half(x), intrinsics::float2half(y))
}

#[inline]
#[gpu_math]
pub fn shfl_xor_sync(mask: u32, pair: half2, lane: i32, width: i32) -> half2 {
    half2::from_word(warp::warp_shuffle_xor(mask, pair.word(), lane as u32, width as u32))
}

#[inline]
#[gpu_math]
pub fn low2half(v: half2) -> f16 {
    v.x
}

#[inline]
#[gpu_math]
pub fn hltu2_mask(a: half2, b: half2) -> u32 {
    (hltu(a.x, b.x) as u32 * 0xffff) | (hltu(a.y, b.y) as u32 * 0xffff0000)
}

#[inline]
#[gpu_math]
pub fn hltu(left: f16, right: f16) -> bool {
    let a = left.to_f32();
    let b = right.to_f32();
    a != a || b != b || a < b
}

#[inline]
#[gpu_math]
pub unsafe fn atomicAdd(place: *mut f16, value: f16) -> f16 {
    let mut old = (*place).to_bits();
    let mut seen: u16 = 0;
    loop {
        seen = atomicCAS(place.cast::<u16>(), old, add(f16::from_bits(old), value).to_bits());
        if seen as i32 == old as i32 {
            return f16::from_bits(old);
        }
        old = seen;
    }
}

#[inline]
#[gpu_math]
pub fn add(a: f16, b: f16) -> f16 {
    half::add(a, b)
}

#[inline]
#[gpu_math(rounding = "rd")]
pub fn int2half_rd(n: i32) -> f16 {
    intrinsics::float2half_rd(n as f32)
}

#[inline]
#[gpu_math]
pub fn half2short_rn(x: f16) -> i16 {
    (-32768_i32).max(intrinsics::float2int_rn(x.to_f32()).min(32767)) as i16
}

#[inline]
#[gpu_math]
pub fn div_bf16_bf16(a: bf16, b: bf16) -> bf16 {
    a / b
}

#[inline]
#[gpu_math]
pub fn neg_bf16(a: bf16) -> bf16 {
    half::neg(a)
}

#[inline]
#[gpu_math]
pub fn hrsqrt_f16(x: f16) -> f16 {
    intrinsics::double2half(math::rsqrt(x.to_f32() as f64))
}

#[inline]
#[gpu_math]
pub fn hrsqrt_bf16(x: bf16) -> bf16 {
    intrinsics::double2bfloat16(math::rsqrt(x.to_f32() as f64))
}

#[inline]
#[gpu_math]
pub fn nv_cvt_float_to_fp8(x: f32, saturation: i32, format: i32) -> u8 {
    if x != x {
        return 0x7f;
    }
    if format == __NV_E4M3 {
        return if saturation != 0 {
            f8e4m3::from_f32_saturating::<policy::Rn>(x).to_bits()
        } else {
            f8e4m3::from_f32::<policy::Rn>(x).to_bits()
        };
    }
    if saturation != 0 {
        f8e5m2::from_f32_saturating::<policy::Rn>(x).to_bits()
    } else {
        f8e5m2::from_f32::<policy::Rn>(x).to_bits()
    }
}

#[inline]
#[gpu_math]
pub fn nv_cvt_float2_to_fp8x2(v: float2, saturation: i32, format: i32) -> u16 {
    (nv_cvt_float_to_fp8(v.x, saturation, format) as i32
        | ((nv_cvt_float_to_fp8(v.y, saturation, format) as i32) << 8)) as u16
}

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
/// It has no safe form, since it casts, compares or stores a pointer (narrow.cu:16).
#[kernel]
#[gpu_math]
pub unsafe fn pairs(sums: *mut f16, out: *mut u32) {
    let own = floats2half2_rn((thread::thread_idx_x() + 1) as f32, f32::NAN);
    let other = shfl_xor_sync(3, own, 1, 32);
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
