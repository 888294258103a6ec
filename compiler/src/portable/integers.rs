//! The instructions on integers.

use super::{Lanes, Site};
use crate::llvm::{Binary, Cast, Comparison, Value};

pub fn translate(site: &Site<'_>, name: &str) -> Lanes {
    Some(match name {
        "psll.w" | "psll.d" | "psll.q" => shift(site, Binary::ShiftLeft),
        "psrl.w" | "psrl.d" | "psrl.q" => shift(site, Binary::ShiftRight),
        "psra.w" | "psra.d" => shift(site, Binary::ShiftRightSigned),
        "packsswb" => pack(site, [i8::MIN.into(), i8::MAX.into()]),
        "packuswb" => pack(site, [0, u8::MAX.into()]),
        "packssdw" => pack(site, I16),
        "packusdw" => pack(site, [0, u16::MAX.into()]),
        "pmadd.wd" => sums(site, products(site, Cast::SignExtend), 2),
        "pmadd.ub.sw" => {
            let sums = sums(site, products(site, Cast::ZeroExtend), 2);
            sums.into_iter().map(|sum| saturate(site, sum, I16)).collect()
        }
        "pmul.hr.sw" => products(site, Cast::SignExtend).map(|x| round_q15(site, x)).collect(),
        "psad.bw" => sums(site, site.pairs().map(|(a, b)| distance(site, a, b)), 8),
        "psign.b" | "psign.w" | "psign.d" => site.pairs().map(|(a, b)| sign(site, a, b)).collect(),
        "phminposuw" => minimum_and_position(site),
        "crc32.32.8" | "crc32.32.16" | "crc32.32.32" | "crc32.64.64" => vec![crc32c(site)],
        _ => return test(site, name),
    })
}

const I16: [i64; 2] = [i16::MIN as i64, i16::MAX as i64];

/// The count is the low 64 bits of the second operand. A large one shifts every bit out.
fn shift(site: &Site<'_>, operation: Binary) -> Vec<Value> {
    let (build, lane) = (&site.build, site.result.lane());
    let register = build.cast(Cast::Bits, site.operands[1], site.integer(128));
    let count = build.cast(Cast::Truncate, register, site.integer(64));
    let bits = u64::from(site.bits_in(lane));
    let is_small = build.compare(Comparison::UnsignedLess, count, count.ty().constant(bits));
    let count =
        build.select(is_small, build.cast(Cast::Truncate, count, lane), lane.constant(bits - 1));
    let shifted = site.lanes(0).into_iter().map(|x| build.binary(operation, x, count));
    if operation == Binary::ShiftRightSigned {
        return shifted.collect();
    }
    shifted.map(|x| build.select(is_small, x, lane.zero())).collect()
}

/// Clamps a signed value, and narrows it to a lane of the result.
fn saturate(site: &Site<'_>, x: Value, range: [i64; 2]) -> Value {
    let (build, all_ones) = (&site.build, u64::MAX >> (64 - site.bits_in(x.ty())));
    let [low, high] = range.map(|limit| x.ty().constant(limit as u64 & all_ones));
    let x = build.select(build.compare(Comparison::SignedLess, x, low), low, x);
    let x = build.select(build.compare(Comparison::SignedLess, high, x), high, x);
    build.cast(Cast::Truncate, x, site.result.lane())
}

fn pack(site: &Site<'_>, range: [i64; 2]) -> Vec<Value> {
    let (a, b, count) = (site.lanes(0), site.lanes(1), site.lanes_in_half());
    let lanes = a.chunks(count).zip(b.chunks(count)).flat_map(|(a, b)| a.iter().chain(b));
    lanes.map(|&x| saturate(site, x, range)).collect()
}

/// In 32 bits. The second operand is always signed.
fn products(site: &Site<'_>, extend_first: Cast) -> impl Iterator<Item = Value> {
    let (build, wide) = (&site.build, site.integer(32));
    site.pairs().map(move |(a, b)| {
        let (a, b) = (build.cast(extend_first, a, wide), build.cast(Cast::SignExtend, b, wide));
        build.binary(Binary::Mul, a, b)
    })
}

