//! Finds the lines whose rounding costs an output its digits, and the sum whose cancellation shows it.
//!
//! A trial perturbs only some lines, and watches the output's worst floats. The errors of independent
//! roundings add in quadrature, so a set of lines that does little harm holds none that does much.
//! The search halves each harmful set, and drops the others.

use std::collections::BTreeMap;

use anyhow::Result;
use gpu_math_compiler::Site;
use gpu_math_protocol::stability::Order;

use super::compare::{Comparison, Part, Sample};
use super::experiment::{Experiment, Operation, RUNGS};
use super::journal::{Event, Journal};
use super::measure::Row;
use super::runner::Runner;

/// A trial is harmful if it causes this share of an output's error, and so comes within a digit of it.
const HARMFUL: f64 = 0.1;
/// The most cancelling sums that are tried for one output.
const MOST_SUMS: usize = 4;

#[derive(Default)]
pub struct Blame<'a> {
    /// The most harmful first.
    pub lines: Vec<Culprit<'a>>,
    pub cancellation: Option<Event<'a>>,
    /// Whether the search ran out of runs before it had tried all that might be harmful.
    pub is_cut_short: bool,
}

pub struct Culprit<'a> {
    /// The first on its line.
    pub site: &'a Site,
    pub harm: Harm,
    /// The line's index in the search.
    index: usize,
}

/// What a trial does to the worst floats of one output.
#[derive(Clone, Copy, Default)]
pub struct Harm {
    /// The mean share of their error that it causes, from 0 to 1.
    pub share: f64,
    /// The fewest digits that it leaves any of them.
    pub digits: f64,
}

/// The operations on one source line, in every kernel.
type Line<'a> = Vec<Operation<'a>>;

struct Trials<'r, 'p, 'a> {
    runner: &'r mut Runner<'p>,
    /// Each row, with those of its worst floats that rounding has made bad.
    suspects: Vec<(&'a Row<'a>, Vec<Sample>)>,
    comparison: Comparison<'a>,
    random_runs: u32,
    /// Those of [`RUNGS`] that do harm.
    rungs: Vec<u32>,
    last_run: u32,
}

/// One blame for each of the `rows`.
pub fn search<'a>(
    runner: &mut Runner<'_>,
    survey: &'a Journal,
    rows: &[&'a Row<'a>],
    min_digits: Option<f64>,
    most_runs: u32,
) -> Result<Vec<Blame<'a>>> {
    let suspects = Vec::from_iter(rows.iter().map(|&row| {
        let is_bad =
            |it: &&Sample| it.error > 0.0 && row.format.digits(it.error) < row.wanted(min_digits);
        (row, Vec::from_iter(row.worst.iter().filter(is_bad).copied()))
    }));
    let mut blames = Vec::from_iter(suspects.iter().map(|(_, samples)| Blame {
        is_cut_short: most_runs == 0 && !samples.is_empty(),
        ..Blame::default()
    }));
    let counts = suspects.iter().map(|(_, samples)| samples.len()).filter(|&count| count > 0);
    if let Some(fewest) = counts.min().filter(|_| most_runs > 0) {
        let lines = lines(survey);
        runner.announce(
            "Searching",
            format_args!("{} lines for those that lose the digits", lines.len()),
        );
        let last_run = runner.count.saturating_add(most_runs);
        let (comparison, plain) = Comparison::start(runner, parts(&suspects), &[Order::Tally {}])?;
        // With few floats to average over, a pair of runs could miss an error by chance.
        let random_runs = if fewest < 8 { 4 } else { 2 };
        let mut trials =
            Trials { runner, suspects, comparison, random_runs, rungs: Vec::new(), last_run };
        trials.choose_rungs(&lines.concat())?;
        trials.bisect(&lines, &mut blames)?;
        for (row, blame) in blames.iter_mut().enumerate() {
            blame.lines.sort_by(|a, b| b.harm.share.total_cmp(&a.harm.share));
            let culprits =
                Vec::from_iter(blame.lines.iter().flat_map(|it| lines[it.index].clone()));
            let sums = trials.sums_reached(survey, &plain.journal, &culprits)?;
            blame.cancellation = trials.most_harmful(row, sums)?;
            blame.is_cut_short |= !blame.lines.is_empty() && !trials.has_room();
        }
    }
    Ok(blames)
}

fn lines(survey: &Journal) -> Vec<Line<'_>> {
    let mut lines = BTreeMap::<_, Line<'_>>::new();
    for operation in Operation::all_in(survey) {
        lines.entry((&operation.site.file, operation.site.line)).or_default().push(operation);
    }
    lines.into_values().collect()
}

/// One for each suspect, in their order.
fn parts<'a>(suspects: &[(&'a Row<'a>, Vec<Sample>)]) -> Vec<Part<'a>> {
    let each = suspects.iter().flat_map(|(row, samples)| samples.iter().map(move |it| (row, it)));
    let part = |(&&Row { kernel, output, .. }, &Sample { launch, element, .. })| Part {
        kernel,
        output,
        launch,
        elements: element..element + 1,
        most: 1,
    };
    each.map(part).collect()
}

impl<'a> Trials<'_, '_, 'a> {
    /// Whether the runs that are left make one more trial.
    fn has_room(&self) -> bool {
        self.runner.count + self.random_runs + self.rungs.len() as u32 <= self.last_run
    }

