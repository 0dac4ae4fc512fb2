//! Batches give what single calls give.

use fastrand::Rng;
use kgram_model::{Constraints, Continuation, Error, Model, Prompt, Vocabulary, WordModel};

use crate::plain::{Corpus, Query};

fn spelt(ids: &[u32]) -> Vec<String> {
    ids.iter()
        .map(|id| format!("{id:é<0$}", *id as usize % 9))
        .collect()
}

fn described<M: Vocabulary>(answer: Option<Continuation<M>>) -> String {
    format!("{answer:?}")
}

#[test]
fn phrases_are_counted_as_the_documents_have_them() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (k, tokens) = (
            [1, 2, 5, 12, 30][rng.usize(..5)],
            [2, 9, 700][rng.usize(..3)],
        );
        let corpus = Corpus::random(rng, k, tokens, 400);
        let mut joined = [corpus.documents.concat(), vec![77; k + 1]].concat();
        let words = WordModel::train(k, corpus.documents.iter().map(|ids| spelt(ids))).unwrap();
        joined.rotate_left(1);
        let phrase = |_| {
            let len = if rng.bool() { k + 1 } else { rng.usize(1..=k) };
            &joined[rng.usize(..=joined.len() - len)..][..len]
        };
        let phrases = Vec::from_iter((0..[0, 1, 17, 300, 6000][seed as usize % 5]).map(phrase));
        let expected = Vec::from_iter(phrases.iter().map(|phrase| corpus.count(phrase)));
        assert_eq!(corpus.model().count_each(&phrases).unwrap(), expected);
        let phrases = Vec::from_iter(phrases.iter().map(|ids| spelt(ids)));
        assert_eq!(words.count_each(&phrases).unwrap(), expected);
    }
}

#[test]
fn prompts_are_continued_as_they_are_alone() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let k = rng.usize(1..5);
        let corpus = Corpus::random(rng, k, 4, 120);
        let (model, len) = (corpus.model(), [0, 3, 1500][seed as usize % 3]);
        let queries = Vec::from_iter((0..len).map(|_| Query::random(rng, &corpus, 6)));
        let prompts = Vec::from_iter(queries.iter().map(|query| &query.prompt));
        let wanted = queries.iter().map(Query::constraints);
        let requests = Vec::from_iter(model.prompt_each(&prompts).into_iter().zip(wanted));
        let alone = corpus.model();
        let expected = queries
            .iter()
            .map(|q| alone.prompt(&q.prompt).best(&q.constraints()).unwrap());
        let found = Prompt::best_each(&requests).unwrap();
        assert!(found.into_iter().map(described).eq(expected.map(described)));

        let words = WordModel::train(k, corpus.documents.iter().map(|ids| spelt(ids))).unwrap();
        let prompts = Vec::from_iter(prompts.iter().map(|ids| spelt(ids)));
        let followers =
            |prompt: Prompt<WordModel>| format!("{:?}", Vec::from_iter(prompt.followers()));
        let expected = prompts.iter().map(|prompt| followers(words.prompt(prompt)));
        assert!(
            words
                .prompt_each(&prompts)
                .into_iter()
                .map(followers)
                .eq(expected)
        );
    }
}

#[test]
fn a_bad_query_fails_its_batch() {
    let model = Model::train(1, [[1, 2]]).unwrap();
    let counted = model.count_each(&[&[1][..], &[1, 2, 3]]);
    assert!(matches!(
        counted,
        Err(Error::PhraseLength {
            tokens: 3,
            longest: 2
        })
    ));
    let requests = [1, usize::MAX].map(|len| (model.start(), Constraints::length(len)));
    assert!(matches!(
        Prompt::best_each(&requests),
        Err(Error::TooLong { .. })
    ));
}

#[test]
fn the_index_of_runs_is_built_only_once_lookups_have_paid_for_it() {
    let model = kgram_model::Model::train(1, [Vec::from_iter(0..50_000)]).unwrap();
    let fresh = model.memory_usage();
    assert_eq!(
        (model.count([7, 8]).unwrap(), model.memory_usage()),
        (1, fresh)
    );
    assert!((1..50_000).all(|id| model.count([id - 1, id]).unwrap() == 1));
    assert!(model.memory_usage() > fresh);
}
