//! The symbols by which the device build's Rust code and the compiler speak to each other.

/// A symbol, or the start of a family of them, as a literal that `link_name` and `export_name` take.
#[macro_export]
macro_rules! symbol {
    // Starts each symbol that is not an instruction or libdevice's. No C or Rust name can start so.
    (ours) => {
        "gpu_math."
    };

    // What `#[kernel]` exports. A `KernelName` follows.
    (kernel) => {
        "gpu_math.kernel "
    };
    (signature) => {
        "gpu_math.signature "
    };
    (handle) => {
        "gpu_math.handle "
    };

    // What the launcher of a `#[kernel(on_demand)]` calls in place of a launch.
    (demand) => {
        "gpu_math.demand"
    };

    // The functions behind the audit's markers, and the one that a refused method calls.
    (scope) => {
        "gpu_math.scope"
    };
    (enter) => {
        "gpu_math.enter"
    };
    (leave) => {
        "gpu_math.leave"
    };
    (open) => {
        "gpu_math.open"
    };
    (close) => {
        "gpu_math.close"
    };
    (refused) => {
        "gpu_math.refused"
    };

    // What the runtime defines in place of the host's libraries. All but `memcmp` end in `f32` or `f64`.
    (builtin) => {
        "gpu_math.builtin."
    };
    (remainder) => {
        "gpu_math.builtin.rem."
    };
    (from_i128) => {
        "gpu_math.builtin.from_i128."
    };
    (from_u128) => {
        "gpu_math.builtin.from_u128."
    };
    (to_i128) => {
        "gpu_math.builtin.to_i128."
    };
    (to_u128) => {
        "gpu_math.builtin.to_u128."
    };
    (memcmp) => {
        "gpu_math.builtin.memcmp"
    };

    // In the CPU build: a function that replaces the Rust function whose path follows, and a call
    // that becomes a constant.
    (stand_in) => {
        "gpu_math.builtin.stand_in "
    };
    (may_wait) => {
        "gpu_math.may_wait"
    };

    // In the CPU build: a call that names a vector form of its caller, and one that becomes a constant.
    (vector_form) => {
        "gpu_math.vector_form"
    };
    (is_in_vector) => {
        "gpu_math.is_in_vector"
    };

    // Starts each function that the compiler generates to replace a plain operation.
    (instance) => {
        "gpu_math.instance."
    };

    // For the stability check: starts the wrapper of an operation, and gives the address of its settings.
    (perturbed) => {
        "gpu_math.perturbed."
    };
    (control) => {
        "gpu_math.control"
    };

    // PTX follows: with no effects, or with leave to wait for other threads and touch any memory.
    (pure) => {
        "ptx:"
    };
    (effectful) => {
        "ptx!"
    };
    // The name of an LLVM intrinsic follows, without its `llvm.`.
    (llvm) => {
        "gpu_math.llvm."
    };
    // Starts each function of libdevice, and goes before that in the copy that flushes.
    (libdevice) => {
        "__nv_"
    };
    (flushing) => {
        "gpu_math.ftz."
    };

    // Calls that the compiler replaces. A type follows `read`, and a number of bits `freeze`.
    (architecture) => {
        "gpu_math.architecture"
    };
    (shared) => {
        "gpu_math.shared"
    };
    (dynamic_shared) => {
        "gpu_math.dynamic_shared"
    };
    (read) => {
        "gpu_math.read."
    };
    (freeze) => {
        "gpu_math.freeze."
    };
    (meeting) => {
        "gpu_math.meeting"
    };
    (checks_meetings) => {
        "gpu_math.checks_meetings"
    };
    (inline_math) => {
        "gpu_math.inline_math"
    };

    // An instruction that gives 0, and the operand that a launch may turn into 1.
    (is_covered) => {
        concat!($crate::symbol!(pure), "mov.u32 $0, ", $crate::symbol!(is_covered_operand), ";")
    };
    (is_covered_operand) => {
        "0 /* is_covered */"
    };

    // The same two for whether the GPU runs f64 at about half the rate of f32.
    (has_fast_f64) => {
        concat!($crate::symbol!(pure), "mov.u32 $0, ", $crate::symbol!(has_fast_f64_operand), ";")
    };
    (has_fast_f64_operand) => {
        "0 /* has_fast_f64 */"
    };

    // The f64 tensor instruction, which a rounding suffix follows, and the same two for whether a
    // launch has turned it on.
    (mma) => {
        "gpu_math.mma."
    };
    (has_mma) => {
        concat!($crate::symbol!(pure), "mov.u32 $0, ", $crate::symbol!(has_mma_operand), ";")
    };
    (has_mma_operand) => {
        "0 /* has_mma */"
    };
}

/// Whether this symbol is of one of the families of [`symbol!`].
pub fn is_reserved(symbol: &str) -> bool {
    let starts = [symbol!(ours), symbol!(pure), symbol!(effectful), symbol!(libdevice)];
    starts.iter().any(|start| symbol.starts_with(start))
}

/// The entry of an instance that `instances!` makes: `scale<Ftz<Rd>, 4>` gives `scale_Ftz_Rd_4`.
#[cfg(feature = "build")]
pub fn instance_name(instance: &str) -> String {
    let words = instance.split(|c: char| !c.is_alphanumeric() && c != '_');
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_")
}

/// The pieces of a type's name, with only the last name of each path.
pub fn without_modules(name: &str) -> impl Iterator<Item = &str> {
    let paths = name.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    paths.filter_map(|path| path.rsplit("::").next())
}

/// What follows `symbol!(kernel)`, `symbol!(signature)` and `symbol!(handle)`. It displays as it is spelt there.
pub struct KernelName<'a> {
    /// The path of the kernel's Rust module.
    pub module: &'a str,
    /// Names its `#[kernel]` attribute.
    pub attribute: &'a str,
    /// Its name in the PTX.
    pub entry: &'a str,
}

impl<'a> KernelName<'a> {
    /// That of this symbol, if it is a kernel's function.
    pub fn of(symbol: &'a str) -> Option<Self> {
        let mut words = symbol.strip_prefix(symbol!(kernel))?.split(' ');
        Some(Self { module: words.next()?, attribute: words.next()?, entry: words.next()? })
    }
}

impl core::fmt::Display for KernelName<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(formatter, "{} {} {}", self.module, self.attribute, self.entry)
    }
}
