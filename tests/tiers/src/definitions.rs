//! Where each function's arguments are drawn, and its true value.
//!
//! A function of the library's list that has tiers and no row here is a compile error.

use crate::arguments::{Arguments, Domain, edges, several};
use crate::mpfr::Float;
use crate::truth;

const POSITIVE: [f64; 2] = [0.0, f64::INFINITY];
const UNIT: [f64; 2] = [-1.0, 1.0];

const RADIANS: Domain = Domain::new([-10.0, 10.0], [-1e5, 1e5], edges::radians);
const PLAIN: Domain = Domain::new([-10.0, 10.0], [-1e5, 1e5], edges::binary);
const CONVERSION: Domain =
    Domain { landmarks: &[3.137566414384587e306, 1.2748734119735194e-306], ..PLAIN };
const SINE: Domain = Domain {
    defined: UNIT,
    landmarks: &[0.5, std::f64::consts::FRAC_1_SQRT_2],
    ..Domain::new(UNIT, UNIT, |random, x| edges::angle(random, x.asin()).sin())
};
const SLOPE: Domain = Domain { edge: |random, x| edges::angle(random, x.atan()).tan(), ..PLAIN };
const EXP: Domain = Domain {
    landmarks: &[709.782712893384, 708.3964185322641, 745.1332191019412, 37.42994775023705],
    ..Domain::new([-20.0, 20.0], [-750.0, 712.0], edges::exponent)
};
const EXP2: Domain = Domain {
    landmarks: &[1024.0, 1022.0, 1074.0, 1075.0],
    ..Domain::new(EXP.everyday, [-1080.0, 1026.0], edges::binary)
};
const EXP10: Domain = Domain {
    landmarks: &[308.25471555991675, 307.6526555685888, 323.60724533877976, 22.0, 23.0],
    ..Domain::new(EXP.everyday, [-326.0, 310.0], edges::decimal_exponent)
};
const HYPERBOLIC: Domain = Domain {
    landmarks: &[710.4758600739439, 709.782712893384, 19.061547465398498, 18.714973875118524],
    ..Domain::new([-5.0, 5.0], [-712.0, 712.0], edges::exponent)
};
const LOG: Domain = Domain {
    defined: POSITIVE,
    landmarks: &[10.0, 1e15, 1e22, std::f64::consts::SQRT_2],
    ..Domain::new([0.01, 100.0], [0.5, 2.0], edges::logarithm)
};
const ROOT: Domain =
    Domain::new(LOG.everyday, [-8.0, 8.0], |random, x| edges::binary(random, x).powi(3));
const LOG1P: Domain = Domain {
    defined: [-1.0, f64::INFINITY],
    ..Domain::new([-0.5, 10.0], UNIT, |random, x| edges::logarithm(random, 1.0 + x) - 1.0)
};
const ASINH: Domain =
    Domain { edge: |random, x| edges::logarithm_of(random, x.asinh()).sinh(), ..PLAIN };
const ACOSH: Domain = Domain {
    defined: [1.0, f64::INFINITY],
    ..Domain::new([1.0, 10.0], [1.0, 1.1], |random, x| {
        edges::logarithm_of(random, x.acosh()).cosh()
    })
};
const ATANH: Domain = Domain {
    edge: |random, x| (edges::logarithm_of(random, 2.0 * x.atanh()) / 2.0).tanh(),
    ..SINE
};
const ERF: Domain = Domain {
    landmarks: &[5.9215871957945065, 5.8635847487551676, 26.543258454250978, 27.226017111108362],
    ..Domain::new([-4.0, 4.0], [-7.0, 7.0], edges::gaussian)
};
const ERFC: Domain = Domain { everyday: [-4.0, 9.0], wide: [-7.0, 28.0], ..ERF };
const GAMMA: Domain = Domain {
    landmarks: &[2.0, 171.6243769563027, 5.562684646268003e-309, 2.5599833278516383e305],
    ..Domain::new([0.1, 30.0], [-190.0, 175.0], edges::gamma)
};
const BESSEL: Domain = Domain::new([0.1, 30.0], [0.0, 200.0], edges::binary);

macro_rules! zeros_of {
    ($function:path) => {
        Domain { edge: |random, x| edges::oscillation(random, x, $function), ..BESSEL }
    };
}

macro_rules! orders_of {
    ($function:path) => {
        Domain {
            complete: |random, shape, x| several::order(random, shape, x, $function),
            ..BESSEL
        }
    };
}

