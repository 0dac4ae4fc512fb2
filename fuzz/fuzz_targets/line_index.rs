#![no_main]

#[allow(dead_code, reason = "each target uses one reader")]
#[path = "../../crates/nextup-io/tests/io/readers.rs"]
mod readers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(readers::line_index(bytes)));
