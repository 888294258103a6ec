//! Checks what `#[kernel]` is given: its options, and the function's signature.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{format_ident, ToTokens};
use syn::parse::{ParseStream, Parser};
use syn::{
    AngleBracketedGenericArguments, Error, FnArg, GenericArgument, GenericParam, Ident, Pat,
    PathArguments, Result, ReturnType, Signature, Token, Type,
};

pub struct Parameter {
    pub name: Ident,
    pub passing: Passing,
    /// The value's type, or the element's.
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    /// `&[T]`
    Slice,
    /// `&mut Disjoint<T>`
    Disjoint,
}

/// `lo = <Rd>` in `instances(..)`.
pub struct Instance {
    pub name: Ident,
    pub arguments: AngleBracketedGenericArguments,
}

pub fn instances(options: TokenStream, signature: &Signature) -> Result<Vec<Instance>> {
    let instances = parse_options.parse2(options)?;
    let expected = generic_names(signature).count();
    if expected > 0 && instances.is_empty() {
        let message = "a generic kernel needs its entries named, as in `#[kernel(instances(lo = <Rd>, hi = <Ru>))]`";
        return Err(Error::new_spanned(&signature.generics, message));
    }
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
    Ok(instances)
}

fn parse_options(input: ParseStream) -> Result<Vec<Instance>> {
    if input.is_empty() {
        return Ok(Vec::new());
    }
    let key: Ident = input.parse()?;
    if key != "instances" {
        let message = format!(
            "unknown option `{key}`; expected `instances`. The policy goes in `#[gpu_math(..)]`"
        );
        return Err(Error::new(key.span(), message));
    }
    let list;
    syn::parenthesized!(list in input);
    input.parse::<Option<Token![,]>>()?;
    let parse = |input: ParseStream| {
        let name = input.parse()?;
        input.parse::<Token![=]>()?;
        Ok(Instance { name, arguments: input.parse()? })
    };
    Ok(list.parse_terminated(parse, Token![,])?.into_iter().collect())
}

fn generic_names(signature: &Signature) -> impl Iterator<Item = &Ident> {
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

pub fn parameters(signature: &Signature) -> Result<Vec<Parameter>> {
    if let Some(keyword) = signature.asyncness {
        return Err(Error::new(keyword.span, "a kernel cannot be `async`; remove this"));
    }
    if let ReturnType::Type(_, result) = &signature.output {
        if !matches!(&**result, Type::Tuple(unit) if unit.elems.is_empty()) {
            return Err(Error::new_spanned(
                result,
                "a kernel cannot return a value; write it to a `&mut Disjoint<T>`",
            ));
        }
    }
    let parameter = |(index, input): (usize, &FnArg)| {
        let FnArg::Typed(input) = input else {
            return Err(Error::new_spanned(
                input,
                "a kernel cannot take `self`; make it a free function",
            ));
        };
        let name = match &*input.pat {
            Pat::Ident(pattern) if pattern.ident != "device" && pattern.ident != "grid" => {
                pattern.ident.clone()
            }
            _ => format_ident!("argument{index}", span = Span::mixed_site()),
        };
        let (passing, ty) = classify(&input.ty)?;
        Ok(Parameter { name, passing, ty: ty.clone() })
    };
    signature.inputs.iter().enumerate().map(parameter).collect()
}

fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        Type::Paren(paren) => ungrouped(&paren.elem),
        _ => ty,
    }
}

fn classify(ty: &Type) -> Result<(Passing, &Type)> {
    let message = match ungrouped(ty) {
        Type::Reference(reference) if reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static") => {
            "a buffer is lent only for the launch; remove `'static`"
        }
        Type::Reference(reference) => match (reference.mutability, ungrouped(&reference.elem)) {
            (None, Type::Slice(slice)) => return Ok((Passing::Slice, &slice.elem)),
            (Some(_), Type::Slice(_)) => "all threads would share this `&mut` slice, and race; take `&mut Disjoint<T>`",
            (mutability, referent) => match disjoint_element(referent) {
                Some(element) if mutability.is_some() => return Ok((Passing::Disjoint, element)),
                Some(_) => "take `&mut Disjoint<T>`, or `&[T]` to read only",
                None => "a GPU cannot follow a reference to host memory; take the value, `&[T]` or `&mut Disjoint<T>`",
            },
        },
        Type::Ptr(_) => "a GPU cannot follow a pointer to host memory; take `&[T]` or `&mut Disjoint<T>`",
        Type::ImplTrait(_) => "a kernel cannot take `impl Trait`; use a type parameter and `instances(..)`",
        value if disjoint_element(value).is_some() => "take `&mut Disjoint<T>`",
        value => return Ok((Passing::Value, value)),
    };
    Err(Error::new_spanned(ty, message))
}

fn disjoint_element(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = ty else { return None };
    let segment = path.path.segments.last().filter(|segment| segment.ident == "Disjoint")?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(element) => Some(element),
        _ => None,
    }
}
