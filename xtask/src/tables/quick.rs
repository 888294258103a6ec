//! What the f32-only paths need.

use super::big::{Big, big, fixed_point, leading, ln_2, parts, pi};
use super::erf::erfcx;
use super::source::{Source, singles};

pub fn generate(source: &mut Source) {
    for (doc, name, value) in [
        ("pi.", "PI", pi()),
        ("ln 2.", "LN_2", ln_2()),
        ("1 / ln 2.", "LOG2_E", 1 / ln_2()),
        ("ln 10.", "LN_10", big(10).ln()),
        ("1 / ln 10.", "LOG10_E", 1 / big(10).ln()),
        ("sqrt(1 / 2).", "ROOT_HALF", big(0.5).sqrt()),
    ] {
        source.constant(doc, &format!("{name}: [f32; 2]"), singles(&parts(&value, [24, 24])));
    }
    exponential(source);
    logarithm(source);
    sine(source);
    arctangent(source);
    error_function(source);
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

/// A value and a slope, each in two parts.
fn node(value: &Big, slope: &Big) -> String {
    row(&[parts(value, [24, 24]), parts(slope, [24, 24])].concat())
}

fn sine(source: &mut Source) {
    let rows = (0..256).map(|i| big(i) >> 7).map(|x| node(&x.sin_pi(), &x.cos_pi()));
    source.table("The sine and cosine of i pi / 128, each in two parts.", "SINES", "Row4", rows);
}

fn arctangent(source: &mut Source) {
    let rows = (0..=128).map(|i: i32| {
        let right_angles = (i + 32) / 64;
        let angle = (pi() >> 1) * right_angles + (big(i - 64 * right_angles) >> 5).atan();
        row(&parts(&angle, [24, 24]))
    });
    let doc =
        "The angle of the point i / 32 along the square of side 2, from (1, 0), in two parts.";
    source.table(doc, "ANGLES", "Row2", rows);
}

fn error_function(source: &mut Source) {
    let slope: Big = 2 / pi().sqrt();
    let nodes = |count| (0..count).map(|i: i32| big(i) >> 5);
    let rows = nodes(128).map(|x| {
        let gaussian = (-x.sqr()).exp();
        node(&(1 - erfcx(&x) * &gaussian), &(gaussian * &slope))
    });
    source.table("erf and its slope at i / 32, each in two parts.", "ERF_NODES", "Row4", rows);
    let rows = nodes(292).map(|x| {
        let value = erfcx(&x);
        node(&value, &(((x * &value) << 1) - &slope))
    });
    source.table("erfcx and its slope at i / 32, each in two parts.", "ERFCX_NODES", "Row4", rows);
}
