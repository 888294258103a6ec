//! Compiles the crates that `rewrite` and `stability` generate, against this view of one of ours.

use std::fs;
use std::process::Command;

use gpu_math_protocol::build::variables;
use gpu_math_protocol::paths::INTRINSICS;

use super::{Replay, hash_of, lock};
use crate::cargo::{Checks, Extern};
use crate::error::AtPath;
use crate::{Error, Request, process};

impl Replay<'_> {
    /// The bitcode of `source`, which knows the crate `home` as `ours`. It is compiled again only if
    /// either has changed.
    pub fn compile_instances(&self, source: &str, home: &str) -> Result<Vec<u8>, Error> {
        let index = self.build.libraries.iter().position(|library| library.name == home);
        let index = index.expect("a kernel's crate depends on it");
        let slot = &self.slots[index];
        let stem = format!("{INTRINSICS}-{}", hash_of((&slot.stem, source)));
        let [text, bitcode, stamp] = ["rs", "bc", "stamp"].map(|it| self.file(&stem, it));
        let _lock = lock(&self.file(&stem, "lock"))?;
        let librarys_stamp = self.file(&slot.stem, "stamp");
        let wanted = fs::read(&librarys_stamp).at("read", &librarys_stamp)?;
        if fs::read(&stamp).ok().as_ref() != Some(&wanted) {
            fs::write(&stamp, "").at("write", &stamp)?;
            fs::write(&text, source).at("write", &text)?;
            let Request { command: host, setup, .. } = self.request;
            let mut command = Command::new(&setup.rustc);
            command.arg(&text).current_dir(&self.request.directory);
            // The runtime loads our macros, which would otherwise run the compiler on this crate too.
            command.env(variables::DEVICE_BUILD, INTRINSICS);
            command.args(["--crate-type=lib", "--crate-name", INTRINSICS]);
            // The library's edition and flags follow its source.
            command.args(&self.build.libraries[index].arguments[1..]);
            command.args(host.value("--target").map(|triple| format!("--target={triple}")));
            command.args(host.codegen("panic").map(|strategy| format!("-Cpanic={strategy}")));
            let folders = host.values("-L").filter(|it| it.starts_with("dependency="));
            command.args(folders.flat_map(|it| ["-L", it]));
            let library = [("ours".to_owned(), Extern::Library(index))];
            let output = self.finish(&mut command, &stem, slot.cfg, Checks::default(), &library)?;
            if !output.status.success() {
                return Err(process::failure(&command, &output));
            }
            fs::write(&stamp, wanted).at("write", &stamp)?;
        }
        fs::read(&bitcode).at("read", &bitcode)
    }
}
