//! Printing and parsing.

use core::fmt;
use core::num::ParseFloatError;
use core::str::FromStr;

use super::{NarrowFloat, NarrowFormat, operations};

macro_rules! printers {
    ($($trait:ident)*) => {$(
        /// As the same number prints in an f32.
        impl<E: NarrowFormat> fmt::$trait for NarrowFloat<E> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::$trait::fmt(&self.to_f32(), formatter)
            }
        }
    )*};
}

printers!(Debug Display LowerExp UpperExp);

/// Reads what `f32` reads, and rounds the exact decimal number once, to nearest.
impl<E: NarrowFormat> FromStr for NarrowFloat<E> {
    type Err = ParseFloatError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseFloatError> {
        operations::parse(text)
    }
}
