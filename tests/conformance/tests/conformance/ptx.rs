//! The PTX of every operation: it assembles, and it rounds and flushes as its name says.

use gpu_math::policy::Rounding;
use gpu_math_conformance::catalog::{self, Meaning, Operation};
use gpu_math_test_cases::Type;
use rayon::prelude::*;

/// The parts of each instruction that has a float type, such as `["add", "rz", "f32"]`.
fn float_instructions(ptx: &str) -> Vec<Vec<&str>> {
    let parts = ptx.split_whitespace().map(|word| word.split('.').collect::<Vec<_>>());
    let is_float =
        |parts: &Vec<&str>| parts.iter().any(|part| ["f16", "f32", "f64"].contains(part));
    parts.filter(|parts| !parts[0].is_empty() && is_float(parts)).collect()
}

/// The opcode that must have the operation's suffixes, unless integer code does the rounding.
fn deciding_opcode(operation: &Operation) -> Option<&'static str> {
    let is_directed = operation.rounding() != Rounding::Nearest;
    let Operation { operand, result, .. } = *operation;
    Some(match operation.meaning {
        Meaning::Add | Meaning::Sub => "add",
        Meaning::Mul => "mul",
        Meaning::Fma | Meaning::Rsqrt => "fma",
        Meaning::Div | Meaning::Sqrt if is_directed => "fma",
        Meaning::Recip if is_directed && operand == Type::F64 => "fma",
        Meaning::Div => "div",
        Meaning::Sqrt => "sqrt",
        Meaning::Recip => "rcp",
        Meaning::Integral => "cvt",
        Meaning::Convert => match (operand, result) {
            (Type::F16 | Type::Bf16, _) | (_, Type::Bf16) => return None,
            (Type::F32, Type::F64) | (Type::F64, Type::F16) => return None,
            _ => "cvt",
        },
        Meaning::Min | Meaning::Max | Meaning::Saturate | Meaning::Approximate => return None,
    })
}

fn fault(operation: &Operation, ptx: &str) -> Option<String> {
    let instructions = float_instructions(ptx);
    let mode = |parts: &[&str]| {
        let is_named = |mode: &&str| parts.iter().any(|part| part.trim_end_matches('i') == *mode);
        ["rn", "rz", "rp", "rm"].into_iter().find(is_named)
    };
    let wanted = match operation.rounding() {
        Rounding::Nearest => "rn",
        Rounding::TowardZero => "rz",
        Rounding::Up => "rp",
        Rounding::Down => "rm",
    };
    // ptxas may fuse an instruction that names no mode.
    let may_fuse =
        |parts: &&Vec<_>| ["add", "sub", "mul"].contains(&parts[0]) && mode(parts).is_none();
    if let Some(parts) = instructions.iter().find(may_fuse) {
        return Some(format!("{operation} has `{}`", parts.join(".")));
    }
    if operation.ftz && !instructions.iter().any(|parts| parts.contains(&"ftz")) {
        return Some(format!("{operation} never flushes"));
    }
    let opcode = deciding_opcode(operation)?;
    // In Newton's method the instruction that rounds is not the one that flushes.
    let is_newton = opcode == "fma" && operation.meaning != Meaning::Fma;
    let decides = |parts: &Vec<&str>| {
        (parts[0] == opcode || (parts[0], opcode) == ("sub", "add"))
            && mode(parts) == Some(wanted)
            && (is_newton || parts.contains(&"ftz") == operation.ftz)
    };
    (!instructions.iter().any(decides)).then(|| format!("{operation} has no `{opcode}.{wanted}`"))
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux makes PTX")]
fn every_operation_has_its_suffixes() {
    let faults: Vec<_> = catalog::all().filter_map(|one| fault(one, one.ptx)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux makes PTX")]
fn a_changed_suffix_is_found() {
    let operation = catalog::all().find(|one| one.to_string() == "ftz::fmul_ru").unwrap();
    for wrong in ["mul.rm.ftz", "mul.rp", "mul.ftz"] {
        assert!(fault(operation, &operation.ptx.replace("mul.rp.ftz", wrong)).is_some(), "{wrong}");
    }
}

#[test]
#[ignore = "needs ptxas"]
fn every_operation_assembles_needs_ptxas() {
    catalog::all().par_bridge().for_each(|operation| {
        if let Err(error) = gpu_math_test_support::assemble(operation.ptx, "sm_70") {
            panic!("{operation}: {error:#}");
        }
    });
}
