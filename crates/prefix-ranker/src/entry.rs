use std::borrow::Cow;

use crate::segment::{LabelKind, Labels, Name, Record};

/// An entry to put into a ranker. Its key, text and external id together identify it, as given,
/// before folding.
///
/// A string converts into one, and so does a pair of a string and a weight.
///
/// ```
/// use prefix_ranker::{Entry, Ranker};
///
/// let ranker = Ranker::new([Entry::new("北京").with_key("beijing").with_alias("peking")])?;
/// assert_eq!(ranker.completion("pek", 0).map(|c| c.text()), Some("北京"));
/// # Ok::<(), prefix_ranker::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<'a, T = ()> {
    key: Option<Cow<'a, str>>,
    text: Cow<'a, str>,
    id: Option<Cow<'a, str>>,
    labels: Vec<u8>,
    weight: u64,
    payload: T,
}

impl<'a> Entry<'a> {
    /// An entry that is typed as it is shown, with weight 0.
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        Self {
            key: None,
            text: text.into(),
            id: None,
            labels: Vec::new(),
            weight: 0,
            payload: (),
        }
    }
}

impl<'a, T> Entry<'a, T> {
    /// Sets what is typed to find it.
    #[must_use]
    pub fn with_key(self, key: impl Into<Cow<'a, str>>) -> Self {
        Self {
            key: Some(key.into()),
            ..self
        }
    }

    /// Adds another key. The entry is still listed and counted once, and has one number of uses.
    #[must_use]
    pub fn with_alias(mut self, key: impl AsRef<str>) -> Self {
        Labels::append(&mut self.labels, LabelKind::Alias, key.as_ref());
        self
    }

    /// Adds a tag, which a [`Query`](crate::Query) can ask for. Each takes the room of all its keys again.
    #[must_use]
    pub fn with_tag(mut self, tag: impl AsRef<str>) -> Self {
        Labels::append(&mut self.labels, LabelKind::Tag, tag.as_ref());
        self
    }

    /// Sets an id of your own, which keeps it apart from its namesakes, with what is learned of it.
    #[must_use]
    pub fn with_external_id(self, id: impl Into<Cow<'a, str>>) -> Self {
        Self {
            id: Some(id.into()),
            ..self
        }
    }

    /// Sets the weight, which ranks entries that have equally many uses.
    #[must_use]
    pub fn with_weight(self, weight: u64) -> Self {
        Self { weight, ..self }
    }

    /// Sets the value that it carries.
    #[must_use]
    pub fn with_payload<U>(self, payload: U) -> Entry<'a, U> {
        let Entry {
            key,
            text,
            id,
            labels,
            weight,
            payload: (),
        } = self.without_payload().0;
        Entry {
            key,
            text,
            id,
            labels,
            weight,
            payload,
        }
    }

    #[inline]
    pub(crate) fn without_payload(self) -> (Entry<'a>, T) {
        let Self {
            key,
            text,
            id,
            labels,
            weight,
            payload,
        } = self;
        (
            Entry {
                key,
                text,
                id,
                labels,
                weight,
                payload: (),
            },
            payload,
        )
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn key(&self) -> &str {
        self.key.as_ref().unwrap_or(&self.text)
    }

    #[inline]
    pub(crate) fn record<'r>(&'r self, folded: &'r str) -> Record<'r> {
        let name = Name::new(folded, self.key(), &self.text, self.id.as_deref());
        Record {
            name,
            labels: Labels(&self.labels),
            weight: self.weight,
            slot: 0,
        }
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
