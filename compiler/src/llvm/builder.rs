//! Adding instructions.

use std::ffi::c_char;

use super::api::Raw;
use super::{Block, Comparison, Context, Type, TypeKind, Value};

pub(super) const UNNAMED: *const c_char = c"".as_ptr();

pub struct Builder(pub(super) Raw);

impl Builder {
    /// Adds a block to the end of `function`, and builds there.
    pub fn in_new_block(context: &Context, function: Value) -> (Self, Block) {
        let block = llvm!(AppendBasicBlockInContext(context.raw, function.0, UNNAMED));
        (Self::at_end(context, Block(block)), Block(block))
    }

    pub fn at_end(context: &Context, block: Block) -> Self {
        let builder = Self(llvm!(CreateBuilderInContext(context.raw)));
        llvm!(PositionBuilderAtEnd(builder.0, block.0));
        builder
    }

    /// What it builds has the source location of `instruction`.
    pub fn before(context: &Context, instruction: Value) -> Self {
        let builder = Self(llvm!(CreateBuilderInContext(context.raw)));
        llvm!(PositionBuilderBefore(builder.0, instruction.0));
        builder
    }

    /// Replaces `instruction` with a call, on the same operands, of the function for its signature.
    pub fn replace(context: &Context, instruction: Value, function: impl FnOnce(Type) -> Value) {
        let arguments = instruction.arguments();
        let signature =
            instruction.ty().function(&Vec::from_iter(arguments.iter().map(|each| each.ty())));
        instruction
            .supersede(Self::before(context, instruction).call(function(signature), &arguments));
    }

    pub fn call(&self, function: Value, arguments: &[Value]) -> Value {
        self.call_as(function.signature(), function, arguments)
    }

    pub fn call_as(&self, signature: Type, callee: Value, arguments: &[Value]) -> Value {
        let (start, count) = (arguments.as_ptr().cast(), arguments.len() as u32);
        Value(llvm!(BuildCall2(self.0, signature.0, callee.0, start, count, UNNAMED)))
    }

    /// A local array that holds `values`, each in a slot of type `slot`.
    pub fn spill(&self, context: &Context, slot: Type, values: &[Value]) -> Value {
        let array = Value(llvm!(BuildAlloca(self.0, slot.array(values.len() as u64).0, UNNAMED)));
        for (index, value) in values.iter().enumerate() {
            self.store(*value, self.element(context, slot, array, index as u64));
        }
        array
    }

    /// The address of an element of an array of `ty`.
    pub fn element(&self, context: &Context, ty: Type, array: Value, index: u64) -> Value {
        let index = context.integer(64).constant(index);
        Value(llvm!(BuildInBoundsGEP2(self.0, ty.0, array.0, &raw const index.0, 1, UNNAMED)))
    }

    /// The bytes that a chain of `getelementptr` adds to its first pointer.
    pub fn offset_of(&self, context: &Context, chain: &[Value]) -> Value {
        const NO_UNSIGNED_WRAP: u32 = 1 << 2;
        let address = chain.iter().fold(context.pointer().zero(), |base, step| {
            let copy = Value(llvm!(InstructionClone(step.0)));
            copy.set_operand(0, base);
            // No offset from null is in bounds.
            llvm!(GEPSetNoWrapFlags(copy.0, llvm!(GEPGetNoWrapFlags(step.0)) & NO_UNSIGNED_WRAP));
            llvm!(InsertIntoBuilder(self.0, copy.0));
            copy
        });
        Value(llvm!(BuildPtrToInt(self.0, address.0, context.integer(64).0, UNNAMED)))
    }

    pub fn load(&self, ty: Type, pointer: Value) -> Value {
        Value(llvm!(BuildLoad2(self.0, ty.0, pointer.0, UNNAMED)))
    }

    pub fn store(&self, value: Value, pointer: Value) {
        llvm!(BuildStore(self.0, value.0, pointer.0));
    }

    pub fn freeze(&self, value: Value) -> Value {
        Value(llvm!(BuildFreeze(self.0, value.0, UNNAMED)))
    }

    /// `if left == right { equal } else { unequal }`.
    pub fn select_equal(&self, [left, right]: [Value; 2], equal: Value, unequal: Value) -> Value {
        self.select(self.compare(Comparison::Equal, left, right), equal, unequal)
    }

    pub fn jump(&self, block: Block) {
        llvm!(BuildBr(self.0, block.0));
    }

    /// Returns `result`, or nothing if it is void.
    pub fn finish(&self, result: Value) {
        if result.ty().kind() == TypeKind::Void {
            llvm!(BuildRetVoid(self.0));
        } else {
            llvm!(BuildRet(self.0, result.0));
        }
    }

    /// The operation of the binary `instruction` on its operands, with none of its flags.
    pub fn repeat_binary(&self, instruction: Value) -> Value {
        let (opcode, operands) =
            (llvm!(GetInstructionOpcode(instruction.0)), instruction.operands());
        Value(llvm!(BuildBinOp(self.0, opcode, operands[0].0, operands[1].0, UNNAMED)))
    }

    /// A copy of `instruction`.
    pub fn repeat(&self, instruction: Value) -> Value {
        let copy = Value(llvm!(InstructionClone(instruction.0)));
        llvm!(InsertIntoBuilder(self.0, copy.0));
        copy
    }

    /// The fields of a struct. Any other value is its own only field.
    pub fn fields(&self, value: Value) -> Vec<Value> {
        let Some(count) = value.ty().field_count() else { return vec![value] };
        (0..count).map(|it| Value(llvm!(BuildExtractValue(self.0, value.0, it, UNNAMED)))).collect()
    }

    /// The value of type `ty` whose [fields](Self::fields) are the first of these.
    pub fn join_fields(&self, ty: Type, fields: &[Value]) -> Value {
        let Some(count) = ty.field_count() else { return fields[0] };
        fields.iter().zip(0..count).fold(ty.undefined(), |whole, (field, index)| {
            Value(llvm!(BuildInsertValue(self.0, whole.0, field.0, index, UNNAMED)))
        })
    }

    pub fn unreachable(&self) {
        llvm!(BuildUnreachable(self.0));
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        llvm!(DisposeBuilder(self.0));
    }
}
