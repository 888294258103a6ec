//! CUDA's math library and its floating-point intrinsics.

use gpu_math_protocol::Rounding;

use super::function::Lowering;
use super::usage::Access;
use super::value::Value;
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Stmt};
use crate::types::Type;

/// Functions that round, with their methods in Rust.
const ROUNDED_METHODS: &[(&str, &str)] = &[
    ("sin", "sin"),
    ("cos", "cos"),
    ("tan", "tan"),
    ("asin", "asin"),
    ("acos", "acos"),
    ("atan", "atan"),
    ("atan2", "atan2"),
    ("sinh", "sinh"),
    ("cosh", "cosh"),
    ("tanh", "tanh"),
    ("asinh", "asinh"),
    ("acosh", "acosh"),
    ("atanh", "atanh"),
    ("exp", "exp"),
    ("exp2", "exp2"),
    ("expm1", "exp_m1"),
    ("log", "ln"),
    ("log2", "log2"),
    ("log10", "log10"),
    ("log1p", "ln_1p"),
    ("pow", "powf"),
    ("cbrt", "cbrt"),
    ("hypot", "hypot"),
    ("sincos", "sin_cos"),
    ("sqrt", "sqrt"),
    ("fma", "mul_add"),
];
const EXACT_METHODS: &[(&str, &str)] = &[
    ("floor", "floor"),
    ("ceil", "ceil"),
    ("trunc", "trunc"),
    ("round", "round"),
    ("rint", "round_ties_even"),
    ("nearbyint", "round_ties_even"),
    ("fabs", "abs"),
    ("abs", "abs"),
    ("fmin", "min"),
    ("fmax", "max"),
    ("min", "min"),
    ("max", "max"),
    ("copysign", "copysign"),
];
const PREDICATES: &[(&str, &str)] = &[
    ("isnan", "is_nan"),
    ("isinf", "is_infinite"),
    ("isfinite", "is_finite"),
    ("signbit", "is_sign_negative"),
    ("__isnan", "is_nan"),
    ("__isinf", "is_infinite"),
    ("__finite", "is_finite"),
    ("__signbit", "is_sign_negative"),
];
/// What `--use_fast_math` replaces with an intrinsic.
const FAST_FUNCTIONS: &str = "sin cos sincos tan exp exp10 log log2 log10 pow";
/// The functions in `cuda_c::double`. libdevice's differ in the first list, and are the same in the second.
const INEXACT_DOUBLES: &str = "rsqrt rcbrt exp10 sinpi cospi sincospi erf erfc erfcx erfinv erfcinv normcdf normcdfinv tgamma lgamma";
const EXACT_DOUBLES: &str =
    "fdim ldexp scalbn scalbln frexp modf ilogb logb nextafter lrint llrint lround llround";

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|known| known == name)
}

fn find(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(known, _)| *known == name).map(|(_, method)| *method)
}

/// `("fadd", TowardZero)` for `__fadd_rz`.
pub fn mode_in_name(name: &str) -> Option<(&str, Rounding)> {
    let (operation, mode) = name.strip_prefix("__")?.rsplit_once('_')?;
    Some((operation, Rounding::from_name(mode)?))
}

fn as_method(name: &'static str, mut operands: Vec<Expr>) -> Expr {
    operands.remove(0).method(name, operands)
}

