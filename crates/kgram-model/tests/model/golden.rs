//! Stored models, large enough to use every structure of their formats.
//!
//! They have symbols of two bytes, words too long to lie in the hash table, buckets that overflow,
//! estimated discounts, and two levels of blocks above the followers. Never write them again.

use kgram_model::{Ends, LanguageModel, WordModel};

use crate::language_model::{
    CHECKSUM_LEN, check_predictions, in_unknown_layout, listed_ngrams, stored,
};

const COUNTS: &[u8] = include_bytes!("../golden/words-v1-large.kgram");
const PROBABILITIES: &[u8] = include_bytes!("../golden/language-v1-large.lm");
const COMPACT: &[u8] = include_bytes!("../golden/compact-v1-large.lm");

/// A source of random numbers that is written out here, so that no update of a library can change
/// the text of the files.
struct Generator {
    state: u64,
}

impl Generator {
    fn below(&mut self, bound: u64) -> u64 {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.state >> 33) % bound
    }
}

/// The text that the files were made of.
fn sentences() -> Vec<Vec<String>> {
    let mut generator = Generator { state: 1 };
    let mut sentences = Vec::new();
    for _ in 0..700 {
        let mut sentence = Vec::new();
        for _ in 0..=generator.below(7) {
            // Small numbers come far more often, as frequent words do.
            let bound = 2 << generator.below(12);
            let number = generator.below(bound);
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

/// The last digit of a logarithm may differ between machines.
fn is_close(found: f32, expected: f32) -> bool {
    found == expected || (found - expected).abs() < 1e-5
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
    for file in [PROBABILITIES.to_vec(), in_unknown_layout(PROBABILITIES)] {
        let model = LanguageModel::open(file).unwrap();
        assert_eq!(model.note(), "golden");
        assert_eq!(model.fallback_orders().count(), 0);
        assert!(model.words().eq(estimated.words()));
        assert_same_ngrams(&model, &estimated);
        assert_same_scores(&model, &estimated);

        // Predicting goes through the followers and their blocks.
        let mut state = model.start();
        for word in &sentences().concat()[..20] {
            check_predictions(&model, &state);
            model.advance(&mut state, word);
        }
    }
    assert!(stored(&LanguageModel::open(PROBABILITIES).unwrap()) == PROBABILITIES);
}

fn assert_same_ngrams(model: &LanguageModel, estimated: &LanguageModel) {
    let found_ngrams = listed_ngrams(model);
    let expected_ngrams = listed_ngrams(estimated);
    assert_eq!(found_ngrams.len(), expected_ngrams.len());
    for (found, expected) in found_ngrams.iter().zip(&expected_ngrams) {
        assert_eq!(found.terms, expected.terms);
        let has_probability = is_close(found.log10_probability, expected.log10_probability);
        let has_backoff = is_close(found.log10_backoff, expected.log10_backoff);
        assert!(has_probability && has_backoff, "{found:?} {expected:?}");
    }
}

/// Scoring the whole text looks every word and every n-gram up in the hash tables.
fn assert_same_scores(model: &LanguageModel, estimated: &LanguageModel) {
    for sentence in sentences() {
        let scores: Vec<_> = model.score_words(&sentence, Ends::Both).collect();
        assert_eq!(scores.len(), sentence.len() + 1);
        let expected_scores = estimated.score_words(&sentence, Ends::Both);
        for (found, expected) in scores.iter().zip(expected_scores) {
            assert!(is_close(
                found.log10_probability,
                expected.log10_probability
            ));
            assert_eq!(found.matched, expected.matched);
            assert!(!found.is_unknown);
        }
    }
}

#[test]
fn estimating_writes_the_large_language_model_but_for_the_last_digits_of_logarithms() {
    let written = stored(&LanguageModel::estimate(&counts(), 0).unwrap());
    assert_eq!(written.len(), PROBABILITIES.len());

    // Columns begin at multiples of 4, so each logarithm is one of these pieces.
    let checksum_offset = written.len() - CHECKSUM_LEN;
    let (found_pieces, _) = written[..checksum_offset].as_chunks::<4>();
    let (golden_pieces, _) = PROBABILITIES[..checksum_offset].as_chunks::<4>();
    for (index, (&found, &golden)) in found_pieces.iter().zip(golden_pieces).enumerate() {
        if found == golden {
            continue;
        }
        // Read as a float, no symbol, slot or zero is below 0, so those have to be exact.
        let found = f32::from_le_bytes(found);
        let golden = f32::from_le_bytes(golden);
        let are_logarithms = found < 0.0 && golden < 0.0;
        assert!(are_logarithms && is_close(found, golden), "{}", 4 * index);
    }
}

#[test]
fn the_large_compact_model_opens_whole_and_is_written_alike() {
    let exact = LanguageModel::open(PROBABILITIES).unwrap();
    let expected = exact.to_compact().unwrap();
    assert!(stored(&expected) == COMPACT);

    let model = LanguageModel::open(COMPACT).unwrap();
    assert_eq!(model.note(), "golden");
    assert!(model.ngram_counts().eq(exact.ngram_counts()));
    for sentence in sentences() {
        let exact_scores = exact.score_words(&sentence, Ends::Both);
        for (found, exact) in model.score_words(&sentence, Ends::Both).zip(exact_scores) {
            assert!((found.log10_probability - exact.log10_probability).abs() < 0.02);
            assert_eq!(found.matched, exact.matched);
        }
    }
}
