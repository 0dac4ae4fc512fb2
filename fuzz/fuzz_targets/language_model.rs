//! Opens the input as a language model. Then takes it as edits to a good one of each form, and uses whatever
//! model opens.

#![no_main]

mod checksum;

use std::hint::black_box;
use std::io;

use kgram_model::{Ends, LanguageModel};

const GOLDEN: &[u8] = include_bytes!("../../crates/kgram-model/tests/golden/language-v1.lm");
const COMPACT: &[u8] = include_bytes!("../../crates/kgram-model/tests/golden/compact-v1-large.lm");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = LanguageModel::open(bytes.to_vec());

    for file in [GOLDEN, COMPACT] {
        if let Ok(model) = LanguageModel::open(checksum::edited(file, bytes)) {
            exercise(&model);
        }
    }
});

/// Scores, predicts and exports. The numbers may be wrong, but nothing may panic.
fn exercise(model: &LanguageModel) {
    let words: Vec<&str> = model.words().collect();

    // The end of the sentence is one more token.
    let scores = model.score_each(&[&words], Ends::Both);
    assert_eq!(scores[0].tokens(), words.len() as u64 + 1);

    let mut state = model.start();
    for word in words.into_iter().take(10) {
        for prediction in model.predict(&state, "") {
            black_box(prediction);
        }
        model.advance(&mut state, word);
    }

    // An edit may have made a word that ARPA cannot hold, so a refusal is no fault.
    _ = nextup_io::arpa::write(io::sink(), model);
}
