//! The lines that the tool and the program write for each other: a name, then fields between tabs.

use core::fmt::{self, Display};
use core::str::Split;

/// A value in a line.
trait Field<'a>: Sized {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn read(words: &mut Split<'a, char>) -> Option<Self>;
}

macro_rules! plain_fields {
    ($($type:ty => |$word:ident| $read:expr;)*) => {$(
        impl<'a> Field<'a> for $type {
            fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(out, "\t{self}")
            }

            fn read(words: &mut Split<'a, char>) -> Option<Self> {
                words.next().and_then(|$word| $read)
            }
        }
    )*};
}

// Rust prints a float so that it reads back as the same number.
plain_fields! {
    &'a str => |word| Some(word);
    bool => |word| word.parse().ok();
    u32 => |word| word.parse().ok();
    u64 => |word| word.parse().ok();
    f64 => |word| word.parse().ok();
}

/// A result that is out of the ordinary, from operands that were not.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Exception {
    /// Not a number.
    Nan,
    /// An overflow, or a pole such as a division by zero.
    Infinity,
    /// Below the least normal number, and not zero.
    Subnormal,
}

impl Exception {
    /// In the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Nan, Self::Infinity, Self::Subnormal];
}

impl<'a> Field<'a> for Exception {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (*self as u32).write(out)
    }

    fn read(words: &mut Split<'a, char>) -> Option<Self> {
        Self::ALL.get(u32::read(words)? as usize).copied()
    }
}

/// One operation, as one thread did it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// Counts the kernel's launches from 0.
    pub launch: u64,
    /// The operation's number in its kernel.
    pub site: u32,
    /// The thread's index in the launch.
    pub thread: u64,
    /// Zeros follow the last one.
    pub operands: [f64; 4],
    /// To nearest.
    pub result: f64,
}

impl<'a> Field<'a> for Sighting {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.launch.write(out)?;
        self.site.write(out)?;
        self.thread.write(out)?;
        self.operands.iter().chain([&self.result]).try_for_each(|number| number.write(out))
    }

    fn read(words: &mut Split<'a, char>) -> Option<Self> {
        let (launch, site, thread) = (u64::read(words)?, u32::read(words)?, u64::read(words)?);
        let mut number = || f64::read(words);
        let operands = [number()?, number()?, number()?, number()?];
        Some(Self { launch, site, thread, operands, result: number()? })
    }
}

macro_rules! lines {
    ($(
        $(#[$doc:meta])*
        enum $name:ident $(<$life:lifetime>)? {
            $($(#[$variant_doc:meta])* $variant:ident { $($field:ident: $type:ty),* },)*
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(missing_docs, reason = "each variant explains its fields")]
        pub enum $name $(<$life>)? {
            $($(#[$variant_doc])* $variant { $($field: $type),* },)*
        }

        impl $(<$life>)? $name $(<$life>)? {
            /// `None` unless `line` is one of these, whole.
            pub fn parse(line: &$($life)? str) -> Option<Self> {
                let words = &mut line.split('\t');
                let parsed = match words.next()? {
                    $(stringify!($variant) => Self::$variant { $($field: Field::read(words)?),* },)*
                    _ => return None,
                };
                words.next().is_none().then_some(parsed)
            }
        }

        impl $(<$life>)? Display for $name $(<$life>)? {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {$(
                    Self::$variant { $($field),* } => {
                        out.write_str(stringify!($variant))?;
                        $($field.write(out)?;)*
                    }
                )*}
                Ok(())
            }
        }
    )*};
}

lines! {
    /// What the tool asks of one run. With no orders, every operation rounds as it is written.
    enum Order {
        /// Decides the random choices.
        Seed { seed: u32 },
        /// Every site rounds at random.
        PerturbAll {},
        /// This site does.
        Perturb { kernel: u64, site: u32 },
        /// A perturbed sum makes no random choice. If it drops a term of more than 2^-`bits` ulps, it
        /// moves a whole ulp that way, and otherwise it rounds to nearest.
        Exaggerate { bits: u32 },
        /// Reports each site at which a sum cancels.
        Tally {},
        /// Where this sum cancels, its result moves by half an ulp of its largest term. It needs `Tally`.
        Blur { kernel: u64, site: u32 },
        /// Saves the [`Blocks`](super::Blocks) of an output, as that launch of the kernel leaves them.
        Capture { kernel: u64, launch: u64, parameter: u32, start: u64, end: u64, blocks: u64 },
    }

    /// What a run reports. Each entry is about the last `Kernel` before it.
    enum Entry<'a> {
        /// A kernel that was launched. `history` is a hash of the shapes and lengths of its launches.
        Kernel { id: u64, name: &'a str, is_compiled: bool, launches: u64, history: u64 },
        /// The next of its sites, as the compiler wrote it.
        Site { text: &'a str },
        /// Operations of the kernel that round and cannot be perturbed.
        Unperturbed { what: &'a str },
        /// A parameter that it may write, which had at most `longest` elements.
        Output { parameter: u32, name: &'a str, longest: u64 },
        /// The next float in an element of the last `Output`. The `name` of a lone float is empty.
        Float { float: &'a str, name: &'a str },
        /// Why the last `Output` cannot be read.
        Unreadable { reason: &'a str },
        /// The kernel's first exception of this kind. `order` counts the launches of all kernels.
        Made { exception: Exception, order: u64, sighting: Sighting },
        /// The deepest cancellation at a site, and a checksum of all results that cancelled there.
        Cancelled { checksum: u64, sighting: Sighting },
        /// The answer to the `Capture` with this `number`, from a buffer of `len` elements in rows of
        /// `columns`, and with the `history` so far. Its words start at the word `offset` of the values.
        ///
        /// Each block has the floats of its sample as f64. If it is sampled, a sum of the bits of all
        /// its floats follows, which shows a change in any of them.
        Captured { number: u32, len: u64, columns: u64, history: u64, offset: u64 },
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::string::ToString;

    use super::*;

    #[test]
    fn only_a_whole_line_is_read() {
        let operands = [f64::NEG_INFINITY, 5e-324, 0.1, 0.0];
        let sighting = Sighting { launch: 1, site: 2, thread: 1 << 40, operands, result: 1e300 };
        let entry = Entry::Made { exception: Exception::Subnormal, order: 3, sighting };
        assert_eq!(Entry::parse(&entry.to_string()), Some(entry));
        assert_eq!(Order::parse("Perturb\t7\t8"), Some(Order::Perturb { kernel: 7, site: 8 }));
        for line in ["Perturb\t7", "Perturb\t7\t8\t9", "Perturb\t7\tx", "Disturb\t7\t8", ""] {
            assert_eq!(Order::parse(line), None, "{line}");
        }
    }
}
