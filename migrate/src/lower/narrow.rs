//! Floats of 16 and 8 bits.

use gpu_math_protocol::Rounding;

use super::family::span;
use super::function::Lowering;
use super::value::Value;
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::brief_name;
use crate::rust::syntax::Expr;
use crate::types::Type;

/// CUDA's functions that are methods in Rust.
const METHODS: [(&str, &str); 17] = [
    ("hsqrt", "sqrt"),
    ("hrcp", "recip"),
    ("hexp", "exp"),
    ("hexp2", "exp2"),
    ("hlog", "ln"),
    ("hlog2", "log2"),
    ("hlog10", "log10"),
    ("hsin", "sin"),
    ("hcos", "cos"),
    ("htanh", "tanh"),
    ("hceil", "ceil"),
    ("hfloor", "floor"),
    ("hrint", "round_ties_even"),
    ("htrunc", "trunc"),
    ("__habs", "abs"),
    ("__hmax", "max"),
    ("__hmin", "min"),
];

/// One of the functions that `fp8.h` declares, such as `__f8e4m3_from_f32`.
pub fn fp8_conversion(name: &str, operands: Vec<Value>, result: Type) -> Value {
    let (format, function) = name[2..].split_once('_').unwrap_or_default();
    let operands = operands.into_iter().map(|it| it.expr.anchored());
    let expr = match function {
        "to_f32" => Expr::call(format!("{format}::from_bits"), operands).method("to_f32", []),
        _ => Expr::call(format!("{format}::{function}::<policy::Rn>"), operands)
            .method("to_bits", []),
    };
    Value::new(expr, result)
}

/// A conversion that is written alike from and to every float.
pub fn converted(value: Value, to: &Type) -> Value {
    let call =
        Expr::Call("convert::<{}>".to_owned(), Some(to.clone()), vec![value.expr.anchored()]);
    Value::new(call, to.clone())
}

impl Lowering<'_, '_> {
    /// Notes a conversion of `operand`, and gives whether it is to be written as in the other instances.
    fn converts_alike(&mut self, operand: &Node, widens: bool) -> bool {
        self.trace.conversions.insert((span(operand), widens));
        self.family.is_some_and(|it| it.conversions.is_some())
    }

    pub fn half_to_float(&mut self, node: &Node, half: Value) -> Expr {
        match self.converts_alike(node, true) {
            true => converted(half, &Type::F32).expr,
            false => half.expr.method("to_f32", []),
        }
    }

    pub fn half_function(
        &mut self,
        name: &str,
        operands: Vec<Value>,
        result: Type,
    ) -> Outcome<Value> {
        let mut operands: Vec<_> = operands.into_iter().map(|it| it.expr).collect();
        let ty = brief_name(self.types, &result);
        let mut nearest = |operation| self.rounded(operation, Rounding::Nearest, false);
        let expr = match name {
            "__hadd" | "__hsub" | "__hmul" | "__hneg" | "__hfma" => {
                Expr::call(format!("half::{}", &name[3..]), operands)
            }
            "__hdiv" => nearest(operands.remove(0).binary("/", operands.remove(0))),
            "hexp10" => {
                let ten = Expr::call(
                    format!("{ty}::cast"),
                    [Value::number(10, &Type::U8).expr.anchored()],
                );
                nearest(ten.method("powf", operands))
            }
            _ if let Some((_, method)) = METHODS.iter().find(|it| it.0 == name) => {
                nearest(operands.remove(0).method(method, operands))
            }
            _ if name.ends_with("_as_ushort") => operands.remove(0).method("to_bits", []),
            _ if name.starts_with("__ushort_as") => {
                Expr::call(format!("{ty}::from_bits"), operands)
            }
            _ => refuse!("`{name}` on `{ty}` is not supported"),
        };
        Ok(Value::new(expr, result))
    }

    /// A constructor of `half` or `bfloat16`, from a number or from its raw bits. It rounds once.
    pub fn narrow_to_half(&mut self, node: &Node, source: Value, half: &Type) -> Expr {
        let ty = brief_name(self.types, half);
        let target = if ty == "f16" { "half" } else { "bfloat16" };
        match source.ty {
            Type::Record(_) => Expr::call(format!("{ty}::from_bits"), [source.expr.field("x")]),
            Type::F32 if self.converts_alike(node, false) => converted(source, half).expr,
            Type::F32 => Expr::call(format!("intrinsics::float2{target}"), [source.expr]),
            Type::F64 => Expr::call(format!("intrinsics::double2{target}"), [source.expr]),
            _ => {
                let cast = Expr::call(format!("{ty}::cast"), [source.expr.anchored()]);
                self.rounded(cast, Rounding::Nearest, false)
            }
        }
    }
}
