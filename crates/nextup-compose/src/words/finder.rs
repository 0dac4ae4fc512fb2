//! Proposes the words that could begin at a place of the input.

use std::ops::Range;

use kgram_model::State;
use prefix_ranker::{Completion, Query, Typos};

use super::context::Context;
use super::fit::{can_be_mistyped, has_breaks_for};
use super::input::{Input, Spelling};
use super::language::Language;
use super::phrase::{Anchor, Phrase};
use super::proposal::Proposal;
use super::shown::text_to_show;

/// What each character costs that passes through. That is more than any word does, so input passes
/// only where no word covers it.
const PASSING_COST: f64 = 100.0;
/// What a spaced word costs that the model has and the dictionary lacks. It is likely to be a name.
const UNLISTED_COST: f64 = 1.0;
const UNFINISHED_COST: f64 = 1.0;
/// How many completions are looked at for each that is wanted, where the checks reject most.
const TRIES_PER_COMPLETION: usize = 100;

pub(crate) struct Finder<'a, T> {
    pub(crate) language: &'a Language<T>,
    pub(crate) context: &'a Context,
    pub(crate) input: &'a Input,
    /// How many unused entries to propose for a stretch.
    pub(crate) breadth: usize,
}

impl<'a, T> Finder<'a, T> {
    /// Appends the words that begin at a place before the last. `state` is the likeliest one there.
    /// Returns the place up to which the input decided which they are.
    pub(crate) fn propose(
        &self,
        start: usize,
        state: &State,
        proposals: &mut Vec<Proposal<'a, T>>,
    ) -> usize {
        let count_before = proposals.len();
        let mut reach = self.look_up(start, Spelling::AsTyped, state, proposals);
        let has_met_separator = (start + 1..=reach).any(|place| self.input.is_separated_at(place));
        if has_met_separator {
            reach = reach.max(self.look_up(start, Spelling::Joined, state, proposals));
        }

        let passing = self.passing_through(start, &proposals[count_before..]);
        reach = reach.max(passing.places.end);
        proposals.push(passing);
        reach
    }

    /// Appends the words that could come next, where nothing is typed.
    pub(crate) fn predict(&self, state: &State, proposals: &mut Vec<Proposal<'a, T>>) {
        let end = self.input.len();
        self.complete(end..end, Spelling::AsTyped, state, proposals);
    }

    /// Where the dictionary has no codes, only a learned phrase can span a separator that its key
    /// lacks. That has to be typed exactly, which saves half of the walks.
    fn typos(&self, spelling: Spelling) -> Typos {
        if spelling == Spelling::Joined && !self.language.census().has_codes {
            return Typos::Zero;
        }
        self.language.options.typos
    }

    fn may_end_at(&self, place: usize) -> bool {
        !self.language.options.is_spaced || self.input.is_edge_of_word(place)
    }

    /// Returns whether a stretch is one to look up in this spelling. Without a separator in it, both
    /// are the same.
    fn is_own_stretch(&self, places: Range<usize>, spelling: Spelling) -> bool {
        spelling == Spelling::AsTyped || self.input.separators_within(places).next().is_some()
    }

    fn look_up(
        &self,
        start: usize,
        spelling: Spelling,
        state: &State,
        proposals: &mut Vec<Proposal<'a, T>>,
    ) -> usize {
        let options = &self.language.options;
        let last = self.input.len();
        let rest = self.input.between(start..last, spelling);
        let prefixes = self
            .language
            .ranker()
            .prefixes_with_typos(rest, self.typos(spelling));
        let (reach, _) = self
            .input
            .place_after(start, prefixes.examined_len(), spelling);

        for (len, entries) in prefixes {
            let (end, ends_with_key) = self.input.place_after(start, len, spelling);
            if ends_with_key && self.may_end_at(end) && self.is_own_stretch(start..end, spelling) {
                let fitting =
                    entries.filter_map(|entry| self.fitted(entry, start..end, spelling, false));
                self.take_best(fitting, proposals);
            }
        }

        let may_go_on = options.may_be_unfinished && !self.input.is_separated_at(last);
        if may_go_on && reach == last && self.is_own_stretch(start..last, spelling) {
            self.complete(start..last, spelling, state, proposals);
        }
        reach
    }

    /// Used entries come first, and do not count, or they would crowd the heavy ones out in time.
    fn take_best(
        &self,
        ranked: impl Iterator<Item = Proposal<'a, T>>,
        proposals: &mut Vec<Proposal<'a, T>>,
    ) {
        let mut unused_count = 0;
        for proposal in ranked {
            unused_count += usize::from(proposal.entry.is_none_or(|entry| entry.uses() == 0));
            proposals.push(proposal);
            if unused_count == self.breadth {
                break;
            }
        }
    }

