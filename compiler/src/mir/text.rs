//! Splits paths, types and operands as rustc prints them, in MIR and in demangled symbols.

/// Stands for `<impl at FILE:LINE:COLUMN: LINE:COLUMN>`, which names no type.
pub const IMPL: &str = "<impl at ";

/// The offsets in `text` that lie outside every bracket and quotation.
fn top_level(text: &str) -> impl Iterator<Item = usize> {
    let (bytes, mut depth, mut next) = (text.as_bytes(), 0, 0);
    std::iter::from_fn(move || {
        while next < bytes.len() {
            let (offset, was_outside) = (next, depth <= 0);
            next += 1;
            match bytes[offset] {
                b'<' if bytes[offset..].starts_with(IMPL.as_bytes()) => {
                    next = text[offset..].find(">::").map_or(bytes.len(), |end| offset + end + 1);
                }
                b'(' | b'[' | b'{' | b'<' => depth += 1,
                b'>' if offset > 0 && bytes[offset - 1] == b'-' => {}
                b')' | b']' | b'}' | b'>' => depth -= 1,
                // Any other apostrophe starts a lifetime.
                b'\'' if !bytes[..offset].ends_with(b"const ") => {}
                quote @ (b'"' | b'\'') => {
                    while next < bytes.len() && bytes[next] != quote {
                        next += if bytes[next] == b'\\' { 2 } else { 1 };
                    }
                    next += 1;
                }
                _ => {}
            }
            if was_outside {
                return Some(offset);
            }
        }
        None
    })
}

/// Like `str::split_once`, at a separator that is outside every bracket.
pub fn split_once<'t>(text: &'t str, separator: &str) -> Option<(&'t str, &'t str)> {
    let is_there = |offset: &usize| text.as_bytes()[*offset..].starts_with(separator.as_bytes());
    top_level(text).find(is_there).map(|at| (&text[..at], &text[at + separator.len()..]))
}

pub fn split<'t>(mut text: &'t str, separator: &str) -> Vec<&'t str> {
    let mut parts = Vec::new();
    while let Some((part, rest)) = split_once(text, separator) {
        parts.push(part);
        text = rest;
    }
    parts.extend((!text.is_empty()).then_some(text));
    parts
}

/// The names in a path, without generic arguments. `<Vec<T> as Clone>::clone` has `Vec` and `clone`.
pub fn segments(path: &str) -> Vec<&str> {
    let names = split(path, "::").into_iter().enumerate().filter_map(|(index, segment)| {
        match segment.strip_prefix('<') {
            None => segment.split('<').next(),
            Some(_) if segment.starts_with(IMPL) => Some(segment),
            Some(inner) if inner.starts_with("impl ") => Some(head(&inner["impl ".len()..])),
            Some(inner) if index == 0 => Some(head(inner)),
            Some(_) => None,
        }
    });
    names.collect()
}

/// The name of a type without its module or arguments: `Vec` for `std::vec::Vec<f32>`.
pub fn head(ty: &str) -> &str {
    let path = ty.split(['<', '>', ' ', '(', '[']).next().unwrap_or(ty);
    path.rsplit("::").next().unwrap_or(path)
}

/// The path, type or literal that `text` starts with.
pub fn first_item(text: &str) -> &str {
    let is_end = |offset: &usize| b", ;>)]".contains(&text.as_bytes()[*offset]);
    &text[..top_level(text).find(is_end).unwrap_or(text.len())]
}

/// Each type that a path or a type is built from, however deep.
pub fn types_in(text: &str) -> Vec<&str> {
    let starts = text.match_indices(['<', '(', '[', '&', ' ']).map(|(offset, _)| offset + 1);
    starts.map(|start| first_item(&text[start..])).filter(|ty| ty.contains("::")).collect()
}

#[test]
fn brackets_and_quotations_hide_separators() {
    let operands = r#"const "a, (b", const '(', move _1, F::<fn(u8, &'a u8) -> u8, T>"#;
    assert_eq!(
        split(operands, ", "),
        [r#"const "a, (b""#, "const '('", "move _1", "F::<fn(u8, &'a u8) -> u8, T>"]
    );
    assert_eq!(segments("<m::V<f32> as ops::Add<u8>>::add::<u8>"), ["V", "add"]);
    assert_eq!(segments("core::f32::<impl f32>::abs"), ["core", "f32", "f32", "abs"]);
    assert_eq!(
        segments("m::<impl at (é).rs:1:2: 3:4>::f"),
        ["m", "<impl at (é).rs:1:2: 3:4>", "f"]
    );
    assert_eq!(
        types_in("leave::<a::Map<&a::f<u8>, (<u8 as a::T>::g,)>>"),
        [
            "a::Map<&a::f<u8>, (<u8 as a::T>::g,)>",
            "&a::f<u8>",
            "a::f<u8>",
            "(<u8 as a::T>::g,)",
            "<u8 as a::T>::g",
            "a::T"
        ]
    );
}
