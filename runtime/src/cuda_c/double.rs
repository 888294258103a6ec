//! The f64 functions of CUDA that Rust has no method for. They round to nearest.

use crate::math::methods;
use crate::policy::Rn;

macro_rules! inexact {
    ($($name:ident = $method:ident;)*) => {
        $(
            #[doc = concat!("CUDA's `", stringify!($name), "`, within 1 ulp.")]
            #[inline]
            pub fn $name(x: f64) -> f64 {
                methods::$method::<Rn, f64>(x)
            }
        )*

        /// The same functions from NVIDIA's libdevice, as `math = "cuda"` gives the methods.
        pub mod cuda {
            $(
                #[doc = concat!("On a GPU, the bits of nvcc's `", stringify!($name), "`.")]
                #[inline]
                pub fn $name(x: f64) -> f64 {
                    // SAFETY: libdevice defines it as a pure function of these types.
                    #[cfg(gpu_math_device)]
                    unsafe extern "C" {
                        #[link_name = concat!(gpu_math_protocol::symbol!(libdevice), stringify!($name))]
                        safe fn $name(x: f64) -> f64;
                    }
                    #[cfg(not(gpu_math_device))]
                    use super::$name;
                    $name(x)
                }
            )*

            /// [`sinpi`] and [`cospi`].
            #[inline]
            pub fn sincospi(x: f64) -> (f64, f64) {
                (sinpi(x), cospi(x))
            }
        }
    };
}

inexact! {
    rsqrt = rsqrt;
    rcbrt = rcbrt;
    exp10 = exp10;
    sinpi = sinpi;
    cospi = cospi;
    erf = error_function;
    erfc = complementary_error_function;
    erfcx = scaled_complementary_error_function;
    erfinv = inv_error_function;
    erfcinv = inv_complementary_error_function;
    normcdf = norm_cdf;
    normcdfinv = inv_norm_cdf;
    tgamma = gamma;
    lgamma = log_gamma;
}

macro_rules! functions {
    ($($name:ident $operands:tt -> $result:ty = $body:expr;)*) => {$(
        #[doc = concat!("CUDA's `", stringify!($name), "`.")]
        #[inline]
        pub fn $name $operands -> $result {
            $body
        }
    )*};
}

functions! {
    sincospi(x: f64) -> (f64, f64) = methods::sincospi::<Rn, f64>(x);
    fdim(x: f64, y: f64) -> f64 = methods::abs_sub::<Rn, f64>(x, y);
    ldexp(x: f64, n: i32) -> f64 = methods::ldexp::<Rn, f64>(x, n);
    scalbn(x: f64, n: i32) -> f64 = ldexp(x, n);
    scalbln(x: f64, n: i64) -> f64 = ldexp(x, n.max(i32::MIN.into()).min(i32::MAX.into()) as i32);
    frexp(x: f64) -> (f64, i32) = methods::frexp::<Rn, f64>(x);
    ilogb(x: f64) -> i32 = methods::unbiased_exp::<Rn, f64>(x);
    logb(x: f64) -> f64 = match ilogb(x) {
        _ if !x.is_finite() => x.abs(),
        i32::MIN => f64::NEG_INFINITY,
        exponent => exponent.into(),
    };
    modf(x: f64) -> (f64, f64) = {
        let fraction = if x.is_infinite() { 0.0 } else { methods::fract::<Rn, f64>(x) };
        (fraction.copysign(x), methods::trunc::<Rn, f64>(x))
    };
    nextafter(x: f64, y: f64) -> f64 = match x.partial_cmp(&y) {
        None => f64::NAN,
        Some(core::cmp::Ordering::Equal) => y,
        Some(core::cmp::Ordering::Less) => x.next_up(),
        Some(core::cmp::Ordering::Greater) => x.next_down(),
    };
    llrint(x: f64) -> i64 = crate::intrinsics::double2ll_rn(x);
    lrint(x: f64) -> i64 = llrint(x);
    llround(x: f64) -> i64 = llrint(methods::round::<Rn, f64>(x));
    lround(x: f64) -> i64 = llround(x);
}
