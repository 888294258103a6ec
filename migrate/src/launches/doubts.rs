//! Compares the mentions of kernel templates in host code with what clang has resolved.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use itertools::Itertools;

use super::UnresolvedLaunch;
use super::outline::Definition;
use crate::Place;
use crate::clang::tokens::Token;
use crate::clang::{Message, Node};
use crate::index::Index;

/// The mentions of one name in one definition, some of which clang may have dropped.
pub struct Doubt {
    /// The number of the definition, and the name.
    pub key: (usize, String),
    pub launch: UnresolvedLaunch,
    /// The kernel templates that may lack an instance.
    pub kernels: BTreeSet<String>,
    /// For each mention, the instance if its template arguments are written out.
    pub written: Vec<Option<String>>,
}

/// The templates whose use makes instances of kernels.
pub struct Launchers<'a> {
    index: &'a Index<'a>,
    definitions: &'a [Definition<'a>],
    /// The qualified names of the kernel templates with each name.
    kernels: BTreeMap<&'a str, BTreeSet<String>>,
    /// The kernel templates that the host templates with each name lead to.
    hosts: BTreeMap<&'a str, BTreeSet<String>>,
}

impl<'a> Launchers<'a> {
    pub fn new(
        index: &'a Index<'a>,
        templates: &[&'a Node],
        definitions: &'a [Definition<'a>],
    ) -> Self {
        let mut this =
            Self { index, definitions, kernels: BTreeMap::new(), hosts: BTreeMap::new() };
        for template in templates {
            this.kernels.entry(template.name()).or_default().insert(index.qualified_name(template));
        }
        loop {
            let mut hosts = this.hosts.clone();
            for definition in definitions.iter().filter(|it| it.is_generic && !it.is_kernel()) {
                for name in this.mentions(definition).into_keys() {
                    for own in &definition.names {
                        hosts.entry(own).or_default().extend(this.reached(name));
                    }
                }
            }
            if hosts == this.hosts {
                return this;
            }
            this.hosts = hosts;
        }
    }

    fn reached(&self, name: &str) -> BTreeSet<String> {
        self.kernels.get(name).into_iter().chain(self.hosts.get(name)).flatten().cloned().collect()
    }

