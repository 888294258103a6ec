use core::fmt;

/// Why text is not an interval.
///
/// ```
/// use gpu_math::{Interval, ParseIntervalError};
///
/// let error = "[2, 1]".parse::<Interval<f64>>().unwrap_err();
/// assert_eq!(error, ParseIntervalError::Reversed);
/// assert_eq!(error.to_string(), "the lower end is above the upper one");
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum ParseIntervalError {
    /// The text is empty or blank.
    NoText,
    /// A bracket is missing or out of place, as in `[1, 2` and `1, 2`.
    Brackets,
    /// An end is not a number, as in `[1, two]`, `[nan]` and `[1, 2, 3]`.
    InvalidNumber,
    /// The text has a `?`, but not the rest of an uncertain form, as in `1e3?2`.
    InvalidUncertainForm,
    /// A ratio divides by zero.
    ZeroDenominator,
    /// The lower end is above the upper one, even after both are rounded outward to f64.
    Reversed,
    /// The lower end is +∞ or the upper end is -∞, as in `[inf]`.
    InfiniteEnd,
    /// The text has over 10,000 bytes, or a part of a ratio or an uncertain form has over 700 digits.
    TooLong,
    /// The text has a decoration or is `[nai]`, but is read as a bare interval.
    UnexpectedDecoration,
    /// The name after the `_` is not that of a decoration.
    UnknownDecoration,
    /// The interval cannot have its decoration, as in `[1, inf]_com`, `[]_def` and `[1, 2]_ill`.
    ImpossibleDecoration,
}

impl fmt::Display for ParseIntervalError {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NoText => "there is no text; the empty interval is `[empty]`",
            Self::Brackets => "a bracket is missing or out of place; write `[1, 2]`",
            Self::InvalidNumber => "an end is not a number such as `-1.5e3`, `0x1.8p1`, `2/3` or `inf`",
            Self::InvalidUncertainForm => "this is not an uncertain form such as `3.56?2` or `3.56?2ue-3`",
            Self::ZeroDenominator => "a ratio's denominator is zero",
            Self::Reversed => "the lower end is above the upper one",
            Self::InfiniteEnd => "a lower end of +inf or an upper end of -inf leaves no real number",
            Self::TooLong => {
                "the text has over 10,000 bytes, or over 700 digits in a part of a ratio or an uncertain form"
            }
            Self::UnexpectedDecoration => "a bare interval has no decoration; parse it as `Decorated`",
            Self::UnknownDecoration => "the decoration is not `com`, `dac`, `def` or `trv`",
            Self::ImpossibleDecoration => {
                "this interval cannot have that decoration: `com` needs finite ends, an empty \
                 interval has `trv`, and `ill` is written `[nai]`"
            }
        })
    }
}

impl core::error::Error for ParseIntervalError {}
