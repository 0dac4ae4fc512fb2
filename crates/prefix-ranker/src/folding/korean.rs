//! Spells Korean as the keys that type it on the two-set keyboard.
//!
//! While a word is typed, its last syllable keeps changing: 받 becomes 바다 with the next key. As
//! keys, each of those stages is a prefix of the word.

// The keys for each first consonant, vowel and final consonant, in Unicode's order.
const FIRSTS: [&str; 19] = [
    "ㄱ", "ㄲ", "ㄴ", "ㄷ", "ㄸ", "ㄹ", "ㅁ", "ㅂ", "ㅃ", "ㅅ", "ㅆ", "ㅇ", "ㅈ", "ㅉ", "ㅊ", "ㅋ",
    "ㅌ", "ㅍ", "ㅎ",
];
const VOWELS: [&str; 21] = [
    "ㅏ", "ㅐ", "ㅑ", "ㅒ", "ㅓ", "ㅔ", "ㅕ", "ㅖ", "ㅗ", "ㅗㅏ", "ㅗㅐ", "ㅗㅣ", "ㅛ", "ㅜ",
    "ㅜㅓ", "ㅜㅔ", "ㅜㅣ", "ㅠ", "ㅡ", "ㅡㅣ", "ㅣ",
];
const FINALS: [&str; 27] = [
    "ㄱ", "ㄲ", "ㄱㅅ", "ㄴ", "ㄴㅈ", "ㄴㅎ", "ㄷ", "ㄹ", "ㄹㄱ", "ㄹㅁ", "ㄹㅂ", "ㄹㅅ", "ㄹㅌ",
    "ㄹㅍ", "ㄹㅎ", "ㅁ", "ㅂ", "ㅂㅅ", "ㅅ", "ㅆ", "ㅇ", "ㅈ", "ㅊ", "ㅋ", "ㅌ", "ㅍ", "ㅎ",
];

/// Returns the keys for one letter of a decomposed syllable, or `None` if it is no such letter.
pub(super) fn keyboard_keys(letter: char) -> Option<&'static str> {
    let offset_from = |first: char| letter as usize - first as usize;
    Some(match letter {
        '\u{1100}'..='\u{1112}' => FIRSTS[offset_from('\u{1100}')],
        '\u{1161}'..='\u{1175}' => VOWELS[offset_from('\u{1161}')],
        '\u{11A8}'..='\u{11C2}' => FINALS[offset_from('\u{11A8}')],
        // When ㅀ and ㅄ stand alone, they decompose to these, which are outside the ranges above.
        '\u{111A}' => "ㄹㅎ",
        '\u{1121}' => "ㅂㅅ",
        _ => return None,
    })
}
