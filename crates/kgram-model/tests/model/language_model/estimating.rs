//! Estimated models against the definition, and against numbers that were worked out on paper.

use std::collections::HashSet;

use fastrand::Rng;
use kgram_model::{Ends, Error, LanguageModel, MAX_ORDER, State, Term, WordModel, WordTrainer};

use super::{
    ALL_ENDS, check_predictions, listed_ngrams, random_sentences, state_after, stored,
    total_probability, vocabulary,
};
use crate::kneser_ney::KneserNey;

/// The corpus of the worked example in `docs/design.md`.
const WORKED_EXAMPLE: [&str; 5] = ["we sail", "we sail", "we row", "we row", "they sail"];

fn estimate(k: usize, lines: &[&str], prune: u64) -> LanguageModel {
    let counts = WordModel::train(k, lines.iter().map(|line| line.split(' '))).unwrap();
    LanguageModel::estimate(&counts, prune).unwrap()
}

#[track_caller]
fn assert_is_log10_of(logarithm: f32, expected: f64) {
    let expected = expected.log10();
    let found = f64::from(logarithm);
    let is_close = (found - expected).abs() < 1e-5;
    assert!(is_close, "found {found}, expected {expected}");
}

/// Checks all n-grams of a model. Each is given as its spelling, probability and back-off weight.
#[track_caller]
fn assert_ngrams(model: &LanguageModel, expected: &[(&str, f64, f64)]) {
    let ngrams = listed_ngrams(model);
    assert_eq!(ngrams.len(), expected.len());
    for (ngram, &(spelling, probability, weight)) in ngrams.iter().zip(expected) {
        let terms: Vec<&str> = ngram.terms.iter().map(Term::as_str).collect();
        assert_eq!(terms.join(" "), spelling);
        assert_is_log10_of(ngram.log10_probability, probability);
        assert_is_log10_of(ngram.log10_backoff, weight);
    }
}

// In the worked example the unigrams take the fallback discounts, and give up half of a total of 7.
// These are the probabilities of one that comes after no word, after one, and after two.
const AFTER_NONE: f64 = 7.0 / 84.0;
const AFTER_ONE: f64 = 13.0 / 84.0;
const AFTER_TWO: f64 = 19.0 / 84.0;

#[test]
fn the_worked_example_has_these_ngrams() {
    let model = estimate(1, &WORKED_EXAMPLE, 0);
    assert!(model.fallback_orders().eq([1]));

    // The bigrams' discounts are 0.25, 1.75 and 2.
    let expected = [
        ("row", AFTER_ONE, 1.75 / 2.0),
        ("sail", AFTER_TWO, 2.0 / 3.0),
        ("they", AFTER_ONE, 0.25),
        ("we", AFTER_ONE, 3.5 / 4.0),
        ("<unk>", AFTER_NONE, 1.0),
        ("<s>", 1e-99, 2.25 / 5.0),
        ("</s>", AFTER_TWO, 1.0),
        ("row </s>", (0.25 + 1.75 * AFTER_TWO) / 2.0, 1.0),
        ("sail </s>", (1.0 + 2.0 * AFTER_TWO) / 3.0, 1.0),
        ("they sail", 0.75 + 0.25 * AFTER_TWO, 1.0),
        ("we row", (0.25 + 3.5 * AFTER_ONE) / 4.0, 1.0),
        ("we sail", (0.25 + 3.5 * AFTER_TWO) / 4.0, 1.0),
        ("<s> they", (0.75 + 2.25 * AFTER_ONE) / 5.0, 1.0),
        ("<s> we", (2.0 + 2.25 * AFTER_ONE) / 5.0, 1.0),
    ];
    assert_ngrams(&model, &expected);

    let backed_off = model.advance(&mut state_after(&model, &["they"]), "row");
    assert_eq!(backed_off.matched, 1);
    assert_is_log10_of(backed_off.log10_probability, 0.25 * AFTER_ONE);
}

