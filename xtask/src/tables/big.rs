//! Multiple-precision numbers, and the ways to cut them into floats.

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;

pub type Big = FBig<HalfEven>;

/// The working precision in bits.
const PRECISION: usize = 320;

pub fn big(x: impl Into<f64>) -> Big {
    Big::try_from(x.into()).expect("a number").with_precision(PRECISION).value()
}

pub fn pi() -> Big {
    Big::pi(PRECISION)
}

pub fn ln_2() -> Big {
    big(2).ln()
}

pub fn factorial(n: i32) -> Big {
    (1..=n).fold(big(1), |product, factor| product * factor)
}

/// (-1)^`n`.
pub fn alternating(n: i32) -> Big {
    big(1 - 2 * (n & 1))
}

pub fn double(x: &Big) -> f64 {
    x.to_f64().value()
}

pub fn single(x: &Big) -> f32 {
    x.to_f32().value()
}

/// The nearest number with `bits` significant bits.
pub fn leading(x: &Big, bits: usize) -> Big {
    x.clone().with_precision(bits).value().with_precision(PRECISION).value()
}

/// The nearest multiple of 2^-`bits`.
pub fn fixed_point(x: &Big, bits: isize) -> Big {
    ((x.clone() << bits).round() >> bits).with_precision(PRECISION).value()
}

/// Cuts `x` into a sum of numbers with the given numbers of significant bits.
pub fn parts<const N: usize>(x: &Big, widths: [usize; N]) -> [Big; N] {
    let mut rest = x.clone();
    widths.map(|bits| {
        let part = leading(&rest, bits);
        rest -= &part;
        part
    })
}

/// A multiple of 2^-`places`, and the rest.
pub fn split(x: Big, places: isize) -> [Big; 2] {
    let head = fixed_point(&x, places);
    let tail = x - &head;
    [head, tail]
}
