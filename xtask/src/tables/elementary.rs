//! What the exponential, logarithmic and circular functions need in f64 and double-double.

use super::big::{Big, alternating, big, double, factorial, leading, ln_2, parts, pi};
use super::source::{Reach, Source, array, double_double, doubles};

/// The comment, name and value of each constant that the last tier needs too.
pub fn constants() -> [(&'static str, &'static str, Big); 7] {
    [
        ("pi.", "PI", pi()),
        ("180 / pi.", "DEGREES_PER_RADIAN", 180 / pi()),
        ("pi / 180.", "RADIANS_PER_DEGREE", pi() / 180),
        ("ln 2.", "LN_2", ln_2()),
        ("ln 10.", "LN_10", big(10).ln()),
        ("1 / ln 2.", "LOG2_E", 1 / ln_2()),
        ("1 / ln 10.", "LOG10_E", 1 / big(10).ln()),
    ]
}

pub fn generate(source: &mut Source) {
    for (doc, name, value) in constants() {
        source.double_double(doc, name, &value);
    }
    let reciprocals = (1..=24).map(|n| double_double(&(1 / big(n))));
    let reciprocals = array(reciprocals.collect());
    source.constant("1 / (i + 1).", "RECIPROCALS: [Double; 24]", reciprocals);
    exponential(source);
    logarithm(source);
    sine(source);
    arctangent(source);
}

fn exponential(source: &mut Source) {
    let step: Big = ln_2() / 64;
    let head = leading(&step, 35);
    let parts = format!("({:?}, {})", double(&head), double_double(&(step - head)));
    source.constant("ln 2 / 64, as 35 bits and the rest.", "EXP_STEP: (f64, Double)", parts);
    let (reach, terms) = (Reach { radius: 0.00542, bits: 90 }, (2..20).map(|n| 1 / factorial(n)));
    source.series("(e^r - 1 - r) / r^2.", "EXP_SERIES", 4, reach, terms);
    let powers = (0..64u8).map(|i| double_double(&(ln_2() * i / 64u8).exp()));
    source.table("2^(i / 64).", "POWERS_OF_TWO", "Double", powers);
}

fn logarithm(source: &mut Source) {
    let terms = (2..20).map(|n| alternating(n + 1) / n);
    let reach = Reach { radius: 0.00391, bits: 96 };
    source.series("(ln(1 + r) - r) / r^2.", "LOG_SERIES", 5, reach, terms);
    let rows = (0..128).map(|i| {
        // The first 64 steps lie below 1, where floats are twice as dense.
        let centre = big(1) + big(i - 64) / if i < 64 { 256 } else { 128 };
        let reciprocal = leading(&(1 / centre), 20);
        format!("({:?}, {})", double(&reciprocal), double_double(&-reciprocal.ln()))
    });
    let doc = "c and -ln c, where c has 20 bits and 1 / c is near the i-th step from 0.75 to 1.5.";
    source.table(doc, "LOGARITHMS", "(f64, Double)", rows);
}

fn sine(source: &mut Source) {
    let step = doubles(&parts(&(pi() / 64), [28, 28, 53]));
    source.constant("pi / 64, as 28, 28 and 53 bits.", "SINE_STEP: [f64; 3]", step);
    let reach = Reach { radius: 0.000603, bits: 88 };
    let terms = (1..12).map(|n| alternating(n) / factorial(2 * n + 1));
    source.series("(sin r - r) / r^3, in r^2.", "SIN_SERIES", 3, reach, terms);
    let terms = (1..12).map(|n| alternating(n) / factorial(2 * n));
    source.series("(cos r - 1) / r^2, in r^2.", "COS_SERIES", 3, reach, terms);
    let sines = (0..128).map(|i| double_double(&(big(i) / 64u8).sin_pi()));
    source.table("sin(i pi / 64).", "SINES", "Double", sines);

    turns_per_radian(source, 64, 24);
}

/// Writes `count` words of `width` bits.
pub fn turns_per_radian(source: &mut Source, width: usize, count: usize) {
    let mut turns = (1u8 / Big::pi(1600)) >> 65;
    let words = (0..count).map(|_| {
        turns <<= width as isize;
        let word = turns.trunc();
        turns -= &word;
        format!("{:#01$x}", u64::try_from(word.to_int().value()).expect("64 bits"), 2 + width / 4)
    });
    let doc = "The bits of 1 / (2 pi), after 64 zeros.";
    source.table(doc, "TURNS_PER_RADIAN", &format!("u{width}"), words);
}

fn arctangent(source: &mut Source) {
    let reach = Reach { radius: 0.0000611, bits: 87 };
    let terms = (1..12).map(|n| alternating(n) / (2 * n + 1));
    source.series("(atan r - r) / r^3, in r^2.", "ATAN_SERIES", 3, reach, terms);
    let angles = (0..=64).map(|i| double_double(&(big(i) / 64u8).atan()));
    source.table("atan(i / 64).", "ARCTANGENTS", "Double", angles);
}
