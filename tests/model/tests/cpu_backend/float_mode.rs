//! A thread whose floating-point mode foreign code has changed.

use std::hint::black_box;
use std::panic::catch_unwind;

use gpu_math::prelude::*;
use gpu_math::{Error, ForeignMode};

use crate::{Outcome, on_four_workers};

/// Values of the register MXCSR.
const DEFAULT: u32 = 0x1f80;
const MODES: [(u32, ForeignMode); 6] = [
    (DEFAULT | 0x8040, ForeignMode::FlushToZero),
    (DEFAULT | 0x8000, ForeignMode::FlushToZero),
    (DEFAULT | 0x0040, ForeignMode::DenormalsAreZero),
    (DEFAULT | 0x2000, ForeignMode::DirectedRounding),
    (DEFAULT | 0x4000, ForeignMode::DirectedRounding),
    (DEFAULT | 0x6000, ForeignMode::DirectedRounding),
];

fn set_mode(register: u32) {
    // SAFETY: it is not, as Rust sees it. This stands for a foreign library, and no test here does
    // arithmetic before it sets the mode back.
    unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &register) };
}

#[kernel]
fn mark(y: &mut Disjoint<u32>) {
    y.owned().for_each(|(_, y)| *y = 1);
}

#[test]
fn a_launch_names_the_mode_of_the_calling_thread() -> Outcome {
    let device = Device::cpu();
    let mut y = device.zeros(1)?;
    for (register, mode) in MODES {
        set_mode(register);
        let result = mark::launch(&device, Grid::cover(1), &mut y);
        set_mode(DEFAULT);
        assert_eq!(result, Err(Error::ForeignMode { kernel: "mark", mode }));
    }
    assert_eq!(y.to_vec()?, [0]);
    Ok(mark::launch(&device, Grid::cover(1), &mut y)?)
}

#[test]
fn a_launch_names_the_mode_of_another_worker() -> Outcome {
    on_four_workers(|device| {
        let caller = rayon::current_thread_index();
        rayon::broadcast(|worker| {
            set_mode(if Some(worker.index()) == caller { DEFAULT } else { MODES[0].0 })
        });
        // The caller may happen to run every block itself, and then the result is right.
        let mut y = device.zeros(1 << 16)?;
        let error = loop {
            if let Err(error) = mark::launch(device, Grid::new(256, 256), &mut y) {
                break error.to_string();
            }
        };
        assert!(error.contains("`mark`") && error.contains("flush-to-zero"), "{error}");
        Ok(())
    })
}

#[test]
fn host_code_that_can_check_cheaply_panics() {
    let checks: [fn(); 3] = [
        || _ = Interval::<f32>::point(black_box(1e-20)),
        || _ = Interval::<f64>::new(black_box(1.0), 2.0),
        || gpu_math::vectorized(|| ()),
    ];
    for check in checks {
        for (register, mode) in MODES {
            set_mode(register);
            let result = catch_unwind(check);
            set_mode(DEFAULT);
            assert_eq!(result.unwrap_err().downcast_ref(), Some(&mode.to_string()));
        }
        check();
    }
}
