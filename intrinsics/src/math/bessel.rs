//! The Bessel functions of orders 0 and 1.
//!
//! Below 2 they are power series. Up to [`asymptotic`], order 0 is a Taylor series about the nearest
//! quarter, whose coefficients follow from Bessel's equation, and order 1 is its derivative. Beyond
//! that they are Hankel's expansions. Errors are relative to the amplitude, so near a zero f64 gives
//! way to double-double sooner, and that to multiple precision.
//!
//! In double-double the power series are within 2^-97, the Taylor series within 2^-98, and Hankel's
//! expansions within 2^-95 of the amplitude. For I, read these as relative errors.

use super::estimate::Estimate;
use super::exp::exp_split;
use super::log::ln_of_argument;
use super::tables::bessel::{
    HANKEL_EVEN_0, HANKEL_EVEN_1, HANKEL_ODD_0, HANKEL_ODD_1, I_NODES, J_NODES, REGULAR_0,
    REGULAR_1, SINGULAR_0, SINGULAR_1, TWO_OVER_PI, Y_NODES,
};
use super::tables::elementary::RECIPROCALS;
use super::tables::entry;
use super::trig::{Angle, RIGHT_ANGLE};
use super::wide::{Wide, nearest_integer, split, two_to};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    J,
    Y,
    I,
}

/// Where Hankel's expansions become accurate enough.
#[inline]
fn asymptotic<W: Wide>() -> f64 {
    if W::IS_FINAL { 40.0 } else { 32.0 }
}

/// `m` and an even `e` such that `x` = `m` * 2^`e`, and 2^-101 <= `m` < 2^202. Beyond that range the
/// low parts could underflow, but a power of x, or of its root for an amplitude, is within 2^-138.
#[inline(always)]
pub fn moderated<W: Wide>(x: f64) -> (f64, i32) {
    if !W::IS_FINAL {
        return (x, 0);
    }
    let (significand, exponent) = split::<W>(x);
    let excess = (exponent - exponent.clamp(-100, 200) + 1) & !1;
    (significand * two_to(exponent - excess), excess)
}

impl Kind {
    /// The function of order 0 or 1, at a positive, finite `x`, which for I is below 1000.
    #[inline(always)]
    pub fn at<W: Wide>(self, order: u32, x: f64) -> Estimate<W> {
        if x < 2.0 {
            self.power_series(order, x)
        } else if x < asymptotic::<W>() {
            Estimate::difference(self.taylor_series(order, x), 1.0 / 32.0)
        } else {
            self.hankel(order, x)
        }
    }

    #[inline(always)]
    fn power_series<W: Wide>(self, order: u32, x: f64) -> Estimate<W> {
        // The pole of Y1 outweighs its other terms.
        let (x, excess) = if self == Self::Y && order == 1 { moderated::<W>(x) } else { (x, 0) };
        let square = (W::from(x) * x).negated_if(self != Self::I);
        let sum = |even, odd| if order == 0 { square.series(even) } else { square.series(odd) * x };
        let regular = sum(&REGULAR_0, &REGULAR_1);
        if self != Self::Y {
            return Estimate::near(regular);
        }
        let mut sum = regular.times_plus(ln_of_argument(x), sum(&SINGULAR_0, &SINGULAR_1));
        if order == 1 {
            sum = sum - W::from(x).reciprocal();
        }
        Estimate::difference(sum * W::constant(TWO_OVER_PI), 1.0 / 32.0).scaled(-excess)
    }

    #[inline(always)]
    fn taylor_series<W: Wide>(self, order: u32, x: f64) -> W {
        let (k, index) = nearest_integer(4.0 * x);
        let nodes = match self {
            Self::J => &J_NODES,
            Self::Y => &Y_NODES,
            Self::I => &I_NODES,
        };
        let [value, slope] = entry(nodes, index as u32 - 8).map(W::constant);
        let oscillates = self != Self::I;
        let (h, slope) = (x - k / 4.0, slope.negated_if(oscillates));
        // With y = sum of t(n), and s(n) = (n + 1) t(n + 1) / h the terms of y', the equation
        // (x y')' = -+x y says that s(n + 1) = -u s(n) -+ h (t(n) + u t(n - 1)) / (n + 1).
        let u = W::from(4.0 * h) / k;
        let (mut earlier, mut term, mut slope_term) = (W::from(0.0), value, slope);
        let (mut sum, mut slope_sum) = (value, slope);
        // The terms fall as 8^-n / n!, but the pole of Y at 0 can slow that to 16^-n.
        let count = match (W::IS_FINAL, self) {
            (true, Self::Y) => 24,
            (true, _) => 17,
            (false, Self::Y) => 12,
            (false, _) => 9,
        };
        for &reciprocal in RECIPROCALS.iter().take(count) {
            let step = W::constant(reciprocal) * h;
            let force = (u.times_plus(earlier, term) * step).negated_if(oscillates);
            (earlier, term, slope_term) =
                (term, slope_term * step, (-u).times_plus(slope_term, force));
            (sum, slope_sum) = (sum + term, slope_sum + slope_term);
        }
        if order == 0 { sum } else { slope_sum.negated_if(oscillates) }
    }

