//! The library's functions as values, so that one test can walk through them all.

use gpu_math::math::{self, methods};
use gpu_math::policy::{Ftz, Policy, Rd, Rn, Ru, Rz};
use gpu_math::{Buffer, Device, Disjoint, Error, Grid, kernel};

use crate::oracle::{Mode, Truth, Width};

/// The arguments of one call, integers too. Those that the function lacks are ignored.
pub type Arguments<F> = [F; 4];

/// The results of one call, in the order of [`Mode::all`].
pub type Results<F> = [F; 8];

type Launch<F> =
    fn(&Device, Grid, &Buffer<Arguments<F>>, &mut Buffer<Results<F>>) -> Result<(), Error>;

/// A function in one width.
pub struct Instances<F: bytemuck::Pod> {
    /// The function in each mode.
    pub host: Results<fn(Arguments<f64>) -> F>,
    /// A kernel that calls it in every mode.
    pub launch: Launch<F>,
}

/// What a parameter takes, with the range of everyday arguments.
#[derive(Clone, Copy)]
pub enum Parameter {
    /// A float.
    Float(f64, f64),
    /// An `i32`.
    Integer(i32, i32),
}

/// One function in every policy and width.
pub struct Function {
    /// CUDA's name without the final `f`, where it has one.
    pub name: &'static str,
    /// The parameters, in order.
    pub parameters: &'static [Parameter],
    /// The f32 form.
    pub single: Instances<f32>,
    /// The f64 form, if there is one.
    pub double: Option<Instances<f64>>,
}

impl Function {
    /// Every function.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        FUNCTIONS.iter().chain(PARTS)
    }

    /// The function of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|function| function.name == name)
    }

    /// The formats that it exists in.
    pub fn widths(&self) -> &'static [Width] {
        if self.double.is_some() { &[Width::Single, Width::Double] } else { &[Width::Single] }
    }

    /// The library's result.
    pub fn call(&self, arguments: &[f64], width: Width, mode: Mode) -> f64 {
        let arguments = padded(arguments);
        match (width, &self.double) {
            (Width::Double, Some(double)) => double.host[mode.index()](arguments),
            (Width::Double, None) => panic!("{} has no f64 form", self.name),
            (Width::Single, _) => self.single.host[mode.index()](arguments).into(),
        }
    }

    /// The library's result in every mode.
    pub fn results(&self, arguments: &[f64], width: Width) -> Results<f64> {
        Mode::all().map(|mode| self.call(arguments, width, mode))
    }

    /// Describes each mode in which the library's result breaks its promise.
    pub fn faults(&self, arguments: &[f64], width: Width) -> Vec<String> {
        self.faults_of(arguments, width, |mode| self.call(arguments, width, mode))
    }

    /// Describes each mode in which `result` breaks the library's promise.
    pub fn faults_of(
        &self,
        arguments: &[f64],
        width: Width,
        result: impl Fn(Mode) -> f64,
    ) -> Vec<String> {
        let unflushed = Truth::of(self.name, arguments, width);
        let check = |mode: Mode| {
            let read: Vec<_> = arguments.iter().map(|&x| mode.read(x, width)).collect();
            let is_flushed = read.iter().zip(arguments).any(|(a, b)| a.to_bits() != b.to_bits());
            let flushed = is_flushed.then(|| Truth::of(self.name, &read, width));
            let (truth, actual) = (flushed.as_ref().unwrap_or(&unflushed), result(mode));
            let expected = truth.round(width, mode);
            (!truth.admits(actual, width, mode)).then(|| {
                let arguments: Vec<_> = arguments.iter().map(|&x| show(x, width)).collect();
                let (expected, actual) = (show(expected, width), show(actual, width));
                let call = format!("{}({})", self.name, arguments.join(", "));
                format!("{call} in {width:?} {mode:?}: expected {expected}, got {actual}")
            })
        };
        Mode::all().into_iter().filter_map(check).collect()
    }
}

/// `arguments`, and then zeros.
pub fn padded(arguments: &[f64]) -> Arguments<f64> {
    std::array::from_fn(|i| arguments.get(i).copied().unwrap_or_default())
}

fn show(x: f64, width: Width) -> String {
    match width {
        Width::Single => format!("{:e} [{:#010x}]", x as f32, (x as f32).to_bits()),
        Width::Double => format!("{x:e} [{:#018x}]", x.to_bits()),
    }
}

/// The [`Instances`] of a call, in which `P` is the policy and `F` the type.
macro_rules! instances {
    ($name:ident, $float:ty, ($($x:ident),+), $call:expr) => {{
        type F = $float;

        #[cfg_attr(gpu_math_device, inline)]
        #[cfg_attr(not(gpu_math_device), inline(never))]
        fn call<P: Policy>([$($x,)+ ..]: Arguments<f64>) -> F {
            $(let $x = $x as _;)+
            $call
        }

        #[kernel]
        fn $name(arguments: &[Arguments<$float>], results: &mut Disjoint<Results<$float>>) {
            for (i, results) in results.owned() {
                let arguments = arguments[i].map(f64::from);
                *results = in_every_mode!(call(arguments));
            }
        }

        Instances { host: in_every_mode!(call), launch: $name::launch }
    }};
}

