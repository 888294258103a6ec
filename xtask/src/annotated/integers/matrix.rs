// A matrix product, and every form that `#[gpu_math]` rewrites.
fn main() {
    struct Totals {
        distance: i64,
        spread: i64,
    }

    let (size, modulus, step) = std::hint::black_box((256usize, 1009i32, 37i32));
    let cell = |index: usize| index as i32 * step % modulus - step;
    let a = Vec::from_iter((0..size * size).map(cell));
    let mut c = vec![0; size * size];
    let mut totals = Totals { distance: 0, spread: 0 };
    for _ in 0..200 {
        for i in 0..size {
            for k in 0..size {
                for j in 0..size {
                    c[i * size + j] += a[i * size + k] * a[k * size + j];
                }
            }
        }
        for (x, y) in c.iter_mut().zip(&a) {
            *x %= modulus;
            totals.distance += i64::from((*x - y).abs().min(step).max(-*y));
            if *x < *y {
                totals.spread -= i64::from(x.rem_euclid(step));
            }
        }
        totals.spread += c.iter().map(|&x| i64::from(x)).sum::<i64>();
    }
    println!("{} {}", totals.distance, totals.spread);
}
