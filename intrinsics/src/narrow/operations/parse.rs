//! Decimal text, rounded once to nearest.

use core::cmp::Ordering;
use core::fmt::{self, Write};
use core::iter;
use core::num::ParseFloatError;

use super::cast;
use crate::narrow::{NarrowFloat, NarrowFormat};
use crate::policy::Rn;

/// No midpoint has more significant digits. The longest are bf16's: 9 bits times 5^134 / 10^134.
const DIGITS: usize = 97;

/// The number nearest to `text`.
pub fn parse<E: NarrowFormat>(text: &str) -> Result<NarrowFloat<E>, ParseFloatError> {
    let double: f64 = text.parse()?;
    let bits = double.to_bits();
    let rounded = |bits| cast::<Rn, E, f64>(f64::from_bits(bits));
    // A second rounding can be wrong only if the first gave a midpoint.
    let is_short = double.is_normal() && bits as u32 == 0;
    let is_midpoint = is_short && rounded(bits - 1).code() != rounded(bits + 1).code();
    let side = if is_midpoint { compare(text, double.abs()) } else { Ordering::Equal };
    Ok(rounded(bits.wrapping_add_signed(side as i64)))
}

/// Compares the magnitude of `text` with `midpoint`, which is the nearest f64 to it.
#[inline]
fn compare(text: &str, midpoint: f64) -> Ordering {
    let mut printed = Printed { bytes: [0; _], len: 0 };
    write!(printed, "{midpoint:.*e}", DIGITS - 1).expect("there is room for the digits");
    let (mut given, exact) = (digits(text.as_bytes()), digits(&printed.bytes));
    // The two are so close that their exponents differ only on either side of a power of ten.
    if given.clone().next() == Some(b'9') && exact.clone().next() == Some(b'1') {
        return Ordering::Less;
    }
    let leading = given.by_ref().chain(iter::repeat(b'0')).take(DIGITS).cmp(exact);
    leading.then(given.any(|digit| digit != b'0').cmp(&false))
}

/// The digits before the exponent, from the first that is not zero.
#[inline]
fn digits(number: &[u8]) -> impl Iterator<Item = u8> + Clone {
    let significand = number.iter().copied().take_while(|byte| !byte.eq_ignore_ascii_case(&b'e'));
    significand.filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0')
}

/// Room for the digits, a point, and an exponent such as `e-41`.
struct Printed {
    bytes: [u8; DIGITS + 5],
    len: usize,
}

impl Write for Printed {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.bytes[self.len..].get_mut(..text.len()).ok_or(fmt::Error)?;
        room.copy_from_slice(text.as_bytes());
        self.len += text.len();
        Ok(())
    }
}
