//! The built-in folding, for what people type into a search box.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::case::fold_case_and_accents;
use super::korean::keyboard_keys;

/// The version of these rules. Raise it with any change to what [`fold_loosely`] returns for any
/// text, so that the indexes which were written before are folded again on opening.
const RULES_VERSION: u32 = 1;

/// Returns all that the results of [`fold_loosely`] depend on: the version of its rules, the Unicode
/// version of the normal forms, and that of the standard library's cases and letters.
pub(crate) fn loose_versions() -> String {
    let normal_forms = dotted(unicode_normalization::UNICODE_VERSION);
    let standard_library = dotted(char::UNICODE_VERSION);
    format!("{RULES_VERSION} {normal_forms} {standard_library}")
}

fn dotted((major, minor, update): (u8, u8, u8)) -> String {
    format!("{major}.{minor}.{update}")
}

/// Folds away what people leave out or type otherwise.
///
/// - Case, Unicode normal form, and compatibility forms such as ligatures and full-width letters.
/// - The accents and strokes of Latin and Greek letters.
/// - Hebrew and Arabic vowel marks, Cyrillic stress marks, and the dots of ё.
/// - The kind of apostrophe, and invisible marks.
/// - Korean becomes its keys on the two-set keyboard, so that a half-typed syllable matches.
///
/// Marks that make other letters stay: Cyrillic й and и, kana with and without voicing marks, and
/// Indic vowel signs are all kept apart.
///
/// ```
/// use prefix_ranker::fold_loosely;
///
/// assert_eq!(fold_loosely("Łódź Straße ΆΣ Йод"), "lodz strasse ασ йод");
/// assert_eq!(fold_loosely("Xi’an Орёл за\u{301}мок"), "xi'an орел замок");
/// assert!(fold_loosely("바다").starts_with(&*fold_loosely("받")));
/// ```
pub fn fold_loosely(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return fold_ascii(text);
    }
    // Apostrophes are straightened before the next step, which would take ´ apart.
    let visible: String = text
        .chars()
        .filter(|&c| !is_invisible(c))
        .map(straighten_apostrophe)
        .collect();
    let lower = fold_case_and_accents(&visible);
    if lower.is_ascii() {
        return Cow::Owned(lower);
    }
    // Composing again keeps и from being a prefix of й.
    Cow::Owned(fold_scripts(&lower).nfc().collect())
}

fn fold_ascii(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        Cow::Borrowed(text)
    }
}

/// Drops the marks that are optional in their scripts, and spells Korean as keys. The result is
/// decomposed.
fn fold_scripts(lower: &str) -> String {
    let mut folded = String::with_capacity(lower.len());
    // The letter that a mark stands on is the last character that was no accent.
    let mut letter = ' ';
    // Apostrophes are straightened again, because decomposing makes one of ŉ.
    for c in lower.nfd().map(straighten_apostrophe) {
        if let Some(keys) = keyboard_keys(c) {
            folded.push_str(keys);
        } else if !is_optional_mark(c, letter) {
            folded.push(c);
        }
        if !('\u{300}'..='\u{36F}').contains(&c) {
            letter = c;
        }
    }
    folded
}

fn straighten_apostrophe(c: char) -> char {
    match c {
        '’' | '‘' | 'ʼ' | 'ʻ' | '´' | '′' | '׳' => '\'',
        _ => c,
    }
}

fn is_invisible(c: char) -> bool {
    match c {
        // The soft hyphen, the space of no width, and the byte-order mark.
        '\u{AD}' | '\u{200B}' | '\u{FEFF}' => true,
        // The marks that set the direction of writing.
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' => true,
        // The word joiner, and the other formatting characters of its block.
        '\u{2060}'..='\u{206F}' => true,
        _ => false,
    }
}

/// Returns whether people leave this mark out when it stands on this letter.
fn is_optional_mark(mark: char, letter: char) -> bool {
    match mark {
        // On a Cyrillic vowel these mark stress. On a consonant an acute makes another letter: ѓ, ќ.
        '\u{300}' | '\u{301}' => "аеиоуыэюяієәөү".contains(letter),
        // The dots of ё.
        '\u{308}' => letter == 'е',
        // Hebrew vowel points and cantillation marks. The gaps between them are punctuation.
        '\u{591}'..='\u{5BD}' | '\u{5BF}' | '\u{5C1}' | '\u{5C2}' => true,
        '\u{5C4}' | '\u{5C5}' | '\u{5C7}' => true,
        // Arabic vowel marks and annotations. Hamza and madda make other letters, so they stay.
        '\u{610}'..='\u{61A}' | '\u{64B}'..='\u{652}' | '\u{656}'..='\u{65F}' | '\u{670}' => true,
        // The tatweel, which only stretches a letter.
        '\u{640}' => true,
        _ => false,
    }
}
