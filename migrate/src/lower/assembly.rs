//! Inline PTX without branches. Each instruction becomes a call of the function that `ptx.h` has for it.

use std::collections::HashMap;

use itertools::Itertools;

use super::function::Lowering;
use super::usage::Access;
use super::value::Value;
use crate::clang::Node;
use crate::clang::tokens::{Token, after_group, on_lines, unescape};
use crate::error::{Outcome, Problem, refuse};
use crate::rust::syntax::{Expr, Stmt};
use crate::source::decode;
use crate::types::Type;

/// What clang's tree leaves out of an `asm` statement.
#[derive(PartialEq)]
struct Assembly {
    template: String,
    /// The outputs' and then the inputs', such as `=f`.
    constraints: Vec<String>,
}

/// The value of each operand and each declared register, by its name in the template.
type Registers = HashMap<String, Value>;

impl Assembly {
    /// `code` starts after the keyword.
    fn read(code: &[Token]) -> Option<Self> {
        let start = code.iter().position(|it| it.is("("))?;
        let inside = code.get(start + 1..after_group(code, start) - 1)?;
        let text = |token: &Token| {
            Some(decode(&unescape(token.text.strip_prefix('"')?.strip_suffix('"')?)))
        };
        let (mut constraints, mut at) = (Vec::new(), 0);
        while at + 1 < inside.len() {
            constraints.extend(text(&inside[at]).filter(|_| inside[at + 1].is("(")));
            at = after_group(inside, at);
        }
        Some(Self { template: inside.iter().map_while(text).collect(), constraints })
    }

    /// Each instruction's opcode and operands. A list in braces is one operand.
    fn instructions(&self) -> Vec<(&str, Vec<&str>)> {
        let statements =
            self.template.split(';').map(|it| it.trim_start_matches(['{', '}', ' ', '\t', '\n']));
        let split = statements.filter(|it| !it.is_empty()).map(|statement| {
            let (opcode, rest) =
                statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
            let mut is_in_list = false;
            let operands = rest.split(|c| {
                is_in_list = c == '{' || is_in_list && c != '}';
                c == ',' && !is_in_list
            });
            (opcode, operands.map(str::trim).filter(|it| !it.is_empty()).collect())
        });
        split.filter(|(opcode, _)| !opcode.starts_with(".reg")).collect()
    }
}

fn list(operand: &str) -> Option<Vec<&str>> {
    Some(operand.strip_prefix('{')?.strip_suffix('}')?.split(',').map(str::trim).collect())
}

fn immediate(text: &str) -> Option<Value> {
    let hex = |prefix| u64::from_str_radix(text.to_lowercase().strip_prefix(prefix)?, 16).ok();
    let bits = hex("0f").map(|it| Value::number(it.into(), &Type::U32));
    let wide = || hex("0d").or(hex("0x")).map(|it| Value::number(it.into(), &Type::U64));
    // A leading zero would make it octal.
    let is_decimal = text == "0" || !text.trim_start_matches('-').starts_with('0');
    let decimal =
        || text.parse().ok().filter(|_| is_decimal).map(|it| Value::number(it, &Type::I64));
    let float = || text.parse().ok().filter(|_| text.contains('.')).map(|it| Value::float(it, 64));
    bits.or_else(wide).or_else(decimal).or_else(float)
}

