//! Uses a shard that may be damaged. The fuzz target calls this too.

use kgram_model::phrases::Shard;
use kgram_model::{AsToken, PhraseIndex, Token};

/// Opens the bytes as a shard of either kind, and asks it in every way. Its answers may be wrong, but
/// nothing may panic or hang. Returns whether it opened.
pub(crate) fn exercise(file: &[u8]) -> bool {
    if let Ok(shard) = Shard::<str>::open(file.to_vec()) {
        ask(
            shard,
            &[
                "the", "tide", "turns", "the", "tide", "turns", "at", "noon", "Ebb",
            ],
        );
        return true;
    }
    if let Ok(shard) = Shard::<u32>::open(file.to_vec()) {
        ask(shard, &[5, 1, 70_000, 5, 1, 70_000, 2, 3, 9]);
        return true;
    }
    false
}

fn ask<T: Token + ?Sized, W: AsToken<T> + Sync>(shard: Shard<T>, text: &[W]) {
    _ = shard.check();
    let index = PhraseIndex::new([shard.clone(), shard]);
    let phrases: Vec<&[W]> = (0..text.len())
        .flat_map(|end| [&text[..end], &text[end..]])
        .collect();
    index.count_each(&phrases);
    for phrase in phrases {
        index.next(phrase);
        for found in index.find(phrase, 3) {
            _ = format!("{found:?} {}", found.around(usize::MAX).count());
        }
    }
    _ = format!("{:?}", index.match_text(text, 2));
    for window_len in [1, 6] {
        for repeat in index.repeats(window_len, usize::MAX).into_iter().flatten() {
            _ = format!("{repeat:?}");
        }
    }
    for document in (0..20).filter_map(|number| index.document(number)) {
        _ = format!("{} {}", document.token_count(), document.tokens().count());
    }
}
