//! The one list of the library's functions. `docs/architecture.md` says how to add one.
//!
//! A group starts with the [`Guarantee`](super::Guarantee) of its functions in f32 and in f64. A row
//! starts with CUDA's names for f64 and for f32; a function that CUDA lacks has only the first. `F` is
//! the float, and `P` the policy. These follow, each if it applies:
//!
//! | key | meaning |
//! |---|---|
//! | `in_c` | C's standard library has it too. |
//! | `method(..)` | Its methods, each with its `Origin` and its `Treatment`. |
//! | `fast(..)` | Its form in the module `fast`. |
//! | `tested(..)` | The everyday range of each argument, for the tests against multiple precision. |
//! | `timed(..)` | The range of the arguments in the benchmarks. |
//!
//! After the `=` comes `{ a body }`, or `(use ops::the_same)`, or `[these, tiers]`:
//!
//! | tier | meaning |
//! |---|---|
//! | `exp::exp` | The algorithm that is generic over `Wide`. It takes whatever the first tiers leave. |
//! | `f32(quick::exp)` | The first tier for f32, in pairs of f32. It may `then` try again. `edge::NAME` takes the special arguments. |
//! | `f32(.., short)` | Where f64 is fast, `short::NAME` takes its place. With `on_cpu`, a GPU keeps the pairs. |
//! | `f64(ladder)` | The first tier `head_tail::NAME`, which may `then` try again, and the last, `long::NAME`. |
//! | `f64(first)` | The first tier `head_tail::NAME`, and no last one. |
//! | `f32(last)` | After `f64(ladder)`: f32 results end with the last tier too, since no sweep covers every argument. |
//! | `f64(refined)` | No first tier. Where the algorithm is in doubt, `long::NAME` gives a closer estimate. |

