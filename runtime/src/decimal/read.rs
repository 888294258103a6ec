//! Reads decimal text closely enough to round it in any mode.

use core::cmp::Ordering;
use core::num::ParseFloatError;

use super::{Decimal, significand_and_exponent};
use crate::{Constant, gpu_math};

pub enum Read {
    Number(Constant),
    /// The name of an infinity or of a NaN.
    Special(f64),
}

/// Reads what `f64` reads.
#[inline]
pub fn read(text: &str) -> Result<Read, ParseFloatError> {
    let nearest = nearest(text)?;
    let magnitude = text.trim_start_matches(['+', '-']);
    if magnitude.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return Ok(Read::Special(nearest));
    }
    // The bits of infinity read as 2^1024, so a number that overflows is treated like any other.
    let (significand, exponent) = significand_and_exponent(nearest);
    let side = match exponent + 53 > f64::MAX_EXP {
        true => Ordering::Greater,
        false => compare(magnitude, &Decimal::new(significand, exponent)),
    };
    // A step of an eighth of an ulp toward the true value rounds as that does, to either width.
    let eighths = (u128::from(significand) << 3).saturating_add_signed(side as i128);
    Ok(Read::Number(Constant::new(text.starts_with('-'), eighths, exponent - 3)))
}

/// The attribute tells the audit that this rounding is meant, whatever the caller's policy.
#[inline]
#[gpu_math(rounding = "rn")]
fn nearest(text: &str) -> Result<f64, ParseFloatError> {
    text.parse()
}

/// Compares valid text with no sign to `nearest`, which is the f64 that it rounds to.
#[inline]
fn compare(text: &str, nearest: &Decimal) -> Ordering {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = whole.bytes().chain(fraction.bytes()).map(|digit| digit - b'0');
    let Some(leading_zeros) = digits.clone().position(|digit| digit != 0) else {
        return Ordering::Equal;
    };
    // If the text is not zero and the exponent overflows, `nearest` is zero.
    let (Ok(exponent), false) = (exponent.parse::<i64>(), nearest.digits().is_empty()) else {
        return Ordering::Greater;
    };
    let highest_place = exponent + whole.len() as i64 - leading_zeros as i64 - 1;
    let (mut digits, expected) = (digits.skip(leading_zeros), nearest.digits());
    let shared = digits.by_ref().chain(core::iter::repeat(0)).take(expected.len());
    highest_place
        .cmp(&nearest.highest_place().into())
        .then(shared.cmp(expected.iter().copied()))
        .then(digits.max().unwrap_or(0).cmp(&0))
}
