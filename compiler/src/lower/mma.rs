//! Defines the f64 tensor instruction, as the comments that [`gpu_math_protocol::mma`] describes.

use gpu_math_protocol::mma::{Form, suffix};
use gpu_math_protocol::{Rounding, symbol};

use crate::Error;
use crate::llvm::{Linkage, Module};

pub fn define(module: &Module<'_>) -> Result<(), Error> {
    for rounding in Rounding::ALL {
        let name = format!("{}{}", symbol!(mma), suffix(rounding));
        if module.global(&name).is_some() {
            module.link(Module::assemble(module.context, &definition(&name, rounding))?)?;
            module.global(&name).inspect(|function| function.set_linkage(Linkage::Internal));
        }
    }
    Ok(())
}

/// The four results go through a pointer, since each host has its own way to return an array.
fn definition(name: &str, rounding: Rounding) -> String {
    let forms = Form::ALL.map(|form| format!("{}{}", form.comment(), form.instructions(rounding)));
    let template = forms.join("\\0A\\09");
    let operands =
        "double %a0, double %a1, double %b, double %c0, double %c1, double %c2, double %c3";
    let results = "{double, double, double, double}";
    // One form writes two results before it has read every operand, so `&` keeps them apart.
    format!(
        r#"define void @{name}(ptr %to, {operands}) alwaysinline {{
            %d = call {results} asm sideeffect "{template}", "=&d,=&d,=&d,=&d,d,d,d,d,d,d,d"({operands}) convergent nounwind
            store {results} %d, ptr %to, align 8
            ret void
        }}"#
    )
}
