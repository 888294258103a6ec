//! The host's side of `judge.cu` and `arguments.cu`.

use std::ops::Range;

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use gpu_math::{Buffer, Device, Grid};
use gpu_math_accuracy::catalog::{Arguments, Function, Parameter, Results};
use gpu_math_test_support::{Cuda, Module};

const SOURCE: &str =
    concat!(include_str!("judge.cu"), include_str!("arguments.cu"), include_str!("references.cu"));

/// The number of cases in one launch.
pub const BATCH: u64 = 1 << 26;

/// The most records that one function may leave.
const CAPACITY: usize = 1 << 21;

/// Why a case was recorded.
pub mod verdict {
    pub const CLOSE_CALL: u32 = 1;
    pub const MISROUNDED: u32 = 2;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    pub arguments: Arguments<f32>,
    pub results: Results<f32>,
    pub verdict: u32,
}

impl Record {
    pub fn case(&self, function: &Function) -> Vec<f64> {
        self.arguments[..function.parameters.len()].iter().map(|&x| x.into()).collect()
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    records: u64,
    /// The cases in which a result is certainly wrong.
    pub misrounded: u64,
    /// Of the results to nearest.
    pub digest: u64,
    pub cuda_misrounded: u64,
    pub cuda_worst_ulps: f64,
}

/// A `Parameter` of the generator, packed into words: its kind and its range.
fn describe(function: &Function, parameter: Option<&Parameter>) -> [u64; 3] {
    let (kind, from, to) = match (function.name, parameter) {
        (_, None) => (0, 0.0, 0.0),
        _ if function.parameters.len() == 1 => (1, 0.0, 0.0),
        // This is where their references hold.
        ("jn" | "yn", Some(Parameter::Float(..))) => (3, 1.0, 64.0),
        ("jn" | "yn", Some(Parameter::Integer(..))) => (4, 0.0, 64.0),
        (_, Some(&Parameter::Float(from, to))) => (2, from, to),
        (_, Some(&Parameter::Integer(from, to))) => (4, from.into(), to.into()),
    };
    [kind, from.to_bits(), to.to_bits()]
}

/// The judge of one function.
pub struct Judge {
    function: &'static Function,
    module: Module,
}

/// The arguments and results of one batch.
pub struct Workspace(Buffer<Arguments<f32>>, Buffer<Results<f32>>);

impl Workspace {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self(device.zeros(BATCH as usize)?, device.zeros(BATCH as usize)?))
    }
}

impl Judge {
    pub fn compile(cuda: &Cuda, function: &'static Function) -> Result<Self> {
        let has_judge = SOURCE.contains(&format!("JUDGE({},", function.name));
        ensure!(has_judge, "it has no judge; add one to references.cu");
        let module = cuda.compile(SOURCE, &[&format!("-DFUNCTION=judge_{}", function.name)])?;
        Ok(Self { function, module })
    }

    /// Judges the cases in `batches`. With `planted`, that result of each batch has a bit flipped.
    pub fn run(
        &self,
        device: &Device,
        Workspace(arguments, results): &mut Workspace,
        batches: Range<u64>,
        planted: Option<u64>,
    ) -> Result<(Tally, Vec<Record>)> {
        let function = self.function;
        let (tally, records) = (device.zeros::<Tally>(1)?, device.zeros::<Record>(CAPACITY)?);
        let parameters = [0, 1, 2, 3].map(|k| describe(function, function.parameters.get(k)));
        let parameters = device.upload(&parameters)?;
        let (input, output) = (arguments.device_ptr(), results.device_ptr());
        let (tally_at, records_at) = (tally.device_ptr(), records.device_ptr());
        for first in batches.map(|batch| batch * BATCH) {
            self.launch("generate", [input, first, BATCH, parameters.device_ptr()])?;
            (function.single.launch)(device, Grid::cover(BATCH as usize), arguments, results)?;
            if let Some(place) = planted {
                self.launch("plant", [output, place])?;
            }
            self.launch(
                "judge",
                [input, output, tally_at, records_at, first, BATCH, CAPACITY as u64],
            )?;
        }
        let (tally, mut records) = (tally.to_vec()?[0], records.to_vec()?);
        ensure!(tally.records <= CAPACITY as u64, "{} records do not fit", tally.records);
        records.truncate(tally.records as usize);
        // They come in the order of the GPU's atomics.
        records.sort_by_key(|record| record.arguments.map(f32::to_bits));
        Ok((tally, records))
    }

    fn launch<const N: usize>(&self, name: &str, words: [u64; N]) -> Result<()> {
        // SAFETY: every parameter of these kernels is one word, and `run` passes live buffers with
        // their true lengths.
        unsafe { self.module.function(name)?.launch(132 * 8, 256, words) }
    }
}