    fn choose_rungs(&mut self, all: &[Operation<'_>]) -> Result<()> {
        for bits in RUNGS {
            let harms = self.try_out(&[Experiment::rung(bits, all)])?;
            if harms.iter().all(|harm| harm.share == 0.0) {
                break;
            }
            self.rungs.extend(harms.iter().any(|harm| harm.share >= HARMFUL).then_some(bits));
        }
        Ok(())
    }

    fn try_lines(&mut self, lines: &[Line<'_>]) -> Result<Vec<Harm>> {
        let operations = lines.concat();
        let mut experiments =
            Experiment::random(self.runner.seed, self.random_runs, &operations, &[]);
        experiments.extend(self.rungs.iter().map(|&bits| Experiment::rung(bits, &operations)));
        self.try_out(&experiments)
    }

    /// The harm that these runs do to each row.
    fn try_out(&mut self, experiments: &[Experiment]) -> Result<Vec<Harm>> {
        self.comparison.reset();
        for experiment in experiments {
            self.comparison.add(self.runner, experiment)?;
        }
        let harm = |(row, samples): &(&Row<'_>, Vec<Sample>)| {
            let now = row.samples(&self.comparison.spreads);
            let mut harm = Harm { share: 0.0, digits: row.format.all_digits() };
            for sample in samples {
                let error = now.iter().find(|it| it.is_same(sample)).map_or(0.0, |it| it.error);
                // An error above 1 has no more digits to take.
                harm.share += (error / sample.error.min(1.0)).min(1.0) / samples.len() as f64;
                harm.digits = harm.digits.min(row.format.digits(error));
            }
            harm
        };
        Ok(self.suspects.iter().map(harm).collect())
    }

    fn bisect(&mut self, lines: &[Line<'a>], blames: &mut [Blame<'a>]) -> Result<()> {
        let of_all = |(row, samples): &(&Row<'_>, Vec<_>)| Harm {
            share: if samples.is_empty() { 0.0 } else { 1.0 },
            digits: row.worst().digits,
        };
        let mut pending = vec![(0..lines.len(), Vec::from_iter(self.suspects.iter().map(of_all)))];
        while let Some((set, harms)) = pending.pop() {
            let harmed = blames.iter_mut().zip(harms).filter(|(_, harm)| harm.share >= HARMFUL);
            let harmed = Vec::from_iter(harmed);
            if set.is_empty() || harmed.is_empty() {
                continue;
            }
            if set.len() == 1 {
                let (site, index) = (lines[set.start][0].site, set.start);
                for (blame, harm) in harmed {
                    blame.lines.push(Culprit { site, harm, index });
                }
                continue;
            }
            let middle = set.start + set.len() / 2;
            let mut halves = Vec::new();
            for half in [set.start..middle, middle..set.end] {
                if self.has_room() {
                    halves.push((half.clone(), self.try_lines(&lines[half])?));
                }
            }
            if halves.len() < 2 {
                harmed.into_iter().for_each(|(blame, _)| blame.is_cut_short = true);
            }
            // The more harmful half is searched first, in case the runs give out.
            let greatest = |harms: &[Harm]| harms.iter().map(|it| it.share).fold(0.0, f64::max);
            halves.sort_by(|a, b| greatest(&a.1).total_cmp(&greatest(&b.1)));
            pending.extend(halves);
        }
        Ok(())
    }

    /// The sums that cancel with other results when `culprits` are perturbed, the deepest first.
    /// Any other cancellation is of exact numbers, or of errors that were not blamed.
    fn sums_reached(
        &mut self,
        survey: &'a Journal,
        plain: &Journal,
        culprits: &[Operation<'_>],
    ) -> Result<Vec<Event<'a>>> {
        let mut reached = BTreeMap::new();
        let runs = if !culprits.is_empty() && self.has_room() { 2 } else { 0 };
        for experiment in Experiment::random(self.runner.seed, runs, culprits, &[Order::Tally {}]) {
            let perturbed = self.runner.run(&experiment.orders)?.journal;
            for before in &plain.kernels {
                let (Some(kernel), Some(after)) =
                    (survey.kernel(before.id), perturbed.kernel(before.id))
                else {
                    continue;
                };
                for (site, &(checksum, sighting)) in &before.cancellations {
                    if after.cancellations.get(site).is_none_or(|it| it.0 != checksum) {
                        reached.insert((kernel.id, *site), Event { kernel, sighting });
                    }
                }
            }
        }
        let mut sums = Vec::from_iter(reached.into_values());
        sums.sort_by(|a, b| b.cancelled_digits().total_cmp(&a.cancelled_digits()));
        sums.truncate(MOST_SUMS);
        Ok(sums)
    }

    /// The one of `sums` that passes on to this row the most of an error in its terms, if it magnifies
    /// that by a digit or more.
    fn most_harmful(&mut self, row: usize, sums: Vec<Event<'a>>) -> Result<Option<Event<'a>>> {
        let (mut found, mut to_beat) = (None, 0.0);
        let most_digits = self.suspects[row].0.format.all_digits() - 1.0;
        for sum in sums {
            let blur = Order::Blur { kernel: sum.kernel.id, site: sum.sighting.site };
            let blurred = Experiment::random(
                self.runner.seed,
                self.random_runs,
                &[],
                &[Order::Tally {}, blur],
            );
            if self.has_room()
                && let Harm { share, digits } = self.try_out(&blurred)?[row]
                && digits <= most_digits
                && share > to_beat
            {
                (found, to_beat) = (Some(sum), share);
            }
        }
        Ok(found)
    }
}
