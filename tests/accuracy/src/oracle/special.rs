//! The error, gamma and Bessel functions, by series with enough extra bits to absorb cancellation.

use dashu_float::ops::Abs;

use super::definitions::{clamp, exp, like, pi};
use super::{Big, big, exponent, is_zero};

fn with_extra_bits(x: &Big, bits: f64) -> Big {
    x.clone().with_precision(x.precision() + bits as usize).value()
}

fn rough(x: &Big) -> f64 {
    x.to_f64().value()
}

/// Sums `first` and the terms that `next(term, k)` gives for k = 1, 2, ..., until one is negligible
/// beside the largest.
fn series(first: Big, mut next: impl FnMut(Big, u32) -> Big) -> Big {
    let (mut sum, mut largest, mut term) = (first.clone(), exponent(&first), first);
    for k in 1.. {
        term = next(term, k);
        if is_zero(&term) || exponent(&term) < largest - sum.precision() as isize {
            break;
        }
        largest = largest.max(exponent(&term));
        sum += &term;
    }
    sum
}

pub fn erf(x: &Big) -> Big {
    let square = x.sqr();
    let sum = series(x.clone(), |term, k| ((term * &square) << 1) / (2 * k + 1));
    (sum << 1) * (-square).exp() / pi(x).sqrt()
}

pub fn erfcx(x: &Big) -> Big {
    let x = x.clone().max(like(-30.0, x));
    let square = x.sqr();
    if x > Big::ZERO && rough(&square) > x.precision() as f64 {
        let sum = series(like(1.0, &x), |term, k| -((term * (2 * k - 1)) >> 1) / &square);
        return sum / (&x * pi(&x).sqrt());
    }
    let x = with_extra_bits(&x.clone().max(like(-10.0, &x)), 1.5 * rough(&x).max(0.0).powi(2));
    (1u8 - erf(&x)) * square.exp()
}

pub fn erfc(x: &Big) -> Big {
    let x = clamp(x, -7.0, 40.0);
    erfcx(&x) * (-x.sqr()).exp()
}

/// Newton's method, on the logarithm of erfc in the tails. `p` has all the bits that it needs.
pub fn erfinv(p: &Big, precision: usize) -> Option<Big> {
    let fit = |x: Big| x.with_precision(precision).value();
    let (size, tail) = (fit(p.clone().abs()), fit(1u8 - p.clone().abs()));
    if is_zero(&size) || is_zero(&tail) {
        return None;
    }
    let (is_central, half_root_pi) = (rough(&size) < 0.5, pi(&size).sqrt() >> 1);
    let mut z = if is_central { size.clone() } else { (-tail.ln()).sqrt() };
    loop {
        let step = if is_central {
            (&size - erf(&z)) * z.sqr().exp() * &half_root_pi
        } else {
            let scaled = fit(erfcx(&z));
            (scaled.ln() - z.sqr() - tail.ln()) * scaled * &half_root_pi
        };
        z += &step;
        if is_zero(&step) || exponent(&step) < exponent(&z) - precision as isize / 2 {
            return Some(if *p < Big::ZERO { -z } else { z });
        }
    }
}

/// ln gamma(x) for x > 0.
fn ln_gamma_of_positive(x: &Big) -> Big {
    if rough(x) > 1e4 {
        // Stirling's series, whose next term is below 2^-180.
        const TERMS: [(i32, i32); 6] =
            [(1, 12), (-1, 360), (1, 1260), (-1, 1680), (1, 1188), (-691, 360_360)];
        let term = |(above, below): (i32, i32)| like(above.into(), x) / below;
        let tail = TERMS.into_iter().rev().fold(like(0.0, x), |sum, t| sum / x.sqr() + term(t));
        return (x - like(0.5, x)) * x.ln() - x + ((pi(x) << 1).ln() >> 1) + tail / x;
    }
    // Euler's integral, up to where the rest of it is negligible.
    let (size, bits) = (rough(x), x.precision() as f64);
    let end = like((size + (2.0 * size * bits).sqrt() + bits).ceil(), x);
    let sum = series(1u8 / x, |term, k| term * &end / (x + k));
    x * end.ln() - &end + sum.ln()
}

