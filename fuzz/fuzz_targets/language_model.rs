//! Writes the input over a good file, mends the checksum, and uses whatever model that opens.

#![no_main]

use kgram_model::{Ends, LanguageModel};

const GOLDEN: &[u8] = include_bytes!("../../crates/kgram-model/tests/golden/language-v1.lm");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = LanguageModel::open(bytes.to_vec());
    let mut file = GOLDEN[..GOLDEN.len() - 4].to_vec();
    for &[low, high, byte] in bytes.as_chunks().0 {
        file[usize::from(u16::from_le_bytes([low, high])) % (GOLDEN.len() - 4)] = byte;
    }
    file.extend(crc32fast::hash(&file).to_le_bytes());

    let Ok(model) = LanguageModel::open(file) else {
        return;
    };
    let (mut state, words) = (model.start(), Vec::from_iter(model.words()));
    assert_eq!(
        model.score_each(&[&words], Ends::Both)[0].tokens(),
        words.len() as u64 + 1
    );
    for word in words {
        model.predict(&state, "").for_each(drop);
        model.advance(&mut state, word);
    }
    _ = nextup_io::arpa::write(std::io::sink(), &model);
});
