// A sieve, and a modular power for each prime.
fn main() {
    let (limit, base) = std::hint::black_box((30_000_000usize, 7u64));
    let mut is_composite = vec![false; limit];
    let mut total = 0;
    for prime in 2..limit {
        if is_composite[prime] {
            continue;
        }
        let mut multiple = prime * prime;
        while multiple < limit {
            is_composite[multiple] = true;
            multiple += prime;
        }
        let modulus = prime as u64;
        let (mut power, mut square, mut exponent) = (1, base % modulus, modulus / 2);
        while exponent > 0 {
            if exponent % 2 == 1 {
                power = power * square % modulus;
            }
            square = square * square % modulus;
            exponent /= 2;
        }
        total += power;
    }
    println!("{total}");
}
