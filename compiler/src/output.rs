//! The files that the macros read; `macros/src/build_output.rs` is the other end.
//!
//! | file | holds |
//! |---|---|
//! | `kernels/ATTRIBUTE.ENTRY.rs` | an expression for the entry's code, in each module that has it |
//! | `errors/ATTRIBUTE` | records of `LINE:COLUMN MESSAGE`, separated by zero bytes |
//! | `done/TARGET` | nothing; the target compiled, and passed the audit |
//! | `failure` | why the other targets did not |
//! | `skipped` | why nothing was tried |

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::AtPath;
use crate::kernel::Needs;
use crate::{Error, Kernel, Outcome, Violation};

pub struct Output(PathBuf);

impl Output {
    pub fn create_empty(folder: &Path) -> Result<Self, Error> {
        if folder.exists() {
            fs::remove_dir_all(folder).at("clear", folder)?;
        }
        for name in ["kernels", "errors", "done"] {
            fs::create_dir_all(folder.join(name)).at("create", folder)?;
        }
        Ok(Self(folder.to_owned()))
    }

    fn file(&self, name: &str, contents: &str) -> Result<(), Error> {
        fs::write(self.0.join(name), contents).at("write", self.0.join(name))
    }

    pub fn skip(&self, reason: &str) -> Result<(), Error> {
        self.file("skipped", reason)
    }

    pub fn write(&self, outcome: &Outcome) -> Result<(), Error> {
        let mut kernels = BTreeMap::<_, String>::new();
        let mut errors = BTreeMap::<_, BTreeMap<_, _>>::new();
        for target in &outcome.targets {
            // Should no attribute show a violation, the build fails all the same.
            if target.violations.is_empty() {
                self.file(&format!("done/{}", target.name), "")?;
            }
            for kernel in &target.kernels {
                let name = format!("kernels/{}.{}.rs", kernel.entry.attribute, kernel.entry.name);
                *kernels.entry(name).or_default() += &expression(kernel, target.is_test);
            }
            for violation in &target.violations {
                let Some(attribute) = &violation.attribute else { continue };
                // Generic code and unit tests repeat a mistake, and it gets one message.
                let position = format!("{}:{}", violation.line(), violation.column());
                let record = format!("{position} {}", violation.to_string().replace('\0', ""));
                errors.entry(attribute).or_default().entry(position).or_insert(record);
            }
        }
        kernels.iter().try_for_each(|(name, items)| self.file(name, &format!("&[{items}]")))?;
        errors.into_iter().try_for_each(|(attribute, records)| {
            self.file(
                &format!("errors/{attribute}"),
                &Vec::from_iter(records.into_values()).join("\0"),
            )
        })?;
        let violations = outcome.targets.iter().flat_map(|target| &target.violations);
        let causes = Vec::from_iter(
            outcome.failure.iter().cloned().chain(violations.map(Violation::to_string)),
        );
        if causes.is_empty() { Ok(()) } else { self.file("failure", &causes.join("\n")) }
    }
}

/// `{:?}` writes any string as a Rust literal.
fn expression(Kernel { entry, ptx, layouts, needs, .. }: &Kernel, is_test: bool) -> String {
    let Needs { may_wait, stack_bytes, panics } = needs;
    let sites = panics.iter().map(|site| {
        let (code, file, line, message) = (site.code(), &site.file, site.line, &site.message);
        format!("::gpu_math::__private::PanicSite {{ code: {code}, file: {file:?}, line: {line}, message: {message:?} }},")
    });
    let (module, sites) = (&entry.module, String::from_iter(sites));
    format!(
        "::gpu_math::__private::Compiled {{ module: {module:?}, is_test: {is_test}, layouts: &{layouts:?}, \
         may_wait: {may_wait}, stack_bytes: {stack_bytes}, panics: &[{sites}], ptx: {ptx:?} }},\n"
    )
}
