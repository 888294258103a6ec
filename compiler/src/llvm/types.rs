//! Types. The numbers are those of the enums in `llvm-c/Core.h`.

use std::fmt;
use std::ptr::null_mut;

use super::api::Raw;
use super::{Value, take_message};

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
#[repr(transparent)]
pub struct Type(pub(super) Raw);

#[derive(Clone, Copy, PartialEq)]
pub enum TypeKind {
    Void,
    F32,
    F64,
    Integer(u32),
    Pointer,
    Other,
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

    /// How many fields it has, if it is a struct.
    pub fn field_count(self) -> Option<u32> {
        const STRUCT: i32 = 10;
        (llvm!(GetTypeKind(self.0)) == STRUCT).then(|| llvm!(GetNumContainedTypes(self.0)))
    }

    /// Whether it or any part of it, however deep, is of a kind that `test` accepts.
    pub fn holds(self, test: impl Fn(TypeKind) -> bool + Copy) -> bool {
        test(self.kind()) || self.parts().into_iter().any(|part| part.holds(test))
    }

    pub fn array(self, count: u64) -> Self {
        Self(llvm!(ArrayType2(self.0, count)))
    }

    pub fn vector(self, lanes: u32) -> Self {
        Self(llvm!(VectorType(self.0, lanes)))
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

    pub fn ones(self) -> Value {
        Value(llvm!(ConstAllOnes(self.0)))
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
