//! The text by which a marker names its attribute and its crate's rules.

use std::fmt;

use super::Rule;

const UNAUDITED: &str = "unaudited";
const DEEP: &str = "deep";

/// Starts the word for an option, which a rule may have the name of.
const OPTION: char = '+';

/// A library that `math = ".."` puts in place of the exact one.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum MathLibrary {
    /// The approximations of `nvcc --use_fast_math`.
    Fast,
    /// NVIDIA's libdevice.
    Cuda,
}

impl MathLibrary {
    /// As it is written in the attribute.
    pub fn name(self) -> &'static str {
        ["fast", "cuda"][self as usize]
    }
}

/// The name of the attribute with this hash, in the crate that the device build calls `home`.
pub fn attribute_id(home: &str, hash: u64) -> String {
    format!("{home}.{hash:016x}")
}

/// Where a policy comes from. It displays as a marker's argument has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    /// From [`attribute_id`].
    pub attribute: String,
    /// The rules that its crate denies.
    pub denied: Vec<Rule>,
    /// Whether its crate wants the audit.
    pub has_audit: bool,
    /// Whether the policy holds in the unannotated code that it reaches.
    pub is_deep: bool,
    /// What `math =` chose.
    pub library: Option<MathLibrary>,
}

impl Origin {
    /// `None` if `text` is not one.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        let attribute = words.next().filter(|word| word.contains('.'))?.to_owned();
        let rules = words.clone().filter(|word| *word != UNAUDITED && !word.starts_with(OPTION));
        let denied = rules.map(|name| Rule::from_name(name).ok()).collect::<Option<_>>()?;
        let has = |option| words.clone().any(|word| word.strip_prefix(OPTION) == Some(option));
        let library = [MathLibrary::Fast, MathLibrary::Cuda].into_iter().find(|it| has(it.name()));
        let (is_deep, has_audit) = (has(DEEP), !words.any(|word| word == UNAUDITED));
        Some(Self { attribute, denied, has_audit, is_deep, library })
    }

    /// Whether the attribute is in the crate that the device build calls `home`.
    pub fn is_in(&self, home: &str) -> bool {
        self.attribute.split('.').next() == Some(home)
    }

    /// Whether its crate denies a rule, or has turned the audit off.
    pub fn has_settings(&self) -> bool {
        !self.denied.is_empty() || !self.has_audit
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.attribute)?;
        let unaudited = (!self.has_audit).then_some(UNAUDITED);
        let mut words = self.denied.iter().map(|rule| rule.name()).chain(unaudited);
        words.try_for_each(|word| write!(formatter, " {word}"))?;
        let options = [self.is_deep.then_some(DEEP), self.library.map(MathLibrary::name)];
        options.into_iter().flatten().try_for_each(|word| write!(formatter, " {OPTION}{word}"))
    }
}
