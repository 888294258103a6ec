//! Finds the declaration behind the name of a type. A name that could mean two types is refused.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::parse::split;
use super::{Qualified, Type, Types};
use crate::clang::Node;
use crate::error::{Outcome, Problem, refuse};

/// What clang says that names stand for within one declaration. `None` if it says two things.
pub type Aliases<'a> = HashMap<&'a str, Option<&'a str>>;

fn without_qualifiers(text: &str) -> &str {
    let keywords = ["const ", "volatile ", "struct ", "class ", "union ", "enum ", "typename "];
    keywords.iter().find_map(|word| text.strip_prefix(word)).map_or(text, without_qualifiers)
}

fn is_typedef(node: &Node) -> bool {
    matches!(node.kind.as_str(), "TypedefDecl" | "TypeAliasDecl")
}

/// The dump gives a template argument's bits as a signed number, so `true` is -1.
fn has_bits(argument: i128, value: i128) -> bool {
    argument == value
        || argument < 0 && [1, 8, 16, 32, 64].iter().any(|n| argument + (1 << n) == value)
}

fn names_type(node: &Node) -> bool {
    is_typedef(node) || node.kind == "EnumDecl" || node.is_record()
}

impl<'a> Types<'a> {
    pub(super) fn look_up(&self, path: &str, scope: &'a Node) -> Outcome<Qualified> {
        if path == "char" {
            return Ok(Qualified { ty: self.char.clone(), is_const: false });
        }
        if let Some(argument) = self.template_argument(path, scope) {
            return Ok(argument);
        }
        self.search(path, scope).or_else(|problem| match self.aliases_in(scope).get(path) {
            Some(Some(meaning)) => self.resolve_text(meaning, scope),
            _ => Err(problem),
        })
    }

    /// The record of this name among the template arguments around `scope`. The tree gives it by id,
    /// which also tells apart the closures that one lambda has in two instances of a template.
    fn template_argument(&self, path: &str, scope: &'a Node) -> Option<Qualified> {
        let arguments =
            [scope].into_iter().chain(self.index.scopes(scope)).flat_map(template_arguments);
        let trees = arguments.filter(|it| it.type_text() == path).filter_map(|it| it.inner.first());
        let records = trees.filter(|tree| tree.kind == "RecordType");
        records.map(|tree| self.described(tree, scope).ok()).all_equal_value().ok()?
    }

    fn search(&self, path: &str, scope: &'a Node) -> Outcome<Qualified> {
        let found = self.declarations(&split(path, "::"), scope, &names_type);
        // A declaration without a definition counts only where there is no other.
        let is_complete = |node: &&Node| !node.is_record() || node.flag("completeDefinition");
        let complete: Vec<_> = found.iter().copied().filter(is_complete).collect();
        if complete.is_empty() && !found.is_empty() {
            refuse!("the type `{path}` has no definition");
        }
        let meanings: Vec<_> = complete.iter().map(|node| self.declared(node)).try_collect()?;
        match meanings.into_iter().all_equal_value() {
            Ok(meaning) => Ok(meaning),
            Err(_) => refuse!("cannot tell which type `{path}` is"),
        }
    }

