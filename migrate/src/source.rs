//! The text of the files, for what the syntax tree lacks: lines, comments and the names of macros.

use std::cell::OnceCell;
use std::fs;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use crate::clang::{Node, Position, repaired};

pub struct Sources {
    files: Vec<SourceFile>,
    builtin_folder: PathBuf,
}

pub struct SourceFile {
    pub name: String,
    /// Whether it is one of the headers that stand in for the toolkit's.
    pub is_builtin: bool,
    bytes: Vec<u8>,
    line_starts: OnceCell<Vec<u32>>,
    scan: OnceCell<Scan>,
}

struct Scan {
    comments: Vec<Range<u32>>,
    literals: Vec<Range<u32>>,
    /// The text, with comments and line splices blanked.
    code: Vec<u8>,
}

/// `#define NAME body`, or `#define NAME(parameters) body`
pub struct Macro {
    pub name: String,
    pub has_parameters: bool,
    pub start: u32,
    pub body: Range<u32>,
}

impl Sources {
    pub fn read(names: Vec<String>, builtin_folder: &Path) -> Self {
        Self {
            files: names.into_iter().map(|it| SourceFile::as_parsed(it, builtin_folder)).collect(),
            builtin_folder: builtin_folder.to_owned(),
        }
    }

    pub fn file(&self, index: u32) -> &SourceFile {
        &self.files[index as usize]
    }

    pub fn user_files(&self) -> impl Iterator<Item = (u32, &SourceFile)> {
        (0..).zip(&self.files).filter(|(_, file)| !file.is_builtin)
    }

    pub fn is_builtin(&self, position: Option<Position>) -> bool {
        position.is_none_or(|position| self.file(position.file).is_builtin)
    }

    pub fn token(&self, Position { file, offset, length }: Position) -> &str {
        std::str::from_utf8(self.file(file).code(offset..offset + length)).unwrap_or_default()
    }

    /// The file that `node` is in, and its first and last lines.
    pub fn lines_of(&self, node: &Node) -> Option<(&SourceFile, RangeInclusive<usize>)> {
        let (file, range) = node.extent()?;
        let file = self.file(file);
        Some((file, file.line(range.start)..=file.line(range.end.saturating_sub(1))))
    }

    pub fn position(&mut self, name: &str, line: usize, column: u32) -> Option<Position> {
        let file = self.files.iter().position(|file| file.name == name).unwrap_or_else(|| {
            let file = SourceFile::as_parsed(name.to_owned(), &self.builtin_folder);
            self.files.push(file);
            self.files.len() - 1
        });
        let offset = self.files[file].line_starts().get(line.checked_sub(1)?)? + column - 1;
        Some(Position { file: file as u32, offset, length: 0 })
    }
}

impl SourceFile {
    pub fn read(name: String, builtin_folder: &Path) -> Self {
        // Names such as `<built-in>` are no files.
        let bytes = fs::read(&name).unwrap_or_default();
        let is_builtin = Path::new(&name).starts_with(builtin_folder) || name.starts_with('<');
        Self { name, is_builtin, bytes, line_starts: OnceCell::new(), scan: OnceCell::new() }
    }

