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
        let choices = fits
            .keys()
            .filter(|other| other.starts_with(&tokens[..len]))
            .map(|other| other[len]);
        weight(tokens[len])
            / BTreeSet::from_iter(choices)
                .into_iter()
                .map(weight)
                .sum::<f64>()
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
        let query = Query {
            lengths: 3..=3,
            included: Vec::new(),
            ..Query::random(rng, &corpus, 3)
        };
        let (model, fits) = (corpus.model(), corpus.all_that_fit(&query));
        let Some(sampler) = query.prompt(&model).sampler(&query.constraints()).unwrap() else {
            continue;
        };
        let temperature = [1.0, 1.0, 0.5, 3.0][seed as usize % 4];
        let mut drawn = HashMap::new();
        for sample in sampler
            .with_temperature(temperature)
            .unwrap()
            .samples(seed)
            .take(DRAWS)
        {
            *drawn
                .entry(sample.tokens().collect::<Vec<_>>())
                .or_insert(0.0) += 1.0;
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

/// Draws with no constraints until the text fits, or cannot go on. Returns it if it fits.
fn free_sample(
    corpus: &Corpus,
    query: &Query,
    fits: &HashMap<Vec<u32>, u64>,
    temperature: f64,
    rng: &mut Rng,
) -> Option<Vec<u32>> {
    let ((used, is_anchored), mut tokens) = (corpus.used(query), Vec::new());
    let has_ending = query.end.is_some() || query.finish;
    while tokens.len() < *query.lengths.end() && !(has_ending && fits.contains_key(&tokens)) {
        let text = [&used[..], &tokens].concat();
        let context = &text[text.len().saturating_sub(corpus.k)..];
        let is_ending = |document: &&Vec<u32>| match is_anchored && text.len() < corpus.k {
            true => **document == text,
            false => document.ends_with(context),
        };
        let endings = corpus
            .documents
            .iter()
            .filter(is_ending)
            .filter(|_| query.finish && !text.is_empty());
        let counts = corpus
            .tokens
            .iter()
            .map(|&token| (Some(token), corpus.follows(&text, is_anchored, token)));
        let outcomes = counts.chain([(None, endings.count() as u64)]);
        let weights = Vec::from_iter(
            outcomes.map(|(token, count)| (token, (count as f64).powf(1.0 / temperature))),
        );
        let mut drawn = rng.f64() * weights.iter().map(|(_, weight)| weight).sum::<f64>();
        let is_drawn = |(_, weight): &&(_, f64)| {
            drawn -= weight;
            drawn < 0.0
        };
        match weights.iter().find(is_drawn) {
            Some((token, _)) => tokens.push((*token)?),
            None => break,
        }
    }
    fits.contains_key(&tokens).then_some(tokens)
}

#[test]
fn texts_with_included_tokens_come_as_often_as_free_ones_that_are_kept() {
    const DRAWS: usize = 10_000;
    let mut tested = 0;
    for seed in 0..90 {
        let rng = &mut Rng::with_seed(seed);
        let k = rng.usize(1..=3);
        let corpus = Corpus::random(rng, k, 4, 30);
        let included = (0..rng.usize(1..=3))
            .map(|_| *rng.choice(&corpus.tokens).unwrap())
            .collect();
        let query = Query {
            lengths: rng.usize(..=4)..=4,
            included,
            banned: Vec::new(),
            floor: 1,
            ..Query::random(rng, &corpus, 4)
        };
        let (model, fits) = (corpus.model(), corpus.all_that_fit(&query));
        let Some(sampler) = query.prompt(&model).sampler(&query.constraints()).unwrap() else {
            continue;
        };
        let temperature = [1.0, 1.0, 0.5, 3.0][seed as usize % 4];
        let sampler = sampler.with_temperature(temperature).unwrap();
        assert!(!sampler.fell_back());

        let kept = Vec::from_iter(
            (0..DRAWS).filter_map(|_| free_sample(&corpus, &query, &fits, temperature, rng)),
        );
        let mut differences = HashMap::<Vec<u32>, [f64; 2]>::new();
        for (sample, free) in sampler.samples(seed).zip(kept) {
            differences.entry(sample.tokens().collect()).or_default()[0] += 1.0;
            differences.entry(free).or_default()[1] += 1.0;
        }
        for [ours, free] in differences.into_values() {
            assert!(
                (ours - free).abs() < 5.0 * (ours + free).sqrt(),
                "{ours} for {free}: {query:?}"
            );
            tested += usize::from(free > 100.0);
        }
    }
    assert!(tested > 200, "{tested}");
}

#[test]
fn a_sampler_tells_when_it_is_not_drawn_to_its_tokens() {
    let model = Model::train(1, [(0..1000).chain([0])]).unwrap();
    let sampler = |wanted| model.prompt([0]).sampler(&wanted).unwrap().unwrap();
    let included = |length| sampler(Constraints::length(length).include(7));
    assert!(!included(9).fell_back() && included(9).with_temperature(0.0).unwrap().fell_back());
    assert!(included(70_000).fell_back() && !sampler(Constraints::length(70_000)).fell_back());
    assert_eq!(included(70_000).sample(1).tokens().len(), 70_000);
}

/// The chance that a free text avoids the ban for so long is far below the least `f64`.
#[test]
fn a_token_comes_anywhere_in_a_long_and_unlikely_text() {
    let document = (0..3000)
        .flat_map(|at| [0, 9, 0, 9, 0, 0, u32::from(at == 5)])
        .chain([0]);
    let model = Model::train(1, [document]).unwrap();
    let sampler = model
        .prompt([0])
        .sampler(&Constraints::length(2000).include(1).ban([9]))
        .unwrap()
        .unwrap();
    let places = sampler
        .samples(1)
        .take(200)
        .map(|text| text.tokens().position(|token| token == 1).unwrap());
    assert!((70..150).contains(&places.filter(|&place| place < 1000).count()));
}

#[test]
fn the_ends_of_the_temperature_scale() {
    let model = Model::train(1, [[0, 1, 0, 1, 0, 1, 0, 2]]).unwrap();
    let sampler = model
        .prompt([0])
        .sampler(&Constraints::length(1))
        .unwrap()
        .unwrap();
    let rare = |temperature| {
        let sampler = sampler.clone().with_temperature(temperature).unwrap();
        sampler
            .samples(0)
            .take(1000)
            .filter(|sample| sample.tokens().eq([2]))
            .count()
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
        let sampler = model
            .prompt([0; 0])
            .sampler(&Constraints::length(40))
            .unwrap()
            .unwrap();
        sampler.sample(seed).tokens().collect::<Vec<_>>()
    };
    assert_eq!(text(1), text(1));
    assert_ne!(text(1), text(2));
}
