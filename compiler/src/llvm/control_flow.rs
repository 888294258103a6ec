//! Moving instructions, and changing the edges between blocks.

use super::builder::UNNAMED;
use super::{Block, Builder, Context, Type, Value};

impl Block {
    /// Moves `instruction` to the end of this block. It keeps its source location.
    pub fn append(self, context: &Context, instruction: Value) {
        llvm!(InstructionRemoveFromParent(instruction.0));
        llvm!(InsertIntoBuilder(Builder::at_end(context, self).0, instruction.0));
    }

    pub fn phis(self) -> Vec<Value> {
        self.instructions().take_while(|it| it.is_phi()).collect()
    }

    /// LLVM's C API cannot change the blocks of a phi, so this replaces each one, in order.
    pub fn rebuild_phis(self, context: &Context, mut change: impl FnMut(&mut Vec<(Value, Self)>)) {
        for phi in self.phis() {
            let mut incoming = Vec::from_iter(phi.incoming());
            change(&mut incoming);
            phi.supersede(Builder::before(context, phi).phi(phi.ty(), &incoming));
        }
    }

    /// One for each edge.
    pub fn predecessors(self) -> Vec<Self> {
        let users = Value(llvm!(BasicBlockAsValue(self.0))).users();
        users.into_iter().filter(|it| it.is_instruction()).map(Value::block).collect()
    }
}

impl Builder {
    pub fn phi(&self, ty: Type, incoming: &[(Value, Block)]) -> Value {
        let phi = Value(llvm!(BuildPhi(self.0, ty.0, UNNAMED)));
        incoming.iter().for_each(|&(value, block)| phi.add_incoming(value, block));
        phi
    }

    pub fn branch(&self, condition: Value, if_true: Block, if_false: Block) {
        llvm!(BuildCondBr(self.0, condition.0, if_true.0, if_false.0));
    }

    /// A copy of `instruction` with other [arguments](Value::arguments), which may be poison.
    pub fn repeat_on(&self, instruction: Value, arguments: &[Value]) -> Value {
        let copy = self.repeat(instruction);
        arguments.iter().enumerate().for_each(|(index, &value)| copy.set_operand(index, value));
        if copy.callee().is_some() {
            copy.allow_poison();
        }
        copy
    }
}

impl Value {
    /// Of a phi.
    pub fn add_incoming(self, value: Self, block: Block) {
        llvm!(AddIncoming(self.0, &raw const value.0, &raw const block.0, 1));
    }

    /// What this terminator tests, if it is a branch that goes one of two ways.
    pub fn condition(self) -> Option<Self> {
        // A `switch` with one case has two ways too, but LLVM leaves none that tests one bit.
        let is_branch = llvm!(GetNumSuccessors(self.0)) == 2
            && self.operands()[0].ty().kind() == super::TypeKind::Integer(1);
        is_branch.then(|| self.operands()[0])
    }

    pub fn set_successor(self, index: usize, block: Block) {
        llvm!(SetSuccessor(self.0, index as u32, block.0));
    }

    /// Whether this instruction writes no memory, and is no exchange with other threads.
    pub fn is_pure(self) -> bool {
        const NO_MEMORY: u64 = 0;
        if self.callee().is_some() {
            return self.call_attribute("memory") == Some(NO_MEMORY)
                && self.call_attribute("convergent").is_none();
        }
        !(self.is_store() || self.is_atomic() || self.is_volatile_load() || self.is_alloca())
    }

    /// Whether this instruction may run on any operands, with no effect but its result.
    pub fn is_speculatable(self) -> bool {
        // `udiv`, `sdiv`, `urem` and `srem`.
        let divides = matches!(llvm!(GetInstructionOpcode(self.0)), 14 | 15 | 17 | 18);
        match self.callee() {
            Some(_) => self.call_attribute("speculatable").is_some(),
            None => self.is_pure() && !self.is_load() && !divides,
        }
    }
}
