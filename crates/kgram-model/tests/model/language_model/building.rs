//! Models that are built from lists of n-grams.

use std::collections::BTreeMap;

use fastrand::Rng;
use kgram_model::{Error, LanguageModel, LanguageModelBuilder, MAX_ORDER, State, Term};

use super::{check_predictions, listed_ngrams, state_after, vocabulary};

const A: Term = Term::Word("a");
const B: Term = Term::Word("b");

/// The logarithms that an n-gram is added with.
#[derive(Clone, Copy)]
struct Values {
    probability: f32,
    backoff: f32,
}

type Ngrams<'a> = BTreeMap<Vec<Term<'a>>, Values>;

/// A unigram for each term, and some longer n-grams. Any of those may be missing, whatever others
/// begin or end with it. The values are quarters, so that their sums are exact.
fn random_ngrams<'a>(rng: &mut Rng, words: &'a [String], order: usize) -> Ngrams<'a> {
    let mut terms: Vec<Term> = words.iter().map(|word| Term::Word(word)).collect();
    terms.extend([Term::Start, Term::End, Term::Unknown]);

    let mut all_terms: Vec<Vec<Term>> = terms.iter().map(|&term| vec![term]).collect();
    for _ in 0..rng.usize(..200) {
        let mut ngram = Vec::new();
        for _ in 0..rng.usize(1..=order) {
            ngram.push(terms[rng.usize(..terms.len())]);
        }
        all_terms.push(ngram);
    }

    let mut ngrams = Ngrams::new();
    for ngram in all_terms {
        let values = Values {
            probability: f32::from(rng.i8(-8..=0)) / 4.0,
            backoff: f32::from(rng.i8(-8..=0)) / 4.0,
        };
        ngrams.insert(ngram, values);
    }
    ngrams
}

/// The log10 probability of the last term of a text, by the definition of backing off.
fn plain_score<'a>(ngrams: &Ngrams<'a>, order: usize, text: &[Term<'a>]) -> f32 {
    let mut ngram = &text[text.len().saturating_sub(order)..];
    let mut weights = 0.0;
    while !ngrams.contains_key(ngram) {
        if let Some(context) = ngrams.get(&ngram[..ngram.len() - 1]) {
            weights += context.backoff;
        }
        ngram = &ngram[1..];
    }
    weights + ngrams[ngram].probability
}

/// A model built from the n-grams that another lists.
pub(super) fn copy_of(model: &LanguageModel) -> LanguageModel {
    let mut builder = LanguageModelBuilder::new(model.order()).unwrap();
    model
        .try_for_each_ngram(|terms, probability, backoff| builder.add(terms, probability, backoff))
        .unwrap();
    builder.finish().unwrap()
}

#[test]
fn listed_ngrams_score_by_plain_backing_off() {
    let words = vocabulary(3);
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let order = rng.usize(1..=5);
        let ngrams = random_ngrams(rng, &words, order);

        let mut builder = LanguageModelBuilder::new(order).unwrap();
        for (terms, values) in &ngrams {
            builder
                .add(terms, values.probability, values.backoff)
                .unwrap();
        }
        let model = builder.finish().unwrap();
        let copy = copy_of(&model);
        assert_eq!(listed_ngrams(&copy), listed_ngrams(&model), "{seed}");

        let mut text = vec![Term::Start];
        let mut state = model.start();
        let mut state_of_copy = copy.start();
        for _ in 0..60 {
            let (word, term) = match words.get(rng.usize(..=words.len())) {
                Some(word) => (word.as_str(), Term::Word(word)),
                None => ("never seen", Term::Unknown),
            };
            text.push(term);

            let score = model.advance(&mut state, word);
            let expected = plain_score(&ngrams, order, &text);
            assert_eq!(score.log10_probability, expected, "{seed}");
            assert_eq!(copy.advance(&mut state_of_copy, word), score, "{seed}");
            check_predictions(&model, &state);
        }
    }
}

