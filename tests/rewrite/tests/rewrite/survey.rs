//! A function is rewritten even if it holds only one thing to rewrite.

use std::hint::black_box;
use std::ops::AddAssign;

use gpu_math::f16;
use gpu_math::prelude::*;

const TINY: f32 = 1e-40;

/// Each body must give other bits under its policy than in plain Rust.
macro_rules! changes {
    ($($name:ident($($options:tt)*): |$x:ident = $value:tt| -> $result:ty { $($body:tt)* })*) => {$(
        #[test]
        #[allow(clippy::style, clippy::correctness)]
        fn $name() {
            fn plain($x: f32) -> $result { $($body)* }
            #[gpu_math($($options)*)]
            fn annotated($x: f32) -> $result { $($body)* }
            let x = black_box($value);
            assert_ne!(format!("{:?}", annotated(x)), format!("{:?}", plain(x)));
        }
    )*};
}

changes! {
    add(rounding = "ru"): |x = 1e-10| -> f32 { x + 1.0 }
    subtract(rounding = "rd"): |x = 1e-10| -> f32 { 1.0 - x }
    multiply(ftz): |x = TINY| -> f32 { x * 2.0 }
    divide(rounding = "rd"): |x = 1.0| -> f32 { x / 3.0 }
    assign(rounding = "ru"): |x = 1e-10| -> f32 { let mut y = x; y.add_assign(1.0); y }
    divide_fast(math = "fast"): |x = 2e38| -> f32 { x / 2e38 }
    remainder(ftz): |x = TINY| -> f32 { x % 1.0 }
    cast(ftz): |x = TINY| -> f64 { x as _ }
    widen(ftz): |x = TINY| -> f64 { f64::from(x) }
    less(ftz): |x = TINY| -> bool { 0.0 < x }
    greater(ftz): |x = TINY| -> bool { x > 0.0 }
    equal(ftz): |x = TINY| -> bool { x == 0.0 }
    unequal(ftz): |x = TINY| -> bool { x != 0.0 }
    sum(ftz): |x = TINY| -> f32 { [x].iter().sum() }
    product(ftz): |x = TINY| -> f32 { [x].iter().product() }
    method(): |x = 1.1| -> f32 { x.powi(100) }
}

#[test]
fn our_own_names_take_the_policy() {
    #[gpu_math]
    fn function(x: f32) -> f32 {
        math::expf(x)
    }
    #[gpu_math]
    fn constant() -> f32 {
        consts::pi()
    }
    #[gpu_math]
    fn literal() -> f32 {
        lit!(0.1)
    }
    #[gpu_math]
    fn conversion(x: f32) -> f16 {
        f16::from_f32(x)
    }
    let results = [function(0.0), constant(), literal(), conversion(0.5).to_f32()];
    assert_eq!(results, [1.0, std::f32::consts::PI, 0.1, 0.5]);
}
