//! Most of clang's dump is indentation, which the JSON parser would read a byte at a time.

use std::io::{self, BufRead, BufReader, Read};

/// JSON without its line breaks and the spaces after them. No string holds a line break.
pub struct Unindented<R> {
    source: BufReader<R>,
    is_in_margin: bool,
}

impl<R: Read> Unindented<R> {
    pub fn new(source: R) -> Self {
        Self { source: BufReader::with_capacity(1 << 16, source), is_in_margin: false }
    }
}

impl<R: Read> Read for Unindented<R> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < target.len() {
            let mut text = self.source.fill_buf()?;
            let available = text.len();
            if available == 0 {
                break;
            }
            if self.is_in_margin {
                while let Some(rest) = text.strip_prefix(&[b' '; 16]) {
                    text = rest;
                }
                text = text.trim_ascii_start();
            }
            let room = &text[..text.len().min(target.len() - filled)];
            let end = memchr::memchr(b'\n', room);
            let line = &room[..end.unwrap_or(room.len())];
            target[filled..][..line.len()].copy_from_slice(line);
            filled += line.len();
            self.is_in_margin = end.is_some() || text.is_empty();
            let used = available - text.len() + line.len();
            self.source.consume(used);
        }
        Ok(filled)
    }
}
