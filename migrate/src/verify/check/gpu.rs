//! Runs one launch with both builds.

use std::ffi::{CString, c_void};
use std::fs::File;
use std::ptr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use cudarc::driver::sys::{self, CUdeviceptr, CUevent_flags, CUfunction, CUmodule, CUresult};
use cudarc::driver::{CudaContext, result};
use gpu_math_protocol::ptx::STATUS;
use itertools::Itertools;

use super::inputs::Inputs;
use super::{Launch, Outcome};
use crate::mangling::{fits, pattern};
use crate::verify::Interface;

const TIMED_RUNS: usize = 5;

pub struct Gpu {
    context: Arc<CudaContext>,
    /// Locked while kernels run, so that other workers do not disturb the timing.
    turn: File,
    timeout: Duration,
}

/// Freed when it is dropped.
struct Memory {
    address: CUdeviceptr,
    size: usize,
}

impl Memory {
    fn unset(size: usize) -> Result<Self> {
        // SAFETY: it is read only as bytes.
        Ok(Self { address: unsafe { result::malloc_sync(size) }?, size })
    }

    fn new(bytes: &[u8]) -> Result<Self> {
        let memory = Self::unset(bytes.len())?;
        // SAFETY: the sizes agree.
        unsafe { result::memcpy_htod_sync(memory.address, bytes) }?;
        Ok(memory)
    }

    fn copy_from(&self, source: &Self) -> Result<()> {
        // SAFETY: both have at least this size.
        Ok(unsafe {
            result::memcpy_dtod_sync(self.address, source.address, self.size.min(source.size))
        }?)
    }

    fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.size];
        // SAFETY: the sizes agree.
        unsafe { result::memcpy_dtoh_sync(&mut bytes, self.address) }?;
        Ok(bytes)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: it is ours. After a fault or a timeout, the process ends instead.
        let _ = is_idle()
            .is_ok_and(|is_idle| is_idle)
            .then(|| unsafe { result::free_sync(self.address) });
    }
}

fn is_idle() -> Result<bool> {
    // SAFETY: the null stream always exists.
    match unsafe { sys::cuStreamQuery(ptr::null_mut()) } {
        CUresult::CUDA_ERROR_NOT_READY => Ok(false),
        status => Ok(status.result().map(|()| true).map_err(|error| anyhow!("{:?}", error.0))?),
    }
}

/// One build of a kernel, with its arguments.
struct Build {
    title: &'static str,
    module: CUmodule,
    function: CUfunction,
    arguments: Vec<Vec<u8>>,
    /// Variables that stand for buffers: the variable, the buffer, and the size.
    variables: Vec<(CUdeviceptr, CUdeviceptr, usize)>,
}

impl Build {
    fn load(title: &'static str, image: &[u8], names: &[String]) -> Result<Self> {
        let image = [image, b"\0"].concat();
        // SAFETY: it is a whole cubin, or text that ends with a zero. The module is never unloaded.
        let module = unsafe { result::module::load_data(image.as_ptr().cast()) }
            .with_context(|| format!("cannot load {title}"))?;
        let find = |name: &String| {
            // SAFETY: the module is loaded.
            unsafe { result::module::get_function(module, CString::new(&**name).ok()?) }.ok()
        };
        let function = names
            .iter()
            .find_map(find)
            .with_context(|| format!("{title} has no kernel `{}`", names[0]))?;
        Ok(Self { title, module, function, arguments: Vec::new(), variables: Vec::new() })
    }

    fn variable(&self, names: &[String]) -> Option<(CUdeviceptr, usize)> {
        names.iter().find_map(|name| {
            let (name, mut address, mut size) = (CString::new(&**name).ok()?, 0, 0);
            // SAFETY: the module is loaded, and the name ends with a zero.
            let status = unsafe {
                sys::cuModuleGetGlobal_v2(
                    &raw mut address,
                    &raw mut size,
                    self.module,
                    name.as_ptr(),
                )
            };
            status.result().ok().map(|()| (address, size))
        })
    }

