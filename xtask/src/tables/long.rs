//! What the last tier needs: constants of 256 bits, and polynomials in fixed point.
//!
//! Each polynomial starts as a series or an interpolant that is far longer than needed, and is
//! economised. An eighth of its allowed error goes to that, and half to the roundings of Horner's rule.

use dashu_float::ops::Abs;

use super::bessel::{assert_debye_reaches, debye_polynomials};
use super::big::{Big, alternating, big, double, factorial, ln_2, pi};
use super::elementary::constants;
use super::erf::erfcx;
use super::fit::fit;
use super::gamma::{STIRLING, euler, half_ln_two_pi, ln_gamma};
use super::source::{Source, array};

/// The bits of absolute accuracy of a polynomial, unless it needs more or fewer.
const USUAL_BITS: isize = 204;

/// The units by which a step of Horner's rule errs, as `long/polynomial.rs` derives.
const STEP_ERROR: f64 = 11.0;

pub fn generate(source: &mut Source) {
    let others = [
        ("ln(2 pi) / 2.", "HALF_LN_TWO_PI", half_ln_two_pi()),
        ("Euler's constant.", "EULER", euler()),
    ];
    for (doc, name, value) in constants().into_iter().chain(others) {
        source.constant(doc, &format!("{name}: Long"), long(&value));
    }
    let powers = (0..64u8).map(|i| long(&(ln_2() * i / 64u8).exp()));
    source.table("2^(i / 64).", "POWERS_OF_TWO", "Long", powers);
    let sines = (0..=32).map(|i| long(&(big(i) / 64u8).sin_pi()));
    source.table("sin(i pi / 64).", "SINES", "Long", sines);
    let angles = (0..=64).map(|i| long(&(big(i) / 64u8).atan()));
    source.table("atan(i / 64).", "ARCTANGENTS", "Long", angles);

    taylor_series(source);
    special_functions(source);
    debye(source);
}

fn debye(source: &mut Source) {
    const COUNT: usize = 24;
    assert_debye_reaches(COUNT, 60.0, 161);
    let row = |terms: Vec<Big>| array(terms.into_iter().map(|term| long(&term.abs())).collect());
    let rows = debye_polynomials().take(COUNT).map(|terms| format!("&{}", row(terms)));
    source.table("Debye's polynomials u(t) / t^k, in -t^2.", "DEBYE", "&[Long]", rows);
}

fn taylor_series(source: &mut Source) {
    let mut series = |doc, name, radius, term: &dyn Fn(i32) -> Big| {
        polynomial(source, doc, name, radius, USUAL_BITS, (0..48).map(term).collect());
    };
    series("(e^r - 1) / r", "EXP_SERIES", 0.0055, &|n| 1 / factorial(n + 1));
    series("ln(1 + r) / r", "LOG_SERIES", 0.0057, &|n| alternating(n) / (n + 1));
    let sine = |n| alternating(n) / factorial(2 * n + 1);
    series("sin(r) / r, in r^2", "SIN_SERIES", 0.00061, &sine);
    series("cos r, in r^2", "COS_SERIES", 0.00061, &|n| alternating(n) / factorial(2 * n));
    series("atan(r) / r, in r^2", "ATAN_SERIES", 0.000062, &|n| alternating(n) / (2 * n + 1));
    let erf = |n| 2 / pi().sqrt() * alternating(n) / factorial(n) / (2 * n + 1);
    series("erf(x) / x, in x^2", "ERF_SERIES", 0.015625, &erf);
    for (doc, name, degree) in [
        ("1 / (1 - e)", "RECIPROCAL_SERIES", 1),
        ("1 / sqrt(1 - e)", "RSQRT_SERIES", 2),
        ("1 / cbrt(1 - e)", "RCBRT_SERIES", 3),
    ] {
        let binomial = |n| (0..n).fold(big(1), |term, k| term * (k + 1 / big(degree)) / (k + 1));
        series(doc, name, 3e-15, &binomial);
    }
}

