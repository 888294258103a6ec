//! What makes the recorded sweep stale, and what does not.

#[path = "../src/code_hash.rs"]
mod code_hash;

use std::fs;

const CODE: &str = "fn f(x: f32) -> f32 { g(x, 1.0) * 2.0 }";

fn hash(files: &[(&str, &str)]) -> u64 {
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, source).unwrap();
    }
    code_hash::of_folder(folder.path()).unwrap()
}

#[test]
fn comments_layout_and_tests_do_not_count() {
    let dressed = "//! A module.
        #[cfg(test)]
        mod tests;

        /// A function.
        fn f(x: f32) -> f32 {
            #[cfg(test)]
            if x > 0.0 { return 0.0; }
            g( // A comment.
                x,
                1.0,
            ) * 2.0
        }";
    let files = [("math/f.rs", dressed), ("math/tests.rs", CODE), ("dispatch/g.rs", CODE)];
    assert_eq!(hash(&files), hash(&[("math/f.rs", CODE)]));
}

#[test]
fn every_other_change_counts() {
    let plain = hash(&[("math/f.rs", CODE)]);
    let edits =
        [("2.0", "2.5"), ("*", "/"), ("1.0) * 2.0", "1.0 * 2.0)"), ("fn", "#[cfg(not(test))] fn")];
    for (old, new) in edits {
        assert_ne!(hash(&[("math/f.rs", &CODE.replace(old, new))]), plain, "{new}");
    }
    assert_ne!(hash(&[("math/f.rs", CODE), ("new/g.rs", CODE)]), plain);
    let after_test = format!("{CODE} #[cfg(test)] mod tests {{}} const C: u8 = 1;");
    assert_ne!(hash(&[("math/f.rs", &after_test)]), plain);
}
