//! The best text is the best of all that fit, and a sampler draws only texts that fit.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use fastrand::Rng;
use kgram_model::{Constraints, Error, Model, Obstacle, Trainer};

use crate::plain::{Corpus, Query, Texts};

/// What makes one text better than another. The fields compare in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    quality: u64,
    len: usize,
}

/// The new tokens of the model's best text, and its merit.
fn best_of(model: &Model, query: &Query) -> Option<(Vec<u32>, Merit)> {
    let best = query.prompt(model).best(&query.constraints()).unwrap()?;
    let merit = Merit {
        quality: best.quality(),
        len: best.tokens().len(),
    };
    Some((best.tokens().collect(), merit))
}

fn best_tokens(model: &Model, prompt: u32, wanted: &Constraints<u32>) -> Option<Vec<u32>> {
    let best = model.prompt([prompt]).best(wanted).unwrap()?;
    Some(best.tokens().collect())
}

/// Counts the queries that had an answer and those that had none, since a test needs many of each.
#[derive(Debug, Default)]
struct Outcomes {
    possible: usize,
    impossible: usize,
}

impl Outcomes {
    fn record(&mut self, is_possible: bool) {
        if is_possible {
            self.possible += 1;
        } else {
            self.impossible += 1;
        }
    }

    fn assert_each_above(&self, least: usize) {
        assert!(self.possible > least && self.impossible > least, "{self:?}");
    }
}

fn check_best(model: &Model, query: &Query, fits: &Texts) {
    let merits = fits.iter().map(|(tokens, &quality)| Merit {
        quality,
        len: tokens.len(),
    });
    let expected = merits.max();

    let Some((tokens, merit)) = best_of(model, query) else {
        assert_eq!(None, expected, "{query:?}");
        return;
    };
    assert_eq!(Some(merit), expected, "{query:?}");
    assert_eq!(fits.get(&tokens), Some(&merit.quality), "{query:?}");
}

fn check_samples(model: &Model, query: &Query, fits: &Texts) {
    let sampler = query.prompt(model).sampler(&query.constraints()).unwrap();
    assert_eq!(sampler.is_none(), fits.is_empty(), "{query:?}");
    let Some(sampler) = sampler else {
        return;
    };

    let hot = sampler.clone().with_temperature(5.0).unwrap();
    for sample in sampler.samples(1).take(4).chain(hot.samples(2).take(4)) {
        let tokens: Vec<u32> = sample.tokens().collect();
        assert_eq!(fits.get(&tokens), Some(&sample.quality()), "{query:?}");

        // A text stops at the first ending that fits. Without one it goes on for as long as it can.
        for other in fits.keys().filter(|&other| *other != tokens) {
            if query.has_ending() {
                assert!(!tokens.starts_with(other), "{query:?}");
            } else {
                assert!(!other.starts_with(&tokens), "{query:?}");
            }
        }
    }
}

/// The first constraint that by itself rules out every text.
fn plain_obstacle(corpus: &Corpus, query: &Query) -> Option<Obstacle> {
    let shortest = *query.lengths.start();
    let mut relaxed = Query {
        at_start: query.at_start,
        backs_off: query.backs_off,
        ..Query::unconstrained(&query.prompt, shortest..=shortest)
    };

    let (used, is_anchored) = corpus.used(query);
    let can_begin = match shortest {
        0 => corpus.quality_if_fits(&relaxed, &[]).is_some(),
        _ => corpus.is_followed(&used, is_anchored),
    };
    if !can_begin {
        return Some(Obstacle::Prompt);
    }

    let is_unusable = |token| !corpus.tokens.contains(token) || query.banned.contains(token);
    if query.end.iter().any(is_unusable) {
        return Some(Obstacle::End);
    }
    if query.included.iter().any(is_unusable) {
        return Some(Obstacle::Include);
    }

    if corpus.all_that_fit(&relaxed).is_empty() {
        return Some(Obstacle::Length);
    }
    relaxed.floor = query.floor;
    if corpus.all_that_fit(&relaxed).is_empty() {
        return Some(Obstacle::Floor);
    }
    relaxed.banned = query.banned.clone();
    if corpus.all_that_fit(&relaxed).is_empty() {
        return Some(Obstacle::Ban);
    }
    None
}

