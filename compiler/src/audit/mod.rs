//! Finds float operations that escape their policy, and calls that break a crate's rules.

mod callers;
mod constants;
mod escapes;
pub mod explain;
mod fold;
mod graph;
mod inventory;
mod outline;
mod plain;
mod pointers;
pub mod regions;
mod scope;
mod state;
mod values;

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use gpu_math_protocol::build::Origin;
use gpu_math_protocol::symbol;

pub use explain::Explanation;
pub use fold::fold;
pub use graph::functions_in;
pub use inventory::{Inventory, Operation};
pub use plain::{Plain, has_floats, ignores_flushing};
pub use regions::{Boundary, Region};
pub use scope::{Policy, Scope};

use crate::abi::Entry;
use crate::demand::{self, Demand};
use crate::error::AtPath;
use crate::library::Library;
use crate::llvm::{Context, Frame, Module, Value};
use crate::mir::{Kind, Program};
use crate::replay::Unit;
use crate::symbol::{crate_of, is_library};
use crate::{Error, Violation, link, markers, rewrite};
use constants::{Reached, Target};
use plain::ALGEBRAIC;
use pointers::{AddressTaken, Pointees};
use scope::annotated;

#[derive(Default)]
pub struct Report {
    pub violations: Vec<Violation>,
    pub inventories: BTreeMap<Entry, Inventory>,
    pub demands: BTreeMap<Entry, Demand>,
    /// Whether the audit must be done again, with every function whose address the program takes.
    has_met_pointer: bool,
    /// The kernels that are known to reach nothing for `rewrite` to replace.
    native: Vec<Entry>,
}

/// The target that is being audited.
struct Subject<'a> {
    crate_name: &'a str,
    is_library: bool,
    program: &'a Program<'a>,
    /// All of its own code, and what its annotated functions reach in any crate.
    modules: [&'a Module<'a>; 2],
    /// Whether it or a dependency names an algebraic method, which breaks even `rn` behind a pointer.
    names_algebraic: bool,
    /// The symbols of the functions that rustc compiled for it, and of those that it exports.
    defined: HashSet<String>,
    exported: HashSet<String>,
    /// The functions that its annotated constants hold, each with its symbol.
    held: Vec<(&'a Rc<Scope>, &'a Reached, String)>,
}

impl<'a> Subject<'a> {
    /// The escapes in constants, each with the kind of its body. The functions that they hold are
    /// noted, to be followed in the bitcode.
    fn check_constants(
        &mut self,
        constants: &'a [(Kind, Rc<Scope>, Reached)],
        functions: &values::Functions,
    ) -> Vec<(Kind, Violation)> {
        let mut violations = Vec::new();
        for (kind, scope, each) in constants {
            let explanation = match &each.what {
                Target::Plain(plain) => plain
                    .breaks(scope.policy, each.is_written)
                    .then(|| explain::escape(plain, scope.policy, &each.chain)),
                Target::Function(path) => {
                    let path = Vec::from_iter(path.iter().map(String::as_str));
                    let (found, name) = (functions.named_in_mir(&path), path.join("::"));
                    self.held.extend(found.iter().map(|function| (scope, each, function.name())));
                    let is_plain = || {
                        constants::are_annotated(&self.program.named(&name, |_| true))
                            == Some(false)
                    };
                    (found.is_empty() && !scope.policy.is_native() && is_plain())
                        .then(|| explain::unseen(&name, scope.policy))
                }
            };
            violations.extend(
                explanation.map(|it| (*kind, violation(Some(scope), each.chain.clone(), it))),
            );
        }
        violations
    }

    fn defines(&self, function: Value) -> bool {
        self.defined.contains(&function.name())
    }

    fn exports(&self, function: Value) -> bool {
        self.exported.contains(&function.name())
    }
}

fn violation(
    own: Option<&Scope>,
    chain: Vec<Frame>,
    (problem, remedy): explain::Explanation,
) -> Violation {
    Violation::new(own.map(|scope| scope.origin.attribute.clone()), chain, problem, remedy)
}

