//! Every rounded operation in one table.

pub mod catalog;
pub mod word;
