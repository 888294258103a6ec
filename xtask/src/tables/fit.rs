//! Polynomial interpolation.

use super::big::{Big, big};

/// The coefficients, in powers of x - `centre`, of the polynomial with `terms` terms that meets
/// `function` at the Chebyshev nodes within `radius`. It is nearly the best such polynomial, and
/// with many terms, its first ones are the Taylor coefficients.
pub fn fit(function: impl Fn(&Big) -> Big, centre: &Big, radius: &Big, terms: usize) -> Vec<Big> {
    fit_between(|h| function(&(centre + h)), (&-radius, radius), terms)
}

/// The same in powers of x, on an interval that need not be symmetric.
pub fn fit_between(
    function: impl Fn(&Big) -> Big,
    (from, to): (&Big, &Big),
    terms: usize,
) -> Vec<Big> {
    // The nodes need not be precise, and the offset keeps them off any removable singularity.
    let cosine = |i| libm::cos((i as f64 + 0.5) * std::f64::consts::PI / terms as f64) + 1e-9;
    let node = |i| (from + to + (to - from) * big(cosine(i))) >> 1;
    let nodes: Vec<Big> = (0..terms).map(node).collect();
    let mut coefficients: Vec<_> = nodes.iter().map(function).collect();
    // Newton's divided differences, and then their expansion into powers.
    for order in 1..terms {
        for i in (order..terms).rev() {
            let difference = &coefficients[i] - &coefficients[i - 1];
            coefficients[i] = difference / (&nodes[i] - &nodes[i - order]);
        }
    }
    for order in (0..terms - 1).rev() {
        for i in order..terms - 1 {
            coefficients[i] = &coefficients[i] - &nodes[order] * &coefficients[i + 1];
        }
    }
    coefficients
}

/// The polynomial with these coefficients, in rising order.
pub fn evaluate(polynomial: &[Big], x: &Big) -> Big {
    polynomial.iter().rev().fold(big(0), |sum, term| sum * x + term)
}

/// The root of `function` near `guess`, by the secant method.
pub fn solve(function: impl Fn(&Big) -> Big, guess: Big) -> Big {
    let mut old = &guess + (guess.clone() >> 80);
    let (mut old_value, mut new) = (function(&old), guess);
    for _ in 0..100 {
        let value = function(&new);
        let step = &value * (&new - &old) / (&value - &old_value);
        (old, old_value) = (new.clone(), value);
        new -= &step;
        if step.sqr() < new.sqr() >> 360 {
            return new;
        }
    }
    panic!("no root near {}", new.to_f64().value())
}
