//! Macro calls inside annotated code: `round!`, `lit!`, `plain!`, and the arguments of others.

use gpu_math_protocol::build::{parse_rounding, Rule};
use gpu_math_protocol::Rounding;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned, ToTokens};
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, Ident, Macro, MacroDelimiter, Result, Token};

use super::{syntax, Rewriter};
use crate::literal::SignedLiteral;
use crate::options::Policy;
use crate::rules::Rules;
use crate::{build_output, constant};

/// These read their arguments as tokens, so rewriting would change their meaning.
const TOKEN_MACROS: &str =
    "asm cfg concat env include offset_of option_env parse_quote quote quote_spanned stringify";

/// These take expressions whatever their delimiters. Braces keep the arguments of any other macro
/// as they are written.
const EXPRESSION_MACROS: &str = "assert assert_eq assert_ne dbg debug_assert debug_assert_eq \
    debug_assert_ne eprint eprintln format format_args panic print println vec write writeln";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// Refuses code that an enclosing attribute has rewritten, since that policy would win silently.
pub fn check_not_rewritten(code: &TokenStream) -> Result<()> {
    let text = code.to_string();
    let is_dispatch = |rest: &str| {
        let name = rest.trim_start_matches([' ', '\n', ':']);
        ["under", "apply_", "try_", "constant"].iter().any(|start| name.starts_with(start))
    };
    // The first test is much the quickest, and every attribute comes here.
    if !(text.contains("__private")
        && text.contains("gpu_math")
        && text.split("__private").skip(1).any(is_dispatch))
    {
        return Ok(());
    }
    let message = "the enclosing `#[gpu_math]` could not see this policy, and has applied its own; \
        write `round!` and `#[gpu_math]` under those names, and call a macro that holds one with braces";
    Err(Error::new(Span::call_site(), message))
}

