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
    pub(super) fn has_start(self) -> bool {
        matches!(self, Self::Both | Self::Start)
    }

    pub(super) fn has_end(self) -> bool {
        matches!(self, Self::Both | Self::End)
    }
}
