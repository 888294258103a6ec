//! Operators and assignments.
//!
//! Unsigned arithmetic wraps, so it gets a plain operator only where its operands' ranges rule that
//! out. Signed overflow is undefined in C++, and keeps the plain operator.

use gpu_math_protocol::Rounding;

use super::convert::{is_null, offset};
use super::cursor::without_zero_offset;
use super::function::{Binding, Lowering};
use super::place::{Place, Storage};
use super::sequence;
use super::usage::{Access, is_call};
use super::value::{Range, Value};
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Stmt};
use crate::types::{Int, KEPT_ADDRESS, Type};

/// Each operator, and its assigning form.
const OPERATORS: [(&str, &str); 18] = [
    ("+", "+="),
    ("-", "-="),
    ("*", "*="),
    ("/", "/="),
    ("%", "%="),
    ("&", "&="),
    ("|", "|="),
    ("^", "^="),
    ("<<", "<<="),
    (">>", ">>="),
    ("==", ""),
    ("!=", ""),
    ("<", ""),
    ("<=", ""),
    (">", ""),
    (">=", ""),
    ("&&", ""),
    ("||", ""),
];

/// The range of the exact result, where it is easily known.
fn result_range((a, b): Range, operator: &str, (c, d): Range) -> Option<Range> {
    let is_natural = a >= 0 && c >= 0;
    let is_constant = a == b && c == d;
    match operator {
        "+" => Some((a + c, b + d)),
        "-" => Some((a - d, b - c)),
        "*" => {
            let products =
                [a.checked_mul(c)?, a.checked_mul(d)?, b.checked_mul(c)?, b.checked_mul(d)?];
            Some((*products.iter().min()?, *products.iter().max()?))
        }
        "/" if is_natural => Some((a / d.max(1), b / c.max(1))),
        "%" if is_constant => a.checked_rem(c).map(|value| (value, value)),
        "%" if is_natural => Some((0, b.min(d.max(1) - 1))),
        "&" if is_constant => Some((a & c, a & c)),
        "&" if a >= 0 || c >= 0 => {
            Some((0, [(a, b), (c, d)].iter().filter(|it| it.0 >= 0).map(|it| it.1).min()?))
        }
        "|" | "^" if is_natural => {
            Some((0, (b.max(d) as u128 + 1).next_power_of_two() as i128 - 1))
        }
        "<<" if is_natural && d < 63 => Some((a << c, b << d)),
        ">>" if is_natural && d < 64 => Some((a >> d, b >> c)),
        _ => None,
    }
}

fn index_call(expr: &Expr) -> Option<(&str, &str)> {
    let Expr::Call(name, ..) = expr else { return None };
    name.strip_prefix("thread::")?.rsplit_once('_')
}

/// The axis, if `expr` multiplies these two of CUDA's indices.
fn product_axis<'e>(a: &'e Expr, b: &'e Expr, names: [&str; 2]) -> Option<&'e str> {
    let ((first, axis), (second, other)) = (index_call(a)?, index_call(b)?);
    (axis == other && ([first, second] == names || [second, first] == names)).then_some(axis)
}

/// The library's name for `blockIdx.x * blockDim.x + threadIdx.x` or `blockDim.x * gridDim.x`.
fn idiom(left: &Expr, operator: &str, right: &Expr) -> Option<String> {
    let global = |product: &Expr, thread: &Expr| {
        let factors = match product {
            Expr::Binary(a, "*", b) => (a, &**b),
            Expr::Method(a, "wrapping_mul", _, b) => (a, &b[0]),
            _ => return None,
        };
        let axis = product_axis(factors.0, factors.1, ["block_idx", "block_dim"])?;
        (index_call(thread)? == ("thread_idx", axis)).then(|| format!("global_idx_{axis}"))
    };
    match operator {
        "+" => global(left, right).or_else(|| global(right, left)),
        "*" => product_axis(left, right, ["block_dim", "grid_dim"])
            .map(|axis| format!("global_dim_{axis}")),
        _ => None,
    }
}

fn is_product(expr: &Expr) -> bool {
    match expr {
        Expr::Unary("-", inner) => is_product(inner),
        Expr::Rounded { is_intrinsic: false, operation, .. } => {
            matches!(**operation, Expr::Binary(_, "*", _))
        }
        _ => false,
    }
}

