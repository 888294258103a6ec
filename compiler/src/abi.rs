//! Entries: what `#[kernel]` exports, and the C signature that the PTX gets.
//!
//! The exported function takes an array of pointers, one to each argument, so the host's calling
//! convention cannot leak into the entry. `runtime/src/host/argument.rs` is the other end.

use gpu_math_protocol::signature::{self, Abi, Kind, MAX_PARAMETER_BYTES};
use gpu_math_protocol::symbol;
use gpu_math_protocol::symbols::KernelName;

use crate::llvm::{Attribute, Builder, Module, Place, Type, Value};
use crate::{Error, Violation};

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

/// The attribute of an entry that bounds the size of a block, and so its registers.
pub const MAX_THREADS: &str = "nvvm.maxntid";

/// The size and alignment of a parameter's value, or of its elements.
pub type Layout = (u32, u32);

type Signature = signature::Signature<Vec<Abi>>;

impl Entry {
    pub(crate) fn all_in(module: &Module<'_>) -> Vec<Self> {
        let mut entries = Vec::from_iter(module.functions().into_iter().filter_map(Self::of));
        entries.sort();
        entries
    }

    pub(crate) fn of(function: Value) -> Option<Self> {
        let symbol = function.name();
        let KernelName { module, attribute, entry } = KernelName::of(&symbol)?;
        Some(Self { module: module.into(), attribute: attribute.into(), name: entry.into() })
    }

    /// Whether both are one kernel. A crate's own build and its users' name its attributes differently.
    pub fn is_same(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|entry| entry.attribute.rsplit('.').next());
        (&self.module, &self.name, own) == (&other.module, &other.name, others)
    }

    fn symbol_name(&self, prefix: &str) -> String {
        let name =
            KernelName { module: &self.module, attribute: &self.attribute, entry: &self.name };
        format!("{prefix}{name}")
    }

    pub(crate) fn symbol(&self, prefix: &str, module: &Module<'_>) -> Value {
        module.global(&self.symbol_name(prefix)).expect("the macro exports it")
    }

    /// Declares [`Self::symbols`] of another crate's entry. Linking gives them their types.
    pub(crate) fn declare(&self, module: &Module<'_>) {
        let [function, signature] = self.symbol_names();
        module.declare(&function, module.context.void().function(&[]));
        module.add_variable(&signature, module.context.bytes(0), 0);
    }

    /// The names of [`Self::symbols`].
    pub(crate) fn symbol_names(&self) -> [String; 2] {
        [symbol!(kernel), symbol!(signature)].map(|prefix| self.symbol_name(prefix))
    }

    pub(crate) fn function(&self, module: &Module<'_>) -> Value {
        self.symbol(symbol!(kernel), module)
    }

    /// Its function and its signature.
    pub(crate) fn symbols(&self, module: &Module<'_>) -> [Value; 2] {
        [symbol!(kernel), symbol!(signature)].map(|prefix| self.symbol(prefix, module))
    }

    fn signature(&self, module: &Module<'_>) -> Result<Signature, Error> {
        let variable = self.symbol(symbol!(signature), module);
        // With no parameters and no bounds, LLVM holds it as plain zeros.
        let zeros = |value: Value| vec![0; module.context.size_of(value.ty()) as usize];
        let bytes =
            variable.as_bytes().or_else(|| variable.initializer().map(zeros)).unwrap_or_default();
        Signature::decode(&bytes)
            .map_err(|fault| Error::Signature { kernel: self.to_string(), fault })
    }

    pub(crate) fn layouts(&self, module: &Module<'_>) -> Result<Vec<Layout>, Error> {
        Ok(self.signature(module)?.parameters.iter().map(|abi| (abi.size, abi.align)).collect())
    }

    /// Whether it has `min_blocks`, which limits its registers.
    pub(crate) fn has_register_limit(&self, module: &Module<'_>) -> Result<bool, Error> {
        Ok(self.signature(module)?.min_blocks != 0)
    }

    /// Whether it is unsafe and has no `Disjoint`, as translated CUDA C is. In such code a thread
    /// often returns before a barrier, which the hardware allows.
    pub(crate) fn follows_cuda(&self, module: &Module<'_>) -> Result<bool, Error> {
        Ok(self.signature(module)?.is_unsafe != 0 && !self.has_disjoint(module)?)
    }

    pub(crate) fn has_disjoint(&self, module: &Module<'_>) -> Result<bool, Error> {
        let parameters = self.signature(module)?.parameters;
        Ok(parameters.iter().any(|abi| matches!(abi.kind, Kind::Disjoint | Kind::Matrix)))
    }

    /// A GPU has little room for a kernel's parameters.
    pub(crate) fn check_size(&self, module: &Module<'_>) -> Result<Option<Violation>, Error> {
        let parameters = self.signature(module)?.parameters;
        let total = parameters.iter().fold(0u64, |end, abi| match abi.kind {
            Kind::Value => end.next_multiple_of(abi.align.into()) + u64::from(abi.size),
            _ => end.next_multiple_of(8) + 8 * abi.words() as u64,
        });
        Ok((total > MAX_PARAMETER_BYTES).then(|| {
            let problem =
                format!("the parameters of `{self}` take {total} bytes, and a GPU allows {MAX_PARAMETER_BYTES}");
            Violation::new(
                Some(self.attribute.clone()),
                Vec::new(),
                problem,
                "pass the large value in a buffer".to_owned(),
            )
        }))
    }

    /// Replaces the exported function with the PTX entry.
    pub(crate) fn define(&self, module: &Module<'_>) -> Result<(), Error> {
        let context = module.context;
        let exported = self.function(module);
        let Signature { max_threads, min_blocks, parameters, .. } = self.signature(module)?;
        let words = Vec::from_iter(parameters.iter().map(|&abi| words(module, abi)));
        let types = Vec::from_iter(words.iter().flatten().map(|(ty, _)| *ty));
        // A kernel may share its name with a C function that it calls.
        module.global(&self.name).inspect(|other| other.rename(&format!("{}.other", self.name)));
        let entry = module.add_function(&self.name, context.void().function(&types));
        entry.make_kernel();
        for (index, (_, attributes)) in words.iter().flatten().enumerate() {
            entry.add_attributes(context, Place::Parameter(index as u32), attributes);
        }
        for (key, bound) in [(MAX_THREADS, max_threads), ("nvvm.minctasm", min_blocks)] {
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
        let addresses = parameters.iter().zip(&words).map(|(Abi { kind, size, align }, words)| {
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
        Ok(())
    }
}

impl std::fmt::Display for Entry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}::{}", self.module, self.name)
    }
}

fn is_scalar((size, align): Layout) -> bool {
    size == align && size <= 8
}

/// The entry's parameters for one of the kernel's.
fn words(
    module: &Module<'_>,
    Abi { kind, size, align }: Abi,
) -> Vec<(Type, Vec<Attribute<'static>>)> {
    let context = module.context;
    // As for a Rust slice. Without these, iterators test for null and some loads go byte by byte.
    let pointer = |flags: &[&'static str]| -> (Type, Vec<_>) {
        let flags = flags.iter().chain(&["nonnull", "noundef"]).copied().map(Attribute::Flag);
        (context.pointer(), flags.chain([Attribute::Number("align", align.into())]).collect())
    };
    let count = (context.integer(64), Vec::new());
    match kind {
        Kind::Value if size == 0 => Vec::new(),
        Kind::Value if is_scalar((size, align)) => vec![(context.integer(8 * size), Vec::new())],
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
