//! Carries out a plan: copies the functions that need it, and replaces operations by calls.

use std::collections::HashSet;
use std::hash::Hash;

use gpu_math_protocol::symbol;

use super::instance::Instance;
use super::meaning::Meaning;
use super::operation::Kind;
use super::plan::{Edit, Plan, address_taken};
use super::role::Role;
use crate::Error;
use crate::audit::{Explanation, Plain};
use crate::llvm::{Builder, Linkage, Module, Type, TypeKind, Value};

/// Starts the name of what stands for a refused operation. A number follows.
pub const REFUSED: &str = concat!(symbol!(ours), "unfollowed ");

/// Lets LLVM fold comparisons of function pointers, and makes each pointer to a function that counts
/// as one operation lead to a call of it, which can be edited.
pub fn prepare_pointees(module: &Module<'_>) {
    let context = module.context;
    for function in address_taken(module) {
        function.keep_address_distinct();
        let is_operation = match Role::of(context, function) {
            Role::Whole(meaning) => !matches!(meaning, Meaning::Unaffected),
            Role::Opaque => Plain::of_foreign(function).is_some(),
            Role::Irreplaceable(_) | Role::Marker(_) | Role::Code(_) => false,
        };
        // The wrapper would lack the attributes by which a result is returned in memory.
        if !is_operation || function.signature().parts()[0].kind() == TypeKind::Void {
            continue;
        }
        let name = format!("{}pointee.{}", symbol!(ours), function.name());
        let (wrapper, calls) = (module.add_function(&name, function.signature()), function.calls());
        function.replace_with(wrapper);
        calls.into_iter().for_each(|call| call.set_callee(function));
        let (builder, _) = Builder::in_new_block(context, wrapper);
        builder.finish(builder.call(function, &wrapper.parameters()));
        wrapper.set_linkage(Linkage::Internal);
    }
}

/// Lets what is linked into the module refer to its definitions, where it would bring its own.
pub fn expose(module: &Module<'_>) {
    let defined = module.globals().filter(|it| !it.is_declaration() && !it.name().is_empty());
    defined.for_each(|global| global.set_linkage(Linkage::External));
}

/// Demangling drops a suffix of this form, so a copy has the Rust name of its original.
fn symbol_of<M: Default + PartialEq>(plan: &Plan<M>, number: usize) -> String {
    const SUFFIX: &str = ".llvm.";
    let variant = &plan.variants[number];
    let original = variant.symbol.split(SUFFIX).next().unwrap_or_default();
    match variant.is_copy() {
        true => format!("{original}{SUFFIX}{}{number}", plan.tag),
        false => variant.symbol.clone(),
    }
}

/// LLVM's C API can copy only a module. So each mode's functions are linked from a copy of it.
fn copy_functions<M: Copy + Default + Eq + Hash>(
    module: &Module<'_>,
    plan: &Plan<M>,
) -> Result<(), Error> {
    let copies = || plan.variants.iter().enumerate().filter(|(_, variant)| variant.is_copy());
    let (original, mut seen) = (copies().next().map(|_| module.clone()), HashSet::new());
    for mode in copies().map(|(_, variant)| variant.mode).filter(|&mode| seen.insert(mode)) {
        let source = original.clone().expect("there is a copy to make");
        for (number, variant) in copies().filter(|(_, variant)| variant.mode == mode) {
            let function = source.global(&variant.symbol).expect("the plan is of this module");
            let (symbol, signature) = (symbol_of(plan, number), function.signature());
            function.rename(&symbol);
            function.replace_with(source.add_function(&variant.symbol, signature));
            module.add_function(&symbol, signature);
        }
        module.link(source)?;
    }
    Ok(())
}

