//! How many times a second a GPU evaluates an expression, in Rust and in CUDA C.
//!
//! "In registers" evaluates four independent inputs in each of 256 loop steps. "Streaming" reads
//! and writes 2^27 floats, four to a thread. `throughput.cu` has the same loops.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::ops::{BitXor, Range};

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};
use gpu_math::{Buffer, Device, Disjoint, Error, Float, Grid};
use gpu_math_test_support::{Cuda, Function};
use rayon::prelude::*;

pub use crate::data::Data;
use crate::gpu::{Gpu, MULTIPROCESSORS};
use crate::report::{GIGA_RESULTS, Report, Row, Table};
use crate::timing;

pub const BLOCK: u32 = 256;
pub const STEPS: u32 = 256;

/// Defines a module `$name` whose `IN_REGISTERS`, or `STREAMING`, is a [`Kernel`].
///
/// `subject!(ratio: f32, in_registers, (rounding = "rz"), |x, y| x / y);`
macro_rules! subject {
    ($name:ident: $float:ident, $($method:ident)+, $options:tt, |$x:pat_param, $y:pat_param| $body:expr) => {
        pub mod $name {
            use gpu_math::prelude::*;

            use $crate::throughput::{self, Kernel, Method, Quad};

            $($crate::throughput::subject!(@$method $float, $options, |$x: $float, $y: $float| $body);)+
        }
    };
    (@in_registers $float:ident, $options:tt, $function:expr) => {
        pub const IN_REGISTERS: Kernel = Kernel::$float(Method::InRegisters(in_registers::launch));

        #[kernel]
        #[gpu_math $options]
        fn in_registers(stride: u32, operands: &[Quad<$float>], sums: &mut Disjoint<u64>) {
            throughput::in_registers(stride, operands, sums, $function);
        }
    };
    (@streaming $float:ident, $options:tt, $function:expr) => {
        pub const STREAMING: Kernel = Kernel::$float(Method::Streaming(streaming::launch));

        #[kernel]
        #[gpu_math $options]
        fn streaming(_stride: u32, operands: &[Quad<$float>], results: &mut Disjoint<Quad<$float>>) {
            throughput::streaming(operands, results, $function);
        }
    };
}
pub(crate) use subject;

type Launch<F, R> = fn(&Device, Grid, u32, &Buffer<Quad<F>>, &mut Buffer<R>) -> Result<(), Error>;

/// Our side of a comparison, which [`subject`] makes.
#[derive(Clone, Copy)]
#[allow(non_camel_case_types, reason = "`subject` names a variant by its float")]
pub enum Kernel {
    f32(Method<f32>),
    f64(Method<f64>),
}

#[derive(Clone, Copy)]
pub enum Method<F: Lane> {
    InRegisters(Launch<F, u64>),
    Streaming(Launch<F, Quad<F>>),
}

impl Kernel {
    fn is_streaming(self) -> bool {
        matches!(self, Self::f32(Method::Streaming(_)) | Self::f64(Method::Streaming(_)))
    }
}

/// The other side.
#[derive(Clone)]
pub enum Peer {
    /// A CUDA C expression of `x` and `y` that must give our bits.
    Twin(String),
    /// One that must give them but for rare errors, such as those of rounding twice.
    NearTwin(String),
    /// One that need not give them.
    Cuda(String),
}

/// One row. It shows the fastest of the peers.
pub struct Case {
    pub name: String,
    pub kernel: Kernel,
    /// The ranges of `x` and `y`. An empty range means its start. In streaming they take turns.
    pub operands: [Range<f64>; 2],
    pub data: Data,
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
    let rows = measure_all(gpu, &cases)?;
    report.add(Table { mean_target, ..Table::new(title, GIGA_RESULTS, rows) });
    Ok(())
}