const fn probabilities(defined: [f64; 2]) -> Domain {
    Domain { defined, landmarks: &[0.5, 2.0], ..Domain::new(defined, defined, edges::logarithm) }
}

const MODIFIED: Domain = Domain { wide: [-720.0, 720.0], landmarks: &[713.98], ..BESSEL };

pub const fn vectors_of(length: usize) -> Domain {
    let complete = [several::vector::<2>, several::vector::<3>, several::vector::<4>][length - 2];
    Domain { complete, ..PLAIN }
}

pub type Definition = (Domain, fn(Arguments, u32) -> Float);

/// A row is a name, the arguments as MPFR floats, their domain, and the true value.
macro_rules! definitions {
    ($($name:ident($($x:ident),+) in $domain:expr => $truth:expr;)*) => {$(
        #[allow(non_upper_case_globals)]
        pub const $name: Definition = ($domain, |[$($x,)+ ..], precision| {
            $(let $x = &Float::new($x, precision);)+
            $truth
        });
    )*};
}

definitions! {
    sin(x) in RADIANS => x.sin();
    cos(x) in RADIANS => x.cos();
    tan(x) in RADIANS => x.tan();
    sinpi(x) in PLAIN => x.sinpi();
    cospi(x) in PLAIN => x.cospi();
    to_degrees(x) in CONVERSION => truth::to_degrees(x);
    to_radians(x) in CONVERSION => truth::to_radians(x);
    asin(x) in SINE => x.asin();
    acos(x) in SINE => x.acos();
    atan(x) in SLOPE => x.atan();
    atan2(y, x) in Domain { complete: several::atan2, ..PLAIN } => y.atan2(x);
    exp(x) in EXP => x.exp();
    exp2(x) in EXP2 => x.exp2();
    exp10(x) in EXP10 => x.exp10();
    expm1(x) in EXP => x.expm1();
    sinh(x) in HYPERBOLIC => x.sinh();
    cosh(x) in HYPERBOLIC => x.cosh();
    tanh(x) in Domain { wide: [-25.0, 25.0], ..HYPERBOLIC } => x.tanh();
    log(x) in LOG => x.log();
    log2(x) in LOG => x.log2();
    log10(x) in LOG => x.log10();
    log1p(x) in LOG1P => x.log1p();
    log_base(x, base) in Domain { complete: several::log_base, ..LOG } => truth::log_base(x, base);
    asinh(x) in ASINH => x.asinh();
    acosh(x) in ACOSH => x.acosh();
    atanh(x) in ATANH => x.atanh();
    pow(x, y) in Domain { everyday: [0.1, 10.0], complete: several::pow, ..LOG } => x.pow(y);
    powi(x, n) in Domain { complete: several::powi, ..ROOT } => x.pow(n);
    rsqrt(x) in LOG => truth::rsqrt(x);
    cbrt(x) in ROOT => x.cbrt();
    hypot(x, y) in vectors_of(2) => x.hypot(y);
    erf(x) in ERF => x.erf();
    erfc(x) in ERFC => x.erfc();
    tgamma(x) in GAMMA => x.gamma();
    lgamma(x) in GAMMA => x.lgamma();

    rcbrt(x) in ROOT => x.root(-3);
    erfcx(x) in Domain { wide: [-27.0, 60.0], landmarks: &[26.628735713751492], ..ERFC } => truth::erfcx(x);
    normcdf(x) in Domain { wide: [-39.0, 9.0], landmarks: &[37.5, 38.48, 8.29], ..ERF } => truth::normcdf(x);
    erfinv(x) in probabilities(UNIT) => truth::erfinv(x);
    erfcinv(x) in probabilities([0.0, 2.0]) => truth::erfcinv(x);
    normcdfinv(x) in probabilities([0.0, 1.0]) => truth::normcdfinv(x);
    j0(x) in zeros_of!(libm::j0) => x.j0();
    j1(x) in zeros_of!(libm::j1) => x.jn(1);
    y0(x) in Domain { defined: POSITIVE, ..zeros_of!(libm::y0) } => x.y0();
    y1(x) in Domain { defined: POSITIVE, ..zeros_of!(libm::y1) } => x.y1();
    cyl_bessel_i0(x) in MODIFIED => truth::bessel_i(0, x);
    cyl_bessel_i1(x) in MODIFIED => truth::bessel_i(1, x);
    jn(n, x) in orders_of!(libm::jn) => x.jn(n.to_f64() as i32);
    yn(n, x) in orders_of!(libm::yn) => truth::bessel_y(n.to_f64() as i32, x);
}
