//! Makes `as` from a float to an integer one `cvt`, which saturates as Rust does. LLVM would
//! surround it with three comparisons and their selects.

use super::symbols;
use crate::llvm::{Builder, Module};

/// An optimiser cannot see through assembly, so this comes last.
pub fn shorten(module: &Module<'_>) {
    for intrinsic in module.functions() {
        let Some(template) = template_for(&intrinsic.name()) else { continue };
        let signature = intrinsic.signature();
        let assembly = symbols::assembly(signature, &template, false);
        for call in intrinsic.calls() {
            let builder = Builder::before(module.context, call);
            call.replace_with(builder.call_as(signature, assembly, &call.arguments()));
            call.erase();
        }
    }
}

/// The template for an intrinsic such as `llvm.fptosi.sat.i32.f64`.
fn template_for(intrinsic: &str) -> Option<String> {
    let (sign, types) = intrinsic.strip_prefix("llvm.fpto")?.split_once("i.sat.i")?;
    let (bits, float) = types.split_once('.')?;
    let convert = format!("cvt.rzi.{sign}{bits}.{float} $0, $1;");
    match (bits, float) {
        // Only here does `cvt` itself turn NaN into zero.
        ("32", "f32") => Some(convert),
        ("32" | "64", "f32" | "f64") => {
            let test = format!(".reg .pred is_nan; setp.nan.{float} is_nan, $1, $1;");
            Some(format!("{{ {test} {convert} selp.b{bits} $0, 0, $0, is_nan; }}"))
        }
        _ => None,
    }
}
