//! Development tasks: `cargo xtask --help`.

mod tables;

fn main() -> anyhow::Result<()> {
    tables::run(std::env::args().any(|argument| argument == "--check"))
}
