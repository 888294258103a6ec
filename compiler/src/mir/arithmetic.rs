//! The float operations in MIR, and the values of their operands where those are constants.

use super::body::{Code, Statement, locals};
use super::{Crate, text};

/// Longer chains of constants count as unknown, which keeps the search linear.
const MAX_DEPTH: u32 = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Negate,
    Compare,
    /// From an integer of this many bits.
    FromInteger(u32),
    Narrow,
    Widen,
}

pub struct Arithmetic {
    pub operator: Operator,
    /// Whether an operand or the result is an f32.
    pub is_single: bool,
    /// Each operand's value, if MIR shows it and an f64 holds it.
    pub operands: Vec<Option<f64>>,
    /// Whether the operands are all constants, so that LLVM never makes the instruction.
    pub is_folded: bool,
}

impl<'t> Code<'t> {
    pub fn arithmetic(&self, home: &Crate<'t>, statement: &Statement<'t>) -> Option<Arithmetic> {
        let (operator, is_single, operands) = self.operation(statement.place, statement.value)?;
        Some(Arithmetic {
            operator,
            is_single,
            is_folded: operands.iter().all(|operand| self.is_constant(operand)),
            operands: operands.iter().map(|it| self.number(home, it, MAX_DEPTH)).collect(),
        })
    }

    fn operation(&self, place: &'t str, value: &'t str) -> Option<(Operator, bool, Vec<&'t str>)> {
        let cast = |kind| text::split_once(value.strip_suffix(kind)?, " as ");
        if let Some((operand, to)) = cast(" (IntToFloat)") {
            let bits = self.operand_type(operand).and_then(|ty| ty.get(1..)?.parse().ok());
            return Some((Operator::FromInteger(bits.unwrap_or(64)), to == "f32", vec![operand]));
        }
        if let Some((operand, to)) = cast(" (FloatToFloat)") {
            let operator = if to == "f32" { Operator::Narrow } else { Operator::Widen };
            return (self.operand_type(operand) != Some(to))
                .then(|| (operator, true, vec![operand]));
        }
        let (name, operands) = value.strip_suffix(')')?.split_once('(')?;
        let operator = match name {
            "Add" => Operator::Add,
            "Sub" => Operator::Sub,
            "Mul" => Operator::Mul,
            "Div" => Operator::Div,
            "Rem" => Operator::Rem,
            "Neg" => Operator::Negate,
            "Eq" | "Ne" | "Lt" | "Le" | "Gt" | "Ge" => Operator::Compare,
            _ => return None,
        };
        let operands = text::split(operands, ", ");
        let types = operands.iter().filter_map(|operand| self.operand_type(operand));
        let result = self.type_of(place).filter(|_| operator != Operator::Compare);
        let float =
            result.into_iter().chain(types).next().filter(|ty| matches!(*ty, "f32" | "f64"))?;
        Some((operator, float == "f32", operands))
    }

    fn operand_type(&self, operand: &'t str) -> Option<&'t str> {
        match operand.split_once(' ')? {
            ("const", literal) => split_literal(literal).map(|(_, ty)| ty),
            (_, place) => self.type_of(place),
        }
    }

    /// Whether `value` is made from constants alone.
    fn is_constant(&self, value: &'t str) -> bool {
        let (mut pending, mut seen) = (vec![value], std::collections::HashSet::new());
        while let Some(value) = pending.pop() {
            for local in locals(value).filter(|local| seen.insert(*local)) {
                let Some(definition) = self.definition(local) else { return false };
                pending.push(definition);
            }
        }
        true
    }

    /// What plain Rust makes of an operand.
    fn number(&self, home: &Crate<'t>, operand: &'t str, depth: u32) -> Option<f64> {
        let (local, depth) = match operand.split_once(' ')? {
            ("const", name) => {
                let named = || split_literal(home.literal(name)?.strip_prefix("const ")?);
                return match split_literal(name).or_else(named)? {
                    (digits, "f32") => digits.parse::<f32>().ok().map(f64::from),
                    (digits, "f64") => digits.parse().ok(),
                    (digits, _) => digits.parse().ok().filter(|n: &f64| n.abs() < 2f64.powi(53)),
                };
            }
            ("copy" | "move", local) => (local, depth.checked_sub(1)?),
            _ => return None,
        };
        let value = self.definition(local)?;
        let Some((operator, is_single, operands)) = self.operation(local, value) else {
            return self.number(home, value, depth);
        };
        let x = self.number(home, operands[0], depth)?;
        let y = || self.number(home, operands.get(1)?, depth);
        // An f64 has more than twice the digits of an f32, so rounding twice is harmless here.
        let result = match operator {
            Operator::Add => x + y()?,
            Operator::Sub => x - y()?,
            Operator::Mul => x * y()?,
            Operator::Div => x / y()?,
            Operator::Rem => x % y()?,
            Operator::Negate => -x,
            Operator::FromInteger(_) | Operator::Narrow | Operator::Widen => x,
            Operator::Compare => return None,
        };
        Some(if is_single { f64::from(result as f32) } else { result })
    }
}

/// The digits and the type of `1.5f32` or `8_usize`.
fn split_literal(literal: &str) -> Option<(&str, &str)> {
    let start = literal
        .rfind(['f', '_'])
        .filter(|_| literal.starts_with(|c: char| c == '-' || c.is_ascii_digit()))?;
    let (digits, ty) = (&literal[..start], literal[start..].trim_start_matches('_'));
    ty.chars().all(char::is_alphanumeric).then_some((digits, ty))
}
