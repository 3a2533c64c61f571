//! Each misuse is one compile error. Most cases go on to use the type, which must add no other.
//!
//! `key` and `set` hold the errors that the derives word themselves, which are the same on every
//! compiler. `types` holds those that the compiler words, so it runs only on the release that wrote
//! them; any other fails where `CI` is set. After changing a message, run with `TRYBUILD=overwrite`
//! and read the difference.

use std::io::{Write, stderr};
use std::{env, fs};

#[test]
fn misuse_gives_the_recorded_errors() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/key/*.rs");
    cases.compile_fail("tests/ui/set/*.rs");
    if rustversion::cfg!(stable(1.95)) {
        cases.compile_fail("tests/ui/types/*.rs");
    } else {
        let notice = "SKIPPED tests/ui/types: its errors were recorded on Rust 1.95, not this one";
        assert!(env::var_os("CI").is_none(), "{notice}. CI must run them: record them again.");
        // The harness would hide an `eprintln!` of a test that passes.
        writeln!(stderr(), "\nwarning: {notice}\n").unwrap();
    }
}

#[test]
fn each_record_is_one_error_and_no_warning() {
    let folders = ["key", "set", "types"].map(|it| fs::read_dir(format!("tests/ui/{it}")).unwrap());
    for path in folders.into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let record = fs::read_to_string(path.with_extension("stderr")).unwrap();
        let is_complaint = |line: &&str| line.starts_with("error") || line.starts_with("warning");
        let complaints = record.lines().filter(is_complaint);
        let count = complaints.filter(|&line| line != "error: the first one is here").count();
        assert_eq!(count, 1, "{}", path.display());
    }
}
