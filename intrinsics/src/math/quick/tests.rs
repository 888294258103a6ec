//! The quick paths run only on a GPU, but are plain Rust, so the CPU can sample them.

use super::pair::Pair;
use super::{inverse_trig, log};
use crate::math::{self, quick};
use crate::policy::{Ftz, Rd, Rn, Ru, Rz};

/// The number of inputs for each function and policy. It is a prime, so no bit pattern is favoured.
const SAMPLES: u32 = if cfg!(debug_assertions) { 4001 } else { 3_000_017 };

/// Checks that `quick` agrees with `wide` where it answers, and answers nearly all of `typical`.
fn check(quick: impl Fn(f32) -> Option<f32>, wide: impl Fn(f32) -> f32, typical: (f32, f32)) {
    let answers = |x: f32| {
        let Some(result) = quick(x) else { return false };
        assert_eq!(result.to_bits(), wide(x).to_bits(), "at {x:e} ({:#x})", x.to_bits());
        true
    };
    let special = [0.0, 1.0, 2.0, f32::MIN_POSITIVE / 2.0, f32::MAX, f32::INFINITY, f32::NAN];
    let spread = (0..SAMPLES).map(|i| f32::from_bits(i * (u32::MAX / SAMPLES)));
    for x in special.into_iter().flat_map(|x| [x, -x]).chain(spread) {
        answers(x);
    }
    let (from, to) = (f64::from(typical.0), f64::from(typical.1));
    let inputs = (0..SAMPLES).map(|i| from + (to - from) * f64::from(i) / f64::from(SAMPLES));
    let declined = inputs.filter(|&x| !answers(x as f32)).count() as u32;
    assert!(declined < SAMPLES / 128, "declined {declined} of {SAMPLES} typical inputs");
}

macro_rules! tests {
    ($($quick:ident = $wide:ident on $typical:expr;)*) => {$(
        #[test]
        fn $quick() {
            check(quick::$quick::<Rn>, math::$wide::<Rn>, $typical);
            check(quick::$quick::<Ftz<Rz>>, math::$wide::<Ftz<Rz>>, $typical);
            check(quick::$quick::<Ftz<Ru>>, math::$wide::<Ftz<Ru>>, $typical);
            check(quick::$quick::<Rd>, math::$wide::<Rd>, $typical);
        }
    )*};
}

tests! {
    sin = sinf on (-10.0, 10.0);
    cos = cosf on (-10.0, 10.0);
    exp = expf on (-20.0, 20.0);
    ln = logf on (0.5, 2.0);
    tan = tanf on (-10.0, 10.0);
    sinpi = sinpif on (-10.0, 10.0);
    cospi = cospif on (-10.0, 10.0);
    asin = asinf on (-1.0, 1.0);
    acos = acosf on (-1.0, 1.0);
    atan = atanf on (-10.0, 10.0);
    exp2 = exp2f on (-120.0, 120.0);
    exp10 = exp10f on (-37.0, 37.0);
    exp_m1 = expm1f on (-20.0, 20.0);
    sinh = sinhf on (-5.0, 5.0);
    cosh = coshf on (-5.0, 5.0);
    tanh = tanhf on (-12.0, 12.0);
    log2 = log2f on (0.5, 2.0);
    log10 = log10f on (0.5, 2.0);
    ln_1p = log1pf on (-0.5, 10.0);
    asinh = asinhf on (-10.0, 10.0);
    acosh = acoshf on (1.0, 10.0);
    atanh = atanhf on (-1.0, 1.0);
    erf = erff on (-5.0, 5.0);
    erfc = erfcf on (-5.0, 9.0);
    normcdf = normcdff on (-12.0, 7.0);
    cbrt = cbrtf on (-100.0, 100.0);
    rcbrt = rcbrtf on (-100.0, 100.0);
    rsqrt = rsqrtf on (0.01, 100.0);
}

#[test]
fn two_arguments() {
    for y in [-3.0, 0.7, 9.0] {
        let typical = (if y == 0.7 { 0.1 } else { -10.0 }, 10.0);
        check(|x| quick::pow::<Ru>(x, y), |x| math::powf::<Ru>(x, y), typical);
        check(|x| quick::pow::<Rn>(y.abs(), x), |x| math::powf::<Rn>(y.abs(), x), typical);
        check(|x| quick::atan2::<Rd>(y, x), |x| math::atan2f::<Rd>(y, x), typical);
        check(|x| quick::hypot::<Rz>(x, y), |x| math::hypotf::<Rz>(x, y), typical);
        check(|x| quick::rnorm::<Ru, 3>([x, y, 0.1]), |x| math::rnorm3df::<Ru>(x, y, 0.1), typical);
    }
}

/// A sequence that fills [`from`, `to`) evenly. Each `stream` is independent of the others.
fn spread(i: u32, stream: u8, from: f64, to: f64) -> f64 {
    from + (to - from) * (f64::from(i) * f64::from(stream).sqrt()).fract()
}

/// No sweep can cover two arguments, so the bounds that `pow` and `atan2` rest on are measured.
/// `case` gives a pair, the true value and the bound, which must leave a margin.
fn check_bound(case: impl Fn(u32) -> (Pair, f64, f32)) {
    let share = |(pair, truth, bound): (Pair, f64, f32)| {
        (f64::from(pair.hi) - truth + f64::from(pair.lo)).abs() / f64::from(bound)
    };
    let worst = (0..10 * SAMPLES).map(|i| share(case(i))).max_by(f64::total_cmp).unwrap();
    assert!(worst < 0.85, "the error reaches {worst} of its bound");
}

#[test]
fn the_logarithm_keeps_its_bound() {
    check_bound(|i| {
        let reach = [0.02, 1.0, 87.0][i as usize % 3];
        let x = spread(i, 2, -reach, reach).exp() as f32;
        let (value, bound) = log::ln_pair(x);
        (value, f64::from(x).ln(), bound)
    });
}

#[test]
fn the_exponential_keeps_its_bound() {
    check_bound(|i| {
        let hi = spread(i, 2, -87.0, 87.0) as f32;
        let lo = hi * spread(i, 3, -1.0, 1.0) as f32 * f32::EPSILON;
        let (value, scale) = super::exp::exp_split(Pair { hi, lo });
        let truth = f64::from(hi).exp() * f64::from(lo).exp() / f64::from(scale.apply(1.0));
        (value, truth, super::exp::ERROR)
    });
}

#[test]
fn the_angle_keeps_its_bound() {
    check_bound(|i| {
        let [y, x] = [2, 3].map(|stream| spread(i, stream, -4.0, 4.0).exp() as f32);
        let is_leftward = i % 4 == 0;
        let value = inverse_trig::angle(Pair::of(y), Pair::of(x), is_leftward);
        let truth = f64::from(y).atan2(if is_leftward { -x } else { x }.into());
        (value, truth, value.hi * inverse_trig::ERROR)
    });
}
