//! Writes a function's attributes, signature and documentation around its body.

use gpu_math_protocol::Rounding;
use heck::ToSnakeCase;
use itertools::Itertools;

use super::body::{Body, comment};
use super::module::{Module, OPERATOR_TRAITS};
use super::names::Names;
use super::syntax::{Form, Function, ItemId, LocalId, Receiver};
use crate::types::Type;

impl<'a> Module<'a> {
    fn attributes(&mut self, function: &Function) -> String {
        let rounding = function.rounding.filter(|mode| *mode != Rounding::Nearest);
        let options = [
            rounding.map(|mode| format!("rounding = {:?}", mode.name())),
            function.ftz.then(|| "ftz".to_owned()),
            function.contract.then(|| "contract".to_owned()),
            function.math.map(|math| format!("math = {math:?}")),
        ];
        let options = options.into_iter().flatten().join(", ");
        let options = if options.is_empty() { options } else { format!("({options})") };
        let first = if function.is_kernel { self.import("kernel") } else { "inline" };
        let bounds = ["max_threads", "min_blocks"].iter().zip(&function.launch_bounds);
        let bounds = bounds.map(|(key, value)| format!("{key} = {value}")).join(", ");
        let bounds = if bounds.is_empty() || !function.is_kernel {
            String::new()
        } else {
            format!("({bounds})")
        };
        format!("#[{first}{bounds}]\n#[{}{options}]\n", self.import("gpu_math"))
    }

    pub fn function_text(&mut self, id: ItemId, function: &'a Function, is_typed: bool) -> String {
        let operator = self.operator(id);
        let has_self = operator.is_some() || function.receiver.is_some();
        let mut draft = Body::new(self, function, &Names::default(), has_self);
        draft.statements(&function.body);
        let called = draft.called;
        let mut body = Body::new(self, function, &called, has_self);
        body.is_typed = is_typed;
        let mut text = body.block(&function.body, true);
        let patterns: Vec<_> = function.parameters.iter().map(|id| body.pattern(*id)).collect();
        self.calls.insert(id, called);

        let (mut parameters, mut types) = (Vec::new(), Vec::new());
        for (pattern, id) in patterns.iter().zip(&function.parameters) {
            let local = &function.locals[id.0];
            let ty = match local.buffer() {
                Some(buffer) => self.buffer_type(buffer),
                None if local.form == Form::Start => "usize".to_owned(),
                None => self.type_name(&local.ty),
            };
            parameters.push(match function.receiver {
                _ if !has_self || !parameters.is_empty() => format!("{pattern}: {ty}"),
                Some(Receiver::Shared) => "&self".to_owned(),
                Some(Receiver::Exclusive) => "&mut self".to_owned(),
                _ => pattern.clone(),
            });
            types.push(ty);
        }
        for symbol in self.symbols(id) {
            let (parameter, prologue) = self.symbol_parameter(symbol, function);
            parameters.push(parameter);
            text.insert_str(0, &prologue);
        }
        let (attributes, mut parameters) = (self.attributes(function), parameters.join(", "));
        let mut result = function.result.as_ref().map(|ty| self.type_name(ty));
        // Where one cursor may become another, they need a lifetime in common.
        let is_cursor = |ty: &Type| matches!(ty, Type::Cursor(_));
        let moves =
            |id: &LocalId| function.locals[id.0].is_mutable && is_cursor(&function.locals[id.0].ty);
        let has_lifetime = function.result.as_ref().is_some_and(is_cursor)
            || function.parameters.iter().any(moves) && parameters.matches("Cursor<").count() > 1;
        for text in [&mut parameters].into_iter().chain(&mut result).filter(|_| has_lifetime) {
            *text = text.replace(" Cursor<", " Cursor<'a, ");
            if let Some(rest) = text.strip_prefix("Cursor<") {
                *text = format!("Cursor<'a, {rest}");
            }
        }
        if let (Some(operator), Some(result)) = (operator, &result) {
            let binary = OPERATOR_TRAITS
                .iter()
                .find(|(known, _)| *known == operator)
                .filter(|_| types.len() == 2);
            let name = binary.map_or("Neg", |(_, name)| name);
            let argument = types.get(1).filter(|ty| **ty != types[0]).map(|ty| format!("<{ty}>"));
            return format!(
                "impl core::ops::{name}{} for {} {{\ntype Output = {result};\n\n\
                 {attributes}fn {}({parameters}) -> {result} {{\n{text}}}\n}}\n\n",
                argument.unwrap_or_default(),
                types[0],
                name.to_snake_case(),
            );
        }
        let keyword = if self.unsafe_functions.contains(&id) { "unsafe " } else { "" };
        let result = result.map(|ty| format!(" -> {ty}")).unwrap_or_default();
        let documentation = if function.is_kernel {
            self.kernel_documentation(id, &patterns)
        } else {
            String::new()
        };
        let name = self.item_name(id) + if has_lifetime { "<'a>" } else { "" };
        format!(
            "{documentation}{attributes}pub {keyword}fn {name}({parameters}){result} {{\n{text}}}\n\n"
        )
    }

