//! The plain operations in MIR.

use gpu_math_intrinsics::policy::{self, Ftz, Rd, Rn, Ru};
use gpu_math_intrinsics::{Real, ops};

use super::{COMPARISON, Plain, Replaced, is_normal};
use crate::mir::{Arithmetic, Operator};

/// The bits of a rounded operation's result under `P`.
fn evaluate<P: policy::Policy>(
    operator: Operator,
    is_single: bool,
    operands: &[f64],
) -> Option<u64> {
    fn binary<P: policy::Policy, F: Real>(operator: Operator, x: F, y: F) -> Option<F> {
        Some(match operator {
            Operator::Add => ops::add::<P, F>(x, y),
            Operator::Sub => ops::sub::<P, F>(x, y),
            Operator::Mul => ops::mul::<P, F>(x, y),
            Operator::Div => ops::div::<P, F>(x, y),
            _ => return None,
        })
    }
    let result = match (operands, is_single) {
        (&[x], true) => ops::narrow::<P>(x).into(),
        (&[x, y], true) => binary::<P, f32>(operator, x as f32, y as f32)?.into(),
        (&[x, y], false) => binary::<P, f64>(operator, x, y)?,
        _ => return None,
    };
    Some(result.to_bits())
}

impl Plain {
    /// If its operands are known, it breaks only the policies that change it.
    pub fn of_mir(arithmetic @ &Arithmetic { operator, is_single, .. }: &Arithmetic) -> Self {
        let new = |what, rounds| Self::of_width(what, is_single, rounds);
        let plain = match operator {
            Operator::Add => new("`+`", true),
            Operator::Sub => new("`-`", true),
            Operator::Mul => new("`*`", true),
            Operator::Div => new("`/`", true),
            Operator::Rem => new("`%`", false),
            Operator::Narrow => new("cast", true),
            Operator::Widen => new("cast", false),
            Operator::FromInteger(bits) => Self::of_integer_cast(bits, is_single),
            Operator::Negate => Self::of_sign("negation", is_single),
            Operator::Compare => {
                let is_unaffected = arithmetic.operands.iter().flatten().copied().any(is_normal);
                Self { may_flush: is_single && !is_unaffected, ..new(COMPARISON, false) }
            }
        };
        let Some(operands) = Option::<Vec<f64>>::from_iter(arithmetic.operands.iter().copied())
        else {
            return plain;
        };
        let results = [evaluate::<Rn>, evaluate::<Rd>, evaluate::<Ru>, evaluate::<Ftz<Rn>>];
        let [nearest, below, above, flushed] = results.map(|it| it(operator, is_single, &operands));
        let is_tiny = |x: &f64| *x != 0.0 && !is_normal(*x);
        let flushes = nearest != flushed || operands.iter().any(is_tiny);
        Self {
            rounds: plain.rounds && below != above,
            may_flush: plain.may_flush && flushes,
            replaced: if flushes { plain.replaced } else { Replaced::Never },
            ..plain
        }
    }
}
