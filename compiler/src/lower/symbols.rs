//! Defines the symbols by which Rust code names GPU instructions.
//!
//! `docs/protocols.md` says what each family becomes.

use gpu_math_protocol::paths::ATOMIC;
use gpu_math_protocol::symbol;

use crate::llvm::{Attribute, Builder, Linkage, Module, Place, Type, TypeKind, Value};
use crate::symbol::{demangled, last_name, within};

/// Whether a thread that calls this may need the others of its block to run before it can go on.
pub fn may_wait(function: Value) -> bool {
    const PARTS: [&str; 7] = [
        "barrier.",
        "nvvm.shfl",
        "nvvm.vote",
        "nvvm.bar.",
        "nvvm.activemask",
        symbol!(shared),
        symbol!(dynamic_shared),
    ];
    let name = function.name();
    function.is_declaration() && PARTS.iter().any(|part| name.contains(part)) || may_spin(function)
}

/// Whether this is an atomic operation by which a thread can wait for what another will write.
fn may_spin(function: Value) -> bool {
    // Demangling every function would be slow.
    if !function.name().contains(last_name(ATOMIC)) {
        return false;
    }
    let path = demangled(function);
    let Some(name) = within(&path, ATOMIC) else { return false };
    let name = name.trim_start_matches("on_pointers::").trim_start_matches("raw::");
    // CUDA code often reads with `atomicAdd(flag, 0)`. The value is the last integer argument.
    let changes_nothing = |call: Value| {
        let is_integer = |argument: &Value| matches!(argument.ty().kind(), TypeKind::Integer(_));
        call.arguments().into_iter().rfind(is_integer).and_then(Value::as_integer) == Some(0)
    };
    match name.split("::").next().unwrap_or(name) {
        "load" | "exch" | "cas" | "compare_exchange" => true,
        _ => function.calls().into_iter().any(changes_nothing),
    }
}

/// Whether this instruction synchronises with other threads, or takes a value from one.
pub fn communicates(instruction: Value) -> bool {
    const PARTS: [&str; 8] = [
        "barrier.",
        "atom.",
        "mma.sync.",
        "match.all.",
        "nvvm.shfl",
        "nvvm.vote",
        "nvvm.activemask",
        "nvvm.membar",
    ];
    let text = instruction.callee().and_then(|callee| {
        callee
            .as_assembly()
            .or_else(|| Some(callee.name()).filter(|name| name.starts_with("llvm.")))
    });
    instruction.is_atomic() || text.is_some_and(|text| PARTS.iter().any(|part| text.contains(part)))
}

pub fn define(module: &Module<'_>) {
    for function in module.functions().into_iter().filter(|function| function.is_declaration()) {
        let name = function.name();
        if let Some(intrinsic) = name.strip_prefix(symbol!(llvm)) {
            function
                .replace_with(module.declare(&format!("llvm.{intrinsic}"), function.signature()));
            function.erase();
        } else if let Some(template) = name.strip_prefix(symbol!(pure)) {
            define_assembly(module, function, template, false);
        } else if let Some(template) = name.strip_prefix(symbol!(effectful)) {
            define_assembly(module, function, template, true);
        } else if name == symbol!(architecture) {
            for call in function.calls() {
                call.supersede(call.ty().constant(module.context.architecture.number().into()));
            }
        }
    }
}

/// `template` as inline assembly, with each of the signature's types in its class of register.
pub fn assembly(signature: Type, template: &str, has_effects: bool) -> Value {
    let registers = Vec::from_iter(signature.parts().into_iter().map(register));
    let result = registers[0].map(|class| format!("={class}"));
    let operands = registers[1..].iter().flatten().map(|&class| class.to_owned());
    let clobbers = has_effects.then(|| "~{memory}".to_owned());
    let constraints = Vec::from_iter(result.into_iter().chain(operands).chain(clobbers)).join(",");
    let template = if template.ends_with([';', '}']) {
        template.to_owned()
    } else {
        let operands = Vec::from_iter((0..registers.len()).map(|index| format!("${index}")));
        format!("{template} {};", operands.join(", "))
    };
    signature.assembly(&template, &constraints, has_effects)
}

fn define_assembly(module: &Module<'_>, function: Value, template: &str, has_effects: bool) {
    let (context, signature) = (module.context, function.signature());
    let (builder, _) = Builder::in_new_block(context, function);
    let assembly = assembly(signature, template, has_effects);
    let call = builder.call_as(signature, assembly, &function.parameters());
    let attributes: &[_] = if has_effects {
        &[Attribute::Flag("nounwind"), Attribute::Flag("convergent")]
    } else {
        &[Attribute::Flag("nounwind"), Attribute::Flag("willreturn"), Attribute::NO_MEMORY]
    };
    call.add_attributes(context, Place::Function, attributes);
    builder.finish(call);
    function.set_linkage(Linkage::Internal);
    function.set_inlined(context, true);
}

/// The constraint for the class of register that holds `ty`.
fn register(ty: Type) -> Option<&'static str> {
    Some(match ty.kind() {
        TypeKind::Void => return None,
        TypeKind::F32 => "f",
        TypeKind::F64 => "d",
        TypeKind::Integer(1) => "b",
        TypeKind::Integer(16) => "h",
        TypeKind::Integer(32) => "r",
        _ => "l",
    })
}