    #[inline(always)]
    fn hankel<W: Wide>(self, order: u32, x: f64) -> Estimate<W> {
        let (size, excess) = moderated::<W>(x);
        let reciprocal = W::from(size).reciprocal();
        let square = reciprocal.square().negated_if(self != Self::I);
        let even = square.series(if order == 0 { &HANKEL_EVEN_0 } else { &HANKEL_EVEN_1 });
        let odd =
            square.series(if order == 0 { &HANKEL_ODD_0 } else { &HANKEL_ODD_1 }) * reciprocal;
        if self == Self::I {
            let (power, scale) = exp_split(W::from(x));
            return Estimate::near(power * amplitude(reciprocal) * (even - odd)).scaled(scale - 1);
        }
        self.wave(order, Angle::radians(x), reciprocal, (even, odd)).scaled(-excess / 2)
    }

    /// The steps that take from a phase pi / 4, and a right angle for each order and for Y.
    #[inline(always)]
    pub fn phase_steps(self, order: u32) -> i32 {
        -RIGHT_ANGLE / 2 - RIGHT_ANGLE * ((order % 4) as i32 + i32::from(self == Self::Y))
    }

    /// sqrt(2 `reciprocal` / pi) (P cos a - Q sin a), where a is `phase` after [`Self::phase_steps`].
    #[inline(always)]
    pub fn wave<W: Wide>(
        self,
        order: u32,
        phase: Angle<W>,
        reciprocal: W,
        (p, q): (W, W),
    ) -> Estimate<W> {
        let (sin, cos) = phase.turned(self.phase_steps(order)).sin_cos();
        let amplitude = amplitude(reciprocal);
        Estimate::difference((p * cos - q * sin) * amplitude, amplitude.hi() / 8.0)
    }

    /// J or I, which are even in order 0 and odd in order 1.
    #[inline(always)]
    fn regular<W: Wide>(self, order: u32, x: f64) -> Estimate<W> {
        let curvature = if self == Self::I { x.abs() } else { -x.abs() };
        let magnitude = match (self, x.abs()) {
            (_, size) if size < W::TINY && order == 0 => Estimate::nearly_one(curvature),
            (_, size) if size < W::TINY => Estimate::nearly_identity(size, curvature).scaled(-1),
            (Self::I, size) if size > if W::IS_FINAL { 720.0 } else { 100.0 } => {
                Estimate::overflow(size)
            }
            (_, size) if size.is_finite() => self.at(order, size),
            (_, size) => Estimate::underflow(size),
        };
        magnitude.negated_if(order == 1 && x.is_sign_negative())
    }
}

/// sqrt(2 `reciprocal` / pi).
#[inline(always)]
pub fn amplitude<W: Wide>(reciprocal: W) -> W {
    (reciprocal * W::constant(TWO_OVER_PI)).root()
}

/// Y of any order from 0 up, where `x` is not positive and finite.
#[inline(always)]
pub fn special_y<W: Wide>(x: f64) -> Option<Estimate<W>> {
    match x {
        0.0 => Some(Estimate::exact(f64::NEG_INFINITY)),
        f64::INFINITY => Some(Estimate::exact(0.0)),
        _ if x > 0.0 => None,
        _ => Some(Estimate::undefined()),
    }
}

/// J0, which is even.
#[inline(always)]
pub fn j0<W: Wide>(x: f64) -> Estimate<W> {
    Kind::J.regular(0, x)
}

/// J1, which is odd.
#[inline(always)]
pub fn j1<W: Wide>(x: f64) -> Estimate<W> {
    Kind::J.regular(1, x)
}

/// I0, which is even.
#[inline(always)]
pub fn i0<W: Wide>(x: f64) -> Estimate<W> {
    Kind::I.regular(0, x)
}

/// I1, which is odd.
#[inline(always)]
pub fn i1<W: Wide>(x: f64) -> Estimate<W> {
    Kind::I.regular(1, x)
}

/// Y0, which is NaN below zero.
#[inline(always)]
pub fn y0<W: Wide>(x: f64) -> Estimate<W> {
    special_y(x).unwrap_or_else(|| Kind::Y.at(0, x))
}

/// Y1, which is NaN below zero.
#[inline(always)]
pub fn y1<W: Wide>(x: f64) -> Estimate<W> {
    special_y(x).unwrap_or_else(|| Kind::Y.at(1, x))
}
