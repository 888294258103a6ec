//! Euclidean norms and their reciprocals.

use super::*;
use crate::math::pair::fma;

struct Sizes {
    /// It skips a NaN.
    largest: f32,
    /// The sum of the other sizes.
    rest: f32,
    /// The sum of the squares, which is NaN if a component is.
    squares: f32,
    /// Whether that is a sum of whole numbers with no rounding.
    is_exact: bool,
}

impl Sizes {
    #[inline(always)]
    fn of<const N: usize>(vector: [f32; N]) -> Self {
        let (mut largest, mut rest, mut squares, mut are_whole) = (0f32, -0.0, -0.0, true);
        for x in vector {
            (largest, rest) = (largest.max(x.abs()), rest + largest.min(x.abs()));
            (squares, are_whole) = (fma(x, x, squares), are_whole & is_whole(x));
        }
        Self { largest, rest, squares, is_exact: are_whole & (squares < two_to(24)) }
    }
}

#[inline(always)]
pub fn norm<P: Policy, const N: usize>(vector: [f32; N], nearest: f32) -> Edge {
    let Sizes { largest, rest, squares, is_exact } = Sizes::of(vector);
    Edge::at(is_exact & (fma(nearest, nearest, -squares) == 0.0), nearest)
        .but(rest / TINY <= largest, beside::<P>(largest, rest))
        .but(squares.is_nan(), NAN)
        .but(largest == INFINITY, INFINITY)
}

#[inline(always)]
pub fn rnorm<P: Policy, const N: usize>(vector: [f32; N], nearest: f32) -> Edge {
    let Sizes { largest, rest, squares, is_exact } = Sizes::of(vector);
    let is_exact = is_exact | ((rest == 0.0) & (squares > f32::MIN_POSITIVE));
    let is_power_of_two = nearest.to_bits() << 9 == 0;
    Edge::at(is_exact & is_power_of_two & (squares * nearest * nearest == 1.0), nearest)
        .but(largest == 0.0, INFINITY)
        .but(squares.is_nan(), NAN)
        .but(largest == INFINITY, 0.0)
}

#[inline(always)]
pub fn hypot<P: Policy>(x: f32, y: f32, nearest: f32) -> Edge {
    norm::<P, 2>([x, y], nearest)
}
