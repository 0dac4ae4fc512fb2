//! The dictionary and the language model together, and the score that they give a word.

use std::fmt;
use std::sync::{Arc, OnceLock};

use kgram_model::{LanguageModel, State, WordId};
use prefix_ranker::{EntryId, Ranker};
use smallvec::SmallVec;

use super::census::Census;
use super::context::Context;
use super::proposal::Proposal;
use crate::Options;

/// What a word loses for being unknown to the model, beyond having only its weight to go by.
const UNKNOWN_COST: f64 = 1.0;
/// How many characters at the end of a context are cut into words, if they are one unknown token.
const LONGEST_CUT_CONTEXT: usize = 24;

type Split = dyn Fn(&str, &mut dyn FnMut(&str)) + Send + Sync;

#[derive(Clone)]
pub(crate) struct Language<T> {
    ranker: Ranker<T>,
    pub(crate) model: LanguageModel,
    split: Arc<Split>,
    pub(crate) options: Options,
    /// It is taken when it is first needed, and again after the ranker was lent out.
    census: OnceLock<Census>,
    /// The id of all words that the model lacks, and its score without a context.
    unknown_id: WordId,
    unknown_score: f64,
}

/// All that scoring a word needs, worked out once for the many readings that it may follow.
pub(crate) struct Appraisal {
    tokens: SmallVec<[WordId; 4]>,
    /// What is added to the model's score of the tokens.
    correction: f64,
    probability_of_uses: f64,
    premium: f64,
}

impl<T> Language<T> {
    pub(crate) fn new(
        ranker: Ranker<T>,
        model: LanguageModel,
        split: Arc<Split>,
        options: Options,
    ) -> Self {
        // A model tells what it gives an unknown word only when it is asked about one.
        let mut no_word = String::new();
        while !model.advance(&mut State::default(), &no_word).is_unknown {
            no_word.push('?');
        }
        let unknown = model.advance(&mut State::default(), &no_word);
        Self {
            unknown_id: model.id(&no_word),
            unknown_score: unknown.log10_probability.into(),
            ranker,
            model,
            split,
            options,
            census: OnceLock::new(),
        }
    }

    pub(crate) fn ranker(&self) -> &Ranker<T> {
        &self.ranker
    }

    pub(crate) fn ranker_mut(&mut self) -> &mut Ranker<T> {
        self.census.take();
        &mut self.ranker
    }

    /// Returns the ranker for a change to its learned phrases alone, which the census leaves out.
    pub(crate) fn phrases_mut(&mut self) -> &mut Ranker<T> {
        &mut self.ranker
    }

    /// Records a use of an entry that is no learned phrase.
    pub(crate) fn record_use(&mut self, id: EntryId) {
        if self.ranker.record_use(id).is_some()
            && let Some(census) = self.census.get_mut()
        {
            census.count_use();
        }
    }

    pub(super) fn census(&self) -> &Census {
        self.census.get_or_init(|| Census::of(&self.ranker))
    }

    pub(super) fn tokens(&self, text: &str) -> Vec<String> {
        let mut tokens = Vec::new();
        (self.split)(text, &mut |token| tokens.push(token.to_owned()));
        tokens
    }

    /// Returns whether the model has all the tokens of a text.
    pub(super) fn model_knows(&self, text: &str) -> bool {
        let mut ids = SmallVec::new();
        self.push_ids(text, &mut ids);
        !ids.contains(&self.unknown_id)
    }

    /// A text of which the split leaves nothing counts as an unknown word.
    fn push_ids(&self, text: &str, ids: &mut SmallVec<[WordId; 4]>) {
        let len_before = ids.len();
        (self.split)(text, &mut |token| ids.push(self.model.id(token)));
        if ids.len() == len_before {
            ids.push(self.unknown_id);
        }
    }

    /// Returns the context after the start of a sentence and this text.
    pub(crate) fn context_of(&self, text: &str) -> Context {
        let mut state = self.model.start();
        let mut last_token = String::new();
        (self.split)(text, &mut |token| {
            let words = if self.options.is_spaced || self.model.id(token) != self.unknown_id {
                vec![token]
            } else {
                self.last_words_of(token)
            };
            for word in words {
                self.model.advance(&mut state, word);
                word.clone_into(&mut last_token);
            }
        });
        Context {
            state,
            last_token: Some(last_token.into()),
        }
    }

    /// Text without spaces is one token to a split at white space. This cuts the longest word of the
    /// model off its end, as often as can matter, and returns those words in order. Where none fits, it
    /// takes one character.
    fn last_words_of<'t>(&self, mut text: &'t str) -> Vec<&'t str> {
        let mut words = Vec::new();
        while words.len() < self.model.order() {
            let starts = text.char_indices().rev().map(|(start, _)| start);
            let is_word = |&start: &usize| self.model.id(&text[start..]) != self.unknown_id;
            let longest = starts
                .clone()
                .take(LONGEST_CUT_CONTEXT)
                .filter(is_word)
                .last();
            let Some(start) = longest.or(starts.clone().next()) else {
                break;
            };
            words.insert(0, &text[start..]);
            text = &text[..start];
        }
        words
    }

    pub(crate) fn appraise(&self, proposal: &Proposal<T>) -> Appraisal {
        let census = self.census();
        let mut tokens = SmallVec::new();
        match proposal.phrase {
            Some(phrase) => {
                for word in phrase.words() {
                    self.push_ids(word, &mut tokens);
                }
            }
            None => self.push_ids(&proposal.text, &mut tokens),
        }

        let entry = match proposal.phrase {
            Some(_) => None,
            None => proposal.entry,
        };
        // The model may lack a word as it was typed, and have it as the dictionary spells it.
        if let Some(entry) = entry
            && tokens.contains(&self.unknown_id)
            && entry.text() != proposal.text
        {
            tokens.clear();
            self.push_ids(entry.text(), &mut tokens);
        }
        let unknown_count = tokens.iter().filter(|&&id| id == self.unknown_id).count();
        let correction = if unknown_count > 0 {
            // The dictionary's share takes the place of the model's one probability for all unknown
            // words. What the model charges for backing off to that stays.
            let share = census.log10_share(entry.map_or(0, |entry| entry.weight()));
            unknown_count as f64 * (share - UNKNOWN_COST - self.unknown_score)
        } else {
            entry.map_or(0.0, |entry| census.log10_share_of_key(entry.id()))
        };
        Appraisal {
            tokens,
            correction,
            probability_of_uses: census.probability_of_uses(entry.map_or(0, |entry| entry.uses())),
            premium: proposal.premium,
        }
    }

    /// Moves a state on by a word, and returns the word's score.
    #[inline]
    pub(crate) fn advance(&self, state: &mut State, word: &Appraisal) -> f64 {
        let mut score = word.correction;
        for &token in &word.tokens {
            score += f64::from(self.model.advance_by_id(state, token).log10_probability);
        }
        if word.probability_of_uses > 0.0 {
            score = (10_f64.powf(score) + word.probability_of_uses).log10();
        }
        score + word.premium
    }

    /// Returns the score of the input's ending in this state. One that may be unfinished has none.
    pub(crate) fn score_of_end(&self, mut state: State) -> f64 {
        if self.options.may_be_unfinished {
            return 0.0;
        }
        let end = self.model.advance_by_id(&mut state, self.model.end_id());
        end.log10_probability.into()
    }
}

impl<T> fmt::Debug for Language<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Language")
            .field("ranker", &self.ranker)
            .field("model", &self.model)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
