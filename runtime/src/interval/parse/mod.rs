//! Reads the interval literals of IEEE 1788.
//!
//! Every literal is read in f64. Rounding that outward again gives the tightest interval of f32.

mod error;
mod number;

use core::str::FromStr;

pub use error::ParseIntervalError;

use self::ParseIntervalError as Error;
use self::number::End;
use super::{Decorated, Decoration, Interval};
use crate::Float;

/// std misreads an exponent that cancels some hundred thousand digits.
const MOST_BYTES: usize = 10_000;

/// A literal without its decoration.
struct Literal {
    interval: Interval<f64>,
    /// The greatest decoration that the exact numbers can have. `[1e400]` is bounded until it is rounded.
    greatest: Decoration,
}

impl Literal {
    /// The literal, and the name of its decoration if it has one.
    #[inline]
    fn read(text: &str) -> Result<(Self, Option<&str>), Error> {
        if text.len() > MOST_BYTES {
            return Err(Error::TooLong);
        }
        let text = text.trim_ascii();
        // In `1_000`, the fault is in the number.
        let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphabetic());
        match text.rsplit_once('_') {
            Some((bare, name)) if is_name(name) => Ok((Self::bare(bare)?, Some(name))),
            _ => Ok((Self::bare(text)?, None)),
        }
    }

    #[inline]
    fn bare(text: &str) -> Result<Self, Error> {
        let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let is_word = |word| inside.is_some_and(|it| it.trim_ascii().eq_ignore_ascii_case(word));
        if is_word("") || is_word("empty") {
            return Ok(Self { interval: Interval::EMPTY, greatest: Decoration::Trv });
        }
        if is_word("nai") {
            return Ok(Self { interval: Interval::EMPTY, greatest: Decoration::Ill });
        }
        let end = |text: &str, if_missing| match text.trim_ascii() {
            "" => Ok(if_missing),
            number => number::read(number),
        };
        let [lo, hi] = match inside {
            _ if text.is_empty() => return Err(Error::NoText),
            _ if is_word("entire") => [End::NegativeInfinity, End::Infinity],
            _ if inside.unwrap_or(text).contains(['[', ']']) => return Err(Error::Brackets),
            Some(inside) => match inside.split_once(',') {
                Some((lo, hi)) => [end(lo, End::NegativeInfinity)?, end(hi, End::Infinity)?],
                None => [number::read(inside.trim_ascii())?; 2],
            },
            None if text.contains(',') => return Err(Error::Brackets),
            None if text.contains('?') => number::uncertain(text)?,
            None => [number::read(text)?; 2],
        };
        let (Some(start), Some(finish)) = (lo.as_lower(), hi.as_upper()) else {
            return Err(Error::InfiniteEnd);
        };
        let is_bounded = matches!((lo, hi), (End::Finite(_), End::Finite(_)));
        Ok(Self {
            interval: Interval::try_new(start, finish).ok_or(Error::Reversed)?,
            greatest: if is_bounded { Decoration::Com } else { Decoration::Dac },
        })
    }
}

/// Gives the tightest interval around a literal of IEEE 1788, or around one number.
///
/// ```
/// use gpu_math::{Interval, interval};
///
/// assert_eq!("[0.1, 0.2]".parse(), Ok(interval!(0.1, 0.2)));
/// assert_eq!("3.56?2".parse(), Ok(interval!(3.54, 3.58)));
/// assert_eq!("[1/3]".parse(), Ok(Interval::<f32>::ONE / 3.0));
/// ```
impl<F: Float> FromStr for Interval<F> {
    type Err = ParseIntervalError;

    fn from_str(text: &str) -> Result<Self, Error> {
        match Literal::read(text)? {
            (literal, None) if literal.greatest > Decoration::Ill => Ok(literal.interval.cast()),
            _ => Err(Error::UnexpectedDecoration),
        }
    }
}

/// Reads what `Interval` does, `[nai]`, and a decoration at the end, as in `[1, 2]_def`.
impl<F: Float> FromStr for Decorated<F> {
    type Err = ParseIntervalError;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (Literal { interval, greatest }, name) = Literal::read(text)?;
        let Some(name) = name else { return Ok(Self::with_decoration(interval.cast(), greatest)) };
        match Decoration::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name)) {
            None => Err(Error::UnknownDecoration),
            Some(it) if it == Decoration::Ill || it > greatest => Err(Error::ImpossibleDecoration),
            Some(it) => Ok(Self::with_decoration(interval.cast(), it)),
        }
    }
}
