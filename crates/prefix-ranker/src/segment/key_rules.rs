//! Turns an entry's keys, and what is typed, into the bytes that rows are sorted by.
//!
//! An entry's *own* row is its folded key. It has an *extra* row for each alias; with words, one for
//! each later word of a key; and all of its rows again behind each of its tags. With `|` for
//! [`MARK`], "New York" with the tag "US" has the rows `new york`, `york|`, `|US|new york` and
//! `|US|york|`. So a query for a word or a tag is a query for a prefix like any other.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::record::{LabelKind, Record};
use super::rows::ROWS;
use super::strings::{Strings, as_text};
use crate::Error;
use crate::folding::Folding;
use crate::memory::{self, NoMemory};

/// A byte that no text has, and that sorts after all that it has. It stands around a tag, and after
/// a later word, so that the word is not taken for a whole key.
pub(super) const MARK: u8 = 0xFF;

/// Which rows an entry gets. They are fixed for the life of a ranker.
#[derive(Clone, Default)]
pub(crate) struct KeyRules {
    pub(crate) folding: Folding,
    pub(crate) by_words: bool,
}

/// What an entry is found by, before any tag is put in front.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Term<'a> {
    folded: &'a str,
    /// If not, it is a whole key.
    is_later_word: bool,
}

impl KeyRules {
    #[inline]
    pub(crate) fn fold<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.folding.fold(text)
    }

    /// Appends the keys of a record's extra rows, and returns what they count against the limit on
    /// bytes. Tags multiply an entry's rows, so `check_size` is told that before any row is made.
    #[inline]
    pub(crate) fn push_extra_keys(
        &self,
        record: &Record,
        keys: &mut Strings,
        check_size: impl FnOnce(u64) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        if !self.by_words && record.labels.is_empty() {
            check_size(0)?;
            return Ok(0);
        }
        let own_key = as_text(record.name.folded);
        let mut aliases = Vec::new();
        for alias in record.labels.of_kind(LabelKind::Alias) {
            memory::push(&mut aliases, self.fold(alias), ROWS)?;
        }
        let terms = self.terms(own_key, &aliases)?;

        let extent = Extent::of_extra_rows(record, &terms);
        // Each row counts one byte more than its key, so that the number of empty ones is limited.
        let size = extent.bytes.saturating_add(extent.rows);
        check_size(size)?;
        keys.reserve(extent.rows as usize, extent.bytes as usize, ROWS)?;

        let mut buffer = Vec::new();
        for &term in &terms {
            let is_own_row = !term.is_later_word && term.folded == own_key;
            if !is_own_row {
                keys.push(row_key(None, term, &mut buffer));
            }
        }
        for tag in record.labels.of_kind(LabelKind::Tag) {
            for &term in &terms {
                keys.push(row_key(Some(tag), term, &mut buffer));
            }
        }
        Ok(size)
    }

    /// Returns these folded keys and, with words, their later words: ascending, and each once.
    fn terms<'a>(
        &self,
        own_key: &'a str,
        aliases: &'a [Cow<str>],
    ) -> Result<Vec<Term<'a>>, NoMemory> {
        let mut terms = Vec::new();
        for key in std::iter::once(own_key).chain(aliases.iter().map(|alias| &**alias)) {
            let whole_key = Term {
                folded: key,
                is_later_word: false,
            };
            memory::push(&mut terms, whole_key, ROWS)?;
            if !self.by_words {
                continue;
            }
            for word in words(key).filter(|word| word.start > 0) {
                let later_word = Term {
                    folded: &key[word],
                    is_later_word: true,
                };
                memory::push(&mut terms, later_word, ROWS)?;
            }
        }
        terms.sort_unstable();
        terms.dedup();
        Ok(terms)
    }
}

/// How many rows there are, and the bytes of their keys together.
struct Extent {
    rows: u64,
    bytes: u64,
}

impl Extent {
    /// Measures the extra rows of a record that has these terms, among which is its own key.
    fn of_extra_rows(record: &Record, terms: &[Term]) -> Self {
        let term_count = terms.len() as u64;
        let term_len = |term: &Term| term.folded.len() as u64 + u64::from(term.is_later_word);
        let term_bytes: u64 = terms.iter().map(term_len).sum();

        let mut rows = term_count - 1;
        let mut bytes = term_bytes - as_text(record.name.folded).len() as u64;
        for tag in record.labels.of_kind(LabelKind::Tag) {
            let prefix_bytes = term_count.saturating_mul(tag_prefix(tag).count() as u64);
            rows = rows.saturating_add(term_count);
            bytes = bytes
                .saturating_add(prefix_bytes)
                .saturating_add(term_bytes);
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
fn row_key<'b>(tag: Option<&str>, term: Term, buffer: &'b mut Vec<u8>) -> &'b [u8] {
    buffer.clear();
    if let Some(tag) = tag {
        buffer.extend(tag_prefix(tag));
    }
    buffer.extend_from_slice(term.folded.as_bytes());
    if term.is_later_word {
        buffer.push(MARK);
    }
    buffer
}

/// Returns what the rows of a tag begin with.
pub(crate) fn tag_prefix(tag: &str) -> impl Iterator<Item = u8> {
    [MARK].into_iter().chain(tag.bytes()).chain([MARK])
}

/// Returns where the words of a folded key are.
pub(crate) fn words(key: &str) -> impl Iterator<Item = Range<usize>> {
    let words = key.split(is_between_words).filter(|word| !word.is_empty());
    words.map(move |word| {
        // Each word is a slice of the key, so their addresses tell where it starts.
        let start = word.as_ptr().addr() - key.as_ptr().addr();
        start..start + word.len()
    })
}

/// Returns whether it is white space or punctuation. The rows of stored indexes depend on this, so
/// a change to it needs a new version of their format.
fn is_between_words(c: char) -> bool {
    match c {
        // Apostrophes belong to their words, and so do the symbols that ASCII calls punctuation.
        '\'' | '‘' | '’' | '$' | '+' | '<' | '=' | '>' | '^' | '`' | '|' | '~' => false,
        // The punctuation of particular scripts.
        '¡' | '§' | '«' | '¶' | '»' | '¿' | '։' | '־' | '،' | '؛' | '؟' | '۔' | '।' | '॥'
        | '・' => true,
        // The blocks of general and supplemental punctuation.
        '\u{2010}'..='\u{2027}' | '\u{2030}'..='\u{205E}' | '\u{2E00}'..='\u{2E4F}' => true,
        // The punctuation of Chinese, Japanese and Korean, and its full-width forms.
        '\u{3001}'..='\u{3003}' | '\u{3008}'..='\u{3011}' | '\u{3014}'..='\u{301F}' => true,
        '！' | '（' | '）' | '，' | '－' | '．' | '／' | '：' | '；' | '？' => true,
        _ => c.is_ascii_punctuation() || c.is_whitespace(),
    }
}
