//! Compiles each kernel to its own PTX, in parallel, and only if it has changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gpu_math_protocol::paths::SLOW_TIERS;
use gpu_math_protocol::symbol;

use crate::abi::{Entry, Layout};
use crate::demand::Demand;
use crate::error::AtPath;
use crate::jobs::{self, Job};
use crate::lines;
use crate::llvm::{self, Context, Module};
use crate::lower::{Lowered, PanicSite, lower, statics};
use crate::replay::hash_of;
use crate::rewrite::{self, Operations};
use crate::stability::{self, Site};
use crate::symbol::{demangled, is_in, rust_name};
use crate::{
    Architecture, Error, Inventory, Toolchain, Variation, Violation, audit, builtins, marks, ptx,
    stack, stores,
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
    /// How the runtime knows it, if it is one of the library's own.
    pub(crate) demand: Option<Demand>,
    pub(crate) layouts: Vec<Layout>,
    pub(crate) needs: Needs,
    /// The hash of its code before any pass. A detailed request makes none.
    pub(crate) key: Option<String>,
    /// The name of its generated CPU code, and of the archive that holds it.
    pub(crate) cpu_code: Option<String>,
}

/// What a launch must know of a kernel.
#[derive(Clone, Debug)]
pub struct Needs {
    pub may_wait: bool,
    pub stack_bytes: u32,
    pub panics: Vec<PanicSite>,
    /// Whether `rewrite` changed it, so that the CPU must run generated code.
    pub is_rewritten: bool,
    /// Whether its loop over threads might be vectorised, if only its math functions were.
    pub wants_vector_forms: bool,
}

pub struct Backend<'a> {
    pub toolchain: &'a Toolchain,
    pub operations: Operations<'a>,
    pub architecture: Architecture,
    pub is_detailed: bool,
    /// Whether the PTX gets source lines.
    pub has_lines: bool,
    pub cache: Option<&'a Path>,
    /// A folder for what LLVM says when it refuses a kernel.
    pub logs: PathBuf,
    /// The cache's files that this build has used.
    pub used: Mutex<HashSet<String>>,
}

type Compiled = Result<Kernel, Vec<Violation>>;

