//! Writes the input over a good index, mends the checksum, and uses whatever ranker that opens.

#![no_main]

#[path = "../../crates/prefix-ranker/tests/ranker/exercise.rs"]
mod exercise;

use prefix_ranker::Ranker;

const GOLDEN: &[u8] = include_bytes!("../../crates/prefix-ranker/tests/golden/index-v1.ranker");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Ranker::builder().open(bytes.to_vec());
    let mut file = GOLDEN[..GOLDEN.len() - 4].to_vec();
    for &[low, high, byte] in bytes.as_chunks().0 {
        file[usize::from(u16::from_le_bytes([low, high])) % (GOLDEN.len() - 4)] = byte;
    }
    file.extend(crc32fast::hash(&file).to_le_bytes());
    Ranker::builder()
        .open(file)
        .into_iter()
        .for_each(exercise::exercise);
});
