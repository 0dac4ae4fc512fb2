//! Opens the input as a shard of a phrase index. Then takes it as edits to good ones, and uses
//! whatever shard opens.

#![no_main]

mod checksum;
#[path = "../../crates/kgram-model/tests/model/phrases/exercise.rs"]
mod exercise;

const GOLDEN: [&[u8]; 2] = [
    include_bytes!("../../crates/kgram-model/tests/golden/phrases-v1-words.shard"),
    include_bytes!("../../crates/kgram-model/tests/golden/phrases-v1-ids.shard"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::exercise(bytes);
    for golden in GOLDEN {
        exercise::exercise(&checksum::edited(golden, bytes));
    }
});
