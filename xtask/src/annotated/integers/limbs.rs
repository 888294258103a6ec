// Long multiplication, in generic code.
fn main() {
    use std::ops::{Add, Mul};

    fn multiply_add<T: Add<Output = T> + Mul<Output = T>>(a: T, b: T, c: T, carry: T) -> T {
        a * b + c + carry
    }

    let (length, seed) = std::hint::black_box((26_000usize, 2_654_435_761u64));
    let number = Vec::from_iter((0..length as u64).map(|index| (index * seed) as u32));
    let mut square = vec![0u32; length + length];
    for (i, &a) in number.iter().enumerate() {
        let mut carry = 0;
        for (limb, &b) in square[i..i + length].iter_mut().zip(&number) {
            let wide = multiply_add(u64::from(a), u64::from(b), u64::from(*limb), carry);
            (*limb, carry) = (wide as u32, wide >> 32);
        }
        square[i + length] = carry as u32;
    }
    println!("{}", square.iter().map(|&limb| u64::from(limb)).sum::<u64>());
}
