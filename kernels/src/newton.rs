//! Interval Newton: bounds that are proved to hold every root of a cubic in a given range.

use bytemuck::{Pod, Zeroable};
use gpu_math::prelude::*;

/// A step at least halves the bounds, and near a simple root it doubles their correct digits.
const MAX_STEPS: u32 = 100;

/// A cubic, and where to look.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Problem {
    /// Finite, with that of x^3 first.
    pub coefficients: [f64; 4],
    /// If the slope may be zero in it, it is not narrowed: split it and try the parts.
    pub range: Interval<f64>,
}

/// Narrows each range as far as it goes. An empty result proves that it has no root. Any grid will do.
#[kernel]
pub fn narrow(problems: &[Problem], roots: &mut Disjoint<Interval<f64>>) {
    for (i, root) in roots.owned() {
        let Problem { coefficients: [a, b, c, d], range: mut x } = problems[i];
        let [a, b, c, d] = [a, b, c, d].map(Interval::point);
        let (twice_b, thrice_a) = (b + b, a + a + a);
        for _ in 0..MAX_STEPS {
            let slope = thrice_a.mul_add(x, twice_b).mul_add(x, c);
            if !(slope.lo() > 0.0 || slope.hi() < 0.0) || x.is_empty() {
                break;
            }
            let middle = Interval::point(x.midpoint());
            let value = a.mul_add(middle, b).mul_add(middle, c).mul_add(middle, d);
            let previous = x;
            x = x.intersection(middle - value / slope);
            if x == previous {
                break;
            }
        }
        *root = x;
    }
}
