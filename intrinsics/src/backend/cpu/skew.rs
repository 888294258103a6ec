//! Lets a test give the seeds any errors that the PTX manual allows a GPU.

extern crate std;

use core::cell::Cell;

use super::high_word;
use crate::policy::{Ftz, Rn};

/// The error of each seed. Those of f32 are shares, from -1 to 1, of the documented limit. They
/// flush subnormals, as the `.ftz` instructions do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Skew {
    /// `rcp.approx.f32` is within 1 ulp, which is taken to be from the nearest f32.
    pub recip: f64,
    /// `rsqrt.approx.f32` is within a relative 2^-22.9.
    pub rsqrt: f64,
    /// `lg2.approx.f32` is within 2^-22: absolute between 0.5 and 2, and relative elsewhere.
    pub log2: f64,
    /// `ex2.approx.f32` is within 2 ulp of the nearest f32.
    pub exp2: f64,
    /// The relative error of both f64 seeds, before their low word is cleared. It has no limit.
    pub wide: f64,
}

std::thread_local! {
    static CURRENT: Cell<Option<Skew>> = const { Cell::new(None) };
}

impl Skew {
    /// Each f32 seed at one end of its range or the other, in all 16 ways.
    pub fn extremes() -> impl Iterator<Item = Self> {
        (0..16).map(|signs| {
            let [recip, rsqrt, log2, exp2] =
                [1, 2, 4, 8].map(|bit| if signs & bit == 0 { 1.0 } else { -1.0 });
            Self { recip, rsqrt, log2, exp2, wide: 0.0 }
        })
    }

    /// A skew for each case of a test. The f32 seeds are at their limits in half of them. The f64
    /// seeds are within 2^-19 in half of them, often barely, and in the rest are anything at all.
    pub fn varied(case: u64) -> Self {
        const GARBAGE: [f64; 8] = [-1.0, -2.0, 1.0, -0.5, 1e9, 1e300, f64::INFINITY, f64::NAN];
        let mixed = (case ^ case >> 7).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let [recip, rsqrt, log2, exp2, share, kind, choice, _] =
            mixed.to_be_bytes().map(|byte| f64::from(byte as i8) / 128.0);
        let at_limit = |share: f64| if kind < 0.0 { 1f64.copysign(share) } else { share };
        let wide = match (8.0 * choice.abs()) as usize {
            0..4 => 1.25 * libm::exp2(-19.0) * share,
            4..6 => share * libm::exp2(-15.0),
            6 => libm::exp2(-16.0 * share.abs()).copysign(share),
            _ => GARBAGE[(7.99 * share.abs()) as usize],
        };
        let [recip, rsqrt, log2, exp2] = [recip, rsqrt, log2, exp2].map(at_limit);
        Self { recip, rsqrt, log2, exp2, wide }
    }

    /// Runs `work` with these errors in every seed of this thread, and with the GPU's choice of seeds.
    pub fn apply<R>(self, work: impl FnOnce() -> R) -> R {
        let earlier = CURRENT.replace(Some(self));
        let result = work();
        CURRENT.set(earlier);
        result
    }

    pub(super) fn current() -> Option<Self> {
        CURRENT.get()
    }

    pub(super) fn recip(self, x: f32) -> f32 {
        off_by_ulps(1.0 / operand(x), self.recip)
    }

    pub(super) fn rsqrt(self, x: f32) -> f32 {
        let truth = 1.0 / libm::sqrt(operand(x));
        off_by(truth, self.rsqrt * libm::exp2(-22.9) * truth)
    }

    pub(super) fn log2(self, x: f32) -> f32 {
        let truth = libm::log2(operand(x));
        off_by(truth, self.log2 * libm::exp2(-22.0) * truth.abs().max(1.0))
    }

    pub(super) fn exp2(self, x: f32) -> f32 {
        off_by_ulps(libm::exp2(operand(x)), 2.0 * self.exp2)
    }

    /// Zeros, infinities and NaN are documented, and so stay.
    pub(super) fn wide(self, truth: f64) -> f64 {
        high_word(if truth.is_normal() { truth * (1.0 + self.wide) } else { truth })
    }
}

fn flush(x: f32) -> f32 {
    crate::ops::flush::<Ftz<Rn>, f32>(x)
}

fn operand(x: f32) -> f64 {
    flush(x).into()
}

fn off_by_ulps(truth: f64, ulps: f64) -> f32 {
    let nearest = truth as f32;
    let step = if nearest.is_normal() { libm::round(ulps) as i32 } else { 0 };
    flush(f32::from_bits(nearest.to_bits().wrapping_add_signed(step)))
}

/// The f32 that is furthest toward `truth` + `error` and not beyond it, or else the nearest.
fn off_by(truth: f64, error: f64) -> f32 {
    if !truth.is_finite() {
        return truth as f32;
    }
    let (limit, nearest) = (truth + error, truth as f32);
    match limit as f32 {
        x if error > 0.0 && f64::from(x) > limit => x.next_down().max(nearest),
        x if error < 0.0 && f64::from(x) < limit => x.next_up().min(nearest),
        x => x,
    }
}
