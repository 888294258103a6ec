//! `cargo gpu-math stability`, on one program that is built once. Its arguments choose what it does.

#![cfg(target_os = "linux")]

mod fixture;
mod oracle;
mod reports;
mod rounding;
mod slow;
mod textbook;

use std::collections::BTreeSet;
use std::process::{Command, Output};
use std::sync::Once;

use gpu_math_protocol::stability::Order;
use serde_json::Value;

use fixture::TEXTBOOK;

fn build() {
    static BUILT: Once = Once::new();
    BUILT.call_once(|| TEXTBOOK.build(""));
}

/// `cargo gpu-math stability LINE`
fn tool(line: &str) -> Command {
    build();
    TEXTBOOK.tool(line)
}

/// Whether the tool succeeds, and its JSON.
#[track_caller]
fn report(line: &str) -> (bool, Value) {
    json_of(tool(&format!("--json {line}")))
}

#[track_caller]
fn json_of(mut tool: Command) -> (bool, Value) {
    let Output { status, stdout, stderr } = tool.output().unwrap();
    let report = serde_json::from_slice(&stdout);
    (status.success(), report.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&stderr))))
}

/// What the instrumented program prints under these orders.
fn run(line: &str, orders: &[Order]) -> String {
    build();
    TEXTBOOK.run("debug", line, orders)
}

/// A file and a line.
type Place = (String, u64);

fn places<'a>(entries: impl IntoIterator<Item = &'a Value>) -> BTreeSet<Place> {
    let place =
        |it: &Value| (it["file"].as_str().unwrap().to_owned(), it["line"].as_u64().unwrap());
    entries.into_iter().map(place).collect()
}

/// The lines of one of the program's functions whose comment has this word.
fn lines_with(function: &str, word: &str) -> BTreeSet<Place> {
    let in_file = |(file, text): (&'static str, &'static str)| {
        let rest =
            text.lines().zip(1..).skip_while(move |it| !it.0.contains(&format!("fn {function}(")));
        let is_marked = |line: &str| line.split_once("//").is_some_and(|it| it.1.contains(word));
        let marked = rest.take_while(|it| it.0 != "}").filter(move |it| is_marked(it.0));
        marked.map(move |(_, number)| (file.to_owned(), number))
    };
    fixture::SOURCES.into_iter().flat_map(in_file).collect()
}
