//! Messages in cargo's style. `anstream` drops the colours where they are not wanted.

use std::fmt::Display;
use std::process::ExitCode;

use clap::ColorChoice;
use clap_cargo::style::{ERROR, HEADER, WARN};

pub fn use_color(choice: ColorChoice) {
    match choice {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();
}

pub fn error(message: impl Display) {
    anstream::eprintln!("{ERROR}error{ERROR:#}: {message}");
}

pub fn warning(message: impl Display) {
    anstream::eprintln!("{WARN}warning{WARN:#}: {message}");
}

pub fn status(verb: &str, message: impl Display) {
    anstream::eprintln!("{HEADER}{verb:>12}{HEADER:#} {message}");
}

pub fn exit_code(has_succeeded: bool) -> ExitCode {
    if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
