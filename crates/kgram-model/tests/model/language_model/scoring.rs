//! Scores, batches, states and predictions.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use kgram_model::{
    Ends, LanguageModel, LanguageModelBuilder, Score, State, Term, WordId, WordModel,
};

use super::{ALL_ENDS, check_predictions, random_sentences, state_after, vocabulary};

/// The longest context of [`large_model`].
const K: usize = 3;

/// A pruned model that knows only the first 2,000 of the words.
fn large_model(rng: &mut Rng, words: &[String]) -> LanguageModel {
    let corpus = random_sentences(rng, &words[..2000], 30_000);
    let counts = WordModel::train(K, corpus).unwrap();
    LanguageModel::estimate(&counts, 1).unwrap()
}

#[test]
fn batches_score_as_single_calls_do() {
    let rng = &mut Rng::with_seed(1);
    let words = vocabulary(3000);
    let model = large_model(rng, &words);
    let texts = random_sentences(rng, &words, 4000);
    let ids: Vec<Vec<WordId>> = texts
        .iter()
        .map(|text| text.iter().map(|word| model.id(word)).collect())
        .collect();

    for ends in ALL_ENDS {
        let expected: Vec<Score> = texts.iter().map(|text| model.score(text, ends)).collect();
        assert_eq!(model.score_each(&texts, ends), expected);
        assert_eq!(model.score_each_by_id(&ids, ends), expected);
    }
}

#[test]
fn a_whole_text_scores_as_its_words_do_one_by_one() {
    let rng = &mut Rng::with_seed(2);
    let words = vocabulary(3000);
    let fast = large_model(rng, &words);
    let mut texts = random_sentences(rng, &words, 200);
    texts.extend([Vec::new(), texts.concat()]);

    for model in [fast.to_compact().unwrap(), fast] {
        for (text, ends) in texts.iter().zip(ALL_ENDS.into_iter().cycle()) {
            let mut state = if ends.has_start() {
                model.start()
            } else {
                State::default()
            };
            let mut expected = Vec::new();
            for word in text {
                expected.push(model.advance(&mut state, word));
            }
            if ends.has_end() {
                expected.push(model.advance_by_id(&mut state, model.end_id()));
            }

            let ids = text.iter().map(|word| model.id(word));
            assert!(model.score_words(text, ends).eq(expected.clone()));
            assert!(model.score_words_by_id(ids, ends).eq(expected));
        }
    }
}

#[test]
fn equal_states_score_what_follows_alike() {
    let rng = &mut Rng::with_seed(1);
    let words = vocabulary(3000);
    let model = large_model(rng, &words);
    let texts = random_sentences(rng, &words, 4000);

    let continuation = ["a", "<s>", "a"];
    let mut scores_by_state = HashMap::new();
    let mut endings = HashSet::new();
    for text in &texts {
        let continued = text.iter().chain(&continuation);
        let scores: Vec<_> = model
            .score_words(continued, Ends::Both)
            .skip(text.len())
            .collect();
        let state = state_after(&model, text);
        if let Some(earlier) = scores_by_state.insert(state, scores.clone()) {
            assert_eq!(scores, earlier);
        }
        endings.insert(&text[text.len().saturating_sub(K)..]);
    }

    // States forget what cannot matter, so there are far fewer of them than of last words.
    let state_count = scores_by_state.len();
    assert!(state_count > 100, "{state_count}");
    assert!(2 * state_count < endings.len(), "{state_count}");

    for text in &texts[..20] {
        check_predictions(&model, &state_after(&model, text));
    }
}

/// A model of "a", the end and the unknown word, with the log10 probabilities −1, −3 and −8.
fn three_unigrams() -> LanguageModel {
    let mut builder = LanguageModelBuilder::new(1).unwrap();
    builder.add(&[Term::Word("a")], -1.0, 0.0).unwrap();
    builder.add(&[Term::End], -3.0, 0.0).unwrap();
    builder.add(&[Term::Unknown], -8.0, 0.0).unwrap();
    builder.finish().unwrap()
}

#[test]
fn a_score_sums_its_words() {
    let score = three_unigrams().score(["a", "b"], Ends::Both);
    assert_eq!(score.log10_probability(), -12.0);
    assert_eq!(score.tokens(), 3);
    assert_eq!(score.unknown_words(), 1);
    assert_eq!(score.perplexity().round(), 1e4);
    assert_eq!(score.perplexity_of_known().round(), 1e2);

    let thrice: Score = [score; 3].into_iter().sum();
    assert_eq!(thrice.log10_probability(), -36.0);
    assert_eq!(thrice.tokens(), 9);
    assert_eq!(thrice.unknown_words(), 3);
    assert_eq!(thrice.perplexity_of_known().round(), 1e2);

    assert_eq!(Score::default().perplexity(), 1.0);
}

#[test]
fn all_unknown_words_have_one_id_and_a_foreign_id_is_unknown() {
    let model = three_unigrams();
    assert_eq!(model.id("b"), model.id("</s>"));
    assert_ne!(model.id("b"), model.id("a"));
    assert_ne!(model.id("b"), model.end_id());

    let counts = WordModel::train(1, [["a", "b"]]).unwrap();
    let larger = LanguageModel::estimate(&counts, 0).unwrap();
    let score = model.advance_by_id(&mut larger.start(), larger.end_id());
    assert!(score.is_unknown);
    assert_eq!(score.log10_probability, -8.0);
}

#[test]
fn of_equal_predictions_that_of_the_longer_context_comes_first_and_then_the_lower_word() {
    // So many words fill two levels of blocks.
    let words: Vec<String> = (0..600).map(|number| format!("{number:03}")).collect();
    let mut builder = LanguageModelBuilder::new(2).unwrap();
    for word in &words {
        builder.add(&[Term::Word(word)], -3.0, 0.0).unwrap();
    }
    let bigram = [Term::Word("000"), Term::Word("500")];
    builder.add(&bigram, -3.0, 0.0).unwrap();
    let model = builder.finish().unwrap();

    let mut expected = vec!["500"];
    expected.extend(model.words().filter(|&word| word != "500"));
    let predictions = model.predict(&state_after(&model, &["000"]), "");
    let predicted: Vec<&str> = predictions.map(|(word, _)| word).collect();
    assert_eq!(predicted, expected);
}
