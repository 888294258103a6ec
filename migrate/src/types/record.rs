//! The fields and the bases of structs, classes and unions.

use std::collections::HashSet;
use std::rc::Rc;

use itertools::Itertools;
use serde::Deserialize;

use super::{BitField, Type, Types};
use crate::clang::{Node, NodeId, TypeName};
use crate::error::{Outcome, Problem, refuse};

/// What stands for the declaration of a word that holds bit-fields.
pub const WORD: NodeId = NodeId::MAX;

#[derive(Debug)]
pub struct Record {
    /// Base classes come first.
    pub fields: Vec<Field>,
    pub bit_fields: Vec<BitField>,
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

    /// The word that holds a bit-field, and the bit of that word at which it starts.
    pub fn word_of(&self, field: &BitField) -> (&Field, u64) {
        let mut words = self.fields.iter().filter(|it| it.id == WORD);
        let word = words.rfind(|it| 8 * it.offset <= field.bits.start).expect("it has a word");
        (word, field.bits.start - 8 * word.offset)
    }

    pub fn bit_field(&self, id: NodeId) -> Option<&BitField> {
        self.bit_fields.iter().find(|field| field.id == id)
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

    /// Where `base` is within `derived`.
    pub fn base_offset(&self, derived: NodeId, base: NodeId) -> Outcome<u64> {
        let record = self.record(derived)?;
        let mut bases =
            record.fields.iter().filter(|it| derived != base && it.ty == Type::Record(it.id));
        // An empty base has no field.
        bases
            .find(|it| self.inherits(it.id, base))
            .map_or(Ok(0), |it| Ok(it.offset + self.base_offset(it.id, base)?))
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
        if let Some(field) = layout.bit_field(member) {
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

    /// Refuses what host code would lay out in another way than `containers.h` does.
    pub fn check_shared_with_host(&self, ty: &Type, seen: &mut HashSet<NodeId>) -> Outcome<()> {
        match ty.innermost() {
            Type::Pointer(target) | Type::Reference(target) => {
                self.check_shared_with_host(&target.ty, seen)
            }
            Type::Record(id) if seen.insert(*id) => {
                let node = self.index.get(*id).expect("a record type comes from the index");
                if self.index.is_builtin(node) && matches!(node.name(), "tuple" | "optional") {
                    refuse!(
                        "a `{}` that the host passes to a kernel is not supported",
                        node.name()
                    );
                }
                let record = self.record(*id);
                record
                    .iter()
                    .flat_map(|it| &it.fields)
                    .try_for_each(|it| self.check_shared_with_host(&it.ty, seen))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_record(&self, node: &'a Node) -> Outcome<()> {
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

    pub(super) fn library_name(&self, node: &Node) -> Option<String> {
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
