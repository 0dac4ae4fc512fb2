//! One word of a reading, and how words are joined.

use std::ops::Range;

use prefix_ranker::EntryId;

/// A word of a [`Reading`](crate::Reading), or a candidate for one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Word {
    /// What is shown.
    pub text: String,
    /// The bytes of the input that it covers, without the separators around them. It is empty for a
    /// word that was predicted.
    pub typed: Range<usize>,
    /// Its entry in the ranker, or `None` for input that passes through as it is.
    pub entry: Option<EntryId>,
    /// How many typos it has.
    pub edits: usize,
    /// Whether it was taken for the start of its entry's key, and not for all of it.
    pub is_unfinished: bool,
}

impl Word {
    pub(crate) fn touches(&self, next: &Self) -> bool {
        self.typed.end == next.typed.start
    }

    /// Only punctuation is set directly beside a word. Two words can touch as well, where the first
    /// was fixed before the second was typed.
    fn needs_space_before(&self, next: &Self) -> bool {
        let letters_meet = self.text.ends_with(char::is_alphanumeric)
            && next.text.starts_with(char::is_alphanumeric);
        !self.touches(next) || next.typed.is_empty() || letters_meet
    }
}

pub(crate) fn join(words: &[Word], is_spaced: bool) -> String {
    let mut text = String::new();
    for (index, word) in words.iter().enumerate() {
        if is_spaced && index > 0 && words[index - 1].needs_space_before(word) {
            text.push(' ');
        }
        text += &word.text;
    }
    text
}
