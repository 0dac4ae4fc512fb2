//! Converting a whole input.

use fastrand::Rng;
use nextup_compose::{Options, Reading};
use prefix_ranker::Typos;

use crate::plain::{all_readings, score_of};
use crate::random::{Case, Item, KEYS, text};
use crate::{best, composer_of};

fn wide() -> Options {
    Options::new().beam(100_000).breadth(100_000)
}

fn assert_close(found: f64, expected: f64, seed: u64) {
    assert!(
        (found - expected).abs() < 1e-6,
        "seed {seed}: {found} for {expected}"
    );
}

/// Asserts that the words cover every key once, in order, and begin and end with one.
fn assert_covers(reading: &Reading, typed: &str) {
    let mut covered = 0;
    for word in reading.words() {
        assert!(
            typed[covered..word.typed.start]
                .trim_matches([' ', '\''])
                .is_empty()
        );
        let keys = &typed[word.typed.clone()];
        assert!(!keys.is_empty() && keys == keys.trim_matches([' ', '\'']));
        assert!(word.entry.is_some() || word.text == keys);
        covered = word.typed.end;
    }
    assert!(typed[covered..].trim_matches([' ', '\'']).is_empty());
}

#[test]
fn a_wide_beam_gives_the_best_of_all_readings() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let case = Case::random(rng);
        // With typos, nearly every entry fits every stretch, so the inputs are shorter.
        let typed = text(rng, "abé", 1) + &text(rng, KEYS, if case.typos > 0 { 3 } else { 8 });
        let context = ["", ",", "z ,"][rng.usize(..3)];
        let count = [1, 2, 7][rng.usize(..3)];

        let expected = all_readings(&case, context, &typed);
        let mut best_scores: Vec<f64> = expected.values().copied().collect();
        best_scores.sort_by(|one, other| other.total_cmp(one));
        best_scores.truncate(count);

        let readings = case.composer(wide()).convert_after(context, &typed, count);
        assert_eq!(readings.len(), best_scores.len(), "seed {seed}");
        let mut texts = Vec::new();
        for (reading, best_score) in readings.iter().zip(best_scores) {
            let letters = reading.text().replace(' ', "");
            assert_close(reading.score(), best_score, seed);
            assert_close(reading.score(), expected[&letters], seed);
            assert_covers(reading, &typed);
            assert!(!texts.contains(&letters), "seed {seed}");
            texts.push(letters);
        }
    }
}

#[test]
fn with_nothing_typed_the_readings_are_the_likeliest_next_words() {
    for seed in 0..200 {
        let case = Case::random(&mut Rng::with_seed(seed));
        let mut state = case.model.start();
        case.model.advance(&mut state, ",");
        let score = |item: &Item| score_of(&case, &mut state.clone(), &item.text, Some(item));
        let best_score = case.items.iter().map(score).fold(f64::MIN, f64::max);

        let readings = case.composer(wide()).convert_after(",", " ", 3);
        assert_close(readings[0].score(), best_score, seed);
        assert_eq!(readings[0].words()[0].typed, 1..1);
    }
}

const PINYIN: &str = "先:xian:90|西安:xi an:5|西:xi|安:an|去:qu|的:de:900|的:di:2|地:di:50";

#[test]
fn a_separator_falls_between_words_or_syllables() {
    let options = Options::new().separators(" '");
    let composer = composer_of(PINYIN, &["先 去", "先", "的", "的 的", "地"], options);
    assert_eq!(best(&composer, "xian"), "先");
    for typed in ["xi'an", "xi an", " xi\t' an'", "XI\u{3000}AN"] {
        let readings = composer.convert(typed, 100);
        assert_eq!(readings[0].text(), "西安");
        assert!(
            readings
                .iter()
                .all(|reading| !reading.text().contains('先'))
        );
    }
    assert_eq!(best(&composer, "xia'n"), "西an");
}

#[test]
fn a_common_word_does_not_win_by_a_key_that_it_seldom_has() {
    let composer = composer_of(PINYIN, &["的", "的", "的", "地"], Options::new());
    assert_eq!(best(&composer, "di"), "地");
}

#[test]
fn what_no_word_covers_passes_through_as_one_word() {
    let composer = composer_of(PINYIN, &["先 去"], Options::new());
    let reading = &composer.convert("2024，xian?", 1)[0];
    let words: Vec<_> = reading.words().iter().map(|word| &word.text).collect();
    assert_eq!(words, ["2024，", "先", "?"]);
}

#[test]
fn a_text_that_is_split_stays_as_it_is() {
    let composer = composer_of("C++|语言", &["C++ 语言"], Options::new());
    let reading = &composer.convert("c++语言Ｃ＋＋", 1)[0];
    let words: Vec<_> = reading.words().iter().map(|word| &word.text).collect();
    assert_eq!(words, ["c++", "语言", "Ｃ＋＋"]);
}

#[test]
fn a_context_needs_no_spaces() {
    let sentences = ["是", "是", "是", "我 写 诗", "他 写 诗"];
    let composer = composer_of("是:shi|诗:shi", &sentences, Options::new());
    assert_eq!(best(&composer, "shi"), "是");
    for context in ["我 写", "今天我写"] {
        assert_eq!(composer.convert_after(context, "shi", 1)[0].text(), "诗");
    }
}

#[test]
fn spaced_words_keep_their_punctuation_and_capitals() {
    let options = Options::new().spaced(true).typos(Typos::Two);
    let sentences = ["the tide turns", "ann sails", "an oar"];
    let composer = composer_of(
        "the|tide|turns|an|a|don't|London|sails",
        &sentences,
        options,
    );
    for (typed, meant) in [
        ("Teh  tdie, (TRUNS)!", "The tide, (TURNS)!"),
        ("dont london LonDon", "don't London LonDon"),
        // No typo takes a digit away, and a name that the model has is no typo.
        ("3 the2 -- ann sails", "3 the2 -- ann sails"),
        // Accents stay, and a typo does not replace all of a word.
        ("thé don’t 你好 b", "thé don’t 你好 b"),
        ("thetideturns", "thetideturns"),
    ] {
        assert_eq!(best(&composer, typed), meant);
    }
}

#[test]
fn an_unfinished_word_may_be_one_that_only_its_context_makes_likely() {
    let options = Options::new().spaced(true).unfinished(true).breadth(1);
    let composer = composer_of("good|more:more:99|morning", &["good morning"], options);
    assert_eq!(best(&composer, "good mo"), "good morning");
    assert_eq!(best(&composer, "good mo "), "good mo");
}

#[test]
fn a_long_line_is_read_whole() {
    let composer = composer_of(PINYIN, &["先 去"], Options::new());
    assert_eq!(best(&composer, &"xianqu".repeat(5000)), "先去".repeat(5000));
    assert!(composer.convert("xian", 0).is_empty());
}
