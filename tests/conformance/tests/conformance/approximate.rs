//! The CPU's stand-ins for the approximate intrinsics, against NVIDIA's documented bounds.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use gpu_math::intrinsics::*;
use gpu_math_test_cases::{Family, Shape, Type};

const POSITIVE: RangeInclusive<f64> = 1e-45..=f32::MAX as f64;

fn pairs() -> impl Iterator<Item = (f32, f32)> {
    let family = Family { shape: Shape::Ratio, operand: Type::F32 };
    let float = |word| f32::from_bits(word as u32);
    (0..50_000).map(move |index| family.case(index)).map(move |[a, b, _]| (float(a), float(b)))
}

fn ulp(truth: f64) -> f64 {
    let magnitude = (truth as f32).abs();
    f64::from(magnitude.next_up() - magnitude)
}

/// Checks hard and evenly spread points of `domain`. `bound` takes the operand and the truth.
#[track_caller]
fn check(
    function: fn(f32) -> f32,
    truth: fn(f64) -> f64,
    domain: RangeInclusive<f64>,
    bound: impl Fn(f64, f64) -> f64,
) {
    let step = (domain.end() - domain.start()) / 20_000.0;
    let even = (0..20_000).map(|index| (domain.start() + step * f64::from(index)) as f32);
    for x in pairs().map(|(x, _)| x).chain(even).filter(|&x| domain.contains(&x.into())) {
        let (actual, truth) = (f64::from(function(x)), truth(x.into()));
        assert!(
            (actual - truth).abs() <= bound(x.into(), truth),
            "at {x:e}: {actual}, not {truth}"
        );
    }
}

#[test]
fn sine_and_cosine() {
    for sine in [fast_sinf, |x| fast_sincosf(x).0] {
        check(sine, f64::sin, -PI..=PI, |_, _| (-21.41f64).exp2());
    }
    for cosine in [fast_cosf, |x| fast_sincosf(x).1] {
        check(cosine, f64::cos, -PI..=PI, |_, _| (-21.19f64).exp2());
    }
}

#[test]
fn exponentials() {
    let growing = |rate: f64| move |x: f64, truth| (2.0 + (rate * x).abs().floor()) * ulp(truth);
    check(fast_expf, f64::exp, -104.0..=88.0, growing(1.173));
    check(fast_exp10f, |x| 10f64.powf(x), -45.0..=38.0, growing(2.97));
}

#[test]
fn logarithms() {
    let bound = |exponent: f64, ulps: f64| {
        move |x, truth| if (0.5..=2.0).contains(&x) { exponent.exp2() } else { ulps * ulp(truth) }
    };
    for domain in [0.25..=4.0, POSITIVE] {
        check(fast_logf, f64::ln, domain.clone(), bound(-21.41, 3.0));
        check(fast_log2f, f64::log2, domain.clone(), bound(-22.0, 2.0));
        check(fast_log10f, f64::log10, domain, bound(-24.0, 3.0));
    }
}

#[test]
fn tangent_and_power() {
    // The sine flushes its operand in every policy.
    let flushed = f64::from(f32::MIN_POSITIVE);
    check(fast_tanf, f64::tan, -1.5..=1.5, |_, truth| 4.0 * ulp(truth) + flushed);
    check(|x| fast_powf(x, 2.5), |x| x.powf(2.5), 0.25..=4.0, |_, truth| 8.0 * ulp(truth));
    assert!(fast_powf(-2.0, 2.0).is_nan());
}

#[test]
fn division() {
    let largest = 2f32.powi(126);
    for (x, y) in pairs().filter(|(x, y)| x.is_finite() && y.is_finite()) {
        let (actual, truth) = (fast_fdividef(x, y), f64::from(x) / f64::from(y));
        if truth.abs() < f32::MAX.into() {
            let full = gpu_math::fast::div_full::<gpu_math::policy::Rn>(x, y);
            assert!((f64::from(full) - truth).abs() <= 2.0 * ulp(truth), "{x:e} / {y:e}");
        }
        if y.abs() > largest {
            assert_eq!(actual, 0.0, "{x:e} / {y:e}");
        } else if y.is_normal() && truth.abs() < f32::MAX.into() {
            assert!((f64::from(actual) - truth).abs() <= 2.0 * ulp(truth), "{x:e} / {y:e}");
        }
    }
    assert!(fast_fdividef(f32::INFINITY, f32::MAX).is_nan());
}

#[test]
fn only_the_ftz_forms_flush() {
    assert!(
        fast_expf(-100.0) > 0.0 && fast_log2f(1e-40) > -133.0 && fast_fdividef(1e-40, 1.0) > 0.0
    );
    assert_eq!(ftz::fast_expf(-100.0), 0.0);
    assert_eq!(ftz::fast_log2f(1e-40), f32::NEG_INFINITY);
    assert_eq!(ftz::fast_fdividef(1e-40, 1.0), 0.0);
}
