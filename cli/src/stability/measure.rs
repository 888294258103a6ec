//! Measures the significant digits of every output.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail, ensure};
use gpu_math_protocol::stability::Exception;

use super::compare::{Comparison, Sample, Spread};
use super::digits::Format;
use super::experiment::{Experiment, Operation, RUNGS};
use super::journal::{Event, Journal, Kernel, Output};
use super::runner::{Run, Runner};
use super::sampling::{parts, worst_blocks};

/// How many of an output's worst floats are kept.
const WORST_KEPT: usize = 32;

const UNREPEATABLE: &str =
    "seed any random numbers, launch from one thread, and avoid races and float atomics";

pub struct Measurement<'a> {
    pub runs: u32,
    pub rows: Vec<Row<'a>>,
    pub exceptions: BTreeMap<Exception, Made<'a>>,
    /// What could not be checked.
    pub gaps: Vec<String>,
    /// What is wrong with the program, or makes the rows doubtful.
    pub faults: Vec<String>,
}

/// One named field of an output's elements, or else all their floats of one type.
pub struct Row<'a> {
    pub kernel: &'a Kernel,
    pub output: &'a Output,
    pub format: &'static Format,
    /// As in `.mass`, or empty.
    pub field: &'a str,
    /// Those with the fewest digits, the worst first.
    pub worst: Vec<Sample>,
    pub median: f64,
    /// How many floats have each whole number of digits.
    pub histogram: Vec<u64>,
    /// How many of the kernel's launches were compared.
    pub launches: u64,
    /// Whether the median and the histogram are of a sample of the elements.
    pub is_sampled: bool,
}

/// The first exception of its kind.
pub struct Made<'a> {
    pub event: Event<'a>,
    /// Whether only a perturbed run had it.
    pub is_perturbed: bool,
}

/// The field of the row that holds the float with this name. The floats of an array share a row.
fn field_of(name: &str) -> &str {
    if name.starts_with('.') { name } else { "" }
}

impl Row<'_> {
    pub fn name(&self) -> String {
        format!("{}{}", self.output.name, self.field)
    }

    /// Its floats among those of `spreads` that have been compared.
    pub fn samples<'s>(&self, spreads: &'s [Spread<'s>]) -> Vec<Sample> {
        let is_ours = |sample: &Sample| {
            let (format, name) = &self.output.floats[sample.float];
            (format.name, field_of(name)) == (self.format.name, self.field)
        };
        let spreads = spreads.iter().filter(|it| it.is_of(self.output) && it.runs > 0);
        spreads.flat_map(Spread::samples).filter(is_ours).collect()
    }

    pub fn worst(&self) -> Sample {
        self.worst[0]
    }

    /// With fewer digits than this, it is unstable.
    pub fn wanted(&self, min_digits: Option<f64>) -> f64 {
        min_digits.unwrap_or(self.format.all_digits() / 2.0)
    }

    fn consider(&mut self, sample: Sample) {
        let is_worse = |than: &Sample| (sample.digits, -sample.error) < (than.digits, -than.error);
        let place = self.worst.partition_point(|known| !is_worse(known));
        if place < WORST_KEPT && !self.worst.iter().any(|it| it.is_same(&sample)) {
            self.worst.insert(place, sample);
            self.worst.truncate(WORST_KEPT);
        }
    }
}

impl<'a> Measurement<'a> {
    pub fn take(
        runner: &mut Runner<'_>,
        survey: &'a Journal,
        runs: u32,
        max_values: u64,
    ) -> Result<Self> {
        let (rows, exceptions, faults) = Default::default();
        let mut measurement = Self { runs, rows, exceptions, gaps: gaps(survey), faults };
        measurement.note_exceptions(survey, survey, false);
        let outputs = Vec::from_iter(survey.kernels.iter().flat_map(|kernel| {
            let has_floats = |output: &&Output| output.longest > 0 && !output.floats.is_empty();
            kernel.outputs.iter().filter(has_floats).map(move |output| (kernel, output))
        }));
        ensure!(
            !outputs.is_empty(),
            "no kernel has an output with floats that can be checked{}",
            String::from_iter(measurement.gaps.iter().map(|gap| format!("\n  {gap}")))
        );

        ensure!(
            survey.kernels.iter().any(|kernel| !kernel.sites.is_empty()),
            "no kernel has an operation to perturb; one that rounds in a directed mode or in `plain!` is left alone"
        );

        runner.announce("Repeating", "it, to see that only rounding changes its results");
        let (mut comparison, plain) = Comparison::start(runner, parts(&outputs, max_values), &[])?;
        check_repeats(survey, plain)?;
        let again = Experiment { orders: Vec::new(), weight: 1.0 };
        check_repeats(survey, comparison.add(runner, &again)?.0)?;
        for &(kernel, output) in &outputs {
            let mut spreads = comparison.spreads.iter().filter(|it| it.is_of(output));
            if spreads.any(|it| it.runs == 0 || it.has_differed()) {
                comparison.spreads.retain(|spread| !spread.is_of(output));
                measurement.faults.push(format!(
                    "the program is not repeatable: `{}` of `{}` differs between two runs with the same rounding; {UNREPEATABLE}",
                    output.name, kernel.name
                ));
            }
        }
        if comparison.spreads.is_empty() {
            return Ok(measurement);
        }

        runner.announce("Perturbing", format_args!("every rounding, with {runs} seeds"));
        comparison.reset();
        measurement.perturb(runner, survey, &mut comparison)?;
        for &(kernel, output) in &outputs {
            measurement.add_rows(kernel, output, &comparison.spreads);
        }
        loop {
            let blocks =
                outputs.iter().flat_map(|(_, output)| worst_blocks(output, &comparison.spreads));
            let parts = Vec::from_iter(blocks);
            if parts.is_empty() {
                return Ok(measurement);
            }
            runner.announce("Searching", "the large outputs for their worst elements");
            (comparison, _) = Comparison::start(runner, parts, &[])?;
            measurement.perturb(runner, survey, &mut comparison)?;
            for row in &mut measurement.rows {
                row.samples(&comparison.spreads)
                    .into_iter()
                    .for_each(|sample| row.consider(sample));
            }
        }
    }

