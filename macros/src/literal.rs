//! The exact value of a decimal literal.

use std::cmp::Ordering;

use proc_macro2::{Span, TokenStream};
use quote::{quote, ToTokens};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Lit, LitFloat, Result, Token};

/// Enough for the exact expansion of any f64.
const EXACT_DIGITS: usize = 767;

/// The argument of `lit!`, or one of `interval!` or `constant!`.
pub struct SignedLiteral {
    minus: Option<Token![-]>,
    literal: LitFloat,
}

impl Parse for SignedLiteral {
    fn parse(input: ParseStream) -> Result<Self> {
        Self::up_to(input, "`lit!` takes one decimal number, as in `lit!(-0.1)`", |rest| {
            rest.is_empty()
        })
    }
}

impl SignedLiteral {
    /// Reads a number, after which `is_end` must hold. `usage` is the error for anything else.
    pub fn up_to(input: ParseStream, usage: &str, is_end: fn(ParseStream) -> bool) -> Result<Self> {
        let minus = input.parse()?;
        let expected = Error::new(input.span(), usage);
        let literal = match input.parse() {
            Ok(Lit::Float(literal)) if is_end(input) => literal,
            Ok(Lit::Int(literal))
                if is_end(input) && matches!(literal.suffix(), "" | "f32" | "f64") =>
            {
                LitFloat::new(
                    &format!("{}.0{}", literal.base10_digits(), literal.suffix()),
                    literal.span(),
                )
            }
            _ => return Err(expected),
        };
        Ok(Self { minus, literal })
    }

    pub fn span(&self) -> Span {
        self.literal.span()
    }

    /// Compares the exact numbers.
    pub fn exceeds(&self, other: &Self) -> bool {
        let [size, other_size] = [self, other].map(|it| normalise(it.literal.base10_digits()));
        match (self.minus, other.minus) {
            (None, None) => size > other_size,
            (None, Some(_)) => size.is_some() || other_size.is_some(),
            (Some(_), None) => false,
            (Some(_), Some(_)) => size < other_size,
        }
    }

    /// For a literal that no policy reaches, which would otherwise round to nearest unnoticed.
    pub fn require_exact(&self) -> Result<()> {
        if is_exact(self.literal.base10_digits(), self.literal.suffix()) {
            return Ok(());
        }
        let message = "no policy reaches this `lit!`, so it has no mode to round in; \
            use it directly under `#[gpu_math]`, or write `round!(rd, lit!(..))`";
        Err(Error::new(self.literal.span(), message))
    }

    /// A constant of the literal's type, rounded under `policy`.
    pub fn rounded(&self, policy: &impl ToTokens) -> Result<TokenStream> {
        let (witness, parts) = (self.witness(), self.parts()?);
        Ok(quote!(const {
            ::gpu_math::__private::constant::literal::<#policy, _>(#witness, #parts)
        }))
    }

    /// A zero of the literal's type.
    pub fn witness(&self) -> LitFloat {
        LitFloat::new(&format!("0.0{}", self.literal.suffix()), self.span())
    }

    /// The sign, significand and exponent of a number that rounds as this one does, as arguments.
    pub fn parts(&self) -> Result<TokenStream> {
        let Self { minus, literal } = self;
        let nearest: f64 = literal.base10_parse()?;
        if nearest.is_infinite() {
            return Err(Error::new(literal.span(), "this number is too large for f64"));
        }
        let (biased, fraction) =
            ((nearest.to_bits() >> 52) as i32, nearest.to_bits() & ((1 << 52) - 1));
        let significand = u128::from(fraction | u64::from(biased > 0) << 52);
        // An eighth of an ulp toward the true value rounds as the true value does, to either type.
        let side = compare(literal.base10_digits(), nearest);
        let significand = (significand << 3).saturating_add_signed(side as i128);
        let exponent = biased.max(1) - 1075 - 3;
        let negative = minus.is_some();
        Ok(quote!(#negative, #significand, #exponent))
    }
}

/// Whether the literal is exact in its type, or in f32 if it names none.
pub fn is_exact(digits: &str, suffix: &str) -> bool {
    let nearest =
        if suffix == "f64" { digits.parse() } else { digits.parse::<f32>().map(f64::from) };
    nearest.is_ok_and(|nearest| nearest.is_finite() && compare(digits, nearest).is_eq())
}

fn compare(digits: &str, value: f64) -> Ordering {
    normalise(digits).cmp(&normalise(&format!("{value:.EXACT_DIGITS$e}")))
}

/// The decimal exponent and significant digits, which order as the numbers do. Zero is `None`.
fn normalise(number: &str) -> Option<(i64, String)> {
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_start_matches('0');
    // An exponent that overflows is negative, since the number is finite.
    let exponent = exponent.parse::<i32>().unwrap_or(i32::MIN);
    let exponent = i64::from(exponent) + significant.len() as i64 - fraction.len() as i64;
    (!significant.is_empty()).then(|| (exponent, significant.trim_end_matches('0').to_owned()))
}
