//! Finds the keys that begin an input.
//!
//! Folding does not go character by character, so nothing says where a folded key ends in the input.
//! Each start of the input is therefore folded as a whole, for as long as some key goes along with it.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::automaton::Pattern;
use super::typo_walk::TypoWalk;
use crate::Typos;
use crate::ranking::Part;
use crate::segment::{KeyRules, Span};

/// The most characters in a row that may fold to nothing within a key. Without a limit, a long run
/// of invisible ones would take quadratic time.
const MOST_IGNORED: usize = 8;
/// The most characters of the input in which typos are looked for.
const LONGEST_WITH_TYPOS: usize = 32;

/// Rows of one key, which matches the first `len` bytes of the input. They order as they are given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeyStart {
    pub(crate) len: usize,
    pub(crate) edits: u8,
    pub(crate) part: u32,
    pub(crate) span: Span,
}

#[derive(Clone, Default)]
pub(crate) struct KeyStarts {
    /// In ascending order. Each has an entry that is listed.
    pub(crate) found: SmallVec<[KeyStart; 8]>,
    /// How many bytes of the input were read to find them.
    pub(crate) examined_len: usize,
}

impl KeyStarts {
    pub(crate) fn of(input: &str, typos: Typos, parts: &[Part], key_rules: &KeyRules) -> Self {
        let mut starts = Self::default();
        starts.add_exact(Starts::of(input, key_rules), parts);
        if typos != Typos::Zero {
            starts.add_mistyped(input, typos, parts, key_rules);
            starts.found.sort_unstable();
        }
        starts
    }

    fn add(&mut self, start: KeyStart, parts: &[Part]) {
        if parts[start.part as usize].count(start.span) > 0 {
            self.found.push(start);
        }
    }

    fn add_exact(&mut self, mut starts: Starts, parts: &[Part]) {
        let whole_spans = || parts.iter().map(|part| Some(part.segment().whole_span()));
        // For each part, the rows that begin with the first `known_len` folded bytes.
        let mut spans: SmallVec<[Option<Span>; 4]> = whole_spans().collect();
        let mut known_len = 0;

        while let Some(start) = starts.next() {
            let key = start.folded.as_bytes();
            for (index, part) in (0..).zip(parts) {
                let segment = part.segment();
                let span = &mut spans[index as usize];
                *span = span.and_then(|span| segment.narrow(span, known_len, key));
                if !key.is_empty()
                    && let Some(equal) = span.and_then(|span| segment.ending_at(span, key.len()))
                {
                    let found = KeyStart {
                        len: start.len,
                        edits: 0,
                        part: index,
                        span: equal,
                    };
                    self.add(found, parts);
                }
            }

            known_len = key.len();
            if starts.next_changes(&start) {
                spans = whole_spans().collect();
                known_len = 0;
            } else if spans.iter().all(Option::is_none) {
                break;
            }
        }
        self.examined_len = starts.examined_len;
    }

    fn add_mistyped(&mut self, input: &str, typos: Typos, parts: &[Part], key_rules: &KeyRules) {
        let past_window = input.char_indices().nth(LONGEST_WITH_TYPOS);
        let window = &input[..past_window.map_or(input.len(), |(offset, _)| offset)];
        let folded = key_rules.fold(window);
        let pattern = Pattern::new(&folded);
        // This goes by the longest start that there can be, so that the walk, and with it the length
        // that is examined, does not depend on how much has been typed.
        let allowed_edits = typos.allowed_edits_in(|| LONGEST_WITH_TYPOS);

        // Until the lengths in bytes are known, `len` counts folded letters.
        let mut near = Vec::new();
        let mut letters_in_sight = 0;
        for (index, part) in (0..).zip(parts) {
            let walk = TypoWalk::new(part.segment(), &pattern, allowed_edits);
            let in_sight = walk.run_over_starts(|span, state| {
                for (len, edits) in state.near_starts(allowed_edits) {
                    if edits > 0 && len > 0 && edits <= typos.allowed_edits_in(|| len) {
                        near.push(KeyStart {
                            len,
                            edits,
                            part: index,
                            span,
                        });
                    }
                }
            });
            letters_in_sight = letters_in_sight.max(in_sight);
        }

        // A count of letters that ends within a character, as within the `ss` of `ß`, gets no length.
        let mut len_by_letters = vec![None; letters_in_sight + 1];
        let mut starts = Starts::of(window, key_rules);
        while let Some(start) = starts.next() {
            let Some(len) = len_by_letters.get_mut(start.folded.chars().count()) else {
                break;
            };
            if folded.starts_with(&*start.folded) {
                *len = Some(start.len);
            }
        }
        self.examined_len = self.examined_len.max(starts.examined_len);

        for start in near {
            if let Some(len) = len_by_letters[start.len] {
                self.add(KeyStart { len, ..start }, parts);
            }
        }
    }
}

/// The first `len` bytes of the input, folded.
struct Start<'i> {
    len: usize,
    folded: Cow<'i, str>,
}

/// The starts of an input, from the shortest. Of those that fold alike, it gives the longest.
struct Starts<'i> {
    input: &'i str,
    key_rules: &'i KeyRules,
    /// The first start that folds otherwise than the latest one given.
    ahead: Option<Start<'i>>,
    examined_len: usize,
}

impl<'i> Starts<'i> {
    fn of(input: &'i str, key_rules: &'i KeyRules) -> Self {
        let mut starts = Self {
            input,
            key_rules,
            ahead: None,
            examined_len: 0,
        };
        starts.ahead = starts.read_character();
        starts
    }

    /// Returns the start that is one character longer than any so far.
    #[inline]
    fn read_character(&mut self) -> Option<Start<'i>> {
        self.examined_len += self.input[self.examined_len..].chars().next()?.len_utf8();
        Some(Start {
            len: self.examined_len,
            folded: self.key_rules.fold(&self.input[..self.examined_len]),
        })
    }

    #[inline]
    fn next(&mut self) -> Option<Start<'i>> {
        let mut start = self.ahead.take()?;
        for _ in 0..=MOST_IGNORED {
            match self.read_character() {
                Some(longer) if longer.folded == start.folded => start = longer,
                longer => {
                    self.ahead = longer;
                    break;
                }
            }
        }
        Some(start)
    }

    /// Returns whether the next start changes the folded form of this one, where most only add to
    /// it. A combining mark may make another letter of the last.
    #[inline]
    fn next_changes(&self, start: &Start) -> bool {
        let ahead = self.ahead.as_ref();
        ahead.is_some_and(|ahead| !ahead.folded.starts_with(&*start.folded))
    }
}
