//! An entry on its way into a ranker.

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
    pub(crate) fields: EntryFields<'a>,
    pub(crate) payload: T,
}

/// All of an entry but its payload. A ranker copies these and takes the payload over, so the two
/// are kept apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EntryFields<'a> {
    /// `None` if the key is the text.
    key: Option<Cow<'a, str>>,
    text: Cow<'a, str>,
    external_id: Option<Cow<'a, str>>,
    /// The aliases, tags and code, packed as [`Labels`] reads them.
    labels: Vec<u8>,
    weight: u64,
}

impl<'a> Entry<'a> {
    /// An entry that is typed as it is shown, with weight 0.
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        let fields = EntryFields {
            key: None,
            text: text.into(),
            external_id: None,
            labels: Vec::new(),
            weight: 0,
        };
        Self {
            fields,
            payload: (),
        }
    }
}

impl<'a, T> Entry<'a, T> {
    /// Sets what is typed to find it.
    #[must_use]
    pub fn with_key(mut self, key: impl Into<Cow<'a, str>>) -> Self {
        self.fields.key = Some(key.into());
        self
    }

    /// Sets its key from a code whose parts have spaces between them, such as `xi an`. The key is
    /// the code without the spaces, and [`Completion::code`](crate::Completion::code) gives them back.
    ///
    /// ```
    /// use prefix_ranker::{Entry, Ranker};
    ///
    /// let ranker = Ranker::new([Entry::new("西安").with_code("xi an")])?;
    /// assert_eq!(ranker.completion("xia", 0).map(|c| (c.key(), c.code())), Some(("xian", "xi an")));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    #[must_use]
    pub fn with_code(mut self, code: impl Into<Cow<'a, str>>) -> Self {
        let code = code.into();
        if !code.contains(' ') {
            return self.with_key(code);
        }
        Labels::append(&mut self.fields.labels, LabelKind::Code, &code);
        self.with_key(code.replace(' ', ""))
    }

    /// Adds another key. The entry is still listed and counted once, and has one number of uses.
    #[must_use]
    pub fn with_alias(mut self, key: impl AsRef<str>) -> Self {
        Labels::append(&mut self.fields.labels, LabelKind::Alias, key.as_ref());
        self
    }

    /// Adds a tag, which a [`Query`](crate::Query) can ask for. Each tag takes as much memory again
    /// as all the entry's keys.
    #[must_use]
    pub fn with_tag(mut self, tag: impl AsRef<str>) -> Self {
        Labels::append(&mut self.fields.labels, LabelKind::Tag, tag.as_ref());
        self
    }

    /// Sets an id of your own. Entries with the same key and text stay apart if their ids differ,
    /// and so does what is learned about them.
    #[must_use]
    pub fn with_external_id(mut self, id: impl Into<Cow<'a, str>>) -> Self {
        self.fields.external_id = Some(id.into());
        self
    }

    /// Sets the weight, which ranks entries that have equally many uses, and is the prior of their
    /// [`Relevance`](crate::Relevance).
    #[must_use]
    pub fn with_weight(mut self, weight: u64) -> Self {
        self.fields.weight = weight;
        self
    }

    /// Sets the value that it carries.
    #[must_use]
    pub fn with_payload<U>(self, payload: U) -> Entry<'a, U> {
        Entry {
            fields: self.fields,
            payload,
        }
    }
}

impl EntryFields<'_> {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn key(&self) -> &str {
        self.key.as_ref().unwrap_or(&self.text)
    }

    /// Returns these fields as the layers take them. The dictionary fills in the slot.
    #[inline]
    pub(crate) fn record<'r>(&'r self, folded_key: &'r str) -> Record<'r> {
        let external_id = self.external_id.as_deref();
        Record {
            name: Name::new(folded_key, self.key(), &self.text, external_id),
            labels: Labels::new(&self.labels),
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
