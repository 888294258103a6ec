//! Finds the instances of the library's generic kernels that a target launches, and makes each an entry.
//!
//! The launcher of a `#[kernel(on_demand)]` calls a marker with its entry, its signature and its name.
//! rustc instantiates that call only if the program has the launch, so an unused kernel costs nothing.
//! `runtime/src/host/demand.rs` is the other end.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use gpu_math_protocol::symbol;
use gpu_math_protocol::symbols::{instance_name, without_modules};

use crate::abi::Entry;
use crate::library::{Library, Use};
use crate::llvm::{Linkage, Module, Value};
use crate::location::Location;
use crate::replay::hash_of;
use crate::{Error, Violation, markers};

/// How the runtime knows an instance.
#[derive(Clone, Debug, Default, Hash)]
pub struct Demand {
    /// What `type_name` gives for the kernel's function.
    pub name: String,
    /// Each `Location::caller()` of its launches. Two closures of one function differ only in this.
    pub callers: BTreeSet<Location>,
}

/// The entries that [`adopt`] has added.
#[derive(Default)]
pub struct Demands {
    pub by_entry: BTreeMap<Entry, Demand>,
    pub violations: Vec<Violation>,
}

/// An instance, as one crate has compiled it.
struct Instance {
    demand: Demand,
    /// Which of the modules holds it, and its entry's function and signature there.
    home: usize,
    function: Value,
    signature: Value,
    /// Whether a crate launches it that does not compile its own kernels.
    is_wanted: bool,
}

#[derive(Default)]
struct Search {
    instances: Vec<Instance>,
    /// The `#[track_caller]` functions that pass their caller on to these instances, by their symbols.
    forwarders: HashMap<String, Vec<usize>>,
}

/// Adds to the target's `module` an entry for each instance that no dependency has compiled for itself.
pub fn adopt<'c>(module: &Module<'c>, libraries: &'c [Library]) -> Result<Demands, Error> {
    let (mut search, mut sources) = (Search::default(), Vec::new());
    // A crate may call the instances of those before it, which rustc shares.
    for library in libraries.iter().filter(|library| library.uses_us != Use::Not) {
        let names = Module::parse_lazily(module.context, library.bitcode()?)?;
        if search.is_called_in(&names) {
            let source = Module::parse(module.context, library.bitcode()?)?;
            search.add(&source, sources.len(), !library.compiles_its_kernels()?);
            sources.push(source);
        }
    }
    search.add(module, sources.len(), true);
    markers::calls(module, symbol!(demand)).into_iter().for_each(Value::erase);

    let mut demands = Demands::default();
    let wanted = Vec::from_iter(search.instances.iter().filter(|instance| instance.is_wanted));
    demands.violations.extend(ambiguity(&wanted));
    let mut adopted = vec![Vec::new(); sources.len() + 1];
    for instance in wanted {
        let entry = instance.demand.entry();
        if demands.by_entry.insert(entry.clone(), instance.demand.clone()).is_none() {
            instance.export(&entry, sources.get(instance.home).unwrap_or(module));
            adopted[instance.home].push(entry);
        }
    }
    for (source, entries) in sources.into_iter().zip(adopted).filter(|(_, it)| !it.is_empty()) {
        let symbols = Vec::from_iter(entries.iter().flat_map(|entry| entry.symbols(&source)));
        source.keep(|global| symbols.contains(&global))?;
        entries.iter().for_each(|entry| entry.declare(module));
        module.link(source)?;
    }
    Ok(demands)
}

impl Search {
    fn is_called_in(&self, module: &Module<'_>) -> bool {
        let mut symbols = self.forwarders.keys().map(String::as_str).chain([symbol!(demand)]);
        symbols.any(|symbol| module.global(symbol).is_some())
    }

