//! A real number that has not been rounded yet.

use gpu_math_intrinsics::dispatch::constant::literal;

use crate::policy::Policy;
use crate::{Float, Rounded};

/// A real number, known closely enough to round it to either width in any mode.
///
/// [`constant!`](crate::constant) passes one to [`Scalar::from_constant`](crate::Scalar::from_constant).
///
/// ```
/// use gpu_math::Constant;
/// use gpu_math::policy::{Rd, Ru};
///
/// let just_above_one = Constant::new(false, (1 << 100) + 1, -100);
/// assert_eq!(just_above_one.round::<f32, Rd>(), 1.0);
/// assert_eq!(just_above_one.round::<f64, Ru>(), 1f64.next_up());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Constant {
    is_negative: bool,
    significand: u128,
    exponent: i32,
}

impl Constant {
    /// ±`significand` * 2^`exponent`.
    #[inline]
    pub const fn new(is_negative: bool, significand: u128, exponent: i32) -> Self {
        // Past this, every number overflows or underflows alike, and sums of exponents cannot.
        const LIMIT: i32 = 1 << 20;
        let exponent = match exponent {
            LIMIT.. => LIMIT,
            _ if exponent < -LIMIT => -LIMIT,
            _ => exponent,
        };
        Self { is_negative, significand, exponent }
    }

    /// Rounds it once under `P`.
    #[inline]
    pub const fn round<F: Float, P: Policy>(self) -> F {
        let Self { is_negative, significand, exponent } = self;
        let single = literal::<P, _>(0.0, is_negative, significand, exponent);
        let double = literal::<P, _>(0.0, is_negative, significand, exponent);
        Rounded::<F, P>::either(single, double).get()
    }
}
