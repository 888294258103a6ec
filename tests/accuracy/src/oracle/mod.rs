//! True values, from textbook definitions in multiple precision. Nothing here uses the library.

mod definitions;
mod round;
mod special;

use dashu_float::FBig;
use dashu_float::ops::Abs;
use dashu_float::round::mode::HalfEven;

pub use round::{Direction, Mode, Width, same};

type Big = FBig<HalfEven>;

/// `x`, with `precision` bits to work in.
fn big(x: f64, precision: usize) -> Big {
    Big::try_from(x).expect("a number").with_precision(precision).value()
}

/// The `e` such that 2^`e` <= |`x`| < 2^(`e` + 1).
fn exponent(x: &Big) -> isize {
    x.repr().exponent() + x.repr().digits() as isize - 1
}

fn is_zero(x: &Big) -> bool {
    x.repr().significand().is_zero()
}

/// The result of a function, before rounding.
#[derive(Clone, Debug)]
pub enum Truth {
    /// A zero, an infinity or a NaN.
    Special(f64),
    /// The zero of a sum whose terms cancel, which is negative only when rounding down.
    Cancelled,
    /// A rounding boundary, or a number on the same side of every boundary as the result.
    Number(Big),
}

impl Truth {
    /// Evaluates the function called `name`, closely enough to round it to `width`.
    pub fn of(name: &str, arguments: &[f64], width: Width) -> Self {
        let (plain, precise) = definitions::find(name);
        let rough = plain(arguments);
        if name == "midpoint" && rough == 0.0 && arguments[0].to_bits() == (-arguments[1]).to_bits()
        {
            return Self::Cancelled;
        }
        let is_limit = arguments.iter().any(|x| *x == 0.0 || !x.is_finite())
            && !definitions::takes_zero(name, arguments);
        if rough.is_nan() || (is_limit && (rough.is_infinite() || (2.0 * rough).fract() == 0.0)) {
            return Self::float(rough);
        }
        // The smallest term that decides a rounding is the square of the least ratio of two floats.
        let last = if width == Width::Single { 1024 } else { 4608 };
        let mut precision = 160;
        loop {
            let operands: Vec<_> = arguments.iter().map(|&x| operand(x, precision)).collect();
            let Some(value) = precise(&operands).filter(|value| !is_zero(value)) else {
                return Self::float(rough);
            };
            let boundary = value.clone().with_precision(width.precision() + 1).value();
            let distance = (&value - &boundary).abs();
            if distance > value.clone().abs() >> (precision as isize - 64) {
                return Self::Number(value);
            }
            if precision == last {
                return Self::Number(boundary);
            }
            precision = last.min(precision * 3);
        }
    }

    fn float(x: f64) -> Self {
        if x == 0.0 || !x.is_finite() { Self::Special(x) } else { Self::Number(big(x, 64)) }
    }
}

/// An infinity becomes a number so large that no format can tell the difference.
fn operand(x: f64, precision: usize) -> Big {
    if x.is_infinite() { big(x.signum(), precision) << 8000 } else { big(x, precision) }
}
