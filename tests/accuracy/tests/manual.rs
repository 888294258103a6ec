//! The manual's accuracy tables against the library's list.

use gpu_math::math::FUNCTIONS;

const PAGE: &str = include_str!("../../../docs/accuracy.md");

/// That table also holds measurements, so it is written by hand.
#[test]
fn the_f32_table_gives_each_function_once_with_its_guarantee() {
    let section = PAGE.split("\n## ").find(|it| it.starts_with("f32")).expect("a section on f32");
    let rows = section.lines().filter(|row| row.starts_with("| `"));
    let mut listed = Vec::new();
    for cells in rows.map(|row| Vec::from_iter(row.split(" | "))) {
        let names = cells[0].split('`').skip(1).step_by(2);
        listed.extend(names.map(|name| (name.to_owned(), cells[1])));
    }
    for info in FUNCTIONS {
        let name = info.single.map_or(format!("generic::{}", info.name), str::to_owned);
        let wanted = (name, info.in_single.words());
        let row = listed.iter().position(|row| *row == wanted);
        listed.remove(row.unwrap_or_else(|| panic!("docs/accuracy.md lacks a row {wanted:?}")));
    }
    assert!(listed.is_empty(), "unknown, or listed twice: {listed:?}");
}

#[test]
fn the_f64_table_is_the_lists() {
    let mut rows: Vec<(&str, Vec<String>)> = Vec::new();
    for info in FUNCTIONS {
        let (guarantee, name) = (info.in_double.words(), format!("`{}`", info.name));
        match rows.iter_mut().find(|row| row.0 == guarantee) {
            Some((_, names)) => names.push(name),
            None => rows.push((guarantee, vec![name])),
        }
    }
    let rows = rows.iter().map(|(it, names)| format!("| {it} | {} |\n", names.join(", ")));
    let wanted = format!("| guarantee | functions |\n|---|---|\n{}\n", String::from_iter(rows));
    assert!(PAGE.replace('\r', "").contains(&wanted), "docs/accuracy.md should have:\n\n{wanted}");
}
