//! The weighted words that the ranker and its peers are built from.

/// A word and its weight. It is a pair, since that is what the ranker and `fst` take.
pub(crate) type Word<'a> = (&'a str, u64);

/// Parses rows of a word, a tab or a space, and a weight.
pub(crate) fn parse(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    for line in text.trim_start_matches('\u{FEFF}').lines() {
        let (word, weight) = line.rsplit_once([' ', '\t']).unwrap();
        words.push((word, weight.parse().unwrap()));
    }
    words
}

/// Builds `fst`'s map from each word to its weight.
pub(crate) fn transducer(words: &[Word]) -> fst::Map<Vec<u8>> {
    let mut sorted = words.to_vec();
    sorted.sort_unstable();
    fst::Map::from_iter(sorted).unwrap()
}

/// Returns the first `count` letters of a word, or all of a shorter one.
pub(crate) fn first_letters(word: &str, count: usize) -> String {
    word.chars().take(count).collect()
}
