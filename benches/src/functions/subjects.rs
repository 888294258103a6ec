//! The functions that are timed, each with its usual arguments.

use std::ops::Range;

use crate::throughput::{Kernel, subject};

pub struct Subject {
    pub name: &'static str,
    pub range: Range<f64>,
    /// CUDA's call, with `#` for the `f` of a name and `$` for a conversion to double.
    pub cuda: &'static str,
    pub modes: [(&'static str, Kernel); 4],
    pub streaming: Kernel,
}

impl Subject {
    pub fn named(name: &str) -> &'static Self {
        SUBJECTS.iter().find(|subject| subject.name == name).expect("a subject of that name")
    }
}

macro_rules! subjects {
    ($($name:ident on $range:expr, $cuda:literal, |$x:pat_param, $y:pat_param| $body:expr;)*) => {
        $(mod $name {
            use super::subject;

            subject!(rn: f32, in_registers, (rounding = "rn"), |$x, $y| $body);
            subject!(rz: f32, in_registers streaming, (rounding = "rz"), |$x, $y| $body);
            subject!(ru: f32, in_registers, (rounding = "ru"), |$x, $y| $body);
            subject!(rd: f32, in_registers, (rounding = "rd"), |$x, $y| $body);
        })*

        pub static SUBJECTS: &[Subject] = &[$(Subject {
            name: stringify!($name),
            range: $range,
            cuda: $cuda,
            modes: [
                ("rn", $name::rn::IN_REGISTERS),
                ("rz", $name::rz::IN_REGISTERS),
                ("ru", $name::ru::IN_REGISTERS),
                ("rd", $name::rd::IN_REGISTERS),
            ],
            streaming: $name::rz::STREAMING,
        }),*];
    };
}

subjects! {
    sin on -10.0..10.0, "sin#($x)", |x, _| math::sinf(x);
    cos on -10.0..10.0, "cos#($x)", |x, _| math::cosf(x);
    tan on -10.0..10.0, "tan#($x)", |x, _| math::tanf(x);
    sinpi on -10.0..10.0, "sinpi#($x)", |x, _| math::sinpif(x);
    cospi on -10.0..10.0, "cospi#($x)", |x, _| math::cospif(x);
    asin on -1.0..1.0, "asin#($x)", |x, _| math::asinf(x);
    acos on -1.0..1.0, "acos#($x)", |x, _| math::acosf(x);
    atan on -10.0..10.0, "atan#($x)", |x, _| math::atanf(x);
    exp on -20.0..20.0, "exp#($x)", |x, _| math::expf(x);
    exp2 on -20.0..20.0, "exp2#($x)", |x, _| math::exp2f(x);
    exp10 on -20.0..20.0, "exp10#($x)", |x, _| math::exp10f(x);
    expm1 on -20.0..20.0, "expm1#($x)", |x, _| math::expm1f(x);
    sinh on -10.0..10.0, "sinh#($x)", |x, _| math::sinhf(x);
    cosh on -10.0..10.0, "cosh#($x)", |x, _| math::coshf(x);
    tanh on -5.0..5.0, "tanh#($x)", |x, _| math::tanhf(x);
    log on 0.01..100.0, "log#($x)", |x, _| math::logf(x);
    log2 on 0.01..100.0, "log2#($x)", |x, _| math::log2f(x);
    log10 on 0.01..100.0, "log10#($x)", |x, _| math::log10f(x);
    log1p on -0.5..10.0, "log1p#($x)", |x, _| math::log1pf(x);
    asinh on -10.0..10.0, "asinh#($x)", |x, _| math::asinhf(x);
    acosh on 1.0..10.0, "acosh#($x)", |x, _| math::acoshf(x);
    atanh on -1.0..1.0, "atanh#($x)", |x, _| math::atanhf(x);
    rsqrt on 0.01..100.0, "rsqrt#($x)", |x, _| math::rsqrtf(x);
    cbrt on 0.01..100.0, "cbrt#($x)", |x, _| math::cbrtf(x);
    rcbrt on 0.01..100.0, "rcbrt#($x)", |x, _| math::rcbrtf(x);
    erf on -4.0..4.0, "erf#($x)", |x, _| math::erff(x);
    erfc on -4.0..9.0, "erfc#($x)", |x, _| math::erfcf(x);
    erfcx on -4.0..9.0, "erfcx#($x)", |x, _| math::erfcxf(x);
    erfinv on -0.999..0.999, "erfinv#($x)", |x, _| math::erfinvf(x);
    erfcinv on 0.001..1.999, "erfcinv#($x)", |x, _| math::erfcinvf(x);
    normcdf on -6.0..6.0, "normcdf#($x)", |x, _| math::normcdff(x);
    normcdfinv on 0.001..0.999, "normcdfinv#($x)", |x, _| math::normcdfinvf(x);
    lgamma on 0.1..30.0, "lgamma#($x)", |x, _| math::lgammaf(x);
    tgamma on 0.1..30.0, "tgamma#($x)", |x, _| math::tgammaf(x);
    j0 on 0.0..30.0, "j0#($x)", |x, _| math::j0f(x);
    j1 on 0.0..30.0, "j1#($x)", |x, _| math::j1f(x);
    y0 on 0.0..30.0, "y0#($x)", |x, _| math::y0f(x);
    y1 on 0.0..30.0, "y1#($x)", |x, _| math::y1f(x);
    cyl_bessel_i0 on 0.0..30.0, "cyl_bessel_i0#($x)", |x, _| math::cyl_bessel_i0f(x);
    cyl_bessel_i1 on 0.0..30.0, "cyl_bessel_i1#($x)", |x, _| math::cyl_bessel_i1f(x);
    atan2 on -10.0..10.0, "atan2#($x, $y)", |x, y| math::atan2f(x, y);
    pow on 0.1..10.0, "pow#($x, $y)", |x, y| math::powf(x, y);
    hypot on -10.0..10.0, "hypot#($x, $y)", |x, y| math::hypotf(x, y);
    rhypot on -10.0..10.0, "rhypot#($x, $y)", |x, y| math::rhypotf(x, y);
    fmod on 0.1..100.0, "fmod#($x, $y)", |x, y| math::fmodf(x, y);
    remainder on 0.1..100.0, "remainder#($x, $y)", |x, y| math::remainderf(x, y);
    norm3d on -10.0..10.0, "norm3d#($x, $y, $(x + y))", |x, y| math::norm3df(x, y, x + y);
    rnorm3d on -10.0..10.0, "rnorm3d#($x, $y, $(x + y))", |x, y| math::rnorm3df(x, y, x + y);
    norm4d on -10.0..10.0, "norm4d#($x, $y, $(x + y), $(x - y))", |x, y| math::norm4df(x, y, x + y, x - y);
    rnorm4d on -10.0..10.0, "rnorm4d#($x, $y, $(x + y), $(x - y))", |x, y| math::rnorm4df(x, y, x + y, x - y);
    powi on -10.0..10.0, "pow#($x, 7)", |x, _| x.powi(7);
    jn on 0.0..30.0, "jn#(5, $x)", |x, _| math::jnf(5, x);
    yn on 0.0..30.0, "yn#(5, $x)", |x, _| math::ynf(5, x);
}
