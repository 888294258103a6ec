//! Finds the place in the source of each perturbed operation, and numbers those places.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Write;
use std::path::Path;

use gpu_math_protocol::stability::SITE_COMMENT;

use super::perturbed::{Perturbed, terms_of};
use crate::abi::Entry;
use crate::llvm::{Builder, Frame, Module, Value};
use crate::symbol::{crate_of, is_library, is_operation};
use crate::{Error, audit, link, rewrite};

/// One kind of operation at one place in the source. The default stands for an unknown place.
#[derive(Clone, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Site {
    /// Its full path.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, where the operation's expression starts.
    pub column: u32,
    /// As in `add`, `sin` or `cast`.
    pub operation: String,
    /// The type of its result, such as `f32` or `bf16`.
    pub float: String,
    /// The type of each operand.
    pub operands: Vec<String>,
}

impl Site {
    /// Reads what follows `SITE_COMMENT` in a line of PTX.
    pub fn parse(text: &str) -> Option<Self> {
        let (file, line, column, operation, float, operands) = serde_json::from_str(text).ok()?;
        Some(Self { file, line, column, operation, float, operands })
    }

    /// Whether it adds two terms, which may cancel, or of which it may drop one.
    pub fn is_sum(&self) -> bool {
        terms_of(&self.operation).is_some()
    }

    pub(crate) fn all_in(ptx: &str) -> Vec<Self> {
        ptx.lines().filter_map(|line| Self::parse(line.strip_prefix(SITE_COMMENT)?)).collect()
    }

    /// Its line at the end of the PTX, which must be ASCII.
    pub(crate) fn comment(&self) -> String {
        let Self { file, line, column, operation, float, operands } = self;
        let json = serde_json::json!([file, line, column, operation, float, operands]).to_string();
        let mut text = SITE_COMMENT.to_owned();
        for unit in json.encode_utf16() {
            let _ = match u8::try_from(unit) {
                Ok(byte @ b' '..=b'~') => text.write_char(byte.into()),
                _ => write!(text, "\\u{unit:04x}"),
            };
        }
        text + "\n"
    }

    fn of(module: &Module<'_>, call: Value, Perturbed { operation, .. }: Perturbed) -> Self {
        let frames = call.frames(module.context);
        let users = frames.iter().rfind(|frame| !is_plumbing(&frame.function));
        let Some(Frame { file, folder, line, column, .. }) = users.or(frames.first()) else {
            return Self::default();
        };
        let (operands, _) = operation.kind.signature();
        Self {
            file: Path::new(folder).join(file).display().to_string(),
            line: *line,
            column: *column,
            operation: operation.kind.name().to_owned(),
            float: operation.float.to_owned(),
            operands: operands.iter().map(|ty| ty.replace('F', operation.float)).collect(),
        }
    }
}

/// Whether the function at this path computes on behalf of its caller, who should get the blame.
fn is_plumbing(path: &str) -> bool {
    is_library(crate_of(path)) || crate_of(path) == "num_traits"
}

/// Inlines the plumbing around `calls`. One `<f32 as Add>::add` serves many lines, and each needs a number.
fn inline_plumbing(module: &Module<'_>, mut calls: Vec<Value>) -> Result<(), Error> {
    let mut seen = HashSet::new();
    while let Some(call) = calls.pop() {
        let function = call.function();
        if seen.insert(function) && function.path(module.context).is_none_or(|it| is_plumbing(&it))
        {
            function.set_inlined(module.context, true);
            calls.extend(function.calls());
        }
    }
    module.run("always-inline,globaldce")
}

fn set_number(call: Value, number: usize) {
    let arguments = call.arguments();
    let last = arguments.len() - 1;
    call.set_operand(last, arguments[last].ty().constant(number as u64));
}

/// The calls of the `wrappers` whose results the kernel can use. It removes the others.
///
/// The macro keeps native operations beside ours, which never run or whose results it drops. A
/// wrapper would keep those alive, and report their exceptions.
pub fn live_calls(
    module: &Module<'_>,
    entry: &Entry,
    wrappers: &BTreeMap<String, Perturbed>,
) -> Result<Vec<(Value, Site)>, Error> {
    let calls_in = |module: &Module<'_>| {
        let declared =
            wrappers.iter().filter_map(|(symbol, it)| Some((module.global(symbol)?, *it)));
        let calls =
            |(function, it): (Value, _)| function.calls().into_iter().map(move |call| (call, it));
        Vec::from_iter(declared.flat_map(calls))
    };
    if wrappers.is_empty() {
        return Ok(Vec::new());
    }
    inline_plumbing(module, calls_in(module).into_iter().map(|(call, _)| call).collect())?;
    let calls = calls_in(module);
    calls.iter().enumerate().for_each(|(number, (call, _))| set_number(*call, number));

    let copy = module.clone();
    wrappers.keys().for_each(|symbol| rewrite::assume_pure(&copy, symbol));
    audit::fold(&copy, &[link::hold(&copy, &[entry.function(&copy)])], is_operation)?;
    copy.run("globaldce")?;
    let numbers =
        calls_in(&copy).into_iter().map(|(call, _)| call.arguments().last()?.as_integer());
    // If LLVM has merged two calls, the number is no longer a constant, and all are kept.
    let live = numbers.collect::<Option<HashSet<_>>>();

    let mut kept = Vec::new();
    for ((call, perturbed), number) in calls.into_iter().zip(0..) {
        if live.as_ref().is_none_or(|live| live.contains(&number)) {
            kept.push((call, Site::of(module, call, perturbed)));
        } else {
            call.supersede(
                Builder::before(module.context, call).join_fields(call.ty(), &call.arguments()),
            );
        }
    }
    Ok(kept)
}

/// The distinct `sites`, after one for an unknown place. It is empty if there are none.
pub fn table<'s>(sites: impl Iterator<Item = &'s Site>) -> Vec<Site> {
    let mut distinct = BTreeSet::from_iter(sites.cloned());
    if !distinct.is_empty() {
        distinct.insert(Site::default());
    }
    distinct.into_iter().collect()
}

/// Gives each call the number of its site. One that only the CPU's code has gets the unknown place.
pub fn number(calls: &[(Value, Site)], table: &[Site]) {
    let numbers = HashMap::<_, _>::from_iter(table.iter().zip(0..));
    for (call, site) in calls {
        set_number(*call, numbers.get(site).copied().unwrap_or(0));
    }
}
