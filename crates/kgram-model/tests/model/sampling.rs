use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use kgram_model::{Constraints, Model};

use crate::plain::{Corpus, Query};

/// The chance of `tokens`, when each is drawn by its count among those that lead to a text that fits.
fn chance(
    corpus: &Corpus,
    query: &Query,
    fits: &HashMap<Vec<u32>, u64>,
    tokens: &[u32],
    temperature: f64,
) -> f64 {
    let (used, is_anchored) = corpus.used(query);
    let step = |len: usize| {
        let text = [&used[..], &tokens[..len]].concat();
        let weight =
            |token: u32| (corpus.follows(&text, is_anchored, token) as f64).powf(1.0 / temperature);
        let choices =
            fits.keys().filter(|other| other.starts_with(&tokens[..len])).map(|other| other[len]);
        weight(tokens[len]) / BTreeSet::from_iter(choices).into_iter().map(weight).sum::<f64>()
    };
    (0..tokens.len()).map(step).product()
}

#[test]
fn samples_follow_the_counts() {
    const DRAWS: usize = 20_000;
    let mut tested = 0;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = Corpus::random(rng, 2, 4, 60);
        let query = Query { lengths: 3..=3, ..Query::random(rng, &corpus, 3) };
        let (model, fits) = (corpus.model(), corpus.all_that_fit(&query));
        let Some(sampler) = query.prompt(&model).sampler(&query.constraints()).unwrap() else {
            continue;
        };
        let temperature = [1.0, 1.0, 0.5, 3.0][seed as usize % 4];
        let mut drawn = HashMap::new();
        for sample in sampler.with_temperature(temperature).unwrap().samples(seed).take(DRAWS) {
            *drawn.entry(sample.tokens().collect::<Vec<_>>()).or_insert(0.0) += 1.0;
        }
        // Five standard deviations, and a little more for the texts that are very rare.
        for tokens in fits.keys() {
            let expected = DRAWS as f64 * chance(&corpus, &query, &fits, tokens, temperature);
            let found: f64 = drawn.get(tokens).copied().unwrap_or(0.0);
            assert!(
                (found - expected).abs() < 5.0 * expected.sqrt() + 3.0,
                "{found} for {expected}: {query:?}"
            );
            tested += 1;
        }
    }
    assert!(tested > 500, "{tested}");
}

#[test]
fn the_ends_of_the_temperature_scale() {
    let model = Model::train(1, [[0, 1, 0, 1, 0, 1, 0, 2]]).unwrap();
    let sampler = model.prompt([0]).sampler(&Constraints::length(1)).unwrap().unwrap();
    let rare = |temperature| {
        let sampler = sampler.clone().with_temperature(temperature).unwrap();
        sampler.samples(0).take(1000).filter(|sample| sample.tokens().eq([2])).count()
    };
    assert_eq!([rare(0.0), rare(-0.0), rare(1e-300)], [0; 3]);
    assert!((430..570).contains(&rare(f64::INFINITY)));
    assert!(
        sampler.clone().with_temperature(f64::NAN).is_err()
            && sampler.with_temperature(-1.0).is_err()
    );
}

#[test]
fn a_seed_decides_the_text() {
    let corpus = Corpus::random(&mut Rng::with_seed(5), 1, 9, 200);
    let text = |seed| {
        let model = corpus.model();
        let sampler = model.prompt([0; 0]).sampler(&Constraints::length(40)).unwrap().unwrap();
        sampler.sample(seed).tokens().collect::<Vec<_>>()
    };
    assert_eq!(text(1), text(1));
    assert_ne!(text(1), text(2));
}
