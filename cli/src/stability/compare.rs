//! Captures parts of outputs in a plain run, and compares other runs with that.

use std::ops::Range;

use anyhow::Result;
use gpu_math_protocol::stability::{Blocks, Order};

use super::experiment::Experiment;
use super::journal::{Captured, Kernel, Output};
use super::runner::{Run, Runner};

/// Some elements of an output, as one launch leaves them.
#[derive(Clone)]
pub struct Part<'a> {
    pub kernel: &'a Kernel,
    pub output: &'a Output,
    pub launch: u64,
    pub elements: Range<u64>,
    /// If there are more elements than this, they are sampled.
    pub most: u64,
}

/// A [`Part`] in the plain run, and how far the runs since then have been from it.
pub struct Spread<'a> {
    pub part: Part<'a>,
    number: u32,
    plain: Captured,
    pub blocks: Blocks,
    words: Vec<u64>,
    /// For each word, the weighted sum of its squared deviations.
    squares: Vec<f64>,
    /// How many runs have had this part. One that launches differently may not.
    pub runs: u32,
}

/// One float of an output.
#[derive(Clone, Copy)]
pub struct Sample {
    pub launch: u64,
    pub element: u64,
    /// The length of the output's rows, which is 1 unless it is a matrix.
    pub columns: u64,
    /// Its place among the floats of its element.
    pub float: usize,
    /// In the plain run.
    pub value: f64,
    /// Relative to `value`.
    pub error: f64,
    pub digits: f64,
}

impl Sample {
    /// Whether both are one float, given that they are of one output.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.launch, self.element, self.float) == (other.launch, other.element, other.float)
    }
}

pub struct Comparison<'a> {
    captures: Vec<Order>,
    pub spreads: Vec<Spread<'a>>,
}

impl<'a> Comparison<'a> {
    /// Makes the plain run, which has the `extra` orders too.
    pub fn start(
        runner: &mut Runner<'_>,
        parts: Vec<Part<'a>>,
        extra: &[Order],
    ) -> Result<(Self, Run)> {
        let captures = Vec::from_iter(parts.iter().map(|part| Order::Capture {
            kernel: part.kernel.id,
            launch: part.launch,
            parameter: part.output.parameter,
            start: part.elements.start,
            end: part.elements.end,
            blocks: part.most,
        }));
        let run = runner.run(&[&captures, extra].concat())?;
        let mut spreads = Vec::new();
        for (number, part) in (0..).zip(parts) {
            let Some(&plain) = run.journal.captures.get(&number) else { continue };
            let blocks = Blocks::new(part.elements.clone(), part.most, plain.len);
            let count = blocks.count() as usize * words_in_block(&part, &blocks);
            let (words, squares) = (run.words(plain.offset, count)?, vec![0.0; count]);
            spreads.push(Spread { part, number, plain, blocks, words, squares, runs: 0 });
        }
        Ok((Self { captures, spreads }, run))
    }

    /// Makes the run, and adds its deviations. It also says whether there were any.
    pub fn add(&mut self, runner: &mut Runner<'_>, experiment: &Experiment) -> Result<(Run, bool)> {
        let run = runner.run(&[&*self.captures, &experiment.orders].concat())?;
        let mut differs = false;
        for spread in &mut self.spreads {
            let Captured { len, history, .. } = spread.plain;
            let captured = run.journal.captures.get(&spread.number);
            if let Some(other) = captured.filter(|it| (it.len, it.history) == (len, history)) {
                let words = run.words(other.offset, spread.words.len())?;
                differs |= words != spread.words;
                spread.add(&words, experiment.weight);
            }
        }
        Ok((run, differs))
    }

    /// Forgets every run but the plain one.
    pub fn reset(&mut self) {
        for spread in &mut self.spreads {
            spread.squares.fill(0.0);
            spread.runs = 0;
        }
    }
}

fn words_in_block(part: &Part<'_>, blocks: &Blocks) -> usize {
    part.output.floats.len() + usize::from(blocks.is_sampled())
}

impl Spread<'_> {
    fn add(&mut self, words: &[u64], weight: f64) {
        let width = words_in_block(&self.part, &self.blocks);
        for (index, (&plain, &other)) in self.words.iter().zip(words).enumerate() {
            let deviation = match self.part.output.floats.get(index % width) {
                Some((format, _)) => format.deviation(f64::from_bits(plain), f64::from_bits(other)),
                None => other.wrapping_sub(plain) as i64 as f64,
            };
            self.squares[index] += weight * deviation * deviation;
        }
        self.runs += 1;
    }

    pub fn is_of(&self, output: &Output) -> bool {
        std::ptr::eq(self.part.output, output)
    }

    pub fn has_differed(&self) -> bool {
        self.squares.iter().any(|&square| square != 0.0)
    }

    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        let (width, floats) = (words_in_block(&self.part, &self.blocks), &self.part.output.floats);
        (0..self.words.len()).filter(move |index| index % width < floats.len()).map(move |index| {
            let (format, _) = floats[index % width];
            let value = f64::from_bits(self.words[index]);
            let error = self.squares[index].sqrt();
            Sample {
                launch: self.part.launch,
                element: self.blocks.sample((index / width) as u64),
                columns: self.plain.columns,
                float: index % width,
                value,
                error,
                digits: if value.is_nan() { 0.0 } else { format.digits(error) },
            }
        })
    }

    /// If it is sampled: the number of each block, with how much the sum over that block has moved.
    pub fn block_errors(&self) -> impl Iterator<Item = (u64, f64)> {
        let width = words_in_block(&self.part, &self.blocks);
        let sums = self.squares.chunks(width).filter(|_| self.blocks.is_sampled());
        (0..).zip(sums.map(move |block| block[width - 1]))
    }
}
