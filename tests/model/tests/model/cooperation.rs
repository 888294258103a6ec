//! Shared memory, barriers and warps.

use gpu_math::prelude::*;
use gpu_math::warp::ALL_LANES;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: shared_arrays_are_separate_and_per_block, a_barrier_after_a_branch_holds,
        shuffles_and_votes_follow_cuda, reductions_and_scans_keep_their_order;
    kernels: reverse, partly_live, racy_guard, lanes, totals
}

#[kernel]
fn reverse(out: &mut Disjoint<u32>) {
    let (first, second, dynamic) = (shared!(u32; 64), shared!(u32; 64), shared::dynamic::<u32>());
    let (own, far) = (thread::index_in_block(), dynamic.len() - 1);
    first.set(own, own as u32);
    second.set(own, 100 * block::index() as u32);
    dynamic.set(far - own, 10_000);
    thread::sync_threads();
    for (_, out) in out.owned() {
        *out = first.get(63 - own) + second.get(63 - own) + dynamic.get(far - 63 + own);
    }
}

fn shared_arrays_are_separate_and_per_block(device: &Device) -> Outcome {
    let mut out = device.zeros(192)?;
    // More than the 48 KiB that a kernel gets unasked.
    reverse::launch(device, Grid::new(3, 64).shared_bytes(60_000), &mut out)?;
    assert_eq!(
        out.to_vec()?,
        Vec::from_iter((0..192).map(|i| 10_000 + i / 64 * 100 + 63 - i % 64))
    );
    Ok(())
}

/// rustc's optimiser would give each side of the branch its own barrier.
#[kernel]
#[allow(clippy::useless_let_if_seq)]
fn partly_live(n: usize, out: &Scatter<u32>) {
    let (values, own) = (shared!(u32; 64), thread::index_in_block());
    let mut is_live = false;
    if own < n {
        values.set(own, own as u32);
        is_live = true;
    }
    thread::sync_threads();
    if is_live {
        out.set(own, values.get(n - 1 - own));
    }
}

fn a_barrier_after_a_branch_holds(device: &Device) -> Outcome {
    let mut out = device.zeros(45)?;
    partly_live::launch(device, Grid::new(1, 64), 45, &mut out)?;
    assert_eq!(out.to_vec()?, Vec::from_iter((0..45).rev()));
    assert_eq!(partly_live::PTX.matches("barrier.sync").count(), 1);
    Ok(())
}

#[kernel]
fn racy_guard(flags: &Scatter<u32>) {
    if flags.get(0) != 0 {
        thread::sync_threads();
    }
}

#[test]
fn a_barrier_is_aligned_only_if_no_thread_can_miss_it() {
    assert!(partly_live::PTX.contains("barrier.sync.aligned 0;"));
    assert!(lanes::PTX.contains("barrier.red.popc.aligned.u32"));
    assert!(racy_guard::PTX.contains("barrier.sync 0;"));
}

#[kernel]
fn lanes(out: &Scatter<[u64; 8]>) {
    let lane = warp::lane_id();
    let value = u64::from(lane) * 0x1_0000_0001;
    let results = [
        warp::warp_shuffle_idx(ALL_LANES, value, 3, 8),
        warp::warp_shuffle_up(ALL_LANES, value, 2, 16),
        warp::warp_shuffle_down(ALL_LANES, value, 5, 32),
        warp::warp_shuffle_xor(ALL_LANES, value, 6, 32),
        warp::warp_vote_ballot(ALL_LANES, lane.is_multiple_of(4)).into(),
        warp::warp_vote_any(ALL_LANES, lane == 31).into(),
        warp::warp_vote_all(ALL_LANES, lane != 31).into(),
        thread::sync_threads_count(lane < 5).into(),
    ];
    out.set(thread::index(), results);
}

fn shuffles_and_votes_follow_cuda(device: &Device) -> Outcome {
    let mut out = device.zeros(64)?;
    lanes::launch(device, Grid::new(1, 64), &mut out)?;
    for (lane, found) in (0..32u64).cycle().zip(out.to_vec()?) {
        let sources = [
            lane / 8 * 8 + 3,
            if lane % 16 < 2 { lane } else { lane - 2 },
            if lane + 5 > 31 { lane } else { lane + 5 },
            lane ^ 6,
        ];
        assert_eq!(found[..4], sources.map(|source| source * 0x1_0000_0001), "lane {lane}");
        assert_eq!(found[4..], [0x1111_1111, 1, 0, 10]);
    }
    Ok(())
}

/// Composing `x -> a x + b` is associative and not commutative, so it shows any swap.
fn compose([a, b]: [u32; 2], [c, d]: [u32; 2]) -> [u32; 2] {
    [a.wrapping_mul(c), b.wrapping_mul(c).wrapping_add(d)]
}

#[kernel]
#[gpu_math(rounding = "ru")]
fn totals(maps: &Scatter<[[u32; 2]; 2]>, sums: &Scatter<f32>) {
    let own = thread::index();
    let map = [2 * own as u32 + 3, own as u32];
    maps.set(own, [block::reduce(map, compose), block::scan(map, compose)]);
    sums.set(own, block::reduce(1.0 / (own + 1) as f32, |a, b| a + b));
}

fn reductions_and_scans_keep_their_order(device: &Device) -> Outcome {
    for size in [1, 31, 32, 33, 100, 1024] {
        let (mut maps, mut sums) = (device.zeros(size as usize)?, device.zeros(size as usize)?);
        totals::launch(device, Grid::new(1, size), &mut maps, &mut sums)?;
        let prefixes = (0..size).scan([1, 0], |total, i| {
            *total = compose(*total, [2 * i + 3, i]);
            Some(*total)
        });
        let prefixes = Vec::from_iter(prefixes);
        let expected =
            Vec::from_iter(prefixes.iter().map(|&prefix| [prefixes[prefixes.len() - 1], prefix]));
        assert_eq!(maps.to_vec()?, expected, "{size} threads");

        // The documented order: neighbours, then pairs of them, and so on.
        let mut level =
            Vec::from_iter((1..=size).map(|i| gpu_math::intrinsics::fdiv_ru(1.0, i as f32)));
        while level.len() > 1 {
            let pairs = level
                .chunks(2)
                .map(|pair| pair.iter().copied().reduce(gpu_math::intrinsics::fadd_ru));
            level = pairs.flatten().collect();
        }
        assert_eq!(sums.to_vec()?, vec![level[0]; size as usize], "{size} threads");
    }
    Ok(())
}

#[test]
fn a_barrier_that_some_threads_miss_is_an_error_on_the_cpu() {
    #[kernel]
    fn lopsided() {
        if thread::index_in_block() < 10 {
            thread::sync_threads();
        }
    }
    let error = lopsided::launch(&Device::cpu(), Grid::new(2, 64)).unwrap_err().to_string();
    assert!(
        error.contains("only 10 of the 64 threads") && error.contains("cooperation.rs"),
        "{error}"
    );
}
