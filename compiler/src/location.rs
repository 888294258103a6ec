//! `core::panic::Location`, as a constant in bitcode.

use crate::llvm::Value;

#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Location {
    /// `None` unless the variable holds a file's address and length, a line and a column.
    pub fn of(variable: Value) -> Option<Self> {
        let [file, numbers] = variable.initializer()?.as_struct()?.try_into().ok()?;
        let (file, numbers) = (file.as_bytes()?, numbers.as_bytes()?);
        let ([len, _, line, column], []) = numbers.as_chunks() else { return None };
        let [len, line, column] = [len, line, column].map(|bytes| u32::from_le_bytes(*bytes));
        let file = file.strip_suffix(b"\0").filter(|file| file.len() == len as usize)?;
        Some(Self { file: String::from_utf8_lossy(file).into_owned(), line, column })
    }
}
