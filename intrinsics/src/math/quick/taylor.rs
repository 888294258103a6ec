//! Taylor series about the nearest multiple of 1/32, for functions with a differential equation:
//! one read gives the value and the slope, and the equation gives the other terms.

use super::pair::Pair;
use super::{fma, nearest_integer};
use crate::math::tables::{Row4, entry};

/// Where a series is taken, and the step from there.
pub struct Node {
    pub x: f32,
    pub value: f32,
    pub slope: Pair,
    pub h: f32,
}

/// The function at `x` + `x_lo`, where `table` starts at `first` / 32, and `curve` gives the terms from the
/// quadratic one on, divided by h^2. An `x` outside the table reads its last row.
#[inline(always)]
pub fn taylor<const N: usize>(
    x: f32,
    x_lo: Option<f32>,
    table: &[Row4; N],
    first: i32,
    curve: impl Fn(Node) -> f32,
) -> Pair {
    let (k, index) = nearest_integer(x, 32.0);
    let [value, value_lo, slope, slope_lo] = entry(table, index.wrapping_sub(first as u32)).0;
    let exact = fma(k, -1.0 / 32.0, x);
    let h = x_lo.map_or(exact, |lo| exact + lo);
    let linear = fma(slope_lo, h, value_lo);
    let linear = x_lo.map_or(linear, |lo| fma(slope, lo, linear));
    let node = Node { x: k / 32.0, value, slope: Pair::new([slope, slope_lo]), h };
    Pair::fused(slope, exact, value).plus_small(linear).plus_small_product(h * h, curve(node))
}
