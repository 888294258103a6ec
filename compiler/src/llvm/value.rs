//! Values, types and blocks. The numbers are those of the enums in `llvm-c/Core.h`.

use std::fmt;
use std::ptr::null_mut;

use super::api::Raw;
use super::{Context, bytes, list, non_null, take_message, text};

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
#[repr(transparent)]
pub struct Value(pub(super) Raw);

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
#[repr(transparent)]
pub struct Type(pub(super) Raw);

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub struct Block(pub(super) Raw);

#[derive(Clone, Copy, PartialEq)]
pub enum TypeKind {
    Void,
    F32,
    F64,
    Integer(u32),
    Pointer,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Opcode {
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    FloatRem,
    FloatCompare,
    FloatToInteger { is_signed: bool },
    IntegerToFloat { is_signed: bool },
    FloatNarrow,
    FloatWiden,
    Call,
    Other,
}

#[derive(Clone, Copy)]
pub enum Linkage {
    External = 0,
    /// `linkonce_odr`, which the linker takes only if something refers to it.
    IfUsed = 3,
    Internal = 8,
}

#[derive(Clone, Copy)]
pub enum Attribute<'a> {
    Flag(&'a str),
    Number(&'a str, u64),
    Typed(&'a str, Type),
    Text(&'a str, &'a str),
}

/// What an attribute is on.
#[derive(Clone, Copy)]
pub enum Place {
    Function,
    Parameter(u32),
}

impl Place {
    fn index(self) -> u32 {
        match self {
            Self::Function => u32::MAX,
            Self::Parameter(index) => index + 1,
        }
    }
}

fn attribute_kind(name: &str) -> u32 {
    llvm!(GetEnumAttributeKindForName(name.as_ptr().cast(), name.len()))
}

impl Type {
    pub fn kind(self) -> TypeKind {
        match llvm!(GetTypeKind(self.0)) {
            0 => TypeKind::Void,
            2 => TypeKind::F32,
            3 => TypeKind::F64,
            8 => TypeKind::Integer(llvm!(GetIntTypeWidth(self.0))),
            12 => TypeKind::Pointer,
            _ => TypeKind::Other,
        }
    }

    /// The types that this is made of. A function's result comes before its parameters.
    pub fn parts(self) -> Vec<Self> {
        let mut parts = vec![Self(null_mut()); llvm!(GetNumContainedTypes(self.0)) as usize];
        llvm!(GetSubtypes(self.0, parts.as_mut_ptr().cast()));
        parts
    }

    /// Whether it or any part of it, however deep, is of a kind that `test` accepts.
    pub fn holds(self, test: impl Fn(TypeKind) -> bool + Copy) -> bool {
        test(self.kind()) || self.parts().into_iter().any(|part| part.holds(test))
    }

    pub fn array(self, count: u64) -> Self {
        Self(llvm!(ArrayType2(self.0, count)))
    }

    /// The function that returns this type.
    pub fn function(self, parameters: &[Self]) -> Self {
        Self(llvm!(FunctionType(self.0, parameters.as_ptr().cast(), parameters.len() as u32, 0)))
    }

    pub fn constant(self, value: u64) -> Value {
        Value(llvm!(ConstInt(self.0, value, 0)))
    }

    pub fn constant_array(self, elements: &[Value]) -> Value {
        Value(llvm!(ConstArray2(self.0, elements.as_ptr().cast(), elements.len() as u64)))
    }

    pub fn zero(self) -> Value {
        Value(llvm!(ConstNull(self.0)))
    }

    pub fn undefined(self) -> Value {
        Value(llvm!(GetUndef(self.0)))
    }

    /// Inline assembly with this signature.
    pub fn assembly(self, template: &str, constraints: &str, has_effects: bool) -> Value {
        let [(a, a_len), (b, b_len)] =
            [template, constraints].map(|s| (s.as_ptr().cast(), s.len()));
        Value(llvm!(GetInlineAsm(self.0, a, a_len, b, b_len, has_effects.into(), 0, 0, 0)))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&take_message(llvm!(PrintTypeToString(self.0))))
    }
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

    pub fn set_linkage(self, linkage: Linkage) {
        llvm!(SetVisibility(self.0, 0));
        llvm!(SetLinkage(self.0, linkage as i32));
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

    pub fn has_attribute(self, name: &str) -> bool {
        let kind = attribute_kind(name);
        !llvm!(GetEnumAttributeAtIndex(self.0, Place::Function.index(), kind)).is_null()
    }

    /// On a function or a call.
    pub fn add_attributes(self, context: &Context, place: Place, attributes: &[Attribute<'_>]) {
        let context = context.raw;
        for &attribute in attributes {
            let raw = match attribute {
                Attribute::Flag(name) => {
                    llvm!(CreateEnumAttribute(context, attribute_kind(name), 0))
                }
                Attribute::Number(name, n) => {
                    llvm!(CreateEnumAttribute(context, attribute_kind(name), n))
                }
                Attribute::Typed(name, ty) => {
                    llvm!(CreateTypeAttribute(context, attribute_kind(name), ty.0))
                }
                Attribute::Text(key, value) => {
                    let [(a, a_len), (b, b_len)] =
                        [key, value].map(|s| (s.as_ptr().cast(), s.len() as u32));
                    llvm!(CreateStringAttribute(context, a, a_len, b, b_len))
                }
            };
            if self.is_function() {
                llvm!(AddAttributeAtIndex(self.0, place.index(), raw));
            } else {
                llvm!(AddCallSiteAttribute(self.0, place.index(), raw));
            }
        }
    }

    pub fn remove_attribute(self, name: &str) {
        let index = Place::Function.index();
        match attribute_kind(name) {
            0 => llvm!(RemoveStringAttributeAtIndex(
                self.0,
                index,
                name.as_ptr().cast(),
                name.len() as u32
            )),
            kind => llvm!(RemoveEnumAttributeAtIndex(self.0, index, kind)),
        }
    }

    /// Overrides what the source said about inlining this function, at each call too.
    pub fn set_inlined(self, context: &Context, is_inlined: bool) {
        let [add, remove] =
            if is_inlined { ["alwaysinline", "noinline"] } else { ["noinline", "alwaysinline"] };
        self.remove_attribute(remove);
        self.add_attributes(context, Place::Function, &[Attribute::Flag(add)]);
        for call in self.calls() {
            llvm!(RemoveCallSiteEnumAttribute(
                call.0,
                Place::Function.index(),
                attribute_kind(remove)
            ));
        }
    }
}

/// Instructions.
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
            5 | 45 | 67 => Opcode::Call,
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

    /// Whether a float comparison only asks if an operand is a NaN.
    pub fn is_nan_test(self) -> bool {
        const ORDERED: i32 = 7;
        const UNORDERED: i32 = 8;
        matches!(llvm!(GetFCmpPredicate(self.0)), ORDERED | UNORDERED)
    }

    /// Does nothing unless this is an atomic operation or a fence between threads.
    pub fn set_atomic_scope(self, context: &Context, scope: &str) {
        if llvm!(IsAtomic(self.0)) != 0 && llvm!(IsAtomicSingleThread(self.0)) == 0 {
            let scope = llvm!(GetSyncScopeID(context.raw, scope.as_ptr().cast(), scope.len()));
            llvm!(SetAtomicSyncScopeID(self.0, scope));
        }
    }
}
