//! Conversions to `f16` and `bf16`.

use gpu_math::prelude::*;
use gpu_math::{bf16, f16};

#[test]
fn conversions_take_the_policy() {
    #[gpu_math(policy = P)]
    fn tenths<P: Policy>() -> [u16; 5] {
        let tenth = 0.1;
        [
            f16::from_f32(tenth).to_bits(),
            gpu_math::f16::from_f64(0.1).to_bits(),
            [tenth].map(f16::from_f32)[0].to_bits(),
            bf16::from_f32(0.05 + 0.05).to_bits(),
            bf16::from_f64::<Rz>(0.1).to_bits(),
        ]
    }
    assert_eq!(tenths::<Rd>(), [0x2e66, 0x2e66, 0x2e66, 0x3dcc, 0x3dcc]);
    assert_eq!(tenths::<Ru>(), [0x2e67, 0x2e67, 0x2e67, 0x3dcd, 0x3dcc]);
}

#[test]
#[gpu_math(rounding = "ru")]
fn the_half_crate_keeps_its_own_conversions() {
    use half::f16;
    assert_eq!(
        [f16::from_f32(0.1), [0.1].map(half::f16::from_f64)[0]].map(f16::to_bits),
        [0x2e66; 2]
    );
}

#[test]
fn every_number_converts_to_and_from_the_half_crate() {
    macro_rules! check {
        ($($name:ident)*) => {$(
            for theirs in (0..=u16::MAX).map(half::$name::from_bits) {
                let ours = $name::from(theirs);
                assert_eq!(half::$name::from(ours).to_bits(), theirs.to_bits());
                assert!(theirs.is_nan() || ours.to_f64().to_bits() == theirs.to_f64().to_bits());
            }
        )*};
    }
    check!(f16 bf16);
}
