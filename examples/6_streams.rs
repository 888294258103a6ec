//! Copies that overlap with work: each batch has a stream and pinned memory of its own.

use gpu_math::prelude::*;

#[kernel]
fn logarithms(values: &mut Disjoint<f32>) {
    for (_, value) in values.owned() {
        *value = value.log2();
    }
}

fn main() -> Result<(), gpu_math::Error> {
    let (device, len) = (Device::best()?, 1 << 14);
    let mut batches = Vec::new();
    for input in [2.0, 4.0, 8.0] {
        let (stream, mut host, mut values) =
            (device.stream()?, device.pinned(len)?, device.zeros(len)?);
        host.as_mut_slice()?.fill(input);
        // On a GPU none of these three waits.
        stream.copy(&host, &mut values)?;
        logarithms::launch(&stream, Grid::cover(len), &mut values)?;
        stream.copy(&values, &mut host)?;
        // Dropping a buffer would wait for it, so keep it.
        batches.push((host, values));
    }
    for ((host, _), expected) in batches.iter().zip([1.0, 2.0, 3.0]) {
        // This waits for its own batch only.
        let results = host.as_slice()?;
        println!("on {device}: {} results of {}", results.len(), results[0]);
        assert!(results.iter().all(|&result| result == expected));
    }
    Ok(())
}