/// ln |gamma(x)|, except at the poles and zeros.
pub fn ln_gamma(x: &Big) -> Option<Big> {
    if is_zero(&x.fract()) && rough(x) <= 2.0 {
        return None;
    }
    let x = with_extra_bits(x, 64.0);
    Some(if x > Big::ZERO {
        ln_gamma_of_positive(&x)
    } else {
        (pi(&x) / (x.sin_pi() * &x).abs()).ln() - ln_gamma_of_positive(&-x)
    })
}

pub fn gamma(x: &Big) -> Big {
    let magnitude = ln_gamma(x).map_or(like(1.0, x), |logarithm| exp(&logarithm));
    let magnitude = magnitude.with_precision(x.precision()).value();
    if *x < Big::ZERO && x.sin_pi() < Big::ZERO { -magnitude } else { magnitude }
}

/// A kind of Bessel function.
#[derive(Clone, Copy, PartialEq)]
pub enum Bessel {
    J,
    Y,
    I,
}

impl Bessel {
    pub fn at(self, order: i32, x: &Big) -> Big {
        let is_negated = order % 2 != 0 && (order < 0) != (*x < Big::ZERO);
        let (n, x) = (order.unsigned_abs(), x.clone().abs());
        let size = rough(&x);
        let value = if self == Self::I || size < x.precision() as f64 {
            self.power_series(n, &with_extra_bits(&x, 32.0 + 1.5 * size))
        } else {
            // Upward recurrence, with bits to spare for where it is unstable.
            let excess = (f64::from(n) - size).max(0.0);
            let lost = 3.0 * excess * (f64::from(n) / size).max(1.0).acosh();
            let x = with_extra_bits(&x, 32.0 + lost);
            let start = [0, 1].map(|n| match 2.5 * size < x.precision() as f64 {
                true => self.power_series(n, &with_extra_bits(&x, 1.5 * size)),
                false => self.hankel(n, &x),
            });
            let step = 2u8 / &x;
            let [value, _] = (1..=n).fold(start, |[low, high], k| {
                let next = &high * &step * k - low;
                [high, next]
            });
            value
        };
        if is_negated { -value } else { value }
    }

    fn power_series(self, n: u32, x: &Big) -> Big {
        let half = x.clone() >> 1;
        let ratio = if self == Self::I { half.sqr() } else { -half.sqr() };
        let first = (1..=n).fold(like(1.0, x), |term, k| term * &half / k);
        // Each term of Y carries the harmonic numbers of k and k + n.
        let mut harmonics = (1..=n).fold(like(0.0, x), |sum, k| sum + like(1.0, x) / k);
        let mut weighted = &first * &harmonics;
        let regular = series(first.clone(), |term, k| {
            let term = term * &ratio / k / (k + n);
            if self == Self::Y {
                harmonics += like(f64::from(2 * k + n), x) / k / (k + n);
                weighted += &term * &harmonics;
            }
            term
        });
        if self != Self::Y {
            return regular;
        }
        let (mut poles, mut term) = (like(0.0, x), 1u8 / (first * n.max(1)));
        for k in 1..=n {
            poles += &term;
            term = -(term * &ratio) / k / (n - k).max(1);
        }
        ((((half.ln() + euler(x.precision())) * regular) << 1) - poles - weighted) / pi(x)
    }

    fn hankel(self, n: u32, x: &Big) -> Big {
        let (sin, cos) = x.sin_cos();
        // The two are sqrt(2) times the cosine and the sine of the phase, turned for Y.
        let mut waves = [&cos + &sin, sin - cos];
        for _ in 0..n + u32::from(self == Self::Y) {
            waves = [waves[1].clone(), -&waves[0]];
        }
        let mut sum = waves[0].clone();
        series(like(1.0, x), |term, k| {
            let term = term * (i64::from(4 * n) - i64::from(2 * k - 1).pow(2)) / (8 * k) / x;
            waves = [-&waves[1], waves[0].clone()];
            sum += &term * &waves[0];
            term
        });
        sum / (pi(x) * x).sqrt()
    }
}

/// Euler's constant, by Brent and McMillan's method.
fn euler(precision: usize) -> Big {
    let n = precision as u32 / 5;
    let (mut harmonic, mut weighted) = (big(0.0, precision), big(0.0, precision));
    let sum = series(big(1.0, precision), |term, k| {
        let term = term * (n * n) / (k * k);
        harmonic += big(1.0, precision) / k;
        weighted += &term * &harmonic;
        term
    });
    weighted / sum - big(n.into(), precision).ln()
}