#[test]
fn pruning_hands_whole_counts_down_and_leaves_the_discounts_and_the_unigrams() {
    let model = estimate(1, &WORKED_EXAMPLE, 1);
    let expected = [
        ("row", AFTER_ONE, 1.75 / 2.0),
        ("sail", AFTER_TWO, 2.0 / 3.0),
        ("they", AFTER_ONE, 1.0),
        ("we", AFTER_ONE, 3.5 / 4.0),
        ("<unk>", AFTER_NONE, 1.0),
        ("<s>", 1e-99, 3.0 / 5.0),
        ("</s>", AFTER_TWO, 1.0),
        ("row </s>", (0.25 + 1.75 * AFTER_TWO) / 2.0, 1.0),
        ("sail </s>", (1.0 + 2.0 * AFTER_TWO) / 3.0, 1.0),
        ("we row", (0.25 + 3.5 * AFTER_ONE) / 4.0, 1.0),
        ("we sail", (0.25 + 3.5 * AFTER_TWO) / 4.0, 1.0),
        ("<s> we", (2.0 + 3.0 * AFTER_ONE) / 5.0, 1.0),
    ];
    assert_ngrams(&model, &expected);

    // Nothing that is left begins with "they", so a state forgets it.
    assert_eq!(state_after(&model, &["they"]), State::default());
    assert_ne!(state_after(&model, &["we"]), State::default());
}

#[test]
fn the_greatest_threshold_leaves_only_unigrams() {
    let model = estimate(2, &WORKED_EXAMPLE, u64::MAX);
    assert!(model.ngram_counts().eq([7, 0, 0]));
    let score = model.advance(&mut state_after(&model, &["we"]), "sail");
    assert_is_log10_of(score.log10_probability, AFTER_TWO);
}

#[test]
fn estimates_agree_with_the_definition() {
    let mut estimated_orders = 0;
    let mut fallback_orders = 0;
    for seed in 0..80 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let k = [1, 2, 3, 5, MAX_ORDER - 1][rng.usize(..5)];
        let prune = [0, 0, 1, 2][rng.usize(..4)];
        let words = vocabulary([1, 4, 30, 900][rng.usize(..4)]);
        let sentence_count = [1, 9, 400][rng.usize(..3)];
        let corpus = random_sentences(rng, &words, sentence_count);

        let plain = KneserNey::new(k + 1, &corpus, &[0, prune]);
        let counts = WordModel::train(k, &corpus).unwrap();
        let mut model = LanguageModel::estimate(&counts, prune).unwrap();
        if rng.bool() {
            model = LanguageModel::open(stored(&model)).unwrap();
        }

        let fallbacks: Vec<usize> = model.fallback_orders().collect();
        assert_eq!(model.order(), k + 1);
        assert_eq!(fallbacks, plain.fallback_orders());
        fallback_orders += fallbacks.len();
        estimated_orders += model.order() - fallbacks.len();

        check_ngrams(&model, &plain);
        let mut texts = random_sentences(rng, &words, 6);
        texts.extend(corpus.iter().take(3).cloned());
        let known_words: HashSet<&str> = corpus.iter().flatten().copied().collect();
        for (text, ends) in texts.iter().zip(ALL_ENDS.into_iter().cycle()) {
            check_scores(&model, &plain, &known_words, text, ends);
        }
    }
    assert!(estimated_orders > 20, "{estimated_orders}");
    assert!(fallback_orders > 20, "{fallback_orders}");
}

/// Checks that the model has just the n-grams of the definition, and the values of a good sample.
pub(super) fn check_ngrams(model: &LanguageModel, plain: &KneserNey) {
    let found = listed_ngrams(model);
    let expected = plain.ngrams();
    assert!(found.iter().map(|ngram| &ngram.terms).eq(&expected));

    let count_of_len = |len| expected.iter().filter(|ngram| ngram.len() == len).count();
    let expected_counts = (1..=model.order()).map(count_of_len);
    assert!(model.ngram_counts().eq(expected_counts));

    // The definition is slow, so of a large model about 100 n-grams are checked.
    for ngram in found.iter().step_by(found.len() / 100 + 1) {
        assert_is_log10_of(ngram.log10_backoff, plain.backoff_weight(&ngram.terms));
        let (&last, context) = ngram.terms.split_last().unwrap();
        if last != Term::Start {
            assert_is_log10_of(ngram.log10_probability, plain.probability(context, last));
        }
    }
}

