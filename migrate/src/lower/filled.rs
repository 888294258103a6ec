//! Proves that each element of a local array is written before it is read.
//!
//! It knows two habits: a loop that fills the first elements, and a stack. An index outside the array
//! panics, so only those inside it matter.

use super::declaration::mentions;
use super::function::Lowering;
use super::usage::is_construction;
use crate::clang::{Node, NodeId};
use crate::types::integer;

/// A number of elements, or an index.
#[derive(Clone, Copy, PartialEq)]
enum Count {
    Constant(i128),
    Variable(NodeId),
}

struct Proof<'p, 'u, 'a> {
    lowering: &'p mut Lowering<'u, 'a>,
    array: NodeId,
    length: i128,
    /// The counts of first elements that have been written. A variable here never changes, or is the stack's height.
    filled: Vec<Count>,
    /// The counters whose element has been written, or is among those.
    counters: Vec<NodeId>,
    height: Option<NodeId>,
}

/// The variable whose value `node` is.
fn variable(node: &Node) -> Option<NodeId> {
    node.cast_operand("LValueToRValue")?.named()
}

/// The variable that `node` steps, if it is this form of `++` or `--`.
fn stepped(node: &Node, opcode: &str, is_postfix: bool) -> Option<NodeId> {
    let node = node.cast_operand("LValueToRValue").unwrap_or(node.bare());
    (node.text("opcode") == opcode && node.flag("isPostfix") == is_postfix)
        .then(|| node.inner[0].named())?
}

impl<'a> Lowering<'_, 'a> {
    pub fn is_written_first(&mut self, array: &'a Node, length: u64) -> bool {
        let mut blocks = Vec::new();
        self.scope.walk(&mut |it| blocks.extend(Some(it).filter(|it| declares(it, array.id))));
        let jumps = |it: &Node| matches!(it.kind.as_str(), "LabelStmt" | "LambdaExpr");
        let Some(block) = blocks.pop().filter(|it| !it.contains(&jumps)) else { return false };
        let (filled, counters) = (Vec::new(), Vec::new());
        let mut proof = Proof {
            lowering: self,
            array: array.id,
            length: length.into(),
            filled,
            counters,
            height: None,
        };
        proof.height = proof.stack_height(block);
        proof.filled.extend(proof.height.map(Count::Variable));
        proof.holds(block)
    }
}

fn declares(block: &Node, variable: NodeId) -> bool {
    block.kind == "CompoundStmt"
        && block.children("DeclStmt").flat_map(|it| &it.inner).any(|it| it.id == variable)
}

