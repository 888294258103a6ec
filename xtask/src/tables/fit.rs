//! Polynomial interpolation.

use super::big::{Big, big};

/// The coefficients, in powers of x - `centre`, of the polynomial with `terms` terms that meets
/// `function` at the Chebyshev nodes within `radius`. It is nearly the best such polynomial, and
/// with many terms, its first ones are the Taylor coefficients.
pub fn fit(function: impl Fn(&Big) -> Big, centre: &Big, radius: &Big, terms: usize) -> Vec<Big> {
    let nodes: Vec<Big> =
        (0..terms).map(|i| (big(2 * i as u32 + 1) / (2 * terms)).cos_pi() * radius).collect();
    let mut coefficients: Vec<_> = nodes.iter().map(|node| function(&(centre + node))).collect();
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
