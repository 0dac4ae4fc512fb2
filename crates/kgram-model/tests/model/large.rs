//! Models large enough for threads, prefetching and counting in the cache.

use std::collections::HashMap;

use fastrand::Rng;
use kgram_model::{Constraints, Model, Trainer, WordModel};

use crate::plain::Corpus;

/// Two documents in which some passages are repeated.
fn corpus(rng: &mut Rng, k: usize, tokens: u32) -> Corpus {
    let mut document = |_| {
        let mut text: Vec<u32> = Vec::new();
        while text.len() < 40_000 {
            text.extend((0..30).map(|_| rng.u32(..tokens)));
            let start = rng.usize(..text.len().min(2000) - 20);
            text.extend_from_within(start..start + rng.usize(..20));
        }
        text
    };
    Corpus::new(k, [0, 1].map(&mut document).into())
}

/// The same runs, each `factor` times as often.
fn scaled(model: &Model, factor: u64) -> Model {
    let mut trainer = Trainer::new(model.k()).unwrap();
    model.runs().for_each(|(run, count)| trainer.add_run(run, count * factor).unwrap());
    trainer.finish().unwrap()
}

/// The best quality of each number of new tokens up to `longest`, by relaxing step by step.
fn qualities<'c>(followers: &Followers<'c>, prompt: &'c [u32], longest: usize) -> Vec<u64> {
    let mut reached = HashMap::from([(prompt, u64::MAX)]);
    let step = |_| {
        for (context, quality) in std::mem::take(&mut reached) {
            for (&next, &count) in followers.get(context).into_iter().flatten() {
                let best = reached.entry(next).or_insert(0);
                *best = quality.min(count).max(*best);
            }
        }
        reached.values().copied().max().unwrap_or(0)
    };
    (0..longest).map(step).collect()
}

/// The contexts that come after each context, with the count of the run between them.
type Followers<'c> = HashMap<&'c [u32], HashMap<&'c [u32], u64>>;

#[test]
fn counts_agree_with_the_documents() {
    for (k, tokens) in
        [(1, 1), (2, 3), (40, 1), (2, 40), (2, 5000), (6, 5000), (11, 5000), (25, 5000)]
    {
        let corpus = corpus(&mut Rng::with_seed(3), k, tokens);
        let model = corpus.model();
        for run in corpus.documents.concat().windows(k + 1) {
            assert_eq!(model.count(run).unwrap(), corpus.count(run));
        }
    }
}

#[test]
fn best_texts_agree_with_relaxing_step_by_step() {
    for (k, tokens) in [(2, 400), (7, 3), (5, 5000)] {
        let rng = &mut Rng::with_seed(4);
        let corpus = corpus(rng, k, tokens);
        let mut followers = Followers::new();
        for run in corpus.documents.iter().flat_map(|document| document.windows(k + 1)) {
            *followers.entry(&run[..k]).or_default().entry(&run[1..]).or_default() += 1;
        }
        // The greater counts pass what a `u16` holds, and the lesser do not.
        let models = [(corpus.model(), 1), (scaled(&corpus.model(), 13_107), 13_107)];
        for _ in 0..300 {
            let start = if rng.bool() { rng.usize(..2000) } else { rng.usize(39_000..39_990) };
            let prompt = &corpus.documents[0][start..][..k];
            let (shortest, qualities) = (rng.usize(1..=6), qualities(&followers, prompt, 6));
            let lengths = shortest..=rng.usize(shortest..=6);
            let expected = lengths.clone().map(|len| (qualities[len - 1], len)).max().unwrap();
            for (model, factor) in &models {
                let best = model.prompt(prompt).best(&Constraints::lengths(lengths.clone()));
                let best = best.unwrap().unwrap();
                let text: Vec<u32> = prompt.iter().copied().chain(best.tokens()).collect();
                assert_eq!((corpus.quality(&text), best.tokens().len()), expected);
                assert_eq!(best.quality(), expected.0 * factor);
            }
        }
    }
}

#[test]
fn many_words_short_and_long_are_told_apart() {
    let rng = &mut Rng::with_seed(5);
    let word = |_| format!("{:é<1$}", rng.u32(..20_000), rng.usize(4..12));
    let words: Vec<String> = (0..80_000).map(word).collect();
    let mut counts = HashMap::new();
    words.windows(2).for_each(|run| *counts.entry(run).or_insert(0) += 1);

    let model = WordModel::train(1, [&words]).unwrap();
    assert!(model.tokens().is_sorted_by(|a, b| a < b));
    counts.iter().for_each(|(&run, &count)| assert_eq!(model.count(run).unwrap(), count));
    assert_eq!(model.quality(&words).unwrap().count, 1);
    assert_eq!(model.count(["é"]).unwrap(), 0);
}

/// An index is built under a lock, and would never be done if it needed the threads that wait there.
#[cfg(feature = "parallel")]
#[test]
fn first_queries_may_come_from_inside_and_outside_the_pool_at_once() {
    let corpus = corpus(&mut Rng::with_seed(6), 3, 5000);
    for _ in 0..10 {
        let model = corpus.model();
        let ask = || {
            let runs = corpus.documents[0].windows(4).take(5000);
            for run in runs {
                assert!(model.prompt(&run[..3]).best(&Constraints::length(1)).unwrap().is_some());
                assert_eq!(model.count(run).unwrap(), corpus.count(run));
            }
            model.start().sampler(&Constraints::lengths(1..9).finish()).unwrap();
        };
        rayon::in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| ask());
            ask();
        });
    }
}
