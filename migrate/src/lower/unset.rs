//! Large arrays that C++ leaves without a value. Clearing one can take longer than the kernel's work.
//! So none is cleared, and a kernel is safe only if it is proved to write such an array first.

use super::function::Lowering;
use super::usage::is_construction;
use crate::clang::{Node, NodeId};
use crate::rust::is_plain;
use crate::rust::syntax::Expr;
use crate::types::Type;

/// No more than this fits in a thread's registers. LLVM may keep a smaller array there, and then it
/// drops the zeros that are never read.
const REGISTER_BYTES: u64 = 1024;

impl<'a> Lowering<'_, 'a> {
    /// What stands for a large `ty`, if `initializer` gives it no value. `variable` is given for a local.
    pub fn unset(
        &mut self,
        variable: Option<&'a Node>,
        ty: &Type,
        initializer: Option<&'a Node>,
    ) -> Option<Expr> {
        let is_large = self.types.layout(ty).is_ok_and(|(size, _)| size > REGISTER_BYTES);
        let is_unset = is_large
            && is_plain(self.types, ty)
            && initializer.is_none_or(|it| self.sets_nothing(it, self.scope));
        is_unset.then(|| {
            if !matches!((variable, ty), (Some(array), Type::Array(_, length)) if self.is_written_first(array, *length)) {
                self.require_unsafe("it may read a large array before writing it; `= {}` would clear that");
            }
            self.output.plain_types.push(ty.clone());
            Expr::Call("unspecified::<{}>".to_owned(), Some(ty.clone()), Vec::new())
        })
    }

    /// The same for a member, in a constructor of `record`.
    pub fn unset_member(
        &mut self,
        record: NodeId,
        ty: &Type,
        initializer: Option<&'a Node>,
    ) -> Option<Expr> {
        // `Outer()` clears all of an object before the constructors of its members run.
        let clears = |node: &Node| {
            node.flag("zeroing")
                && self
                    .type_of(node)
                    .map_or(true, |it| self.types.holds(&it, &|part| *part == Type::Record(record)))
        };
        let is_large = self.types.layout(ty).is_ok_and(|(size, _)| size > REGISTER_BYTES);
        if !is_large || self.index.root.contains(&clears) {
            return None;
        }
        self.unset(None, ty, initializer)
    }

    /// Whether `node` calls a default constructor that is trivial, or empty all the way down.
    fn sets_nothing(&self, node: &'a Node, function: &'a Node) -> bool {
        let (node, analysis) = (node.bare(), &self.unit.analysis);
        if !is_construction(node) || !node.inner.is_empty() || node.flag("zeroing") {
            return false;
        }
        analysis.call(node, function).map(|it| it.callee).is_some_and(|callee| {
            let mut members = callee.children("CXXCtorInitializer").flat_map(|it| &it.inner);
            analysis.is_trivial(callee)
                || callee.body().is_some_and(|body| body.inner.is_empty())
                    && members.all(|member| self.sets_nothing(member, callee))
        })
    }
}
