//! How files are read into an index, and how each shard's note records that.

use std::fmt::Write as _;

use crate::corpus::{self, Split};
use crate::label::Label;
use crate::text::stored_text::{Stored, unescape};
use crate::{DEFAULT_MEMORY, Encoding, Error};

/// How to build an index.
///
/// A document is a row of JSON Lines or of a table, or else a whole file. A field that is an array
/// of whole numbers makes an index of token ids.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) split: Option<Split>,
    pub(super) by_lines: bool,
    pub(super) corpus: corpus::Options,
    pub(super) id_field: Option<String>,
    pub(super) encoding: Option<Encoding>,
    pub(super) memory: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// Splits into words, and builds within [`DEFAULT_MEMORY`].
    pub fn new() -> Self {
        Self {
            split: None,
            by_lines: false,
            corpus: corpus::Options::new(),
            id_field: None,
            encoding: None,
            memory: DEFAULT_MEMORY,
        }
    }

    /// Sets the split. After [`Split::Words`], the tokens that have no letter or digit are dropped.
    pub fn split(self, split: Option<Split>) -> Self {
        Self { split, ..self }
    }

    /// Takes each line of a plain file for a document, and lets no phrase cross a line in a row.
    pub fn lines(self, by_lines: bool) -> Self {
        Self { by_lines, ..self }
    }

    /// Sets where a row has its text, and what becomes of bad rows.
    pub fn corpus(self, corpus: corpus::Options) -> Self {
        Self { corpus, ..self }
    }

    /// Takes each document's id from this field or column, which has a string or a number.
    pub fn id(self, field: Option<&str>) -> Self {
        let id_field = field.map(String::from);
        Self { id_field, ..self }
    }

    /// Sets the encoding of files that have no byte-order mark.
    pub fn encoding(self, encoding: Option<Encoding>) -> Self {
        Self { encoding, ..self }
    }

    /// Sets the budget of memory, in bytes.
    pub fn memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }
}

/// How text becomes tokens. All shards of an index have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tokenizer {
    pub(super) split: Split,
    pub(super) drops_signs: bool,
}

impl Tokenizer {
    /// Ids stand between spaces.
    pub(super) const OF_IDS: Self = Self {
        split: Split::Whitespace,
        drops_signs: false,
    };

    pub(super) fn new(split: Split) -> Self {
        let drops_signs = split == Split::Words;
        Self { split, drops_signs }
    }

    #[inline]
    pub(super) fn keeps(self, word: &str) -> bool {
        !self.drops_signs || word.chars().any(char::is_alphanumeric)
    }
}

/// How the documents of a shard were read.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    pub(super) tokenizer: Tokenizer,
    pub(super) corpus: corpus::Options,
    pub(super) encoding: Option<Encoding>,
}

impl Reading {
    pub(super) fn new(options: &Options) -> Self {
        let mut corpus = options.corpus.clone().join_lines(!options.by_lines);
        corpus.id_field.clone_from(&options.id_field);
        corpus.allows_ids = true;
        Self {
            tokenizer: Tokenizer::new(options.split.unwrap_or_default()),
            corpus,
            encoding: options.encoding,
        }
    }

    /// Returns whether the settings alone show that a document is a line or a row, and not a file.
    pub(super) fn expects_rows(&self) -> bool {
        let corpus = &self.corpus;
        let fields = [&corpus.field, &corpus.usual_field, &corpus.id_field];
        !corpus.joins_lines || fields.into_iter().any(Option::is_some)
    }

    /// Takes over the settings of the documents before, unless it has its own.
    pub(super) fn go_on_from(&mut self, earlier: &Self) {
        let ours = &mut self.corpus;
        let theirs = &earlier.corpus;
        ours.joins_lines &= theirs.joins_lines;
        if ours.is_plain {
            return;
        }
        if ours.field.is_none() {
            ours.field.clone_from(&theirs.field);
        }
        if ours.id_field.is_none() {
            ours.id_field.clone_from(&theirs.id_field);
        }
    }

    /// Returns a line `NAME: VALUE` for each setting.
    pub(super) fn note(&self) -> String {
        let split = Label::new(self.tokenizer.split).note();
        let corpus = &self.corpus;
        let settings = [
            ("split", Some(&*split)),
            ("signs", self.tokenizer.drops_signs.then_some("dropped")),
            ("lines", (!corpus.joins_lines).then_some("yes")),
            (
                "field",
                corpus.field.as_deref().or(corpus.usual_field.as_deref()),
            ),
            ("id", corpus.id_field.as_deref()),
            ("plain", corpus.is_plain.then_some("yes")),
            ("skip-bad", corpus.skips_bad.then_some("yes")),
            ("encoding", self.encoding.map(Encoding::name)),
        ];
        let mut note = String::new();
        for (name, value) in settings {
            if let Some(text) = value {
                let keeps_inner_spaces = true;
                _ = writeln!(
                    note,
                    "{name}: {}",
                    Stored {
                        text,
                        keeps_inner_spaces
                    }
                );
            }
        }
        note
    }

    /// A shard from another program may have any note, and its words are then taken as they are.
    pub(super) fn from_note(note: &str) -> Result<Self, Error> {
        let mut reading = Self::new(&Options::new().split(Some(Split::Whitespace)));
        for (name, value) in note.lines().filter_map(|line| line.split_once(": ")) {
            let value = unescape(value).into_owned();
            match name {
                "split" => reading.tokenizer.split = Label::from_note(&value).split,
                "signs" => reading.tokenizer.drops_signs = true,
                "lines" => reading.corpus.joins_lines = false,
                "field" => reading.corpus.field = Some(value),
                "id" => reading.corpus.id_field = Some(value),
                "plain" => reading.corpus.is_plain = true,
                "skip-bad" => reading.corpus.skips_bad = true,
                "encoding" => reading.encoding = Some(value.parse()?),
                _ => {}
            }
        }
        Ok(reading)
    }
}
