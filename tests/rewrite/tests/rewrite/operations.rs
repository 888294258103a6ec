//! Every way to write a float operation follows the policy.
//!
//! Each case is inexact, so `rd` and `ru` must give neighbours. An escape gives one value twice.

use std::hint::black_box;
use std::ops::{AddAssign, DivAssign, MulAssign, SubAssign};

use gpu_math::prelude::*;

/// Each body sees `one` and `three`, as f32 and then as f64, which `F` names.
macro_rules! brackets {
    ($($name:ident: |$one:pat_param, $three:pat_param| { $($body:tt)* })*) => {$(
        #[test]
        fn $name() {
            brackets!(@check f32, $one, $three, $($body)*);
            brackets!(@check f64, $one, $three, $($body)*);
        }
    )*};
    (@check $float:ty, $one:pat, $three:pat, $($body:tt)*) => {{
        type F = $float;
        #[gpu_math(rounding = "rd")]
        fn below($one: F, $three: F) -> F { $($body)* }
        #[gpu_math(rounding = "ru")]
        fn above($one: F, $three: F) -> F { $($body)* }
        #[gpu_math(policy = P)]
        fn under<P: Policy>($one: F, $three: F) -> F { $($body)* }

        let (one, three) = black_box((1.0, 3.0));
        assert_eq!(below(one, three).next_up(), above(one, three));
        assert_eq!(under::<Rd>(one, three), below(one, three));
        assert_eq!(under::<Ftz<Ru>>(one, three), above(one, three));
    }};
}

brackets! {
    add: |one, _| { one + 1e-30 }
    subtract: |one, _| { one - 1e-30 }
    multiply: |_, three| { three * (1.0 + F::EPSILON) }
    divide: |one, three| { one / three }
    compound_assignment: |mut one, three| { one /= three; one }
    assignment_method: |mut one, three| { one.div_assign(three); one }
    assignment_method_of_a_reference: |one, three| { let mut v = [one]; for x in &mut v { x.div_assign(&three) } v[0] }
    assignment_method_of_an_element: |one, _| { let mut v = vec![one]; v[black_box(0)].add_assign(1e-30); v[0] }
    assignment_method_of_a_guard: |one, _| { let cell = std::sync::Mutex::new(one); cell.lock().unwrap().sub_assign(1e-30); cell.into_inner().unwrap() }
    assignment_function: |_, mut three| { MulAssign::mul_assign(&mut three, 1.0 + F::EPSILON); three }
    assignment_function_as_a_value: |mut one, three| { let update: fn(&mut F, F) = DivAssign::div_assign; update(&mut one, three); one }
    reference_to_a_box: |_, three| { let boxed = &Box::new(three); boxed.sqrt() }
    assignment_to_an_element: |one, three| { let mut v = [one; 2]; v[black_box(1)] /= black_box(three); v[1] }
    assignment_to_a_field: |one, three| { let mut pair = (one, 0); pair.0 /= three; pair.0 }
    packed_field: |one, three| { #[repr(C, packed)] struct Packed(u8, F); let mut packed = Packed(0, one); packed.1 /= three; packed.1 }
    fields_that_are_not_copy: |mut one, three| { let pair = (&mut one, Box::new(three)); pair.0.atan2(pair.1.floor()) }
    lazy_static: |_, _| { static THREE: std::sync::LazyLock<F> = std::sync::LazyLock::new(|| 3.0); THREE.sqrt() }
    cell_guard: |_, three| { std::cell::RefCell::new(three).borrow().sqrt() }
    boxed_field: |_, three| { let pair = (0, Box::new(three)); pair.1.sqrt() }
    reference_operands: |one, three| { [one].iter().zip(&[three]).map(|(a, b)| a / b).next().unwrap() }
    integer_cast: |_, _| { black_box(u64::MAX - 1) as F }
    square_root: |_, three| { three.sqrt() }
    library_method: |one, _| { one.sin() }
    method_of_two_operands: |one, three| { one.atan2(three) }
    method_of_a_result: |one, three| { (one + three).ln() }
    path_call: |one, _| { F::exp(one) }
    sum: |one, _| { [one, 1e-30].iter().sum() }
    product: |_, three| { [three, 1.0 + F::EPSILON].into_iter().product::<F>() }
    macro_argument: |one, three| { vec![one / three; 2].pop().unwrap() }
    constant: |_, _| { const { 1.0 / 3.0 } }
    literal: |_, _| { lit!(0.1) }
}
