use gpu_math_kernels::newton::{Problem, contract, narrow};

use super::*;

on_both_backends! {
    runner: crate::with_same_bits; tests: check;
    kernels: narrow
}

/// The sign of x^3 - `cube` for `x` in [1, 16), in integers: x is a multiple of 2^-52.
fn compare_cube(x: f64, cube: u32) -> std::cmp::Ordering {
    let units = dashu_int::UBig::from((x * (1u64 << 52) as f64) as u64);
    units.pow(3).cmp(&(dashu_int::UBig::from(cube) << (3 * 52)))
}

fn check(device: &Device, outputs: &mut Outputs) -> Result<()> {
    let mut solve = |problems: &[Problem]| {
        let (input, blank) = (device.upload(problems)?, vec![Interval::ZERO; problems.len()]);
        let launch = |grid, roots: &mut _| narrow::launch(device, grid, &input, roots);
        outputs.of_every_grid(device, grids(problems.len()), &blank, launch)
    };
    let problem = |coefficients, lo, hi| Problem { coefficients, range: Interval::new(lo, hi) };

    for length in [0, 1, 301] {
        let cube_root = |cube: u32| problem([1.0, 0.0, 0.0, -f64::from(cube)], 1.0, 15.0);
        let roots = solve(&(2..length + 2).map(cube_root).collect::<Vec<_>>())?;
        for (cube, root) in (2..).zip(roots) {
            assert!(compare_cube(root.lo(), cube).is_le() && compare_cube(root.hi(), cube).is_ge());
            assert!(root.width() <= 4.0 * f64::EPSILON * root.lo(), "{cube}: {root}");
        }
    }

    // -(x + 2)(x - 1)(x - 3).
    let cubic = [-1.0, 2.0, 5.0, -6.0];
    let ranges = [(-9.0, -1.5), (0.5, 1.25), (2.75, 8.0), (-9.0, 9.0), (4.0, 9.0)];
    let mut problems = ranges.map(|(lo, hi)| problem(cubic, lo, hi));
    // An empty result is NaN, whose bits may differ between the backends.
    let roots = solve(&problems[..4])?;
    for (root, exact) in roots.iter().zip([-2.0, 1.0, 3.0]) {
        assert!(root.contains(exact) && root.width() < 1e-14, "{root}");
    }
    assert_eq!(roots[3], problems[3].range);
    problems[3].range = Interval::EMPTY;
    let mut roots = device.zeros(2)?;
    narrow::launch(device, Grid::cover(2), &device.upload(&problems[3..])?, &mut roots)?;
    assert_eq!(roots.to_vec()?, [Interval::EMPTY; 2]);
    Ok(())
}

#[test]
fn no_step_is_taken_where_the_function_is_not_continuous() {
    // On bare intervals, a step from the middle would prove that x + floor(x) - 1/2 has no root.
    let jumping = |range| contract(range, |x| x + x.floor() - 0.5, |_| Decorated::ONE);
    assert_eq!(jumping(interval!(0.25, 2.75)), interval!(0.25, 2.75));
    assert_eq!(jumping(interval!(0.25, 0.75)), interval!(0.5));
    // And the root of the negative middle is empty, which would lose the root at 1.
    let root = |range| contract(range, |x| x.sqrt() - 1.0, |x| 0.5 / x.sqrt());
    assert_eq!(root(interval!(-9, 4)), interval!(-9, 4));
    assert!(root(interval!(0.5, 4)).contains(1.0) && root(interval!(0.5, 4)).width() < 1e-15);
}