/// Checks the score of each word of a text, and the state and the predictions before it.
fn check_scores<'a>(
    model: &LanguageModel,
    plain: &KneserNey<'a>,
    known_words: &HashSet<&str>,
    text: &[&'a str],
    ends: Ends,
) {
    let mut history = Vec::new();
    let mut state = State::default();
    if matches!(ends, Ends::Both | Ends::Start) {
        history.push(Term::Start);
        state = model.start();
    }
    let mut terms: Vec<Term> = text.iter().map(|word| Term::Word(word)).collect();
    if matches!(ends, Ends::Both | Ends::End) {
        terms.push(Term::End);
    }

    let scores: Vec<_> = model.score_words(text, ends).collect();
    assert_eq!(scores.len(), terms.len());
    for (term, score) in terms.into_iter().zip(scores) {
        check_state_is_shortest(&state, plain, &history);
        check_predictions(model, &state);
        assert!((total_probability(model, &state) - 1.0).abs() < 1e-5);

        assert_is_log10_of(score.log10_probability, plain.probability(&history, term));
        assert_eq!(score.matched, plain.matched(&history, term));
        if let Term::Word(word) = term {
            assert_eq!(score.is_unknown, !known_words.contains(word));
            assert_eq!(model.advance(&mut state, word), score);
        } else {
            assert_eq!(model.advance_by_id(&mut state, model.end_id()), score);
        }
        history.push(term);
    }
}

/// Checks that a state remembers just the longest end of the history that an n-gram continues.
fn check_state_is_shortest<'a>(state: &State, plain: &KneserNey<'a>, history: &[Term<'a>]) {
    let words = (1..=history.len())
        .rfind(|len| plain.is_context(&history[history.len() - len..]))
        .unwrap_or(0);
    let expected = format!("State {{ words: {words}, .. }}");
    assert_eq!(format!("{state:?}"), expected);
}

/// Estimates from runs of three, in which `_` is padding.
fn estimate_from_runs(runs: &[&str]) -> Result<LanguageModel, Error> {
    let mut trainer = WordTrainer::new(2).unwrap();
    for run in runs {
        let tokens = run.split(' ').map(|word| (word != "_").then_some(word));
        trainer.add_run(tokens, 1).unwrap();
    }
    LanguageModel::estimate(&trainer.finish().unwrap(), 0)
}

#[test]
fn counts_without_any_word_to_predict_are_refused() {
    assert!(matches!(estimate_from_runs(&[]), Err(Error::NoDocuments)));
    assert!(estimate_from_runs(&["a a _", "a _ _"]).is_err());
}

#[test]
fn counts_that_lack_runs_are_refused() {
    let whole = estimate_from_runs(&["_ _ a", "_ a b", "a b _", "b _ _"]).unwrap();
    assert!(stored(&whole) == stored(&estimate(2, &["a b"], 0)));

    let without_a_suffix = ["_ _ a", "_ a b", "b _ _"];
    let with_nothing_before_c = ["_ _ a", "_ a b", "a b _", "b _ _", "c b _"];
    for runs in [&without_a_suffix[..], &with_nothing_before_c] {
        let outcome = estimate_from_runs(runs);
        assert!(matches!(outcome, Err(Error::PartialCounts)));
    }
}

#[test]
fn the_order_may_be_the_greatest_but_no_more() {
    assert_eq!(estimate(MAX_ORDER - 1, &["a"], 0).order(), MAX_ORDER);

    let counts = WordModel::train(MAX_ORDER, [["a"]]).unwrap();
    let outcome = LanguageModel::estimate(&counts, 0);
    assert!(matches!(outcome, Err(Error::Order { order }) if order == MAX_ORDER + 1));
}

#[test]
fn a_discount_of_0_leaves_no_word_without_a_probability() {
    // Of the bigrams 12 occur once, 6 twice and 8 three times, so the discount of 2 comes out as 0.
    let lines: Vec<&str> = "a b c d e f g g h h i i j j j k k k l l l m m m"
        .split(' ')
        .collect();
    let model = estimate(1, &lines, 0);
    assert!(model.fallback_orders().any(|order| order == 2));

    // Only the end follows g, and gives up 1 of its 2. The 13 words and the end each give up half
    // of a count, but the end 1.5, and 15 outcomes share that.
    let mut state = state_after(&model, &["g"]);
    let unknown = model.advance(&mut state, "zebra").log10_probability;
    assert_is_log10_of(unknown, 0.5 * (8.0 / 26.0) / 15.0);
}

#[test]
fn a_huge_count_still_gives_up_its_discount() {
    for count in [1 << 40, 1 << 53, 1 << 62] {
        let mut trainer = WordTrainer::new(1).unwrap();
        trainer.add_run([None, Some("a")], count).unwrap();
        trainer.add_run([Some("a"), None], count).unwrap();
        let model = LanguageModel::estimate(&trainer.finish().unwrap(), 0).unwrap();

        // The word and the end each give up half of a count, which three outcomes share.
        let unknown = model.advance(&mut model.start(), "zebra").log10_probability;
        assert_is_log10_of(unknown, 1.5 / count as f64 / 6.0);
    }
}
