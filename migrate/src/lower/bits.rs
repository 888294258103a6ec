//! Bit-fields, which become shifts and masks of the words that hold them.

use super::function::Lowering;
use super::place::Place;
use super::value::Value;
use crate::clang::Node;
use crate::error::Outcome;
use crate::rust::syntax::Expr;
use crate::types::{BitField, Int, Record, Type};

/// Where a bit-field is in its word.
#[derive(Clone)]
pub struct Bits {
    word: Type,
    shift: u64,
    width: u64,
}

impl Bits {
    fn of(record: &Record, field: &BitField) -> Self {
        let (word, shift) = record.word_of(field);
        Self { word: word.ty.clone(), shift, width: field.bits.end - field.bits.start }
    }

    fn mask(&self, shift: u64) -> Expr {
        let int = self.word.int().expect("a word is unsigned");
        Expr::Int { value: ((1 << self.width) - 1) << shift, int, is_hex: true, has_suffix: false }
    }
}

fn shifted(value: Expr, operator: &'static str, count: u64) -> Expr {
    match count {
        0 => value,
        _ => value.anchored().binary(operator, Value::number(count.into(), &Type::U32).expr),
    }
}

impl Place {
    /// The word that holds this bit-field.
    pub fn word(self, bits: &Bits) -> Self {
        Self { ty: bits.word.clone(), bits: None, ..self }
    }
}

impl<'a> Lowering<'_, 'a> {
    pub fn is_bit_field(&self, place: &Node) -> bool {
        let member = place.bare().id_in("referencedMemberDecl").and_then(|id| self.index.get(id));
        member.is_some_and(|it| it.flag("isBitfield"))
    }

    pub fn bit_field(
        &mut self,
        object: Place,
        record: &Record,
        field: &BitField,
    ) -> Outcome<Place> {
        let word = self.stored_field(object, record, record.word_of(field).0)?;
        Ok(Place { ty: field.ty.clone(), bits: Some(Bits::of(record, field)), ..word })
    }

    pub fn load_bits(&mut self, place: Place, bits: &Bits) -> Outcome<Value> {
        let (ty, word) = (place.ty.clone(), self.load(place.word(bits))?);
        let value = match (ty.int(), word.ty.int()) {
            // A shift to the right spreads the sign.
            (Some(Int { is_signed: true, .. }), Some(Int { bits: all, .. })) => {
                let (signed, unused) =
                    (self.convert(word, &Type::signed(all))?, u64::from(all) - bits.width);
                signed.map(|it| shifted(shifted(it, "<<", unused - bits.shift), ">>", unused))
            }
            _ => word
                .map(|it| shifted(it, ">>", bits.shift).binary("&", bits.mask(0)))
                .within(0, (1 << bits.width) - 1),
        };
        self.convert(value, &ty)
    }

    /// A word with the low bits of `value` in their place, and zeros elsewhere.
    fn spread_bits(&mut self, value: Value, bits: &Bits) -> Outcome<Expr> {
        let low = self.convert(value, &bits.word)?.expr.binary("&", bits.mask(0));
        Ok(shifted(low, "<<", bits.shift))
    }

    /// The place is evaluated twice, and before `value`.
    pub fn store_bits(&mut self, place: Place, bits: &Bits, value: Expr) -> Outcome<Expr> {
        let own = self.spread_bits(Value::new(value, place.ty.clone()), bits)?;
        let word = place.word(bits);
        let others = self.load(word.clone())?.expr.binary("&", bits.mask(bits.shift).prefixed("!"));
        self.store(word, others.binary("|", own))
    }

    /// The values of `record`'s fields by name, with those of bit-fields joined into words.
    pub fn join_bits(
        &mut self,
        record: &Record,
        values: Vec<(String, Expr)>,
    ) -> Outcome<Vec<(String, Expr)>> {
        let mut parts: Vec<(String, Expr)> = Vec::new();
        for (name, value) in values {
            let Some(field) = record.bit_fields.iter().find(|it| it.name == name) else {
                parts.push((name, value));
                continue;
            };
            let word = record.word_of(field).0.name.clone();
            let own =
                self.spread_bits(Value::new(value, field.ty.clone()), &Bits::of(record, field))?;
            let earlier = parts.pop_if(|it| it.0 == word).map(|it| it.1);
            parts.push((
                word,
                earlier.into_iter().fold(own, |own, earlier| earlier.binary("|", own)),
            ));
        }
        Ok(parts)
    }
}
