//! The error functions, by Taylor series about the nearest multiple of 1/32. A table holds the
//! value and the slope, and a differential equation gives the other coefficients.

use super::exp::{Scale, exp_split};
use super::pair::Pair;
use super::{fma, horner, max, min, nearest_integer, sign_bit, two_to};
use crate::math::tables::quick::{ERF_NODES, ERFCX_NODES, ROOT_HALF};
use crate::math::tables::{Row4, entry};
use crate::policy::Policy;

/// From here up, everything but infinity rounds alike: erfc is below 2^-25.
const SATURATION: f32 = 3.96875;

/// The series about the node nearest to `x`, where `curve` gives the coefficients from the second
/// on, from the node, the value and the slope.
#[inline(always)]
fn taylor<const N: usize>(
    x: Pair,
    table: &[Row4; N],
    curve: impl Fn(f32, f32, f32) -> [f32; 4],
) -> Pair {
    let (k, bits) = nearest_integer(x.hi, 32.0);
    let [value, value_lo, slope, slope_lo] = entry(table, bits & 511).0;
    let exact = fma(k, -1.0 / 32.0, x.hi);
    let h = exact + x.lo;
    Pair::fused(slope, exact, value)
        .plus_small(fma(slope, x.lo, fma(slope_lo, h, value_lo)))
        .plus_small_product(h * h, horner(h, curve(k / 32.0, value, slope)))
}

#[inline(always)]
pub fn erf<P: Policy>(x: f32) -> Option<f32> {
    // From y'' = -2 x y'.
    let curve = |node: f32, _, slope: f32| {
        let second = -node * slope;
        let third = fma(node, second, 0.5 * slope) * (-2.0 / 3.0);
        let fourth = fma(node, third, second * (2.0 / 3.0)) * -0.5;
        [second, third, fourth, fma(node, fourth, third * 0.75) * -0.4]
    };
    let value = taylor(Pair::of(min(x.abs(), SATURATION)), &ERF_NODES, curve);
    value.flipped(sign_bit(x)).round_relative::<P>(1.5 * two_to(-35), x.abs() < f32::INFINITY)
}

/// `weight` erfc(z), where |z| is `size` and z^2 is `square`, as e^(-z^2) erfcx(|z|).
#[inline(always)]
fn tail<P: Policy>(
    size: Pair,
    square: Pair,
    is_negative: bool,
    weight: f32,
    is_valid: bool,
) -> Option<f32> {
    // From y' = 2 x y - 2 / sqrt(pi).
    let curve = |node: f32, value: f32, slope: f32| {
        let second = fma(node, slope, value);
        let third = fma(node, second, slope) * (2.0 / 3.0);
        let fourth = fma(node, third, second) * 0.5;
        [second, third, fourth, fma(node, fourth, third) * 0.4]
    };
    let (gaussian, scale) = exp_split(square.scaled(-1.0));
    let product = gaussian.times(taylor(size, &ERFCX_NODES, curve).normalized());
    // A small result is scaled after it is rounded, so that its low part cannot underflow.
    let (offset, factor, scale) = if is_negative {
        (2.0 * weight, scale.apply(-weight), Scale(0))
    } else {
        (0.0, weight, scale)
    };
    let product = product.scaled(factor);
    let error = fma(product.hi.abs(), two_to(-34), two_to(-46) * offset);
    let rounded = product.added_to(offset).round::<P>(error, is_valid & (size.hi < 9.1));
    rounded.map(|rounded| scale.apply(rounded))
}

#[inline(always)]
pub fn erfc<P: Policy>(x: f32) -> Option<f32> {
    let z = max(x, -SATURATION);
    tail::<P>(Pair::of(z.abs()), Pair::product(z, z), x < 0.0, 1.0, x > f32::MIN)
}

#[inline(always)]
pub fn normcdf<P: Policy>(x: f32) -> Option<f32> {
    let z = min(x, SATURATION / ROOT_HALF[0]);
    let size = Pair::new(ROOT_HALF).times_float(z.abs());
    tail::<P>(size, Pair::product(0.5 * z, z), x > 0.0, 0.5, x < f32::MAX)
}
