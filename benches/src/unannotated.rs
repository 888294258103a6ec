//! `deep` and `Rounded`, against the same code annotated by hand.

use anyhow::Result;
use gpu_math::{Device, Float};
use gpu_math_workloads::{Launch, Workload, double, single};

use crate::gpu::Gpu;
use crate::report::{Report, Row, Table, Unit};
use crate::timing::host_seconds;

/// Gives the seconds that a launch takes.
type Timer<'a> = &'a dyn Fn(&mut dyn FnMut() -> Result<()>) -> Result<f64>;

struct Track<'a> {
    device: &'a Device,
    /// The number of inputs.
    length: usize,
    seconds: Timer<'a>,
}

impl Track<'_> {
    fn rows<F: Float>(&self, workloads: &[Workload<F>], report: &Report) -> Result<Vec<Row>> {
        let mut rng = fastrand::Rng::with_seed(0);
        let input = |_| [(); 4].map(|()| F::from(0.05 + 0.9 * rng.f32()));
        let inputs = self.device.upload(&Vec::from_iter((0..self.length).map(input)))?;
        let measure = |launch: Launch<F>| -> Result<(f64, Vec<u8>)> {
            let mut outputs = self.device.zeros(self.length)?;
            let seconds = (self.seconds)(&mut || Ok(launch(self.device, &inputs, &mut outputs)?))?;
            Ok((1e6 * seconds, bytemuck::cast_slice::<F, u8>(&outputs.to_vec()?).to_vec()))
        };

        let mut rows = Vec::new();
        for Workload { name, annotated, deep, rounded } in workloads {
            let forms = [("`deep`", deep), ("`Rounded`", rounded)];
            let forms = forms.map(|(form, launch)| (format!("{name}, {form}"), *launch));
            for (name, launch) in forms.into_iter().filter(|(name, _)| report.wants(name)) {
                let ((ours, actual), (peer, expected)) = (measure(launch)?, measure(*annotated)?);
                rows.push(Row {
                    name,
                    ours,
                    peer,
                    peer_name: "annotated by hand".into(),
                    target: Some(0.97),
                    differs: actual != expected,
                });
            }
        }
        Ok(rows)
    }

    fn run(&self, place: &str, report: &mut Report) -> Result<()> {
        let mut rows = self.rows(single::WORKLOADS, report)?;
        rows.extend(self.rows(double::WORKLOADS, report)?);
        let title = format!("Unannotated code rounded down, on {place}");
        report.add(Table::new(&title, Unit::Cost("microseconds"), rows));
        Ok(())
    }
}

pub fn run(gpu: &Gpu, report: &mut Report) -> Result<()> {
    Track { device: &gpu.device, length: 1 << 22, seconds: &|launch| gpu.seconds(launch) }
        .run("a GPU", report)
}

pub fn run_on_cpu(report: &mut Report) -> Result<()> {
    Track { device: &Device::cpu(), length: 1 << 15, seconds: &|launch| host_seconds(launch) }
        .run("the CPU backend", report)
}
