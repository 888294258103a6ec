//! What analyses of data flow ask of an instruction.

use super::{Block, Type, Value, non_null};

impl Block {
    pub fn terminator(self) -> Value {
        Value(llvm!(GetBasicBlockTerminator(self.0)))
    }
}

impl Value {
    pub fn is_phi(self) -> bool {
        !llvm!(IsAPHINode(self.0)).is_null()
    }

    pub fn is_freeze(self) -> bool {
        !llvm!(IsAFreezeInst(self.0)).is_null()
    }

    pub fn is_load(self) -> bool {
        !llvm!(IsALoadInst(self.0)).is_null()
    }

    pub fn is_store(self) -> bool {
        !llvm!(IsAStoreInst(self.0)).is_null()
    }

    pub fn is_bit_cast(self) -> bool {
        !llvm!(IsABitCastInst(self.0)).is_null()
    }

    /// The field that this takes from its operand, if it is an `extractvalue`.
    pub fn extracted_field(self) -> Option<u32> {
        let indices = llvm!(GetIndices(non_null(llvm!(IsAExtractValueInst(self.0)))?));
        // SAFETY: the instruction owns the list, which has at least one index.
        Some(unsafe { *indices })
    }

    pub fn is_alloca(self) -> bool {
        !llvm!(IsAAllocaInst(self.0)).is_null()
    }

    /// The type that an `alloca` makes room for.
    pub fn allocated_type(self) -> Type {
        Type(llvm!(GetAllocatedType(self.0)))
    }

    pub fn is_return(self) -> bool {
        !llvm!(IsAReturnInst(self.0)).is_null()
    }

    /// Whether this is an instruction that adds its other operands to its first: `add` or `getelementptr`.
    pub fn is_sum(self) -> bool {
        self.is_instruction() && matches!(llvm!(GetInstructionOpcode(self.0)), 8 | 29)
    }

    /// Whether this instruction is an atomic operation or a fence.
    pub fn is_atomic(self) -> bool {
        llvm!(IsAtomic(self.0)) != 0
    }

    pub fn is_volatile_load(self) -> bool {
        self.is_load() && llvm!(GetVolatile(self.0)) != 0
    }

    /// Of a load.
    pub fn set_volatile(self) {
        llvm!(SetVolatile(self.0, 1));
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(self) -> impl Iterator<Item = (Self, Block)> {
        let block = move |index| Block(llvm!(GetIncomingBlock(self.0, index)));
        self.operands().into_iter().zip((0..).map(block))
    }
}
