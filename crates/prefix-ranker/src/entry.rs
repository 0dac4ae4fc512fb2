use std::borrow::Cow;

use crate::ranking::Row;

/// An entry to put into a ranker. Its key and text together identify it, as given, before folding.
///
/// A string converts into one, and so does a pair of a string and a weight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<'a, T = ()> {
    key: Option<Cow<'a, str>>,
    pub(crate) text: Cow<'a, str>,
    pub(crate) weight: u64,
    pub(crate) payload: T,
}

impl<'a> Entry<'a> {
    /// An entry that is typed as it is shown, with weight 0.
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        Self { key: None, text: text.into(), weight: 0, payload: () }
    }
}

impl<'a, T> Entry<'a, T> {
    /// Sets what is typed to find it.
    #[must_use]
    pub fn with_key(self, key: impl Into<Cow<'a, str>>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// Sets the weight, which ranks entries that have equally many uses.
    #[must_use]
    pub fn with_weight(self, weight: u64) -> Self {
        Self { weight, ..self }
    }

    /// Sets the value that it carries.
    #[must_use]
    pub fn with_payload<U>(self, payload: U) -> Entry<'a, U> {
        Entry { key: self.key, text: self.text, weight: self.weight, payload }
    }

    pub(crate) fn without_payload(self) -> (Entry<'a>, T) {
        (Entry { key: self.key, text: self.text, weight: self.weight, payload: () }, self.payload)
    }

    pub(crate) fn key(&self) -> &str {
        self.key.as_ref().unwrap_or(&self.text)
    }

    pub(crate) fn row<'r>(&'r self, folded: &'r str) -> Row<'r> {
        Row { folded, key: self.key(), text: &self.text, weight: self.weight, uses: 0, slot: 0 }
    }
}

impl<'a> From<&'a str> for Entry<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text)
    }
}

impl<'a> From<&'a String> for Entry<'a> {
    fn from(text: &'a String) -> Self {
        Self::new(text)
    }
}

impl From<String> for Entry<'_> {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl<'a, S: Into<Cow<'a, str>>> From<(S, u64)> for Entry<'a> {
    fn from((text, weight): (S, u64)) -> Self {
        Self::new(text).with_weight(weight)
    }
}