/// Passes the list to a macro, in the form that [`function_rows`](crate::function_rows) describes.
#[doc(hidden)]
#[macro_export]
macro_rules! with_functions {
    ($($callback:tt)+) => { $crate::function_rows! { [$($callback)+]
        CorrectlyRounded, CorrectlyRounded {
            /// The sine of `x` radians.
            fn sin, sinf(x: F) -> F, in_c, method(Std Library x.sin()), fast(sin), tested(-10.0..10.0), timed(-10.0..10.0)
                = [trig::sin, f32(quick::sin, short, then quick::far_sin), f64(ladder)];
            /// The cosine of `x` radians.
            fn cos, cosf(x: F) -> F, in_c, method(Std Library x.cos()), fast(cos), tested(-10.0..10.0), timed(-10.0..10.0)
                = [trig::cos, f32(quick::cos, short, then quick::far_cos), f64(ladder)];
            /// The tangent of `x` radians.
            fn tan, tanf(x: F) -> F, in_c, method(Std Library x.tan()), fast(tan), tested(-10.0..10.0), timed(-10.0..10.0)
                = [trig::tan, f32(quick::tan, short, then quick::far_tan), f64(ladder)];
            /// sin(pi `x`).
            fn sinpi, sinpif(x: F) -> F, method(FloatExt Library x.sinpi()), tested(-10.0..10.0), timed(-10.0..10.0)
                = [trig::sinpi, f32(quick::sinpi, short, then quick::far_sinpi), f64(ladder)];
            /// cos(pi `x`).
            fn cospi, cospif(x: F) -> F, method(FloatExt Library x.cospi()), tested(-10.0..10.0), timed(-10.0..10.0)
                = [trig::cospi, f32(quick::cospi, short), f64(ladder)];
            /// The sine and the cosine of `x` radians.
            fn sincos, sincosf(x: F) -> (F, F), method(Std Library x.sin_cos()), fast(sin_cos)
                = { irregular::sincos::<P, F>(x) };
            /// sin(pi `x`) and cos(pi `x`).
            fn sincospi, sincospif(x: F) -> (F, F), method(FloatExt Library x.sincospi())
                = { irregular::sincospi::<P, F>(x) };
            /// 180 `x` / pi.
            fn to_degrees(x: F) -> F, method(Std Library x.to_degrees()), tested(-10.0..10.0)
                = [trig::to_degrees, f32(quick::to_degrees, short on_cpu, then quick::far_to_degrees), f64(ladder)];
            /// pi `x` / 180.
            fn to_radians(x: F) -> F, method(Std Library x.to_radians()), tested(-10.0..10.0)
                = [trig::to_radians, f32(quick::to_radians, short on_cpu, then quick::far_to_radians), f64(ladder)];
            /// The inverse sine, in [-pi / 2, pi / 2] before rounding.
            fn asin, asinf(x: F) -> F, in_c, method(Std Library x.asin()), tested(-1.0..1.0), timed(-1.0..1.0)
                = [inverse_trig::asin, f32(quick::asin, short), f64(ladder)];
            /// The inverse cosine, in [0, pi] before rounding.
            fn acos, acosf(x: F) -> F, in_c, method(Std Library x.acos()), tested(-1.0..1.0), timed(-1.0..1.0)
                = [inverse_trig::acos, f32(quick::acos, short), f64(ladder)];
            /// The inverse tangent, in [-pi / 2, pi / 2] before rounding.
            fn atan, atanf(x: F) -> F, in_c, method(Std Library x.atan()), tested(-10.0..10.0), timed(-10.0..10.0)
                = [inverse_trig::atan, f32(quick::atan, short), f64(ladder)];
            /// The angle of the point (`x`, `y`), in [-pi, pi] before rounding.
            fn atan2, atan2f(y: F, x: F) -> F, in_c, method(Std Library y.atan2(x)), tested(-10.0..10.0, -10.0..10.0), timed(-10.0..10.0)
                = [inverse_trig::atan2, f32(quick::atan2, short), f64(ladder), f32(last)];

            /// e^`x`.
            fn exp, expf(x: F) -> F, in_c, method(Std Library x.exp()), fast(exp), tested(-110.0..100.0), timed(-20.0..20.0)
                = [exp::exp, f32(quick::exp, short, then quick::far_exp), f64(ladder, then head_tail::far_exp)];
            /// 2^`x`.
            fn exp2, exp2f(x: F) -> F, in_c, method(Std Library x.exp2()), fast(exp2), tested(-160.0..130.0), timed(-20.0..20.0)
                = [exp::exp2, f32(quick::exp2, short, then quick::far_exp2), f64(ladder, then head_tail::far_exp2)];
            /// 10^`x`.
            fn exp10, exp10f(x: F) -> F, fast(exp10), tested(-50.0..40.0), timed(-20.0..20.0)
                = [exp::exp10, f32(quick::exp10, short, then quick::far_exp10), f64(ladder, then head_tail::far_exp10)];
            /// e^`x` - 1.
            fn expm1, expm1f(x: F) -> F, in_c, method(Std Library x.exp_m1()), tested(-45.0..45.0), timed(-20.0..20.0)
                = [exp::exp_m1, f32(quick::exp_m1, short), f64(ladder)];
            /// The hyperbolic sine.
            fn sinh, sinhf(x: F) -> F, in_c, method(Std Library x.sinh()), tested(-45.0..45.0), timed(-10.0..10.0)
                = [exp::sinh, f32(quick::sinh, short), f64(ladder)];
            /// The hyperbolic cosine.
            fn cosh, coshf(x: F) -> F, in_c, method(Std Library x.cosh()), tested(-45.0..45.0), timed(-10.0..10.0)
                = [exp::cosh, f32(quick::cosh, short), f64(ladder)];
            /// The hyperbolic tangent.
            fn tanh, tanhf(x: F) -> F, in_c, method(Std Library x.tanh()), tested(-22.0..22.0), timed(-5.0..5.0)
                = [exp::tanh, f32(quick::tanh, short on_cpu), f64(ladder)];

            /// The natural logarithm.
            fn log, logf(x: F) -> F, in_c, method(Std Library x.ln()), fast(ln), tested(0.01..100.0), timed(0.01..100.0)
                = [log::ln, f32(quick::ln, short on_cpu), f64(ladder)];
            /// The logarithm to base 2.
            fn log2, log2f(x: F) -> F, in_c, method(Std Library x.log2()), fast(log2), tested(0.01..100.0), timed(0.01..100.0)
                = [log::log2, f32(quick::log2, short on_cpu), f64(ladder)];
            /// The logarithm to base 10.
            fn log10, log10f(x: F) -> F, in_c, method(Std Library x.log10()), fast(log10), tested(0.01..100.0), timed(0.01..100.0)
                = [log::log10, f32(quick::log10, short on_cpu), f64(ladder)];
            /// ln(1 + `x`).
            fn log1p, log1pf(x: F) -> F, in_c, method(Std Library x.ln_1p(), FloatExt Library x.log1p()), tested(-1.0..10.0), timed(-0.5..10.0)
                = [log::ln_1p, f32(quick::ln_1p, short), f64(ladder)];
            /// The logarithm to any base.
            fn log_base(x: F, base: F) -> F, method(Std Library x.log(base)), tested(0.01..100.0, 0.01..100.0)
                = [log::log, f32(quick::log, short), f64(ladder), f32(last)];
            /// The inverse hyperbolic sine.
            fn asinh, asinhf(x: F) -> F, in_c, method(Std Library x.asinh()), tested(-10.0..10.0), timed(-10.0..10.0)
                = [log::asinh, f32(quick::asinh, short), f64(ladder, then head_tail::small_asinh)];
            /// The inverse hyperbolic cosine.
            fn acosh, acoshf(x: F) -> F, in_c, method(Std Library x.acosh()), tested(1.0..10.0), timed(1.0..10.0)
                = [log::acosh, f32(quick::acosh, short), f64(ladder)];
            /// The inverse hyperbolic tangent.
            fn atanh, atanhf(x: F) -> F, in_c, method(Std Library x.atanh()), tested(-1.0..1.0), timed(-1.0..1.0)
                = [log::atanh, f32(quick::atanh, short), f64(ladder, then head_tail::small_atanh)];

            /// `x`^`y`.
            fn pow, powf(x: F, y: F) -> F, in_c, method(Std Library x.powf(y)), fast(powf), tested(0.1..10.0, -40.0..40.0), timed(0.1..10.0)
                = [pow::pow, f32(quick::pow, short), f64(ladder), f32(last)];
            /// `x`^`n`, rounded once.
            fn powi, powif(x: F, n: i32) -> F, method(Std Library x.powi(n)), tested(-10.0..10.0, -40..40), timed(-10.0..10.0)
                = { irregular::powi::<P, F>(x, n) };
            /// 1 / sqrt(`x`).
            fn rsqrt, rsqrtf(x: F) -> F, tested(0.01..100.0), timed(0.01..100.0)
                = [root::rsqrt, f32(quick::rsqrt, short on_cpu), f64(ladder)];
            /// The cube root.
            fn cbrt, cbrtf(x: F) -> F, in_c, method(Std Library x.cbrt()), tested(-10.0..10.0), timed(0.01..100.0)
                = [root::cbrt, f32(quick::cbrt, short on_cpu), f64(ladder)];
            /// sqrt(`x`^2 + `y`^2), with no overflow or underflow on the way.
            fn hypot, hypotf(x: F, y: F) -> F, in_c, method(Std Library x.hypot(y)), tested(-10.0..10.0, -10.0..10.0), timed(-10.0..10.0)
                = [norm::hypot, f32(quick::hypot, short), f64(ladder, then head_tail::far_hypot)];

            /// The error function.
            fn erf, erff(x: F) -> F, in_c, method(FloatExt Library x.error_function()), tested(-7.0..7.0), timed(-4.0..4.0)
                = [erf::erf, f32(quick::erf, short on_cpu, then quick::far_erf), f64(ladder)];
            /// 1 - erf(`x`).
            fn erfc, erfcf(x: F) -> F, in_c, method(FloatExt Library x.complementary_error_function()), tested(-7.0..28.0), timed(-4.0..9.0)
                = [erf::erfc, f32(quick::erfc, short on_cpu, then quick::far_erfc), f64(ladder, then head_tail::far_erfc)];
            /// The gamma function.
            fn tgamma, tgammaf(x: F) -> F, in_c, method(FloatExt Library x.gamma()), tested(-45.0..40.0), timed(0.1..30.0)
                = [gamma::tgamma, f32(quick::tgamma, then quick::far_tgamma), f64(ladder, then head_tail::negative_tgamma)];
            /// ln |gamma(`x`)|.
            fn lgamma, lgammaf(x: F) -> F, in_c, method(FloatExt Library x.log_gamma()), tested(-20.0..30.0), timed(0.1..30.0)
                = [gamma::lgamma, f32(quick::lgamma, then quick::far_lgamma), f64(ladder, then head_tail::negative_lgamma)];
        }

        CorrectlyRounded, WithinOneUlp {
            /// 1 / cbrt(`x`).
            fn rcbrt, rcbrtf(x: F) -> F, method(FloatExt Library x.rcbrt()), tested(-10.0..10.0), timed(0.01..100.0)
                = [root::rcbrt, f32(quick::rcbrt), f64(first)];
            /// e^(`x`^2) erfc(`x`).
            fn erfcx, erfcxf(x: F) -> F, method(FloatExt Library x.scaled_complementary_error_function()), tested(-10.0..20.0), timed(-4.0..9.0)
                = [erf::erfcx, f32(quick::erfcx, then quick::far_erfcx), f64(first)];
            /// The inverse of erf.
            fn erfinv, erfinvf(x: F) -> F, tested(-1.0..1.0), timed(-0.999..0.999)
                = [erf::erfinv, f32(quick::erfinv, then quick::far_erfinv)];
            /// The inverse of erfc.
            fn erfcinv, erfcinvf(x: F) -> F, method(FloatExt Library x.inv_complementary_error_function()), tested(0.0..2.0), timed(0.001..1.999)
                = [erf::erfcinv, f32(quick::erfcinv, then quick::far_erfcinv)];
            /// The standard normal distribution function.
            fn normcdf, normcdff(x: F) -> F, method(FloatExt Library x.norm_cdf()), tested(-15.0..10.0), timed(-6.0..6.0)
                = [erf::normcdf, f32(quick::normcdf, short on_cpu, then quick::far_normcdf), f64(first)];
            /// The inverse of the standard normal distribution function.
            fn normcdfinv, normcdfinvf(x: F) -> F, method(FloatExt Library x.inv_norm_cdf()), tested(0.0..1.0), timed(0.001..0.999)
                = [erf::normcdfinv, f32(quick::normcdfinv, then quick::far_normcdfinv)];

            /// The Bessel function of the first kind and order 0.
            fn j0, j0f(x: F) -> F, method(FloatExt Library x.j0()), tested(-10.0..50.0), timed(0.0..30.0)
                = [bessel::j0, f32(quick::j0), f64(refined)];
            /// The Bessel function of the first kind and order 1.
            fn j1, j1f(x: F) -> F, method(FloatExt Library x.j1()), tested(-10.0..50.0), timed(0.0..30.0)
                = [bessel::j1, f32(quick::j1), f64(refined)];
            /// The Bessel function of the second kind and order 0.
            fn y0, y0f(x: F) -> F, method(FloatExt Library x.y0()), tested(0.0..50.0), timed(0.0..30.0)
                = [bessel::y0, f32(quick::y0, then quick::far_y0), f64(refined)];
            /// The Bessel function of the second kind and order 1.
            fn y1, y1f(x: F) -> F, method(FloatExt Library x.y1()), tested(0.0..50.0), timed(0.0..30.0)
                = [bessel::y1, f32(quick::y1, then quick::far_y1), f64(refined)];
            /// The modified Bessel function of the first kind and order 0.
            fn cyl_bessel_i0, cyl_bessel_i0f(x: F) -> F, tested(-10.0..95.0), timed(0.0..30.0)
                = [bessel::i0, f32(quick::i0)];
            /// The modified Bessel function of the first kind and order 1.
            fn cyl_bessel_i1, cyl_bessel_i1f(x: F) -> F, tested(-10.0..95.0), timed(0.0..30.0)
                = [bessel::i1, f32(quick::i1)];

            /// 1 / sqrt(`x`^2 + `y`^2).
            fn rhypot, rhypotf(x: F, y: F) -> F, tested(-10.0..10.0, -10.0..10.0), timed(-10.0..10.0)
                = { irregular::rnorm::<P, F, _>([x, y]) };
            /// The length of a vector of three components.
            fn norm3d, norm3df(x: F, y: F, z: F) -> F, tested(-10.0..10.0, -10.0..10.0, -10.0..10.0), timed(-10.0..10.0)
                = { irregular::norm::<P, F, _>([x, y, z]) };
            /// The reciprocal of the length of a vector of three components.
            fn rnorm3d, rnorm3df(x: F, y: F, z: F) -> F, tested(-10.0..10.0, -10.0..10.0, -10.0..10.0), timed(-10.0..10.0)
                = { irregular::rnorm::<P, F, _>([x, y, z]) };
            /// The length of a vector of four components.
            fn norm4d, norm4df(x: F, y: F, z: F, w: F) -> F, tested(-10.0..10.0, -10.0..10.0, -10.0..10.0, -10.0..10.0), timed(-10.0..10.0)
                = { irregular::norm::<P, F, _>([x, y, z, w]) };
            /// The reciprocal of the length of a vector of four components.
            fn rnorm4d, rnorm4df(x: F, y: F, z: F, w: F) -> F, tested(-10.0..10.0, -10.0..10.0, -10.0..10.0, -10.0..10.0), timed(-10.0..10.0)
                = { irregular::rnorm::<P, F, _>([x, y, z, w]) };
            /// The length of a vector of any number of components.
            fn norm, normf(vector: (&[F])) -> F, tested(-10.0..10.0)
                = { irregular::norm_of_slice::<P, F>(vector) };
            /// The reciprocal of the length of a vector of any number of components.
            fn rnorm, rnormf(vector: (&[F])) -> F, tested(-10.0..10.0)
                = { irregular::rnorm_of_slice::<P, F>(vector) };
        }

        WithinOneUlp, WithinOneUlp {
            /// The Bessel function of the first kind and order `n`, which may be negative, as in C.
            fn jn, jnf(n: i32, x: F) -> F, method(FloatExt Library x.jn(n)), tested(-5..70, -10.0..60.0), timed(0.0..30.0)
                = [bessel_order::jn, f32(quick::jn), f64(refined)];
            /// The Bessel function of the second kind and order `n`, which may be negative, as in C.
            fn yn, ynf(n: i32, x: F) -> F, method(FloatExt Library x.yn(n)), tested(-5..70, 0.0..60.0), timed(0.0..30.0)
                = [bessel_order::yn, f32(quick::yn), f64(refined)];
        }

        RoundedOnce, RoundedOnce {
            /// The square root.
            fn sqrt, sqrtf(x: F) -> F, in_c, method(Std Rounded x.sqrt()), fast(sqrt), tested(0.01..100.0) = (use ops::sqrt);
            /// `a` * `b` + `c`.
            fn fma, fmaf(a: F, b: F, c: F) -> F, in_c, method(Std Library a.mul_add(b, c)) = (use ops::fma);
            /// `a` / `b`.
            fn fdivide, fdividef(a: F, b: F) -> F, fast(div) = (use ops::div);
            /// `x` - `y` if that is positive, else +0.
            fn fdim, fdimf(x: F, y: F) -> F, in_c, method(Std Library x.abs_sub(y)), tested(-10.0..10.0, -10.0..10.0)
                = { exact::fdim::<P, F>(x, y) };
            /// (`a` + `b`) / 2, with no overflow on the way.
            fn midpoint(a: F, b: F) -> F, method(Std Library a.midpoint(b)), tested(-10.0..10.0, -10.0..10.0)
                = { exact::midpoint::<P, F>(a, b) };
            /// The least remainder of `x` / `y` that is not negative.
            fn rem_euclid(x: F, y: F) -> F, method(Std Library x.rem_euclid(y)), tested(-10.0..10.0, -10.0..10.0)
                = { division::rem_euclid::<P, F>(x, y) };
            /// The integer quotient that leaves the least remainder that is not negative.
            fn div_euclid(x: F, y: F) -> F, method(Std Library x.div_euclid(y)), tested(-10.0..10.0, -1.0..1.0)
                = { division::div_euclid::<P, F>(x, y) };
            /// `x` * 2^`n`.
            fn ldexp, ldexpf(x: F, n: i32) -> F, in_c, method(FloatExt Library x.ldexp(n)), tested(-10.0..10.0, -1200..1200)
                = { exact::ldexp::<P, F>(x, n) };
            /// `x` * 2^`n`.
            fn scalbn, scalbnf(x: F, n: i32) -> F, in_c, method(FloatExt Library x.scale_by_n(n)) = { ldexp::<P, F>(x, n) };
            /// `x` * 2^`n`.
            fn scalbln, scalblnf(x: F, n: i64) -> F, in_c
                = { ldexp::<P, F>(x, n.max(i32::MIN.into()).min(i32::MAX.into()) as i32) };
        }

        Exact, Exact {
            /// The greatest integer that is not above `x`.
            fn floor, floorf(x: F) -> F, in_c, method(Std Exact x.floor()), tested(-10.0..10.0) = { exact::integral::<P, Rd, F>(x) };
            /// The least integer that is not below `x`.
            fn ceil, ceilf(x: F) -> F, in_c, method(Std Exact x.ceil()), tested(-10.0..10.0) = { exact::integral::<P, Ru, F>(x) };
            /// The integer part.
            fn trunc, truncf(x: F) -> F, in_c, method(Std Exact x.trunc()), tested(-10.0..10.0) = { exact::integral::<P, Rz, F>(x) };
            /// The nearest integer, ties away from zero, under every policy.
            fn round, roundf(x: F) -> F, in_c, method(Std Exact x.round()), tested(-10.0..10.0) = { exact::round(x) };
            /// The nearest integer, ties to even, under every policy.
            fn rint, rintf(x: F) -> F, in_c, method(Std Exact x.round_ties_even()), tested(-10.0..10.0)
                = { exact::integral::<P, Rn, F>(x) };
            /// The nearest integer, ties to even, under every policy.
            fn nearbyint, nearbyintf(x: F) -> F, in_c = { rint::<P, F>(x) };
            /// The nearest integer, ties to even. It saturates, and NaN gives `i64::MIN`.
            fn llrint, llrintf(x: F) -> i64, in_c = { exact::to_integer(rint::<P, F>(x)) };
            /// The nearest integer, ties to even. It saturates, and NaN gives `i64::MIN`.
            fn lrint, lrintf(x: F) -> i64, in_c = { llrint::<P, F>(x) };
            /// The nearest integer, ties away from zero. It saturates, and NaN gives `i64::MIN`.
            fn llround, llroundf(x: F) -> i64, in_c = { exact::to_integer(round::<P, F>(x)) };
            /// The nearest integer, ties away from zero. It saturates, and NaN gives `i64::MIN`.
            fn lround, lroundf(x: F) -> i64, in_c = { llround::<P, F>(x) };
            /// `x` minus its integer part.
            fn fract(x: F) -> F, method(Std Rounded x.fract()), tested(-10.0..10.0) = { exact::fract::<P, F>(x) };
            /// The fractional part and the integer part, both with the sign of `x`.
            fn modf, modff(x: F) -> (F, F), in_c = { exact::modf::<P, F>(x) };

            /// `x` - n `y`, where n is the integer part of `x` / `y`.
            fn fmod, fmodf(x: F, y: F) -> F, in_c, tested(0.01..100.0, -10.0..10.0), timed(0.1..100.0) = { division::fmod::<P, F>(x, y) };
            /// `x` - n `y`, where n is the integer nearest to `x` / `y`, ties to even.
            fn remainder, remainderf(x: F, y: F) -> F, in_c, tested(0.01..100.0, -10.0..10.0), timed(0.1..100.0)
                = { remquo::<P, F>(x, y).0 };
            /// The remainder of division to the nearest integer, and that integer's sign and low three bits.
            fn remquo, remquof(x: F, y: F) -> (F, i32), in_c = { division::remquo::<P, F>(x, y) };

            /// m and e such that `x` = m * 2^e and 0.5 <= |m| < 1. Zero, infinity and NaN give (`x`, 0).
            fn frexp, frexpf(x: F) -> (F, i32), in_c, method(FloatExt Library x.frexp()) = { exact::frexp::<P, F>(x) };
            /// The exponent of `x`. Zero and NaN give `i32::MIN`, and infinity `i32::MAX`.
            fn ilogb, ilogbf(x: F) -> i32, in_c, method(FloatExt Library x.unbiased_exp()) = { exact::ilogb::<P, F>(x) };
            /// The exponent of `x`, as a float. Zero gives negative infinity.
            fn logb, logbf(x: F) -> F, in_c, tested(-10.0..10.0) = { exact::logb::<P, F>(x) };
            /// The neighbour of `x` in the direction of `y`. Under ftz, the f32 neighbours of zero are normal.
            fn nextafter, nextafterf(x: F, y: F) -> F, in_c = { exact::nextafter::<P, F>(x, y) };

            /// The absolute value. As in CUDA, ftz flushes a subnormal f32.
            fn fabs, fabsf(x: F) -> F, in_c, method(Std Exact x.abs()) = { ops::flush::<P, F>(x).unsigned() };
            /// `x` with the sign bit of `y`, under every policy.
            fn copysign, copysignf(x: F, y: F) -> F, in_c = { exact::copysign(x, y) };
            /// The greater argument. A NaN is skipped, and +0 is greater than -0.
            fn fmax, fmaxf(a: F, b: F) -> F, in_c, method(Std Library a.max(b)) = (use ops::max);
            /// The lesser argument. A NaN is skipped, and -0 is less than +0.
            fn fmin, fminf(a: F, b: F) -> F, in_c, method(Std Library a.min(b)) = (use ops::min);
            /// A quiet NaN. As in CUDA, the tag is ignored.
            fn nan, nanf(_tag: (&str)) -> F, in_c = { exact::nan() };
            /// Whether `x` is neither infinite nor NaN.
            #[doc(alias = "__finitef")]
            fn isfinite, finitef(x: F) -> bool, in_c = { exact::is_finite(x) };
            /// Whether `x` is infinite.
            #[doc(alias = "__isinff")]
            fn isinf, isinff(x: F) -> bool, in_c = { exact::is_infinite(x) };
            /// Whether `x` is NaN.
            #[doc(alias = "__isnanf")]
            fn isnan, isnanf(x: F) -> bool, in_c = { exact::is_nan(x) };
            /// Whether the sign bit of `x` is set.
            #[doc(alias = "__signbitf")]
            fn signbit, signbitf(x: F) -> bool, in_c = { x.has_sign_bit() };
        }
    }};
}
