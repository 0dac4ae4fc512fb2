//! The name under which learning remembers an entry, which may be absent from the dictionary.

use crate::segment::{Name, as_text};

/// An entry's key, text and external id, as they were given. Unlike a [`Name`], it owns its strings
/// and does not depend on a folding, so it means the same in every edition of a dictionary.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FullName {
    pub(crate) key: String,
    pub(crate) text: String,
    pub(crate) external_id: Option<String>,
}

impl FullName {
    pub(crate) fn new(key: &str, text: &str, external_id: Option<&str>) -> Self {
        Self {
            key: key.to_owned(),
            text: text.to_owned(),
            external_id: external_id.map(str::to_owned),
        }
    }

    pub(super) fn of(name: Name) -> Self {
        let external_id = name.external_id.map(as_text);
        Self::new(as_text(name.key), as_text(name.text), external_id)
    }

    /// Returns it as the dictionary names entries, given its key as the dictionary folds it.
    pub(super) fn with_folded_key<'a>(&'a self, folded_key: &'a str) -> Name<'a> {
        Name::new(
            folded_key,
            &self.key,
            &self.text,
            self.external_id.as_deref(),
        )
    }

    /// Returns it as the public `Learned` names entries.
    pub(crate) fn into_tuple(self) -> (String, String, Option<String>) {
        (self.key, self.text, self.external_id)
    }

    pub(super) fn strings(&self) -> impl Iterator<Item = &String> {
        [&self.key, &self.text].into_iter().chain(&self.external_id)
    }
}
