//! Saves the floats of an output, a piece at a time.

use std::io::{self, Write};
use std::vec;

use gpu_math_protocol::stability::Blocks;

use super::element::Field;
use crate::Device;

/// The most that is copied from a device at once, unless one element is larger.
const PIECE_BYTES: usize = 1 << 20;

/// Elements that no kernel is writing.
pub struct Elements<'a> {
    pub device: &'a Device,
    pub start: *const u8,
    pub size: usize,
    pub fields: &'a [Field],
}

impl Elements<'_> {
    /// Writes the words that `Entry::Captured` describes, and returns their number.
    ///
    /// # Safety
    /// The memory must hold every element of `blocks`.
    pub unsafe fn save(&self, blocks: &Blocks, out: &mut impl Write) -> io::Result<u64> {
        let (end, size) = (blocks.elements().end as usize, self.size);
        let in_piece = (PIECE_BYTES / size).clamp(1, end.max(1));
        let (mut piece, mut held) = (vec![0; in_piece * size], 0..0);
        for number in 0..blocks.count() {
            let (sample, mut sum) = (blocks.sample(number) as usize, 0u64);
            for index in blocks.block(number).map(|index| index as usize) {
                if !held.contains(&index) {
                    held = index..end.min(index + in_piece);
                    // SAFETY: the caller's promise.
                    unsafe { self.read(index * size, &mut piece[..held.len() * size]) }?;
                }
                for Field { format, offset, .. } in self.fields {
                    let value = (format.read)(&piece[(index - held.start) * size + offset..]);
                    // Neither a NaN's payload nor the sign of a zero counts as a difference.
                    let bits = if value.is_nan() { f64::NAN } else { value + 0.0 }.to_bits();
                    sum = sum.wrapping_add(bits);
                    if index == sample {
                        out.write_all(&bits.to_le_bytes())?;
                    }
                }
            }
            if blocks.is_sampled() {
                out.write_all(&sum.to_le_bytes())?;
            }
        }
        Ok(blocks.count() * (self.fields.len() as u64 + u64::from(blocks.is_sampled())))
    }

    /// # Safety
    /// The memory must hold these bytes.
    unsafe fn read(&self, offset: usize, into: &mut [u8]) -> io::Result<()> {
        let (from, to, len) = (self.start.wrapping_add(offset), into.as_mut_ptr(), into.len());
        let Some(queue) = self.device.queue() else {
            // SAFETY: the caller's promise.
            unsafe { from.copy_to_nonoverlapping(to, len) };
            return Ok(());
        };
        // `finish` leaves a kernel's panic for the program to hear of.
        // SAFETY: the caller's promise, and the copy is waited for.
        unsafe { queue.copy(from, to, len) }.and_then(|()| queue.finish()).map_err(io::Error::other)
    }
}
