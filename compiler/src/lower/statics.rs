//! Lets a GPU hold the statics that LLVM's backend refuses or miswrites: those whose references form a
//! cycle, are not aligned, or point below a variable.

use std::collections::HashSet;

use crate::Error;
use crate::llvm::{Linkage, Module, TypeKind, Value};

/// Ends the name of a stand-in. No other name has two dollar signs in a row.
const STAND_IN: &str = "$$forward";

/// The first PTX that can write an address one byte at a time.
const PTX_WITH_MASKS: u32 = 71;

const POINTER_BYTES: u64 = 8;

/// The module as PTX. Its variables must have their final names.
pub fn into_ptx(module: Module<'_>) -> Result<String, Error> {
    let mut least_version = 0;
    for variable in module.variables() {
        let Some(ty) = variable.initializer().map(Value::ty) else { continue };
        if !ty.holds(|kind| kind == TypeKind::Pointer) {
            continue;
        }
        // rustc gives a static the type of a packed struct, whose parts are bytes and pointers.
        let (mut offset, mut is_aligned) = (0, true);
        for part in ty.parts() {
            is_aligned &= part.kind() != TypeKind::Pointer || offset % POINTER_BYTES == 0;
            offset += module.context.size_of(part);
        }
        if !is_aligned || offset % POINTER_BYTES != 0 {
            least_version = PTX_WITH_MASKS;
        }
        // Otherwise it is written as an array of words, even if its own type is packed.
        variable.set_alignment(variable.alignment().max(POINTER_BYTES as u32));
    }
    let names = Vec::from_iter(cycle_breakers(&module).into_iter().map(|variable| {
        let name = variable.name();
        let ty = variable.initializer().expect("it refers to a variable").ty();
        let stand_in = module.add_variable(&format!("{name}{STAND_IN}"), ty, 0);
        stand_in.set_read_only();
        stand_in.set_alignment(variable.alignment());
        variable.replace_with(stand_in);
        variable.set_linkage(Linkage::External);
        name
    }));
    let ptx = add_negative_offsets(&module.into_ptx(least_version)?);
    Ok(if names.is_empty() { ptx } else { declare_forward(&ptx, &names) })
}

/// Variables without which no cycle of references is left.
fn cycle_breakers(module: &Module<'_>) -> Vec<Value> {
    let (mut seen, mut on_path, mut breakers) = (HashSet::new(), HashSet::new(), HashSet::new());
    // The flag says whether the search is leaving the variable. A long list would overflow a stack.
    let mut pending = Vec::from_iter(module.variables().into_iter().map(|each| (each, false)));
    while let Some((variable, is_leaving)) = pending.pop() {
        if is_leaving {
            on_path.remove(&variable);
        } else if on_path.contains(&variable) {
            breakers.insert(variable);
        } else if seen.insert(variable) {
            on_path.insert(variable);
            pending.push((variable, true));
            pending.extend(referenced_by(variable).into_iter().map(|next| (next, false)));
        }
    }
    module.variables().into_iter().filter(|variable| breakers.contains(variable)).collect()
}

fn referenced_by(variable: Value) -> Vec<Value> {
    let (mut found, mut constants) = (Vec::new(), Vec::from_iter(variable.initializer()));
    while let Some(constant) = constants.pop() {
        if constant.is_variable() {
            found.push(constant);
        } else if !constant.is_function() {
            constants.extend(constant.operands());
        }
    }
    found
}

/// LLVM writes an address below a variable as `generic(x)-4`, but PTX knows only `generic(x)+-4`.
fn add_negative_offsets(ptx: &str) -> String {
    let lines = ptx.split_inclusive('\n');
    let is_variable = |line: &str| line.trim_start_matches(".visible ").starts_with(".global ");
    lines
        .map(|line| if is_variable(line) { line.replace(")-", ")+-") } else { line.into() })
        .collect()
}

/// Turns each stand-in into a forward declaration, which PTX allows and LLVM never writes. Only a
/// `.visible` variable can have one, and the two must spell the type alike.
fn declare_forward(ptx: &str, names: &[String]) -> String {
    let names = HashSet::<&str>::from_iter(names.iter().map(String::as_str));
    let declarations = String::from_iter(ptx.lines().filter_map(|line| {
        let head = line.strip_prefix(".visible .global ")?.split(" = ").next()?;
        let name = head.rsplit(' ').next()?.split('[').next()?;
        names.contains(name).then(|| format!(".extern .global {head};\n"))
    }));
    let is_stand_in = |line: &&str| line.starts_with(".extern ") && line.contains(STAND_IN);
    let lines = ptx.lines().filter(|line| !is_stand_in(line)).flat_map(|line| {
        [line, "\n", if line.starts_with(".address_size") { &declarations } else { "" }]
    });
    String::from_iter(lines).replace(STAND_IN, "")
}
