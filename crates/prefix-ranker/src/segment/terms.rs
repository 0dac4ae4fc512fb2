//! The *terms* of a key: all the texts that it is found by, when one of them is typed from its start.
//!
//! Without words, a key is its only term. With words, `L'Aquila openFile!` has these:
//!
//! | Form | Terms |
//! | --- | --- |
//! | Start | `l'aquila openfile!`, `laquila openfile!`, `l' aquila open file!` |
//! | Later word | `aquila`, `openfile!`, `file!` |
//! | Glued | `laquilaopenfile` |
//! | Initials | `lo`, `laof` |
//!
//! The first three are its *spellings*, in which several typed words are looked for.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::kinds::{Form, Kind};
use super::rows::ROWS;
use super::words::{first_letter_position, inner_starts, is_apostrophe, is_capital_start, words};
use crate::folding::Folding;
use crate::memory::{self, NoMemory};

/// The term of an inner start runs on to the end of its word, but passes no further start after so
/// many characters. Otherwise a long word with many capitals would take quadratic room.
const LONGEST_INNER_TERM: usize = 40;

pub(crate) struct Term<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) kind: Kind,
    /// Whether it stands for all of its key.
    pub(crate) is_whole: bool,
    /// The stretches of the folded key that the text is made of, and what stands between them.
    stretches: SmallVec<[Range<usize>; 1]>,
    gap: &'static str,
}

impl Term<'_> {
    /// Turns ascending ranges of its text into ranges of the folded key.
    pub(crate) fn ranges_in_key(&self, ranges: &[Range<usize>]) -> Vec<Range<usize>> {
        let mut in_key = Vec::new();
        let mut ranges = ranges.iter().peekable();
        let mut start_in_text = 0;
        for stretch in &self.stretches {
            let end_in_text = start_in_text + stretch.len();
            let locate = |position: usize| {
                stretch.start + position.clamp(start_in_text, end_in_text) - start_in_text
            };
            while let Some(range) = ranges.next_if(|range| range.end <= end_in_text) {
                in_key.push(locate(range.start)..locate(range.end));
            }
            // The next range may begin in this stretch, and go on in later ones.
            if let Some(range) = ranges.peek() {
                in_key.push(locate(range.start)..stretch.end);
            }
            start_in_text = end_in_text + self.gap.len();
        }
        in_key.retain(|range| !range.is_empty());
        in_key
    }

    fn whole(mut self) -> Self {
        self.is_whole = true;
        self
    }
}

/// An entry's own key, or one of its aliases.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub(crate) written: &'a str,
    pub(crate) folded: &'a str,
    pub(crate) is_alias: bool,
}

