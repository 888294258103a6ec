//! `math = "cuda"`: NVIDIA's libdevice on a GPU, and the exact library on the CPU.
//!
//! Only functions whose result is an approximation are here. The others have one right answer.

use gpu_math_protocol::symbol;

use super::method::{self, Method, count};
use super::operand::{Operand, same};
use crate::math;
use crate::math::methods::Library;
use crate::policy::Policy;

const ON_DEVICE: bool = cfg!(gpu_math_device);

/// Calls `__nv_$name`. The compiler links a second copy of libdevice, set to flush, under a prefix.
macro_rules! call {
    ($name:ident($($x:ident: $type:ty),*) -> ($first:ty, $second:ty)) => {{
        let (mut first, mut second): ($first, $second) = Default::default();
        let (to_first, to_second) = (&mut first, &mut second);
        call!($name($($x: $type,)* to_first: &mut $first, to_second: &mut $second) -> ());
        (first, second)
    }};
    ($name:ident($($x:ident: $type:ty),*) -> $result:ty) => {{
        // SAFETY: these are libdevice's signatures, and its functions accept every argument.
        unsafe extern "C" {
            #[link_name = concat!(symbol!(libdevice), stringify!($name))]
            safe fn keeping($($x: $type),*) -> $result;
            #[link_name = concat!(symbol!(flushing), symbol!(libdevice), stringify!($name))]
            safe fn flushing($($x: $type),*) -> $result;
        }
        if const { P::FTZ } { flushing($($x),*) } else { keeping($($x),*) }
    }};
}

macro_rules! functions {
    ($([$($name:ident)*] $parameters:tt -> $result:tt;)* ; $($of_vector:ident)*) => {
        $($(functions!(@one $name $parameters -> $result);)*)*

        $(#[inline]
        pub fn $of_vector<P: Policy>(vector: &[f32]) -> f32 {
            // libdevice reads the first component even of an empty vector.
            if const { ON_DEVICE } && let Ok(length @ 1..) = i32::try_from(vector.len()) {
                let components = vector.as_ptr();
                return call!($of_vector(length: i32, components: *const f32) -> f32);
            }
            math::$of_vector::<P>(vector)
        })*

        /// The functions of `math` that are replaced.
        pub const NAMES: &[&str] = &[$($(stringify!($name),)*)* $(stringify!($of_vector)),*];
    };
    (@one $name:ident($($x:ident: $type:ty),*) -> $result:tt) => {
        #[inline]
        pub fn $name<P: Policy>($($x: $type),*) -> $result {
            if const { ON_DEVICE } {
                call!($name($($x: $type),*) -> $result)
            } else {
                math::$name::<P>($($x),*)
            }
        }
    };
}

functions! {
    [
        sinf cosf tanf sinpif cospif asinf acosf atanf sinhf coshf tanhf asinhf acoshf atanhf
        expf exp2f exp10f expm1f logf log2f log10f log1pf rsqrtf cbrtf rcbrtf
        erff erfcf erfcxf erfinvf erfcinvf normcdff normcdfinvf tgammaf lgammaf
        j0f j1f y0f y1f cyl_bessel_i0f cyl_bessel_i1f
    ] (x: f32) -> f32;
    [atan2f powf hypotf rhypotf] (x: f32, y: f32) -> f32;
    [norm3df rnorm3df] (x: f32, y: f32, z: f32) -> f32;
    [norm4df rnorm4df] (x: f32, y: f32, z: f32, w: f32) -> f32;
    [sincosf sincospif] (x: f32) -> (f32, f32);
    [powif] (x: f32, n: i32) -> f32;
    [jnf ynf] (n: i32, x: f32) -> f32;
    ; normf rnormf
}

/// The method `M` under `math = "cuda"`.
pub struct Cuda<M>(M);

