//! Counts the edits between what was typed and a key, one letter of the key at a time.
//!
//! After d letters of the key, only the first d − 2 to d + 2 typed letters can be within two edits
//! of it. So a state is five bits for each number of edits.

use crate::segment::{NO_LETTER, first_letter};

pub(crate) const MOST_EDITS: u8 = 2;
pub(crate) const TOO_MANY: u8 = MOST_EDITS + 1;
const BAND: usize = 2 * MOST_EDITS as usize + 1;

/// What was typed.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// With two places before it and many after that match nothing.
    letters: Vec<u32>,
    len: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct State {
    /// For each number of edits, bit i says that they suffice for the first d + i − 2 typed letters.
    within: [u8; 3],
    /// Likewise for one and two edits, if the next letter completes a swap.
    swapping: [u8; 2],
    depth: u32,
}

/// How a key matches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Distance {
    /// The edits to all of it, and to the nearest start of it.
    pub(crate) whole: u8,
    pub(crate) prefix: u8,
    /// The bytes of the longest such start.
    pub(crate) prefix_len: usize,
}

impl Pattern {
    pub(crate) fn new(typed: &str) -> Self {
        let letters = [NO_LETTER - 1; 2]
            .into_iter()
            .chain(typed.chars().map(u32::from));
        let letters = Vec::from_iter(letters.chain([NO_LETTER - 1; 2 * BAND]));
        Self {
            len: letters.len() - 2 - 2 * BAND,
            letters,
        }
    }

    pub(crate) fn start(&self) -> State {
        State {
            within: [0b00100, 0b01100, 0b11100].map(|bits| bits & self.valid(0)),
            swapping: [0; 2],
            depth: 0,
        }
    }

    /// The bits that stand for no more letters than were typed.
    #[inline]
    fn valid(&self, depth: u32) -> u8 {
        (1 << (self.len + 3).saturating_sub(depth as usize).min(BAND)) - 1
    }

    /// The typed letters that each bit of a living state expects next, and one more.
    #[inline]
    fn window(&self, state: &State) -> [u32; BAND + 1] {
        *self.letters[state.depth as usize..]
            .first_chunk()
            .expect("the padding is longer than a state lives")
    }

    /// The letters that keep a state within `edits` when it has none to spare: bit i stands for
    /// those that are i modulo 64.
    #[inline]
    pub(crate) fn expected(&self, state: &State, edits: u8) -> u64 {
        let swapping = edits
            .checked_sub(1)
            .map_or(0, |fewer| state.swapping[usize::from(fewer)]);
        let living = state.within[usize::from(edits)] | swapping >> 1;
        let bit = |(at, letter): (u8, u32)| u64::from(living >> at & 1) << (letter % 64);
        (0..)
            .zip(self.window(state))
            .map(bit)
            .fold(0, |all, bit| all | bit)
    }

    #[inline]
    pub(crate) fn step(&self, state: &State, letter: u32) -> State {
        let equal = self
            .window(state)
            .iter()
            .rev()
            .fold(0, |bits, &typed| bits << 1 | u8::from(typed == letter));
        let (valid, mut next) = (
            self.valid(state.depth + 1),
            State {
                depth: state.depth + 1,
                ..*state
            },
        );
        next.within[0] &= equal;
        for edits in 1..3 {
            let fewer = state.within[edits - 1];
            let (replaced, inserted, deleted) = (fewer, fewer >> 1, next.within[edits - 1] << 1);
            let swapped = state.swapping[edits - 1] & equal << 1;
            next.within[edits] =
                (state.within[edits] & equal | replaced | inserted | deleted | swapped) & valid;
            next.swapping[edits - 1] = fewer & equal >> 1;
        }
        next
    }

    /// The edits from all that was typed to the key so far.
    #[inline]
    pub(crate) fn edits(&self, state: &State) -> u8 {
        let bit = (self.len + 2).wrapping_sub(state.depth as usize).min(BAND);
        state.within.iter().map(|bits| !bits >> bit & 1).sum()
    }

    pub(crate) fn distance(&self, key: &[u8]) -> Distance {
        let (mut state, mut at) = (self.start(), 0);
        let mut found = Distance {
            whole: TOO_MANY,
            prefix: self.edits(&state),
            prefix_len: 0,
        };
        while state.at_best() < TOO_MANY {
            let Some((letter, len)) = first_letter(&key[at..]) else {
                return Distance {
                    whole: self.edits(&state),
                    ..found
                };
            };
            (state, at) = (self.step(&state, letter), at + len);
            if self.edits(&state) <= found.prefix {
                (found.prefix, found.prefix_len) = (self.edits(&state), at);
            }
        }
        found
    }
}

impl State {
    /// The state after the mark that ends a word. Nothing matches from there, and it is no whole key.
    pub(crate) fn ended(self) -> Self {
        Self {
            within: [0; 3],
            swapping: [0; 2],
            ..self
        }
    }

    /// No longer key takes fewer edits.
    #[inline]
    pub(crate) fn at_best(&self) -> u8 {
        self.within.iter().map(|&bits| u8::from(bits == 0)).sum()
    }
}