fn special_functions(source: &mut Source) {
    // The divided differences of so many nodes need more bits than the values have.
    let widened = |value: Big| value.with_precision(640).value();

    let at = |u: &Big| widened(erfcx(&(20 / (u + big(1.53125)) - 8)));
    let doc = "erfcx x, in 20 / (x + 8) - 49 / 32";
    polynomial(source, doc, "ERFCX_FIT", 0.98, 178, fit(at, &big(0), &big(0.98), 96));

    let at = |x: &Big| widened((-ln_gamma(x)).exp());
    let terms = fit(at, &big(1), &big(0.5), 68);
    polynomial(source, "1 / gamma(1 + t)", "RECIPROCAL_GAMMA_FIT", 0.5, 243, terms);

    // The series diverges, but its error is below the first term left out: here 2^-400.
    let doc = "x times the tail of Stirling's series, in 1 / x^2";
    polynomial(source, doc, "STIRLING_SERIES", 2.5e-5, USUAL_BITS, STIRLING.clone());
}

/// Writes a `Polynomial` that is within 2^-`bits` of `terms` for arguments up to `radius`.
fn polynomial(
    source: &mut Source,
    doc: &str,
    name: &str,
    radius: f64,
    bits: isize,
    terms: Vec<Big>,
) {
    let (terms, lost) = economised(terms, &big(radius), &(big(1) >> (bits + 3)));
    let shift = (-radius.log2()).floor() as isize;
    let rounding = STEP_ERROR * terms.len() as f64;
    let point = bits + 1 + rounding.log2().ceil() as isize;
    let error = double(&(lost + (big(rounding) >> point))).log2();

    // The sum of the sizes of the terms so far bounds Horner's sum, and gives its width.
    let (mut size, mut groups) = (big(0), [const { Vec::new() }; 4]);
    for (n, term) in terms.iter().enumerate().rev() {
        let scaled = (term.clone() << (point - shift * n as isize)).round();
        size += scaled.clone().abs() + big(STEP_ERROR);
        let width = (1..=4).find(|width| size < big(1) << (64 * width - 1)).expect("256 bits");
        groups[width as usize - 1].push(twos_complement(&scaled, width));
    }
    let doc =
        format!("{doc}, up to {radius:?} in size. It errs by less than 2^{:.1}.", error + 0.05);
    let groups = groups.map(array).join(", &");
    let value = format!("Polynomial {{ shift: {shift}, point: {point}, terms: (&{groups}) }}");
    source.constant(&doc, &format!("{name}: Polynomial"), value);
}

/// Removes the highest terms, each by subtracting a Chebyshev polynomial, while the sum of the
/// changes stays within `tolerance`. Returns the rest and that sum.
fn economised(mut terms: Vec<Big>, radius: &Big, tolerance: &Big) -> (Vec<Big>, Big) {
    let (length, mut lost) = (terms.len(), big(0));
    loop {
        let n = terms.len() - 1;
        let change = (terms[n].clone().abs() * radius.powi(n.into())) >> (n as isize - 1);
        if &lost + &change > *tolerance {
            assert!(length - n > 10, "too few terms to neglect those that follow");
            return (terms, lost);
        }
        lost += change;
        let mut part = terms.pop().expect("a term");
        for k in 1..=n / 2 {
            let power = n - 2 * k;
            part = -part * radius.sqr() * ((power + 2) * (power + 1)) / (4 * k * (n - k));
            terms[power] -= &part;
        }
    }
}

/// An array of the low `count` words of an integer, lowest first.
fn twos_complement(integer: &Big, count: isize) -> String {
    let integer = integer.to_int().value();
    let word = |index| (&integer >> (64 * index as usize)) & u64::MAX;
    let words = (0..count).map(|index| format!("{:#018x}", word(index)));
    format!("[{}]", words.collect::<Vec<_>>().join(", "))
}

/// The `Long` nearest to `x`, which is not negative.
fn long(x: &Big) -> String {
    if *x == big(0) {
        return "Long::ZERO".into();
    }
    let x = x.clone().with_precision(256).value();
    let exponent = x.repr().exponent() + x.repr().digits() as isize;
    format!("l({exponent}, {})", twos_complement(&(x << (256 - exponent)), 4))
}
