//! What was typed, with and without its separators.
//!
//! A *key* is a character that is no separator. A *place* is a number of keys, so it lies between
//! two of them, or at an end.

use std::ops::Range;

use crate::Options;

/// The most punctuation marks at one end of a spaced word that are kept apart from it.
pub(crate) const MOST_MARKS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    typed: String,
    /// The keys alone.
    joined: String,
    keys: Vec<Key>,
}

#[derive(Clone, Copy, Debug)]
struct Key {
    character: char,
    offset_in_typed: usize,
    offset_in_joined: usize,
}

/// One of the two forms in which the input is looked up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spelling {
    /// With its separators, for the entries whose keys have them, such as `new york`.
    AsTyped,
    /// Without, for those whose codes have breaks there.
    Joined,
}

impl Key {
    fn bytes(self, spelling: Spelling) -> Range<usize> {
        let start = match spelling {
            Spelling::AsTyped => self.offset_in_typed,
            Spelling::Joined => self.offset_in_joined,
        };
        start..start + self.character.len_utf8()
    }
}

impl Input {
    pub(crate) fn new(typed: &str, options: &Options) -> Self {
        let mut input = Self::default();
        for character in typed.chars() {
            input.push(character, options);
        }
        input
    }

    pub(crate) fn push(&mut self, character: char, options: &Options) {
        if !options.is_separator(character) {
            self.keys.push(Key {
                character,
                offset_in_typed: self.typed.len(),
                offset_in_joined: self.joined.len(),
            });
            self.joined.push(character);
        }
        self.typed.push(character);
    }

    pub(crate) fn pop(&mut self) {
        self.typed.pop();
        if self
            .keys
            .pop_if(|key| key.offset_in_typed == self.typed.len())
            .is_some()
        {
            self.joined.pop();
        }
    }

    /// Returns the number of keys, which is the last place.
    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    /// Returns the bytes that were typed between two places, without the separators at the ends.
    /// If there is no key between them, that is the empty range after all that was typed.
    pub(crate) fn typed_range(&self, places: Range<usize>) -> Range<usize> {
        self.bytes(places, Spelling::AsTyped)
    }

    fn bytes(&self, places: Range<usize>, spelling: Spelling) -> Range<usize> {
        let keys = &self.keys[places];
        match (keys.first(), keys.last()) {
            (Some(first), Some(last)) => first.bytes(spelling).start..last.bytes(spelling).end,
            _ => self.whole(spelling).len()..self.whole(spelling).len(),
        }
    }

    fn whole(&self, spelling: Spelling) -> &str {
        match spelling {
            Spelling::AsTyped => &self.typed,
            Spelling::Joined => &self.joined,
        }
    }

    pub(super) fn between(&self, places: Range<usize>, spelling: Spelling) -> &str {
        &self.whole(spelling)[self.bytes(places, spelling)]
    }

    /// Returns the first place after so many bytes from `start`, and whether they end with a key.
    pub(super) fn place_after(
        &self,
        start: usize,
        len: usize,
        spelling: Spelling,
    ) -> (usize, bool) {
        let end = self.keys[start].bytes(spelling).start + len;
        let later = self.keys[start..].iter();
        let key_count = later
            .take_while(|key| key.bytes(spelling).start < end)
            .count();
        let place = start + key_count;
        (
            place,
            key_count > 0 && self.keys[place - 1].bytes(spelling).end == end,
        )
    }

    /// Returns whether a separator was typed at a place after the first key.
    pub(super) fn is_separated_at(&self, place: usize) -> bool {
        let next_offset = self
            .keys
            .get(place)
            .map_or(self.typed.len(), |key| key.offset_in_typed);
        place > 0 && self.keys[place - 1].bytes(Spelling::AsTyped).end < next_offset
    }

    /// Returns where separators were typed within a stretch, as numbers of keys from its start.
    pub(super) fn separators_within(&self, places: Range<usize>) -> impl Iterator<Item = usize> {
        (1..places.len()).filter(move |offset| self.is_separated_at(places.start + offset))
    }

    /// Returns whether a spaced word may begin or end at a place: at a separator, or with only
    /// punctuation between the place and one.
    pub(super) fn is_edge_of_word(&self, place: usize) -> bool {
        let is_outer = |place| place == 0 || place == self.len() || self.is_separated_at(place);
        let is_mark = |key: &&Key| !key.character.is_alphanumeric() && !is_accent(key.character);
        let before = self.keys[..place].iter().rev();
        let after = self.keys[place..].iter();
        let marks_before = before.take(MOST_MARKS).take_while(is_mark).count();
        let marks_after = after.take(MOST_MARKS).take_while(is_mark).count();
        (place - marks_before..=place + marks_after).any(is_outer)
    }
}

/// Returns whether it is a combining accent, which belongs to the letter before it.
pub(super) fn is_accent(character: char) -> bool {
    ('\u{300}'..='\u{36F}').contains(&character)
}
