//! `ftz`, `contract` and `math`.

use std::cmp::Ordering;
use std::hint::black_box;

use gpu_math::prelude::*;
use gpu_math::{fast, intrinsics};

const TINY: f32 = 1e-40;

#[test]
fn ftz_flushes_operands_and_results() {
    #[gpu_math(ftz)]
    fn results(x: f32) -> [f32; 9] {
        let mut assigned = x;
        assigned *= 1e30;
        let widened = [x as f64 as f32, (f64::from(x) * 1e30) as f32];
        let small = f32::MIN_POSITIVE / 2.0;
        [x + x, x % 1.0, assigned, x.abs(), x.ceil(), x.sqrt(), small, widened[0], widened[1]]
    }
    assert_eq!(results(TINY).map(f32::to_bits), [0; 9]);
}

#[test]
fn ftz_keeps_the_sign() {
    #[gpu_math(ftz)]
    fn results(x: f32) -> [f32; 3] {
        [-x, x * -1.5, (x as f64 * -1.0 - 1e-40) as f32]
    }
    assert_eq!(results(TINY).map(f32::to_bits), [(-0f32).to_bits(); 3]);
}

#[test]
fn ftz_compares_subnormals_as_zero() {
    #[gpu_math(policy = P)]
    fn is_zero<P: Policy>(x: f32) -> [bool; 9] {
        let (zero, pair) = (0f32, (x, &x));
        let order = x.partial_cmp(&zero) == Some(Ordering::Equal);
        let is_above = x > zero;
        [
            x == 0.0,
            x <= zero,
            zero >= pair.0,
            !is_above,
            pair.1 == &zero,
            x.eq(&zero),
            order,
            x.le(&0.0),
            !x.ne(&0.0),
        ]
    }
    assert_eq!(is_zero::<Ftz<Rn>>(TINY), [true; 9]);
    assert_eq!(is_zero::<Rn>(TINY), [false; 9]);
}

#[test]
fn ftz_flushes_the_literal_of_a_comparison() {
    #[gpu_math(policy = P)]
    fn results<P: Policy>(x: f32, wide: f64) -> [bool; 5] {
        [x == 2e-40, -3e-40 >= x, x >= 1.1e-38, x < 1.2e-38, wide == 2e-40]
    }
    assert_eq!(results::<Ftz<Rn>>(TINY, 1e-40), [true, true, true, true, false]);
    assert_eq!(results::<Rn>(TINY, 1e-40), [false, false, false, true, false]);
}

#[test]
fn ftz_leaves_f64_moves_and_bits_alone() {
    #[gpu_math(ftz)]
    fn untouched(x: f32, y: f64) -> (f32, f32, bool, f64, bool) {
        (x, x.copysign(-1.0), x.is_subnormal(), y + y, y > 0.0)
    }
    assert_eq!(untouched(TINY, 1e-320), (TINY, -TINY, true, 2e-320, true));
}

/// These compare inside core's own code, which the audit reports.
#[test]
fn ftz_does_not_reach_into_patterns_or_other_types() {
    #[gpu_math(ftz)]
    fn is_zero(x: f32) -> [bool; 3] {
        [Some(x) == Some(0.0), [x] == [0.0], matches!(x, 0.0)]
    }
    assert_eq!(is_zero(TINY), [false; 3]);
}

/// (1 + 2^-12)^2 = `ROUNDED` + 2^-24, so the last term shows whether a product was rounded.
const FACTOR: f32 = 1.0 + 1.0 / 4096.0;
const ROUNDED: f32 = 1.0 + 1.0 / 2048.0;
const LOST: f32 = 1.0 / 16_777_216.0;

#[test]
fn contract_fuses_every_variant() {
    #[gpu_math(contract)]
    fn variants(a: f32, c: f32) -> [f32; 9] {
        let (mut added, mut subtracted) = (-c, [c]);
        added += a * a;
        subtracted[black_box(0)] -= a * black_box(a);
        let by_reference = [a].iter().map(|a| a * a - c).sum();
        let constant = const { FACTOR * FACTOR - ROUNDED };
        [
            a * a - c,
            -c + (a * a),
            -(c - a * a),
            -(-(a * a) + c),
            a * a + -c,
            added,
            -subtracted[0],
            by_reference,
            constant,
        ]
    }
    assert_eq!(variants(FACTOR, ROUNDED), [LOST; 9]);
}

#[test]
#[gpu_math(contract)]
fn contract_fuses_the_left_product_first() {
    let (a, b) = black_box((FACTOR, FACTOR));
    assert_eq!(a * a - b * b, LOST);
    assert_eq!(0.0 + a * a - b * b, -LOST);
}

#[test]
fn nothing_else_is_fused() {
    #[gpu_math(contract)]
    fn across_statements(a: f32, c: f32) -> f32 {
        let product = a * a;
        product - c
    }
    #[gpu_math(rounding = "rz")]
    fn without_contract(a: f32, c: f32) -> f32 {
        a * a - c
    }
    assert_eq!([across_statements, without_contract].map(|f| f(FACTOR, ROUNDED)), [0.0; 2]);
}

#[test]
fn fast_replaces_f32_functions_and_division() {
    #[gpu_math(math = "fast")]
    fn approximate(x: f32) -> [f32; 5] {
        let mut quotient = 1e38;
        quotient /= x;
        [
            (x / 1e37).exp(),
            math::expf(x / 1e37),
            [x / 1e37].map(math::expf)[0],
            1e38 / (x * 2.0),
            quotient,
        ]
    }
    // Above 2^126 the fast quotient is zero.
    let x = 8e37;
    let power = fast::exp::<Rn>(fast::div::<Rn>(x, 1e37));
    assert_ne!(power, math::expf::<Rn>(fast::div::<Rn>(x, 1e37)));
    assert_eq!(approximate(x)[..4], [power, power, power, 0.0]);
    assert_eq!(approximate(2.0 * x)[4], 0.0);
}

#[test]
#[gpu_math(math = "fast")]
fn fast_leaves_f64_and_round_exact() {
    let (single, double) = black_box((2e38f32, 2e38f64));
    assert_eq!(double / double, 1.0);
    assert_eq!(round!(rn, single / single), 1.0);
}

#[test]
#[gpu_math(math = "cuda", ftz)]
fn cuda_is_exact_on_the_cpu() {
    let (x, wide) = black_box((0.7f32, 0.7f64));
    let exact = round!(rn, (x.sin(), wide.sin_cos(), x.powi(9), math::jnf(2, x), x.log(3.0)));
    assert_eq!((x.sin(), wide.sin_cos(), x.powi(9), math::jnf(2, x), x.log(3.0)), exact);
    assert_eq!(math::normf(&[3.0, 4.0]), 5.0);
    assert_eq!(black_box(TINY).sin().to_bits(), 0);
    assert_eq!(round!(rd, x.exp()).next_up(), round!(ru, math::expf(x)));
}

#[test]
#[gpu_math(rounding = "rd", ftz)]
fn intrinsics_ignore_the_surrounding_policy() {
    assert_eq!(intrinsics::fadd_ru(1.0, TINY), 1f32.next_up());
    assert_eq!(math::expf::<Ru>(TINY), 1f32.next_up());
}
