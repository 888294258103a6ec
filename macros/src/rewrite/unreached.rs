//! Items that a policy cannot reach, and that the audit would not see either.

use proc_macro2::{Span, TokenStream};
use quote::{quote_spanned, ToTokens};
use syn::{Error, Expr, Item, ItemConst, ItemStatic, Macro, Type};

use super::syntax::{self, generated};
use super::Rewriter;
use crate::options::{Mode, Policy};
use crate::rules::Rules;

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

    /// A constant inside a `policy = P` function cannot name `P`, so no mode may change its value.
    pub(super) fn require_exact(&mut self, item: &mut Item) {
        let (Item::Const(ItemConst { ident, ty, expr, .. })
        | Item::Static(ItemStatic { ident, ty, expr, .. })) = item
        else {
            return;
        };
        let span = generated(ident.span());
        let Some(check) = assert_equal(ty, span) else { return };
        let [below, above] = [Mode::Rd, Mode::Ru].map(|mode| {
            let (rules, mut value) = (Rules::default(), (**expr).clone());
            let policy = Policy::default().with_rounding(mode, span);
            let mut rewriter = Rewriter::new(policy, &rules, None);
            rewriter.in_const(&mut value);
            value.into_token_stream()
        });
        if below.to_string() != above.to_string() {
            **expr = Expr::Verbatim(quote_spanned!(span=> {
                let (below, above): (#ty, #ty) = (#below, #above);
                #check
                above
            }));
        }
    }
}

/// Compares `below` with `above`, if `ty` is a float or an array of floats.
fn assert_equal(ty: &Type, span: Span) -> Option<TokenStream> {
    if let Type::Array(array) = ty {
        let check = assert_equal(&array.elem, span)?;
        return Some(quote_spanned!(span=>
            let mut index = 0;
            while index < below.len() {
                let (below, above) = (below[index], above[index]);
                index += 1;
                #check
            }
        ));
    }
    let message = "this constant rounds, but an inner item cannot name the policy; \
        write `let name = const { .. };`, or give it a `#[gpu_math]` of its own";
    syntax::type_name(ty).is_some_and(syntax::is_float_name).then(|| {
        quote_spanned!(span=> if below < above || above < below { ::core::panic!("{}", #message) })
    })
}
