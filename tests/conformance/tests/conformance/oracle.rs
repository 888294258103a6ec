//! What each operation must give: `rustc_apfloat`, and exact integers for the roots.

use gpu_math::policy::Rounding;
use gpu_math_conformance::catalog::{Meaning, Operation};
use gpu_math_conformance::word::NAN;
use gpu_math_test_cases::Type;
use rustc_apfloat::ieee::{BFloatS, DoubleS, HalfS, IeeeFloat, Quad, Semantics, Single, SingleS};
use rustc_apfloat::{Float, FloatConvert, Round};

/// The precision of f32 with an exponent that never runs out, by which ftz is defined.
struct Unbounded;

impl Semantics for Unbounded {
    const BITS: usize = 24 + 15;
    const EXP_BITS: usize = 15;
}

/// The word that `operation` must give for `operands`.
pub fn expected(operation: &Operation, operands: [u64; 3]) -> u64 {
    let round = match operation.rounding() {
        Rounding::Nearest => Round::NearestTiesToEven,
        Rounding::TowardZero => Round::TowardZero,
        Rounding::Up => Round::TowardPositive,
        Rounding::Down => Round::TowardNegative,
    };
    let operands = operands.map(|word| read(operation.operand, word, operation.ftz));
    let problem = Problem { meaning: operation.meaning, operands, round };
    match operation.result {
        Type::F16 => word(problem.solve::<HalfS>()),
        Type::Bf16 => word(problem.solve::<BFloatS>()),
        Type::F32 if operation.ftz => word(flushed(problem.solve(), round)),
        Type::F32 => word(problem.solve::<SingleS>()),
        Type::F64 => word(problem.solve::<DoubleS>()),
        integer => to_integer(operands[0], operation.operand, integer, round),
    }
}

fn convert<A: Semantics, B: Semantics>(x: IeeeFloat<A>, round: Round) -> IeeeFloat<B> {
    x.convert_r(round, &mut false).value
}

/// An operand's exact value.
fn read(ty: Type, word: u64, ftz: bool) -> Quad {
    fn float<S: Semantics>(word: u64, ftz: bool) -> Quad {
        let x = IeeeFloat::<S>::from_bits(word.into());
        let x = if ftz && x.is_denormal() { IeeeFloat::ZERO.copy_sign(x) } else { x };
        convert(x, Round::TowardZero)
    }
    match ty {
        Type::F16 => float::<HalfS>(word, false),
        Type::Bf16 => float::<BFloatS>(word, false),
        Type::F32 => float::<SingleS>(word, ftz),
        Type::F64 => float::<DoubleS>(word, false),
        Type::I32 => Quad::from_i128((word as i32).into()).value,
        Type::I64 => Quad::from_i128((word as i64).into()).value,
        Type::U32 | Type::U64 => Quad::from_u128(word.into()).value,
    }
}

fn flushed(x: IeeeFloat<Unbounded>, round: Round) -> Single {
    let is_tiny = x.is_finite_non_zero() && x.ilogb() < -126;
    convert(if is_tiny { IeeeFloat::ZERO.copy_sign(x) } else { x }, round)
}

fn word<F: Float>(x: F) -> u64 {
    if x.is_nan() { NAN } else { x.to_bits() as u64 }
}

fn to_integer(x: Quad, from: Type, to: Type, round: Round) -> u64 {
    let width = to.width() as usize;
    let bits = match to {
        // PTX's rule for `cvt`.
        _ if x.is_nan() => u64::from(from == Type::F64 || width == 64) << (width - 1),
        Type::I32 | Type::I64 => x.to_i128_r(width, round, &mut false).value as u64,
        _ => x.to_u128_r(width, round, &mut false).value as u64,
    };
    bits & u64::MAX >> (64 - width)
}

struct Problem {
    meaning: Meaning,
    operands: [Quad; 3],
    round: Round,
}

impl Problem {
    fn solve<S: Semantics>(&self) -> IeeeFloat<S> {
        let round = self.round;
        // This is exact, unless it is itself the operation.
        let [a, b, c] = self.operands.map(|x| convert::<_, S>(x, round));
        let one = IeeeFloat::<S>::from_u128(1).value;
        match self.meaning {
            Meaning::Add => a.add_r(b, round).value,
            Meaning::Sub => a.sub_r(b, round).value,
            Meaning::Mul => a.mul_r(b, round).value,
            Meaning::Div => a.div_r(b, round).value,
            Meaning::Fma => a.mul_add_r(b, c, round).value,
            Meaning::Recip => one.div_r(a, round).value,
            Meaning::Sqrt => convert(root(self.operands[0], false), round),
            Meaning::Rsqrt => convert(root(self.operands[0], true), round),
            Meaning::Min | Meaning::Max if a.is_nan() => b,
            Meaning::Min | Meaning::Max if b.is_nan() => a,
            Meaning::Min => a.minimum(b),
            Meaning::Max => a.maximum(b),
            Meaning::Saturate if a > IeeeFloat::ZERO => a.minimum(one),
            Meaning::Saturate => IeeeFloat::ZERO,
            Meaning::Integral => a.round_to_integral(round).value,
            Meaning::Convert => a,
            Meaning::Approximate => panic!("an approximate operation has no one right result"),
        }
    }
}

/// The square root of `x`, or of 1 / `x`, to spare bits of which the last tells if it is inexact.
fn root(x: Quad, reciprocal: bool) -> Quad {
    if x.is_nan() || x < Quad::ZERO {
        return Quad::NAN;
    }
    if !x.is_finite_non_zero() {
        return if reciprocal { (Quad::from_u128(1).value / x).value } else { x };
    }
    // x = n * 4^scale for an integer n. Only f32 has a reciprocal root, so n can be short there.
    let scale = (x.ilogb() - if reciprocal { 24 } else { 120 }).div_euclid(2);
    let n = x.scalbn(-2 * scale).to_u128(128).value;
    let (radicand, remainder, exponent) =
        if reciprocal { ((1 << 120) / n, (1 << 120) % n, -scale - 60) } else { (n, 0, scale) };
    let root = radicand.isqrt();
    let is_inexact = remainder != 0 || root * root != radicand;
    Quad::from_u128(root | u128::from(is_inexact)).value.scalbn(exponent)
}