    fn add(&mut self, module: &Module<'_>, home: usize, is_wanted: bool) {
        let mut pending = Vec::new();
        for (symbol, indices) in &self.forwarders {
            let declared = module.global(symbol).filter(|function| function.is_declaration());
            for call in declared.into_iter().flat_map(Value::calls) {
                pending.extend(indices.iter().map(|&index| (call, index)));
            }
        }
        for call in markers::calls(module, symbol!(demand)) {
            let [function, signature, name, _] = call.arguments()[..] else { continue };
            // A launcher has an instance for each kind of buffer, and all of them name one entry.
            let known = self.instances.iter().position(|it| it.function.name() == function.name());
            pending.push((call, known.unwrap_or(self.instances.len())));
            if known.is_none() {
                let demand =
                    Demand { name: text_of(name).unwrap_or_default(), ..Demand::default() };
                self.instances.push(Instance {
                    demand,
                    home,
                    function,
                    signature,
                    is_wanted: false,
                });
            }
        }
        while let Some((call, index)) = pending.pop() {
            // `#[track_caller]` adds the last parameter.
            let Some(&caller) = call.arguments().last() else { continue };
            if let Some(location) = Location::of(caller) {
                self.instances[index].demand.callers.insert(location);
                self.instances[index].is_wanted |= is_wanted;
            } else if let Some(function) = caller.as_parameter_of() {
                let known = self.forwarders.entry(function.name()).or_default();
                if !known.contains(&index) {
                    known.push(index);
                    pending.extend(function.calls().into_iter().map(|call| (call, index)));
                }
            }
        }
    }
}

impl Instance {
    fn export(&self, entry: &Entry, module: &Module<'_>) {
        let [function, signature] = entry.symbol_names();
        self.function.rename(&function);
        self.function.set_linkage(Linkage::External);
        // Instances with equal signatures share one constant.
        let value = self.signature.initializer().expect("the launcher passes a constant");
        let variable = module.add_variable(&signature, value.ty(), 0);
        variable.set_initializer(Some(value));
        variable.set_read_only();
    }
}

impl Demand {
    /// Starts the attribute of each such entry, which no macro has.
    pub const ATTRIBUTE: &str = "demand.";

    /// The kernel's name in errors, such as `tiles<f32, {{closure}}>`.
    pub fn display(&self) -> String {
        String::from_iter(without_modules(&self.name))
    }

    fn entry(&self) -> Entry {
        let path = self.name.split('<').next().unwrap_or_default();
        Entry {
            module: path.rsplit_once("::").unwrap_or_default().0.to_owned(),
            name: instance_name(&self.display()).replace(|c: char| !c.is_ascii(), ""),
            attribute: format!("{}{}", Self::ATTRIBUTE, hash_of(self)),
        }
    }
}

/// The string that a function returns, if it is a constant or a callee's result.
fn text_of(value: Value) -> Option<String> {
    if let Some(bytes) = value.as_bytes() {
        return String::from_utf8(bytes).ok();
    }
    let parts = match value.is_function() {
        true => value.instructions().into_iter().flat_map(Value::operands).collect(),
        false => value.as_struct()?,
    };
    parts.into_iter().filter(|part| part.is_constant()).find_map(text_of)
}

/// Refuses two instances that the runtime could not tell apart. Several crates may compile one
/// instance, and their symbols then differ only in the crate that is left out when it is demangled.
fn ambiguity(instances: &[&Instance]) -> Option<Violation> {
    let full_name = |it: &Instance| rustc_demangle::demangle(&it.function.name()).to_string();
    let clash = |first: &Instance, second: &Instance| {
        let is_alike = first.demand.name == second.demand.name
            && (first.home == second.home || full_name(first) != full_name(second));
        first
            .demand
            .callers
            .intersection(&second.demand.callers)
            .next()
            .filter(|_| is_alike)
            .cloned()
    };
    let Location { file, line, .. } = instances.iter().enumerate().find_map(|(index, first)| {
        instances[..index].iter().find_map(|second| clash(first, second))
    })?;
    let problem = format!(
        "the call at {file}:{line} gives a device two operations with the same name, such as two \
         closures of one function, and they cannot be told apart"
    );
    let remedy = "put `#[track_caller]` on the function that makes this call, or pass functions \
                  with different names";
    Some(Violation::new(None, Vec::new(), problem, remedy.to_owned()))
}
