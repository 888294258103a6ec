//! The f64 functions, against CUDA's inexact ones.

use std::ops::Range;

use anyhow::Result;
use gpu_math::__private::with_functions;

use super::subjects::{Subject, subjects};
use crate::gpu::Gpu;
use crate::report::Report;
use crate::throughput::{Case, Data, Kernel, Peer, compare, subject};

/// A function with a ladder of its own is timed in every way, and the others only to nearest.
macro_rules! kernels {
    ($name:ident $single:ident [$second:path, f32 $quick:tt, f64(ladder $($retry:tt)*) $($last:tt)*], |$x:tt, $y:tt| $arguments:tt) => {
        in_every_mode!(f64, |$x, $y| math::$name $arguments);
    };
    ($name:ident $single:ident $how:tt, |$x:tt, $y:tt| $arguments:tt) => {
        subject!(rn: f64, in_registers, (rounding = "rn"), |$x, $y| math::$name $arguments);

        pub const MODES: &[(&str, Kernel)] = &[("rn", rn::IN_REGISTERS)];
        pub const STREAMING: Option<Kernel> = None;
    };
}

with_functions!(subjects(kernels));

/// The functions that have targets.
const COMMON: &str = "exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh \
    tanh asinh acosh atanh cbrt erf erfc lgamma tgamma pow hypot atan2";

/// The ranges of `x` and `y` for which the targets are set, given the function's `usual` one.
pub fn operands(name: &str, usual: Range<f64>) -> [Range<f64>; 2] {
    match name {
        "sinh" | "cosh" => [-5.0..5.0, -5.0..5.0],
        "pow" | "hypot" | "atan2" => {
            [usual.clone(), 1.7 + usual.start / 10.0..1.7 + usual.end / 10.0]
        }
        _ => [usual.clone(), usual],
    }
}

/// Arguments that the first tiers were not shaped for. The second argument keeps its usual range.
const ELSEWHERE: &[(&str, Range<f64>, Data)] = &[
    ("exp", -1e-3..1e-3, Data::Uniform),
    ("exp", -1e-20..1e-20, Data::Uniform),
    ("exp", -700.0..700.0, Data::Uniform),
    ("exp", -1000.0..0.0, Data::Uniform),
    ("exp", -20.0..20.0, Data::HalfAre(0.0)),
    ("exp", -5.0..0.0, Data::HalfAre(f64::NEG_INFINITY)),
    ("exp2", -20.0..20.0, Data::Whole),
    ("exp10", 0.0..20.0, Data::Whole),
    ("expm1", -1e-3..1e-3, Data::Uniform),
    ("expm1", -1e-20..1e-20, Data::Uniform),
    ("log", 0.99..1.01, Data::Uniform),
    ("log", 1e200..1e300, Data::Uniform),
    ("log", 1e-310..1e-309, Data::Uniform),
    ("log", 0.01..100.0, Data::HalfAre(0.0)),
    ("log", 1.0..100.0, Data::Whole),
    ("log2", 1.0..100.0, Data::Whole),
    ("log1p", -1e-8..1e-8, Data::Uniform),
    ("log1p", 0.0..5.0, Data::HalfAre(0.0)),
    ("sin", -1e-3..1e-3, Data::Uniform),
    ("sin", -1e-10..1e-10, Data::Uniform),
    ("sin", 1e3..3e4, Data::Uniform),
    ("sin", 1e6..1e9, Data::Uniform),
    ("sin", 1e20..1e30, Data::Uniform),
    ("sin", -10.0..10.0, Data::HalfAre(0.0)),
    ("cos", -1e-6..1e-6, Data::Uniform),
    ("tan", 1e3..3e4, Data::Uniform),
    ("sinpi", -10.0..10.0, Data::Whole),
    ("asin", -1e-5..1e-5, Data::Uniform),
    ("acos", 0.999..1.0, Data::Uniform),
    ("atan", -1e10..1e10, Data::Uniform),
    ("atan2", -10.0..10.0, Data::HalfAre(0.0)),
    ("sinh", -700.0..700.0, Data::Uniform),
    ("tanh", -100.0..100.0, Data::Uniform),
    ("tanh", 0.0..5.0, Data::HalfAre(0.0)),
    ("asinh", -1e10..1e10, Data::Uniform),
    ("atanh", -1e-3..1e-3, Data::Uniform),
    ("cbrt", -1000.0..1000.0, Data::Whole),
    ("erf", -30.0..30.0, Data::Uniform),
    ("erfc", 0.0..30.0, Data::Uniform),
    ("lgamma", -20.0..0.0, Data::Uniform),
    ("lgamma", 1.0..1e6, Data::Whole),
    ("tgamma", -20.0..0.0, Data::Uniform),
    ("tgamma", 1.0..30.0, Data::Whole),
    ("pow", 0.99..1.01, Data::Uniform),
    ("pow", 1e50..1e100, Data::Uniform),
    ("pow", 0.0..5.0, Data::HalfAre(0.0)),
    ("pow", -100.0..100.0, Data::Whole),
    ("hypot", 1e200..1e300, Data::Uniform),
    ("hypot", -100.0..100.0, Data::Whole),
    ("hypot", -10.0..10.0, Data::HalfAre(0.0)),
];

