//! Turns an entry's keys, and what is typed, into the bytes that rows are sorted by.
//!
//! An entry's *own* row is its folded key. It has an *extra* row for each other term of that key and
//! of its aliases, and all of its rows again behind each of its tags. With `|` for [`MARK`], "New
//! York" with the tag "US" has rows such as `new york`, `york|`, `|us|new york` and `|us|york|`. So a
//! query for a word or a tag is a query for a prefix like any other.

use std::borrow::Cow;
use std::fmt;

use super::kinds::{Kind, Kinds};
use super::record::{LabelKind, Record};
use super::rows::{ExtraKeys, ROWS};
use super::strings::as_text;
use super::terms::{Key, Term};
use crate::Error;
use crate::folding::Folding;
use crate::memory::{self, NoMemory};

/// A byte that no text has, and that sorts after all that it has. It stands around a tag, and after
/// a term that is not whole, so that the term is not taken for a whole key.
pub(super) const MARK: u8 = 0xFF;

/// Which rows an entry gets. They are fixed for the life of a ranker.
#[derive(Clone, Default)]
pub(crate) struct KeyRules {
    pub(crate) folding: Folding,
    pub(crate) by_words: bool,
}

/// The equal terms of an entry, which share a row, before any tag is put in front.
struct RowText<'a> {
    text: &'a str,
    is_whole: bool,
    kinds: Kinds,
}

impl KeyRules {
    #[inline]
    pub(crate) fn fold<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.folding.fold(text)
    }

    /// Appends the terms of a key. The first is the key itself.
    pub(crate) fn push_terms<'a>(
        &self,
        key: Key<'a>,
        terms: &mut Vec<Term<'a>>,
    ) -> Result<(), NoMemory> {
        memory::push(terms, key.whole_term(), ROWS)?;
        if self.by_words {
            key.push_word_terms(&self.folding, terms)?;
        }
        Ok(())
    }

    /// Appends the keys of a record's extra rows, and returns what they count against the limit on
    /// bytes. Tags multiply an entry's rows, so `check_size` is told that before any row is made.
    #[inline]
    pub(crate) fn push_extra_keys(
        &self,
        record: &Record,
        keys: &mut ExtraKeys,
        check_size: impl FnOnce(u64) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        if !self.by_words && !record.labels.make_rows() {
            check_size(0)?;
            return Ok(0);
        }
        let aliases = self.folded_labels(record, LabelKind::Alias)?;
        let terms = self.sorted_terms(record, &aliases)?;
        let texts = row_texts(&terms)?;
        let mut tags = self.folded_labels(record, LabelKind::Tag)?;
        tags.sort_unstable();
        tags.dedup();

        let own_key = as_text(record.name.folded);
        let extent = Extent::of_extra_rows(own_key, &texts, &tags);
        // Each row counts one byte more than its key, so that the number of empty ones is limited.
        let size = extent.bytes.saturating_add(extent.rows);
        check_size(size)?;
        keys.reserve(extent.rows as usize, extent.bytes as usize)?;

        let mut buffer = Vec::new();
        for text in &texts {
            let is_own_row = text.is_whole && text.text == own_key;
            if !is_own_row {
                keys.push(row_key(None, text, &mut buffer), text.kinds);
            }
        }
        for tag in &tags {
            for text in &texts {
                keys.push(row_key(Some(tag), text, &mut buffer), text.kinds);
            }
        }
        Ok(size)
    }

    fn folded_labels<'a>(
        &self,
        record: &Record<'a>,
        kind: LabelKind,
    ) -> Result<Vec<Cow<'a, str>>, NoMemory> {
        let mut folded = Vec::new();
        for label in record.labels.of_kind(kind) {
            memory::push(&mut folded, self.fold(label), ROWS)?;
        }
        Ok(folded)
    }

    /// Returns the terms of a record's key and aliases, with the equal ones side by side.
    fn sorted_terms<'a>(
        &self,
        record: &Record<'a>,
        folded_aliases: &'a [Cow<str>],
    ) -> Result<Vec<Term<'a>>, NoMemory> {
        let mut terms = Vec::new();
        let own_key = Key {
            written: as_text(record.name.key),
            folded: as_text(record.name.folded),
            is_alias: false,
        };
        self.push_terms(own_key, &mut terms)?;
        for (written, folded) in record.labels.of_kind(LabelKind::Alias).zip(folded_aliases) {
            let alias = Key {
                written,
                folded,
                is_alias: true,
            };
            self.push_terms(alias, &mut terms)?;
        }
        terms.sort_unstable_by(|one, other| identity(one).cmp(&identity(other)));
        Ok(terms)
    }
}

/// Returns what the terms of one row share.
fn identity<'t>(term: &'t Term) -> (&'t str, bool) {
    (&term.text, term.is_whole)
}

fn row_texts<'t>(sorted_terms: &'t [Term]) -> Result<Vec<RowText<'t>>, NoMemory> {
    let mut texts = memory::with_capacity(sorted_terms.len(), ROWS)?;
    for equal in sorted_terms.chunk_by(|one, other| identity(one) == identity(other)) {
        let mut kinds = Kinds::default();
        for term in equal {
            kinds = kinds.union(Kinds::of(term.kind));
        }
        // No match is better than the start of the own key, so beside that no other kind counts.
        if kinds.contains(Kind::PLAIN) {
            kinds = Kinds::PLAIN;
        }
        texts.push(RowText {
            text: &equal[0].text,
            is_whole: equal[0].is_whole,
            kinds,
        });
    }
    Ok(texts)
}

/// How many rows there are, and the bytes of their keys together.
struct Extent {
    rows: u64,
    bytes: u64,
}

impl Extent {
    /// Measures the extra rows of a record that has these texts, among which is its own key.
    fn of_extra_rows(own_key: &str, texts: &[RowText], folded_tags: &[Cow<str>]) -> Self {
        let text_count = texts.len() as u64;
        let text_len = |text: &RowText| text.text.len() as u64 + u64::from(!text.is_whole);
        let text_bytes: u64 = texts.iter().map(text_len).sum();

        let mut rows = text_count - 1;
        let mut bytes = text_bytes - own_key.len() as u64;
        for tag in folded_tags {
            let prefix_bytes = text_count.saturating_mul(tag_prefix(tag).count() as u64);
            rows = rows.saturating_add(text_count);
            bytes = bytes
                .saturating_add(prefix_bytes)
                .saturating_add(text_bytes);
        }
        Self { rows, bytes }
    }
}

impl fmt::Debug for KeyRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyRules")
            .field("folding", &self.folding.name())
            .field("by_words", &self.by_words)
            .finish()
    }
}

/// Spells out the key of a row in `buffer`, and returns it.
fn row_key<'b>(folded_tag: Option<&str>, text: &RowText, buffer: &'b mut Vec<u8>) -> &'b [u8] {
    buffer.clear();
    if let Some(tag) = folded_tag {
        buffer.extend(tag_prefix(tag));
    }
    buffer.extend_from_slice(text.text.as_bytes());
    if !text.is_whole {
        buffer.push(MARK);
    }
    buffer
}

/// Returns what the rows of a tag begin with.
pub(crate) fn tag_prefix(folded_tag: &str) -> impl Iterator<Item = u8> {
    [MARK].into_iter().chain(folded_tag.bytes()).chain([MARK])
}
