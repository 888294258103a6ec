//! Makes one generic function of a template's instances, where they differ only in number types and
//! constants. It compares their tokens, so the generic function gives back exactly each instance.
//! Instances that cannot be written so may still share [a macro](super::instances).

mod parameters;

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use parameters::{Generic, HALVES};

use super::module::{Draft, Key, PRIMITIVES};
use super::names::{Names, identifier};
use super::piece::ROOT_NAMES;
use super::tokens::{is_literal, tokens, tokens_and_paths};

/// Where more generic functions than this would differ only in their callees, one macro is better.
const MAX_COPIES: usize = 2;

/// A name without template arguments, and the file and the offset of the definition.
type Template = (String, u32, u32);

/// What a draft of a free function or of a kernel has besides its text.
pub struct Instance {
    pub template: Template,
    pub name: String,
    pub is_kernel: bool,
    /// The same tokens, but each literal has its suffix, and `as` has its operand's type: `as_f32`.
    pub typed: String,
}

#[derive(Clone)]
struct Token {
    text: String,
    typed: String,
    /// Whether it is an argument of a generic function.
    is_argument: bool,
}

impl Token {
    fn new(text: &str, typed: &str) -> Self {
        Self { text: text.to_owned(), typed: typed.to_owned(), is_argument: false }
    }

    fn is_space(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// The tokens, without those that may become parameters.
fn shape<'t>(code: &'t [Token], name: &str) -> Vec<Option<&'t str>> {
    let may_vary = |text| {
        is_literal(text) || PRIMITIVES.contains(&text) || HALVES.contains(&text) || text == name
    };
    code.iter().map(|it| Some(&*it.text).filter(|it| !may_vary(it))).collect()
}

struct Merger<'d> {
    drafts: &'d mut [Draft],
    codes: Vec<Vec<Token>>,
    /// The draft that now stands for each one that is merged.
    homes: HashMap<Key, Key>,
    items: Names,
    /// Those, and the names of variables.
    words: Names,
}

/// Replaces instances by generic functions. `names` are all those of the module's items.
pub fn merge(drafts: &mut Vec<Draft>, mut names: Names) {
    let code = |draft: &Draft| {
        let typed = draft.instance.as_ref().map_or(&draft.text, |it| &it.typed);
        let pairs = tokens(&draft.text).into_iter().zip_eq(tokens(typed));
        pairs.map(|(text, typed)| Token::new(text, typed)).collect_vec()
    };
    let codes = drafts.iter().map(code).collect_vec();
    names.reserve(ROOT_NAMES.into_iter().chain(PRIMITIVES).chain(["core"]));
    names.reserve(drafts.iter().flat_map(|it| &it.imports).map(String::as_str));
    let mut words = names.clone();
    words.reserve(codes.iter().flatten().map(|it| &*it.text));
    let mut merger = Merger { drafts, codes, homes: HashMap::new(), items: names, words };
    let mut templates = merger.templates();
    for template in templates.keys().cloned().sorted_by_key(|it| (it.1, it.2, it.0.clone())) {
        merger.merge_template(&template, &mut templates);
    }

    let Merger { codes, homes, .. } = merger;
    for (draft, code) in drafts.iter_mut().zip(codes) {
        // A type that was named in an instance may now be named where that is called, and only there.
        for half in HALVES {
            draft.imports.remove(half);
            // A field may have the same name.
            let is_type =
                |it: &[Token]| it[0].text != "." && it[1].text == half && it[2].text != ":";
            draft.imports.extend(code.windows(3).any(is_type).then(|| half.to_owned()));
        }
        draft.text = code.into_iter().map(|it| it.text).collect();
        draft.mentions.iter_mut().for_each(|key| *key = *homes.get(key).unwrap_or(key));
    }
    drafts.retain(|it| homes.get(&it.key).is_none_or(|home| *home == it.key));
}

