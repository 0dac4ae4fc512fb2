//! An entry as plain data, to give to a ranker and to compare with what comes back.

use std::collections::BTreeSet;

use crate::{Completion, Entry};

/// The folding of all trials.
pub(super) fn fold(text: &str) -> String {
    text.to_ascii_lowercase()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Item {
    pub(super) key: String,
    pub(super) text: String,
    pub(super) external_id: Option<String>,
    pub(super) aliases: BTreeSet<String>,
    pub(super) tags: BTreeSet<String>,
    pub(super) weight: u64,
    pub(super) uses: u64,
    pub(super) payload: u32,
}

impl Item {
    pub(super) fn of<Q>(completion: Completion<u32, Q>) -> Self {
        Self {
            key: completion.key().to_owned(),
            text: completion.text().to_owned(),
            external_id: completion.external_id().map(String::from),
            aliases: completion.aliases().map(String::from).collect(),
            tags: completion.tags().map(String::from).collect(),
            weight: completion.weight(),
            uses: completion.uses(),
            payload: *completion.payload(),
        }
    }

    pub(super) fn entry(&self) -> Entry<'_, u32> {
        let mut entry = Entry::new(&self.text)
            .with_key(&self.key)
            .with_weight(self.weight);
        if let Some(id) = &self.external_id {
            entry = entry.with_external_id(id);
        }
        for alias in &self.aliases {
            entry = entry.with_alias(alias);
        }
        for tag in &self.tags {
            entry = entry.with_tag(tag);
        }
        entry.with_payload(self.payload)
    }

    /// Returns what identifies it.
    pub(super) fn name(&self) -> (&str, &str, Option<&str>) {
        (&self.key, &self.text, self.external_id.as_deref())
    }

    /// Returns its own key, and then its aliases.
    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        let aliases = self.aliases.iter().map(String::as_str);
        [self.key.as_str()].into_iter().chain(aliases)
    }

    pub(super) fn folded_tags(&self) -> BTreeSet<String> {
        self.tags.iter().map(|tag| fold(tag)).collect()
    }
}