/// The function of the interval from `x` to `x + y`. The sum keeps both ends from being dropped.
macro_rules! intervals {
    ($($name:ident = $cuda:literal on $range:expr;)*) => {
        mod intervals {
            $(super::subject!($name: f64, in_registers, (rounding = "rn"), |x, y| {
                let image = Interval::new(x, x + y).$name();
                image.lo() + image.hi()
            });)*
        }

        fn interval_cases() -> Vec<Case> {
            vec![$(Case {
                name: concat!("interval ", stringify!($name)).into(),
                kernel: intervals::$name::IN_REGISTERS,
                operands: [$range, 0.0..1e-3],
                data: Data::Uniform,
                peers: vec![Peer::Cuda(format!("{0}(x) + {0}(x + y)", $cuda))],
                target: None,
            }),*]
        }
    };
}

intervals! {
    exp = "exp" on -20.0..20.0;
    ln = "log" on 0.01..100.0;
    sin = "sin" on -10.0..10.0;
}

fn is_common(subject: &&Subject) -> bool {
    COMMON.split_whitespace().any(|name| name == subject.name)
}

fn case(subject: &Subject, label: &str, kernel: Kernel, target: Option<f64>) -> Case {
    let case = subject.case(label, kernel, vec![subject.inexact("")], target);
    Case { operands: operands(subject.name, subject.range.clone()), ..case }
}

/// The tables that have targets.
pub fn run(gpu: &Gpu, report: &mut Report) -> Result<()> {
    let common = || COMMON.split_whitespace().map(|name| Subject::find(SUBJECTS, name));
    for mode in ["rn", "rz", "ru", "rd"] {
        let cases = common().map(|it| case(it, &format!(", {mode}"), it.kernel(mode), Some(0.5)));
        compare(gpu, report, &format!("f64 functions, in registers, {mode}"), Some(1.0), cases)?;
    }
    let streaming =
        common().filter_map(|it| Some(case(it, ", streaming, rz", it.streaming?, None)));
    compare(gpu, report, "f64 functions, streaming", Some(0.95), streaming)
}

/// The other functions, other arguments, and intervals.
pub fn run_others(gpu: &Gpu, report: &mut Report) -> Result<()> {
    let others = SUBJECTS.iter().filter(|subject| !is_common(subject));
    let others = others.map(|it| case(it, ", rn", it.kernel("rn"), None));
    compare(gpu, report, "Other f64 functions, in registers", None, others)?;

    let elsewhere = ELSEWHERE.iter().flat_map(|(name, range, data)| {
        let subject = Subject::find(SUBJECTS, name);
        ["rn", "rz"].map(|mode| {
            let label = format!(" on {:?}..{:?}{data}, {mode}", range.start, range.end);
            let mut case = case(subject, &label, subject.kernel(mode), None);
            (case.operands[0], case.data) = (range.clone(), *data);
            case
        })
    });
    compare(gpu, report, "f64 functions on other arguments, in registers", None, elsewhere)?;

    let title = "Functions of f64 intervals against two of CUDA's calls, in registers";
    compare(gpu, report, title, None, interval_cases())
}
