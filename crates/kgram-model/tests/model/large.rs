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
    model
        .runs()
        .for_each(|(run, count)| trainer.add_run(run, count * factor).unwrap());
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
    for (k, tokens) in [
        (1, 1),
        (2, 3),
        (40, 1),
        (2, 40),
        (2, 5000),
        (6, 5000),
        (11, 5000),
        (25, 5000),
    ] {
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
        for run in corpus
            .documents
            .iter()
            .flat_map(|document| document.windows(k + 1))
        {
            *followers
                .entry(&run[..k])
                .or_default()
                .entry(&run[1..])
                .or_default() += 1;
        }
        // The greater counts pass what a `u16` holds, and the lesser do not.
        let models = [
            (corpus.model(), 1),
            (scaled(&corpus.model(), 13_107), 13_107),
        ];
        for _ in 0..300 {
            let start = if rng.bool() {
                rng.usize(..2000)
            } else {
                rng.usize(39_000..39_990)
            };
            let prompt = &corpus.documents[0][start..][..k];
            let (shortest, qualities) = (rng.usize(1..=6), qualities(&followers, prompt, 6));
            let lengths = shortest..=rng.usize(shortest..=6);
            let expected = lengths
                .clone()
                .map(|len| (qualities[len - 1], len))
                .max()
                .unwrap();
            for (model, factor) in &models {
                let best = model
                    .prompt(prompt)
                    .best(&Constraints::lengths(lengths.clone()));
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
    words
        .windows(2)
        .for_each(|run| *counts.entry(run).or_insert(0) += 1);

    let model = WordModel::train(1, [&words]).unwrap();
    assert!(model.tokens().is_sorted_by(|a, b| a < b));
    counts
        .iter()
        .for_each(|(&run, &count)| assert_eq!(model.count(run).unwrap(), count));
    assert_eq!(model.quality(&words).unwrap().count, 1);
    assert_eq!(model.count(["é"]).unwrap(), 0);
}

/// An index is built under a lock, and would never be done if it needed the threads that wait there.
#[cfg(feature = "parallel")]
#[test]
fn first_queries_may_come_from_inside_and_outside_the_pool_at_once() {
    let corpus = corpus(&mut Rng::with_seed(6), 3, 5000);
    for round in 0..10 {
        let model = corpus.model();
        let ask = || {
            if round % 2 == 1 {
                model.prepare();
            }
            let runs = corpus.documents[0].windows(4).take(5000);
            for run in runs {
                assert!(
                    model
                        .prompt(&run[..3])
                        .best(&Constraints::length(1))
                        .unwrap()
                        .is_some()
                );
                assert_eq!(model.count(run).unwrap(), corpus.count(run));
            }
            model
                .start()
                .sampler(&Constraints::lengths(1..9).finish())
                .unwrap();
        };
        rayon::in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| ask());
            ask();
        });
    }
}

/// Nearly every count is a floor of its own, so most floors keep no walks.
#[test]
fn a_table_of_distinct_counts_agrees_with_relaxing_step_by_step() {
    let rng = &mut Rng::with_seed(7);
    let ids = Vec::from_iter(0..2500);
    let (mut followers, mut trainer) = (Followers::new(), Trainer::new(1).unwrap());
    for _ in 0..5000 {
        let (run, count) = ([rng.usize(..2500), rng.usize(..2500)], rng.u64(1..1 << 30));
        trainer.add_run(run.map(|id| Some(ids[id])), count).unwrap();
        let [from, to] = run.map(|id| &ids[id..=id]);
        *followers.entry(from).or_default().entry(to).or_default() += count;
    }
    let model = trainer.finish().unwrap();
    let of_each = Vec::from_iter(ids.chunks(1).map(|prompt| qualities(&followers, prompt, 7)));
    let check = |prompt: &[u32], qualities: &[u64], lengths: std::ops::RangeInclusive<usize>| {
        let expected = lengths.clone().map(|len| (qualities[len - 1], len)).max();
        let best = model
            .prompt(prompt)
            .best(&Constraints::lengths(lengths))
            .unwrap();
        let found = best.map(|best| {
            let text = Vec::from_iter(prompt.iter().copied().chain(best.tokens()));
            assert_eq!(model.quality(text).unwrap().count, best.quality());
            (best.quality(), best.tokens().len())
        });
        assert_eq!(found, expected.filter(|&(quality, _)| quality > 0));
    };
    for (prompt, qualities) in ids.chunks(1).zip(&of_each) {
        let shortest = rng.usize(1..=7);
        check(prompt, qualities, shortest..=rng.usize(shortest..=7));
    }
    // The empty prompt spends its first token on the opening.
    let of_any = (0..7).map(|len| {
        of_each
            .iter()
            .map(|qualities| qualities[len])
            .max()
            .unwrap()
    });
    let of_any = Vec::from_iter([0].into_iter().chain(of_any));
    (2..=8).for_each(|shortest| check(&[], &of_any, shortest..=8));
}

fn ask_everything(model: &Model, corpus: &Corpus) {
    for run in corpus.documents[0].windows(3).take(4000) {
        assert!(
            model
                .prompt(&run[..2])
                .best(&Constraints::length(4))
                .unwrap()
                .is_some()
        );
        assert_eq!(model.count(run).unwrap(), corpus.count(run));
    }
    model
        .start()
        .sampler(&Constraints::lengths(1..9).finish())
        .unwrap();
}

#[test]
fn racing_threads_keep_just_what_one_would_and_preparing_leaves_nothing_to_build() {
    let corpus = corpus(&mut Rng::with_seed(8), 2, 300);
    let [alone, raced, prepared] = [(); 3].map(|()| corpus.model());
    let fresh = alone.memory_usage();
    ask_everything(&alone, &corpus);
    std::thread::scope(|scope| {
        (0..16).for_each(|_| _ = scope.spawn(|| ask_everything(&raced, &corpus)))
    });
    assert_eq!(raced.memory_usage(), alone.memory_usage());

    prepared.prepare();
    let full = prepared.memory_usage();
    ask_everything(&prepared, &corpus);
    assert_eq!(prepared.memory_usage(), full);
    assert!(
        12 * alone.runs().len() < fresh
            && 3 * fresh < alone.memory_usage()
            && alone.memory_usage() <= full
    );
}

#[test]
fn all_tokens_follow_the_empty_prompt_by_falling_count() {
    let corpus = corpus(&mut Rng::with_seed(9), 1, 3000);
    let mut expected = Vec::from_iter(corpus.tokens.iter().map(|&id| (id, corpus.count(&[id]))));
    expected.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let model = corpus.model();
    assert_eq!(model.prompt([0; 0]).followers().len(), expected.len());
    assert_eq!(Vec::from_iter(model.prompt([0; 0]).followers()), expected);
}
