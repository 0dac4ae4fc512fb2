//! Ranks the words that could come first, each by itself.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use kgram_model::State;

use crate::Word;
use crate::words::{Context, Finder, Input, Language};

/// A word, with its score and the state after it.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) word: Word,
    pub(crate) score: f64,
    pub(crate) state: State,
}

/// Returns the words that begin the input or, if it has no key, that could come next. They go by
/// their kinds, and then by score. A text comes once for each length.
pub(crate) fn candidates<T>(
    language: &Language<T>,
    context: &Context,
    input: &Input,
    breadth: usize,
) -> Vec<Candidate> {
    let state = context.state;
    let finder = Finder {
        language,
        context,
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
    let is_spaced = language.options.is_spaced;
    candidates.sort_by(|one, other| {
        let by_kind = kind_of(&one.word, is_spaced).cmp(&kind_of(&other.word, is_spaced));
        by_kind.then(other.score.total_cmp(&one.score))
    });

    let mut listed = BTreeSet::new();
    candidates.retain(|Candidate { word, .. }| listed.insert((word.typed.end, word.text.clone())));
    candidates
}

/// One character that passes through comes last. A spaced word as it was typed has no typo, and so
/// comes before all that would mend it.
fn kind_of(word: &Word, is_spaced: bool) -> impl Ord {
    let passes_through = word.entry.is_none() && !is_spaced;
    (
        passes_through,
        word.edits,
        word.is_unfinished,
        Reverse(word.typed.end),
    )
}
