//! Which policy holds where.

use std::hint::black_box;

use gpu_math::prelude::*;

/// The f32 neighbours of 1/3. The nearest is the upper one.
const BELOW: f32 = 0.333_333_3;
const ABOVE: f32 = 0.333_333_34;

fn one() -> f32 {
    black_box(1.0)
}

#[gpu_math(rounding = "rd")]
mod module {
    use super::{gpu_math, one};

    pub const CONSTANT: f32 = 1.0 / 3.0;
    pub static STATIC: f32 = 1.0 / 3.0;

    pub trait Third {
        const DEFAULT: f32 = 1.0 / 3.0;

        fn by_default() -> f32 {
            one() / 3.0
        }
    }

    impl Third for () {}

    pub mod inner {
        pub fn inherited() -> f32 {
            fn nested() -> f32 {
                super::one() / 3.0
            }
            nested()
        }
    }

    #[gpu_math(rounding = "ru")]
    pub fn own() -> f32 {
        one() / 3.0
    }

    #[cfg_attr(test, gpu_math(rounding = "ru"))]
    pub fn own_by_condition() -> f32 {
        one() / 3.0
    }

    #[cfg_attr(not(test), gpu_math(rounding = "ru"))]
    pub fn inherited_by_condition() -> f32 {
        one() / 3.0
    }
}

#[test]
fn a_module_gives_its_policy_to_every_item() {
    use module::*;
    let results = [CONSTANT, STATIC, <()>::DEFAULT, <()>::by_default(), inner::inherited()];
    assert_eq!(results, [BELOW; 5]);
    assert_eq!([own(), own_by_condition(), inherited_by_condition()], [ABOVE, ABOVE, BELOW]);
}

#[test]
fn impls_traits_and_their_methods() {
    struct Under<P>(P);

    #[gpu_math(policy = P)]
    impl<P: Policy> Under<P> {
        const THIRD: f32 = 1.0 / 3.0;

        fn third() -> f32 {
            one() / 3.0
        }

        #[gpu_math(policy = P::Opposite)]
        fn opposite() -> f32 {
            // An inner item cannot name `P`, and must still compile.
            const DIVISOR: u8 = (u32::BITS + u16::BITS) as u8 / 16;
            one() / f32::from(DIVISOR)
        }
    }

    trait Divide {
        #[gpu_math(rounding = "rd")]
        fn divide(&self) -> f32 {
            one() / 3.0
        }
    }
    impl Divide for () {}

    assert_eq!([Under::<Rd>::THIRD, Under::<Rd>::third(), Under::<Ru>::opposite()], [BELOW; 3]);
    assert_eq!([Under::<Ru>::THIRD, Under::<Ru>::third(), Under::<Rd>::opposite()], [ABOVE; 3]);
    assert_eq!(().divide(), BELOW);
}

#[test]
#[gpu_math(rounding = "ru")]
fn blocks_and_statements_take_attributes() {
    let mut results = Vec::new();
    #[gpu_math(rounding = "rd")]
    {
        results.push(one() / 3.0);
    }
    #[gpu_math(rounding = "rd")]
    for divisor in black_box([3.0]) {
        results.push(one() / divisor);
    }
    #[gpu_math(rounding = "rd")]
    let bound = one() / 3.0;
    #[cfg(not(test))]
    results.push(one() / 3.0);
    results.extend([bound, one() / 3.0]);
    assert_eq!(results, [BELOW, BELOW, BELOW, ABOVE]);
}

#[test]
fn policy_is_lexical() {
    #[gpu_math(rounding = "ru")]
    fn call(task: impl Fn() -> f32) -> [f32; 2] {
        [task(), one() / 3.0]
    }
    #[gpu_math(rounding = "rd")]
    fn caller() -> [f32; 2] {
        call(|| one() / 3.0)
    }
    assert_eq!(caller(), [BELOW, ABOVE]);
}

#[test]
fn round_works_without_an_attribute() {
    const LITERALS: f32 = round!(rd, 1.0 / 3.0);
    const NAMES: f32 = round!(rd, const { LITERALS / LITERALS / 3.0 });
    let block = round!(rd, {
        let three = one() + 2.0;
        one() / three
    });
    assert_eq!([LITERALS, NAMES, block, round!(rd, one() / 3.0)], [BELOW; 4]);
    assert_eq!(round!(rd, [round!(ru, one() / 3.0), one() / 3.0]), [ABOVE, BELOW]);
}

