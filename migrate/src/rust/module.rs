//! Names and writes the items of one file: some kernels and all that they reach.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem;
use std::sync::Arc;

use itertools::Itertools;

use super::body::{Body, comment};
use super::generics::{self, Instance};
use super::instances::filled;
use super::names::{Names, distinction, identifier};
use super::piece::{Origin, Piece, ROOT_NAMES, Role};
use super::record::{is_plain, record_name};
use super::syntax::{Expr, Function, Item, ItemId, ItemKind, LocalId, Receiver, Symbol};
use crate::clang::{NodeId, Position};
use crate::types::{Type, Types};

const PRELUDE_NAMES: [&str; 5] = ["assert", "panic", "unreachable", "size_of", "core"];
pub const PRIMITIVES: [&str; 16] = [
    "bool", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "usize", "isize",
    "str", "i128", "u128",
];
pub const OPERATOR_TRAITS: [(&str, &str); 4] =
    [("+", "Add"), ("-", "Sub"), ("*", "Mul"), ("/", "Div")];

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Key {
    Item(ItemId),
    Record(NodeId),
    /// A record's constant `ZERO`.
    Zero(NodeId),
}

/// One item's text, and what was named while it was written.
pub struct Draft {
    pub key: Key,
    pub text: String,
    pub imports: BTreeSet<String>,
    pub mentions: Vec<Key>,
    pub instance: Option<Instance>,
    /// Its name, once it stands for several instances.
    pub generic_name: Option<String>,
    /// Then, for a kernel, the name of each instance and of its entry.
    pub kernels: Vec<(String, String)>,
}

pub struct Module<'a> {
    pub types: &'a Types<'a>,
    items: &'a BTreeMap<ItemId, &'a Item>,
    names: HashMap<ItemId, String>,
    /// The entry of each instance of a generic kernel, by its name.
    entries: HashMap<String, String>,
    /// The names of constants, statics and symbols, which no local can take.
    pub values: Names,
    /// In the order of first use.
    records: Vec<NodeId>,
    record_names: HashMap<NodeId, String>,
    /// The records that host code puts in buffers.
    pub host_records: HashSet<NodeId>,
    /// The records that need their `ZERO`: those that host code makes, and those that device code clears.
    zeroed_records: HashSet<NodeId>,
    /// What the item that is being written takes from the library, and from the file.
    imports: BTreeSet<String>,
    mentions: Vec<Key>,
    symbols: HashMap<ItemId, BTreeSet<ItemId>>,
    pub unsafe_functions: HashSet<ItemId>,
    /// The functions that become an `impl` of an operator's trait.
    operators: HashSet<ItemId>,
    /// The names that each function calls.
    pub calls: HashMap<ItemId, Names>,
    /// Why each kernel is `unsafe`, where a safe form was tried.
    pub reasons: &'a HashMap<ItemId, String>,
}

impl<'a> Module<'a> {
    /// `items` must hold everything that they use.
    pub fn new(
        types: &'a Types<'a>,
        items: &'a BTreeMap<ItemId, &'a Item>,
        reasons: &'a HashMap<ItemId, String>,
    ) -> Self {
        let mut module = Self {
            types,
            items,
            names: HashMap::new(),
            entries: HashMap::new(),
            values: Names::default(),
            records: Vec::new(),
            record_names: HashMap::new(),
            host_records: HashSet::new(),
            zeroed_records: HashSet::new(),
            imports: BTreeSet::new(),
            mentions: Vec::new(),
            symbols: HashMap::new(),
            unsafe_functions: HashSet::new(),
            operators: HashSet::new(),
            calls: HashMap::new(),
            reasons,
        };
        module.spread_needs();
        module.choose_operators();
        module.find_host_records();
        // A first draft shows which records and imports there are, and so which names are free.
        let imports = module.drafts().into_iter().flat_map(|it| it.imports).collect();
        module.choose_names(&imports);
        module
    }

