//! The built-in folding, for what people type into a search box.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::case::fold_case_and_accents;
use super::korean::keyboard_keys;

/// The version of these rules. Raise it with any change to what [`fold_loosely`] returns for any
/// text, so that the indexes which were written before are folded again on opening.
const RULES_VERSION: u32 = 2;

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
/// - The kind of kana, and the Arabic or Persian form of kaf and yeh.
/// - The kind of apostrophe and of double quote, invisible marks, and variation selectors.
/// - The kind of white space, and any that leads or is doubled.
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
    // Quotes are straightened before the next step, which would take ´ and ″ apart.
    let visible: String = text
        .chars()
        .filter(|&c| !is_invisible(c))
        .map(straighten_quote)
        .collect();
    let mut folded = fold_case_and_accents(&visible);
    if !folded.is_ascii() {
        // Composing again keeps и from being a prefix of й.
        folded = fold_scripts(&folded).nfc().map(unify_letter).collect();
    }
    Cow::Owned(with_single_spaces(folded))
}

fn fold_ascii(text: &str) -> Cow<'_, str> {
    let may_change = |byte: u8| byte.is_ascii_uppercase() || byte <= b' ';
    if !text.bytes().any(may_change) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(with_single_spaces(text.to_ascii_lowercase()))
}

/// Makes one space of each run of white space, and none of a run at the start. One at the end stays,
/// because it shows that a typed word is finished.
fn with_single_spaces(mut text: String) -> String {
    let is_other_space = |c: char| c.is_whitespace() && c != ' ';
    if text.contains(is_other_space) {
        text = text.replace(is_other_space, " ");
    }
    if text.starts_with(' ') || text.contains("  ") {
        let mut previous = ' ';
        text.retain(|c| {
            let is_repeat = c == ' ' && previous == ' ';
            previous = c;
            !is_repeat
        });
    }
    text
}

/// Drops the marks that are optional in their scripts, and spells Korean as keys. The result is
/// decomposed.
fn fold_scripts(lower: &str) -> String {
    let mut folded = String::with_capacity(lower.len());
    // The letter that a mark stands on is the last character that was no accent.
    let mut letter = ' ';
    // Quotes are straightened again, because decomposing makes an apostrophe of ŉ.
    for c in lower.nfd().map(straighten_quote) {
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

/// Returns one letter for those that differ only by the keyboard that types them.
fn unify_letter(c: char) -> char {
    const FROM_HIRAGANA_TO_KATAKANA: u32 = 'ァ' as u32 - 'ぁ' as u32;
    match c {
        'ァ'..='ヶ' | 'ヽ' | 'ヾ' => {
            char::from_u32(c as u32 - FROM_HIRAGANA_TO_KATAKANA).unwrap_or(c)
        }
        // The Persian kaf becomes the Arabic one.
        '\u{6A9}' => '\u{643}',
        // The Persian yeh becomes the Arabic one. So does alef maksura, which looks just like it.
        '\u{6CC}' | '\u{649}' => '\u{64A}',
        _ => c,
    }
}

fn straighten_quote(c: char) -> char {
    match c {
        '’' | '‘' | 'ʼ' | 'ʻ' | '´' | '′' | '׳' => '\'',
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' | '〝' | '〞' | '〟' | '״' => '"',
        _ => c,
    }
}

fn is_invisible(c: char) -> bool {
    match c {
        // The soft hyphen, the space and the non-joiner of no width, and the byte-order mark.
        '\u{AD}' | '\u{200B}' | '\u{200C}' | '\u{FEFF}' => true,
        // The variation selectors: the Mongolian ones, and those of emoji and ideographs.
        '\u{180B}'..='\u{180D}' | '\u{180F}' => true,
        '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => true,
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
