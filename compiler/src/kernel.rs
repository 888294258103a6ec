//! Compiles each kernel to its own PTX, in parallel, and only if it has changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ScopedJoinHandle};

use gpu_math_protocol::symbol;

use crate::abi::{Entry, Layout};
use crate::error::AtPath;
use crate::llvm::{self, Context, Module, Value};
use crate::lower::{Lowered, PanicSite, lower, statics};
use crate::replay::hash_of;
use crate::symbol::{crate_of, demangled, is_library, is_rust};
use crate::{
    Architecture, Error, Inventory, Toolchain, Variation, Violation, builtins, marks, ptx, stack,
};

/// A compiled kernel.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// Its name and place.
    pub entry: Entry,
    /// A module with this one entry.
    pub ptx: String,
    /// Made only for a detailed request.
    pub inventory: Option<Inventory>,
    /// Made only for a detailed request.
    pub variation: Option<Variation>,
    pub(crate) layouts: Vec<Layout>,
    pub(crate) needs: Needs,
}

/// What a launch must know of a kernel.
#[derive(Clone, Debug)]
pub struct Needs {
    pub may_wait: bool,
    pub stack_bytes: u32,
    pub panics: Vec<PanicSite>,
}

pub struct Backend<'a> {
    pub toolchain: &'a Toolchain,
    pub architecture: Architecture,
    pub is_detailed: bool,
    pub cache: Option<&'a Path>,
    /// A folder for what LLVM says when it refuses a kernel.
    pub logs: PathBuf,
    /// The cache's files that this build has used.
    pub used: Mutex<HashSet<String>>,
}

/// One kernel's unoptimised module, in a form that can go to another thread.
struct Job {
    entry: Entry,
    layouts: Vec<Layout>,
    bitcode: Vec<u8>,
}

type Compiled = Result<Kernel, Vec<Violation>>;

