//! Chooses what a run saves, so that large outputs take bounded memory and disk.

use super::compare::{Part, Spread};
use super::journal::{Kernel, Output};

/// An output that cannot be saved whole is still saved from this many launches, and never from more
/// than the second number.
const LAUNCHES: (u64, u64) = (8, 4096);
/// How many blocks of a sampled output get a closer look, and into how many parts that cuts each.
const CLOSER_LOOK: (usize, u64) = (8, 4096);

/// What to save of each output. The small ones are saved whole, and the rest share what is left.
pub fn parts<'a>(outputs: &[(&'a Kernel, &'a Output)], max_values: u64) -> Vec<Part<'a>> {
    let in_launch = |output: &Output| output.longest.saturating_mul(output.floats.len() as u64);
    let mut outputs = outputs.to_vec();
    outputs.sort_by_key(|(kernel, output)| in_launch(output).saturating_mul(kernel.launches));
    let (mut parts, mut left) = (Vec::new(), max_values);
    for (index, &(kernel, output)) in outputs.iter().enumerate() {
        let (share, floats) = (left / (outputs.len() - index) as u64, output.floats.len() as u64);
        let launches =
            (share / in_launch(output)).clamp(LAUNCHES.0, LAUNCHES.1).min(kernel.launches);
        let most = (share / launches / floats).clamp(1, output.longest);
        left = left.saturating_sub(launches * most * floats);
        // They are evenly spaced, from the first to the last.
        parts.extend((0..launches).map(|number| {
            let launch = (number * (kernel.launches - 1)).checked_div(launches - 1).unwrap_or(0);
            Part { kernel, output, launch, elements: 0..output.longest, most }
        }));
    }
    parts
}

/// The blocks of a sampled output whose sums have moved most. One bad element moves its block's sum
/// by as many ulps as it has lost, so the worst elements are in these.
pub fn worst_blocks<'a>(output: &Output, spreads: &[Spread<'a>]) -> Vec<Part<'a>> {
    let mut worst = Vec::<(f64, &Spread<'a>, u64)>::new();
    for spread in spreads.iter().filter(|spread| spread.is_of(output)) {
        for (number, error) in spread.block_errors().filter(|&(_, error)| error > 0.0) {
            worst.insert(worst.partition_point(|it| it.0 >= error), (error, spread, number));
            worst.truncate(CLOSER_LOOK.0);
        }
    }
    let part = |(_, spread, number): (_, &Spread<'a>, _)| Part {
        elements: spread.blocks.block(number),
        most: CLOSER_LOOK.1,
        ..spread.part.clone()
    };
    worst.into_iter().map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::super::digits::Format;
    use super::*;

    #[test]
    fn huge_outputs_share_what_small_ones_leave() {
        let floats = vec![(Format::named("f32").unwrap(), String::new()); 2];
        let pair = |launches, longest| {
            let output = Output { longest, floats: floats.clone(), ..Output::default() };
            (Kernel { launches, ..Kernel::default() }, output)
        };
        let all = [pair(1, 1 << 40), pair(1_000_000, 1 << 30), pair(5, 100)];
        let parts =
            parts(&Vec::from_iter(all.iter().map(|(kernel, output)| (kernel, output))), 100_000);
        assert!((99_000..=100_000).contains(&parts.iter().map(|part| 2 * part.most).sum::<u64>()));
        let launches = |count| parts.iter().filter(move |it| it.kernel.launches == count);
        assert!(launches(5).map(|it| (it.launch, it.most)).eq((0..5).map(|launch| (launch, 100))));
        let many = Vec::from_iter(launches(1_000_000).map(|it| it.launch));
        assert_eq!((many.len(), many[0], many[7]), (8, 0, 999_999));
    }
}
