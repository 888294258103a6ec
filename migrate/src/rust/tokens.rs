//! Splits the Rust that this crate writes into tokens.

/// The tokens of `text`, which join to give it back. A comment, a string and a run of spaces are each one.
pub fn tokens(text: &str) -> Vec<&str> {
    tokens_and_paths(text, |_| false)
}

/// The same, but `item::<arguments>` is one token too.
pub fn tokens_and_paths(text: &str, is_item: impl Fn(&str) -> bool) -> Vec<&str> {
    let (mut all, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let rest = &text[start..];
        let mut length = first_length(rest);
        let is_free = !matches!(all.last(), Some(&"." | &"::"));
        if is_free && rest[length..].starts_with("::<") && is_item(&rest[..length]) {
            // The arguments are literals and the names of numbers.
            length = rest.find('>').map_or(length, |end| end + 1);
        }
        all.push(&rest[..length]);
        start += length;
    }
    all
}

pub fn is_literal(token: &str) -> bool {
    token.starts_with(|it: char| it.is_ascii_digit()) || matches!(token, "true" | "false")
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn first_length(text: &str) -> usize {
    let until = |start: usize, ends: &dyn Fn(char) -> bool| {
        text[start..].find(ends).map_or(text.len(), |at| start + at)
    };
    let first = text.chars().next().unwrap_or_default();
    match first {
        _ if text.starts_with("//") => until(0, &|it| it == '\n'),
        _ if text.starts_with("::") || text.starts_with("..") => 2,
        _ if first == '"' || text.starts_with("c\"") => {
            let mut end = until(0, &|it| it == '"') + 1;
            loop {
                end = until(end, &|it| it == '"' || it == '\\');
                if !text[end..].starts_with('\\') {
                    return text.len().min(end + 1);
                }
                // Only ASCII follows a backslash.
                end += 2;
            }
        }
        '0'..='9' => {
            let mut end = until(0, &|it| !is_word(it));
            for mark in ['.', '-'] {
                let rest = text[end..].strip_prefix(mark).unwrap_or_default();
                let is_inside =
                    mark == '.' || text[..end].ends_with('e') && !text.starts_with("0x");
                if is_inside && rest.starts_with(|it: char| it.is_ascii_digit()) {
                    end = until(end + 1, &|it| !is_word(it));
                }
            }
            end
        }
        '\'' => until(1, &|it| !is_word(it)),
        _ if is_word(first) => until(0, &|it| !is_word(it)),
        _ if first.is_whitespace() => until(0, &|it| !it.is_whitespace()),
        _ => first.len_utf8(),
    }
}

#[test]
fn literals_and_comments_stay_whole() {
    let text = r#"0..1.5e-7_f32.abs()-0xe-1 c"\"// 2" 'a:é::b// "3"#;
    let expected = r#"0|..|1.5e-7_f32|.|abs|(|)|-|0xe|-|1| |c"\"// 2"| |'a|:|é|::|b|// "3"#;
    assert_eq!(tokens(text).join("|"), expected);
}
