//! Types random Korean on a model of the two-set keyboard, and asks for all that it shows on the way.

use std::collections::BTreeSet;

use prefix_ranker::fold_loosely;

use crate::folding::finds;

/// The first and the final consonants, in Unicode's order. A space stands for no final.
const FIRSTS: &str = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
const FINALS: &str = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";
/// Each is two keys, and the one letter that they make.
const JOINS: &str = "ㅗㅏㅘ ㅗㅐㅙ ㅗㅣㅚ ㅜㅓㅝ ㅜㅔㅞ ㅜㅣㅟ ㅡㅣㅢ ㄱㅅㄳ ㄴㅈㄵ ㄴㅎㄶ ㄹㄱㄺ ㄹㅁㄻ ㄹㅂㄼ ㄹㅅㄽ ㄹㅌㄾ ㄹㅍㄿ ㄹㅎㅀ ㅂㅅㅄ";

/// Unicode numbers the syllables from here, by first consonant, then vowel, then final.
const FIRST_SYLLABLE: u32 = 0xAC00;
const VOWEL_COUNT: u32 = 21;
const FINAL_COUNT: u32 = 28;

fn is_vowel(key: char) -> bool {
    key >= 'ㅏ'
}

fn position_in(letters: &str, letter: char) -> Option<u32> {
    let position = letters.chars().position(|other| other == letter)?;
    Some(position as u32)
}

/// Returns the one letter that some keys make, or a space for no keys.
fn letter_of(keys: &[char]) -> Option<char> {
    match keys {
        [] => Some(' '),
        [key] => Some(*key),
        _ => {
            let keys: String = keys.iter().collect();
            let mut joins = JOINS.split(' ');
            joins.find_map(|join| join.strip_prefix(&keys)?.chars().next())
        }
    }
}

/// Returns the one character that some keys make: a syllable, or a letter that stands alone.
fn character_of(keys: &[char]) -> Option<char> {
    let (&first, rest) = keys.split_first()?;
    let vowel_count = rest.iter().take_while(|&&key| is_vowel(key)).count();
    if is_vowel(first) || vowel_count == 0 {
        return letter_of(keys);
    }
    let (vowel_keys, final_keys) = rest.split_at(vowel_count);
    let first = position_in(FIRSTS, first)?;
    let vowel = letter_of(vowel_keys)? as u32 - 'ㅏ' as u32;
    let last = position_in(FINALS, letter_of(final_keys)?)?;
    char::from_u32(FIRST_SYLLABLE + (first * VOWEL_COUNT + vowel) * FINAL_COUNT + last)
}

/// Returns what the keyboard shows after each of these keys.
fn shown_while_typing(keys: &str) -> Vec<String> {
    let mut shown = Vec::new();
    let mut finished = String::new();
    // The keys of the last character, which may still change.
    let mut open = Vec::new();
    for key in keys.chars() {
        open.push(key);
        if character_of(&open).is_none() {
            // The key begins a new character. A vowel takes the consonant before it along.
            let takes_consonant = is_vowel(key) && !is_vowel(open[open.len() - 2]);
            let moved = if takes_consonant { 2 } else { 1 };
            let next = open.split_off(open.len() - moved);
            finished.push(character_of(&open).unwrap());
            open = next;
        }
        shown.push(format!("{finished}{}", character_of(&open).unwrap()));
    }
    shown
}

/// Returns ten keys. Those that join with others come more often.
fn random_keys(rng: &mut fastrand::Rng) -> String {
    let consonants: Vec<char> = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎㄹㄹㄱㅅ"
        .chars()
        .collect();
    let vowels: Vec<char> = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅛㅜㅠㅡㅣㅗㅜ".chars().collect();
    let mut keys = String::new();
    for _ in 0..10 {
        let choices = if rng.u8(..5) < 3 {
            &consonants
        } else {
            &vowels
        };
        keys.push(choices[rng.usize(..choices.len())]);
    }
    keys
}

#[test]
fn the_model_of_the_keyboard_moves_a_consonant_to_the_next_syllable() {
    let shown = shown_while_typing("ㄷㅏㄹㄱㅗㅏ");
    assert_eq!(shown, ["ㄷ", "다", "달", "닭", "달고", "달과"]);
}

#[test]
fn all_that_the_keyboard_shows_on_the_way_finds_the_key() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut vowels_tried = BTreeSet::new();
    let mut finals_tried = BTreeSet::new();
    for _ in 0..6000 {
        let keys = random_keys(&mut rng);
        let shown = shown_while_typing(&keys);
        let word = shown.last().unwrap();
        assert_eq!(fold_loosely(word), keys);
        for typed in &shown {
            assert!(finds(typed, word), "{typed} {word}");
        }

        for character in word.chars() {
            if let Some(syllable) = u32::from(character).checked_sub(FIRST_SYLLABLE) {
                vowels_tried.insert(syllable / FINAL_COUNT % VOWEL_COUNT);
                finals_tried.insert(syllable % FINAL_COUNT);
            }
        }
    }
    assert_eq!(vowels_tried.len(), VOWEL_COUNT as usize);
    assert_eq!(finals_tried.len(), FINAL_COUNT as usize);
}
