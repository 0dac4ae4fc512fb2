//! The symbols of a language model that are no word's.

/// The symbols for the unknown word, and for the start and the end of a sentence.
///
/// In a model of V words, 0 is padding and the words have the symbols 1 to V. The three markers
/// come next, so their symbols differ from model to model. Files depend on this numbering.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Markers {
    word_count: u32,
}

impl Markers {
    /// The markers of a model of so many words.
    pub(crate) fn after_words(word_count: u32) -> Self {
        Self { word_count }
    }

    pub(crate) fn word_count(self) -> u32 {
        self.word_count
    }

    #[inline]
    pub(crate) fn unknown(self) -> u32 {
        self.word_count + 1
    }

    #[inline]
    pub(crate) fn start(self) -> u32 {
        self.word_count + 2
    }

    #[inline]
    pub(crate) fn end(self) -> u32 {
        self.word_count + 3
    }

    /// The three symbols, in ascending order.
    pub(crate) fn all(self) -> [u32; 3] {
        [self.unknown(), self.start(), self.end()]
    }

    /// Whether a symbol is a word's, and neither padding nor a marker.
    #[inline]
    pub(crate) fn is_word(self, symbol: u32) -> bool {
        (1..self.unknown()).contains(&symbol)
    }

    /// The length of an array that has an item for padding, for each word and for each marker.
    pub(crate) fn symbol_count(self) -> usize {
        self.end() as usize + 1
    }
}