    fn set(&self, names: &[String], bytes: &[u8]) -> Result<Option<CUdeviceptr>> {
        // nvcc drops a variable that the kernel turns out not to need.
        let Some((address, size)) = self.variable(names) else { return Ok(None) };
        ensure!(
            size == bytes.len(),
            "`{}` has {size} bytes in {}, and not {}",
            names[0],
            self.title,
            bytes.len()
        );
        // SAFETY: the sizes agree.
        unsafe { result::memcpy_htod_sync(address, bytes) }?;
        Ok(Some(address))
    }
}

/// The names that nvcc may have given a kernel. It differs from clang on internal linkage and on
/// concepts, so the last resort is the cubin's only kernel with this name in it.
fn symbols(kernel: &Interface, cubin: &[u8]) -> Vec<String> {
    let sections = cubin
        .split(|&byte| byte == 0)
        .filter_map(|name| std::str::from_utf8(name.strip_prefix(b".text.")?).ok());
    let own = pattern(
        &kernel.symbol,
        kernel.mangled_part.trim_start_matches(|it: char| it.is_ascii_digit()),
    );
    let fitting = sections.clone().filter(|name| fits(&own, name)).all_equal_value().ok();
    let only = sections.filter(|name| name.contains(&kernel.mangled_part)).all_equal_value().ok();
    [Some(&*kernel.symbol), fitting, only].into_iter().flatten().map(str::to_owned).collect()
}

pub fn check_driver() -> Result<()> {
    // SAFETY: it loads only NVIDIA's driver, whose initialisers may run on any thread.
    let is_present = unsafe { sys::is_culib_present() };
    ensure!(is_present, "the check needs an NVIDIA GPU, and there is no driver");
    Ok(())
}

impl Gpu {
    pub fn new(turn: File, timeout: Duration) -> Result<Self> {
        Ok(Self { context: CudaContext::new(0)?, turn, timeout })
    }

    pub fn is_usable(&self) -> bool {
        is_idle().is_ok_and(|is_idle| is_idle)
    }

    pub fn compare(
        &self,
        launch: &Launch,
        kernel: &Interface,
        cubin: &[u8],
        ptx: &str,
    ) -> Result<Outcome> {
        let parameters = kernel.parameters.as_ref().map_err(|reason| anyhow!("{reason}"))?;
        let mut inputs = Inputs::new(parameters, &launch.arguments)?;
        let entry = ptx
            .split_once(".entry ")
            .and_then(|(_, rest)| rest.split_once('('))
            .context("the kernel has no PTX")?;
        let mut theirs = Build::load("the original", cubin, &symbols(kernel, cubin))?;
        let mut ours =
            Build::load("the translation", ptx.as_bytes(), &[entry.0.trim().to_owned()])?;
        let size = inputs.memory.len();
        let (pristine, memory, status) =
            (Memory::new(&inputs.memory)?, Memory::unset(size)?, Memory::new(&[0; 4])?);
        ours.set(&[STATUS.name().to_owned()], &status.address.to_le_bytes())?;

        for region in &inputs.regions {
            let (parameter, offset) = region.pointer;
            inputs.values[parameter][offset..][..8]
                .copy_from_slice(&(memory.address + region.bytes.start as u64).to_le_bytes());
        }
        for (position, (parameter, value)) in parameters.iter().zip(&inputs.values).enumerate() {
            let region = inputs.regions.iter().find(|it| it.pointer.0 == position);
            match region.filter(|_| parameter.is_slice) {
                Some(region) => {
                    let words = region.arguments(memory.address, parameter.has_start);
                    ours.arguments.extend(words.iter().map(|it| it.to_le_bytes().to_vec()));
                }
                None => ours.arguments.push(value.clone()),
            }
            match region.filter(|it| it.is_variable) {
                _ if parameter.variable.is_empty() => theirs.arguments.push(value.clone()),
                None => drop(theirs.set(&parameter.variable, value)?),
                Some(region) => {
                    let variable =
                        theirs.set(&parameter.variable, &inputs.memory[region.bytes.clone()])?;
                    theirs.variables.extend(variable.map(|it| {
                        (it, memory.address + region.bytes.start as u64, region.bytes.len())
                    }));
                }
            }
        }

        // The first results of the original and of the translation, and the original's last.
        let kept = [Memory::unset(size)?, Memory::unset(size)?, Memory::unset(size)?];
        let mut microseconds = [f64::MAX; 2];
        let turn = Turn::take(&self.turn)?;
        for round in 0..TIMED_RUNS {
            for (side, build) in [&theirs, &ours].into_iter().enumerate() {
                memory.copy_from(&pristine)?;
                let time = match self.run(build, launch) {
                    // The original has just run on the same inputs.
                    Err(error) if side == 1 => {
                        return Ok(Outcome::Differs(format!("the translation failed: {error:#}")));
                    }
                    time => time.context("the original failed")?,
                };
                microseconds[side] = microseconds[side].min(time);
                match (round, side) {
                    (0, _) => kept[side].copy_from(&memory)?,
                    (_, 0) => kept[2].copy_from(&memory)?,
                    _ => {}
                }
            }
        }
        let has_panicked = status.read()? != [0; 4];
        drop(turn);
        let [original, translated, again] = [kept[0].read()?, kept[1].read()?, kept[2].read()?];
        Ok(judge(
            &inputs,
            [&original, &again],
            (!has_panicked).then_some(&translated[..]),
            microseconds,
        ))
    }