impl<'a> Key<'a> {
    pub(super) fn whole_term(self) -> Term<'a> {
        self.term(Form::Start, 0..self.folded.len()).whole()
    }

    /// Appends the terms that it has only with words. Some may be equal.
    pub(super) fn push_word_terms(
        self,
        folding: &Folding,
        terms: &mut Vec<Term<'a>>,
    ) -> Result<(), NoMemory> {
        let inner_starts = self.inner_starts(folding)?;
        self.push_words(&inner_starts, terms)?;
        self.push_other_spellings(&inner_starts, terms)?;

        let has_several_words = words(self.folded).nth(1).is_some();
        if has_several_words {
            let letters = words(self.folded).flat_map(|word| self.without_apostrophes(word));
            push(terms, self.joined(Form::Glued, letters, "")?.whole())?;
        }
        if !self.is_alias {
            self.push_initials(words(self.folded), terms)?;
            if !inner_starts.is_empty() {
                let parts = words(self.folded).flat_map(|word| cut(word, &inner_starts));
                self.push_initials(parts, terms)?;
            }
        }
        Ok(())
    }

    /// Returns the inner starts of all its words, ascending.
    fn inner_starts(self, folding: &Folding) -> Result<Vec<usize>, NoMemory> {
        let mut starts = self.capital_starts(folding)?;
        for word in words(self.folded) {
            for start in inner_starts(&self.folded[word.clone()]) {
                memory::push(&mut starts, word.start + start, ROWS)?;
            }
        }
        starts.sort_unstable();
        starts.dedup();
        Ok(starts)
    }

    /// Returns where the words that begin at a capital are in the folded key. They are located by
    /// folding what lies between them, which ends at the first piece that folds otherwise alone.
    fn capital_starts(self, folding: &Folding) -> Result<Vec<usize>, NoMemory> {
        let mut starts = Vec::new();
        let mut written_start = 0;
        let mut folded_start = 0;
        for (position, _) in self.written.char_indices() {
            if !is_capital_start(self.written, position) {
                continue;
            }
            let piece = folding.fold(&self.written[written_start..position]);
            if !self.folded[folded_start..].starts_with(&*piece) {
                break;
            }
            written_start = position;
            folded_start += piece.len();
            memory::push(&mut starts, folded_start, ROWS)?;
        }
        Ok(starts)
    }

    /// Appends a term for each word and each inner start, but for the one at the key's very start.
    fn push_words(self, inner_starts: &[usize], terms: &mut Vec<Term<'a>>) -> Result<(), NoMemory> {
        let first_letter = first_letter_position(self.folded);
        let form_at = |start: usize| {
            if start <= first_letter {
                Form::Start
            } else {
                Form::LaterWord
            }
        };

        let mut words = words(self.folded).peekable();
        while let Some(word) = words.next() {
            // A word keeps the punctuation after it, so that `c#` can tell C# from C.
            let next_start = words.peek().map_or(self.folded.len(), |next| next.start);
            let gap = &self.folded[word.end..next_start];
            let end = word.end + gap.find(char::is_whitespace).unwrap_or(gap.len());

            if word.start > 0 {
                let form = form_at(word.start);
                push(terms, self.term(form, word.start..end))?;
                if self.folded[word.clone()].contains(is_apostrophe) {
                    let letters = self.without_apostrophes(word.start..end);
                    push(terms, self.joined(form, letters, "")?)?;
                }
            }
            for part in cut(word, inner_starts).skip(1) {
                let rest = &self.folded[part.start..end];
                let beyond = rest.char_indices().nth(LONGEST_INNER_TERM);
                let len = beyond.map_or(rest.len(), |(position, _)| position.max(part.len()));
                let term = self.term(form_at(part.start), part.start..part.start + len);
                push(terms, term)?;
            }
        }
        Ok(())
    }

    fn push_other_spellings(
        self,
        inner_starts: &[usize],
        terms: &mut Vec<Term<'a>>,
    ) -> Result<(), NoMemory> {
        let all = 0..self.folded.len();
        if self.folded.contains(is_apostrophe) {
            let letters = self.without_apostrophes(all.clone());
            push(terms, self.joined(Form::Start, letters, "")?.whole())?;
        }
        if !inner_starts.is_empty() {
            let parts = cut(all, inner_starts);
            push(terms, self.joined(Form::Start, parts, " ")?.whole())?;
        }
        Ok(())
    }

    /// Appends the first letters of some words as one term, if there are several.
    fn push_initials(
        self,
        words: impl Iterator<Item = Range<usize>>,
        terms: &mut Vec<Term<'a>>,
    ) -> Result<(), NoMemory> {
        let initials = words.filter_map(|word| {
            let mut letters = self.folded[word.clone()].char_indices();
            let (offset, letter) = letters.find(|(_, c)| c.is_alphanumeric())?;
            let start = word.start + offset;
            Some(start..start + letter.len_utf8())
        });
        let term = self.joined(Form::Initials, initials, "")?;
        if term.stretches.len() > 1 {
            push(terms, term)?;
        }
        Ok(())
    }

    /// Returns the stretches of a range that lie between its apostrophes.
    fn without_apostrophes(self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let pieces = self.folded[range].split(is_apostrophe);
        pieces.map(move |piece| {
            // Each piece is a slice of the key, so their addresses tell where it starts.
            let start = piece.as_ptr().addr() - self.folded.as_ptr().addr();
            start..start + piece.len()
        })
    }

    fn term(self, form: Form, stretch: Range<usize>) -> Term<'a> {
        Term {
            text: Cow::Borrowed(&self.folded[stretch.clone()]),
            kind: self.kind(form),
            is_whole: false,
            stretches: smallvec![stretch],
            gap: "",
        }
    }

    /// Returns a term of several stretches, with `gap` between them.
    fn joined(
        self,
        form: Form,
        stretches: impl Iterator<Item = Range<usize>>,
        gap: &'static str,
    ) -> Result<Term<'a>, NoMemory> {
        let mut text = String::new();
        let mut kept = Vec::new();
        for stretch in stretches {
            if !kept.is_empty() {
                memory::push_str(&mut text, gap, ROWS)?;
            }
            memory::push_str(&mut text, &self.folded[stretch.clone()], ROWS)?;
            memory::push(&mut kept, stretch, ROWS)?;
        }
        Ok(Term {
            text: Cow::Owned(text),
            kind: self.kind(form),
            is_whole: false,
            stretches: SmallVec::from_vec(kept),
            gap,
        })
    }

    fn kind(self, form: Form) -> Kind {
        Kind {
            form,
            is_alias: self.is_alias,
        }
    }
}

/// Appends a term, unless nothing is left of it, as of a word that is only an apostrophe.
fn push<'a>(terms: &mut Vec<Term<'a>>, term: Term<'a>) -> Result<(), NoMemory> {
    if term.text.is_empty() {
        return Ok(());
    }
    memory::push(terms, term, ROWS)
}

/// Cuts a range at each of some ascending positions that lies inside it.
fn cut(range: Range<usize>, positions: &[usize]) -> impl Iterator<Item = Range<usize>> {
    let first = positions.partition_point(|&position| position <= range.start);
    let end = positions.partition_point(|&position| position < range.end);
    let inside = positions[first..end.max(first)].iter().copied();
    let starts = std::iter::once(range.start).chain(inside.clone());
    let ends = inside.chain([range.end]);
    starts.zip(ends).map(|(start, end)| start..end)
}
