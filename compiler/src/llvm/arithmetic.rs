//! Building arithmetic, and taking vectors apart. The numbers are those of the enums in `llvm-c/Core.h`.

use super::builder::UNNAMED;
use super::{Builder, Context, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Add = 8,
    FloatAdd = 9,
    Sub = 10,
    Mul = 12,
    FloatMul = 13,
    ShiftLeft = 20,
    ShiftRight = 21,
    ShiftRightSigned = 22,
    And = 23,
    Or = 24,
    Xor = 25,
}

#[derive(Clone, Copy)]
pub enum Cast {
    Truncate = 30,
    ZeroExtend = 31,
    SignExtend = 32,
    FloatToSigned = 34,
    FloatNarrow = 37,
    Bits = 41,
}

/// Of integers.
#[derive(Clone, Copy)]
pub enum Comparison {
    Equal = 32,
    Unequal = 33,
    UnsignedLess = 36,
    SignedLess = 40,
}

/// The relations between two floats for which a comparison holds, as a set of bits.
#[derive(Clone, Copy)]
pub struct Relations(i32);

impl Relations {
    pub const EQUAL: Self = Self(1);
    pub const GREATER: Self = Self(2);
    pub const LESS: Self = Self(4);
    pub const UNORDERED: Self = Self(8);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn complement(self) -> Self {
        Self(self.0 ^ 15)
    }

    /// With the other answer for a NaN.
    pub const fn toggle_unordered(self) -> Self {
        Self(self.0 ^ Self::UNORDERED.0)
    }
}

impl Context {
    pub fn half(&self) -> Type {
        Type(llvm!(HalfTypeInContext(self.raw)))
    }
}

impl Type {
    /// How many lanes it has, if it is a vector.
    pub fn lane_count(self) -> Option<u32> {
        const VECTOR: i32 = 13;
        (llvm!(GetTypeKind(self.0)) == VECTOR).then(|| llvm!(GetVectorSize(self.0)))
    }

    /// The type of a vector's lanes. Any other type is its own.
    pub fn lane(self) -> Self {
        self.lane_count().map_or(self, |_| self.parts()[0])
    }

    pub fn constant_float(self, value: f64) -> Value {
        Value(llvm!(ConstReal(self.0, value)))
    }
}

impl Builder {
    pub fn binary(&self, operation: Binary, left: Value, right: Value) -> Value {
        Value(llvm!(BuildBinOp(self.0, operation as i32, left.0, right.0, UNNAMED)))
    }

    pub fn cast(&self, cast: Cast, value: Value, ty: Type) -> Value {
        Value(llvm!(BuildCast(self.0, cast as i32, value.0, ty.0, UNNAMED)))
    }

    pub fn compare(&self, comparison: Comparison, left: Value, right: Value) -> Value {
        Value(llvm!(BuildICmp(self.0, comparison as i32, left.0, right.0, UNNAMED)))
    }

    pub fn compare_floats(&self, relations: Relations, left: Value, right: Value) -> Value {
        Value(llvm!(BuildFCmp(self.0, relations.0, left.0, right.0, UNNAMED)))
    }

    pub fn select(&self, condition: Value, if_true: Value, if_false: Value) -> Value {
        Value(llvm!(BuildSelect(self.0, condition.0, if_true.0, if_false.0, UNNAMED)))
    }

    pub fn lane_at(&self, vector: Value, index: Value) -> Value {
        Value(llvm!(BuildExtractElement(self.0, vector.0, index.0, UNNAMED)))
    }

    /// A scalar is its own only lane.
    pub fn lanes(&self, context: &Context, value: Value) -> Vec<Value> {
        let Some(count) = value.ty().lane_count() else { return vec![value] };
        let indices = (0..count).map(|index| context.integer(32).constant(index.into()));
        indices.map(|index| self.lane_at(value, index)).collect()
    }

    /// The value of type `ty` that starts with these lanes. Any others are zero.
    pub fn join_lanes(&self, context: &Context, ty: Type, lanes: &[Value]) -> Value {
        if ty.lane_count().is_none() {
            return lanes[0];
        }
        lanes.iter().zip(0..).fold(ty.zero(), |vector, (lane, index)| {
            let index = context.integer(32).constant(index);
            Value(llvm!(BuildInsertElement(self.0, vector.0, lane.0, index.0, UNNAMED)))
        })
    }
}
