//! `extern __shared__` memory under another type, in a safe kernel. C++ cannot declare it as a
//! template's `T[]`, so code declares bytes and casts them, often in a helper that does nothing else.

use super::function::Lowering;
use super::usage::is_call;
use super::value::Value;
use crate::clang::Node;
use crate::rust::is_plain;
use crate::rust::syntax::Expr;
use crate::types::Type;

pub fn is_dynamic(variable: &Node) -> bool {
    variable.has("CUDASharedAttr") && variable.text("storageClass") == "extern"
}

impl<'a> Lowering<'_, 'a> {
    /// A cursor, if `node` is a pointer to the start of that memory that a cast or a helper gives.
    pub fn dynamic_cursor(&mut self, node: &'a Node) -> Option<Value> {
        let is_indirect = is_call(node) || node.text("castKind") == "BitCast";
        if !self.is_checked || !is_indirect || !self.is_dynamic_start(node, self.scope) {
            return None;
        }
        let Type::Pointer(target) = self.type_of(node).ok()? else { return None };
        let element = Some(&target.ty).filter(|it| !matches!(it, Type::Array(..)))?;
        (is_plain(self.types, element) && self.types.layout(element).ok()?.1 <= 16)
            .then(|| Value::new(self.dynamic_start(element), Type::Cursor(element.clone().into())))
    }

    pub fn dynamic_start(&mut self, element: &Type) -> Expr {
        self.output.plain_types.push(element.clone());
        Expr::Call("dynamic_shared::<{}>".to_owned(), Some(element.stored()), Vec::new())
    }

    fn is_dynamic_start(&self, node: &'a Node, function: &'a Node) -> bool {
        let node = node.bare();
        match (node.text("castKind"), node.inner.last()) {
            ("BitCast" | "NoOp" | "UserDefinedConversion", Some(inner)) => {
                self.is_dynamic_start(inner, function)
            }
            ("ArrayToPointerDecay", Some(array)) => {
                array.named().and_then(|id| self.index.get(id)).is_some_and(is_dynamic)
            }
            _ => function.id == self.scope.id && is_call(node) && self.only_gives_start(node),
        }
    }

    /// Whether a call has no effect, and its callee only declares that memory and returns it.
    fn only_gives_start(&self, node: &'a Node) -> bool {
        let call = self.unit.analysis.call(node, self.scope).filter(|it| it.arguments.is_empty());
        let Some(callee) = call.map(|it| it.callee) else { return false };
        let Some([before @ .., last]) = callee.body().map(|it| &it.inner[..]) else { return false };
        before.iter().all(|it| it.kind == "DeclStmt" && it.inner.iter().all(is_dynamic))
            && last.kind == "ReturnStmt"
            && last.inner.first().is_some_and(|it| self.is_dynamic_start(it, callee))
            && super::integrity::check(self.index, callee).is_ok()
            && !self.acts(node)
    }
}
