//! A proof of the global minimum of a function, by branch and bound, with the work list on the device.
//!
//! Run it with `cargo run -p gpu-math-examples --example minimum --features num-dual`.

use bytemuck::{Pod, Zeroable};
use gpu_math::algorithms;
use gpu_math::prelude::*;
use num_dual::{DualNum, first_derivative};

type Real = Interval<f64>;

const DOMAIN: [Real; 2] = [interval!(-3, 3), interval!(-2, 2)];

/// The six-hump camel, on intervals and on their dual numbers. It has six local minima.
fn f<T: DualNum<Primitive = Real> + Copy>(x: T, y: T) -> T {
    let in_x = x.powi(2) * interval!(4) - x.powi(4) * interval!(2.1) + x.powi(6) / interval!(3);
    let in_y = (y.powi(4) - y.powi(2)) * interval!(4);
    in_x + x * y + in_y
}

/// A box that may hold the global minimum.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Candidate {
    sides: [Real; 2],
    /// Holds the least value of `f` on the box. It is empty if the box is ruled out.
    least: Real,
}

fn bound(sides @ [x, y]: [Real; 2]) -> Candidate {
    let (_, df_dx) = first_derivative(|x| f(x, y.into()), x);
    let (_, df_dy) = first_derivative(|y| f(x.into(), y), y);

    // Away from the edge of the domain, a minimum has no slope.
    let rules_out =
        |slope: Real, axis: usize| slope.certainly_ne(0.0) && sides[axis].is_interior(DOMAIN[axis]);
    if rules_out(df_dx, 0) || rules_out(df_dy, 1) {
        return Candidate { sides, least: Real::EMPTY };
    }

    // On a small box, the mean value theorem gives closer bounds than `f` itself does.
    let (a, b) = (Real::point(x.midpoint()), Real::point(y.midpoint()));
    let at_middle = f(a, b);
    let values = f(x, y).intersection(at_middle + df_dx * (x - a) + df_dy * (y - b));
    Candidate { sides, least: Real::new(values.lo(), at_middle.hi()) }
}

/// Cuts each box in two across its longer side, and bounds each half.
#[kernel]
fn branch(parents: &[Candidate], halves: &mut Disjoint<Candidate>) {
    for (i, half) in halves.owned() {
        let mut sides = parents[i / 2].sides;
        let longer = usize::from(sides[1].width() > sides[0].width());
        let (lower, upper) = sides[longer].bisect();
        sides[longer] = if i % 2 == 0 { lower } else { upper };
        *half = bound(sides);
    }
}

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::best()?;
    let (mut work, mut count) = (device.upload(&[bound(DOMAIN)])?, 1);
    let mut minimum = Real::ENTIRE;
    while minimum.width() > 1e-13 {
        let mut halves = device.zeros(2 * count)?;
        branch::launch(&device, Grid::cover(2 * count), &work, &mut halves)?;

        work = device.zeros(2 * count)?;
        let may_be_lowest = move |it: Candidate| it.least.possibly_le(minimum);
        count = algorithms::select(&device, &halves, &mut work, may_be_lowest)?;

        let least =
            algorithms::map_reduce(&device, &work.view(..count)?, |_, it| it.least, Real::min)?;
        minimum =
            minimum.intersection(least.expect("the box that holds the minimum is never dropped"));
    }

    println!("on {device}: the minimum is in {minimum:.15}. It is reached only in these boxes:");
    let boxes = work.view(..count)?.to_vec()?;
    for Candidate { sides: [x, y], .. } in &boxes {
        println!("    {x:.9} × {y:.9}");
    }

    assert!(interval!(-1.031628453489877350, -1.031628453489877349).is_subset(minimum));
    let holds = |x, y| boxes.iter().any(|it| it.sides[0].contains(x) && it.sides[1].contains(y));
    assert!(
        holds(0.089842013100318, -0.712656403020740)
            && holds(-0.089842013100318, 0.712656403020740)
    );
    Ok(())
}
