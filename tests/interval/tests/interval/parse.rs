//! Literals, against exact integer arithmetic.

use std::cmp::Ordering;

use dashu_int::IBig;
use fastrand::Rng;
use gpu_math::ParseIntervalError::*;
use gpu_math::{Decorated, Interval, interval};
use gpu_math_accuracy::oracle::Width;

use crate::enclosure::{random, special};

/// A numerator and a positive denominator.
#[derive(Clone)]
struct Ratio(IBig, IBig);

impl Ratio {
    fn scaled(integer: IBig, base: u8, exponent: i32) -> Self {
        let power = |exponent: i32| IBig::from(base).pow(exponent.max(0) as usize);
        Self(integer * power(exponent), power(-exponent))
    }

    fn compare(&self, x: f64) -> Ordering {
        if x.is_infinite() {
            return 0f64.total_cmp(&x);
        }
        let (mut integer, mut twos) = (x, 0);
        while integer.fract() != 0.0 {
            (integer, twos) = (integer * 2.0, twos + 1);
        }
        (&self.0 << twos).cmp(&(IBig::try_from(integer).unwrap() * &self.1))
    }
}

fn check(text: &str, lo: &Ratio, hi: &Ratio) {
    let double: Interval<f64> = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
    let single: Interval<f32> = text.parse().unwrap();
    let (a, b, c, d) = (double.lo(), double.hi(), single.lo(), single.hi());
    let of_single = [c, c.next_up(), d.next_down(), d].map(f64::from);
    for [start, inner_start, inner_end, end] in [[a, a.next_up(), b.next_down(), b], of_single] {
        assert!(
            lo.compare(start).is_ge() && hi.compare(end).is_le(),
            "{text} is not in [{start}, {end}]"
        );
        assert!(lo.compare(inner_start).is_lt() && hi.compare(inner_end).is_gt(), "{text} is wide");
    }
}

/// Often few, and often with long runs, which come close to floats.
fn digits(rng: &mut Rng, radix: u32) -> String {
    let count = [1 + rng.usize(..3), 1 + rng.usize(..25), 1 + rng.usize(..340)][rng.usize(..3)];
    let run = ['0', char::from_digit(radix - 1, radix).unwrap()].get(rng.usize(..3)).copied();
    let digit = |i| run.filter(|_| i > 0 && i + 1 < count).unwrap_or_else(|| rng.digit(radix));
    (0..count).map(digit).collect()
}

/// A signed number with a point, its digits as an integer, and the count of those after the point.
fn mantissa(rng: &mut Rng, radix: u32, prefix: &str) -> (String, IBig, i32) {
    let (sign, digits) = (["", "+", "-"][rng.usize(..3)], digits(rng, radix));
    let (whole, fraction) = digits.split_at(rng.usize(..=digits.len()));
    let integer = IBig::from_str_radix(&format!("{sign}{digits}"), radix).unwrap();
    (format!("{sign}{prefix}{whole}.{fraction}"), integer, fraction.len() as i32)
}

fn exponent(rng: &mut Rng) -> i32 {
    let size = [2, 50, 1200][rng.usize(..3)];
    rng.i32(-size..=size)
}

#[test]
fn numbers_give_the_tightest_interval() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..200 {
        let ((text, integer, places), power) = (mantissa(rng, 10, ""), exponent(rng));
        let decimal = (format!("{text}e{power}"), Ratio::scaled(integer, 10, power - places));
        let (text, integer, places) = mantissa(rng, 16, "0x");
        let hexadecimal =
            (format!("{text}P{power:+}"), Ratio::scaled(integer, 2, power - 4 * places));
        let (above, below) = (format!("-{}", digits(rng, 10)), format!("{}1", digits(rng, 10)));
        let ratio =
            (format!("{above}/{below}"), Ratio(above.parse().unwrap(), below.parse().unwrap()));
        for (text, exact) in [decimal, hexadecimal, ratio] {
            let forms = [format!("[{text}]"), format!(" [ {text} ,{text}] "), text];
            check(&forms[rng.usize(..3)], &exact, &exact);
        }
    }
}

#[test]
fn uncertain_forms_give_the_tightest_interval() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..300 {
        let ((middle, integer, places), power) = (mantissa(rng, 10, ""), exponent(rng));
        let radius = if rng.u8(..4) == 0 { String::new() } else { digits(rng, 10) };
        let tenths = radius.parse().map_or(IBig::from(5), |units: IBig| units * 10);
        let (side, down, up) = [("", 1, 1), ("u", 0, 1), ("D", 1, 0)][rng.usize(..3)];
        let end = |sign: i8| Ratio::scaled(&integer * 10 + &tenths * sign, 10, power - places - 1);
        check(&format!("{middle}?{radius}{side}e{power}"), &end(-down), &end(up));
    }
}

