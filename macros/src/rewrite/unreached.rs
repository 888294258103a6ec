//! Items that a macro writes, and items that cannot name their policy.

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, Item, ItemConst, ItemStatic, Macro};

use super::{Context, Rewriter};
use crate::options::Policy;

impl Rewriter<'_> {
    /// A kernel or a public function that a macro writes would round to nearest unnoticed.
    pub(super) fn item_macro(&mut self, call: &mut Macro) {
        let is_named = |name| call.path.segments.last().is_some_and(|last| last.ident == name);
        if is_named("thread_local") {
            self.thread_locals(call);
        } else if !self.policy().is_native() && !is_named("compile_error") {
            let message = "`#[gpu_math]` cannot see the items that this macro writes; \
                move the call out of the annotated item, and annotate them inside the macro";
            self.errors.push(Error::new_spanned(&call.path, message));
        }
    }

    /// Rewrites the initialisers in a `thread_local!`, each of which is a function or a constant.
    pub(super) fn thread_locals(&mut self, call: &mut Macro) {
        let tokens = &call.tokens;
        let parse = |tokens: TokenStream| syn::parse2::<syn::File>(tokens).ok();
        let file = parse(tokens.clone()).or_else(|| parse(quote!(#tokens;)));
        let Some(mut file) = file.filter(|_| !self.is_policy_out_of_reach()) else { return };
        for item in &mut file.items {
            let Item::Static(ItemStatic { expr, .. }) = item else { return };
            self.within(
                |context| {
                    // Only the host has thread-local statics.
                    let policy = Policy { deep: None, ..context.policy.clone() };
                    *context = Context { policy, ..Context::default() }
                },
                |this| match &mut **expr {
                    constant @ Expr::Const(_) => this.visit_expr_mut(constant),
                    value => this.closure_body(value),
                },
            );
        }
        call.tokens = file.into_token_stream();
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
