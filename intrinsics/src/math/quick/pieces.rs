//! Piecewise polynomials, for the functions that have no cheap reduction.
//!
//! Each piece is scaled so that the partial sums of its first terms are below 1. Adding 3 puts
//! them in one binade, where every rounding error can be recovered, however the terms cancel.

use super::guess::{Guess, Scale};
use super::pair::Pair;
use super::{fma, nearest_integer, nearest_short};
use crate::math::tables::{Pieces, entry};

/// A piece, and the variable of its polynomial.
#[derive(Clone, Copy)]
pub struct Place {
    pub row: u32,
    pub h: f32,
}

impl Place {
    /// One piece around each integer from 0 up.
    #[inline(always)]
    pub fn even(x: f32) -> Self {
        let (node, row) = nearest_integer(x, 1.0);
        Self { row, h: x - node }
    }

    /// Four pieces in each binade from `first` up.
    #[inline(always)]
    pub fn geometric(x: f32, first: f32) -> Self {
        Self::geometric_in(x, first, |node| x - node)
    }

    /// The same, for a variable that `rounded` only approaches, but whose `distance` from a node
    /// is exact.
    #[inline(always)]
    pub fn geometric_in(rounded: f32, first: f32, distance: impl Fn(f32) -> f32) -> Self {
        let (node, row) = nearest_short(rounded, 2, first);
        // Inverting the exponent field of 2^e gives 2^(1 - e).
        Self { row, h: distance(node) * f32::from_bits(!node.to_bits() & f32::INFINITY.to_bits()) }
    }
}

impl<const ROWS: usize, const PAIRS: usize, const PLAIN: usize> Pieces<ROWS, PAIRS, PLAIN> {
    #[inline(always)]
    pub(super) fn at(&self, Place { row, h }: Place) -> Guess {
        let read = |column: &[f32; ROWS]| *entry(column, row);
        let plain = self.plain.iter().rev().map(read);
        let tail = plain.reduce(|sum, term| fma(sum, h, term)).unwrap_or_default();
        let step = |sum: f32, [hi, lo]: &[[f32; ROWS]; 2]| {
            let raised = Pair::fused(sum, h, read(hi));
            Pair { hi: raised.hi - 3.0, lo: raised.lo + read(lo) }
        };
        let (lower, [top]) = self.pairs.split_at(PAIRS - 1) else { return Guess::NONE };
        let value = lower
            .iter()
            .rev()
            .fold(step(tail, top), |sum, term| step(sum.hi, term).plus_small_product(sum.lo, h));
        Guess::absolute(value, self.error)
            .scaled(Scale::new(read(&self.plain[PLAIN - 1]).to_bits()))
    }
}
