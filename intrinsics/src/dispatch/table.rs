//! Every float method that `#[gpu_math]` knows. This one table drives the macro, the dispatch, the
//! [`Float`](crate::Float) trait and `docs/methods.md`.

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
    /// Always replaced for f32. For f64 it does not compile.
    SingleOnly,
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
    /// What the manual promises.
    pub guarantee: &'static str,
}

/// Passes the table to `$callback`. In a body, `P` is the policy and `F` the float.
macro_rules! with_methods {
    ($callback:ident) => {
        $callback! {
            Std Library "correctly rounded" {
                sin(x: F) -> F = library::sin::<P, F>(x), fast fast::sin::<P>;
                cos(x: F) -> F = library::cos::<P, F>(x), fast fast::cos::<P>;
                exp(x: F) -> F = library::exp::<P, F>(x), fast fast::exp::<P>;
                ln(x: F) -> F = library::ln::<P, F>(x), fast fast::ln::<P>;
                tan(x: F) -> F = library::tan::<P, F>(x), fast fast::tan::<P>;
                exp2(x: F) -> F = library::exp2::<P, F>(x), fast fast::exp2::<P>;
                log2(x: F) -> F = library::log2::<P, F>(x), fast fast::log2::<P>;
                log10(x: F) -> F = library::log10::<P, F>(x), fast fast::log10::<P>;
                sin_cos(x: F) -> (F, F) = library::sin_cos::<P, F>(x), fast fast::sin_cos::<P>;
                powf(x: F, y: F) -> F = library::powf::<P, F>(x, y), fast fast::powf::<P>;
                powi(x: F, n: i32) -> F = library::powi::<P, F>(x, n);
                atan2(y: F, x: F) -> F = library::atan2::<P, F>(y, x);
                hypot(x: F, y: F) -> F = library::hypot::<P, F>(x, y);
                log(x: F, base: F) -> F = library::log::<P, F>(x, base);
                acos(x: F) -> F = library::acos::<P, F>(x);
                acosh(x: F) -> F = library::acosh::<P, F>(x);
                asin(x: F) -> F = library::asin::<P, F>(x);
                asinh(x: F) -> F = library::asinh::<P, F>(x);
                atan(x: F) -> F = library::atan::<P, F>(x);
                atanh(x: F) -> F = library::atanh::<P, F>(x);
                cbrt(x: F) -> F = library::cbrt::<P, F>(x);
                cosh(x: F) -> F = library::cosh::<P, F>(x);
                exp_m1(x: F) -> F = library::exp_m1::<P, F>(x);
                ln_1p(x: F) -> F = library::ln_1p::<P, F>(x);
                sinh(x: F) -> F = library::sinh::<P, F>(x);
                tanh(x: F) -> F = library::tanh::<P, F>(x);
                to_degrees(x: F) -> F = library::to_degrees::<P, F>(x);
                to_radians(x: F) -> F = library::to_radians::<P, F>(x);
            }
            Std Library "exact; a NaN is skipped, and -0 is below +0" {
                min(x: F, other: F) -> F = ops::min::<P, F>(x, other);
                max(x: F, other: F) -> F = ops::max::<P, F>(x, other);
            }
            Std Library "rounded once" {
                mul_add(x: F, factor: F, addend: F) -> F = ops::fma::<P, F>(x, factor, addend);
                div_euclid(x: F, y: F) -> F = library::div_euclid::<P, F>(x, y);
                rem_euclid(x: F, y: F) -> F = library::rem_euclid::<P, F>(x, y);
                midpoint(x: F, y: F) -> F = library::midpoint::<P, F>(x, y);
                abs_sub(x: F, y: F) -> F = library::abs_sub::<P, F>(x, y);
            }
            Std Rounded "exact" {
                fract(x: F) -> F = library::fract::<P, F>(x);
            }
            Std Rounded "rounded once" {
                sqrt(x: F) -> F = ops::sqrt::<P, F>(x), fast fast::sqrt::<P>;
                recip(x: F) -> F = ops::recip::<P, F>(x), fast fast::recip::<P>;
            }
            Std Exact "exact" {
                floor(x: F) -> F = library::floor::<P, F>(x);
                ceil(x: F) -> F = library::ceil::<P, F>(x);
                trunc(x: F) -> F = library::trunc::<P, F>(x);
                round(x: F) -> F = library::round::<P, F>(x);
                round_ties_even(x: F) -> F = library::round_ties_even::<P, F>(x);
                abs(x: F) -> F = ops::flush::<P, F>(x).unsigned();
                clamp(x: F, low: F, high: F) -> F = clamped::<P, F>(x, low, high);
            }
            Std Untouched "exact; never flushes" {
                signum(x: F) -> F = library::signum::<P, F>(x);
                is_nan(x: F) -> bool = ops::compare::<P, F>(x, x).is_none();
                is_infinite(x: F) -> bool = x.unsigned().encode() == F::FORMAT.infinity();
                is_finite(x: F) -> bool = x.unsigned().encode() < F::FORMAT.infinity();
            }
            Operator Rounded "as the operator" {
                add(x: F, other: F) -> F = ops::add::<P, F>(x, other);
                sub(x: F, other: F) -> F = ops::sub::<P, F>(x, other);
                mul(x: F, other: F) -> F = ops::mul::<P, F>(x, other);
                div(x: F, other: F) -> F = ops::div::<P, F>(x, other), fast fast::div::<P>;
            }
            Operator Exact "as the operator" {
                rem(x: F, other: F) -> F = library::rem::<P, F>(x, other);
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
            FloatExt Library "correctly rounded" {
                sinpi(x: F) -> F = library::sinpi::<P, F>(x);
                cospi(x: F) -> F = library::cospi::<P, F>(x);
                log1p(x: F) -> F = library::log1p::<P, F>(x);
                rcbrt(x: F) -> F = library::rcbrt::<P, F>(x);
                error_function(x: F) -> F = library::error_function::<P, F>(x);
                complementary_error_function(x: F) -> F = library::complementary_error_function::<P, F>(x);
                scaled_complementary_error_function(x: F) -> F = library::scaled_complementary_error_function::<P, F>(x);
                inv_complementary_error_function(x: F) -> F = library::inv_complementary_error_function::<P, F>(x);
                norm_cdf(x: F) -> F = library::norm_cdf::<P, F>(x);
                inv_norm_cdf(x: F) -> F = library::inv_norm_cdf::<P, F>(x);
                gamma(x: F) -> F = library::gamma::<P, F>(x);
                log_gamma(x: F) -> F = library::log_gamma::<P, F>(x);
                sincospi(x: F) -> (F, F) = library::sincospi::<P, F>(x);
            }
            FloatExt Library "rounded once" {
                ldexp(x: F, n: i32) -> F = library::ldexp::<P, F>(x, n);
                scale_by_n(x: F, n: i32) -> F = library::scale_by_n::<P, F>(x, n);
            }
            FloatExt Library "exact" {
                saturate(x: F) -> F = library::saturate::<P, F>(x);
                frexp(x: F) -> (F, i32) = library::frexp::<P, F>(x);
                unbiased_exp(x: F) -> i32 = library::unbiased_exp::<P, F>(x);
            }
            FloatExt SingleOnly "correctly rounded" {
                j0(x: F) -> F = single("j0", x, math::j0f::<P>);
                j1(x: F) -> F = single("j1", x, math::j1f::<P>);
                y0(x: F) -> F = single("y0", x, math::y0f::<P>);
                y1(x: F) -> F = single("y1", x, math::y1f::<P>);
            }
            FloatExt SingleOnly "within 1 ulp, on the named side" {
                jn(x: F, n: i32) -> F = single("jn", x, |x| math::jnf::<P>(n, x));
                yn(x: F, n: i32) -> F = single("yn", x, |x| math::ynf::<P>(n, x));
            }
            ; untouched {
                classify copysign from_be_bytes from_bits from_le_bytes from_ne_bytes is_normal
                is_sign_negative is_sign_positive is_subnormal next_down next_up to_be_bytes to_bits
                to_int_unchecked to_le_bytes to_ne_bytes total_cmp
            }
        }
    };
}

pub(super) use with_methods;

macro_rules! rows {
    (
        $($origin:ident $treatment:ident $guarantee:literal {
            $($name:ident($($x:ident: $type:ty),*) -> $result:ty = $body:expr $(, fast $fast:expr)?;)*
        })*
        ; untouched { $($untouched:ident)* }
    ) => {
        &[
            $($(MethodInfo {
                name: stringify!($name),
                origin: Origin::$origin,
                treatment: Treatment::$treatment,
                operands: &[$(stringify!($type)),*],
                result: stringify!($result),
                has_fast_form: !stringify!($($fast)?).is_empty(),
                guarantee: $guarantee,
            },)*)*
            $(MethodInfo {
                name: stringify!($untouched),
                origin: Origin::Std,
                treatment: Treatment::Untouched,
                operands: &[],
                result: "",
                has_fast_form: false,
                guarantee: "exact; never flushes",
            },)*
        ]
    };
}

pub const METHODS: &[MethodInfo] = with_methods!(rows);