    /// Appends the entries that a stretch at the end is the start of: the ranker's best, and those
    /// that the model expects.
    fn complete(
        &self,
        places: Range<usize>,
        spelling: Spelling,
        state: &State,
        proposals: &mut Vec<Proposal<'a, T>>,
    ) {
        let typed = self.input.between(places.clone(), spelling);
        let most_tries = self.breadth.saturating_mul(TRIES_PER_COMPLETION);
        let unfinished = |entry| self.fitted(entry, places.clone(), spelling, true);

        let query = Query::new(typed).one_prefix().typos(self.typos(spelling));
        let best = self.language.ranker().search(query).take(most_tries);
        let best = best.filter_map(|found| unfinished(found.without_query()));
        proposals.extend(best.take(self.breadth));

        let tokens = self.language.tokens(typed);
        let prefix = match &tokens[..] {
            [token] => token,
            _ if typed.is_empty() => "",
            _ => return,
        };
        let expected = self.language.model.predict(state, prefix).take(most_tries);
        let entries = expected.filter_map(|(word, _)| self.entry_of(word, places.is_empty()));
        proposals.extend(entries.filter_map(unfinished).take(self.breadth));
    }

    /// Returns the entry that a word of the model is the key of or, where any key will do, the
    /// heaviest that has it for its text.
    fn entry_of(&self, word: &str, takes_any_key: bool) -> Option<Completion<'a, T>> {
        let ranker = self.language.ranker();
        if let Some((_, mut entries)) = ranker.prefixes_of(word).find(|&(len, _)| len == word.len())
            && let Some(entry) = entries.find(|entry| entry.key() == entry.text())
        {
            return Some(entry);
        }
        if !takes_any_key {
            return None;
        }
        let entries = ranker.entries_with_text(word);
        let listed = entries.filter(|entry| Phrase::of(entry).is_none());
        listed.max_by_key(|entry| (entry.weight(), entry.key()))
    }

    /// Returns an entry whose key matches a stretch as a proposal, unless it cannot stand there.
    fn fitted(
        &self,
        entry: Completion<'a, T>,
        places: Range<usize>,
        spelling: Spelling,
        is_unfinished: bool,
    ) -> Option<Proposal<'a, T>> {
        let options = &self.language.options;
        let edits = entry.edits();
        if spelling == Spelling::Joined {
            // A key that has spaces of its own is matched as it is typed.
            let separators = self.input.separators_within(places.clone());
            if entry.key().contains(' ') || !has_breaks_for(entry.code(), separators, edits) {
                return None;
            }
        }
        if edits > 0
            && !can_be_mistyped(
                self.input.between(places.clone(), spelling),
                entry.key(),
                edits,
            )
        {
            return None;
        }
        let phrase = Phrase::of(&entry);
        // A learned phrase counts only where all of it is typed.
        if phrase
            .is_some_and(|phrase| edits > 0 || is_unfinished || !self.has_room_for(phrase, &places))
        {
            return None;
        }

        let typed = self.input.between(places.clone(), Spelling::AsTyped);
        let is_exact = edits == 0 && !is_unfinished && spelling == Spelling::AsTyped;
        let text = text_to_show(&entry, typed, is_exact, options.is_spaced);
        let unfinished_cost = if is_unfinished && !places.is_empty() {
            UNFINISHED_COST
        } else {
            0.0
        };
        let cost = edits as f64 * options.typo_cost + unfinished_cost;
        Some(Proposal {
            places,
            text,
            entry: Some(entry),
            phrase,
            is_unfinished,
            premium: phrase.map_or(0.0, |phrase| phrase.bonus) - cost,
        })
    }

    /// Returns whether a phrase counts at these places, and has no word that was hidden since.
    fn has_room_for(&self, phrase: Phrase, places: &Range<usize>) -> bool {
        let is_at_end = places.end == self.input.len();
        let is_anchored = match phrase.anchor {
            Anchor::Anywhere => true,
            Anchor::End => is_at_end,
            Anchor::Whole { after } => {
                is_at_end && places.start == 0 && self.context.last_token.as_deref() == Some(after)
            }
        };
        is_anchored
            && !phrase
                .words()
                .any(|word| self.language.ranker().is_hidden(word))
    }

    /// Returns the input from `start` to where a word can next end, as it is. `others` begin there too.
    fn passing_through(&self, start: usize, others: &[Proposal<T>]) -> Proposal<'a, T> {
        let last = self.input.len();
        let end = (start + 1..last)
            .find(|&place| self.may_end_at(place))
            .unwrap_or(last);
        let text = self.input.between(start..end, Spelling::AsTyped);

        let is_exact = |other: &Proposal<T>| {
            let has_no_typo = other.entry.is_some_and(|entry| entry.edits() == 0);
            other.places.end == end && has_no_typo && !other.is_unfinished
        };
        let is_unlisted_word = self.language.options.is_spaced
            && !others.iter().any(is_exact)
            && self.language.model_knows(text);
        let cost = if is_unlisted_word {
            UNLISTED_COST
        } else {
            PASSING_COST * (end - start) as f64
        };
        Proposal {
            places: start..end,
            text: text.into(),
            entry: None,
            phrase: None,
            is_unfinished: false,
            premium: -cost,
        }
    }
}
