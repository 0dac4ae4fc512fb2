use fastrand::Rng;
use kgram_model::{Constraints, Error, Model, Obstacle, Trainer};

use crate::plain::{Corpus, Query};

/// Returns whether anything fits.
fn check(corpus: &Corpus, model: &Model, query: &Query) -> bool {
    let (fits, prompt, constraints) = (
        corpus.all_that_fit(query),
        query.prompt(model),
        query.constraints(),
    );
    let best = prompt.best(&constraints).unwrap();
    let expected = fits
        .iter()
        .map(|(tokens, &quality)| (quality, tokens.len()))
        .max();
    assert_eq!(
        best.as_ref()
            .map(|best| (best.quality(), best.tokens().len())),
        expected,
        "{query:?}"
    );
    let sampler = prompt.sampler(&constraints).unwrap();
    assert_eq!(sampler.is_some(), expected.is_some(), "{query:?}");
    let (Some(best), Some(sampler)) = (best, sampler) else {
        return false;
    };

    assert_eq!(prompt.obstacle(&constraints), None);
    assert_eq!(
        fits.get(&best.tokens().collect::<Vec<_>>()),
        Some(&best.quality()),
        "{query:?}"
    );
    let hot = sampler.clone().with_temperature(5.0).unwrap();
    for sample in sampler.samples(1).take(4).chain(hot.samples(2).take(4)) {
        let tokens: Vec<u32> = sample.tokens().collect();
        assert_eq!(fits.get(&tokens), Some(&sample.quality()), "{query:?}");
        if query.end.is_some() || query.finish {
            assert!(
                (0..tokens.len()).all(|len| !fits.contains_key(&tokens[..len])),
                "{query:?}"
            );
        } else {
            assert!(
                !fits
                    .keys()
                    .any(|other| other.len() > tokens.len() && other.starts_with(&tokens)),
                "{query:?}"
            );
        }
    }
    true
}

fn check_many(seeds: std::ops::Range<u64>, corpus: impl Fn(&mut Rng) -> Corpus, longest: usize) {
    let (mut possible, mut impossible) = (0, 0);
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let corpus = corpus(rng);
        let model = corpus.model();
        for _ in 0..25 {
            let fits = check(&corpus, &model, &Query::random(rng, &corpus, longest));
            *if fits { &mut possible } else { &mut impossible } += 1;
        }
    }
    assert!(
        possible > 50 && impossible > 50,
        "{possible} and {impossible}"
    );
}

#[test]
fn tiny_corpora_agree_with_exhaustive_search() {
    let corpus = |rng: &mut Rng| {
        let (k, tokens, longest) = (rng.usize(1..=4), rng.u32(1..=4), rng.usize(..14));
        Corpus::random(rng, k, tokens, longest)
    };
    check_many(0..500, corpus, 6);
}

#[test]
fn corpora_with_many_floors_agree_with_exhaustive_search() {
    check_many(0..40, |rng| Corpus::random(rng, 3, 3, 300), 6);
}

/// These are large enough for layers that are listed, and then swept over many words.
#[test]
fn sparse_corpora_agree_with_exhaustive_search() {
    check_many(0..25, |rng| Corpus::random(rng, 4, 5, 200), 8);
    check_many(0..25, |rng| Corpus::random(rng, 2, 20, 200), 4);
}

#[test]
fn a_node_with_hundreds_of_edges_agrees_with_exhaustive_search() {
    let corpus = |rng: &mut Rng| {
        let spoke = |_| vec![0, rng.u32(1..200), rng.u32(..3)];
        Corpus::new(1, (0..400).map(spoke).collect())
    };
    check_many(0..12, corpus, 3);
}

#[test]
fn an_imported_table_may_have_as_many_floors_as_rows() {
    const ROWS: u32 = 6000;
    let mut trainer = Trainer::new(1).unwrap();
    (0..ROWS).for_each(|at| {
        trainer
            .add_run([Some(at), Some(at + 1)], u64::from(ROWS - at) << 30)
            .unwrap()
    });
    let model = trainer.finish().unwrap();
    for length in (1..=ROWS).step_by(3) {
        let best = model
            .prompt([0])
            .best(&Constraints::length(length as usize))
            .unwrap()
            .unwrap();
        assert_eq!(best.quality(), u64::from(ROWS - length + 1) << 30);
    }
    assert!(
        model
            .prompt([0])
            .best(&Constraints::length(ROWS as usize + 1))
            .unwrap()
            .is_none()
    );
    assert_eq!(
        model.prompt([0]).obstacle(&Constraints::length(1).finish()),
        Some(Obstacle::Finish)
    );
}

