//! The markers by which annotated code states its policy; `intrinsics/src/dispatch/mark.rs` has them.

use std::fmt;
use std::rc::Rc;

use super::regions::{Boundary, Region};
use crate::llvm::{Module, Value};
use crate::mir::{Call, text};

pub const SCOPE: &str = "gpu_math.scope";
const ENTER: &str = "gpu_math.enter";
const LEAVE: &str = "gpu_math.leave";
const OPEN: &str = "gpu_math.open";
const CLOSE: &str = "gpu_math.close";
pub const REFUSED: &str = "gpu_math.refused";

/// The markers that name a policy.
pub const STARTS: [&str; 3] = [SCOPE, ENTER, OPEN];
pub const MARKERS: [&str; 5] = [SCOPE, ENTER, OPEN, LEAVE, CLOSE];

/// How the paths of the markers end in MIR.
pub const MODULE_IN_MIR: &str = "::__private::mark::";

/// A rounding mode, with or without ftz. It displays as `rz` or `rz, ftz`.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Policy {
    mode: u8,
    /// Whether f32 subnormals count as zero.
    pub flushes: bool,
}

impl Policy {
    pub(super) const MODES: [&str; 4] = ["rn", "rz", "ru", "rd"];

    /// A type parameter in code that rustc evaluates before the audit could learn its value.
    const ANY: Self = Self { mode: Self::MODES.len() as u8, flushes: true };

    pub(super) fn new(mode: usize, flushes: bool) -> Self {
        Self { mode: mode as u8, flushes }
    }

    /// That of a marker's call, or `None` for a region that is marked as plain.
    pub(super) fn of(call: Value) -> Option<Self> {
        let flags = call.arguments()[0].as_integer()?;
        (flags & 8 == 0).then(|| Self::new(flags as usize & 3, flags & 4 != 0))
    }

    /// That of a type as MIR prints it.
    fn of_type(ty: &str) -> Self {
        let direction = ty.split_once("Ftz<").map(|(_, inner)| inner.trim_end_matches('>'));
        let name = direction.unwrap_or(ty).rsplit("::").next().unwrap_or(ty);
        let mode = ["Rn", "Rz", "Ru", "Rd"].iter().position(|known| *known == name);
        mode.filter(|_| !ty.contains(" as "))
            .map_or(Self::ANY, |it| Self::new(it, direction.is_some()))
    }

    /// `rn`, `rz`, `ru` or `rd`.
    pub fn rounding(self) -> &'static str {
        Self::MODES.get(usize::from(self.mode)).unwrap_or(&"any")
    }

    pub(super) fn is_directed(self) -> bool {
        self.mode != 0
    }

    /// Whether plain Rust arithmetic complies with it.
    pub(super) fn is_native(self) -> bool {
        self == Self::default()
    }

    pub(super) fn is_generic(self) -> bool {
        self == Self::ANY
    }

    /// As it is written in the attribute.
    pub(super) fn options(self) -> String {
        if self.is_generic() {
            return "policy = P".to_owned();
        }
        format!("rounding = {:?}{}", self.rounding(), if self.flushes { ", ftz" } else { "" })
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.rounding(), if self.flushes { ", ftz" } else { "" })
    }
}

/// What an attribute or a `round!` says.
pub struct Scope {
    pub policy: Policy,
    pub attribute: String,
    /// The rules that its crate denies, and `unaudited` if that has `audit = false`.
    settings: Vec<String>,
}

impl Scope {
    fn new(policy: Policy, origin: &str) -> Option<Rc<Self>> {
        let mut words = origin.split(' ').map(str::to_owned);
        Some(Rc::new(Self { policy, attribute: words.next()?, settings: words.collect() }))
    }

    /// `call` is to one of [`STARTS`], and has been inlined into the annotated function.
    pub fn of(call: Value) -> Option<Rc<Self>> {
        Self::new(Policy::of(call)?, &String::from_utf8(call.arguments()[1].as_bytes()?).ok()?)
    }

    /// The same for a call in MIR.
    pub fn of_mir(call: &Call<'_>) -> Option<Rc<Self>> {
        let ty = text::split_once(call.callee, "::<")?.1.strip_suffix('>')?;
        Self::new(Policy::of_type(ty), string_in_mir(call.arguments.first()?)?)
    }

    pub fn is_in(&self, target: &str) -> bool {
        self.attribute.split('.').next() == Some(target)
    }

    pub fn denies(&self, rule: &str) -> bool {
        self.settings.iter().any(|setting| setting == rule)
    }

    pub fn wants_audit(&self) -> bool {
        !self.denies("unaudited")
    }
}

pub fn string_in_mir(operand: &str) -> Option<&str> {
    operand.strip_prefix("const \"")?.strip_suffix('"')
}

pub fn integer_in_mir(operand: &str) -> Option<u32> {
    match operand.strip_prefix("const ")? {
        "u32::MAX" => Some(u32::MAX),
        literal => literal.strip_suffix("_u32")?.parse().ok(),
    }
}

/// The marker that `call` is to, by its name in `dispatch::mark`.
pub fn name_in_mir<'t>(call: &Call<'t>) -> Option<&'t str> {
    let path = text::split_once(call.callee, "::<").map_or(call.callee, |(path, _)| path);
    Some(path.split_once(MODULE_IN_MIR)?.1)
}

impl Boundary {
    pub fn of(instruction: Value) -> Option<Self> {
        let region = || Scope::of(instruction).map_or(Region::Plain, Region::Policy);
        Some(match instruction.callee()?.name().as_str() {
            ENTER => Self::Enter(region()),
            LEAVE => Self::Leave,
            OPEN => Self::Open(region()),
            CLOSE => Self::Close { depth: instruction.arguments()[0].as_integer()? as u32 },
            _ => return None,
        })
    }

    pub fn of_mir(call: &Call<'_>) -> Option<Self> {
        let region = || Scope::of_mir(call).map_or(Region::Plain, Region::Policy);
        Some(match name_in_mir(call)? {
            "enter" | "enter_plain" => Self::Enter(region()),
            "leave" => Self::Leave,
            "open" | "open_plain" => Self::Open(region()),
            "close" => Self::Close { depth: integer_in_mir(call.arguments[0])? },
            _ => return None,
        })
    }
}

pub fn calls(module: &Module<'_>, marker: &str) -> Vec<Value> {
    module.global(marker).map(Value::calls).unwrap_or_default()
}

/// The functions that have a policy or a `round!`. Until it is inlined, a helper stands between.
pub fn annotated(module: &Module<'_>) -> Vec<Value> {
    let helpers = STARTS.into_iter().flat_map(|marker| calls(module, marker)).map(Value::function);
    let mut seen = std::collections::HashSet::new();
    helpers.flat_map(Value::calls).map(Value::function).filter(|it| seen.insert(*it)).collect()
}

pub fn remove_markers(module: &Module<'_>) {
    MARKERS.into_iter().flat_map(|marker| calls(module, marker)).for_each(Value::erase);
}
