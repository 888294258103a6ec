//! The functions that MPFR lacks. Each is within a few ulps at the precision of its argument.

use gpu_math_intrinsics::math::tiers::{Algorithm, Double, functions};

use crate::mpfr::Float;

/// Exact results stay exact, since the guard bits are rounded away to nearest.
pub fn log_base(x: &Float, base: &Float) -> Float {
    let [numerator, denominator] = [x, base].map(|x| x.with_precision(x.precision() + 40).log());
    (numerator / &denominator).nearest(x.precision())
}

pub fn to_degrees(x: &Float) -> Float {
    x / &(Float::pi(x.precision()) / 180.0)
}

pub fn to_radians(x: &Float) -> Float {
    Float::pi(x.precision()) / 180.0 * x
}

/// The norm to the given `power`, 1 or -1. It is exact, or rounded once.
pub fn norm(vector: &[f64], power: i32, precision: u32) -> Float {
    // An infinite component wins over a NaN.
    let is_infinite = vector.iter().any(|x| x.is_infinite());
    let vector = if is_infinite { &[f64::INFINITY] } else { vector };
    // Enough for the square of the largest f64 and that of the least.
    let mut sum = Float::new(0.0, 4224);
    for &x in vector {
        sum = sum + &(Float::new(x, 128) * x);
    }
    // Rounding the sum to odd keeps it on its side of the square of every boundary, but not of the
    // reciprocal of that square.
    if power > 0 {
        sum.with_precision(precision.max(128)).sqrt()
    } else {
        sum.reciprocal_root(precision)
    }
}

/// `x`, with bits enough that 1 + `x` keeps its side of 1 through a few operations.
fn beside_one(x: &Float) -> Float {
    let exponent = libm::frexp(x.to_f64()).1;
    x.with_precision(x.precision() + 24 + exponent.min(0).unsigned_abs())
}

pub fn normcdf(x: &Float) -> Float {
    let x = x.with_precision(x.precision() + 24);
    (&x / &Float::new(2.0, x.precision()).sqrt()).neg().erfc().scaled(-1)
}

pub fn erfcx(x: &Float) -> Float {
    let x = beside_one(x);
    if x.to_f64() < 20.0 {
        return (&x * &x).exp() * &x.erfc();
    }
    // The asymptotic series alternates, and its least term is about e^(-x^2).
    let twice_square = (&x * &x).scaled(1);
    let first = Float::new(1.0, x.precision()) / &x / &Float::pi(x.precision()).sqrt();
    series(first, |term, k| term * (1.0 - 2.0 * k) / &twice_square)
}

/// The modified Bessel function of the first kind, of `order` 0 or 1.
pub fn bessel_i(order: i32, x: &Float) -> Float {
    // From here on the result is beyond every f64, and the series would be long.
    let is_huge = x.to_f64().abs() > 900.0;
    let half = x.with_precision(x.precision() + 24).scaled(-1);
    let first = half.pow(&Float::new(order.into(), 64));
    let square = &half * &half;
    if is_huge {
        return (first * &square).scaled(2000);
    }
    series(first, |term, k| term * &square / (k * (k + f64::from(order))))
}

/// The Bessel function of the second kind. MPFR's own takes milliseconds for an order above 1.
pub fn bessel_y(order: i32, x: &Float) -> Float {
    // The recurrence is stable, and the guard bits are for the cancellation near a zero.
    let x = x.with_precision(x.precision() + 64);
    let (mut lower, mut upper) = (x.y0(), x.y1());
    for k in 1..=order.abs() {
        // At zero every order is -infinity, and the recurrence would give NaN.
        let next = if x.to_f64() != 0.0 {
            Float::new(f64::from(2 * k), x.precision()) / &x * &upper - &lower
        } else {
            lower
        };
        (lower, upper) = (upper, next);
    }
    if order % 2 == -1 { lower.neg() } else { lower }
}

/// Adds terms until one, which is still added, is negligible. `next` gives term k from term k - 1.
fn series(mut term: Float, next: impl Fn(Float, f64) -> Float) -> Float {
    let precision = term.precision();
    let mut sum = term.scaled(0);
    for k in 1.. {
        term = next(term, k.into());
        sum = sum + &term;
        let ulps = (&term / &sum).scaled(precision as i32).to_f64().abs();
        if ulps < 1.0 || ulps.is_nan() {
            break;
        }
    }
    sum
}

/// The solution t of erf(t) = `y`.
pub fn erfinv(y: &Float) -> Float {
    let size = y.to_f64().abs();
    if size > 0.5 {
        let magnitude = erfcinv(&Float::new(1.0 - size, y.precision()));
        return magnitude * y.to_f64().signum();
    }
    let start = functions::erfinv::at::<Double>(y.to_f64());
    solve(Float::new(start.value.hi, y.precision() + 24).scaled(start.scale), |t| t.erf() - y)
}

/// The solution t of erfc(t) = `y`.
pub fn erfcinv(y: &Float) -> Float {
    match y.to_f64() {
        0.0 => Float::new(f64::INFINITY, y.precision()),
        value @ 0.5..=2.0 => erfinv(&Float::new(1.0 - value, y.precision())),
        value @ 0.0..0.5 => {
            let start = functions::erfcinv::at::<Double>(value).value.hi;
            solve(Float::new(start, y.precision() + 24), |t| (t.erfc() - y).neg())
        }
        _ => Float::new(f64::NAN, y.precision()),
    }
}

pub fn normcdfinv(p: &Float) -> Float {
    // Subtracting from zero makes the median +0.
    let root_two = Float::new(2.0, p.precision() + 24).sqrt();
    Float::new(0.0, root_two.precision()) - &(root_two * &erfcinv(&p.scaled(1)))
}

/// Halley's method on a `residual` whose derivative is that of erf. The start comes from the code
/// under test, which saves steps and cannot change what they converge to.
fn solve(mut t: Float, residual: impl Fn(&Float) -> Float) -> Float {
    let precision = t.precision();
    for _ in 0..20 {
        let inverse_slope = ((&t * &t).exp() * &Float::pi(precision).sqrt()).scaled(-1);
        let newton = residual(&t) * &inverse_slope;
        let step = &newton / &(&t * &newton + 1.0);
        let change = (&step / &t).scaled(precision as i32 / 3 - 4).to_f64();
        t = t - &step;
        if change.abs() < 1.0 || step.roundings() == [0.0; 4] {
            return t;
        }
    }
    Float::new(f64::NAN, precision)
}

/// IEEE 754 gives -0 an infinity of its own sign, and MPFR does not.
pub fn rsqrt(x: &Float) -> Float {
    let root = x.reciprocal_root(x.precision());
    if x.to_f64().to_bits() == (-0f64).to_bits() { root.neg() } else { root }
}
