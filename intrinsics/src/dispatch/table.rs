//! Every float method that `#[gpu_math]` knows: those of the library's list, and a few more. This
//! table drives the macro, the dispatch, the [`Float`](crate::Float) trait and `docs/methods.md`.

use crate::math::FunctionInfo;
use crate::math::rows::{optional_name, promise};

/// What `#[gpu_math]` does with a call.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Treatment {
    /// Always replaced, because Rust's own result is loose, or differs between platforms.
    Library,
    /// An IEEE 754 operation: replaced unless the policy is that of plain Rust.
    Rounded,
    /// Exact: replaced only under ftz.
    Exact,
    /// No policy affects it.
    Untouched,
}

/// Where a method is declared.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Origin {
    /// On `f32` and `f64`, and mostly in `num_traits::Float` and `cuda_std::GpuFloat` too.
    Std,
    /// In `core::ops`.
    Operator,
    /// In `core::cmp`.
    Comparison,
    /// In `cuda_std::FloatExt`.
    FloatExt,
}

/// A row of the table.
#[derive(Clone, Copy, Debug)]
pub struct MethodInfo {
    pub name: &'static str,
    pub origin: Origin,
    pub treatment: Treatment,
    /// The type of each operand, the receiver first: `"F"` for the float, or `"i32"`.
    pub operands: &'static [&'static str],
    /// The type of the result, written in the same way. Both are empty if `Float` lacks the method.
    pub result: &'static str,
    /// Whether `math = "fast"` replaces it.
    pub has_fast_form: bool,
    /// The function of `math::generic` that it is, if it is one.
    pub function: Option<&'static str>,
    /// What the manual promises.
    pub guarantee: &'static str,
}

/// Passes the table to `$callback`, whose rows have this form:
///
/// ```text
/// Origin Treatment [guarantee] name[operands] (typed operands) -> result = body, [function] [fast];
/// ```
///
/// The first operands are in the method's order, and the typed ones in that of its function. In a
/// body, `P` is the policy and `F` the float.
macro_rules! with_methods {
    ($callback:ident) => {
        crate::with_functions! { with_rows($callback
            Std Rounded "correctly rounded" {
                recip(x: F) -> F = ops::recip::<P, F>(x), fast recip;
            }
            Std Exact "exact" {
                clamp(x: F, low: F, high: F) -> F = clamped::<P, F>(x, low, high);
            }
            Std Untouched "exact; never flushes" {
                signum(x: F) -> F = exact::signum(x);
                is_nan(x: F) -> bool = ops::compare::<P, F>(x, x).is_none();
                is_infinite(x: F) -> bool = exact::is_infinite(x);
                is_finite(x: F) -> bool = exact::is_finite(x);
            }
            Operator Rounded "as the operator" {
                add(x: F, other: F) -> F = ops::add::<P, F>(x, other);
                sub(x: F, other: F) -> F = ops::sub::<P, F>(x, other);
                mul(x: F, other: F) -> F = ops::mul::<P, F>(x, other);
                div(x: F, other: F) -> F = ops::div::<P, F>(x, other), fast div;
            }
            Operator Exact "as the operator" {
                rem(x: F, other: F) -> F = generic::fmod::<P, F>(x, other);
                neg(x: F) -> F = crate::real::negated(ops::flush::<P, F>(x));
            }
            Comparison Exact "as the operator" {
                partial_cmp(x: F, other: F) -> Comparison = spelt_out(ops::compare::<P, F>(x, other));
                eq(x: F, other: F) -> bool = ops::compare::<P, F>(x, other).is_some_and(Ordering::is_eq);
                ne(x: F, other: F) -> bool = !ops::compare::<P, F>(x, other).is_some_and(Ordering::is_eq);
                lt(x: F, other: F) -> bool = ops::compare::<P, F>(x, other).is_some_and(Ordering::is_lt);
                le(x: F, other: F) -> bool = ops::compare::<P, F>(x, other).is_some_and(Ordering::is_le);
                gt(x: F, other: F) -> bool = ops::compare::<P, F>(x, other).is_some_and(Ordering::is_gt);
                ge(x: F, other: F) -> bool = ops::compare::<P, F>(x, other).is_some_and(Ordering::is_ge);
            }
            FloatExt Library "exact" {
                saturate(x: F) -> F = exact::saturate::<P, F>(x);
            };
        )}
    };
}

/// Gives the rows above, and the methods of the library's list, the one form that a callback reads.
macro_rules! with_rows {
    (
        $callback:ident
        $($origin:ident $treatment:ident $guarantee:literal {
            $($name:ident($($x:ident: $type:tt),*) -> $result:tt = $body:expr $(, fast $fast:ident)?;)*
        })*;
        $(
            $docs:tt $function:ident $single:tt $parameters:tt -> $gives:tt: $guarantees:tt $in_c:tt
            [$($declarer:ident $treated:ident $receiver:ident.$method:ident($($argument:ident),*)),*]
            $fast_form:tt $tested:tt $timed:tt = $how:tt;
        )*
    ) => {
        $callback! {
            $($(
                $origin $treatment [$guarantee] $name[$($x),*] ($($x: $type),*) -> $result
                    = $body, [] [$($fast)?];
            )*)*
            $($(
                $declarer $treated [promise!($guarantees)] $method[$receiver $(, $argument)*] $parameters -> $gives
                    = call!(generic::$function $parameters), [$function] $fast_form;
            )*)*
        }
    };
}

/// Calls a generic function with these parameters as its arguments.
macro_rules! call {
    ($($function:ident)::+($($x:ident: $type:tt),*)) => {
        $($function)::+::<P, F>($($x),*)
    };
}

pub(super) use {call, with_methods, with_rows};

macro_rules! infos {
    ($(
        $origin:ident $treatment:ident [$guarantee:expr] $name:ident[$($operand:ident),*]
        ($($x:ident: $type:tt),*) -> $result:tt = $body:expr, $function:tt [$($fast:ident)?];
    )*) => {
        infos!(@and_untouched [$(MethodInfo {
            name: stringify!($name),
            origin: Origin::$origin,
            treatment: Treatment::$treatment,
            operands: &{
                $(let $x = stringify!($type);)*
                [$($operand),*]
            },
            result: stringify!($result),
            has_fast_form: !stringify!($($fast)?).is_empty(),
            function: optional_name!($function),
            guarantee: $guarantee,
        },)*]
            classify copysign from_be_bytes from_bits from_le_bytes from_ne_bytes is_normal
            is_sign_negative is_sign_positive is_subnormal next_down next_up to_be_bytes to_bits
            to_int_unchecked to_le_bytes to_ne_bytes total_cmp
        )
    };
    (@and_untouched [$($infos:tt)*] $($untouched:ident)*) => {
        &[$($infos)* $(MethodInfo {
            name: stringify!($untouched),
            origin: Origin::Std,
            treatment: Treatment::Untouched,
            operands: &[],
            result: "",
            has_fast_form: false,
            function: None,
            guarantee: "exact; never flushes",
        },)*]
    };
}

pub const METHODS: &[MethodInfo] = with_methods!(infos);

impl MethodInfo {
    /// Whether `math = "cuda"` replaces it.
    pub fn has_cuda_form(&self) -> bool {
        self.function.and_then(FunctionInfo::named).is_some_and(FunctionInfo::has_cuda_form)
    }
}
