//! Each text is drawn as often as its definition says.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use kgram_model::{Constraints, Error, Model, Sampler, WordModel};

use crate::plain::{Corpus, Query, Texts};

/// How often each text came.
type Tally = HashMap<Vec<u32>, f64>;

fn tally(texts: impl IntoIterator<Item = Vec<u32>>) -> Tally {
    let mut tally = Tally::new();
    for text in texts {
        *tally.entry(text).or_default() += 1.0;
    }
    tally
}

fn tally_samples(sampler: &Sampler<Model>, seed: u64, draws: usize) -> Tally {
    let samples = sampler.samples(seed).take(draws);
    tally(samples.map(|sample| sample.tokens().collect()))
}

fn times_drawn(tally: &Tally, text: &[u32]) -> f64 {
    tally.get(text).copied().unwrap_or(0.0)
}

/// A sampler for constraints that are known to be possible.
fn sampler_after(model: &Model, prompt: u32, wanted: &Constraints<u32>) -> Sampler<Model> {
    model.prompt([prompt]).sampler(wanted).unwrap().unwrap()
}

/// Half of the seeds get the temperature 1, for which the sampler has a path of its own.
fn temperature_for(seed: u64) -> f64 {
    [1.0, 1.0, 0.5, 3.0][seed as usize % 4]
}

/// Draws texts for one query by the definitions.
struct PlainSampler<'a> {
    corpus: &'a Corpus,
    query: &'a Query,
    temperature: f64,
    fits: Texts,
}

impl<'a> PlainSampler<'a> {
    fn new(corpus: &'a Corpus, query: &'a Query, temperature: f64) -> Self {
        Self {
            corpus,
            query,
            temperature,
            fits: corpus.all_that_fit(query),
        }
    }

    /// The crate's sampler for the same query, which exists exactly if some text fits.
    fn twin(&self) -> Option<Sampler<Model>> {
        let model = self.corpus.model();
        let wanted = self.query.constraints();
        let sampler = self.query.prompt(&model).sampler(&wanted).unwrap();
        assert_eq!(sampler.is_none(), self.fits.is_empty(), "{:?}", self.query);
        Some(sampler?.with_temperature(self.temperature).unwrap())
    }

    fn weight(&self, count: u64) -> f64 {
        (count as f64).powf(1.0 / self.temperature)
    }

    /// The probability of a text, if each token is drawn by its weight among those that lead to a
    /// text that fits. All such texts have to be of one length.
    fn probability(&self, tokens: &[u32]) -> f64 {
        let (mut text, is_anchored) = self.corpus.used(self.query);
        let mut probability = 1.0;
        for (place, &token) in tokens.iter().enumerate() {
            let fitting = self.fits.keys();
            let with_same_start = fitting.filter(|other| other.starts_with(&tokens[..place]));
            let choices: BTreeSet<u32> = with_same_start.map(|other| other[place]).collect();

            let weight_of = |token| self.weight(self.corpus.follows(&text, is_anchored, token));
            let total: f64 = choices.into_iter().map(weight_of).sum();
            probability *= weight_of(token) / total;
            text.push(token);
        }
        probability
    }

    /// Draws with no constraints until the text has an ending that fits, or cannot go on. Returns
    /// it if it fits.
    fn draw_freely(&self, rng: &mut Rng) -> Option<Vec<u32>> {
        let (used, is_anchored) = self.corpus.used(self.query);
        let mut tokens = Vec::new();
        while tokens.len() < *self.query.lengths.end() {
            if self.query.has_ending() && self.fits.contains_key(&tokens) {
                break;
            }
            let text = [&used[..], &tokens].concat();
            match self.draw_token(&text, is_anchored, rng) {
                Some(token) => tokens.push(token),
                None => break,
            }
        }
        self.fits.contains_key(&tokens).then_some(tokens)
    }

    /// Returns `None` if nothing follows the text, or if the end of a document is drawn. That can
    /// be drawn only where the text has to finish.
    fn draw_token(&self, text: &[u32], is_anchored: bool, rng: &mut Rng) -> Option<u32> {
        let tokens = &self.corpus.tokens;
        let weights: Vec<f64> = tokens
            .iter()
            .map(|&token| self.weight(self.corpus.follows(text, is_anchored, token)))
            .collect();
        let mut total: f64 = weights.iter().sum();
        if self.query.finish {
            total += self.weight(self.corpus.ends_after(text, is_anchored));
        }

        let mut drawn = rng.f64() * total;
        for (&token, weight) in tokens.iter().zip(weights) {
            drawn -= weight;
            if drawn < 0.0 {
                return Some(token);
            }
        }
        None
    }
}

