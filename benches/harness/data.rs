//! Generated inputs with the skew of real ones, or real ones from the folder `NEXTUP_DATA`.
//!
//! Every generator is seeded. To draw its random numbers in another order is to make another input,
//! whose times cannot be compared with earlier ones.

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;

use super::is_smoke_test;

/// The size of every generated text in a smoke test.
const SMOKE_TEST_SIZE: usize = 20_000;

/// The letters of English, the most frequent first.
const LETTERS: &[u8] = b"etaoinshrdlcumwfgypbvkjxqz";

/// The real file if there is a folder of those, or else a generated text of this size.
pub(crate) fn text(file: &str, size: usize, generate: impl FnOnce(usize) -> String) -> String {
    if is_smoke_test() {
        return generate(SMOKE_TEST_SIZE);
    }
    let Some(folder) = std::env::var_os("NEXTUP_DATA") else {
        return generate(size);
    };
    match std::fs::read(Path::new(&folder).join(file)) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Err(error) => panic!("{file}: {error}"),
    }
}

/// A number below `len`, with a chance in proportion to about 1 / (number + 1).
pub(crate) fn zipf(rng: &mut Rng, len: usize) -> usize {
    // A uniform exponent makes each doubling of the rank equally likely, which is Zipf's law.
    let rank = (len as f64 + 1.0).powf(rng.f64()) as usize;
    (rank - 1).min(len - 1)
}

/// Distinct words of 2 to 14 letters, in random order. Some letters are far more common than
/// others.
pub(crate) fn vocabulary(rng: &mut Rng, len: usize) -> Vec<String> {
    let mut distinct = BTreeSet::new();
    while distinct.len() < len {
        let letters = 2 + rng.usize(..7) + rng.usize(..7);
        let word: String = (0..letters).map(|_| letter(rng)).collect();
        distinct.insert(word);
    }
    let mut words: Vec<String> = distinct.into_iter().collect();
    rng.shuffle(&mut words);
    words
}

fn letter(rng: &mut Rng) -> char {
    // Letters are less skewed than words, so take the rarer of two draws.
    let first = zipf(rng, LETTERS.len());
    let second = zipf(rng, LETTERS.len());
    char::from(LETTERS[first.max(second)])
}

/// So many Zipf-distributed words, in lines of about ten. A third of its phrases are stock ones,
/// which recur.
pub(crate) fn corpus(tokens: usize) -> String {
    let rng = &mut Rng::with_seed(1);
    let words = vocabulary(rng, tokens / 6);
    let stock_phrases: Vec<_> = (0..tokens / 50).map(|_| phrase(rng, &words)).collect();

    let mut chosen: Vec<&str> = Vec::new();
    while chosen.len() < tokens {
        if rng.u8(..3) == 0 {
            chosen.extend(&stock_phrases[zipf(rng, stock_phrases.len())]);
        } else {
            chosen.extend(phrase(rng, &words));
        }
    }

    let mut text = String::new();
    for word in &chosen[..tokens] {
        text.push_str(word);
        let ends_line = rng.u8(..10) == 0;
        text.push(if ends_line { '\n' } else { ' ' });
    }
    text
}

/// One to four Zipf-distributed words.
fn phrase<'w>(rng: &mut Rng, words: &'w [String]) -> Vec<&'w str> {
    let len = rng.usize(1..5);
    (0..len)
        .map(|_| words[zipf(rng, words.len())].as_str())
        .collect()
}

/// Rows of a word, a tab and a Zipf-distributed weight, the heaviest first.
pub(crate) fn dictionary(len: usize) -> String {
    let words = vocabulary(&mut Rng::with_seed(2), len);
    let mut rows = String::new();
    for (word, rank) in words.iter().zip(1..) {
        let weight = 100 * len / rank;
        rows += &format!("{word}\t{weight}\n");
    }
    rows
}
