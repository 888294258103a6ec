//! The true value of a sum as a big integer, and whether a float is that value correctly rounded.
//!
//! It rounds nothing itself. It compares the value with the float and with the float's neighbours.

use std::fmt::{self, Debug, Display, Formatter};

use dashu_int::IBig;
use gpu_math::exact::{Accumulator, Summand};
use gpu_math::policy::{Rd, Rn, Ru, Rz};

/// Every f64 is a whole number of 2^-`SCALE`, and so is half of every ulp.
const SCALE: usize = 1075;

pub trait Float: Summand + Into<f64> + Debug {
    const PRECISION: i32;
    /// Every finite number is below 2^`LIMIT`.
    const LIMIT: i32;
    fn narrow(x: f64) -> Self;
    fn of_bits(bits: u64) -> Self;
    fn neighbours(self) -> [f64; 2];
    fn is_even(self) -> bool;
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Float for $float {
            const PRECISION: i32 = Self::MANTISSA_DIGITS as i32;
            const LIMIT: i32 = Self::MAX_EXP;

            fn narrow(x: f64) -> Self {
                x as Self
            }

            fn of_bits(bits: u64) -> Self {
                Self::from_bits(bits as _)
            }

            fn neighbours(self) -> [f64; 2] {
                [self.next_down().into(), self.next_up().into()]
            }

            fn is_even(self) -> bool {
                self.to_bits() % 2 == 0
            }
        }
    )*};
}

floats!(f32 f64);

/// A finite number, in units of 2^-[`SCALE`].
fn scaled(x: f64) -> IBig {
    let (field, fraction) = (x.to_bits() >> 52 & 0x7ff, x.to_bits() % (1 << 52));
    let magnitude = match field {
        0 => IBig::from(fraction) << 1,
        _ => IBig::from(fraction + (1 << 52)) << field as usize,
    };
    if x < 0.0 { -magnitude } else { magnitude }
}

#[derive(Clone, Default)]
pub struct Truth {
    /// The sum of the finite terms, in units of 2^(-2 * [`SCALE`]).
    finite: IBig,
    /// The float sum of the others.
    special: f64,
    has_negative: bool,
    has_positive: bool,
}

impl Display for Truth {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let zeros = self.finite.trailing_zeros().unwrap_or(2 * SCALE);
        let exponent = zeros as i32 - 2 * SCALE as i32;
        write!(formatter, "{:#x} * 2^{exponent} + {}", &self.finite >> zeros, self.special)
    }
}

impl Truth {
    pub fn of_sum<F: Float>(x: &[F]) -> Self {
        Self::of(x.iter().map(|&x| (x.into(), 1.0)))
    }

    pub fn of_dot<F: Float>(x: &[F], y: &[F]) -> Self {
        Self::of(x.iter().zip(y).map(|(&x, &y)| (x.into(), y.into())))
    }

    fn of(products: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut truth = Self::default();
        for (a, b) in products {
            match a.is_finite() && b.is_finite() {
                true if b == 1.0 => truth.finite += scaled(a) << SCALE,
                true => truth.finite += scaled(a) * scaled(b),
                false => truth.special += a * b,
            }
            let is_negative = a.is_sign_negative() != b.is_sign_negative();
            truth.has_negative |= is_negative;
            truth.has_positive |= !is_negative;
        }
        truth
    }

    /// The same terms, each taken `count` times.
    pub fn times(self, count: u64) -> Self {
        Self { finite: self.finite * count, ..self }
    }

    /// Checks the four roundings of `total`.
    #[track_caller]
    pub fn check<F: Float>(&self, total: &Accumulator<F>) {
        let results =
            [total.round::<Rn>(), total.round::<Rz>(), total.round::<Ru>(), total.round::<Rd>()];
        for (mode, result) in ["rn", "rz", "ru", "rd"].into_iter().zip(results) {
            self.check_one(mode, result);
        }
    }

    #[track_caller]
    pub fn check_one<F: Float>(&self, mode: &str, result: F) {
        let is_right = self.is_special_or_zero(mode, result.into());
        let is_right = is_right.unwrap_or_else(|| self.is_rounded(mode, result, |x| x << SCALE));
        assert!(is_right, "{result:?} is not {self} under {mode}");
    }

    /// For a sum that is not negative.
    #[track_caller]
    pub fn check_root<F: Float>(&self, mode: &str, result: F) {
        let square = |x: IBig| if x < IBig::ZERO { -(&x * &x) } else { &x * &x };
        let is_right = self.is_special_or_zero(mode, result.into());
        let is_right = is_right.unwrap_or_else(|| self.is_rounded(mode, result, square));
        assert!(is_right, "{result:?} is not the root of {self} under {mode}");
    }

    fn is_special_or_zero(&self, mode: &str, result: f64) -> Option<bool> {
        if self.special != 0.0 {
            return Some(result == self.special || result.is_nan() && self.special.is_nan());
        }
        let is_negative = self.has_negative && (!self.has_positive || mode == "rd");
        self.finite.is_zero().then_some(result == 0.0 && result.is_sign_negative() == is_negative)
    }

    /// `comparable` takes a number in units of 2^-[`SCALE`] to those of the sum, and keeps the order.
    fn is_rounded<F: Float>(
        &self,
        mode: &str,
        result: F,
        comparable: impl Fn(IBig) -> IBig,
    ) -> bool {
        let (own, [below, above]): (f64, _) = (result.into(), result.neighbours());
        let is_negative = self.finite < IBig::ZERO;
        if own.is_nan() || own.is_sign_negative() != is_negative {
            return false;
        }
        // To nearest, an infinity acts as the power of two after the largest number.
        let place = |x: f64| match x.is_finite() {
            true => scaled(x),
            false => IBig::from(x.signum() as i8) << (SCALE + F::LIMIT as usize),
        };
        let from = |x: f64| match x.is_finite() {
            true => self.finite.cmp(&comparable(scaled(x))),
            false => 0f64.total_cmp(&x),
        };
        let from_middle = |x: f64| self.finite.cmp(&comparable((place(own) + place(x)) >> 1));
        match (mode, is_negative) {
            ("ru", _) | ("rz", true) => from(below).is_gt() && from(own).is_le(),
            ("rd", _) | ("rz", false) => from(own).is_ge() && from(above).is_lt(),
            _ => [(below, -1), (above, 1)].into_iter().all(|(neighbour, side)| {
                let past = side * from_middle(neighbour) as i8;
                neighbour == own || past < 0 || past == 0 && result.is_even()
            }),
        }
    }
}

#[test]
fn the_oracle_refuses_wrong_results() {
    let accepts = |terms: &[f32], mode, result: f32| {
        std::panic::catch_unwind(|| Truth::of_sum(terms).check_one(mode, result)).is_ok()
    };
    let (tie, above) = ([1.0, f32::EPSILON / 2.0], 1f32.next_up());
    for (mode, right, wrong) in
        [("rn", 1.0, above), ("rz", 1.0, above), ("ru", above, 1.0), ("rd", 1.0, above)]
    {
        assert!(accepts(&tie, mode, right) && !accepts(&tie, mode, wrong), "{mode}");
    }
    assert!(accepts(&[f32::MAX; 2], "rz", f32::MAX) && !accepts(&[f32::MAX; 2], "rn", f32::MAX));
    assert!(accepts(&[1.0, -1.0], "rd", -0.0) && !accepts(&[1.0, -1.0], "rd", 0.0));
}
