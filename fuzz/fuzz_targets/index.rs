//! Opens the input as an index. Then takes it as edits to good ones, and uses whatever ranker
//! opens.

#![no_main]

mod checksum;
#[path = "../../crates/prefix-ranker/tests/ranker/exercise.rs"]
mod exercise;

use prefix_ranker::Ranker;

/// The first two have an older layout, so they are built again from their data on opening. The third
/// is used as it was stored.
const GOLDEN: [&[u8]; 3] = [
    include_bytes!("../../crates/prefix-ranker/tests/golden/index-v1.ranker"),
    include_bytes!("../../crates/prefix-ranker/tests/golden/index-v1-loose.ranker"),
    include_bytes!("../../crates/prefix-ranker/tests/golden/index-v1-layout-2.ranker"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Ranker::builder().open(bytes.to_vec());

    for golden in GOLDEN {
        let file = checksum::edited(golden, bytes);
        if let Ok(ranker) = Ranker::builder().open(file) {
            exercise::exercise(ranker);
        }
    }
});
