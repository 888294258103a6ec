//! Copies the factors to shared memory, one pair of panels at a time.
//!
//! A panel is `K::DEPTH` terms of `K::SIDE` lines. A thread copies *runs*: 16 bytes that are adjacent
//! in the matrix. They are terms of one line, or one term of several lines, as the strides say.

use core::marker::PhantomData;

use bytemuck::Zeroable;

use super::cores::Core;
use crate::Vector;
use crate::kernel::hardware::{afresh, pin_accesses};
use crate::matmul::chain::Chain;
use crate::matmul::plan::{Factor, Plan};

/// The runs of a panel that one thread copies. A core may need only the first ones.
type Runs<T, const RUN: usize> = [Vector<T, RUN>; 4];

/// One thread's share of the copying. It reads a pair of panels into registers a whole step before it
/// writes them, which hides the wait for global memory.
pub struct Copier<K: Core<RUN>, const RUN: usize> {
    a: Reader<K, RUN>,
    b: Reader<K, RUN>,
    held: [Runs<K::Element, RUN>; 2],
}

impl<K: Core<RUN>, const RUN: usize> Copier<K, RUN> {
    /// For thread `own` of the square that starts at `top` and `left`.
    ///
    /// # Safety
    /// The matrices must hold what `plan` names, for as long as the copier is used.
    #[inline(always)]
    pub unsafe fn new(
        plan: &Plan,
        [a, b]: [&[K::Element]; 2],
        [top, left]: [usize; 2],
        own: usize,
    ) -> Self {
        let a = Reader::new(a, plan.a, top, plan.terms, own, K::Chain::padding());
        let b = Reader::new(b, plan.b, left, plan.terms, own, Zeroable::zeroed());
        let mut copier = Self { a, b, held: Zeroable::zeroed() };
        // SAFETY: the caller's promise.
        unsafe { copier.read(0) };
        copier
    }

    /// Writes the panels of `step` to `pair`, and starts to read the next ones.
    ///
    /// # Safety
    /// `step` must count the calls from 0. Each panel must be aligned to 16 bytes, and hold
    /// `K::PANEL_LEN` elements.
    #[inline(always)]
    pub unsafe fn fill(&mut self, pair: [*mut K::Element; 2], step: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            self.a.write(&self.held[0], pair[0]);
            self.b.write(&self.held[1], pair[1]);
            self.read(step + 1);
        }
    }

    #[inline(always)]
    unsafe fn read(&mut self, step: usize) {
        let Self { a, b, held } = self;
        // SAFETY: the promises to `new` and `fill`.
        unsafe {
            if step < a.whole_panels.min(b.whole_panels) {
                *held = [a.read_whole(), b.read_whole()];
                // Merged with the last load of the other branch, a wide one would be split.
                pin_accesses();
            } else {
                core::hint::cold_path();
                *held = [a.read_padded(step), b.read_padded(step)];
            }
        }
        a.advance();
        b.advance();
    }
}

struct Reader<K: Core<RUN>, const RUN: usize> {
    /// This thread's first run of the next panel.
    next: *const K::Element,
    /// The distances in the matrix to the thread's next run, and to the next panel.
    run_stride: usize,
    panel_stride: usize,
    runs_along_terms: bool,
    /// Where in a panel this thread's first run starts.
    line: u32,
    term: u32,
    /// The lines of a panel that the matrix has, and all its terms.
    lines: u32,
    terms: usize,
    /// This many panels are within the matrix and aligned, and so need no checks.
    whole_panels: usize,
    padding: K::Element,
    core: PhantomData<K>,
}

impl<K: Core<RUN>, const RUN: usize> Reader<K, RUN> {
    const RUNS: usize = K::SIDE * K::DEPTH / RUN / K::THREADS;
    /// From one of a thread's runs to the next, if runs go along terms, and if they go along lines.
    const LINES_APART: usize = K::SIDE / Self::RUNS;
    const TERMS_APART: usize = K::DEPTH / Self::RUNS;

