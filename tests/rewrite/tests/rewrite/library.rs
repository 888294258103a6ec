//! The functions of `math` and of `math::generic`, named by their paths in annotated code.

use gpu_math::prelude::*;
use gpu_math::{Float, fast};

/// Below and above erf(1/2) = 0.52049987781304653768...
const ERF: [f64; 2] = [0.5204998778130465, 0.5204998778130466];

#[test]
fn f64_functions_take_the_surrounding_policy() {
    #[gpu_math(policy = P)]
    fn each_way<P: Policy>(x: f64) -> [f64; 4] {
        const CONSTANT: fn(f64) -> f64 = math::floor;
        [math::erf(x), gpu_math::math::erf(x), [x].map(math::erf)[0], math::erf(CONSTANT(x) + 0.5)]
    }
    assert_eq!(ERF[0].next_up(), ERF[1]);
    assert_eq!([each_way::<Rd>(0.5), each_way::<Ru>(0.5)], ERF.map(|it| [it; 4]));
    assert_eq!(round!(ru, math::erf::<Rd>(0.5)), ERF[0]);
    assert_eq!(round!(ru, math::norm(&[1.0, 1.0])), round!(ru, 2f64.sqrt()));
}

#[test]
fn generic_code_reaches_every_function() {
    #[gpu_math(policy = P)]
    fn erf<P: Policy, F: Float>(x: F) -> [F; 2] {
        [math::generic::erf(x), [x].map(gpu_math::math::generic::erf)[0]]
    }
    assert_eq!([erf::<Rd, f64>(0.5), erf::<Ru, f64>(0.5)], ERF.map(|it| [it; 2]));
    assert_eq!(erf::<Rd, f32>(0.5), [round!(rd, ERF[0] as f32); 2]);
    assert_eq!(erf::<Ru, f32>(0.5), [round!(ru, ERF[1] as f32); 2]);
}

#[test]
fn the_fast_library_replaces_only_f32() {
    #[gpu_math(math = "fast")]
    fn both<F: Float>(x: F, wide: f64) -> (F, (F, F), f64) {
        (math::generic::exp(x), math::generic::sincos(x), math::exp(wide))
    }
    let exact = math::exp::<Rn>(50.3);
    assert_ne!(fast::exp::<Rn>(50.3), math::expf::<Rn>(50.3));
    assert_eq!(both(50.3f32, 50.3), (fast::exp::<Rn>(50.3), fast::sin_cos::<Rn>(50.3), exact));
    assert_eq!(both(50.3f64, 50.3), (exact, math::sincos::<Rn>(50.3), exact));
}

#[test]
fn on_the_cpu_the_cuda_library_is_the_exact_one() {
    #[gpu_math(math = "cuda")]
    fn both<F: Float>(x: F, wide: f64) -> (F, F, f64, f64) {
        let length = math::generic::norm(&[x, x]);
        (math::generic::jn(2, x), length, math::y0(wide), math::floor(wide))
    }
    let y0 = math::y0::<Rn>(1.5);
    assert_eq!(both(1f32, 1.5), (math::jnf::<Rn>(2, 1.0), 2f32.sqrt(), y0, 1.0));
    assert_eq!(both(1f64, 1.5), (math::jn::<Rn>(2, 1.0), 2f64.sqrt(), y0, 1.0));
}

mod own_module {
    use gpu_math::gpu_math;

    mod math {
        pub fn exp(x: f64) -> f64 {
            x
        }

        pub fn norm<T>(_: T, text: &str) -> usize {
            text.len()
        }

        pub const fn floor(n: u8) -> u8 {
            n
        }
    }

    #[test]
    #[gpu_math(rounding = "ru")]
    fn a_namesake_stays_the_users() {
        const FOUR: u8 = math::floor(4);
        assert_eq!([math::exp(3.0), [3.0].map(math::exp)[0]], [3.0; 2]);
        assert_eq!((math::norm((), &String::from("ab")), FOUR), (2, 4));
    }

    #[test]
    #[gpu_math(math = "cuda")]
    fn also_under_another_library() {
        assert_eq!(math::exp(3.0), 3.0);
    }
}
