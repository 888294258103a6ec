//! The markers by which annotated code states its policy; `intrinsics/src/dispatch/mark.rs` has them.

use std::fmt;
use std::rc::Rc;

use gpu_math_protocol::build::Origin;
use gpu_math_protocol::markers::{MODULE, Marker, flags};
use gpu_math_protocol::paths::FTZ;
use gpu_math_protocol::{Rounding, symbol};

use super::regions::{Boundary, Region};
use crate::llvm::{Module, Value};
use crate::markers::{STARTS, calls};
use crate::mir::{Call, text};
use crate::symbol::last_name;

/// A rounding mode, with or without ftz. It displays as `rz` or `rz, ftz`.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Policy {
    /// `None` for [`Self::ANY`].
    mode: Option<Rounding>,
    /// Whether f32 subnormals count as zero.
    pub flushes: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self::new(Rounding::Nearest, false)
    }
}

impl Policy {
    /// A type parameter in code that rustc evaluates before the audit could learn its value.
    const ANY: Self = Self { mode: None, flushes: true };

    pub(super) fn new(mode: Rounding, flushes: bool) -> Self {
        Self { mode: Some(mode), flushes }
    }

    /// That of a marker's call, or `None` for a region that is marked as plain.
    pub(super) fn of(call: Value) -> Option<Self> {
        let (mode, flushes) = flags::decode(call.arguments()[0].as_integer()? as u32)?;
        Some(Self::new(mode, flushes))
    }

    /// That of a type as MIR prints it.
    fn of_type(ty: &str) -> Self {
        let direction = ty
            .split_once(&format!("{}<", last_name(FTZ)))
            .map(|(_, inner)| inner.trim_end_matches('>'));
        let name = last_name(direction.unwrap_or(ty));
        let mode = Rounding::ALL.into_iter().find(|mode| mode.type_name() == name);
        mode.filter(|_| !ty.contains(" as "))
            .map_or(Self::ANY, |it| Self::new(it, direction.is_some()))
    }

    /// `rn`, `rz`, `ru` or `rd`.
    pub fn rounding(self) -> &'static str {
        self.mode.map_or("any", Rounding::name)
    }

    pub(crate) fn is_directed(self) -> bool {
        self.mode != Some(Rounding::Nearest)
    }

    /// Whether plain Rust arithmetic complies with it.
    pub(crate) fn is_native(self) -> bool {
        self == Self::default()
    }

    pub(super) fn is_generic(self) -> bool {
        self == Self::ANY
    }

    /// Its type, as `gpu_math::policy` names it.
    pub(crate) fn type_name(self) -> String {
        let direction = self.mode.unwrap_or(Rounding::Nearest).type_name();
        if self.flushes { format!("{}<{direction}>", last_name(FTZ)) } else { direction.to_owned() }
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
    pub origin: Origin,
}

impl Scope {
    fn new(policy: Policy, origin: &str) -> Rc<Self> {
        let origin = Origin::parse(origin).expect("the macros write it with the same definition");
        Rc::new(Self { policy, origin })
    }

    /// `call` is to one of [`STARTS`], and has been inlined into the annotated function.
    pub fn of(call: Value) -> Option<Rc<Self>> {
        Some(Self::new(Policy::of(call)?, &text_at(call.arguments()[1])?))
    }

    /// The same for a call of the helper, which takes the origin and passes it on with the policy.
    pub fn of_helper(call: Value) -> Rc<Self> {
        let is_marker = |it: &Value| it.callee().is_some_and(|it| STARTS.contains(&&*it.name()));
        let scope = || {
            let marker = call.callee()?.instructions().into_iter().find(is_marker)?;
            Some(Self::new(Policy::of(marker)?, &text_at(call.arguments()[0])?))
        };
        scope().expect("rustc passes a marker its constants directly")
    }

    /// The same for a call in MIR.
    pub fn of_mir(call: &Call<'_>) -> Option<Rc<Self>> {
        let ty = text::split_once(call.callee, "::<")?.1.strip_suffix('>')?;
        Some(Self::new(Policy::of_type(ty), string_in_mir(call.arguments.first()?)?))
    }
}

fn text_at(pointer: Value) -> Option<String> {
    String::from_utf8(pointer.as_bytes()?).ok()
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

/// The marker that `call` is to.
pub fn marker_in_mir(call: &Call<'_>) -> Option<Marker> {
    let path = text::split_once(call.callee, "::<").map_or(call.callee, |(path, _)| path);
    Marker::from_name(path.split_once(MODULE)?.1)
}

impl Boundary {
    pub fn of(instruction: Value) -> Option<Self> {
        let region = || Scope::of(instruction).map_or(Region::Plain, Region::Policy);
        Some(match instruction.callee()?.name().as_str() {
            symbol!(enter) => Self::Enter(region()),
            symbol!(leave) => Self::Leave,
            symbol!(open) => Self::Open(region()),
            symbol!(close) => {
                Self::Close { depth: instruction.arguments()[0].as_integer()? as u32 }
            }
            _ => return None,
        })
    }

    pub fn of_mir(call: &Call<'_>) -> Option<Self> {
        let region = || Scope::of_mir(call).map_or(Region::Plain, Region::Policy);
        Some(match marker_in_mir(call)? {
            Marker::Enter | Marker::EnterPlain => Self::Enter(region()),
            Marker::Leave => Self::Leave,
            Marker::Open | Marker::OpenPlain => Self::Open(region()),
            Marker::Close => Self::Close { depth: integer_in_mir(call.arguments[0])? },
            _ => return None,
        })
    }
}

/// The functions that have a policy or a `round!`. Until it is inlined, a helper stands between.
pub fn annotated(module: &Module<'_>) -> Vec<Value> {
    let helpers = STARTS.into_iter().flat_map(|marker| calls(module, marker)).map(Value::function);
    let mut seen = std::collections::HashSet::new();
    helpers.flat_map(Value::calls).map(Value::function).filter(|it| seen.insert(*it)).collect()
}
