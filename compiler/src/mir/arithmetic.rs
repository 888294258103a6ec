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
        if let Some(integer) = self.integer(home, operand, depth) {
            return Some(integer as f64).filter(|&x| x as i128 == integer);
        }
        let (local, depth) = match operand.split_once(' ')? {
            ("const", name) => {
                return match literal(home, name) {
                    Some((digits, "f32")) => digits.parse::<f32>().ok().map(f64::from),
                    Some((digits, "f64")) => digits.parse().ok(),
                    Some(_) => None,
                    None => float_of_std(name),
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

    /// The value of an integer operand, unless a step on the way to it wraps.
    fn integer(&self, home: &Crate<'t>, operand: &'t str, depth: u32) -> Option<i128> {
        let (local, depth) = match operand.split_once(' ')? {
            ("const", name) => {
                return literal(home, name).filter(|(_, ty)| !ty.starts_with('f'))?.0.parse().ok();
            }
            ("copy" | "move", place) => (place, depth.checked_sub(1)?),
            _ => return None,
        };
        // An operation that checks for overflow gives a pair, whose first field is `(_1.0: u32)`.
        let pair = local.strip_prefix('(').and_then(|field| field.split_once(".0: "));
        let value = self.definition(pair.map_or(local, |(pair, _)| pair))?;
        let of = |operand| self.integer(home, operand, depth);
        let result = if let Some(cast) = value.strip_suffix(" (IntToInt)") {
            of(text::split_once(cast, " as ")?.0)?
        } else if value.starts_with(char::is_uppercase) {
            let (name, operands) = value.strip_suffix(')')?.split_once('(')?;
            let (left, right) = text::split_once(operands, ", ")?;
            let (a, b) = (of(left)?, of(right)?);
            let power = || 2i128.checked_pow(b.try_into().ok()?);
            match name.strip_suffix("WithOverflow").unwrap_or(name) {
                "Add" => a.checked_add(b)?,
                "Sub" => a.checked_sub(b)?,
                "Mul" => a.checked_mul(b)?,
                "Shl" => a.checked_mul(power()?)?,
                _ => return None,
            }
        } else {
            of(value).filter(|_| pair.is_none())?
        };
        // A `usize` may have only 32 bits.
        let (sign, bits) = self.type_of(local)?.split_at_checked(1)?;
        let bits = if bits == "size" { 32 } else { bits.parse::<u32>().ok()?.min(126) };
        let range = match sign {
            "u" => 0..1 << bits,
            "i" => -(1 << (bits - 1))..1 << (bits - 1),
            _ => return None,
        };
        range.contains(&result).then_some(result)
    }
}

/// The digits and the type of a literal, or of a constant of `home` that is one.
fn literal<'t>(home: &Crate<'t>, name: &'t str) -> Option<(&'t str, &'t str)> {
    split_literal(name).or_else(|| split_literal(home.literal(name)?.strip_prefix("const ")?))
}

/// The value of the constants of std that code most often scales, as in `2.0 * PI`.
fn float_of_std(path: &str) -> Option<f64> {
    macro_rules! named {
        ($float:ident, $name:expr) => {{
            use std::$float::consts::*;
            f64::from(match $name {
                "consts::PI" => PI,
                "consts::TAU" => TAU,
                "consts::FRAC_PI_2" => FRAC_PI_2,
                "consts::FRAC_PI_4" => FRAC_PI_4,
                "consts::LN_2" => LN_2,
                "consts::SQRT_2" => SQRT_2,
                concat!("<impl ", stringify!($float), ">::EPSILON") => $float::EPSILON,
                _ => return None,
            })
        }};
    }
    match path.strip_prefix("std::").or(path.strip_prefix("core::"))?.split_once("::")? {
        ("f32", name) => Some(named!(f32, name)),
        ("f64", name) => Some(named!(f64, name)),
        _ => None,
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
