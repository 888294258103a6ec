//! Values, constants, functions and variables. The numbers are those of the enums in `llvm-c/Core.h`.

use std::ptr::null_mut;

use super::api::Raw;
use super::{Block, Type, TypeKind, bytes, list, non_null, text};

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
#[repr(transparent)]
pub struct Value(pub(super) Raw);

#[derive(Clone, Copy)]
pub enum Linkage {
    External = 0,
    /// `linkonce_odr`, which the linker takes only if something refers to it.
    IfUsed = 3,
    Internal = 8,
}

/// Any value.
impl Value {
    pub fn ty(self) -> Type {
        Type(llvm!(TypeOf(self.0)))
    }

    pub fn name(self) -> String {
        let mut len = 0;
        text(llvm!(GetValueName2(self.0, &raw mut len)), len)
    }

    pub fn rename(self, name: &str) {
        llvm!(SetValueName2(self.0, name.as_ptr().cast(), name.len()));
    }

    pub fn replace_with(self, other: Self) {
        llvm!(ReplaceAllUsesWith(self.0, other.0));
    }

    /// Removes this instruction, and gives its users `result`.
    pub fn supersede(self, result: Self) {
        self.replace_with(result);
        self.erase();
    }

    /// Removes an instruction, function or variable that nothing uses.
    pub fn erase(self) {
        if self.is_function() {
            llvm!(DeleteFunction(self.0));
        } else if self.is_variable() {
            llvm!(DeleteGlobal(self.0));
        } else {
            llvm!(InstructionEraseFromParent(self.0));
        }
    }

    /// One for each use.
    pub fn users(self) -> Vec<Self> {
        let uses = list(llvm!(GetFirstUse(self.0)), |each| llvm!(GetNextUse(each)));
        uses.map(|each| Self(llvm!(GetUser(each)))).collect()
    }

    /// Of an instruction or a constant.
    pub fn operands(self) -> Vec<Self> {
        let count = llvm!(GetNumOperands(self.0)) as u32;
        (0..count)
            .filter_map(|index| non_null(llvm!(GetOperand(self.0, index))))
            .map(Self)
            .collect()
    }

    pub fn is_function(self) -> bool {
        !llvm!(IsAFunction(self.0)).is_null()
    }

    pub fn is_variable(self) -> bool {
        !llvm!(IsAGlobalVariable(self.0)).is_null()
    }

    pub fn is_instruction(self) -> bool {
        !llvm!(IsAInstruction(self.0)).is_null()
    }

    pub fn is_constant(self) -> bool {
        !llvm!(IsAConstant(self.0)).is_null()
    }

    /// The function that this is a parameter of.
    pub fn as_parameter_of(self) -> Option<Self> {
        non_null(llvm!(IsAArgument(self.0))).map(|raw| Self(llvm!(GetParamParent(raw))))
    }

    pub fn as_integer(self) -> Option<u64> {
        non_null(llvm!(IsAConstantInt(self.0))).map(|raw| llvm!(ConstIntGetZExtValue(raw)))
    }

    pub fn as_float(self) -> Option<f64> {
        non_null(llvm!(IsAConstantFP(self.0))).map(|raw| llvm!(ConstRealGetDouble(raw, &mut 0)))
    }

    /// The template, if this is inline assembly.
    pub fn as_assembly(self) -> Option<String> {
        let mut len = 0;
        let raw = non_null(llvm!(IsAInlineAsm(self.0)))?;
        Some(text(llvm!(GetInlineAsmAsmString(raw, &raw mut len)), len))
    }

    /// The contents of a constant array of bytes, or of a variable that holds one.
    pub fn as_bytes(self) -> Option<Vec<u8>> {
        let data = self.initializer().unwrap_or(self);
        let raw = non_null(llvm!(IsAConstantDataArray(data.0)))?;
        let (is_bytes, mut len) = (data.ty().parts()[0].kind() == TypeKind::Integer(8), 0);
        is_bytes.then(|| bytes(llvm!(GetAsString(raw, &raw mut len)), len))
    }

