//! A kernel's parameters as bytes, so that one set of inputs can go to both builds.

use serde::{Deserialize, Serialize};

use crate::clang::Node;
use crate::rust::module::Module;
use crate::rust::syntax::{Form, ItemId};
use crate::types::{Type, Types};

/// The most numbers and pointers that are listed for one value or one element.
const MAX_PARTS: usize = 1 << 14;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Interface {
    /// The name in Rust.
    pub name: String,
    /// The name in the original's object code.
    pub symbol: String,
    /// The part of that which is its own name in C++.
    pub mangled_part: String,
    /// Or why inputs cannot be made up for them.
    pub parameters: Result<Vec<Parameter>, String>,
    /// Whether it looks at `.y` of its indices.
    pub is_two_dimensional: bool,
    pub has_dynamic_shared: bool,
    /// From `__launch_bounds__`.
    pub max_threads: Option<u32>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Parameter {
    pub size: usize,
    pub parts: Vec<Part>,
    /// Whether the translation also takes the buffer's length.
    pub is_slice: bool,
    /// Whether it then takes the index at which the pointer is, and may reach before that.
    #[serde(default)]
    pub has_start: bool,
    /// The names of the variable that the original has in its place.
    pub variable: Vec<String>,
}

/// A number or a pointer in a parameter. The elements of an array share a name.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Part {
    pub name: String,
    pub offset: usize,
    pub content: Content,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Content {
    Number(Number),
    Buffer {
        element_size: usize,
        /// Each number of an element, at its offset.
        numbers: Vec<(usize, Number)>,
        /// The length, if it stands for a variable.
        length: Option<usize>,
    },
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Number {
    Bool,
    Integer {
        bytes: usize,
    },
    /// With the number of bits in its exponent.
    Float {
        bytes: usize,
        exponent: u32,
    },
}

impl Interface {
    pub fn new(module: &Module, id: ItemId, definition: &Node) -> Self {
        let calls = module.library_calls(id);
        Self {
            name: module.item_name(id),
            symbol: definition.text("mangledName").to_owned(),
            mangled_part: format!("{}{}", definition.name().len(), definition.name()),
            parameters: match calls
                .iter()
                .any(|name| name.starts_with("texture::") || *name == "tex1d_fetch")
            {
                true => Err("it reads a texture".to_owned()),
                false if calls.iter().any(|name| name.starts_with("surface::")) => {
                    Err("it uses a surface".to_owned())
                }
                false => parameters(module, id),
            },
            is_two_dimensional: calls.iter().any(|name| name.ends_with("idx_y")),
            max_threads: module.function(id).launch_bounds.first().map(|&bound| bound as u32),
            has_dynamic_shared: calls.iter().any(|name| {
                name.starts_with("shared::dynamic") || name.starts_with("dynamic_shared")
            }),
        }
    }
}

fn parameters(module: &Module, id: ItemId) -> Result<Vec<Parameter>, String> {
    let (types, kernel) = (module.types, module.function(id));
    let parameter = |name: &str, ty: &Type, is_slice, variable| {
        let mut parts = Vec::new();
        list_parts(types, ty, name, 0, true, &mut parts)?;
        Ok::<_, String>(Parameter {
            size: size(types, ty)?,
            parts,
            is_slice,
            has_start: false,
            variable,
        })
    };
    let mut all = Vec::<Parameter>::new();
    for local in kernel.parameters.iter().map(|it| &kernel.locals[it.0]) {
        if let (Form::Start, Some(buffer)) = (local.form, all.last_mut()) {
            buffer.has_start = true;
            continue;
        }
        let ty = match &local.ty {
            Type::Cursor(element) => (**element).clone().pointer(false),
            ty => ty.clone(),
        };
        all.push(parameter(&local.name, &ty, local.form != Form::Plain, Vec::new())?);
    }
    for symbol_id in module.symbols(id) {
        let (name, symbol) = (module.item_name(symbol_id), module.symbol(symbol_id));
        let element = symbol.declared.innermost();
        let is_copy = symbol.ty == symbol.declared;
        let ty = if is_copy { symbol.ty.clone() } else { element.clone().pointer(false) };
        let mut variable =
            parameter(&name, &ty, symbol.buffer(kernel).is_some(), symbol.link_names.clone())?;
        if let (false, Content::Buffer { length, .. }) = (is_copy, &mut variable.parts[0].content) {
            *length = Some(size(types, &symbol.declared)? / size(types, element)?);
        }
        all.push(variable);
    }
    Ok(all)
}

fn size(types: &Types, ty: &Type) -> Result<usize, String> {
    types.layout(ty).map(|(size, _)| size as usize).map_err(|problem| problem.reason)
}

fn list_parts(
    types: &Types,
    ty: &Type,
    name: &str,
    offset: usize,
    may_point: bool,
    parts: &mut Vec<Part>,
) -> Result<(), String> {
    if parts.len() > MAX_PARTS {
        return Err(format!("`{name}` is part of a type with more than {MAX_PARTS} numbers"));
    }
    let bytes = size(types, ty)?;
    let content = match ty {
        Type::Bool => Content::Number(Number::Bool),
        Type::Int(int) if int.is_wide() => return Err(format!("`{name}` has 128 bits")),
        Type::Int(_) => Content::Number(Number::Integer { bytes }),
        Type::Float(bits) => {
            Content::Number(Number::Float { bytes, exponent: if *bits == 32 { 8 } else { 11 } })
        }
        Type::Array(element, length) => {
            let step = size(types, element)?;
            let mut offsets = (0..*length as usize).map(|position| offset + position * step);
            return offsets
                .try_for_each(|offset| list_parts(types, element, name, offset, may_point, parts));
        }
        Type::Record(id) => {
            let record = types.record(*id).map_err(|problem| problem.reason)?;
            if !record.is_half() {
                let count = if record.is_union { 1 } else { usize::MAX };
                return record.fields.iter().take(count).try_for_each(|field| {
                    let (name, offset) =
                        (format!("{name}.{}", field.name), offset + field.offset as usize);
                    list_parts(types, &field.ty, &name, offset, may_point, parts)
                });
            }
            Content::Number(Number::Float {
                bytes,
                exponent: if record.library_name.as_deref() == Some("f16") { 5 } else { 8 },
            })
        }
        Type::Pointer(target) if may_point => {
            let element =
                if size(types, &target.ty).is_ok() { target.ty.innermost() } else { &Type::U8 };
            let mut inner = Vec::new();
            list_parts(types, element, name, 0, false, &mut inner)?;
            let number = |part: Part| {
                if let Content::Number(it) = part.content { Some((part.offset, it)) } else { None }
            };
            Content::Buffer {
                element_size: size(types, element)?,
                numbers: inner.into_iter().filter_map(number).collect(),
                length: None,
            }
        }
        _ => return Err(format!("`{name}` is a pointer inside a buffer")),
    };
    parts.push(Part { name: name.to_owned(), offset, content });
    Ok(())
}
