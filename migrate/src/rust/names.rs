//! C++ names as Rust identifiers.

use std::collections::HashSet;

/// Keywords, and names that every module has in scope and that a binding cannot hide.
const RESERVED: &str = "_ abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self Self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield None Some Ok Err";

pub fn identifier(name: &str) -> String {
    let mut name = name.replace(|c: char| !c.is_alphanumeric() && c != '_', "_");
    if name.is_empty() || name.starts_with(|c: char| c.is_numeric()) {
        name.insert(0, 'n');
    }
    if RESERVED.split_whitespace().any(|word| word == name) {
        name.push('_');
    }
    name
}

/// The words of `detail` that set it apart: those that not all of `details` have in the same place.
pub fn distinction<'d>(detail: &'d str, details: &[&str]) -> Vec<&'d str> {
    let differs =
        |&(at, word): &(usize, &str)| details.iter().any(|it| it.split('_').nth(at) != Some(word));
    detail
        .split('_')
        .enumerate()
        .filter(differs)
        .map(|(_, word)| word)
        .filter(|it| !it.is_empty())
        .collect()
}

/// The names that are taken in one namespace.
#[derive(Clone, Default)]
pub struct Names(HashSet<String>);

impl Names {
    pub fn reserve<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        self.0.extend(names.into_iter().map(str::to_owned));
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Takes `name`, or else the first of `name_2`, `name_3` and so on that is free.
    pub fn unique(&mut self, name: &str) -> String {
        self.unique_beside(name, &Self::default())
    }

    /// The same, and the name is not in `others` either.
    pub fn unique_beside(&mut self, name: &str, others: &Self) -> String {
        let numbered = (2..).map(|number| format!("{}_{number}", name.trim_end_matches('_')));
        let mut candidates = [name.to_owned()].into_iter().chain(numbered);
        let free = candidates.find(|name| !self.contains(name) && !others.contains(name));
        let free = free.expect("the candidates never end");
        self.0.insert(free.clone());
        free
    }
}
