//! The queries that only count, against a scan of the documents.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use fastrand::Rng;
use kgram_model::{Error, MAX_K, Model, Trainer};

use crate::plain::{Corpus, Query};

/// An id that most random corpora lack.
const RARE_ID: u32 = 77;

/// From runs that fill a few bits of a key to runs that take many limbs.
fn random_corpus(rng: &mut Rng) -> Corpus {
    let k = [1, 2, 3, 4, 7, 12, 20, 40, 64][rng.usize(..9)];
    let tokens = [1, 2, 3, 5, 9, 600][rng.usize(..6)];
    Corpus::random(rng, k, tokens, 90)
}

/// Stretches of the documents, in which some tokens are changed.
fn random_texts(rng: &mut Rng, corpus: &Corpus) -> Vec<Vec<u32>> {
    let mut joined = corpus.documents.concat();
    for index in (0..joined.len()).step_by(9) {
        let some_token = joined[rng.usize(..joined.len())];
        joined[index] = [RARE_ID, some_token, joined[index]][rng.usize(..3)];
    }
    let len = rng.usize(1..corpus.k + 40);
    joined.chunks(len).map(<[u32]>::to_vec).collect()
}

#[test]
fn tokens_and_counts_agree_with_the_documents() {
    for seed in 0..200 {
        let corpus = random_corpus(&mut Rng::with_seed(seed));
        let model = corpus.model();

        assert_eq!(model.tokens().collect::<Vec<_>>(), corpus.tokens);
        assert_eq!(model.total_tokens(), corpus.count(&[]));
        let documents = corpus.documents.iter().filter(|text| !text.is_empty());
        assert_eq!(model.total_documents(), documents.count() as u64);

        // The joined documents have every phrase that occurs, and others that cross an end.
        let joined = corpus.documents.concat();
        for len in [1, 2, corpus.k, corpus.k + 1] {
            for phrase in joined.windows(len) {
                assert_eq!(model.count(phrase).unwrap(), corpus.count(phrase));
            }
        }
    }
}

#[test]
fn a_quality_is_that_of_the_first_rarest_run() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = random_corpus(rng);
        let model = corpus.model();
        let mut sentences = random_texts(rng, &corpus);
        let whole_documents = corpus.documents.iter().filter(|text| !text.is_empty());
        sentences.extend(whole_documents.cloned());

        let mut qualities = Vec::new();
        for sentence in &sentences {
            let count = corpus.quality(sentence);
            let run_len = sentence.len().min(corpus.k + 1);
            let mut runs = sentence.windows(run_len);
            let start = runs.position(|run| corpus.count(run) == count).unwrap();

            let quality = model.quality(sentence).unwrap();
            assert_eq!(quality.count, count);
            assert_eq!(quality.weakest, start..start + run_len);
            qualities.push(quality);
        }
        assert_eq!(corpus.model().quality_each(&sentences).unwrap(), qualities);
    }
}

#[test]
fn a_run_can_have_the_greatest_count() {
    let mut trainer = Trainer::new(1).unwrap();
    trainer.add_run([Some(5), Some(5)], u64::MAX).unwrap();
    let model = trainer.finish().unwrap();

    let quality = model.quality([5, 5, 5]).unwrap();
    assert_eq!(quality.count, u64::MAX);
    assert_eq!(quality.weakest, 0..2);
    assert_eq!(model.quality_each(&[[5, 5, 5]]).unwrap(), [quality]);
    assert_eq!(model.most_frequent(2, 1).unwrap(), [(vec![5, 5], u64::MAX)]);
}

/// The tokens that follow `text`, by falling count.
fn plain_followers(corpus: &Corpus, text: &[u32], is_anchored: bool) -> Vec<(u32, u64)> {
    let mut followers = Vec::new();
    for &token in &corpus.tokens {
        let count = corpus.follows(text, is_anchored, token);
        if count > 0 {
            followers.push((token, count));
        }
    }
    followers.sort_by_key(|&(token, count)| (Reverse(count), token));
    followers
}

