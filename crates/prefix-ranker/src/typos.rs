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

    pub(crate) fn allowed(self, folded: &str) -> u8 {
        match self {
            Self::Auto => [2, 5]
                .iter()
                .map(|&most| u8::from(folded.chars().nth(most).is_some()))
                .sum(),
            fixed => fixed as u8,
        }
    }
}