fn integer_operation(
    left: Value,
    operator: &'static str,
    right: Value,
    int: Int,
    must_wrap: bool,
) -> Value {
    let exact =
        (!int.is_wide()).then(|| result_range(left.bounds(), operator, right.bounds())).flatten();
    let fitting = exact.filter(|&(least, greatest)| int.min() <= least && greatest <= int.max());
    let constant =
        exact.filter(|(least, greatest)| least == greatest).map(|(value, _)| int.wrap(value));
    let wraps = fitting.is_none() && (must_wrap || !int.is_signed || constant.is_some());
    let expr = match (idiom(&left.expr, operator, &right.expr), operator) {
        (Some(name), _) => Expr::call(name, []),
        (_, "+") if wraps => left.expr.method("wrapping_add", [right.expr]),
        (_, "-") if wraps => left.expr.method("wrapping_sub", [right.expr]),
        (_, "*") if wraps => left.expr.method("wrapping_mul", [right.expr]),
        _ => left.expr.binary(operator, right.expr),
    };
    Value { expr, ty: left.ty, range: fitting.or(constant.map(|value| (value, value))) }
}

/// `place = value`, as `place += ..` if that is the same.
fn assign(place: Expr, value: Expr) -> Expr {
    match value {
        Expr::Rounded { mode, is_intrinsic, operation } if matches!(&*operation, Expr::Binary(left, ..) if **left == place) => {
            assign(place, *operation).rounded(mode, is_intrinsic)
        }
        Expr::Binary(left, operator, right) => {
            match OPERATORS.iter().find(|(it, assigning)| *it == operator && !assigning.is_empty())
            {
                Some((_, assigning)) if *left == place => place.binary(assigning, *right),
                _ => place.binary("=", Expr::Binary(left, operator, right)),
            }
        }
        value => place.binary("=", value),
    }
}

