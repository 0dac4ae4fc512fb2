//! The default folding.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Folds case and Unicode normal form, and drops accents and strokes from Latin and Greek letters.
///
/// Marks in other scripts make other letters, so they stay: Cyrillic й and и, kana with and without
/// voicing marks, and Indic vowel signs are all kept apart. Compatibility forms, such as ligatures
/// and full-width letters, become their plain ones.
///
/// ```
/// assert_eq!(prefix_ranker::fold("Łódź Straße ΆΣ Йод"), "lodz strasse ασ йод");
/// ```
pub fn fold(text: &str) -> Cow<'_, str> {
    if text
        .bytes()
        .all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())
    {
        return Cow::Borrowed(text);
    }
    if text.is_ascii() {
        return Cow::Owned(text.to_ascii_lowercase());
    }
    let mut bare = String::with_capacity(text.len());
    let mut drops_accents = false;
    for c in text.nfkd() {
        if !is_accent(c) {
            drops_accents = is_latin_or_greek(c);
        } else if drops_accents {
            continue;
        }
        // The detour through capitals joins ß with ss, and final sigma with sigma.
        for c in c
            .to_lowercase()
            .flat_map(char::to_uppercase)
            .flat_map(char::to_lowercase)
        {
            match without_stroke(c) {
                Some(plain) => bare.push_str(plain),
                None => bare.push(c),
            }
        }
    }
    // Composing again keeps и from being a prefix of й.
    Cow::Owned(if bare.is_ascii() {
        bare
    } else {
        bare.nfc().collect()
    })
}

fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36F}' | '\u{1AB0}'..='\u{1AFF}' | '\u{1DC0}'..='\u{1DFF}' | '\u{FE20}'..='\u{FE2F}')
}

fn is_latin_or_greek(c: char) -> bool {
    c.is_alphabetic()
        && matches!(c, 'A'..='\u{3FF}' | '\u{1D00}'..='\u{1FFF}' | '\u{2C60}'..='\u{2C7F}' | '\u{A720}'..='\u{A7FF}')
}

/// LetterTrie with a stroke or a join, which Unicode does not decompose.
fn without_stroke(c: char) -> Option<&'static str> {
    Some(match c {
        'ⱥ' => "a",
        'æ' => "ae",
        'ƀ' => "b",
        'ȼ' => "c",
        'đ' | 'ð' => "d",
        'ɇ' => "e",
        'ǥ' => "g",
        'ħ' => "h",
        'ɨ' => "i",
        'ɉ' => "j",
        'ꝁ' => "k",
        'ł' | 'ƚ' => "l",
        'ø' => "o",
        'œ' => "oe",
        'ᵽ' => "p",
        'ɍ' => "r",
        'ŧ' | 'ⱦ' => "t",
        'ʉ' => "u",
        'ɏ' => "y",
        'ƶ' => "z",
        _ => return None,
    })
}
