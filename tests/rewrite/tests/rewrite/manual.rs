//! `docs/methods.md` is written from the table that the macro uses. `UPDATE_MANUAL=1` writes it again.

use std::fs;
use std::path::Path;

use gpu_math::__private::{METHODS, MethodInfo, Origin};

const START: &str =
    "<!-- The rest is generated: UPDATE_MANUAL=1 cargo test -p gpu-math-rewrite-tests manual -->\n";

fn row(methods: &[&MethodInfo]) -> String {
    let names = Vec::from_iter(methods.iter().map(|info| format!("`{}`", info.name)));
    format!("| {} | {} |\n", names.join(", "), cells(methods[0]))
}

fn cells(info: &MethodInfo) -> String {
    let libraries = [(info.has_fast_form, "`fast`"), (info.has_cuda_form(), "`cuda`")];
    let libraries = Vec::from_iter(libraries.iter().filter(|x| x.0).map(|x| x.1)).join(", ");
    format!("{} | {libraries}", info.guarantee)
}

fn section(title: &str, origins: &[Origin]) -> String {
    let mut methods = Vec::from_iter(METHODS.iter().filter(|info| origins.contains(&info.origin)));
    methods.sort_by_key(|info| (cells(info), info.name));
    let rows = String::from_iter(methods.chunk_by(|a, b| cells(a) == cells(b)).map(row));
    format!("\n## {title}\n\n| methods | result | replaced by `math =` |\n|---|---|---|\n{rows}")
}

#[test]
fn the_page_of_methods_is_up_to_date() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/methods.md");
    let page = fs::read_to_string(&path).unwrap().replace('\r', "");
    let expected = [
        page.split_once(START).unwrap().0,
        START,
        &section("std, `num_traits::Float` and `cuda_std::GpuFloat`", &[Origin::Std]),
        &section("Operator and comparison traits", &[Origin::Operator, Origin::Comparison]),
        &section("`cuda_std::FloatExt`", &[Origin::FloatExt]),
    ]
    .concat();
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        fs::write(path, expected).unwrap();
    } else {
        assert_eq!(page, expected);
    }
}
