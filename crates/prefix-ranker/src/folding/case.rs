//! The first step of loose folding: case, compatibility forms, and the accents and strokes of Latin
//! and Greek letters.

use unicode_normalization::UnicodeNormalization;

/// Returns the text in lower case, with plain letters for ligatures and full-width forms, and
/// without the accents and strokes of Latin and Greek letters. The result is in no normal form.
///
/// Marks in other scripts make other letters, so they stay: Cyrillic й and и, kana with and without
/// voicing marks, and Indic vowel signs are all kept apart.
pub(super) fn fold_case_and_accents(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    // Once the text is decomposed, each accent follows the letter that it stands on.
    let mut follows_latin_or_greek = false;
    for c in text.nfkd() {
        if !is_accent(c) {
            follows_latin_or_greek = is_latin_or_greek(c);
        } else if follows_latin_or_greek {
            continue;
        }
        for lower in fold_case(c) {
            match without_stroke(lower) {
                Some(plain) => folded.push_str(plain),
                None => folded.push(lower),
            }
        }
    }
    folded
}

/// Returns a character in lower case. The detour through capitals also turns ß into ss, and a final
/// sigma into a sigma.
fn fold_case(c: char) -> impl Iterator<Item = char> {
    c.to_lowercase()
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
}

/// Returns whether it is in one of the blocks of combining marks that all scripts share.
fn is_accent(c: char) -> bool {
    matches!(
        c,
        '\u{300}'..='\u{36F}'
            | '\u{1AB0}'..='\u{1AFF}'
            | '\u{1DC0}'..='\u{1DFF}'
            | '\u{FE20}'..='\u{FE2F}'
    )
}

fn is_latin_or_greek(c: char) -> bool {
    let is_in_their_blocks = matches!(
        c,
        'A'..='\u{3FF}'
            | '\u{1D00}'..='\u{1FFF}'
            | '\u{2C60}'..='\u{2C7F}'
            | '\u{A720}'..='\u{A7FF}'
    );
    is_in_their_blocks && c.is_alphabetic()
}

/// Returns the plain form of a letter with a stroke or a join, which Unicode does not decompose.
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