    pub fn as_struct(self) -> Option<Vec<Self>> {
        non_null(llvm!(IsAConstantStruct(self.0))).map(|_| self.operands())
    }

    /// A constant pointer in another address space.
    pub fn cast_to(self, pointer: Type) -> Self {
        Self(llvm!(ConstAddrSpaceCast(self.0, pointer.0)))
    }

    /// Of a variable.
    pub fn alignment(self) -> u32 {
        llvm!(GetAlignment(self.0))
    }

    /// Of a variable, an allocation or an access.
    pub fn set_alignment(self, bytes: u32) {
        llvm!(SetAlignment(self.0, bytes));
    }
}

/// Functions and variables.
impl Value {
    pub fn is_declaration(self) -> bool {
        llvm!(IsDeclaration(self.0)) != 0
    }

    pub fn is_internal(self) -> bool {
        const PRIVATE: i32 = 9;
        [Linkage::Internal as i32, PRIVATE].contains(&llvm!(GetLinkage(self.0)))
    }

    /// Whether rustc lets other crates refer to it.
    pub fn is_exported(self) -> bool {
        const DEFAULT_VISIBILITY: i32 = 0;
        !self.is_internal() && llvm!(GetVisibility(self.0)) == DEFAULT_VISIBILITY
    }

    pub fn set_linkage(self, linkage: Linkage) {
        llvm!(SetVisibility(self.0, 0));
        llvm!(SetLinkage(self.0, linkage as i32));
    }

    /// Forbids LLVM to merge it with another, so that it can fold a comparison of their addresses.
    pub fn keep_address_distinct(self) {
        llvm!(SetUnnamedAddress(self.0, 0));
    }

    /// Forgets where the host's linker was to put it.
    pub fn clear_section(self) {
        llvm!(SetSection(self.0, c"".as_ptr()));
        llvm!(SetComdat(self.0, null_mut()));
    }

    pub fn initializer(self) -> Option<Self> {
        non_null(llvm!(GetInitializer(non_null(llvm!(IsAGlobalVariable(self.0)))?))).map(Self)
    }

    pub fn set_initializer(self, value: Option<Self>) {
        llvm!(SetInitializer(self.0, value.map_or(null_mut(), |value| value.0)));
    }

    pub fn is_read_only(self) -> bool {
        llvm!(IsGlobalConstant(self.0)) != 0
    }

    pub fn set_read_only(self) {
        llvm!(SetGlobalConstant(self.0, 1));
    }

    /// Stops LLVM from assuming that the variable starts with its initialiser.
    pub fn set_externally_initialized(self) {
        llvm!(SetExternallyInitialized(self.0, 1));
    }

    /// Of a function or a call.
    pub fn signature(self) -> Type {
        Type(if self.is_function() {
            llvm!(GlobalGetValueType(self.0))
        } else {
            llvm!(GetCalledFunctionType(self.0))
        })
    }

    pub fn parameters(self) -> Vec<Self> {
        (0..llvm!(CountParams(self.0))).map(|index| Self(llvm!(GetParam(self.0, index)))).collect()
    }

    pub fn blocks(self) -> Vec<Block> {
        let first = llvm!(GetFirstBasicBlock(self.0));
        list(first, |block| llvm!(GetNextBasicBlock(block))).map(Block).collect()
    }

    pub fn instructions(self) -> Vec<Self> {
        self.blocks().into_iter().flat_map(Block::instructions).collect()
    }

    /// The instructions that call this function.
    pub fn calls(self) -> Vec<Self> {
        self.users().into_iter().filter(|user| user.callee() == Some(self)).collect()
    }

    pub fn make_kernel(self) {
        const PTX_KERNEL: u32 = 71;
        llvm!(SetFunctionCallConv(self.0, PTX_KERNEL));
    }

    pub fn clear_personality(self) {
        if llvm!(HasPersonalityFn(self.0)) != 0 {
            llvm!(SetPersonalityFn(self.0, null_mut()));
        }
    }
}