impl<'a> Lowering<'_, 'a> {
    /// A function that follows `--ftz`, from `gpu_math::intrinsics`.
    fn flushing_intrinsic(&self, name: &str, operands: Vec<Expr>) -> Expr {
        Expr::call(
            format!("intrinsics::{}{name}", if self.output.ftz { "ftz::" } else { "" }),
            operands,
        )
    }

    fn approximate(&self, name: &str, operands: Vec<Expr>) -> Expr {
        let policy = if self.output.ftz { "policy::Ftz<policy::Rn>" } else { "policy::Rn" };
        Expr::call(format!("fast::{name}::<{policy}>"), operands)
    }

    /// Division under `--prec-div=false`.
    pub fn approximate_quotient(&mut self, dividend: Expr, divisor: Expr) -> Value {
        let is_reciprocal = matches!(dividend, Expr::Float { value: 1.0, .. });
        let expr = match () {
            _ if self.is_fast => {
                self.output.math = Some("fast");
                self.rounded(dividend.binary("/", divisor), Rounding::Nearest, false)
            }
            _ if is_reciprocal => self.approximate("recip", vec![divisor]),
            _ if self.unit.options.fast_functions => {
                self.approximate("div", vec![dividend, divisor])
            }
            _ => self.approximate("div_full", vec![dividend, divisor]),
        };
        Value::new(expr, Type::F32)
    }

    /// `outputs` are the pointer arguments, which come last.
    pub fn math(
        &mut self,
        name: &str,
        operands: Vec<Value>,
        outputs: &[&'a Node],
        result: Type,
    ) -> Outcome<Value> {
        if name.starts_with("__")
            && find(PREDICATES, name.trim_end_matches('f')).is_none()
            && name != "__isinff"
        {
            let expr =
                self.intrinsic(name, operands.into_iter().map(|it| it.expr).collect(), &result);
            return self.spread(expr, outputs, result);
        }
        // In C++, `sin` of a float is `sinf`, and mixed operands are computed in double.
        let ty = match &result {
            Type::Float(_) => result.clone(),
            _ => {
                operands.first().map(|it| it.ty.clone()).filter(Type::is_float).unwrap_or(Type::F64)
            }
        };
        let is_whole_name = matches!(name, "erf" | "modf" | "isinf" | "normcdf");
        let name = name.strip_suffix('f').filter(|_| !is_whole_name).unwrap_or(name);
        let mut converted = Vec::new();
        for (position, operand) in operands.into_iter().enumerate() {
            let is_count =
                matches!((name, position), ("ldexp" | "scalbn" | "scalbln", 1) | ("jn" | "yn", 0));
            converted.push(if is_count { operand.expr } else { self.convert(operand, &ty)?.expr });
        }
        if let Some(method) = find(PREDICATES, name) {
            return self.convert(Value::new(as_method(method, converted), Type::Bool), &result);
        }
        if name == "fdivide" {
            let [dividend, divisor] =
                [converted.remove(0), converted.remove(0)].map(|it| Value::new(it, Type::F32));
            return self.binary(dividend, "/", divisor);
        }
        let expr = self.function_of(name, converted, ty == Type::F32)?;
        self.spread(expr, outputs, result)
    }

    fn function_of(
        &mut self,
        name: &str,
        mut operands: Vec<Expr>,
        is_single: bool,
    ) -> Outcome<Expr> {
        let options = self.unit.options;
        if let Some(method) = find(EXACT_METHODS, name) {
            return Ok(as_method(method, operands));
        }
        if name == "fmod" {
            return Ok(operands.remove(0).anchored().binary("%", operands.remove(0)));
        }
        let method = find(ROUNDED_METHODS, name);
        let is_replaced = is_single && options.fast_functions && is_in(FAST_FUNCTIONS, name);
        let is_rough_root = is_single && !options.precise_sqrt && name == "sqrt";
        match () {
            _ if (is_replaced || is_rough_root) && self.is_fast && method.is_some() => {
                self.output.math = Some("fast")
            }
            _ if is_replaced => {
                return Ok(self.flushing_intrinsic(&format!("fast_{name}f"), operands));
            }
            _ if is_rough_root => return Ok(self.approximate("sqrt", operands)),
            _ if options.cuda_math && !matches!(name, "sqrt" | "fma") => {
                self.output.math = Some("cuda")
            }
            _ => {}
        }
        let call = match method {
            Some(method) => as_method(method, operands),
            None if is_single => Expr::call(format!("math::{name}f"), operands),
            None if options.cuda_math && is_in(INEXACT_DOUBLES, name) => {
                Expr::call(format!("double::cuda::{name}"), operands)
            }
            None if is_in(INEXACT_DOUBLES, name) || is_in(EXACT_DOUBLES, name) => {
                Expr::call(format!("double::{name}"), operands)
            }
            None => refuse!("the library has no `{name}` in double precision"),
        };
        Ok(self.rounded(call, Rounding::Nearest, name == "fma" && self.output.math.is_none()))
    }

    fn intrinsic(&mut self, name: &str, mut operands: Vec<Expr>, result: &Type) -> Expr {
        let bare = &name[2..];
        let Some((operation, mode)) = mode_in_name(name) else {
            return match bare {
                "saturatef" => self.flushing_intrinsic(bare, operands),
                _ if bare.contains("_as_")
                    || bare.contains("double")
                    || bare.contains("half")
                    || bare.contains("bfloat") =>
                {
                    Expr::call(format!("intrinsics::{bare}"), operands)
                }
                _ => self.flushing_intrinsic(&format!("fast_{bare}"), operands),
            };
        };
        // `round!` would take libdevice away from any function among the operands.
        if self.output.math == Some("cuda")
            && operation != "frsqrt"
            && !operation.contains("half")
            && !operation.contains("bfloat")
        {
            let flushes =
                operation.starts_with('f') && operation != "fma" || operation == "double2float";
            return if flushes {
                self.flushing_intrinsic(bare, operands)
            } else {
                Expr::call(format!("intrinsics::{bare}"), operands)
            };
        }
        let operator = [("add", "+"), ("sub", "-"), ("mul", "*"), ("div", "/")];
        let expr = match (operation, &operation[1..]) {
            (_, rest) if let Some(operator) = find(&operator, rest) => {
                operands.remove(0).binary(operator, operands.remove(0))
            }
            ("fmaf" | "fma", _) => as_method("mul_add", operands),
            (_, "rcp") => as_method("recip", operands),
            (_, "sqrt") => as_method("sqrt", operands),
            _ if result.is_float() && operation.contains('2') => {
                operands.remove(0).cast(&Type::Void, result.primitive_name().unwrap_or_default())
            }
            ("frsqrt", _) => return self.flushing_intrinsic(bare, operands),
            _ if operation.starts_with("float2") && result.int().is_some() => {
                return self.flushing_intrinsic(bare, operands);
            }
            _ => return Expr::call(format!("intrinsics::{bare}"), operands),
        };
        self.rounded(expr, mode, true)
    }

    /// Stores the parts of a tuple through the pointers that C returns them by.
    fn spread(&mut self, tuple: Expr, outputs: &[&'a Node], result: Type) -> Outcome<Value> {
        let mut places = Vec::new();
        for output in outputs {
            let place = self.pointee(output, Access::Write)?;
            self.mark_mutable(&place);
            places.push(place.expr);
        }
        Ok(match places.len() {
            0 => Value::new(tuple, result),
            1 => {
                let parts = self.local("parts", Type::Void, true);
                let store = places.remove(0).binary("=", Expr::Local(parts).field("1"));
                Value::new(
                    Expr::Local(parts)
                        .field("0")
                        .after(vec![Stmt::Let(parts, tuple), Stmt::Expr(store)]),
                    result,
                )
            }
            _ => Value::new(Expr::Tuple(places).binary("=", tuple), Type::Void),
        })
    }
}