macro_rules! in_every_mode {
    ($function:ident $($arguments:tt)?) => {[
        $function::<Rn> $($arguments)?,
        $function::<Rz> $($arguments)?,
        $function::<Ru> $($arguments)?,
        $function::<Rd> $($arguments)?,
        $function::<Ftz<Rn>> $($arguments)?,
        $function::<Ftz<Rz>> $($arguments)?,
        $function::<Ftz<Ru>> $($arguments)?,
        $function::<Ftz<Rd>> $($arguments)?,
    ]};
}

/// Each line is a name, its parameters, the f32 call, and the f64 method if there is one.
macro_rules! functions {
    (
        $(#[$doc:meta])* $list:ident:
        $($name:ident($($x:ident: $parameter:expr),+) = $single:expr $(, $double:ident)?;)*
    ) => {
        $(#[$doc])*
        pub static $list: &[Function] = &[$(Function {
            name: stringify!($name),
            parameters: &[$($parameter),+],
            single: instances!($name, f32, ($($x),+), $single($($x),+)),
            double: functions!(@double $name ($($x),+) $($double)?),
        }),*];
    };
    (@double $name:ident $parameters:tt) => { None };
    (@double $name:ident ($($x:ident),+) $method:ident) => {
        Some(instances!($name, f64, ($($x),+), methods::$method::<P, F>($($x),+)))
    };
}

use Parameter::{Float, Integer};

const TEN: Parameter = Float(-10.0, 10.0);
const UNIT: Parameter = Float(-1.0, 1.0);
const POSITIVE: Parameter = Float(0.01, 100.0);

functions! {
    /// The functions that the oracle defines.
    FUNCTIONS:
    sin(x: TEN) = math::sinf::<P>, sin;
    cos(x: TEN) = math::cosf::<P>, cos;
    tan(x: TEN) = math::tanf::<P>, tan;
    sinpi(x: TEN) = math::sinpif::<P>, sinpi;
    cospi(x: TEN) = math::cospif::<P>, cospi;
    to_degrees(x: TEN) = methods::to_degrees::<P, F>, to_degrees;
    to_radians(x: TEN) = methods::to_radians::<P, F>, to_radians;
    asin(x: UNIT) = math::asinf::<P>, asin;
    acos(x: UNIT) = math::acosf::<P>, acos;
    atan(x: TEN) = math::atanf::<P>, atan;
    atan2(y: TEN, x: TEN) = math::atan2f::<P>, atan2;
    exp(x: Float(-110.0, 100.0)) = math::expf::<P>, exp;
    exp2(x: Float(-160.0, 130.0)) = math::exp2f::<P>, exp2;
    exp10(x: Float(-50.0, 40.0)) = math::exp10f::<P>, exp10;
    expm1(x: Float(-45.0, 45.0)) = math::expm1f::<P>, exp_m1;
    sinh(x: Float(-45.0, 45.0)) = math::sinhf::<P>, sinh;
    cosh(x: Float(-45.0, 45.0)) = math::coshf::<P>, cosh;
    tanh(x: Float(-22.0, 22.0)) = math::tanhf::<P>, tanh;
    log(x: POSITIVE) = math::logf::<P>, ln;
    log2(x: POSITIVE) = math::log2f::<P>, log2;
    log10(x: POSITIVE) = math::log10f::<P>, log10;
    log1p(x: Float(-1.0, 10.0)) = math::log1pf::<P>, ln_1p;
    log_base(x: POSITIVE, base: POSITIVE) = methods::log::<P, F>, log;
    asinh(x: TEN) = math::asinhf::<P>, asinh;
    acosh(x: Float(1.0, 10.0)) = math::acoshf::<P>, acosh;
    atanh(x: UNIT) = math::atanhf::<P>, atanh;
    pow(x: Float(0.1, 10.0), y: Float(-40.0, 40.0)) = math::powf::<P>, powf;
    powi(x: TEN, n: Integer(-40, 40)) = math::powif::<P>, powi;
    sqrt(x: POSITIVE) = math::sqrtf::<P>;
    rsqrt(x: POSITIVE) = math::rsqrtf::<P>, rsqrt;
    cbrt(x: TEN) = math::cbrtf::<P>, cbrt;
    rcbrt(x: TEN) = math::rcbrtf::<P>, rcbrt;
    hypot(x: TEN, y: TEN) = math::hypotf::<P>, hypot;
    rhypot(x: TEN, y: TEN) = math::rhypotf::<P>;
    norm3d(x: TEN, y: TEN, z: TEN) = math::norm3df::<P>;
    rnorm3d(x: TEN, y: TEN, z: TEN) = math::rnorm3df::<P>;
    norm4d(x: TEN, y: TEN, z: TEN, w: TEN) = math::norm4df::<P>;
    rnorm4d(x: TEN, y: TEN, z: TEN, w: TEN) = math::rnorm4df::<P>;
    norm(x: TEN, y: TEN, z: TEN, w: TEN) = |x, y, z, w| math::normf::<P>(&[x, y, z, w]);
    rnorm(x: TEN, y: TEN, z: TEN, w: TEN) = |x, y, z, w| math::rnormf::<P>(&[x, y, z, w]);
    erf(x: Float(-7.0, 7.0)) = math::erff::<P>, error_function;
    erfc(x: Float(-7.0, 28.0)) = math::erfcf::<P>, complementary_error_function;
    erfcx(x: Float(-10.0, 20.0)) = math::erfcxf::<P>, scaled_complementary_error_function;
    erfinv(x: UNIT) = math::erfinvf::<P>, inv_error_function;
    erfcinv(x: Float(0.0, 2.0)) = math::erfcinvf::<P>, inv_complementary_error_function;
    normcdf(x: Float(-15.0, 10.0)) = math::normcdff::<P>, norm_cdf;
    normcdfinv(x: Float(0.0, 1.0)) = math::normcdfinvf::<P>, inv_norm_cdf;
    tgamma(x: Float(-45.0, 40.0)) = math::tgammaf::<P>, gamma;
    lgamma(x: Float(-20.0, 30.0)) = math::lgammaf::<P>, log_gamma;
    j0(x: Float(-10.0, 50.0)) = math::j0f::<P>;
    j1(x: Float(-10.0, 50.0)) = math::j1f::<P>;
    y0(x: Float(0.0, 50.0)) = math::y0f::<P>;
    y1(x: Float(0.0, 50.0)) = math::y1f::<P>;
    cyl_bessel_i0(x: Float(-10.0, 95.0)) = math::cyl_bessel_i0f::<P>;
    cyl_bessel_i1(x: Float(-10.0, 95.0)) = math::cyl_bessel_i1f::<P>;
    jn(n: Integer(-5, 70), x: Float(-10.0, 60.0)) = math::jnf::<P>;
    yn(n: Integer(-5, 70), x: Float(0.0, 60.0)) = math::ynf::<P>;
    fmod(x: POSITIVE, y: TEN) = math::fmodf::<P>, rem;
    remainder(x: POSITIVE, y: TEN) = math::remainderf::<P>;
    rem_euclid(x: TEN, y: TEN) = methods::rem_euclid::<P, F>, rem_euclid;
    div_euclid(x: TEN, y: UNIT) = methods::div_euclid::<P, F>, div_euclid;
    midpoint(x: TEN, y: TEN) = methods::midpoint::<P, F>, midpoint;
    fdim(x: TEN, y: TEN) = math::fdimf::<P>, abs_sub;
    ldexp(x: TEN, n: Integer(-1200, 1200)) = math::ldexpf::<P>, ldexp;
    floor(x: TEN) = math::floorf::<P>, floor;
    ceil(x: TEN) = math::ceilf::<P>, ceil;
    trunc(x: TEN) = math::truncf::<P>, trunc;
    round(x: TEN) = math::roundf::<P>, round;
    rint(x: TEN) = math::rintf::<P>, round_ties_even;
    logb(x: TEN) = math::logbf::<P>;
    fract(x: TEN) = methods::fract::<P, F>, fract;
}

functions! {
    /// The others, with each result as a float. `tests/exact.rs` checks them on the CPU.
    PARTS:
    nearbyint(x: TEN) = math::nearbyintf::<P>;
    lrint(x: TEN) = |x| math::lrintf::<P>(x) as f32;
    lround(x: TEN) = |x| math::lroundf::<P>(x) as f32;
    ilogb(x: TEN) = |x| math::ilogbf::<P>(x) as f32;
    modf(x: TEN) = |x| math::modff::<P>(x).0;
    frexp(x: TEN) = |x| math::frexpf::<P>(x).0;
    frexp_exponent(x: TEN) = |x| math::frexpf::<P>(x).1 as f32;
    sincos(x: TEN, part: EITHER) = |x, part| pick(math::sincosf::<P>(x), part);
    sincospi(x: TEN, part: EITHER) = |x, part| pick(math::sincospif::<P>(x), part);
    remquo(x: POSITIVE, y: TEN) = |x, y| math::remquof::<P>(x, y).1 as f32;
    nextafter(x: TEN, y: TEN) = math::nextafterf::<P>;
    fmax(x: TEN, y: TEN) = math::fmaxf::<P>;
    fmin(x: TEN, y: TEN) = math::fminf::<P>;
    // The sign of a NaN is not portable.
    copysign(x: TEN, y: TEN) = |x, y: f32| if y.is_nan() { x } else { math::copysignf::<P>(x, y) };
    classes(x: TEN) = classify::<P>;
}

const EITHER: Parameter = Integer(0, 1);

fn pick((first, second): (f32, f32), part: i32) -> f32 {
    if part == 0 { first } else { second }
}

fn classify<P: Policy>(x: f32) -> f32 {
    let is_negative = math::signbitf::<P>(x) && !math::isnanf::<P>(x);
    let answers = [math::finitef::<P>(x), math::isinff::<P>(x), math::isnanf::<P>(x), is_negative];
    answers.into_iter().fold(0, |bits, answer| 2 * bits + u8::from(answer)).into()
}
