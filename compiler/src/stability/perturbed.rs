//! The operations that can be perturbed, and the generated crates that define their wrappers.

use std::fmt::Write;

use gpu_math_protocol::paths::{
    BACKEND, DISPATCH, FAST, FTZ, LIBDEVICE, MATH, NARROW_OPERATIONS, OPS, POLICY,
};
use gpu_math_protocol::{Rounding, symbol};

use crate::Policy;
use crate::llvm::{Context, Value};
use crate::narrow::{PlainNarrow, float_in};
use crate::rewrite::instance::Instance;
use crate::rewrite::role::Role;
use crate::rewrite::{Kind, Meaning, Operation, function, method};
use crate::symbol::{demangled, is_in, last_name, within};

/// Exact operations that can still make a NaN.
const REMAINDERS: [&str; 3] = ["rem", "fmod", "remainder"];

/// An operation that rounds to nearest, or an approximation of one.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub struct Perturbed {
    pub operation: Operation,
    flushes: bool,
}

impl Perturbed {
    fn new(operation: Operation, flushes: bool) -> Option<Self> {
        let narrows = operation.is_narrow() && matches!(operation.kind, Kind::Cast(_));
        let matters =
            narrows || !operation.kind.is_exact() || REMAINDERS.contains(&operation.kind.name());
        matters.then_some(Self { operation, flushes })
    }

    fn of_meaning(meaning: Meaning) -> Option<Self> {
        match meaning {
            Meaning::Portable(operation) | Meaning::Unportable(operation) => {
                Self::new(operation, false)
            }
            Meaning::Unaffected => None,
        }
    }

    /// What an instruction other than a call is.
    pub fn of_instruction(instruction: Value) -> Option<Self> {
        Self::of_meaning(Meaning::of_instruction(instruction)?)
    }

    /// What a call of `callee` is: a plain operation, or one of ours whose policy is to nearest.
    pub fn of_call(context: &Context, callee: Value, role: &Role) -> Option<Self> {
        if let Role::Whole(meaning) = role {
            return Self::of_meaning(*meaning);
        }
        let path = callee.path(context)?;
        let is_ours = [OPS, MATH, FAST, LIBDEVICE, BACKEND, NARROW_OPERATIONS];
        let home = is_ours.into_iter().find(|module| within(&path, module).is_some())?;
        let (name, symbol) = (last_name(&path), demangled(callee));
        let nearest = format!("{POLICY}::{}", Rounding::Nearest.type_name());
        if !symbol.contains(&nearest) {
            return None;
        }
        if is_in(&path, NARROW_OPERATIONS) {
            let kind = match name {
                "from_f32" | "from_f32_saturating" => Kind::Cast("f32"),
                "from_f64_saturating" => Kind::Cast("f64"),
                _ => PlainNarrow::in_mode(callee, &path, &nearest)?.kind?,
            };
            return Self::new(Operation { kind, float: float_in(&symbol)? }, false);
        }
        let as_method = || method(name).map(Kind::of_method);
        let as_function = || Some(Kind::Function(function(name)?.name));
        let kind = match (home, name) {
            (OPS, "narrow") => Kind::Cast("f64"),
            (BACKEND, "to_float") => {
                let is_receiver = |integer: &&str| symbol.starts_with(&format!("<{integer} as "));
                Kind::Cast(["i32", "u32", "i64", "u64"].into_iter().find(is_receiver)?)
            }
            (FAST, "div_full") => Kind::Method("div"),
            (OPS | FAST, _) => as_method().or_else(as_function)?,
            _ => as_function()?,
        };
        let operation = Operation::with_signature(kind, callee.signature())?;
        Self::new(operation, symbol.contains(&format!("{FTZ}<")))
    }

    /// That of its wrapper, which takes the result, the operands and the number of the site.
    pub fn symbol(self) -> String {
        let Operation { kind, float } = self.operation;
        let (operands, _) = kind.signature();
        format!("{}{}.{}.{float}.{}", symbol!(perturbed), kind.name(), operands[0], self.flushes)
    }

