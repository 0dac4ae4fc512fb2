//! The compact form against the fast one.

use fastrand::Rng;
use kgram_model::{LanguageModel, MAX_ORDER, WordModel};

use super::building::copy_of;
use super::storing::use_in_every_way;
use super::{
    ALL_ENDS, check_predictions, listed_ngrams, random_sentences, state_after, stored, vocabulary,
    with_checksum,
};

#[test]
fn it_has_the_same_ngrams_and_scores_as_the_fast_form_of_its_own_numbers() {
    for seed in 0..40 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let k = [1, 2, 4, MAX_ORDER - 1][rng.usize(..4)];
        let words = vocabulary([1, 4, 30, 900][rng.usize(..4)]);
        let sentence_count = [1, 9, 1500][rng.usize(..3)];
        let corpus = random_sentences(rng, &words, sentence_count);
        let counts = WordModel::train(k, &corpus).unwrap().with_note("kept");
        let exact = LanguageModel::estimate(&counts, rng.u64(..2)).unwrap();
        let compact = LanguageModel::open(stored(&exact.to_compact().unwrap())).unwrap();

        assert!(compact.is_compact() && !exact.is_compact());
        assert_eq!(compact.note(), "kept");
        assert!(compact.fallback_orders().eq(exact.fallback_orders()));
        assert!(compact.ngram_counts().eq(exact.ngram_counts()));
        for (found, expected) in listed_ngrams(&compact).iter().zip(listed_ngrams(&exact)) {
            assert_eq!(found.terms, expected.terms);
            assert!((found.log10_probability - expected.log10_probability).abs() < 0.05);
            assert!((found.log10_backoff - expected.log10_backoff).abs() < 0.05);
        }

        let twin = copy_of(&compact);
        let mut texts = random_sentences(rng, &words, 40);
        texts.extend(corpus.iter().take(40).cloned());
        texts.push(vec!["a", "zebra", "a"]);
        for ends in ALL_ENDS {
            for (text, in_batch) in texts.iter().zip(compact.score_each(&texts, ends)) {
                assert!(
                    compact
                        .score_words(text, ends)
                        .eq(twin.score_words(text, ends))
                );
                assert_eq!(in_batch, twin.score(text, ends));
            }
        }
        for text in &texts[..5] {
            check_predictions(&compact, &state_after(&compact, text));
        }
    }
}

#[test]
fn a_changed_byte_is_an_error_or_under_a_mended_checksum_harmless() {
    let rng = &mut Rng::with_seed(4);
    let words = vocabulary(8);
    let counts = WordModel::train(3, random_sentences(rng, &words, 200)).unwrap();
    let exact = LanguageModel::estimate(&counts, 0).unwrap();
    let foreign_state = state_after(&exact, &["a", "a"]);
    let file = stored(&exact.to_compact().unwrap());

    let mut opened = 0;
    for offset in 0..file.len() {
        assert!(
            LanguageModel::open(file[..offset].to_vec()).is_err(),
            "{offset}"
        );

        let mut changed = file.clone();
        changed[offset] ^= rng.u8(1..);
        assert!(LanguageModel::open(changed.clone()).is_err(), "{offset}");
        if let Ok(model) = LanguageModel::open(with_checksum(changed)) {
            use_in_every_way(&model, foreign_state);
            opened += 1;
        }
    }
    assert!(opened > 1000, "{opened}");
}
