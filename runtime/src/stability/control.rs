//! What the host tells one launch, and what the launch's threads tell the host.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gpu_math_protocol::stability::{CONTROL_BYTES, Exception, MAX_SITES, Sighting};

/// All zeros leave every result as it is, and record nothing.
#[derive(Clone)]
#[repr(C)]
pub struct Control {
    /// One for each [`Exception`], and then one for each site if it `tallies`.
    pub records: *const Record,
    /// Unless it is zero, a sum moves if it drops a term that this many times would make an ulp.
    pub exaggeration: f32,
    pub seed: u32,
    /// Whether cancellations are recorded.
    pub tallies: bool,
    /// Whether it `tallies` or has an `exaggeration`, which a sum then learns from one test.
    pub studies_sums: bool,
    /// The site whose cancellations are blurred, or a number that no site has.
    pub blurred: u32,
    /// A bit for each site that rounds at random.
    switches: [u32; MAX_SITES / 32],
}

const _: () = assert!(size_of::<Control>() <= CONTROL_BYTES);

// SAFETY: the pointer is only followed during a launch, and to atomics.
unsafe impl Send for Control {}
// SAFETY: as above.
unsafe impl Sync for Control {}

impl Control {
    /// The index of the first site's record.
    pub const FIRST_SITE: usize = Exception::ALL.len();

    /// One that changes nothing.
    pub const PLAIN: Self = Self {
        records: core::ptr::null(),
        exaggeration: 0.0,
        seed: 0,
        tallies: false,
        studies_sums: false,
        blurred: u32::MAX,
        switches: [0; _],
    };

    pub fn perturb(&mut self, site: u32) {
        self.switches[site as usize % MAX_SITES / 32] |= 1 << (site % 32);
    }

    #[inline]
    pub fn perturbs(&self, site: u32) -> bool {
        self.switches[site as usize % MAX_SITES / 32] & 1 << (site % 32) != 0
    }
}

/// A sighting is six words: its site, four operands and its result.
type Words = [u64; 6];

const PIECE_BITS: usize = 16;
const PIECES_IN_WORD: usize = 64 / PIECE_BITS;
const THREAD_BITS: u32 = 41;
const THREADS: u64 = (1 << THREAD_BITS) - 1;

/// Keeps the sighting of the highest rank, and of those the first one of the lowest thread. So the
/// outcome does not depend on the order in which threads run.
///
/// It needs no lock. Each cell holds the sighting's key above a piece of its words, and keeps the
/// greatest value that it is given, so one sighting wins every cell.
#[derive(Default)]
#[repr(C)]
pub struct Record {
    pub checksum: AtomicU64,
    best_key: AtomicU64,
    cells: [AtomicU64; size_of::<Words>() * 8 / PIECE_BITS],
}

impl Record {
    /// `rank` must be below 128.
    #[inline]
    pub fn offer(&self, rank: u32, thread: u64, site: u32, [a, b, c, d]: [f64; 4], result: f64) {
        let key = u64::from(rank) << THREAD_BITS | (THREADS - thread.min(THREADS - 1));
        // Most offers lose, and a load does not make threads wait for each other.
        if self.best_key.load(Relaxed) >= key || self.best_key.fetch_max(key, Relaxed) >= key {
            return;
        }
        let [a, b, c, d, result] = [a, b, c, d, result].map(f64::to_bits);
        let words: Words = [site.into(), a, b, c, d, result];
        for (word, cells) in words.into_iter().zip(self.cells.as_chunks::<PIECES_IN_WORD>().0) {
            for (index, cell) in cells.iter().enumerate() {
                let piece = (word >> (index * PIECE_BITS)) as u16;
                cell.fetch_max(key << PIECE_BITS | u64::from(piece), Relaxed);
            }
        }
    }

    /// The winner and its rank, once the launch has ended.
    pub fn best(&self, launch: u64) -> Option<(u64, Sighting)> {
        let key = Some(self.best_key.load(Relaxed)).filter(|&key| key != 0)?;
        let mut words = Words::default();
        for (index, cell) in self.cells.iter().enumerate() {
            let piece = u64::from(cell.load(Relaxed) as u16);
            words[index / PIECES_IN_WORD] |= piece << (index % PIECES_IN_WORD * PIECE_BITS);
        }
        let [site, operands @ .., result] = words;
        let (operands, result) = (operands.map(f64::from_bits), f64::from_bits(result));
        let thread = THREADS - (key & THREADS);
        Some((key >> THREAD_BITS, Sighting { launch, site: site as u32, thread, operands, result }))
    }
}