/// Links a target with what its kernels and annotated functions reach, and audits that.
pub fn audit<'c>(
    context: &'c Context,
    unit: &Unit,
    libraries: &'c [Library],
    is_detailed: bool,
) -> Result<(Module<'c>, Report), Error> {
    let read = |library: &'c Library| {
        let path = library.mir.as_ref()?;
        Some(std::fs::read_to_string(path).at("read", path).map(|mir| (&*library.crate_name, mir)))
    };
    let texts = libraries.iter().filter_map(read).collect::<Result<Vec<_>, _>>()?;
    let dependencies = texts.iter().map(|(name, mir)| (*name, &**mir));
    let program = Program::new([(&*unit.crate_name, &*unit.mir)].into_iter().chain(dependencies));
    let module = Module::parse(context, &unit.bitcode)?;
    let demands = demand::adopt(&module, libraries)?;
    if is_detailed {
        crate::launched::declare(&module, libraries)?;
    }
    let functions = values::Functions::new(&module);
    values::mark(&module, &functions, &program);

    let defined = Vec::from_iter(module.functions().into_iter().filter(|it| !it.is_declaration()));
    let is_exported = |function: &&Value| {
        unit.is_library
            && function.is_exported()
            && function.path(context).is_some_and(|path| crate_of(&path) == unit.crate_name)
    };
    let constants = constants::in_target(&program);
    let whole = module.clone();
    let mut subject = Subject {
        modules: [&whole, &module],
        crate_name: &unit.crate_name,
        is_library: unit.is_library,
        program: &program,
        names_algebraic: unit.mir.contains(ALGEBRAIC)
            || texts.iter().any(|(_, mir)| mir.contains(ALGEBRAIC)),
        defined: defined.iter().map(|function| function.name()).collect(),
        exported: defined.iter().filter(is_exported).map(|function| function.name()).collect(),
        held: Vec::new(),
    };
    let mut in_constants = subject.check_constants(&constants, &functions);

    let mut roots = annotated(&module);
    roots.extend(subject.held.iter().filter_map(|(.., symbol)| module.global(symbol)));
    roots.extend(calls_into_annotated_crates(&module, libraries)?);
    link::link(&module, &roots, libraries)?;
    let mut report = search(&module, &subject, is_detailed, false)?;
    if report.has_met_pointer {
        link::link(&whole, &Vec::from_iter(whole.globals()), libraries)?;
        report = search(&whole, &subject, is_detailed, true)?;
    }
    // The bitcode has a `const fn` too, if it is called at run time, and knows its lines better.
    in_constants.retain(|(kind, found)| {
        *kind == Kind::Constant
            || report.violations.iter().all(|it| it.attribute != found.attribute)
    });
    report.violations.extend(in_constants.into_iter().map(|(_, violation)| violation));
    report.violations.iter_mut().for_each(|violation| violation.blame_entry(&module));
    report.violations.extend(demands.violations);
    report.demands = demands.by_entry;
    values::remove_marks(&module);
    report.native.iter().for_each(|entry| rewrite::leave_alone(&module, entry));
    Ok((module, report))
}

/// The functions that a target calls in crates with annotated code, which it may pass a pointer.
fn calls_into_annotated_crates<'c>(
    module: &Module<'c>,
    libraries: &'c [Library],
) -> Result<Vec<Value>, Error> {
    let declared = module.functions().into_iter().filter(|function| function.is_declaration());
    let declared = Vec::from_iter(declared.map(|function| (function, function.name())));
    let mut found = Vec::new();
    for library in libraries.iter().filter(|library| !is_library(&library.crate_name)) {
        let called =
            Vec::from_iter(declared.iter().filter(|(_, symbol)| library.may_define(symbol)));
        if called.is_empty() {
            continue;
        }
        let source = Module::parse_lazily(module.context, library.bitcode()?)?;
        if markers::STARTS.iter().any(|marker| source.global(marker).is_some()) {
            let is_defined = |symbol| source.global(symbol).is_some_and(|it| !it.is_declaration());
            found.extend(called.iter().filter(|(_, symbol)| is_defined(symbol)).map(|(it, _)| *it));
        }
    }
    Ok(found)
}

