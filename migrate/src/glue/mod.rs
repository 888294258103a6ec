//! The C with which the original program launches the Rust kernels, with no change to its source.
//!
//! `launch.c` is the same for every crate. It finds a kernel by its symbol in the table that is written here.

mod header;

pub use header::c_header;
use header::{c_name, c_string};
use itertools::Itertools;

use crate::clang::Node;
use crate::mangling::pattern;
use crate::rust::module::Module;
use crate::rust::piece::Contents;
use crate::rust::syntax::{Form, ItemId};
use crate::types::Type;
use crate::{Place, Translation};

/// The functions that `launch.c` stands in front of.
const WRAPPED: &str = "__cudaRegisterFunction __cudaRegisterVar __cudaGetKernel __cudaLaunchKernel \
    __cudaLaunchKernel_ptsz cudaLaunchKernel cudaLaunchKernel_ptsz";

/// A kernel's row in the table.
#[derive(Debug)]
pub struct Row {
    name: String,
    entry: String,
    /// A pattern for its symbol.
    symbol: String,
    /// Where it is defined, unless each file that has it has a kernel of its own.
    shared_place: Option<Place>,
    /// Each as an initialiser of `struct parameter`.
    parameters: Vec<String>,
}

impl Row {
    /// `None` for a kernel that uses an array of no known size, or a texture reference, which CUDA 12 has dropped.
    /// So it is for one that takes a start index.
    pub fn new(module: &Module, id: ItemId, definition: &Node, place: Place) -> Option<Self> {
        let size = |ty: &Type| module.types.layout(ty).map_or(0, |(size, _)| size);
        let kernel = module.function(id);
        let own = kernel.parameters.iter().map(|it| &kernel.locals[it.0]).map(|local| {
            let element = local.buffer().map_or(0, |it| size(&it.0));
            (local.form != Form::Start).then(|| format!("{{.element_bytes = {element}}}"))
        });
        let variables = module.symbols(id).into_iter().map(|id| {
            let it = module.symbol(id);
            let ([symbol, name], 1..) = (&it.link_names[..], size(&it.declared)) else {
                return None;
            };
            Some(format!(
                "{{{}, {{{}, {}}}, {}, {}}}",
                it.buffer(kernel).map_or(0, |it| size(&it.0)),
                c_string(&pattern(symbol, name)),
                // Only in a namespace does nvcc mangle the name of a variable.
                c_string(if symbol.starts_with("_ZL") { name } else { symbol }),
                size(&it.declared),
                u8::from(it.ty == it.declared),
            ))
        });
        let symbol = pattern(definition.text("mangledName"), definition.name());
        let shared_place = (!symbol.starts_with('*')).then_some(place);
        let parameters = own.chain(variables).collect::<Option<_>>()?;
        Some(Self {
            name: module.item_name(id),
            entry: module.entry_name(id),
            symbol,
            shared_place,
            parameters,
        })
    }
}

/// The paths and the texts of the glue's files, for the crate called `name`.
pub(crate) fn files(
    name: &str,
    modules: &[(&str, &Translation)],
    contents: &[Contents],
) -> Vec<(String, String)> {
    let rows = modules.iter().zip(contents).flat_map(|((module, it), contents)| {
        it.rows
            .iter()
            .map(move |row| (*module, contents.header_of(&row.name).unwrap_or(module), row))
    });
    // The linker keeps one copy of a kernel that several files have from one header.
    let rows =
        rows.unique_by(|(module, _, row)| (&row.symbol, row.shared_place.as_ref().ok_or(*module)));
    let mut table =
        "// The kernels that `launch.c` replaces. Remove a row to keep that kernel in CUDA.\n\
        static const struct translation translations[] = {\n"
            .to_owned();
    for (_, home, row) in rows {
        let parameters = match &row.parameters[..] {
            [] => "NULL".to_owned(),
            all => format!("(const struct parameter[]){{{}}}", all.join(", ")),
        };
        table += &format!(
            "    {{{}, {}, &{}, {}, {parameters}}},\n",
            c_string(&row.name),
            c_string(&row.symbol),
            c_name(&format!("{name}::{home}::{}", row.entry)),
            row.parameters.len(),
        );
    }
    let flags = WRAPPED.split_whitespace().map(|function| format!("-Xlinker --wrap={function}\n"));
    vec![
        ("glue/launch.c".to_owned(), include_str!("launch.c").to_owned()),
        ("glue/table.h".to_owned(), table + "    {.name = NULL},\n};\n"),
        ("glue/link.flags".to_owned(), flags.collect()),
    ]
}
