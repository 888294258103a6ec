//! Makes `as` from a float to an integer one `cvt`, which saturates as Rust does. LLVM would
//! surround it with three comparisons and their selects.

use crate::llvm::{Builder, Module, Value};

/// An optimiser cannot see through assembly, so this comes last.
pub fn shorten(module: &Module<'_>) {
    for call in module.functions().into_iter().flat_map(Value::calls) {
        let Some(callee) = call.callee() else { continue };
        let Some((template, constraints)) = assembly_for(&callee.name()) else { continue };
        let assembly = callee.signature().assembly(&template, &constraints, false);
        let builder = Builder::before(module.context, call);
        call.replace_with(builder.call_as(callee.signature(), assembly, &call.arguments()));
        call.erase();
    }
}

/// The template and constraints for an intrinsic such as `llvm.fptosi.sat.i32.f64`.
fn assembly_for(intrinsic: &str) -> Option<(String, String)> {
    let (sign, types) = intrinsic.strip_prefix("llvm.fpto")?.split_once("i.sat.i")?;
    let (bits, float) = types.split_once('.')?;
    let constraints = match (bits, float) {
        ("32", "f32") => "=r,f",
        ("32", "f64") => "=r,d",
        ("64", "f32") => "=l,f",
        ("64", "f64") => "=l,d",
        _ => return None,
    };
    let convert = format!("cvt.rzi.{sign}{bits}.{float} $0, $1;");
    // Only from f32 to 32 bits does `cvt` itself turn NaN into zero.
    let template = if (bits, float) == ("32", "f32") {
        convert
    } else {
        let test = format!(".reg .pred is_nan; setp.nan.{float} is_nan, $1, $1;");
        format!("{{ {test} {convert} selp.b{bits} $0, 0, $0, is_nan; }}")
    };
    Some((template, constraints.into()))
}