impl Backend<'_> {
    pub fn compile_all(&self, module: Module<'_>) -> Result<Vec<Compiled>, Error> {
        let entries = Entry::all_in(&module);
        builtins::call(&module);
        let jobs = jobs::split(module, &entries, builtins::is_memcmp)?;
        jobs::in_parallel(jobs, |job| self.compile_apart(job))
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
        let key = self.cache.map(|_| self.key(&module, &entry));
        let kernel = |ptx, needs| Kernel {
            entry: entry.clone(),
            layouts: layouts.clone(),
            demand: None,
            inventory: None,
            variation: None,
            key: key.clone(),
            cpu_code: None,
            ptx,
            needs,
        };

        let file = self
            .cache
            .zip(key.as_ref())
            .map(|(cache, key)| cache.join(self.file_name(key, &module)));
        if let Some((ptx, needs)) = file.as_deref().and_then(read_cached) {
            return Ok(Ok(kernel(ptx, needs)));
        }
        let rewrites = rewrite::apply(&module, &entry, &self.operations)?;
        if !rewrites.violations.is_empty() {
            return Ok(Err(rewrites.violations));
        }
        let sites = match stability::instrument(&module, &entry, &self.operations, None)? {
            Ok(sites) => sites,
            Err(violation) => return Ok(Err(vec![violation])),
        };
        let is_rewritten = !rewrites.is_empty() || !sites.is_empty();
        let bitcode = if is_rewritten { module.bitcode() } else { bitcode };
        let mut inventory = None;
        if self.is_detailed && is_rewritten {
            let operations = audit::inventory(&module, &entry)?;
            inventory = Some(Inventory { rewritten: rewrites.replaced, ..operations });
        }
        let variation = self.is_detailed.then(|| Variation::of(&module, &entry)).transpose()?;
        if self.has_lines {
            lines::keep_users(&module);
        } else {
            module.strip_debug_info();
        }
        let has_libdevice =
            module.functions().iter().any(|function| function.name().contains(symbol!(libdevice)));
        let has_register_limit = entry.has_register_limit(&module)?;
        let may_vectorise = entry.has_disjoint(&module)? && calls_math(&module);
        let Lowered { module, may_wait, panics, violations, .. } =
            lower(module, &entry, self.toolchain)?;
        if !violations.is_empty() {
            // Line tables slow every pass, so all of them are kept only to explain.
            let located =
                lower(Module::parse(&context, &bitcode)?, &entry, self.toolchain)?.violations;
            return Ok(Err(if located.is_empty() { violations } else { located }));
        }
        module
            .globals()
            .filter(|global| global.is_internal())
            .for_each(|global| global.rename(&ptx::identifier(global)));
        lines::finish(&module, self.has_lines)?;
        let calls = stack::Calls::of(&module);
        let expected = marks::Expected::of(&module, has_register_limit);
        let ptx = stores::truncate_first(&statics::into_ptx(module)?);
        let ptx = if self.has_lines { lines::directives_only(&ptx) } else { ptx };
        let ptx = ptx::with_panic_table(ptx, &panics);
        let ptx = ptx + &String::from_iter(sites.iter().map(Site::comment));
        ptx::check_rounding(&entry.name, &ptx, has_libdevice)?;
        expected.check(&entry.name, &ptx)?;
        let (stack_bytes, wants_vector_forms) =
            (calls.stack_bytes(&ptx), may_vectorise && !may_wait);
        let needs = Needs { may_wait, stack_bytes, panics, is_rewritten, wants_vector_forms };
        let kernel = Kernel { inventory, variation, ..kernel(ptx, needs) };
        // libdevice is a file outside the key.
        file.filter(|_| !has_libdevice).map_or(Ok(()), |file| write_cached(&file, &kernel))?;
        Ok(Ok(kernel))
    }

    fn key(&self, module: &Module<'_>, entry: &Entry) -> String {
        // The build script holds this compiler.
        let compiler = std::env::current_exe().and_then(|path| path.metadata()?.modified()).ok();
        let versions = (&self.toolchain.version, &self.toolchain.llvm_version);
        // An instrumented kernel knows the place of each operation.
        let is_instrumented = self.operations.replay.is_instrumented();
        let code = if is_instrumented { hash_of(module.bitcode()) } else { hash_of_code(module) };
        hash_of((code, &entry.name, self.architecture, versions, compiler))
    }

    /// Of the kernel's file in the cache. Its CPU code has no lines, and so needs only the `key`.
    fn file_name(&self, key: &str, module: &Module<'_>) -> String {
        let name = hash_of((key, self.has_lines.then(|| lines::hash(module))));
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(name.clone());
        name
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

/// Whether it calls one of the math library's inexact functions.
fn calls_math(module: &Module<'_>) -> bool {
    let mut paths = module.functions().into_iter().map(demangled);
    paths.any(|path| SLOW_TIERS.iter().any(|tier| is_in(&path, tier)))
}

/// Symbols hold hashes of the crate's settings, which are left out so that a library and its unit
/// tests share their PTX.
pub fn hash_of_code(module: &Module<'_>) -> String {
    let module = module.clone();
    module.strip_debug_info();
    for global in module.globals() {
        match rust_name(global) {
            Some(name) => global.rename(&name),
            None if global.name().starts_with("alloc_") => global.rename(""),
            None => {}
        }
    }
    hash_of(module.bitcode())
}

/// A file that a killed build left half written does not parse.
fn read_cached(file: &Path) -> Option<(String, Needs)> {
    let (ptx, may_wait, stack_bytes, is_rewritten, wants_vector_forms, panics): (
        _,
        _,
        _,
        _,
        _,
        Vec<_>,
    ) = serde_json::from_slice(&std::fs::read(file).ok()?).ok()?;
    let panics = panics.into_iter().map(|(file, line, message)| PanicSite { file, line, message });
    Some((
        ptx,
        Needs { may_wait, stack_bytes, panics: panics.collect(), is_rewritten, wants_vector_forms },
    ))
}

fn write_cached(file: &Path, Kernel { ptx, needs, .. }: &Kernel) -> Result<(), Error> {
    let panics =
        Vec::from_iter(needs.panics.iter().map(|site| (&site.file, site.line, &site.message)));
    let record = serde_json::json!([
        ptx,
        needs.may_wait,
        needs.stack_bytes,
        needs.is_rewritten,
        needs.wants_vector_forms,
        panics
    ]);
    std::fs::write(file, record.to_string()).at("write", file)
}
