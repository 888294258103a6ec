//! The Rust that a translation consists of, and how it is written out.

mod body;
mod expression;
mod function;
mod generics;
mod instances;
pub mod module;
pub mod names;
pub mod piece;
mod record;
pub mod syntax;
mod tokens;

pub use body::comment;
pub use record::{argument_names, brief_name, is_plain};
