//! Decides which items move to the module of the header that defines them.
//!
//! Each file is translated alone, and macros or flags can give one header another meaning in each.
//! So two items count as one only if they have the same text, and so has all that they reach.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;

use crate::rust::piece::{Contents, Piece, Role};

/// The pieces of all files are numbered in a row. A *class* is a set of equal pieces, and has the
/// number of its first.
pub struct Sharing<'a> {
    pieces: Vec<&'a Piece>,
    /// The numbers of each file's pieces.
    files: Vec<Range<usize>>,
    /// For each piece, the number of the first in its file.
    starts: Vec<usize>,
    classes: Vec<usize>,
    /// The classes that move.
    moved: HashSet<usize>,
}

/// Gives each key the position of the first that equals it.
fn first_equals<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut firsts = HashMap::new();
    keys.enumerate().map(|(position, key)| *firsts.entry(key).or_insert(position)).collect()
}

impl<'a> Sharing<'a> {
    pub fn new(translations: impl IntoIterator<Item = &'a [Piece]>) -> Self {
        let (mut pieces, mut files, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        for own in translations {
            files.push(pieces.len()..pieces.len() + own.len());
            starts.extend(own.iter().map(|_| pieces.len()));
            pieces.extend(own);
        }
        let mut sharing =
            Self { pieces, files, starts, classes: Vec::new(), moved: HashSet::new() };
        sharing.classify();
        sharing.choose();
        sharing
    }

    fn header(&self, piece: usize) -> Option<&'a Path> {
        self.pieces[piece].origin.header.as_deref()
    }

    /// The classes that `piece` needs.
    fn needs(&self, piece: usize) -> impl Iterator<Item = usize> {
        self.pieces[piece].needs.iter().map(move |it| self.classes[self.starts[piece] + it])
    }

    /// Starts from equal texts, and splits classes until their members need the same classes.
    fn classify(&mut self) {
        self.classes =
            first_equals(self.pieces.iter().enumerate().map(|(number, piece)| {
                (self.header(number).ok_or(number), &piece.role, &piece.text)
            }));
        loop {
            let key = |piece| (self.classes[piece], self.needs(piece).sorted().collect_vec());
            let finer = first_equals((0..self.pieces.len()).map(key));
            if finer == self.classes {
                return;
            }
            self.classes = finer;
        }
    }

    /// Tries to move all of each header that several files use, and keeps back what cannot go.
    fn choose(&mut self) {
        let members = self.classes.iter().copied().counts();
        let uses =
            (0..self.pieces.len()).filter_map(|it| Some((self.header(it)?, self.starts[it])));
        let users = uses.unique().map(|(header, _)| header).counts();
        let mut candidates = members.keys().copied().collect_vec();
        candidates.retain(|&class| self.header(class).is_some_and(|it| users[it] > 1));
        // Of two classes that want one name, the commoner gets it.
        candidates.sort_by_key(|&class| (Reverse(members[&class]), class));
        while self.moved.len() != candidates.len() {
            self.moved = candidates.iter().copied().collect();
            let (contested, mut scopes) = (self.contested_records(), HashMap::<_, Scope>::new());
            candidates.retain(|&class| {
                !contested.contains(&class)
                    && self.needs(class).all(|it| self.moved.contains(&it))
                    && scopes.entry(self.header(class)).or_default().admit(self, class)
            });
        }
    }

    /// The records that would have some method or operator twice, if they were one type.
    fn contested_records(&self) -> HashSet<usize> {
        let is_written = |&it: &usize| self.classes[it] == it || !self.is_moved(it);
        let additions = (0..self.pieces.len()).filter(is_written).flat_map(|number| {
            let (piece, start) = (self.pieces[number], self.starts[number]);
            piece.extends.iter().map(move |record| (self.classes[start + record], &piece.name))
        });
        additions.duplicates().map(|(record, _)| record).collect()
    }

    fn is_moved(&self, piece: usize) -> bool {
        self.moved.contains(&self.classes[piece])
    }

    /// The headers that get a module.
    pub fn headers(&self) -> Vec<&'a Path> {
        self.moved.iter().sorted().filter_map(|&class| self.header(class)).unique().collect()
    }

    /// The contents of each file's module, and then of each of [`headers`](Self::headers).
    pub fn modules(&self, names: &HashMap<&Path, String>) -> Vec<Contents<'a>> {
        let home = |piece| self.header(piece).filter(|_| self.is_moved(piece));
        let contents = |own: Vec<usize>, header| {
            let mut contents = Contents::default();
            for class in own.iter().flat_map(|&it| self.needs(it)) {
                let piece = self.pieces[class];
                if let Some(other) =
                    home(class).filter(|it| Some(*it) != header && piece.is_top_level())
                {
                    contents.uses.entry(names[other].clone()).or_default().insert(&*piece.name);
                }
            }
            contents.pieces = own.into_iter().map(|it| self.pieces[it]).collect();
            contents
        };
        let files = self.files.iter().map(|all| {
            let mut module = contents(all.clone().filter(|&it| !self.is_moved(it)).collect(), None);
            for kernel in all.clone().filter(|&it| self.pieces[it].role == Role::Kernel) {
                if let Some(header) = home(kernel) {
                    let exports = module.exports.entry(names[header].clone()).or_default();
                    let Piece { name, aliases, .. } = self.pieces[kernel];
                    exports.extend(aliases.iter().chain([name]).map(String::as_str));
                }
            }
            module
        });
        let mut classes =
            self.moved.iter().copied().sorted().into_group_map_by(|&it| self.header(it));
        let headers = self.headers().into_iter().map(Some);
        files
            .chain(headers.map(|it| contents(classes.remove(&it).unwrap_or_default(), it)))
            .collect()
    }
}

/// The names in a header's module. Each file chose its names with no regard for the others.
#[derive(Default)]
struct Scope<'a> {
    meanings: HashMap<&'a str, Meaning>,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Library,
    Class(usize),
    /// Any other word, which may be a variable's name.
    Word,
}

impl<'a> Scope<'a> {
    /// Adds the names of `class`, unless one of them has another meaning here.
    fn admit(&mut self, sharing: &Sharing<'a>, class: usize) -> bool {
        let piece = sharing.pieces[class];
        let named =
            sharing.needs(class).chain([class]).filter(|&it| sharing.pieces[it].is_top_level());
        let mut own = named.map(|it| (&*sharing.pieces[it].name, Meaning::Class(it))).collect_vec();
        own.extend(piece.aliases.iter().map(|name| (&**name, Meaning::Class(class))));
        own.extend(piece.imports.iter().map(|name| (&**name, Meaning::Library)));
        // A variable may hide a function or a type. With a constant in scope, its name would be a pattern.
        let is_constant = |meaning| matches!(meaning, Meaning::Class(it) if sharing.pieces[it].role == Role::Constant);
        let code = piece.text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let words = words.filter(|word| own.iter().all(|(name, _)| name != word)).collect_vec();
        own.extend(words.into_iter().map(|word| (word, Meaning::Word)));
        let clashes = |&(name, new): &(&str, Meaning)| match (self.meanings.get(name), new) {
            (None, _) => false,
            (Some(&Meaning::Word), other) | (Some(&other), Meaning::Word) => is_constant(other),
            (Some(&old), _) => old != new,
        };
        if own.iter().any(clashes) {
            return false;
        }
        for (name, new) in own {
            let meaning = self.meanings.entry(name).or_insert(new);
            if *meaning == Meaning::Word {
                *meaning = new;
            }
        }
        true
    }
}