    /// For thread `own`, and the panels that start at `first_line`.
    #[inline(always)]
    fn new(
        matrix: &[K::Element],
        Factor { lines, line_stride, term_stride }: Factor,
        first_line: usize,
        terms: usize,
        own: usize,
        padding: K::Element,
    ) -> Self {
        let (runs_along_terms, first) = (term_stride == 1, own * RUN);
        let (line, term, leading, apart) = match runs_along_terms {
            true => (first / K::DEPTH, first % K::DEPTH, line_stride, Self::LINES_APART),
            false => (first % K::SIDE, first / K::SIDE, term_stride, Self::TERMS_APART),
        };
        let lines = (lines - first_line).min(K::SIDE);
        let is_aligned = matrix.as_ptr().addr() % 16 == 0 && leading % RUN == 0;
        // Past the end of the matrix an address may wrap, but it is not read.
        let start = (first_line + line).wrapping_mul(line_stride);
        Self {
            next: matrix.as_ptr().wrapping_add(start.wrapping_add(term.wrapping_mul(term_stride))),
            run_stride: leading.wrapping_mul(apart),
            panel_stride: term_stride.wrapping_mul(K::DEPTH),
            runs_along_terms,
            line: line as u32,
            term: term as u32,
            lines: lines as u32,
            terms,
            whole_panels: if is_aligned && lines == K::SIDE { terms / K::DEPTH } else { 0 },
            padding,
            core: PhantomData,
        }
    }

    /// Where this thread's runs of the next panel start.
    #[inline(always)]
    fn starts(&self) -> [*const K::Element; 4] {
        let (mut starts, stride) = ([self.next; 4], afresh(self.run_stride));
        for run in 1..Self::RUNS {
            starts[run] = starts[run - 1].wrapping_add(stride);
        }
        starts
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.next = self.next.wrapping_add(self.panel_stride);
    }

    /// This thread's runs of the next panel.
    ///
    /// # Safety
    /// The matrix must hold what its `Factor` names, and the panel must be one of the whole ones.
    #[inline(always)]
    unsafe fn read_whole(&self) -> Runs<K::Element, RUN> {
        let (starts, mut runs) = (self.starts(), Runs::<_, RUN>::zeroed());
        for run in 0..Self::RUNS {
            // SAFETY: the caller's promise.
            runs[run] = unsafe { *starts[run].cast() };
        }
        runs
    }

    /// The same for any panel, with padding wherever the matrix has ended.
    ///
    /// # Safety
    /// The matrix must hold what its `Factor` names, and the reader must have advanced `step` times.
    #[inline(always)]
    unsafe fn read_padded(&self, step: usize) -> Runs<K::Element, RUN> {
        let (starts, mut runs) = (self.starts(), Runs::<_, RUN>::zeroed());
        let terms = self.terms.saturating_sub(step.wrapping_mul(K::DEPTH)).min(K::DEPTH) as u32;
        let (lines, terms) =
            (self.lines.saturating_sub(self.line), terms.saturating_sub(self.term));
        let (along, across, apart) = match self.runs_along_terms {
            true => (terms, lines, Self::LINES_APART),
            false => (lines, terms, Self::TERMS_APART),
        };
        for run in 0..Self::RUNS {
            let len = if run * apart < across as usize { along as usize } else { 0 };
            for index in 0..RUN {
                let place = starts[run].wrapping_add(index);
                // SAFETY: the matrix has this line and this term.
                runs[run].0[index] = if index < len { unsafe { *place } } else { self.padding };
            }
        }
        runs
    }

    /// # Safety
    /// `panel` must be aligned to 16 bytes, and hold `K::PANEL_LEN` elements.
    #[inline(always)]
    unsafe fn write(&self, runs: &Runs<K::Element, RUN>, panel: *mut K::Element) {
        let runs = runs[..Self::RUNS].iter().enumerate();
        // SAFETY: the threads' runs make up the panel, and each of its terms starts aligned.
        unsafe {
            let first = panel.add(K::start_of(self.term as usize) + self.line as usize);
            if self.runs_along_terms {
                for (index, run) in runs {
                    for (term, &element) in run.iter().enumerate() {
                        *first.add(K::start_of(term) + index * Self::LINES_APART) = element;
                    }
                }
            } else {
                for (index, &run) in runs {
                    *first.add(K::start_of(index * Self::TERMS_APART)).cast() = run;
                }
                // Merged with the last store of the other branch, a wide one would be split.
                pin_accesses();
            }
        }
    }
}
