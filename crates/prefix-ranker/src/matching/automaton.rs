//! Counts the edits between what was typed and a key, one letter of the key at a time.
//!
//! The textbook fills a table with the edits between each start of the key and each start of what
//! was typed. But after d letters of the key, only the typed starts of d − 2 to d + 2 letters can be
//! within two edits. So a row of the table is a *band* of five cells, in which cell i stands for the
//! first d + i − 2 typed letters. A state keeps that band as five bits for each number of edits.

use crate::segment::{NO_LETTER, first_letter, letter_len};

const MOST_EDITS: usize = 2;
/// Stands for any number of edits above the most.
const TOO_MANY: u8 = MOST_EDITS as u8 + 1;
/// The number of cells in a band.
const BAND: usize = 2 * MOST_EDITS + 1;
/// Equals no letter of any key, and no mark.
const PADDING: u32 = NO_LETTER - 1;
/// Equals no letter that was typed, and no padding.
pub(super) const UNTYPED_LETTER: u32 = NO_LETTER - 2;

/// What was typed, as the automaton reads it.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    /// The typed letters, with [`MOST_EDITS`] of padding before them and more after. So the letter
    /// that follows the typed start of cell i is at d + i, wherever the band is.
    padded: Vec<u32>,
    /// The number of typed letters.
    len: usize,
}

/// What the automaton knows after some letters of a key.
#[derive(Clone, Copy)]
pub(super) struct State {
    /// Bit i of `within[e]` says that cell i takes at most e edits.
    within: [u8; MOST_EDITS + 1],
    /// Bit i of `half_swapped[e]` says that cell i took at most e edits one letter ago, and that the
    /// key then had the second of the next two typed letters. If the first follows, that is a swap.
    half_swapped: [u8; MOST_EDITS],
    /// The number of letters read, d.
    depth: u32,
}

/// How near a key is to what was typed. Any number of edits above two is given as three.
#[derive(Clone, Copy, Debug)]
pub(super) struct Distance {
    /// The edits to all of the key.
    pub(super) whole: u8,
    /// The edits to the nearest start of the key.
    pub(super) prefix: u8,
    /// The length in bytes of that start, or of the longest if several are as near.
    pub(super) prefix_len: usize,
}

/// A set of letters that may seem to hold more than it does. Bit i stands for all letters that are
/// i modulo 64.
#[derive(Clone, Copy)]
pub(super) struct LetterFilter(u64);

impl LetterFilter {
    #[inline]
    pub(super) fn may_contain(self, letter: u32) -> bool {
        (self.0 >> (letter % 64)) & 1 == 1
    }
}

impl Pattern {
    pub(super) fn new(typed: &str) -> Self {
        let mut padded = Vec::with_capacity(MOST_EDITS + typed.len() + 2 * BAND);
        padded.extend([PADDING; MOST_EDITS]);
        padded.extend(typed.chars().map(u32::from));
        let len = padded.len() - MOST_EDITS;
        padded.extend([PADDING; 2 * BAND]);
        Self { padded, len }
    }

    /// Returns the state before any letter of the key. There, n typed letters take n edits.
    pub(super) fn start(&self) -> State {
        let existing = self.existing_cells(0);
        State {
            within: [0b00100, 0b01100, 0b11100].map(|cells| cells & existing),
            half_swapped: [0; MOST_EDITS],
            depth: 0,
        }
    }

    /// Returns the state after one more letter of the key.
    ///
    /// The band moves on with the key. So an edit that uses one typed letter for this letter stays in
    /// its cell, and one that uses none goes down a cell.
    #[inline]
    pub(super) fn step(&self, state: &State, letter: u32) -> State {
        let expecting = self.cells_expecting(state, letter);
        let existing = self.existing_cells(state.depth + 1);

        let mut next = *state;
        next.depth += 1;
        next.within[0] &= expecting;
        for edits in 1..=MOST_EDITS {
            let one_fewer = state.within[edits - 1];
            let matched = state.within[edits] & expecting;
            let replaced = one_fewer;
            let only_in_key = one_fewer >> 1;
            let only_typed = next.within[edits - 1] << 1;
            let swapped = state.half_swapped[edits - 1] & (expecting << 1);
            next.within[edits] =
                (matched | replaced | only_in_key | only_typed | swapped) & existing;
            next.half_swapped[edits - 1] = one_fewer & (expecting >> 1);
        }
        next
    }

    /// Returns the edits from all that was typed to the letters that were read.
    #[inline]
    pub(super) fn edits(&self, state: &State) -> u8 {
        // If that cell is outside the band, on either side, this is a bit that is never set.
        let cell = (self.len + MOST_EDITS).wrapping_sub(state.depth as usize);
        let cell = cell.min(BAND);
        // A cell that takes e edits is missing from just the first e sets.
        state.within.iter().map(|cells| (!cells >> cell) & 1).sum()
    }

