//! Models that are large enough for threads, for several slabs, and for counting by hashing.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use fastrand::Rng;
use kgram_model::{Constraints, Model, Trainer, WordModel};

use crate::plain::Corpus;

const DOCUMENT_LEN: usize = 40_000;

/// The passages that a document repeats begin among its first so many tokens.
const REPEATED_PART: usize = 2000;

/// Random tokens, between which passages from the document's start come again.
fn document(rng: &mut Rng, tokens: u32) -> Vec<u32> {
    let mut text: Vec<u32> = Vec::new();
    while text.len() < DOCUMENT_LEN {
        text.extend((0..30).map(|_| rng.u32(..tokens)));
        let start = rng.usize(..text.len().min(REPEATED_PART) - 20);
        let end = start + rng.usize(..20);
        text.extend_from_within(start..end);
    }
    text
}

fn corpus(rng: &mut Rng, k: usize, tokens: u32) -> Corpus {
    Corpus::new(k, vec![document(rng, tokens), document(rng, tokens)])
}

/// The same runs, each `factor` times as often.
fn scaled(model: &Model, factor: u64) -> Model {
    let mut trainer = Trainer::new(model.k()).unwrap();
    for (run, count) in model.runs() {
        trainer.add_run(run, count * factor).unwrap();
    }
    trainer.finish().unwrap()
}

/// The quality of a text, and its number of new tokens. The greater is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    quality: u64,
    len: usize,
}

/// The textbook way to the best text, which is fast enough for short texts of a large model.
#[derive(Default)]
struct PlainGraph<'c> {
    /// The contexts that come after each context, with the count of the run between them.
    edges: HashMap<&'c [u32], HashMap<&'c [u32], u64>>,
}

impl<'c> PlainGraph<'c> {
    fn of(corpus: &'c Corpus) -> Self {
        let mut graph = Self::default();
        for document in &corpus.documents {
            for run in document.windows(corpus.k + 1) {
                graph.add(run, 1);
            }
        }
        graph
    }

    fn add(&mut self, run: &'c [u32], count: u64) {
        let from = &run[..run.len() - 1];
        let to = &run[1..];
        *self.edges.entry(from).or_default().entry(to).or_default() += count;
    }

    /// For each number of new tokens up to `longest`, the best quality after a context, or 0 if
    /// there is no such text. The entry for no new tokens is not used.
    fn qualities(&self, context: &'c [u32], longest: usize) -> Vec<u64> {
        let mut qualities = vec![0];
        // The contexts that the steps so far reach, each with the best quality of a way there.
        let mut reached = HashMap::from([(context, u64::MAX)]);
        for _ in 0..longest {
            let mut reached_next = HashMap::new();
            for (from, quality) in reached {
                for (&to, &count) in self.edges.get(from).into_iter().flatten() {
                    let best = reached_next.entry(to).or_insert(0);
                    *best = quality.min(count).max(*best);
                }
            }
            reached = reached_next;
            qualities.push(reached.values().copied().max().unwrap_or(0));
        }
        qualities
    }
}

/// The merit of the best text of these lengths, given the best quality of each length.
fn best_merit(qualities: &[u64], lengths: RangeInclusive<usize>) -> Option<Merit> {
    lengths
        .map(|len| Merit {
            quality: qualities[len],
            len,
        })
        .filter(|merit| merit.quality > 0)
        .max()
}

/// The merit of the model's best text. Checks that the text has the quality that it claims.
fn found_merit(model: &Model, prompt: &[u32], lengths: RangeInclusive<usize>) -> Option<Merit> {
    let wanted = Constraints::lengths(lengths);
    let best = model.prompt(prompt).best(&wanted).unwrap()?;
    let text = prompt.iter().copied().chain(best.tokens());
    assert_eq!(model.quality(text).unwrap().count, best.quality());
    Some(Merit {
        quality: best.quality(),
        len: best.tokens().len(),
    })
}

fn random_lengths(rng: &mut Rng, longest: usize) -> RangeInclusive<usize> {
    let shortest = rng.usize(1..=longest);
    shortest..=rng.usize(shortest..=longest)
}

