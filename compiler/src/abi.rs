//! Entries: what `#[kernel]` exports, and the C signature that the PTX gets.
//!
//! The exported function takes an array of pointers, one to each argument, so the host's calling
//! convention cannot leak into the entry. `runtime/src/host/argument.rs` is the other end.

use crate::Violation;
use crate::llvm::{Attribute, Builder, Module, Place, Type, Value};

const FUNCTION: &str = "gpu_math.kernel ";
const SIGNATURE: &str = "gpu_math.signature ";

/// One kernel, or one instance of a generic kernel.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Entry {
    /// The Rust module that holds it.
    pub module: String,
    /// Its name in the PTX.
    pub name: String,
    /// Names its `#[kernel]` attribute.
    pub(crate) attribute: String,
}

/// The size and alignment of a parameter's value, or of its elements.
pub type Layout = (u32, u32);

enum Kind {
    Value,
    Pointer,
    Slice,
    Disjoint,
    Matrix,
    Scatter,
}

struct Signature {
    max_threads: u32,
    min_blocks: u32,
    is_unsafe: bool,
    parameters: Vec<(Kind, Layout)>,
}

impl Entry {
    pub(crate) fn all_in(module: &Module<'_>) -> Vec<Self> {
        let mut entries = Vec::from_iter(module.functions().into_iter().filter_map(Self::of));
        entries.sort();
        entries
    }

    fn of(function: Value) -> Option<Self> {
        let symbol = function.name();
        let mut words = symbol.strip_prefix(FUNCTION)?.split(' ').map(str::to_owned);
        Some(Self { module: words.next()?, attribute: words.next()?, name: words.next()? })
    }

    fn symbol(&self, prefix: &str, module: &Module<'_>) -> Value {
        let Self { module: path, attribute, name } = self;
        module.global(&format!("{prefix}{path} {attribute} {name}")).expect("the macro exports it")
    }

    pub(crate) fn function(&self, module: &Module<'_>) -> Value {
        self.symbol(FUNCTION, module)
    }

    /// Its function and its signature.
    pub(crate) fn symbols(&self, module: &Module<'_>) -> [Value; 2] {
        [FUNCTION, SIGNATURE].map(|prefix| self.symbol(prefix, module))
    }

    pub(crate) fn layouts(&self, module: &Module<'_>) -> Vec<Layout> {
        let signature = Signature::read(self.symbols(module)[1]);
        signature.parameters.into_iter().map(|(_, layout)| layout).collect()
    }

    /// Whether it is unsafe and has no `Disjoint`, as translated CUDA C is. In such code a thread
    /// often returns before a barrier, which the hardware allows.
    pub(crate) fn follows_cuda(&self, module: &Module<'_>) -> bool {
        let Signature { is_unsafe, parameters, .. } = Signature::read(self.symbols(module)[1]);
        is_unsafe
            && !parameters.iter().any(|(kind, _)| matches!(kind, Kind::Disjoint | Kind::Matrix))
    }

    /// A GPU has little room for a kernel's parameters.
    pub(crate) fn check_size(&self, module: &Module<'_>) -> Option<Violation> {
        const LIMIT: u64 = 4352;
        let parameters = Signature::read(self.symbols(module)[1]).parameters;
        let total = parameters.iter().fold(0u64, |end, (kind, layout)| match kind {
            Kind::Value => end.next_multiple_of(layout.1.into()) + u64::from(layout.0),
            _ => end.next_multiple_of(8) + 8 * words(module, kind, *layout).len() as u64,
        });
        (total > LIMIT).then(|| {
            let problem =
                format!("the parameters of `{self}` take {total} bytes, and a GPU allows {LIMIT}");
            Violation::new(
                Some(self.attribute.clone()),
                Vec::new(),
                problem,
                "pass the large value in a buffer".to_owned(),
            )
        })
    }

