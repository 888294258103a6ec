//! Arguments for the unit tests of the first tiers.

/// The number of inputs of each kind. It is a prime, so no bit pattern is favoured.
pub const SAMPLES: u32 = if cfg!(debug_assertions) { 4001 } else { 200_003 };

/// A sequence that fills `range` evenly. Each `stream` is independent of the others.
pub fn spread(i: u32, stream: u8, (from, to): (f64, f64)) -> f64 {
    from + (to - from) * (f64::from(i) * f64::from(stream).sqrt()).fract()
}
