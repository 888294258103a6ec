//! The GPU generations that PTX can be made for.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// Each compute capability, with the oldest PTX version that has it and all that we emit.
const KNOWN: [(u32, u32); 13] = [
    (70, 63),
    (72, 63),
    (75, 63),
    (80, 70),
    (86, 71),
    (87, 74),
    (89, 78),
    (90, 78),
    (100, 86),
    (103, 88),
    (110, 90),
    (120, 87),
    (121, 88),
];

/// The oldest GPU that the PTX runs on, such as `sm_70`. The driver compiles it for any later one.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub struct Architecture(usize);

impl Architecture {
    pub(crate) fn ptx_version(self) -> u32 {
        KNOWN[self.0].1
    }

    /// 70 for `sm_70`.
    pub(crate) fn number(self) -> u32 {
        KNOWN[self.0].0
    }

    fn all() -> impl Iterator<Item = Self> {
        (0..KNOWN.len()).map(Self)
    }

    pub(crate) fn names() -> String {
        Vec::from_iter(Self::all().map(|each| each.to_string())).join(", ")
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "sm_{}", self.number())
    }
}

impl FromStr for Architecture {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::all().find(|each| each.to_string() == name);
        found.ok_or_else(|| Error::UnknownArchitecture { given: format!("{name:?}") })
    }
}
