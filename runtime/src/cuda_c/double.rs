//! Some f64 functions of [`math`], to nearest, for code that names no policy.

use crate::math;
use crate::policy::Rn;

macro_rules! to_nearest {
    ($library:ident: $([$($name:ident)+] $parameters:tt -> $result:ty;)+) => {
        $($(to_nearest!(@one $library $name $parameters -> $result);)+)+
    };
    (@one $library:ident $name:ident($($x:ident: $type:ty),+) -> $result:ty) => {
        #[doc = concat!("CUDA's `", stringify!($name), "`.")]
        #[inline]
        pub fn $name($($x: $type),+) -> $result {
            $library::$name::<Rn>($($x),+)
        }
    };
}

macro_rules! approximated {
    ($library:ident) => {
        to_nearest! { $library:
            [rsqrt rcbrt exp10 sinpi cospi tgamma lgamma] (x: f64) -> f64;
            [erf erfc erfcx erfinv erfcinv normcdf normcdfinv] (x: f64) -> f64;
            [sincospi] (x: f64) -> (f64, f64);
        }
    };
}

approximated!(math);

to_nearest! { math:
    [logb] (x: f64) -> f64;
    [fdim nextafter] (x: f64, y: f64) -> f64;
    [ldexp scalbn] (x: f64, n: i32) -> f64;
    [scalbln] (x: f64, n: i64) -> f64;
    [frexp] (x: f64) -> (f64, i32);
    [modf] (x: f64) -> (f64, f64);
    [ilogb] (x: f64) -> i32;
    [lrint llrint lround llround] (x: f64) -> i64;
}

/// The approximated ones as `math = "cuda"` gives them: on a GPU, with the bits of nvcc's.
pub mod cuda {
    use crate::__private::libdevice;
    use crate::policy::Rn;

    approximated!(libdevice);
}
