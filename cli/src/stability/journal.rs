//! Reads what one run of the program has written.

use std::collections::{BTreeMap, HashMap};

use gpu_math_compiler::Site;
use gpu_math_protocol::stability::{Entry, Exception, Sighting};

use super::digits::Format;

#[derive(Default)]
pub struct Journal {
    /// In the order of their names.
    pub kernels: Vec<Kernel>,
    /// By the number of the order that asked for each.
    pub captures: HashMap<u32, Captured>,
}

/// See [`Entry::Kernel`].
#[derive(Default)]
pub struct Kernel {
    pub id: u64,
    pub name: String,
    pub is_compiled: bool,
    pub launches: u64,
    pub history: u64,
    pub sites: Vec<Site>,
    pub unperturbed: Vec<String>,
    pub outputs: Vec<Output>,
    /// Each with the place of its launch among those of all kernels.
    pub exceptions: Vec<(Exception, u64, Sighting)>,
    /// By site: the checksum, and the deepest.
    pub cancellations: BTreeMap<u32, (u64, Sighting)>,
}

/// See [`Entry::Output`].
#[derive(Default)]
pub struct Output {
    pub parameter: u32,
    pub name: String,
    pub longest: u64,
    /// The floats of an element, each with its name.
    pub floats: Vec<(&'static Format, String)>,
    pub unreadable: Option<String>,
}

/// See [`Entry::Captured`].
#[derive(Clone, Copy)]
pub struct Captured {
    pub len: u64,
    pub columns: u64,
    pub history: u64,
    pub offset: u64,
}

impl Journal {
    pub fn parse(text: &str) -> Option<Self> {
        let mut journal = Self::default();
        text.lines().try_for_each(|line| journal.add(Entry::parse(line)?))?;
        journal.kernels.sort_by(|a, b| (&a.name, a.id).cmp(&(&b.name, b.id)));
        Some(journal)
    }

    pub fn kernel(&self, id: u64) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.id == id)
    }

    fn add(&mut self, entry: Entry<'_>) -> Option<()> {
        let kernel = self.kernels.last_mut();
        match entry {
            Entry::Kernel { id, name, is_compiled, launches, history } => {
                let name = name.to_owned();
                self.kernels.push(Kernel {
                    id,
                    name,
                    is_compiled,
                    launches,
                    history,
                    ..Kernel::default()
                });
            }
            Entry::Site { text } => kernel?.sites.push(Site::parse(text)?),
            Entry::Unperturbed { what } => kernel?.unperturbed.push(what.to_owned()),
            Entry::Output { parameter, name, longest } => {
                let name = name.to_owned();
                kernel?.outputs.push(Output { parameter, name, longest, ..Output::default() });
            }
            Entry::Float { float, name } => {
                kernel?.outputs.last_mut()?.floats.push((Format::named(float)?, name.to_owned()));
            }
            Entry::Unreadable { reason } => {
                kernel?.outputs.last_mut()?.unreadable = Some(reason.to_owned());
            }
            Entry::Made { exception, order, sighting } => {
                let kernel = kernel.filter(|it| it.has_site(sighting.site))?;
                kernel.exceptions.push((exception, order, sighting));
            }
            Entry::Cancelled { checksum, sighting } => {
                let kernel = kernel.filter(|it| it.has_site(sighting.site))?;
                kernel.cancellations.insert(sighting.site, (checksum, sighting));
            }
            Entry::Captured { number, len, columns, history, offset } => {
                self.captures.insert(number, Captured { len, columns, history, offset });
            }
        }
        Some(())
    }

    /// How `other`'s launches differ from these, if they do.
    pub fn difference(&self, other: &Self) -> Option<String> {
        self.kernels.iter().chain(&other.kernels).find_map(|Kernel { id, name, .. }| {
            let state =
                |journal: &Self| journal.kernel(*id).map_or((0, 0), |it| (it.launches, it.history));
            match (state(self), state(other)) {
                (ours, theirs) if ours == theirs => None,
                ((ours, _), (theirs, _)) if ours == theirs => {
                    Some(format!("`{name}` gets another grid, or buffers of other lengths"))
                }
                ((ours, _), (theirs, _)) => {
                    Some(format!("the launches of `{name}` number {theirs}, and not {ours}"))
                }
            }
        })
    }
}

impl Kernel {
    /// How many can be perturbed. The first site only stands for an unknown place.
    pub fn operation_count(&self) -> usize {
        self.sites.len().saturating_sub(1)
    }

    fn has_site(&self, site: u32) -> bool {
        (site as usize) < self.sites.len()
    }
}

/// A [`Sighting`] in a known kernel.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub kernel: &'a Kernel,
    pub sighting: Sighting,
}

impl<'a> Event<'a> {
    pub fn site(&self) -> &'a Site {
        &self.kernel.sites[self.sighting.site as usize]
    }

    pub fn operands(&self) -> &[f64] {
        &self.sighting.operands[..self.site().operands.len()]
    }

    /// Of a sum: the leading digits of its last term that its result lacks. The terms of a sum that
    /// cancels are nearly of one size.
    pub fn cancelled_digits(&self) -> f64 {
        let term = self.operands().last().copied().unwrap_or_default();
        let all = Format::named(&self.site().float).map_or(f64::INFINITY, Format::all_digits);
        (term / self.sighting.result).abs().log10().min(all)
    }
}
