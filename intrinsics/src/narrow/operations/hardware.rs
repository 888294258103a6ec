//! The GPU's instructions. Each function gives `None` unless the kernel's architecture has one.
//!
//! Only scalar instructions are written. ptxas joins two of them into a packed one where their
//! operands share registers, as the neighbours in a `Vector` do.

#[macro_use]
#[path = "../../backend/gpu/instruction.rs"]
mod instruction;

use super::{Mode, is_nearest, software};
use crate::backend;
use crate::dispatch::same;
use crate::narrow::format::is;
use crate::narrow::{BFloat16, Binary16, NarrowFloat, NarrowFormat, Ofp8E4M3};
use crate::policy::{Policy, Rounding};

/// From here on there is arithmetic in bf16, and `min` and `max`.
const AMPERE: u32 = 80;
/// From here on there are conversions of 8 bits, and to bf16 in every mode. sm_89 has the first too,
/// but only in a later version of PTX than its kernels ask for.
const HOPPER: u32 = 90;

/// The kernel's oldest GPU, as in 70 for `sm_70`. The compiler makes it a constant.
#[inline]
fn architecture() -> u32 {
    // SAFETY: the compiler replaces each call by a number.
    unsafe extern "C" {
        #[link_name = gpu_math_protocol::symbol!(architecture)]
        safe fn architecture() -> u32;
    }
    architecture()
}

#[inline]
fn is_bf16_since<E: NarrowFormat>(oldest: u32) -> bool {
    is::<E, BFloat16>() && architecture() >= oldest
}

/// An instruction on 16-bit floats.
macro_rules! instruction {
    ([$($name:expr),+] ($($x:ident),*)) => {{
        $(let $x = $x.code() as u16;)*
        NarrowFloat::from_code(builtin!(pure [$($name),+] ($($x: u16),*) -> u16).into())
    }};
}

/// The instruction with the suffix of `E`, if that is f16 or, on a GPU that has it, bf16.
macro_rules! either {
    ($name:expr, $operands:tt) => {
        if const { is::<E, Binary16>() } {
            Some(instruction!([$name, ".f16"] $operands))
        } else {
            is_bf16_since::<E>(AMPERE).then(|| instruction!([$name, ".bf16"] $operands))
        }
    };
}

/// ptxas also accepts `fma.rz.bf16`, but makes wrong code of it.
#[inline]
pub fn fma<M: Mode, E: NarrowFormat>(
    a: NarrowFloat<E>,
    b: NarrowFloat<E>,
    c: NarrowFloat<E>,
) -> Option<NarrowFloat<E>> {
    if const { is_nearest::<M>() } { either!("fma.rn", (a, b, c)) } else { None }
}

/// bf16 has these operators only from sm_90, but an fma gives their bits at the same speed.
macro_rules! operators {
    ($($name:ident($a:ident, $b:ident) = fma $as_fma:tt;)*) => {$(
        #[inline]
        pub fn $name<M: Mode, E: NarrowFormat>($a: NarrowFloat<E>, $b: NarrowFloat<E>) -> Option<NarrowFloat<E>> {
            if const { is_nearest::<M>() && is::<E, Binary16>() } {
                return Some(instruction!([stringify!($name), ".rn.f16"] ($a, $b)));
            }
            fma::<M, E> $as_fma
        }
    )*};
}

operators! {
    add(a, b) = fma(a, NarrowFloat::ONE, b);
    sub(a, b) = fma(b, NarrowFloat::NEG_ONE, a);
    mul(a, b) = fma(a, b, NarrowFloat::NEG_ZERO);
}

/// Unlike a change of the sign bit, this costs nothing before another instruction.
#[inline]
pub fn neg<E: NarrowFormat>(x: NarrowFloat<E>) -> Option<NarrowFloat<E>> {
    either!("neg", (x))
}

macro_rules! extremes {
    ($($name:ident)*) => {$(
        #[inline]
        pub fn $name<E: NarrowFormat>(a: NarrowFloat<E>, b: NarrowFloat<E>) -> Option<NarrowFloat<E>> {
            if architecture() >= AMPERE { either!(stringify!($name), (a, b)) } else { None }
        }
    )*};
}

extremes!(min max);

/// The other formats compare as f32, which for bf16 takes only a shift.
macro_rules! comparisons {
    ($($name:ident)*) => {$(
        #[inline]
        pub fn $name<E: NarrowFormat>(a: NarrowFloat<E>, b: NarrowFloat<E>) -> Option<bool> {
            let (a, b) = (a.code() as u16, b.code() as u16);
            is::<E, Binary16>().then(|| {
                builtin!(
                    pure ["{ .reg .pred p; setp.", stringify!($name), ".f16 p, $1, $2; selp.u32 $0, 1, 0, p; }"]
                    (a: u16, b: u16) -> u32
                ) != 0
            })
        }
    )*};
}

comparisons!(eq lt le);

#[inline]
pub fn from_f32<P: Policy, E: NarrowFormat>(x: f32) -> Option<NarrowFloat<E>> {
    let is_early = matches!(P::ROUNDING, Rounding::Nearest | Rounding::TowardZero);
    if is_bf16_since::<E>(if is_early { AMPERE } else { HOPPER }) {
        let code = rounded!(P, false, "cvt" "" [".bf16.f32"] (x: f32) -> u16);
        return Some(NarrowFloat::from_code(code.into()));
    }
    saturated::<P, E>(x).map(|saturated| software::unsaturated::<P, E>(saturated, x))
}

#[inline]
pub fn saturated<P: Policy, E: NarrowFormat>(x: f32) -> Option<NarrowFloat<E>> {
    if const { size_of::<E::Bits>() > 1 || !is_nearest::<P>() } || architecture() < HOPPER {
        return None;
    }
    // The instruction converts two numbers, and puts the second in the low byte.
    let unused = 0.0;
    let pair = if const { is::<E, Ofp8E4M3>() } {
        builtin!(pure ["cvt.rn.satfinite.e4m3x2.f32"] (unused: f32, x: f32) -> u16)
    } else {
        builtin!(pure ["cvt.rn.satfinite.e5m2x2.f32"] (unused: f32, x: f32) -> u16)
    };
    Some(NarrowFloat::from_code(pair.into()))
}

#[inline]
pub fn cast<P: Policy, E: NarrowFormat, S: Copy + 'static>(x: S) -> Option<NarrowFloat<E>> {
    macro_rules! from {
        ($($source:ident $suffix:literal),*) => {$(
            if const { is::<E, Binary16>() } && let Some(x) = same::<S, $source>(x) {
                let code = rounded!(P, false, "cvt" "" [".f16", $suffix] (x: $source) -> u16);
                return Some(NarrowFloat::from_code(code.into()));
            }
        )*};
    }
    from!(f64 ".f64", i32 ".s32", u32 ".u32", i64 ".s64", u64 ".u64");
    None
}

#[inline]
pub fn to_f32<E: NarrowFormat>(x: NarrowFloat<E>) -> Option<f32> {
    (is::<E, Ofp8E4M3>() && architecture() >= HOPPER).then(|| {
        let pair = x.code() as u16;
        backend::from_f16(builtin!(pure ["cvt.rn.f16x2.e4m3x2"] (pair: u16) -> u32) as u16)
    })
}