    fn buffer_type(&mut self, (element, form): (Type, Form)) -> String {
        match (form, self.type_name(&element)) {
            (Form::Slice, element) => format!("&[{element}]"),
            (_, element) => format!("&{}<{element}>", self.import("Scatter")),
        }
    }

    /// The parameter, and the statement that gives a kernel's buffer the type that other functions take.
    fn symbol_parameter(&mut self, id: ItemId, function: &Function) -> (String, String) {
        let (name, symbol) = (self.item_name(id), self.symbol(id));
        let cursor = symbol.element.clone().filter(|_| function.is_checked);
        let Some((element, form)) = symbol.buffer(function) else {
            let ty = cursor.map_or(symbol.ty.clone(), |it| Type::Cursor(it.into()));
            return (format!("{name}: {}", self.type_name(&ty)), String::new());
        };
        let is_flat = symbol.ty.pointee().is_some_and(|target| target.ty == element);
        let prologue = match (cursor, form) {
            _ if symbol.space == "texture" => String::new(),
            (Some(_), Form::Slice) => {
                format!("let {name} = {}::reading({name});\n", self.import("Cursor"))
            }
            (Some(_), _) => format!("let {name} = {name}.offset(0);\n"),
            _ if is_flat => format!("let {name} = {name}.as_ptr();\n"),
            _ => format!("let {name}: {} = {name}.as_ptr().cast();\n", self.type_name(&symbol.ty)),
        };
        (format!("{name}: {}", self.buffer_type((element, form))), prologue)
    }

    /// `names` are those of its own parameters.
    fn kernel_documentation(&mut self, id: ItemId, names: &[String]) -> String {
        let kernel = self.function(id);
        let is_start = |id: &LocalId| kernel.locals[id.0].form == Form::Start;
        let starts =
            kernel.parameters.iter().positions(is_start).map(|at| format!("`{}`", names[at]));
        let mut lines =
            Vec::from_iter(Some(starts.collect_vec()).filter(|it| !it.is_empty()).map(|it| {
                format!(
                    "- {}: where in its buffer CUDA's pointer was, since an index may be negative.",
                    it.join(", ")
                )
            }));
        for symbol_id in self.symbols(id) {
            let (name, symbol) = (self.item_name(symbol_id), self.symbol(symbol_id));
            let ty = self.type_name(&symbol.declared);
            let start = match symbol.initial {
                Some(initial) => format!("`{}`", self.item_name(initial)),
                None => "zero".to_owned(),
            };
            lines.push(match symbol.space {
                "texture" if symbol.slice.is_none() => {
                    format!("- `{name}` is a texture object with the settings of that reference.")
                }
                "texture" => format!("- `{name}` is the memory that was bound to the texture."),
                space => format!("- `{name}` was a `{space}` `{ty}`, which starts as {start}."),
            });
        }
        if self.unsafe_functions.contains(&id) {
            lines.extend((!lines.is_empty()).then(String::new));
            lines.extend(
                ["# Safety", "The arguments and the grid must be valid for the CUDA kernel."]
                    .map(str::to_owned),
            );
            lines.extend(
                self.reasons.get(&id).map(|reason| format!("It has no safe form, since {reason}.")),
            );
        }
        comment("///", &lines)
    }
}
