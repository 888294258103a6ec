//! `#[gpu_math]`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::{Attribute, Error, Item, Result};

use crate::build_output;
use crate::options::Policy;
use crate::rewrite::{check_not_rewritten, Rewriter};
use crate::rules::Rules;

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
    let settings = Policy::parse(options.clone()).and_then(|policy| Ok((policy, Rules::load()?)));
    let (policy, rules) = match settings {
        Ok(settings) => settings,
        Err(error) => {
            // Left as it is, the item would have an error at each call that needs a policy.
            Rewriter::new(Policy::default(), &Rules::default(), None)
                .rewrite_item(&mut item, quote!());
            return Ok(with_errors([error], item));
        }
    };
    let id = build_output::is_built().then(|| build_output::attribute_id(original));
    let mut errors = Vec::from_iter(rules.check_policy(&policy, Span::call_site()).err());
    errors.extend(id.iter().flat_map(|id| build_output::errors(id, original)));
    errors.extend(Rewriter::new(policy, &rules, id).rewrite_item(&mut item, options));
    Ok(with_errors(errors, build_output::with_failure(item)))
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
