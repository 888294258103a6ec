//! Fits piecewise polynomials, and bounds their errors as the quick paths evaluate them.

use std::ops::RangeInclusive;

use super::big::{Big, big, double, parts, single};
use super::fit::{evaluate, fit_between};

/// The arguments `node + unit * h`, for h in `reach`.
pub struct Piece {
    node: f64,
    unit: f64,
    reach: (f64, f64),
}

/// A piece around each of these integers.
pub fn even(nodes: RangeInclusive<i32>) -> impl Iterator<Item = Piece> {
    nodes.map(|node| Piece { node: node.into(), unit: 1.0, reach: (-0.5, 0.5) })
}

/// Four pieces in each binade, from the one around 2^`first` to the one around `last`.
pub fn geometric(first: i32, last: f64) -> impl Iterator<Item = Piece> {
    let piece = |i: i32| {
        let unit = double(&(big(0.5) << (i >> 2) as isize));
        // Below a power of two the nodes are twice as dense. The margin is for a rounded argument.
        let reach = (if i & 3 == 0 { -0.125 } else { -0.25 } - 1e-6, 0.25 + 1e-6);
        Piece { node: unit * f64::from(4 + (i & 3)) / 2.0, unit, reach }
    };
    (4 * first..).map(piece).take_while(move |piece| piece.node <= last)
}

/// What the library's `Pieces` holds.
pub struct Table {
    pub pairs: usize,
    pub columns: Vec<Vec<f32>>,
    pub error: f32,
}

/// The table of `function`, with `pairs` coefficients in two parts and
/// `plain` more in one.
pub fn table(
    function: impl Fn(&Big) -> Big,
    pieces: impl Iterator<Item = Piece>,
    (pairs, plain): (usize, usize),
) -> Table {
    let (rows, errors): (Vec<_>, Vec<_>) =
        pieces.map(|piece| piece.row(&function, pairs, pairs + plain)).unzip();
    // Each column starts a cache line, so that nearby pieces share one.
    let length = (rows.len() + 1).next_multiple_of(32);
    let column =
        |j: usize| (0..length).map(|i| rows.get(i).map_or(f32::NAN, |row| row[j])).collect();
    let error = errors.into_iter().fold(0.0, f64::max) as f32;
    Table { pairs, columns: (0..2 * pairs + plain).map(column).collect(), error }
}

impl Piece {
    /// The stored words and their error.
    fn row(&self, function: impl Fn(&Big) -> Big, pairs: usize, terms: usize) -> (Vec<f32>, f64) {
        let truth =
            self.interpolate(|h| function(&(h * big(self.unit) + big(self.node))), terms + 3);
        let polynomial = self.interpolate(|h| evaluate(&truth, h), terms);
        let largest = (0..pairs).map(|n| self.greatest(&polynomial[n..])).fold(0.0, f64::max);
        let exponent = libm::ilogb(1.01 * largest) + 1;
        let scaled = |term: &Big| term.clone() >> exponent as isize;

        let (mut words, mut stored) = (Vec::new(), Vec::new());
        for term in &polynomial[..pairs] {
            let [hi, lo] = parts(&(scaled(term) + 3u8), [24, 24]);
            words.extend([single(&hi), single(&lo)]);
            stored.push(hi + lo - 3u8);
        }
        words.extend(polynomial[pairs..].iter().map(|term| single(&scaled(term))));
        let last = words.last_mut().expect("a coefficient");
        *last = f32::from_bits(last.to_bits() & !511 | exponent as u32 & 511);
        stored.extend(words[2 * pairs..].iter().map(|&word| big(word)));

        let zero = big(0);
        let miss = |(n, term)| scaled(term) - stored.get(n).unwrap_or(&zero);
        let approximation = self.greatest(&truth.iter().enumerate().map(miss).collect::<Vec<_>>());
        let rounding = |n: usize| {
            // A step in pairs rounds three numbers of about 2^-22.
            let size = if n < pairs { 0.5f64.powi(21) } else { self.greatest(&stored[n..]) };
            libm::ldexp(size, -24) * self.reach.1.powi(n as i32)
        };
        // The margin is for the products that follow, and for the rounding test itself.
        (words, 1.125 * (approximation + (0..terms).map(rounding).sum::<f64>()) + 0.5f64.powi(45))
    }

    /// Coefficients in powers of h.
    fn interpolate(&self, function: impl Fn(&Big) -> Big, terms: usize) -> Vec<Big> {
        fit_between(function, (&big(self.reach.0), &big(self.reach.1)), terms)
    }

    /// The greatest size of a polynomial.
    fn greatest(&self, polynomial: &[Big]) -> f64 {
        let terms: Vec<_> = polynomial.iter().map(double).collect();
        let size = |i: u8| {
            let h = self.reach.0 + (self.reach.1 - self.reach.0) * f64::from(i) / 255.0;
            terms.iter().rev().fold(0.0, |sum, term| sum * h + term).abs()
        };
        (0..=255).map(size).fold(0.0, f64::max)
    }
}
