//! Items that a policy cannot reach.

use syn::{Error, Item, ItemConst, ItemStatic, Macro};

use super::{Context, Rewriter};

impl Rewriter<'_> {
    /// A kernel or a public function that a macro writes would round to nearest unnoticed.
    pub(super) fn check_item_macro(&mut self, call: &Macro) {
        let is_harmless =
            ["compile_error", "thread_local"].iter().any(|name| call.path.is_ident(name));
        if !self.policy().is_native() && !is_harmless {
            let message = "`#[gpu_math]` cannot see the items that this macro writes; \
                move the call out of the annotated item, and annotate them inside the macro";
            self.errors.push(Error::new_spanned(&call.path, message));
        }
    }

    /// An item inside a `policy = P` function cannot name `P`. A function stays plain, and the audit
    /// follows calls into it. A constant must have the same value under every policy.
    pub(super) fn out_of_reach(&mut self, item: &mut Item) {
        if let Item::Const(ItemConst { expr, .. }) | Item::Static(ItemStatic { expr, .. }) = item {
            let policy = self.policy().unnamed();
            self.within(
                |context| *context = Context { policy, ..Context::default() },
                |this| this.initialiser(expr),
            );
        }
    }
}
