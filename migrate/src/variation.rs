//! Finds the functions that have other code for other GPUs, which a translation leaves out.

use serde::Serialize;

use crate::clang::tokens::{Token, on_lines};
use crate::clang::{Input, Node};
use crate::index::Index;
use crate::{Architecture, Error, Place};

/// One GPU of each generation that code commonly tests for.
const OTHERS: [Architecture; 5] = [
    Architecture::new(80),
    Architecture { number: 90, suffix: Some('a') },
    Architecture::new(120),
    Architecture::new(75),
    Architecture::new(60),
];

/// A function in which `#if` chooses other code for another GPU.
///
/// ```
/// fn report(variation: &gpu_math_migrate::Variation) -> String {
///     format!("{}: `{}` differs on {}", variation.at, variation.function, variation.gpu)
/// }
/// ```
#[derive(Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Variation {
    /// Where it is defined.
    pub at: Place,
    /// Its name in C++.
    pub function: String,
    /// One such GPU, as in `sm_80`.
    pub gpu: String,
}

/// The file's code for other GPUs.
pub struct Variations<'a> {
    own: &'a [Token],
    others: Vec<(Architecture, Vec<Token>)>,
}

impl<'a> Variations<'a> {
    pub fn new(input: &'a Input) -> Result<Self, Error> {
        let own = input.options.architecture();
        let others = OTHERS.into_iter().filter(|it| input.tests_architecture && *it != own);
        let others = others.map(|it| Ok((it, input.preprocess(it)?)));
        Ok(Self { own: &input.tokens, others: others.collect::<Result<_, Error>>()? })
    }

    pub fn of(&self, function: &Node, index: &Index) -> Option<Variation> {
        let (file, lines) =
            index.sources.lines_of(function).filter(|(file, _)| !file.is_builtin)?;
        let text = |tokens| on_lines(tokens, &file.name, lines.clone()).map(|(_, it)| &it.text);
        let (gpu, _) = self.others.iter().find(|(_, other)| text(other).ne(text(self.own)))?;
        let at = Place::new(&file.name, *lines.start());
        Some(Variation { at, function: index.qualified_name(function), gpu: gpu.to_string() })
    }
}
