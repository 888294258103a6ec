//! Running rustc.

use std::process::{Command, Output};

use crate::Error;
use crate::error::AtPath;

pub fn output(command: &mut Command) -> Result<Output, Error> {
    command.output().at("run", command.get_program())
}

/// What a command that must succeed prints.
pub fn stdout(command: &mut Command) -> Result<String, Error> {
    let output = output(command)?;
    if !output.status.success() {
        return Err(failure(command, &output));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn failure(command: &Command, output: &Output) -> Error {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    Error::Command {
        command: Vec::from_iter(words.map(|word| word.to_string_lossy())).join(" "),
        output: errors(output),
    }
}

pub fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).trim_end().to_owned()
}
