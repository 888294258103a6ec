//! Plain float operations, and the policies that each one breaks.

mod functions;
mod instructions;
mod mir;

use gpu_math_intrinsics::dispatch::Treatment;
use gpu_math_protocol::build::MathLibrary;
use gpu_math_protocol::paths::NARROW_FLOATS;
use gpu_math_protocol::symbol;

pub use instructions::is_relaxed;

use super::Policy;
use crate::llvm::{Type, TypeKind, Value};
use crate::narrow::PlainNarrow;
use crate::rewrite::{self, Kind, Meaning};

const MARKER: &str = concat!(symbol!(ours), "plain|");
const COMPARISON: &str = "comparison";

/// Starts the names of std's methods that carry fast-math flags.
pub const ALGEBRAIC: &str = "algebraic_";

/// Each operator, with the name of its method.
const OPERATORS: [(&str, &str); 5] =
    [("+", "add"), ("-", "sub"), ("*", "mul"), ("/", "div"), ("%", "rem")];

/// Functions that treat a subnormal as they do a zero.
const UNAFFECTED: [&str; 3] = ["trunc", "round", "rint"];

#[derive(Clone)]
pub struct Plain {
    /// Such as "`*`" or "cast".
    pub what: String,
    /// The name of its type, such as `f32` or `bf16`.
    pub float: &'static str,
    rounds: bool,
    may_flush: bool,
    replaced: Replaced,
    /// Whether each compiler may reorder, fuse or approximate it in its own way.
    pub is_relaxed: bool,
    /// Whether `rewrite` may replace it in a kernel, even without `deep`.
    pub is_rewritten: bool,
}

/// When `#[gpu_math]` would have replaced an operation that a plain function may still use. A macro
/// or a `Deref` in annotated code must not hide one, or the same text would give two results.
#[derive(Clone, Copy, PartialEq)]
enum Replaced {
    Never,
    /// A change of sign, which flushes in annotated code.
    UnderFtz,
    /// A function of our library, where std's own has other bits.
    Always,
}

fn is_float(kind: TypeKind) -> bool {
    matches!(kind, TypeKind::F32 | TypeKind::F64)
}

pub fn has_floats(ty: Type) -> bool {
    ty.holds(is_float)
}

/// Whether `x` is too large for ftz to change. Zero and a subnormal are on the same side of it.
fn is_normal(x: f64) -> bool {
    x.abs() >= f32::MIN_POSITIVE.into()
}

/// Whether a comparison of these operands has the same result under ftz. `x != x` finds a NaN.
pub fn ignores_flushing(operands: &[Value]) -> bool {
    operands.iter().any(|it| it.as_float().is_some_and(is_normal)) || operands[0] == operands[1]
}

/// The operation that a float's method, C or LLVM calls so.
fn kind_named(name: &str) -> Option<Kind> {
    let function = || Some(Kind::Function(rewrite::function(name)?.name));
    rewrite::method(name).map(Kind::of_method).or_else(function)
}

/// Whether the result of this function needs no rounding. We have no `minimum` or `maximum`.
fn is_exact(name: &str) -> bool {
    matches!(name, "minimum" | "maximum") || kind_named(name).is_some_and(Kind::is_exact)
}

impl Plain {
    /// The same, known to be a call of `function`, whose path is from debug information.
    pub fn for_call_of(self, function: Value, path: &str) -> Self {
        let meaning = Meaning::of_function(function, path);
        Self { is_rewritten: meaning.is_some_and(Meaning::may_be_replaced), ..self }
    }

    fn of_width(what: &str, is_single: bool, rounds: bool) -> Self {
        let (what, replaced) = (what.to_owned(), Replaced::Never);
        let (may_flush, is_relaxed, is_rewritten) = (is_single, false, false);
        let float = if is_single { "f32" } else { "f64" };
        Self { what, float, rounds, may_flush, replaced, is_relaxed, is_rewritten }
    }

    pub fn of_narrow(PlainNarrow { float, kind }: PlainNarrow) -> Self {
        let what = match kind {
            None => "`parse`".to_owned(),
            Some(Kind::Cast(_)) => "cast".to_owned(),
            Some(kind) => {
                let name = kind.method_name();
                format!("`{}`", OPERATORS.iter().find(|it| it.1 == name).map_or(name, |it| it.0))
            }
        };
        Self { float, ..Self::of_width(&what, false, true) }
    }

