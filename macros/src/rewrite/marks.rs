//! What the device build tells the audit. `dispatch::mark` has the functions that are called.

use gpu_math_protocol::build::Origin;
use gpu_math_protocol::markers::{Marker, LAST_REGION};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned, ToTokens};
use syn::visit_mut::VisitMut;
use syn::{Expr, Ident, Item, Stmt};

use super::syntax::{self, generated};
use super::Rewriter;
use crate::build_output;
use crate::function::Opaque;
use crate::options::Policy;

fn mark(marker: Marker, span: Span) -> TokenStream {
    let name = Ident::new(marker.name(), span);
    quote_spanned!(span=> ::gpu_math::__private::mark::#name)
}

/// Whether control may leave `code` other than at its end, as it may in any macro but `lit!`.
fn may_jump(code: TokenStream) -> bool {
    let mut last_word = String::new();
    code.into_iter().any(|token| match token {
        TokenTree::Group(group) => may_jump(group.stream()),
        TokenTree::Punct(mark) => match mark.as_char() {
            '!' => !matches!(std::mem::take(&mut last_word).as_str(), "" | "lit" | "if"),
            other => {
                last_word.clear();
                other == '?'
            }
        },
        TokenTree::Ident(word) => {
            last_word = word.to_string();
            matches!(&*last_word, "await" | "break" | "continue" | "return")
        }
        TokenTree::Literal(_) => false,
    })
}

pub fn statement(tokens: TokenStream) -> Stmt {
    Stmt::Item(Item::Verbatim(tokens))
}

impl Rewriter<'_> {
    /// The argument of the markers that start `policy`, in the device build.
    fn origin_of(&self, policy: &Policy) -> Option<String> {
        let (is_deep, library) =
            (policy.deep.is_some(), policy.library.map(|(library, _)| library));
        Some(Origin { is_deep, library, ..self.origin.clone()? }.to_string())
    }

    /// A statement that stops the host's own build of `deep` code, whose callees would round to nearest.
    pub(super) fn host_guard(&self) -> Option<TokenStream> {
        let span = self.policy().deep.filter(|_| !build_output::is_device_build())?;
        // With no arithmetic of its own, the code would otherwise not use its `policy = P`.
        let policy = self.policy().to_type();
        Some(quote_spanned!(generated(span)=> ::gpu_math::__private::deep_on_host::<#policy>();))
    }

    /// The statements that give a function, a closure or a constant the current policy.
    pub(super) fn scope_marker(&self) -> Option<TokenStream> {
        let (origin, policy) = (self.origin_of(self.policy())?, self.policy().to_type());
        let plain = self.context.is_plain.then(|| mark(Marker::OpenPlain, Span::call_site()));
        let (scope, plain) = (mark(Marker::Scope, Span::call_site()), plain.iter());
        Some(quote!(#scope::<#policy>(#origin); #(#plain();)*))
    }

    /// Visits code that rustc compiles as a body of its own, which starts with a scope marker.
    pub(super) fn in_body(&mut self, is_const: bool, visit: impl FnOnce(&mut Self)) {
        let outer = self.macro_site.take();
        self.within(
            |context| {
                (context.is_const, context.is_alone) = (is_const, false);
                context.depth = context.is_plain.into();
            },
            visit,
        );
        self.macro_site = outer;
    }

    /// Rewrites `expr` as a region of the policy `inner`, or else as one that is deliberately plain.
    pub(super) fn region(&mut self, inner: Option<&Policy>, expr: &mut Expr) -> TokenStream {
        self.within(
            |context| {
                context.depth += 1;
                context.is_plain = inner.is_none();
                inner.inspect(|&inner| context.policy = inner.clone());
            },
            |this| this.visit_with_site(expr),
        );
        self.marked_region(inner, expr)
    }

    pub(super) fn marked_region(&mut self, inner: Option<&Policy>, expr: &Expr) -> TokenStream {
        // A constant block has its own marker, and a lone `round!` around one may be in const code.
        if self.origin.is_none() || matches!(expr, Expr::Const(_)) {
            return expr.to_token_stream();
        }
        // Outside annotated code this may be a constant, and nothing would close it after a jump.
        let may_be_const = self.context.is_alone && !may_jump(expr.to_token_stream());
        let (span, is_const) = (Span::call_site(), self.context.is_const || may_be_const);
        let (with_policy, plain) = match is_const {
            true => (Marker::Open, Marker::OpenPlain),
            false => (Marker::Enter, Marker::EnterPlain),
        };
        let start = match inner {
            Some(inner) => {
                let (function, policy) = (mark(with_policy, span), inner.to_type());
                let origin = self.origin_of(inner);
                quote!(#function::<#policy>(#origin))
            }
            None => {
                let function = mark(plain, span);
                quote!(#function())
            }
        };
        if is_const {
            self.const_regions += 1;
            return self.closed(start, expr);
        }
        // The audit reports a function value that the region gives at this call.
        let span = syntax::at_start(span, expr);
        let leave = mark(Marker::Leave, span);
        quote_spanned!(span=> #leave(#start, #expr))
    }

    /// `start`, then `expr`, and then the end of every region that they have opened in const code.
    pub(super) fn closed(&self, start: TokenStream, expr: &Expr) -> TokenStream {
        let depth = if self.context.is_alone { LAST_REGION } else { self.context.depth };
        let span = syntax::at_start(Span::call_site(), expr);
        let close = mark(Marker::Close, span);
        quote_spanned!(span=> #close(#depth, #start, #expr))
    }

    /// `operation`, whose result const code goes on to replace or flush if it is a float.
    pub(super) fn native_result(&self, operation: TokenStream, span: Span) -> TokenStream {
        if self.origin.is_none() {
            return operation;
        }
        let native = mark(Marker::Native, span);
        quote_spanned!(span=> #native(#operation))
    }

    /// The marker for the first macro call that `visit` meets outside any inner statement.
    fn site_marker(&mut self, visit: impl FnOnce(&mut Self)) -> Option<TokenStream> {
        let outer = self.macro_site.take();
        visit(self);
        let site = std::mem::replace(&mut self.macro_site, outer)?;
        self.position_marker(site)
    }

    pub(super) fn position_marker(&self, span: Span) -> Option<TokenStream> {
        let (span, function) =
            (self.origin.as_ref().map(|_| span.unwrap())?, mark(Marker::Site, Span::call_site()));
        let (file, line, column) = (span.file(), span.line() as u32, span.column() as u32);
        Some(quote!(#function(#file, #line, #column);))
    }

    /// Rewrites an expression that may be put in a block, after the position of its macro call.
    pub(super) fn visit_with_site(&mut self, expr: &mut Expr) {
        if let Some(marker) = self.site_marker(|this| this.visit_expr_mut(expr)) {
            *expr = Expr::Verbatim(quote_spanned!(Span::mixed_site()=> { #marker #expr }));
        }
    }

    /// Rewrites statements, each after the position of its macro call.
    pub(super) fn statements(&mut self, statements: &mut Vec<Stmt>) {
        for mut each in std::mem::take(statements) {
            let marker = self.site_marker(|this| this.visit_stmt_mut(&mut each));
            statements.extend(marker.map(statement));
            statements.push(each);
        }
    }

    /// A `return` that never runs, and so shows the audit the type behind `-> impl Trait`.
    pub(super) fn result_marker(&self, opaque: Opaque, last: &Stmt) -> Option<TokenStream> {
        self.origin.as_ref()?;
        let marker = match opaque {
            Opaque::Iterator if !self.context.is_const => Marker::ReturnsIterator,
            Opaque::Future if !self.context.is_const => Marker::ReturnsFuture,
            _ => Marker::Returns,
        };
        let span = last.to_token_stream().into_iter().next()?.span();
        let (function, result) = (mark(marker, span), Ident::new("result", generated(span)));
        let call = quote_spanned!(span=> #function(&#result));
        Some(quote_spanned!(generated(span)=> {
            let #result = ::gpu_math::__private::Output::UNKNOWN;
            if #call {
                return #result.value();
            }
        }))
    }
}