impl Backend<'_> {
    pub fn compile_all(&self, module: Module<'_>) -> Result<Vec<Compiled>, Error> {
        let (entries, mut jobs) = (Entry::all_in(&module), Vec::new());
        builtins::call(&module);
        split(module, &entries, &mut jobs)?;
        let threads = thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
        let queue = Mutex::new(jobs.into_iter().enumerate());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            Vec::from_iter(std::iter::from_fn(next).map(|(i, job)| (i, self.compile_apart(job))))
        };
        let mut results: Vec<_> = thread::scope(|scope| {
            let workers = Vec::from_iter((0..threads).map(|_| scope.spawn(work)));
            workers.into_iter().flat_map(join).collect()
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// What LLVM refuses is an error in that kernel alone, so the others are still compiled.
    fn compile_apart(&self, job: Job) -> Result<Compiled, Error> {
        let entry = job.entry.clone();
        match llvm::on_own_thread(format!("LLVM on the kernel {entry}"), || self.compile(job)) {
            Err(error @ (Error::Llvm { .. } | Error::LostRounding { .. })) => {
                Ok(Err(vec![self.untranslatable(&entry, &error)?]))
            }
            other => other,
        }
    }

    /// LLVM's own words mean little to a user, so they go to a file, for a report of the bug.
    fn untranslatable(&self, entry: &Entry, error: &Error) -> Result<Violation, Error> {
        let log = self.logs.join(format!("{entry}.log").replace("::", "-"));
        std::fs::create_dir_all(&self.logs).at("create", &self.logs)?;
        std::fs::write(&log, format!("{error}\n")).at("write", &log)?;
        let problem = format!("`{entry}` uses something that gpu-math cannot translate for a GPU");
        let remedy = format!(
            "take calls out of the kernel to find which one it is, and report it to gpu-math with {}",
            log.display()
        );
        Ok(Violation::new(Some(entry.attribute.clone()), Vec::new(), problem, remedy))
    }

    fn compile(&self, Job { entry, layouts, bitcode }: Job) -> Result<Compiled, Error> {
        llvm::working_on(format!("the kernel `{entry}`"));
        let context = Context::new(self.architecture)?;
        let module = Module::parse(&context, &bitcode)?;
        if let Some(violation) = entry.check_size(&module)? {
            return Ok(Err(vec![violation]));
        }
        if !self.is_detailed {
            module.strip_debug_info();
        }
        let variation = self.is_detailed.then(|| Variation::of(&module, &entry)).transpose()?;
        let kernel = |ptx, needs| Kernel {
            entry: entry.clone(),
            layouts: layouts.clone(),
            inventory: None,
            variation: variation.clone(),
            ptx,
            needs,
        };

        // libdevice is a file outside the key.
        let has_libdevice =
            module.functions().iter().any(|function| function.name().contains(symbol!(libdevice)));
        let file = self
            .cache
            .filter(|_| !has_libdevice)
            .map(|cache| cache.join(self.key(&module, &entry)));
        if let Some((ptx, needs)) = file.as_deref().and_then(read_cached) {
            return Ok(Ok(kernel(ptx, needs)));
        }
        let has_register_limit = entry.has_register_limit(&module)?;
        let Lowered { module, may_wait, panics, violations, .. } =
            lower(module, &entry, self.toolchain)?;
        if !violations.is_empty() {
            // Line tables slow every pass, so they are kept only to explain.
            let located =
                lower(Module::parse(&context, &bitcode)?, &entry, self.toolchain)?.violations;
            return Ok(Err(if located.is_empty() { violations } else { located }));
        }
        module
            .globals()
            .filter(|global| global.is_internal())
            .for_each(|global| global.rename(&ptx::identifier(global)));
        if self.is_detailed {
            let instructions = module.functions().into_iter().flat_map(Value::instructions);
            instructions
                .for_each(|each| each.relocate(&context, |path| !is_library(crate_of(path))));
        } else {
            // The precompiled `core` brings its own.
            module.strip_debug_info();
        }
        module.verify()?;
        let calls = stack::Calls::of(&module);
        let expected = marks::Expected::of(&module, has_register_limit);
        let ptx = ptx::with_panic_table(statics::into_ptx(module)?, &panics);
        ptx::check_rounding(&entry.name, &ptx, has_libdevice)?;
        expected.check(&entry.name, &ptx)?;
        let needs = Needs { may_wait, stack_bytes: calls.stack_bytes(&ptx), panics };
        let kernel = kernel(ptx, needs);
        file.map_or(Ok(()), |file| write_cached(&file, &kernel))?;
        Ok(Ok(kernel))
    }

    /// A hash of the code. Symbols hold hashes of the crate's settings, which are left out so that
    /// a library and its unit tests share their PTX.
    fn key(&self, module: &Module<'_>, entry: &Entry) -> String {
        let module = module.clone();
        for global in module
            .globals()
            .filter(|&global| is_rust(global) || global.name().starts_with("alloc_"))
        {
            global.rename(&if is_rust(global) { demangled(global) } else { String::new() });
        }
        // The build script holds this compiler.
        let compiler = std::env::current_exe().and_then(|path| path.metadata()?.modified()).ok();
        let versions = (&self.toolchain.version, &self.toolchain.llvm_version);
        let key = hash_of((module.bitcode(), &entry.name, self.architecture, versions, compiler));
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(key.clone());
        key
    }

    /// Removes what the cache holds of kernels that have since changed.
    pub fn prune_cache(self) -> Result<(), Error> {
        let Some(cache) = self.cache else { return Ok(()) };
        let used = self.used.into_inner().unwrap_or_else(PoisonError::into_inner);
        let files = cache.read_dir().at("read", cache)?.flatten();
        let mut stale = files.filter(|file| !used.contains(&*file.file_name().to_string_lossy()));
        stale.try_for_each(|file| std::fs::remove_file(file.path()).at("remove", file.path()))
    }
}

fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Halving copies each function a logarithmic number of times, where taking one kernel at a time
/// from the whole would cost the square of their number.
fn split(module: Module<'_>, entries: &[Entry], jobs: &mut Vec<Job>) -> Result<(), Error> {
    let wanted: HashSet<_> = entries.iter().flat_map(|entry| entry.symbols(&module)).collect();
    module.keep(|global| wanted.contains(&global) || builtins::is_memcmp(global))?;
    match entries {
        [] => {}
        [entry] => {
            let (layouts, bitcode) = (entry.layouts(&module)?, module.bitcode());
            jobs.push(Job { entry: entry.clone(), layouts, bitcode });
        }
        _ => {
            let (first, second) = entries.split_at(entries.len() / 2);
            split(module.clone(), first, jobs)?;
            split(module, second, jobs)?;
        }
    }
    Ok(())
}

/// A file that a killed build left half written does not parse.
fn read_cached(file: &Path) -> Option<(String, Needs)> {
    let (ptx, may_wait, stack_bytes, panics): (_, _, _, Vec<_>) =
        serde_json::from_slice(&std::fs::read(file).ok()?).ok()?;
    let panics = panics.into_iter().map(|(file, line, message)| PanicSite { file, line, message });
    Some((ptx, Needs { may_wait, stack_bytes, panics: panics.collect() }))
}

fn write_cached(file: &Path, Kernel { ptx, needs, .. }: &Kernel) -> Result<(), Error> {
    let panics =
        Vec::from_iter(needs.panics.iter().map(|site| (&site.file, site.line, &site.message)));
    let record = serde_json::json!([ptx, needs.may_wait, needs.stack_bytes, panics]);
    std::fs::write(file, record.to_string()).at("write", file)
}
