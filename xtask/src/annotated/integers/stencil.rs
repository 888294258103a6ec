// A weighted blur of an image, which LLVM vectorises.
fn main() {
    let (side, near, middle, shift) = std::hint::black_box((256usize, 3i32, 4i32, 4u32));
    let mut image = Vec::from_iter((0..side * side).map(|at| (at * at % 251) as i32));
    let mut next = image.clone();
    for _ in 0..16_000 {
        for y in 1..side - 1 {
            let row = |y: usize| &image[y * side..][..side];
            let (above, here, below) = (row(y - 1), row(y), row(y + 1));
            let output = &mut next[y * side..][..side];
            for x in 1..side - 1 {
                let around = above[x] + below[x] + here[x - 1] + here[x + 1];
                output[x] = (around * near + middle * here[x]) >> shift;
            }
        }
        std::mem::swap(&mut image, &mut next);
    }
    println!("{}", image.iter().map(|&pixel| i64::from(pixel)).sum::<i64>());
}
