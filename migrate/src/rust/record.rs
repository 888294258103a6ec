//! Writes structs and unions with the layout that they have in C++.

use itertools::Itertools;

use super::body::comment;
use super::module::Module;
use crate::clang::NodeId;
use crate::types::{Record, Type, Types, integer, template_arguments};

/// A type as part of a name, as in `dot_f32`.
pub fn brief_name(types: &Types, ty: &Type) -> String {
    match ty {
        Type::Pointer(target) if target.ty == Type::Function => String::new(),
        Type::Pointer(target) => format!("{}_ptr", brief_name(types, &target.ty)),
        Type::Cursor(element) => format!("{}_cursor", brief_name(types, element)),
        Type::Reference(target) | Type::Borrow { target, .. } => brief_name(types, &target.ty),
        Type::Array(element, length) => format!("{}x{length}", brief_name(types, element)),
        Type::Record(id) => {
            let (name, detail) = record_name(types, *id);
            [name, detail].iter().filter(|part| !part.is_empty()).join("_")
        }
        _ => ty.primitive_name().unwrap_or("void".to_owned()),
    }
}

/// The template arguments of a specialisation, in C++ and as parts of a name.
pub fn argument_names(types: &Types, id: NodeId) -> Vec<(String, String)> {
    let Some(owner) = types.index.get(id) else { return Vec::new() };
    let parameters = types.index.template(owner).map_or(&[][..], |template| &template.inner);
    let name = |(position, argument): (usize, &crate::clang::Node)| {
        let is_bool = parameters.get(position).is_some_and(|it| it.type_text() == "bool");
        let value = match (integer(argument), argument.link("decl")) {
            (Some(value), _) if is_bool => (value != 0).to_string(),
            (Some(value), _) => value.to_string(),
            (_, Some(function)) => {
                let (written, brief): (Vec<_>, Vec<_>) =
                    argument_names(types, function.id).into_iter().unzip();
                if !written.is_empty() {
                    let name = function.name();
                    return (
                        format!("{name}<{}>", written.join(", ")),
                        format!("{name}_{}", brief.join("_")),
                    );
                }
                function.name().to_owned()
            }
            _ => {
                let brief =
                    types.argument_type(argument, owner).map(|it| brief_name(types, &it.ty));
                return (argument.type_text().to_owned(), brief.unwrap_or_default());
            }
        };
        (value.clone(), value.replace('-', "minus"))
    };
    template_arguments(owner).into_iter().enumerate().map(name).collect()
}

/// A record's name, and what sets it apart from others of that name.
pub fn record_name(types: &Types, id: NodeId) -> (String, String) {
    let node = types.index.get(id).expect("a record type comes from the index");
    if let Some(name) = types.record(id).ok().and_then(|record| record.library_name.clone()) {
        return (name, String::new());
    }
    let name = match (types.index.typedef_name(id), types.index.scope(node)) {
        _ if !node.name().is_empty() => node.name().trim_start_matches('_').to_owned(),
        (Some(name), _) => name.to_owned(),
        (_, Some(scope)) if scope.is_record() => {
            format!("{}_inner", record_name(types, scope.id).0)
        }
        _ if node.flag("isImplicit") => "Closure".to_owned(),
        _ => "Unnamed".to_owned(),
    };
    (name, argument_names(types, id).into_iter().map(|(_, brief)| brief).join("_"))
}

/// Whether every bit pattern is a value, once padding is written out.
pub fn is_plain(types: &Types, ty: &Type) -> bool {
    !types.holds(ty, &|part| match part {
        Type::Int(_) | Type::Float(_) | Type::Array(..) => false,
        Type::Record(id) => types.record(*id).map_or(true, |record| {
            let fills = |ty| types.layout(ty).is_ok_and(|(size, _)| size == record.size);
            record.is_union && !record.fields.iter().all(|field| fills(&field.ty))
        }),
        _ => true,
    })
}

impl Module<'_> {
    /// The bytes to write out before each field, and after the last.
    fn padding(&self, id: NodeId, record: &Record) -> Vec<u64> {
        let is_explicit = self.host_records.contains(&id) && !record.is_union;
        let mut end = 0;
        let mut padding = Vec::new();
        for field in &record.fields {
            padding.push(if is_explicit { field.offset - end } else { field.extra_padding });
            end = field.offset + self.types.layout(&field.ty).map_or(0, |(size, _)| size);
        }
        padding.push(if is_explicit || record.fields.is_empty() { record.size - end } else { 0 });
        padding
    }

    /// Whether a struct literal with `given` fields leaves some out.
    pub fn has_more_fields(&self, id: NodeId, given: usize) -> bool {
        self.types.record(id).is_ok_and(|record| {
            let is_padded = || self.padding(id, &record).iter().any(|&bytes| bytes > 0);
            !record.is_union
                && record.library_name.is_none()
                && (given < record.fields.len() || is_padded())
        })
    }

    /// The definition, without its methods.
    pub fn record(&mut self, id: NodeId) -> String {
        let (index, ty) = (self.types.index, Type::Record(id));
        let (Ok(record), Some(node)) = (self.types.record(id), index.get(id)) else {
            return String::new();
        };
        let name = self.type_name(&ty);
        let mut fields = String::new();
        for (position, bytes) in self.padding(id, &record).into_iter().enumerate() {
            if bytes > 0 {
                fields += &format!("pub _padding{position}: [u8; {bytes}],\n");
            }
            let Some(field) = record.fields.get(position) else { break };
            let declaration = index.get(field.id).filter(|it| it.kind == "FieldDecl");
            fields += &comment("//", &declaration.map(|it| index.comments(it)).unwrap_or_default());
            for part in
                record.bit_fields.iter().filter(|it| record.word_of(it).0.name == field.name)
            {
                let (start, end) =
                    (part.bits.start - 8 * field.offset, part.bits.end - 8 * field.offset);
                fields += &format!("/// - `{}` has the bits {start}..{end}.\n", part.name);
            }
            fields += &format!("pub {}: {},\n", field.name, self.type_name(&field.ty));
        }
        let modifier = match () {
            _ if record.is_packed => ", packed".to_owned(),
            _ if record.is_overaligned => format!(", align({})", record.alignment),
            _ => String::new(),
        };
        let keyword = if record.is_union { "union" } else { "struct" };
        let mut text = format!(
            "{}#[derive(Clone, Copy)]\n#[repr(C{modifier})]\npub {keyword} {name} {{\n{fields}}}\n\n",
            comment("//", &index.comments(node)),
        );
        if self.host_records.contains(&id) {
            let bytemuck = self.import("bytemuck");
            text += &format!(
                "// SAFETY: it holds only numbers, and its padding is written out.\n\
                 unsafe impl {bytemuck}::Zeroable for {name} {{}}\n\
                 // SAFETY: as above.\nunsafe impl {bytemuck}::Pod for {name} {{}}\n\n"
            );
        }
        text
    }
}
