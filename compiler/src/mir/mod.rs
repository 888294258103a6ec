//! Reads the MIR that rustc prints with `--emit=mir`.
//!
//! What rustc evaluates at compile time leaves no instruction in the bitcode, so the audit looks for
//! it here. The text has no positions and shortens its paths, so a lookup returns every body that
//! could be the one meant.

mod arithmetic;
mod body;
pub mod text;

use std::cell::OnceCell;
use std::collections::HashMap;

pub use arithmetic::{Arithmetic, Operator};
pub use body::{Body, Call, Code, Kind, Statement};

use text::IMPL;

/// The bodies of one crate, which are indexed when one is first asked for.
pub struct Crate<'t> {
    pub name: &'t str,
    text: &'t str,
    /// By the last name in the path that is not in braces, so a function's closures are beside it.
    index: OnceCell<HashMap<&'t str, Vec<Body<'t>>>>,
}

/// The crate that is being audited, and then its dependencies.
pub struct Program<'t>(Vec<Crate<'t>>);

/// A body, and the crate that holds it.
pub type Found<'p, 't> = (&'p Crate<'t>, &'p Body<'t>);

fn key<'t>(segments: &[&'t str]) -> &'t str {
    let is_name = |name: &&&str| !name.starts_with('{') && !name.starts_with("promoted[");
    segments.iter().rfind(is_name).copied().unwrap_or_default()
}

/// How many names at the end of the paths agree. MIR calls an async block a closure.
pub fn agreement(mir: &[&str], other: &[&str]) -> usize {
    let agrees = |(mir, other): &(&&str, &&str)| match mir.strip_prefix("{closure") {
        Some(number) => other.starts_with('{') && other.ends_with(number),
        None => mir == other || mir.starts_with(IMPL),
    };
    mir.iter().rev().zip(other.iter().rev()).take_while(agrees).count()
}

/// The items with the highest score.
pub fn best<T, S: Ord>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> S) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    let highest = items.iter().map(&score).max();
    items.retain(|item| Some(score(item)) == highest);
    items
}

impl<'t> Crate<'t> {
    fn index(&self) -> &HashMap<&'t str, Vec<Body<'t>>> {
        self.index.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::new();
            for body in Body::all_in(self.text) {
                index.entry(key(&body.path)).or_default().push(body);
            }
            index
        })
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body<'t>> {
        self.index().values().flatten()
    }

    /// The bodies whose last name is that of `path`, and their closures and inner constants.
    fn near(&self, path: &[&str]) -> impl Iterator<Item = &Body<'t>> + use<'_, 't> {
        self.index().get(key(path)).into_iter().flatten()
    }

    /// Whether the module that `path` starts with is this crate's own, and has a body of that name.
    pub fn defines(&self, path: &[&str]) -> bool {
        self.near(path).any(|body| body.path.len() > 1 && body.path.first() == path.first())
    }

    /// The unnamed constants in `parent`: `const` blocks, array lengths and promoted values.
    pub fn constants_in(&self, parent: &Body<'t>) -> impl Iterator<Item = &Body<'t>> {
        let is_inner = |body: &&Body<'t>| {
            body.kind == Kind::Constant
                && body.path.split_last().is_some_and(|(_, outer)| *outer == parent.path)
                && key(&body.path) == key(&parent.path)
        };
        self.near(&parent.path).filter(is_inner)
    }

    /// The named constant with this path, if it is declared in `parent`.
    pub fn constant_in(&self, parent: &Body<'t>, path: &[&str]) -> Option<&Body<'t>> {
        let is_inner = path.split_last().is_some_and(|(_, outer)| key(outer) == key(&parent.path));
        let is_meant = |body: &&Body<'t>| {
            body.kind == Kind::Constant && agreement(&body.path, path) == body.path.len()
        };
        self.near(path).filter(|_| is_inner).filter(is_meant).max_by_key(|body| body.path.len())
    }

    /// The body of the closure with the type `ty`, which `user` makes.
    pub fn closure(&self, user: &Body<'t>, ty: &str) -> Option<&Body<'t>> {
        self.near(&user.path).find(|body| body.is_body_of(ty))
    }

    /// The literal that a constant such as `const N: usize = 8` is.
    fn literal(&self, path: &str) -> Option<&'t str> {
        let path = text::segments(path);
        let is_meant = |body: &&Body<'t>| body.kind == Kind::Constant && path.ends_with(&body.path);
        match best(self.near(&path).filter(is_meant), |body| body.path.len())[..] {
            [body] if body.path.len() == path.len() => body.literal(),
            _ => None,
        }
    }
}

impl<'t> Program<'t> {
    /// Takes each crate's name and MIR.
    pub fn new(crates: impl IntoIterator<Item = (&'t str, &'t str)>) -> Self {
        let new = |(name, text)| Crate { name, text, index: OnceCell::new() };
        Self(crates.into_iter().map(new).collect())
    }

    pub fn target(&self) -> &Crate<'t> {
        &self.0[0]
    }

    fn near<'p>(&'p self, crates: impl Fn(&str) -> bool, path: &[&str]) -> Vec<Found<'p, 't>> {
        let crates = self.0.iter().filter(|each| crates(each.name));
        crates.flat_map(|each| each.near(path).map(move |body| (each, body))).collect()
    }

    /// The function with this path in debug information, which is defined on `line` of `file`.
    pub fn defined_at<'p>(&'p self, path: &str, file: &str, line: u32) -> Vec<Found<'p, 't>> {
        let path = Vec::from_iter(path.split("::"));
        let mut found = self.near(|name| name == path[0], &path);
        found.retain(|(_, body)| {
            body.kind == Kind::Function && agreement(&body.path, &path) == body.path.len()
        });
        // Of several impls with a method of this name, it is in the last one that starts above it.
        best(found, |(_, body)| {
            let start = body.impl_start().filter(|start| start.0 == file && start.1 <= line);
            (body.path.len(), start.map(|(_, line)| line))
        })
    }

    /// The function or closure that `path` names, in one of the crates that `crates` picks.
    pub fn named<'p>(&'p self, path: &str, crates: impl Fn(&str) -> bool) -> Vec<Found<'p, 't>> {
        let path = text::segments(path);
        let mut found = self.near(crates, &path);
        found.retain(|(_, body)| body.kind == Kind::Function && agreement(&body.path, &path) > 0);
        best(found, |(_, body)| agreement(&body.path, &path))
    }

    /// The `const fn` of a call in `caller`. The standard library's have no MIR here.
    pub fn callee<'p>(&'p self, caller: &Crate<'t>, call: &Call<'t>) -> Vec<Found<'p, 't>> {
        let path = text::segments(call.callee);
        let owner = path.iter().rev().nth(1).filter(|name| name.starts_with(char::is_uppercase));
        let fits = |(_, body): &Found<'p, 't>| {
            let is_method = body.path.iter().rev().nth(1).is_some_and(|it| it.starts_with(IMPL));
            body.kind == Kind::ConstFunction && is_method == owner.is_some() && body.may_take(call)
        };
        let is_certain = |(_, body): &Found<'p, 't>| match owner {
            Some(owner) => body.signature_names(owner),
            None => body.path == path,
        };
        let among = |crates: &dyn Fn(&str) -> bool| {
            best(self.near(crates, &path).into_iter().filter(fits), is_certain)
        };
        let is_qualified = path.len() > 1 && self.0.iter().any(|each| each.name == path[0]);
        let near = among(&|name| name == caller.name || is_qualified && name == path[0]);
        if near.iter().any(is_certain) { near } else { among(&|_| true) }
    }
}