    fn aliases_in(&self, scope: &'a Node) -> Rc<Aliases<'a>> {
        let collect = || {
            let mut aliases = Aliases::new();
            scope.walk(&mut |node| {
                let Some(ty) = &node.ty else { return };
                let Some(meaning) = ty.desugared.as_deref().map(without_qualifiers) else { return };
                let known = aliases.entry(without_qualifiers(&ty.written)).or_insert(Some(meaning));
                known.take_if(|known| *known != meaning);
            });
            Rc::new(aliases)
        };
        self.aliases.borrow_mut().entry(scope.id).or_insert_with(collect).clone()
    }

    /// What `a::b<..>::c` can mean in `scope`.
    fn declarations(
        &self,
        path: &[&str],
        scope: &'a Node,
        is_wanted: &dyn Fn(&Node) -> bool,
    ) -> Vec<&'a Node> {
        let Some((last, qualifier)) = path.split_last() else { return Vec::new() };
        let (name, arguments) = match last.split_once('<').filter(|_| !last.starts_with('(')) {
            Some((name, rest)) => (name, Some(rest.strip_suffix('>').unwrap_or(rest).trim())),
            None => (*last, None),
        };
        let mut found = self.with_name(name);
        found.retain(|node| is_wanted(node));
        // A type with no name goes by its place in the source, which no scope need confirm.
        if name.starts_with('(') && found.len() == 1 {
            return found;
        }
        let within = |found: &[&'a Node], holds: &dyn Fn(Option<&'a Node>) -> bool| -> Vec<_> {
            found.iter().copied().filter(|node| holds(self.visible_scope(node))).collect()
        };
        let scopes: Vec<_> = [scope].into_iter().chain(self.index.scopes(scope)).collect();
        if let Some(arguments) = arguments {
            found = self.specializations(found, &split(arguments, ","), scope);
        } else if let Some(own) = scopes.iter().find(|s| s.is_record() && s.name() == name) {
            // Within a class, its name alone means that very specialisation.
            if qualifier.is_empty() {
                return vec![own];
            }
        }
        let qualifier: Vec<_> =
            qualifier.iter().copied().filter(|part| *part != "(anonymous namespace)").collect();
        if qualifier == [""] {
            return within(&found, &|owner| owner.is_none());
        }
        if !qualifier.is_empty() {
            let is_scope = |node: &Node| names_type(node) || node.kind == "NamespaceDecl";
            let owners = self.declarations(&qualifier, scope, &is_scope);
            let members = within(&found, &|owner| {
                owner.is_some_and(|owner| owners.iter().any(|other| self.lends(other, owner)))
            });
            // The qualifier may be an alias of a namespace, or one that uses another.
            let is_record = owners.iter().any(|owner| owner.kind != "NamespaceDecl");
            if !members.is_empty() || is_record {
                return members;
            }
        } else {
            for &outer in &scopes {
                let members = within(&found, &|owner| owner.is_some_and(|o| self.lends(outer, o)));
                if !members.is_empty() {
                    return members;
                }
            }
            let global = within(&found, &|owner| owner.is_none());
            if !global.is_empty() {
                return global;
            }
        }
        // It came through a `using`, or is part of a type that was written in another scope.
        found
    }

