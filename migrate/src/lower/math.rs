//! CUDA's math library and its floating-point intrinsics.

use gpu_math_intrinsics::dispatch::{METHODS, Origin};
use gpu_math_intrinsics::math::{FunctionInfo, Guarantee};
use gpu_math_protocol::Rounding;

use super::convert::to_usize;
use super::function::Lowering;
use super::usage::Access;
use super::value::Value;
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Stmt};
use crate::types::Type;

/// The exact functions whose methods the library's list does not name.
const OTHER_METHODS: &[(&str, &str)] = &[
    ("nearbyint", "round_ties_even"),
    ("abs", "abs"),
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

/// The method of std that is this function. `abs_sub` is deprecated.
fn std_method(function: &str) -> Option<&'static str> {
    let mut methods = METHODS.iter().filter(|it| it.origin == Origin::Std && it.name != "abs_sub");
    Some(methods.find(|it| it.function == Some(function))?.name)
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
        let info = FunctionInfo::named(name);
        // What the list does not know is `abs` or its like, or a predicate such as `__isinff`.
        let bare = name.strip_suffix('f').unwrap_or(name);
        let name = info.map_or(bare, |info| info.name);
        let mut converted = Vec::new();
        for (position, operand) in operands.into_iter().enumerate() {
            let is_count = info.is_some_and(|info| info.parameters.get(position) != Some(&"F"));
            converted.push(if is_count { operand.expr } else { self.convert(operand, &ty)?.expr });
        }
        if let Some(method) = find(PREDICATES, name) {
            return self.convert(Value::new(as_method(method, converted), Type::Bool), &result);
        }
        if name == "fdivide" {
            let [dividend, divisor] =
                [converted.remove(0), converted.remove(0)].map(|it| Value::new(it, ty.clone()));
            return self.binary(dividend, "/", divisor);
        }
        let expr = match (find(OTHER_METHODS, name), info) {
            (Some(method), _) => as_method(method, converted),
            (None, Some(info)) => self.function_of(info, converted, ty == Type::F32),
            (None, None) => refuse!("the library has no `{name}`"),
        };
        self.spread(expr, outputs, result)
    }

    /// `norm(length, components)` or its like.
    pub fn of_vector(
        &mut self,
        info: &FunctionInfo,
        [length, components]: [&'a Node; 2],
        result: &Type,
    ) -> Outcome<Value> {
        let length = to_usize(self.value(length)?);
        let components = self.value_as(components, &result.clone().pointer(true))?;
        self.require_unsafe("it passes an array by pointer");
        let vector = Expr::call("core::slice::from_raw_parts", [components, length]);
        Ok(Value::new(self.function_of(info, vec![vector], *result == Type::F32), result.clone()))
    }

    fn function_of(
        &mut self,
        info: &FunctionInfo,
        mut operands: Vec<Expr>,
        is_single: bool,
    ) -> Expr {
        let (name, method, options) = (info.name, std_method(info.name), self.unit.options);
        if let (Some(method), Guarantee::Exact) = (method, info.in_single) {
            return as_method(method, operands);
        }
        if name == "fmod" {
            return operands.remove(0).anchored().binary("%", operands.remove(0));
        }
        // `--use_fast_math` replaces a function with its intrinsic, and these two have none.
        let has_intrinsic = info.fast.is_some() && !matches!(name, "exp2" | "sqrt");
        let is_replaced = is_single && options.fast_functions && has_intrinsic;
        let is_rough_root = is_single && !options.precise_sqrt && name == "sqrt";
        match () {
            _ if (is_replaced || is_rough_root) && self.is_fast && method.is_some() => {
                self.output.math = Some("fast")
            }
            _ if is_replaced => return self.flushing_intrinsic(&format!("fast_{name}f"), operands),
            _ if is_rough_root => return self.approximate("sqrt", operands),
            _ if options.cuda_math && info.has_cuda_form() => self.output.math = Some("cuda"),
            _ => {}
        }
        let call = match (method, info.single) {
            (Some(method), _) => as_method(method, operands),
            (None, Some(single)) if is_single => Expr::call(format!("math::{single}"), operands),
            (None, _) => Expr::call(format!("math::{name}"), operands),
        };
        self.rounded(call, Rounding::Nearest, name == "fma" && self.output.math.is_none())
    }

    fn intrinsic(&mut self, name: &str, mut operands: Vec<Expr>, result: &Type) -> Expr {
        let bare = &name[2..];
        let Some((operation, mode)) = mode_in_name(name) else {
            return match bare {
                _ if let Some(name) = bare.strip_prefix("approximate_") => {
                    self.approximate(name, operands)
                }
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
