//! The fields and the layout of structs, classes and unions.

use std::rc::Rc;

use itertools::Itertools;
use serde::Deserialize;

use super::{Type, Types, integer};
use crate::clang::{Node, NodeId, TypeName};
use crate::error::{Outcome, Problem, refuse};
use crate::rust::names::{Names, identifier};

#[derive(Debug)]
pub struct Record {
    /// Base classes come first.
    pub fields: Vec<Field>,
    pub is_union: bool,
    pub is_packed: bool,
    pub size: u64,
    pub alignment: u64,
    /// Whether the alignment is more than the fields give.
    pub is_overaligned: bool,
    /// The type's name in `gpu_math::cuda_c`, if it has one.
    pub library_name: Option<String>,
}

#[derive(Debug)]
pub struct Field {
    /// The declaration of the field, or of the base class.
    pub id: NodeId,
    pub name: String,
    pub ty: Type,
    pub offset: u64,
    /// The bytes between the field before and this one that its type's alignment does not explain.
    pub extra_padding: u64,
}

impl Record {
    pub fn field(&self, id: NodeId) -> Option<&Field> {
        self.fields.iter().find(|field| field.id == id)
    }

    pub fn is_half(&self) -> bool {
        matches!(self.library_name.as_deref(), Some("f16" | "bf16"))
    }
}

impl<'a> Types<'a> {
    pub fn record(&self, id: NodeId) -> Outcome<Rc<Record>> {
        if let Some(known) = self.records.borrow().get(&id) {
            return known.clone();
        }
        let node = self.index.get(id).expect("a record type comes from the index");
        let record = self.read_record(node).map(Rc::new).map_err(|problem| {
            match self.index.is_builtin(node) {
                true => Problem::new(problem.reason),
                false => problem.at(node),
            }
        });
        self.records.borrow_mut().insert(id, record.clone());
        record
    }

