//! Where words begin and end.
//!
//! *Words* are parted by white space and punctuation. A word may have *inner starts* too, where
//! people see another word begin: at a capital, after an apostrophe, or beside an emoji.
//!
//! The rows of stored indexes depend on all of this, so a change here needs a new layout.

use std::ops::Range;

/// What follows an apostrophe is a word if it has so many characters. Shorter ones are endings, as
/// in `it's` and `we'll`.
const SHORTEST_AFTER_APOSTROPHE: usize = 3;

/// Returns where the words of a folded key are.
pub(crate) fn words(key: &str) -> impl Iterator<Item = Range<usize>> {
    let words = key.split(is_between_words).filter(|word| !word.is_empty());
    words.map(move |word| {
        // Each word is a slice of the key, so their addresses tell where it starts.
        let start = word.as_ptr().addr() - key.as_ptr().addr();
        start..start + word.len()
    })
}

/// Returns whether it is white space or punctuation.
fn is_between_words(c: char) -> bool {
    match c {
        // Apostrophes belong to their words, and so do the symbols that ASCII calls punctuation.
        '\'' | '‘' | '’' | '$' | '+' | '<' | '=' | '>' | '^' | '`' | '|' | '~' => false,
        // The punctuation of particular scripts.
        '¡' | '§' | '«' | '¶' | '»' | '¿' | '։' | '־' | '،' | '؛' | '؟' | '۔' | '।' | '॥'
        | '・' => true,
        // The blocks of general and supplemental punctuation.
        '\u{2010}'..='\u{2027}' | '\u{2030}'..='\u{205E}' | '\u{2E00}'..='\u{2E4F}' => true,
        // The punctuation of Chinese, Japanese and Korean, and its full-width forms.
        '\u{3001}'..='\u{3003}' | '\u{3008}'..='\u{3011}' | '\u{3014}'..='\u{301F}' => true,
        '！' | '（' | '）' | '，' | '－' | '．' | '／' | '：' | '；' | '？' => true,
        _ => c.is_ascii_punctuation() || c.is_whitespace(),
    }
}

pub(crate) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '‘' | '’')
}

/// Returns where the first letter or digit of a key is. A word that begins no later than that
/// counts as the start of the key, whatever signs stand before it.
pub(crate) fn first_letter_position(key: &str) -> usize {
    key.find(char::is_alphanumeric).unwrap_or(0)
}

/// Returns whether a word begins at a capital, within a key as it was written. That is so in
/// `openFile`, `utf8Decode` and `HTTPServer`, but not in `URLs`.
pub(super) fn is_capital_start(key: &str, position: usize) -> bool {
    let (before, after) = key.split_at(position);
    let mut following = after.chars();
    if !following.next().is_some_and(char::is_uppercase) {
        return false;
    }
    let Some(previous) = before.chars().next_back() else {
        return false;
    };
    if !previous.is_uppercase() {
        return previous.is_alphanumeric();
    }
    match following.next() {
        Some('s') => following.next().is_some_and(char::is_lowercase),
        next => next.is_some_and(char::is_lowercase),
    }
}

/// Returns the inner starts of a folded word, but for those at capitals, which folding may hide.
pub(super) fn inner_starts(word: &str) -> impl Iterator<Item = usize> {
    let neighbours = word.chars().zip(word.char_indices().skip(1));
    neighbours.filter_map(|(previous, (position, c))| {
        let is_start = if is_apostrophe(previous) {
            word[position..]
                .chars()
                .nth(SHORTEST_AFTER_APOSTROPHE - 1)
                .is_some()
        } else {
            is_emoji(previous) != is_emoji(c) && !is_emoji_glue(previous) && !is_emoji_glue(c)
        };
        is_start.then_some(position)
    })
}

fn is_emoji(c: char) -> bool {
    match c {
        // Arrows, technical signs, shapes, symbols and dingbats.
        '\u{2190}'..='\u{21FF}' | '\u{2300}'..='\u{23FF}' | '\u{25A0}'..='\u{27BF}' => true,
        '\u{2B00}'..='\u{2BFF}' | '©' | '®' => true,
        // Pictographs, with the letters of flags and the tones of skin.
        '\u{1F000}'..='\u{1FAFF}' | '\u{E0020}'..='\u{E007F}' => true,
        // What may end an emoji: the frame of a key cap, and the selector.
        '\u{20E3}' | '\u{FE0F}' => true,
        _ => false,
    }
}

/// The joiner makes one emoji of several, and also stands between the letters of some scripts.
fn is_emoji_glue(c: char) -> bool {
    c == '\u{200D}'
}
