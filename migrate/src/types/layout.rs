//! Lays out a record as the Itanium ABI does, and refuses one that `repr(C)` cannot match.

use std::collections::HashSet;

use itertools::Itertools;

use super::record::WORD;
use super::{BitField, Field, Record, Type, Types, bits, integer};
use crate::clang::{Node, NodeId, TypeName};
use crate::error::{Outcome, Problem, refuse};
use crate::rust::names::{Names, identifier};

/// A base class or a field, before it has an offset.
struct Member {
    id: NodeId,
    /// Empty for a bit-field that is only padding.
    name: String,
    ty: Type,
    requested_alignment: u64,
    width: Option<u64>,
    /// The bytes at the end of a base class that the next member may take.
    reusable_padding: u64,
}

impl<'a> Types<'a> {
    /// The alignment that attributes ask for.
    pub fn requested_alignment(&self, node: &Node) -> Outcome<u64> {
        node.children("AlignedAttr").try_fold(1, |most, attribute| {
            match attribute.inner.first().and_then(integer) {
                Some(alignment) => Ok(most.max(alignment as u64)),
                None => refuse!("an alignment that is not a number is not supported"),
            }
        })
    }

    /// The alignment that a typedef gives `ty`, if that is what `name` is, or else 1.
    pub fn alignment_of(&self, name: Option<&TypeName>, ty: &Type) -> Outcome<u64> {
        let mut aliases = Vec::from_iter(name.and_then(|it| self.index.get(it.alias?)));
        while let Some(alias) = aliases.pop() {
            match self.requested_alignment(alias)? {
                _ if !alias.has("AlignedAttr") => {}
                asked if asked >= self.layout(ty)?.1 => return Ok(asked),
                _ => refuse!(
                    "the typedef `{}` lowers an alignment, which is not supported",
                    alias.name()
                ),
            }
            let mut sugar = std::iter::successors(alias.inner.first(), |it| it.inner.last())
                .take_while(|it| !it.kind.contains("Pointer"));
            let inner = sugar.find(|it| it.kind == "TypedefType").and_then(|it| it.link("decl"));
            aliases.extend(inner.and_then(|it| self.index.get(it.id)));
        }
        Ok(1)
    }

