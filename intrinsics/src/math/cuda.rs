//! The f32 library under CUDA's names.

use super::estimate::{rounded, try_quick};
use super::norm::Vector;
use super::{bessel, bessel_order, exact, methods, norm, quick, remainder};
use crate::ops;
use crate::policy::Policy;

/// Functions that are the f32 instance of a method and, after a `;`, those with a body.
macro_rules! methods {
    (
        $($(#[$doc:meta])* fn $name:ident($($x:ident),+) = $method:ident;)*
        ; $($others:tt)*
    ) => {
        functions! {
            $(
                $(#[$doc])*
                fn $name($($x: f32),+) -> f32 = methods::$method::<P, f32>($($x),+);
            )*
            $($others)*
        }
    };
}

macro_rules! functions {
    ($($(#[$doc:meta])* fn $name:ident $parameters:tt -> $result:ty = $body:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline]
            pub fn $name<P: Policy> $parameters -> $result {
                $body
            }
        )*

        /// The functions that `#[gpu_math]` gives the surrounding policy.
        #[doc(hidden)]
        pub const NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}

/// The body of a Bessel function.
macro_rules! bessel {
    ($name:ident($x:ident)) => {{
        try_quick!(P, f32, quick::$name($x), everywhere);
        rounded!(round::<P, f32>, bessel::$name, ops::widen::<P>($x) => (f64))
    }};
    ($name:ident($n:ident, $x:ident)) => {{
        try_quick!(P, f32, quick::$name($n, $x), everywhere);
        rounded!(round_faithfully::<P>, bessel_order::$name, ($n, ops::widen::<P>($x)) => (i32, f64))
    }};
}

methods! {
    /// The sine of `x` radians.
    fn sinf(x) = sin;
    /// The cosine of `x` radians.
    fn cosf(x) = cos;
    /// The tangent of `x` radians.
    fn tanf(x) = tan;
    /// sin(pi `x`).
    fn sinpif(x) = sinpi;
    /// cos(pi `x`).
    fn cospif(x) = cospi;
    /// The inverse sine, in [-pi / 2, pi / 2] before rounding.
    fn asinf(x) = asin;
    /// The inverse cosine, in [0, pi] before rounding.
    fn acosf(x) = acos;
    /// The inverse tangent, in [-pi / 2, pi / 2] before rounding.
    fn atanf(x) = atan;
    /// The angle of the point (`x`, `y`), in [-pi, pi] before rounding.
    fn atan2f(y, x) = atan2;
    /// The hyperbolic sine.
    fn sinhf(x) = sinh;
    /// The hyperbolic cosine.
    fn coshf(x) = cosh;
    /// The hyperbolic tangent.
    fn tanhf(x) = tanh;
    /// The inverse hyperbolic sine.
    fn asinhf(x) = asinh;
    /// The inverse hyperbolic cosine.
    fn acoshf(x) = acosh;
    /// The inverse hyperbolic tangent.
    fn atanhf(x) = atanh;
    /// e^`x`.
    fn expf(x) = exp;
    /// 2^`x`.
    fn exp2f(x) = exp2;
    /// 10^`x`.
    fn exp10f(x) = exp10;
    /// e^`x` - 1.
    fn expm1f(x) = exp_m1;
    /// The natural logarithm.
    fn logf(x) = ln;
    /// The logarithm to base 2.
    fn log2f(x) = log2;
    /// The logarithm to base 10.
    fn log10f(x) = log10;
    /// ln(1 + `x`).
    fn log1pf(x) = ln_1p;
    /// `x`^`y`.
    fn powf(x, y) = powf;
    /// 1 / sqrt(`x`).
    fn rsqrtf(x) = rsqrt;
    /// The cube root.
    fn cbrtf(x) = cbrt;
    /// 1 / cbrt(`x`).
    fn rcbrtf(x) = rcbrt;
    /// sqrt(`x`^2 + `y`^2), with no overflow or underflow on the way.
    fn hypotf(x, y) = hypot;
    /// The error function.
    fn erff(x) = error_function;
    /// 1 - erf(`x`).
    fn erfcf(x) = complementary_error_function;
    /// e^(`x`^2) erfc(`x`).
    fn erfcxf(x) = scaled_complementary_error_function;
    /// The inverse of [`erff`].
    fn erfinvf(x) = inv_error_function;
    /// The inverse of [`erfcf`].
    fn erfcinvf(x) = inv_complementary_error_function;
    /// The standard normal distribution function.
    fn normcdff(x) = norm_cdf;
    /// The inverse of [`normcdff`].
    fn normcdfinvf(x) = inv_norm_cdf;
    /// The gamma function.
    fn tgammaf(x) = gamma;
    /// ln |gamma(`x`)|.
    fn lgammaf(x) = log_gamma;
    /// The greatest integer that is not above `x`.
    fn floorf(x) = floor;
    /// The least integer that is not below `x`.
    fn ceilf(x) = ceil;
    /// The integer part.
    fn truncf(x) = trunc;
    /// The nearest integer, ties away from zero, under every policy.
    fn roundf(x) = round;
    /// The nearest integer, ties to even, under every policy.
    fn rintf(x) = round_ties_even;
    /// The same as [`rintf`].
    fn nearbyintf(x) = round_ties_even;
    /// `x` - n `y`, where n is the integer part of `x` / `y`.
    fn fmodf(x, y) = rem;
    /// `x` - `y` if that is positive, else +0.
    fn fdimf(x, y) = abs_sub;

    ;
    /// [`sinf`] and [`cosf`].
    fn sincosf(x: f32) -> (f32, f32) = methods::sin_cos::<P, f32>(x);
    /// [`sinpif`] and [`cospif`].
    fn sincospif(x: f32) -> (f32, f32) = methods::sincospi::<P, f32>(x);
    /// `x`^`n`, rounded once.
    fn powif(x: f32, n: i32) -> f32 = methods::powi::<P, f32>(x, n);
    /// The square root.
    fn sqrtf(x: f32) -> f32 = ops::sqrt::<P, f32>(x);
    /// `x` * `y` + `z`, rounded once.
    fn fmaf(x: f32, y: f32, z: f32) -> f32 = ops::fma::<P, f32>(x, y, z);
    /// `x` / `y`.
    fn fdividef(x: f32, y: f32) -> f32 = ops::div::<P, f32>(x, y);

    /// The Bessel function of the first kind and order 0.
    fn j0f(x: f32) -> f32 = bessel!(j0(x));
    /// The Bessel function of the first kind and order 1.
    fn j1f(x: f32) -> f32 = bessel!(j1(x));
    /// The Bessel function of the second kind and order 0.
    fn y0f(x: f32) -> f32 = bessel!(y0(x));
    /// The Bessel function of the second kind and order 1.
    fn y1f(x: f32) -> f32 = bessel!(y1(x));
    /// The modified Bessel function of the first kind and order 0.
    fn cyl_bessel_i0f(x: f32) -> f32 = bessel!(i0(x));
    /// The modified Bessel function of the first kind and order 1.
    fn cyl_bessel_i1f(x: f32) -> f32 = bessel!(i1(x));
    /// The Bessel function of the first kind and order `n`, which may be negative, as in C.
    ///
    /// It is within 1 ulp, and on the named side in a directed mode.
    fn jnf(n: i32, x: f32) -> f32 = bessel!(jn(n, x));
    /// The Bessel function of the second kind and order `n`, which may be negative, as in C.
    ///
    /// It is within 1 ulp, and on the named side in a directed mode.
    fn ynf(n: i32, x: f32) -> f32 = bessel!(yn(n, x));

    /// 1 / sqrt(`x`^2 + `y`^2).
    fn rhypotf(x: f32, y: f32) -> f32 = rnorm::<P, _>([x, y]);
    /// The length of a vector of three components.
    fn norm3df(x: f32, y: f32, z: f32) -> f32 = norm::<P, _>([x, y, z]);
    /// The reciprocal of [`norm3df`].
    fn rnorm3df(x: f32, y: f32, z: f32) -> f32 = rnorm::<P, _>([x, y, z]);
    /// The length of a vector of four components.
    fn norm4df(x: f32, y: f32, z: f32, w: f32) -> f32 = norm::<P, _>([x, y, z, w]);
    /// The reciprocal of [`norm4df`].
    fn rnorm4df(x: f32, y: f32, z: f32, w: f32) -> f32 = rnorm::<P, _>([x, y, z, w]);
    /// The length of a vector of any number of components.
    fn normf(vector: &[f32]) -> f32 =
        rounded!(round::<P, f32>, norm::norm, (P::default(), vector) => for[V: Vector] (V));
    /// The reciprocal of [`normf`].
    fn rnormf(vector: &[f32]) -> f32 =
        rounded!(round::<P, f32>, norm::rnorm, (P::default(), vector) => for[V: Vector] (V));

    /// `x` - n `y`, where n is the integer nearest to `x` / `y`, ties to even.
    fn remainderf(x: f32, y: f32) -> f32 = remquof::<P>(x, y).0;
    /// [`remainderf`], and the sign and the low three bits of its n.
    fn remquof(x: f32, y: f32) -> (f32, i32) = remainder::remquo::<P, f32>(x, y);
    /// The fractional part and the integer part, both with the sign of `x`.
    fn modff(x: f32) -> (f32, f32) = {
        let fraction = if x.is_infinite() { 0.0 } else { methods::fract::<P, f32>(x) };
        (fraction.copysign(x), truncf::<P>(x))
    };
    /// [`rintf`] as an integer. It saturates, and NaN gives `i64::MIN`.
    fn llrintf(x: f32) -> i64 = if x.is_nan() { i64::MIN } else { rintf::<P>(x) as i64 };
    /// The same as [`llrintf`].
    fn lrintf(x: f32) -> i64 = llrintf::<P>(x);
    /// [`roundf`] as an integer. It saturates, and NaN gives `i64::MIN`.
    fn llroundf(x: f32) -> i64 = llrintf::<P>(roundf::<P>(x));
    /// The same as [`llroundf`].
    fn lroundf(x: f32) -> i64 = llroundf::<P>(x);

    /// `x` * 2^`n`.
    fn ldexpf(x: f32, n: i32) -> f32 = methods::ldexp::<P, f32>(x, n);
    /// The same as [`ldexpf`].
    fn scalbnf(x: f32, n: i32) -> f32 = ldexpf::<P>(x, n);
    /// [`ldexpf`] with a 64-bit exponent.
    fn scalblnf(x: f32, n: i64) -> f32 =
        ldexpf::<P>(x, n.max(i32::MIN.into()).min(i32::MAX.into()) as i32);
    /// m and e such that `x` = m * 2^e and 0.5 <= |m| < 1. Zero, infinity and NaN give (`x`, 0).
    fn frexpf(x: f32) -> (f32, i32) = methods::frexp::<P, f32>(x);
    /// The exponent of `x`. Zero and NaN give `i32::MIN`, and infinity `i32::MAX`.
    fn ilogbf(x: f32) -> i32 = methods::unbiased_exp::<P, f32>(x);
    /// The exponent of `x`, as a float. Zero gives negative infinity.
    fn logbf(x: f32) -> f32 = match ilogbf::<P>(x) {
        _ if !x.is_finite() => x.abs(),
        i32::MIN => f32::NEG_INFINITY,
        exponent => exponent as f32,
    };
    /// The neighbour of `x` in the direction of `y`. Under ftz, the neighbours of zero are normal.
    fn nextafterf(x: f32, y: f32) -> f32 = {
        let (x, y) = (ops::flush::<P, f32>(x), ops::flush::<P, f32>(y));
        match x.partial_cmp(&y) {
            None => f32::NAN,
            Some(side) if side.is_eq() => y,
            _ if P::FTZ && x == 0.0 => f32::MIN_POSITIVE.copysign(y),
            _ => ops::flush::<P, f32>(if x < y { x.next_up() } else { x.next_down() }),
        }
    };

    /// The absolute value. As in CUDA, ftz flushes a subnormal.
    fn fabsf(x: f32) -> f32 = ops::flush::<P, f32>(x).abs();
    /// `x` with the sign bit of `y`, under every policy.
    fn copysignf(x: f32, y: f32) -> f32 = exact::copysign(x, y);
    /// The greater argument. A NaN is skipped, and +0 is greater than -0.
    fn fmaxf(x: f32, y: f32) -> f32 = ops::max::<P, f32>(x, y);
    /// The lesser argument. A NaN is skipped, and -0 is less than +0.
    fn fminf(x: f32, y: f32) -> f32 = ops::min::<P, f32>(x, y);
    /// A quiet NaN. As in CUDA, the tag is ignored.
    fn nanf(_tag: &str) -> f32 = exact::nan();
    /// Whether `x` is neither infinite nor NaN.
    #[doc(alias = "__finitef")]
    fn finitef(x: f32) -> bool = x.is_finite();
    /// Whether `x` is infinite.
    #[doc(alias = "__isinff")]
    fn isinff(x: f32) -> bool = x.is_infinite();
    /// Whether `x` is NaN.
    #[doc(alias = "__isnanf")]
    fn isnanf(x: f32) -> bool = x.is_nan();
    /// Whether the sign bit of `x` is set.
    #[doc(alias = "__signbitf")]
    fn signbitf(x: f32) -> bool = x.is_sign_negative();
}

#[inline]
fn norm<P: Policy, const N: usize>(vector: [f32; N]) -> f32 {
    try_quick!(P, f32, quick::norm(vector));
    rounded!(round::<P, f32>, norm::norm, vector.map(ops::widen::<P>) => for[V: Vector] (V))
}

#[inline]
fn rnorm<P: Policy, const N: usize>(vector: [f32; N]) -> f32 {
    try_quick!(P, f32, quick::rnorm(vector));
    rounded!(round::<P, f32>, norm::rnorm, vector.map(ops::widen::<P>) => for[V: Vector] (V))
}
