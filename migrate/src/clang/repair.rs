//! Respells what nvcc or Windows accepts and clang does not. No token moves to another offset or
//! line, so clang's positions hold for the file as the user has it.

use super::tokens::ASM_KEYWORDS;
use crate::source::SourceFile;

/// The text with its repairs, if it needs any.
pub fn repaired(file: &SourceFile) -> Option<Vec<u8>> {
    let (code, mut text) = (file.all_code(), file.bytes().to_vec());
    for start in file.occurrences("include").map(|at| at as usize) {
        let name = code[start + "include".len()..].trim_ascii_start();
        if code[..start].trim_ascii_end().ends_with(b"#") && matches!(name, [b'"' | b'<', ..]) {
            let from = code.len() - name.len() + 1;
            let path = (from..code.len()).take_while(|&at| !b"\">\r\n".contains(&code[at]));
            path.filter(|&at| code[at] == b'\\').for_each(|at| text[at] = b'/');
        }
    }
    // Formatters that do not know CUDA write `kernel << <blocks, threads >> > (..)`.
    for start in memchr::memchr_iter(b'<', code) {
        let is_operator = || code[..start].trim_ascii_end().ends_with(b"operator");
        let Some(end) = triple(code, start, b'<') else { continue };
        if is_operator() || file.is_in_literal(start as u32) {
            continue;
        }
        let statement = (end..code.len()).take_while(|&at| code[at] != b';');
        let mut closers = statement.filter_map(|at| Some(at..triple(code, at, b'>')?));
        let closer = closers.find(|it| code[it.end..].trim_ascii_start().starts_with(b"("));
        for chevrons in [Some(start..end), closer].into_iter().flatten() {
            // The sort is stable, so the spaces and line breaks follow in their order.
            text[chevrons].sort_by_key(|byte| !b"<>".contains(byte));
        }
    }
    // clang takes no `alignas` after `__shared__`, but it takes C's spelling, which `cuda.h` has as this macro.
    for start in file.occurrences("alignas").map(|at| at as usize) {
        let before = code[..start].trim_ascii_end();
        if ["__shared__", "__device__", "__constant__"]
            .iter()
            .any(|it| before.ends_with(it.as_bytes()))
        {
            text[start..][..7].copy_from_slice(b"__Align");
        }
    }
    // To clang, `%l` in `%laneid` would modify an operand.
    for start in ASM_KEYWORDS.iter().flat_map(|word| file.occurrences(word)) {
        let is_literal = |at: usize| file.is_in_literal(at as u32);
        let statement = (start as usize..code.len() - 1)
            .take_while(|&at| !b":);".contains(&code[at]) || is_literal(at));
        for at in statement.filter(|_| !is_literal(start as usize)) {
            if code[at] == b'%' && code[at - 1] != b'%' && code[at + 1].is_ascii_alphabetic() {
                text[at] = b'#';
            }
        }
    }
    (text != file.bytes()).then_some(text)
}

/// The end of three `chevron`s that begin at `start`, with any space between them.
fn triple(code: &[u8], start: usize, chevron: u8) -> Option<usize> {
    let first = code[start..].strip_prefix(&[chevron])?;
    let rest =
        (0..2).try_fold(first, |rest, _| rest.trim_ascii_start().strip_prefix(&[chevron]))?;
    Some(code.len() - rest.len())
}
