//! The quick paths run only on a GPU, but are plain Rust, so the CPU can sample them.

use crate::math::{self, quick};
use crate::policy::{Ftz, Rd, Rn, Ru, Rz};

/// The number of inputs for each function and policy. It is a prime, so no bit pattern is favoured.
const SAMPLES: u32 = if cfg!(debug_assertions) { 4001 } else { 20_000_003 };

/// Checks that `quick` agrees with `wide` where it answers, and answers nearly all of `typical`.
fn check(quick: impl Fn(f32) -> Option<f32>, wide: impl Fn(f32) -> f32, typical: (f32, f32)) {
    let answers = |x: f32| {
        let Some(result) = quick(x) else { return false };
        assert_eq!(result.to_bits(), wide(x).to_bits(), "at {x:e} ({:#x})", x.to_bits());
        true
    };
    let special = [0.0, 1.0, 2.0, f32::MIN_POSITIVE / 2.0, f32::MAX, f32::INFINITY, f32::NAN];
    let spread = (0..SAMPLES).map(|i| f32::from_bits(i * (u32::MAX / SAMPLES)));
    for x in special.into_iter().flat_map(|x| [x, -x]).chain(spread) {
        answers(x);
    }
    let (from, to) = (f64::from(typical.0), f64::from(typical.1));
    let inputs = (0..SAMPLES).map(|i| from + (to - from) * f64::from(i) / f64::from(SAMPLES));
    let declined = inputs.filter(|&x| !answers(x as f32)).count() as u32;
    assert!(declined < SAMPLES / 128, "declined {declined} of {SAMPLES} typical inputs");
}

macro_rules! tests {
    ($($quick:ident = $wide:ident on $typical:expr;)*) => {$(
        #[test]
        fn $quick() {
            check(quick::$quick::<Rn>, math::$wide::<Rn>, $typical);
            check(quick::$quick::<Ftz<Rz>>, math::$wide::<Ftz<Rz>>, $typical);
            check(quick::$quick::<Ftz<Ru>>, math::$wide::<Ftz<Ru>>, $typical);
            check(quick::$quick::<Rd>, math::$wide::<Rd>, $typical);
        }
    )*};
}

tests! {
    sin = sinf on (-10.0, 10.0);
    cos = cosf on (-10.0, 10.0);
    exp = expf on (-20.0, 20.0);
    ln = logf on (0.5, 2.0);
    rsqrt = rsqrtf on (0.01, 100.0);
}
