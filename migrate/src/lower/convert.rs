//! Casts, implicit and written.

use gpu_math_protocol::Rounding;

use super::function::Lowering;
use super::text::{string_literal, string_pointer};
use super::usage::Access;
use super::value::Value;
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::is_plain;
use crate::rust::syntax::Expr;
use crate::types::{Int, KEPT_ADDRESS, Type};

/// Whether every value of `from` is one of `to`.
fn widens(from: &Type, to: Int) -> bool {
    *from == Type::Bool
        || from.int().is_some_and(|from| to.min() <= from.min() && from.max() <= to.max())
}

/// Whether the types differ at most in what is `const`.
fn is_similar(a: &Type, b: &Type) -> bool {
    match (a.pointee(), b.pointee()) {
        (Some(a), Some(b)) => is_similar(&a.ty, &b.ty),
        _ => a == b,
    }
}

pub fn is_null(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(name, ..) if name.starts_with("core::ptr::null") || name.ends_with(">::null"))
}

/// An integer before the casts that make no difference to an address.
pub fn offset(value: Value) -> Value {
    match (value.expr, value.ty.int()) {
        (Expr::Cast { operand, from: from @ Type::Int(_), .. }, Some(to))
            if (to.bits == 64 || widens(&from, to)) && !from.int().is_some_and(Int::is_wide) =>
        {
            offset(Value { expr: *operand, ty: from, range: None })
        }
        (expr, _) => Value { expr, ..value },
    }
}

pub fn to_usize(value: Value) -> Expr {
    match offset(value) {
        Value {
            expr: literal @ Expr::Int { value: 0..0x7fff_ffff, has_suffix: false, .. },
            ..
        } => literal,
        Value { expr: Expr::Cast { operand, from: Type::Void, .. }, .. } => *operand,
        Value { expr, ty, .. } => expr.cast(&ty, "usize"),
    }
}

