//! Makes sure that clang's tree of a function is whole.
//!
//! clang reports an error once, where it is. Code that then uses the faulty declaration is marked,
//! or dropped, with no message.

use crate::clang::Node;
use crate::error::{Outcome, Problem};
use crate::index::Index;

pub fn check(index: &Index, function: &Node) -> Outcome<()> {
    if index.errors.is_empty() {
        return Ok(());
    }
    let problem = |node| Problem::new(index.invalid(function.name())).at(node);
    damage(index, function).map(problem).map_or(Ok(()), Err)
}

fn damage<'n>(index: &Index, node: &'n Node) -> Option<&'n Node> {
    let is_marked = node.kind == "RecoveryExpr" || node.flag("isInvalid");
    if is_marked || node.kind == "CompoundStmt" && has_gap(index, node) {
        return Some(node);
    }
    // An empty block stands for the branch of `if constexpr` that is not taken.
    let is_discarded = |child: &&Node| {
        node.flag("isConstexpr") && child.kind == "CompoundStmt" && child.inner.is_empty()
    };
    node.inner.iter().filter(|child| !is_discarded(child)).find_map(|child| damage(index, child))
}

/// Whether a `;` follows the statement without being part of it.
fn leaves_semicolon(statement: &Node) -> bool {
    match statement.kind.as_str() {
        "CompoundStmt" | "NullStmt" | "DeclStmt" => {
            statement.end.is_some_and(|end| end.used != end.spelled)
        }
        "IfStmt" | "ForStmt" | "CXXForRangeStmt" | "WhileStmt" | "SwitchStmt" | "CaseStmt"
        | "DefaultStmt" | "LabelStmt" | "AttributedStmt" => {
            statement.inner.last().is_some_and(leaves_semicolon)
        }
        _ => true,
    }
}

/// Whether the text between two statements of a block holds another.
fn has_gap(index: &Index, block: &Node) -> bool {
    let Some((file, whole)) = block.extent() else { return false };
    let is_gap = |from: u32, to: u32, allowed: bool| {
        let text = index.sources.file(file).code(from..to);
        let mut depth = 0;
        let ends = text.iter().filter(|&&byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth <= 0 && matches!(byte, b';' | b'}')
        });
        // Under `#if`, or in a `#define`, text need not be code.
        ends.count() > usize::from(allowed) && !text.contains(&b'#')
    };
    let (mut end, mut allowed) = (whole.start + 1, false);
    for statement in &block.inner {
        let Some((_, range)) = statement.extent().filter(|(other, _)| *other == file) else {
            return false;
        };
        // A template's instance lacks the branch of `if constexpr` that is not taken.
        if statement.contains(&|node| node.flag("isConstexpr")) {
            return false;
        }
        if is_gap(end, range.start, allowed) {
            return true;
        }
        (end, allowed) = (range.end, leaves_semicolon(statement));
    }
    is_gap(end, whole.end - 1, allowed)
}
