//! Textures and surfaces. A texture reference becomes a parameter: a slice for `tex1Dfetch`, which
//! neither filters nor clamps, and otherwise a texture object.

use super::function::Lowering;
use super::usage::Access;
use super::value::Value;
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::is_plain;
use crate::rust::syntax::{Expr, ItemKind, Symbol};
use crate::types::Type;

/// The value of `cudaBoundaryModeTrap`.
const TRAP: i128 = 2;

impl<'a> Lowering<'_, 'a> {
    pub fn sample(&mut self, name: &str, arguments: &[&'a Node], texel: Type) -> Outcome<Value> {
        let source = arguments[0];
        let is_object = self.type_of(source)? == Type::U64;
        let is_slice =
            name == "tex1Dfetch" && !is_object && !source.type_text().contains("Normalized");
        let texture = if is_object {
            self.value(source)?.expr
        } else {
            self.texture_parameter(source, is_slice.then_some(&texel))?
        };
        let mut operands = vec![texture];
        for coordinate in &arguments[1..] {
            operands.push(self.value(coordinate)?.expr);
        }
        if is_slice {
            return Ok(Value::new(Expr::call("tex1d_fetch", operands), texel));
        }
        let is_readable = match &texel {
            Type::Record(id) => self
                .types
                .record(*id)?
                .library_name
                .as_ref()
                .is_some_and(|it| it.ends_with(['2', '4'])),
            number => number.is_float() || number.int().is_some(),
        };
        if !is_readable
            || self.types.holds(&texel, &|part| [Type::F64, Type::I64, Type::U64].contains(part))
        {
            refuse!("a texture of this type is not supported");
        }
        self.require_unsafe("it reads a texture object");
        let (shape, kind) = name.split_at(name.find('D').map_or("tex".len(), |at| at + 1));
        let name = [shape, kind].join("_").to_lowercase();
        let path = format!("texture::{}::<{{}}>", name.trim_end_matches('_'));
        Ok(Value::new(Expr::Call(path, Some(texel.clone()), operands), texel))
    }

    /// `surf2Dread`, `surf2Dwrite` and their kin.
    pub fn surface(
        &mut self,
        name: &str,
        mut arguments: &[&'a Node],
        result: Type,
    ) -> Outcome<Value> {
        let (shape, kind) = name.split_at(name.find('D').map_or(0, |at| at + 1));
        let path = format!(
            "surface::{}_{}::<{{}}>",
            shape.to_lowercase(),
            kind.to_lowercase().replace("layered", "layered_")
        );
        let coordinates =
            shape.bytes().find(u8::is_ascii_digit).map_or(0, |it| usize::from(it - b'0'))
                + usize::from(kind.starts_with("Layered"));
        let has_element = result == Type::Void;
        if let Some(mode) = arguments.get(usize::from(has_element) + 1 + coordinates) {
            if self.acts(mode) || self.aside(mode)?.constant() != Some(TRAP) {
                refuse!("a boundary mode other than `cudaBoundaryModeTrap` is not supported");
            }
            arguments = &arguments[..arguments.len() - 1];
        }
        let target = (has_element && kind.ends_with("read"))
            .then(|| self.pointee(arguments[0], Access::Write))
            .transpose()?;
        let operands = arguments[usize::from(target.is_some())..].iter().map(|it| self.value(it));
        let operands = operands.collect::<Outcome<Vec<_>>>()?;
        let element = match &target {
            Some(place) => place.ty.clone(),
            None if has_element => operands[0].ty.clone(),
            None => result.clone(),
        };
        let is_own = |it: &Type| matches!(it, Type::Record(id) if self.types.record(*id).is_ok_and(|it| it.library_name.is_none()));
        if !matches!(self.types.layout(&element)?.0, 1 | 2 | 4 | 8 | 16)
            || !is_plain(self.types, &element)
            || is_own(&element)
        {
            refuse!("a surface of this type is not supported");
        }
        self.require_unsafe("it uses a surface object");
        let call =
            Expr::Call(path, Some(element), operands.into_iter().map(|it| it.expr).collect());
        Ok(Value::new(
            if let Some(place) = target { self.store(place, call)? } else { call },
            result,
        ))
    }

    /// With an `element`, the parameter is a slice.
    fn texture_parameter(&mut self, source: &'a Node, element: Option<&Type>) -> Outcome<Expr> {
        let mut named = Vec::new();
        source.walk(&mut |part| named.extend(part.named().filter(|_| part.kind == "DeclRefExpr")));
        let variable = if let [only] = named[..] { self.index.get(only) } else { None };
        let is_global =
            |it: &&Node| it.is_variable() && !self.index.scope(it).is_some_and(Node::is_function);
        let Some(variable) = variable.filter(is_global).map(|it| self.index.definition(it)) else {
            refuse!("a texture reference is supported only where it is named directly");
        };
        let key = (variable.id, element.is_some());
        let id = self.unit.textures.get(&key).copied().unwrap_or_else(|| {
            let (ty, slice) = (element.cloned().unwrap_or(Type::U64), element.cloned());
            let symbol = Symbol {
                space: "texture",
                declared: ty.clone(),
                ty,
                slice,
                element: None,
                initial: None,
                link_names: Vec::new(),
            };
            self.unit.add(self.unit.item_for(
                variable,
                variable.name().to_owned(),
                ItemKind::Symbol(symbol),
            ))
        });
        self.unit.textures.insert(key, id);
        self.uses.push(id);
        Ok(Expr::Item(id))
    }
}