    /// For each name, the code from each of its mentions on.
    fn mentions(&self, definition: &Definition<'a>) -> BTreeMap<&'a str, Vec<&'a [Token]>> {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for (at, pair) in definition.code.windows(2).enumerate() {
            let name = &*pair[0].text;
            let is_kernel = pair[1].is("<") && self.kernels.contains_key(name);
            if is_kernel || matches!(&*pair[1].text, "<" | "(") && self.hosts.contains_key(name) {
                found.entry(name).or_default().push(&definition.code[at..]);
            }
        }
        found
    }

    pub fn doubts(&self, messages: &[Message]) -> Vec<Doubt> {
        let errors = || messages.iter().filter(|it| it.is_error);
        // Code that uses a faulty declaration is dropped with no error of its own.
        let in_declaration = errors().find(|error| {
            let mut holders = self.definitions.iter().filter(|it| it.holds(&error.head));
            holders.any(|it| {
                !it.is_function || it.code.first().is_some_and(|first| error.head.line < first.line)
            })
        });
        let mut doubts = Vec::new();
        for (number, definition) in self.definitions.iter().enumerate() {
            let mentions = self.mentions(definition);
            if mentions.is_empty() || definition.is_kernel() {
                continue;
            }
            let is_inside = |it: &&Message| {
                definition.holds(&it.head) || it.instantiations().any(|it| definition.holds(it))
            };
            // An error in an instance of a function's body does no harm to the code that calls it.
            let is_own = |it: &&Message| {
                let holder = self.definitions.iter().find(|other| other.holds(&it.head));
                definition.holds(&it.head) || holder.is_none_or(|other| !other.is_function)
            };
            let own: Vec<_> = errors().filter(is_inside).filter(is_own).collect();
            let Some(&cause) = own.first().or(in_declaration.as_ref()) else { continue };
            for (name, mentions) in mentions {
                if self.are_resolved(definition, name, &mentions, messages, !own.is_empty()) {
                    continue;
                }
                let is_reported = |line| {
                    messages.iter().any(|it| {
                        it.used_kernel().is_some()
                            && definition.holds(&it.head)
                            && it.head.line == line
                    })
                };
                let first =
                    &mentions.iter().find(|it| !is_reported(it[0].line)).unwrap_or(&mentions[0])[0];
                let cause =
                    &own.iter().find(|it| it.head.line == first.line).unwrap_or(&cause).head;
                doubts.push(Doubt {
                    key: (number, name.to_owned()),
                    launch: UnresolvedLaunch {
                        name: name.to_owned(),
                        at: Place::new(&first.file, first.line),
                        reason: format!("{}: {}", Place::new(&cause.file, cause.line), cause.text),
                    },
                    kernels: self.reached(name),
                    written: mentions.iter().map(|it| self.written_instance(it)).collect(),
                });
            }
        }
        doubts
    }

    fn are_resolved(
        &self,
        definition: &Definition,
        name: &str,
        mentions: &[&[Token]],
        messages: &[Message],
        has_error: bool,
    ) -> bool {
        if definition.is_generic && !has_error && !self.is_damaged(definition) {
            return true;
        }
        // The uses in each instance of the definition. Those that need no instance have an empty chain.
        let (mut uses, mut instance) = (HashMap::<_, HashSet<_>>::new(), Vec::new());
        for message in messages.iter().filter(|it| definition.holds(&it.head)) {
            // The whole chain names an instance, since a lambda has one name in all instances of its function.
            let chain: Vec<_> = message.instantiations().collect();
            if !chain.is_empty() {
                instance = chain;
            }
            let used = message.used_kernel().and_then(|(it, _)| it.split('<').next());
            uses.entry(instance.clone())
                .or_default()
                .extend((used == Some(name)).then_some(message));
        }
        let common =
            uses.remove(&Vec::new()).map_or(0, |it| it.len()) + self.calls(definition, name);
        common + uses.values().map(HashSet::len).min().unwrap_or(0) >= mentions.len()
    }

    /// Visits the nodes that begin within the definition.
    fn walk(&self, definition: &Definition, visit: &mut impl FnMut(&Node)) {
        let is_inside = |node: &Node| {
            self.index
                .sources
                .lines_of(node)
                .is_some_and(|(file, lines)| definition.spans(&file.name, *lines.start()))
        };
        let mut pending = vec![self.index.root];
        while let Some(node) = pending.pop() {
            match node.kind.as_str() {
                "TranslationUnitDecl" | "NamespaceDecl" | "LinkageSpecDecl" => {
                    pending.extend(&node.inner)
                }
                _ if is_inside(node) => node.walk(visit),
                kind if node.is_record() || kind.starts_with("ClassTemplate") => {
                    pending.extend(&node.inner)
                }
                _ => {}
            }
        }
    }

    fn is_damaged(&self, definition: &Definition) -> bool {
        let (mut is_present, mut is_marked) = (false, false);
        self.walk(definition, &mut |node| {
            is_present = true;
            is_marked |= node.kind == "RecoveryExpr" || node.flag("isInvalid");
        });
        is_marked || !is_present
    }

    /// How many uses of a host template the tree has in a definition that is not generic.
    fn calls(&self, definition: &Definition, name: &str) -> usize {
        if definition.is_generic || !self.hosts.contains_key(name) {
            return 0;
        }
        let mut found = HashSet::new();
        self.walk(definition, &mut |node| {
            let callee = node.named().or(node.id_in("referencedMemberDecl"));
            let callee = callee.and_then(|id| self.index.get(id)).filter(|it| it.is_function());
            let is_instance = callee.is_some_and(|it| {
                it.name() == name || self.index.scope(it).is_some_and(|class| class.name() == name)
            });
            let is_named = matches!(node.kind.as_str(), "DeclRefExpr" | "MemberExpr");
            found.extend((is_instance && is_named).then_some(node.id));
        });
        found.len()
    }

    /// `kernel<..>`, if that stands before `<<<`.
    fn written_instance(&self, code: &[Token]) -> Option<String> {
        let kernel = self.kernels.get(&*code[0].text)?.iter().exactly_one().ok()?;
        let statement = code.split(|it| matches!(&*it.text, ";" | "{" | "}")).next()?;
        let arguments =
            &code[1..statement.windows(3).position(|it| it.iter().all(|it| it.is("<")))?];
        let mut text = kernel.clone();
        for token in arguments {
            let is_joined =
                !token.is_word() || !text.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            text += if is_joined { "" } else { " " };
            text += &token.text;
        }
        text.ends_with('>').then_some(text)
    }
}
