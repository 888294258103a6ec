//! Printing, which is the plain float's, and parsing, which rounds once under the policy.

use core::cmp::Ordering;
use core::fmt;
use core::num::ParseFloatError;
use core::str::FromStr;

use gpu_math_intrinsics::dispatch::constant::literal;

use super::{Rounded, as_primitive};
use crate::decimal::{Decimal, significand_and_exponent};
use crate::policy::Policy;
use crate::{Float, gpu_math};

macro_rules! formats {
    ($($format:ident)*) => {$(
        /// As the plain float prints, so the last digit is rounded to nearest.
        impl<F: Float, P: Policy> fmt::$format for Rounded<F, P> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                as_primitive!(self, |x| fmt::$format::fmt(&x, formatter))
            }
        }
    )*};
}

formats!(Debug Display LowerExp UpperExp);

/// Reads what `f64` reads, and rounds the exact decimal number once under `P`.
///
/// ```
/// use gpu_math::prelude::*;
///
/// let below: Rounded<f64, Rd> = "0.1".parse()?;
/// let above: Rounded<f64, Ru> = "0.1".parse()?;
/// assert_eq!(below.next_up(), above.get());
/// # Ok::<(), core::num::ParseFloatError>(())
/// ```
impl<F: Float, P: Policy> FromStr for Rounded<F, P> {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Self, ParseFloatError> {
        let nearest = nearest(text)?;
        let magnitude = text.trim_start_matches(['+', '-']);
        if magnitude.starts_with(char::is_alphabetic) {
            // An infinity or a NaN.
            return Ok(Self::from_number(nearest));
        }
        // The bits of infinity read as 2^1024, so a number that overflows is treated like any other.
        let (significand, exponent) = significand_and_exponent(nearest);
        let side = match exponent + 53 > f64::MAX_EXP {
            true => Ordering::Greater,
            false => compare(magnitude, &Decimal::new(significand, exponent)),
        };
        // A step of an eighth of an ulp toward the true value rounds as that does, to either width.
        let eighths = (u128::from(significand) << 3).saturating_add_signed(side as i128);
        let is_negative = text.starts_with('-');
        Ok(Self::either(
            literal::<P, _>(0.0, is_negative, eighths, exponent - 3),
            literal::<P, _>(0.0, is_negative, eighths, exponent - 3),
        ))
    }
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
