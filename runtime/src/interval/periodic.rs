//! The circular functions, whose extremes and poles may lie between the ends.

use super::Interval;
use crate::math::bounds;
use crate::{Float, gpu_math};

/// A right angle in radians, as closely as [`Arc::new`] needs it, and in half turns.
const RADIANS: f32 = 1.5;
const HALF_TURNS: f32 = 0.5;

/// Where the sine and the cosine are 1, in right angles.
const SINE_PEAK: u32 = 1;
const COSINE_PEAK: u32 = 0;

#[gpu_math(rounding = "rd")]
impl<F: Float> Interval<F> {
    /// The sine.
    #[inline]
    pub fn sin(self) -> Self {
        self.wave(RADIANS, SINE_PEAK, |x| {
            let sin = Self::from_bounds(bounds::sin(x, x));
            (sin, quadrant((sin.lo, x.cos())))
        })
    }

    /// The cosine.
    #[inline]
    pub fn cos(self) -> Self {
        self.wave(RADIANS, COSINE_PEAK, |x| {
            let cos = Self::from_bounds(bounds::cos(x, x));
            (cos, quadrant((x.sin(), cos.lo)))
        })
    }

    /// The sine and the cosine, for the cost of one.
    #[inline]
    pub fn sin_cos(self) -> (Self, Self) {
        if self.is_empty() {
            return (self, self);
        }
        let [(first_sin, first_cos), (last_sin, last_cos)] = self.at_ends(|x| {
            (Self::from_bounds(bounds::sin(x, x)), Self::from_bounds(bounds::cos(x, x)))
        });
        let first = quadrant((first_sin.lo, first_cos.lo));
        let arc = Arc::new(self, RADIANS, [first, quadrant((last_sin.lo, last_cos.lo))]);
        (arc.range(SINE_PEAK, [first_sin, last_sin]), arc.range(COSINE_PEAK, [first_cos, last_cos]))
    }

    /// sin(π `self`).
    #[inline]
    pub fn sinpi(self) -> Self {
        self.wave(HALF_TURNS, SINE_PEAK, |x| {
            (Self::from_bounds(bounds::sinpi(x, x)), quadrant_of_half_turns(x))
        })
    }

    /// cos(π `self`).
    #[inline]
    pub fn cospi(self) -> Self {
        self.wave(HALF_TURNS, COSINE_PEAK, |x| {
            (Self::from_bounds(bounds::cospi(x, x)), quadrant_of_half_turns(x))
        })
    }

    /// The tangent.
    #[inline]
    pub fn tan(self) -> Self {
        if self.is_empty() {
            return self;
        }
        let arc = Arc::new(self, RADIANS, self.at_ends(|x| quadrant(x.sin_cos())));
        if arc.passes(1) || arc.passes(3) {
            return Self::ENTIRE;
        }
        Self::from_bounds(bounds::tan(self.lo, self.hi))
    }

    /// The range of a sine or cosine. `at` gives its enclosure at an angle, and that angle's quadrant.
    #[inline]
    fn wave(self, right_angle: f32, peak: u32, at: impl Fn(F) -> (Self, u32)) -> Self {
        if self.is_empty() {
            return self;
        }
        let [(start, first), (end, last)] = self.at_ends(at);
        Arc::new(self, right_angle, [first, last]).range(peak, [start, end])
    }
}

/// The quadrant of `x` π. Where the half of `x` or the difference rounds down, it passes no multiple of 1/2.
#[gpu_math(rounding = "rd")]
#[inline]
fn quadrant_of_half_turns<F: Float>(x: F) -> u32 {
    let turns = (x * F::from(0.5f32)).floor();
    let rest = x - turns - turns;
    let is_past = |start: f32| u32::from(rest >= F::from(start));
    is_past(0.5) + is_past(1.0) + is_past(1.5)
}

/// The signs of the sine and cosine, rounded down, give the quadrant exactly, however large the angle is.
#[gpu_math(rounding = "rd")]
#[inline]
fn quadrant<F: Float>((sin, cos): (F, F)) -> u32 {
    2 * u32::from(sin < F::ZERO) + u32::from((sin < F::ZERO) != (cos < F::ZERO))
}

/// An interval of angles, placed on the circle.
struct Arc {
    first_quadrant: u32,
    /// How many multiples of a right angle it passes, up to 4.
    crossings: u32,
}

#[gpu_math(rounding = "rd")]
impl Arc {
    /// The quadrants of the ends leave whole turns open, which a rough width settles.
    #[inline]
    fn new<F: Float>(
        Interval { lo, hi }: Interval<F>,
        right_angle: f32,
        [first_quadrant, last]: [u32; 2],
    ) -> Self {
        let least = (last + 4 - first_quadrant) % 4;
        // With `least` crossings it spans up to `least + 1` right angles, and with more, `least + 3` or more.
        let has_turn = hi - lo > F::from(right_angle * (least + 2) as f32);
        Self { first_quadrant, crossings: if has_turn { 4 } else { least } }
    }

    /// Whether it holds this many right angles, plus whole turns, past its start.
    #[inline]
    fn passes(&self, right_angles: u32) -> bool {
        (right_angles + 3 - self.first_quadrant) % 4 < self.crossings
    }

    /// The range of a sine or cosine that has these values at the ends, and 1 at `peak` right angles.
    #[inline]
    fn range<F: Float>(&self, peak: u32, [start, end]: [Interval<F>; 2]) -> Interval<F> {
        Interval {
            lo: if self.passes(peak + 2) { -F::ONE } else { start.lo.min(end.lo) },
            hi: if self.passes(peak) { F::ONE } else { start.hi.max(end.hi) },
        }
    }
}