#[test]
fn counts_agree_with_the_documents() {
    // The first three are counted by hashing. The last five have keys of 1, 2, 3, 4 and 7 limbs.
    for (k, tokens) in [
        (1, 1),
        (2, 3),
        (40, 1),
        (2, 40),
        (2, 5000),
        (6, 5000),
        (11, 5000),
        (14, 5000),
        (25, 5000),
    ] {
        let corpus = corpus(&mut Rng::with_seed(3), k, tokens);
        let model = corpus.model();
        let joined = corpus.documents.concat();
        // With the right total, no row can be there besides those that are counted below.
        assert_eq!(model.total_tokens(), joined.len() as u64);

        let runs: Vec<&[u32]> = joined.windows(k + 1).collect();
        let expected: Vec<u64> = runs.iter().map(|run| corpus.count(run)).collect();
        for (&run, &count) in runs.iter().zip(&expected) {
            assert_eq!(model.count(run).unwrap(), count);
        }
        // A batch builds the index on all threads, whereas single queries build it on one.
        assert_eq!(corpus.model().count_each(&runs).unwrap(), expected);
    }
}

#[test]
fn best_texts_agree_with_relaxing_step_by_step() {
    // Five times this is the most that a `u16` holds, so some of the scaled counts fit and some do
    // not.
    const FACTOR: u64 = 13_107;

    for (k, tokens) in [(2, 400), (7, 3), (5, 5000)] {
        let rng = &mut Rng::with_seed(4);
        let corpus = corpus(rng, k, tokens);
        let graph = PlainGraph::of(&corpus);
        let model = corpus.model();
        let scaled_model = scaled(&model, FACTOR);

        for _ in 0..300 {
            // Runs in the repeated part are frequent, and those near the end are mostly unique.
            let start = if rng.bool() {
                rng.usize(..REPEATED_PART)
            } else {
                rng.usize(DOCUMENT_LEN - 1000..DOCUMENT_LEN - 20)
            };
            let prompt = &corpus.documents[0][start..start + k];
            let lengths = random_lengths(rng, 6);

            let mut expected = best_merit(&graph.qualities(prompt, 6), lengths.clone()).unwrap();
            assert_eq!(found_merit(&model, prompt, lengths.clone()), Some(expected));
            expected.quality *= FACTOR;
            assert_eq!(found_merit(&scaled_model, prompt, lengths), Some(expected));
        }
    }
}

/// Nearly every count is a floor of its own, so most floors keep no table of their longest walks.
#[test]
fn a_table_of_distinct_counts_agrees_with_relaxing_step_by_step() {
    const IDS: u32 = 2500;
    const LONGEST: usize = 7;

    let rng = &mut Rng::with_seed(7);
    let runs: Vec<[u32; 2]> = (0..5000)
        .map(|_| [rng.u32(..IDS), rng.u32(..IDS)])
        .collect();
    let prompts: Vec<[u32; 1]> = (0..IDS).map(|id| [id]).collect();
    let mut graph = PlainGraph::default();
    let mut trainer = Trainer::new(1).unwrap();
    for run in &runs {
        let count = rng.u64(1..1 << 30);
        trainer.add_run(run.map(Some), count).unwrap();
        graph.add(run, count);
    }
    let model = trainer.finish().unwrap();

    let mut qualities_from_nothing = [0; LONGEST + 2];
    for prompt in &prompts {
        let qualities = graph.qualities(prompt, LONGEST);
        let lengths = random_lengths(rng, LONGEST);
        let expected = best_merit(&qualities, lengths.clone());
        assert_eq!(found_merit(&model, prompt, lengths), expected);

        // The empty prompt can begin with this prompt's token, and so have a text of one token
        // more.
        for (len, &quality) in qualities.iter().enumerate() {
            let best = &mut qualities_from_nothing[len + 1];
            *best = quality.max(*best);
        }
    }

    for shortest in 2..=LONGEST + 1 {
        let lengths = shortest..=LONGEST + 1;
        let expected = best_merit(&qualities_from_nothing, lengths.clone());
        assert_eq!(found_merit(&model, &[], lengths), expected);
    }
}

