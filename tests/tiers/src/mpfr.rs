//! A thin binding to the system's MPFR, which is loaded when it is first used.

use std::ffi::{CString, c_char, c_int, c_long, c_ulong};
use std::mem::MaybeUninit;
use std::ops::{Add, Div, Mul, Sub};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use libloading::Library;

/// A binary floating-point number of any precision.
///
/// An operation gives its result the precision of `self`, and rounds it to odd. So an inexact
/// result is never an f64 or a midpoint, and rounding it to f64 is as rounding the true value.
#[repr(C)]
pub struct Float {
    precision: c_long,
    sign: c_int,
    exponent: c_long,
    limbs: *mut c_ulong,
}

/// MPFR's rounding modes.
#[derive(Clone, Copy)]
#[repr(C)]
enum Mode {
    Nearest,
    TowardZero,
    Up,
    Down,
}

/// Declares the functions of MPFR. The first list is of those that compute a float from a float.
macro_rules! library {
    ($($unary:ident)*; $($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        library!(@load $($unary(&mut Float, &Float, Mode) -> c_int;)* $($name($($parameter),*) $(-> $result)?;)*);

        impl Float {$(
            #[doc = concat!("`mpfr_", stringify!($unary), "`.")]
            pub fn $unary(&self) -> Self {
                self.compute(|result, mode| (mpfr().$unary)(result, self, mode))
            }
        )*}
    };
    (@load $($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        struct Functions {
            $($name: extern "C" fn($($parameter),*) $(-> $result)?,)*
        }

        fn load() -> Result<Functions> {
            // SAFETY: loading MPFR runs no code with preconditions.
            let library = Box::leak(Box::new(unsafe { Library::new("libmpfr.so.6") }?));
            Ok(Functions {$(
                // SAFETY: these are the types of `mpfr.h`, and the library is never unloaded. Each
                // function takes any initialised `Float`, and this module makes no other.
                $name: *unsafe { library.get(concat!("mpfr_", stringify!($name))) }?,
            )*})
        }
    };
}

library! {
    sin cos tan sinpi cospi asin acos atan exp exp2 exp10 expm1 sinh cosh tanh log log2 log10 log1p
    asinh acosh atanh sqrt cbrt erf erfc gamma j0 y0 y1 frac neg;

    buildopt_tls_p() -> c_int;
    init2(*mut Float, c_long);
    clear(&mut Float);
    set(&mut Float, &Float, Mode) -> c_int;
    set_d(&mut Float, f64, Mode) -> c_int;
    set_str(&mut Float, *const c_char, c_int, Mode) -> c_int;
    get_d(&Float, Mode) -> f64;
    rec_sqrt(&mut Float, &Float, Mode) -> c_int;
    const_pi(&mut Float, Mode) -> c_int;
    min_prec(&Float) -> c_long;
    nextabove(&mut Float);
    nextbelow(&mut Float);
    add(&mut Float, &Float, &Float, Mode) -> c_int;
    sub(&mut Float, &Float, &Float, Mode) -> c_int;
    mul(&mut Float, &Float, &Float, Mode) -> c_int;
    div(&mut Float, &Float, &Float, Mode) -> c_int;
    pow(&mut Float, &Float, &Float, Mode) -> c_int;
    atan2(&mut Float, &Float, &Float, Mode) -> c_int;
    hypot(&mut Float, &Float, &Float, Mode) -> c_int;
    mul_2si(&mut Float, &Float, c_long, Mode) -> c_int;
    rootn_si(&mut Float, &Float, c_long, Mode) -> c_int;
    jn(&mut Float, c_long, &Float, Mode) -> c_int;
    lgamma(&mut Float, &mut c_int, &Float, Mode) -> c_int;
}

static FUNCTIONS: LazyLock<Result<Functions>> = LazyLock::new(|| {
    let functions =
        load().context("cannot load MPFR 4.2; install it, as `libmpfr6` or with gcc")?;
    ensure!((functions.buildopt_tls_p)() != 0, "this MPFR was built for one thread only");
    Ok(functions)
});

fn mpfr() -> &'static Functions {
    FUNCTIONS.as_ref().unwrap_or_else(|error| panic!("{error:#}"))
}

macro_rules! binary {
    ($($name:ident)*) => {$(
        #[doc = concat!("`mpfr_", stringify!($name), "`.")]
        pub fn $name(&self, other: &Self) -> Self {
            self.compute(|result, mode| (mpfr().$name)(result, self, other, mode))
        }
    )*};
}

impl Float {
    fn nan(precision: u32) -> Self {
        assert!(precision >= 64, "a float must hold any f64");
        let mut float = MaybeUninit::uninit();
        (mpfr().init2)(float.as_mut_ptr(), precision as c_long);
        // SAFETY: `mpfr_init2` has set every field.
        unsafe { float.assume_init() }
    }

    /// `x`, with room for `precision` bits.
    pub fn new(x: f64, precision: u32) -> Self {
        let mut float = Self::nan(precision);
        (mpfr().set_d)(&mut float, x, Mode::Nearest);
        float
    }

    /// Reads a decimal number, a C hex float, `inf` or `nan`.
    pub fn parse(text: &str) -> Option<Self> {
        let (text, mut float) = (CString::new(text).ok()?, Self::nan(256));
        ((mpfr().set_str)(&mut float, text.as_ptr(), 0, Mode::Nearest) == 0).then_some(float)
    }

    /// Pi, with `precision` bits.
    pub fn pi(precision: u32) -> Self {
        Self::rounded_to_odd(precision, |result, mode| (mpfr().const_pi)(result, mode))
    }

    /// `operation` returns the sign of its rounding error.
    fn rounded_to_odd(precision: u32, operation: impl FnOnce(&mut Self, Mode) -> c_int) -> Self {
        let mut result = Self::nan(precision);
        let error = operation(&mut result, Mode::TowardZero);
        if error != 0 && (mpfr().min_prec)(&result) < result.precision {
            (if error < 0 { mpfr().nextabove } else { mpfr().nextbelow })(&mut result);
        }
        result
    }

    fn compute(&self, operation: impl FnOnce(&mut Self, Mode) -> c_int) -> Self {
        Self::rounded_to_odd(self.precision(), operation)
    }

    /// The number of bits in the significand.
    pub fn precision(&self) -> u32 {
        self.precision as u32
    }

    /// Rounds to odd, or widens.
    pub fn with_precision(&self, precision: u32) -> Self {
        Self::rounded_to_odd(precision, |result, mode| (mpfr().set)(result, self, mode))
    }

    /// Rounds to nearest, which recovers an exact value from one that is a few ulps off.
    pub fn nearest(&self, precision: u32) -> Self {
        let mut result = Self::nan(precision);
        (mpfr().set)(&mut result, self, Mode::Nearest);
        result
    }

    /// The nearest f64.
    pub fn to_f64(&self) -> f64 {
        (mpfr().get_d)(self, Mode::Nearest)
    }

    /// The f64 to nearest, toward zero, up and down, subnormal or overflowing as IEEE 754 says.
    pub fn roundings(&self) -> [f64; 4] {
        [Mode::Nearest, Mode::TowardZero, Mode::Up, Mode::Down].map(|it| (mpfr().get_d)(self, it))
    }

    /// Multiplies by 2^`exponent`.
    pub fn scaled(&self, exponent: i32) -> Self {
        self.compute(|result, mode| (mpfr().mul_2si)(result, self, exponent.into(), mode))
    }

    /// `self`^(1 / `n`).
    pub fn root(&self, n: i32) -> Self {
        self.compute(|result, mode| (mpfr().rootn_si)(result, self, n.into(), mode))
    }

    /// 1 / sqrt(`self`), with `precision` bits.
    pub fn reciprocal_root(&self, precision: u32) -> Self {
        Self::rounded_to_odd(precision, |result, mode| (mpfr().rec_sqrt)(result, self, mode))
    }

    /// The Bessel function of the first kind.
    pub fn jn(&self, order: i32) -> Self {
        // With a negative order and a large argument, MPFR runs out of memory. And at -infinity its
        // zero is positive, where the symmetry of an odd order gives -0.
        let is_negative = self.to_f64().is_sign_negative();
        let size = if is_negative { &self.neg() } else { self };
        let value =
            self.compute(|result, mode| (mpfr().jn)(result, order.abs().into(), size, mode));
        if order % 2 != 0 && (order < 0) != is_negative { value.neg() } else { value }
    }

    /// ln |gamma(`self`)|.
    pub fn lgamma(&self) -> Self {
        self.compute(|result, mode| (mpfr().lgamma)(result, &mut 0, self, mode))
    }

    binary!(pow atan2 hypot);
}

impl Drop for Float {
    fn drop(&mut self) {
        (mpfr().clear)(self);
    }
}

macro_rules! operators {
    ($($trait:ident::$method:ident),*) => {$(
        impl $trait<&Float> for &Float {
            type Output = Float;

            fn $method(self, other: &Float) -> Float {
                self.compute(|result, mode| (mpfr().$method)(result, self, other, mode))
            }
        }

        impl $trait<&Float> for Float {
            type Output = Float;

            fn $method(self, other: &Float) -> Float {
                (&self).$method(other)
            }
        }

        impl $trait<f64> for Float {
            type Output = Float;

            fn $method(self, other: f64) -> Float {
                self.$method(&Float::new(other, 64))
            }
        }
    )*};
}

operators!(Add::add, Sub::sub, Mul::mul, Div::div);