/// How many documents end with `text`. An anchored text has to be the whole document.
fn plain_endings(corpus: &Corpus, text: &[u32], is_anchored: bool) -> u64 {
    if text.is_empty() {
        return 0;
    }
    let mut endings = 0;
    for document in &corpus.documents {
        if document.ends_with(text) && (!is_anchored || document.len() == text.len()) {
            endings += 1;
        }
    }
    endings
}

#[test]
fn followers_and_endings_agree_with_the_documents() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = random_corpus(rng);
        let model = corpus.model();
        for _ in 0..10 {
            let query = Query::random(rng, &corpus, 1);
            let (used, is_anchored) = corpus.used(&query);
            let prompt = query.prompt(&model);
            assert_eq!(prompt.used(), used.len());

            let followers = plain_followers(&corpus, &used, is_anchored);
            assert_eq!(prompt.followers().len(), followers.len());
            assert_eq!(prompt.followers().collect::<Vec<_>>(), followers);
            assert_eq!(prompt.endings(), plain_endings(&corpus, &used, is_anchored));
        }
    }
}

fn plain_overlap(corpus: &Corpus, text: &[u32]) -> Vec<usize> {
    let mut overlap = Vec::new();
    for start in 0..text.len() {
        let rest = &text[start..];
        let mut lens = 1..=rest.len().min(corpus.k + 1);
        let longest = lens.rfind(|&len| corpus.count(&rest[..len]) > 0);
        overlap.push(longest.unwrap_or(0));
    }
    overlap
}

#[test]
fn overlaps_agree_with_trying_every_length() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = random_corpus(rng);
        let model = corpus.model();
        let mut texts = random_texts(rng, &corpus);
        texts.insert(rng.usize(..=texts.len()), Vec::new());

        let mut overlaps = Vec::new();
        for text in &texts {
            let overlap = plain_overlap(&corpus, text);
            assert_eq!(model.overlap(text), overlap);
            overlaps.push(overlap);
        }
        assert_eq!(model.overlap_each(&texts), overlaps);
    }
}

/// Every phrase of `len` tokens, by falling count.
fn plain_phrases(corpus: &Corpus, len: usize) -> Vec<(Vec<u32>, u64)> {
    let mut distinct = BTreeSet::new();
    for document in &corpus.documents {
        distinct.extend(document.windows(len));
    }
    let mut phrases: Vec<_> = distinct
        .into_iter()
        .map(|phrase| (phrase.to_vec(), corpus.count(phrase)))
        .collect();
    phrases.sort_by_key(|&(_, count)| Reverse(count));
    phrases
}

#[test]
fn the_most_frequent_phrases_agree_with_sorting_them_all() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = random_corpus(rng);
        let model = corpus.model();
        for len in [1, rng.usize(1..=corpus.k), corpus.k + 1] {
            let all = plain_phrases(&corpus, len);
            for most in [0, 1, 4, usize::MAX] {
                let expected = &all[..most.min(all.len())];
                assert_eq!(model.most_frequent(len, most).unwrap(), expected);
            }
        }
    }
}

#[test]
fn a_table_without_padding_counts_the_rows_that_begin_with_a_phrase() {
    const HUGE: u64 = 1 << 40;
    let mut trainer = Trainer::new(2).unwrap();
    for (run, count) in [
        ([1, 2, 3], HUGE),
        ([2, 3, 4], 5),
        ([1, 2, 3], 1),
        ([1, 5, 5], 2),
        ([9, 9, 9], 0),
    ] {
        trainer.add_run(run.map(Some), count).unwrap();
    }
    trainer.add_document([1, 2]);
    let model = trainer.finish().unwrap();

    assert_eq!(model.count([1]).unwrap(), HUGE + 4);
    assert_eq!(model.count([1, 2]).unwrap(), HUGE + 2);
    assert_eq!(model.count([1, 2, 3]).unwrap(), HUGE + 1);
    assert_eq!(model.count([2]).unwrap(), 6);

    // The model has the tokens 3, 4 and 5, but no row begins with any of them.
    assert_eq!(model.tokens().collect::<Vec<_>>(), [1, 2, 3, 4, 5]);
    assert_eq!(model.count([4]).unwrap(), 0);
    assert_eq!(model.overlap([2, 3, 4, 1, 5]), [3, 0, 0, 2, 0]);
    let followers: Vec<_> = model.prompt([0; 0]).followers().collect();
    assert_eq!(followers, [(1, HUGE + 4), (2, 6)]);
}

