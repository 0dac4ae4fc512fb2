/// Which of a sentence's two ends a text has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ends {
    /// It is a whole sentence: its first word comes after the start, and its end is scored too.
    #[default]
    Both,
    /// It begins a sentence, and may go on.
    Start,
    /// It ends a sentence, and may have had words before it.
    End,
    /// It is from anywhere in a sentence.
    Neither,
}

impl Ends {
    /// Returns the ends of a text that does or does not have each.
    pub fn new(has_start: bool, has_end: bool) -> Self {
        match (has_start, has_end) {
            (true, true) => Self::Both,
            (true, false) => Self::Start,
            (false, true) => Self::End,
            (false, false) => Self::Neither,
        }
    }

    /// Returns whether its first word comes after the start of a sentence.
    pub fn has_start(self) -> bool {
        matches!(self, Self::Both | Self::Start)
    }

    /// Returns whether the end of a sentence is scored after its last word.
    pub fn has_end(self) -> bool {
        matches!(self, Self::Both | Self::End)
    }
}
