//! Thresholds by order, a vocabulary, token ids, and counts with no padding.

use fastrand::Rng;
use kgram_model::lm::Estimator;
use kgram_model::{Ends, Error, Model, State, WordModel, WordTrainer};

use super::estimating::check_ngrams;
use super::{check_predictions, random_sentences, stored, total_probability, vocabulary};
use crate::kneser_ney::KneserNey;

/// Thresholds that begin with 0 and never fall, for some of the orders up to k + 1.
pub(super) fn random_thresholds(rng: &mut Rng, k: usize) -> Vec<u64> {
    let mut thresholds = vec![0];
    for _ in 0..rng.usize(..=k) {
        thresholds.push(thresholds[thresholds.len() - 1] + rng.u64(..2));
    }
    thresholds
}

#[test]
fn thresholds_and_a_vocabulary_agree_with_the_definition() {
    for seed in 0..80 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let k = rng.usize(1..=4);
        let words = vocabulary([2, 6, 200][rng.usize(..3)]);
        let sentence_count = [1, 9, 300][rng.usize(..3)];
        let corpus = random_sentences(rng, &words, sentence_count);

        let thresholds = random_thresholds(rng, k);
        let mut plain = KneserNey::new(k + 1, &corpus, &thresholds);
        let mut estimator = Estimator::new().prune(&thresholds).unwrap();
        if rng.bool() {
            let wanted: Vec<&str> = words
                .iter()
                .map(String::as_str)
                .filter(|_| rng.u8(..4) > 0)
                .collect();
            plain = plain.with_vocabulary(&wanted);
            estimator = estimator.vocabulary(wanted);
        }

        let model = estimator
            .estimate(&WordModel::train(k, &corpus).unwrap())
            .unwrap();
        check_ngrams(&model, &plain);
        let mut state = model.start();
        for word in &corpus[0] {
            assert!((total_probability(&model, &state) - 1.0).abs() < 1e-5);
            model.advance(&mut state, word);
        }
    }
}

#[test]
fn thresholds_begin_with_0_never_fall_and_are_no_more_than_the_orders() {
    for thresholds in [&[1, 1][..], &[0, 2, 1]] {
        let outcome = Estimator::new().prune(thresholds);
        assert!(matches!(outcome, Err(Error::Thresholds { .. })));
    }
    let bigrams = WordModel::train(1, [["a"]]).unwrap();
    let outcome = Estimator::new()
        .prune(&[0, 0, 1])
        .unwrap()
        .estimate(&bigrams);
    assert!(matches!(outcome, Err(Error::Thresholds { .. })));
}

#[test]
fn ids_give_the_model_of_their_digits() {
    let rng = &mut Rng::with_seed(3);
    let mut documents: Vec<Vec<u32>> = vec![vec![0, u32::MAX]];
    for _ in 0..200 {
        documents.push((0..rng.usize(1..9)).map(|_| rng.u32(..30).pow(2)).collect());
    }
    let spell = |ids: &Vec<u32>| ids.iter().map(u32::to_string).collect::<Vec<_>>();

    let of_ids = Estimator::new()
        .estimate_ids(&Model::train(2, &documents).unwrap())
        .unwrap();
    let counts = WordModel::train(2, documents.iter().map(spell)).unwrap();
    assert!(stored(&of_ids) == stored(&Estimator::new().estimate(&counts).unwrap()));

    documents.push(vec![4, 5, 9]);
    for ids in &documents {
        assert_eq!(
            of_ids.score_tokens(ids, Ends::Both),
            of_ids.score(spell(ids), Ends::Both)
        );
    }
}

#[test]
fn counts_with_no_padding_sum_to_1_after_any_context() {
    for seed in 0..60 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let k = rng.usize(1..=4);
        let words = vocabulary(rng.usize(1..12));
        let mut trainer = WordTrainer::new(k).unwrap();
        let mut runs = Vec::new();
        for _ in 0..rng.usize(1..60) {
            let run: Vec<&str> = (0..=k).map(|_| &*words[rng.usize(..words.len())]).collect();
            trainer
                .add_run(run.iter().map(Some), rng.u64(1..6))
                .unwrap();
            runs.push(run);
        }
        let estimator = Estimator::new().prune(&random_thresholds(rng, k)).unwrap();
        let model = estimator.estimate(&trainer.finish().unwrap()).unwrap();

        let mut state = if rng.bool() {
            model.start()
        } else {
            State::default()
        };
        for word in runs.concat() {
            assert!((total_probability(&model, &state) - 1.0).abs() < 1e-5);
            model.advance(&mut state, word);
        }
        check_predictions(&model, &state);
    }
}

#[test]
fn a_run_with_no_padding_is_matched_whole() {
    let mut trainer = WordTrainer::new(2).unwrap();
    trainer.add_run(["a", "b", "c"].map(Some), 40).unwrap();
    trainer.add_run(["d", "b", "e"].map(Some), 40).unwrap();
    let model = Estimator::new()
        .estimate(&trainer.finish().unwrap())
        .unwrap();
    let last = model
        .score_words(["a", "b", "c"], Ends::Neither)
        .last()
        .unwrap();
    assert_eq!(last.matched, 3);
    // It keeps all of its count but the fallback discount.
    assert!(last.log10_probability > (38.5_f32 / 40.0).log10());
}
