//! `sizeof...(pack)`, of which clang's tree gives only the pack's name.

use itertools::Itertools;

use super::{Types, template_arguments};
use crate::clang::Node;

impl<'a> Types<'a> {
    /// The length of the pack that has this name in `function`.
    pub fn pack_length(&self, name: &str, function: &'a Node) -> Option<usize> {
        let scopes = || [function].into_iter().chain(self.index.scopes(function));
        let named = scopes().find_map(|scope| {
            let parameters = scope.children("ParmVarDecl").filter(|it| it.name() == name).count();
            Some(parameters).filter(|it| *it > 0).or_else(|| self.argument_count(name, scope))
        });
        named.or_else(|| {
            let packs = |scope: &'a Node| {
                let packs = scope.children("TemplateArgument").filter(|it| it.flag("isPack"));
                packs.map(move |pack| (scope, pack))
            };
            let (scope, only) = scopes().flat_map(packs).exactly_one().ok()?;
            scope.is_function().then(|| template_arguments(only).len())
        })
    }

    /// How many template arguments `instance` has for the parameter `name`.
    fn argument_count(&self, name: &str, instance: &'a Node) -> Option<usize> {
        let template = self.index.template(instance)?;
        // A partial specialisation has parameters of its own, and the tree lacks their arguments.
        let pattern = template.inner.iter().find(|it| it.is_function() || it.is_record())?;
        let mut parameters = template.inner.iter().filter(|it| it.kind.ends_with("ParmDecl"));
        let position = parameters.position(|it| it.name() == name)?;
        let pack = instance.children("TemplateArgument").nth(position)?;
        (pattern.position() == instance.position()).then(|| template_arguments(pack).len())
    }
}
