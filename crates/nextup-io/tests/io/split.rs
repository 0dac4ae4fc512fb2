//! Splitting text into words, and joining them into prose again.

use fastrand::Rng;
use nextup_io::corpus::{Split, prose};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

const NO_WORDS: [&str; 0] = [];

/// Returns the words of `text`, with `|` between them.
fn words(text: &str) -> String {
    Split::Words.split(text).join("|")
}

/// Splits by Unicode's rules alone, without the shortcuts that [`Split::Words`] takes.
fn plain_words(text: &str) -> Vec<String> {
    text.split_word_bounds()
        .filter(|word| !word.trim().is_empty())
        .map(|word| word.to_lowercase().nfc().collect())
        .collect()
}

#[test]
fn words_follow_unicode() {
    let text = "GRU\u{308}SSE, Привет… 你好。3.5 ΟΔΟΣ";
    assert_eq!(words(text), "grüsse|,|привет|…|你|好|。|3.5|οδος");
}

#[test]
fn random_texts_split_as_they_do_without_shortcuts() {
    let letters: Vec<char> = "abZ É'.1-你".chars().collect();
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let text: String = (0..9).map(|_| rng.choice(&letters).unwrap()).collect();
        assert_eq!(Split::Words.split(&text), plain_words(&text), "{text:?}");
    }
}

#[test]
fn words_have_one_spelling() {
    // Apostrophes become straight and invisible marks go, but the Persian non-joiner is spelling.
    let text =
        "\u{202B}DON’T donʼt ‘tis har\u{ad}bour\u{200E} \u{ad} e\u{34F}\u{301} می\u{200C}رود";
    assert_eq!(words(text), "don't|don't|'|tis|harbour|é|می\u{200C}رود");

    // The dot of a Turkish capital and the selector after an emoji go too.
    assert_eq!(words("İyi I\u{307}yi ⚓\u{FE0F} \u{FE0F}"), "iyi|iyi|⚓");
}

#[test]
fn only_ascii_white_space_parts_tokens() {
    let tokens = Split::Whitespace.split(" 10\u{a0}000\x0BA\x0C\u{3000}\r\tb");
    assert_eq!(tokens, ["10\u{a0}000", "A", "\u{3000}", "b"]);
}

#[test]
fn prose_undoes_the_split() {
    for text in [
        "In the beginning, god made (all of) it; didn't he? Yes! 3 times.",
        "He said, \"go 'now' [or never]\" at 10:30 for $5, or 50% of the sons' well-known share.",
        "Sie sagte „nein“ und “no”. ¿Qué? Élan…",
        "你好，世界。我用 rust 写「程序」",
    ] {
        assert_eq!(prose(&NO_WORDS, &Split::Words.split(text)), text);
    }
}

#[test]
fn prose_carries_on_from_the_words_before_it() {
    // The words before have ended a sentence, and have left a quotation open.
    let before = ["\"", "go", "."];
    let continuation = ["now", "\"", "he", "said"];
    assert_eq!(prose(&before, &continuation), "Now\" he said");
    assert_eq!(prose(&["go"], &NO_WORDS), "");
}
