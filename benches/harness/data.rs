//! Generated inputs with the skew of real ones, or real ones from the folder `NEXTUP_DATA`.

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;

/// The real file, or else a generated text of this size.
pub(crate) fn text(file: &str, size: usize, generate: impl FnOnce(usize) -> String) -> String {
    let Some(folder) = std::env::var_os("NEXTUP_DATA").filter(|_| !super::is_smoke_test()) else {
        return generate(if super::is_smoke_test() { 20_000 } else { size });
    };
    let bytes = std::fs::read(Path::new(&folder).join(file));
    String::from_utf8_lossy(&bytes.unwrap_or_else(|error| panic!("{file}: {error}"))).into_owned()
}

/// A number below `len`, with a chance of about 1 / (number + 1).
pub(crate) fn zipf(rng: &mut Rng, len: usize) -> usize {
    ((len as f64 + 1.0).powf(rng.f64()) as usize - 1).min(len - 1)
}

/// Distinct words of 2 to 14 letters, some letters far more common than others.
pub(crate) fn vocabulary(rng: &mut Rng, len: usize) -> Vec<String> {
    let mut words = BTreeSet::new();
    while words.len() < len {
        let letters = 2 + rng.usize(..7) + rng.usize(..7);
        words.insert(
            (0..letters)
                .map(|_| {
                    char::from(b"etaoinshrdlcumwfgypbvkjxqz"[zipf(rng, 26).max(zipf(rng, 26))])
                })
                .collect(),
        );
    }
    let mut words = Vec::from_iter(words);
    rng.shuffle(&mut words);
    words
}

/// Lines of Zipf-distributed words, in which stock phrases recur.
pub(crate) fn corpus(tokens: usize) -> String {
    let rng = &mut Rng::with_seed(1);
    let words = vocabulary(rng, tokens / 6);
    let phrase = |rng: &mut Rng| {
        (0..rng.usize(1..5))
            .map(|_| &words[zipf(rng, words.len())][..])
            .collect::<Vec<_>>()
    };
    let stock: Vec<_> = (0..tokens / 50).map(|_| phrase(rng)).collect();
    let mut text = Vec::new();
    while text.len() < tokens {
        text.extend(if rng.u8(..3) == 0 {
            stock[zipf(rng, stock.len())].clone()
        } else {
            phrase(rng)
        });
    }
    text[..tokens]
        .iter()
        .flat_map(|&word| [word, if rng.u8(..10) == 0 { "\n" } else { " " }])
        .collect()
}

/// Rows of a word, a tab and a Zipf-distributed weight, the heaviest first.
pub(crate) fn dictionary(len: usize) -> String {
    let words = vocabulary(&mut Rng::with_seed(2), len);
    words
        .iter()
        .zip(1..)
        .map(|(word, rank)| format!("{word}\t{}\n", 100 * len / rank))
        .collect()
}
