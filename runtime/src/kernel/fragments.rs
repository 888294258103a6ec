//! The tensor instruction in terms of fmas. [`warp::mma`](super::warp::mma) has its layout.

use crate::ops;
use crate::policy::Policy;

/// A lane's part of the 16 by 8 result: two rows of two.
pub type Sums = [[f64; 2]; 2];

/// The results of `lane`. The closures give another lane's elements of each factor.
#[inline]
pub fn by_fmas<P: Policy>(
    lane: u32,
    a_of: impl Fn(u32) -> [f64; 2],
    b_of: impl Fn(u32) -> f64,
    mut sums: Sums,
) -> Sums {
    let (row, column) = (lane / 4, lane % 4 * 2);
    for term in 0..4 {
        let (a, b) = (a_of(4 * row + term), [b_of(4 * column + term), b_of(4 * column + 4 + term)]);
        for i in 0..2 {
            for j in 0..2 {
                sums[i][j] = ops::fma::<P, f64>(a[i], b[j], sums[i][j]);
            }
        }
    }
    sums
}
