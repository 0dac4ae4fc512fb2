use fastrand::Rng;
use nextup_io::corpus::{Split, prose};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

#[test]
fn words_follow_unicode() {
    let split = |text| Split::Words.split(text).join("|");
    assert_eq!(
        split("GRU\u{308}SSE, Привет… 你好。3.5 ΟΔΟΣ"),
        "grüsse|,|привет|…|你|好|。|3.5|οδος"
    );
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let text: String = (0..9)
            .map(|_| {
                rng.choice("abZ É'.1-你".chars().collect::<Vec<_>>())
                    .unwrap()
            })
            .collect();
        let plain = text
            .split_word_bounds()
            .filter(|word| !word.trim().is_empty());
        assert_eq!(
            Split::Words.split(&text),
            plain
                .map(|word| word.to_lowercase().nfc().collect())
                .collect::<Vec<String>>()
        );
    }
}

#[test]
fn words_have_one_spelling() {
    let text =
        "\u{202B}DON’T donʼt ‘tis har\u{ad}bour\u{200E} \u{ad} e\u{34F}\u{301} می\u{200C}رود";
    assert_eq!(
        Split::Words.split(text).join("|"),
        "don't|don't|'|tis|harbour|é|می\u{200C}رود"
    );
    assert_eq!(
        Split::Words.split("İyi I\u{307}yi ⚓\u{FE0F} \u{FE0F}"),
        ["iyi", "iyi", "⚓"]
    );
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
        assert_eq!(prose(&[""; 0], &Split::Words.split(text)), text);
    }
    assert_eq!(
        prose(&["\"", "go", "."], &["now", "\"", "he", "said"]),
        "Now\" he said"
    );
    assert_eq!(prose(&["go"], &[""; 0]), "");
}
