//! CUDA's intrinsics, without the leading underscores: [`fadd_rz`] is `__fadd_rz`.
//!
//! The name says everything, so the surrounding policy does not affect them. [`ftz`] has the forms
//! that `nvcc -ftz=true` gives.
//!
//! A conversion to an integer saturates. From f32 to 32 bits it turns NaN into 0; the others turn
//! it into `1 << (width - 1)`, as the hardware does.

use crate::backend::Conversion;
use crate::policy::{Policy, Rd, Rn, Ru, Rz};
use crate::{bf16, f16, fast, math, ops};

/// Defines the rn, rz, ru and rd forms of each body, where `P` is `Base` with that direction.
macro_rules! in_each_mode {
    ($($what:literal: [$rn:ident $rz:ident $ru:ident $rd:ident] $operands:tt -> $result:ty = $body:expr;)*) => {$(
        in_each_mode!(@one $rn, Rn, $what, "to nearest", $operands -> $result = $body);
        in_each_mode!(@one $rz, Rz, $what, "toward zero", $operands -> $result = $body);
        in_each_mode!(@one $ru, Ru, $what, "up", $operands -> $result = $body);
        in_each_mode!(@one $rd, Rd, $what, "down", $operands -> $result = $body);
    )*};
    (@one $name:ident, $mode:ty, $what:literal, $how:literal, $operands:tt -> $result:ty = $body:expr) => {
        #[doc = concat!("`__", stringify!($name), "`: ", $what, ", rounded ", $how, ".")]
        #[inline]
        pub fn $name $operands -> $result {
            type P = <Base as Policy>::WithRounding<$mode>;
            $body
        }
    };
}

/// Defines functions that have one form.
macro_rules! single {
    ($($cuda:literal, $what:literal: $name:ident $operands:tt -> $result:ty = $body:expr;)*) => {$(
        #[doc = concat!("`", $cuda, "`: ", $what, ".")]
        #[doc(alias = $cuda)]
        #[inline]
        pub fn $name $operands -> $result {
            $body
        }
    )*};
}

