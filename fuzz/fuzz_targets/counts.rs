//! Gives any bytes to the readers of count tables, which panic on a fault.

#![no_main]

#[allow(dead_code, reason = "each target uses one reader")]
#[path = "../../crates/nextup-io/tests/io/readers.rs"]
mod readers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // To refuse the input is no fault.
    _ = readers::counts(bytes);
    _ = readers::streamed_counts(bytes);
});
