//! Declares the functions of the library's list as nvcc's headers do.

use gpu_math_intrinsics::math::{FUNCTIONS, FunctionInfo};
use itertools::Itertools;

/// The text of `math_declarations.h`.
pub fn math() -> String {
    // nvcc declares no `powi`, so a program may have its own.
    let declared = FUNCTIONS.iter().filter(|info| info.name != "powi");
    declared.filter_map(|info| Some(declare(info, info.single?))).collect()
}

fn declare(info: &FunctionInfo, single: &str) -> String {
    let FunctionInfo { name, parameters, result, is_in_c, .. } = *info;
    let floats = parameters.iter().filter(|&&parameter| parameter == "F").count();
    // C's predicates have no f32 name: CUDA's start with `__`, and are among the intrinsics.
    let has_single_name = result != "bool";
    let mut text = prototype(info, name, "double", |_| "double".into());
    if has_single_name {
        text += &prototype(info, single, "float", |_| "float".into());
    }
    // CUDA's own functions of several floats have no overload, so they are computed in double.
    if floats == 1 || is_in_c && floats > 1 {
        text += &prototype(info, name, "float", |_| "float".into());
    }
    // In C++, integers and mixed operands are computed in double.
    if is_in_c && floats > 0 && result != "(F, F)" {
        let types = || (0..floats).map(|index| format!("T{index}"));
        let (classes, names) =
            (types().map(|it| format!("class {it}")).join(", "), types().join(", "));
        text += &format!("template <{classes}, __if_arithmetic<{names}> = 0> ");
        text += &prototype(info, name, "double", |index| format!("T{index}"));
    }
    if is_in_c {
        let names = [name].into_iter().chain(has_single_name.then_some(single));
        text += &format!("namespace std {{ using ::{}; }}\n", names.format(", ::"));
    }
    text
}

/// One declaration. `float` is the type of the results, and `operand` gives that of each float operand.
fn prototype(
    info: &FunctionInfo,
    name: &str,
    float: &str,
    operand: impl Fn(usize) -> String,
) -> String {
    let long = if name.starts_with("ll") { "long long" } else { "long" };
    let in_c = |rust: &str| match rust {
        "F" => float.to_owned(),
        "i32" => "int".to_owned(),
        "i64" => long.to_owned(),
        "&[F]" => format!("int, const {float}*"),
        "&str" => "const char*".to_owned(),
        same => same.to_owned(),
    };
    // C gives a second result through a pointer, and both of `sincos`'s.
    let (result, outputs) = match info.result {
        "(F, F)" if !info.is_in_c => ("void", &["F", "F"][..]),
        "(F, F)" => ("F", &["F"][..]),
        "(F, i32)" => ("F", &["i32"][..]),
        result => (result, &[][..]),
    };
    let inputs = info.parameters.iter().enumerate();
    let inputs = inputs.map(|(index, &it)| if it == "F" { operand(index) } else { in_c(it) });
    let parameters = inputs.chain(outputs.iter().map(|output| in_c(output) + "*")).join(", ");
    format!("__both {} {name}({parameters});\n", in_c(result))
}
