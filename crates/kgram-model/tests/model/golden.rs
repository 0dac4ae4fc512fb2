//! Files that the release 6b851e7 wrote, large enough to use every structure of their formats.
//!
//! They have symbols of two bytes, words too long to lie in the hash table, buckets that overflow,
//! estimated discounts, and two levels of blocks above the followers. Never write them again.

use kgram_model::{Ends, LanguageModel, WordModel};

use crate::language_model::{check_predictions, stored, with_checksum};

const COUNTS: &[u8] = include_bytes!("../golden/words-v1-large.kgram");
const PROBABILITIES: &[u8] = include_bytes!("../golden/language-v1-large.lm");
/// Where the header of a language model has its layout.
const LAYOUT_PLACE: usize = 20;

/// The text that the files were made of. It has a generator of its own, so that no update of a
/// library can change it.
fn sentences() -> Vec<Vec<String>> {
    let mut state = 1_u64;
    let mut below = |bound: u64| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) % bound
    };
    let mut sentences = Vec::new();
    for _ in 0..700 {
        let mut sentence = Vec::new();
        for _ in 0..=below(7) {
            // Small numbers come far more often, as frequent words do.
            let bound = 2 << below(12);
            let number = below(bound);
            let stem = ["w", "straße", "a-word-of-many-letters", "词"][number as usize % 4];
            sentence.push(format!("{stem}{number}"));
        }
        sentences.push(sentence);
    }
    sentences
}

fn counts() -> WordModel {
    WordModel::train(2, sentences())
        .unwrap()
        .with_note("golden")
}

/// Each n-gram, with its probability and its back-off weight.
fn ngrams(model: &LanguageModel) -> Vec<(String, [f32; 2])> {
    let mut ngrams = Vec::new();
    let listed = model.try_for_each_ngram(|terms, probability, backoff| {
        ngrams.push((format!("{terms:?}"), [probability, backoff]));
        Ok::<(), ()>(())
    });
    listed.unwrap();
    ngrams
}

#[test]
fn the_large_counts_open_whole_and_are_written_alike() {
    let trained = counts();
    let opened = WordModel::read_from(COUNTS).unwrap();
    assert!(opened.tokens().len() > 512);
    assert_eq!(opened.runs().len(), trained.runs().len());
    for (found, expected) in opened.runs().zip(trained.runs()) {
        let (found_run, found_count) = found;
        let (expected_run, expected_count) = expected;
        assert!(found_run.eq(expected_run));
        assert_eq!(found_count, expected_count);
    }
    let mut written = Vec::new();
    trained.write_to(&mut written).unwrap();
    assert!(written == COUNTS);
}

#[test]
fn the_large_language_model_opens_whole_in_its_layout_and_in_an_unknown_one() {
    let estimated = LanguageModel::estimate(&counts(), 0).unwrap();
    let expected_ngrams = ngrams(&estimated);
    // The last digit of a logarithm may differ between machines.
    let is_close = |a: f32, b: f32| a == b || (a - b).abs() < 1e-5;
    let mut other_layout = PROBABILITIES.to_vec();
    other_layout[LAYOUT_PLACE] = 99;

    for file in [PROBABILITIES.to_vec(), with_checksum(other_layout)] {
        let model = LanguageModel::open(file).unwrap();
        assert_eq!(
            (model.note(), model.fallback_orders().count()),
            ("golden", 0)
        );
        assert!(model.words().eq(estimated.words()));
        let found_ngrams = ngrams(&model);
        assert_eq!(found_ngrams.len(), expected_ngrams.len());
        for ((terms, values), (expected_terms, expected)) in
            found_ngrams.iter().zip(&expected_ngrams)
        {
            assert_eq!(terms, expected_terms);
            assert!(
                is_close(values[0], expected[0]) && is_close(values[1], expected[1]),
                "{terms}"
            );
        }
        // Scoring looks every word and n-gram up in the hash tables.
        for sentence in sentences() {
            let expected_scores = estimated.score_words(&sentence, Ends::Both);
            for (found, expected) in model
                .score_words(&sentence, Ends::Both)
                .zip(expected_scores)
            {
                assert!(is_close(
                    found.log10_probability,
                    expected.log10_probability
                ));
                assert_eq!((found.matched, found.is_unknown), (expected.matched, false));
            }
        }
        // Predicting goes through the followers and their blocks.
        let mut state = model.start();
        for word in sentences().concat().iter().take(20) {
            check_predictions(&model, &state);
            model.advance(&mut state, word);
        }
    }
    assert!(stored(&LanguageModel::open(PROBABILITIES).unwrap()) == PROBABILITIES);
}
