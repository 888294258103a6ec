//! Items that have been written out, and the text of a module that holds some of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::instances::{self, Block};
use super::names::Names;

/// The names that come from the root of `gpu_math`. The library's others come from `cuda_c`.
pub const ROOT_NAMES: [&str; 20] = [
    "Float",
    "Scatter",
    "atomic",
    "bf16",
    "bytemuck",
    "f16",
    "f8e4m3",
    "f8e5m2",
    "fast",
    "gpu_math",
    "intrinsics",
    "kernel",
    "math",
    "policy",
    "print",
    "raw_shared",
    "round",
    "shared",
    "thread",
    "warp",
];

/// The file in which an item is defined.
#[derive(Debug)]
pub struct Origin {
    /// Its place among the files that clang read.
    pub rank: u32,
    /// `None` for the file that is being translated.
    pub header: Option<PathBuf>,
    /// The comment that it starts with, which often holds its licence.
    pub preface: String,
}

/// What an item is, and so where in a module it stands.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Role {
    Constant,
    Record,
    /// With the name of its record.
    Method(String),
    /// An `impl` of an operator's trait.
    Operator,
    Function,
    Kernel,
}

/// One item of a translation, not yet formatted. It refers to others by their positions.
#[derive(Debug)]
pub struct Piece {
    pub role: Role,
    /// For an operator, its operands' types and its sign.
    pub name: String,
    /// The names of the instances, if it is a generic kernel.
    pub aliases: Vec<String>,
    pub origin: Arc<Origin>,
    pub text: String,
    /// The library's names that it uses.
    pub imports: BTreeSet<String>,
    /// Its own name, and those of the pieces that it needs.
    pub items: BTreeSet<String>,
    /// The name and the offset of its C++ definition, which the instances of a template have in common.
    pub definition: Option<(String, u32)>,
    /// The pieces that it names or calls.
    pub needs: Vec<usize>,
    /// The records to which it adds a method or an operator.
    pub extends: Vec<usize>,
}

impl Piece {
    /// Whether its name is one of the module's own, which `use` can import.
    pub fn is_top_level(&self) -> bool {
        !matches!(self.role, Role::Method(_) | Role::Operator)
    }
}

/// What one module of the crate holds.
#[derive(Default)]
pub struct Contents<'a> {
    pub pieces: Vec<&'a Piece>,
    /// The names that it takes from each other module.
    pub uses: BTreeMap<String, BTreeSet<&'a str>>,
    /// The kernels that its file has from each header.
    pub exports: BTreeMap<String, BTreeSet<&'a str>>,
}

impl Contents<'_> {
    /// The module of the header that has this kernel, unless it is defined here.
    pub fn header_of(&self, kernel: &str) -> Option<&str> {
        self.exports.iter().find(|(_, kernels)| kernels.contains(kernel)).map(|(name, _)| &**name)
    }

    /// The module's source, not yet formatted.
    pub fn text(&self) -> String {
        let origins = self.pieces.iter().map(|it| &it.origin).sorted_by_key(|it| it.rank);
        let prefaces = origins.map(|it| it.preface.clone()).unique();
        let having =
            |roles: &'static [Role]| self.pieces.iter().filter(|it| roles.contains(&it.role));
        let mut macros = Names::default();

        let mut methods = BTreeMap::<&str, Vec<&Piece>>::new();
        for piece in self.pieces.iter().sorted_by_key(|it| it.name != "ZERO") {
            if let Role::Method(owner) = &piece.role {
                methods.entry(owner).or_default().push(piece);
            }
        }
        let mut classes = Vec::new();
        for &record in having(&[Role::Record]) {
            let own = methods.remove(&*record.name).unwrap_or_default();
            classes.push(Block::class(&record.name, Some(record), own));
        }
        classes.extend(methods.into_iter().map(|(name, own)| Block::class(name, None, own)));

        let alone = |roles| having(roles).copied().map(Block::function).collect_vec();
        let sections = [
            self.imports(),
            having(&[Role::Constant]).map(|it| &it.text).join(""),
            instances::text(&classes, &mut macros),
            instances::text(&alone(&[Role::Function, Role::Operator]), &mut macros),
            instances::text(&alone(&[Role::Kernel]), &mut macros),
        ];
        prefaces.chain(sections).join("\n")
    }

    fn imports(&self) -> String {
        let line = |start: String, names: &BTreeSet<&str>| match names.is_empty() {
            true => String::new(),
            false => format!("{start}::{{{}}};\n", names.iter().join(", ")),
        };
        let library = self.pieces.iter().flat_map(|it| &it.imports).map(String::as_str);
        let (root, support) = library.partition(|name| ROOT_NAMES.contains(name));
        let mut text = line("use gpu_math::cuda_c".to_owned(), &support);
        text += &line("use gpu_math".to_owned(), &root);
        text.push('\n');
        for (keyword, modules) in [("use", &self.uses), ("pub use", &self.exports)] {
            text.extend(
                modules.iter().map(|(it, names)| line(format!("{keyword} crate::{it}"), names)),
            );
        }
        text
    }
}
