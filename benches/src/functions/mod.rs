//! The library's functions: those whose rows in its list say where they are `timed`.

pub mod cpu;
pub mod double;
#[cfg(feature = "f32-functions")]
pub mod single;
mod subjects;
