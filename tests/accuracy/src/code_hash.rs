//! A hash of the code that a sweep runs. `build.rs` takes it, and `tests/code_hash.rs` tests it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// What in `intrinsics/src` no math function uses, and what only tests use. Naming these, and not
/// the rest, means that a new file counts.
const UNSWEPT: &[&str] = &[
    "consts.rs",
    "dispatch",
    "fast.rs",
    "intrinsics.rs",
    "lib.rs",
    "narrow",
    "quotients.rs",
    "samples.rs",
    "skew.rs",
    "tests",
    "tests.rs",
];

/// The hash of the Rust files under `folder`, less their comments, layout and tests.
pub fn of_folder(folder: &Path) -> io::Result<u64> {
    let mut words = Vec::new();
    for file in files(folder)? {
        let source = fs::read_to_string(&file)?;
        let tokens =
            source.parse().map_err(|error| io::Error::other(format!("{file:?}: {error}")))?;
        push_words(tokens, &mut words);
    }
    // FNV-1a, since std's hash may change with the toolchain.
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    Ok(words.join(" ").bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !UNSWEPT.iter().any(|name| path.ends_with(name)));
    paths.sort();
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            found.extend(files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
    Ok(found)
}

fn push_words(tokens: TokenStream, words: &mut Vec<String>) {
    let tokens = Vec::from_iter(tokens);
    let is =
        |token: &TokenTree, mark| matches!(token, TokenTree::Punct(it) if it.as_char() == mark);
    let mut rest = &tokens[..];
    while let [token, after @ ..] = rest {
        let attribute = match after {
            [bang, attribute @ ..] if is(bang, '!') => attribute,
            attribute => attribute,
        };
        if is(token, '#')
            && let [TokenTree::Group(group), following @ ..] = attribute
        {
            let text = group.stream().to_string().replace(' ', "");
            if text.starts_with("doc") {
                rest = following;
                continue;
            }
            if text == "cfg(test)" {
                let is_block = |it: &TokenTree| matches!(it, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
                // This ends an item, a statement, a field or an arm, or comes before its end.
                let is_end = |it: &TokenTree| is(it, ';') || is(it, ',') || is_block(it);
                if let Some(end) = following.iter().position(is_end) {
                    rest = &following[end + 1..];
                    continue;
                }
            }
        }
        match token {
            TokenTree::Group(group) => {
                words.push(format!("{:?}", group.delimiter()));
                push_words(group.stream(), words);
                words.push("end".into());
            }
            // rustfmt adds a last comma when it breaks a list into lines.
            _ if is(token, ',') && after.is_empty() => {}
            _ => words.push(token.to_string()),
        }
        rest = after;
    }
}
