//! Expressions that name storage.

use super::bits::Bits;
use super::convert::to_usize;
use super::function::{Binding, Lowering};
use super::usage::{Access, THIS, is_call, is_volatile};
use super::value::{Range, Value};
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Form, LocalId, Receiver};
use crate::types::{Field, Record, Type};

#[derive(Clone)]
pub struct Place {
    pub expr: Expr,
    pub ty: Type,
    pub range: Option<Range>,
    pub storage: Storage,
    pub is_const: bool,
    pub is_volatile: bool,
    /// Whether it is a field of a packed struct, and so may be misaligned.
    pub is_packed: bool,
    /// For a `Fetched` place, its `expr` as an `Element` of its own.
    pub alone: Option<Expr>,
    /// For a bit-field. `expr` is then the word that holds it.
    pub bits: Option<Bits>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Local(LocalId),
    /// `expr` is `*pointer`, with a raw pointer.
    Pointee,
    /// Part of something that is not a local.
    Elsewhere,
    /// `expr` is a value in Rust.
    Temporary,
    /// `expr` is `array.get(index)`, with a checked array or a cursor. If the type is an array, that
    /// is its first number.
    Element,
    /// Part of an `Element`, and `expr` reads all of that.
    Fetched,
}

impl Place {
    pub fn new(expr: Expr, ty: Type, storage: Storage, is_const: bool) -> Self {
        Self {
            expr,
            ty,
            range: None,
            storage,
            is_const,
            is_volatile: false,
            is_packed: false,
            alone: None,
            bits: None,
        }
    }

    /// The same place, with no other part of an element in its `expr`. Writing all of the element
    /// back would race with a thread that writes another part.
    pub fn on_its_own(mut self) -> Self {
        match self.alone.take() {
            Some(expr) => Self { expr, storage: Storage::Element, ..self },
            None => self,
        }
    }

    pub fn temporary(Value { expr, ty, range }: Value) -> Self {
        Self { range, ..Self::new(expr.anchored(), ty, Storage::Temporary, false) }
    }

    /// One that may be changed. The value of `T(v)` is `v` in Rust, where changing that would change `v`.
    fn own_temporary(value: Value) -> Self {
        Self::temporary(value.map(|expr| match expr {
            Expr::Local(_) | Expr::Field(..) | Expr::Index(..) | Expr::Unary("*", _) => {
                Expr::call("core::convert::identity", [expr])
            }
            expr => expr,
        }))
    }

    fn part(self, select: impl FnOnce(Expr) -> Expr, ty: Type) -> Self {
        let storage = match self.storage {
            Storage::Pointee => Storage::Elsewhere,
            Storage::Element => Storage::Fetched,
            same => same,
        };
        Self { expr: select(self.expr), ty, range: None, storage, alone: None, ..self }
    }
}

