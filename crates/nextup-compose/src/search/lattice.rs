//! The best readings up to each place of an input, kept in step as it changes at its end.
//!
//! The paths that end at a place are its *column*. It depends only on earlier columns, and on the
//! words that end there. So after a key or a backspace the earlier columns stay, and words are looked
//! for again only from the places whose lookups had read as far as the change.

use std::collections::VecDeque;
use std::ops::Range;

use kgram_model::State;

use super::beam::{Beam, Path};
use super::text_hash::TextHash;
use crate::Word;
use crate::words::{Context, Finder, Input, Language, MOST_MARKS, Proposal};

/// What a word is given the chance to gain by coming after a worse path.
const GAIN_BY_CONTEXT: f64 = 1.0;

#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    context: Context,
    input: Input,
    reading_count: usize,
    /// The columns, one after another. The first path is the empty one, and has no word.
    paths: Vec<Path>,
    words: Vec<Word>,
    /// One for each place.
    columns: Vec<Column>,
    /// The most keys that any lookup has read.
    longest_reach: usize,
}

#[derive(Clone, Debug)]
struct Column {
    paths: Range<usize>,
    /// How many words it and the earlier columns have.
    words_end: usize,
    /// The place up to which the input decided which words begin here.
    reach: usize,
}

/// The words that were proposed and have yet to be scored, by the place at which they end.
struct Pending<'a, T> {
    first_place: usize,
    by_end: VecDeque<Vec<Proposal<'a, T>>>,
}

impl<'a, T> Pending<'a, T> {
    /// It drops a word that ends before the first place.
    fn add(&mut self, proposal: Proposal<'a, T>) {
        let Some(index) = proposal.places.end.checked_sub(self.first_place) else {
            return;
        };
        if index >= self.by_end.len() {
            self.by_end.resize_with(index + 1, Vec::new);
        }
        self.by_end[index].push(proposal);
    }

    fn first(&self) -> &[Proposal<'a, T>] {
        self.by_end.front().map_or(&[], Vec::as_slice)
    }

    /// Goes on to the next place. The list of the first goes to the back, where its room is used again.
    fn advance(&mut self) {
        self.first_place += 1;
        if let Some(mut list) = self.by_end.pop_front() {
            list.clear();
            self.by_end.push_back(list);
        }
    }
}