/// The sum of each `count` neighbours.
fn sums(site: &Site<'_>, terms: impl Iterator<Item = Value>, count: usize) -> Vec<Value> {
    let terms = Vec::from_iter(terms);
    terms.chunks(count).map(|group| site.reduce(Binary::Add, group.to_vec())).collect()
}

/// A product of two numbers with 15 fractional bits, rounded to one.
fn round_q15(site: &Site<'_>, product: Value) -> Value {
    let biased = site.with_constant(Binary::Add, product, 1 << 14);
    let rounded = site.with_constant(Binary::ShiftRight, biased, 15);
    site.build.cast(Cast::Truncate, rounded, site.result.lane())
}

/// `|a - b|` of unsigned values, as a lane of the result.
fn distance(site: &Site<'_>, a: Value, b: Value) -> Value {
    let build = &site.build;
    let (forward, backward) = (build.binary(Binary::Sub, b, a), build.binary(Binary::Sub, a, b));
    let distance = build.select(build.compare(Comparison::UnsignedLess, a, b), forward, backward);
    build.cast(Cast::ZeroExtend, distance, site.result.lane())
}

/// `a` times the signum of `b`.
fn sign(site: &Site<'_>, a: Value, b: Value) -> Value {
    let (build, zero) = (&site.build, a.ty().zero());
    let signed = build.select(site.has_sign(b), build.binary(Binary::Sub, zero, a), a);
    build.select_equal([b, zero], zero, signed)
}

fn minimum_and_position(site: &Site<'_>) -> Vec<Value> {
    let build = &site.build;
    let candidates = site.lanes(0).into_iter().zip(0..).map(|(x, i)| [x, x.ty().constant(i)]);
    let first_least = candidates.reduce(|best, next| {
        let is_less = build.compare(Comparison::UnsignedLess, next[0], best[0]);
        [0, 1].map(|part| build.select(is_less, next[part], best[part]))
    });
    first_least.into_iter().flatten().collect()
}

/// One bit at a time, from the lowest.
fn crc32c(site: &Site<'_>) -> Value {
    const REFLECTED_POLYNOMIAL: u64 = 0x82f6_3b78;
    let (build, ty, data) = (&site.build, site.result, site.operands[1]);
    let start = site.with_constant(Binary::And, site.operands[0], u32::MAX.into());
    let start = build.binary(Binary::Xor, start, build.cast(Cast::ZeroExtend, data, ty));
    (0..site.bits_in(data.ty())).fold(start, |crc, _| {
        let is_odd = build.cast(Cast::Truncate, crc, site.integer(1));
        let term = build.select(is_odd, ty.constant(REFLECTED_POLYNOMIAL), ty.zero());
        build.binary(Binary::Xor, site.with_constant(Binary::ShiftRight, crc, 1), term)
    })
}

/// `ptest` looks at every bit, and `vtestps` at the signs. The name ends in the flags that it reads.
fn test(site: &Site<'_>, name: &str) -> Lanes {
    let build = &site.build;
    let name = name.split('.').next()?;
    let (flags, pairs) = match name.strip_prefix("ptest") {
        Some(flags) => (flags, Vec::from_iter(site.pairs())),
        None => {
            let flags = name.strip_prefix("vtest")?;
            (flags, site.pairs().map(|(a, b)| (site.has_sign(a), site.has_sign(b))).collect())
        }
    };
    let compare_with_zero = |comparison, is_inverted: bool| {
        let terms = pairs.iter().map(|&(a, b)| {
            let both = build.binary(Binary::And, a, b);
            if is_inverted { build.binary(Binary::Xor, both, b) } else { both }
        });
        let any = site.reduce(Binary::Or, terms);
        build.compare(comparison, any, any.ty().zero())
    };
    let holds = match flags {
        "z" => compare_with_zero(Comparison::Equal, false),
        "c" => compare_with_zero(Comparison::Equal, true),
        "nzc" => site.reduce(
            Binary::And,
            [false, true].map(|it| compare_with_zero(Comparison::Unequal, it)),
        ),
        _ => return None,
    };
    Some(vec![build.cast(Cast::ZeroExtend, holds, site.result)])
}
