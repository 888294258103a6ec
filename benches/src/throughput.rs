//! How many times a second a GPU evaluates an expression, in Rust and in CUDA C.
//!
//! "In registers" evaluates four independent inputs in each of 256 loop steps. "Streaming" reads
//! and writes 2^27 floats, 16 bytes at a time. `throughput.cu` has the same loops.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::ops::{BitXor, Range};

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};
use gpu_math::{Buffer, Device, Disjoint, Error, Grid, Real};
use gpu_math_test_support::{Cuda, Function};
use rayon::prelude::*;

use crate::gpu::{Gpu, MULTIPROCESSORS};
use crate::report::{GIGA_RESULTS, Report, Row, Table};

const BLOCK: u32 = 256;
const STEPS: u32 = 256;

/// Defines a module `$name` whose `IN_REGISTERS`, or `STREAMING`, is a [`Kernel`].
///
/// `subject!(ratio: f32, in_registers, (rounding = "rz"), |x, y| x / y);`
macro_rules! subject {
    ($name:ident: $float:ident, $($method:ident)+, $options:tt, |$x:pat_param, $y:pat_param| $body:expr) => {
        pub mod $name {
            use gpu_math::prelude::*;

            use $crate::throughput::{self, Kernel, Quad};

            $($crate::throughput::subject!(@$method $float, $options, |$x: $float, $y: $float| $body);)+
        }
    };
    (@in_registers $float:ident, $options:tt, $function:expr) => {
        pub const IN_REGISTERS: Kernel = Kernel::$float(in_registers::launch);

        #[kernel]
        #[gpu_math $options]
        fn in_registers(stride: u32, operands: &[Quad<$float>], sums: &mut Disjoint<u64>) {
            throughput::in_registers(stride, operands, sums, $function);
        }
    };
    (@streaming $float:ident, $options:tt, $function:expr) => {
        pub const STREAMING: Kernel = Kernel::Streaming(streaming::launch);

        #[kernel]
        #[gpu_math $options]
        fn streaming(_stride: u32, operands: &[Quad<f32>], results: &mut Disjoint<Quad<f32>>) {
            throughput::streaming(operands, results, $function);
        }
    };
}
pub(crate) use subject;

type Launch<F, R> = fn(&Device, Grid, u32, &Buffer<Quad<F>>, &mut Buffer<R>) -> Result<(), Error>;

/// Our side of a comparison, which [`subject`] makes.
#[derive(Clone, Copy)]
pub enum Kernel {
    InRegisters32(Launch<f32, u64>),
    InRegisters64(Launch<f64, u64>),
    Streaming(Launch<f32, Quad<f32>>),
}

impl Kernel {
    pub const fn f32(launch: Launch<f32, u64>) -> Self {
        Self::InRegisters32(launch)
    }

    pub const fn f64(launch: Launch<f64, u64>) -> Self {
        Self::InRegisters64(launch)
    }
}

/// The other side.
#[derive(Clone)]
pub enum Peer {
    /// A CUDA C expression of `x` and `y` that must give our bits.
    Twin(String),
    /// One that need not.
    Cuda(String),
    /// The name and the rate, in G/s, of code that is not in this project.
    Published(&'static str, f64),
}

/// One row. It shows the fastest of the peers.
pub struct Case {
    pub name: String,
    pub kernel: Kernel,
    /// The ranges of `x` and `y`. An empty range means its start. In streaming they take turns.
    pub operands: [Range<f64>; 2],
    pub peers: Vec<Peer>,
    pub target: Option<f64>,
}

/// Measures the wanted `cases` as one table.
pub fn compare(
    gpu: &Gpu,
    report: &mut Report,
    title: &str,
    mean_target: Option<f64>,
    cases: impl IntoIterator<Item = Case>,
) -> Result<()> {
    let cases: Vec<_> = cases.into_iter().filter(|case| report.wants(&case.name)).collect();
    let functions = compile_peers(&gpu.cuda, &cases)?;
    let mut rates = HashMap::new();
    let row = |case: &Case| match case.kernel {
        Kernel::InRegisters32(launch) => case.measure(gpu, &functions, &mut rates, launch),
        Kernel::InRegisters64(launch) => case.measure(gpu, &functions, &mut rates, launch),
        Kernel::Streaming(launch) => case.measure(gpu, &functions, &mut rates, launch),
    };
    let rows = cases.iter().map(row).collect::<Result<_>>()?;
    report.add(Table { mean_target, ..Table::new(title, GIGA_RESULTS, rows) });
    Ok(())
}

/// The macro of `throughput.cu`, the type and the expression.
type Source<'a> = (&'static str, &'static str, &'a str);

fn compile_peers<'a>(cuda: &Cuda, cases: &'a [Case]) -> Result<HashMap<Source<'a>, Function>> {
    let sources =
        cases.iter().flat_map(|case| case.peers.iter().flat_map(|peer| case.source(peer)));
    let sources = Vec::from_iter(sources.collect::<BTreeSet<_>>());
    let compile = |sources: &[Source<'a>]| {
        let mut text = include_str!("throughput.cu").to_owned();
        for (index, (method, float, expression)) in sources.iter().enumerate() {
            text += &format!("{method}(peer{index}, {float}, {expression})\n");
        }
        let module = cuda.compile(&text, &[])?;
        let find = |(index, source)| Ok((source, module.function(&format!("peer{index}"))?));
        sources.iter().copied().enumerate().map(find).collect::<Result<Vec<_>>>()
    };
    let modules = sources.par_chunks(12).map(compile).collect::<Result<Vec<_>>>()?;
    Ok(modules.into_iter().flatten().collect())
}