/// With `is_whole`, the module holds all of the program, and so every function that a pointer can be.
fn search(
    module: &Module<'_>,
    subject: &Subject<'_>,
    is_detailed: bool,
    is_whole: bool,
) -> Result<Report, Error> {
    let entries = Entry::all_in(module);
    if !is_detailed && subject.held.is_empty() && !subject.names_algebraic && !can_fail(module) {
        let is_replaced = |function| rewrite::may_replace(module.context, function);
        let is_known = !entries.is_empty() && !module.functions().into_iter().any(is_replaced);
        return Ok(Report {
            native: if is_known { entries } else { Vec::new() },
            ..Report::default()
        });
    }
    let (module, context) = (module.clone(), module.context);
    let address_taken = AddressTaken::new(&module);
    let mut roots = annotated(&module);
    roots.extend(entries.iter().map(|entry| entry.function(&module)));
    roots.extend(subject.held.iter().filter_map(|(.., symbol)| module.global(symbol)));
    if is_whole {
        roots.extend(address_taken.functions(&module));
        // A pointer is traced back through these.
        roots.extend(subject.exported.iter().filter_map(|symbol| module.global(symbol)));
    }
    fold(&module, &[link::hold(&module, &roots)], fold::is_trusted)?;

    let graph = &graph::Graph::new(&module, Pointees::new(&module, address_taken));
    let mut search = escapes::Search::new(context, graph, subject);
    let mut violations = search.run();
    for (scope, value, symbol) in &subject.held {
        let function = module.global(symbol);
        violations
            .extend(function.and_then(|function| search.follow_value(scope, value, function)));
    }
    let is_native = |entry: &&Entry| !graph.may_be_rewritten(context, entry.function(&module));
    let native = entries.iter().filter(is_native).cloned().collect();
    let inventories = entries.into_iter().filter(|_| is_detailed).map(|entry| {
        let inventory = Inventory::new(context, graph, entry.function(&module));
        (entry, inventory)
    });
    let has_met_pointer = search.has_met_pointer;
    let inventories = inventories.collect();
    Ok(Report { violations, inventories, has_met_pointer, native, ..Report::default() })
}

/// What one kernel computes with, once `rewrite` has changed its module.
pub fn inventory(module: &Module<'_>, entry: &Entry) -> Result<Inventory, Error> {
    let module = module.clone();
    let address_taken = AddressTaken::new(&module);
    fold(&module, &[link::hold(&module, &[entry.function(&module)])], fold::is_trusted)?;
    let graph = graph::Graph::new(&module, Pointees::new(&module, address_taken));
    Ok(Inventory::new(module.context, &graph, entry.function(&module)))
}

/// Code that is all `rn` complies whatever it calls, unless a rule concerns its calls, a macro
/// hides one of std's math functions in it, or it reaches fast-math flags.
fn can_fail(module: &Module<'_>) -> bool {
    let starts =
        Vec::from_iter(markers::STARTS.into_iter().flat_map(|it| markers::calls(module, it)));
    let origins = starts.iter().flat_map(|call| call.function().calls());
    let texts = origins.filter_map(|call| call.arguments().first()?.as_bytes());
    let mut origins = texts.filter_map(|text| Origin::parse(str::from_utf8(&text).ok()?));
    let is_hidden_method = |function: Value| {
        let path = function.path(module.context).unwrap_or_default();
        Plain::of_rust_function(function, &path).is_some_and(|plain| plain.is_always_replaced())
    };
    starts.iter().any(|&call| Policy::of(call).is_some_and(|policy| !policy.is_native()))
        || origins.any(|origin| origin.has_settings() || origin.is_deep)
        || !markers::calls(module, symbol!(refused)).is_empty()
        || module.functions().into_iter().any(is_hidden_method)
        || module.functions().into_iter().flat_map(Value::instructions).any(plain::is_relaxed)
}
