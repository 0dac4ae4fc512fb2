//! The stored form, by way of a golden file that is small enough to damage at every byte.

use fastrand::Rng;
use kgram_model::{Ends, Error, LanguageModel, State, WordModel};

use super::{check_predictions, in_unknown_layout, state_after, stored, with_checksum};

const GOLDEN: &[u8] = include_bytes!("../../golden/language-v1.lm");

/// Where the frame of a file has its version.
const VERSION_OFFSET: usize = 8;

/// The model that the golden file was written from.
fn golden_model() -> LanguageModel {
    let lines = [
        "a Straße a Straße <s>",
        "你好 a rather-long-word-indeed",
        "a Straße",
    ];
    let counts = WordModel::train(2, lines.map(|line| line.split(' '))).unwrap();
    LanguageModel::estimate(&counts.with_note("golden"), 0).unwrap()
}

#[test]
fn the_golden_file_opens_whole_at_any_alignment_and_in_an_unknown_layout() {
    let estimated = golden_model();
    let text = "你好 a Straße a rather-long-word-indeed zebra <s>".split(' ');
    let expected_scores: Vec<_> = estimated.score_words(text.clone(), Ends::Both).collect();

    let after_one_byte: &'static [u8] = [&[0], GOLDEN].concat().leak();
    let misaligned = &after_one_byte[1..];
    for file in [GOLDEN, misaligned, in_unknown_layout(GOLDEN).leak()] {
        let model = LanguageModel::open(file).unwrap();
        assert_eq!(model.note(), "golden");
        assert!(model.fallback_orders().eq([1, 2, 3]));
        assert!(model.words().eq(estimated.words()));
        assert!(model.ngram_counts().eq(estimated.ngram_counts()));

        let scores: Vec<_> = model.score_words(text.clone(), Ends::Both).collect();
        assert_eq!(scores.len(), expected_scores.len());
        for (found, expected) in scores.iter().zip(&expected_scores) {
            assert!((found.log10_probability - expected.log10_probability).abs() < 1e-6);
            assert_eq!(found.matched, expected.matched);
            assert_eq!(found.is_unknown, expected.is_unknown);
        }
        check_predictions(&model, &model.start());
    }
    assert_eq!(stored(&LanguageModel::open(GOLDEN).unwrap()), GOLDEN);
}

#[test]
fn a_new_note_is_stored() {
    let file = stored(&golden_model().with_note("silver"));
    assert_eq!(LanguageModel::open(file).unwrap().note(), "silver");
}

#[test]
fn another_kind_of_file_and_a_newer_version_are_told_apart() {
    let outcome = LanguageModel::open("in the beginning");
    assert!(matches!(outcome, Err(Error::NotALanguageModel)));

    let mut newer = GOLDEN.to_vec();
    newer[VERSION_OFFSET] = 2;
    let outcome = LanguageModel::open(newer);
    assert!(matches!(outcome, Err(Error::NewerVersion { version: 2 })));
}

#[test]
fn a_file_that_is_cut_short_is_damaged() {
    for len in 1..GOLDEN.len() {
        let outcome = LanguageModel::open(&GOLDEN[..len]);
        assert!(matches!(outcome, Err(Error::Damaged { .. })), "{len}");
    }
}

#[test]
fn a_changed_byte_is_an_error_or_under_a_mended_checksum_harmless() {
    let rng = &mut Rng::with_seed(2);
    let foreign_state = state_after(&LanguageModel::open(GOLDEN).unwrap(), &["a"]);
    let mut opened = 0;
    for offset in 0..GOLDEN.len() {
        for round in 0..12 {
            // A small change often gives a number that is still in range, and so gets further.
            let greatest_change = if round % 2 == 0 { 7 } else { u8::MAX };
            let mut changed = GOLDEN.to_vec();
            changed[offset] ^= rng.u8(1..=greatest_change);

            let error = LanguageModel::open(changed.clone()).unwrap_err();
            let is_fitting = match error {
                Error::NotALanguageModel => offset < VERSION_OFFSET,
                Error::NewerVersion { .. } => {
                    (VERSION_OFFSET..VERSION_OFFSET + 4).contains(&offset)
                }
                Error::Damaged { .. } => true,
                _ => false,
            };
            assert!(is_fitting, "{offset}: {error}");

            if let Ok(model) = LanguageModel::open(with_checksum(changed)) {
                use_in_every_way(&model, foreign_state);
                opened += 1;
            }
        }
    }
    assert!(opened > 1000, "{opened}");
}

/// The numbers of a changed model mean nothing, but each call has to end without a panic.
pub(super) fn use_in_every_way(model: &LanguageModel, mut state: State) {
    let words: Vec<&str> = model.words().collect();
    let scores = model.score_each(&[&words], Ends::Both);
    assert_eq!(scores[0].tokens(), words.len() as u64 + 1);

    let ngram_count: usize = model.ngram_counts().sum();
    for word in &words {
        assert!(model.predict(&state, "").count() <= ngram_count);
        model.advance(&mut state, word);
    }

    let listed = model.try_for_each_ngram(|terms, _, _| {
        assert!((1..=model.order()).contains(&terms.len()));
        Ok::<(), ()>(())
    });
    listed.unwrap();
}

#[test]
fn the_message_of_a_newer_file_names_no_version_but_its_own() {
    let mut newer = GOLDEN.to_vec();
    newer[VERSION_OFFSET] = 7;
    let message = LanguageModel::open(newer).unwrap_err().to_string();
    let digits: String = message.chars().filter(char::is_ascii_digit).collect();
    assert_eq!(digits, "7");
}

#[test]
fn no_word_is_lent_from_bytes_that_could_change() {
    let file: &'static [u8] = GOLDEN.to_vec().leak();
    let model = LanguageModel::open(file).unwrap();
    let lies_in_file = |word: &str| file.as_ptr_range().contains(&word.as_ptr());
    let lent: Vec<bool> = model.words().map(lies_in_file).collect();
    assert_eq!(lent, [false; 5]);
}

#[test]
fn a_table_without_an_empty_slot_is_refused() {
    // The frame and the header come before the first column.
    let mut column = 0..32;
    // The bigrams follow the note, the words, their bounds and the unigrams.
    for _ in 0..5 {
        let len = u64::from_le_bytes(*GOLDEN[column.end..].first_chunk().unwrap());
        let start = (column.end + size_of::<u64>()).next_multiple_of(64);
        column = start..start + len as usize;
    }
    let mut full = GOLDEN.to_vec();
    full[column].fill(1);
    let error = LanguageModel::open(with_checksum(full)).unwrap_err();
    assert!(
        error.to_string().ends_with("a column is impossible"),
        "{error}"
    );
}
