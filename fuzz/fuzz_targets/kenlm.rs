//! Opens the input as a binary file of KenLM's. Then takes it as edits to a good one, and scores with
//! whatever model opens.

#![no_main]

use kgram_model::lm::{Ends, KenlmModel};

const GOLDEN: &[u8] = include_bytes!("../../crates/kgram-model/tests/golden/kenlm-probing.bin");
const TEXT: [&str; 7] = ["the", "ferry", "turns", "at", "dusk", "zebra", "<s>"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Each edit takes three bytes: two for an offset, and one for the byte to put there.
    let mut edited = GOLDEN.to_vec();
    for &[low, high, byte] in bytes.as_chunks().0 {
        edited[usize::from(u16::from_le_bytes([low, high])) % GOLDEN.len()] = byte;
    }
    for file in [bytes.to_vec(), edited] {
        if let Ok(model) = KenlmModel::open(file) {
            // The end of the sentence is one more token.
            assert_eq!(model.score_each(&[TEXT], Ends::Both)[0].tokens(), 8);
        }
    }
});
