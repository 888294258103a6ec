//! What the f32-only paths need.

use super::big::{Big, big, fixed_point, leading, ln_2, parts, pi};
use super::source::{Source, singles};

pub fn generate(source: &mut Source) {
    for (doc, name, value) in
        [("pi.", "PI", pi()), ("ln 2.", "LN_2", ln_2()), ("1 / ln 2.", "LOG2_E", 1 / ln_2())]
    {
        source.constant(doc, &format!("{name}: [f32; 2]"), singles(&parts(&value, [24, 24])));
    }
    exponential(source);
    logarithm(source);
    sine(source);
}

fn row(values: &[Big]) -> String {
    format!("Row{}({})", values.len(), singles(values))
}

fn exponential(source: &mut Source) {
    let rows = (0..32).map(|i| {
        let exponent: Big = ln_2() * i / 32;
        let power = leading(&exponent.exp(), 24);
        let excess = exponent - power.ln();
        row(&[power, excess])
    });
    source.table("T and t, where T e^t = 2^(i / 32).", "POWERS_OF_TWO", "Row2", rows);
}

fn logarithm(source: &mut Source) {
    let split = |x: Big| {
        let head = fixed_point(&x, 16);
        let tail = x - &head;
        [head, tail]
    };
    let doc = "ln 2, as a multiple of 2^-16 and the rest.";
    source.constant(doc, "LN_2_FIXED: [f32; 2]", singles(&split(ln_2())));
    let rows = (0..128).map(|i| {
        let reciprocal = fixed_point(&(128 / big(128 + i)), 8);
        let [head, tail] = split(-reciprocal.ln());
        row(&[reciprocal + (head >> 8), tail])
    });
    let doc = "c + L / 256 and l, where c = 128 / (128 + i) to 8 places, and -ln c = L + l.";
    source.table(doc, "LOGARITHMS", "Row2", rows);
}

fn sine(source: &mut Source) {
    let sines: Vec<_> = (0..256).map(|i| parts(&(big(i) / 128u8).sin_pi(), [24, 24])).collect();
    let rows = (0..256).map(|i| row(&[sines[i].clone(), sines[(i + 64) % 256].clone()].concat()));
    source.table("The sine and cosine of i pi / 128, each in two parts.", "SINES", "Row4", rows);
}
