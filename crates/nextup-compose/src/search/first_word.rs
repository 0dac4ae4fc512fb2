//! Ranks the words that could come first, each by itself.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use kgram_model::State;

use crate::Word;
use crate::words::{Finder, Input, Language};

/// A word, with its score and the state after it.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) word: Word,
    pub(crate) score: f64,
    pub(crate) state: State,
}

/// Returns the words that begin the input or, if it has no key, that could come next. Entries come
/// before input that passes through; then fewer typos, whole keys, longer ones, and the best score.
/// A text comes once for each length.
pub(crate) fn candidates<T>(
    language: &Language<T>,
    state: State,
    input: &Input,
    breadth: usize,
) -> Vec<Candidate> {
    let finder = Finder {
        language,
        input,
        breadth,
    };
    let mut proposals = Vec::new();
    if input.len() == 0 {
        finder.predict(&state, &mut proposals);
    } else {
        finder.propose(0, &state, &mut proposals);
    }

    let mut candidates = Vec::new();
    for proposal in proposals {
        let mut state = state;
        let score = language.advance(&mut state, &language.appraise(&proposal));
        let word = proposal.to_word(input);
        candidates.push(Candidate { word, score, state });
    }
    candidates.sort_by(|one, other| {
        let by_kind = kind_of(&one.word).cmp(&kind_of(&other.word));
        by_kind.then(other.score.total_cmp(&one.score))
    });

    let mut listed = BTreeSet::new();
    candidates.retain(|Candidate { word, .. }| listed.insert((word.typed.end, word.text.clone())));
    candidates
}

fn kind_of(word: &Word) -> impl Ord {
    let passes_through = word.entry.is_none();
    (
        passes_through,
        word.edits,
        word.is_unfinished,
        Reverse(word.typed.end),
    )
}
