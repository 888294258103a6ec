//! The library for either width, under the names of std's and `cuda_std`'s methods.
//!
//! `#[gpu_math]` turns method calls into these, and the CUDA names are their f32 instances.

use super::estimate::{convert, is_single, rounded, try_quick};
use super::ladder::{self, functions};
use super::{erf, exact, exp, gamma, inverse_trig, log, norm, pow, quick, remainder, root, trig};
use crate::Real;
use crate::backend::approximate;
use crate::ops;
use crate::policy::{Policy, Rd, Rn, Ru, Rz};

/// `f32` or `f64`: the types that have a math library.
pub trait Library: Real {}

impl Library for f32 {}
impl Library for f64 {}

/// An argument as the algorithms take it.
#[inline(always)]
fn argument<P: Policy, F: Real>(x: F) -> f64 {
    if const { is_single::<F>() } { ops::widen::<P>(convert(x)) } else { x.widened() }
}

/// Functions that round an algorithm's estimate, after trying a quick path for f32.
macro_rules! approximated {
    ($(
        $(#[$doc:meta])*
        fn $name:ident $parameters:tt $([$ladder:ident])? = $($algorithm:ident)::+ $(, or $($quick:ident)::+ $($everywhere:ident)? $(, then $far:path)?)?;
    )*) => {$(
        approximated!(@one $(#[$doc])* $name $parameters [$($ladder)?] [$($algorithm)::+] [$($($quick)::+ $(, $everywhere)?)?] [$($($far)?)?]);
    )*};
    (@one $(#[$doc:meta])* $name:ident ($($x:ident),+) [$($ladder:ident)?] [$($algorithm:tt)+] $quick:tt $far:tt) => {
        $(#[$doc])*
        #[inline]
        pub fn $name<P: Policy, F: Library>($($x: F),+) -> F {
            approximated!(@try $quick $($x),+);
            approximated!(@retry $far $($x),+);
            let arguments = ($(argument::<P, F>($x)),+);
            $(if const { !is_single::<F>() } {
                return convert(ladder::round::<P, functions::$ladder, _>(arguments));
            })?
            rounded!(round::<P, F>, $($algorithm)+, arguments => ($(approximated!(@type $x)),+))
        }
    };
    (@type $x:ident) => { f64 };
    (@$attempt:ident [] $($x:ident),+) => {};
    (@retry [$far:path] $x:ident) => {
        #[cold]
        #[inline(never)]
        fn retry<P: Policy>(x: f32) -> Option<f32> {
            $far(x).round::<P>()
        }
        if const { cfg!(gpu_math_device) && is_single::<F>() }
            && let Some(result) = retry::<P>(convert($x))
        {
            return convert(result);
        }
    };
    (@try [$quick:path $(, $everywhere:ident)?] $($x:ident),+) => {
        try_quick!(P, F, $quick($(convert($x)),+) $(, $everywhere)?)
    };
}

approximated! {
    /// The sine.
    fn sin(x) [sin] = trig::sin, or quick::sin, then quick::far_sin;
    /// The cosine.
    fn cos(x) [cos] = trig::cos, or quick::cos, then quick::far_cos;
    /// The tangent.
    fn tan(x) [tan] = trig::tan, or quick::tan, then quick::far_tan;
    /// sin(pi x).
    fn sinpi(x) [sinpi] = trig::sinpi, or quick::sinpi;
    /// cos(pi x).
    fn cospi(x) [cospi] = trig::cospi, or quick::cospi;
    /// 180 x / pi.
    fn to_degrees(x) [to_degrees] = trig::to_degrees, or quick::to_degrees;
    /// pi x / 180.
    fn to_radians(x) [to_radians] = trig::to_radians, or quick::to_radians;
    /// The inverse sine.
    fn asin(x) [asin] = inverse_trig::asin, or quick::asin;
    /// The inverse cosine.
    fn acos(x) [acos] = inverse_trig::acos, or quick::acos;
    /// The inverse tangent.
    fn atan(x) [atan] = inverse_trig::atan, or quick::atan;
    /// The angle of the point (x, y).
    fn atan2(y, x) [atan2] = inverse_trig::atan2, or quick::atan2;
    /// e^x.
    fn exp(x) [exp] = exp::exp, or quick::exp, then quick::far_exp;
    /// 2^x.
    fn exp2(x) [exp2] = exp::exp2, or quick::exp2, then quick::far_exp2;
    /// 10^x.
    fn exp10(x) [exp10] = exp::exp10, or quick::exp10, then quick::far_exp10;
    /// e^x - 1.
    fn exp_m1(x) [expm1] = exp::exp_m1, or quick::exp_m1;
    /// The hyperbolic sine.
    fn sinh(x) [sinh] = exp::sinh, or quick::sinh;
    /// The hyperbolic cosine.
    fn cosh(x) [cosh] = exp::cosh, or quick::cosh;
    /// The hyperbolic tangent.
    fn tanh(x) [tanh] = exp::tanh, or quick::tanh;
    /// The natural logarithm.
    fn ln(x) [log] = log::ln, or quick::ln;
    /// ln(1 + x).
    fn ln_1p(x) [log1p] = log::ln_1p, or quick::ln_1p;
    /// The logarithm to any base.
    fn log(x, base) [log_base] = log::log, or quick::log;
    /// The logarithm to base 2.
    fn log2(x) [log2] = log::log2, or quick::log2;
    /// The logarithm to base 10.
    fn log10(x) [log10] = log::log10, or quick::log10;
    /// The inverse hyperbolic sine.
    fn asinh(x) [asinh] = log::asinh, or quick::asinh;
    /// The inverse hyperbolic cosine.
    fn acosh(x) [acosh] = log::acosh, or quick::acosh;
    /// The inverse hyperbolic tangent.
    fn atanh(x) [atanh] = log::atanh, or quick::atanh;
    /// x^y.
    fn powf(x, y) [pow] = pow::pow, or quick::pow;
    /// The cube root.
    fn cbrt(x) [cbrt] = root::cbrt, or quick::cbrt everywhere;
    /// 1 / cbrt(x).
    fn rcbrt(x) = root::rcbrt, or quick::rcbrt everywhere;
    /// sqrt(x^2 + y^2).
    fn hypot(x, y) [hypot] = norm::hypot, or quick::hypot;
    /// The error function.
    fn error_function(x) [erf] = erf::erf, or quick::erf everywhere;
    /// 1 - erf(x).
    fn complementary_error_function(x) [erfc] = erf::erfc, or quick::erfc everywhere, then quick::far_erfc;
    /// e^(x^2) erfc(x).
    fn scaled_complementary_error_function(x) = erf::erfcx, or quick::erfcx everywhere;
    /// The inverse of erf.
    fn inv_error_function(x) = erf::erfinv, or quick::erfinv everywhere;
    /// The inverse of erfc.
    fn inv_complementary_error_function(x) = erf::erfcinv, or quick::erfcinv everywhere;
    /// The standard normal distribution function.
    fn norm_cdf(x) = erf::normcdf, or quick::normcdf everywhere, then quick::far_normcdf;
    /// The inverse of [`norm_cdf`].
    fn inv_norm_cdf(x) = erf::normcdfinv, or quick::normcdfinv everywhere;
    /// The gamma function.
    fn gamma(x) [tgamma] = gamma::tgamma, or quick::tgamma everywhere;
    /// ln |gamma(x)|.
    fn log_gamma(x) [lgamma] = gamma::lgamma, or quick::lgamma everywhere;
}

macro_rules! derived {
    ($($(#[$doc:meta])* fn $name:ident $parameters:tt -> $result:ty = $body:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name<P: Policy, F: Library> $parameters -> $result {
            $body
        }
    )*};
}

derived! {
    /// The sine and the cosine.
    fn sin_cos(x: F) -> (F, F) = (sin::<P, F>(x), cos::<P, F>(x));
    /// sin(pi x) and cos(pi x).
    fn sincospi(x: F) -> (F, F) = (sinpi::<P, F>(x), cospi::<P, F>(x));
    /// x^n.
    fn powi(x: F, n: i32) -> F = match n {
        -1 => ops::recip::<P, F>(x),
        2 => ops::mul::<P, F>(x, x),
        _ if const { !is_single::<F>() } => {
            convert(ladder::round::<P, functions::pow, _>((x.widened(), f64::from(n))))
        }
        _ => {
            try_quick!(P, F, quick::pow(convert(x), n as f32).provided(n.unsigned_abs() < 1 << 24));
            rounded!(round::<P, F>, pow::pow, (argument::<P, F>(x), f64::from(n)) => (f64, f64))
        }
    };
    /// 1 / sqrt(x).
    fn rsqrt(x: F) -> F = {
        if const { !is_single::<F>() } {
            return convert(ladder::round::<P, functions::rsqrt, _>(x.widened()));
        }
        try_quick!(P, F, quick::rsqrt(convert(x)));
        // It normalises vectors, so zeros and subnormals are not rare.
        let x = ops::flush::<P, F>(x);
        if const { is_single::<F>() } && [0.0, f32::INFINITY].contains(&convert(x)) {
            return convert(approximate::rsqrt_seed(convert(x)));
        }
        try_quick!(P, F, quick::rsqrt_of_tiny(convert(x)));
        rounded!(round::<P, F>, root::rsqrt, argument::<P, F>(x) => (f64))
    };
    /// The greatest integer that is not above x.
    fn floor(x: F) -> F = exact::integral::<P, Rd, F>(x);
    /// The least integer that is not below x.
    fn ceil(x: F) -> F = exact::integral::<P, Ru, F>(x);
    /// The integer part.
    fn trunc(x: F) -> F = exact::integral::<P, Rz, F>(x);
    /// The nearest integer, ties to even.
    fn round_ties_even(x: F) -> F = exact::integral::<P, Rn, F>(x);
    /// The nearest integer, ties away from zero.
    fn round(x: F) -> F = exact::round(x);
    /// x minus its integer part.
    fn fract(x: F) -> F = exact::fract::<P, F>(x);
    /// 1 with the sign of x, or NaN.
    fn signum(x: F) -> F = if exact::is_nan(x) { x } else { exact::copysign(F::exactly(1.0), x) };
    /// `x % y`: the remainder of truncating division.
    fn rem(x: F, y: F) -> F = remainder::fmod::<P, F>(x, y);
    /// The least remainder of x that is not negative.
    fn rem_euclid(x: F, y: F) -> F = remainder::rem_euclid::<P, F>(x, y);
    /// The integer quotient that goes with the exact [`rem_euclid`].
    fn div_euclid(x: F, y: F) -> F = remainder::div_euclid::<P, F>(x, y);
    /// (x + y) / 2.
    fn midpoint(x: F, y: F) -> F = exact::midpoint::<P, F>(x, y);
    /// x - y if that is positive, else +0.
    fn abs_sub(x: F, y: F) -> F = exact::fdim::<P, F>(x, y);
    /// x 2^n.
    fn ldexp(x: F, n: i32) -> F = exact::ldexp::<P, F>(x, n);
    /// The same as [`ldexp`].
    fn scale_by_n(x: F, n: i32) -> F = ldexp::<P, F>(x, n);
    /// The same as [`ln_1p`].
    fn log1p(x: F) -> F = ln_1p::<P, F>(x);
    /// x clamped to [+0, 1], or 0 for NaN.
    fn saturate(x: F) -> F = ops::min::<P, F>(ops::max::<P, F>(x, F::default()), F::exactly(1.0));
    /// The significand in [0.5, 1) and the exponent.
    fn frexp(x: F) -> (F, i32) = exact::frexp::<P, F>(x);
    /// The exponent, as C's `ilogb` gives it.
    fn unbiased_exp(x: F) -> i32 = exact::ilogb::<P, F>(x);
}
