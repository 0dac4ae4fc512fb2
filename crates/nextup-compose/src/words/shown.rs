//! What is shown for an entry. Folding lets it match what is spelt otherwise, and the capitals and
//! accents that were typed must not get lost by that.

use std::borrow::Cow;

use prefix_ranker::Completion;

/// `is_exact` says that what was typed folds to one of the entry's keys.
#[inline]
pub(super) fn text_to_show<'a, T>(
    entry: &Completion<'a, T>,
    typed: &'a str,
    is_exact: bool,
    is_spaced: bool,
) -> Cow<'a, str> {
    let text = entry.text();
    // Spaced words in plain letters get the dictionary's accents. Text that is only split stays as it is.
    let may_keep_typed = is_exact && (!is_spaced || !typed.is_ascii());
    // Pinyin is told from its characters without reading the entry's key.
    let is_transcribed = typed.is_ascii() && !text.bytes().any(|byte| byte.is_ascii());
    if may_keep_typed && !is_transcribed && entry.key() == text && entry.aliases().next().is_none()
    {
        return typed.into();
    }
    if !is_spaced || !typed.contains(char::is_uppercase) {
        return text.into();
    }

    let typed_words: Vec<&str> = typed.split_whitespace().collect();
    let words: Vec<&str> = text.split(' ').collect();
    if typed_words.len() != words.len() {
        return with_capitals_of(typed, text).into();
    }
    let pairs = typed_words.into_iter().zip(words);
    let shown: Vec<String> = pairs
        .map(|(typed, word)| with_capitals_of(typed, word))
        .collect();
    shown.join(" ").into()
}

/// It takes no capital away from a word that was typed without any.
fn with_capitals_of(typed: &str, word: &str) -> String {
    let capital_count = typed.chars().filter(|c| c.is_uppercase()).count();
    if capital_count > 0 && typed.to_lowercase() == word.to_lowercase() {
        return typed.to_owned();
    }
    if capital_count > 1 && !typed.contains(char::is_lowercase) {
        return word.to_uppercase();
    }

    let begins_with_capital = typed
        .chars()
        .find(|c| c.is_alphabetic())
        .is_some_and(char::is_uppercase);
    match word.char_indices().find(|(_, c)| c.is_alphabetic()) {
        Some((offset, first)) if begins_with_capital => {
            let rest = &word[offset + first.len_utf8()..];
            format!("{}{}{rest}", &word[..offset], first.to_uppercase())
        }
        _ => word.to_owned(),
    }
}