impl<'a> Lowering<'_, 'a> {
    pub fn cast(&mut self, node: &'a Node, operand: &'a Node) -> Outcome<Value> {
        match node.text("castKind") {
            "NoOp" if node.kind != "ImplicitCastExpr" && !node.is_place() => {
                let value = self.value(operand)?;
                match self.type_of(node) {
                    Ok(ty) if ty.is_pointer() && is_similar(&ty, &value.ty) => {
                        self.convert(value, &ty)
                    }
                    _ => Ok(value),
                }
            }
            "LValueToRValue" | "NoOp" | "ConstructorConversion" | "UserDefinedConversion" => {
                self.value(operand)
            }
            "ArrayToPointerDecay" if let Some(literal) = string_literal(operand) => {
                string_pointer(literal, self.type_of(literal)?.innermost())
            }
            "ArrayToPointerDecay" => {
                let array = self.place(operand, Access::Escape)?;
                self.check_kept(&array)?;
                self.decay(array)
            }
            "PointerToBoolean" if operand.cast_operand("ArrayToPointerDecay").is_some() => {
                Ok(Value::number(1, &Type::Bool))
            }
            "NullToPointer" => Ok(self.null(&self.type_of(node)?)),
            "IntegralCast" | "IntegralToBoolean" | "IntegralToFloating" | "FloatingCast"
            | "FloatingToIntegral" | "FloatingToBoolean" | "PointerToBoolean"
            | "PointerToIntegral" | "IntegralToPointer" | "BitCast" => {
                let value = self.value(operand)?;
                self.cast_to(value, &self.type_of(node)?)
            }
            "LValueToRValueBitCast" => {
                let (value, ty) = (self.value(operand)?, self.type_of(node)?);
                self.reinterpret(value, &ty)
            }
            "DerivedToBase" | "UncheckedDerivedToBase" if node.type_text().ends_with('*') => {
                let base = self.pointee(node, Access::Escape)?;
                self.kept_address(base)
            }
            "BaseToDerived" if !node.is_place() => {
                let base = self.value(operand)?;
                self.derived_class(base, &self.type_of(node)?)
            }
            "DerivedToBase" | "UncheckedDerivedToBase" | "BaseToDerived" | "LValueBitCast" => {
                let place = self.place(node, Access::Read)?;
                self.load(place)
            }
            "FunctionToPointerDecay" => refuse!("function pointers are not supported"),
            other => refuse!("a cast of the kind `{other}` is not supported"),
        }
    }

    /// As [`convert`](Self::convert), but a cursor stays one.
    pub fn cast_to(&mut self, value: Value, ty: &Type) -> Outcome<Value> {
        match (&value.ty, ty) {
            (Type::Cursor(_), Type::Pointer(target)) => self.cursor_cast(value, &target.ty),
            _ => self.convert(value, ty),
        }
    }

    /// The value of the type `ty` that has the same bits.
    pub fn reinterpret(&mut self, value: Value, ty: &Type) -> Outcome<Value> {
        let expr = match (&value.ty, ty) {
            (Type::Float(bits), Type::Int(_)) => {
                let word = Value::new(value.expr.method("to_bits", []), Type::unsigned(*bits));
                return self.convert(word, ty);
            }
            (Type::Int(_), Type::Float(bits)) => {
                let word = self.convert(value, &Type::unsigned(*bits))?.expr;
                Expr::call(format!("f{bits}::from_bits"), [word])
            }
            (Type::Int(_), Type::Int(_)) => return self.convert(value, ty),
            (from, _) if from == ty => return Ok(value),
            (from, _)
                if self.is_checked && is_plain(self.types, from) && is_plain(self.types, ty) =>
            {
                self.output.plain_types.extend([from.clone(), ty.clone()]);
                let name = "bytemuck::cast::<_, {}>".to_owned();
                Expr::Call(name, Some(ty.clone()), vec![value.expr.anchored()])
            }
            _ => {
                self.require_unsafe("it reads one type as another");
                let name = "core::mem::transmute::<_, {}>".to_owned();
                Expr::Call(name, Some(ty.clone()), vec![value.expr.anchored()])
            }
        };
        Ok(Value::new(expr, ty.clone()))
    }

    pub fn null(&self, ty: &Type) -> Value {
        let target = ty.pointee().expect("it is a pointer");
        let name =
            if target.is_const { "core::ptr::null::<{}>" } else { "core::ptr::null_mut::<{}>" };
        Value::new(
            Expr::Call(name.to_owned(), Some(target.ty.clone()), Vec::new()),
            Type::Pointer(target.clone().into()),
        )
    }

    /// `value` where Rust expects a `to`, and so turns `*mut` or `&` into `*const` by itself.
    pub fn coerce(&mut self, value: Value, to: &Type) -> Outcome<Expr> {
        if matches!(to, Type::Cursor(_)) && value.ty.is_pointer() && !is_null(&value.expr) {
            refuse!("it has a pointer that leads into no buffer");
        }
        // clang has converted it already, so this would mean that a type's name was misread.
        if to.is_pointer() && !is_similar(&value.ty, to) && !is_null(&value.expr) {
            self.types.layout(to.pointee().map_or(to, |target| &target.ty))?;
            self.types.layout(value.ty.pointee().map_or(&value.ty, |target| &target.ty))?;
            refuse!("cannot tell the type of this pointer");
        }
        let expr = match self.convert(value, to)?.expr {
            Expr::Method(pointer, "cast_const", ..) => *pointer,
            expr => expr,
        };
        Ok(match expr {
            Expr::Call(name, _, mut operands) if name.starts_with("core::ptr::from_") => {
                operands.remove(0)
            }
            expr => expr,
        })
    }

    /// Two values that C++ has given one type, with one type in Rust too.
    pub fn unified(&mut self, a: Value, b: Value) -> Outcome<(Value, Value)> {
        if let (Type::Borrow { .. }, _) | (_, Type::Borrow { .. }) = (&a.ty, &b.ty) {
            refuse!("{KEPT_ADDRESS}");
        }
        let is_const = |value: &Value| value.ty.pointee().is_some_and(|target| target.is_const);
        let ty = if is_null(&a.expr) || is_const(&b) && !is_null(&b.expr) {
            b.ty.clone()
        } else {
            a.ty.clone()
        };
        Ok((self.convert(a, &ty)?, self.convert(b, &ty)?))
    }

    pub fn convert(&mut self, value: Value, to: &Type) -> Outcome<Value> {
        let from = value.ty.clone();
        Ok(match (&from, to) {
            _ if from == *to => value,
            (Type::Int(int), Type::Float(_)) | (Type::Float(_), Type::Int(int))
                if int.is_wide() =>
            {
                refuse!("converting between a float and `__int128` is not supported")
            }
            (Type::Int(_), Type::Bool) => match value.expr {
                Expr::Cast { operand, from: Type::Bool, .. } => {
                    Value { expr: *operand, ty: Type::Bool, ..value }
                }
                Expr::Int { value, .. } => Value::number(value, to),
                _ => self.binary(value, "!=", Value::number(0, &from))?,
            },
            (Type::Float(_), Type::Bool) => self.binary(value, "!=", Value::number(0, &from))?,
            (Type::Pointer(_) | Type::Cursor(_), Type::Bool) => {
                Value::new(value.expr.method("is_null", []).negated(), Type::Bool)
            }
            (Type::Bool | Type::Int(_), Type::Int(int)) => to_integer(value, *int),
            (Type::Bool, Type::Float(_)) => {
                self.convert(to_integer(value, Int { bits: 8, is_signed: false }), to)?
            }
            (Type::Int(_), Type::Float(bits)) => {
                if let Expr::Int { value, .. } = value.expr {
                    return Ok(Value::number(value, to));
                }
                let (least, greatest) = value.bounds();
                let is_exact = greatest.max(-least) <= 1 << if *bits == 32 { 24 } else { 53 };
                let cast = value.expr.cast(&from, format!("f{bits}"));
                Value::new(
                    if is_exact { cast } else { self.rounded(cast, Rounding::Nearest, false) },
                    to.clone(),
                )
            }
            (Type::Float(_), Type::Float(bits)) => match value.expr {
                Expr::Float { value, .. } if *bits == 32 => {
                    let (value, written) = ((value as f32).into(), Some(value));
                    Value::new(
                        Expr::Float { value, bits: 32, has_suffix: false, written },
                        Type::F32,
                    )
                }
                // `0.1f` keeps its digits, since it is not the double 0.1.
                Expr::Float { value, .. } if (value as f32).to_string() == value.to_string() => {
                    Value::float(value, 64)
                }
                expr if *bits == 64 => Value::new(expr.cast(&from, "f64"), Type::F64),
                expr => Value::new(
                    self.rounded(expr.cast(&from, "f32"), Rounding::Nearest, false),
                    Type::F32,
                ),
            },
            (Type::Float(bits), Type::Int(int)) => {
                to_integer(self.truncate(value.expr, *bits, *int), *int)
            }
            (Type::Pointer(_), Type::Pointer(_)) if is_null(&value.expr) => self.null(to),
            (Type::Pointer(_), Type::Cursor(element)) if is_null(&value.expr) => {
                self.null_cursor(element)?
            }
            (Type::Cursor(_), Type::Pointer(_)) if is_null(&value.expr) => self.null(to),
            (Type::Cursor(_), Type::Int(int)) => {
                to_integer(Value::new(value.expr.method("address", []), Type::U64), *int)
            }
            (Type::Pointer(source), Type::Pointer(target)) => {
                let mut expr = value.expr;
                if source.ty != target.ty {
                    let pointer = if let Expr::Method(inner, "cast", ..) = expr {
                        inner
                    } else {
                        Box::new(expr)
                    };
                    expr = Expr::Method(pointer, "cast", Some(target.ty.clone()), Vec::new());
                }
                if source.is_const != target.is_const {
                    expr = expr.method(if target.is_const { "cast_const" } else { "cast_mut" }, []);
                }
                Value::new(expr, to.clone())
            }
            (Type::Pointer(_), Type::Int(int)) => {
                Value::new(value.expr.cast(&from, int.name()), to.clone())
            }
            (Type::Int(_), Type::Pointer(target)) => {
                let name = "core::ptr::with_exposed_provenance_mut::<{}>".to_owned();
                let pointer = Expr::Call(name, Some(target.ty.clone()), vec![to_usize(value)]);
                self.convert(Value::new(pointer, target.ty.clone().pointer(false)), to)?
            }
            _ => {
                self.types.layout(&from).and(self.types.layout(to))?;
                refuse!("cannot tell the type of this expression")
            }
        })
    }

    /// As nvcc converts: to 32 bits or more, saturating, with the hardware's result for a NaN.
    fn truncate(&mut self, float: Expr, bits: u32, to: Int) -> Value {
        let int = Int { bits: to.bits.max(32), ..to };
        if let Expr::Float { value, .. } = float
            && value.is_finite()
        {
            return Value::number((value as i128).clamp(int.min(), int.max()), &Type::Int(int));
        }
        // Only here does the hardware turn a NaN into 0, as `as` does.
        if (bits, int.bits) == (32, 32) || self.is_in_constant {
            return Value::new(float.cast(&Type::Float(bits), int.name()), Type::Int(int));
        }
        let source = if bits == 32 { "float" } else { "double" };
        let target = [["uint", "int"], ["ull", "ll"]][usize::from(int.bits == 64)]
            [usize::from(int.is_signed)];
        Value::new(Expr::call(format!("intrinsics::{source}2{target}_rz"), [float]), Type::Int(int))
    }
}

fn to_integer(value: Value, int: Int) -> Value {
    let ty = Type::Int(int);
    let range = Some(value.bounds())
        .filter(|&(least, greatest)| int.min() <= least && greatest <= int.max());
    let range = range.or(value.constant().map(|constant| (int.wrap(constant), int.wrap(constant))));
    let range = range.filter(|_| !int.is_wide());
    let expr = match value.expr {
        expr if value.ty == ty => expr,
        Expr::Bool(truth) => return Value::number(truth.into(), &ty),
        Expr::Int { value, is_hex, .. } => {
            Expr::Int { value: int.wrap(value), int, is_hex, has_suffix: false }
        }
        // The cast in between changes nothing that is kept.
        Expr::Cast { operand, from: from @ (Type::Int(_) | Type::Bool | Type::Void), .. }
            if value
                .ty
                .int()
                .is_some_and(|between| between.bits >= int.bits || widens(&from, between)) =>
        {
            if from == ty {
                *operand
            } else {
                operand.cast(&from, int.name())
            }
        }
        expr => expr.cast(&value.ty, int.name()),
    };
    Value { expr, ty, range }
}