    /// Returns the microseconds that the kernel took.
    fn run(&self, build: &Build, launch: &Launch) -> Result<f64> {
        let stream = self.context.default_stream();
        let event = || self.context.new_event(Some(CUevent_flags::CU_EVENT_DEFAULT));
        let (start, end) = (event()?, event()?);
        let mut arguments: Vec<_> =
            build.arguments.iter().map(|it| it.as_ptr() as *mut c_void).collect();
        // SAFETY: each variable and its buffer have this size, and the arguments are the kernel's. What
        // the kernel does with them can harm only this process's memory on the GPU.
        unsafe {
            build.variables.iter().try_for_each(|&(variable, buffer, size)| {
                result::memcpy_dtod_sync(variable, buffer, size)
            })?;
            let limit = sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            result::function::set_function_attribute(
                build.function,
                limit,
                launch.shared_bytes as i32,
            )?;
            start.record(&stream)?;
            let (blocks, threads) = (launch.blocks.into(), launch.threads.into());
            result::launch_kernel(
                build.function,
                blocks,
                threads,
                launch.shared_bytes,
                ptr::null_mut(),
                &mut arguments,
            )?;
            end.record(&stream)?;
            let deadline = Instant::now() + self.timeout;
            while !is_idle()? {
                ensure!(Instant::now() < deadline, "it ran for more than {:?}", self.timeout);
                std::thread::yield_now();
            }
            build.variables.iter().try_for_each(|&(variable, buffer, size)| {
                result::memcpy_dtod_sync(buffer, variable, size)
            })?;
        }
        Ok(f64::from(start.elapsed_ms(&end)?) * 1e3)
    }
}

/// Compares the memory after two runs of the original with that after the translation, which is
/// `None` if it panicked.
fn judge(
    inputs: &Inputs,
    [original, again]: [&[u8]; 2],
    translated: Option<&[u8]>,
    microseconds: [f64; 2],
) -> Outcome {
    let Some(translated) = translated else {
        return Outcome::Differs(
            "only the translation panicked, as it does on an index out of bounds or a zero divisor"
                .to_owned(),
        );
    };
    match (inputs.differences(original, again), inputs.differences(original, translated)) {
        (unsteady, _) if !unsteady.is_empty() => Outcome::Unsteady(unsteady.join("; ")),
        (_, differences) if !differences.is_empty() => Outcome::Differs(differences.join("; ")),
        _ if inputs.differences(original, &inputs.memory).is_empty() => Outcome::Idle,
        _ => Outcome::Same { microseconds },
    }
}

struct Turn<'a>(&'a File);

impl<'a> Turn<'a> {
    fn take(file: &'a File) -> std::io::Result<Self> {
        file.lock().map(|()| Self(file))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        // If it fails, the lock still ends with the process.
        let _ = self.0.unlock();
    }
}
