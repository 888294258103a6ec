//! The variables that a lambda captures, which are fields of its closure.

use super::function::Lowering;
use super::place::Place;
use super::usage::THIS;
use crate::clang::{Node, NodeId};
use crate::error::Outcome;

impl<'a> Lowering<'_, 'a> {
    /// The name, if the field of a closure comes from a capture such as `[name = value]`.
    fn initialized_name(&self, field: &Node) -> Option<&'a str> {
        let name = field.name_location?.spelled;
        let after = self
            .index
            .sources
            .file(name.file)
            .all_code()
            .get((name.offset + name.length) as usize..)?;
        // A capture by default has the place of the variable's first use, which may assign to it.
        let body = self.scope.body().and_then(|it| it.begin).map(|it| it.spelled.offset);
        let is_listed = body.is_none_or(|start| name.offset < start);
        (is_listed && matches!(after.trim_ascii_start(), [b'=' | b'(' | b'{', ..]))
            .then(|| self.index.sources.token(name))
    }

    /// The field behind a use of such a capture, whose declaration the tree lacks.
    pub fn initialized_capture(&self, node: &Node) -> Option<NodeId> {
        let variable = node.link("referencedDecl").filter(|it| self.index.get(it.id).is_none())?;
        let mut fields = self.index.get(self.output.owner?)?.children("FieldDecl");
        Some(fields.find(|it| self.initialized_name(it) == Some(variable.name()))?.id)
    }

    /// The field of the current closure that holds `variable`.
    pub fn capture(&mut self, variable: NodeId) -> Outcome<Option<Place>> {
        let Some(closure) = self.output.owner else { return Ok(None) };
        let holds = |capture: &Node| {
            let mut found = None;
            capture.walk(&mut |part| {
                found = found.or(part.named()).or((part.kind == "CXXThisExpr").then_some(THIS))
            });
            found == Some(variable)
        };
        // In `[a = b + 1, b]`, both values name `b`.
        let fields = self.index.get(closure).into_iter().flat_map(|it| it.children("FieldDecl"));
        let mut captures = fields.zip(self.index.captures(closure));
        let Some(position) =
            captures.position(|(field, it)| holds(it) && self.initialized_name(field).is_none())
        else {
            return Ok(None);
        };
        let (object, field) = (self.this()?, self.types.record(closure)?.fields[position].id);
        self.field(object, field).map(Some)
    }
}
