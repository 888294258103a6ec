//! Printing, which is the plain float's, and parsing, which rounds once under the policy.

use core::fmt;
use core::num::ParseFloatError;
use core::str::FromStr;

use super::{Rounded, as_primitive};
use crate::Float;
use crate::decimal::{Read, read};
use crate::policy::Policy;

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
        Ok(match read(text)? {
            Read::Number(number) => Self::new(number.round::<F, P>()),
            Read::Special(x) => Self::from_number(x),
        })
    }
}
