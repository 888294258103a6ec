//! The Rust functions that count as one plain operation, since their names say more than their bodies.

use gpu_math_intrinsics::dispatch::{METHODS, Origin, Treatment};

use super::{ALGEBRAIC, Plain, Replaced};
use crate::llvm::Value;
use crate::mir::text;
use crate::symbol::{crate_of, demangled, is_standard};

/// The crates whose traits give floats the methods of std.
const FLOAT_TRAITS: [&str; 3] = ["num_traits", "cuda_std", "simba"];

impl Plain {
    /// A float's method from std, if its instructions would not show that annotated code has another.
    fn of_method(name: &str, float: &str) -> Option<Self> {
        let info = METHODS.iter().find(|info| info.name == name && info.origin == Origin::Std)?;
        let is_single = float == "f32";
        match info.treatment {
            _ if !is_single && float != "f64" => None,
            Treatment::Library => {
                Some(Self { replaced: Replaced::Always, ..Self::of_name(name, is_single) })
            }
            _ => (name == "abs").then(|| Self::of_sign("`abs`", is_single)),
        }
    }

    /// A function of another crate that rounds in integer arithmetic.
    fn of_conversion(home: &str, name: &str, owner: &str) -> Option<Self> {
        let (what, is_single) = match home {
            "core" if name == "from_str" && matches!(owner, "f32" | "f64") => {
                ("parse", owner == "f32")
            }
            "half" | "float8" if name.contains("from_f32") => (name, true),
            "half" | "float8" if name.contains("from_f64") => (name, false),
            "libm" if matches!(name, "sqrt" | "sqrtf" | "fma" | "fmaf") => {
                (name, name.ends_with('f'))
            }
            _ => return None,
        };
        Some(Self { may_flush: is_single && home == "libm", ..Self::of_name(what, is_single) })
    }

    /// What a call of a Rust function stands for, if its name says more than its body. `path` is
    /// from debug information, which a declaration lacks.
    pub fn of_rust_function(function: Value, path: &str) -> Option<Self> {
        let is_parser = || function.name().contains("from_str");
        let name = path.rsplit("::").next().filter(|name| !name.is_empty());
        let (home, name) = match name {
            Some(name) => (crate_of(path), name),
            None if is_parser() => ("core", "from_str"),
            None => return None,
        };
        let is_method = (is_standard(home) || FLOAT_TRAITS.contains(&home))
            && METHODS.iter().any(|info| info.name == name);
        if !is_method && name != "from_str" {
            return Self::of_conversion(home, name, "");
        }
        let symbol = demangled(function);
        let [owner, _] = text::segments(&symbol)[..] else { return None };
        Self::of_method(name, owner).or_else(|| Self::of_conversion(home, name, owner))
    }

    /// The same for a call in const code, of a function with this path in the crate `home`.
    pub fn of_const_call(home: &str, path: &[&str]) -> Option<Self> {
        let (name, owner) = (*path.last()?, path.iter().rev().nth(1).copied().unwrap_or_default());
        let info = METHODS.iter().find(|info| info.name == name && matches!(owner, "f32" | "f64"));
        // rustc evaluates an algebraic method as it does the plain operator.
        let is_affected = info.is_some_and(|info| info.treatment != Treatment::Untouched)
            || name.starts_with(ALGEBRAIC) && matches!(owner, "f32" | "f64");
        Self::of_method(name, owner)
            .or_else(|| is_affected.then(|| Self::of_name(name, owner == "f32")))
            .or_else(|| Self::of_conversion(home, name, owner))
    }
}
