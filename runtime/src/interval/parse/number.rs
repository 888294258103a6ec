//! The numbers in a literal: decimal, hexadecimal, ratios, and the two ends of an uncertain form.

use super::Error;
use crate::Constant;
use crate::decimal::{self, Integer, Read};
use crate::policy::{Rd, Ru};

/// The limit for each integer in a ratio or an uncertain form.
const MOST_DIGITS: usize = 700;

/// No float is above 10 to this power, or below its reciprocal.
const DECADES: i32 = 330;

// An uncertain form adds up to two digits, a ratio one, and a sum takes a limb to spare.
const _: () = assert!(MOST_DIGITS + DECADES as usize + 30 < Integer::MOST_DIGITS);

#[derive(Clone, Copy)]
pub enum End {
    NegativeInfinity,
    Finite(Constant),
    Infinity,
}

impl End {
    /// Rounded down, unless it cannot be a lower end.
    #[inline]
    pub fn as_lower(self) -> Option<f64> {
        match self {
            Self::NegativeInfinity => Some(f64::NEG_INFINITY),
            Self::Finite(number) => Some(number.round::<f64, Rd>()),
            Self::Infinity => None,
        }
    }

    /// Rounded up, unless it cannot be an upper end.
    #[inline]
    pub fn as_upper(self) -> Option<f64> {
        match self {
            Self::NegativeInfinity => None,
            Self::Finite(number) => Some(number.round::<f64, Ru>()),
            Self::Infinity => Some(f64::INFINITY),
        }
    }
}

#[inline]
pub fn read(text: &str) -> Result<End, Error> {
    let (is_negative, magnitude) = split_sign(text);
    if let Some(rest) = magnitude.strip_prefix("0x").or(magnitude.strip_prefix("0X")) {
        return hexadecimal(is_negative, rest).map(End::Finite).ok_or(Error::InvalidNumber);
    }
    if let Some((numerator, denominator)) = magnitude.split_once('/') {
        let numerator = integer([numerator, ""], Error::InvalidNumber)?;
        return match integer([denominator, ""], Error::InvalidNumber)? {
            denominator if denominator.is_zero() => Err(Error::ZeroDenominator),
            denominator => Ok(End::Finite(ratio(is_negative, numerator, denominator))),
        };
    }
    match decimal::read(text) {
        Ok(Read::Number(number)) => Ok(End::Finite(number)),
        Ok(Read::Special(x)) if x.is_nan() => Err(Error::InvalidNumber),
        Ok(Read::Special(_)) => Ok(if is_negative { End::NegativeInfinity } else { End::Infinity }),
        Err(_) => Err(Error::InvalidNumber),
    }
}

/// Reads `3.56?2ue-3`: a middle, a radius in units of its last place, the one side that the radius
/// goes to, and an exponent for the whole. No radius means half a unit, and `?` an infinite one.
#[inline]
pub fn uncertain(text: &str) -> Result<[End; 2], Error> {
    const INVALID: Error = Error::InvalidUncertainForm;
    let (is_negative, text) = split_sign(text);
    let (text, exponent) = split_exponent(text, ['e', 'E']).ok_or(INVALID)?;
    let (middle, rest) = text.split_once('?').ok_or(INVALID)?;
    let (up_only, down_only) = (rest.strip_suffix(['u', 'U']), rest.strip_suffix(['d', 'D']));
    let (whole, fraction) = middle.split_once('.').unwrap_or((middle, ""));

    // Both count tenths of the last place, so that half a unit is an integer.
    let tenths = |mut units: Integer| {
        units.multiply_and_add(10, 0);
        units
    };
    let middle = tenths(integer([whole, fraction], INVALID)?);
    let radius = match up_only.or(down_only).unwrap_or(rest) {
        "?" => None,
        "" => Some(Integer::new(5)),
        digits => Some(tenths(integer([digits, ""], INVALID)?)),
    };
    let exponent = exponent - fraction.len() as i32 - 1;
    let end = |is_lower: bool, stays: bool| {
        let mut size = middle.clone();
        let mut is_negative = is_negative;
        match &radius {
            _ if stays => {}
            None => return if is_lower { End::NegativeInfinity } else { End::Infinity },
            Some(radius) if is_lower == is_negative => size.add(1, radius),
            Some(radius) if middle.compare(radius).is_ge() => size.add(-1, radius),
            Some(radius) => {
                (size, is_negative) = (radius.clone(), is_lower);
                size.add(-1, &middle);
            }
        }
        End::Finite(scaled(is_negative, size, exponent))
    };
    Ok([end(true, up_only.is_some()), end(false, down_only.is_some())])
}

