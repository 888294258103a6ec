//! The first tier of the f64 functions.

mod guess;

pub use guess::Guess;

macro_rules! declined {
    ($($name:ident)*) => {$(
        #[inline(always)]
        pub fn $name<A>(_: A) -> Guess {
            Guess::NONE
        }
    )*};
}

declined!(sin cos tan sinpi cospi to_degrees to_radians asin acos atan atan2 exp exp2 exp10 expm1 sinh cosh tanh log log2 log10 log1p log_base asinh acosh atanh pow rsqrt cbrt hypot erf erfc tgamma lgamma far_sin far_cos far_tan far_asinh far_acosh small_atanh negative_pow negative_tgamma negative_lgamma);