fn check_obstacle(corpus: &Corpus, model: &Model, query: &Query, fits: &Texts) {
    let obstacle = query.prompt(model).obstacle(&query.constraints());
    if !fits.is_empty() {
        assert_eq!(obstacle, None, "{query:?}");
    } else if !corpus.tokens.is_empty() {
        // In an empty corpus every constraint is an obstacle, and any of them may be named.
        assert_eq!(obstacle, plain_obstacle(corpus, query), "{query:?}");
    }
}

/// Asks random queries for up to `longest` tokens of a corpus for each seed.
fn check_random_queries(seeds: Range<u64>, longest: usize, corpus: impl Fn(&mut Rng) -> Corpus) {
    let mut outcomes = Outcomes::default();
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let corpus = corpus(rng);
        let model = corpus.model();
        for _ in 0..25 {
            let query = Query::random(rng, &corpus, longest);
            let fits = corpus.all_that_fit(&query);
            check_best(&model, &query, &fits);
            check_samples(&model, &query, &fits);
            check_obstacle(&corpus, &model, &query, &fits);
            outcomes.record(!fits.is_empty());
        }
    }
    outcomes.assert_each_above(50);
}

#[test]
fn tiny_corpora_agree_with_exhaustive_search() {
    check_random_queries(0..500, 6, |rng| {
        let k = rng.usize(1..=4);
        let tokens = rng.u32(1..=4);
        let longest = rng.usize(..14);
        Corpus::random(rng, k, tokens, longest)
    });
}

#[test]
fn corpora_with_many_floors_agree_with_exhaustive_search() {
    check_random_queries(0..40, 6, |rng| Corpus::random(rng, 3, 3, 300));
}

/// These are large enough that the first layers are lists, and the later ones take many blocks.
#[test]
fn sparse_corpora_agree_with_exhaustive_search() {
    check_random_queries(0..25, 8, |rng| Corpus::random(rng, 4, 5, 200));
    check_random_queries(0..25, 4, |rng| Corpus::random(rng, 2, 20, 200));
}

/// A sweep takes 64 edges at a time, so it has to carry such a node from block to block.
#[test]
fn a_node_with_hundreds_of_edges_agrees_with_exhaustive_search() {
    check_random_queries(0..12, 3, |rng| {
        let mut spokes = Vec::new();
        for _ in 0..400 {
            spokes.push(vec![0, rng.u32(1..200), rng.u32(..3)]);
        }
        Corpus::new(1, spokes)
    });
}

/// The counts of runs of two tokens, as another program might have counted them.
type ImportedRuns = HashMap<[u32; 2], u64>;

fn import(runs: &ImportedRuns) -> Model {
    let mut trainer = Trainer::new(1).unwrap();
    for (run, &count) in runs {
        trainer.add_run(run.map(Some), count).unwrap();
    }
    trainer.finish().unwrap()
}

#[test]
fn an_imported_table_may_have_as_many_floors_as_rows() {
    const ROWS: u32 = 6000;
    // The runs form one chain, whose counts fall from each to the next.
    let count_from = |token: u32| u64::from(ROWS - token) << 30;
    let chain = (0..ROWS).map(|token| ([token, token + 1], count_from(token)));
    let model = import(&chain.collect());
    let prompt = model.prompt([0]);

    for len in (1..=ROWS).step_by(3) {
        let wanted = Constraints::length(len as usize);
        let best = prompt.best(&wanted).unwrap().unwrap();
        assert!(best.tokens().eq(1..=len));
        assert_eq!(best.quality(), count_from(len - 1));
    }

    let too_long = Constraints::length(ROWS as usize + 1);
    assert_eq!(best_tokens(&model, 0, &too_long), None);
    let finished = Constraints::length(1).finish();
    assert_eq!(prompt.obstacle(&finished), Some(Obstacle::Finish));
}

/// Runs whose counts nearly all differ. Most lead a little way forwards, so that walks part and
/// meet again, and a few lead back, so that some walks reach a cycle and others come to an end.
fn braid(rng: &mut Rng, tokens: u32) -> ImportedRuns {
    let mut runs = ImportedRuns::new();
    for _ in 0..2 * tokens {
        let first = rng.u32(..tokens);
        let second = if rng.u8(..20) == 0 {
            first.saturating_sub(rng.u32(..4))
        } else {
            first + rng.u32(1..5)
        };
        runs.insert([first, second], rng.u64(1 << 20..1 << 40));
    }
    runs
}