impl<'a> Lowering<'_, 'a> {
    pub fn place(&mut self, node: &'a Node, access: Access) -> Outcome<Place> {
        if let Some(place) = self.settled(node) {
            return Ok(place);
        }
        let place = self.unqualified_place(node, access).map_err(|problem| problem.at(node))?;
        Ok(Place { is_volatile: is_volatile(node) && place.storage != Storage::Temporary, ..place })
    }

    fn unqualified_place(&mut self, node: &'a Node, access: Access) -> Outcome<Place> {
        let (opcode, cast) = (node.text("opcode"), node.text("castKind"));
        if self.is_checked
            && access == Access::Read
            && let Some(place) = self.pun(node)?
        {
            return Ok(place);
        }
        match (node.kind.as_str(), &node.inner[..]) {
            ("DeclRefExpr", _) if let Some(part) = self.unit.analysis.bound_part(node) => {
                self.place(part, access)
            }
            ("DeclRefExpr", _) if let Some(field) = self.initialized_capture(node) => {
                let closure = self.this()?;
                self.field(closure, field)
            }
            ("DeclRefExpr", _)
                if self.family.is_some_and(|it| it.constants.contains_key(&node.id)) =>
            {
                let value = Lowering::new(self.unit, self.scope).value(node)?;
                let value = Value::number(value.constant().expect("it has been read"), &value.ty);
                let name = node.link("referencedDecl").map_or("", Node::name);
                Ok(Place {
                    is_const: true,
                    ..Place::temporary(self.template_constant(node, name, value))
                })
            }
            ("DeclRefExpr", _) => self.variable(node.named().unwrap_or_default()),
            ("MemberExpr", [base]) if self.thread_index(base, node.name()).is_none() => {
                self.member(node, base, access)
            }
            ("ArraySubscriptExpr", [index, base]) if base.type_text().contains('*') => {
                self.element(base, index, access)
            }
            ("ArraySubscriptExpr", [base, index]) => self.element(base, index, access),
            ("UnaryOperator", [pointer]) if opcode == "*" => self.pointee(pointer, access),
            ("ParenExpr" | "ExprWithCleanups" | "CXXDefaultArgExpr", [inner]) => {
                self.place(inner, access)
            }
            (_, [.., inner]) if cast == "NoOp" && node.is_place() => self.place(inner, access),
            (_, [.., derived]) if cast.ends_with("DerivedToBase") => {
                self.base_class(derived, &self.type_of(node)?, access)
            }
            (_, [.., base]) if cast == "BaseToDerived" && node.is_place() => {
                let (base, ty) = (self.place(base, Access::Escape)?, self.type_of(node)?);
                let (is_const, address) = (base.is_const, self.address(base)?);
                let pointer = self.derived_class(address, &ty.pointer(is_const))?;
                self.dereference(pointer)
            }
            (_, [.., inner]) if cast == "LValueBitCast" => {
                let (inner, ty) = (self.place(inner, Access::Escape)?, self.type_of(node)?);
                let (is_const, address) = (inner.is_const, self.address(inner)?);
                let pointer = self.cast_to(address, &ty.pointer(is_const))?;
                self.dereference(pointer)
            }
            _ if access == Access::Read => Ok(Place::temporary(self.value(node)?)),
            _ if !node.is_place() => Ok(Place::own_temporary(self.value(node)?)),
            ("ConditionalOperator", [condition, then, otherwise]) => {
                let condition = self.condition(condition)?;
                let (then, otherwise) = (self.address_of(then)?, self.address_of(otherwise)?);
                let pointer = self.choice(condition, then, otherwise)?;
                self.dereference(pointer)
            }
            ("BinaryOperator", [first, second]) if opcode == "," => {
                let mut before = Vec::new();
                self.effect(first, &mut before)?;
                let pointer = self.address_of(second)?;
                self.dereference(pointer.map(|expr| expr.after(before)))
            }
            _ if !opcode.is_empty() || self.is_plain_assignment(node) => {
                let mut before = Vec::new();
                let place = self.assignment(node, true, &mut before)?;
                let pointer = self.address(place)?;
                self.dereference(pointer.map(|expr| expr.after(before)))
            }
            _ if is_call(node) => self.call_place(node, access),
            _ => Ok(Place::own_temporary(self.value(node)?)),
        }
    }

    fn variable(&mut self, id: NodeId) -> Outcome<Place> {
        if let Some(binding) = self.binding(id).cloned() {
            return self.bound_place(binding);
        }
        if let Some(captured) = self.capture(id)? {
            return Ok(captured);
        }
        match self.index.get(id) {
            Some(function) if function.is_function() => {
                refuse!("function pointers are not supported")
            }
            Some(declaration) => self.global(declaration),
            None => refuse!("cannot find what this name refers to"),
        }
    }

    pub fn bound_place(&mut self, binding: Binding) -> Outcome<Place> {
        let ty = |id: LocalId| self.output.locals[id.0].ty.clone();
        let pointer = match binding {
            Binding::Direct(id, range) => {
                return Ok(Place {
                    range,
                    ..Place::new(Expr::Local(id), ty(id), Storage::Local(id), false)
                });
            }
            Binding::Borrowed(id) => {
                let is_const = self.output.receiver == Some(Receiver::Shared);
                let object = Expr::Local(id).dereferenced();
                return Ok(Place::new(object, ty(id), Storage::Elsewhere, is_const));
            }
            Binding::Shared(id, ty) => return self.checked_variable(Expr::Local(id), ty),
            Binding::Pointer(id) => Value::new(Expr::Local(id), ty(id)),
            Binding::Elements(id, array) => Value::new(
                Expr::Method(Expr::Local(id).into(), "cast", Some(array.clone()), Vec::new()),
                array.pointer(false),
            ),
        };
        self.dereference(pointer)
    }

    pub fn dereference(&mut self, pointer: Value) -> Outcome<Place> {
        if pointer.ty.is_checked_pointer() {
            return self.subscript(pointer, Value::number(0, &Type::I32));
        }
        let Some(target) = pointer.ty.pointee() else {
            refuse!("cannot tell the type of this pointer")
        };
        self.require_unsafe("it follows a reference, or a pointer to a variable");
        Ok(Place::new(
            pointer.expr.prefixed("*"),
            target.ty.clone(),
            Storage::Pointee,
            target.is_const,
        ))
    }

    /// `pointer[index]`
    fn subscript(&mut self, pointer: Value, index: Value) -> Outcome<Place> {
        match pointer.ty {
            Type::Cursor(_) => self.checked_element(pointer, index),
            Type::Borrow { .. } => self.borrowed_element(pointer, index),
            _ => self.advance(pointer, index).and_then(|it| self.dereference(it)),
        }
    }

    /// `*pointer`
    pub fn pointee(&mut self, pointer: &'a Node, access: Access) -> Outcome<Place> {
        let bare = pointer.bare();
        match (bare.kind.as_str(), &bare.inner[..]) {
            ("CXXThisExpr", _) => match self.capture(THIS)? {
                Some(captured) if captured.ty.is_pointer() => {
                    let pointer = self.load(captured)?;
                    self.dereference(pointer)
                }
                Some(copy) => Ok(copy),
                None => self.this(),
            },
            ("UnaryOperator", [place]) if bare.text("opcode") == "&" => self.place(place, access),
            (_, [.., derived]) if bare.text("castKind").ends_with("DerivedToBase") => {
                let ty = self.type_of(bare)?;
                self.base_class(derived, ty.pointee().map_or(&ty, |target| &target.ty), access)
            }
            _ => {
                let pointer = self.value(pointer)?;
                self.dereference(pointer)
            }
        }
    }

    fn member(&mut self, node: &'a Node, base: &'a Node, access: Access) -> Outcome<Place> {
        let id = node.id_in("referencedMemberDecl").unwrap_or_default();
        let declaration = self.index.get(id);
        if let Some(shared) = declaration.filter(|it| it.kind != "FieldDecl") {
            let (before, place) = (self.effects_of_finding(base)?, self.variable(shared.id)?);
            if !before.is_empty() && place.storage != Storage::Temporary {
                refuse!("a static member of an expression with side effects is not supported");
            }
            return Ok(Place { expr: place.expr.after(before), ..place });
        }
        let access =
            if declaration.is_some_and(super::usage::is_reference) { Access::Read } else { access };
        let object = if node.flag("isArrow") {
            self.pointee(base, access)?
        } else {
            self.place(base, access)?
        };
        self.field(object, id)
    }

    pub fn field(&mut self, object: Place, id: NodeId) -> Outcome<Place> {
        self.types.layout(&object.ty)?;
        // The members of a union such as `union { float x, r; }` are all one field.
        if object.ty.is_scalar()
            && self
                .index
                .get(id)
                .and_then(|it| self.index.scope(it))
                .is_some_and(|it| self.types.only_type(it).as_ref() == Some(&object.ty))
        {
            return Ok(object);
        }
        let record = if let Type::Record(record) = object.ty {
            Some(self.types.record(record)?)
        } else {
            None
        };
        match &record {
            Some(it) if let Some(field) = it.field(id) => self.stored_field(object, it, field),
            Some(it) if let Some(field) = it.bit_field(id) => self.bit_field(object, it, field),
            _ => refuse!("cannot tell which struct this field is in"),
        }
    }

    pub fn stored_field(
        &mut self,
        object: Place,
        record: &Record,
        field: &Field,
    ) -> Outcome<Place> {
        if record.is_half() {
            refuse!("the private fields of 16-bit floats are not supported");
        }
        if matches!(object.storage, Storage::Element | Storage::Fetched) && !record.is_packed {
            return self.checked_field(object, field, record.is_union);
        }
        if record.is_union {
            self.require_unsafe("it uses a union");
        }
        let mut place = object.part(|object| object.field(&field.name), field.ty.clone());
        place.is_packed |= record.is_packed;
        match &field.ty {
            Type::Reference(target) => {
                self.dereference(Value::new(place.expr, Type::Pointer(target.clone())))
            }
            _ => Ok(place),
        }
    }

    fn element(&mut self, base: &'a Node, index: &'a Node, access: Access) -> Outcome<Place> {
        let array =
            base.cast_operand("ArrayToPointerDecay").filter(|it| it.kind != "StringLiteral");
        let Some(array) = array else {
            let (pointer, index) = (self.value(base)?, self.value(index)?);
            if let (Expr::Local(id), Some(target)) = (&pointer.expr, pointer.ty.pointee())
                && self.output.locals[id.0].form == Form::Slice
            {
                // A check in a loop keeps it from being unrolled. The slice still says that nothing aliases it.
                if self.unit.options.raw_pointers {
                    let start = pointer.clone().map(|slice| slice.method("as_ptr", []));
                    let element = self.advance(start, index)?;
                    return Ok(Place { is_const: true, ..self.dereference(element)? });
                }
                let element = Expr::Index(pointer.expr.clone().into(), to_usize(index).into());
                return Ok(Place::new(element, target.ty.clone(), Storage::Elsewhere, true));
            }
            return self.subscript(pointer, index);
        };
        let (array, index) = (self.place(array, access)?, self.value(index)?);
        let Type::Array(element, length) = array.ty.clone() else {
            refuse!("cannot tell the type of this array")
        };
        if array.storage == Storage::Element {
            return self.checked_row(array, index);
        }
        let (least, greatest) = index.bounds();
        let is_inside = least >= 0 && greatest < length.into();
        // CUDA code runs past the end of a row, takes the address of the end, and ends structs with `[1]`.
        let may_leave = array.storage == Storage::Pointee
            || matches!(access, Access::Escape | Access::Return) && !self.is_checked
            || length <= 1 && array.storage == Storage::Elsewhere && !self.is_checked;
        let is_whole = matches!(&array.expr, Expr::Unary("*", it) if matches!(**it, Expr::Method(_, "cast", ..)));
        if !is_whole && (is_inside && index.constant().is_some() || !may_leave) {
            let index = to_usize(index);
            return Ok(
                array.part(|array| Expr::Index(array.into(), index.into()), (*element).clone())
            );
        }
        let is_const = array.is_const;
        let pointer = if is_whole {
            let first = self.decay(array)?;
            self.advance(first, index)?
        } else {
            let (array, index) = (self.address(array)?, self.element_count(index)?);
            Value::new(array.expr.method("item", [index]), (*element).clone().pointer(is_const))
        };
        self.dereference(pointer)
    }

    pub fn load(&mut self, place: Place) -> Outcome<Value> {
        if let Some(bits) = place.bits.clone() {
            return self.load_bits(place, &bits);
        }
        match (&place.ty, place.storage) {
            (Type::Cursor(_), _) => return Ok(self.cursor_value(place)),
            (Type::Borrow { .. }, _) => return Ok(Value::new(place.expr, place.ty)),
            (Type::Array(..), Storage::Element) => refuse!("it copies a whole array"),
            (ty, _) => self.types.layout(ty)?,
        };
        let ty = place.ty.clone();
        if let Storage::Element | Storage::Fetched = place.storage {
            let expr = match place.is_volatile {
                true => self.cursor_to(place)?.expr.method("get_in_step", []),
                false => place.expr,
            };
            return self.convert(Value::new(expr, ty.stored()), &ty);
        }
        if !place.is_volatile {
            return Ok(Value { expr: place.expr, ty, range: place.range });
        }
        self.require_unsafe("it has a `volatile` variable, field or reference");
        let is_local = matches!(place.storage, Storage::Local(_));
        let method = if is_local { "read_volatile" } else { "read_in_step" };
        Ok(Value::new(self.address(place)?.expr.method(method, []), ty))
    }

    pub fn mark_mutable(&mut self, place: &Place) {
        match place.storage {
            Storage::Local(id) => self.output.locals[id.0].is_mutable = true,
            Storage::Element | Storage::Fetched => {
                self.require_unsafe("it changes part of an element")
            }
            _ => {}
        }
    }
}
