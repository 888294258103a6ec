//! Turns what only a CPU has into portable code, so that a dependency works with its default features.
//!
//! `core::arch` writes most of its functions as ordinary vector operations. The rest call an
//! `llvm.x86.*` intrinsic, and each of those becomes scalar operations on its lanes. They give what the
//! instruction does in Intel's manual, so native code for the CPU still agrees with them. An intrinsic
//! with no translation stays, and `lower/unsupported.rs` refuses it if a kernel can reach it.

mod detection;
mod floats;
mod integers;
mod shuffles;

pub use detection::fold_detection;

use crate::llvm::{Binary, Builder, Cast, Comparison, Module, Type, Value};

/// The instruction sets that we translate. AVX-512 reuses their names with other operands.
const SETS: [&str; 8] = ["sse", "sse2", "sse3", "ssse3", "sse41", "sse42", "avx", "avx2"];

/// A 256-bit instruction mostly does to each half of a register what the 128-bit one does.
const HALF_BITS: u32 = 128;

/// The lanes of a result, or `None` if the instruction has no translation.
type Lanes = Option<Vec<Value>>;

pub fn translate_intrinsics(module: &Module<'_>) {
    for intrinsic in module.functions().into_iter().filter(|function| function.is_declaration()) {
        let symbol = intrinsic.name();
        let Some(name) = instruction_name(&symbol) else { continue };
        for call in intrinsic.calls() {
            // These only help the processor to switch between SSE and AVX code.
            if matches!(name, "vzeroupper" | "vzeroall") {
                call.erase();
                continue;
            }
            let build = Builder::before(module.context, call);
            let site = Site { module, build, operands: call.arguments(), result: call.ty() };
            let families = [floats::translate, integers::translate, shuffles::translate];
            if let Some(lanes) = families.iter().find_map(|translate| translate(&site, name)) {
                call.replace_with(site.build.join_lanes(module.context, site.result, &lanes));
                call.erase();
            }
        }
    }
}

/// Whether this intrinsic gives an estimate, whose bits differ between processors.
pub fn is_estimate(symbol: &str) -> bool {
    const ESTIMATES: [&str; 4] = [".rcp", ".rsqrt", ".frecpe", ".frsqrte"];
    symbol.starts_with("llvm.") && ESTIMATES.iter().any(|name| symbol.contains(name))
}

/// `min.ps` for both `llvm.x86.sse.min.ps` and `llvm.x86.avx.min.ps.256`.
fn instruction_name(symbol: &str) -> Option<&str> {
    let (set, name) = symbol.strip_prefix("llvm.x86.")?.split_once('.')?;
    if set == "vcvtps2ph" {
        return Some(set);
    }
    SETS.contains(&set).then(|| name.trim_end_matches(".128").trim_end_matches(".256"))
}

/// One call of an intrinsic. What is built goes before it, and has its source location.
struct Site<'a> {
    module: &'a Module<'a>,
    build: Builder,
    operands: Vec<Value>,
    result: Type,
}

impl Site<'_> {
    fn lanes(&self, operand: usize) -> Vec<Value> {
        self.build.lanes(self.module.context, self.operands[operand])
    }

    /// The lanes of the first two operands, side by side.
    fn pairs(&self) -> impl Iterator<Item = (Value, Value)> + use<> {
        self.lanes(0).into_iter().zip(self.lanes(1))
    }

    /// The last operand, which the instruction holds as a constant.
    fn immediate(&self) -> Option<u64> {
        self.operands.last()?.as_integer()
    }

    fn integer(&self, bits: u32) -> Type {
        self.module.context.integer(bits)
    }

    fn bits_in(&self, ty: Type) -> u32 {
        self.module.context.size_of(ty) as u32 * 8
    }

    /// How many lanes of the first operand make 128 bits.
    fn lanes_in_half(&self) -> usize {
        (HALF_BITS / self.bits_in(self.operands[0].ty().lane())) as usize
    }

    fn with_constant(&self, operation: Binary, value: Value, constant: u64) -> Value {
        self.build.binary(operation, value, value.ty().constant(constant))
    }

    /// Whether the top bit of an integer or a float is set.
    fn has_sign(&self, value: Value) -> Value {
        let ty = self.integer(self.bits_in(value.ty()));
        self.build.compare(
            Comparison::SignedLess,
            self.build.cast(Cast::Bits, value, ty),
            ty.zero(),
        )
    }

    fn reduce(&self, operation: Binary, values: impl IntoIterator<Item = Value>) -> Value {
        let combine = |left, right| self.build.binary(operation, left, right);
        values.into_iter().reduce(combine).expect("a vector has lanes")
    }
}