#[test]
fn a_model_of_nothing_has_nothing() {
    let model = Trainer::new(2).unwrap().finish().unwrap();
    model.prepare();
    assert_eq!(model.total_tokens(), 0);
    assert_eq!(model.total_documents(), 0);
    assert_eq!(model.count([1, 2, 3]).unwrap(), 0);
    assert_eq!(model.count_each(&[[1, 2, 3]]).unwrap(), [0]);
    assert_eq!(model.overlap([1, 2]), [0, 0]);
    assert_eq!(model.most_frequent(1, 5).unwrap(), []);
    assert_eq!(model.start().followers().next(), None);
}

#[test]
fn k_is_from_one_to_its_limit() {
    for bad_k in [0, MAX_K + 1] {
        let error = Trainer::new(bad_k).unwrap_err();
        assert!(matches!(error, Error::ContextLength { k } if k == bad_k));
    }
    let model = Model::train(MAX_K, [[u32::MAX, 0]]).unwrap();
    assert_eq!(model.count([u32::MAX, 0]).unwrap(), 1);
    assert_eq!(model.count([0, u32::MAX]).unwrap(), 0);
}

#[test]
fn a_phrase_that_is_empty_or_too_long_is_an_error() {
    #[track_caller]
    fn assert_refused(error: Error, len: usize) {
        let is_expected =
            matches!(error, Error::PhraseLength { tokens, longest: 3 } if tokens == len);
        assert!(is_expected, "{error}");
    }

    // A long phrase begins with a run that occurs, so its key alone would pass for that run's.
    let model = Model::train(2, [[0; 9]]).unwrap();
    for is_prepared in [false, true] {
        if is_prepared {
            model.prepare();
        }
        for len in [0, 4, 100] {
            let phrase = vec![0; len];
            assert_refused(model.count(&phrase).unwrap_err(), len);
            assert_refused(model.count_each(&[phrase]).unwrap_err(), len);
            assert_refused(model.most_frequent(len, 1).unwrap_err(), len);
        }
        assert_refused(model.quality([0; 0]).unwrap_err(), 0);
        assert_refused(model.quality_each(&[vec![0], vec![]]).unwrap_err(), 0);
    }
}

#[test]
fn a_bad_run_is_an_error_and_adds_nothing() {
    let mut trainer = Trainer::new(2).unwrap();
    for len in [1, 4] {
        let error = trainer.add_run(vec![Some(1); len], 1).unwrap_err();
        assert!(matches!(error, Error::RunLength { tokens, expected: 3 } if tokens == len));
    }
    let error = trainer.add_run([Some(1), None, Some(1)], 1).unwrap_err();
    assert!(matches!(error, Error::MisplacedPadding { place: 1 }));
    let error = trainer.add_run([None::<u32>; 3], 1).unwrap_err();
    assert!(matches!(error, Error::MisplacedPadding { place: 0 }));

    let model = trainer.finish().unwrap();
    assert_eq!(model.tokens().len(), 0);
    assert_eq!(model.runs().len(), 0);
}

#[test]
fn counts_that_add_up_to_too_much_are_an_error() {
    let mut full = Trainer::new(1).unwrap();
    full.add_run([Some(1), Some(1)], u64::MAX).unwrap();
    let full_model = full.clone().finish().unwrap();

    // Either the count of the same run overflows, or the total of two runs does.
    for token in [1, 2] {
        let mut trainer = full.clone();
        trainer.add_run([Some(token); 2], 1).unwrap();
        assert!(matches!(trainer.finish(), Err(Error::CountOverflow)));

        let mut trainer = Trainer::new(1).unwrap();
        trainer.add_run([Some(token); 2], 1).unwrap();
        let merged = full_model.merge(&trainer.finish().unwrap());
        assert!(matches!(merged, Err(Error::CountOverflow)));
    }
}
