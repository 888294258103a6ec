//! Initialisers, constructors and closures.

use super::function::{Binding, Lowering};
use super::text::string_bytes;
use super::usage::{Access, Call, THIS, is_construction};
use super::value::Value;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Stmt};
use crate::types::Type;

/// The most elements that are written out to fill the rest of an array.
const MAX_FILLED: u64 = 4096;

impl<'a> Lowering<'_, 'a> {
    /// It also stands for the value of a variable with no initialiser, which Rust does not allow.
    pub fn zero(&mut self, ty: &Type) -> Outcome<Expr> {
        if let Type::Cursor(element) = ty {
            return Ok(self.null_cursor(element)?.expr);
        }
        self.types.layout(ty)?;
        Ok(match ty {
            Type::Pointer(_) | Type::Reference(_) => self.null(ty).expr,
            Type::Array(element, length) => Expr::Repeat(self.zero(element)?.into(), *length),
            Type::Record(id) => match self.types.record(*id)? {
                half if half.is_half() => {
                    let name =
                        format!("{}::from_bits", half.library_name.as_deref().unwrap_or_default());
                    Expr::call(name, [Value::number(0, &Type::U32).expr])
                }
                _ => Expr::Zero(*id),
            },
            _ => Value::number(0, ty).expr,
        })
    }

    /// The value that `node` gives to something of the type `ty`.
    pub fn initial_value(&mut self, node: &'a Node, ty: &Type) -> Outcome<Expr> {
        let bare = node.bare();
        let is_list = matches!(bare.kind.as_str(), "InitListExpr" | "CXXParenListInitExpr");
        match (ty, &bare.inner[..]) {
            (Type::Reference(target), _) => {
                let place = self.place(node, Access::Escape)?;
                if place.storage == super::place::Storage::Temporary && !place.is_const {
                    refuse!("a member that refers to a temporary is not supported");
                }
                self.check_kept(&place)?;
                self.reference(place, target.is_const)
            }
            _ if matches!(
                bare.kind.as_str(),
                "ImplicitValueInitExpr" | "CXXScalarValueInitExpr"
            ) =>
            {
                self.zero(ty)
            }
            _ if is_construction(bare) => self.construction(bare, ty),
            (Type::Array(element, length), _) if bare.kind == "StringLiteral" => {
                let bytes = string_bytes(bare)?
                    .into_iter()
                    .chain(std::iter::repeat(0))
                    .take(*length as usize);
                Ok(Expr::Array(
                    bytes.map(|byte| Value::number(byte.into(), element).expr).collect(),
                ))
            }
            (_, [only])
                if is_list
                    && (ty.is_scalar()
                        || only.kind == "StringLiteral"
                        || only.type_text() == bare.type_text()) =>
            {
                self.initial_value(only, ty)
            }
            (Type::Array(element, length), _) if is_list => self.array(bare, element, *length),
            (Type::Record(id), _) if is_list => self.aggregate(bare, *id),
            (_, []) if is_list => self.zero(ty),
            _ => self.value_as(node, ty),
        }
        .map_err(|problem| problem.at(node))
    }

    fn array(&mut self, list: &'a Node, element: &Type, length: u64) -> Outcome<Expr> {
        let mut elements: Vec<_> =
            list.inner.iter().map(|it| self.initial_value(it, element)).collect::<Outcome<_>>()?;
        let filler = match list.link("filler") {
            Some(filler) if !self.acts(filler) => self.initial_value(filler, element)?,
            Some(_) => {
                refuse!("an array of objects whose constructor has side effects is not supported")
            }
            None => self.zero(element)?,
        };
        if elements.iter().all(|it| *it == filler)
            && ((elements.len() as u64) < length || length == 1)
        {
            return Ok(Expr::Repeat(filler.into(), length));
        }
        if length - elements.len() as u64 > MAX_FILLED {
            refuse!(
                "an initialiser that leaves out more than {MAX_FILLED} elements is not supported"
            );
        }
        elements.resize(length as usize, filler);
        Ok(Expr::Array(elements))
    }

    fn aggregate(&mut self, list: &'a Node, id: NodeId) -> Outcome<Expr> {
        let record = self.types.record(id)?;
        if record.is_half() {
            return self.zero(&Type::Record(id));
        }
        if record.is_union {
            let field = list.link("field").and_then(|field| record.field(field.id));
            let Some((field, value)) = field.zip(list.inner.first()) else {
                return Ok(Expr::Zero(id));
            };
            let (value, size) =
                (self.member_value(value, field.id, &field.ty)?, self.types.layout(&field.ty)?.0);
            if size == record.size {
                return self.record_value(id, vec![(field.name.clone(), value)]);
            }
            // The other bytes are zero.
            let local = self.local("union", Type::Record(id), true);
            self.output.locals[local.0].is_mutable = true;
            let set = Expr::Local(local).field(&field.name).binary("=", value);
            return Ok(
                Expr::Local(local).after(vec![Stmt::Let(local, Expr::Zero(id)), Stmt::Expr(set)])
            );
        }
        let node = self.index.get(id).expect("a record type comes from the index");
        let is_padding = |it: &&Node| it.flag("isBitfield") && it.name().is_empty();
        let declared = node.children("FieldDecl").filter(|it| !is_padding(it));
        let members = self.types.bases(node)?.into_iter().chain(declared);
        let mut fields = Vec::new();
        for (member, value) in members.zip(&list.inner) {
            if let Some(field) = record.field(member.id) {
                fields.push((field.name.clone(), self.member_value(value, field.id, &field.ty)?));
            } else if let Some(field) = record.bit_field(member.id) {
                fields.push((field.name.clone(), self.member_value(value, field.id, &field.ty)?));
            } else if self.acts(value) {
                refuse!("side effects in the initialiser of an empty base class are not supported");
            }
        }
        self.record_value(id, fields)
    }

    pub fn record_value(&mut self, id: NodeId, fields: Vec<(String, Expr)>) -> Outcome<Expr> {
        let record = self.types.record(id)?;
        let fields = self.join_bits(&record, fields)?;
        Ok(match &record.library_name {
            _ if fields.is_empty() => Expr::Zero(id),
            Some(name) => {
                Expr::call(format!("make_{name}"), fields.into_iter().map(|(_, value)| value))
            }
            None => Expr::Struct(id, fields),
        })
    }

    fn member_value(&mut self, node: &'a Node, member: NodeId, ty: &Type) -> Outcome<Expr> {
        if node.kind != "CXXDefaultInitExpr" {
            return self.initial_value(node, ty);
        }
        // A bit-field's width comes before its value.
        let written = |field: &'a Node| {
            field.inner.iter().rfind(|it| it.attribute("valueCategory").is_some())
        };
        let Some(default) = node.inner.first().or(self.index.get(member).and_then(written)) else {
            refuse!("cannot find the default value of this member");
        };
        // Its `this` is the new object, which only a constructor has.
        if self.scope.kind != "CXXConstructorDecl"
            && default.contains(&|it| it.kind == "CXXThisExpr")
        {
            refuse!("a default member value that uses another member is not supported");
        }
        self.initial_value(default, ty)
    }

    pub fn construction(&mut self, node: &'a Node, ty: &Type) -> Outcome<Expr> {
        let id = match ty {
            Type::Record(id) => *id,
            Type::Array(element, length) if !self.acts(node) => {
                return Ok(Expr::Repeat(self.construction(node, element)?.into(), *length));
            }
            Type::Array(..) => {
                refuse!("an array of objects whose constructor has side effects is not supported")
            }
            // A union that has become its one type.
            _ if ty.is_scalar() => {
                return match node.inner.first() {
                    Some(source) => self.value_as(source, ty),
                    None => self.zero(ty),
                };
            }
            _ => refuse!("cannot tell which class this constructs"),
        };
        let record = self.types.record(id)?;
        let Some(callee) = self.unit.analysis.constructor(node, id) else {
            refuse!("cannot tell which constructor this calls");
        };
        let is_trivial = self.unit.analysis.is_trivial(callee);
        match &node.inner[..] {
            [] if is_trivial => self.zero(ty),
            [source] if is_trivial || node.flag("elidable") => self.value_as(source, ty),
            [number] if record.is_half() => {
                let value = self.value(number)?;
                Ok(self.narrow_to_half(number, value, ty))
            }
            arguments => Ok(self
                .invoke_in_order(node, &Call { callee, object: None, arguments }, false)?
                .expr),
        }
    }

    /// Builds the object in a local named `this`, or in one expression where that is enough.
    pub fn constructor_body(
        &mut self,
        id: NodeId,
        body: &'a Node,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        let record = self.types.record(id)?;
        let local = self.local("this", Type::Record(id), false);
        self.bindings.push((THIS, Binding::Direct(local, None)));
        let uses_this = |part: &Node| {
            part.contains(&|it| matches!(it.kind.as_str(), "CXXThisExpr" | "CXXDefaultInitExpr"))
        };
        let is_nested = |part: &Node| {
            part.link("anyInit")
                .and_then(|it| self.types.path_to(id, it.id))
                .is_some_and(|(path, _)| path.len() > 1)
        };
        let mut parts = self.scope.children("CXXCtorInitializer");
        let is_stepwise = record.is_union || parts.any(|part| uses_this(part) || is_nested(part));
        let (mut whole, mut fields) = (None, Vec::new());
        for part in self.scope.children("CXXCtorInitializer") {
            let Some(value) = part.inner.first() else { continue };
            let member = match (part.link("anyInit"), part.type_in("baseInit")) {
                (Some(field), _) => field.id,
                (_, Some(base)) => match self.types.resolve(&base, self.scope)?.ty {
                    Type::Record(base)
                        if self.types.record(base)?.fields.is_empty() && !self.acts(value) =>
                    {
                        continue;
                    }
                    Type::Record(base) => base,
                    _ => refuse!("cannot tell which type `{}` is", base.written),
                },
                _ => {
                    whole = Some(self.initial_value(value, &Type::Record(id))?);
                    continue;
                }
            };
            let Some((path, ty)) = self.types.path_to(id, member) else {
                refuse!("cannot find the member that this initialises");
            };
            if is_stepwise && self.index.get(member).is_some_and(|it| it.flag("isBitfield")) {
                refuse!(
                    "setting a bit-field among initialisers that use the object is not supported"
                );
            }
            let value = match self.unset_member(id, &ty, Some(value)) {
                Some(junk) => junk,
                None => self.member_value(value, member, &ty)?,
            };
            fields.push((path.join("."), value));
        }
        for field in record.fields.iter().filter(|_| whole.is_none() && !is_stepwise) {
            if fields.iter().all(|(name, _)| *name != field.name) {
                fields.extend(
                    self.unset_member(id, &field.ty, None).map(|it| (field.name.clone(), it)),
                );
            }
        }
        let steps = if is_stepwise { std::mem::take(&mut fields) } else { Vec::new() };
        let start = whole.map_or_else(|| self.record_value(id, fields), Ok)?;
        if steps.is_empty() && body.inner.is_empty() {
            self.statement_list(body, out)?;
            out.push(Stmt::Return(Some(start)));
            return Ok(());
        }
        self.output.locals[local.0].is_mutable |= !steps.is_empty();
        out.push(Stmt::Let(local, start));
        out.extend(
            steps.into_iter().map(|(name, value)| {
                Stmt::Expr(Expr::Local(local).field(&name).binary("=", value))
            }),
        );
        self.statement_list(body, out)?;
        out.push(Stmt::Return(Some(Expr::Local(local))));
        Ok(())
    }

    /// A lambda is a struct of its captures, with a method `call`.
    pub fn closure(&mut self, lambda: &'a Node) -> Outcome<Value> {
        let [declaration, captures @ .., _] = &lambda.inner[..] else {
            refuse!("cannot read this lambda")
        };
        let record = self.types.record(declaration.id)?;
        let mut fields = Vec::new();
        for (field, capture) in record.fields.iter().zip(captures) {
            fields.push((field.name.clone(), self.initial_value(capture, &field.ty)?));
        }
        Ok(Value::new(self.record_value(declaration.id, fields)?, Type::Record(declaration.id)))
    }
}
