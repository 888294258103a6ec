//! A kernel's parameters and launch bounds, which the device build exports and the compiler reads.

/// The most that a kernel's parameters may take, in the version of PTX that it is built for.
pub const MAX_PARAMETER_BYTES: u64 = 4352;

/// How a parameter is passed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum Kind {
    /// Its bytes.
    Value,
    /// A raw pointer.
    Pointer,
    /// A pointer and a length, of elements that no thread writes.
    Slice,
    /// A pointer and a length, of elements that one thread each owns.
    Disjoint,
    /// A pointer, rows and columns, of elements that one thread each owns.
    Matrix,
    /// A pointer and a length, of elements that any thread may write.
    Scatter,
}

impl Kind {
    const ALL: [Self; 6] =
        [Self::Value, Self::Pointer, Self::Slice, Self::Disjoint, Self::Matrix, Self::Scatter];
}

/// A parameter's kind, and the layout of its value or element.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Abi {
    /// How it is passed.
    pub kind: Kind,
    /// In bytes.
    pub size: u32,
    /// In bytes.
    pub align: u32,
}

impl Abi {
    /// For a value or elements of the type `T`.
    pub const fn of<T>(kind: Kind) -> Self {
        Self { kind, size: size_of::<T>() as u32, align: align_of::<T>() as u32 }
    }

    /// The number of parameters that the PTX entry has for it.
    #[inline]
    pub fn words(self) -> usize {
        match self.kind {
            Kind::Value => usize::from(self.size != 0),
            Kind::Pointer => 1,
            Kind::Slice | Kind::Disjoint | Kind::Scatter => 2,
            Kind::Matrix => 3,
        }
    }
}

/// The value of `symbol!(signature)`, where `Parameters` is an array of [`Abi`].
#[derive(Debug, PartialEq)]
#[repr(C)]
pub struct Signature<Parameters> {
    /// In a block, or 0 for no bound.
    pub max_threads: u32,
    /// On a multiprocessor, or 0 for no bound.
    pub min_blocks: u32,
    /// 1 for an `unsafe fn`, and otherwise 0.
    pub is_unsafe: u32,
    /// In the function's order.
    pub parameters: Parameters,
}

/// Why bytes are not a [`Signature`].
#[derive(Debug, PartialEq)]
pub enum Malformed {
    /// There are this many, which is not a head and whole parameters.
    Length(usize),
    /// A parameter has this number for its [`Kind`].
    UnknownKind(u32),
}

impl core::fmt::Display for Malformed {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Length(bytes) => write!(formatter, "no signature has {bytes} bytes"),
            Self::UnknownKind(kind) => write!(formatter, "a parameter has the unknown kind {kind}"),
        }
    }
}

impl<Parameters: FromIterator<Abi>> Signature<Parameters> {
    /// From the bytes of the exported value.
    pub fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        // The head has three numbers, and so has each parameter.
        let numbers = |record: &[u8; 12]| -> [u32; 3] {
            core::array::from_fn(|index| u32::from_le_bytes(record.as_chunks().0[index]))
        };
        let ([head, parameters @ ..], []) = bytes.as_chunks() else {
            return Err(Malformed::Length(bytes.len()));
        };
        let [max_threads, min_blocks, is_unsafe] = numbers(head);
        let parameters = parameters.iter().map(numbers).map(|[number, size, align]| {
            let kind = Kind::ALL.into_iter().find(|&kind| kind as u32 == number);
            Ok(Abi { kind: kind.ok_or(Malformed::UnknownKind(number))?, size, align })
        });
        let parameters = parameters.collect::<Result<_, _>>()?;
        Ok(Self { max_threads, min_blocks, is_unsafe, parameters })
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::vec::Vec;

    use super::*;

    fn decode(numbers: &[u32]) -> Result<Signature<Vec<Abi>>, Malformed> {
        Signature::decode(&Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes())))
    }

    #[test]
    fn only_a_whole_signature_of_known_kinds_is_read() {
        let parameters = [Abi::of::<[u16; 3]>(Kind::Scatter)].into();
        let expected = Signature { max_threads: 256, min_blocks: 2, is_unsafe: 1, parameters };
        assert_eq!(decode(&[256, 2, 1, 5, 6, 2]), Ok(expected));
        assert_eq!(decode(&[256, 2, 1, 6, 6, 2]), Err(Malformed::UnknownKind(6)));
        assert_eq!(decode(&[256, 2, 1, 5]), Err(Malformed::Length(16)));
        assert_eq!(decode(&[]), Err(Malformed::Length(0)));
    }
}