impl<'a> Lowering<'_, 'a> {
    pub fn rounded(&mut self, operation: Expr, mode: Rounding, is_intrinsic: bool) -> Expr {
        self.modes.insert(mode);
        operation.rounded(mode, is_intrinsic)
    }

    pub fn unary(&mut self, operator: &str, operand: Value) -> Outcome<Value> {
        let (least, greatest) = operand.bounds();
        Ok(match (operator, operand.expr, operand.ty) {
            ("+" | "__extension__", expr, ty) => Value { expr, ty, range: operand.range },
            ("!", expr, Type::Bool) => Value::new(expr.negated(), Type::Bool)
                .known_as((least == greatest).then_some(least == 0)),
            ("~", expr, Type::Int(int)) if int.is_wide() => {
                Value::new(expr.prefixed("!"), Type::Int(int))
            }
            ("~", expr, Type::Int(int)) => Value::new(expr.prefixed("!"), Type::Int(int))
                .within(int.wrap(!greatest), int.wrap(!least)),
            ("-", Expr::Int { value, .. }, ty) => Value::number(-value, &ty),
            ("-", Expr::Float { value, bits, .. }, _) => Value::float(-value, bits),
            ("-", expr, Type::Int(int)) if !int.is_signed || greatest == int.min() => {
                Value::new(expr.method("wrapping_neg", []), Type::Int(int))
            }
            ("-", expr, Type::Int(int)) if least > int.min() => {
                Value::new(expr.prefixed("-"), Type::Int(int)).within(-greatest, -least)
            }
            ("-", expr, ty) => Value::new(expr.prefixed("-"), ty),
            _ => refuse!("the operator `{operator}` is not supported"),
        })
    }

    pub fn binary(&mut self, left: Value, opcode: &str, right: Value) -> Outcome<Value> {
        let Some(&(operator, assigning)) = OPERATORS.iter().find(|(known, _)| *known == opcode)
        else {
            refuse!("the operator `{opcode}` is not supported");
        };
        if assigning.is_empty() {
            return self.comparison(left, operator, right);
        }
        match (&left.ty, operator, &right.ty) {
            (Type::Pointer(target), "-", Type::Pointer(_)) => {
                self.types.layout(&target.ty)?;
                self.require_unsafe("it subtracts pointers");
                Ok(Value::new(
                    left.expr.method("offset_from", [right.expr]).cast(&Type::Void, "i64"),
                    Type::I64,
                ))
            }
            (Type::Pointer(_) | Type::Cursor(_), "-", Type::Int(_) | Type::Bool) => {
                let count = self.convert(right, &Type::I64)?;
                let back = self.unary("-", count)?;
                self.advance(left, back)
            }
            (Type::Cursor(_), "-", _) => {
                let other = self.coerce(right, &left.ty)?;
                Ok(Value::new(left.expr.method("offset_from", [other]), Type::I64))
            }
            (Type::Borrow { .. }, ..) | (.., Type::Borrow { .. }) => refuse!("{KEPT_ADDRESS}"),
            (Type::Pointer(_) | Type::Cursor(_), ..) => self.advance(left, right),
            (_, _, Type::Pointer(_) | Type::Cursor(_)) => self.advance(right, left),
            (&Type::Int(int), "<<" | ">>", _) => self.shift(left, operator, right, int),
            (&Type::Int(int), ..) => {
                let right = self.convert(right, &left.ty)?;
                Ok(self.bitwise_or_arithmetic(left, operator, right, int))
            }
            (Type::Float(32), "/", _)
                if !self.unit.options.precise_division && !self.is_in_constant =>
            {
                Ok(self.approximate_quotient(left.expr, right.expr))
            }
            (Type::Float(_), ..) => {
                let is_sum = matches!(operator, "+" | "-");
                self.output.contract |= self.unit.options.fmad
                    && is_sum
                    && (is_product(&left.expr) || is_product(&right.expr));
                Ok(Value::new(
                    self.rounded(left.expr.binary(operator, right.expr), Rounding::Nearest, false),
                    left.ty,
                ))
            }
            _ => refuse!("cannot tell the types of the operands of `{operator}`"),
        }
    }

    fn bitwise_or_arithmetic(
        &mut self,
        left: Value,
        operator: &'static str,
        right: Value,
        int: Int,
    ) -> Value {
        match (left.expr, operator, right.expr) {
            (
                Expr::Cast { operand: a, from: Type::Bool, to },
                "&" | "|" | "^",
                Expr::Cast { operand: b, from: Type::Bool, .. },
            ) => Value::new(a.binary(operator, *b).cast(&Type::Bool, to), left.ty).within(0, 1),
            (a, _, b) => integer_operation(
                Value { expr: a, ..left },
                operator,
                Value { expr: b, ..right },
                int,
                false,
            ),
        }
    }

    /// `pointer + count`
    pub fn advance(&mut self, pointer: Value, count: Value) -> Outcome<Value> {
        if let Type::Cursor(_) = pointer.ty {
            let count = self.element_count(count)?;
            return Ok(pointer.map(|it| without_zero_offset(it).method("offset", [count])));
        }
        self.types.layout(pointer.ty.pointee().map_or(&pointer.ty, |target| &target.ty))?;
        if matches!(count.expr, Expr::Int { value: 0, .. }) {
            return Ok(pointer);
        }
        self.require_unsafe("it follows a pointer to a variable");
        let count = self.element_count(count)?;
        Ok(pointer.map(|pointer| pointer.method("at", [count])))
    }

    pub fn element_count(&mut self, count: Value) -> Outcome<Expr> {
        if count.ty.int().is_some_and(Int::is_wide) {
            return Ok(self.convert(count, &Type::I64)?.expr);
        }
        let count =
            if count.ty == Type::Bool { self.convert(count, &Type::I32)? } else { offset(count) };
        let is_default = count.ty == Type::I32
            || matches!(count.expr, Expr::Int { value: -0x7fff_ffff..0x7fff_ffff, .. });
        Ok(if is_default { count.expr } else { count.expr.anchored() })
    }

    /// The hardware shifts everything out where the count is too large, and Rust's operator does not.
    fn shift(
        &mut self,
        left: Value,
        operator: &'static str,
        count: Value,
        int: Int,
    ) -> Outcome<Value> {
        let (least, greatest) = count.bounds();
        if least >= 0 && greatest < int.bits.into() {
            // Nothing else gives a count its type, and Rust would take it for an `i32`.
            let is_plain = count.ty == Type::I32 || matches!(count.expr, Expr::Int { .. });
            let count = if is_plain { count } else { count.map(Expr::anchored) };
            return Ok(integer_operation(left, operator, count, int, false));
        }
        let name = if operator == "<<" { "unbounded_shl" } else { "unbounded_shr" };
        let count = self.convert(count, &Type::U32)?;
        Ok(Value::new(left.expr.method(name, [count.expr]), left.ty))
    }

    fn comparison(&mut self, left: Value, operator: &'static str, right: Value) -> Outcome<Value> {
        let (left, right) = self.unified(left, right)?;
        let is_equality = matches!(operator, "==" | "!=");
        if let Type::Cursor(_) = left.ty {
            if !(is_equality && (is_null(&left.expr) || is_null(&right.expr))) {
                let (left, right) =
                    (self.convert(left, &Type::U64)?, self.convert(right, &Type::U64)?);
                return self.comparison(left, operator, right);
            }
        } else if !left.ty.is_scalar() {
            self.types.layout(&left.ty)?;
            refuse!("cannot tell the types of the operands of `{operator}`");
        }
        let truth = left.constant().zip(right.constant()).map(|(a, b)| match operator {
            "&&" => a != 0 && b != 0,
            "||" => a != 0 || b != 0,
            "!=" => a != b,
            _ if a == b => operator.ends_with('='),
            _ => operator.starts_with(if a < b { '<' } else { '>' }),
        });
        let if_equal = |test: Expr| if operator == "==" { test } else { test.negated() };
        let expr = match (left.expr, right.expr) {
            (pointer, null) | (null, pointer) if is_equality && is_null(&null) => {
                if_equal(pointer.method("is_null", []))
            }
            (
                Expr::Cast { operand, from: Type::Bool, .. },
                Expr::Int { value: value @ (0 | 1), .. },
            ) if is_equality => if_equal(if value == 1 { *operand } else { operand.negated() }),
            (
                Expr::Cast { operand: a, from: Type::Bool, .. },
                Expr::Cast { operand: b, from: Type::Bool, .. },
            ) => a.binary(operator, *b),
            (a, b) if b.is_untyped() => a.anchored().binary(operator, b),
            (a, b) => a.binary(operator, b),
        };
        Ok(Value::new(expr, Type::Bool).known_as(truth))
    }

    /// Whether `node` assigns a record by copying its bytes.
    pub fn is_plain_assignment(&self, node: &'a Node) -> bool {
        let analysis = &self.unit.analysis;
        is_call(node)
            && analysis.call(node, self.scope).is_some_and(|call| analysis.is_trivial(call.callee))
    }

    /// Emits `=`, `+=`, `++` and the like. With `is_used`, the place that it returns can be read.
    pub fn assignment(
        &mut self,
        node: &'a Node,
        is_used: bool,
        out: &mut Vec<Stmt>,
    ) -> Outcome<Place> {
        let opcode = node.text("opcode");
        let (target, is_indirect, source) = match (
            self.unit.analysis.call(node, self.scope).filter(|_| is_call(node)),
            &node.inner[..],
        ) {
            (
                Some(super::usage::Call {
                    object: Some((object, is_indirect)),
                    arguments: [source],
                    ..
                }),
                _,
            ) => (object, is_indirect, Some(source)),
            (None, [target, rest @ ..]) => (target, false, rest.first()),
            _ => refuse!("cannot read this assignment"),
        };
        let is_plain = matches!(opcode, "=" | "");
        let steps = sequence::steps(target);
        if let Some(record) = source.filter(|_| is_call(node))
            && !self.unit.options.assigns_from_the_right()
            && self.interfere(&[record], &steps)
        {
            let all = [steps, sequence::steps(record)].concat();
            return self
                .with_settled(&all, &all, out, |this, out| this.assignment(node, is_used, out));
        }
        // The right side comes first, in C++17 as in Rust. nvcc even copies a record before it finds the target.
        let mut value = match source {
            Some(source) => Some(self.value(source)?),
            None => None,
        };
        let is_updated = !is_plain || self.is_bit_field(target);
        // Where the store is a call, Rust evaluates the place first.
        let is_stored_by_call =
            super::usage::is_volatile(target) || self.is_checked && !self.is_variable(target);
        let comes_late = is_updated || is_stored_by_call;
        if source.is_some_and(|it| self.acts(it) && comes_late || self.interfere(&[it], &steps)) {
            value = value.map(|value| self.hold("value", value, out));
        }
        // The place is named again if it is used, and by then the store may have changed an index.
        let whole = if is_used { vec![node] } else { steps.clone() };
        let settled = if is_used || is_updated { &steps[..] } else { &[] };
        let place = self.with_settled(settled, &whole, out, |this, _| match is_indirect {
            true => this.pointee(target, Access::Write),
            false => this.place(target, Access::Write),
        })?;
        let value = match value {
            Some(value) if is_plain => value,
            value => {
                let operator = &opcode[..opcode.len() - 1];
                let computed = node
                    .type_in("computeLHSType")
                    .map(|name| self.types.resolve(&name, self.scope))
                    .transpose()?;
                self.updated(&place, operator, value, computed.map(|it| it.ty))?
            }
        };
        let value = match self.coerce(value, &place.ty)? {
            Expr::Block(before, value) => {
                out.extend(before);
                *value
            }
            value => value,
        };
        // A fold of assignments leaves `x = x`, of which rustc warns.
        if !matches!(value, Expr::Local(_)) || value != place.expr || place.is_volatile {
            out.push(Stmt::Expr(self.store(place.clone(), value)?));
        }
        Ok(place)
    }

    /// Whether `node` names a variable that is a local in Rust too.
    pub fn is_variable(&self, node: &Node) -> bool {
        matches!(node.named().and_then(|id| self.binding(id)), Some(Binding::Direct(..)))
    }

    pub fn store(&mut self, place: Place, value: Expr) -> Outcome<Expr> {
        if place.is_const {
            refuse!(
                "writing to a `mutable` member, or through `const_cast`, is not supported here"
            );
        }
        if let Some(bits) = place.bits.clone() {
            return self.store_bits(place, &bits, value);
        }
        if let Some(Expr::Method(field, "get", ..)) = &place.alone
            && let Expr::Method(element, "field", ty, offset) = &**field
            && !place.is_volatile
        {
            return Ok(Expr::Method(
                element.clone(),
                "set_field",
                ty.clone(),
                vec![offset[0].clone(), value],
            ));
        }
        let place = place.on_its_own();
        let value = match (place.storage, &place.ty) {
            (_, Type::Borrow { .. }) => refuse!("{KEPT_ADDRESS}"),
            (Storage::Element, Type::Bool) => {
                self.convert(Value::new(value, Type::Bool), &Type::U8)?.expr
            }
            _ => value,
        };
        if let (Storage::Element, false, Expr::Method(array, "get", _, index)) =
            (place.storage, place.is_volatile, &place.expr)
        {
            return Ok(Expr::Method(array.clone(), "set", None, vec![index[0].clone(), value]));
        }
        if place.storage == Storage::Element && place.is_volatile {
            return Ok(self.cursor_to(place)?.expr.method("set_in_step", [value]));
        }
        self.mark_mutable(&place);
        if place.is_volatile {
            self.require_unsafe("it has a `volatile` variable, field or reference");
            let is_local = matches!(place.storage, Storage::Local(_));
            let method = if is_local { "write_volatile" } else { "write_in_step" };
            return Ok(self.address(place)?.expr.method(method, [value]));
        }
        Ok(assign(place.expr, value))
    }

    /// The new value of `place` in `place op= operand`, which C++ computes in the type `computed`.
    fn updated(
        &mut self,
        place: &Place,
        operator: &str,
        operand: Option<Value>,
        computed: Option<Type>,
    ) -> Outcome<Value> {
        let old = Value { range: None, ..self.load(place.clone())? };
        let promoted =
            if old.ty.int().is_some_and(|int| int.bits < 32) { Type::I32 } else { old.ty.clone() };
        let is_pointer = matches!(old.ty, Type::Pointer(_) | Type::Cursor(_));
        let computed = computed.filter(|_| !is_pointer).unwrap_or(promoted);
        let operand = operand.unwrap_or_else(|| {
            Value::number(1, &if is_pointer { Type::I32 } else { computed.clone() })
        });
        // The low bits of these results depend only on the operands' low bits.
        let modular = ["+", "-", "*", "&", "|", "^"].into_iter().find(|known| *known == operator);
        if let (Some(int), Some(operator), Some(_)) = (old.ty.int(), modular, computed.int()) {
            let (must_wrap, operand) = (computed != old.ty, self.convert(operand, &old.ty)?);
            return Ok(integer_operation(old, operator, operand, int, must_wrap));
        }
        let old = self.convert(old, &computed)?;
        let is_count = is_pointer || matches!(operator, "<<" | ">>");
        let operand = if is_count { operand } else { self.convert(operand, &computed)? };
        let new = self.binary(old, operator, operand)?;
        self.convert(new, &place.ty)
    }

    pub fn increment_value(&mut self, node: &'a Node, target: &'a Node) -> Outcome<Value> {
        if self.deferred.contains(&node.id) {
            return self.value(target);
        }
        let mut before = Vec::new();
        if !node.flag("isPostfix") {
            let place = self.assignment(node, true, &mut before)?;
            return Ok(self.load(place)?.map(|expr| expr.after(before)));
        }
        let steps = sequence::steps(target);
        let place = self.with_settled(&steps, &steps, &mut before, |this, _| {
            this.place(target, Access::Write)
        })?;
        let old = self.load(place.clone())?;
        let old = self.hold("old", old, &mut before);
        let new =
            self.updated(&Place::temporary(old.clone()), &node.text("opcode")[..1], None, None)?;
        before.push(Stmt::Expr(self.store(place, new.expr)?));
        Ok(old.map(|expr| expr.after(before)))
    }
}