    /// The module that defines its wrapper.
    fn definition(self, number: usize) -> String {
        let Operation { kind, float } = self.operation;
        let (types, result) = kind.signature();
        let listed =
            |each: &dyn Fn(usize) -> String| Vec::from_iter((0..types.len()).map(each)).join(", ");
        let parameters = listed(&|index| format!("x{index}: {}", types[index]));
        let operands = listed(&|index| format!("x{index}"));
        let instance =
            Instance { operation: self.operation, policy: Policy::default(), library: None };
        let expression = instance.expression(&types);
        let [up, down] =
            ["Ru", "Rd"].map(|it| if self.flushes { format!("Ftz<{it}>") } else { it.into() });
        let terms =
            terms_of(kind.name()).map_or("None".to_owned(), |terms| format!("Some({terms})"));
        let directed = match kind.name() {
            // Both cost less than a branch that goes either way.
            "add" | "sub" | "mul" | "fma" | "cast" => format!(
                "{{ let both = (under::<{up}>({operands}), under::<{down}>({operands})); if up {{ both.0 }} else {{ both.1 }} }}"
            ),
            // A warp would otherwise run both of two long sequences.
            "div" => format!(
                "{{ let flip = |x: F| if up {{ x }} else {{ -x }}; flip(under::<{up}>(flip(x0), x1)) }}"
            ),
            _ => format!(
                "if up {{ under::<{up}>({operands}) }} else {{ under::<{down}>({operands}) }}"
            ),
        };
        let perturb = |nearest: &str, field: &str| {
            format!(
                "dispatch::perturb(site, {nearest}, ({operands},), {terms}, |up| ({directed}){field})"
            )
        };
        let (results, body) = match result {
            "F" => ("y: F", perturb("y", "")),
            _ => ("y: F, z: F", format!("({}, {})", perturb("y", ".0"), perturb("z", ".1"))),
        };
        format!(
            "mod wrapper{number} {{ use super::*; type F = {float};\n\
             #[inline] fn under<P: Policy>({parameters}) -> {result} {{ {expression} }}\n\
             #[unsafe(export_name = {:?})]\n\
             pub fn run({results}, {parameters}, site: u32) -> {result} {{ {body} }} }}",
            self.symbol()
        )
    }
}

/// If the operation with this name is a sum: an expression for its two terms.
pub fn terms_of(operation: &str) -> Option<&'static str> {
    match operation {
        "add" => Some("[x0, x1]"),
        "sub" | "fdim" => Some("[x0, -x1]"),
        "fma" => Some("[x2, x0 * x1]"),
        _ => None,
    }
}

/// What nearly every kernel has. One crate holds all of these, so rustc compiles it once for a program.
fn common() -> Vec<Perturbed> {
    let methods = ["add", "sub", "mul", "div"].map(Kind::Method);
    let functions = ["sqrt", "fma"].map(Kind::Function);
    let casts = ["i32", "u32", "i64", "u64"].map(Kind::Cast);
    let kinds = methods.into_iter().chain(functions).chain(casts);
    let operations = kinds.flat_map(|kind| ["f32", "f64"].map(|float| Operation { kind, float }));
    let narrowing = Operation { kind: Kind::Cast("f64"), float: "f32" };
    operations.chain([narrowing]).map(|operation| Perturbed { operation, flushes: false }).collect()
}

/// The crates that export the wrappers of `used`. Each knows the runtime as `ours`.
pub fn sources(used: impl Iterator<Item = Perturbed>) -> Vec<String> {
    let common = common();
    let (usual, rare): (Vec<_>, Vec<_>) = used.partition(|it| common.contains(it));
    let source = |wrapped: Vec<Perturbed>| {
        let mut text = format!(
            "#![no_std]\nmod {} {{\n\
             use ours::{{__private::{{self as dispatch, method, operand}}, math, narrow::*, policy::*}};\n",
            last_name(DISPATCH)
        );
        for (number, each) in wrapped.into_iter().enumerate() {
            let _ = writeln!(text, "{}", each.definition(number));
        }
        text + "}\n"
    };
    let groups = [if usual.is_empty() { usual } else { common }, rare];
    groups.into_iter().filter(|group| !group.is_empty()).map(source).collect()
}
