//! A file that KenLM's `build_binary` made of the ARPA file of our own model of [`LINES`].

use std::collections::HashSet;

use fastrand::Rng;
use kgram_model::lm::KenlmModel;
use kgram_model::{Ends, Error, LanguageModel, WordModel};

use super::ALL_ENDS;

const GOLDEN: &[u8] = include_bytes!("../../golden/kenlm-probing.bin");
const LINES: [&str; 4] = [
    "the tide turns at dusk",
    "the ferry leaves at dawn",
    "the ferry turns at dusk",
    "a Straße by the rather-long-harbour-wall",
];

/// Where the header says what kind of tables follow.
const KIND_OFFSET: usize = 96;

/// Texts made of stretches of the lines, and of an unknown word.
fn texts() -> Vec<Vec<&'static str>> {
    let rng = &mut Rng::with_seed(5);
    let mut words: Vec<&str> = LINES.iter().flat_map(|line| line.split(' ')).collect();
    words.push("zebra");
    let mut texts = Vec::new();
    for _ in 0..100 {
        let mut text = Vec::new();
        for _ in 0..rng.usize(..4) {
            text.extend(
                words[rng.usize(..words.len())..]
                    .iter()
                    .take(rng.usize(1..6)),
            );
        }
        texts.push(text);
    }
    texts
}

#[test]
fn it_scores_as_the_model_that_it_was_made_of() {
    let counts = WordModel::train(3, LINES.map(|line| line.split(' '))).unwrap();
    let ours = LanguageModel::estimate(&counts, 0).unwrap();
    let theirs = KenlmModel::open(GOLDEN).unwrap();
    assert!(
        theirs
            .ngram_counts()
            .iter()
            .map(|&count| count as usize)
            .eq(ours.ngram_counts())
    );
    assert!(ours.words().all(|word| theirs.contains(word)));
    assert!(!theirs.contains("zebra"));

    let texts = texts();
    for ends in ALL_ENDS {
        for (text, in_batch) in texts.iter().zip(theirs.score_each(&texts, ends)) {
            assert_eq!(in_batch, theirs.score(text, ends));
            assert_eq!(in_batch.tokens(), ours.score(text, ends).tokens());
            for (found, expected) in theirs
                .score_words(text, ends)
                .zip(ours.score_words(text, ends))
            {
                assert!((found.log10_probability - expected.log10_probability).abs() < 1e-5);
                assert_eq!(found.matched, expected.matched);
                assert_eq!(found.is_unknown, expected.is_unknown);
            }
        }
    }
}

#[test]
fn states_are_equal_if_they_remember_the_same_words() {
    let model = KenlmModel::open(GOLDEN).unwrap();
    let state_after = |text: &str| {
        let mut state = model.start();
        for word in text.split(' ') {
            model.advance(&mut state, word);
        }
        state
    };
    let states = ["dusk turns", "dawn turns", "ferry turns"].map(state_after);
    assert_eq!(states[0], states[1]);
    assert_eq!(HashSet::from(states).len(), 2);
}

#[test]
fn a_trie_is_refused_by_name() {
    let mut trie = GOLDEN.to_vec();
    trie[KIND_OFFSET] = 2;
    let error = KenlmModel::open(trie).unwrap_err();
    assert!(matches!(error, Error::NotKenlmProbing { found } if found.contains("trie")));
}

#[test]
fn a_cut_file_is_refused_and_a_changed_one_is_harmless() {
    let rng = &mut Rng::with_seed(6);
    let texts = &texts()[..10];
    let mut opened = 0;
    for offset in 0..GOLDEN.len() {
        assert!(KenlmModel::open(&GOLDEN[..offset]).is_err(), "{offset}");
        for _ in 0..4 {
            let mut changed = GOLDEN.to_vec();
            changed[offset] ^= rng.u8(1..);
            if let Ok(model) = KenlmModel::open(changed) {
                assert_eq!(model.score_each(texts, Ends::Both).len(), texts.len());
                opened += 1;
            }
        }
    }
    assert!(opened > 1000, "{opened}");
}
