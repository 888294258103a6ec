//! The Rust functions that count as one plain operation, since their names say more than their bodies.

use gpu_math_intrinsics::dispatch::{METHODS, Origin, Treatment};

use super::{ALGEBRAIC, Plain, Replaced};
use crate::llvm::Value;
use crate::mir::text;
use crate::narrow::PlainNarrow;
use crate::rewrite::{Meaning, float_method};
use crate::symbol::{crate_of, demangled, last_name};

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
            _ => return None,
        };
        Some(Self { may_flush: false, ..Self::of_name(what, is_single) })
    }

    /// What a call of a Rust function stands for, if its name says more than its body. `path` is
    /// from debug information, which a declaration lacks.
    pub fn of_rust_function(function: Value, path: &str) -> Option<Self> {
        if let Some(narrow) = PlainNarrow::of(function, path) {
            return Some(Self::of_narrow(narrow));
        }
        let name = last_name(path);
        if name == "from_str" || name.is_empty() && function.name().contains("from_str") {
            let symbol = demangled(function);
            let [owner, _] = text::segments(&symbol)[..] else { return None };
            let home = if name.is_empty() { "core" } else { crate_of(path) };
            return Self::of_conversion(home, "from_str", owner);
        }
        let method =
            float_method(function, path).and_then(|(_, float)| Self::of_method(name, &float));
        let replaced_whole = || {
            let meaning = Meaning::of_function(function, path).filter(|_| !name.is_empty());
            matches!(meaning, Some(Meaning::Unportable(_)))
                .then(|| Self::of_function(name, function.signature()))
        };
        let plain = method.or_else(replaced_whole).map(|it| it.for_call_of(function, path));
        plain.or_else(|| Self::of_conversion(crate_of(path), name, ""))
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
