//! Powers.

use super::exp::{self, exp_of};
use super::log::Logarithm;
use super::words::{is_below, is_between, sign_of};
use super::{Guess, Pair, fma, nearest_multiple, two_to};

/// e^(y ln |x|). The absolute error of that product is a relative error of the result.
#[inline(always)]
pub fn pow((x, y): (f64, f64)) -> Guess {
    let logarithm = Logarithm::of(x.abs());
    let power = exp_of(logarithm.value.normalized().times_float(y), exp::LIMIT);
    let ratio = fma(y.abs(), logarithm.error(), exp::ERROR);
    let (integer, low_bits) = nearest_multiple(y, 1.0, 1.0);
    let is_real = (sign_of(x) == 0) | ((integer == y) & is_below(y, two_to(51)));
    Guess::relative(power.value, ratio)
        .scaled(power.scale)
        .signed(sign_of(x) & (low_bits as u32) << 31)
        .provided(power.is_valid & logarithm.is_valid & is_real)
}

/// x^n by squaring, which for a constant `n` is a few instructions. After k products the tail is
/// about k ulps, so they err by at most n^2 2^-104. The reciprocal errs by more.
#[inline(always)]
pub fn powi((x, n): (f64, f64)) -> Guess {
    let count = n.abs() as u32;
    if !(1..=64).contains(&count) {
        return pow((x, n));
    }
    let mut power = Pair::of(x);
    for place in (0..count.ilog2()).rev() {
        power = Pair::product(power.hi, power.hi).plus_small_product(2.0 * power.hi, power.lo);
        if count >> place & 1 == 1 {
            power = power.times_float(x);
        }
    }
    let guess = if n < 0.0 {
        let (value, is_valid) = Pair::of(1.0).over_normalized(power);
        Guess::relative(value, two_to(-72)).provided(is_valid)
    } else {
        Guess::relative(power, two_to(-90))
    };
    guess.provided(is_between(power.hi, two_to(-900), two_to(900)))
}
