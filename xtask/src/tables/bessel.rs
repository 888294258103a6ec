//! What the Bessel functions need.

use super::big::{Big, alternating, big, double, factorial, ln_2, pi};
use super::fit::evaluate;
use super::gamma::euler;
use super::source::{Reach, Source, double_double};

/// Enough terms of a power series for arguments up to 91.
const TERMS: i32 = 140;

/// The functions of orders 0 and 1, by their power series.
pub struct Bessel {
    regular: [Vec<Big>; 2],
    singular: [Vec<Big>; 2],
}

impl Bessel {
    pub fn new() -> Self {
        let euler = &euler();
        let singular = [0, 1].map(|order| singular_series(order, euler));
        Self { regular: [0, 1].map(regular_series), singular }
    }

    pub fn j(&self, order: usize, x: &Big) -> Big {
        evaluate(&self.regular[order], &-x.sqr()) * x.powi(order.into())
    }

    pub fn i(&self, order: usize, x: &Big) -> Big {
        evaluate(&self.regular[order], &x.sqr()) * x.powi(order.into())
    }

    pub fn y(&self, order: usize, x: &Big) -> Big {
        let rest = evaluate(&self.singular[order], &-x.sqr()) * x.powi(order.into());
        ((self.j(order, x) * x.ln() + rest - order / x) << 1) / pi()
    }
}

pub fn generate(source: &mut Source) {
    let bessel @ Bessel { regular, singular } = &Bessel::new();
    source.double_double("2 / pi.", "TWO_OVER_PI", &(2 / pi()));
    let reach = Reach { radius: 4.0, bits: 100 };
    for n in 0..2 {
        let doc = format!("I{n}(x) / x^{n} in x^2, and J{n}(x) / x^{n} in -x^2.");
        source.series(&doc, &format!("REGULAR_{n}"), 11, reach, regular[n].iter().cloned());
        let doc = format!("What pi Y{n}(x) / (2 x^{n}) has beside its singular terms, in -x^2.");
        source.series(&doc, &format!("SINGULAR_{n}"), 11, reach, singular[n].iter().cloned());
        // The odd terms are divided by x once more.
        for (name, parity, bits) in [("EVEN", 0, 98), ("ODD", 1, 93)] {
            let reach = Reach { radius: 1.0 / (40.0 * 40.0), bits };
            let terms = (0..26).map(|k| hankel_coefficient(n as i32, 2 * k + parity));
            let doc = format!("Every other coefficient of Hankel's expansion of order {n}.");
            source.series(&doc, &format!("HANKEL_{name}_{n}"), 6, reach, terms);
        }
    }

    let kinds = [Bessel::j, Bessel::y, Bessel::i];
    for (name, function) in ["J", "Y", "I"].into_iter().zip(kinds) {
        let at = |x: Big| [0, 1].map(|order| double_double(&function(bessel, order, &x)));
        let rows = (8..=160).map(|k| at(big(k) >> 2));
        let rows = rows.map(|[first, second]| format!("[{first}, {second}]"));
        let doc = format!("{name}0 and {name}1 at 2 + i / 4.");
        source.table(&doc, &format!("{name}_NODES"), "[Double; 2]", rows);
    }
    debye(source);
}

fn regular_series(order: i32) -> Vec<Big> {
    let term = |k| (1u8 / (factorial(k) * factorial(k + order))) >> (2 * k + order) as isize;
    (0..TERMS).map(term).collect()
}

fn singular_series(order: i32, euler: &Big) -> Vec<Big> {
    let harmonic = |n: i32| (1..=n).fold(big(0), |sum, k| sum + 1u8 / big(k));
    let weight = |k| euler - ln_2() - ((harmonic(k) + harmonic(k + order)) >> 1);
    regular_series(order).into_iter().zip(0..).map(|(term, k)| term * weight(k)).collect()
}

fn hankel_coefficient(order: i32, k: i32) -> Big {
    (1..=k).fold(big(1), |product, j| product * (4 * order - (2 * j - 1).pow(2)) / (8 * j))
}

/// Debye's polynomials u(t) / t^k, in t^2. Each u gives the next, which is
/// t^2 (1 - t^2) (du / dt) / 2 + (the integral of (1 - 5 t^2) u) / 8.
pub fn debye_polynomials() -> impl Iterator<Item = Vec<Big>> {
    std::iter::successors(Some(vec![big(1)]), |polynomial| {
        let mut next = vec![big(0); polynomial.len() + 1];
        for (j, term) in polynomial.iter().enumerate() {
            let power = big((polynomial.len() - 1 + 2 * j) as u32);
            let derivative = power.clone() >> 1;
            next[j] += term * (&derivative + 1u8 / ((&power + 1u8) << 3));
            next[j + 1] -= term * (derivative + 5u8 / ((power + 3u8) << 3));
        }
        Some(next)
    })
}

fn debye(source: &mut Source) {
    // Double-double takes 7 terms in full and 16 in all, and plain f64 takes 10.
    for (count, bits) in [(7, 48), (10, 65), (16, 93)] {
        assert_debye_reaches(count, 30.0, bits);
    }
    for (k, polynomial) in (0..16).zip(debye_polynomials()) {
        // The sign of the k-th term of the expansion is folded in.
        let terms: Vec<_> = polynomial.iter().map(|term| term * alternating(k / 2)).collect();
        let doc = format!("Debye's u{k}(t) / t^{k}, in t^2, with its sign in the expansion.");
        let paired = if k < 7 { terms.len() } else { 0 };
        source.truncated_series(&doc, &format!("DEBYE_{k}"), (terms.len(), paired), &terms);
    }
    let names = (0..16).map(|k| format!("&DEBYE_{k}"));
    source.table("Debye's polynomials.", "DEBYE", "&Series", names);
}

/// Checks that `count` terms of Debye's expansion are within 2^-`bits` of the amplitude, for x >= 1024
/// and orders up to x - `widths` cbrt(x) + 1. Olver bounds the error by twice the next term.
pub fn assert_debye_reaches(count: usize, widths: f64, bits: i32) {
    let polynomial = &debye_polynomials().nth(count).expect("they never end");
    for x in (10..40).map(|exponent| libm::ldexp(1.0, exponent)) {
        let n = x - widths * libm::cbrt(x) + 1.0;
        let w = big(x * x - n * n).sqrt();
        let term = evaluate(polynomial, &-(big(n) / &w).sqr()) / w.powi(count.into());
        assert!(2.0 * double(&term).abs() < libm::ldexp(1.0, -bits), "Debye's expansion at {x}");
    }
}