    fn perturb(
        &mut self,
        runner: &mut Runner<'_>,
        survey: &'a Journal,
        comparison: &mut Comparison<'_>,
    ) -> Result<()> {
        let operations = Operation::all_in(survey);
        for experiment in Experiment::random(runner.seed, self.runs, &operations, &[]) {
            let (run, _) = comparison.add(runner, &experiment)?;
            self.note_exceptions(survey, &run.journal, true);
            match (run.failure, survey.difference(&run.journal)) {
                (Some(failure), _) => self.add_fault("the program fails under another rounding", &failure),
                (None, Some(difference)) => self.add_fault(
                    "the program launches differently under another rounding",
                    &format!(
                        "{difference}. Only the launches that match were compared; give a loop that \
                         tests for convergence a fixed number of turns"
                    ),
                ),
                (None, None) => {}
            }
        }
        // No real rounding errs as much as a rung, so what else goes wrong in one does not count.
        for bits in RUNGS {
            if let (_, false) = comparison.add(runner, &Experiment::rung(bits, &operations))? {
                break;
            }
        }
        Ok(())
    }

    /// One example of each `kind` is enough.
    fn add_fault(&mut self, kind: &str, example: &str) {
        if !self.faults.iter().any(|fault| fault.starts_with(kind)) {
            self.faults.push(format!("{kind}: {example}"));
        }
    }

    fn note_exceptions(&mut self, survey: &'a Journal, journal: &Journal, is_perturbed: bool) {
        let kernels = journal.kernels.iter().filter_map(|it| Some((survey.kernel(it.id)?, it)));
        let mut all = Vec::from_iter(
            kernels.flat_map(|(kernel, seen)| seen.exceptions.iter().map(move |it| (kernel, it))),
        );
        all.sort_by_key(|(_, (_, order, _))| *order);
        for (kernel, &(exception, _, sighting)) in all {
            // Rounding away from zero makes a subnormal of any underflow.
            if !(is_perturbed && exception == Exception::Subnormal) {
                let event = Event { kernel, sighting };
                self.exceptions.entry(exception).or_insert(Made { event, is_perturbed });
            }
        }
    }

    fn add_rows(&mut self, kernel: &'a Kernel, output: &'a Output, spreads: &[Spread<'_>]) {
        let compared = || spreads.iter().filter(|it| it.is_of(output) && it.runs > 0);
        let mut seen = HashSet::new();
        let rows = output.floats.iter().map(|(format, name)| (*format, field_of(name)));
        for (format, field) in rows.filter(|(format, field)| seen.insert((format.name, *field))) {
            let mut row = Row {
                kernel,
                output,
                format,
                field,
                worst: Vec::new(),
                median: 0.0,
                histogram: vec![0; format.all_digits() as usize + 1],
                launches: compared().count() as u64,
                is_sampled: compared().any(|spread| spread.blocks.is_sampled()),
            };
            let mut digits = Vec::new();
            for sample in row.samples(spreads) {
                row.consider(sample);
                row.histogram[sample.digits as usize] += 1;
                digits.push(sample.digits);
            }
            if let Some(last) = digits.len().checked_sub(1) {
                row.median = *digits.select_nth_unstable_by(last / 2, f64::total_cmp).1;
                self.rows.push(row);
            }
        }
    }
}

fn gaps(survey: &Journal) -> Vec<String> {
    let mut gaps = Vec::new();
    for Kernel { name, is_compiled, unperturbed, outputs, .. } in &survey.kernels {
        if !is_compiled {
            gaps.push(format!(
                "`{name}` is not checked, since `gpu_math::build()` has not compiled it; see `cargo gpu-math doctor`"
            ));
        }
        for what in unperturbed {
            gaps.push(format!("`{name}` is not checked in full: its {what} cannot be perturbed"));
        }
        for output in outputs {
            let gap = |reason| format!("`{}` of `{name}` is not checked: {reason}", output.name);
            gaps.extend(output.unreadable.as_ref().map(gap));
        }
    }
    gaps
}

fn check_repeats(survey: &Journal, run: Run) -> Result<()> {
    let failure = run.failure.map(|failure| format!("it fails: {failure}"));
    match failure.or_else(|| survey.difference(&run.journal)) {
        Some(how) => {
            bail!("the program is not repeatable; {UNREPEATABLE}. When it runs again, {how}")
        }
        None => Ok(()),
    }
}