impl Lattice {
    /// Reads `typed` after a context, for at least one reading.
    pub(crate) fn new<T>(
        language: &Language<T>,
        context: Context,
        typed: &str,
        reading_count: usize,
    ) -> Self {
        let empty_path = Path {
            score: 0.0,
            state: context.state,
            text: TextHash::default(),
            previous: 0,
            word: 0,
        };
        let first_column = Column {
            paths: 0..1,
            words_end: 0,
            reach: 1,
        };
        let mut lattice = Self {
            context,
            input: Input::new(typed, &language.options),
            reading_count,
            paths: vec![empty_path],
            words: Vec::new(),
            columns: vec![first_column],
            longest_reach: 1,
        };
        lattice.search_from(language, 0);
        lattice
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn input(&self) -> &Input {
        &self.input
    }

    pub(crate) fn push<T>(&mut self, language: &Language<T>, key: char) {
        let changed_place = self.input.len();
        self.input.push(key, &language.options);
        self.search_from(language, changed_place);
    }

    pub(crate) fn pop<T>(&mut self, language: &Language<T>) {
        self.input.pop();
        self.search_from(language, self.input.len());
    }

    /// Returns the words and the score of each reading, the best first. There is at least one.
    pub(crate) fn readings(&self) -> impl Iterator<Item = (Vec<Word>, f64)> {
        let last_column = self.columns[self.input.len()].paths.clone();
        last_column.map(|index| (self.words_of(index), self.paths[index].score))
    }

    /// Returns the first word of the best reading, if anything was typed.
    pub(crate) fn first_word(&self) -> Option<&Word> {
        let mut path = &self.paths[self.columns[self.input.len()].paths.start];
        while path.previous > 0 {
            path = &self.paths[path.previous];
        }
        self.words.get(path.word)
    }

    fn words_of(&self, mut index: usize) -> Vec<Word> {
        let mut words = Vec::new();
        while index > 0 {
            let path = &self.paths[index];
            words.push(self.words[path.word].clone());
            index = path.previous;
        }
        words.reverse();
        words
    }

    /// Brings the columns up to date, where the keys before `changed_place` are as they were.
    fn search_from<T>(&mut self, language: &Language<T>, changed_place: usize) {
        // The column at the change was the last one, or is now. Where a spaced word can end depends
        // on the punctuation that follows, so there a few more are in doubt.
        let in_doubt = if language.options.is_spaced {
            MOST_MARKS
        } else {
            0
        };
        let first_place = changed_place.saturating_sub(in_doubt).max(1);
        self.keep_columns(first_place);

        // The proposals borrow the input while the columns grow.
        let input = std::mem::take(&mut self.input);
        if input.len() > 0 {
            self.add_columns(language, &input);
        }
        self.input = input;
    }

    fn keep_columns(&mut self, count: usize) {
        self.columns.truncate(count);
        let last = &self.columns[count - 1];
        self.paths.truncate(last.paths.end);
        self.words.truncate(last.words_end);
    }

    fn add_columns<T>(&mut self, language: &Language<T>, input: &Input) {
        let options = &language.options;
        let context = self.context.clone();
        let finder = Finder {
            language,
            context: &context,
            input,
            breadth: options.breadth.max(self.reading_count),
        };
        let mut beam = Beam::new(options, self.reading_count);

        let first_place = self.columns.len();
        let mut pending = Pending {
            first_place,
            by_end: VecDeque::new(),
        };
        let mut proposals = Vec::new();
        for start in first_place.saturating_sub(self.longest_reach)..input.len() {
            if start >= first_place || self.columns[start].reach >= first_place {
                self.propose(&finder, start, &mut proposals);
                for proposal in proposals.drain(..) {
                    pending.add(proposal);
                }
            }
            // All the words that end after this key are known now.
            let end = start + 1;
            if end >= first_place {
                let ending = pending.first();
                self.fill_beam(language, ending, end == input.len(), &mut beam);
                self.push_column(&mut beam, ending, input);
                pending.advance();
            }
        }
    }

    /// Appends the words that begin at a place, if any path gets there.
    fn propose<'a, T>(
        &mut self,
        finder: &Finder<'a, T>,
        start: usize,
        proposals: &mut Vec<Proposal<'a, T>>,
    ) {
        let column = &mut self.columns[start];
        if let Some(best) = self.paths[column.paths.clone()].first() {
            column.reach = finder.propose(start, &best.state, proposals);
            self.longest_reach = self.longest_reach.max(column.reach - start);
        }
    }

    /// Offers each of the words that end at one place, after each path to its start.
    fn fill_beam<T>(
        &self,
        language: &Language<T>,
        ending: &[Proposal<T>],
        is_last: bool,
        beam: &mut Beam,
    ) {
        for (word, proposal) in ending.iter().enumerate() {
            let mut appraisal = None;
            for previous in self.columns[proposal.places.start].paths.clone() {
                let before = &self.paths[previous];
                // No probability is above 1, and the paths get only worse from here.
                if !beam.has_room_for(before.score + proposal.premium) {
                    break;
                }
                let appraisal = appraisal.get_or_insert_with(|| language.appraise(proposal));
                let mut state = before.state;
                let mut score = before.score + language.advance(&mut state, appraisal);
                if is_last {
                    // Nothing follows, so all paths are now alike but for their texts.
                    score += language.score_of_end(state);
                    state = State::default();
                }
                // A word that falls far behind after a better path seldom wins after a worse one.
                if !beam.is_near(score + GAIN_BY_CONTEXT) {
                    break;
                }
                if beam.has_room_for(score) {
                    beam.offer(Path {
                        score,
                        state,
                        text: before.text.followed_by(&proposal.text),
                        previous,
                        word,
                    });
                }
            }
        }
    }

    /// Keeps the paths of the beam, whose words so far are indices of `ending`.
    fn push_column<T>(&mut self, beam: &mut Beam, ending: &[Proposal<T>], input: &Input) {
        let first_path = self.paths.len();
        let mut kept_words = vec![None; ending.len()];
        for mut path in beam.drain() {
            if kept_words[path.word].is_none() {
                kept_words[path.word] = Some(self.words.len());
                self.words.push(ending[path.word].to_word(input));
            }
            path.word = kept_words[path.word].expect("it has just been kept");
            self.paths.push(path);
        }
        self.columns.push(Column {
            paths: first_path..self.paths.len(),
            words_end: self.words.len(),
            reach: self.columns.len(),
        });
    }
}
