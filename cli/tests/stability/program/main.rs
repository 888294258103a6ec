//! The one program that the tests check. Its first argument is `cpu` or `gpu`.

mod cases;
mod inputs;
mod problems;

use gpu_math::{Device, Grid};
use inputs::{CASES, Plan};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
    let device = &if arguments[0] == "gpu" { Device::cuda(0)? } else { Device::cpu() };
    match arguments[1..] {
        [form @ ("stable" | "unstable"), name] => {
            for it in (Plan { device, name, is_stable: form == "stable", cases: CASES, repeats: 1 })
                .run()?
            {
                println!("[{:?}, {:?}, {:?}]", it.name, it.inputs, it.outputs);
            }
        }
        ["time", cases] => {
            let (name, cases) = ("all", cases.parse()?);
            for it in (Plan { device, name, is_stable: false, cases, repeats: 5 }).run()? {
                println!("{} {}", it.name, it.seconds);
            }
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