#[test]
fn words_infinities_and_decorations() {
    let longest = format!("0.{0}?{0}9e-331", "9".repeat(699));
    for (text, expected) in [
        ("[]", "[empty]_trv"),
        ("[ EMPTY ]_trv", "[empty]_trv"),
        ("[Entire]", "[-inf, inf]_dac"),
        ("[,]_DEF", "[-inf, inf]_def"),
        ("[-Infinity, 2]", "[-inf, 2.0]_dac"),
        ("[1,]", "[1.0, inf]_dac"),
        ("[1, +inf]_trv", "[1.0, inf]_trv"),
        ("[1, 5/2]", "[1.0, 2.5]_com"),
        ("10?3_dac", "[7.0, 13.0]_dac"),
        ("2.5??u", "[2.5, inf]_dac"),
        ("-2.5??", "[-inf, inf]_dac"),
        ("[1e999]_com", "[1.7976931348623157e308, inf]_dac"),
        ("[0x1p-99999999999999999999, 0x1p99999999999999999999]", "[0.0, inf]_dac"),
        ("1?1e99999999999999999999", "[0.0, inf]_dac"),
        ("[0, 1e-99999999999999999999]", "[0.0, 5e-324]_com"),
        (&longest, "[-5e-324, 5e-324]_com"),
        ("[ nai ]", "[nai]"),
    ] {
        let decorated: Decorated<f64> = text.parse().unwrap();
        assert_eq!(decorated.to_string(), expected, "{text}");
        let has_decoration = text.contains('_') || decorated.is_nai();
        let bare = if has_decoration { Err(UnexpectedDecoration) } else { Ok(decorated.bare()) };
        assert_eq!(text.parse(), bare, "{text}");
    }
    assert_eq!(
        "[1e39]_com".parse::<Decorated<f32>>().unwrap().to_string(),
        "[3.4028234e38, inf]_dac"
    );
}

#[test]
fn an_error_names_its_cause() {
    let (long_ratio, long_text) = (format!("1/{}", "3".repeat(701)), "1".repeat(10_001));
    let cases: [(_, &[&str]); _] = [
        (NoText, &["", "  "]),
        (Brackets, &["[1, 2", "1, 2]", "1, 2", "[[1]]", "[1] [2]", "(1, 2)", "[1]x", "[", "]"]),
        (InvalidNumber, &["[a, 1]", "[nan]", "[1, 2, 3]", "[1 0]", "1_000", "0x", "0x1p", "0xg"]),
        (InvalidNumber, &["1.5/2", "1/-2", "1/", "--1", "+-0x1", "[1?1]", "π", "[-i nf, 0]", "."]),
        (InvalidUncertainForm, &["?", "1e3?2", "1?2.0", "1?-2", "1?ud", "1?2e", "1???", "1 ?"]),
        (ZeroDenominator, &["1/0", "[0/00, 1]"]),
        (Reversed, &["[2, 1]", "[1.00000002, 1.00000001]", "[1/2, 1/3]"]),
        (InfiniteEnd, &["inf", "[-inf]", "[inf, inf]", "[inf,]", "[1, -inf]"]),
        (TooLong, &[&long_ratio, &long_text]),
        (UnknownDecoration, &["[1, 2]_", "[1, 2]_common"]),
        (
            ImpossibleDecoration,
            &["[1,]_com", "0??_com", "[]_def", "[1]_ill", "[nai]_ill", "[nai]_trv"],
        ),
    ];
    for (error, text) in
        cases.into_iter().flat_map(|(error, all)| all.iter().map(move |it| (error, it)))
    {
        assert_eq!(text.parse::<Decorated<f32>>(), Err(error), "{text}");
        assert!(text.parse::<Interval<f64>>().is_err(), "{text}");
    }
}

#[test]
fn printed_text_reads_back() {
    let mut rng = Rng::with_seed(5);
    let seeded = (0..100).map(|_| random(Width::Double, &mut rng));
    for x in seeded.chain(special(Width::Double, 1)) {
        assert_eq!(format!("{x:x}").parse(), Ok(x));
        assert_eq!(format!("{:x}", x.to_f32()).parse(), Ok(x.to_f32()));
        assert!(x.is_subset(x.to_string().parse().unwrap()));
    }
    let x = Decorated::new(-0.1, 3.0).floor() * 0.1;
    assert_eq!(format!("{x:x}"), "[-0x1.999999999999ap-4, 0x1.3333333333334p-2]_def");
    assert_eq!(format!("{x:>20.1}|{x:.0e}"), "     [-0.2, 0.4]_def|[-2e-1, 4e-1]_def");
}

#[test]
#[gpu_math::gpu_math(rounding = "rz", ftz)]
fn the_macro_gives_what_parsing_does() {
    macro_rules! check {
        ($($number:literal),*) => {$(
            assert_eq!(stringify!($number).parse::<Interval<f32>>(), Ok(interval!($number)));
            assert_eq!(stringify!($number).parse::<Interval<f64>>(), Ok(interval!($number)));
        )*};
    }
    check! { 0, 0.1, -0.1, 0.5, 16777217, 1e39, -1e-400, 1.00000000000000000000000001 }
    assert_eq!("[-1e-40, 0.3]".parse(), Ok(interval!(-1e-40, 0.3f32)));
}
