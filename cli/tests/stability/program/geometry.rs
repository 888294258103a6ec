//! A dependency that knows nothing of gpu-math. `problems.rs` explains the comments.

pub fn by_heron([a, b, c]: [f64; 3]) -> f64 {
    let half = (a + b + c) / 2.0; // guilty
    let rests = [a, b, c].map(|side| half - side); // cancels
    (half * rests[0] * rests[1] * rests[2]).sqrt()
}

pub fn by_kahan([a, b, c]: [f64; 3]) -> f64 {
    ((a + (b + c)) * (c - (a - b)) * (c + (a - b)) * (a + (b - c))).sqrt() / 4.0
}
