//! What the gamma function and its logarithm need.

use std::sync::LazyLock;

use dashu_float::ops::Abs;

use super::big::{Big, alternating, big, double, factorial, parts, pi};
use super::fit::{fit, solve};
use super::source::{Source, double_double, doubles};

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

/// The Taylor coefficients of 1 / gamma(1 + t), of which the second is Euler's constant.
pub fn reciprocal_series() -> Vec<Big> {
    fit(|x| (-ln_gamma(x)).exp(), &big(1), &big(0.75), 48)
}

pub fn generate(source: &mut Source) {
    source.double_double("ln(2 pi) / 2.", "HALF_LN_TWO_PI", &half_ln_two_pi());
    let doc = "x times the tail of Stirling's series, in 1 / x^2.";
    source.series(doc, "STIRLING_SERIES", 7, STIRLING.iter().take(11).cloned());
    let terms = reciprocal_series().into_iter().skip(1).take(31);
    source.series("(1 / gamma(1 + t) - 1) / t.", "RECIPROCAL_SERIES", 18, terms);

    let zeros = (4..34).map(|half: i32| {
        // Each lies about 1 / n! from the pole at -n.
        let pole = (half + 1) / 2;
        let distance = if pole == 2 { big(0.45) } else { 1 / factorial(pole) };
        let zero = solve(ln_gamma, -big(pole) - alternating(half) * &distance);
        let taylor = fit(ln_gamma, &zero, &(distance >> 24), 8);
        let (place, slope) = (doubles(&parts(&zero, [53; 3])), double_double(&taylor[1]));
        format!("({place}, {slope}, {:?}, {:?})", double(&taylor[2]), double(&taylor[3]))
    });
    let doc =
        "The zero of lgamma above -(i + 5) / 2, in three parts, and three Taylor coefficients.";
    source.table(doc, "ZEROS", "([f64; 3], Double, f64, f64)", zeros);
}