#[test]
fn missing_markers_and_prefixes_are_put_in() {
    let mut builder = LanguageModelBuilder::new(4).unwrap();
    builder.add(&[A, B, A, B], -0.25, -7.0).unwrap();
    builder.add(&[B], -2.0, -0.125).unwrap();
    builder.add(&[A], -1.0, -0.5).unwrap();
    let model = builder.finish().unwrap();

    // These are compared as text, which tells −0 from 0.
    let mut lines = Vec::new();
    for ngram in listed_ngrams(&model) {
        let terms: Vec<String> = ngram.terms.iter().map(Term::to_string).collect();
        let values = format!("{} {}", ngram.log10_probability, ngram.log10_backoff);
        lines.push(format!("{}: {values}", terms.join(" ")));
    }
    let expected = [
        "a: -1 -0.5",
        "b: -2 -0.125",
        "<unk>: -100 0",
        "<s>: -100 0",
        "</s>: -100 0",
        "a b: -2.5 0",
        "a b a: -1.125 0",
        "a b a b: -0.25 0",
    ];
    assert_eq!(lines, expected);
    assert_eq!(model.note(), "");
    assert_eq!(model.fallback_orders().count(), 0);
}

#[test]
fn a_state_remembers_a_word_only_if_it_has_a_weight_or_a_follower() {
    let mut builder = LanguageModelBuilder::new(2).unwrap();
    for (word, backoff) in [("followed", 0.0), ("weighted", -0.5), ("neither", 0.0)] {
        builder.add(&[Term::Word(word)], -1.0, backoff).unwrap();
    }
    let bigram = [Term::Word("followed"), Term::Word("neither")];
    builder.add(&bigram, -0.5, 0.0).unwrap();
    let model = builder.finish().unwrap();

    assert_ne!(state_after(&model, &["followed"]), State::default());
    assert_ne!(state_after(&model, &["weighted"]), State::default());
    assert_eq!(state_after(&model, &["neither"]), State::default());
}

#[test]
fn listing_stops_at_the_first_error() {
    let mut builder = LanguageModelBuilder::new(1).unwrap();
    builder.add(&[A], -1.0, 0.0).unwrap();
    let model = builder.finish().unwrap();

    let mut calls = 0;
    let outcome = model.try_for_each_ngram(|terms, _, _| {
        calls += 1;
        match terms {
            [Term::Unknown] => Err("stop"),
            _ => Ok(()),
        }
    });
    assert_eq!(outcome, Err("stop"));
    assert_eq!(calls, 2);
}

#[test]
fn a_bad_order_length_or_logarithm_is_refused() {
    for bad_order in [0, MAX_ORDER + 1] {
        let outcome = LanguageModelBuilder::new(bad_order);
        assert!(matches!(outcome, Err(Error::Order { order }) if order == bad_order));
    }

    let mut builder = LanguageModelBuilder::new(2).unwrap();
    for len in [0, 3] {
        let error = builder.add(&vec![A; len], 0.0, 0.0).unwrap_err();
        assert!(matches!(error, Error::PhraseLength { tokens, longest: 2 } if tokens == len));
    }
    for bad in [f32::NAN, f32::INFINITY] {
        for (probability, backoff) in [(bad, 0.0), (0.0, bad)] {
            let error = builder.add(&[A], probability, backoff).unwrap_err();
            assert!(matches!(error, Error::Logarithm { value } if value.total_cmp(&bad).is_eq()));
        }
    }

    // The logarithm of 0 is fine, and nothing that was refused has left a trace.
    builder.add(&[B], f32::NEG_INFINITY, 0.0).unwrap();
    let model = builder.finish().unwrap();
    assert!(model.words().eq(["b"]));
    let score = model.advance(&mut State::default(), "b");
    assert_eq!(score.log10_probability, f32::NEG_INFINITY);
}

/// Why a model of "a", "a a" and one more n-gram cannot be finished.
fn error_with(ngram: &[Term]) -> Error {
    let mut builder = LanguageModelBuilder::new(2).unwrap();
    for terms in [&[A][..], &[A, A], ngram] {
        builder.add(terms, -1.0, 0.0).unwrap();
    }
    builder.finish().unwrap_err()
}

#[test]
fn a_repeated_ngram_is_named() {
    for len in [1, 2] {
        let error = error_with(&vec![A; len]);
        assert!(matches!(error, Error::RepeatedNgram { length, index: 1 } if length == len));
    }
}

#[test]
fn a_term_without_a_unigram_is_named() {
    let cases = [
        ([A, B], "b"),
        ([Term::Unknown, A], "<unk>"),
        ([Term::Start, A], "<s>"),
        ([A, Term::End], "</s>"),
    ];
    for (ngram, spelling) in cases {
        let error = error_with(&ngram);
        assert!(
            matches!(error, Error::NoUnigram { term, length: 2, index: 1 } if term == spelling)
        );
    }
}
