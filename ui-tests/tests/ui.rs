//! Each file under `cases/` holds one mistake, and its `.stderr` the message.
//!
//! After changing a message, run with `TRYBUILD=overwrite` and read the diff.

#[test]
fn mistakes_get_their_messages() {
    trybuild::TestCases::new().compile_fail("cases/*/*.rs");
}