#[inline]
fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

/// The text before one of the `letters`, and the exponent after it, which is 0 if there is none.
#[inline]
fn split_exponent(text: &str, letters: [char; 2]) -> Option<(&str, i32)> {
    let (before, after) = text.split_once(letters).unwrap_or((text, "0"));
    let (is_negative, digits) = split_sign(after);
    // No text is long enough to bring a number back into range from the limit.
    let append = |size: u32, digit: char| Some((10 * size + digit.to_digit(10)?).min(1_000_000));
    let size = digits.chars().try_fold(0, append).filter(|_| !digits.is_empty())? as i32;
    Some((before, if is_negative { -size } else { size }))
}

/// The integer that has the digits of both parts.
#[inline]
fn integer([first, second]: [&str; 2], invalid: Error) -> Result<Integer, Error> {
    let (digits, count) = (first.bytes().chain(second.bytes()), first.len() + second.len());
    if count == 0 || !digits.clone().all(|digit| digit.is_ascii_digit()) {
        return Err(invalid);
    }
    if count > MOST_DIGITS {
        return Err(Error::TooLong);
    }
    let mut integer = Integer::new(0);
    digits.for_each(|digit| integer.multiply_and_add(10, (digit - b'0').into()));
    Ok(integer)
}

#[inline]
fn hexadecimal(is_negative: bool, text: &str) -> Option<Constant> {
    let (digits, mut exponent) = split_exponent(text, ['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    exponent -= 4 * fraction.len() as i32;
    let mut significand = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        // Past 64 bits it only matters whether a digit is zero.
        (significand, exponent) = match significand >> 64 {
            0 => (significand << 4 | digit, exponent),
            _ => (significand | u128::from(digit != 0), exponent + 4),
        };
    }
    (whole.len() + fraction.len() > 0).then(|| Constant::new(is_negative, significand, exponent))
}

/// ±`size` * 10^`exponent`.
#[inline]
fn scaled(is_negative: bool, mut size: Integer, exponent: i32) -> Constant {
    // Any two numbers that are out of range on the same side round alike.
    let digits = size.digits() as i32;
    let exponent = exponent.max(-DECADES - digits).min(DECADES - digits);
    let mut divisor = Integer::new(1);
    let scaled = if exponent < 0 { &mut divisor } else { &mut size };
    scaled.multiply_by_power(10, exponent.unsigned_abs());
    ratio(is_negative, size, divisor)
}

/// Long division in binary, to 64 bits and one more that says whether anything remains.
#[inline]
fn ratio(is_negative: bool, mut rest: Integer, mut divisor: Integer) -> Constant {
    let (mut significand, mut exponent) = (0u128, 0);
    while rest.compare(&divisor).is_ge() {
        divisor.multiply_and_add(2, 0);
        exponent += 1;
    }
    while significand >> 64 == 0 && !rest.is_zero() {
        rest.multiply_and_add(2, 0);
        let bit = rest.compare(&divisor).is_ge();
        if bit {
            rest.add(-1, &divisor);
        }
        (significand, exponent) = (significand << 1 | u128::from(bit), exponent - 1);
    }
    Constant::new(is_negative, significand | u128::from(!rest.is_zero()), exponent)
}
