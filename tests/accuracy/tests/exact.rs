//! The functions that return integers, pairs or bits, against the `libm` crate and std.

use fastrand::Rng;
use gpu_math::policy::{Ftz, Rd, Rn, Ru};
use gpu_math::{Float, math};
use gpu_math_accuracy::catalog::Parameter;
use gpu_math_accuracy::inputs;
use gpu_math_accuracy::oracle::Width;

fn pairs() -> impl Iterator<Item = (f32, f32)> {
    let (parameters, mut rng) = ([Parameter::Float(-10.0, 10.0); 2], Rng::with_seed(2));
    let random =
        (0..20_000).map(move |_| inputs::random_case(&parameters, Width::Single, &mut rng));
    let cases = inputs::special_cases(&parameters, Width::Single).into_iter().chain(random);
    cases.map(|case| (case[0] as f32, case[1] as f32))
}

/// Debug output tells the zeros apart, and takes all NaNs to be the same.
macro_rules! assert_same {
    ($actual:expr, $expected:expr, $case:expr) => {
        assert_eq!(format!("{:?}", $actual), format!("{:?}", $expected), "at {:?}", $case)
    };
}

#[test]
fn parts_of_a_float() {
    for (x, _) in pairs() {
        assert_same!(math::modff::<Rd>(x), libm::modff(x), x);
        assert_same!(math::frexpf::<Rd>(x), libm::frexpf(x), x);
        assert_same!(math::ilogbf::<Ru>(x), libm::ilogbf(x), x);
        assert_same!(Float::signum(x), x.signum(), x);
        assert_same!(math::fabsf::<Rd>(x), libm::fabsf(x), x);
        let classes = [math::finitef::<Rn>, math::isinff::<Rn>, math::isnanf::<Rn>].map(|is| is(x));
        assert_eq!(
            classes,
            [x.abs() <= f32::MAX, x.abs() > f32::MAX, x.to_bits() << 1 > 0xff << 24]
        );
        assert_eq!(math::signbitf::<Ftz<Rn>>(x), x.to_bits() >> 31 == 1);
    }
}

#[test]
fn integers_keep_their_own_rounding() {
    for (x, _) in pairs() {
        let integer = |x: f32| if x.is_nan() { i64::MIN } else { x as i64 };
        assert_eq!(
            [math::llrintf::<Ru>(x), math::lrintf::<Rd>(x)],
            [integer(x.round_ties_even()); 2]
        );
        assert_eq!([math::llroundf::<Ru>(x), math::lroundf::<Rd>(x)], [integer(x.round()); 2]);
        assert_same!(math::nearbyintf::<Ru>(x), x.round_ties_even(), x);
    }
}

#[test]
fn functions_of_two_floats() {
    for case @ (x, y) in pairs() {
        let (remainder, quotient) = libm::remquof(x, y);
        assert_same!(math::remquof::<Rd>(x, y), (remainder, quotient % 8), case);
        assert_same!(math::nextafterf::<Rd>(x, y), libm::nextafterf(x, y), case);
        assert_same!(math::copysignf::<Ftz<Rn>>(x, y), x.copysign(y), case);
        assert_same!(math::fmaxf::<Rd>(x, y), libm::fmaximum_numf(x, y), case);
        assert_same!(math::fminf::<Ru>(x, y), libm::fminimum_numf(x, y), case);
    }
}

#[test]
fn subnormals_count_as_zero_under_ftz() {
    let (tiny, least) = (f32::MIN_POSITIVE / 2.0, f32::MIN_POSITIVE);
    assert_same!(math::frexpf::<Ftz<Rn>>(-tiny), (-0.0, 0), tiny);
    assert_same!(math::modff::<Ftz<Rn>>(-tiny), (-0.0, -0.0), tiny);
    assert_same!(math::fabsf::<Ftz<Rn>>(-tiny), 0.0, tiny);
    assert_eq!(math::ilogbf::<Ftz<Rn>>(tiny), i32::MIN);
    assert_eq!(math::nextafterf::<Ftz<Rn>>(0.0, -1.0), -least);
    assert_eq!(math::nextafterf::<Ftz<Rn>>(least, -1.0), 0.0);
}

#[test]
fn synonyms_and_operations_take_the_policy() {
    assert_eq!(math::scalbnf::<Ru>(1.0, -200), f32::from_bits(1));
    assert_eq!(math::scalblnf::<Rd>(1.0, 1 << 40), f32::MAX);
    assert_eq!(math::fdividef::<Rd>(1.0, 3.0), (1f32 / 3.0).next_down());
    assert_eq!(math::fmaf::<Ru>(1e-10, 1e-10, 1.0), 1f32.next_up());
    assert_eq!(math::sincosf::<Rd>(1e-10), (1e-10f32.next_down(), 1f32.next_down()));
    assert_same!(math::sincospif::<Rd>(-1.0), (-0.0, -1.0), -1.0);
    assert!(math::nanf::<Rn>("").is_nan());
}
