//! The last tier.

use super::ladder::{Ladder, functions};
use crate::format::Format;
use crate::policy::Rn;
use crate::soft::Unpacked;

/// An inexact result, within a relative 2^-`accurate_bits` of `limbs` * 2^`exponent`.
#[derive(Clone, Copy)]
pub struct Final {
    pub negative: bool,
    /// An integer whose top bit is set, lowest word first.
    pub limbs: [u64; 4],
    pub exponent: i32,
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

macro_rules! from_second_tier {
    ($($name:ident)*) => {$(
        #[inline(never)]
        pub fn $name<A>(arguments: A) -> Final where functions::$name: Ladder<A> {
            let estimate = functions::$name::second(arguments);
            let [hi, lo] = [estimate.value.hi, estimate.value.lo].map(|x| Unpacked::decode::<Rn>(Format::F64, x.to_bits()));
            let sum = hi.add::<Rn>(lo);
            let shift = sum.significand.leading_zeros().min(127);
            let top = sum.significand << shift;
            Final { negative: sum.negative, limbs: [0, 0, top as u64, (top >> 64) as u64], exponent: sum.exponent + estimate.scale - shift as i32 - 128, accurate_bits: 72 }
        }
    )*};
}

from_second_tier!(sin cos tan sinpi cospi to_degrees to_radians asin acos atan atan2 exp exp2 exp10 expm1 sinh cosh tanh log log2 log10 log1p log_base asinh acosh atanh pow rsqrt cbrt hypot erf erfc tgamma lgamma);
