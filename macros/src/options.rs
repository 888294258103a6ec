//! The options of `#[gpu_math(..)]`, and the policy that they describe.

use gpu_math_protocol::build::parse_rounding;
pub use gpu_math_protocol::build::MathLibrary as Library;
use gpu_math_protocol::Rounding;
use proc_macro2::{Span, TokenStream};
use quote::{quote, ToTokens};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Error, Ident, LitStr, Result, Token, Type};

fn type_of(mode: Rounding) -> TokenStream {
    let name = Ident::new(mode.type_name(), Span::call_site());
    quote!(::gpu_math::policy::#name)
}

/// How a stretch of code computes. A span says where the user asked for the feature.
#[derive(Clone, Default)]
pub struct Policy {
    /// Overrides the direction of `parameter`. With neither, the direction is to nearest.
    pub rounding: Option<(Rounding, Span)>,
    /// The type in `policy = P`.
    pub parameter: Option<Type>,
    /// Whether `parameter` stands for one that an inner item cannot name.
    pub is_unnamed: bool,
    pub ftz: Option<Span>,
    pub contract: Option<Span>,
    pub deep: Option<Span>,
    pub library: Option<(Library, Span)>,
}

impl Policy {
    pub fn parse(options: TokenStream) -> Result<Self> {
        let policy = parse_options.parse2(options)?;
        policy.validate()?;
        Ok(policy)
    }

    fn validate(&self) -> Result<()> {
        if let (
            Some((library, span)),
            Some((mode @ (Rounding::TowardZero | Rounding::Up | Rounding::Down), _)),
        ) = (self.library, self.rounding)
        {
            let (library, mode) = (library.name(), mode.name());
            let message = format!(
                "{library} functions have no rounding mode, so they cannot honour {mode:?}; \
                 remove `math = {library:?}`, or use `rounding = \"rn\"`"
            );
            return Err(Error::new(span, message));
        }
        match (&self.parameter, self.rounding.map(|(_, span)| span).or(self.ftz)) {
            (Some(_), Some(span)) => Err(Error::new(
                span,
                "`policy` already gives the rounding and ftz; remove this, and use a type such as `Ftz<Rz>`",
            )),
            _ => Ok(()),
        }
    }

    /// The policy inside `round!(mode, ..)`.
    pub fn with_rounding(&self, mode: Rounding, span: Span) -> Self {
        Self { rounding: Some((mode, span)), library: None, ..self.clone() }
    }

    /// The policy of a constant that cannot name this one's parameter.
    pub fn unnamed(&self) -> Self {
        let parameter = Some(syn::parse_quote!(::gpu_math::__private::Unnamed));
        Self { parameter, is_unnamed: true, library: None, ..self.clone() }
    }

    /// The direction, unless a type parameter decides it.
    pub fn mode(&self) -> Option<Rounding> {
        self.rounding
            .map(|(mode, _)| mode)
            .or(self.parameter.is_none().then_some(Rounding::Nearest))
    }

    /// Where the user asked for `library`, if they did.
    pub fn uses(&self, library: Library) -> Option<Span> {
        self.library.filter(|(chosen, _)| *chosen == library).map(|(_, span)| span)
    }

    pub fn may_flush(&self) -> bool {
        self.ftz.is_some() || self.parameter.is_some()
    }

    /// Whether plain Rust arithmetic rounds as this policy does.
    pub fn is_native(&self) -> bool {
        self.mode() == Some(Rounding::Nearest) && !self.may_flush()
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let key = |policy: &Self| {
            let parameter = policy.parameter.to_token_stream().to_string();
            (
                policy.mode(),
                parameter,
                [policy.ftz, policy.contract, policy.deep].map(|span| span.is_some()),
                policy.library.map(|(library, _)| library),
            )
        };
        key(self) == key(other)
    }

    /// The type that implements `gpu_math::policy::Policy`.
    pub fn to_type(&self) -> TokenStream {
        if let (None, Some(mode), Some(_)) = (&self.parameter, self.mode(), self.ftz) {
            let alias = quote::format_ident!("Ftz{}", mode.type_name());
            return quote!(::gpu_math::__private::#alias);
        }
        match (&self.parameter, self.mode().map(type_of)) {
            (Some(parameter), None) => parameter.to_token_stream(),
            (Some(parameter), direction) => {
                quote!(<#parameter as ::gpu_math::policy::Policy>::WithRounding<#direction>)
            }
            (None, direction) => quote!(#direction),
        }
    }
}

fn parse_options(input: ParseStream) -> Result<Policy> {
    let mut policy = Policy::default();
    let mut seen = Vec::new();
    while !input.is_empty() {
        let key = Ident::parse_any(input).map_err(|error| {
            Error::new(error.span(), r#"expected an option, such as `rounding = "rz"` or `ftz`"#)
        })?;
        if seen.contains(&key) {
            return Err(Error::new(key.span(), format!("`{key}` is given twice; remove one")));
        }
        match key.to_string().as_str() {
            "rounding" => {
                let value = string_value(input, &key, "rz")?;
                let mode = parse_rounding(&value.value())
                    .map_err(|text| Error::new(value.span(), text))?;
                policy.rounding = Some((mode, value.span()));
            }
            "math" => {
                let value = string_value(input, &key, "fast")?;
                match value.value().as_str() {
                    "exact" => {}
                    "fast" => policy.library = Some((Library::Fast, value.span())),
                    "cuda" => policy.library = Some((Library::Cuda, value.span())),
                    other => {
                        let message = format!(
                            r#"unknown math library {other:?}; expected "exact", "fast" or "cuda""#
                        );
                        return Err(Error::new(value.span(), message));
                    }
                }
            }
            "policy" => {
                let value = input.parse::<Token![=]>().and_then(|_| input.parse());
                let message = "`policy` takes a type; write `policy = P`";
                policy.parameter = Some(value.map_err(|_| Error::new(key.span(), message))?);
            }
            "ftz" => policy.ftz = Some(flag(input, &key)?),
            "contract" => policy.contract = Some(flag(input, &key)?),
            "deep" => policy.deep = Some(flag(input, &key)?),
            other => return Err(Error::new(key.span(), unknown_option(other))),
        }
        seen.push(key);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(policy)
}

fn string_value(input: ParseStream, key: &Ident, example: &str) -> Result<LitStr> {
    let error =
        |span| Error::new(span, format!("`{key}` takes a string; write `{key} = {example:?}`"));
    input.parse::<Token![=]>().map_err(|_| error(key.span()))?;
    let span = if input.is_empty() { key.span() } else { input.span() };
    input.parse().map_err(|_| error(span))
}

fn flag(input: ParseStream, key: &Ident) -> Result<Span> {
    if input.is_empty() || input.peek(Token![,]) {
        return Ok(key.span());
    }
    let value = input.parse::<TokenStream>()?;
    Err(Error::new(
        value.span(),
        format!("`{key}` takes no value; write it alone, or leave it out"),
    ))
}

fn unknown_option(name: &str) -> String {
    let remedy = match name {
        "rn" | "rz" | "ru" | "rd" => format!("did you mean `rounding = {name:?}`?"),
        "exact" | "fast" | "cuda" => format!("did you mean `math = {name:?}`?"),
        _ => "expected `rounding`, `ftz`, `contract`, `deep`, `math` or `policy`".to_owned(),
    };
    format!("unknown option `{name}`; {remedy}")
}
