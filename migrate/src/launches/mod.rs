//! Finds every instance of a kernel template that host code launches, or says which launch it
//! could not resolve.
//!
//! clang drops a launch whose arguments have an error, as they do where a host header is missing.
//! It also drops the call of a host template, and with it the launches in that. So each mention of
//! such a template in the preprocessed code must be accounted for.

mod doubts;
mod outline;
mod symbols;

use std::collections::HashSet;

use doubts::{Doubt, Launchers};
use itertools::Itertools;
use serde::Serialize;

use crate::clang::{Input, Message, Node, Parsed};
use crate::index::Index;
use crate::translate::is_called;
use crate::{Error, Place};

/// A place in host code that may launch an instance which was not translated.
///
/// ```
/// fn report(launch: &gpu_math_migrate::UnresolvedLaunch) -> String {
///     format!("{}: `{}`: {}", launch.at, launch.name, launch.reason)
/// }
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct UnresolvedLaunch {
    /// The kernel template, or the host template that launches one.
    pub name: String,
    /// Where it is used.
    pub at: Place,
    /// clang's error.
    pub reason: String,
}

pub struct Resolved {
    pub parsed: Parsed,
    /// The user's, and those that clang had to be asked for.
    pub instances: Vec<String>,
    pub unresolved: Vec<UnresolvedLaunch>,
}

/// Parses the file with all the instances that it launches.
pub fn resolve(input: &Input) -> Result<Resolved, Error> {
    let mut instances = input.options.instances.clone();
    let mut parsed = input.parse(&instances)?;
    let (doubts, surveyed) = investigate(input, &parsed);
    let written = doubts.iter().flat_map(|it| it.written.iter().flatten());
    instances.extend(surveyed.iter().map(|it| &it.name).chain(written).unique().cloned());
    if instances.len() > input.options.instances.len() {
        drop(parsed);
        parsed = input.parse(&instances)?;
    }
    let failure = |instance: &String| parsed.failed_instances.iter().find(|it| it.0 == *instance);
    let is_open = |doubt: &Doubt| {
        doubt
            .written
            .iter()
            .any(|instance| instance.as_ref().is_none_or(|it| failure(it).is_some()))
    };
    let lost = surveyed.into_iter().filter_map(|launch| {
        Some(UnresolvedLaunch { reason: failure(&launch.name)?.1.clone(), ..launch })
    });
    let open = doubts.into_iter().filter(is_open).map(|doubt| doubt.launch);
    let unresolved = open.chain(lost).collect();
    instances.retain(|instance| failure(instance).is_none());
    Ok(Resolved { parsed, instances, unresolved })
}

/// The doubts that the real headers do not settle, and the instances that only they show.
fn investigate(input: &Input, parsed: &Parsed) -> (Vec<Doubt>, Vec<UnresolvedLaunch>) {
    if parsed.errors.is_empty() {
        return Default::default();
    }
    let (index, options) = (Index::new(parsed), input.options);
    let is_wanted = |template: &&Node| {
        let name = index.qualified_name(template);
        let is_chosen = |it: &String| is_called(&name, it.split('<').next().unwrap_or(it));
        options.kernels.is_empty() || options.kernels.iter().any(is_chosen)
    };
    let templates: Vec<_> = index.kernel_templates.iter().copied().filter(is_wanted).collect();
    let definitions = outline::definitions(&input.tokens);
    let launchers = Launchers::new(&index, &templates, &definitions);
    let mut doubts = launchers.doubts(&parsed.messages);
    if doubts.is_empty() {
        return Default::default();
    }
    let (mut declared, mut generic) = (HashSet::new(), HashSet::new());
    parsed.root.walk(&mut |node| {
        let is_users = node.kind.ends_with("Decl") && !index.sources.is_builtin(node.position());
        declared.extend(is_users.then(|| node.name()));
        generic.extend((node.kind == "FunctionTemplateDecl").then(|| node.name()));
    });
    let mut surveyed = Vec::new();
    // If clang cannot read the real headers, the doubts stand.
    if let Ok(survey) = input.survey(|name| declared.contains(name)) {
        let is_old = |doubt: &Doubt| doubts.iter().any(|old| old.key == doubt.key);
        doubts = launchers.doubts(&survey.messages).into_iter().filter(is_old).collect();
        let known = uses(&index, &templates, &parsed.messages).map(|it| it.name).counts();
        let all: Vec<_> = uses(&index, &templates, &survey.messages).collect();
        let counts = all.iter().map(|it| it.name.clone()).counts();
        // A lambda's type is named by its place, so one name may stand for several instances.
        let is_new = |it: &UnresolvedLaunch| {
            known.get(&it.name).is_none_or(|&n| it.name.contains("(lambda") && n < counts[&it.name])
        };
        // So may one with a function template, since clang prints that without its own arguments.
        let is_vague = |it: &UnresolvedLaunch| {
            let functions = it.name.split('&').skip(1).filter_map(|it| it.split([',', '>']).next());
            functions.filter_map(|it| it.rsplit("::").next()).any(|it| generic.contains(it))
        };
        let (vague, plain): (Vec<_>, Vec<_>) = all.into_iter().partition(is_vague);
        surveyed.extend(plain.into_iter().filter(is_new).unique_by(|it| it.name.clone()));
        let template = |name: &str| name.split('<').next().unwrap_or_default().to_owned();
        for launch in vague.into_iter().unique_by(|it| template(&it.name)) {
            let kernel = template(&launch.name);
            let symbols = input.used_symbols(&survey, &kernel).unwrap_or_default();
            let names = symbols.iter().filter_map(|it| symbols::instance_name(it));
            let mut names: Vec<_> = names.filter(|it| template(it) == kernel).unique().collect();
            // The vague name fails, and so the launch is listed.
            names.extend(names.is_empty().then(|| launch.name.clone()));
            surveyed
                .extend(names.into_iter().map(|name| UnresolvedLaunch { name, ..launch.clone() }));
        }
    }
    // Whoever names instances of a template has said which are wanted.
    let is_named = |kernel: &String| {
        let mut named = options.instances.iter().filter_map(|it| it.split('<').next());
        named.any(|name| is_called(kernel, name.trim_start_matches("::")))
    };
    doubts.retain(|doubt| !doubt.kernels.iter().all(is_named));
    (doubts, surveyed)
}

/// Each use of an instance that clang has reported, under the name that it has outside all namespaces.
fn uses<'m>(
    index: &'m Index,
    templates: &'m [&Node],
    messages: &'m [Message],
) -> impl Iterator<Item = UnresolvedLaunch> + 'm {
    messages.iter().filter_map(|message| {
        let (instance, declared) = message.used_kernel()?;
        let (name, arguments) = instance.split_at(instance.find('<')?);
        let is_there = |template: &&&Node| {
            let lines = index.sources.lines_of(template);
            lines.is_some_and(|(file, lines)| {
                file.name == declared.file && lines.contains(&declared.line)
            })
        };
        let mut namesakes = templates.iter().filter(|it| it.name() == name);
        let template = namesakes.clone().find(is_there).or(namesakes.next())?;
        Some(UnresolvedLaunch {
            name: index.qualified_name(template)
                + &arguments.replace("(anonymous namespace)::", ""),
            at: Place::new(&message.head.file, message.head.line),
            reason: String::new(),
        })
    })
}
