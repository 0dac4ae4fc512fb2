//! The folding for what people type into a search box.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::case::fold;

/// The keys of the two-set keyboard for each first consonant, vowel and final, in Unicode's order.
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

/// As [`fold`], and passes over more that people leave out or type otherwise: the kind of
/// apostrophe, Hebrew and Arabic vowel marks, Cyrillic stress marks, the dots of ё, and invisible
/// marks. Korean becomes its keys on the two-set keyboard, so that a half-typed syllable matches.
///
/// ```
/// use prefix_ranker::fold_loosely;
///
/// assert_eq!(fold_loosely("Xi’an Орёл за\u{301}мок"), "xi'an орел замок");
/// assert!(fold_loosely("바다").starts_with(&*fold_loosely("받")));
/// ```
pub fn fold_loosely(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return fold(text);
    }
    // Before folding, which takes ´ apart, and after it, which makes one of ŉ.
    let straight = |c| {
        if matches!(c, '’' | '‘' | 'ʼ' | 'ʻ' | '´' | '′' | '׳') {
            '\''
        } else {
            c
        }
    };
    let visible: String = text
        .chars()
        .filter(|&c| !is_invisible(c))
        .map(straight)
        .collect();
    let (mut bare, mut letter) = (String::with_capacity(text.len()), ' ');
    for c in fold(&visible).nfd().map(straight) {
        if let Some(keys) = korean_keys(c) {
            bare.push_str(keys);
        } else if !is_optional_mark(c, letter) {
            bare.push(c);
        }
        letter = if ('\u{300}'..='\u{36F}').contains(&c) {
            letter
        } else {
            c
        };
    }
    Cow::Owned(bare.nfc().collect())
}

fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{AD}' | '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}'
    ) || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}')
}

fn is_optional_mark(mark: char, letter: char) -> bool {
    match mark {
        // On a consonant an acute makes another letter: ѓ, ќ.
        '\u{300}' | '\u{301}' => "аеиоуыэюяієәөү".contains(letter),
        '\u{308}' => letter == 'е',
        '\u{591}'..='\u{5BD}'
        | '\u{5BF}'
        | '\u{5C1}'
        | '\u{5C2}'
        | '\u{5C4}'
        | '\u{5C5}'
        | '\u{5C7}' => true,
        // Hamza and madda make other letters. The tatweel only stretches one.
        '\u{610}'..='\u{61A}'
        | '\u{640}'
        | '\u{64B}'..='\u{652}'
        | '\u{656}'..='\u{65F}'
        | '\u{670}' => true,
        _ => false,
    }
}

fn korean_keys(jamo: char) -> Option<&'static str> {
    let after = |first: char| jamo as usize - first as usize;
    Some(match jamo {
        '\u{1100}'..='\u{1112}' => FIRSTS[after('\u{1100}')],
        '\u{1161}'..='\u{1175}' => VOWELS[after('\u{1161}')],
        '\u{11A8}'..='\u{11C2}' => FINALS[after('\u{11A8}')],
        // What ㅀ and ㅄ become when they stand alone.
        '\u{111A}' => "ㄹㅎ",
        '\u{1121}' => "ㅂㅅ",
        _ => return None,
    })
}
