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

    /// Keeps the texts at some indexes. It works in place, so it needs no more memory.
    #[cfg(feature = "tables")]
    pub(crate) fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        let mut bytes = std::mem::take(&mut self.bytes).into_bytes();
        let mut kept_count = 0;
        let mut kept_len = 0;
        let mut start = 0;
        for index in 0..self.len() {
            let end = self.ends[index];
            if keeps(index) {
                bytes.copy_within(start..end, kept_len);
                kept_len += end - start;
                self.ends[kept_count] = kept_len;
                kept_count += 1;
            }
            start = end;
        }
        bytes.truncate(kept_len);
        self.ends.truncate(kept_count);
        self.bytes = String::from_utf8(bytes).expect("only whole texts were moved");
    }

    #[cfg(feature = "tables")]
    pub(crate) fn shrink_to_fit(&mut self) {
        self.bytes.shrink_to_fit();
        self.ends.shrink_to_fit();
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
