//! Rewrites the float operations of an item. This file walks the items and tracks the policy.

mod arithmetic;
mod assignment;
mod binary;
mod call;
mod contract;
mod expression;
mod inference;
mod intercept;
mod library;
mod macros;
mod marks;
mod survey;
mod syntax;
mod unreached;

use gpu_math_protocol::build::{Origin, Rule};
use gpu_math_protocol::Rounding;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Block, Error, Expr, Generics, Ident, ImplItem, Item, ItemImpl, Meta, Result, Stmt,
    Token, TraitItem,
};

pub use macros::{check_not_rewritten, expand_alone};
pub use syntax::{is_float_name, mentions, mentions_static};

use crate::attribute::is_named;
use crate::function::{Function, Outline};
use crate::options::Policy;
use crate::rules::Rules;
use crate::{build_output, rebuild, unaudited};

use inference::{Certainty, Variables};

pub struct Rewriter<'a> {
    rules: &'a Rules,
    /// In the device build, what the markers tell the audit about this attribute.
    origin: Option<Origin>,
    /// The attribute's options, for a kernel inside the item.
    options: TokenStream,
    context: Context,
    variables: Variables,
    labels: usize,
    /// Whether a jump, an `.await` or a macro has been seen. Until then none is searched for.
    has_met_jump: bool,
    /// The first call, in the current statement, of a macro whose body may compute.
    macro_site: Option<Span>,
    /// How many regions have been opened in const code.
    const_regions: usize,
    errors: Vec<Error>,
}

/// What depends on the place being rewritten.
#[derive(Clone, Default)]
struct Context {
    policy: Policy,
    is_const: bool,
    /// Whether a `&` here may have to live for `'static`.
    needs_static: bool,
    /// Whether this is inside `plain!`, which reaches into closures.
    is_plain: bool,
    /// How many regions are open in the current body.
    depth: u32,
    /// Whether this is an argument of a macro that may read it as tokens.
    is_macro_argument: bool,
    /// Whether no attribute is around this, so that its surroundings are unknown.
    is_alone: bool,
    in_function: bool,
    type_parameters: Vec<Ident>,
}

impl<'a> Rewriter<'a> {
    pub fn new(policy: Policy, rules: &'a Rules, id: Option<String>) -> Self {
        let origin = id.clone().filter(|_| build_output::is_device_build()).map(|attribute| {
            let (denied, has_audit) = (rules.denied.clone(), rules.has_audit);
            Origin { attribute, denied, has_audit, is_deep: false, library: None }
        });
        Self {
            rules,
            origin,
            options: TokenStream::new(),
            context: Context { policy, ..Context::default() },
            variables: Variables::default(),
            labels: 0,
            has_met_jump: false,
            macro_site: None,
            const_regions: 0,
            errors: Vec::new(),
        }
    }

    pub fn with_options(self, options: TokenStream) -> Self {
        Self { options, ..self }
    }

    pub fn into_errors(self) -> Vec<Error> {
        self.errors
    }

