//! The one program that the tests check. Its first argument is `cpu` or `gpu`.

mod cases;
mod inputs;
mod problems;

use std::fs::OpenOptions;
use std::io::Write;

use gpu_math::{Device, Grid};
use inputs::Plan;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
    let device = &if arguments[0] == "gpu" { Device::cuda(0)? } else { Device::cpu() };
    match arguments[1..] {
        [form @ ("stable" | "unstable"), name] => {
            for it in
                (Plan { device, name, is_stable: form == "stable", cases: 16, repeats: 1 }).run()?
            {
                println!("[{:?}, {:?}, {:?}]", it.name, it.inputs, it.outputs);
            }
        }
        // Adds a line with the time of each problem to a file.
        ["time", cases, file] => {
            let plan =
                Plan { device, name: "all", is_stable: false, cases: cases.parse()?, repeats: 3 };
            let times =
                plan.run()?.into_iter().map(|it| format!("[{:?}, {:?}]", it.name, it.seconds));
            let mut file = OpenOptions::new().create(true).append(true).open(file)?;
            writeln!(file, "[{}]", Vec::from_iter(times).join(", "))?;
        }
        ["ptx"] => {
            use problems::*;
            let all = [
                variance::PTX,
                quadratic::PTX,
                long_sum::PTX,
                gram_schmidt::PTX,
                recurrence::PTX,
                cosine::PTX,
                series::PTX,
                polynomial::PTX,
                triangle::PTX,
                elimination::PTX,
            ];
            print!("{}", [&all[..], &cases::PTX].concat().join("\0"));
        }
        ["drops", term, growth] => {
            let mut sum = device.upload(&[1.0])?;
            cases::drops::launch(device, Grid::cover(1), term.parse()?, growth.parse()?, &mut sum)?;
        }
        [name] => cases::run(device, name)?,
        _ => return Err("unknown arguments".into()),
    }
    Ok(())
}
