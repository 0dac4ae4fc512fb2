/// Many short strings in one buffer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Texts {
    bytes: String,
    ends: Vec<usize>,
}

impl Texts {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// Makes room to push one text, where running out of memory should be an error.
    #[cfg(feature = "tables")]
    #[inline]
    pub(crate) fn try_reserve(&mut self, text: &str) -> std::io::Result<()> {
        self.bytes.try_reserve(text.len())?;
        Ok(self.ends.try_reserve(1)?)
    }

    #[inline]
    pub(crate) fn push(&mut self, text: &str) {
        self.bytes.push_str(text);
        self.ends.push(self.bytes.len());
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &str {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.bytes[start..self.ends[index]]
    }
}