#[test]
fn samples_follow_the_counts() {
    const DRAWS: usize = 20_000;
    let mut compared = 0;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = Corpus::random(rng, 2, 4, 60);
        let query = Query {
            lengths: 3..=3,
            included: Vec::new(),
            ..Query::random(rng, &corpus, 3)
        };
        let plain = PlainSampler::new(&corpus, &query, temperature_for(seed));
        let Some(sampler) = plain.twin() else {
            continue;
        };

        let drawn = tally_samples(&sampler, seed, DRAWS);
        for tokens in drawn.keys() {
            assert!(plain.fits.contains_key(tokens), "{tokens:?}: {query:?}");
        }
        for tokens in plain.fits.keys() {
            let expected = DRAWS as f64 * plain.probability(tokens);
            let found = times_drawn(&drawn, tokens);
            // This is five standard deviations, and a little more for the texts that are very rare.
            let tolerance = 5.0 * expected.sqrt() + 3.0;
            assert!(
                (found - expected).abs() < tolerance,
                "{found} for {expected}: {query:?}"
            );
            compared += 1;
        }
    }
    assert!(compared > 500, "{compared}");
}

/// Compares the sampler's texts with as many free texts that fit. Returns how many texts came often
/// enough for that to mean something.
fn compare_with_free_texts(plain: &PlainSampler, rng: &mut Rng) -> usize {
    const DRAWS: usize = 10_000;
    let Some(sampler) = plain.twin() else {
        return 0;
    };
    assert!(!sampler.fell_back());

    let kept: Vec<_> = (0..DRAWS).filter_map(|_| plain.draw_freely(rng)).collect();
    let sampled = tally_samples(&sampler, rng.u64(..), kept.len());
    let kept = tally(kept);

    for tokens in sampled.keys().chain(kept.keys()) {
        let ours = times_drawn(&sampled, tokens);
        let free = times_drawn(&kept, tokens);
        // The variance of the difference is about the sum of the two.
        let tolerance = 5.0 * (ours + free).sqrt();
        assert!(
            (ours - free).abs() < tolerance,
            "{ours} for {free}: {:?}",
            plain.query
        );
    }
    kept.values().filter(|&&times| times > 100.0).count()
}

#[test]
fn texts_with_included_tokens_come_as_often_as_free_ones_that_are_kept() {
    let mut compared = 0;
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
        let plain = PlainSampler::new(&corpus, &query, temperature_for(seed));
        compared += compare_with_free_texts(&plain, rng);
    }
    assert!(compared > 200, "{compared}");
}

#[test]
fn a_whole_sentence_runs_past_an_ending_as_seldom_as_the_corpus_does() {
    for k in 1..=3 {
        // Both 1 and 2 lead to the token to include, but most documents that begin with 1 end
        // there.
        let mut documents = vec![vec![1]; 8];
        documents.extend([vec![1, 3], vec![2, 3], vec![2, 3]]);
        let corpus = Corpus::new(k, documents);
        let query = Query {
            at_start: true,
            finish: true,
            included: vec![3],
            ..Query::unconstrained(&[], 1..=4)
        };
        let plain = PlainSampler::new(&corpus, &query, 1.0);
        assert_eq!(compare_with_free_texts(&plain, &mut Rng::with_seed(0)), 2);
    }
}

#[test]
fn a_sampler_tells_when_it_is_not_drawn_to_its_tokens() {
    const TOO_LONG_FOR_CHANCES: usize = 70_000;
    let model = Model::train(1, [(0..1000).chain([0])]).unwrap();

    let short = sampler_after(&model, 0, &Constraints::length(9).include(7));
    assert!(!short.fell_back());
    assert!(short.with_temperature(0.0).unwrap().fell_back());

    let long = Constraints::length(TOO_LONG_FOR_CHANCES);
    assert!(!sampler_after(&model, 0, &long).fell_back());
    let long_with_token = sampler_after(&model, 0, &long.include(7));
    assert!(long_with_token.fell_back());

    let only_text = (0..1000).cycle().skip(1).take(TOO_LONG_FOR_CHANCES);
    assert!(long_with_token.sample(1).tokens().eq(only_text));
}

