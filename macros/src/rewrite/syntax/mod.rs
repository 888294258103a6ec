//! What can be told about an expression without its types.

mod expected;
mod names;
mod numbers;
mod operators;
mod places;
mod promotion;
mod spans;
mod tokens;
mod tree;

pub use expected::*;
pub use names::*;
pub use numbers::*;
pub use operators::*;
pub use places::*;
pub use promotion::*;
pub use spans::*;
pub use tokens::*;
pub use tree::*;