/// A row for each of `cases`.
pub fn measure_all(gpu: &Gpu, cases: &[Case]) -> Result<Vec<Row>> {
    let functions = compile_peers(&gpu.cuda, cases)?;
    let device = &gpu.device;
    cases.par_iter().try_for_each(|case| match case.kernel {
        Kernel::f32(method) => method.load(device),
        Kernel::f64(method) => method.load(device),
    })?;
    let mut rates = HashMap::new();
    let row = |case: &Case| match case.kernel {
        Kernel::f32(method) => case.measure_by(gpu, &functions, &mut rates, method),
        Kernel::f64(method) => case.measure_by(gpu, &functions, &mut rates, method),
    };
    cases.iter().map(row).collect()
}

impl<F: Lane> Method<F> {
    /// Compiles and tunes the kernel, which takes longer than timing it, by launching one block.
    fn load(self, device: &Device) -> Result<()> {
        let (grid, threads) = (Grid::new(1, BLOCK), BLOCK as usize);
        let operands = device.zeros(2 * threads)?;
        Ok(gpu_math::tuned(|| match self {
            Self::InRegisters(launch) => {
                launch(device, grid, 0, &operands, &mut device.zeros(threads)?)
            }
            Self::Streaming(launch) => {
                launch(device, grid, 0, &operands, &mut device.zeros(threads)?)
            }
        })?)
    }
}

/// The macro of `throughput.cu`, the type and the expression.
type Source<'a> = (&'static str, &'static str, &'a str);

