//! Respells what nvcc or Windows accepts and clang does not. No token moves to another line, so the
//! lines in messages hold for the file as the user has it.

use super::tokens::ASM_KEYWORDS;
use crate::source::{SourceFile, is_word};

/// The text with its repairs, if it needs any.
pub fn repaired(file: &SourceFile) -> Option<Vec<u8>> {
    let mut text = file.bytes().to_vec();
    straighten_includes(file, &mut text);
    join_chevrons(file, &mut text);
    respell_alignas(file, &mut text);
    hide_special_registers(file, &mut text);
    let mut insertions = Vec::from_iter(template_keywords(file).chain(alignment_values(file)));
    insertions.sort_unstable();
    for (at, words) in insertions.into_iter().rev() {
        text.splice(at..at, words.bytes());
    }
    (text != file.bytes()).then_some(text)
}

fn straighten_includes(file: &SourceFile, text: &mut [u8]) {
    let code = file.all_code();
    for start in file.occurrences("include").map(|at| at as usize) {
        let name = code[start + "include".len()..].trim_ascii_start();
        if code[..start].trim_ascii_end().ends_with(b"#") && matches!(name, [b'"' | b'<', ..]) {
            let from = code.len() - name.len() + 1;
            let path = (from..code.len()).take_while(|&at| !b"\">\r\n".contains(&code[at]));
            path.filter(|&at| code[at] == b'\\').for_each(|at| text[at] = b'/');
        }
    }
}

/// Formatters that do not know CUDA write `kernel << <blocks, threads >> > (..)`.
fn join_chevrons(file: &SourceFile, text: &mut [u8]) {
    let code = file.all_code();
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
}

/// The end of three `chevron`s that begin at `start`, with any space between them.
fn triple(code: &[u8], start: usize, chevron: u8) -> Option<usize> {
    let first = code[start..].strip_prefix(&[chevron])?;
    let rest =
        (0..2).try_fold(first, |rest, _| rest.trim_ascii_start().strip_prefix(&[chevron]))?;
    Some(code.len() - rest.len())
}

/// clang takes no `alignas` after `__shared__`, but it takes C's spelling, which `alignment.h` has as this macro.
fn respell_alignas(file: &SourceFile, text: &mut [u8]) {
    for start in file.occurrences("alignas").map(|at| at as usize) {
        let before = file.all_code()[..start].trim_ascii_end();
        if ["__shared__", "__device__", "__constant__"]
            .iter()
            .any(|it| before.ends_with(it.as_bytes()))
        {
            text[start..][..7].copy_from_slice(b"__Align");
        }
    }
}

/// To clang, `%l` in `%laneid` would modify an operand.
fn hide_special_registers(file: &SourceFile, text: &mut [u8]) {
    let code = file.all_code();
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
}

/// clang's tree lacks the type in `alignas(T)`. `alignment.h` turns a type or a number into a number.
fn alignment_values(file: &SourceFile) -> impl Iterator<Item = (usize, &'static str)> {
    let code = file.all_code();
    let around_name = move |start: u32| {
        let inside = code[start as usize + "alignas".len()..].trim_ascii_start();
        let inside = inside.strip_prefix(b"(")?.trim_ascii_start();
        let length = inside.iter().position(|&it| !is_word(it) && !b": ".contains(&it))?;
        let from = code.len() - inside.len();
        (inside[length] == b')' && !inside[0].is_ascii_digit() && !file.is_in_literal(start))
            .then_some([(from, "__alignment<"), (from + length, ">()")])
    };
    file.occurrences("alignas").filter_map(around_name).flatten()
}

/// nvcc reads `Traits<T>::cast<4>(x)` as a call. C++ reads two comparisons, unless `template` comes
/// before `cast`. That keyword does no harm before the name of any member template.
fn template_keywords(file: &SourceFile) -> impl Iterator<Item = (usize, &'static str)> {
    let code = file.all_code();
    let word_start = |end: usize| code[..end].iter().rposition(|&it| !is_word(it)).map(|at| at + 1);
    let before_name = move |open: usize| {
        let start = word_start(open).filter(|&at| at < open && code[at].is_ascii_alphabetic())?;
        let is_member = match &code[..start] {
            [.., b'.'] | [.., b'-', b'>'] | [.., b'>', b':', b':'] => true,
            // The name of a template's parameter starts with a capital, and a namespace's seldom does.
            [.., b':', b':'] => code[word_start(start - 2)?].is_ascii_uppercase(),
            _ => false,
        };
        let is_declaration = || {
            let statement = code[..start].rsplit(|it| b";{}".contains(it)).next();
            statement.unwrap_or_default().split(|&it| !is_word(it)).any(|it| it == b"template")
        };
        let is_wanted = is_member
            && &code[start..open] != b"operator"
            && is_call_with_arguments(&code[open..])
            && !is_declaration()
            && !file.is_in_literal(start as u32);
        is_wanted.then_some((start, "template "))
    };
    memchr::memchr_iter(b'<', code).filter_map(before_name)
}

/// Whether `code` starts with `<..>(`, and has nothing in the brackets that suggests comparisons.
fn is_call_with_arguments(code: &[u8]) -> bool {
    let (mut angles, mut parentheses) = (0, 0);
    for (at, byte) in code.iter().enumerate() {
        match byte {
            b'<' if at == 1 => return false,
            b'<' => angles += 1,
            b'>' if angles == 1 => {
                return parentheses == 0 && code[at + 1..].trim_ascii_start().starts_with(b"(");
            }
            b'>' => angles -= 1,
            b'(' => parentheses += 1,
            b')' if parentheses > 0 => parentheses -= 1,
            _ if b");{}&|?=^".contains(byte) => return false,
            _ => {}
        }
    }
    false
}