/// The intrinsics that `-ftz=true` changes.
macro_rules! flushable {
    () => {
        in_each_mode! {
            "`a + b`": [fadd_rn fadd_rz fadd_ru fadd_rd] (a: f32, b: f32) -> f32 = ops::add::<P, _>(a, b);
            "`a - b`": [fsub_rn fsub_rz fsub_ru fsub_rd] (a: f32, b: f32) -> f32 = ops::sub::<P, _>(a, b);
            "`a * b`": [fmul_rn fmul_rz fmul_ru fmul_rd] (a: f32, b: f32) -> f32 = ops::mul::<P, _>(a, b);
            "`a / b`": [fdiv_rn fdiv_rz fdiv_ru fdiv_rd] (a: f32, b: f32) -> f32 = ops::div::<P, _>(a, b);
            "`a * b + c`": [fmaf_rn fmaf_rz fmaf_ru fmaf_rd] (a: f32, b: f32, c: f32) -> f32 = ops::fma::<P, _>(a, b, c);
            "`1 / x`": [frcp_rn frcp_rz frcp_ru frcp_rd] (x: f32) -> f32 = ops::recip::<P, _>(x);
            "the square root": [fsqrt_rn fsqrt_rz fsqrt_ru fsqrt_rd] (x: f32) -> f32 = ops::sqrt::<P, _>(x);
            "`x` as an f32": [double2float_rn double2float_rz double2float_ru double2float_rd] (x: f64) -> f32 = ops::narrow::<P>(x);
            "`x` as an i32": [float2int_rn float2int_rz float2int_ru float2int_rd] (x: f32) -> i32 = i32::from_float::<P>(x);
            "`x` as a u32": [float2uint_rn float2uint_rz float2uint_ru float2uint_rd] (x: f32) -> u32 = u32::from_float::<P>(x);
            "`x` as an i64": [float2ll_rn float2ll_rz float2ll_ru float2ll_rd] (x: f32) -> i64 = i64::from_float::<P>(x);
            "`x` as a u64": [float2ull_rn float2ull_rz float2ull_ru float2ull_rd] (x: f32) -> u64 = u64::from_float::<P>(x);
        }

        single! {
            "__frsqrt_rn", "`1 / sqrt(x)`, rounded once to nearest": frsqrt_rn(x: f32) -> f32 = math::rsqrtf::<Base>(x);
            "__saturatef", "clamps to [+0, 1], and gives 0 for NaN": saturatef(x: f32) -> f32 = ops::min::<Base, _>(ops::max::<Base, _>(x, 0.0), 1.0);
            "__sinf", "see [`fast::sin`]": fast_sinf(x: f32) -> f32 = fast::sin::<Base>(x);
            "__cosf", "see [`fast::cos`]": fast_cosf(x: f32) -> f32 = fast::cos::<Base>(x);
            "__sincosf", "see [`fast::sin_cos`]": fast_sincosf(x: f32) -> (f32, f32) = fast::sin_cos::<Base>(x);
            "__tanf", "see [`fast::tan`]": fast_tanf(x: f32) -> f32 = fast::tan::<Base>(x);
            "__expf", "see [`fast::exp`]": fast_expf(x: f32) -> f32 = fast::exp::<Base>(x);
            "__exp10f", "see [`fast::exp10`]": fast_exp10f(x: f32) -> f32 = fast::exp10::<Base>(x);
            "__logf", "see [`fast::ln`]": fast_logf(x: f32) -> f32 = fast::ln::<Base>(x);
            "__log2f", "see [`fast::log2`]": fast_log2f(x: f32) -> f32 = fast::log2::<Base>(x);
            "__log10f", "see [`fast::log10`]": fast_log10f(x: f32) -> f32 = fast::log10::<Base>(x);
            "__powf", "see [`fast::powf`]": fast_powf(x: f32, y: f32) -> f32 = fast::powf::<Base>(x, y);
            "__fdividef", "see [`fast::div`]": fast_fdividef(x: f32, y: f32) -> f32 = fast::div::<Base>(x, y);
        }
    };
}

type Base = Rn;

flushable!();

/// The same intrinsics with f32 subnormals flushed, as under `nvcc -ftz=true`.
pub mod ftz {
    use super::{Conversion, Policy, Rd, Rn, Ru, Rz, fast, math, ops};

    gpu_math_protocol::anchor!(FLUSHING_INTRINSICS);

    type Base = crate::policy::Ftz<Rn>;

    flushable!();
}