/// Expands one of our macros. Inside `#[gpu_math]` that has been done, and the result follows an `@`.
pub fn expand_alone(name: &str, input: TokenStream) -> TokenStream {
    let mut tokens = input.clone().into_iter();
    if matches!(tokens.next(), Some(TokenTree::Punct(mark)) if mark.as_char() == '@') {
        return tokens.collect();
    }
    let expand = || {
        if name == "round" {
            check_not_rewritten(&input)?;
        }
        let mut rules = Rules::load()?;
        // There is no enclosing policy to mix with.
        rules.0.denied.retain(|&rule| rule != Rule::MixedPolicy);
        let id = build_output::is_built().then(|| build_output::attribute_id(&input));
        let audited = Vec::from_iter(id.iter().flat_map(|id| build_output::errors(id, &input)));
        let mut rewriter = Rewriter::new(Policy::default(), &rules, id);
        rewriter.context.is_alone = true;
        let expansion = match name {
            "plain" => {
                let region = rewriter.marked_region(None, &parse_sole_expression.parse2(input)?);
                quote_spanned!(Span::mixed_site()=> (#region))
            }
            "lit" => {
                let expansion = rewriter.own_macro(name, input.clone())?;
                syn::parse2::<SignedLiteral>(input)?.require_exact()?;
                expansion
            }
            _ => {
                let expansion = rewriter.own_macro(name, input)?;
                match build_output::failure() {
                    Some(failure) => quote_spanned!(Span::mixed_site()=> { #failure #expansion }),
                    None => expansion,
                }
            }
        };
        let errors = rewriter.errors.into_iter().chain(audited);
        errors
            .reduce(|mut all, next| {
                all.combine(next);
                all
            })
            .map_or(Ok(expansion), Err)
    };
    expand().unwrap_or_else(|error| {
        let errors = error.into_compile_error();
        quote!({ #errors })
    })
}

fn parse_round(input: ParseStream) -> Result<(Rounding, Span, Expr)> {
    let usage = "`round!` takes a mode and an expression, as in `round!(ru, a + b)`";
    let mode: Ident = input.parse().map_err(|error| Error::new(error.span(), usage))?;
    input.parse::<Token![,]>().map_err(|error| Error::new(error.span(), usage))?;
    let expr = parse_sole_expression(input)?;
    let known = parse_rounding(&mode.to_string())
        .map_err(|text| Error::new(mode.span(), text.replace('"', "`")))?;
    Ok((known, mode.span(), expr))
}

fn parse_sole_expression(input: ParseStream) -> Result<Expr> {
    let expr = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    Ok(expr)
}

/// Expressions, each with the `,` or `;` after it.
fn parse_arguments(input: ParseStream) -> Result<Vec<(Expr, Option<TokenTree>)>> {
    let mut arguments = Vec::new();
    while !input.is_empty() {
        let expr = input.parse()?;
        if !(input.is_empty() || input.peek(Token![,]) || input.peek(Token![;])) {
            return Err(input.error("not a list of expressions"));
        }
        arguments.push((expr, input.parse()?));
    }
    Ok(arguments)
}

impl Rewriter<'_> {
    fn own_macro(&mut self, name: &str, input: TokenStream) -> Result<TokenStream> {
        let expansion = match name {
            "round" => {
                let (mode, span, mut expr) = parse_round.parse2(input)?;
                let alone = Policy { rounding: Some((mode, span)), ..Policy::default() };
                self.report(self.rules.check_policy(&alone, span));
                // Outside annotated code this may be a const context, which only literals can show.
                if self.context.is_alone && syntax::is_promotable(&expr, false) {
                    expr = syn::parse_quote!(const { #expr });
                }
                self.nested_policy(self.policy().with_rounding(mode, span), span, &mut expr)
            }
            "lit" => syn::parse2::<SignedLiteral>(input)?.rounded(&self.policy().to_type())?,
            _ => self.region(None, &mut parse_sole_expression.parse2(input)?),
        };
        Ok(quote_spanned!(Span::mixed_site()=> (#expansion)))
    }

    pub(super) fn rewrite_macro(&mut self, call: &mut Macro) {
        let Some(name) = call.path.segments.last().map(|segment| segment.ident.to_string()) else {
            return;
        };
        self.has_met_jump = true;
        // These hold only literals, which no policy or rule applies to.
        if constant::expansion(&name, call.tokens.clone()).is_some_and(|it| it.is_ok()) {
            return;
        }
        let has_braces = matches!(call.delimiter, MacroDelimiter::Brace(_));
        if !is_among(EXPRESSION_MACROS, &name) && !matches!(&*name, "round" | "lit" | "plain") {
            self.variables.lose_track();
            self.macro_site = self.macro_site.or(Some(call.path.segments[0].ident.span()));
        }
        match name.as_str() {
            // The call stays, so that its import is still used. One that does not parse reports
            // its own error, or is the user's macro of the same name.
            "round" | "lit" | "plain" => {
                if let Ok(expansion) = self.own_macro(&name, call.tokens.clone()) {
                    call.tokens = quote!(@ #expansion);
                }
            }
            "thread_local" => self.thread_locals(call),
            "matches" => self.rewrite_matches(call),
            _ if is_among(TOKEN_MACROS, &name) => {}
            _ if has_braces && !is_among(EXPRESSION_MACROS, &name) => {}
            _ => self.within(
                |context| context.is_macro_argument = true,
                |this| this.rewrite_arguments(&name, call),
            ),
        }
    }

    fn rewrite_arguments(&mut self, name: &str, call: &mut Macro) {
        let Ok(arguments) = call.parse_body_with(parse_arguments) else { return };
        let is_bare_assertion = matches!(name, "assert" | "debug_assert") && arguments.len() == 1;
        let mut tokens = TokenStream::new();
        let (mut is_changed, mut is_length) = (false, false);
        for (mut expr, separator) in arguments {
            let original = expr.to_token_stream();
            // As in `[x; N * N]`, what follows a `;` may have to stay a constant.
            if !(is_length && syntax::is_promotable(&expr, true)) {
                self.visit_expr_mut(&mut expr);
            }
            is_length = matches!(&separator, Some(TokenTree::Punct(mark)) if mark.as_char() == ';');
            let rewritten = expr.into_token_stream();
            if rewritten.to_string() == original.to_string() {
                tokens.extend(quote!(#original #separator));
                continue;
            }
            is_changed = true;
            if is_bare_assertion {
                // The message would otherwise quote the expansion.
                let message =
                    quote!(::core::concat!("assertion failed: ", ::core::stringify!(#original)));
                tokens.extend(quote!(#rewritten, "{}", #message));
            } else {
                tokens.extend(quote!(#rewritten #separator));
            }
        }
        if is_changed {
            call.tokens = tokens;
        }
    }

    fn rewrite_matches(&mut self, call: &mut Macro) {
        let parse = |input: ParseStream| {
            let value: Expr = input.parse()?;
            input.parse::<Token![,]>()?;
            let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
            let keyword: Option<Token![if]> = input.parse()?;
            let guard = keyword.map(|_| input.parse::<Expr>()).transpose()?;
            input.parse::<Option<Token![,]>>()?;
            Ok((value, pattern, keyword, guard))
        };
        let Ok((mut value, pattern, keyword, mut guard)) = call.parse_body_with(parse) else {
            return;
        };
        [&mut value].into_iter().chain(&mut guard).for_each(|expr| self.visit_expr_mut(expr));
        call.tokens = quote!(#value, #pattern #keyword #guard);
    }
}
