//! Checks a kernel's signature, and sorts its parameters by how they are passed.

use proc_macro2::Span;
use quote::format_ident;
use syn::{
    Error, FnArg, GenericArgument, Ident, Pat, PathArguments, PointerMutability, Result,
    ReturnType, Safety, Signature, Type,
};

pub struct Parameter {
    pub name: Ident,
    pub passing: Passing,
    /// The value's type, or the element's.
    pub ty: Type,
}

impl Parameter {
    /// The type of the elements that the kernel may write through it.
    pub fn written(&self) -> Option<&Type> {
        match (&self.passing, &self.ty) {
            (Passing::Disjoint(_) | Passing::Scatter, element) => Some(element),
            (Passing::Pointer, Type::Ptr(pointer))
                if matches!(pointer.mutability, PointerMutability::Mut(_)) =>
            {
                Some(&pointer.elem)
            }
            _ => None,
        }
    }
}

pub enum Passing {
    Value,
    /// Any `Copy` value, in an `unsafe` kernel.
    UncheckedValue,
    Pointer,
    /// `&[T]`
    Slice,
    /// `&mut Disjoint<T>`, with its layout if it names one.
    Disjoint(Option<Box<Type>>),
    /// `&Scatter<T>`
    Scatter,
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
        let (passing, ty) = classify(&input.ty, matches!(signature.safety, Safety::Unsafe(_)))?;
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

fn classify(ty: &Type, is_unsafe: bool) -> Result<(Passing, &Type)> {
    let message = match ungrouped(ty) {
        Type::Reference(reference)
            if reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static") =>
        {
            "a buffer is lent only for the launch; remove `'static`"
        }
        Type::Reference(reference) => {
            let (is_mutable, referent) = (reference.mutability.is_some(), ungrouped(&reference.elem));
            match (is_mutable, referent, output(referent)) {
                (false, Type::Slice(slice), _) => return Ok((Passing::Slice, &slice.elem)),
                (true, Type::Slice(_), _) => {
                    "all threads would share this `&mut` slice, and race; take `&mut Disjoint<T>`"
                }
                (true, _, Some(found @ (Passing::Disjoint(_), _)))
                | (false, _, Some(found @ (Passing::Scatter, _))) => return Ok(found),
                (_, _, Some((Passing::Scatter, _))) => "all threads share it; take `&Scatter<T>`",
                (_, _, Some(_)) => "take `&mut Disjoint<T>`, or `&[T]` to read only",
                _ => "a GPU cannot follow a reference to host memory; take the value, `&[T]` or `&mut Disjoint<T>`",
            }
        }
        pointer @ Type::Ptr(_) if is_unsafe => return Ok((Passing::Pointer, pointer)),
        Type::Ptr(_) => {
            "a raw pointer may point to host memory; take `&[T]` or `&mut Disjoint<T>`, or make the kernel `unsafe`"
        }
        Type::ImplTrait(_) => "a kernel cannot take `impl Trait`; use a type parameter",
        value => match output(value) {
            Some((Passing::Scatter, _)) => "take `&Scatter<T>`",
            Some(_) => "take `&mut Disjoint<T>`",
            None if is_unsafe => return Ok((Passing::UncheckedValue, value)),
            None => return Ok((Passing::Value, value)),
        },
    };
    Err(Error::new_spanned(ty, message))
}

/// Recognises `Disjoint<T>`, `Disjoint<T, L>` and `Scatter<T>`.
fn output(ty: &Type) -> Option<(Passing, &Type)> {
    let Type::Path(path) = ty else { return None };
    let segment = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    let mut types = arguments.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    let element = types.next()?;
    match segment.ident.to_string().as_str() {
        "Disjoint" => Some((Passing::Disjoint(types.next().cloned().map(Box::new)), element)),
        "Scatter" => Some((Passing::Scatter, element)),
        _ => None,
    }
}
