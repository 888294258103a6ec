//! Finds a file's kernels, even those that clang's errors have kept out of its tree.

use std::collections::HashSet;

use crate::clang::{Diagnostic, Node};
use crate::index::Index;
use crate::source::{decode, is_word};

/// The kernels that have a body, and the kernel templates that have no instance, in the source's order.
pub fn kernels<'a>(index: &Index<'a>) -> Vec<&'a Node> {
    let is_kernel = |node: &&Node| {
        node.has("CUDAGlobalAttr") && (node.body().is_some() || node.flag("isInvalid"))
    };
    let mut found: Vec<_> = index.functions.iter().copied().filter(is_kernel).collect();
    let templates = found.iter().filter_map(|kernel| index.template(kernel));
    let instantiated: HashSet<_> =
        templates.map(|template| index.first_template(template)).collect();
    found.extend(index.kernel_templates.iter().filter(|template| {
        let is_defined = template.children("FunctionDecl").next().is_some_and(|it| is_kernel(&it));
        is_defined && !instantiated.contains(&index.first_template(template))
    }));
    found.sort_by_key(|node| node.position().map(|it| (it.file, it.offset)));
    found
}

/// The name of each kernel whose heading clang could not read, and the error in it.
pub fn lost_kernels<'a>(index: &Index<'a>) -> Vec<(String, &'a Diagnostic)> {
    let known: Vec<_> = kernels(index)
        .into_iter()
        .chain(index.kernel_templates.iter().copied())
        .filter_map(Node::position)
        .collect();
    let is_end = |byte: &u8| b";{}".contains(byte);
    let mut lost = Vec::new();
    for (number, file) in index.sources.user_files() {
        for keyword in file.occurrences("__global__") {
            let (before, after) = file.all_code().split_at(keyword as usize);
            let Some(length) = after.iter().position(is_end).filter(|&at| after[at] == b'{') else {
                continue;
            };
            let heading = before.iter().rposition(is_end).map_or(0, |at| at as u32 + 1)
                ..=keyword + length as u32;
            let holds =
                |at: &crate::clang::Position| at.file == number && heading.contains(&at.offset);
            // Text that `#if` leaves out has no errors.
            let error = index.errors.iter().find(|error| holds(&error.position));
            let is_unrelated = file.code(*heading.start()..*heading.end()).contains(&b'#')
                && error.is_some_and(|it| it.position.offset < keyword);
            if let Some(error) = error.filter(|_| !is_unrelated && !known.iter().any(holds)) {
                let mut words = after[..length]
                    .split(|&byte| byte == b'(')
                    .filter_map(|part| part.trim_ascii_end().rsplit(|&byte| !is_word(byte)).next());
                lost.push((
                    decode(words.find(|word| !word.starts_with(b"__")).unwrap_or_default()),
                    error,
                ));
            }
        }
    }
    lost
}
