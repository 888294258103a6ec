//! What the gamma function and its logarithm need.

use std::sync::LazyLock;

use dashu_float::ops::Abs;

use super::big::{Big, big, factorial, pi};
use super::fit::fit;
use super::source::{Reach, Source};

/// The coefficients of Stirling's series: B(2k) / (2k (2k - 1)), from k = 1.
pub static STIRLING: LazyLock<Vec<Big>> = LazyLock::new(|| {
    // The numbers B(n) / n! are the coefficients of x / (e^x - 1).
    let mut scaled = vec![big(1)];
    for n in 1..=60 {
        let sum: Big = (0..n).map(|k| &scaled[k as usize] / factorial(n + 1 - k)).sum();
        scaled.push(-sum);
    }
    (1..=30).map(|k| &scaled[2 * k as usize] * factorial(2 * k - 2)).collect()
});

pub fn half_ln_two_pi() -> Big {
    (pi() << 1).ln() >> 1
}

/// ln |gamma(x)|, for x > -20.
pub fn ln_gamma(x: &Big) -> Big {
    const SHIFT: u8 = 200;
    let product = (0..SHIFT).fold(big(1), |product, k| product * (x + k));
    let z = x + SHIFT;
    let series = STIRLING.iter().rev().fold(big(0), |sum, term| sum / z.sqr() + term) / &z;
    (&z - big(0.5)) * z.ln() - &z + half_ln_two_pi() + series - product.abs().ln()
}

/// Euler's constant within 2^-200: the slope of -ln gamma at 1, by a central difference.
pub fn euler() -> Big {
    let h = big(1) >> 101;
    (ln_gamma(&(1u8 - &h)) - ln_gamma(&(1u8 + h))) << 100
}

/// The Taylor coefficients of 1 / gamma(1 + t).
pub fn reciprocal_series() -> Vec<Big> {
    fit(|x| (-ln_gamma(x)).exp(), &big(1), &big(0.75), 48)
}

pub fn generate(source: &mut Source) {
    source.double_double("ln(2 pi) / 2.", "HALF_LN_TWO_PI", &half_ln_two_pi());
    let doc = "x times the tail of Stirling's series, in 1 / x^2.";
    let reach = Reach { radius: 1.0 / (23.5 * 23.5), bits: 92 };
    source.series(doc, "STIRLING_SERIES", 7, reach, STIRLING.iter().cloned());
    let (reach, terms) = (Reach { radius: 0.5, bits: 98 }, reciprocal_series().into_iter().skip(1));
    source.series("(1 / gamma(1 + t) - 1) / t.", "RECIPROCAL_SERIES", 18, reach, terms);
}
