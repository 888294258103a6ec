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

/// Narrows `range` around the roots of `function`, which has the derivative `slope`. An empty result
/// proves that it has none.
///
/// A step rests on the mean value theorem. So it is taken only if the decorations show that both
/// functions are defined and continuous on the whole range, and that the slope is never zero.
#[inline]
pub fn contract(
    mut range: Interval<f64>,
    function: impl Fn(Decorated<f64>) -> Decorated<f64>,
    slope: impl Fn(Decorated<f64>) -> Decorated<f64>,
) -> Interval<f64> {
    for _ in 0..MAX_STEPS {
        if range.is_empty() {
            break;
        }
        let (x, middle) = (range.decorated(), Decorated::point(range.midpoint()));
        let roots = middle - function(middle) / slope(x);
        if !(roots.is_continuous() && function(x).is_continuous()) {
            break;
        }
        let previous = range;
        range = range.intersection(roots.bare());
        if range == previous {
            break;
        }
    }
    range
}

/// Applies [`contract`] to each problem. Any grid will do.
#[kernel]
pub fn narrow(problems: &[Problem], roots: &mut Disjoint<Interval<f64>>) {
    for (i, root) in roots.owned() {
        let Problem { coefficients: [a, b, c, d], range } = problems[i];
        let [a, b, c, d] = [a, b, c, d].map(Decorated::point);
        let (twice_b, thrice_a) = (b + b, a + a + a);
        let cubic = |x| a.mul_add(x, b).mul_add(x, c).mul_add(x, d);
        *root = contract(range, cubic, |x| thrice_a.mul_add(x, twice_b).mul_add(x, c));
    }
}
