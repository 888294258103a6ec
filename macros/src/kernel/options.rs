//! The options of `#[kernel(..)]`.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{
    AngleBracketedGenericArguments, Error, Expr, GenericParam, Ident, Result, Signature, Token,
};

#[derive(Default)]
pub struct Options {
    pub instances: Vec<Instance>,
    /// `on_demand`, which only the generic kernels of `gpu-math` itself can have.
    pub is_on_demand: bool,
    pub max_threads: Option<Expr>,
    pub min_blocks: Option<Expr>,
}

/// `lo = <Rd>` in `instances(..)`.
pub struct Instance {
    pub name: Ident,
    pub arguments: AngleBracketedGenericArguments,
}

impl Options {
    pub fn parse(tokens: TokenStream, signature: &Signature) -> Result<Self> {
        let options = parse_options.parse2(tokens)?;
        check_instances(&options.instances, signature)?;
        Ok(options)
    }
}

fn check_instances(instances: &[Instance], signature: &Signature) -> Result<()> {
    let expected = generic_names(signature).count();
    for (index, Instance { name, arguments }) in instances.iter().enumerate() {
        if instances[..index].iter().any(|earlier| earlier.name == *name) {
            return Err(Error::new(
                name.span(),
                format!("the instance `{name}` is given twice; rename one"),
            ));
        }
        if arguments.args.len() != expected {
            let message = format!(
                "`{}` has {expected} generic parameters; give an argument for each",
                signature.ident
            );
            return Err(Error::new_spanned(arguments, message));
        }
    }
    Ok(())
}

fn parse_options(input: ParseStream) -> Result<Options> {
    let (mut options, mut seen) = (Options::default(), Vec::new());
    while !input.is_empty() {
        let key: Ident = input.parse()?;
        if seen.contains(&key) {
            return Err(Error::new(key.span(), format!("`{key}` is given twice; remove one")));
        }
        match key.to_string().as_str() {
            "instances" => options.instances = parse_instances(input)?,
            "on_demand" if std::env::var("CARGO_PKG_NAME").is_ok_and(|it| it == "gpu-math") => {
                options.is_on_demand = true
            }
            "max_threads" => options.max_threads = Some(parse_value(input)?),
            "min_blocks" => options.min_blocks = Some(parse_value(input)?),
            _ => {
                let message = format!(
                    "unknown option `{key}`; expected `instances`, `max_threads` or `min_blocks`. \
                     The policy goes in `#[gpu_math(..)]`"
                );
                return Err(Error::new(key.span(), message));
            }
        }
        seen.push(key);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    if let (None, Some(blocks)) = (&options.max_threads, &options.min_blocks) {
        return Err(Error::new_spanned(blocks, "`min_blocks` needs `max_threads` as well"));
    }
    Ok(options)
}

fn parse_value(input: ParseStream) -> Result<Expr> {
    input.parse::<Token![=]>()?;
    input.parse()
}

fn parse_instances(input: ParseStream) -> Result<Vec<Instance>> {
    let list;
    syn::parenthesized!(list in input);
    let parse = |input: ParseStream| {
        let name = input.parse()?;
        input.parse::<Token![=]>()?;
        Ok(Instance { name, arguments: input.parse()? })
    };
    Ok(list.parse_terminated(parse, Token![,])?.into_iter().collect())
}

/// The parameters that an instance gives an argument for.
pub fn generic_names(signature: &Signature) -> impl Iterator<Item = &Ident> {
    signature.generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Type(parameter) => Some(&parameter.ident),
        GenericParam::Const(parameter) => Some(&parameter.ident),
        GenericParam::Lifetime(_) => None,
    })
}

impl Instance {
    /// `tokens`, with the kernel's generic parameters replaced by this instance's arguments.
    pub fn substitute(&self, signature: &Signature, tokens: TokenStream) -> TokenStream {
        let replace = |token: TokenTree| match &token {
            TokenTree::Ident(ident) => {
                match generic_names(signature).position(|name| name == ident) {
                    Some(index) => self.arguments.args[index].to_token_stream(),
                    None => token.into(),
                }
            }
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), self.substitute(signature, group.stream()))
                    .into_token_stream()
            }
            _ => token.into(),
        };
        tokens.into_iter().flat_map(replace).collect()
    }
}
