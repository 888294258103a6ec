//! The device build: `cargo check` once more, with a `cfg` of its own, emitting bitcode.

mod check;
mod features;
mod inputs;
mod invocation;
mod targets;

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use serde_json::Value;

pub use check::{Batch, Unit};
pub use inputs::Inputs;
pub use invocation::Invocation;

use crate::error::AtPath;
use crate::{Error, Request, Toolchain, process};
use check::Check;

const WRAPPER: &str = include_str!("rustc.sh");

/// The bitcode of a package's targets.
pub struct Build {
    pub batches: Vec<Batch>,
    pub inputs: Inputs,
    /// `arch`, from the package's or the workspace's metadata.
    pub architecture: Option<Value>,
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().map(text)
}

fn is_same_file(a: impl AsRef<Path>, b: impl AsRef<Path>) -> bool {
    a.as_ref().canonicalize().is_ok_and(|a| b.as_ref().canonicalize().is_ok_and(|b| a == b))
}

pub fn build(request: &Request, toolchain: &Toolchain) -> Result<Build, Error> {
    // Cargo does not watch a wrapper, so other flags need another folder.
    let settings = (WRAPPER, request.has_debug_assertions);
    let flags = BuildHasherDefault::<DefaultHasher>::default().hash_one(settings) as u16;
    let folder = request.target_directory.join(format!("gpu-math/{flags:04x}"));
    fs::create_dir_all(&folder).at("create", &folder)?;
    // Cargo's own lock ends with cargo, and we read the bitcode after that.
    let lock = folder.join("lock");
    let _lock =
        File::create(&lock).and_then(|file| file.lock().map(|()| file)).at("lock", &lock)?;
    let wrapper = folder.join("rustc.sh");
    install(&wrapper).at("write", &wrapper)?;

    let attempt = |invocation: &Invocation, is_callers| {
        let check = Check {
            request,
            host: &toolchain.host,
            folder: &folder,
            wrapper: &wrapper,
            invocation,
        };
        build_in_workspace(&check, is_callers)
    };
    // `cargo install` and `cargo package` build from a folder outside the caller's workspace.
    match attempt(&request.invocation, true) {
        Err(Error::NotInWorkspace(_)) => {
            attempt(&request.invocation.for_manifest(&request.manifest), false)
        }
        result => result,
    }
}

fn install(wrapper: &Path) -> std::io::Result<()> {
    if fs::read_to_string(wrapper).is_ok_and(|found| found == WRAPPER) {
        return Ok(());
    }
    let draft = wrapper.with_extension("new");
    fs::write(&draft, WRAPPER)?;
    #[cfg(unix)]
    fs::set_permissions(&draft, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    fs::rename(draft, wrapper)
}

fn build_in_workspace(check: &Check<'_>, is_callers: bool) -> Result<Build, Error> {
    let Check { request, invocation, .. } = *check;
    let outside = || Error::NotInWorkspace(request.manifest.clone());
    let metadata =
        process::stdout(invocation.cargo("metadata").args(["--no-deps", "--format-version=1"]));
    let metadata = metadata.map_err(|error| if is_callers { outside() } else { error })?;
    let workspace: Value = serde_json::from_str(&metadata).map_err(|_| outside())?;
    let mut packages = workspace["packages"].as_array().into_iter().flatten();
    let member =
        packages.find(|package| is_same_file(text(&package["manifest_path"]), &request.manifest));
    let [own, shared] =
        [member.unwrap_or(&Value::Null), &workspace].map(|table| &table["metadata"]["gpu-math"]);
    let inherited = shared.get("arch").filter(|_| own["workspace"] != false);
    let architecture = own.get("arch").or(inherited).cloned();

    let mut inputs = Inputs::default();
    inputs.paths.extend(["Cargo.toml", "Cargo.lock"].map(|name| root(&workspace).join(name)));
    let batches = match member {
        Some(package) => build_member(check, &workspace, package, is_callers, &mut inputs)?,
        None => vec![build_dependency(check, &workspace, &mut inputs).ok_or_else(outside)?],
    };
    inputs.paths.retain(|path| !path.starts_with(check.folder));
    Ok(Build { batches, inputs, architecture })
}

fn root(workspace: &Value) -> &Path {
    Path::new(text(&workspace["workspace_root"]))
}

fn build_member(
    check: &Check<'_>,
    workspace: &Value,
    package: &Value,
    may_be_tested: bool,
    inputs: &mut Inputs,
) -> Result<Vec<Batch>, Error> {
    let Check { request, invocation, .. } = *check;
    let has_siblings = strings(&workspace["workspace_members"]).count() > 1;
    let mut flags = match &request.features {
        Some(exact) => features::flags(package, exact, invocation, has_siblings),
        None => invocation.features(),
    };
    inputs.is_incomplete |= features::depend_on_the_command(package, workspace);
    // An ID is never ambiguous, but cargo cannot read back one whose name is not ASCII.
    let id = if request.package.is_ascii() { text(&package["id"]) } else { &request.package };
    flags.push(format!("--package={id}"));
    let run = |targets: Vec<String>, is_development, inputs: &mut Inputs| {
        if targets.is_empty() {
            return Ok(Batch::default());
        }
        check.run(root(workspace), &[flags.clone(), targets].concat(), is_development, inputs)
    };
    let shipped = run(targets::shipped(package), false, inputs)?;
    if !may_be_tested || shipped.failure.is_some() {
        return Ok(vec![shipped]);
    }
    inputs.paths.extend(targets::FOLDERS.map(|name| request.manifest.with_file_name(name)));
    let features = request.features.as_ref().unwrap_or(&shipped.features);
    let targets = targets::development(package, features, &shipped.files, inputs);
    Ok(vec![shipped, run(targets, true, inputs)?])
}

/// `None` unless the workspace builds this very package, with the same features.
fn build_dependency(check: &Check<'_>, workspace: &Value, inputs: &mut Inputs) -> Option<Batch> {
    let Check { request, invocation, .. } = *check;
    let mut flags = vec![format!("--package={}", request.package), "--lib".to_owned()];
    // Cargo takes features only for members, so those that the caller chose are built too.
    if !invocation.features().is_empty() {
        let defaults =
            strings(&workspace["workspace_default_members"]).map(|id| format!("--package={id}"));
        let chosen = invocation.packages();
        flags.extend(if chosen.is_empty() { defaults.collect() } else { chosen });
        flags.extend(invocation.features());
    }
    let batch = check.run(root(workspace), &flags, false, inputs).ok()?;
    let is_same = request.features.as_ref().is_none_or(|features| *features == batch.features);
    match batch.units[..] {
        [] => batch.failure.is_some().then_some(batch),
        _ => is_same.then_some(Batch { failure: None, ..batch }),
    }
}
