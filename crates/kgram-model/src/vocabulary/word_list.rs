use crate::machine::heap_bytes;

/// Words by their symbols, in one buffer.
#[derive(Clone, Debug)]
pub(crate) struct WordList {
    text: String,
    /// 0, and then where each word ends.
    bounds: Vec<usize>,
}

impl Default for WordList {
    fn default() -> Self {
        Self {
            text: String::new(),
            bounds: vec![0],
        }
    }
}

impl WordList {
    pub(crate) fn len(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    /// Returns the word's symbol.
    #[inline]
    pub(crate) fn push(&mut self, word: &str) -> u32 {
        self.text.push_str(word);
        self.bounds.push(self.text.len());
        self.len()
    }

    #[inline]
    pub(crate) fn get(&self, symbol: u32) -> &str {
        &self.text[self.bounds[symbol as usize - 1]..self.bounds[symbol as usize]]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.bounds
            .windows(2)
            .map(|bounds| &self.text[bounds[0]..bounds[1]])
    }

    /// Orders as the word's first eight bytes do.
    #[inline]
    pub(crate) fn sort_key(&self, symbol: u32) -> u64 {
        let bytes = self.get(symbol).bytes().zip((0..8).rev());
        bytes.fold(0, |key, (byte, after)| key | u64::from(byte) << (8 * after))
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.bounds.shrink_to_fit();
    }

    pub(crate) fn memory_usage(&self) -> usize {
        self.text.capacity() + heap_bytes(&self.bounds)
    }
}

impl<'a> FromIterator<&'a str> for WordList {
    fn from_iter<I: IntoIterator<Item = &'a str>>(words: I) -> Self {
        let mut list = Self::default();
        words.into_iter().for_each(|word| _ = list.push(word));
        list
    }
}
