use std::fmt;

use crate::error::Warning;
use crate::form::Format;
use crate::table::role::{ByRole, Role};
use crate::table::sheet::Sheet;

/// A whole dictionary.
#[derive(Clone)]
pub struct Dictionary {
    pub(super) sheet: Sheet,
    /// It is empty if the rows have no weights.
    pub(super) weights: Vec<u64>,
    pub(super) format: Format,
    /// What stands between aliases or tags.
    pub(super) separator: String,
    /// Whether an entry that has a key is found by its text too.
    pub(super) is_text_searched: bool,
    #[cfg_attr(not(feature = "prefix-ranker"), allow(dead_code))]
    pub(crate) headings: ByRole<String>,
}

impl Dictionary {
    /// Returns the rows in the file's order. Those that repeat an entry add to its weight.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> + Clone {
        (0..self.sheet.len()).map(|row| self.entry(row))
    }

    fn entry(&self, row: usize) -> Entry<'_> {
        let filled = |role| Some(self.sheet.cell(role, row)).filter(|cell| !cell.is_empty());
        let text = self.sheet.cell(Role::Text, row);
        let key = filled(Role::Key).unwrap_or(text);
        Entry {
            key,
            code: filled(Role::Code).unwrap_or(key),
            text,
            weight: self.weights.get(row).copied().unwrap_or(0),
            id: filled(Role::Id),
            is_text_an_alias: self.is_text_searched && key != text,
            aliases: self.sheet.cell(Role::Aliases, row),
            tags: self.sheet.cell(Role::Tags, row),
            separator: &self.separator,
        }
    }

    /// Returns the format that it was read in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Returns what the user may want to hear of.
    pub fn warnings(&self) -> &[Warning] {
        &self.sheet.warnings
    }
}

impl fmt::Debug for Dictionary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dictionary")
            .field("format", &self.format)
            .field("entries", &self.sheet.len())
            .finish_non_exhaustive()
    }
}

/// One row of a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// What is typed. It is the text, unless the row gives a key.
    pub key: &'a str,
    /// The key, with the spaces that a Rime dictionary has between its syllables.
    pub code: &'a str,
    /// What is shown.
    pub text: &'a str,
    /// 0 if the row gives none. Decimal weights are all scaled by the least power of ten that
    /// makes them whole.
    pub weight: u64,
    /// What tells it from its namesakes, if the row gives that.
    pub id: Option<&'a str>,
    is_text_an_alias: bool,
    aliases: &'a str,
    tags: &'a str,
    separator: &'a str,
}

impl<'a> Entry<'a> {
    /// Returns its other keys. Where the key comes from a column `code`, the text is one.
    pub fn aliases(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = self.is_text_an_alias.then_some(self.text);
        text.into_iter().chain(items(self.aliases, self.separator))
    }

    /// Returns its tags.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        items(self.tags, self.separator)
    }
}

fn items<'a>(cell: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    // Most dictionaries have no such column, and setting up a search would cost each row time.
    let pieces = (!cell.is_empty()).then(|| cell.split(separator));
    pieces
        .into_iter()
        .flatten()
        .map(str::trim_ascii)
        .filter(|item| !item.is_empty())
}

#[cfg(feature = "prefix-ranker")]
impl<'a> From<Entry<'a>> for prefix_ranker::Entry<'a> {
    fn from(row: Entry<'a>) -> Self {
        let mut entry = Self::new(row.text).with_weight(row.weight);
        if row.code != row.key {
            entry = entry.with_code(row.code);
        } else {
            entry = entry.with_key(row.key);
        }
        if let Some(id) = row.id {
            entry = entry.with_external_id(id);
        }
        for alias in row.aliases() {
            entry = entry.with_alias(alias);
        }
        for tag in row.tags() {
            entry = entry.with_tag(tag);
        }
        entry
    }
}
