//! Instructions and blocks. The numbers are those of the enums in `llvm-c/Core.h`.

use super::api::Raw;
use super::{Context, Value, list};

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub struct Block(pub(super) Raw);

#[derive(Clone, Copy, PartialEq)]
pub enum Opcode {
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    FloatRem,
    FloatNegate,
    FloatCompare,
    FloatToInteger {
        is_signed: bool,
    },
    IntegerToFloat {
        is_signed: bool,
    },
    FloatNarrow,
    FloatWiden,
    Multiply,
    Subtract,
    ShiftRight {
        is_signed: bool,
    },
    And,
    /// `or` or `xor`.
    MergeBits,
    ZeroExtend,
    Call,
    Load,
    /// An address computed from another.
    Offset,
    /// A `phi` or a `select`.
    Choice,
    Other,
}

impl Block {
    pub fn instructions(self) -> impl Iterator<Item = Value> {
        list(llvm!(GetFirstInstruction(self.0)), |i| llvm!(GetNextInstruction(i))).map(Value)
    }

    pub fn successors(self) -> impl Iterator<Item = Self> {
        let last = llvm!(GetBasicBlockTerminator(self.0));
        (0..llvm!(GetNumSuccessors(last))).map(move |index| Self(llvm!(GetSuccessor(last, index))))
    }

    pub fn move_to(self, function: Value) {
        llvm!(RemoveBasicBlockFromParent(self.0));
        llvm!(AppendExistingBasicBlock(function.0, self.0));
    }
}

impl Value {
    pub fn opcode(self) -> Opcode {
        match llvm!(GetInstructionOpcode(self.0)) {
            9 => Opcode::FloatAdd,
            11 => Opcode::FloatSub,
            13 => Opcode::FloatMul,
            16 => Opcode::FloatDiv,
            19 => Opcode::FloatRem,
            code @ (33 | 34) => Opcode::FloatToInteger { is_signed: code == 34 },
            code @ (35 | 36) => Opcode::IntegerToFloat { is_signed: code == 36 },
            37 => Opcode::FloatNarrow,
            38 => Opcode::FloatWiden,
            43 => Opcode::FloatCompare,
            66 => Opcode::FloatNegate,
            5 | 45 | 67 => Opcode::Call,
            12 => Opcode::Multiply,
            10 => Opcode::Subtract,
            code @ (21 | 22) => Opcode::ShiftRight { is_signed: code == 22 },
            23 => Opcode::And,
            24 | 25 => Opcode::MergeBits,
            31 => Opcode::ZeroExtend,
            27 => Opcode::Load,
            29 => Opcode::Offset,
            44 | 46 => Opcode::Choice,
            _ => Opcode::Other,
        }
    }

    pub fn block(self) -> Block {
        Block(llvm!(GetInstructionParent(self.0)))
    }

    pub fn function(self) -> Self {
        Self(llvm!(GetBasicBlockParent(self.block().0)))
    }

    /// What this calls, if it is a call.
    pub fn callee(self) -> Option<Self> {
        (self.opcode() == Opcode::Call).then(|| Self(llvm!(GetCalledValue(self.0))))
    }

    /// Of a call, whose last operand it is.
    pub fn set_callee(self, callee: Self) {
        self.set_operand(llvm!(GetNumOperands(self.0)) as usize - 1, callee);
    }

    pub fn is_indirect_call(self) -> bool {
        self.callee().is_some_and(|callee| !callee.is_function() && callee.as_assembly().is_none())
    }

    /// A call's arguments, or another instruction's operands.
    pub fn arguments(self) -> Vec<Self> {
        let mut operands = self.operands();
        if self.opcode() == Opcode::Call {
            operands.truncate(llvm!(GetNumArgOperands(self.0)) as usize);
        }
        operands
    }

    pub fn set_operand(self, index: usize, value: Self) {
        llvm!(SetOperand(self.0, index as u32, value.0));
    }

    /// Whether a load is of memory that never changes, as rustc marks one from a vtable.
    pub fn is_invariant_load(self) -> bool {
        // A fixed kind, from `FixedMetadataKinds.def`.
        const INVARIANT_LOAD: u32 = 6;
        !llvm!(GetMetadata(self.0, INVARIANT_LOAD)).is_null()
    }

    pub fn copy_loop_hints(self, from: Self) {
        // A fixed kind, from `FixedMetadataKinds.def`.
        const LOOP: u32 = 18;
        llvm!(SetMetadata(self.0, LOOP, llvm!(GetMetadata(from.0, LOOP))));
    }

    /// Whether a float comparison only asks if an operand is a NaN.
    pub fn is_nan_test(self) -> bool {
        const ORDERED: i32 = 7;
        const UNORDERED: i32 = 8;
        matches!(llvm!(GetFCmpPredicate(self.0)), ORDERED | UNORDERED)
    }

    /// Whether fast-math flags let LLVM change this instruction's result.
    ///
    /// A call whose only flag is `nsz` does not count. That is how rustc writes `min` and `max`,
    /// which may give either zero even without the flag.
    pub fn has_fast_math(self) -> bool {
        const NO_SIGNED_ZEROS: u32 = 1 << 3;
        llvm!(CanValueUseFastMathFlags(self.0)) != 0
            && match llvm!(GetFastMathFlags(self.0)) {
                0 => false,
                NO_SIGNED_ZEROS => self.opcode() != Opcode::Call,
                _ => true,
            }
    }

    /// Does nothing unless this is an atomic operation or a fence between threads.
    pub fn set_atomic_scope(self, context: &Context, scope: &str) {
        if llvm!(IsAtomic(self.0)) != 0 && llvm!(IsAtomicSingleThread(self.0)) == 0 {
            let scope = llvm!(GetSyncScopeID(context.raw, scope.as_ptr().cast(), scope.len()));
            llvm!(SetAtomicSyncScopeID(self.0, scope));
        }
    }
}
