//! Ten textbook problems, each in a stable and an unstable form.
//!
//! The tests read the comments. The rounding on a `guilty` line is known to cost the digits, and one that
//! `feeds` such a line changes how that rounds. `cancels` marks the subtraction that shows the loss.

use gpu_math::prelude::*;

/// Of 64 numbers: in two passes, or from the sum of their squares.
#[kernel]
pub fn variance(is_stable: bool, x: &[[f32; 64]], out: &mut Disjoint<f32>) {
    for (i, out) in out.owned() {
        let mean = x[i].iter().sum::<f32>() / 64.0; // guilty
        *out = if is_stable {
            x[i].iter().map(|x| (x - mean) * (x - mean)).sum::<f32>() / 64.0
        } else {
            let squares = x[i].iter().map(|x| x * x).sum::<f32>() / 64.0; // guilty
            let square = mean * mean; // guilty
            squares - square // cancels
        };
    }
}

/// The root nearer to zero, for a large positive `b`.
#[kernel]
pub fn quadratic(is_stable: bool, x: &[[f64; 3]], out: &mut Disjoint<f64>) {
    for (i, out) in out.owned() {
        let [a, b, c] = x[i];
        let product = 4.0 * a * c;
        let discriminant = b * b - product; // guilty
        let root = discriminant.sqrt(); // guilty
        *out = if is_stable {
            -2.0 * c / (b + root)
        } else {
            let numerator = root - b; // cancels
            numerator / (2.0 * a)
        };
    }
}

/// 2^16 equal terms: with Kahan's compensation, or without.
#[kernel]
pub fn long_sum(is_stable: bool, x: &[[f32; 1]], out: &mut Disjoint<f32>) {
    for (i, out) in out.owned() {
        let ([term], mut sum, mut excess) = (x[i], 0.0, 0.0);
        for _ in 0..1 << 16 {
            if is_stable {
                let corrected = term - excess;
                let next = sum + corrected;
                (sum, excess) = (next, (next - sum) - corrected);
            } else {
                sum += term; // guilty
            }
        }
        *out = sum;
    }
}

fn dot(a: [f64; 4], b: [f64; 4]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum() // guilty
}

/// The last of three nearly parallel vectors, made orthonormal by the modified or the classical process.
#[kernel]
pub fn gram_schmidt(is_stable: bool, x: &[[[f64; 4]; 3]], out: &mut Disjoint<[f64; 4]>) {
    for (i, out) in out.owned() {
        let mut basis = x[i];
        for (done, given) in x[i].into_iter().enumerate() {
            let mut v = given;
            for q in &basis[..done] {
                let length = dot(*q, if is_stable { v } else { given });
                for (v, q) in v.iter_mut().zip(q) {
                    let part = length * q; // guilty
                    *v -= part; // cancels
                }
            }
            let norm = dot(v, v).sqrt(); // guilty
            basis[done] = v.map(|v| v / norm); // guilty
        }
        *out = basis[2];
    }
}

/// The integral of t^12 / (t + a) over [0, 1], by its recurrence: downward, or upward.
#[kernel]
pub fn recurrence(is_stable: bool, x: &[[f64; 1]], out: &mut Disjoint<f64>) {
    for (i, out) in out.owned() {
        let [a] = x[i];
        *out = if is_stable {
            (13..=40).rev().fold(0.0, |later, n| (1.0 / f64::from(n) - later) / a)
        } else {
            let mut integral = a.recip().ln_1p(); // guilty
            for n in 1..=12 {
                let product = a * integral; // guilty
                integral = 1.0 / f64::from(n) - product; // feeds, cancels
            }
            integral
        };
    }
}

/// (1 - cos x) / x^2, near zero.
#[kernel]
pub fn cosine(is_stable: bool, x: &[[f32; 1]], out: &mut Disjoint<f32>) {
    for (i, out) in out.owned() {
        let [x] = x[i];
        let rise = if is_stable {
            2.0 * (x / 2.0).sin().powi(2)
        } else {
            let cosine = x.cos(); // guilty
            1.0 - cosine // cancels
        };
        *out = rise / (x * x);
    }
}

/// e^x for a negative x by its series: as the reciprocal of e^-x, or with alternating terms.
#[kernel]
pub fn series(is_stable: bool, x: &[[f64; 1]], out: &mut Disjoint<f64>) {
    for (i, out) in out.owned() {
        let x = if is_stable { -x[i][0] } else { x[i][0] };
        let (mut term, mut sum) = (1.0, 1.0);
        for n in 1..90 {
            term = term * x / f64::from(n); // guilty
            sum += term; // guilty, cancels
        }
        *out = if is_stable { 1.0 / sum } else { sum };
    }
}

/// (x - 1)^7 near its root: factored, or multiplied out.
#[kernel]
pub fn polynomial(is_stable: bool, x: &[[f64; 1]], out: &mut Disjoint<f64>) {
    for (i, out) in out.owned() {
        let [x] = x[i];
        *out = if is_stable {
            (0..7).map(|_| x - 1.0).product()
        } else {
            let mut sum = 1.0;
            for coefficient in [-7.0, 21.0, -35.0, 35.0, -21.0, 7.0, -1.0] {
                sum *= x; // guilty
                sum += coefficient; // guilty, cancels
            }
            sum
        };
    }
}

/// The area of a needle, from its sides in falling order. The formulas are in another crate.
#[kernel]
pub fn triangle(is_stable: bool, x: &[[f64; 3]], out: &mut Disjoint<f64>) {
    for (i, out) in out.owned() {
        *out = if is_stable { geometry::by_kahan(x[i]) } else { geometry::by_heron(x[i]) };
    }
}

/// The first unknown of two equations, whose first coefficient is tiny: with pivoting, or without.
#[kernel]
pub fn elimination(is_stable: bool, x: &[[[f64; 3]; 2]], out: &mut Disjoint<f64>) {
    for (i, out) in out.owned() {
        let [first, second] = x[i];
        let ([a, b, e], [c, d, f]) = if is_stable { (second, first) } else { (first, second) };
        let factor = c / a; // feeds
        let y = (f - factor * e) / (d - factor * b); // guilty
        let known = b * y; // guilty
        let rest = e - known; // cancels
        *out = rest / a;
    }
}
