//! Comparison operators, which a policy changes only by flushing f32.

use super::method;
use super::operand::Operand;
use crate::policy::Policy;

/// What a zero or subnormal literal flushes to.
pub const ZERO: Operand = Operand::F32(0.0);

macro_rules! comparisons {
    ($($name:ident: $method:ident;)*) => {$(
        /// `native`, unless the operands are f32 and `P` flushes.
        #[inline]
        pub fn $name<P: Policy>(native: bool, a: Operand, b: Operand) -> bool {
            if const { !P::FTZ } {
                return native;
            }
            <method::$method as method::Method<2>>::apply::<P, f32, bool>([a, b]).unwrap_or(native)
        }
    )*};
}

comparisons! {
    apply_eq: eq;
    apply_ne: ne;
    apply_lt: lt;
    apply_le: le;
    apply_gt: gt;
    apply_ge: ge;
}
