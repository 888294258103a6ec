//! `#[gpu_math]`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::visit_mut::VisitMut;
use syn::{Attribute, Error, Expr, Item, Result, Stmt};

use crate::function::Function;
use crate::options::Policy;
use crate::rewrite::{check_not_rewritten, Rewriter};
use crate::rules::Rules;
use crate::{build_output, unaudited};

pub fn expand(options: TokenStream, original: TokenStream) -> TokenStream {
    try_expand(options, &original).unwrap_or_else(|error| with_errors([error], original))
}

/// Keeps the item beside its errors, so that one mistake gives one message.
pub fn with_errors(errors: impl IntoIterator<Item = Error>, item: impl ToTokens) -> TokenStream {
    let errors = errors.into_iter().map(Error::into_compile_error);
    quote!(#(#errors)* #item)
}

pub fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|segment| segment.ident == name)
}

fn try_expand(options: TokenStream, original: &TokenStream) -> Result<TokenStream> {
    if let Some(function) = Function::new(original) {
        return rewritten(options, original, |rewriter, failure| {
            let body = rewriter.rewrite_body(&function, failure)?;
            Ok(body.map_or_else(|| original.clone(), |body| function.with_body(body)))
        });
    }
    let mut item: Item = syn::parse2(original.clone())?;
    let attributes = attributes(&mut item)?;
    if let Some(second) = attributes.iter().find(|attribute| is_named(attribute, "gpu_math")) {
        // The second one still expands, so the item keeps a policy.
        return Err(Error::new_spanned(
            second,
            "`#[gpu_math]` is given twice; put all the options in one",
        ));
    }
    if attributes.iter().any(|attribute| is_named(attribute, "kernel")) {
        // `#[kernel]` goes first, and must see that the function has a policy.
        let site =
            options.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span());
        let own = quote_spanned!(site=> #[::gpu_math::gpu_math(#options)]);
        attributes.push(syn::parse_quote!(#own));
        return Ok(item.into_token_stream());
    }
    check_not_rewritten(original)?;
    rewritten(options, original, |rewriter, failure| {
        rewriter.visit_item_mut(&mut item);
        // A function or a constant may be in an impl, where nothing can stand beside it.
        match (&mut item, failure) {
            (Item::Fn(function), Some(failure)) => {
                function.block.stmts.insert(0, Stmt::Item(Item::Verbatim(failure)))
            }
            (Item::Const(constant), Some(failure)) => {
                let value = &constant.expr;
                *constant.expr = Expr::Verbatim(quote!({ #failure #value }));
            }
            (_, None) => {}
            (item, failure) => return Ok(quote!(#failure #item)),
        }
        Ok(item.into_token_stream())
    })
}

/// The result of `rewrite`, after any errors. It is given an item to add, if the build has failed.
fn rewritten(
    options: TokenStream,
    original: &TokenStream,
    rewrite: impl FnOnce(&mut Rewriter, Option<TokenStream>) -> Result<TokenStream>,
) -> Result<TokenStream> {
    let settings = Policy::parse(options.clone()).and_then(|policy| Ok((policy, Rules::load()?)));
    let (policy, rules) = match settings {
        Ok(settings) => settings,
        Err(error) => {
            // Left as it is, the item would have an error at each call that needs a policy.
            let item =
                rewrite(&mut Rewriter::new(Policy::default(), &Rules::default(), None), None)?;
            return Ok(with_errors([error], item));
        }
    };
    let id = build_output::is_built().then(|| build_output::attribute_id(original));
    let mut errors = Vec::from_iter(rules.check_policy(&policy, Span::call_site()).err());
    errors.extend(unaudited::check(&policy, &rules, Span::call_site()).err());
    errors.extend(id.iter().flat_map(|id| build_output::errors(id, original)));
    let mut rewriter = Rewriter::new(policy, &rules, id).with_options(options);
    let item = rewrite(&mut rewriter, build_output::failure())?;
    errors.extend(rewriter.into_errors());
    Ok(if errors.is_empty() { item } else { with_errors(errors, item) })
}

/// The attributes of an item that can have a policy.
fn attributes(item: &mut Item) -> Result<&mut Vec<Attribute>> {
    let message = match item {
        Item::Fn(item) => return Ok(&mut item.attrs),
        Item::Impl(item) => return Ok(&mut item.attrs),
        Item::Trait(item) => return Ok(&mut item.attrs),
        Item::Const(item) => return Ok(&mut item.attrs),
        Item::Static(item) => return Ok(&mut item.attrs),
        Item::Mod(item) if item.content.is_some() => return Ok(&mut item.attrs),
        Item::Mod(_) => "`#[gpu_math]` cannot see a module in another file; annotate the items in it",
        _ => "`#[gpu_math]` needs code to rewrite; put it on a function with a body, an impl, a trait, \
              a constant or an inline module",
    };
    Err(Error::new(Span::call_site(), message))
}
