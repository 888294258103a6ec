//! On a GPU: our operations against nvcc's intrinsics, and both against the CPU.

use std::fs;

use anyhow::Result;
use gpu_math::{Device, Grid};
use gpu_math_conformance::catalog::{self, Meaning, Operation, digest};
use gpu_math_conformance::word::show;
use gpu_math_conformance::{FAMILIES, draw};
use gpu_math_test_cases::{Family, Shape, Type};
use gpu_math_test_support::{Cuda, Function, compile_cuda};
use rayon::prelude::*;

use crate::recorded::{self, SAMPLE};

/// The cases of one launch.
const CHUNK: u64 = 1 << 24;

/// CUDA C++ with a kernel for each operation that `-ftz` set to `ftz` gives, and nvcc's flags.
fn twins(ftz: bool) -> (String, [&'static str; 2]) {
    let suffix = if ftz { ".ftz" } else { "" };
    let mut source = format!("#define FTZ \"{suffix}\"\n{}", include_str!("twins.cu"));
    for Operation { name, operand, arity, .. } in catalog::all().filter(|one| one.ftz == ftz) {
        let (intrinsic, operands) =
            (name.trim_start_matches("fast_"), ["a", "b", "c"][..*arity].join(", "));
        source += &format!("TWIN({name}, {operand:?}, __{intrinsic}({operands}))\n");
    }
    (source, ["--use_fast_math", if ftz { "-ftz=true" } else { "-ftz=false" }])
}

struct Comparison {
    device: Device,
    twins: Vec<(&'static Operation, Function)>,
    failures: Vec<String>,
}

impl Comparison {
    fn new() -> Result<Self> {
        let (device, cuda) = (Device::cuda(0)?, Cuda::new()?);
        let compile = |ftz| {
            let (source, flags) = twins(ftz);
            let module = cuda.compile(&source, &flags)?;
            let twin = |one: &'static Operation| {
                Ok((one, module.function(&format!("twin_{}", one.name))?))
            };
            catalog::all().filter(|one| one.ftz == ftz).map(twin).collect::<Result<Vec<_>>>()
        };
        let (unflushed, flushed) = rayon::join(|| compile(false), || compile(true));
        Ok(Self { device, twins: [unflushed?, flushed?].concat(), failures: Vec::new() })
    }

    /// Compares each operation with its twin on the first `count` cases of the family that `choose`
    /// gives it, if any. Returns the digests of the twins' results.
    fn run(
        &mut self,
        count: u64,
        choose: impl Fn(&Operation) -> Option<Family>,
    ) -> Result<Vec<(&'static Operation, u64)>> {
        let (device, length) = (&self.device, count.min(CHUNK) as usize);
        let (mut operands, mut results) = (device.zeros(3 * length)?, device.zeros(length)?);
        // With too few threads every time, the driver compiles each kernel only once.
        let grid = Grid::cover(length / 64);
        let mut digests = Vec::new();
        for (number, &family) in FAMILIES.iter().enumerate() {
            let members = self.twins.iter().filter(|(one, _)| choose(one) == Some(family));
            let members = members.map(|&(one, twin)| Ok((one, twin, device.zeros::<[u64; 5]>(1)?)));
            let members = members.collect::<Result<Vec<_>>>()?;
            for first in (0..count).step_by(length).take_while(|_| !members.is_empty()) {
                draw::launch(device, grid, number as u32, first, &mut operands)?;
                for (operation, twin, tally) in &members {
                    (operation.launch)(device, grid, &operands, &mut results)?;
                    let [operands, results] = [&operands, &results].map(|words| words.device_ptr());
                    let arguments = [first, length as u64, operands, results, tally.device_ptr()];
                    // SAFETY: it reads `length` results and thrice as many operands, and writes a tally.
                    unsafe { twin.launch(1024, 256, arguments) }?;
                }
            }
            for (operation, _, tally) in members {
                let [digest, differs, index, ours, theirs] = tally.to_vec()?[0];
                if differs != 0 {
                    let [ours, theirs] = [ours, theirs].map(|word| show(operation.result, word));
                    let call = operation.show(family.case(index));
                    self.failures.push(format!("{call} is {ours}, and nvcc gives {theirs}"));
                }
                digests.push((operation, digest));
            }
        }
        Ok(digests)
    }
}

/// Names the operations whose results for `count` cases have another digest on the CPU.
fn cpu_failures(count: u64, digests: &[(&Operation, u64)]) -> Vec<String> {
    let mut failures = Vec::new();
    for &family in FAMILIES {
        let is_member =
            |one: &Operation| one.family() == family && one.meaning != Meaning::Approximate;
        let members: Vec<_> = digests.iter().filter(|(one, _)| is_member(one)).collect();
        if !members.is_empty() {
            let cases: Vec<_> =
                (0..count).into_par_iter().map(|index| family.case(index)).collect();
            let on_cpu =
                |one: &Operation| digest(0..count, |index| (one.evaluate)(cases[index as usize]));
            let wrong = members.par_iter().filter(|(one, expected)| on_cpu(one) != *expected);
            failures.par_extend(wrong.map(|(one, _)| format!("{one} differs on the CPU")));
        }
    }
    failures
}

#[test]
#[ignore = "needs a GPU and nvcc"]
fn ours_agree_with_the_intrinsics_and_the_cpu_needs_gpu_needs_nvcc() -> Result<()> {
    let mut comparison = Comparison::new()?;
    let every = |one: &Operation| {
        let is_small = one.arity == 1 && one.operand.width() <= 32;
        is_small.then_some(Family { shape: Shape::Every, operand: Type::U32 })
    };
    let sweeps = comparison.run(1 << 32, every)?;
    let rest = comparison.run(1 << 30, |one| every(one).is_none().then(|| one.family()))?;
    let shared = comparison.run(CHUNK, |one| Some(one.family()))?;
    let samples = comparison.run(SAMPLE, |one| Some(one.family()))?;
    println!("{} operations on every input, and {} on 2^30 cases", sweeps.len(), rest.len());
    assert_eq!(samples.len(), catalog::all().count(), "an operation's family is not in FAMILIES");
    assert_eq!(sweeps.len() + rest.len(), catalog::all().count());

    let mut failures = comparison.failures;
    failures.extend(cpu_failures(CHUNK, &shared));
    let recording = recorded::format(&samples, &sweeps);
    if recording != recorded::TEXT {
        fs::write("digests.new.txt", recording)?;
        failures.push("digests.new.txt has this GPU's digests, which are not digests.txt".into());
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

#[test]
#[ignore = "needs nvcc"]
fn every_operation_has_a_twin_needs_nvcc() -> Result<()> {
    let (source, flags) = twins(false);
    compile_cuda(&source, "sm_90", &flags).map(drop)
}