    fn with_name(&self, name: &str) -> Vec<&'a Node> {
        let Some(place) = name.strip_suffix(')').filter(|_| name.starts_with('(')) else {
            return self.index.named(name).to_vec();
        };
        let mut numbers = place.rsplit(':').map(|number| number.parse::<u32>().ok());
        let (column, line) = (numbers.next().flatten(), numbers.next().flatten());
        let is_there = |node: &&Node| {
            node.position().is_some_and(|position| {
                let file = self.index.sources.file(position.file);
                let here = file.line(position.offset);
                let start = column.and_then(|column| (position.offset + 1).checked_sub(column));
                Some(here as u32) == line
                    && start.is_some_and(|at| {
                        at == 0 || file.line(at - 1) + 1 == here && file.line(at) == here
                    })
                    && place.contains(file.name.trim_start_matches("./"))
            })
        };
        self.index.unnamed.iter().copied().filter(is_there).collect()
    }

    /// The scope in which the name of `node` can be used alone.
    fn visible_scope(&self, node: &Node) -> Option<&'a Node> {
        let is_transparent =
            |scope: &&Node| scope.kind == "NamespaceDecl" && scope.name().is_empty();
        self.index.scopes(node).find(|scope| !is_transparent(scope))
    }

    /// Whether the members of `owner` are members of `scope`.
    fn lends(&self, scope: &'a Node, owner: &Node) -> bool {
        if scope.kind == "NamespaceDecl" && owner.kind == "NamespaceDecl" {
            return self.index.qualified_name(scope) == self.index.qualified_name(owner);
        }
        let aliased = is_typedef(scope).then(|| self.declared(scope).ok()).flatten();
        let inherits =
            || self.bases(scope).into_iter().flatten().any(|base| self.lends(base, owner));
        match aliased.map(|aliased| aliased.ty) {
            Some(Type::Record(id)) => self.index.get(id).is_some_and(|it| self.lends(it, owner)),
            _ => scope.id == owner.id || inherits(),
        }
    }

    fn specializations(
        &self,
        mut found: Vec<&'a Node>,
        written: &[&str],
        scope: &'a Node,
    ) -> Vec<&'a Node> {
        let written = if written == [""] { &[] } else { written };
        found.retain(|node| {
            let actual = template_arguments(node);
            node.kind == "ClassTemplateSpecializationDecl"
                && actual.len() >= written.len()
                && actual.iter().zip(written).all(|(it, text)| self.may_be(it, node, text, scope))
        });
        // `long` and `long long` are one type here, and arguments that were left out have defaults.
        let is_exact = |node: &&Node| {
            let template = self.index.template(node).map_or(&[][..], |template| &template.inner);
            template_arguments(node).iter().enumerate().all(|(position, argument)| {
                let default =
                    template.get(position).and_then(|it| it.children("TemplateArgument").next());
                match (written.get(position), default) {
                    (Some(text), _) => argument.ty.is_none() || argument.type_text() == *text,
                    (None, Some(default)) if default.ty.is_some() => {
                        default.type_text() == argument.type_text()
                    }
                    (None, default) => {
                        let value = default.and_then(|it| self.constant(it.inner.first()?));
                        value
                            .zip(integer(argument))
                            .is_some_and(|(value, actual)| has_bits(actual, value))
                    }
                }
            })
        };
        let exact: Vec<_> = found.iter().copied().filter(is_exact).collect();
        if exact.is_empty() { found } else { exact }
    }

    /// Whether `text` could be the template argument `argument` of `owner`.
    fn may_be(&self, argument: &Node, owner: &'a Node, text: &str, scope: &'a Node) -> bool {
        if argument.ty.is_some() {
            return match (self.argument_type(argument, owner), self.resolve_text(text, scope)) {
                (Ok(actual), Ok(written)) => actual == written,
                (Ok(_), Err(_)) => true,
                (Err(_), written) => written.is_err(),
            };
        }
        match (integer(argument), self.number(text, scope)) {
            (Some(actual), Some(written)) => match self.parameter_type(argument, owner) {
                Some(Type::Int(int)) => int.wrap(actual) == int.wrap(written),
                _ => has_bits(actual, written),
            },
            _ => true,
        }
    }

    /// The type of the value parameter for which `owner` has `argument`.
    fn parameter_type(&self, argument: &Node, owner: &'a Node) -> Option<Type> {
        let holds = |it: &Node| it.contains(&|part| std::ptr::eq(part, argument));
        let position = owner.children("TemplateArgument").position(holds)?;
        let parameter = self.index.template(owner)?.inner.get(position)?;
        Some(
            self.resolve(parameter.ty.as_ref()?, self.index.scope(owner).unwrap_or(owner)).ok()?.ty,
        )
    }

    pub fn argument_type(&self, argument: &Node, owner: &'a Node) -> Outcome<Qualified> {
        match argument.inner.first() {
            Some(tree) => self.described(tree, owner),
            None => self.resolve_text(argument.type_text(), owner),
        }
    }

    fn number(&self, text: &str, scope: &'a Node) -> Option<i128> {
        if let Some(truth) = ["false", "true"].iter().position(|word| *word == text) {
            return Some(truth as i128);
        }
        text.trim_end_matches(['U', 'L']).parse().ok().or_else(|| {
            let is_constant = |node: &Node| node.is_variable() || node.kind == "EnumConstantDecl";
            let found = self.declarations(&split(text, "::"), scope, &is_constant);
            let value = |node: &Node| match node.is_variable() {
                true => integer(node.initializer()?),
                false => self.enumerator(node),
            };
            found.into_iter().map(value).all_equal_value().ok()?
        })
    }

    /// The value of a literal or of an enumerator's name.
    fn constant(&self, node: &Node) -> Option<i128> {
        let named = || self.index.get(node.named()?).filter(|it| it.kind == "EnumConstantDecl");
        integer(node).or_else(|| self.enumerator(named()?))
    }

    pub fn enumerator(&self, constant: &Node) -> Option<i128> {
        self.enumerators(self.index.scope(constant)?).find(|(id, _)| *id == constant.id)?.1
    }

    fn enumerators(&self, owner: &'a Node) -> impl Iterator<Item = (u64, Option<i128>)> {
        owner.children("EnumConstantDecl").scan(Some(-1), |last, constant| {
            *last = constant.initializer().map_or(last.map(|last| last + 1), integer);
            Some((constant.id, *last))
        })
    }

    /// The type that a declaration introduces.
    pub fn declared(&self, node: &'a Node) -> Outcome<Qualified> {
        if node.is_record() {
            return Ok(Qualified { ty: Type::Record(node.id), is_const: false });
        }
        self.index.check(node)?;
        if is_typedef(node) {
            let tree = node.inner.iter().find(|child| child.kind.ends_with("Type"));
            if node.has("AlignedAttr") {
                refuse!("an alignment on the typedef `{}` is not supported", node.name());
            }
            return tree.map_or_else(|| self.of(node, node), |tree| self.described(tree, node));
        }
        if let Some(underlying) = node.type_in("fixedUnderlyingType") {
            return self.resolve(&underlying, node);
        }
        let values: Vec<_> = self.enumerators(node).filter_map(|(_, value)| value).collect();
        let fits = |ty: &Type| ty.int().is_some_and(|int| values.iter().all(|&v| int.wrap(v) == v));
        let ty = [Type::I32, Type::U32, Type::U64].into_iter().find(fits).unwrap_or(Type::I64);
        Ok(Qualified { ty, is_const: false })
    }

    /// Reads the tree that clang gives for the type in a typedef, which names records by id.
    fn described(&self, tree: &Node, scope: &'a Node) -> Outcome<Qualified> {
        let unqualified = |ty| Ok(Qualified { ty, is_const: false });
        let inner = tree.inner.iter().rfind(|child| child.kind.ends_with("Type"));
        let inner = inner.map(|inner| self.described(inner, scope));
        match (tree.kind.as_str(), inner) {
            ("RecordType" | "EnumType", _) => {
                let declaration = tree.link("decl").and_then(|link| self.index.get(link.id));
                let unknown = || Problem::new(format!("`{}` has no definition", tree.type_text()));
                let declaration = declaration.ok_or_else(unknown)?;
                let same = self.index.named(declaration.name()).iter().copied().find(|other| {
                    other.flag("completeDefinition")
                        && self.index.first(other).id == self.index.first(declaration).id
                });
                self.declared(same.unwrap_or(declaration))
            }
            ("FunctionProtoType", _) => unqualified(Type::Function),
            ("VectorType" | "ExtVectorType" | "ComplexType" | "MemberPointerType", _) => {
                refuse!("the type `{}` is not supported", tree.type_text())
            }
            ("PointerType", Some(Err(Problem { reason, .. }))) => {
                unqualified(Type::Opaque(reason.into()).pointer(false))
            }
            ("PointerType", Some(inner)) => unqualified(Type::Pointer(Rc::new(inner?))),
            ("LValueReferenceType" | "RValueReferenceType", Some(inner)) => match inner? {
                collapsed @ Qualified { ty: Type::Reference(_), .. } => Ok(collapsed),
                target => unqualified(Type::Reference(Rc::new(target))),
            },
            (kind, Some(inner)) if kind.ends_with("ArrayType") => {
                let length = tree.attribute("size").and_then(|size| size.as_u64()).unwrap_or(0);
                inner.map(|it| Qualified { ty: Type::Array(Rc::new(it.ty), length), ..it })
            }
            (_, Some(inner)) => {
                let is_const = tree.text("qualifiers").contains("const");
                inner.map(|it| Qualified { is_const: is_const || it.is_const, ..it })
            }
            (_, None) => self.resolve_text(tree.type_text(), scope),
        }
    }
}

/// The arguments of a specialisation, with packs spread out.
pub fn template_arguments(node: &Node) -> Vec<&Node> {
    let spread = |argument| match Node::flag(argument, "isPack") {
        true => template_arguments(argument),
        false => vec![argument],
    };
    node.children("TemplateArgument").flat_map(spread).collect()
}

/// The value of a literal, or of an expression that clang has evaluated.
pub fn integer(node: &Node) -> Option<i128> {
    match node.attribute("value") {
        Some(serde_json::Value::Bool(truth)) => Some((*truth).into()),
        Some(serde_json::Value::Number(number)) => number.as_i128(),
        Some(text) => match text.as_str()? {
            "true" => Some(1),
            "false" => Some(0),
            digits => digits.parse().ok(),
        },
        None if node.kind == "ImplicitCastExpr" => integer(node.inner.first()?),
        None => None,
    }
}
