//! One run of the program: the tool's orders, and the journal that answers them.

use core::fmt::Display;
use core::hash::{Hash, Hasher};
use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::hash::DefaultHasher;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::string::{String, ToString};
use std::sync::{LazyLock, Mutex};
use std::vec::Vec;
use std::{env, format, process};

use gpu_math_protocol::stability::{
    CONTROL, Entry, Exception, Order, RUN_VARIABLE, SITE_COMMENT, Sighting, files,
};

use super::control::Control;
use super::element::Field;
use crate::cuda::mma;
use crate::host::kernel::Kernel;
use crate::host::lock;

pub static RUN: LazyLock<Mutex<Run>> = LazyLock::new(|| {
    Mutex::new(Run::start().unwrap_or_else(|error| {
        fault(error);
        Run::default()
    }))
});

/// With no `values`, the program was not started by the tool, and nothing is written.
#[derive(Default)]
pub struct Run {
    orders: Vec<Order>,
    /// The numbers of the `Capture`s, by their kernel and launch.
    captures: HashMap<(u64, u64), Vec<usize>>,
    pub values: Option<BufWriter<File>>,
    pub words_written: u64,
    /// Of all kernels.
    pub launches: u64,
    pub kernels: BTreeMap<u64, Tracked>,
    /// The keys of `kernels`, by the address of a `Kernel`.
    ids: HashMap<usize, u64>,
    process: u32,
}

/// What is known of one kernel.
pub struct Tracked {
    name: String,
    pub is_compiled: bool,
    pub sites: Vec<&'static str>,
    unperturbed: Vec<&'static str>,
    /// Whether its PTX has the variable for `control`.
    pub reads_control: bool,
    pub control: Control,
    pub launches: u64,
    pub history: u64,
    pub outputs: BTreeMap<u32, Output>,
    /// The first of each kind, and the place of its launch among those of all kernels.
    pub exceptions: BTreeMap<Exception, (u64, Sighting)>,
    pub cancellations: BTreeMap<u32, Cancellation>,
    pub captured: Vec<Entry<'static>>,
}

pub struct Output {
    pub name: &'static str,
    pub longest: u64,
    pub fields: Result<Vec<Field>, String>,
}

pub struct Cancellation {
    pub checksum: u64,
    pub lost_bits: u64,
    pub deepest: Sighting,
}

pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// What the hardware rounds by itself in this PTX.
fn unperturbed(ptx: &str) -> Vec<&'static str> {
    let kinds = [
        (
            ptx.contains("atom.global.add.f") || ptx.contains("atom.shared.add.f"),
            "hardware atomics",
        ),
        (mma::is_used_by(ptx), "tensor instructions"),
    ];
    kinds.into_iter().filter_map(|(is_used, what)| is_used.then_some(what)).collect()
}

fn path_of(file: &str) -> Option<PathBuf> {
    Some(PathBuf::from(env::var_os(RUN_VARIABLE)?).join(file))
}

/// Tells the tool why it cannot use this run.
pub fn fault(reason: impl Display) {
    let written = path_of(files::FAULT).map(|path| fs::write(path, reason.to_string()));
    if let Some(Err(error)) = written {
        std::eprintln!("cannot tell `cargo gpu-math stability` that {reason}: {error}");
        process::abort();
    }
}