    fn members(&self, node: &'a Node, names: &mut Names) -> Outcome<Vec<Member>> {
        let (mut members, mut empty_bases) = (Vec::new(), Vec::new());
        for base in self.bases(node)? {
            let record = self.record(base.id)?;
            let Some(last) = record.fields.last() else {
                if record.alignment > 1 {
                    refuse!("an empty base class with an alignment is not supported");
                }
                empty_bases.push(Type::Record(base.id));
                continue;
            };
            // C++ puts a derived class's fields in the padding that ends any base but a struct of C's kind.
            let is_of_c = !base.contains(&|it| it.flag("hasInClassInitializer"))
                && base.attribute("definitionData").is_some_and(|it| {
                    it["isPOD"] == true && it["hasUserDeclaredConstructor"] != true
                });
            let end = last.offset + self.layout(&last.ty)?.0;
            let reusable_padding = if is_of_c { 0 } else { record.size - end };
            let (id, name) = (base.id, names.unique("base"));
            members.push(Member {
                id,
                name,
                ty: Type::Record(id),
                requested_alignment: 1,
                width: None,
                reusable_padding,
            });
        }
        for field in node.children("FieldDecl") {
            if field.has("PackedAttr") || field.has("NoUniqueAddressAttr") {
                return Err(Problem::new("packed fields are not supported").at(field));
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
            let width = field.inner.first().filter(|_| field.flag("isBitfield")).map(integer);
            let name = match (name, width) {
                (_, Some(None)) => refuse!("cannot tell the width of this bit-field"),
                (None, Some(_)) => String::new(),
                _ => names.unique(&identifier(name.unwrap_or("inner"))),
            };
            let requested_alignment =
                self.requested_alignment(field)?.max(self.alignment_of(field.ty.as_ref(), &ty)?);
            let width = width.flatten().map(|it| it as u64);
            members.push(Member {
                id: field.id,
                name,
                ty,
                requested_alignment,
                width,
                reusable_padding: 0,
            });
        }
        for (base, next) in members.iter().tuple_windows() {
            let alignment = if next.width.is_some() || node.has("PackedAttr") {
                1
            } else {
                self.layout(&next.ty)?.1
            };
            if base.reusable_padding >= alignment {
                refuse!("a field in the padding of a base class is not supported");
            }
        }
        // C++ would move one of two objects that have the same type and address.
        let starts = empty_bases.iter().chain(members.first().map(|it| &it.ty));
        if !starts.flat_map(|it| self.records_at_start(it)).all_unique() {
            refuse!(
                "an empty base class that is also at the start of another base or of the first field is not supported"
            );
        }
        Ok(members)
    }

    /// `ty`, if it is a record, and all the records within it that have its address.
    fn records_at_start(&self, ty: &Type) -> HashSet<NodeId> {
        let &Type::Record(id) = ty.innermost() else { return HashSet::new() };
        let (Some(node), Ok(record)) = (self.index.get(id), self.record(id)) else {
            return HashSet::new();
        };
        let bases = self.bases(node).into_iter().flatten().map(|it| it.id);
        let empty = bases.filter(|it| record.field(*it).is_none()).map(Type::Record);
        let first = record.fields.iter().filter(|it| it.offset == 0).map(|it| it.ty.clone());
        empty.chain(first).flat_map(|it| self.records_at_start(&it)).chain([id]).collect()
    }

    pub(super) fn read_record(&self, node: &'a Node) -> Outcome<Record> {
        self.check_record(node)?;
        let (is_union, is_packed) = (node.text("tagUsed") == "union", node.has("PackedAttr"));
        let (mut fields, mut bit_fields, mut names) = (Vec::new(), Vec::new(), Names::default());
        let (mut end_bit, mut alignment) = (0u64, self.requested_alignment(node)?);
        let mut unnamed_alignment = 1;
        for Member { id, name, ty, requested_alignment, width, .. } in
            self.members(node, &mut names)?
        {
            let (size, own) = self.layout(&ty)?;
            if is_packed && (alignment.max(requested_alignment) > 1 || !ty.is_scalar()) {
                refuse!("a packed struct is supported only with scalar fields and no alignment");
            }
            let own = if is_packed { 1 } else { own.max(requested_alignment) };
            let Some(width) = width else {
                let offset = if is_union { 0 } else { end_bit.div_ceil(8).next_multiple_of(own) };
                (end_bit, alignment) = (end_bit.max(8 * (offset + size)), alignment.max(own));
                fields.push(Field { id, name, ty, offset, extra_padding: 0 });
                continue;
            };
            if is_union || is_packed || requested_alignment > 1 || width > 64.min(8 * size) {
                refuse!(
                    "a bit-field that is packed, aligned, too wide or in a union is not supported"
                );
            }
            let bits = bits::place(end_bit, width, size);
            end_bit = bits.end;
            if name.is_empty() {
                unnamed_alignment = own.max(unnamed_alignment);
            } else {
                alignment = alignment.max(own);
                bit_fields.push(BitField { id, name, ty, bits });
            }
        }
        // It would align the record on Arm hosts, and not on others.
        if unnamed_alignment > alignment {
            refuse!(
                "a bit-field with no name and a wider type than all other fields is not supported"
            );
        }
        fields.extend(bits::words(&bit_fields).into_iter().map(|bytes| {
            let ty = Type::unsigned(8 * (bytes.end - bytes.start) as u32);
            Field {
                id: WORD,
                name: names.unique("bits"),
                ty,
                offset: bytes.start,
                extra_padding: 0,
            }
        }));
        fields.sort_by_key(|field| field.offset);

        // What `repr(C)` makes of these fields by itself.
        let (mut end, mut natural) = (0u64, 1);
        for field in &mut fields {
            let (size, own) = self.layout(&field.ty)?;
            let (own, start) = (if is_packed { 1 } else { own }, if is_union { 0 } else { end });
            let Some(gap) = field.offset.checked_sub(start) else {
                refuse!(
                    "a bit-field that shares a word with another kind of field is not supported"
                );
            };
            field.extra_padding = if field.offset == start.next_multiple_of(own) { 0 } else { gap };
            (end, natural) = (end.max(field.offset + size), natural.max(own));
        }
        let size = end_bit.div_ceil(8).max(1).next_multiple_of(alignment);
        if !fields.is_empty() && size > end.max(1).next_multiple_of(alignment) {
            refuse!("a struct that ends in a word of bit-fields with no names is not supported");
        }
        let (is_overaligned, library_name) = (alignment > natural, self.library_name(node));
        Ok(Record {
            fields,
            bit_fields,
            is_union,
            is_packed,
            size,
            alignment,
            is_overaligned,
            library_name,
        })
    }
}