#[test]
fn many_words_short_and_long_are_told_apart() {
    let rng = &mut Rng::with_seed(5);
    let mut words = Vec::new();
    for _ in 0..80_000 {
        let number = rng.u32(..20_000);
        let letters = rng.usize(4..12);
        words.push(format!("{number:é<letters$}"));
    }
    let mut counts = HashMap::new();
    for run in words.windows(2) {
        *counts.entry(run).or_insert(0) += 1;
    }
    let mut distinct = words.clone();
    distinct.sort();
    distinct.dedup();

    let model = WordModel::train(1, [&words]).unwrap();
    assert_eq!(model.tokens().collect::<Vec<_>>(), distinct);
    for (run, count) in counts {
        assert_eq!(model.count(run).unwrap(), count);
    }
    assert_eq!(model.quality(&words).unwrap().count, 1);
    assert_eq!(model.count(["é"]).unwrap(), 0);
}

/// Asks enough of each kind of query for the model to build its indexes, and checks the answers.
fn ask_everything(model: &Model, corpus: &Corpus) {
    let k = corpus.k;
    let four_tokens = Constraints::length(4);
    for run in corpus.documents[0].windows(k + 1).take(4000) {
        assert_eq!(model.count(run).unwrap(), corpus.count(run));

        let prompt = &run[..k];
        let best = model.prompt(prompt).best(&four_tokens).unwrap().unwrap();
        let text: Vec<u32> = prompt.iter().copied().chain(best.tokens()).collect();
        assert_eq!(text.len(), k + 4);
        assert_eq!(corpus.quality(&text), best.quality());
    }

    // Whether so short a walk leads from a document's start to an end depends on the corpus.
    let short_document = Constraints::lengths(1..9).finish();
    let sampler = model.start().sampler(&short_document).unwrap();
    let best = model.start().best(&short_document).unwrap();
    assert_eq!(sampler.is_some(), best.is_some());
    if let Some(sampler) = sampler {
        let text: Vec<u32> = sampler.sample(1).tokens().collect();
        let last_context = &text[text.len() - k..];
        let documents = &corpus.documents;
        assert!(corpus.quality(&text) > 0);
        assert!(documents.iter().any(|whole| whole.starts_with(&text[..k])));
        assert!(documents.iter().any(|whole| whole.ends_with(last_context)));
    }
}

/// An index is built under a lock, and would never be done if it needed the threads that wait
/// there.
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
            ask_everything(&model, &corpus);
        };
        rayon::in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| ask());
            ask();
        });
    }
}

#[test]
fn racing_threads_keep_just_the_indexes_that_one_would() {
    let corpus = corpus(&mut Rng::with_seed(8), 2, 300);
    let alone = corpus.model();
    ask_everything(&alone, &corpus);

    let raced = corpus.model();
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| ask_everything(&raced, &corpus));
        }
    });
    assert_eq!(raced.memory_usage(), alone.memory_usage());
}

#[test]
fn queries_build_indexes_unless_preparing_has() {
    let corpus = corpus(&mut Rng::with_seed(8), 2, 300);
    let asked = corpus.model();

    // A row has a key of 8 bytes and a total of 4, and little else is there at first.
    let fresh_bytes = asked.memory_usage();
    let rows = asked.runs().len();
    assert!((12 * rows..13 * rows).contains(&fresh_bytes));

    ask_everything(&asked, &corpus);
    assert!(asked.memory_usage() > 3 * fresh_bytes);

    let prepared = corpus.model();
    prepared.prepare();
    let prepared_bytes = prepared.memory_usage();
    assert!(prepared_bytes >= asked.memory_usage());
    ask_everything(&prepared, &corpus);
    assert_eq!(prepared.memory_usage(), prepared_bytes);
}

/// The first hundred are kept ready, and the others are sorted when they are reached.
#[test]
fn all_tokens_follow_the_empty_prompt_by_falling_count() {
    for tokens in [99, 100, 101, 3000] {
        let corpus = corpus(&mut Rng::with_seed(9), 1, tokens);
        let mut expected: Vec<(u32, u64)> = (0..tokens)
            .map(|token| (token, corpus.count(&[token])))
            .collect();
        expected.sort_by_key(|&(_, count)| Reverse(count));

        let model = corpus.model();
        let mut followers = model.prompt([0; 0]).followers();
        for (given, &follower) in expected.iter().enumerate() {
            assert_eq!(followers.len(), expected.len() - given);
            assert_eq!(followers.next(), Some(follower));
        }
        assert_eq!(followers.next(), None);
    }
}