in_each_mode! {
    "`a + b`": [dadd_rn dadd_rz dadd_ru dadd_rd] (a: f64, b: f64) -> f64 = ops::add::<P, _>(a, b);
    "`a - b`": [dsub_rn dsub_rz dsub_ru dsub_rd] (a: f64, b: f64) -> f64 = ops::sub::<P, _>(a, b);
    "`a * b`": [dmul_rn dmul_rz dmul_ru dmul_rd] (a: f64, b: f64) -> f64 = ops::mul::<P, _>(a, b);
    "`a / b`": [ddiv_rn ddiv_rz ddiv_ru ddiv_rd] (a: f64, b: f64) -> f64 = ops::div::<P, _>(a, b);
    "`a * b + c`": [fma_rn fma_rz fma_ru fma_rd] (a: f64, b: f64, c: f64) -> f64 = ops::fma::<P, _>(a, b, c);
    "`1 / x`": [drcp_rn drcp_rz drcp_ru drcp_rd] (x: f64) -> f64 = ops::recip::<P, _>(x);
    "the square root": [dsqrt_rn dsqrt_rz dsqrt_ru dsqrt_rd] (x: f64) -> f64 = ops::sqrt::<P, _>(x);
    "`x` as an i32": [double2int_rn double2int_rz double2int_ru double2int_rd] (x: f64) -> i32 = i32::from_float::<P>(x);
    "`x` as a u32": [double2uint_rn double2uint_rz double2uint_ru double2uint_rd] (x: f64) -> u32 = u32::from_float::<P>(x);
    "`x` as an i64": [double2ll_rn double2ll_rz double2ll_ru double2ll_rd] (x: f64) -> i64 = i64::from_float::<P>(x);
    "`x` as a u64": [double2ull_rn double2ull_rz double2ull_ru double2ull_rd] (x: f64) -> u64 = u64::from_float::<P>(x);
    "`n` as an f32": [int2float_rn int2float_rz int2float_ru int2float_rd] (n: i32) -> f32 = n.to_float::<P>();
    "`n` as an f32": [uint2float_rn uint2float_rz uint2float_ru uint2float_rd] (n: u32) -> f32 = n.to_float::<P>();
    "`n` as an f32": [ll2float_rn ll2float_rz ll2float_ru ll2float_rd] (n: i64) -> f32 = n.to_float::<P>();
    "`n` as an f32": [ull2float_rn ull2float_rz ull2float_ru ull2float_rd] (n: u64) -> f32 = n.to_float::<P>();
    "`n` as an f64": [ll2double_rn ll2double_rz ll2double_ru ll2double_rd] (n: i64) -> f64 = n.to_float::<P>();
    "`n` as an f64": [ull2double_rn ull2double_rz ull2double_ru ull2double_rd] (n: u64) -> f64 = n.to_float::<P>();
    "`x` as an f16": [float2half_rn float2half_rz float2half_ru float2half_rd] (x: f32) -> f16 = f16::from_f32::<P>(x);
    "`x` as a bf16": [float2bfloat16_rn float2bfloat16_rz float2bfloat16_ru float2bfloat16_rd] (x: f32) -> bf16 = bf16::from_f32::<P>(x);
}

single! {
    "__int2double_rn", "`n` as an f64, which is exact": int2double_rn(n: i32) -> f64 = n.into();
    "__uint2double_rn", "`n` as an f64, which is exact": uint2double_rn(n: u32) -> f64 = n.into();
    "__float2half", "`x` as an f16, rounded to nearest": float2half(x: f32) -> f16 = float2half_rn(x);
    "__double2half", "`x` as an f16, rounded once to nearest": double2half(x: f64) -> f16 = f16::from_f64::<Rn>(x);
    "__half2float", "`x` as an f32, which is exact": half2float(x: f16) -> f32 = x.to_f32();
    "__float2bfloat16", "`x` as a bf16, rounded to nearest": float2bfloat16(x: f32) -> bf16 = float2bfloat16_rn(x);
    "__double2bfloat16", "`x` as a bf16, rounded once to nearest": double2bfloat16(x: f64) -> bf16 = bf16::from_f64::<Rn>(x);
    "__bfloat162float", "`x` as an f32, which is exact": bfloat162float(x: bf16) -> f32 = x.to_f32();
    "__float_as_int", "the same bits": float_as_int(x: f32) -> i32 = x.to_bits().cast_signed();
    "__float_as_uint", "the same bits": float_as_uint(x: f32) -> u32 = x.to_bits();
    "__int_as_float", "the same bits": int_as_float(n: i32) -> f32 = f32::from_bits(n.cast_unsigned());
    "__uint_as_float", "the same bits": uint_as_float(n: u32) -> f32 = f32::from_bits(n);
    "__double_as_longlong", "the same bits": double_as_longlong(x: f64) -> i64 = x.to_bits().cast_signed();
    "__longlong_as_double", "the same bits": longlong_as_double(n: i64) -> f64 = f64::from_bits(n.cast_unsigned());
    "__double2hiint", "the upper 32 bits": double2hiint(x: f64) -> i32 = (x.to_bits() >> 32) as i32;
    "__double2loint", "the lower 32 bits": double2loint(x: f64) -> i32 = x.to_bits() as i32;
    "__hiloint2double", "the f64 with these upper and lower bits": hiloint2double(hi: i32, lo: i32) -> f64 = longlong_as_double(i64::from(hi) << 32 | i64::from(lo.cast_unsigned()));
}