#[test]
fn long_texts_keep_to_the_period_of_a_cycle() {
    let model = Model::train(1, [[1, 2, 3, 1]]).unwrap();
    let length = |lengths| {
        model
            .prompt([1])
            .best(&Constraints::lengths(lengths).end_on(3))
            .unwrap()
            .map(|b| b.tokens().len())
    };
    assert_eq!([length(1..=3001), length(3000..=3001)], [Some(2999), None]);
}

/// Over 32 free steps are served by distances, and any single length by layers.
#[test]
fn a_wide_range_agrees_with_its_lengths_one_by_one() {
    let (mut possible, mut impossible) = (0, 0);
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let chain =
            (0..rng.u32(30..90)).map(|at| if rng.u8(..12) == 0 { rng.u32(..90) } else { at });
        let corpus = Corpus::new(1, vec![chain.collect()]);
        let (model, shortest) = (corpus.model(), rng.usize(..30));
        let query = Query {
            lengths: shortest..=shortest + rng.usize(33..50),
            floor: 1,
            ..Query::random(rng, &corpus, 1)
        };
        let best = |lengths| {
            let best = query
                .prompt(&model)
                .best(
                    &Query {
                        lengths,
                        ..query.clone()
                    }
                    .constraints(),
                )
                .unwrap();
            best.map(|best| (best.quality(), best.tokens().len()))
        };
        let expected = query
            .lengths
            .clone()
            .filter_map(|len| best(len..=len))
            .max();
        assert_eq!(best(query.lengths.clone()), expected, "{query:?}");
        let sampler = query.prompt(&model).sampler(&query.constraints()).unwrap();
        assert_eq!(sampler.is_some(), expected.is_some(), "{query:?}");
        for sample in sampler
            .iter()
            .flat_map(|sampler| sampler.samples(seed).take(20))
        {
            let tokens = Vec::from_iter(sample.tokens());
            assert!(
                query.lengths.contains(&tokens.len())
                    && query.end.is_none_or(|end| tokens.last() == Some(&end))
            );
            assert!(
                query.included.iter().all(|token| tokens.contains(token)),
                "{query:?}"
            );
        }
        *if expected.is_some() {
            &mut possible
        } else {
            &mut impossible
        } += 1;
    }
    assert!(
        possible > 30 && impossible > 30,
        "{possible} and {impossible}"
    );
}

#[test]
fn obstacles_are_named() {
    let model = Model::train(1, [[1, 2, 3, 4]]).unwrap();
    let obstacle = |prompt, constraints| model.prompt([prompt]).obstacle(&constraints);
    let two = || Constraints::length(2);
    assert_eq!(obstacle(4, two()), Some(Obstacle::Prompt));
    assert_eq!(obstacle(1, two().end_on(9)), Some(Obstacle::End));
    assert_eq!(
        obstacle(1, two().include(2).ban([2])),
        Some(Obstacle::Include)
    );
    assert_eq!(obstacle(3, two()), Some(Obstacle::Length));
    assert_eq!(obstacle(1, two().floor(2)), Some(Obstacle::Floor));
    assert_eq!(obstacle(1, two().ban([3])), Some(Obstacle::Ban));
    assert_eq!(obstacle(1, two().end_on(4)), None);
}

#[test]
fn lengths_past_the_limits_are_errors() {
    let model = Model::train(1, [[1, 1]]).unwrap();
    let best = |constraints| model.prompt([1]).best(&constraints).unwrap_err();
    assert!(matches!(
        best(Constraints::length(usize::MAX)),
        Error::TooLong {
            limit: 100_000_000,
            ..
        }
    ));
    assert!(matches!(
        best(Constraints::length(1_000_001).finish()),
        Error::TooLong {
            limit: 1_000_000,
            ..
        }
    ));
    let five = (0..5).fold(Constraints::length(9), Constraints::include);
    assert!(matches!(best(five), Error::TooManyIncluded { tokens: 5 }));
    assert!(matches!(
        best(Constraints::lengths(..0)),
        Error::EmptyRange { .. }
    ));
    assert_eq!(
        Constraints::<u32>::lengths(3..5),
        Constraints::lengths(3..=4)
    );
}

#[test]
fn each_include_adds_a_token() {
    let model = Model::train(1, [[0, 1, 4], [0, 2, 4], [0, 2, 4], [0, 2, 1]]).unwrap();
    let wanted = Constraints::length(2).include(1).include(2);
    let best = model.prompt([0]).best(&wanted).unwrap().unwrap();
    assert!(best.tokens().eq([2, 1]));
}