    fn new(what: &str, types: &[Type], rounds: bool) -> Self {
        Self::of_width(what, types.iter().any(|ty| ty.holds(|kind| kind == TypeKind::F32)), rounds)
    }

    fn of_sign(what: &str, is_single: bool) -> Self {
        let replaced = if is_single { Replaced::UnderFtz } else { Replaced::Never };
        Self { may_flush: false, replaced, ..Self::of_width(what, is_single, false) }
    }

    fn of_name(name: &str, is_single: bool) -> Self {
        let plain = Self::of_width(&format!("`{name}`"), is_single, !is_exact(name));
        let is_untouched =
            rewrite::method(name).is_some_and(|it| it.treatment == Treatment::Untouched);
        if is_untouched || kind_named(name).is_some_and(|kind| UNAFFECTED.contains(&kind.name())) {
            Self { rounds: false, may_flush: false, ..plain }
        } else {
            plain
        }
    }

    pub fn of_function(name: &str, signature: Type) -> Self {
        Self::of_name(name, signature.holds(|kind| kind == TypeKind::F32))
    }

    fn of_integer_cast(bits: u32, is_single: bool) -> Self {
        let precision = if is_single { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        Self { may_flush: false, ..Self::of_width("cast", is_single, bits > precision) }
    }

    /// The name of an undefined function that stands for it.
    pub fn marker(&self, signature: Type) -> String {
        let flags = [self.rounds, self.may_flush, self.is_relaxed, self.is_rewritten];
        let flags = flags.map(|flag| if flag { "1" } else { "0" }).join("|");
        format!("{MARKER}{}|{}|{flags}|{}|{signature}", self.what, self.float, self.replaced as u8)
    }

    /// What this call of a marker stands for.
    pub fn of_marker(call: Value) -> Option<Self> {
        let name = call.callee()?.name();
        let mut fields = name.strip_prefix(MARKER)?.split('|');
        let what = fields.next()?.to_owned();
        let floats = ["f32", "f64"].into_iter().chain(NARROW_FLOATS.map(|(float, _)| float));
        let float = fields.next().and_then(|field| floats.into_iter().find(|it| *it == field))?;
        let [rounds, may_flush, is_relaxed, is_rewritten] =
            [(); 4].map(|()| fields.next() == Some("1"));
        let replaced = [Replaced::Never, Replaced::UnderFtz, Replaced::Always];
        let replaced = replaced[fields.next()?.parse::<usize>().ok()?];
        let may_flush = may_flush && !(what == COMPARISON && ignores_flushing(&call.arguments()));
        Some(Self { what, float, rounds, may_flush, replaced, is_relaxed, is_rewritten })
    }

    /// `is_written` says that annotated code has it in its own text, or in a macro that it calls.
    pub fn breaks(&self, policy: Policy, is_written: bool) -> bool {
        let is_replaced = match self.replaced {
            Replaced::Never => false,
            Replaced::UnderFtz => policy.flushes,
            Replaced::Always => true,
        };
        self.is_relaxed
            || self.rounds && policy.is_directed()
            || self.may_flush && policy.flushes
            || is_replaced && is_written
    }

    /// Whether it has the same result on every device once `rewrite` has replaced it.
    pub fn is_mended_in_kernels(&self, policy: Policy) -> bool {
        self.is_rewritten && !self.breaks(policy, false)
    }

    /// Whether `math = "fast"` replaces it in unannotated code.
    pub fn has_fast_form(&self, is_deep: bool) -> bool {
        let kind = kind_named(self.name()).filter(|kind| is_deep || kind.is_approximated());
        self.float == "f32" && kind.is_some_and(|kind| kind.has_form_in(MathLibrary::Fast))
    }

    /// Whether it can break even the default policy.
    pub fn is_always_replaced(&self) -> bool {
        self.replaced == Replaced::Always
    }

    /// As our own operation is named.
    pub fn name(&self) -> &str {
        let what = self.what.trim_matches('`');
        OPERATORS.iter().find(|it| it.0 == what).map_or(what, |it| it.1)
    }

    pub fn is_narrow(&self) -> bool {
        !matches!(self.float, "f32" | "f64")
    }

    pub fn is_conversion(&self) -> bool {
        self.what == "`parse`" || self.what.contains("from_f")
    }

    pub fn is_comparison(&self) -> bool {
        self.what == COMPARISON
    }

    pub fn rounds(&self) -> bool {
        self.rounds
    }
}
