//! Writes the random programs as Rust. `PROGRAM_SEED` and `PROGRAM_COUNT` choose others.

mod source;
mod tree;

use std::path::Path;
use std::{env, fs};

use tree::Form;

/// The crate whose build script this is.
#[allow(dead_code, reason = "each build script names one")]
pub enum Crate {
    Kernels,
    Unannotated,
}

const PRELUDE: &str = "use std::convert::identity;
    use std::ops::{Add, Div, Mul, Rem, Sub};
    macro_rules! pass { ($value:expr) => { $value }; }\n";

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    let Ok(text) = env::var(name) else { return default };
    text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}"))
}

/// Writes `programs.rs`. For the kernels it also has each program's text, and functions that run a
/// program by its index.
pub fn write(target: Crate) {
    let (seed, count) = (setting("PROGRAM_SEED", 1), setting("PROGRAM_COUNT", 48));
    let programs = tree::programs(seed, count as usize);
    let (mut here, mut elsewhere, mut sources) = (String::new(), String::new(), Vec::new());
    let (mut arms, mut deep_arms) = (String::new(), String::new());
    for (index, program) in programs.iter().enumerate() {
        let (function, arm) =
            (source::function(index, program), format!("{index} => program_{index}(state),\n"));
        if program.form == Form::Deep {
            let caller = source::deep_caller(index, program.policy);
            here += &caller;
            elsewhere += &function;
            deep_arms += &arm;
            sources.push(caller + &function);
        } else {
            here += &function;
            arms += &arm;
            sources.push(function);
        }
    }
    let evaluator = |name, arms| {
        format!(
            "pub fn {name}(index: usize, state: State) -> State {{ match index {{ {arms} _ => unreachable!() }} }}"
        )
    };
    let text = match target {
        Crate::Unannotated => elsewhere,
        Crate::Kernels => format!(
            "pub const SEED: u64 = {seed};
            pub const COUNT: usize = {count};
            pub const SOURCES: &[&str] = &{sources:?};
            {}\n{}\n{here}",
            evaluator("evaluate", arms),
            evaluator("evaluate_deep", deep_arms)
        ),
    };
    let path = Path::new(&env::var_os("OUT_DIR").unwrap()).join("programs.rs");
    fs::write(path, PRELUDE.to_owned() + &text).unwrap();
}
