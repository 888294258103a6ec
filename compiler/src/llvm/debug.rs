//! Source locations and Rust paths, from line tables.

use std::collections::HashMap;
use std::ptr::null_mut;

use super::api::Raw;
use super::{Context, Value, list, non_null, text};

/// A place in one function.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Frame {
    /// As [`Value::path`] gives it.
    pub function: String,
    pub file: String,
    /// Where rustc ran, from which `file` is named.
    pub folder: String,
    pub line: u32,
    pub column: u32,
}

impl Frame {
    fn new(context: &Context, scope: Raw, [line, column]: [u32; 2]) -> Self {
        let file = non_null(llvm!(DIScopeGetFile(scope)));
        let (mut len, mut folder_len) = (0, 0);
        let name =
            file.map(|file| text(llvm!(DIFileGetFilename(file, &raw mut len)), len as usize));
        let folder = file.map(|file| {
            text(llvm!(DIFileGetDirectory(file, &raw mut folder_len)), folder_len as usize)
        });
        let (file, folder) = (name.unwrap_or_default(), folder.unwrap_or_default());
        Self { function: path(context, scope), file, folder, line, column }
    }

    /// Whether the macros wrote this function, between an entry and its kernel.
    pub fn is_in_launcher(&self) -> bool {
        self.function.contains("::__gpu_math_")
    }

    /// The function's path, without the compiler's numbering.
    pub fn name(&self) -> String {
        let parts = self.function.split("::").filter(|part| !part.starts_with("{impl#"));
        Vec::from_iter(parts.filter(|part| !part.starts_with("{async_fn")).map(|part| {
            match part.split_once('#') {
                Some((kind, _)) => format!("{kind}}}"),
                None => part.to_owned(),
            }
        }))
        .join("::")
    }
}

impl Value {
    /// Where this instruction is, and then each call that it was inlined through, outermost first.
    pub fn frames(self, context: &Context) -> Vec<Frame> {
        let innermost = llvm!(InstructionGetDebugLoc(self.0));
        let frame = |location| {
            let position =
                [llvm!(DILocationGetLine(location)), llvm!(DILocationGetColumn(location))];
            Frame::new(context, llvm!(DILocationGetScope(location)), position)
        };
        let mut frames =
            Vec::from_iter(list(innermost, |l| llvm!(DILocationGetInlinedAt(l))).map(frame));
        frames.reverse();
        frames
    }

    /// This instruction's line, or 0.
    pub fn line(self) -> u32 {
        non_null(llvm!(InstructionGetDebugLoc(self.0))).map_or(0, |l| llvm!(DILocationGetLine(l)))
    }

    /// Takes this function out of the line table.
    pub fn drop_lines(self) {
        llvm!(SetSubprogram(self.0, null_mut()));
        for instruction in self.instructions() {
            llvm!(InstructionSetDebugLoc(instruction.0, null_mut()));
        }
    }

    /// Moves each location in this function out to the innermost function whose path `is_wanted`
    /// picks. If that does not pick this one, it loses its lines.
    pub fn relocate(self, context: &Context, is_wanted: impl Fn(&str) -> bool) {
        if !self.path(context).is_some_and(|path| is_wanted(&path)) {
            return self.drop_lines();
        }
        let mut known = HashMap::new();
        for instruction in self.instructions() {
            let innermost = llvm!(InstructionGetDebugLoc(instruction.0));
            let found = list(innermost, |l| llvm!(DILocationGetInlinedAt(l))).find(|&location| {
                let scope = llvm!(DILocationGetScope(location));
                *known.entry(scope).or_insert_with(|| is_wanted(&path(context, scope)))
            });
            llvm!(InstructionSetDebugLoc(instruction.0, found.unwrap_or(innermost)));
        }
    }

    /// Where this function is defined, as in `core::ops::arith::{impl#5}::add`, without generic
    /// arguments. Unlike a symbol, it starts with the crate that holds the source.
    pub fn path(self, context: &Context) -> Option<String> {
        non_null(llvm!(GetSubprogram(self.0))).map(|scope| path(context, scope))
    }

    /// The line on which this function is defined.
    pub fn definition(self, context: &Context) -> Option<Frame> {
        let scope = non_null(llvm!(GetSubprogram(self.0)))?;
        Some(Frame::new(context, scope, [llvm!(DISubprogramGetLine(scope)), 0]))
    }

    pub fn move_debug_info_to(self, function: Self) {
        llvm!(SetSubprogram(function.0, llvm!(GetSubprogram(self.0))));
        llvm!(SetSubprogram(self.0, null_mut()));
    }
}

/// The C API has no accessor for these fields. In `DebugInfoMetadata.h` every scope but a file or a
/// compile unit has its parent as operand 1, and all but a lexical block have a name as operand 2.
fn path(context: &Context, scope: Raw) -> String {
    const FILE: u32 = 15;
    const COMPILE_UNIT: u32 = 16;
    let (mut names, mut next) = (Vec::new(), Some(scope));
    while let Some(scope) =
        next.filter(|&s| !matches!(llvm!(GetMetadataKind(s)), FILE | COMPILE_UNIT))
    {
        let node = llvm!(MetadataAsValue(context.raw, scope));
        let operand = |index| {
            non_null(if index < llvm!(GetNumOperands(node)) {
                llvm!(GetOperand(node, index as u32))
            } else {
                null_mut()
            })
        };
        if let Some(name) = operand(2) {
            let mut len = 0;
            let name = text(llvm!(GetMDString(name, &raw mut len)), len as usize);
            names.extend(name.split('<').next().map(str::to_owned));
        }
        next = operand(1).map(|parent| llvm!(ValueAsMetadata(parent)));
    }
    names.reverse();
    names.join("::")
}
