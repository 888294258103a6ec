//! The gravitational pull on each body from all the others, summed in the order of the bodies.

use gpu_math::prelude::*;

const THREADS: usize = 256;

/// x, y, z and mass; or an acceleration's x, y and z, and 0.
pub type Body = Vector<f32, 4>;

/// `softening` is added to each squared distance, and must be positive. Use [`Grid::cover`].
#[kernel(max_threads = THREADS)]
#[gpu_math(contract)]
pub fn accelerations(softening: f32, bodies: &[Body], accelerations: &mut Disjoint<Body>) {
    assert!(thread::block_dim_x() as usize == THREADS, "a block must have 256 threads along x");
    assert!(accelerations.len() == bodies.len(), "each body needs one acceleration");
    let (tile, own) = (shared!(Body; THREADS), thread::thread_idx_x() as usize % THREADS);
    // Past the end, bodies have no mass.
    let body = |index: usize| bodies.get(index).copied().unwrap_or(Vector([0.0; 4]));
    let mut owned = accelerations.owned();
    // A thread that has no body still fills the tile, so the loop is over the block's bodies.
    for first in (block::index() * THREADS..bodies.len()).step_by(thread::count()) {
        let Vector([x, y, z, _]) = body(first + own);
        let [mut ax, mut ay, mut az] = [0.0; 3];
        for start in (0..bodies.len()).step_by(THREADS) {
            tile.set(own, body(start + own));
            thread::sync_threads();
            for other in 0..THREADS {
                let Vector([ox, oy, oz, mass]) = tile.get(other);
                let (dx, dy, dz) = (ox - x, oy - y, oz - z);
                let squared = dz.mul_add(dz, dy.mul_add(dy, dx * dx + softening));
                let inverse = math::rsqrtf(squared);
                let pull = mass * inverse * (inverse * inverse);
                ax += dx * pull;
                ay += dy * pull;
                az += dz * pull;
            }
            thread::sync_threads();
        }
        if let Some((_, acceleration)) = owned.next() {
            *acceleration = Vector([ax, ay, az, 0.0]);
        }
    }
}
