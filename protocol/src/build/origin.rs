//! The text by which a marker names its attribute and its crate's rules.

use std::fmt;

use super::Rule;

const UNAUDITED: &str = "unaudited";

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
}

impl Origin {
    /// `None` if `text` is not one.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        let attribute = words.next().filter(|word| word.contains('.'))?.to_owned();
        let rules = words.clone().filter(|word| *word != UNAUDITED);
        let denied = rules.map(|name| Rule::from_name(name).ok()).collect::<Option<_>>()?;
        Some(Self { attribute, denied, has_audit: !words.any(|word| word == UNAUDITED) })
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
        words.try_for_each(|word| write!(formatter, " {word}"))
    }
}