impl Merger<'_> {
    fn instance(&self, number: usize) -> &Instance {
        self.drafts[number].instance.as_ref().expect("only instances are grouped")
    }

    /// The drafts of each template.
    fn templates(&self) -> HashMap<Template, Vec<usize>> {
        let instances = self.drafts.iter().positions(|it| it.instance.is_some());
        instances.into_group_map_by(|&number| self.instance(number).template.clone())
    }

    /// Callees come first: their callers have one shape only once they are generic.
    fn merge_template(&mut self, template: &Template, open: &mut HashMap<Template, Vec<usize>>) {
        let Some(members) = open.remove(template) else { return };
        let called: HashSet<_> = members.iter().flat_map(|&it| &self.drafts[it].mentions).collect();
        let callees = self.drafts.iter().filter(|it| called.contains(&it.key));
        for callee in
            callees.filter_map(|it| Some(it.instance.as_ref()?.template.clone())).collect_vec()
        {
            self.merge_template(&callee, open);
        }
        let shape = |&number: &usize| shape(&self.codes[number], &self.instance(number).name);
        let groups = members.into_iter().into_group_map_by(shape).into_values();
        let by_macro = groups.into_group_map_by(|group| self.shape_without_callees(group[0]));
        let groups = by_macro.into_values().filter(|it| it.len() <= MAX_COPIES).flatten();
        for group in groups.filter(|it| it.len() > 1).sorted() {
            self.merge(&group);
        }
    }

    fn shape_without_callees(&self, number: usize) -> Vec<String> {
        let text = String::from_iter(self.codes[number].iter().map(|it| &*it.text));
        let is_item = |word: &str| self.items.contains(word) && !ROOT_NAMES.contains(&word);
        let is_fixed =
            |it: &&str| !is_literal(it) && !is_item(it.split("::<").next().unwrap_or(it));
        tokens_and_paths(&text, is_item).into_iter().filter(is_fixed).map(str::to_owned).collect()
    }

    fn merge(&mut self, group: &[usize]) {
        let codes = group.iter().map(|&it| &self.codes[it][..]).collect_vec();
        let names = group.iter().map(|&it| self.instance(it).name.clone()).collect_vec();
        // An earlier group of the template may have changed their calls.
        let is_alike = codes.iter().zip(&names).map(|(code, name)| shape(code, name)).all_equal();
        let Instance { template, is_kernel, .. } = self.instance(group[0]);
        let (template, is_kernel) = (identifier(&template.0), *is_kernel);
        let Some(generic) = is_alike.then(|| Generic::new(&codes, is_kernel)).flatten() else {
            return;
        };
        if generic.imports().any(|it| !ROOT_NAMES.contains(&it) && self.items.contains(it)) {
            return;
        }
        // A variable would hide a function from its callers, and nothing calls a kernel.
        let name = match is_kernel {
            true => self.items.unique(&template),
            false => self.items.unique_beside(&template, &self.words),
        };
        self.words.reserve([&*name]);

        let mut text = generic.text(&name);
        let first = &mut self.drafts[group[0]];
        first.imports.extend(generic.imports().map(str::to_owned));
        if is_kernel {
            let mut taken = Names::default();
            let own = |it: &String| {
                taken.unique(&identifier(it.strip_prefix(&format!("{template}_")).unwrap_or(it)))
            };
            let own = names.iter().map(own).collect_vec();
            text = with_instances(&text, &name, &generic, &own, &names);
            first.kernels =
                names.iter().cloned().zip(own.iter().map(|it| format!("{name}_{it}"))).collect();
        } else {
            for (number, instance) in names.iter().enumerate() {
                self.rename(instance, &name, &generic.arguments(number));
            }
        }
        let home = self.drafts[group[0]].key;
        self.homes.extend(group.iter().map(|&it| (self.drafts[it].key, home)));
        self.drafts[group[0]].generic_name = Some(name);
        self.codes[group[0]] = tokens(&text).into_iter().map(|it| Token::new(it, it)).collect();
    }

    /// Makes each call of `instance` one of `generic::<arguments>`.
    fn rename(&mut self, instance: &str, generic: &str, arguments: &[Token]) {
        let word = |text| Token::new(text, text);
        let list = arguments.iter().map(|it| vec![it.clone()]);
        let list = Itertools::intersperse(list, vec![word(","), word(" ")]).flatten();
        let call =
            [generic, "::", "<"].map(word).into_iter().chain(list).chain([word(">")]).collect_vec();
        for code in &mut self.codes {
            let is_call = |it: &[Token]| {
                it[2].text == instance
                    && it[3].text == "("
                    && !matches!([&*it[0].text, &it[1].text], ["fn", _] | [_, "." | "::"])
            };
            for at in code.windows(4).positions(is_call).rev().collect_vec() {
                code.splice(at + 2..at + 3, call.iter().cloned());
            }
        }
    }
}

/// Lists a kernel's instances in its attribute, and gives each its name in the module too.
fn with_instances(
    text: &str,
    name: &str,
    generic: &Generic,
    own: &[String],
    aliases: &[String],
) -> String {
    let row = |(number, own)| {
        format!(
            "    {own} = <{}>,\n",
            generic.arguments(number).iter().map(|it| &it.text).join(", ")
        )
    };
    let rows = String::from_iter(own.iter().enumerate().map(row));
    let attribute = text.lines().find(|it| it.starts_with("#[kernel")).expect("it is a kernel");
    let bounds = attribute["#[kernel".len()..].trim_matches(['(', ')', ']']);
    let comma = if bounds.is_empty() { "" } else { ", " };
    let line = |line| match line == attribute {
        true => format!("#[kernel({bounds}{comma}instances(\n{rows}))]\n"),
        false => format!("{line}\n"),
    };
    let uses = own.iter().zip(aliases).map(|(own, alias)| format!("{own} as {alias}")).join(", ");
    String::from_iter(text.lines().map(line)) + &format!("pub use self::{name}::{{{uses}}};\n\n")
}