    fn functions(&self) -> impl Iterator<Item = (ItemId, &'a Function)> + use<'a> {
        self.items.iter().filter_map(|(id, item)| match &item.kind {
            ItemKind::Function(function) => Some((*id, function)),
            _ => None,
        })
    }

    pub fn function(&self, id: ItemId) -> &'a Function {
        let ItemKind::Function(function) = &self.items[&id].kind else {
            unreachable!("it is called")
        };
        function
    }

    pub fn symbol(&self, id: ItemId) -> &'a Symbol {
        let ItemKind::Symbol(symbol) = &self.items[&id].kind else {
            unreachable!("it is a parameter")
        };
        symbol
    }

    /// A function needs the symbols that its callees need, and is unsafe if one of them is.
    fn spread_needs(&mut self) {
        let mut callers = HashMap::<ItemId, Vec<ItemId>>::new();
        for (&id, item) in self.items {
            item.uses.iter().for_each(|used| callers.entry(*used).or_default().push(id));
        }
        let spread = |start: ItemId, mark: &mut dyn FnMut(ItemId) -> bool| {
            let mut pending = vec![start];
            while let Some(id) = pending.pop() {
                pending
                    .extend(callers.get(&id).into_iter().flatten().filter(|&&caller| mark(caller)));
            }
        };
        for (&id, item) in self.items {
            match &item.kind {
                ItemKind::Symbol(_) => {
                    spread(id, &mut |user| self.symbols.entry(user).or_default().insert(id))
                }
                ItemKind::Function(function)
                    if function.unsafety.is_some()
                        || function.is_kernel && !function.is_checked =>
                {
                    self.unsafe_functions.insert(id);
                    spread(id, &mut |user| self.unsafe_functions.insert(user));
                }
                _ => {}
            }
        }
    }

    fn choose_operators(&mut self) {
        let is_ours = |ty: &&Type| matches!(ty, Type::Record(id) if self.types.record(*id).is_ok_and(|it| it.library_name.is_none()));
        let mut signatures = HashSet::new();
        let chosen = self.functions().filter(|(id, function)| {
            let operands: Vec<_> =
                function.parameters.iter().map(|it| &function.locals[it.0].ty).collect();
            let is_binary = |operator| OPERATOR_TRAITS.iter().any(|(known, _)| *known == operator);
            function
                .operator
                .is_some_and(|it| if operands.len() == 1 { it == "-" } else { is_binary(it) })
                && function.result.is_some()
                && matches!(function.receiver, None | Some(Receiver::Value))
                && !self.unsafe_functions.contains(id)
                && !self.symbols.contains_key(id)
                && operands.iter().any(is_ours)
                && !operands.iter().any(|ty| ty.is_pointer() || ty.is_checked_pointer())
                && signatures.insert((function.operator, operands))
        });
        self.operators = chosen.map(|(id, _)| id).collect();
    }

    fn find_host_records(&mut self) {
        let mut pending = Vec::new();
        for (id, kernel) in self.functions().filter(|(_, function)| function.is_kernel) {
            // A safe kernel's values are checked as a buffer's elements are.
            pending.extend(
                kernel
                    .parameters
                    .iter()
                    .map(|it| (kernel.locals[it.0].ty.clone(), kernel.is_checked)),
            );
            pending.extend(
                self.symbols(id).iter().map(|it| (self.symbol(*it).declared.clone(), true)),
            );
        }
        let locals = self.functions().flat_map(|(_, function)| &function.locals);
        pending.extend(locals.filter_map(|it| {
            if let Type::Cursor(ty) = &it.ty { Some(((**ty).clone(), true)) } else { None }
        }));
        let plain = self.functions().flat_map(|(_, function)| &function.plain_types);
        pending.extend(plain.map(|ty| (ty.clone(), true)));
        let mut seen = HashSet::new();
        while let Some((ty, is_in_buffer)) = pending.pop() {
            match ty.innermost() {
                Type::Pointer(target) => pending.push((target.ty.clone(), true)),
                Type::Record(id) if seen.insert((*id, is_in_buffer)) => {
                    self.zeroed_records.insert(*id);
                    if is_in_buffer && is_plain(self.types, &ty) {
                        self.host_records.insert(*id);
                    }
                    let record = self.types.record(*id);
                    pending.extend(
                        record
                            .iter()
                            .flat_map(|it| &it.fields)
                            .map(|it| (it.ty.clone(), is_in_buffer)),
                    );
                }
                _ => {}
            }
        }
    }

    fn choose_names(&mut self, imports: &BTreeSet<String>) {
        let joined =
            |name: &str, detail: &str, is_shared: bool| match is_shared && !detail.is_empty() {
                true => identifier(&format!("{}_{detail}", name.trim_end_matches('_'))),
                false => identifier(name),
            };
        let mut type_names = Names::default();
        type_names.reserve(ROOT_NAMES.into_iter().chain(PRIMITIVES).chain(["core", "c_void"]));
        type_names.reserve(imports.iter().map(String::as_str));
        let mut scopes = HashMap::<Option<NodeId>, Names>::new();
        let helpers = imports.iter().map(String::as_str).filter(|name| !ROOT_NAMES.contains(name));
        scopes.entry(None).or_default().reserve(helpers.chain(["size_of"]));

        let owner =
            |item: &Item| if let ItemKind::Function(it) = &item.kind { it.owner } else { None };
        let is_kernel = |item: &Item| matches!(&item.kind, ItemKind::Function(it) if it.is_kernel);
        let named = self.items.iter().filter(|(id, _)| !self.operators.contains(id));
        let namesakes =
            named.clone().map(|(_, item)| ((owner(item), &item.name), *item)).into_group_map();
        for (&id, item) in named.sorted_by_key(|(_, item)| !is_kernel(item)) {
            let scope = scopes.entry(owner(item)).or_default();
            let namesakes = &namesakes[&(owner(item), &item.name)];
            let details = namesakes.iter().map(|it| &*it.detail).collect_vec();
            let name = match &item.kind {
                _ if details.len() == 1 => {
                    joined(&item.name, &item.detail, scope.contains(&item.name))
                }
                _ if is_kernel(item) => joined(&item.name, &item.detail, true),
                _ => {
                    let mut detail = distinction(&item.detail, &details);
                    let twins = namesakes.iter().filter(|it| it.detail == item.detail);
                    let (own, plainest) =
                        (pointer_form(item), twins.map(|it| pointer_form(it)).min());
                    match plainest {
                        Some(plainest) if plainest == own => {}
                        Some(None) => detail.push("checked"),
                        _ => detail.push("cursor"),
                    }
                    joined(&item.name, &detail.join("_"), true)
                }
            };
            // A kernel is also a type, which holds its launcher.
            let name = if is_kernel(item) {
                scope.unique_beside(&name, &type_names)
            } else {
                scope.unique(&name)
            };
            if is_kernel(item) {
                type_names.reserve([name.as_str()]);
            } else if !matches!(item.kind, ItemKind::Function(_)) {
                self.values.reserve([name.as_str()]);
            }
            self.names.insert(id, name);
        }
        let wanted: Vec<_> = self.records.iter().map(|id| record_name(self.types, *id)).collect();
        let namesakes = wanted.iter().map(|(name, _)| name).counts();
        for (id, (name, detail)) in self.records.iter().zip(&wanted) {
            self.record_names
                .insert(*id, type_names.unique(&joined(name, detail, namesakes[name] > 1)));
        }
    }

    pub fn item_name(&self, id: ItemId) -> String {
        self.names.get(&id).cloned().unwrap_or_default()
    }

    /// The name of an item that the one being written uses.
    pub fn mention(&mut self, id: ItemId) -> String {
        self.mentions.push(Key::Item(id));
        self.item_name(id)
    }

    /// `Record::ZERO`
    pub fn zero(&mut self, record: NodeId) -> String {
        self.zeroed_records.insert(record);
        self.mentions.push(Key::Zero(record));
        format!("{}::ZERO", self.type_name(&Type::Record(record)))
    }

    pub fn operator(&self, id: ItemId) -> Option<&'static str> {
        self.function(id).operator.filter(|_| self.operators.contains(&id))
    }

    /// The symbols that a function takes after its own parameters, in the order of the source.
    pub fn symbols(&self, id: ItemId) -> Vec<ItemId> {
        let symbols = self.symbols.get(&id).into_iter().flatten().copied();
        symbols.sorted_by_key(|symbol| order(self.items[symbol].position)).collect()
    }

    /// The library's functions that a function calls, itself or through others.
    pub fn library_calls(&self, id: ItemId) -> BTreeSet<&str> {
        let (mut pending, mut seen, mut calls) = (vec![id], HashSet::new(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            calls.extend(self.calls.get(&id).into_iter().flat_map(Names::iter));
            pending.extend(self.items[&id].uses.iter().filter(|used| seen.insert(**used)));
        }
        calls
    }

    /// Notes that the item being written uses a path of the library.
    pub fn import<'p>(&mut self, path: &'p str) -> &'p str {
        let first = path.split([':', '!']).next().unwrap_or(path);
        if !first.is_empty() && !PRELUDE_NAMES.contains(&first) && !PRIMITIVES.contains(&first) {
            self.imports.insert(first.to_owned());
        }
        self.imports.extend(path.contains("policy::").then(|| "policy".to_owned()));
        path
    }

    pub fn import_trait(&mut self, method: &str) {
        let traits = [
            ("at", "At"),
            ("item", "Item"),
            ("stride", "Stride"),
            ("wrapping_stride", "Stride"),
            ("read_in_step", "Lockstep"),
            ("write_in_step", "Lockstep"),
        ];
        let provider = traits.iter().find(|(name, _)| *name == method);
        self.imports.extend(provider.map(|(_, name)| (*name).to_owned()));
    }

    pub fn type_name(&mut self, ty: &Type) -> String {
        match ty {
            Type::Pointer(target) | Type::Reference(target) => {
                let keyword = if target.is_const { "const" } else { "mut" };
                format!("*{keyword} {}", self.type_name(&target.ty))
            }
            Type::Cursor(element) => {
                format!("{}<{}>", self.import("Cursor"), self.type_name(&element.stored()))
            }
            Type::Borrow { target, is_slice } => {
                let (keyword, name) =
                    (if target.is_const { "" } else { "mut " }, self.type_name(&target.ty));
                if *is_slice { format!("&{keyword}[{name}]") } else { format!("&{keyword}{name}") }
            }
            Type::Array(element, length) => format!("[{}; {length}]", self.type_name(element)),
            Type::Record(id) => {
                match self.types.record(*id).map(|record| record.library_name.clone()) {
                    Ok(Some(name)) => self.import(&name).to_owned(),
                    Ok(None) => {
                        self.mentions.push(Key::Record(*id));
                        self.record_names.get(id).cloned().unwrap_or_else(|| {
                            self.records.push(*id);
                            self.record_names.entry(*id).or_default().clone()
                        })
                    }
                    Err(_) => self.type_name(&Type::Void),
                }
            }
            _ => ty.primitive_name().unwrap_or_else(|| self.import("c_void").to_owned()),
        }
    }

    /// Each item in the order of the source, and then each record.
    fn drafts(&mut self) -> Vec<Draft> {
        let mut drafts = Vec::new();
        let mut finish = |module: &mut Self, key, text| {
            let (imports, mentions) =
                (mem::take(&mut module.imports), mem::take(&mut module.mentions));
            drafts.push(Draft {
                key,
                text,
                imports,
                mentions,
                instance: None,
                generic_name: None,
                kernels: Vec::new(),
            });
        };
        for (&id, item) in self.items.iter().sorted_by_key(|(_, item)| order(item.position)) {
            let mut value = |keyword, ty, value: &Expr| {
                let (name, ty, empty) =
                    (self.item_name(id), self.type_name(ty), Function::default());
                let value = Body::new(self, &empty, &Names::default(), false).expression(value);
                match value
                    .strip_prefix('[')
                    .and_then(|it| it.strip_suffix(']'))
                    .filter(|it| is_table(it))
                {
                    Some(numbers) => {
                        let rows = filled("    ", numbers.split(", "), ",");
                        format!("#[rustfmt::skip]\npub {keyword} {name}: {ty} = [\n{rows}];\n")
                    }
                    None => format!("pub {keyword} {name}: {ty} = {value};\n"),
                }
            };
            let text = match &item.kind {
                ItemKind::Const(ty, expr) => value("const", ty, expr),
                ItemKind::Static(ty, expr) => value("static", ty, expr),
                ItemKind::Symbol(_) => continue,
                ItemKind::Function(function) => {
                    if let Some(owner) = self.owner(id) {
                        self.type_name(&Type::Record(owner));
                    }
                    self.function_text(id, function, false)
                }
            };
            finish(self, Key::Item(id), comment("//", &item.comments) + &text);
        }
        let mut written = 0;
        while let Some(&id) = self.records.get(written) {
            let text = self.record(id);
            finish(self, Key::Record(id), text);
            written += 1;
        }
        for id in self
            .records
            .clone()
            .into_iter()
            .filter(|it| self.zeroed_records.contains(it))
            .collect_vec()
        {
            let text = "// SAFETY: every field can be zero.\npub const ZERO: Self = unsafe { core::mem::zeroed() };\n\n";
            self.type_name(&Type::Record(id));
            finish(self, Key::Zero(id), text.to_owned());
        }
        drafts
    }

    /// The record in whose `impl` a function stands.
    fn owner(&self, id: ItemId) -> Option<NodeId> {
        self.function(id).owner.filter(|_| !self.operators.contains(&id))
    }

    /// `origin` describes the file that holds a position.
    pub fn pieces(
        &mut self,
        mut origin: impl FnMut(Option<Position>) -> Arc<Origin>,
    ) -> Vec<Piece> {
        let mut drafts = self.drafts();
        self.make_generic(&mut drafts);
        let generic_names: HashMap<_, _> =
            drafts.iter().filter_map(|it| Some((it.key, it.generic_name.clone()?))).collect();
        let numbers: HashMap<_, _> = drafts.iter().map(|it| it.key).zip(0..).collect();
        let numbered = |keys: Vec<Key>| {
            keys.iter().filter_map(|it| numbers.get(it).copied()).unique().collect()
        };
        let piece = |Draft { key, text, imports, mentions, generic_name, kernels, .. }| {
            let (role, name, extends) = self.describe(key);
            let name = generic_name.unwrap_or(name);
            let aliases = kernels.iter().map(|it| it.0.clone()).collect();
            self.entries.extend(kernels);
            let position = match key {
                Key::Item(id) => self.items[&id].position,
                Key::Record(id) | Key::Zero(id) => {
                    self.types.index.get(id).and_then(|it| it.position())
                }
            };
            let items = mentions.iter().chain([&key]).map(|key| match key {
                _ if let Some(name) = generic_names.get(key) => name.clone(),
                Key::Item(id) => self.item_name(*id),
                Key::Record(id) => self.record_names[id].clone(),
                Key::Zero(_) => "ZERO".to_owned(),
            });
            let items = items.collect();
            let sources = self.types.index.sources;
            let apart = position.filter(|_| !generic_names.contains_key(&key));
            let definition = apart.map(|it| (sources.token(it).to_owned(), it.offset));
            let (needs, extends) = (numbered(mentions), numbered(extends));
            Piece {
                role,
                name,
                aliases,
                origin: origin(position),
                text,
                imports,
                items,
                definition,
                needs,
                extends,
            }
        };
        drafts.into_iter().map(piece).collect()
    }

    fn make_generic(&mut self, drafts: &mut Vec<Draft>) {
        let free =
            self.functions().filter(|(id, it)| it.owner.is_none() && !self.operators.contains(id));
        let places: HashMap<_, _> =
            free.filter_map(|(id, _)| Some((id, self.items[&id].position?))).collect();
        let counts = places.values().counts();
        for draft in drafts.iter_mut() {
            let Key::Item(id) = draft.key else { continue };
            let Some(place) = places.get(&id).filter(|it| counts[it] > 1) else { continue };
            let (item, function) = (self.items[&id], self.function(id));
            let bare =
                item.name.strip_suffix(&format!("_{}", item.detail)).filter(|_| function.is_kernel);
            draft.instance = Some(Instance {
                template: (bare.unwrap_or(&item.name).to_owned(), place.file, place.offset),
                name: self.item_name(id),
                is_kernel: function.is_kernel,
                typed: comment("//", &item.comments) + &self.function_text(id, function, true),
            });
        }
        let mut names = Names::default();
        names.reserve(self.names.values().chain(self.record_names.values()).map(String::as_str));
        generics::merge(drafts, names);
    }

    /// The name of a kernel's entry in its PTX. It is known once the pieces are made.
    pub fn entry_name(&self, id: ItemId) -> String {
        let name = self.item_name(id);
        self.entries.get(&name).cloned().unwrap_or(name)
    }

    /// An item's role, its name, and the records that it extends.
    fn describe(&mut self, key: Key) -> (Role, String, Vec<Key>) {
        let id = match key {
            Key::Record(id) => return (Role::Record, self.record_names[&id].clone(), Vec::new()),
            Key::Zero(id) => {
                let role = Role::Method(self.record_names[&id].clone());
                return (role, "ZERO".to_owned(), vec![Key::Record(id)]);
            }
            Key::Item(id) => id,
        };
        let (ItemKind::Function(function), name) = (&self.items[&id].kind, self.item_name(id))
        else {
            return (Role::Constant, self.item_name(id), Vec::new());
        };
        if let Some(owner) = self.owner(id) {
            return (
                Role::Method(self.type_name(&Type::Record(owner))),
                name,
                vec![Key::Record(owner)],
            );
        }
        let Some(operator) = self.operator(id) else {
            return (
                if function.is_kernel { Role::Kernel } else { Role::Function },
                name,
                Vec::new(),
            );
        };
        self.mentions.clear();
        let operands =
            function.parameters.iter().map(|it| self.type_name(&function.locals[it.0].ty));
        let signature = operands.chain([operator.to_owned()]).join(" ");
        (Role::Operator, signature, mem::take(&mut self.mentions))
    }
}

/// For a function of a safe kernel, how many of its parameters are cursors.
fn pointer_form(item: &Item) -> Option<usize> {
    let ItemKind::Function(function) = &item.kind else { return None };
    let is_cursor = |id: &&LocalId| matches!(function.locals[id.0].ty, Type::Cursor(_));
    function.is_checked.then(|| function.parameters.iter().filter(is_cursor).count())
}

/// Whether rustfmt would give each of many numbers a line, as it does if one has more than 10 characters.
fn is_table(list: &str) -> bool {
    let numbers = list.split(", ").collect_vec();
    numbers.len() >= 16 && numbers.iter().any(|it| it.len() > 10) && !list.contains(['[', '(', '{'])
}

fn order(position: Option<Position>) -> Option<(u32, u32)> {
    position.map(|position| (position.file, position.offset))
}
