//! The manual's accuracy table against the library.

use gpu_math::math::FUNCTIONS;

#[test]
fn every_function_has_one_row() {
    let rows = include_str!("../../../docs/accuracy.md").lines().map(|row| row.split(" | "));
    let rows = rows.map(Vec::from_iter).filter(|cells| cells.len() == 4);
    let mut listed: Vec<_> =
        rows.flat_map(|cells| cells[0].split('`').skip(1).step_by(2)).collect();
    let methods = ["x.log(base)", "x.to_degrees()", "x.to_radians()"];
    let mut expected =
        Vec::from_iter(FUNCTIONS.iter().filter_map(|info| info.single).chain(methods));
    let missing = Vec::from_iter(expected.iter().filter(|name| !listed.contains(name)));
    assert!(missing.is_empty(), "docs/accuracy.md lacks {missing:?}");

    listed.sort_unstable();
    expected.sort_unstable();
    assert_eq!(listed, expected, "a name is unknown, or listed twice");
}
