//! Printing, parsing, and the constants.

use gpu_math::narrow::NarrowFloat;
use gpu_math::policy::Rounding::Nearest;
use gpu_math::{bf16, f8e4m3, f8e5m2, f16};

use crate::each_format;
use crate::oracle::{Format, power_of_two, round, same, ulp, value};

/// Every number, or in a debug build a sample of those with 16 bits.
fn numbers<E: Format>() -> impl Iterator<Item = NarrowFloat<E>> {
    let step = if cfg!(debug_assertions) && E::WIDTH == 16 { 127 } else { 1 };
    (0..1 << E::WIDTH).step_by(step).map(E::number)
}

fn parsed<E: Format>(text: &str) -> f64 {
    value(text.parse::<NarrowFloat<E>>().unwrap())
}

#[test]
fn printed_numbers_are_read_back() {
    fn check<E: Format>() {
        for x in numbers::<E>() {
            for text in [format!("{x}"), format!("{x:?}"), format!("{x:e}"), format!("{x:E}")] {
                assert!(same(parsed::<E>(&text), value(x)), "{} {text}", E::NAME);
            }
        }
    }
    each_format!(check());
    assert_eq!(format!("{:>+8.2}|{:.1e}", f16::PI, f8e4m3::MAX), "   +3.14|4.5e2");
}

/// The nearest f64 to each of these texts is the midpoint itself.
#[test]
fn text_beside_a_midpoint_is_rounded_once() {
    fn check<E: Format>() {
        for x in numbers::<E>().map(value).filter(|x| x.is_finite()) {
            let quarter = (ulp::<E>(x) / 4.0).copysign(x);
            let text = format!("{:.150e}", x + 2.0 * quarter);
            let (digits, exponent) = text.split_once('e').unwrap();
            // Takes 1 from the last digit that is not zero, and turns those after it into nines.
            let last = digits.rfind(|digit| matches!(digit, '1'..='9')).unwrap();
            let lowered = char::from(digits.as_bytes()[last] - 1);
            let less =
                format!("{}{lowered}{}", &digits[..last], digits[last + 1..].replace('0', "9"));
            for (digits, quarters) in
                [(less, 1.0), (digits.into(), 2.0), (format!("{digits}1"), 3.0)]
            {
                let (text, wanted) =
                    (format!("{digits}e{exponent}"), round::<E>(x + quarters * quarter, Nearest));
                assert!(same(parsed::<E>(&text), wanted), "{} {text}", E::NAME);
            }
        }
    }
    each_format!(check());
}

#[test]
fn text_is_read_as_f32_reads_it() {
    assert_eq!("+000.100000000000000000001E+3".parse(), Ok(f8e4m3::cast(104)));
    assert_eq!(["1e999", "-inf"].map(str::parse), [Ok(bf16::INFINITY), Ok(bf16::NEG_INFINITY)]);
    assert_eq!("-1e-999".parse().map(f8e5m2::to_bits), Ok(0x80));
    for text in ["", "one", "1e", "0x10"] {
        assert_eq!(text.parse::<f16>().unwrap_err(), text.parse::<f32>().unwrap_err());
    }
}

#[test]
fn constants_have_their_values() {
    fn check<E: Format>() {
        macro_rules! constants {
            ($($name:ident = $value:expr),*; $($irrational:ident)*) => {
                $(assert!(same(value(NarrowFloat::<E>::$name), $value), stringify!($name));)*
                $(assert_eq!(value(NarrowFloat::<E>::$irrational), round::<E>(std::f64::consts::$irrational, Nearest));)*
            };
        }
        constants! {
            ZERO = 0.0, NEG_ZERO = -0.0, ONE = 1.0, NEG_ONE = -1.0, EPSILON = ulp::<E>(1.0),
            MIN = -E::GREATEST, MAX = E::GREATEST, MIN_POSITIVE = power_of_two(1 - E::BIAS),
            MIN_POSITIVE_SUBNORMAL = ulp::<E>(0.0), NAN = f64::NAN;
            PI TAU FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 FRAC_PI_8 FRAC_1_PI FRAC_2_PI FRAC_2_SQRT_PI
            SQRT_2 FRAC_1_SQRT_2 E LN_2 LN_10 LOG2_E LOG2_10 LOG10_E LOG10_2
        }
        assert_eq!(NarrowFloat::<E>::MANTISSA_DIGITS, E::PRECISION);
    }
    each_format!(check());
}
