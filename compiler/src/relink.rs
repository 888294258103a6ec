//! The library's kernels for a program in which no macro runs, and so none can hold their PTX.
//!
//! The compiler learns of such a target only as rustc exits. So it puts the kernels in an object
//! file, and the macros' library has rustc link the program again with that.

use std::fs;
use std::path::Path;
use std::process::Command;

use gpu_math_protocol::build::RustcCommand;
use gpu_math_protocol::paths::{ON_DEMAND, RUNTIME};

use crate::cargo::{Build, DepInfo};
use crate::error::AtPath;
use crate::replay::{Replay, View};
use crate::{Error, Kernel, Request, process};

/// Whether the target's own source names a module whose kernels are compiled on demand. Most
/// targets do not, and this saves them a device build.
pub fn may_demand(Request { command, directory, .. }: &Request) -> bool {
    let (name, suffix) = (command.value("--crate-name"), command.codegen("extra-filename"));
    let list = format!("{}{}.d", name.unwrap_or_default(), suffix.unwrap_or_default());
    let list = directory.join(command.value("--out-dir").unwrap_or_default()).join(list);
    let files = DepInfo::read(&list).into_iter().flat_map(|listed| listed.files);
    let mut texts = files.filter_map(|file| fs::read_to_string(directory.join(file)).ok());
    command.links_a_program() && texts.any(|text| ON_DEMAND.iter().any(|name| text.contains(name)))
}

/// The files to add to the link. `table` is an expression for the kernels' `OnDemand`.
pub fn files(
    build: &Build,
    request: &Request,
    table: &str,
    kernels: &[Kernel],
    archives: &Path,
) -> Result<Vec<String>, Error> {
    let replay = Replay::new(request, build, View::Device)?;
    let [source, object] = ["rs", "o"].map(|it| replay.file(&replay.stem_of_target(), it));
    let text = format!("#![no_std]\n::gpu_math::register_relinked!({table});");
    fs::write(&source, text).at("write", &source)?;

    let Request { command: host, setup, directory, .. } = request;
    let mut command = Command::new(&setup.rustc);
    command.arg(&source).arg("-o").arg(&object).current_dir(directory);
    command.args(["--crate-name=kernels", "--crate-type=lib", "--edition=2024", "--emit=obj"]);
    command.args(["-O", "-Ccodegen-units=1", "--cap-lints=allow"]);
    command.args(host.value("--target").map(|triple| format!("--target={triple}")));
    command
        .args(folders(host).flat_map(|folder| ["-L".to_owned(), format!("dependency={folder}")]));
    // The target may depend on the runtime only through another crate.
    let runtime = build.libraries.iter().find(|library| library.name == RUNTIME);
    let name = format!("lib{RUNTIME}-{}.rmeta", runtime.expect("it has the kernels").hash);
    let found = folders(host).map(|it| directory.join(it).join(&name)).find(|it| it.exists());
    command.args(found.map(|path| format!("--extern={RUNTIME}={}", path.display())));
    process::stdout(command.env_remove("CARGO_MAKEFLAGS").env_remove("MAKEFLAGS"))?;

    let generated = kernels.iter().filter_map(|kernel| kernel.cpu_code.as_ref());
    let paths = [object].into_iter().chain(generated.map(|it| archives.join(format!("lib{it}.a"))));
    Ok(paths.map(|path| path.display().to_string()).collect())
}

fn folders(command: &RustcCommand) -> impl Iterator<Item = &str> {
    command.values("-L").filter_map(|value| value.strip_prefix("dependency="))
}
