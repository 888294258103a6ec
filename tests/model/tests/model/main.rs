//! The programming model. Each test of behaviour runs on the CPU, and under `needs_gpu` on a GPU.

type Outcome = anyhow::Result<()>;

mod arguments;
mod atomics;
#[cfg(target_os = "linux")]
mod capture;
mod combining;
mod cooperation;
mod copies;
#[cfg(target_os = "linux")]
mod delivery;
#[cfg(target_os = "linux")]
mod driver;
mod functions;
mod generics;
mod grids;
mod host;
mod instructions;
mod interop;
mod loops;
mod meetings;
mod outputs;
mod panics;
mod plain_rust;
mod races;
mod registers;
mod repeated_calls;
mod statics;
mod tensor;
#[cfg(target_os = "linux")]
mod tuning;
mod waiting;
