//! How many typos a query forgives.

/// How many edits a match may take. An edit inserts, deletes or replaces a character, or swaps two
/// neighbours, and no character is edited twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Typos {
    /// The key starts with exactly what was typed.
    #[default]
    Zero,
    /// At most one edit.
    One,
    /// At most two edits.
    Two,
    /// None for up to two typed characters, one for up to five, and then two.
    Auto,
}

impl Typos {
    /// Allows this many edits, if that is 0, 1 or 2.
    pub fn new(edits: usize) -> Option<Self> {
        [Self::Zero, Self::One, Self::Two].get(edits).copied()
    }

    /// Returns how many edits that is for what was typed, once it is folded.
    pub(crate) fn allowed_edits(self, folded: &str) -> u8 {
        self.allowed_edits_in(|| folded.chars().count())
    }

    /// As [`Self::allowed_edits`], for so many letters. They are counted only if that matters.
    pub(crate) fn allowed_edits_in(self, letter_count: impl FnOnce() -> usize) -> u8 {
        match self {
            Self::Zero => 0,
            Self::One => 1,
            Self::Two => 2,
            Self::Auto => match letter_count() {
                0..=2 => 0,
                3..=5 => 1,
                _ => 2,
            },
        }
    }
}
