//! Kernels translated from CUDA C++.

// The names, the variables and the raw pointers are those of the CUDA code.
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals, unsafe_op_in_unsafe_fn)]
#![allow(unreachable_code, unused_assignments, unused_comparisons, unused_mut, unused_variables)]
// As in C++, code that would overflow or index out of bounds is an error only if it runs.
#![allow(arithmetic_overflow, unconditional_panic)]

pub mod assembly;
pub mod checked;
pub mod common;
pub mod containers;
pub mod control;
pub mod cuda_library;
pub mod dialects;
pub mod lanes;
pub mod libraries;
pub mod loud;
pub mod modern;
pub mod narrow;
pub mod numbers;
pub mod objects;
pub mod order;
pub mod pointers;
pub mod program;
pub mod quiet;
pub mod templates;
pub mod threads;
