//! The f32 functions, against the other ways to get their bits and against CUDA's inexact ones.

use std::ops::Range;

use anyhow::Result;
use gpu_math::__private::with_functions;

use super::subjects::{Subject, subjects};
use crate::gpu::Gpu;
use crate::report::Report;
use crate::throughput::{Case, Peer, compare};

macro_rules! kernels {
    ($name:ident $single:ident $how:tt, |$x:tt, $y:tt| $arguments:tt) => {
        in_every_mode!(f32, |$x, $y| math::$single $arguments);
    };
}

with_functions!(subjects(kernels));

/// The rates in G/s of CORE-MATH's or RLIBM's code on an H200, where it beats CUDA's f64 function.
/// That code is not in this repository.
const PUBLISHED: [(&str, &str, f64); 6] = [
    ("log", "CORE-MATH on an H200", 578.0),
    ("log1p", "CORE-MATH on an H200", 517.0),
    ("pow", "CORE-MATH on an H200", 194.0),
    ("hypot", "CORE-MATH on an H200", 496.0),
    ("tanh", "CORE-MATH on an H200", 344.0),
    ("tgamma", "CORE-MATH on an H200", 108.0),
];

/// Where CUDA's inexact function is slow enough to match.
const HARD: [(&str, Option<Range<f64>>); 6] = [
    ("lgamma", None),
    ("tgamma", None),
    ("normcdf", None),
    ("j0", None),
    ("pow", None),
    ("sin", Some(1e6..1e9)),
];

/// Ranges that the common paths were not shaped for.
const ELSEWHERE: [(&str, Range<f64>); 16] = [
    ("sin", -1e-3..1e-3),
    ("sin", 1e3..3e4),
    ("sin", 1e20..1e30),
    ("exp", -1e-3..1e-3),
    ("exp", -87.0..88.0),
    ("exp", -1000.0..0.0),
    ("log", 0.99..1.01),
    ("log", 1e20..1e30),
    ("tanh", -100.0..100.0),
    ("erfc", 0.0..30.0),
    ("normcdf", -40.0..40.0),
    ("pow", 0.99..1.01),
    ("lgamma", -20.0..0.0),
    ("tgamma", -20.0..0.0),
    ("j0", 100.0..1e4),
    ("jn", 100.0..1e4),
];

impl Subject {
    fn via_f64(&self) -> Peer {
        let call = self.cuda.replace('#', "").replace('$', "(double)");
        Peer::Cuda(format!("__double2float_rz({call})"))
    }

    /// CUDA's own way to our bits in `mode`, where it has one.
    fn twin(&self, mode: &str) -> Option<Peer> {
        match (self.name, mode) {
            (name @ ("fmod" | "remainder"), _) => Some(Peer::Twin(format!("{name}f(x, y)"))),
            ("rsqrt", "rn") => Some(Peer::Twin("__frsqrt_rn(x)".into())),
            _ => None,
        }
    }

    /// A case toward zero, on `range`.
    fn case_on(&self, range: &Range<f64>, peer: Peer, target: Option<f64>) -> Case {
        let label = format!(" on {:?}..{:?}, rz", range.start, range.end);
        let case = self.case(&label, self.kernel("rz"), vec![peer], target);
        Case { operands: [range.clone(), range.clone()], ..case }
    }
}

pub fn run(gpu: &Gpu, report: &mut Report) -> Result<()> {
    let in_every_mode = |subject: &'static Subject| {
        subject.modes.iter().map(|&(mode, kernel)| {
            let published = PUBLISHED.iter().filter(|(name, ..)| *name == subject.name);
            let published = published.map(|&(_, peer, rate)| Peer::Published(peer, rate));
            let peers = published.chain([subject.via_f64()]).chain(subject.twin(mode)).collect();
            subject.case(&format!(", {mode}"), kernel, peers, Some(1.2))
        })
    };
    let cases = SUBJECTS.iter().flat_map(in_every_mode);
    compare(gpu, report, "Functions, in registers", Some(2.0), cases)?;

    let streaming = |subject: &Subject| {
        Some(subject.case(", streaming, rz", subject.streaming?, vec![subject.inexact("f")], None))
    };
    compare(
        gpu,
        report,
        "Functions, streaming",
        Some(0.95),
        SUBJECTS.iter().filter_map(streaming),
    )?;

    let hard = HARD.map(|(name, range)| {
        let subject = Subject::find(SUBJECTS, name);
        subject.case_on(range.as_ref().unwrap_or(&subject.range), subject.inexact("f"), Some(1.0))
    });
    compare(gpu, report, "Hard functions against CUDA's inexact ones, in registers", None, hard)?;

    let elsewhere = ELSEWHERE.map(|(name, range)| {
        let subject = Subject::find(SUBJECTS, name);
        subject.case_on(&range, subject.via_f64(), None)
    });
    compare(gpu, report, "Functions on other ranges, in registers", None, elsewhere)
}