    /// Returns the letters that matter to a state, as far as it is within `edits`. Any other letter
    /// has the effect of [`UNTYPED_LETTER`].
    #[inline]
    pub(super) fn expected(&self, state: &State, edits: u8) -> LetterFilter {
        let edits = usize::from(edits);
        let mut cells = state.within[edits];
        if edits > 0 {
            // Half a swap is completed by the letter that the cell below expects.
            cells |= state.half_swapped[edits - 1] >> 1;
        }
        let mut bits = 0;
        for (cell, letter) in self.window(state).into_iter().enumerate() {
            bits |= u64::from((cells >> cell) & 1) << (letter % 64);
        }
        LetterFilter(bits)
    }

    /// Gives up once the key is beyond `most_edits`, so a greater number of edits may be too high.
    pub(super) fn distance(&self, key: &[u8], most_edits: u8) -> Distance {
        let mut state = self.start();
        let mut distance = Distance {
            whole: TOO_MANY,
            prefix: self.edits(&state),
            prefix_len: 0,
        };
        let mut bytes_read = 0;
        while state.fewest_edits_ahead() <= most_edits {
            let Some(letter) = first_letter(&key[bytes_read..]) else {
                distance.whole = self.edits(&state);
                break;
            };
            state = self.step(&state, letter);
            bytes_read += letter_len(letter);

            let edits = self.edits(&state);
            if edits <= distance.prefix {
                distance.prefix = edits;
                distance.prefix_len = bytes_read;
            }
        }
        distance
    }

    /// Returns the cells, at this depth, that stand for no more letters than were typed.
    #[inline]
    fn existing_cells(&self, depth: u32) -> u8 {
        let count = (self.len + MOST_EDITS + 1).saturating_sub(depth as usize);
        (1 << count.min(BAND)) - 1
    }

    /// Returns the cells whose next typed letter is this one.
    #[inline]
    fn cells_expecting(&self, state: &State, letter: u32) -> u8 {
        let mut cells = 0;
        for (cell, typed) in self.window(state).into_iter().enumerate() {
            cells |= u8::from(typed == letter) << cell;
        }
        cells
    }

    /// Returns the next typed letter of each cell, and one more, with which the last cell can swap.
    #[inline]
    fn window(&self, state: &State) -> [u32; BAND + 1] {
        *self.padded[state.depth as usize..].first_chunk().expect(
            "a state with too many edits is not stepped, and the padding outlasts the others",
        )
    }
}

impl State {
    /// Returns the state after the mark that ends a later word of a key. Such a word is no whole
    /// key, and nothing follows it, so no cell is left.
    pub(super) fn ended(self) -> Self {
        Self {
            within: [0; MOST_EDITS + 1],
            half_swapped: [0; MOST_EDITS],
            depth: self.depth,
        }
    }

    /// Returns the state without the ways that have taken as many as `edits`, which is 1 or 2, before
    /// the `letter_count`-th typed letter is used up.
    #[inline]
    pub(super) fn sparing_an_edit(mut self, edits: u8, letter_count: usize) -> Self {
        let early_cell_count = (letter_count + MOST_EDITS).saturating_sub(self.depth as usize);
        let later_cells = u8::MAX << early_cell_count.min(BAND);
        // With constant indexes, the state can stay in registers.
        match edits {
            1 => self.within[1] &= later_cells | self.within[0],
            2 => self.within[2] &= later_cells | self.within[1],
            _ => {}
        }
        self
    }

    /// Returns each start of what was typed that is within `most_edits` of the letters that were
    /// read: its number of letters, and its edits.
    pub(super) fn near_starts(&self, most_edits: u8) -> impl Iterator<Item = (usize, u8)> {
        (0..BAND).filter_map(move |cell| {
            let letter_count = (self.depth as usize + cell).checked_sub(MOST_EDITS)?;
            let edits: u8 = self.within.iter().map(|cells| (!cells >> cell) & 1).sum();
            (edits <= most_edits).then_some((letter_count, edits))
        })
    }

    /// Returns how many of the typed letters this state and those one step on depend on.
    pub(super) fn letters_in_sight(&self) -> usize {
        self.depth as usize + BAND + 1 - MOST_EDITS
    }

    /// Returns the least of the band. No key that goes on from here takes fewer edits.
    #[inline]
    pub(super) fn fewest_edits_ahead(&self) -> u8 {
        self.within.iter().map(|&cells| u8::from(cells == 0)).sum()
    }
}
