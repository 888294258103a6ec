//! Drafts `verify.toml`.

use itertools::Itertools;
use toml::Value;

use super::Original;
use super::interface::{Content, Interface, Number, Part};

/// Integers start as this, so that four sizes multiplied still fit in a buffer.
const SIZE: usize = 32;
const LENGTH: usize = SIZE.pow(4);

const HEADER: &str = "\
# The launches that `cargo run --release --example verify` makes. The values are guesses: set them
# so that each kernel gets valid input. A kernel may have several launches.
#
# An argument is a number, or has a `range` for random values, without its upper end. A pointer
# also has the `length` of its buffer, in elements.
";

pub fn draft(originals: &[Original], flags: Vec<String>) -> String {
    let mut text = format!(
        "{HEADER}\nnvcc_flags = {}\ntimeout_seconds = 10\n\n\
         # To use your own build of a file, write `module = \"path/to/file.cubin\"` here.\n[cubins]\n",
        Value::from(flags),
    );
    for original in originals {
        for kernel in &original.kernels {
            text += &launch(&format!("{}::{}", original.module, kernel.name), kernel);
        }
    }
    text
}

fn launch(path: &str, kernel: &Interface) -> String {
    let parameters = match &kernel.parameters {
        Ok(parameters) => parameters,
        Err(reason) => {
            return format!("\n# {path} cannot be checked: {}.\n", reason.escape_debug());
        }
    };
    let side = kernel.max_threads.map_or(16, u32::isqrt);
    let (blocks, threads) = match kernel.is_two_dimensional {
        true => ([2, 2, 1], [side, side, 1]),
        false => ([2, 1, 1], [kernel.max_threads.unwrap_or(64), 1, 1]),
    };
    let shared_bytes = if kernel.has_dynamic_shared { 32 << 10 } else { 0 };
    let parts = parameters.iter().flat_map(|it| &it.parts).unique_by(|part| &part.name);
    let sizes =
        parts.clone().filter(|it| matches!(it.content, Content::Number(Number::Integer { .. })));
    // With few sizes, they can be large enough to give both blocks work.
    let size = if sizes.count() <= 2 && !kernel.is_two_dimensional { 4 * SIZE } else { SIZE };
    format!(
        "\n[[launch]]\nkernel = {}\nblocks = {blocks:?}\nthreads = {threads:?}\nshared_bytes = {shared_bytes}\n[launch.arguments]\n{}",
        Value::from(path),
        parts.map(|part| argument(part, size)).join(""),
    )
}

fn argument(part: &Part, size: usize) -> String {
    let value = match &part.content {
        Content::Number(Number::Bool) => "1".to_owned(),
        Content::Number(Number::Integer { .. }) => size.to_string(),
        Content::Number(Number::Float { .. }) => "{ range = [0.5, 2.0] }".to_owned(),
        Content::Buffer { numbers, length, .. } => {
            let are_floats = numbers.iter().all(|(_, it)| matches!(it, Number::Float { .. }));
            let range = if are_floats { "[-1.0, 2.0]".to_owned() } else { format!("[0, {SIZE}]") };
            let length = length.is_none().then(|| format!("length = {LENGTH}, "));
            format!("{{ {}range = {range} }}", length.unwrap_or_default())
        }
    };
    let is_bare = !part.name.is_empty() && part.name.bytes().all(crate::source::is_word);
    let key = if is_bare { part.name.clone() } else { Value::from(&*part.name).to_string() };
    format!("{key} = {value}\n")
}