/// The chance that a free text avoids the ban for so long is far below the least `f64`.
#[test]
fn a_token_comes_anywhere_in_a_long_and_unlikely_text() {
    let mut document = [0, 9, 0, 9, 0, 0, 0].repeat(3000);
    document.extend([1, 0]);
    let model = Model::train(1, [document]).unwrap();
    let wanted = Constraints::length(2000).include(1).ban([9]);

    let mut in_first_half = 0;
    for sample in sampler_after(&model, 0, &wanted).samples(1).take(200) {
        let place = sample.tokens().position(|token| token == 1).unwrap();
        if place < 1000 {
            in_first_half += 1;
        }
    }
    assert!((70..150).contains(&in_first_half), "{in_first_half}");
}

#[test]
fn the_ends_of_the_temperature_scale() {
    // After 0, the token 1 is three times as frequent as 2.
    let model = Model::train(1, [[0, 1, 0, 1, 0, 1, 0, 2]]).unwrap();
    let sampler = sampler_after(&model, 0, &Constraints::length(1));
    let drawn_at = |temperature| {
        let sampler = sampler.clone().with_temperature(temperature).unwrap();
        tally_samples(&sampler, 0, 1000)
    };

    for cold in [0.0, -0.0, 1e-300] {
        assert_eq!(times_drawn(&drawn_at(cold), &[1]), 1000.0);
    }
    let hot = drawn_at(f64::INFINITY);
    for token in [1, 2] {
        assert!((430.0..570.0).contains(&times_drawn(&hot, &[token])));
    }

    for wrong in [f64::NAN, -1.0] {
        let result = sampler.clone().with_temperature(wrong);
        let Err(Error::Temperature { temperature }) = result else {
            panic!("expected {wrong} to be refused, found {result:?}");
        };
        assert_eq!(temperature.to_bits(), wrong.to_bits());
    }
}

#[test]
fn a_new_temperature_forgets_what_was_weighed_at_the_old() {
    let corpus = Corpus::random(&mut Rng::with_seed(5), 1, 4, 200);
    let model = corpus.model();
    let wanted = Constraints::length(3).include(corpus.tokens[2]);
    let fresh = || sampler_after(&model, corpus.tokens[0], &wanted);

    let used = fresh();
    let drawn_at_1 = tally_samples(&used, 0, 500);
    let [used, unused] = [used, fresh()].map(|sampler| sampler.with_temperature(4.0).unwrap());
    assert_eq!(tally_samples(&used, 0, 500), tally_samples(&unused, 0, 500));
    assert_ne!(tally_samples(&used, 0, 500), drawn_at_1);
}

#[test]
fn a_seed_decides_the_text() {
    let corpus = Corpus::random(&mut Rng::with_seed(5), 1, 9, 200);
    // Each sampler has a model of its own, whose hash tables are seeded anew.
    let sampler = || {
        let model = corpus.model();
        let wanted = Constraints::length(40);
        model.prompt([0; 0]).sampler(&wanted).unwrap().unwrap()
    };
    let text = |seed| -> Vec<u32> { sampler().sample(seed).tokens().collect() };

    assert_eq!(text(1), text(1));
    assert_ne!(text(1), text(2));
    assert_eq!(tally_samples(&sampler(), 1, 1), tally([text(1)]));
}

#[test]
fn a_struct_can_keep_a_sampler_whose_model_is_gone() {
    struct Bot {
        sampler: Sampler<WordModel>,
    }

    fn train_bot(line: String) -> Bot {
        let model = WordModel::train(1, [line.split(' ')]).unwrap();
        let words: Vec<&str> = line.split(' ').collect();
        let wanted = Constraints::lengths(1..=9).include(words[1]).finish();
        let sampler = model.start().sampler(&wanted).unwrap().unwrap();
        Bot { sampler }
    }

    let bot = train_bot("we sail at dawn".to_owned());
    let sample = bot.sampler.sample(0);
    assert!(sample.tokens().eq(["we", "sail", "at", "dawn"]));
    assert_eq!(bot.sampler.model().count(["at", "dawn"]).unwrap(), 1);
}