/// The module must be [exposed](expose). Returns the refusals, by the number in their symbols.
pub fn carry_out<'p, M: Copy + Default + Eq + Hash>(
    module: &Module<'_>,
    plan: &'p Plan<M>,
) -> Result<Vec<&'p Explanation>, Error> {
    copy_functions(module, plan)?;
    let context = module.context;
    let named = |symbol: &str| module.global(symbol).expect("the plan is of this module");
    let function_of = |number: usize| named(&symbol_of(plan, number));
    let mut refusals = Vec::new();
    for (number, variant) in plan.variants.iter().enumerate().filter(|(_, it)| !it.edits.is_empty())
    {
        let instructions = function_of(number).instructions();
        for (position, edit) in &variant.edits {
            let instruction = instructions[*position];
            let builder = Builder::before(context, instruction);
            match edit {
                Edit::Replace(instance) => replace(module, &builder, instruction, instance),
                Edit::Wrap(symbol) => {
                    let mut arguments = builder.fields(builder.repeat(instruction));
                    arguments.extend(operands_of(&builder, instruction));
                    arguments.push(context.integer(32).zero());
                    let ty = instruction.ty();
                    instruction.supersede(lane_by_lane(module, &builder, symbol, ty, &arguments));
                }
                Edit::Refuse(explanation) => {
                    let arguments = instruction.arguments();
                    let name = format!("{REFUSED}{}", refusals.len());
                    let call = call(module, &builder, &name, instruction.ty(), &arguments);
                    instruction.supersede(call);
                    refusals.push(explanation);
                }
                Edit::Call(callee) => instruction.set_callee(function_of(*callee)),
                Edit::CallAny(callees) => {
                    let pointer = instruction.callee().expect("it is a call");
                    let chosen = callees.iter().fold(pointer, |otherwise, &callee| {
                        let original = named(&plan.variants[callee].symbol);
                        builder.select_equal([pointer, original], function_of(callee), otherwise)
                    });
                    instruction.set_callee(chosen);
                }
            }
        }
    }
    Ok(refusals)
}

fn call(
    module: &Module<'_>,
    builder: &Builder,
    name: &str,
    ty: Type,
    arguments: &[Value],
) -> Value {
    let signature = ty.function(&Vec::from_iter(arguments.iter().map(|each| each.ty())));
    builder.call(module.declare(name, signature), arguments)
}

/// Calls the function `symbol` for each lane of `operands`.
fn lane_by_lane(
    module: &Module<'_>,
    builder: &Builder,
    symbol: &str,
    ty: Type,
    operands: &[Value],
) -> Value {
    let operands = Vec::from_iter(operands.iter().map(|&it| builder.lanes(module.context, it)));
    let results = (0..operands[0].len()).map(|lane| {
        // The exponent of a vector's `powi` is a scalar.
        let arguments = Vec::from_iter(operands.iter().map(|it| it[lane % it.len()]));
        call(module, builder, symbol, ty.lane(), &arguments)
    });
    builder.join_lanes(module.context, ty, &Vec::from_iter(results))
}

/// A method that borrows its operands gives a float of their type.
fn operands_of(builder: &Builder, instruction: Value) -> Vec<Value> {
    let value = |operand: Value| match operand.ty().kind() {
        TypeKind::Pointer => builder.load(instruction.ty(), operand),
        _ => operand,
    };
    instruction.arguments().into_iter().map(value).collect()
}

fn replace(module: &Module<'_>, builder: &Builder, instruction: Value, instance: &Instance) {
    let symbol = instance.symbol();
    let apply = |ty: Type, operands: &[Value]| lane_by_lane(module, builder, &symbol, ty, operands);
    if instance.operation.kind == Kind::Flush {
        // A zero needs no flushing, and an instruction can take it for nothing.
        let may_be_subnormal = |(_, operand): &(_, Value)| operand.as_float() != Some(0.0);
        let operands = instruction.arguments().into_iter().enumerate();
        for (index, operand) in operands.filter(may_be_subnormal) {
            instruction.set_operand(index, apply(operand.ty(), &[operand]));
        }
        return;
    }
    instruction.supersede(apply(instruction.ty(), &operands_of(builder, instruction)));
}
