//! The exact value of a decimal literal.

use std::cmp::Ordering;

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Lit, LitFloat, Result, Token};

/// Enough for the exact expansion of any f64.
const EXACT_DIGITS: usize = 767;

/// The argument of `lit!`.
pub struct SignedLiteral {
    minus: Option<Token![-]>,
    literal: LitFloat,
}

impl Parse for SignedLiteral {
    fn parse(input: ParseStream) -> Result<Self> {
        let minus = input.parse()?;
        let expected =
            Error::new(input.span(), "`lit!` takes one decimal number, as in `lit!(-0.1)`");
        let literal = match input.parse() {
            Ok(Lit::Float(literal)) if input.is_empty() => literal,
            Ok(Lit::Int(literal))
                if input.is_empty() && matches!(literal.suffix(), "" | "f32" | "f64") =>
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
}

impl SignedLiteral {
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
        let witness = LitFloat::new(&format!("0.0{}", literal.suffix()), literal.span());
        Ok(quote!(const {
            ::gpu_math::__private::constant::literal::<#policy, _>(#witness, #negative, #significand, #exponent)
        }))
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