    /// The new statements of `function`, starting with `first`. `None` if they are the old ones.
    pub fn rewrite_body(
        &mut self,
        function: &Function,
        first: Option<TokenStream>,
    ) -> Result<Option<TokenStream>> {
        let body = function.body();
        if first.is_none() && self.prologue().is_none() && !self.may_concern(body.clone()) {
            return Ok(None);
        }
        check_not_rewritten(&body)?;
        let parse = |input: ParseStream| {
            Ok((input.call(Attribute::parse_inner)?, input.call(Block::parse_within)?))
        };
        let (attributes, mut statements) = parse.parse2(body)?;
        self.function(function.outline(), &mut statements);
        Ok(Some(quote!(#(#attributes)* #first #(#statements)*)))
    }

    fn policy(&self) -> &Policy {
        &self.context.policy
    }

    fn report(&mut self, result: Result<()>) {
        self.errors.extend(result.err());
    }

    fn within(&mut self, change: impl FnOnce(&mut Context), visit: impl FnOnce(&mut Self)) {
        let outer = self.context.clone();
        change(&mut self.context);
        visit(self);
        self.context = outer;
    }

    fn in_const(&mut self, expr: &mut Expr) {
        self.within(|context| context.is_const = true, |this| this.visit_expr_mut(expr));
    }

    fn initialiser(&mut self, expr: &mut Expr) {
        // rustc evaluates it, and the host may call any closure that it holds.
        self.within(|context| context.policy.deep = None, |this| this.shallow_initialiser(expr));
    }

    fn shallow_initialiser(&mut self, expr: &mut Expr) {
        let position = self.position_marker(syntax::at_start(Span::call_site(), expr));
        self.in_body(true, |this| this.visit_with_site(expr));
        let statements =
            [Some(self.assertions()), self.scope_marker(), position].into_iter().flatten();
        *expr = Expr::Verbatim(self.after_prologue(statements.collect(), expr));
    }

    /// `expr`, in a block after `statements` and whatever tracks the rules, if there is either.
    fn after_prologue(&self, statements: TokenStream, expr: &impl ToTokens) -> TokenStream {
        let mut prologue = rebuild::request_tracking();
        prologue.extend(statements);
        if prologue.is_empty() {
            return expr.to_token_stream();
        }
        quote_spanned!(Span::mixed_site()=> { #prologue #expr })
    }

    fn with_generics(&mut self, generics: &Generics, visit: impl FnOnce(&mut Self)) {
        let add = |context: &mut Context| {
            context
                .type_parameters
                .extend(generics.type_params().map(|parameter| parameter.ident.clone()));
        };
        self.within(add, visit);
    }

    /// An attribute on a method cannot see the parameters of its impl, so a lone letter counts too.
    fn may_be_type_parameter(&self, name: &Ident) -> bool {
        self.context.type_parameters.contains(name)
            || syntax::is_capitalised(name) && name.to_string().len() == 1
    }

    /// An inner item cannot name the type parameters around it.
    fn is_policy_out_of_reach(&self) -> bool {
        let is_outer = |name: &Ident| name == "Self" || self.may_be_type_parameter(name);
        let parameter = self.policy().parameter.to_token_stream();
        self.policy().is_unnamed
            || self.context.in_function && syntax::mentions(parameter, &is_outer)
    }

    /// Checks a policy that is written inside the current one.
    fn check_nested(&mut self, nested: &Policy, span: Span) {
        if !nested.is_same_as(self.policy()) {
            self.report(self.rules.check(Rule::MixedPolicy, span, "keep to the enclosing policy"));
        }
    }

    /// Whether an inner item is left to a `#[gpu_math]` of its own. A kernel is given this one.
    fn has_own_attribute(&mut self, attributes: &mut Vec<Attribute>) -> bool {
        if let Some(own) = attributes.iter().find(|attribute| is_named(attribute, "gpu_math")) {
            if let Ok(nested) = Policy::parse(attribute_options(own)) {
                self.check_nested(&nested, syn::spanned::Spanned::span(own.path()));
            }
            return true;
        }
        let options = &self.options;
        let conditions = Vec::from_iter(attributes.iter().filter_map(policy_condition));
        if !conditions.is_empty() {
            attributes.push(syn::parse_quote!(
                #[cfg_attr(not(any(#(#conditions),*)), ::gpu_math::gpu_math(#options))]
            ));
            return true;
        }
        let is_kernel = attributes.iter().any(|attribute| is_named(attribute, "kernel"));
        if is_kernel {
            attributes.push(syn::parse_quote!(#[::gpu_math::gpu_math(#options)]));
        }
        is_kernel
    }

    fn function(&mut self, outline: Outline, statements: &mut Vec<Stmt>) {
        let outer =
            std::mem::replace(&mut self.variables, Variables::of_function(outline.parameters));
        let enter = |context: &mut Context| {
            context.is_const = outline.is_const;
            context.needs_static = outline.returns_static;
            context.in_function = true;
            context.type_parameters.extend(outline.type_parameters);
        };
        let mut result = None;
        self.within(enter, |this| {
            let opaque = outline.opaque_result.zip(statements.last());
            result = opaque.and_then(|(opaque, last)| this.result_marker(opaque, last));
            this.statements(statements);
        });
        self.variables = outer;
        statements.splice(..0, self.prologue().into_iter().chain(result).map(marks::statement));
    }

    /// The statements that start every function.
    fn prologue(&self) -> Option<TokenStream> {
        let (tracking, assertions, marker) =
            (rebuild::request_tracking(), self.assertions(), self.scope_marker());
        let guard = self.host_guard();
        Some(quote!(#tracking #assertions #marker #guard)).filter(|prologue| !prologue.is_empty())
    }

    /// The checks that have to wait until `policy = P` is known.
    fn assertions(&self) -> TokenStream {
        let mut assertions = TokenStream::new();
        let parameter = self.policy().parameter.as_ref().filter(|_| !self.policy().is_unnamed);
        let Some(parameter) = parameter else { return assertions };
        let mut require = |modes: &[Rounding], may_flush: bool, message: &str| {
            let modes = modes.iter().fold(0u8, |set, &mode| set | 1 << mode as u8);
            assertions.extend(quote!(const {
                ::core::assert!(::gpu_math::__private::constant::is_allowed::<#parameter>(#modes, #may_flush), "{}", #message)
            };));
        };
        if let Some((library, _)) = self.policy().library {
            let name = library.name();
            require(
                &[Rounding::Nearest],
                true,
                &format!("`math = {name:?}` needs a policy that rounds to nearest"),
            );
        }
        if let Some(message) = unaudited::refusal(self.rules) {
            require(&[Rounding::Nearest], false, &message);
        }
        let may_flush = !self.rules.denies(Rule::Ftz);
        if !may_flush || Rounding::ALL.iter().any(|mode| !self.rules.modes.contains(mode)) {
            require(
                &self.rules.modes,
                may_flush,
                "this crate's Cargo.toml does not allow this policy",
            );
        }
        assertions
    }

    /// Rewrites `expr` under a policy that is written inside the current one.
    fn nested_policy(&mut self, nested: Policy, span: Span, expr: &mut Expr) -> TokenStream {
        self.check_nested(&nested, span);
        self.report(unaudited::check(&nested, self.rules, span));
        let region = self.region(Some(&nested), expr);
        let (mut assertions, is_guarded) = (TokenStream::new(), self.policy().deep.is_some());
        self.within(
            |context| context.policy = nested,
            |this| {
                assertions = this.assertions();
                assertions.extend(this.host_guard().filter(|_| !is_guarded));
            },
        );
        self.after_prologue(assertions, &region)
    }
}

fn attribute_options(attribute: &Attribute) -> TokenStream {
    match &attribute.meta {
        Meta::List(list) => list.tokens.clone(),
        Meta::Path(_) => TokenStream::new(),
        Meta::NameValue(pair) => pair.value.to_token_stream(),
    }
}

/// The condition in `#[cfg_attr(condition, gpu_math(..))]`.
fn policy_condition(attribute: &Attribute) -> Option<TokenStream> {
    let parts = Some(attribute).filter(|attribute| attribute.path().is_ident("cfg_attr"))?;
    let mut parts =
        parts.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?.into_iter();
    let condition = parts.next()?.into_token_stream();
    let is_ours =
        |part: Meta| part.path().segments.last().is_some_and(|last| last.ident == "gpu_math");
    parts.any(is_ours).then_some(condition)
}

impl VisitMut for Rewriter<'_> {
    fn visit_item_mut(&mut self, item: &mut Item) {
        let attributes = match item {
            Item::Fn(item) => &mut item.attrs,
            Item::Impl(item) => &mut item.attrs,
            Item::Trait(item) => &mut item.attrs,
            Item::Mod(item) => &mut item.attrs,
            Item::Const(item) => &mut item.attrs,
            Item::Static(item) => &mut item.attrs,
            Item::Macro(item) if item.ident.is_none() => return self.item_macro(&mut item.mac),
            _ => return,
        };
        if self.has_own_attribute(attributes) {
            return;
        }
        if self.is_policy_out_of_reach() {
            return self.out_of_reach(item);
        }
        let fresh = |context: &mut Context| {
            *context = Context { policy: context.policy.clone(), ..Context::default() }
        };
        self.within(fresh, |this| match item {
            Item::Fn(item) => this.function(Outline::of(&item.sig), &mut item.block.stmts),
            Item::Const(item) => this.initialiser(&mut item.expr),
            Item::Static(item) => this.initialiser(&mut item.expr),
            Item::Impl(ItemImpl { generics, items, .. }) => {
                this.with_generics(generics, |this| {
                    items.iter_mut().for_each(|item| this.visit_impl_item_mut(item))
                });
            }
            Item::Trait(item) => this.with_generics(&item.generics, |this| {
                item.items.iter_mut().for_each(|item| this.visit_trait_item_mut(item));
            }),
            _ => visit_mut::visit_item_mut(this, item),
        });
    }

    fn visit_impl_item_mut(&mut self, item: &mut ImplItem) {
        let attributes = match item {
            ImplItem::Fn(item) => &mut item.attrs,
            ImplItem::Const(item) => &mut item.attrs,
            ImplItem::Macro(item) => return self.item_macro(&mut item.mac),
            _ => return,
        };
        match (self.has_own_attribute(attributes), item) {
            (false, ImplItem::Fn(item)) => {
                self.function(Outline::of(&item.sig), &mut item.block.stmts)
            }
            (false, ImplItem::Const(item)) => self.initialiser(&mut item.expr),
            _ => {}
        }
    }

    fn visit_trait_item_mut(&mut self, item: &mut TraitItem) {
        match item {
            TraitItem::Fn(item) => {
                if let (false, Some(body)) =
                    (self.has_own_attribute(&mut item.attrs), &mut item.default)
                {
                    self.function(Outline::of(&item.sig), &mut body.stmts);
                }
            }
            TraitItem::Macro(item) => self.item_macro(&mut item.mac),
            TraitItem::Const(item) => {
                if let (false, Some((_, value))) =
                    (self.has_own_attribute(&mut item.attrs), &mut item.default)
                {
                    self.initialiser(value);
                }
            }
            _ => {}
        }
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Macro(statement) => self.rewrite_macro(&mut statement.mac),
            Stmt::Local(local) => {
                // A policy on a `let` is that of its value.
                if let Some(init) = &mut local.init {
                    let is_policy = |attribute: &mut Attribute| is_named(attribute, "gpu_math");
                    let attrs = Vec::from_iter(local.attrs.extract_if(.., is_policy));
                    if !attrs.is_empty() {
                        let paren_token = syn::token::Paren(Span::mixed_site());
                        let expr = Box::new(syntax::take(&mut init.expr));
                        *init.expr = Expr::Paren(syn::ExprParen { attrs, paren_token, expr });
                    }
                }
                let needs_static = matches!(&local.pat, syn::Pat::Type(typed) if syntax::mentions_static(typed.ty.to_token_stream()));
                let Some(init) = &mut local.init else {
                    return self.visit_pat_mut(&mut local.pat);
                };
                let certainty = self.variables.certainty(&init.expr);
                self.within(
                    |context| context.needs_static |= needs_static,
                    |this| this.visit_local_init_mut(init),
                );
                self.variables.bind(&mut local.pat, certainty);
            }
            _ => visit_mut::visit_stmt_mut(self, statement),
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.statements(&mut block.stmts);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.rewrite_expr(expr);
    }

    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        self.variables.bind(pattern, Certainty::Open);
    }

    // These hold no run-time arithmetic.
    fn visit_attribute_mut(&mut self, _: &mut Attribute) {}
    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
