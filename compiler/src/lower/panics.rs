//! Turns panics into reports. `runtime/src/cuda/alarm.rs` is the other end.
//!
//! Before optimisation, each of the standard library's panic functions becomes a marker that keeps
//! only its message and location, so that formatting costs nothing. After it, those two are
//! constants, and each marker becomes code that stores the site's code and exits.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use gpu_math_protocol::ptx::{STATUS, panic_code};
use gpu_math_protocol::symbol;

use super::waiting;
use crate::Error;
use crate::llvm::{Attribute, Builder, Linkage, Module, Place, TypeKind, Value};
use crate::symbol::{demangled, is_in, is_rust};

const MARKER: &str = concat!(symbol!(ours), "panic ");

/// With no status word, as under a foreign launcher, it traps.
const TRAP_UNLESS_WATCHED: &str = ".reg .pred p; setp.eq.u64 p, $0, 0; @p trap;";
const STORE: &str = "st.volatile.u32 [$0], $1;";
/// Threads that go on without this one may panic because of that, and the cause must be what is reported.
const STORE_IF_FIRST: &str = ".reg .b32 first; ld.volatile.u32 first, [$0]; setp.eq.u32 p, first, 0; \
     @p st.volatile.u32 [$0], $1; @p membar.sys;";

/// A place where a kernel can panic.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct PanicSite {
    pub file: String,
    pub line: u32,
    pub message: String,
}

impl PanicSite {
    /// What the kernel stores.
    pub fn code(&self) -> u32 {
        panic_code(BuildHasherDefault::<DefaultHasher>::default().hash_one(self))
    }
}

pub fn mark(module: &Module<'_>) {
    let (context, pointer) = (module.context, module.context.pointer());
    for function in module.functions() {
        if !function.has_attribute("noreturn") || !is_rust(function) && function.is_declaration() {
            continue;
        }
        let Some(name) = panic_name(function) else {
            // The way to a panic is inlined, so that its location arrives as a constant.
            if !function.is_declaration() {
                function.set_inlined(context, true);
            }
            continue;
        };
        let marker =
            module.declare(&format!("{MARKER}{name}"), context.void().function(&[pointer; 2]));
        let flags = ["noreturn", "nounwind", "cold", "nomerge"].map(Attribute::Flag);
        marker.add_attributes(context, Place::Function, &flags);

        let stub = module.add_function("panic", function.signature());
        let parameters = stub.parameters();
        let pick = |parameter: Option<&Value>| {
            let parameter =
                parameter.filter(|parameter| parameter.ty().kind() == TypeKind::Pointer);
            parameter.copied().unwrap_or(pointer.zero())
        };
        let message = pick(parameters.first().filter(|_| fixed_message(&name).is_none()));
        let (builder, _) = Builder::in_new_block(context, stub);
        builder.call(marker, &[message, pick(parameters.last())]);
        builder.unreachable();
        stub.set_linkage(Linkage::Internal);
        function.replace_with(stub);
        stub.set_inlined(context, true);
    }
}

/// The last part of the name, if this function that never returns is one of the library's panics.
fn panic_name(function: Value) -> Option<String> {
    let name = demangled(function);
    let path = name.split("::<").next()?;
    let is_precompiled =
        function.is_declaration() && ["core", "alloc"].iter().any(|each| is_in(path, each));
    let is_panic =
        is_precompiled || is_in(path, "core::panicking") || is_in(path, "std::panicking");
    is_panic.then(|| path.rsplit("::").next().map(str::to_owned))?
}

/// The message of a function whose first parameter is not one.
fn fixed_message(name: &str) -> Option<String> {
    Some(match name {
        "panic" | "panic_fmt" | "panic_nounwind" | "expect_failed" | "begin_panic" => return None,
        "panic_bounds_check" => "index out of bounds".to_owned(),
        "slice_index_fail" => "range out of bounds".to_owned(),
        "unwrap_failed" => "called `unwrap()` on `None` or an error".to_owned(),
        "assert_failed" | "assert_failed_inner" => "assertion failed".to_owned(),
        "panic_display" => "explicit panic".to_owned(),
        _ => match name.strip_prefix("panic_const_") {
            Some("div_by_zero") => "attempt to divide by zero".to_owned(),
            Some("rem_by_zero") => {
                "attempt to calculate the remainder with a divisor of zero".to_owned()
            }
            rest => rest.unwrap_or(name).replace('_', " "),
        },
    })
}