impl Run {
    fn start() -> Result<Self, String> {
        let Some([orders, values]) =
            path_of(files::ORDERS).zip(path_of(files::VALUES)).map(<[_; 2]>::from)
        else {
            return Ok(Self::default());
        };
        let values = File::create_new(&values).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => {
                "more than one of its processes launches kernels".into()
            }
            _ => format!("it cannot create {}: {error}", values.display()),
        })?;
        let text =
            fs::read_to_string(orders).map_err(|it| format!("it cannot read its orders: {it}"))?;
        let orders = text.lines().map(Order::parse).collect::<Option<Vec<_>>>();
        let orders = orders.ok_or("its version of gpu-math is not that of this tool")?;
        let mut captures = HashMap::<_, Vec<_>>::new();
        for (number, order) in orders.iter().enumerate() {
            if let Order::Capture { kernel, launch, .. } = *order {
                captures.entry((kernel, launch)).or_default().push(number);
            }
        }
        // SAFETY: this is C's function.
        unsafe extern "C" {
            safe fn atexit(callback: extern "C" fn()) -> core::ffi::c_int;
        }
        atexit(at_exit);
        let (values, process) = (Some(BufWriter::new(values)), process::id());
        Ok(Self { orders, captures, values, process, ..Self::default() })
    }

    /// The key of `kernel` in `kernels`. It is the same in every run.
    pub fn track(&mut self, kernel: &Kernel) -> u64 {
        let address = core::ptr::from_ref(kernel).addr();
        if let Some(&known) = self.ids.get(&address) {
            return known;
        }
        let Kernel { name, code, .. } = kernel;
        let name = code.0.map_or_else(|_| name.to_string(), |it| format!("{}::{name}", it.module));
        let id = hash_of((&name, code.ptx()));
        let sites = code.ptx().lines().filter_map(|line| line.strip_prefix(SITE_COMMENT));
        let sites = Vec::from_iter(sites);
        let tracked = Tracked {
            name,
            is_compiled: code.0.is_ok(),
            reads_control: !sites.is_empty() && code.ptx().contains(CONTROL.name()),
            control: self.control_for(id, sites.len() as u32),
            sites,
            unperturbed: unperturbed(code.ptx()),
            launches: 0,
            history: 0,
            outputs: BTreeMap::new(),
            exceptions: BTreeMap::new(),
            cancellations: BTreeMap::new(),
            captured: Vec::new(),
        };
        self.kernels.entry(id).or_insert(tracked);
        self.ids.insert(address, id);
        id
    }

    fn control_for(&self, id: u64, sites: u32) -> Control {
        let mut control = Control::PLAIN;
        for order in &self.orders {
            match *order {
                Order::Seed { seed } => control.seed = seed,
                Order::PerturbAll {} => (0..sites).for_each(|site| control.perturb(site)),
                Order::Perturb { kernel, site } if kernel == id => control.perturb(site),
                Order::Exaggerate { bits } => control.exaggeration = (1u64 << bits.min(63)) as f32,
                Order::Tally {} => control.tallies = true,
                Order::Blur { kernel, site } if kernel == id => control.blurred = site,
                _ => {}
            }
        }
        control.studies_sums = control.tallies || control.exaggeration != 0.0;
        control
    }

    /// The `Capture`s of one launch, each with its number.
    pub fn captures_of(&self, id: u64, launch: u64) -> Vec<(u32, Order)> {
        let numbers = self.captures.get(&(id, launch)).into_iter().flatten();
        numbers.map(|&number| (number as u32, self.orders[number])).collect()
    }

    fn write_journal(&mut self) -> io::Result<()> {
        let Some((values, path)) = self.values.as_mut().zip(path_of(files::JOURNAL)) else {
            return Ok(());
        };
        values.flush()?;
        let mut journal = BufWriter::new(File::create(path)?);
        for (&id, kernel) in &self.kernels {
            kernel.entries(id).iter().try_for_each(|entry| writeln!(journal, "{entry}"))?;
        }
        journal.flush()
    }
}

impl Tracked {
    fn entries(&self, id: u64) -> Vec<Entry<'_>> {
        let Self { ref name, is_compiled, launches, history, .. } = *self;
        let mut entries = std::vec![Entry::Kernel { id, name, is_compiled, launches, history }];
        entries.extend(self.sites.iter().map(|text| Entry::Site { text }));
        entries.extend(self.unperturbed.iter().map(|what| Entry::Unperturbed { what }));
        for (&parameter, Output { name, longest, fields }) in &self.outputs {
            entries.push(Entry::Output { parameter, name, longest: *longest });
            match fields {
                Ok(fields) => entries.extend(
                    fields.iter().map(|it| Entry::Float { float: it.format.name, name: &it.name }),
                ),
                Err(reason) => entries.push(Entry::Unreadable { reason }),
            }
        }
        for (&exception, &(order, sighting)) in &self.exceptions {
            entries.push(Entry::Made { exception, order, sighting });
        }
        for &Cancellation { checksum, deepest: sighting, .. } in self.cancellations.values() {
            entries.push(Entry::Cancelled { checksum, sighting });
        }
        entries.extend(self.captured.iter().copied());
        entries
    }
}

extern "C" fn at_exit() {
    let mut run = lock(&RUN);
    // The child of a `fork` has a copy of the run, and of this handler.
    if run.process == process::id()
        && let Err(error) = run.write_journal()
    {
        fault(format_args!("it cannot write its journal: {error}"));
    }
}
