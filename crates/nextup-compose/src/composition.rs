//! A sentence while it is typed.

use std::ops::{Deref, DerefMut};

use prefix_ranker::Error;

use crate::reading::Question;
use crate::search::{Candidate, Lattice, candidates};
use crate::words::Context;
use crate::{Composer, Reading, Word};

/// The most entries that are listed for one stretch of the input.
const MOST_CANDIDATES: usize = 2000;

/// A sentence while it is typed: some words that are fixed, and the open keys after them.
///
/// It holds its [`Composer`] by any pointer: `&` or an `Arc` to read, and `&mut` or a `Box` to
/// [`commit`](Self::commit) too.
#[derive(Clone, Debug)]
pub struct Composition<C> {
    composer: C,
    context: Context,
    typed: String,
    /// Their ranges are of all that was typed.
    fixed: Vec<Candidate>,
    /// The readings of what was typed after the fixed words.
    open: Lattice,
}

impl<T, C: Deref<Target = Composer<T>>> Composition<C> {
    /// Begins a sentence.
    pub fn new(composer: C) -> Self {
        Self::after(composer, "")
    }

    /// Goes on with a sentence that begins with `context`, as [`Composer::convert_after`] does.
    pub fn after(composer: C, context: &str) -> Self {
        let context = composer.language.context_of(context);
        Self {
            open: Lattice::new(&composer.language, context.clone(), "", 1),
            composer,
            context,
            typed: String::new(),
            fixed: Vec::new(),
        }
    }

    /// Returns all that was typed, for the fixed words too.
    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// Returns the words that were chosen.
    pub fn fixed(&self) -> impl ExactSizeIterator<Item = &Word> {
        self.fixed.iter().map(|fixed| &fixed.word)
    }

    /// Takes a key.
    ///
    /// Takes time for the last few words, however long the sentence is.
    pub fn push(&mut self, key: char) {
        self.typed.push(key);
        self.open.push(&self.composer.language, key);
    }

    /// Takes a backspace. It removes the last key, and opens the word again that was fixed with that
    /// key. A predicted word has no keys, and is removed itself.
    ///
    /// Takes as long as [`Self::push`].
    pub fn backspace(&mut self) {
        if self.open_start() == self.typed.len() {
            let is_predicted = self
                .fixed()
                .last()
                .is_some_and(|word| word.typed.is_empty());
            if !self.reopen() || is_predicted {
                return;
            }
        }
        self.typed.pop();
        self.open.pop(&self.composer.language);
    }

    /// Returns the best reading: the fixed words, and the best for the open keys after them.
    ///
    /// Takes O(1) time for each word.
    pub fn best(&self) -> Reading {
        let (open_words, open_score) = self.best_open();
        let fixed_score: f64 = self.fixed.iter().map(|fixed| fixed.score).sum();
        let question = Question {
            context: self.context.clone(),
            typed: self.typed.as_str().into(),
        };
        let words = self.fixed().cloned().chain(open_words);
        let is_spaced = self.composer.language.options.is_spaced;
        Reading::new(question, words, fixed_score + open_score, is_spaced)
    }

    /// Returns the candidates for the first open word. That of the best reading comes first. The
    /// others go by fewest typos, then by the most keys, and then by score, with up to 2,000 for any
    /// number of keys. Where no key is open, they are the words that may come next.
    ///
    /// Takes O(c log c) time for c candidates, and a step for each open word.
    pub fn candidates(&self) -> Vec<Word> {
        self.scored_candidates()
            .into_iter()
            .map(|candidate| candidate.word)
            .collect()
    }

    /// Fixes the candidate at an index of [`Self::candidates`]. Returns `false` if there is none.
    ///
    /// Takes as long as converting the keys that stay open.
    pub fn choose(&mut self, index: usize) -> bool {
        let Some(chosen) = self.scored_candidates().into_iter().nth(index) else {
            return false;
        };
        self.fixed.push(chosen);
        self.read_open_keys();
        true
    }

    /// Opens the last fixed word again. Returns `false` if there is none.
    pub fn reopen(&mut self) -> bool {
        if self.fixed.pop().is_none() {
            return false;
        }
        self.read_open_keys();
        true
    }

    /// Ends the sentence, has the composer [`learn`](Composer::learn) its best reading, and returns that.
    ///
    /// # Errors
    ///
    /// If the ranker is full.
    pub fn commit(mut self) -> Result<Reading, Error>
    where
        C: DerefMut,
        T: Default,
    {
        let reading = self.best();
        self.composer.learn(&reading)?;
        Ok(reading)
    }

    /// Returns where the open keys begin in what was typed.
    fn open_start(&self) -> usize {
        self.fixed.last().map_or(0, |fixed| fixed.word.typed.end)
    }

    fn read_open_keys(&mut self) {
        let context = match self.fixed.last() {
            Some(fixed) => Context::within_input(fixed.state),
            None => self.context.clone(),
        };
        let keys = &self.typed[self.open_start()..];
        self.open = Lattice::new(&self.composer.language, context, keys, 1);
    }

    /// Makes the range of an open word one of all that was typed.
    fn shift(&self, word: &mut Word) {
        word.typed = word.typed.start + self.open_start()..word.typed.end + self.open_start();
    }

    fn best_open(&self) -> (Vec<Word>, f64) {
        let (mut words, score) = self.open.readings().next().unwrap_or_default();
        for word in &mut words {
            self.shift(word);
        }
        (words, score)
    }

    fn scored_candidates(&self) -> Vec<Candidate> {
        let open = &self.open;
        let language = &self.composer.language;
        let mut candidates = candidates(language, open.context(), open.input(), MOST_CANDIDATES);
        if let Some(first) = open.first_word() {
            let is_first = |Candidate { word, .. }: &Candidate| {
                word.typed == first.typed && word.text == first.text
            };
            if let Some(index) = candidates.iter().position(is_first) {
                candidates[..=index].rotate_right(1);
            }
        }
        for candidate in &mut candidates {
            self.shift(&mut candidate.word);
        }
        candidates
    }
}
