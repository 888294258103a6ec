//! Lays out bit-fields as the Itanium ABI does, and finds the unsigned words that hold them.

use std::ops::Range;

use itertools::Itertools;

use super::Type;
use crate::clang::NodeId;

/// A bit-field. Its record has a [`Field`](super::Field) for the word that holds it.
#[derive(Clone, Debug)]
pub struct BitField {
    pub id: NodeId,
    pub name: String,
    /// The type that it is declared with.
    pub ty: Type,
    /// Its bits, counted from the start of the record.
    pub bits: Range<u64>,
}

/// The bits of a field that comes after the bit `end`. It never crosses a multiple of its type's `size`.
pub fn place(end: u64, width: u64, size: u64) -> Range<u64> {
    let fits = width > 0 && end % (8 * size) + width <= 8 * size;
    let start = if fits { end } else { end.next_multiple_of(8 * size) };
    start..start + width
}

/// The bytes of the smallest aligned words such that each field is within one.
pub fn words(fields: &[BitField]) -> Vec<Range<u64>> {
    let word = |BitField { bits, .. }: &BitField| {
        let around = |size: u64| bits.start / 8 / size * size..(bits.start / 8 / size + 1) * size;
        (0..).map(|power| around(1 << power)).find(|it| bits.end <= 8 * it.end)
    };
    // Two aligned words overlap only if one holds the other.
    let all = fields.iter().filter_map(word).sorted_by_key(|it| (it.start, u64::MAX - it.end));
    all.coalesce(|a, b| if b.start < a.end { Ok(a) } else { Err((a, b)) }).collect()
}