    pub fn bases(&self, node: &'a Node) -> Outcome<Vec<&'a Node>> {
        let bases = node.attribute("bases").and_then(|bases| bases.as_array());
        let resolve = |base: &serde_json::Value| {
            let name =
                TypeName::deserialize(&base["type"]).ok().filter(|_| base["isVirtual"] != true);
            let Some(name) = name else { refuse!("virtual base classes are not supported") };
            let outside = self.index.scope(node).unwrap_or(node);
            match self.resolve(&name, outside)?.ty {
                Type::Record(id) if id != node.id => Ok(self.index.get(id).unwrap_or(node)),
                _ => refuse!("cannot tell which type `{}` is", name.written),
            }
        };
        bases.into_iter().flatten().map(resolve).collect()
    }

    /// Whether `derived` is `base`, or derives from it.
    pub fn inherits(&self, derived: NodeId, base: NodeId) -> bool {
        let bases = self.index.get(derived).and_then(|node| self.bases(node).ok());
        derived == base || bases.into_iter().flatten().any(|next| self.inherits(next.id, base))
    }

    /// The type of a union that only gives one number several names, as in `union { float x, r; }`.
    pub fn only_type(&self, union: &'a Node) -> Option<Type> {
        let is_plain = |it: &Node| {
            it.inner.is_empty() && !it.flag("isBitfield") && !it.type_text().contains("volatile")
        };
        let ty = |it| Some(self.of(it, union).ok().filter(|_| is_plain(it))?.ty);
        let is_candidate = union.text("tagUsed") == "union" && !union.has("AlignedAttr");
        let mut types = union.children("FieldDecl").filter(|_| is_candidate).map(ty);
        types.all_equal_value().ok()?.filter(Type::is_scalar)
    }

    /// The names that lead to `member` through anonymous structs and unions, and its type.
    pub fn path_to(&self, record: NodeId, member: NodeId) -> Option<(Vec<String>, Type)> {
        let layout = self.record(record).ok()?;
        if let Some(field) = layout.field(member) {
            return Some((vec![field.name.clone()], field.ty.clone()));
        }
        let outer = self.index.get(record)?;
        let mut around = self.index.scopes(self.index.get(member)?);
        let anonymous = around.find(|it| self.index.scope(it).is_some_and(|it| it.id == record))?;
        let field =
            layout.field(outer.inner.iter().skip_while(|it| it.id != anonymous.id).nth(1)?.id)?;
        let (mut path, ty) = match field.ty {
            Type::Record(inner) => self.path_to(inner, member)?,
            _ => (Vec::new(), field.ty.clone()),
        };
        path.insert(0, field.name.clone());
        Some((path, ty))
    }

    /// The alignment that attributes ask for.
    pub fn requested_alignment(&self, node: &Node) -> Outcome<u64> {
        node.children("AlignedAttr").try_fold(1, |most, attribute| {
            match attribute.inner.first().and_then(integer) {
                Some(alignment) => Ok(most.max(alignment as u64)),
                None => refuse!("an alignment that is not a number is not supported"),
            }
        })
    }

    fn read_record(&self, node: &'a Node) -> Outcome<Record> {
        self.check_record(node)?;
        let is_union = node.text("tagUsed") == "union";
        let is_packed = node.has("PackedAttr");
        let (mut members, mut names) = (Vec::new(), Names::default());
        let mut empty_bases = Vec::new();
        for base in self.bases(node)? {
            let record = self.record(base.id)?;
            let Some(last) = record.fields.last() else {
                empty_bases.push(Type::Record(base.id));
                continue;
            };
            // C++ may put a derived class's fields there, and Rust never does.
            if last.offset + self.layout(&last.ty)?.0 != record.size {
                refuse!("a base class that ends in padding is not supported");
            }
            members.push((base.id, names.unique("base"), Type::Record(base.id), 1));
        }
        for field in node.children("FieldDecl") {
            if field.flag("isBitfield")
                || field.has("PackedAttr")
                || field.has("NoUniqueAddressAttr")
            {
                return Err(
                    Problem::new("bit-fields and packed fields are not supported").at(field)
                );
            }
            self.index.check(field)?;
            // A closure's field has no name, and is placed at the variable that it captures.
            let captured = field
                .name_location
                .filter(|_| node.flag("isImplicit"))
                .map(|it| self.index.sources.token(it.spelled));
            let name = [field.name(), captured.unwrap_or_default()]
                .into_iter()
                .find(|it| it.starts_with(|c: char| c.is_alphabetic() || c == '_'));
            // An anonymous struct or union comes right before its field.
            let before = node.inner.iter().take_while(|it| it.id != field.id).last();
            let anonymous = before.filter(|it| {
                it.is_record() && field.flag("isImplicit") && !node.flag("isImplicit")
            });
            let (name, ty) = match anonymous.map(|it| (it, self.only_type(it))) {
                Some((union, Some(ty))) => (union.children("FieldDecl").next().map(Node::name), ty),
                Some((inner, None)) => (None, Type::Record(inner.id)),
                None => (name, self.of(field, node)?.ty),
            };
            let name = name.unwrap_or("inner");
            members.push((
                field.id,
                names.unique(&identifier(name)),
                ty,
                self.requested_alignment(field)?,
            ));
        }
        if members.first().is_some_and(|(_, _, first, _)| empty_bases.contains(first)) {
            refuse!("a first field with the type of an empty base class is not supported");
        }

        let (mut fields, mut end, mut natural) = (Vec::new(), 0u64, 1);
        let mut alignment = self.requested_alignment(node)?;
        for (id, name, ty, requested) in members {
            let (size, own) = self.layout(&ty)?;
            if is_packed && (alignment.max(requested) > 1 || !ty.is_scalar()) {
                refuse!("a packed struct is supported only with scalar fields and no alignment");
            }
            let own = if is_packed { 1 } else { own };
            let start = if is_union { 0 } else { end };
            let offset = start.next_multiple_of(own.max(requested));
            let extra_padding =
                if offset == start.next_multiple_of(own) { 0 } else { offset - start };
            fields.push(Field { id, name, ty, offset, extra_padding });
            (end, natural) = (end.max(offset + size), natural.max(own));
            alignment = alignment.max(natural).max(requested);
        }
        Ok(Record {
            fields,
            is_union,
            is_packed,
            size: end.max(1).next_multiple_of(alignment),
            alignment,
            is_overaligned: alignment > natural,
            library_name: self.library_name(node),
        })
    }

    fn check_record(&self, node: &'a Node) -> Outcome<()> {
        self.index.check(node)?;
        let name = node.name();
        if !node.flag("completeDefinition") {
            refuse!("the type `{name}` has no definition");
        }
        if self.index.is_builtin(node) && matches!(name, "string" | "vector" | "map" | "texture") {
            refuse!("a `{name}` as a value in device code is not supported");
        }
        if node.has("MaxFieldAlignmentAttr") {
            refuse!("`#pragma pack` is not supported");
        }
        if node.inner.iter().any(|member| member.flag("virtual")) {
            refuse!("virtual functions are not supported");
        }
        let does_work = |destructor: &'a Node| {
            let definition = self.index.definition(destructor);
            definition.has("CUDADeviceAttr")
                && definition.body().is_some_and(|body| !body.inner.is_empty())
        };
        if node.children("CXXDestructorDecl").any(does_work) {
            refuse!("destructors are not supported");
        }
        Ok(())
    }

    fn library_name(&self, node: &Node) -> Option<String> {
        let is_vector =
            node.name().ends_with(['1', '2', '3', '4']) && !node.has("CXXConversionDecl");
        match node.name() {
            _ if !self.index.is_builtin(node) => None,
            "__half" => Some("f16".to_owned()),
            "__nv_bfloat16" => Some("bf16".to_owned()),
            name => (is_vector && !name.starts_with('_')).then(|| name.to_owned()),
        }
    }
}
