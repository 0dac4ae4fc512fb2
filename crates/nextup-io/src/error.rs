use std::fmt;
use std::path::{Path, PathBuf};

use crate::Escaped;

/// The most characters of a user's text that a message shows.
const LONGEST_QUOTE: usize = 60;

/// Why an input could not be read. Lines count from 1, and what was found is cut to a readable
/// length and safe to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A line is malformed, or can be read in more than one way.
    #[error("line {line}: expected {expected}, found {found}")]
    #[non_exhaustive]
    Unexpected {
        /// Where.
        line: u64,
        /// What could stand there.
        expected: String,
        /// What does.
        found: String,
        /// See [`Error::settings`].
        settings: &'static [Setting],
    },
    /// A whole file, a model or a name is not of the kind that is needed.
    #[error("expected {expected}, found {found}")]
    #[non_exhaustive]
    Unsuitable {
        /// What is needed.
        expected: String,
        /// What was given, and perhaps how to get the one from the other.
        found: String,
        /// See [`Error::settings`].
        settings: &'static [Setting],
    },
    /// A stored file is from a newer release.
    #[error("line {line}: the file is from a newer release, with format version {version}")]
    NewerVersion {
        /// Where it says so.
        line: u64,
        /// The version of its format.
        version: u64,
    },
    /// The fault is in another file, which the input names.
    #[error("{}: {cause}", Escaped(&path.to_string_lossy()))]
    #[non_exhaustive]
    InFile {
        /// That file.
        path: PathBuf,
        /// Its fault.
        cause: Box<Error>,
    },
    /// A model cannot be made of what was read, or a stored one is damaged.
    #[cfg(feature = "kgram-model")]
    #[error(transparent)]
    Model(#[from] kgram_model::Error),
    /// A ranker cannot be made of what was read, or its index is damaged.
    #[cfg(feature = "prefix-ranker")]
    #[error(transparent)]
    Ranker(#[from] prefix_ranker::Error),
    /// A schedule or a blend cannot be made of what was read.
    #[cfg(feature = "min-append-sequence")]
    #[error(transparent)]
    Order(#[from] min_append_sequence::Error),
    /// The reader or writer failed, or packed data is damaged.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// Returns the options of which any one may settle it. Most faults have none.
    pub fn settings(&self) -> &'static [Setting] {
        match self {
            Self::Unexpected { settings, .. } | Self::Unsuitable { settings, .. } => settings,
            _ => &[],
        }
    }

    /// `found` is the user's text.
    pub(crate) fn unexpected(line: u64, expected: impl fmt::Display, found: &str) -> Self {
        Self::described(line, expected, quote(found))
    }

    /// `found` is our own description.
    pub(crate) fn described(
        line: u64,
        expected: impl fmt::Display,
        found: impl fmt::Display,
    ) -> Self {
        let expected = expected.to_string();
        Self::Unexpected {
            line,
            expected,
            found: found.to_string(),
            settings: &[],
        }
    }

    pub(crate) fn cut_off(line: u64, expected: impl fmt::Display) -> Self {
        Self::described(line, expected, "the end of the input")
    }

    pub(crate) fn unsuitable(expected: impl fmt::Display, found: impl fmt::Display) -> Self {
        Self::Unsuitable {
            expected: expected.to_string(),
            found: found.to_string(),
            settings: &[],
        }
    }

    pub(crate) fn settled_by(mut self, options: &'static [Setting]) -> Self {
        if let Self::Unexpected { settings, .. } | Self::Unsuitable { settings, .. } = &mut self {
            *settings = options;
        }
        self
    }

    #[cfg_attr(not(feature = "tables"), allow(dead_code))]
    pub(crate) fn in_file(path: &Path, cause: impl Into<Self>) -> Self {
        Self::InFile {
            path: path.to_owned(),
            cause: Box::new(cause.into()),
        }
    }
}

/// An option that settles an [`Error`]. The commands have one of each name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// The encoding of a text.
    Encoding,
    /// The field or column that holds a corpus's text.
    Field,
    /// Reading a corpus as plain text, whatever it looks like.
    Plain,
    /// Passing over a corpus's bad rows.
    SkipBad,
    /// The way to split text into words.
    Split,
    /// Training with each line as a document.
    Lines,
    /// Estimating with each document as a sentence, however many lines it had.
    Documents,
    /// The form of a dictionary.
    Format,
    /// The column of a dictionary's texts.
    Text,
    /// The column of the sources' names.
    Name,
    /// The column of weights.
    Weight,
    /// The column of ranks.
    Rank,
    /// The decimal mark.
    Decimal,
    /// What stands between aliases or tags.
    Separator,
    /// The vocabulary of a Rime dictionary.
    Vocabulary,
    /// The budget of memory.
    Memory,
    /// Indexing each line as a document.
    IndexLines,
    /// The form in which a language model is written.
    Form,
    /// Naming the split of a text that is cut into a model's pieces already.
    Pieces,
}

/// Something that was done on the way to the result, and that the user may want to hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The first line that it concerns.
    pub line: u64,
    /// What was done. It is safe to print.
    pub message: String,
}

impl Warning {
    #[cfg_attr(not(any(feature = "json", feature = "tables")), allow(dead_code))]
    pub(crate) fn new(line: u64, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// Returns users' text as it appears in a message.
pub(crate) fn quote(text: &str) -> String {
    if text.is_empty() {
        return "nothing".into();
    }
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("`{}…`", Escaped(&text[..cut])),
        None => format!("`{}`", Escaped(text)),
    }
}