fn compile_peers<'a>(cuda: &Cuda, cases: &'a [Case]) -> Result<HashMap<Source<'a>, Function>> {
    let sources = cases.iter().flat_map(|case| case.peers.iter().map(|peer| case.source(peer)));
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
    fn source<'a>(&self, peer: &'a Peer) -> Source<'a> {
        let (Peer::Twin(expression) | Peer::NearTwin(expression) | Peer::Cuda(expression)) = peer;
        let method = if self.kernel.is_streaming() { "STREAMING" } else { "IN_REGISTERS" };
        let float = if matches!(self.kernel, Kernel::f32(_)) { "float" } else { "double" };
        (method, float, expression)
    }

    fn measure_by<F: Lane>(
        &self,
        gpu: &Gpu,
        functions: &HashMap<Source, Function>,
        rates: &mut HashMap<String, f64>,
        method: Method<F>,
    ) -> Result<Row> {
        match method {
            Method::InRegisters(launch) => self.measure(gpu, functions, rates, launch),
            Method::Streaming(launch) => self.measure(gpu, functions, rates, launch),
        }
    }

    /// `length` quads, which take turns to hold `x` and `y`.
    fn operands<F: Lane>(&self, gpu: &Gpu, length: usize) -> Result<Buffer<Quad<F>>> {
        /// The host draws this many, and the GPU repeats them.
        const DRAWN: usize = 1 << 14;

        if self.data == Data::Uniform {
            return gpu.random::<F, Quad<F>>(length, 0, self.operands.each_ref());
        }
        let mut rng = fastrand::Rng::with_seed(0);
        let mut draw = |k: usize| F::nearest(self.data.draw(&mut rng, &self.operands[k], k == 0));
        let quads = Vec::from_iter((0..DRAWN).map(|i| Quad([i % 2; 4].map(&mut draw))));
        gpu.repeated(&quads, length)
    }

    /// `rates` keeps those of the peers, which are often the same in every mode.
    fn measure<F: Lane, R: Pod>(
        &self,
        gpu: &Gpu,
        functions: &HashMap<Source, Function>,
        rates: &mut HashMap<String, f64>,
        launch: Launch<F, R>,
    ) -> Result<Row> {
        let (blocks, quads, steps) = if self.kernel.is_streaming() {
            ((1 << 25) / BLOCK, 1, 1)
        } else {
            // There are thousands of rows of other data.
            (MULTIPROCESSORS * if self.data == Data::Uniform { 64 } else { 12 }, 2, STEPS)
        };
        let seconds = |launch: &mut dyn FnMut() -> Result<()>| {
            if self.kernel.is_streaming() {
                return gpu.seconds(launch);
            }
            // A kernel that hardly uses memory needs no time to settle.
            let measure = || gpu.cuda.time(&mut *launch);
            gpu_math::tuned(|| match self.data {
                Data::Uniform => timing::median(measure),
                _ => timing::brief_median(measure),
            })
        };
        let threads = (blocks * BLOCK) as usize;
        let rate = |seconds: f64| 4.0 * threads as f64 * f64::from(steps) / seconds / 1e9;
        let operands = self.operands::<F>(gpu, threads * quads)?;
        // Flips would change the shape of f64 data. With none, one hard case holds up its warp in every step.
        let is_shaped = self.data != Data::Uniform && size_of::<F>() == 8;
        let stride = u32::from(!is_shaped && !self.operands.iter().any(Range::is_empty));

        let mut results = gpu.device.zeros(threads)?;
        let mut ours =
            || Ok(launch(&gpu.device, Grid::new(blocks, BLOCK), stride, &operands, &mut results)?);
        let ours = rate(seconds(&mut ours)?);

        let mut row = Row { name: self.name.clone(), ours, target: self.target, ..Row::default() };
        for peer in &self.peers {
            let source = self.source(peer);
            let function = functions.get(&source).context("a peer was not compiled")?;
            let theirs = gpu.device.zeros::<R>(threads)?;
            let arguments = [stride.into(), operands.device_ptr(), theirs.device_ptr()];
            // SAFETY: each thread reads `quads` of the operands, and writes one of the results.
            let mut run = || unsafe { function.launch(blocks, BLOCK, arguments) };
            let rate = match rates.entry(format!("{source:?} on {:?}{}", self.operands, self.data))
            {
                Entry::Occupied(known) => run().map(|()| *known.get())?,
                Entry::Vacant(unknown) => *unknown.insert(rate(seconds(&mut run)?)),
            };
            row.differs |= match peer {
                Peer::Twin(_) => gpu.differences(&results, &theirs)? > 0,
                // A word stands for a thread's 1,024 results, so this allows one in a million.
                Peer::NearTwin(_) => gpu.differences(&results, &theirs)? > threads as u64 / 1000,
                Peer::Cuda(_) => false,
            };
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
pub trait Lane: Float {
    type Bits: Copy + Default + BitXor<Output = Self::Bits> + Into<u64>;

    fn nearest(x: f64) -> Self;
    fn bits(self) -> Self::Bits;
    /// Changes low bits of every word, so that nothing can be moved out of a loop.
    fn flip(self, mask: u32) -> Self;
}

macro_rules! lane {
    ($float:ident, $bits:ident, |$old:ident, $mask:ident| $flipped:expr) => {
        impl Lane for $float {
            type Bits = $bits;

            fn nearest(x: f64) -> Self {
                x as Self
            }

            #[inline]
            fn bits(self) -> $bits {
                self.to_bits()
            }

            #[inline]
            fn flip(self, mask: u32) -> Self {
                let ($old, $mask) = (self.to_bits(), $bits::from(mask));
                Self::from_bits($old ^ $flipped)
            }
        }
    };
}

// The zeros at the end stay, and so do zeros, infinities and small whole numbers.
lane!(f32, u32, |bits, mask| mask & (bits | bits.wrapping_neg()));
lane!(f64, u64, |bits, mask| mask << 32 | mask);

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
pub fn streaming<F: Lane>(
    operands: &[Quad<F>],
    results: &mut Disjoint<Quad<F>>,
    function: impl Fn(F, F) -> F,
) {
    if !IS_DEVICE {
        return;
    }
    for (i, result) in results.owned() {
        let Quad([a, b, c, d]) = operands[i];
        *result = Quad([function(a, b), function(b, c), function(c, d), function(d, a)]);
    }
}
