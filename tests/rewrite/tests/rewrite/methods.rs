//! Each row of the method table reaches the right function, under the surrounding policy.
//!
//! The reference is the platform's f64 function. That decides an f32 rounding at these arguments,
//! and `tests/accuracy` takes the hard ones.

use std::collections::BTreeSet;
use std::f64::consts::{PI, SQRT_2};
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use cuda_std::FloatExt;
use gpu_math::__private::METHODS;
use gpu_math::prelude::*;

const ARGUMENTS: [f32; 3] = [0.7, 0.3, 1.9];

/// The x in [-9, 9] at which a monotonic function is `y`.
fn inverse(function: impl Fn(f64) -> f64, y: f64) -> f64 {
    let rises = function(1.0) > function(0.0);
    let halve = |(low, high): (f64, f64), _| {
        let middle = low.midpoint(high);
        if (function(middle) < y) == rises { (middle, high) } else { (low, middle) }
    };
    (0..60).fold((-9.0, 9.0), halve).0
}

fn normal_cdf(x: f64) -> f64 {
    libm::erfc(-x / SQRT_2) / 2.0
}

fn assert_brackets(name: &str, [below, nearest, above]: [f32; 3], truth: f64) {
    let results = format!("{name}: {below:e}, {nearest:e} and {above:e} for {truth:e}");
    assert!(f64::from(below) <= truth && truth <= f64::from(above), "{results}");
    assert!(above <= below.next_up() && nearest == truth as f32, "{results}");
}

/// Checks each call against the reference after it, or else against the same call in plain f64.
/// Gives the names.
macro_rules! check {
    (|$x:ident, $y:ident, $z:ident| $($receiver:ident.$name:ident $arguments:tt $(.$part:tt)? $(= $truth:expr)?;)*) => {
        [$({
            #[gpu_math(policy = P)]
            #[allow(deprecated, unused_variables, unstable_name_collisions, clippy::unnecessary_cast)]
            fn under<P: Policy>([$x, $y, $z]: [f32; 3]) -> f32 {
                $receiver.$name $arguments $(.$part)? as f32
            }
            #[allow(deprecated, unused_variables)]
            fn reference([$x, $y, $z]: [f64; 3]) -> f64 {
                check!(@first $($truth,)? $receiver.$name $arguments $(.$part)?,)
            }
            let results = [under::<Rd>, under::<Rn>, under::<Ftz<Ru>>].map(|call| call(ARGUMENTS));
            assert_brackets(stringify!($name), results, reference(ARGUMENTS.map(f64::from)));
            stringify!($name)
        }),*]
    };
    (@first $first:expr, $($rest:tt)*) => { $first };
}

#[test]
fn every_method_of_numbers() {
    let checked = check! { |x, y, z|
        x.sin(); x.cos(); x.tan(); x.sin_cos().0; x.sin_cos().1; x.asin(); x.acos(); x.atan();
        x.atan2(y); x.sinh(); x.cosh(); x.tanh(); x.asinh(); z.acosh(); x.atanh();
        x.exp(); x.exp2(); x.exp_m1(); x.ln(); x.ln_1p(); x.log2(); x.log10(); x.log(z);
        x.powf(y); x.powi(-5); x.sqrt(); x.cbrt(); x.hypot(y); x.recip(); x.mul_add(y, z);
        x.to_degrees(); x.to_radians(); x.min(y); x.max(y); z.clamp(y, x); x.midpoint(z);
        z.div_euclid(y); z.rem_euclid(y); z.abs_sub(y); x.abs(); x.signum();
        z.floor(); z.ceil(); z.trunc(); z.fract(); x.round(); x.round_ties_even();
        z.add(y); z.sub(y); x.mul(y); x.div(y); z.rem(y); x.neg();

        x.sinpi() = (PI * x).sin();
        x.cospi() = (PI * x).cos();
        x.sincospi().0 = (PI * x).sin();
        x.sincospi().1 = (PI * x).cos();
        x.log1p() = x.ln_1p();
        x.rcbrt() = x.cbrt().recip();
        x.error_function() = libm::erf(x);
        x.complementary_error_function() = libm::erfc(x);
        x.scaled_complementary_error_function() = libm::erfc(x) * (x * x).exp();
        x.inv_complementary_error_function() = inverse(libm::erfc, x);
        x.norm_cdf() = normal_cdf(x);
        x.inv_norm_cdf() = inverse(normal_cdf, x);
        x.gamma() = libm::tgamma(x);
        x.log_gamma() = libm::lgamma(x);
        x.ldexp(3) = x * 8.0;
        x.scale_by_n(-3) = x / 8.0;
        z.saturate() = 1.0;
        z.frexp().0 = z / 2.0;
        z.frexp().1 = 1.0;
        y.unbiased_exp() = -2.0;
        x.j0() = libm::j0(x);
        x.j1() = libm::j1(x);
        x.jn(3) = libm::jn(3, x);
        x.y0() = libm::y0(x);
        x.y1() = libm::y1(x);
        x.yn(3) = libm::yn(3, x);
    };
    let predicates = "eq ne lt le gt ge partial_cmp is_nan is_infinite is_finite".split(' ');
    let computed = METHODS.iter().filter(|info| !info.operands.is_empty());
    assert_eq!(
        BTreeSet::from_iter(checked.into_iter().chain(predicates)),
        computed.map(|info| info.name).collect()
    );
}

#[test]
fn every_predicate() {
    macro_rules! predicates {
        ($(#[$policy:meta])? $name:ident) => {
            $(#[$policy])?
            fn $name(x: f32, y: f32) -> impl PartialEq + std::fmt::Debug {
                let relations = [x.eq(&y), x.ne(&y), x.lt(&y), x.le(&y), x.gt(&y), x.ge(&y)];
                (relations, x.partial_cmp(&y), [x.is_nan(), x.is_infinite(), x.is_finite()])
            }
        };
    }
    predicates!(plain);
    predicates!(
        #[gpu_math(ftz)]
        flushing
    );
    let values = [f32::NEG_INFINITY, -1.0, -0.0, 0.0, 2.0, f32::MAX, f32::NAN];
    for (x, y) in values.into_iter().flat_map(|x| values.map(|y| (x, y))) {
        assert_eq!(format!("{:?}", flushing(x, y)), format!("{:?}", plain(x, y)), "{x} {y}");
    }
}

/// Under `rn` too, these are rounded once where std rounds at each step.
#[test]
#[gpu_math]
fn no_method_is_a_chain_of_roundings() {
    let x = std::hint::black_box(1.1f32);
    assert_eq!(x.powi(100), libm::pow(x.into(), 100.0) as f32);
    assert_eq!((x * 0.0 + 243.0).log(3.0), 5.0);
}
