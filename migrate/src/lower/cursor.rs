//! Pointers into checked arrays, and the places that they lead to.

use super::convert::to_usize;
use super::function::Lowering;
use super::place::{Place, Storage};
use super::value::Value;
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::is_plain;
use crate::rust::syntax::{Expr, Form};
use crate::types::{Field, Type, Types};

/// One field of a larger element is read alone. LLVM drops the rest of a smaller one by itself.
const MAX_FETCHED_BYTES: u64 = 64;

const ATOMICS: [(&str, &str); 9] = [
    ("atomicAdd", "atomic_add"),
    ("atomicSub", "atomic_sub"),
    ("atomicExch", "atomic_exch"),
    ("atomicMin", "atomic_min"),
    ("atomicMax", "atomic_max"),
    ("atomicAnd", "atomic_and"),
    ("atomicOr", "atomic_or"),
    ("atomicXor", "atomic_xor"),
    ("atomicCAS", "atomic_cas"),
];

/// `array`, for `array.offset(0)`.
pub fn without_zero_offset(cursor: Expr) -> Expr {
    match cursor {
        Expr::Method(array, "offset", _, count)
            if matches!(count[..], [Expr::Int { value: 0, .. }]) =>
        {
            *array
        }
        cursor => cursor,
    }
}

/// How many numbers or records an array has in all its dimensions.
pub fn flat_length(ty: &Type) -> u64 {
    if let Type::Array(element, length) = ty { length * flat_length(element) } else { 1 }
}

/// Whether a cursor can point at `ty`. Indices within an array are computed as `i32`.
pub fn is_element(types: &Types, ty: &Type) -> bool {
    is_plain(types, &ty.stored()) && (1..=i32::MAX as u64).contains(&flat_length(ty))
}

/// A cursor in place of a pointer, where there can be one.
pub fn checked_type(types: &Types, ty: Type) -> Type {
    match ty {
        Type::Pointer(target) if is_element(types, &target.ty) => {
            Type::Cursor(target.ty.clone().into())
        }
        ty => ty,
    }
}

fn zero() -> Value {
    Value::number(0, &Type::I32)
}