#[test]
fn round_keeps_ftz_and_contract() {
    #[gpu_math(rounding = "rd", ftz, contract)]
    fn inside(tiny: f32) -> [f32; 3] {
        [round!(ru, 1.0 + tiny), round!(rz, ABOVE * 3.0 - 1.0), round!(ru, one() / 3.0)]
    }
    #[gpu_math(policy = P)]
    fn generic<P: Policy>(tiny: f32) -> f32 {
        round!(ru, 1.0 + tiny)
    }
    assert_eq!(inside(1e-40), [1.0, 0.25 * f32::EPSILON, ABOVE]);
    assert_eq!([generic::<Ftz<Rd>>(1e-40), generic::<Rd>(1e-40)], [1.0, 1f32.next_up()]);
}

#[test]
#[gpu_math(rounding = "rd")]
fn plain_changes_no_result() {
    #[gpu_math(rounding = "rn")]
    fn nearest() -> f32 {
        one() / 3.0
    }
    assert_eq!(plain!([one() / 3.0, nearest()]), [BELOW, ABOVE]);
}

#[test]
fn plain_alone_rewrites_nothing() {
    let (x, n) = black_box((1.1f32, 100));
    assert_ne!(x.powi(n), round!(rn, x.powi(n)));
    assert_eq!(plain!(x.powi(n)), x.powi(n));
}

#[test]
#[gpu_math(rounding = "rd")]
fn thread_locals_take_the_policy() {
    thread_local!(static COMPUTED: f32 = one() / 3.0);
    thread_local! {
        static CONSTANT: f32 = const { 1.0 / 3.0 };
    }
    assert_eq!([COMPUTED.with(|x| *x), CONSTANT.with(|x| *x)], [BELOW; 2]);
}

#[test]
fn exact_constants_may_stand_in_a_generic_function() {
    #[gpu_math(policy = P)]
    fn constants<P: Policy>() -> ([[f32; 2]; 1], f32) {
        const EXACT: [[f32; 2]; 1] = [[1.0 / 4.0, 0.5 - 0.25]];
        (EXACT, const { 1.0 / 3.0 })
    }
    assert_eq!(constants::<Rd>(), ([[0.25, 0.25]], BELOW));
}

#[test]
#[gpu_math(rounding = "rd")]
fn a_macro_body_is_outside_the_policy() {
    macro_rules! third {
        ($x:expr) => {
            $x / 3.0
        };
    }
    assert_eq!(third!(one()), ABOVE);
}

#[test]
fn a_macro_that_annotates_keeps_precedence() {
    macro_rules! scaled {
        ($sum:expr) => {{
            #[gpu_math(rounding = "rd")]
            fn scaled() -> f32 {
                one() / $sum
            }
            scaled()
        }};
    }
    assert_eq!(scaled!(one() + 2.0), BELOW);

    macro_rules! untouched {
        ($sum:expr) => {{
            #[gpu_math]
            fn untouched() -> f32 {
                #![allow(unused_variables)]
                one() / $sum
            }
            untouched()
        }};
    }
    assert_eq!(untouched!(one() + 2.0), ABOVE);
}

#[test]
#[gpu_math(rounding = "rd")]
fn library_functions_take_the_policy() {
    let e =
        [math::expf(one()), gpu_math::math::expf(one()), [one()].map(math::expf)[0], consts::e()];
    assert_eq!(e, [2.718_281_7; 4]);
    assert_eq!(round!(ru, math::expf(one())), e[0].next_up());
    assert_eq!(round!(ru, consts::f64::e()), consts::f64::e().next_up());
}

#[test]
fn a_module_may_be_named_gpu_math() {
    mod gpu_math {}
    #[::gpu_math::gpu_math(policy = P)]
    fn third<P: Policy>(x: f32, mut bits: u32) -> (f32, u32) {
        bits |= bits * bits;
        (x / 3.0, bits)
    }
    assert_eq!(third::<Rd>(1.0, 3), (0.333_333_3, 11));
}
