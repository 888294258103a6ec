//! How Rust code names a GPU instruction.
//!
//! A call to the undefined symbol `ptx:add.rz.f32` becomes that instruction, as inline assembly,
//! so no LLVM pass can lose or reinterpret its suffixes. `gpu_math.llvm.NAME` becomes the LLVM
//! intrinsic, for operations that round to nearest, which LLVM may then fold.

/// Calls a pure function that the compiler defines, in the family `pure` or `llvm` of `symbol!`.
macro_rules! builtin {
    ($family:ident [$($name:expr),+] ($($operand:ident: $type:ty),*) -> $result:ty) => {{
        // SAFETY: the compiler defines the symbol as a pure operation on these types.
        unsafe extern "C" {
            #[link_name = concat!(gpu_math_protocol::symbol!($family), $($name),+)]
            safe fn builtin($($operand: $type),*) -> $result;
        }
        builtin($($operand),*)
    }};
}

/// An instruction whose `.ftz` suffix, if `$flush` holds, goes between `$head` and `$tail`.
macro_rules! flushing {
    ($flush:expr, [$($head:expr),+] [$($tail:expr),+] $($signature:tt)+) => {
        if const { $flush } {
            builtin!(pure [$($head),+, ".ftz", $($tail),+] $($signature)+)
        } else {
            builtin!(pure [$($head),+, $($tail),+] $($signature)+)
        }
    };
}

/// An instruction with the rounding suffix of `$policy`, followed by `$integer` (`"i"` or `""`).
macro_rules! rounded {
    ($policy:ty, $flush:expr, $opcode:literal $integer:literal $($rest:tt)+) => {{
        use $crate::policy::Rounding::{Down, Nearest, TowardZero, Up};
        match const { <$policy>::ROUNDING } {
            Nearest => flushing!($flush, [$opcode, ".rn", $integer] $($rest)+),
            TowardZero => flushing!($flush, [$opcode, ".rz", $integer] $($rest)+),
            Up => flushing!($flush, [$opcode, ".rp", $integer] $($rest)+),
            Down => flushing!($flush, [$opcode, ".rm", $integer] $($rest)+),
        }
    }};
}