    /// Replaces the exported function with the PTX entry.
    pub(crate) fn define(&self, module: &Module<'_>) -> Value {
        let context = module.context;
        let [exported, signature] = self.symbols(module);
        let Signature { max_threads, min_blocks, parameters, .. } = Signature::read(signature);
        let words =
            Vec::from_iter(parameters.iter().map(|(kind, layout)| words(module, kind, *layout)));
        let types = Vec::from_iter(words.iter().flatten().map(|(ty, _)| *ty));
        // A kernel may share its name with a C function that it calls.
        module.global(&self.name).inspect(|other| other.rename(&format!("{}.other", self.name)));
        let entry = module.add_function(&self.name, context.void().function(&types));
        entry.make_kernel();
        for (index, (_, attributes)) in words.iter().flatten().enumerate() {
            entry.add_attributes(context, Place::Parameter(index as u32), attributes);
        }
        for (key, bound) in [("nvvm.maxntid", max_threads), ("nvvm.minctasm", min_blocks)] {
            if bound != 0 {
                entry.add_attributes(
                    context,
                    Place::Function,
                    &[Attribute::Text(key, &bound.to_string())],
                );
            }
        }

        let (builder, _) = Builder::in_new_block(context, entry);
        let (word, mut rest) = (context.integer(64), entry.parameters().into_iter());
        let addresses = parameters.iter().zip(&words).map(|((kind, (size, align)), words)| {
            let mut values = Vec::from_iter(rest.by_ref().take(words.len()));
            match kind {
                Kind::Value if *size == 0 => context.pointer().undefined(),
                Kind::Value if !is_scalar((*size, *align)) => values[0],
                Kind::Value | Kind::Pointer => builder.spill(context, values[0].ty(), &values),
                _ => {
                    values.resize(3, word.constant(1));
                    builder.spill(context, word, &values)
                }
            }
        });
        let arguments = builder.spill(context, context.pointer(), &Vec::from_iter(addresses));
        // The body moves, where a call would do, so that the entry has its source locations.
        exported.parameters()[0].replace_with(arguments);
        builder.jump(exported.blocks()[0]);
        exported.blocks().into_iter().for_each(|block| block.move_to(entry));
        exported.move_debug_info_to(entry);
        entry
    }
}

impl std::fmt::Display for Entry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}::{}", self.module, self.name)
    }
}

impl Signature {
    fn read(variable: Value) -> Self {
        // With no parameters and no bounds, LLVM holds it as plain zeros.
        let bytes = variable.as_bytes().unwrap_or_else(|| vec![0; 12]);
        let numbers = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let parameters = numbers[3..].as_chunks().0.iter().map(|&[kind, size, align]| {
            let kind = match kind {
                0 => Kind::Value,
                1 => Kind::Pointer,
                2 => Kind::Slice,
                3 => Kind::Disjoint,
                4 => Kind::Matrix,
                _ => Kind::Scatter,
            };
            (kind, (size, align))
        });
        Self {
            max_threads: numbers[0],
            min_blocks: numbers[1],
            is_unsafe: numbers[2] != 0,
            parameters: parameters.collect(),
        }
    }
}

fn is_scalar((size, align): Layout) -> bool {
    size == align && size <= 8
}

/// The entry's parameters for one of the kernel's.
fn words(module: &Module<'_>, kind: &Kind, layout: Layout) -> Vec<(Type, Vec<Attribute<'static>>)> {
    let (context, (size, align)) = (module.context, layout);
    // As for a Rust slice. Without these, iterators test for null and some loads go byte by byte.
    let pointer = |flags: &[&'static str]| -> (Type, Vec<_>) {
        let flags = flags.iter().chain(&["nonnull", "noundef"]).copied().map(Attribute::Flag);
        (context.pointer(), flags.chain([Attribute::Number("align", align.into())]).collect())
    };
    let count = (context.integer(64), Vec::new());
    match kind {
        Kind::Value if size == 0 => Vec::new(),
        Kind::Value if is_scalar(layout) => vec![(context.integer(8 * size), Vec::new())],
        Kind::Value => {
            // With these flags LLVM reads the parameter in place, and no thread copies it.
            let (ty, mut attributes) = pointer(&["noalias", "readonly"]);
            attributes.push(Attribute::Typed("byval", context.bytes(size.into())));
            vec![(ty, attributes)]
        }
        Kind::Pointer => vec![(context.pointer(), Vec::new())],
        // Unoptimised Rust says nothing about aliasing, and these two give `ld.global.nc`.
        Kind::Slice => vec![pointer(&["noalias", "readonly"]), count],
        Kind::Disjoint => vec![pointer(&["noalias"]), count],
        Kind::Matrix => vec![pointer(&["noalias"]), count.clone(), count],
        Kind::Scatter => vec![pointer(&[]), count],
    }
}