impl<'a> Lowering<'_, 'a> {
    /// A macro may put several statements on one line. They are in the tree's order there.
    fn assembly_text(&self, node: &Node) -> Option<Assembly> {
        let first_line = |node| {
            self.index.sources.lines_of(node).map(|(file, lines)| (&file.name, *lines.start()))
        };
        let (file, line) = first_line(node)?;
        let tokens = self.unit.tokens;
        let keywords = on_lines(tokens, file, line..=line).filter(|(_, it)| it.is_asm());
        let mut found: Vec<_> =
            keywords.map(|(at, _)| Assembly::read(&tokens[at..])).collect::<Option<_>>()?;
        let mut peers = Vec::new();
        self.scope.walk(&mut |it| {
            peers.extend(
                (it.kind == node.kind && first_line(it) == Some((file, line))).then_some(it.id),
            )
        });
        let position =
            peers.iter().position(|id| *id == node.id).filter(|_| peers.len() == found.len());
        let position = position.or(found.iter().all_equal().then_some(0))?;
        (position < found.len()).then(|| found.swap_remove(position))
    }

    pub fn assembly(&mut self, node: &'a Node, out: &mut Vec<Stmt>) -> Outcome<()> {
        let assembly =
            self.assembly_text(node).filter(|it| it.constraints.len() == node.inner.len());
        let Some(assembly) = assembly else { refuse!("cannot read this inline PTX") };
        let instructions = assembly.instructions();
        let outputs =
            assembly.constraints.iter().take_while(|it| it.starts_with(['=', '+'])).count();
        let is_simple =
            instructions.len() == 1 && outputs <= 1 && !node.inner.iter().any(|it| self.acts(it));
        let mut registers = Registers::new();
        for (number, (constraint, operand)) in
            assembly.constraints.iter().zip(&node.inner).enumerate()
        {
            if number < outputs && self.acts(operand) {
                refuse!("an output of inline PTX with side effects is not supported");
            }
            if !constraint.starts_with('=') {
                let value = self.value(operand)?;
                let value = if is_simple { value } else { self.hold("operand", value, out) };
                // A digit names the output whose register it shares.
                let tied = constraint
                    .parse()
                    .ok()
                    .map(|output: usize| (format!("%{output}"), value.clone()));
                registers.extend(tied.into_iter().chain([(format!("%{number}"), value)]));
            }
        }
        for (opcode, operands) in &instructions {
            for (target, value) in self.instruction(opcode, operands, &registers, out)? {
                let value = if is_simple { value } else { self.hold("register", value, out) };
                registers.insert(target.to_owned(), value);
            }
        }
        for (number, output) in node.inner[..outputs].iter().enumerate() {
            let Some(value) = registers.remove(&format!("%{number}")) else {
                refuse!("inline PTX that does not set its output is not supported");
            };
            let place = self.place(output, Access::Write)?;
            let value = self.register_as(value, &place.ty)?;
            out.push(Stmt::Expr(self.store(place, value)?));
        }
        Ok(())
    }

    /// Gives the registers that it sets.
    fn instruction<'t>(
        &mut self,
        opcode: &str,
        operands: &[&'t str],
        registers: &Registers,
        out: &mut Vec<Stmt>,
    ) -> Outcome<Vec<(&'t str, Value)>> {
        let mut call =
            |name: &str, operands: &[&str]| self.call_instruction(name, operands, registers);
        match (opcode.strip_prefix("mov."), operands) {
            (Some(ty), [target, source]) => match (list(target), list(source)) {
                (Some(halves), _) if let [low, high] = halves[..] => Ok(vec![
                    (low, call(&format!("low.{ty}"), &[source])?),
                    (high, call(&format!("high.{ty}"), &[source])?),
                ]),
                (None, Some(halves)) => Ok(vec![(target, call(&format!("join.{ty}"), &halves)?)]),
                _ => Ok(vec![(target, call(opcode, &[source])?)]),
            },
            _ if let [target, sources @ ..] = operands
                && !["st.", "bar", "prefetch"].iter().any(|it| opcode.starts_with(it)) =>
            {
                let value = call(opcode, sources)?;
                if list(target).is_some() || target.contains('|') {
                    refuse!("`{opcode}` with several results is not supported");
                }
                Ok(vec![(target, value)])
            }
            _ if opcode.starts_with("bar") && opcode != "bar.warp.sync" && operands != ["0"] => {
                refuse!("named barriers are not supported")
            }
            _ => {
                out.push(Stmt::Expr(call(opcode, operands)?.expr));
                self.require_unsafe("its inline PTX stores or waits");
                Ok(Vec::new())
            }
        }
    }

    fn call_instruction(
        &mut self,
        opcode: &str,
        operands: &[&str],
        registers: &Registers,
    ) -> Outcome<Value> {
        let name = format!("__ptx_{}", opcode.replace('.', "_"));
        let mut functions = self.index.functions.iter().copied();
        let Some(function) = functions.find(|it| it.name() == name && self.index.is_builtin(it))
        else {
            refuse!("`{opcode}` in inline PTX is not supported");
        };
        let (id, signature) = self.unit.function(function, Default::default())?;
        self.uses.push(id);
        if operands.len() != signature.parameters.len() {
            refuse!("`{opcode}` with these operands is not supported");
        }
        let mut arguments = Vec::new();
        for (operand, ty) in operands.iter().zip(&signature.parameters) {
            let address = operand.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
            let operand = address.map_or(*operand, str::trim);
            let value = match (registers.get(operand), immediate(operand)) {
                (Some(value), _) => value.clone(),
                (_, Some(float)) if float.ty.is_float() => self.convert(float, ty)?,
                (_, Some(bits)) => bits,
                // `repair.rs` turns the single `%` of a special register into `#`.
                _ => (self.call_instruction(
                    &format!("special.{}", operand.trim_start_matches(['%', '#'])),
                    &[],
                    registers,
                ))
                .map_err(|_| {
                    Problem::new(format!(
                        "the operand `{}` in inline PTX is not supported",
                        operand.replace('#', "%")
                    ))
                })?,
            };
            arguments.push(self.register_as(value, ty)?);
        }
        Ok(Value::new(Expr::Invoke(id, arguments), signature.result.clone()))
    }

    /// A register holds bits, which each instruction reads as its own type.
    fn register_as(&mut self, value: Value, ty: &Type) -> Outcome<Expr> {
        let value = match (&value.ty, ty) {
            (Type::Float(_), Type::Int(_)) | (Type::Int(_), Type::Float(_)) => {
                self.reinterpret(value, ty)?
            }
            _ => self.convert(value, ty)?,
        };
        Ok(value.expr)
    }
}