/// The merit of the best walk from any of `starts`, by relaxing every run once for each step.
fn merit_by_relaxing(
    runs: &ImportedRuns,
    starts: impl Iterator<Item = u32>,
    lengths: RangeInclusive<usize>,
) -> Option<Merit> {
    let mut best = None;
    let mut reached: HashMap<u32, u64> = starts.map(|start| (start, u64::MAX)).collect();
    for len in 1..=*lengths.end() {
        let mut reached_next = HashMap::new();
        for (&[first, second], &count) in runs {
            if let Some(&quality) = reached.get(&first) {
                let known = reached_next.entry(second).or_insert(0);
                *known = quality.min(count).max(*known);
            }
        }
        reached = reached_next;

        if lengths.contains(&len) {
            let quality = reached.values().copied().max();
            best = best.max(quality.map(|quality| Merit { quality, len }));
        }
    }
    best
}

/// So many floors have no room for a table of walks each, and are searched from the prompt.
#[test]
fn branching_walks_among_many_floors_agree_with_relaxing_step_by_step() {
    const TOKENS: u32 = 1200;
    let rng = &mut Rng::with_seed(0);
    let runs = braid(rng, TOKENS);
    let model = import(&runs);

    let mut outcomes = Outcomes::default();
    for _ in 0..400 {
        let shortest = rng.usize(2..12);
        let longest = shortest + rng.usize(..8);
        let prompt = match rng.u8(..10) {
            0 => Vec::new(),
            _ => vec![rng.u32(..TOKENS)],
        };
        let expected = match prompt[..] {
            [start] => merit_by_relaxing(&runs, [start].into_iter(), shortest..=longest),
            // After the empty prompt any token may come first, and it takes no run to get there.
            _ => merit_by_relaxing(&runs, 0..TOKENS, shortest - 1..=longest - 1).map(|walk| {
                let len = walk.len + 1;
                Merit { len, ..walk }
            }),
        };

        let query = Query::unconstrained(&prompt, shortest..=longest);
        let best = best_of(&model, &query);
        assert_eq!(
            best.as_ref().map(|(_, merit)| *merit),
            expected,
            "{query:?}"
        );
        outcomes.record(best.is_some());
        if let Some((tokens, merit)) = best {
            let text = [prompt, tokens].concat();
            let weakest = text.windows(2).map(|run| runs[run]).min();
            assert_eq!(weakest, Some(merit.quality), "{query:?}");
        }
    }
    outcomes.assert_each_above(50);
}

#[test]
fn long_texts_keep_to_the_period_of_a_cycle() {
    let model = Model::train(1, [[1, 2, 3, 1]]).unwrap();
    let ending_on_3 = |lengths| best_tokens(&model, 1, &Constraints::lengths(lengths).end_on(3));

    let expected = [2, 3, 1].into_iter().cycle().take(2999).collect();
    assert_eq!(ending_on_3(1..=3001), Some(expected));
    assert_eq!(ending_on_3(3000..=3001), None);
}

/// One document that mostly counts upwards, so that its texts are long and few.
fn chain_with_jumps(rng: &mut Rng) -> Corpus {
    let mut chain = Vec::new();
    for token in 0..rng.u32(30..90) {
        let jumps = rng.u8(..12) == 0;
        chain.push(if jumps { rng.u32(..90) } else { token });
    }
    Corpus::new(1, vec![chain])
}

/// A range of over 32 lengths is served by distances, and any single length by layers.
#[test]
fn a_wide_range_agrees_with_its_lengths_one_by_one() {
    let mut outcomes = Outcomes::default();
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = chain_with_jumps(rng);
        let model = corpus.model();
        let shortest = rng.usize(..30);
        let query = Query {
            lengths: shortest..=shortest + rng.usize(33..50),
            floor: 1,
            ..Query::random(rng, &corpus, 1)
        };

        let mut expected = None;
        for len in query.lengths.clone() {
            let mut single = query.clone();
            single.lengths = len..=len;
            expected = expected.max(best_of(&model, &single).map(|(_, merit)| merit));
        }
        outcomes.record(expected.is_some());

        let best = best_of(&model, &query);
        let sampler = query.prompt(&model).sampler(&query.constraints()).unwrap();
        let Some(expected) = expected else {
            assert!(best.is_none() && sampler.is_none(), "{query:?}");
            continue;
        };

        let (tokens, merit) = best.unwrap();
        assert_eq!(merit, expected, "{query:?}");
        let quality = corpus.quality_if_fits(&query, &tokens);
        assert_eq!(quality, Some(merit.quality), "{query:?}");
        for sample in sampler.unwrap().samples(seed).take(20) {
            let tokens: Vec<u32> = sample.tokens().collect();
            let quality = corpus.quality_if_fits(&query, &tokens);
            assert_eq!(quality, Some(sample.quality()), "{query:?}");
        }
    }
    outcomes.assert_each_above(30);
}