impl<'a> Proof<'_, '_, 'a> {
    /// The index, if `node` is an element of the array.
    fn index(&self, node: &'a Node) -> Option<&'a Node> {
        let ("ArraySubscriptExpr", [base, index]) =
            (node.bare().kind.as_str(), &node.bare().inner[..])
        else {
            return None;
        };
        (base.cast_operand("ArrayToPointerDecay")?.named() == Some(self.array)).then_some(index)
    }

    /// The index and the value, if `node` is `array[index] = value`.
    fn write(&self, node: &'a Node) -> Option<(&'a Node, &'a Node)> {
        let (target, value) = match (node.bare().text("opcode"), &node.bare().inner[..]) {
            ("=", [target, value]) => (target, value),
            (_, [_, target, value])
                if !is_construction(node.bare())
                    && self.lowering.is_plain_assignment(node.bare()) =>
            {
                (target, value)
            }
            _ => return None,
        };
        Some((self.index(target)?, value))
    }

    /// A variable that starts as 0 with the array, and rises only in `array[height++] = value`.
    fn stack_height(&self, block: &'a Node) -> Option<NodeId> {
        let mut pushes = Vec::new();
        block.walk(&mut |node| {
            let is_own = std::ptr::eq(node, node.bare());
            pushes.extend(
                self.write(node).filter(|_| is_own).and_then(|it| stepped(it.0, "++", true)),
            );
        });
        let height = *pushes.first().filter(|&&it| declares(block, it))?;
        let mut changes = pushes.iter().filter(|&&it| it == height).count();
        block.walk(&mut |it| {
            changes += usize::from(it.text("opcode") == "--" && it.inner[0].named() == Some(height))
        });
        let (declaration, usage) =
            (self.lowering.index.get(height)?, self.lowering.usage.of(height));
        // A narrower one could wrap to an index inside the array.
        let is_wide = self.lowering.type_of(declaration).ok()?.int()?.bits >= 32;
        let starts_empty = integer(declaration.initializer()?) == Some(0)
            && declaration.text("storageClass").is_empty();
        (is_wide && starts_empty && !usage.escapes && usage.writes == changes).then_some(height)
    }

    fn count(&mut self, node: &'a Node) -> Option<Count> {
        let constant = self.lowering.aside(node).ok().and_then(|it| it.constant());
        let literal = || integer(node.bare());
        constant.or_else(literal).map(Count::Constant).or(variable(node).map(Count::Variable))
    }

    /// Whether the first `count` elements have been written.
    fn covers(&self, count: Count) -> bool {
        self.filled.iter().any(|&filled| match (filled, count) {
            (Count::Constant(filled), _) if filled >= self.length => true,
            (Count::Constant(filled), Count::Constant(count)) => count <= filled,
            _ => filled == count,
        })
    }

    fn is_written(&mut self, index: &'a Node) -> bool {
        let below_top = match (index.bare().text("opcode"), &index.bare().inner[..]) {
            ("-", [height, one]) if integer(one.bare()) == Some(1) => variable(height),
            _ => stepped(index, "--", false),
        };
        below_top.is_some() && below_top == self.height
            || match self.count(index) {
                Some(Count::Constant(index)) => self.covers(Count::Constant(index + 1)),
                Some(Count::Variable(counter)) if self.counters.contains(&counter) => true,
                _ => self.covers(Count::Constant(self.length)),
            }
    }

    /// Whether `node` reads only what has been written. It notes what a loop at its own level fills.
    fn holds(&mut self, node: &'a Node) -> bool {
        if !mentions(node, self.array) {
            return true;
        }
        if let Some((index, value)) = self.write(node) {
            return self.holds(index) && self.holds(value);
        }
        if let Some(index) = self.index(node) {
            return self.holds(index) && self.is_written(index);
        }
        match node.kind.as_str() {
            "DeclRefExpr" => self.covers(Count::Constant(self.length)),
            "AttributedStmt" => node.inner.iter().all(|it| self.holds(it)),
            "ForStmt" if let Some((counter, end)) = self.counter(node) => {
                self.loop_holds(node, counter, end)
            }
            // Control may enter at any `case`.
            "CompoundStmt"
                if !node
                    .contains(&|it| it.kind.ends_with("CaseStmt") || it.kind == "DefaultStmt") =>
            {
                self.aside(|proof| node.inner.iter().all(|it| proof.holds(it)))
            }
            _ => node.inner.iter().all(|it| self.aside(|proof| proof.holds(it))),
        }
    }

    /// What `check` finds to be written counts only within it.
    fn aside(&mut self, check: impl FnOnce(&mut Self) -> bool) -> bool {
        let known = (self.filled.len(), self.counters.len());
        let holds = check(self);
        self.filled.truncate(known.0);
        self.counters.truncate(known.1);
        holds
    }

    /// The counter and the end of `for (counter = 0; counter < end; counter++)`.
    fn counter(&mut self, node: &'a Node) -> Option<(NodeId, Count)> {
        let [start, _, condition, step, body] = &node.inner[..] else { return None };
        let counted = self.lowering.counted(start, condition, step, body)?;
        let is_simple = counted.comparison == "<"
            && counted.step.is_none()
            && integer(counted.start.bare()) == Some(0);
        let is_idle = [start, condition].iter().all(|it| !mentions(it, self.array));
        Some((counted.counter.id, self.count(counted.end).filter(|_| is_simple && is_idle)?))
    }

    fn loop_holds(&mut self, node: &'a Node, counter: NodeId, end: Count) -> bool {
        let body = &node.inner[4];
        let statements =
            if body.kind == "CompoundStmt" { &body.inner[..] } else { std::slice::from_ref(body) };
        let mut fills = false;
        let holds = self.aside(|proof| {
            proof.counters.extend(proof.covers(end).then_some(counter));
            statements.iter().all(|statement| {
                let holds = proof.holds(statement);
                if proof.write(statement).is_some_and(|it| variable(it.0) == Some(counter)) {
                    fills = true;
                    proof.counters.push(counter);
                }
                holds
            })
        });
        let jumps = body
            .contains(&|it| matches!(it.kind.as_str(), "BreakStmt" | "ContinueStmt" | "GotoStmt"));
        let is_fixed = match end {
            Count::Variable(id) => self.lowering.usage.of(id).writes == 0,
            Count::Constant(_) => true,
        };
        self.filled.extend((fills && !jumps && is_fixed).then_some(end));
        holds
    }
}
