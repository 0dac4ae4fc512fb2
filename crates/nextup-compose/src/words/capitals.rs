//! Keeps the capitals that were typed, where a dictionary has its words in lower case.

use std::borrow::Cow;

/// Returns an entry's text with the capitals of what was typed for it. It takes none away from a
/// word that was typed without any.
pub(super) fn with_capitals_of<'a>(typed: &'a str, text: &'a str) -> Cow<'a, str> {
    let capital_count = typed.chars().filter(|c| c.is_uppercase()).count();
    if capital_count == 0 {
        return text.into();
    }
    if typed.to_lowercase() == text.to_lowercase() {
        return typed.into();
    }
    if capital_count > 1 && !typed.contains(char::is_lowercase) {
        return text.to_uppercase().into();
    }

    let mut letters = text.chars();
    match letters.next() {
        Some(first) if typed.starts_with(char::is_uppercase) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => text.into(),
    }
}
