use std::cmp::Reverse;

use fastrand::Rng;
use kgram_model::{Error, MAX_K, Model, Trainer, WordModel};

use crate::plain::{Corpus, Query};

#[test]
fn counts_followers_and_qualities_agree_with_the_documents() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (k, tokens) = (
            [1, 2, 3, 7, 20, 64][rng.usize(..6)],
            [1, 2, 5, 600][rng.usize(..4)],
        );
        let corpus = Corpus::random(rng, k, tokens, 90);
        let model = corpus.model();
        assert!(model.tokens().eq(corpus.tokens.iter().copied()));
        assert_eq!(model.total_tokens(), corpus.count(&[]));
        assert_eq!(
            model.total_documents(),
            corpus.documents.iter().filter(|d| !d.is_empty()).count() as u64
        );

        // The documents joined hold every run that exists, and those that cross an end.
        let joined = corpus.documents.concat();
        for len in [1, 2, k, k + 1] {
            joined
                .windows(len)
                .for_each(|phrase| assert_eq!(model.count(phrase).unwrap(), corpus.count(phrase)));
        }
        for sentence in joined.chunks(rng.usize(1..k + 9)) {
            let quality = model.quality(sentence).unwrap();
            assert_eq!(quality.count, corpus.quality(sentence));
            let first = sentence
                .windows(quality.weakest.len())
                .position(|run| corpus.count(run) == quality.count);
            assert_eq!(Some(quality.weakest.start), first);
        }
        for _ in 0..10 {
            let query = Query::random(rng, &corpus, 1);
            let (used, is_anchored) = corpus.used(&query);
            let counted = corpus
                .tokens
                .iter()
                .map(|&token| (token, corpus.follows(&used, is_anchored, token)));
            let mut expected: Vec<_> = counted.filter(|&(_, count)| count > 0).collect();
            expected.sort_by_key(|&(token, count)| (Reverse(count), token));
            assert_eq!(
                query.prompt(&model).followers().collect::<Vec<_>>(),
                expected
            );
            assert_eq!(query.prompt(&model).used(), used.len());
            let ends = |document: &&Vec<u32>| {
                if is_anchored {
                    **document == used
                } else {
                    document.ends_with(&used)
                }
            };
            let endings = corpus
                .documents
                .iter()
                .filter(ends)
                .filter(|_| !used.is_empty());
            assert_eq!(query.prompt(&model).endings(), endings.count() as u64);
        }
    }
}

#[test]
fn overlaps_and_the_most_frequent_phrases_agree_with_plain_counting() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (k, tokens) = (
            [1, 2, 4, 12, 40][rng.usize(..5)],
            [1, 3, 9, 600][rng.usize(..4)],
        );
        let corpus = Corpus::random(rng, k, tokens, 90);
        let (model, mut joined) = (corpus.model(), corpus.documents.concat());
        (0..joined.len() / 9)
            .for_each(|at| joined[at * 9] = [77, joined[at], joined[at * 9]][rng.usize(..3)]);
        let texts = Vec::from_iter(joined.chunks(rng.usize(1..60)));
        let overlap = |text: &&[u32]| {
            let longest = |start: usize| {
                (1..=(text.len() - start).min(k + 1))
                    .rfind(|&len| corpus.count(&text[start..][..len]) > 0)
            };
            Vec::from_iter((0..text.len()).map(|start| longest(start).unwrap_or(0)))
        };
        let expected = Vec::from_iter(texts.iter().map(overlap));
        assert_eq!(
            Vec::from_iter(texts.iter().map(|&text| model.overlap(text))),
            expected
        );
        assert_eq!(model.overlap_each(&texts), expected);
        let qualities = texts.iter().map(|&text| model.quality(text).unwrap());
        assert_eq!(
            model.quality_each(&texts).unwrap(),
            Vec::from_iter(qualities)
        );

        let (len, most) = (rng.usize(1..=k + 1), [0, 1, 4, usize::MAX][rng.usize(..4)]);
        let phrases = corpus
            .documents
            .iter()
            .flat_map(|document| document.windows(len));
        let sorted = std::collections::BTreeSet::from_iter(
            phrases.map(|phrase| (Reverse(corpus.count(phrase)), phrase)),
        );
        let expected = sorted
            .into_iter()
            .take(most)
            .map(|(count, phrase)| (phrase.to_vec(), count.0));
        assert_eq!(
            model.most_frequent(len, most).unwrap(),
            Vec::from_iter(expected)
        );
        assert!(model.most_frequent(k + 2, 1).is_err() && model.quality_each(&[[0; 0]]).is_err());
    }
}

