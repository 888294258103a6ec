//! The user's code after preprocessing. It shows what `#if` has chosen and what macros expand to,
//! also where an error keeps code out of the syntax tree.

use std::ops::RangeInclusive;
use std::path::Path;
use std::rc::Rc;

use crate::source::is_word;

pub const ASM_KEYWORDS: [&str; 3] = ["asm", "__asm", "__asm__"];

/// A word, a number, a literal, or one character of punctuation.
#[derive(Clone, Debug)]
pub struct Token {
    pub text: Box<str>,
    pub file: Rc<str>,
    /// For the tokens of a macro, the line on which its use begins.
    pub line: usize,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_asm(&self) -> bool {
        ASM_KEYWORDS.contains(&&*self.text)
    }

    pub fn is_word(&self) -> bool {
        self.text.bytes().all(is_word)
    }
}

/// Reads the output of `clang -E`, without what comes from files in `builtin_folder`.
pub fn read(output: &str, builtin_folder: &Path) -> Vec<Token> {
    let (mut tokens, mut file, mut line) = (Vec::new(), None::<Rc<str>>, 0);
    for text in output.lines() {
        if let Some((number, name)) = line_marker(text) {
            let is_users = !Path::new(&name).starts_with(builtin_folder) && !name.starts_with('<');
            (file, line) = (is_users.then(|| name.into()), number);
            continue;
        }
        if let Some(file) = file.as_ref().filter(|_| !text.trim_start().starts_with('#')) {
            let token = |text: &str| Token { text: text.into(), file: file.clone(), line };
            tokens.extend(split(text).map(token));
        }
        line += 1;
    }
    tokens
}

/// Reads `# 12 "name" flags`.
fn line_marker(text: &str) -> Option<(usize, String)> {
    let (number, rest) = text.strip_prefix("# ")?.split_once(' ')?;
    let name = unescape(rest.strip_prefix('"')?.rsplit_once('"')?.0);
    Some((number.parse().ok()?, String::from_utf8_lossy(&name).into_owned()))
}

/// The bytes between the quotes of a string literal, as clang prints one.
pub fn unescape(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        let (byte, after) = match rest {
            [] => return bytes,
            [b'\\', a @ b'0'..=b'3', b, c, after @ ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, after)
            }
            [b'\\', letter, after @ ..] => {
                let control = b"abtnvfr".iter().position(|known| known == letter);
                (control.map_or(*letter, |position| 7 + position as u8), after)
            }
            [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}

fn split(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        line = line.trim_start();
        let bytes = line.as_bytes();
        let length = match *bytes.first()? {
            b'"' | b'\'' => crate::source::literal_length(bytes),
            // A quote within a number separates digits.
            b'0'..=b'9' => bytes.iter().take_while(|&&it| is_word(it) || it == b'\'').count(),
            first if is_word(first) => bytes.iter().take_while(|&&it| is_word(it)).count(),
            _ => 1,
        };
        let token;
        (token, line) = line.split_at(line.ceil_char_boundary(length));
        Some(token)
    })
}

/// The tokens of `file` that are on `lines`.
pub fn on_lines<'t>(
    tokens: &'t [Token],
    file: &str,
    lines: RangeInclusive<usize>,
) -> impl Iterator<Item = (usize, &'t Token)> {
    tokens.iter().enumerate().filter(move |(_, it)| lines.contains(&it.line) && *it.file == *file)
}

/// The position after the bracket that closes the one at `start`, or else the end.
pub fn after_group(tokens: &[Token], start: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(matches!(&*token.text, "(" | "[" | "{"));
        depth -= i32::from(matches!(&*token.text, ")" | "]" | "}"));
        depth <= 0
    };
    tokens[start..].iter().position(closes).map_or(tokens.len(), |length| start + length + 1)
}
