//! Both ends of an interval quotient on a GPU, behind one branch.
//!
//! Each end takes the steps and the tests of `backend::newton::div`, which explains them. Two calls of
//! that and a test of the divisor have three branches, and take a third more instructions.

use crate::Real;
use crate::backend::{self, approximate};
use crate::policy::{Ftz, Policy, Rd, Rn, Ru};

/// The greatest relative error of an f64 seed that is used, as a power of two.
const TOLERANCE: i32 = -19;

/// The tightest bounds on [`a`, `b`] / [`c`, `d`]. It gives `None` on the CPU, for a divisor that
/// holds zero, and wherever it would divide a number that is not normal or is near underflow.
#[inline]
pub fn try_bounds<F: Real>([a, b]: [F; 2], [c, d]: [F; 2]) -> Option<(F, F)> {
    if !approximate::is_hardware() {
        return None;
    }
    let (for_lo, for_hi) = if is_negative(c) { (b, a) } else { (a, b) };
    // If an end of the divisor is zero, one of these divides by it, and so fails.
    let (lo, is_lo_right) = quotient::<Rd, F>(for_lo, if is_negative(for_lo) { c } else { d });
    let (hi, is_hi_right) = quotient::<Ru, F>(for_hi, if is_negative(for_hi) { d } else { c });
    if is_lo_right & is_hi_right & (is_negative(c) == is_negative(d)) {
        return Some((lo, hi));
    }
    core::hint::cold_path();
    None
}

/// `a / b`, and whether that is right.
#[inline]
fn quotient<P: Policy, F: Real>(a: F, b: F) -> (F, bool) {
    let fma = |x: F, y: F, z: F| x.fma_in::<Rn>(y, z);
    let (slope, is_close) = if is_double::<F>() {
        let seed = F::exactly(approximate::recip_seed_f64(b.widened()));
        let error = fma(-b, seed, F::exactly(1.0));
        (fma(error, seed, seed), rank(error) < rank_of_power::<F>(TOLERANCE))
    } else {
        (F::exactly(approximate::recip::<Ftz<Rn>>(b.widened() as f32).into()), true)
    };
    let rough = a * slope;
    let near = fma(fma(-b, rough, a), slope, rough);
    let result = fma(-b, near, a).fma_in::<P>(slope, near);
    let least = rank_of_power::<F>(F::FORMAT.min_exponent() + F::FORMAT.precision as i32 + 2);
    (result, is_close & (rank(a) >= least) & (rank(result) >= least))
}

const fn is_double<F>() -> bool {
    size_of::<F>() == 8
}

/// Reads the sign bit, which spares the f64 unit.
#[inline]
fn is_negative<F: Real>(x: F) -> bool {
    if is_double::<F>() {
        backend::high_bits(x.widened()).cast_signed() < 0
    } else {
        x.has_sign_bit()
    }
}

/// An f32 in the same order as |`x`|, or NaN if `x` is NaN or an f64 near overflow.
#[inline]
fn rank<F: Real>(x: F) -> f32 {
    if is_double::<F>() { backend::rank(x.widened()) } else { (x.widened() as f32).abs() }
}

/// The [`rank`] of 2^`exponent`, in a form that the optimiser folds.
#[inline]
fn rank_of_power<F: Real>(exponent: i32) -> f32 {
    f32::from_bits((F::FORMAT.power_of_two(exponent) >> (8 * size_of::<F>() - 32)) as u32)
}

/// Runs the GPU's method on the CPU.
#[cfg(test)]
mod tests {
    use gpu_math_test_cases::{Family, Shape, Type};

    use super::approximate::skew::Skew;
    use super::*;
    use crate::ops;

    const CASES: u64 = if cfg!(debug_assertions) { 20_000 } else { 3_000_000 };

    fn check<F: Real>(operand: Type) {
        let case = |index| Family { shape: Shape::Ratio, operand }.case(index).map(F::decode);
        let ordered = |x: F, y: F| if x <= y { [x, y] } else { [y, x] };
        let mut taken = 0;
        for index in 0..CASES {
            // With points, both ends meet the hard cases.
            let ([a, c, _], [b, d, _]) = (case(index), case(index + index % 2));
            let (dividend, divisor, skew) = (ordered(a, b), ordered(c, d), Skew::varied(index));
            let is_valid = dividend[0] <= dividend[1] && divisor[0] <= divisor[1];
            let Some(bounds) = skew.apply(|| try_bounds(dividend, divisor)).filter(|_| is_valid)
            else {
                continue;
            };
            let corners = [(a, c), (a, d), (b, c), (b, d)];
            let lo =
                corners.map(|(x, y)| ops::div::<Rd, F>(x, y)).into_iter().reduce(ops::min::<Rn, F>);
            let hi =
                corners.map(|(x, y)| ops::div::<Ru, F>(x, y)).into_iter().reduce(ops::max::<Rn, F>);
            assert!(divisor[0] > F::default() || divisor[1] < F::default(), "{divisor:?}");
            assert_eq!(Some(bounds), lo.zip(hi), "{dividend:?} / {divisor:?} {skew:?}");
            taken += 1;
        }
        assert!(taken > CASES / 20, "only {taken} cases took the quick path");
    }

    #[test]
    fn any_allowed_seed_gives_the_tightest_bounds() {
        check::<f32>(Type::F32);
        check::<f64>(Type::F64);
    }
}
