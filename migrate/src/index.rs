//! Finds declarations: by id, by name, and the definition that goes with each.

use std::collections::HashMap;

use itertools::Itertools;

use crate::clang::{Diagnostic, Node, NodeId, Parsed};
use crate::error::{Outcome, Problem};
use crate::source::Sources;

pub struct Index<'a> {
    pub root: &'a Node,
    pub sources: &'a Sources,
    pub errors: &'a [Diagnostic],
    declarations: HashMap<NodeId, &'a Node>,
    scopes: HashMap<NodeId, &'a Node>,
    /// Types, namespaces, enumerators and constants, which can be part of the name of a type.
    by_name: HashMap<&'a str, Vec<&'a Node>>,
    /// Records with no name.
    pub unnamed: Vec<&'a Node>,
    /// Every declaration of a function or a variable, under the first one's id.
    redeclarations: HashMap<NodeId, Vec<&'a Node>>,
    by_symbol: HashMap<&'a str, Vec<&'a Node>>,
    /// The template that a specialisation comes from.
    templates: HashMap<NodeId, &'a Node>,
    first_templates: HashMap<NodeId, NodeId>,
    /// The name that `typedef struct { .. } name` gives.
    typedef_names: HashMap<NodeId, &'a str>,
    /// The lambda that each closure type comes from.
    lambdas: HashMap<NodeId, &'a Node>,
    /// In the order of the source.
    pub functions: Vec<&'a Node>,
    pub kernel_templates: Vec<&'a Node>,
}

impl<'a> Index<'a> {
    pub fn new(parsed: &'a Parsed) -> Self {
        let mut index = Self {
            root: &parsed.root,
            sources: &parsed.sources,
            errors: &parsed.errors,
            declarations: HashMap::new(),
            scopes: HashMap::new(),
            by_name: HashMap::new(),
            unnamed: Vec::new(),
            redeclarations: HashMap::new(),
            by_symbol: HashMap::new(),
            templates: HashMap::new(),
            first_templates: HashMap::new(),
            typedef_names: HashMap::new(),
            lambdas: HashMap::new(),
            functions: Vec::new(),
            kernel_templates: Vec::new(),
        };
        let mut found = Vec::new();
        index.visit(&parsed.root, None, &mut found);
        for id in found {
            let node = index.declarations[&id];
            if node.is_function() || node.is_variable() {
                index.redeclarations.entry(index.first(node).id).or_default().push(node);
                index.by_symbol.entry(node.text("mangledName")).or_default().push(node);
            }
            if node.kind == "TypedefDecl" {
                node.walk(&mut |part| {
                    if let Some(record) = part.link("decl") {
                        index.typedef_names.entry(record.id).or_insert(node.name());
                    }
                });
            }
            if node.is_function() {
                index.functions.push(node);
            } else if node.is_record() && node.name().is_empty() {
                index.unnamed.push(node);
            } else if !matches!(node.kind.as_str(), "FieldDecl" | "ParmVarDecl") {
                index.by_name.entry(node.name()).or_default().push(node);
            }
        }
        index
    }

    fn visit(&mut self, node: &'a Node, mut scope: Option<&'a Node>, found: &mut Vec<NodeId>) {
        let kind = node.kind.as_str();
        let is_injected_name = node.is_record() && node.flag("isImplicit") && node.inner.is_empty();
        if is_injected_name || kind.contains("PartialSpecialization") || kind == "ConceptDecl" {
            return;
        }
        if let ("LambdaExpr", Some(closure)) = (kind, node.inner.first()) {
            self.lambdas.insert(closure.id, node);
        }
        if kind.ends_with("TemplateDecl") {
            // The first declaration in a template is its pattern, which has no types yet.
            let is_entity =
                |child: &&Node| child.is_function() || child.is_record() || child.is_variable();
            let mut entities = node.inner.iter().filter(is_entity);
            let previous = node
                .id_in("previousDecl")
                .map(|id| self.first_templates.get(&id).copied().unwrap_or(id));
            self.first_templates.extend(previous.map(|first| (node.id, first)));
            if entities.next().is_some_and(|pattern| pattern.has("CUDAGlobalAttr")) {
                self.kernel_templates.push(node);
                self.scopes.extend(scope.map(|scope| (node.id, scope)));
            }
            for instance in entities {
                self.templates.insert(instance.id, node);
                self.visit(instance, scope, found);
            }
            return;
        }
        if kind.ends_with("Decl") && kind != "TranslationUnitDecl" && kind != "LinkageSpecDecl" {
            // A specialisation is listed in brief under its template, and in full elsewhere.
            match self.declarations.get(&node.id) {
                Some(known) if known.begin.is_some() || node.begin.is_none() => return,
                Some(_) => {}
                None => found.push(node.id),
            }
            self.declarations.insert(node.id, node);
            let owner = node.id_in("parentDeclContextId").and_then(|id| self.get(id));
            self.scopes.extend(owner.or(scope).map(|scope| (node.id, scope)));
            if node.is_function()
                || node.is_record()
                || matches!(kind, "NamespaceDecl" | "EnumDecl")
            {
                scope = Some(node);
            }
        }
        node.inner.iter().for_each(|child| self.visit(child, scope, found));
    }