impl Case {
    fn source<'a>(&self, peer: &'a Peer) -> Option<Source<'a>> {
        let (Peer::Twin(expression) | Peer::Cuda(expression)) = peer else { return None };
        Some(match self.kernel {
            Kernel::InRegisters32(_) => ("IN_REGISTERS", "float", expression),
            Kernel::InRegisters64(_) => ("IN_REGISTERS", "double", expression),
            Kernel::Streaming(_) => ("STREAMING", "float", expression),
        })
    }

    /// `rates` keeps those of the peers, which are often the same in every mode.
    fn measure<F: Lane, R: Pod>(
        &self,
        gpu: &Gpu,
        functions: &HashMap<Source, Function>,
        rates: &mut HashMap<String, f64>,
        launch: Launch<F, R>,
    ) -> Result<Row> {
        let (blocks, quads, steps) = match self.kernel {
            Kernel::Streaming(_) => ((1 << 25) / BLOCK, 1, 1),
            _ => (MULTIPROCESSORS * 64, 2, STEPS),
        };
        let threads = (blocks * BLOCK) as usize;
        let rate = |seconds: f64| 4.0 * threads as f64 * f64::from(steps) / seconds / 1e9;
        let operands = gpu.random::<F, _>(threads * quads, 0, self.operands.each_ref())?;
        // Flipping low bits would turn a zero or an infinity into something else.
        let stride = u32::from(!self.operands.iter().any(Range::is_empty));

        let mut results = gpu.device.zeros(threads)?;
        let ours =
            || Ok(launch(&gpu.device, Grid::new(blocks, BLOCK), stride, &operands, &mut results)?);
        let ours = rate(gpu.seconds(ours)?);

        let mut row = Row { name: self.name.clone(), ours, target: self.target, ..Row::default() };
        for peer in &self.peers {
            if let &Peer::Published(name, rate) = peer
                && rate > row.peer
            {
                (row.peer, row.peer_name) = (rate, name.into());
            }
            let Some(source) = self.source(peer) else { continue };
            let function = functions.get(&source).context("a peer was not compiled")?;
            let theirs = gpu.device.zeros::<R>(threads)?;
            let arguments = [stride.into(), operands.device_ptr(), theirs.device_ptr()];
            // SAFETY: each thread reads `quads` of the operands, and writes one of the results.
            let run = || unsafe { function.launch(blocks, BLOCK, arguments) };
            let rate = match rates.entry(format!("{source:?} on {:?}", self.operands)) {
                Entry::Occupied(known) => run().map(|()| *known.get())?,
                Entry::Vacant(unknown) => *unknown.insert(rate(gpu.seconds(run)?)),
            };
            row.differs |= matches!(peer, Peer::Twin(_)) && gpu.differences(&results, &theirs)? > 0;
            if rate > row.peer {
                (row.peer, row.peer_name) = (rate, source.2.into());
            }
        }
        Ok(row)
    }
}

/// Four values, aligned for 16-byte loads.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Quad<F>(pub [F; 4]);

// SAFETY: a `Lane` has 4 or 8 bytes, so there is no padding, and any bits are valid.
unsafe impl<F: Lane> Zeroable for Quad<F> {}
// SAFETY: as above.
unsafe impl<F: Lane> Pod for Quad<F> {}

/// `f32` or `f64`.
pub trait Lane: Real + Pod {
    type Bits: Copy + Default + BitXor<Output = Self::Bits> + Into<u64>;

    fn bits(self) -> Self::Bits;
    /// Changes every word, so that nothing can be moved out of a loop.
    fn flip(self, mask: u32) -> Self;
}

macro_rules! lane {
    ($float:ident, $bits:ident, $spread:literal) => {
        impl Lane for $float {
            type Bits = $bits;

            #[inline]
            fn bits(self) -> $bits {
                self.to_bits()
            }

            #[inline]
            fn flip(self, mask: u32) -> Self {
                let mask = $bits::from(mask);
                Self::from_bits(self.to_bits() ^ (mask << $spread | mask))
            }
        }
    };
}

lane!(f32, u32, 0);
lane!(f64, u64, 32);

/// These kernels never run on the CPU, where compiling them would take minutes.
const IS_DEVICE: bool = cfg!(gpu_math_device);

#[inline(always)]
pub fn in_registers<F: Lane>(
    stride: u32,
    operands: &[Quad<F>],
    sums: &mut Disjoint<u64>,
    function: impl Fn(F, F) -> F,
) {
    if !IS_DEVICE {
        return;
    }
    for (i, total) in sums.owned() {
        let (Quad(x), Quad(y)) = (operands[2 * i], operands[2 * i + 1]);
        let mut sum = F::Bits::default();
        for step in 0..STEPS {
            let mask = step.wrapping_mul(stride);
            let result = |k: usize| function(x[k].flip(mask), y[k].flip(mask)).bits();
            sum = sum ^ result(0) ^ result(1) ^ result(2) ^ result(3);
        }
        *total = sum.into();
    }
}

#[inline(always)]
pub fn streaming(
    operands: &[Quad<f32>],
    results: &mut Disjoint<Quad<f32>>,
    function: impl Fn(f32, f32) -> f32,
) {
    if !IS_DEVICE {
        return;
    }
    for (i, result) in results.owned() {
        let Quad([a, b, c, d]) = operands[i];
        *result = Quad([function(a, b), function(b, c), function(c, d), function(d, a)]);
    }
}
