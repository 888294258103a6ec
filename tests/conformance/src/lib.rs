//! Every rounded operation in one table, and the cases that the tests run them on.

pub mod cases;
pub mod catalog;
pub mod word;