    /// The text that clang was given, to which its offsets refer.
    fn as_parsed(name: String, builtin_folder: &Path) -> Self {
        let file = Self::read(name, builtin_folder);
        match (!file.is_builtin).then(|| repaired(&file)).flatten() {
            Some(bytes) => {
                Self { bytes, line_starts: OnceCell::new(), scan: OnceCell::new(), ..file }
            }
            None => file,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_in_literal(&self, offset: u32) -> bool {
        let literals = &self.scan().literals;
        let next = literals.partition_point(|literal| literal.end <= offset);
        literals.get(next).is_some_and(|literal| literal.contains(&offset))
    }

    pub fn display_name(&self) -> &str {
        self.name.trim_start_matches("./")
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let ends = memchr::memchr2_iter(b'\n', b'\r', &self.bytes)
                .filter(|&at| !self.bytes[at..].starts_with(b"\r\n"));
            [0].into_iter().chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }

    /// Counts from 1.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    fn scan(&self) -> &Scan {
        self.scan.get_or_init(|| scan(&self.bytes))
    }

    pub fn all_code(&self) -> &[u8] {
        &self.scan().code
    }

    /// The text without its comments. It is empty if `range` is not in the file.
    pub fn code(&self, range: Range<u32>) -> &[u8] {
        self.all_code().get(range.start as usize..range.end as usize).unwrap_or_default()
    }

    pub fn comments_in(&self, range: Range<u32>) -> &[Range<u32>] {
        let comments = &self.scan().comments;
        let index = |offset| comments.partition_point(|comment| comment.start < offset);
        comments.get(index(range.start)..index(range.end)).unwrap_or_default()
    }

    /// Whether a line with nothing on it comes right before the line of `offset`.
    pub fn follows_blank_line(&self, offset: u32) -> bool {
        let before = self.bytes.get(..offset as usize).unwrap_or_default();
        self.line(offset) > self.line(before.trim_ascii_end().len() as u32) + 1
    }

    pub fn starts_line(&self, offset: u32) -> bool {
        let before = self.code(self.line_starts()[self.line(offset) - 1]..offset);
        before.iter().all(|byte| !byte.is_ascii_graphic())
    }

    /// The comments right above the declaration that begins at `offset`.
    pub fn comments_above(&self, offset: u32) -> Vec<String> {
        let mut start = offset;
        for comment in self.comments_in(0..offset).iter().rev() {
            let is_adjacent = self.code(comment.end..start).trim_ascii().is_empty()
                && self.line(start) <= self.line(comment.end) + 2;
            if !is_adjacent || !self.starts_line(comment.start) || self.is_preface(comment) {
                break;
            }
            start = comment.start;
        }
        self.comments_in(start..offset).iter().flat_map(|comment| self.lines(comment)).collect()
    }

    /// The comment at the end of the line of `offset`.
    pub fn comment_after(&self, offset: u32) -> Vec<String> {
        let end = self.line_starts().get(self.line(offset)).copied().unwrap_or(u32::MAX);
        self.comments_in(offset..end).iter().flat_map(|comment| self.lines(comment)).collect()
    }

    /// Where the comments that open the file end, if a blank line or a directive sets them apart.
    fn preface_end(&self) -> u32 {
        let code = self.all_code();
        let first = code.iter().position(u8::is_ascii_graphic).unwrap_or(code.len()) as u32;
        let starts = self.comments_in(0..first).iter().map(|comment| comment.start);
        if self.code(first..first + 1) == b"#" {
            return first;
        }
        starts.chain([first]).rfind(|&start| self.follows_blank_line(start)).unwrap_or(0)
    }

    fn is_preface(&self, comment: &Range<u32>) -> bool {
        comment.start < self.preface_end()
    }

    /// The comments that open the file, such as its licence.
    pub fn preface(&self) -> Vec<String> {
        let comments = self.comments_in(0..self.preface_end());
        comments.iter().flat_map(|comment| self.lines(comment)).collect()
    }

    /// The words of a comment, with nothing in them that could end a Rust comment.
    pub fn lines(&self, comment: &Range<u32>) -> Vec<String> {
        let text = decode(&self.bytes[comment.start as usize..comment.end as usize]);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let is_block = text.starts_with("/*");
        let text = text[2..].strip_suffix("*/").filter(|_| is_block).unwrap_or(&text[2..]);
        let margin = if is_block { '*' } else { '/' };
        let clean = |line: &str| {
            let line = if is_block { line.trim_start() } else { line };
            let line = line.trim_start_matches(margin).trim_end();
            let line = line.strip_prefix(' ').unwrap_or(line).replace('\t', "    ");
            let is_directional = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            line.replace(|c: char| c.is_control() || is_directional(c), " ")
        };
        let mut lines: Vec<_> = text.split('\n').map(clean).collect();
        if is_block {
            lines.drain(..lines.iter().take_while(|line| line.is_empty()).count());
            while lines.pop_if(|line| line.is_empty()).is_some() {}
        }
        lines
    }

    /// The macro whose definition holds `offset`.
    pub fn macro_at(&self, offset: u32) -> Option<Macro> {
        let (before, after) = self.all_code().split_at_checked(offset as usize)?;
        let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
        let end = before.len() + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
        let line = self.all_code()[start..end].trim_ascii_end();
        let rest = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start();
        let rest = rest.strip_prefix(b"define")?.trim_ascii_start();
        let (name, body) = rest.split_at(rest.iter().position(|&byte| !is_word(byte))?);
        let (end, has_parameters) = (start + line.len(), body[0] == b'(');
        let body = if has_parameters { &body[memchr::memchr(b')', body)? + 1..] } else { body };
        let range = (end - body.trim_ascii_start().len()) as u32..end as u32;
        Some(Macro { name: decode(name), has_parameters, start: start as u32, body: range })
    }

    /// The offsets at which `word` stands as an identifier.
    pub fn occurrences<'a>(&'a self, word: &'a str) -> impl Iterator<Item = u32> {
        let code = self.all_code();
        let is_edge = |at: usize| code.get(at).is_none_or(|&byte| !is_word(byte));
        memchr::memmem::find_iter(code, word.as_bytes())
            .filter(move |&at| is_edge(at.wrapping_sub(1)) && is_edge(at + word.len()))
            .map(|at| at as u32)
    }
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The length of the string or character literal that `text` starts with.
pub fn literal_length(text: &[u8]) -> usize {
    let mut length = 1;
    while text.get(length).is_some_and(|byte| ![text[0], b'\n', b'\r'].contains(byte)) {
        length += 1 + usize::from(text[length] == b'\\');
    }
    text.len().min(length + 1)
}

fn scan(bytes: &[u8]) -> Scan {
    let (mut code, mut comments, mut literals) = (bytes.to_vec(), Vec::new(), Vec::new());
    if bytes.starts_with("\u{feff}".as_bytes()) {
        code[..3].fill(b' ');
    }
    for at in memchr::memchr_iter(b'\\', bytes) {
        let splices: [&[u8]; 3] = [b"\\\r\n", b"\\\n", b"\\\r"];
        if let Some(splice) = splices.iter().find(|splice| bytes[at..].starts_with(splice)) {
            code[at..at + splice.len()].fill(b' ');
        }
    }
    let mut at = 0;
    while at < code.len() {
        let rest = &code[at..];
        let line = || memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let length = match rest {
            [b'/', b'/', ..] => line(),
            [b'/', b'*', ..] => {
                memchr::memmem::find(&rest[2..], b"*/").map_or(rest.len(), |n| n + 4)
            }
            // A quote after a digit separates digits.
            [quote @ (b'"' | b'\''), ..] if *quote == b'"' || at == 0 || !is_word(code[at - 1]) => {
                let end = at + literal_length(rest);
                literals.push(at as u32..end as u32);
                at = end;
                continue;
            }
            _ => {
                at += 1;
                continue;
            }
        };
        code[at..at + length].fill(b' ');
        comments.push(at as u32..(at + length) as u32);
        at += length;
    }
    Scan { comments, literals, code }
}
