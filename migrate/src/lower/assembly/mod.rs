//! Inline PTX without branches. Each instruction becomes a call of the function that `ptx.h` has for it.

mod memory;
mod text;

use std::collections::HashMap;

use itertools::Itertools;
use text::{Instruction, immediate, registers_in};

use super::function::Lowering;
use super::usage::Access;
use super::value::Value;
use crate::clang::Node;
use crate::error::{Outcome, Problem, refuse};
use crate::rust::syntax::{Expr, Stmt};
use crate::types::Type;

/// The name under which the carry flag is kept among the registers.
const CARRY: &str = "the carry";
/// The opcodes that set no register.
const WITHOUT_TARGET: [&str; 5] = ["st", "bar", "barrier", "prefetch", "cp"];

/// The value of each operand and each declared register, by its name in the template.
type Registers = HashMap<String, Value>;
/// The registers that an instruction sets.
type Results<'t> = Vec<(&'t str, Value)>;

impl<'a> Lowering<'_, 'a> {
    pub fn assembly(&mut self, node: &'a Node, out: &mut Vec<Stmt>) -> Outcome<()> {
        let assembly =
            self.assembly_text(node).filter(|it| it.constraints.len() == node.inner.len());
        let Some(assembly) = assembly else { refuse!("cannot read this inline PTX") };
        let instructions =
            assembly.instructions()?.into_iter().flat_map(memory::simplified).collect_vec();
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
        for instruction in &instructions {
            for (target, value) in self.guarded(instruction, &registers, out)? {
                let is_direct = is_simple && outputs == 1 && target == "%0";
                let value = if is_direct { value } else { self.hold("register", value, out) };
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

    /// Where the guard is false, each register keeps its value. One that has none yet is zero.
    fn guarded<'t>(
        &mut self,
        instruction: &Instruction<'t>,
        registers: &Registers,
        out: &mut Vec<Stmt>,
    ) -> Outcome<Results<'t>> {
        let Some(guard) = instruction.guard else {
            return self.instruction(instruction, registers, out);
        };
        let (guard, mut taken) = (self.operand(guard, &Type::Bool, registers)?, Vec::new());
        let mut results = self.instruction(instruction, registers, &mut taken)?;
        for (target, new) in &mut results {
            let old = match registers.get(*target) {
                Some(old) => old.clone(),
                None => Value::new(self.zero(&new.ty)?, new.ty.clone()),
            };
            let local = self.local("register", old.ty.clone(), true);
            self.output.locals[local.0].is_mutable = true;
            let new = std::mem::replace(new, Value::new(Expr::Local(local), old.ty.clone()));
            taken.push(Stmt::Expr(Expr::Local(local).binary("=", self.register_as(new, &old.ty)?)));
            out.push(Stmt::Let(local, old.expr));
        }
        out.push(Stmt::If(guard, taken, Vec::new()));
        Ok(results)
    }

    fn instruction<'t>(
        &mut self,
        Instruction { parts, operands, .. }: &Instruction<'t>,
        registers: &Registers,
        out: &mut Vec<Stmt>,
    ) -> Outcome<Results<'t>> {
        let (opcode, has_target) = (parts[0], !WITHOUT_TARGET.contains(&parts[0]));
        if opcode.starts_with("bar")
            && parts[..] != ["bar", "warp", "sync"]
            && operands[..] != ["0"]
        {
            refuse!("named barriers are not supported");
        }
        let (targets, sources) = operands.split_at(operands.len().min(has_target.into()));
        let [targets, mut sources] =
            [targets, sources].map(|all| all.iter().flat_map(|it| registers_in(it)).collect_vec());
        let mut parts = parts.clone();
        match (&parts[..], &targets[..], sources.len()) {
            (&["mov", ty], &[low, high], 1) => {
                let half = |(target, name)| {
                    Ok((target, self.call_instruction(&[name, ty], &sources, registers)?))
                };
                return [(low, "low"), (high, "high")].into_iter().map(half).collect();
            }
            (["mov", _], _, 2) => parts[0] = "join",
            _ => {}
        }
        let sets_carry = parts.contains(&"cc");
        parts.retain(|it| *it != "cc");
        match opcode {
            "addc" | "subc" | "madc" => sources.push(CARRY),
            _ => parts.extend(sets_carry.then_some("cc")),
        }
        let value = self.call_instruction(&parts, &sources, registers)?;
        let targets = targets.into_iter().chain(sets_carry.then_some(CARRY)).collect_vec();
        match (&value.ty, &targets[..]) {
            (Type::Void, _) | (_, ["_"]) => {
                self.require_unsafe("its inline PTX stores or waits");
                out.push(Stmt::Expr(value.expr));
                Ok(Vec::new())
            }
            (&Type::Record(id), _) => {
                let (whole, record) = (self.hold("results", value, out), self.types.record(id)?);
                let parts = record.fields.iter();
                let parts =
                    parts.map(|it| Value::new(whole.expr.clone().field(&it.name), it.ty.clone()));
                Ok(targets.into_iter().zip(parts).collect())
            }
            (_, &[target]) => Ok(vec![(target, value)]),
            _ => refuse!("`{}` with several results is not supported", parts.join(".")),
        }
    }

    fn call_instruction(
        &mut self,
        parts: &[&str],
        operands: &[&str],
        registers: &Registers,
    ) -> Outcome<Value> {
        // Only the first address of a copy is in shared memory.
        let mut is_shared =
            parts[0] != "cvta" && parts.iter().any(|it| memory::is_shared_space(it));
        let named = parts.iter().filter(|it| !is_shared || !memory::is_shared_space(it));
        let (name, opcode) = (format!("__ptx_{}", named.format("_")), parts.join("."));
        let mut functions = self.index.functions.iter().copied();
        let Some(function) = functions.find(|it| it.name() == name && self.index.is_builtin(it))
        else {
            refuse!("`{opcode}` in inline PTX is not supported");
        };
        let (id, signature) = self.unit.function(function, Default::default())?;
        self.uses.push(id);
        // A predicate in place of the size of a copy's source means that there is no source.
        let is_predicate = |it: &&str| registers.get(*it).is_some_and(|it| it.ty == Type::Bool);
        if operands.len() != signature.parameters.len()
            || parts[0] == "cp" && operands.iter().any(is_predicate)
        {
            refuse!("`{opcode}` with these operands is not supported");
        }
        let mut arguments = Vec::new();
        for (operand, ty) in operands.iter().zip(&signature.parameters) {
            arguments.push(match operand.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
                Some(address) => {
                    let pointer =
                        self.address_operand(address, std::mem::take(&mut is_shared), registers)?;
                    self.convert(pointer, ty)?.expr
                }
                None => self.operand(operand, ty, registers)?,
            });
        }
        Ok(Value::new(Expr::Invoke(id, arguments), signature.result.clone()))
    }

    /// What stands between the brackets of `[base + offset]`.
    fn address_operand(
        &mut self,
        text: &str,
        is_shared: bool,
        registers: &Registers,
    ) -> Outcome<Value> {
        let (base, offset) = text.split_once('+').unwrap_or((text, "0"));
        let (base, offset, bytes) = (base.trim(), offset.trim(), Type::U8.pointer(false));
        let start = match registers.get(base) {
            _ if is_shared => {
                let address = self.operand(base, &Type::U32, registers)?;
                Value::new(Expr::call("from_shared_address", [address]), bytes)
            }
            Some(pointer) if pointer.ty.is_pointer() && offset == "0" => return Ok(pointer.clone()),
            _ => Value::new(self.operand(base, &bytes, registers)?, bytes),
        };
        let offset = self.operand(offset, &Type::I32, registers)?;
        self.advance(start, Value::new(offset, Type::I32))
    }

    fn operand(&mut self, text: &str, ty: &Type, registers: &Registers) -> Outcome<Expr> {
        if let Some(predicate) = text.strip_prefix('!') {
            return Ok(self.operand(predicate, ty, registers)?.negated());
        }
        let value = match (registers.get(text), immediate(text)) {
            (Some(value), _) => value.clone(),
            (_, Some(float)) if float.ty.is_float() => self.convert(float, ty)?,
            (_, Some(bits)) => bits,
            _ if text == CARRY => {
                refuse!("a carry from one `asm` statement to another is not supported")
            }
            // `repair.rs` turns the single `%` of a special register into `#`.
            _ => {
                let name = text.trim_start_matches(['%', '#']).split('.');
                let parts = ["special"].into_iter().chain(name).collect_vec();
                self.call_instruction(&parts, &[], registers).map_err(|_| {
                    let name = text.replace('#', "%");
                    Problem::new(format!("the operand `{name}` in inline PTX is not supported"))
                })?
            }
        };
        self.register_as(value, ty)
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
