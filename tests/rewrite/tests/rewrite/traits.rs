//! Generic code over the real `num-traits` and `cuda_std`, and over our own `Float`.

use std::ops::{Add, Div};

use gpu_math::prelude::*;

/// Each body is inexact for 3, so `rd` and `ru` must give neighbours, in f32 and in f64.
macro_rules! brackets {
    ($($name:ident<$t:ident: [$($bounds:tt)*]>($x:ident) { $($body:tt)* })*) => {$(
        #[test]
        fn $name() {
            #[gpu_math(policy = P)]
            fn under<P: Policy, $t: $($bounds)*>($x: $t) -> $t { $($body)* }
            assert_eq!(under::<Rd, f32>(3.0).next_up(), under::<Ru, f32>(3.0));
            assert_eq!(under::<Rd, f64>(3.0).next_up(), under::<Ru, f64>(3.0));
        }
    )*};
}

trait Scalar: num_traits::Float + num_traits::NumAssign {}
impl<T: num_traits::Float + num_traits::NumAssign> Scalar for T {}

brackets! {
    num_traits_operator<T: [num_traits::Float]>(x) { T::one() / x }
    num_traits_method<T: [num_traits::Float]>(x) { x.sin() }
    num_traits_path<T: [num_traits::Float]>(x) { T::ln(x) }
    num_traits_trait_path<T: [num_traits::Float]>(x) { num_traits::Float::exp(x) }
    num_traits_function_value<T: [num_traits::Float]>(x) { [x].map(T::sqrt)[0] }
    num_traits_references<T: [num_traits::Float]>(x) { [&x].iter().map(|x| x.cbrt()).next().unwrap() }
    num_traits_sum<T: [num_traits::Float + std::iter::Sum]>(x) { [x, T::min_positive_value()].into_iter().sum() }
    num_traits_real<T: [num_traits::real::Real]>(x) { x.atan() }
    num_traits_core<T: [num_traits::float::FloatCore]>(x) { x.recip() }
    num_traits_both<T: [num_traits::Float + num_traits::float::FloatCore]>(x) { x.sqrt() }
    own_supertrait<T: [Scalar]>(x) { let mut y = x.floor(); y /= x * x; y }
    operator_bounds<T: [Copy + Add<Output = T> + Div<Output = T>]>(x) { x.div(x.add(x) + x) }
    operator_behind_a_reference<T: [Copy + Add<Output = T> + Div<Output = T>]>(x) { let r = &x; r.div(x + x + x) }
    operator_behind_two<T: [Copy + Add<Output = T> + Div<Output = T>]>(x) { let r = &&x; r.div(x + x + x) }
    method_behind_two<T: [num_traits::Float]>(x) { let r = &&x; r.cbrt() }
    gpu_float_method<T: [cuda_std::GpuFloat]>(x) { x.hypot(x) }
    gpu_float_path<T: [cuda_std::GpuFloat]>(x) { <T as cuda_std::GpuFloat>::tanh(x) }
    float_ext<T: [cuda_std::FloatExt]>(x) { x.error_function() }
    own_float_method<T: [gpu_math::Float]>(x) { x.log(x + x) }
    own_float_path<T: [gpu_math::Float]>(x) { T::exp(x) }
    own_float_operator<T: [gpu_math::Float]>(x) { T::ONE / x }
}

#[test]
fn a_method_sees_the_parameters_of_its_impl() {
    struct Pair<T>([T; 2]);

    impl<T: num_traits::Float> Pair<T> {
        #[gpu_math(policy = P)]
        fn roots<P: Policy>(&self) -> [T; 2] {
            [self.0[0].sqrt(), self.0.map(T::sqrt)[1]]
        }
    }
    let pair = Pair([2f32, 3.0]);
    assert_eq!(pair.roots::<Rd>().map(f32::next_up), pair.roots::<Ru>());
}

#[test]
fn other_types_keep_their_arithmetic() {
    #[gpu_math(rounding = "ru", ftz, contract)]
    fn blend<T: num_traits::Num + num_traits::Signed + Copy>(x: T, y: T) -> T {
        (x * y + x / y).abs()
    }
    assert_eq!((blend(-7i32, 2), blend(-7i64, 2)), (17, 17));
}

#[test]
#[gpu_math(rounding = "ru")]
fn cuda_std_vectors_keep_their_methods() {
    let v = cuda_std::vek::Vec2::new(3f32, 4.0);
    assert_eq!((v * v).sqrt().sum(), 7.0);
}

#[test]
fn cuda_std_has_bessel_functions_of_both_widths() {
    #[gpu_math(rounding = "ru")]
    fn bessel<T: cuda_std::FloatExt + Copy>(x: T) -> [T; 2] {
        [x.j0(), x.yn(3)]
    }
    assert_eq!(bessel(0.5f32), [math::j0f::<Ru>(0.5), math::ynf::<Ru>(3, 0.5)]);
    assert_eq!(bessel(0.5f64), [math::j0::<Ru>(0.5), math::yn::<Ru>(3, 0.5)]);
}

#[test]
#[gpu_math]
fn cuda_std_saturates() {
    use cuda_std::FloatExt;
    let saturated = [f64::NAN, -0.0, 0.25, 3.0].map(|x| x.saturate().to_bits());
    assert_eq!(saturated, [0.0, 0.0, 0.25, 1.0].map(f64::to_bits));
}
