//! The instructions on floats. They become plain operations, so the audit and `deep` treat them as such.
//!
//! Some round as the control register says. Rust requires that to be to nearest.

use super::{Lanes, Site};
use crate::llvm::{Binary, Cast, Relations, TypeKind, Value};

/// In a rounding immediate, this bit selects the control register's mode in place of bits 0 and 1.
const CURRENT_MODE: u64 = 4;

pub fn translate(site: &Site<'_>, name: &str) -> Lanes {
    let (operation, suffix) = name.rsplit_once('.').unwrap_or((name, ""));
    // `minss` computes lane 0, and copies the others from its first operand.
    let is_scalar = matches!(suffix, "ss" | "sd");
    let each_pair = |compute: &dyn Fn(Value, Value) -> Value| {
        let pairs = site.pairs().enumerate();
        pairs.map(|(i, (a, b))| if i == 0 || !is_scalar { compute(a, b) } else { a }).collect()
    };
    // Both give their second operand for a NaN, and for two zeros.
    let first_if = |relations| {
        each_pair(&|a, b| site.build.select(site.build.compare_floats(relations, a, b), a, b))
    };
    Some(match operation {
        "min" => first_if(Relations::LESS),
        "max" => first_if(Relations::GREATER),
        "cmp" => {
            let relations = predicate(site.immediate()?);
            each_pair(&|a, b| mask(site, site.build.compare_floats(relations, a, b)))
        }
        "round" => {
            let function = rounding(site.immediate()?);
            if is_scalar {
                each_pair(&|_, b| call(site, function, b))
            } else {
                site.lanes(0).into_iter().map(|x| call(site, function, x)).collect()
            }
        }
        "dpps" | "dppd" | "dp" => dot_products(site, site.immediate()?),
        "cvtsd2ss" => {
            let mut lanes = site.lanes(0);
            lanes[0] = site.build.cast(Cast::FloatNarrow, site.lanes(1)[0], site.result.lane());
            lanes
        }
        "vcvtps2ph" if rounding(site.immediate()?) == NEAREST => {
            let half = site.module.context.half();
            let halves =
                site.lanes(0).into_iter().map(|x| site.build.cast(Cast::FloatNarrow, x, half));
            halves.map(|x| site.build.cast(Cast::Bits, x, site.result.lane())).collect()
        }
        "cvtss2si" | "cvtss2si64" | "cvtsd2si" | "cvtsd2si64" | "cvtps2dq" | "cvtpd2dq" | "cvt" => {
            to_integers(site, |x| call(site, NEAREST, x))
        }
        "cvttss2si" | "cvttss2si64" | "cvttsd2si" | "cvttsd2si64" | "cvttps2dq" | "cvttpd2dq"
        | "cvtt" => to_integers(site, |x| x),
        _ => {
            let relations = ordering(operation.trim_start_matches('u').strip_prefix("comi")?)?;
            let holds = site.build.compare_floats(relations, site.lanes(0)[0], site.lanes(1)[0]);
            vec![site.build.cast(Cast::ZeroExtend, holds, site.result)]
        }
    })
}

/// The predicate of `cmpps`. Bit 4 only chooses whether a quiet NaN signals.
fn predicate(immediate: u64) -> Relations {
    let (less, equal) = (Relations::LESS, Relations::EQUAL);
    let relations = [equal, less, less.or(equal), Relations::UNORDERED][immediate as usize & 3];
    let relations = if immediate & 4 == 0 { relations } else { relations.complement() };
    if immediate & 8 == 0 { relations } else { relations.toggle_unordered() }
}

/// The end of a name such as `comilt`.
fn ordering(name: &str) -> Option<Relations> {
    Some(match name {
        "eq" => Relations::EQUAL,
        "neq" => Relations::EQUAL.complement(),
        "lt" => Relations::LESS,
        "le" => Relations::LESS.or(Relations::EQUAL),
        "gt" => Relations::GREATER,
        "ge" => Relations::GREATER.or(Relations::EQUAL),
        _ => return None,
    })
}

/// A float whose bits are all `condition`.
fn mask(site: &Site<'_>, condition: Value) -> Value {
    let float = site.result.lane();
    let bits = site.build.cast(Cast::SignExtend, condition, site.integer(site.bits_in(float)));
    site.build.cast(Cast::Bits, bits, float)
}

const NEAREST: &str = "rint";

/// LLVM's function that rounds to an integer in the mode of this immediate.
fn rounding(immediate: u64) -> &'static str {
    let mode = if immediate & CURRENT_MODE == 0 { immediate & 3 } else { 0 };
    [NEAREST, "floor", "ceil", "trunc"][mode as usize]
}

fn call(site: &Site<'_>, function: &str, x: Value) -> Value {
    let float = if x.ty().kind() == TypeKind::F32 { "f32" } else { "f64" };
    let signature = x.ty().function(&[x.ty()]);
    site.build.call(site.module.declare(&format!("llvm.{function}.{float}"), signature), &[x])
}

/// A NaN, or a value that is out of range on either side, gives the most negative integer.
fn to_integers(site: &Site<'_>, round: impl Fn(Value) -> Value) -> Vec<Value> {
    let (build, integer) = (&site.build, site.result.lane());
    let most_negative = 1u64 << (site.bits_in(integer) - 1);
    let convert = |x: Value| {
        let limit = most_negative as f64;
        let is_above = build.compare_floats(Relations::GREATER, x, x.ty().constant_float(-limit));
        let is_below = build.compare_floats(Relations::LESS, x, x.ty().constant_float(limit));
        let fits = build.binary(Binary::And, is_above, is_below);
        build.select(
            fits,
            build.cast(Cast::FloatToSigned, x, integer),
            integer.constant(most_negative),
        )
    };
    let count = site.result.lane_count().unwrap_or(1) as usize;
    site.lanes(0).into_iter().take(count).map(round).map(convert).collect()
}

/// Bits 4 to 7 of the immediate choose the products, and bits 0 to 3 the lanes that get their sum.
fn dot_products(site: &Site<'_>, immediate: u64) -> Vec<Value> {
    let zero = site.result.lane().zero();
    let is_set = |bit: usize| immediate >> bit & 1 != 0;
    let dot_product = |pairs: &[(Value, Value)]| {
        let products = Vec::from_iter(pairs.iter().enumerate().map(|(i, &(a, b))| {
            if is_set(4 + i) { site.build.binary(Binary::FloatMul, a, b) } else { zero }
        }));
        // The order is (p0 + p1) + (p2 + p3).
        let sums = products.chunks(2).map(|two| site.reduce(Binary::FloatAdd, two.to_vec()));
        let sum = site.reduce(Binary::FloatAdd, sums);
        (0..pairs.len()).map(move |i| if is_set(i) { sum } else { zero })
    };
    Vec::from_iter(site.pairs()).chunks(site.lanes_in_half()).flat_map(dot_product).collect()
}
