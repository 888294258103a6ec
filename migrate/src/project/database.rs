//! `compile_commands.json`, as CMake, Meson and Bear write it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::flags::{Flags, split_words};
use crate::Error;

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// Each CUDA or HIP file in a compilation database, with its flags. `path` may be its folder.
pub fn read_database(path: &Path) -> Result<Vec<(PathBuf, Flags)>, Error> {
    let path = if path.is_dir() { &path.join("compile_commands.json") } else { path };
    let unreadable = |reason: String| Error::Unreadable { path: path.to_owned(), reason };
    let text = fs::read_to_string(path).map_err(Error::io(path))?;
    let entries: Vec<Entry> = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| unreadable(format!("this is not a compilation database: {error}")))?;
    let mut found = Vec::new();
    for Entry { directory, file, arguments, command } in entries {
        let in_entry = |reason| unreadable(format!("{}: {reason}", file.display()));
        let words = arguments.or_else(|| split_words(&command?));
        let words = words.ok_or_else(|| {
            in_entry("expected `arguments`, or a `command` whose quotes are closed".to_owned())
        })?;
        // A wrapper such as ccache may come first.
        let compiler = words.iter().take(2).map(Path::new).find(|program| {
            program.file_stem().is_some_and(|name| name == "nvcc" || name == "hipcc")
        });
        let names_language =
            |pair: &[String]| pair[0] == "-x" && matches!(pair[1].as_str(), "cu" | "cuda" | "hip");
        let is_for_gpu = file.extension().is_some_and(|it| it == "cu" || it == "hip")
            || words.windows(2).any(names_language)
            || compiler.is_some_and(|it| it.ends_with("hipcc"));
        if is_for_gpu {
            let folder = path.with_file_name("").join(directory);
            let (mut flags, _) = Flags::extract(words.iter().map(Into::into), &folder)
                .map_err(|error| in_entry(error.to_string()))?;
            flags.compiler = compiler.map(|program| folder.join(program));
            found.push((folder.join(file), flags));
        }
    }
    if found.is_empty() {
        return Err(unreadable("it lists no CUDA or HIP file".to_owned()));
    }
    Ok(found)
}