macro_rules! methods {
    ($($name:ident $operands:tt -> $result:tt = $single:ident $arguments:tt $(, $double:ident)?;)*) => {
        $(methods!(@one $name $operands -> $result = $single $arguments $(, $double $operands)?);)*

        /// Each method that is replaced, and libdevice's name for its f32 form.
        pub const METHODS: &[(&str, &str)] = &[$((stringify!($name), stringify!($single))),*];
    };
    (
        @one $name:ident($($x:ident: $type:ty),*) -> $result:tt = $single:ident $arguments:tt
        $(, $double:ident($($y:ident: $wide:ty),*))?
    ) => {
        impl Method<{ count!($($x)*) }> for Cuda<method::$name> {
            #[inline]
            fn apply<P: Policy, T: Library, O>([$($x),*]: [Operand; count!($($x)*)]) -> Option<O> {
                if const { ON_DEVICE && size_of::<T>() == size_of::<f32>() } {
                    type F = f32;
                    $(let $x: $type = $x.get()?;)*
                    return same($single::<P> $arguments);
                }
                $(if const { ON_DEVICE && size_of::<T>() == size_of::<f64>() } {
                    type F = f64;
                    $(let $y: $wide = $y.get()?;)*
                    return same(call!($double($($y: $wide),*) -> $result));
                })?
                method::$name::apply::<P, T, O>([$($x),*])
            }
        }
    };
}

methods! {
    sin(x: F) -> F = sinf(x), sin;
    cos(x: F) -> F = cosf(x), cos;
    tan(x: F) -> F = tanf(x), tan;
    sin_cos(x: F) -> (F, F) = sincosf(x), sincos;
    sinpi(x: F) -> F = sinpif(x), sinpi;
    cospi(x: F) -> F = cospif(x), cospi;
    sincospi(x: F) -> (F, F) = sincospif(x), sincospi;
    asin(x: F) -> F = asinf(x), asin;
    acos(x: F) -> F = acosf(x), acos;
    atan(x: F) -> F = atanf(x), atan;
    atan2(y: F, x: F) -> F = atan2f(y, x), atan2;
    sinh(x: F) -> F = sinhf(x), sinh;
    cosh(x: F) -> F = coshf(x), cosh;
    tanh(x: F) -> F = tanhf(x), tanh;
    asinh(x: F) -> F = asinhf(x), asinh;
    acosh(x: F) -> F = acoshf(x), acosh;
    atanh(x: F) -> F = atanhf(x), atanh;
    exp(x: F) -> F = expf(x), exp;
    exp2(x: F) -> F = exp2f(x), exp2;
    exp_m1(x: F) -> F = expm1f(x), expm1;
    ln(x: F) -> F = logf(x), log;
    log2(x: F) -> F = log2f(x), log2;
    log10(x: F) -> F = log10f(x), log10;
    ln_1p(x: F) -> F = log1pf(x), log1p;
    log1p(x: F) -> F = log1pf(x), log1p;
    powf(x: F, y: F) -> F = powf(x, y), pow;
    powi(x: F, n: i32) -> F = powif(x, n), powi;
    cbrt(x: F) -> F = cbrtf(x), cbrt;
    rcbrt(x: F) -> F = rcbrtf(x), rcbrt;
    hypot(x: F, y: F) -> F = hypotf(x, y), hypot;
    error_function(x: F) -> F = erff(x), erf;
    complementary_error_function(x: F) -> F = erfcf(x), erfc;
    scaled_complementary_error_function(x: F) -> F = erfcxf(x), erfcx;
    inv_complementary_error_function(x: F) -> F = erfcinvf(x), erfcinv;
    norm_cdf(x: F) -> F = normcdff(x), normcdf;
    inv_norm_cdf(x: F) -> F = normcdfinvf(x), normcdfinv;
    gamma(x: F) -> F = tgammaf(x), tgamma;
    log_gamma(x: F) -> F = lgammaf(x), lgamma;
    j0(x: F) -> F = j0f(x);
    j1(x: F) -> F = j1f(x);
    y0(x: F) -> F = y0f(x);
    y1(x: F) -> F = y1f(x);
    jn(x: F, n: i32) -> F = jnf(n, x);
    yn(x: F, n: i32) -> F = ynf(n, x);
}
