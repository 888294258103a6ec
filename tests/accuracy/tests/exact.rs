//! The functions that return integers, pairs or bits, against the `libm` crate and std.

use fastrand::Rng;
use gpu_math::Float;
use gpu_math::math::{self, generic};
use gpu_math::policy::{Ftz, Rd, Rn, Ru};
use gpu_math_accuracy::catalog::Parameter;
use gpu_math_accuracy::inputs;
use gpu_math_accuracy::oracle::Width;

fn pairs(width: Width) -> impl Iterator<Item = (f64, f64)> {
    let (parameters, mut rng) = ([Parameter::Float(-10.0, 10.0); 2], Rng::with_seed(2));
    let random = (0..20_000).map(move |_| inputs::random_case(&parameters, width, &mut rng));
    let cases = inputs::special_cases(&parameters, width).into_iter().chain(random);
    cases.map(|case| (case[0], case[1]))
}

/// Debug output tells the zeros apart, and takes all NaNs to be the same.
macro_rules! assert_same {
    ($actual:expr, $expected:expr, $case:expr) => {
        assert_eq!(format!("{:?}", $actual), format!("{:?}", $expected), "at {:?}", $case)
    };
}

/// The tests of one width. The generic functions are what CUDA's names call.
macro_rules! tests {
    ($name:ident, $float:ident, $width:expr) => {
        mod $name {
            use super::*;

            type F = $float;
            type Libm = libm::Libm<F>;

            fn cases() -> impl Iterator<Item = (F, F)> {
                pairs($width).map(|(x, y)| (x as F, y as F))
            }

            #[test]
            fn parts_of_a_float() {
                for (x, _) in cases() {
                    assert_same!(generic::modf::<Rd, F>(x), Libm::modf(x), x);
                    assert_same!(generic::frexp::<Rd, F>(x), Libm::frexp(x), x);
                    assert_same!(generic::ilogb::<Ru, F>(x), Libm::ilogb(x), x);
                    assert_same!(Float::signum(x), x.signum(), x);
                    assert_same!(generic::fabs::<Rd, F>(x), Libm::fabs(x), x);
                    let classes = [
                        generic::isfinite::<Rn, F>,
                        generic::isinf::<Rn, F>,
                        generic::isnan::<Rn, F>,
                    ];
                    assert_eq!(
                        classes.map(|is| is(x)),
                        [x.is_finite(), x.is_infinite(), x.is_nan()]
                    );
                    assert_eq!(generic::signbit::<Ftz<Rn>, F>(x), x.is_sign_negative());
                }
            }

            #[test]
            fn integers_keep_their_own_rounding() {
                let integer = |x: F| if x.is_nan() { i64::MIN } else { x as i64 };
                for (x, _) in cases() {
                    let even = [generic::llrint::<Ru, F>(x), generic::lrint::<Rd, F>(x)];
                    assert_eq!(even, [integer(x.round_ties_even()); 2]);
                    let away = [generic::llround::<Ru, F>(x), generic::lround::<Rd, F>(x)];
                    assert_eq!(away, [integer(x.round()); 2]);
                    assert_same!(generic::nearbyint::<Ru, F>(x), x.round_ties_even(), x);
                }
            }

            #[test]
            fn functions_of_two_floats() {
                for case @ (x, y) in cases() {
                    let (remainder, quotient) = Libm::remquo(x, y);
                    assert_same!(generic::remquo::<Rd, F>(x, y), (remainder, quotient % 8), case);
                    assert_same!(generic::nextafter::<Rd, F>(x, y), Libm::nextafter(x, y), case);
                    assert_same!(generic::copysign::<Ftz<Rn>, F>(x, y), x.copysign(y), case);
                    let greater = libm::fmaximum_num(x as _, y as _);
                    let lesser = libm::fminimum_num(x as _, y as _);
                    assert_same!(generic::fmax::<Rd, F>(x, y), greater as F, case);
                    assert_same!(generic::fmin::<Ru, F>(x, y), lesser as F, case);
                }
            }
        }
    };
}

tests!(single, f32, Width::Single);
tests!(double, f64, Width::Double);

#[test]
fn subnormals_count_as_zero_under_ftz() {
    let (tiny, least) = (f32::MIN_POSITIVE / 2.0, f32::MIN_POSITIVE);
    assert_same!(math::frexpf::<Ftz<Rn>>(-tiny), (-0.0, 0), tiny);
    assert_same!(math::modff::<Ftz<Rn>>(-tiny), (-0.0, -0.0), tiny);
    assert_same!(math::fabsf::<Ftz<Rn>>(-tiny), 0.0, tiny);
    assert_eq!(math::ilogbf::<Ftz<Rn>>(tiny), i32::MIN);
    assert_eq!(math::nextafterf::<Ftz<Rn>>(0.0, -1.0), -least);
    assert_eq!(math::nextafterf::<Ftz<Rn>>(least, -1.0), 0.0);
    assert_eq!(math::nextafter::<Ftz<Rn>>(0.0, 1.0), f64::from_bits(1), "f64 never flushes");
}

#[test]
fn synonyms_and_operations_take_the_policy() {
    assert_eq!(math::scalbnf::<Ru>(1.0, -200), f32::from_bits(1));
    assert_eq!(math::scalblnf::<Rd>(1.0, 1 << 40), f32::MAX);
    assert_eq!(math::fdividef::<Rd>(1.0, 3.0), (1f32 / 3.0).next_down());
    assert_eq!(math::fmaf::<Ru>(1e-10, 1e-10, 1.0), 1f32.next_up());
    assert_eq!(math::sincosf::<Rd>(1e-10), (1e-10f32.next_down(), 1f32.next_down()));
    assert_same!(math::sincospif::<Rd>(-1.0), (-0.0, -1.0), -1.0);
    assert!(math::nanf::<Rn>("").is_nan() && math::nan::<Rn>("").is_nan());
    assert_eq!(math::scalbn::<Ru>(1.0, -2000), f64::from_bits(1));
    assert_eq!(math::scalbln::<Rd>(1.0, 1 << 40), f64::MAX);
    assert_eq!(math::fdivide::<Ru>(1.0, 3.0), (1f64 / 3.0).next_up());
    assert_eq!(math::fma::<Ru>(1e-20, 1e-20, 1.0), 1f64.next_up());
    assert_eq!(math::sincos::<Rd>(1e-20), (1e-20f64.next_down(), 1f64.next_down()));
}