#[test]
fn obstacles_are_named() {
    let model = Model::train(1, [[1, 2, 3, 4]]).unwrap();
    let two = || Constraints::length(2);
    let cases = [
        (4, two(), Some(Obstacle::Prompt)),
        (1, two().end_on(9), Some(Obstacle::End)),
        (1, two().include(2).ban([2]), Some(Obstacle::Include)),
        (3, two(), Some(Obstacle::Length)),
        (1, two().floor(2), Some(Obstacle::Floor)),
        (1, two().ban([3]), Some(Obstacle::Ban)),
        // The length is possible and so is the ending, but not both.
        (1, two().end_on(4), None),
    ];
    for (prompt, wanted, expected) in cases {
        assert_eq!(best_tokens(&model, prompt, &wanted), None);
        assert_eq!(model.prompt([prompt]).obstacle(&wanted), expected);
    }
}

/// The greatest length that the model accepts under constraints that ask for too much.
fn length_limit(model: &Model, too_long: &Constraints<u32>) -> usize {
    match model.start().best(too_long) {
        Err(Error::TooLong { limit, .. }) => limit,
        other => panic!("expected a length past the limit, found {other:?}"),
    }
}

#[test]
fn lengths_past_the_limits_are_errors() {
    let tiny = Model::train(1, [[1, 1]]).unwrap();
    let endless = || Constraints::lengths(1..);
    assert_eq!(length_limit(&tiny, &endless()), 100_000_000);
    assert_eq!(length_limit(&tiny, &endless().ban([1])), 100_000_000);
    let just_past = Constraints::length(1_000_001).finish();
    assert_eq!(length_limit(&tiny, &just_past), 1_000_000);

    // With its padding this has 2^14 runs, which leaves 2^19 of the 2^33.
    let larger = Model::train(1, std::iter::once(1..1 << 14)).unwrap();
    let with_one = || endless().include(1);
    assert_eq!(length_limit(&larger, &endless().end_on(1)), 1 << 19);
    assert_eq!(length_limit(&larger, &with_one()), 1 << 19);
    assert_eq!(length_limit(&larger, &with_one().include(2)), 1 << 18);
}

#[test]
fn a_range_of_lengths_may_be_open_but_not_empty() {
    let lengths = Constraints::<u32>::lengths;
    assert_eq!(Constraints::lengths(3..5), lengths(3..=4));
    assert_eq!(Constraints::lengths(..5), lengths(0..=4));

    let model = Model::train(1, [[1, 1]]).unwrap();
    let empty_ranges = [
        (Constraints::lengths(..0), [1, 0]),
        (Constraints::lengths(3..3), [3, 2]),
    ];
    for (wanted, expected) in empty_ranges {
        let Err(Error::EmptyRange { shortest, longest }) = model.start().best(&wanted) else {
            panic!("expected an empty range in {wanted:?}");
        };
        assert_eq!([shortest, longest], expected);
    }
}

#[test]
fn each_include_adds_a_token() {
    let documents = [[0, 1, 4], [0, 1, 4], [0, 2, 4], [0, 2, 4], [0, 2, 1]];
    let model = Model::train(1, documents).unwrap();
    let best = |wanted| best_tokens(&model, 0, &wanted).unwrap();
    let two = || Constraints::length(2);

    // Either token alone has a better text, which lacks the other.
    assert_eq!(best(two().include(1)), [1, 4]);
    assert_eq!(best(two().include(2)), [2, 4]);
    assert_eq!(best(two().include(1).include(2)), [2, 1]);
    assert_eq!(best(two().include(2).include(1)), [2, 1]);
}

#[test]
fn including_a_token_twice_is_the_same_as_once() {
    let once = Constraints::length(4).include(1);
    assert_eq!(once.clone().include(1), once);

    let mut wanted = once;
    for token in [1, 2, 2, 3, 1, 4, 4] {
        wanted = wanted.include(token);
    }
    let model = Model::train(1, [[0, 1, 2, 3, 4, 5]]).unwrap();
    assert_eq!(best_tokens(&model, 0, &wanted), Some(vec![1, 2, 3, 4]));

    let error = model.prompt([0]).best(&wanted.include(5)).unwrap_err();
    assert!(matches!(error, Error::TooManyIncluded { tokens: 5 }));
}
