//! The tests of language models, and what they share.

mod building;
mod compact;
mod estimating;
mod kenlm;
mod options;
mod scoring;
mod storing;
#[cfg(feature = "tempfile")]
mod streaming;

use fastrand::Rng;
use kgram_model::{Ends, LanguageModel, State, Term};

const ALL_ENDS: [Ends; 4] = [Ends::Both, Ends::Start, Ends::End, Ends::Neither];

/// Where the header of a stored language model has its layout.
const LAYOUT_OFFSET: usize = 20;
pub(crate) const CHECKSUM_LEN: usize = 4;

/// So many words. The first few are awkward: spelt like markers, empty, or long.
fn vocabulary(len: usize) -> Vec<String> {
    let awkward = ["a", "<s>", "</s>", "<unk>", "", "abracadabra-and-more"].map(String::from);
    let ordinary = (0..).map(|number| format!("é{number}"));
    awkward.into_iter().chain(ordinary).take(len).collect()
}

/// Sentences of up to 8 words, in which the earlier words of the vocabulary are far more frequent.
/// Any sentence but the first may be empty.
fn random_sentences<'a>(rng: &mut Rng, words: &'a [String], count: usize) -> Vec<Vec<&'a str>> {
    let mut sentences = Vec::new();
    for _ in 0..count {
        let fewest_words = usize::from(sentences.is_empty());
        let mut sentence = Vec::new();
        for _ in 0..rng.usize(fewest_words..9) {
            let rank = (words.len() as f64 + 1.0).powf(rng.f64()) as usize;
            sentence.push(words[rank - 1].as_str());
        }
        sentences.push(sentence);
    }
    sentences
}

pub(crate) fn stored(model: &LanguageModel) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write_to(&mut bytes).unwrap();
    bytes
}

/// Mends the checksum of a file that was changed.
pub(crate) fn with_checksum(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.len() - CHECKSUM_LEN);
    let checksum = crc32fast::hash(&file);
    file.extend(checksum.to_le_bytes());
    file
}

/// The same file, but claiming a layout that no release has.
pub(crate) fn in_unknown_layout(file: &[u8]) -> Vec<u8> {
    let mut changed = file.to_vec();
    changed[LAYOUT_OFFSET] = 99;
    with_checksum(changed)
}

/// An n-gram as a model lists it.
#[derive(Debug, PartialEq)]
pub(crate) struct ListedNgram<'m> {
    pub(crate) terms: Vec<Term<'m>>,
    pub(crate) log10_probability: f32,
    pub(crate) log10_backoff: f32,
}

pub(crate) fn listed_ngrams(model: &LanguageModel) -> Vec<ListedNgram<'_>> {
    // The terms are lent only for one call, so each word is swapped for the model's own copy.
    let words: Vec<&str> = model.words().collect();
    let lasting = |term: &Term| match *term {
        Term::Word(word) => Term::Word(words[words.binary_search(&word).unwrap()]),
        Term::Unknown => Term::Unknown,
        Term::Start => Term::Start,
        Term::End => Term::End,
    };

    let mut ngrams = Vec::new();
    let outcome = model.try_for_each_ngram(|terms, log10_probability, log10_backoff| {
        ngrams.push(ListedNgram {
            terms: terms.iter().map(lasting).collect(),
            log10_probability,
            log10_backoff,
        });
        Ok::<(), ()>(())
    });
    outcome.unwrap();
    ngrams
}

/// The state after some words at the start of a sentence.
fn state_after(model: &LanguageModel, words: &[&str]) -> State {
    let mut state = model.start();
    for word in words {
        model.advance(&mut state, word);
    }
    state
}

/// Checks that prediction gives just what scoring each word does, the most probable first.
pub(crate) fn check_predictions(model: &LanguageModel, state: &State) {
    for prefix in ["", "é1", "a", "z"] {
        let mut expected = Vec::new();
        for word in model.words().filter(|word| word.starts_with(prefix)) {
            let mut copy = *state;
            expected.push((word, model.advance(&mut copy, word).log10_probability));
        }

        let mut predicted: Vec<(&str, f32)> = model.predict(state, prefix).collect();
        assert!(predicted.is_sorted_by(|(_, earlier), (_, later)| earlier >= later));
        predicted.sort_by_key(|&(word, _)| word);
        assert_eq!(predicted, expected);
    }
}

/// The sum of the probabilities of all that can come after a state.
fn total_probability(model: &LanguageModel, state: &State) -> f64 {
    let mut ids: Vec<_> = model.words().map(|word| model.id(word)).collect();
    ids.push(model.id("never seen"));
    ids.push(model.end_id());

    let mut total = 0.0;
    for id in ids {
        let mut copy = *state;
        let score = model.advance_by_id(&mut copy, id);
        total += 10_f64.powf(score.log10_probability.into());
    }
    total
}
