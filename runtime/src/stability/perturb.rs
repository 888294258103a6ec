//! What follows each operation of an instrumented kernel, on either device.

use core::sync::atomic::Ordering::Relaxed;

use gpu_math_protocol::stability::{Exception, MIRROR};

use super::control::Control;
use super::number::{Float, Number, Operands};
use crate::thread;

/// The result of the operation at `site`: `nearest`, or else what `directed` gives when it is told
/// whether to round up. A sum also gives its two `terms`, with their signs.
///
/// It is inlined at every operation, so all that is rare sits behind one branch.
#[inline(always)]
pub fn perturb<F: Float>(
    site: u32,
    nearest: F,
    operands: impl Operands,
    terms: Option<[F; 2]>,
    directed: impl FnOnce(bool) -> F,
) -> F {
    let (control, mut result) = (control(), nearest);
    if control.perturbs(site) {
        // A dropped term has no say. Otherwise each of many negligible terms would toss a new coin,
        // and half of them would add an ulp. This way the sum moves an ulp or two, and stays.
        let drops_term =
            terms.is_some_and(|[a, b]| (a.key() == nearest.key()) | (b.key() == nearest.key()));
        let key = if drops_term { 0 } else { operands.key() };
        let other = directed(goes_outward(control.seed, key, nearest) != nearest.is_negative());
        // An exact zero keeps its sign.
        result = if other == nearest { nearest } else { other };
    }
    // A GPU compares 32 bits at a time, and the highest ones show that a number is ordinary.
    let high = |magnitude: u64| (magnitude >> if F::FRACTION_BITS < 32 { 0 } else { 32 }) as u32;
    let (size, least) = (nearest.magnitude(), high(1 << F::FRACTION_BITS));
    let is_odd = (high(size).wrapping_sub(least) >= high(F::GREATEST) - least) & (size != 0);
    if is_odd | (terms.is_some() & control.studies_sums) {
        result = study(site, nearest, result, operands, terms);
    }
    result
}

/// Whether to round away from zero, given the key of the `operands`.
///
/// Only magnitudes count, so `a * b` equals `b * a`, and `a - b` is the negative of `b - a`. The result
/// is in the hash too, or `a + b` and `a - b` would always round the same way.
#[inline]
fn goes_outward(seed: u32, operands: u32, nearest: impl Number) -> bool {
    let of_operands = operands.wrapping_mul(0x9e37_79b1).wrapping_add(seed & !MIRROR);
    let sum = nearest.key().wrapping_mul(0x85eb_ca6b).wrapping_add(of_operands);
    let hash = (sum ^ sum >> 15).wrapping_mul(0xc2b2_ae35);
    (hash ^ seed) & MIRROR != 0
}

#[inline]
fn control() -> &'static Control {
    #[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
    unreachable!("only the code that the compiler generates is perturbed");
    #[cfg(gpu_math_cpu_build)]
    return crate::cpu::control();
    #[cfg(gpu_math_device)]
    {
        // SAFETY: the compiler replaces each call with the address of a variable that holds one.
        unsafe extern "C" {
            #[link_name = gpu_math_protocol::symbol!(control)]
            safe fn address() -> &'static Control;
        }
        address()
    }
}

/// Records an exception or a cancellation, and gives the result: usually the `perturbed` one.
#[cold]
#[inline(never)]
fn study<F: Float>(
    site: u32,
    nearest: F,
    perturbed: F,
    operands: impl Operands,
    terms: Option<[F; 2]>,
) -> F {
    let (control, size) = (control(), nearest.magnitude());
    let offer = |index: usize, rank: u32| {
        // SAFETY: the host has a record for each exception, and for each site if it asks for tallies.
        let record =
            (!control.records.is_null()).then(|| unsafe { &*control.records.add(index) })?;
        record.offer(rank, thread::index() as u64, site, operands.values(), nearest.value());
        Some(record)
    };
    if let Some(exception) = nearest.exception()
        && !operands.has(exception)
        && !operands.has(Exception::Nan)
    {
        offer(exception as usize, 0);
    }
    // An overflow stays one, and nothing else becomes one.
    if size >= F::GREATEST {
        return nearest;
    }
    let Some([a, b]) = terms else { return perturbed };
    let (large, small) = if a.magnitude() > b.magnitude() { (a, b) } else { (b, a) };
    let ulps_in_one = (1u64 << F::FRACTION_BITS) as f64;
    if control.exaggeration != 0.0 {
        let ulps = (small.value() / nearest.value()).abs() * ulps_in_one;
        let is_dropped = large == nearest && ulps * f64::from(control.exaggeration) > 1.0;
        let moves = is_dropped && control.perturbs(site);
        return if moves { nearest.neighbour(!small.is_negative()) } else { nearest };
    }
    // It cancels if at most half is left. An alternating series loses no more than that at a time.
    let lost_bits = large.magnitude().saturating_sub(size) >> F::FRACTION_BITS;
    if !control.tallies || lost_bits == 0 {
        return perturbed;
    }
    let rank = (lost_bits as u32).min(F::FRACTION_BITS + 1);
    if let Some(record) = offer(Control::FIRST_SITE + site as usize, rank) {
        record.checksum.fetch_add(size, Relaxed);
    }
    if control.blurred != site {
        return perturbed;
    }
    let error = large.value() / ulps_in_one / 2.0;
    let is_added = goes_outward(control.seed, operands.key(), nearest);
    F::nearest_to(nearest.value() + if is_added { error } else { -error })
}