impl<'a> Lowering<'_, 'a> {
    fn is_whole_array(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Local(id) if self.output.locals[id.0].form == Form::Scatter)
    }

    /// The value of a variable that is a cursor, or a whole array.
    pub fn cursor_value(&self, Place { expr, ty, .. }: Place) -> Value {
        let is_whole = self.is_whole_array(&expr);
        Value::new(if is_whole { expr.method("offset", [zero().expr]) } else { expr }, ty)
    }

    /// What `start` leads to, which has the type `ty`. An array is one row of all its numbers,
    /// since CUDA code runs past the end of a row.
    pub fn checked_variable(&mut self, start: Expr, ty: Type) -> Outcome<Place> {
        self.flat_element(start, zero(), ty)
    }

    /// The index of an array is an `i32`.
    fn flat_element(&mut self, array: Expr, index: Value, ty: Type) -> Outcome<Place> {
        let index = match ty {
            Type::Array(..) => index.expr,
            _ if self.is_whole_array(&array) => to_usize(index),
            _ => self.element_count(index)?,
        };
        Ok(Place::new(array.method("get", [index]), ty, Storage::Element, false))
    }

    /// `cursor[index]`
    pub fn checked_element(&mut self, cursor: Value, index: Value) -> Outcome<Place> {
        let Type::Cursor(element) = cursor.ty.clone() else {
            unreachable!("the caller has checked")
        };
        if !is_element(self.types, &element) {
            refuse!("it follows a pointer to something other than numbers");
        }
        if let Type::Array(..) = *element {
            let row = self.advance(cursor, index)?;
            let first = self.cursor_cast(row, element.innermost())?;
            return self.checked_variable(first.expr, (*element).clone());
        }
        self.flat_element(without_zero_offset(cursor.expr), index, (*element).clone())
    }

    /// `array[index]`, where the array is in a checked one.
    pub fn checked_row(&mut self, array: Place, index: Value) -> Outcome<Place> {
        let (Type::Array(row, _), Expr::Method(whole, _, _, mut start)) = (array.ty, array.expr)
        else {
            unreachable!("it is an array")
        };
        let start = Value::new(start.remove(0), Type::I32);
        let is_first = matches!(start.expr, Expr::Int { value: 0, .. });
        let is_alone = is_first && !matches!(*row, Type::Array(..));
        let mut index = if is_alone { index } else { self.convert(index, &Type::I32)? };
        let is_zero = matches!(index.expr, Expr::Int { value: 0, .. });
        if let (Type::Array(..), false) = (&*row, is_zero) {
            index = self.binary(index, "*", Value::number(flat_length(&row).into(), &Type::I32))?;
        }
        if is_zero && !is_first {
            index = start;
        } else if !is_first {
            index = self.binary(start, "+", index)?;
        }
        self.flat_element(*whole, index, (*row).clone())
    }

    /// `object.field`, where the object is in a checked array.
    pub fn checked_field(
        &mut self,
        object: Place,
        field: &Field,
        is_union: bool,
    ) -> Outcome<Place> {
        let (record, whole) = (object.ty.clone(), object.expr.clone());
        let is_large = self.types.layout(&record)?.0 > MAX_FETCHED_BYTES
            || self.types.holds(&record, &|part| matches!(part, Type::Array(..)));
        let offset = Expr::Call(format!("offset_of!({{}}, {})", field.name), Some(record), vec![]);
        let element = Some(field.ty.innermost().clone());
        let start =
            Expr::Method(self.cursor_to(object)?.expr.into(), "field", element, vec![offset]);
        let own = self.checked_variable(start, field.ty.clone())?;
        if is_large || is_union {
            return Ok(own);
        }
        let fetched = Place::new(whole.field(&field.name), own.ty, Storage::Fetched, false);
        Ok(Place { alone: Some(own.expr), ..fetched })
    }

    /// `&place`, for an element or a part of one.
    pub fn cursor_to(&mut self, place: Place) -> Outcome<Value> {
        let place = place.on_its_own();
        let (Storage::Element, Expr::Method(array, _, _, mut index)) = (place.storage, place.expr)
        else {
            refuse!("it changes a field of a packed struct, or takes its address");
        };
        let expr = match index.remove(0) {
            Expr::Int { value: 0, .. } if !self.is_whole_array(&array) => *array,
            Expr::Cast { operand, from: Type::Int(int), to } if to == "usize" && !int.is_wide() => {
                array.method("offset", [*operand])
            }
            index => array.method("offset", [index]),
        };
        let first = Value::new(expr, Type::Cursor(place.ty.innermost().clone().into()));
        self.cursor_cast(first, &place.ty)
    }

    /// `(target*)cursor`
    pub fn cursor_cast(&mut self, cursor: Value, target: &Type) -> Outcome<Value> {
        let Type::Cursor(source) = &cursor.ty else { unreachable!("the caller has checked") };
        let ty = Type::Cursor(target.clone().into());
        if source.stored() == target.stored() {
            return Ok(Value::new(cursor.expr, ty));
        }
        if !is_element(self.types, target) {
            refuse!("it casts a pointer, and the new one leads to something other than numbers");
        }
        self.output.plain_types.push(target.clone());
        let uncast = match cursor.expr {
            Expr::Method(inner, "cast", ..) => inner,
            expr => expr.into(),
        };
        Ok(Value::new(Expr::Method(uncast, "cast", Some(target.stored()), Vec::new()), ty))
    }

    pub fn null_cursor(&mut self, element: &Type) -> Outcome<Value> {
        if !is_element(self.types, element) {
            refuse!("it has a null pointer to something other than numbers");
        }
        self.output.plain_types.push(element.clone());
        let call = Expr::Call("Cursor::<{}>::null".to_owned(), Some(element.stored()), Vec::new());
        Ok(Value::new(call, Type::Cursor(element.clone().into())))
    }

    pub fn checked_atomic(
        &mut self,
        name: &str,
        place: &'a Node,
        operands: &[&'a Node],
        result: &Type,
    ) -> Outcome<Value> {
        let Some((_, method)) = ATOMICS.iter().find(|it| it.0 == name.trim_end_matches("_block"))
        else {
            refuse!("it calls `{name}`");
        };
        // That is how code changes a narrow element, and the word around the last may end past the buffer.
        if self.scope.contains(&|it| it.text("castKind") == "PointerToIntegral") {
            refuse!("it works out the address of an atomic operation");
        }
        let cursor = self.value_as(place, &Type::Cursor(result.clone().into()))?;
        let operands = operands.iter().map(|it| self.value_as(it, result));
        Ok(Value::new(
            cursor.method(method, operands.collect::<Outcome<Vec<_>>>()?),
            result.clone(),
        ))
    }
}
