//! Exact sums and the device-wide algorithms, beside libraries that are inexact or not reproducible.

pub mod cpu;
pub mod gpu;

use fastrand::Rng;

/// A kind of data: its name, and the number of binades that its terms are spread over.
type Kind = (&'static str, Option<i32>);

const SIXTY_BINADES: Kind = ("60 binades", Some(60));
const KINDS: [Kind; 4] = [
    ("1 binade", Some(1)),
    SIXTY_BINADES,
    ("every binade", Some(i32::MAX)),
    ("half zeros, whole", None),
];

/// Terms of both signs for a type whose numbers are below 2^`limit`.
fn terms(len: usize, (_, binades): Kind, limit: i32, seed: u64) -> Vec<f64> {
    let mut rng = Rng::with_seed(seed);
    let mut term = || match binades.map(|count| count.min(2 * limit - 2)) {
        Some(count) => {
            let exponent = rng.i32(0..count) - count / 2;
            (1.0 + 0.99 * rng.f64()) * 2f64.powi(exponent) * [1.0, -1.0][rng.usize(..2)]
        }
        None => rng.i32(-8..8).max(0).into(),
    };
    (0..len).map(|_| term()).collect()
}