#[test]
fn words_are_any_strings() {
    let rng = &mut Rng::with_seed(1);
    let word = |_| {
        (0..rng.usize(..15))
            .map(|_| ['a', 'a', 'a', '\0', 'é'][rng.usize(..5)])
            .collect()
    };
    let words: Vec<String> = (0..4000).map(word).collect();
    let trained = WordModel::train(1, [&words]).unwrap();
    assert!(trained.tokens().is_sorted_by(|a, b| a < b));
    for model in [
        trained
            .merge(&WordModel::train(1, [[""; 0]]).unwrap())
            .unwrap(),
        trained,
    ] {
        for word in words.iter().map(String::as_str).chain(["b"]) {
            assert_eq!(
                model.count([word]).unwrap(),
                words.iter().filter(|w| *w == word).count() as u64
            );
        }
    }
}

#[test]
fn a_table_without_padding_counts_the_rows_that_begin_with_a_phrase() {
    let mut trainer = Trainer::new(2).unwrap();
    for (run, count) in [
        ([1, 2, 3], 1 << 40),
        ([2, 3, 4], 5),
        ([1, 2, 3], 1),
        ([1, 5, 5], 2),
        ([9, 9, 9], 0),
    ] {
        trainer.add_run(run.map(Some), count).unwrap();
    }
    trainer.add_document([1, 2]);
    let model = trainer.finish().unwrap();
    assert_eq!(
        [&[1][..], &[1, 2], &[2], &[4]].map(|p| model.count(p).unwrap()),
        [(1 << 40) + 4, (1 << 40) + 2, 6, 0]
    );
    assert!(model.tokens().eq(1..=5));
}

#[test]
fn bad_arguments_are_errors() {
    assert!(matches!(
        Trainer::new(0),
        Err(Error::ContextLength { k: 0 })
    ));
    assert!(matches!(
        Trainer::new(MAX_K + 1),
        Err(Error::ContextLength { .. })
    ));
    let model = Model::train(MAX_K, [[u32::MAX, 0]]).unwrap();
    assert_eq!(model.count([u32::MAX, 0]).unwrap(), 1);
    assert!(matches!(
        model.count([0; 0]),
        Err(Error::PhraseLength { tokens: 0, .. })
    ));
    assert!(matches!(
        model.count([0; MAX_K + 2]),
        Err(Error::PhraseLength { .. })
    ));
    assert!(model.quality([0; 0]).is_err());

    let mut trainer = Trainer::new(2).unwrap();
    assert!(matches!(
        trainer.add_run([Some(1)], 1),
        Err(Error::RunLength {
            tokens: 1,
            expected: 3
        })
    ));
    assert!(matches!(
        trainer.add_run([Some(1), None, Some(1)], 1),
        Err(Error::MisplacedPadding { place: 1 })
    ));
    assert!(matches!(
        trainer.add_run([None::<u32>; 3], 1),
        Err(Error::MisplacedPadding { .. })
    ));
    (0..2).for_each(|token| trainer.add_run([Some(token); 3], u64::MAX).unwrap());
    assert!(matches!(trainer.finish(), Err(Error::CountOverflow)));
}
