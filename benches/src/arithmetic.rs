//! Directed division, reciprocals and roots, against CUDA's intrinsics.

use std::ops::Range;

use anyhow::Result;

use crate::gpu::Gpu;
use crate::report::Report;
use crate::throughput::{Case, Data, Kernel, Peer, compare, subject};

/// Defines a subject in each directed mode.
macro_rules! directed {
    ($name:ident: $float:ident, $($function:tt)+) => {
        mod $name {
            use super::{Kernel, subject};

            subject!(rz: $float, in_registers, (rounding = "rz"), $($function)+);
            subject!(ru: $float, in_registers, (rounding = "ru"), $($function)+);
            subject!(rd: $float, in_registers, (rounding = "rd"), $($function)+);

            pub const MODES: &[(&str, Kernel)] =
                &[("rz", rz::IN_REGISTERS), ("ru", ru::IN_REGISTERS), ("rd", rd::IN_REGISTERS)];
        }
    };
}

directed!(fdiv: f32, |x, y| x / y);
directed!(ddiv: f64, |x, y| x / y);
directed!(frcp: f32, |x, _| x.recip());
directed!(drcp: f64, |x, _| x.recip());
directed!(fsqrt: f32, |x, _| x.sqrt());
directed!(dsqrt: f64, |x, _| x.sqrt());
subject!(streamed: f32, streaming, (rounding = "rz"), |x, y| x / y);
subject!(frsqrt: f32, in_registers, (rounding = "rn"), |x, _| gpu_math::intrinsics::frsqrt_rn(x));

/// A name, CUDA's name, our kernel in each mode, and the target.
type Operation = (&'static str, &'static str, &'static [(&'static str, Kernel)], Option<f64>);

const OPERATIONS: [Operation; 7] = [
    ("f32 divide", "fdiv", fdiv::MODES, Some(2.0)),
    ("f64 divide", "ddiv", ddiv::MODES, Some(2.0)),
    ("f32 reciprocal", "frcp", frcp::MODES, None),
    ("f64 reciprocal", "drcp", drcp::MODES, Some(2.0)),
    ("f32 root", "fsqrt", fsqrt::MODES, Some(1.3)),
    ("f64 root", "dsqrt", dsqrt::MODES, Some(1.6)),
    ("f32 reciprocal root", "frsqrt", &[("rn", frsqrt::IN_REGISTERS)], Some(1.3)),
];

const USUAL: Range<f64> = 0.1..100.0;

pub fn run(gpu: &Gpu, report: &mut Report) -> Result<()> {
    let (mut usual, mut special) = (Vec::new(), Vec::new());
    for (name, intrinsic, modes, target) in OPERATIONS {
        let is_binary = intrinsic.ends_with("div");
        let case = |(mode, kernel), label: &str, operands, target| {
            let twin = format!("__{intrinsic}_{mode}({})", if is_binary { "x, y" } else { "x" });
            let name = format!("{name}, {mode}{label}");
            // Equal results cancel in a thread's sum, so special operands cannot be compared here.
            let peer = if label.is_empty() { Peer::Twin(twin) } else { Peer::Cuda(twin) };
            Case { name, kernel, operands, data: Data::Uniform, peers: vec![peer], target }
        };
        usual.extend(modes.iter().map(|&mode| case(mode, "", [USUAL, USUAL], target)));

        let subnormal = if name.starts_with("f32") { 1e-40..1e-39 } else { 1e-310..1e-309 };
        let infinite = f64::INFINITY..f64::INFINITY;
        for (label, range) in [("zero", 0.0..0.0), ("subnormal", subnormal), ("infinite", infinite)]
        {
            let operands = [range.clone(), USUAL];
            special.push(case(modes[0], &format!(", {label} x"), operands, Some(0.8)));
            if is_binary {
                special.push(case(modes[0], &format!(", {label} y"), [USUAL, range], Some(0.8)));
            }
        }
    }
    compare(gpu, report, "Directed arithmetic, in registers", None, usual)?;
    compare(gpu, report, "Directed arithmetic on special operands, in registers", None, special)?;
    let streamed = Case {
        name: "f32 divide, rz".into(),
        kernel: streamed::STREAMING,
        operands: [USUAL, USUAL],
        data: Data::Uniform,
        peers: vec![Peer::Twin("__fdiv_rz(x, y)".into()), Peer::Cuda("x / y".into())],
        target: None,
    };
    compare(gpu, report, "Directed arithmetic, streaming", None, [streamed])
}
