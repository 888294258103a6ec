//! Writes the random programs that have no annotation.

#[path = "../generator/mod.rs"]
mod generator;

fn main() {
    generator::write(generator::Crate::Unannotated);
}
