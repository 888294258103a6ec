//! The last tier: each function in integer arithmetic, to 172 bits or more.
//!
//! It runs only where the second tier's error is above zero, so it meets no special value, no result
//! far out of range, and no result that is a float or a midpoint. Each function's comment derives its
//! relative error from those of [`Long`] and of the polynomials, which err by 2^-204 unless they say
//! otherwise. Sums and products err by 2^-47 of that, so they count only where much cancels.

mod bessel;
mod erf;
mod exp;
mod gamma;
mod inverse_trig;
mod log;
mod number;
mod polynomial;
mod root;
mod trig;
mod words;

pub use bessel::{j0, j1, jn, y0, y1, yn};
pub use erf::{erf, erfc};
pub use exp::{cosh, exp, exp2, exp10, expm1, pow, pow as powi, sinh, tanh};
pub use gamma::{lgamma, tgamma};
pub use inverse_trig::{acos, asin, atan, atan2};
pub use log::{acosh, asinh, atanh, log, log_base, log1p, log2, log10};
pub use number::Long;
pub use polynomial::Polynomial;
pub use root::{cbrt, hypot, rsqrt};
pub use trig::{Angle, cos, cospi, sin, sinpi, tan, to_degrees, to_radians};

use crate::soft::Unpacked;

/// An inexact result, within a relative 2^-`accurate_bits` of `limbs` * 2^`exponent`.
#[derive(Clone, Copy)]
pub struct Final {
    /// The sign.
    pub negative: bool,
    /// An integer whose top bit is set, lowest word first.
    pub limbs: [u64; 4],
    /// The weight of the lowest bit.
    pub exponent: i32,
    /// The derived bound.
    pub accurate_bits: i32,
}

impl Final {
    /// A number that rounds as this one does.
    #[inline]
    pub fn unpacked(self) -> Unpacked {
        let top = u128::from(self.limbs[3]) << 64 | u128::from(self.limbs[2]);
        Unpacked::finite(self.negative, top | 1, self.exponent + 128)
    }
}

impl Long {
    /// This number as a result whose relative error is below 2^-`accurate_bits`.
    #[inline]
    pub fn within(self, accurate_bits: i32) -> Final {
        let Self { words, exponent, negative } = self;
        Final { negative, limbs: words, exponent: exponent - 256, accurate_bits }
    }
}