    pub fn get(&self, id: NodeId) -> Option<&'a Node> {
        self.declarations.get(&id).copied()
    }

    /// Every declaration, in no order.
    pub fn all(&self) -> impl Iterator<Item = &'a Node> {
        self.declarations.values().copied()
    }

    pub fn named(&self, name: &str) -> &[&'a Node] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The namespace, record, enum or function that holds `node`.
    pub fn scope(&self, node: &Node) -> Option<&'a Node> {
        self.scopes.get(&node.id).copied()
    }

    /// The scopes around `node`, from the inside out.
    pub fn scopes(&self, node: &Node) -> impl Iterator<Item = &'a Node> {
        std::iter::successors(self.scope(node), |scope| self.scope(scope))
    }

    pub fn template(&self, node: &Node) -> Option<&'a Node> {
        self.templates.get(&node.id).or_else(|| self.templates.get(&self.first(node).id)).copied()
    }

    /// The earliest declaration of a template.
    pub fn first_template(&self, template: &Node) -> NodeId {
        self.first_templates.get(&template.id).copied().unwrap_or(template.id)
    }

    /// Why a kernel template has no instance.
    pub fn uninstantiated(&self, template: &Node) -> Problem {
        self.check(template).err().unwrap_or_else(|| {
            let name = self.qualified_name(template);
            let reason = format!(
                "no instance of this template is in sight; name one with --instantiate '{name}<..>'"
            );
            Problem::new(reason).at(template)
        })
    }

    /// The earliest declaration of the same thing.
    pub fn first<'n>(&self, node: &'n Node) -> &'n Node
    where
        'a: 'n,
    {
        let previous = node.id_in("previousDecl").and_then(|id| self.get(id));
        previous.map_or(node, |previous| self.first(previous))
    }

    pub fn redeclarations(&self, node: &Node) -> impl Iterator<Item = &'a Node> {
        let chain = self.redeclarations.get(&self.first(node).id).into_iter().flatten();
        let symbol = Some(node.text("mangledName")).filter(|symbol| symbol.starts_with("_Z"));
        let namesakes = symbol.and_then(|symbol| self.by_symbol.get(symbol)).into_iter().flatten();
        // A host function and a device function may share a symbol.
        let is_device = node.has("CUDADeviceAttr");
        chain
            .chain(namesakes.filter(move |other| other.has("CUDADeviceAttr") == is_device))
            .copied()
    }

    /// The declaration of the same function or variable that has its body or its initialiser.
    pub fn definition(&self, node: &'a Node) -> &'a Node {
        let defines = |other: &&Node| other.body().is_some() || other.initializer().is_some();
        let mut candidates = [node].into_iter().chain(self.redeclarations(node));
        let allocated = || self.redeclarations(node).find(|d| d.text("storageClass") != "extern");
        candidates.find(defines).or_else(allocated).unwrap_or(node)
    }

    pub fn is_builtin(&self, node: &Node) -> bool {
        self.sources.is_builtin(self.first(node).position())
    }

    pub fn is_closure(&self, record: NodeId) -> bool {
        self.lambdas.contains_key(&record)
    }

    /// The value that each field of a closure starts with.
    pub fn captures(&self, closure: NodeId) -> &'a [Node] {
        match self.lambdas.get(&closure).map(|lambda| &lambda.inner[..]) {
            Some([_, captures @ .., _]) => captures,
            _ => &[],
        }
    }

    pub fn typedef_name(&self, record: NodeId) -> Option<&'a str> {
        self.typedef_names.get(&record).copied()
    }

    /// The comments above a declaration of the user's, and the one after it if it takes one line.
    pub fn comments(&self, node: &Node) -> Vec<String> {
        let template = self
            .template(node)
            .filter(|it| it.extent().map(|e| e.1.end) == node.extent().map(|e| e.1.end));
        let Some((file, range)) = template.unwrap_or(node).extent() else { return Vec::new() };
        let file = self.sources.file(file);
        if file.is_builtin || node.flag("isImplicit") {
            return Vec::new();
        }
        let mut lines = file.comments_above(range.start);
        if file.line(range.start) == file.line(range.end) && file.starts_line(range.start) {
            lines.extend(file.comment_after(range.end));
        }
        lines
    }

    /// `outer::inner::name`
    pub fn qualified_name(&self, node: &Node) -> String {
        let outer: Vec<_> = self.scopes(node).map(Node::name).collect();
        outer.into_iter().rev().chain([node.name()]).filter(|name| !name.is_empty()).join("::")
    }

    /// Refuses a declaration in which clang found an error, since it drops what it cannot read.
    pub fn check(&self, node: &Node) -> Outcome<()> {
        let holds = |node: &Node, error: &Diagnostic| {
            node.extent().is_some_and(|(file, range)| {
                file == error.position.file && range.contains(&error.position.offset)
            })
        };
        // An error in a member function is that function's alone.
        let is_members = |error: &Diagnostic| {
            let is_code =
                |child: &&Node| child.is_function() || child.kind.ends_with("TemplateDecl");
            node.is_record() && node.inner.iter().filter(is_code).any(|child| holds(child, error))
        };
        if let Some(error) = self.errors.iter().find(|e| holds(node, e) && !is_members(e)) {
            return Err(Problem { position: Some(error.position), reason: error.message.clone() });
        }
        if node.flag("isInvalid") {
            return Err(Problem::new(self.invalid(node.name())).at(node));
        }
        Ok(())
    }

    pub fn invalid(&self, name: &str) -> String {
        let cause = self.errors.first().map(|error| {
            let file = self.sources.file(error.position.file);
            let line = file.line(error.position.offset);
            format!("; the first is at {}:{line}: {}", file.display_name(), error.message)
        });
        format!("`{name}` depends on a declaration with an error{}", cause.unwrap_or_default())
    }
}
