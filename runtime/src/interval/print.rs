//! Prints an interval with its ends rounded outward, so that the text holds all that it does.

use core::fmt::{self, Alignment, Formatter, Write};

use super::{Decorated, Interval};
use crate::Float;
use crate::decimal::{Decimal, Direction, significand_and_exponent};

#[derive(Clone, Copy)]
enum Notation {
    /// As a float's `Debug`: it has an exponent only if it is very large or small.
    General,
    /// With this letter before the exponent.
    Scientific(char),
}

/// One end, rounded and ready to write.
struct End {
    sign: &'static str,
    /// Or else the name of what is not finite.
    magnitude: Result<Decimal, &'static str>,
    exponent_letter: Option<char>,
    /// Zeros fill the fraction up to this many digits.
    least_decimals: i32,
}

impl End {
    fn new<F: Float>(x: F, is_upper: bool, notation: Notation, options: &Formatter<'_>) -> Self {
        let is_negative = x.has_sign_bit();
        let direction =
            if is_upper == is_negative { Direction::TowardZero } else { Direction::AwayFromZero };
        let precision = options.precision().map(|digits| digits as i32);
        let wins_ties = x.encode().is_multiple_of(2);
        let magnitude = exact_and_limit(x, direction).map(|(exact, limit)| match precision {
            None => limit.map_or(exact.clone(), |limit| exact.shortest_toward(&limit, wins_ties)),
            Some(digits) => match notation {
                Notation::General => exact.rounded(-digits, direction),
                Notation::Scientific(_) => exact.rounded(exact.highest_place() - digits, direction),
            },
        });
        let is_extreme = |number: &Decimal| !(-4..16).contains(&number.highest_place());
        let exponent_letter = match notation {
            Notation::Scientific(letter) => Some(letter),
            Notation::General => {
                (precision.is_none() && magnitude.as_ref().is_ok_and(is_extreme)).then_some('e')
            }
        };
        let plus = if options.sign_plus() { "+" } else { "" };
        let least_decimals = precision.unwrap_or(exponent_letter.is_none().into());
        Self {
            sign: if is_negative { "-" } else { plus },
            magnitude,
            exponent_letter,
            least_decimals,
        }
    }
}

/// The magnitude of `x`, and unless that is zero, the midpoint between it and the next float in
/// `direction`. Text that stops short of that midpoint reads back as `x`.
fn exact_and_limit<F: Float>(
    x: F,
    direction: Direction,
) -> Result<(Decimal, Option<Decimal>), &'static str> {
    let (format, bits) = (F::FORMAT, x.encode() & !F::FORMAT.sign_bit());
    if bits >= format.infinity() {
        return Err(if bits == format.infinity() { "inf" } else { "NaN" });
    }
    let (significand, exponent) = significand_and_exponent(x);
    let has_narrow_gap_below = bits > F::MIN_POSITIVE.encode() && significand.is_power_of_two();
    let quarter_ulps = (significand > 0).then(|| match direction {
        Direction::AwayFromZero => 4 * significand + 2,
        Direction::TowardZero => 4 * significand - if has_narrow_gap_below { 1 } else { 2 },
    });
    let limit = quarter_ulps.map(|quarters| Decimal::new(quarters, exponent - 2));
    Ok((Decimal::new(significand, exponent), limit))
}

impl fmt::Display for End {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.sign)?;
        let number = match &self.magnitude {
            Ok(number) => number,
            Err(name) => return formatter.write_str(name),
        };
        let units = if self.exponent_letter.is_some() { number.highest_place() } else { 0 };
        let last = number.lowest_place().min(units - self.least_decimals);
        for place in (last..=number.highest_place().max(units)).rev() {
            if place == units - 1 {
                formatter.write_char('.')?;
            }
            formatter.write_char(char::from(b'0' + number.digit(place)))?;
        }
        self.exponent_letter.map_or(Ok(()), |letter| write!(formatter, "{letter}{units}"))
    }
}

/// Counts the bytes that are written to it.
struct Length(usize);

impl Write for Length {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

/// `Formatter::pad` would need the text in one piece, and would cut it at the precision.
fn pad(formatter: &mut Formatter<'_>, text: fmt::Arguments<'_>) -> fmt::Result {
    let Some(width) = formatter.width() else { return formatter.write_fmt(text) };
    let mut length = Length(0);
    length.write_fmt(text)?;
    let (padding, fill) = (width.saturating_sub(length.0), formatter.fill());
    let before = match formatter.align() {
        Some(Alignment::Left) => 0,
        Some(Alignment::Center) => padding / 2,
        Some(Alignment::Right) | None => padding,
    };
    (0..before).try_for_each(|_| formatter.write_char(fill))?;
    formatter.write_fmt(text)?;
    (before..padding).try_for_each(|_| formatter.write_char(fill))
}

/// An end in hexadecimal, with all its bits.
struct Hexadecimal<F>(F);

impl<F: Float> fmt::Display for Hexadecimal<F> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let sign = if self.0.has_sign_bit() { "-" } else { "" };
        if self.0.encode() & !F::FORMAT.sign_bit() >= F::FORMAT.infinity() {
            return write!(formatter, "{sign}inf");
        }
        let (significand, exponent) = significand_and_exponent(self.0);
        let Some(top) = significand.checked_ilog2() else {
            return write!(formatter, "{sign}0x0p0");
        };
        let (fraction, exponent) = (significand << (63 - top) << 1, exponent + top as i32);
        match 16 - fraction.trailing_zeros() as usize / 4 {
            0 => write!(formatter, "{sign}0x1p{exponent}"),
            digits => {
                let fraction = fraction >> (64 - 4 * digits);
                write!(formatter, "{sign}0x1.{fraction:0digits$x}p{exponent}")
            }
        }
    }
}

/// `None` stands for hexadecimal. `decoration` has its underscore apart.
fn print<F: Float>(
    x: Interval<F>,
    [mark, decoration]: [&str; 2],
    notation: Option<Notation>,
    formatter: &mut Formatter<'_>,
) -> fmt::Result {
    if x.is_empty() {
        return pad(formatter, format_args!("[empty]{mark}{decoration}"));
    }
    let Some(notation) = notation else {
        let (lo, hi) = (Hexadecimal(x.lo), Hexadecimal(x.hi));
        return pad(formatter, format_args!("[{lo}, {hi}]{mark}{decoration}"));
    };
    let lo = End::new(x.lo, false, notation, formatter);
    let hi = End::new(x.hi, true, notation, formatter);
    pad(formatter, format_args!("[{lo}, {hi}]{mark}{decoration}"))
}

macro_rules! formats {
    ($(#[$doc:meta] $($format:ident: $notation:expr),*;)*) => {$($(
        #[$doc]
        impl<F: Float> fmt::$format for Interval<F> {
            fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
                print(*self, ["", ""], $notation, formatter)
            }
        }

        /// As the bare interval, and then the decoration: `[1.0, 2.0]_com`.
        impl<F: Float> fmt::$format for Decorated<F> {
            fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
                if self.is_nai() {
                    return pad(formatter, format_args!("[nai]"));
                }
                print(self.bare(), ["_", self.decoration().name()], $notation, formatter)
            }
        }
    )*)*};
}

formats! {
    /// Rounds the ends outward: to the precision, or else to the fewest digits that name their floats.
    Display: Some(Notation::General),
    Debug: Some(Notation::General),
    LowerExp: Some(Notation::Scientific('e')),
    UpperExp: Some(Notation::Scientific('E'));
    /// Writes the ends exactly, whatever the precision, so that `parse` gives the same interval.
    LowerHex: None;
}
