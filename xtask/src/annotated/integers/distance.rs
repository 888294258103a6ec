// The edit distance of two texts, a row at a time.
fn main() {
    let (length, stride, cost) = std::hint::black_box((16_000usize, 7919usize, 1u32));
    let text = |seed: usize| Vec::from_iter((0..length).map(|at| (at * at + seed) * stride % 23));
    let (first, second) = (text(1), text(2));
    let mut row = Vec::from_iter((0..=length).map(|column| column as u32 * cost));
    for letter in &first {
        let mut diagonal = row[0];
        row[0] += cost;
        for (column, other) in second.iter().enumerate() {
            let replaced = diagonal + u32::from(letter != other) * cost;
            diagonal = row[column + 1];
            row[column + 1] = replaced.min(row[column].min(diagonal) + cost);
        }
    }
    println!("{}", row[length]);
}
