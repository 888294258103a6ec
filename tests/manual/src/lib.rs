//! The Rust blocks of the README and of every page under `docs/`, as doctests.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
