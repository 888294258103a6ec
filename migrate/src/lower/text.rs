//! String literals and `printf`.

use super::function::Lowering;
use super::value::Value;
use crate::clang::Node;
use crate::clang::tokens::unescape;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::Expr;
use crate::types::Type;

/// What `cuda_c::printf` takes.
const MAX_ARGUMENTS: usize = 16;

/// The bytes of a literal, which clang writes with C's escapes, without the final zero.
pub fn string_bytes(literal: &Node) -> Outcome<Vec<u8>> {
    let quoted = literal.text("value").trim_start_matches("u8");
    let Some(text) = quoted.strip_prefix('"').and_then(|text| text.strip_suffix('"')) else {
        refuse!("wide strings are not supported");
    };
    Ok(unescape(text))
}

/// The literal that `array` is, or that `__func__` stands for.
pub fn string_literal(array: &Node) -> Option<&Node> {
    match (array.bare().kind.as_str(), &array.bare().inner[..]) {
        ("StringLiteral", _) => Some(array.bare()),
        ("PredefinedExpr", [literal]) => Some(literal),
        _ => None,
    }
}

fn c_string(literal: &Node) -> Outcome<Expr> {
    let bytes = string_bytes(literal)?;
    if bytes.contains(&0) {
        refuse!("a string with a zero inside it is not supported");
    }
    Ok(Expr::CText(bytes))
}

/// A pointer to the first character.
pub fn string_pointer(literal: &Node, char: &Type) -> Outcome<Value> {
    let pointer = c_string(literal)?.method("as_ptr", []);
    let pointer = Expr::Method(pointer.into(), "cast", Some(char.clone()), Vec::new());
    Ok(Value::new(pointer, char.clone().pointer(true)))
}

impl<'a> Lowering<'_, 'a> {
    pub fn printf(&mut self, arguments: &[&'a Node]) -> Outcome<Value> {
        let Some(format) =
            arguments[0].cast_operand("ArrayToPointerDecay").and_then(string_literal)
        else {
            refuse!("`printf` is supported only with a literal format");
        };
        if arguments.len() > MAX_ARGUMENTS + 1 {
            refuse!("`printf` with more than {MAX_ARGUMENTS} values is not supported");
        }
        let mut values = Vec::new();
        for argument in &arguments[1..] {
            let value = self.value(argument)?;
            if !value.ty.is_scalar() {
                refuse!("`printf` cannot print a struct");
            }
            values.push(if value.ty == Type::I32 { value.expr } else { value.expr.anchored() });
        }
        self.require_unsafe("it calls `printf`");
        Ok(Value::new(Expr::call("printf", [c_string(format)?, Expr::Tuple(values)]), Type::I32))
    }
}