pub fn has_any(module: &Module<'_>) -> bool {
    module.functions().iter().any(|it| it.name().starts_with(MARKER) && !it.users().is_empty())
}

/// Lowers the markers, and returns their sites.
pub fn report(module: &Module<'_>, threads_communicate: bool) -> Result<Vec<PanicSite>, Error> {
    let context = module.context;
    let (code, word) = (context.integer(32), context.integer(64));
    let locations =
        Vec::from_iter(module.variables().into_iter().filter(|&v| location(v).is_some()));
    let marker_name = |call: Value| Some(call.callee()?.name().strip_prefix(MARKER)?.to_owned());
    let signature = context.void().function(&[word, code]);
    let store = if threads_communicate { STORE_IF_FIRST } else { STORE };
    let report =
        format!("{{ {TRAP_UNLESS_WATCHED} {store}{} exit; }}", waiting::announcement(module));
    let (assembly, mut sites) = (signature.assembly(&report, "l,r,~{memory}", true), Vec::new());
    for function in module.functions() {
        let calls =
            function.instructions().into_iter().filter_map(|call| Some((call, marker_name(call)?)));
        for (call, name) in Vec::from_iter(calls) {
            let [text, place] = [0, 1].map(|index| call.arguments()[index]);
            let message = fixed_message(&name).or_else(|| Some(message(&text.as_bytes()?)));
            let message = message.unwrap_or_else(|| "explicit panic".to_owned());
            let mut code_at = |place: Value| {
                let (file, line) =
                    location(place).unwrap_or_else(|| ("an unknown file".to_owned(), 0));
                let site = PanicSite { file, line, message: message.clone() };
                sites.push(site);
                code.constant(sites[sites.len() - 1].code().into())
            };
            // A location that came through a real call or a branch is one of the module's.
            let candidates = if place.is_constant() { &[][..] } else { &locations };
            let (block, builder) = (call.block(), Builder::before(context, call));
            let value = candidates.iter().fold(code_at(place), |rest, &candidate| {
                builder.select_equal([place, candidate], code_at(candidate), rest)
            });
            Vec::from_iter(block.instructions().skip_while(|&each| each != call))
                .into_iter()
                .rev()
                .for_each(Value::erase);
            // If sites shared one block, ptxas would keep the threads ready to meet there.
            let builder = Builder::at_end(context, block);
            builder.call_as(signature, assembly, &[builder.load(word, status(module)), value]);
            builder.unreachable();
        }
    }
    module.run("globaldce")?;
    sites.sort();
    sites.dedup();
    Ok(sites)
}

/// The variable through which the host passes the address of its status word.
fn status(module: &Module<'_>) -> Value {
    module.global(STATUS.name()).unwrap_or_else(|| {
        let word = module.context.integer(64);
        let variable = module.add_variable(STATUS.name(), word, 1);
        variable.set_initializer(Some(word.zero()));
        variable
    })
}

/// The file and line, if this is a `core::panic::Location`.
fn location(variable: Value) -> Option<(String, u32)> {
    crate::location::Location::of(variable).map(|it| (it.file, it.line))
}

/// A plain string, or the template of a `fmt::Arguments` with `{}` for each value.
fn message(bytes: &[u8]) -> String {
    let template = bytes.strip_suffix(b"\0").and_then(render);
    String::from_utf8_lossy(template.as_deref().unwrap_or(bytes)).into_owned()
}

/// The encoding is described in `library/core/src/fmt/mod.rs`.
fn render(mut template: &[u8]) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    while let Some(&head) = template.split_off_first() {
        let len = match head {
            ..0x80 => usize::from(head),
            0x80 => u16::from_le_bytes(template.split_off(..2)?.try_into().ok()?).into(),
            _ => {
                let fields =
                    [4, 2, 2, 2].into_iter().enumerate().filter(|(bit, _)| head >> bit & 1 == 1);
                template.split_off(..fields.map(|(_, size)| size).sum())?;
                text.extend(b"{}");
                continue;
            }
        };
        text.extend(template.split_off(..len)?);
    }
    Some(text)
}
