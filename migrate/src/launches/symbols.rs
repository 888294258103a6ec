//! Turns the symbol of an instance back into C++ that names it.

use cpp_demangle::Symbol;
use itertools::Itertools;

use crate::types::split;

/// `kernel<&helper<float>>`, for the symbol of that instance.
pub fn instance_name(symbol: &str) -> Option<String> {
    let signature = Symbol::new(symbol).ok()?.demangle().ok()?;
    Some(function_name(&signature.replace("(anonymous namespace)::", "")))
}

/// `f<..>` from `void f<..>(int)`. A function among the arguments is written as `&void g<..>(int)`.
fn function_name(signature: &str) -> String {
    let name = split(split(signature, " ").pop().unwrap_or(signature), "(")[0];
    let Some((template, arguments)) = name.strip_suffix('>').and_then(|it| it.split_once('<'))
    else {
        return name.to_owned();
    };
    let argument = |text: &str| match text.strip_prefix('&') {
        Some(function) => format!("&{}", function_name(function)),
        None => text.to_owned(),
    };
    format!("{template}<{}>", split(arguments, ",").into_iter().map(argument).join(", "))
}
