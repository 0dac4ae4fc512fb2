//! Batches give what single calls give.

use fastrand::Rng;
use kgram_model::{Constraints, Continuation, Error, Model, Prompt, WordModel};

use crate::plain::{Corpus, Query};

/// A word for each id. The words are of many lengths, and not all ASCII.
fn spelt(ids: &[u32]) -> Vec<String> {
    let spell = |&id: &u32| format!("{id:é<width$}", width = id as usize % 9);
    ids.iter().map(spell).collect()
}

fn word_model(corpus: &Corpus) -> WordModel {
    let documents = corpus.documents.iter().map(|ids| spelt(ids));
    WordModel::train(corpus.k, documents).unwrap()
}

/// Phrases of which half are whole runs. Most occur, but some cross from one document into the next
/// or have a token that the corpus lacks.
fn random_phrases(rng: &mut Rng, corpus: &Corpus, phrases: usize) -> Vec<Vec<u32>> {
    let k = corpus.k;
    let mut text = corpus.documents.concat();
    text.extend(vec![77; k + 1]);
    text.rotate_left(1);

    let mut found = Vec::new();
    for _ in 0..phrases {
        let len = if rng.bool() { k + 1 } else { rng.usize(1..=k) };
        let start = rng.usize(..=text.len() - len);
        found.push(text[start..start + len].to_vec());
    }
    found
}

#[test]
fn phrases_are_counted_as_the_documents_have_them() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let k = [1, 2, 5, 12, 30][rng.usize(..5)];
        let tokens = [2, 9, 700][rng.usize(..3)];
        let corpus = Corpus::random(rng, k, tokens, 400);
        let batch_len = [0, 1, 17, 300, 6000][seed as usize % 5];
        let phrases = random_phrases(rng, &corpus, batch_len);

        let expected: Vec<u64> = phrases.iter().map(|ids| corpus.count(ids)).collect();
        assert_eq!(corpus.model().count_each(&phrases).unwrap(), expected);
        let words: Vec<_> = phrases.iter().map(|ids| spelt(ids)).collect();
        assert_eq!(word_model(&corpus).count_each(&words).unwrap(), expected);
    }
}

/// A corpus and a batch of queries, which is empty, tiny, or long enough for threads.
fn corpus_and_queries(seed: u64) -> (Corpus, Vec<Query>) {
    let rng = &mut Rng::with_seed(seed);
    let k = rng.usize(1..5);
    let corpus = Corpus::random(rng, k, 4, 120);
    let batch_len = [0, 3, 1500][seed as usize % 3];
    let queries = (0..batch_len)
        .map(|_| Query::random(rng, &corpus, 6))
        .collect();
    (corpus, queries)
}

fn tokens_and_quality(text: Continuation<Model>) -> (Vec<u32>, u64) {
    (text.tokens().collect(), text.quality())
}

#[test]
fn prompts_are_continued_as_they_are_alone() {
    let mut answered = 0;
    for seed in 0..30 {
        let (corpus, queries) = corpus_and_queries(seed);
        let model = corpus.model();
        let prompts: Vec<_> = queries.iter().map(|query| &query.prompt).collect();
        let wanted = queries.iter().map(Query::constraints);
        let requests: Vec<_> = model
            .prompt_each(&prompts)
            .into_iter()
            .zip(wanted)
            .collect();
        let answers = Prompt::best_each(&requests).unwrap();
        assert_eq!(answers.len(), queries.len());

        // This model shares no index with the one that answered the batch.
        let alone = corpus.model();
        for (query, answer) in queries.iter().zip(answers) {
            let prompt = alone.prompt(&query.prompt);
            let expected = prompt.best(&query.constraints()).unwrap();
            answered += usize::from(expected.is_some());
            assert_eq!(
                answer.map(tokens_and_quality),
                expected.map(tokens_and_quality),
                "{query:?}"
            );
        }
    }
    assert!(answered > 5000, "{answered}");
}

#[test]
fn prompts_of_words_are_found_as_they_are_alone() {
    let mut followed = 0;
    for seed in 0..30 {
        let (corpus, queries) = corpus_and_queries(seed);
        let model = word_model(&corpus);
        let alone = word_model(&corpus);
        let prompts: Vec<_> = queries.iter().map(|query| spelt(&query.prompt)).collect();
        let batch = model.prompt_each(&prompts);
        assert_eq!(batch.len(), prompts.len());

        for (words, found) in prompts.iter().zip(batch) {
            let expected = alone.prompt(words);
            followed += usize::from(expected.followers().len() > 0);
            assert_eq!(found.used(), expected.used(), "{words:?}");
            assert!(found.followers().eq(expected.followers()), "{words:?}");

            // The options look the prompt up again, so they show that it has kept its tokens.
            let [found, expected] = [found, expected].map(|prompt| prompt.at_start().back_off());
            assert!(found.followers().eq(expected.followers()), "{words:?}");
        }
    }
    assert!(followed > 5000, "{followed}");
}

#[test]
fn a_bad_query_fails_its_batch() {
    let model = Model::train(1, [[1, 2]]).unwrap();
    let error = model.count_each(&[&[1][..], &[1, 2, 3]]).unwrap_err();
    assert!(matches!(
        error,
        Error::PhraseLength {
            tokens: 3,
            longest: 2
        }
    ));

    // Of two bad requests, the first is the one that is reported.
    let lengths = [1, 200_000_000, 300_000_000];
    let requests = lengths.map(|len| (model.start(), Constraints::length(len)));
    let error = Prompt::best_each(&requests).unwrap_err();
    assert!(matches!(
        error,
        Error::TooLong {
            length: 200_000_000,
            limit: 100_000_000
        }
    ));
}

#[test]
fn the_index_of_runs_is_built_only_once_lookups_have_paid_for_it() {
    let model = Model::train(1, std::iter::once(0..50_000)).unwrap();
    let without_index = model.memory_usage();
    assert_eq!(model.count([7, 8]).unwrap(), 1);
    assert_eq!(model.memory_usage(), without_index);

    for id in 1..50_000 {
        assert_eq!(model.count([id - 1, id]).unwrap(), 1);
    }
    assert!(model.memory_usage() > without_index);
}
