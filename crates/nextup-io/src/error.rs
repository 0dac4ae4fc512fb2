use std::fmt;

use crate::Escaped;

pub(crate) const LONGEST_TOKEN: usize = 16 << 20;

/// Why an input could not be read. Lines count from 1, and what was found is cut to a readable
/// length and safe to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something stands where it cannot.
    #[error("line {line}: expected {expected}, found {found}")]
    Unexpected {
        /// Where.
        line: u64,
        /// What could stand there.
        expected: String,
        /// What does.
        found: String,
    },
    /// The input is not valid in its encoding. Naming the right one settles it.
    #[error(
        "line {line}: expected valid text, found bytes that are not in its encoding (UTF-8, unless another is named)"
    )]
    Encoding {
        /// The first line with such bytes.
        line: u64,
    },
    /// The input is plainly not text.
    #[error("line 1: expected text, found binary data")]
    Binary,
    /// The input goes on for over 16 MiB without ASCII white space.
    #[error("line {line}: expected white space within {} MiB, found none", LONGEST_TOKEN >> 20)]
    TokenTooLong {
        /// Where that begins.
        line: u64,
    },
    /// A column's numbers can be read in two ways. Naming the decimal mark settles it.
    #[error(
        "line {line}: expected a number that shows its decimal mark, found {found}, whose mark may separate thousands"
    )]
    AmbiguousDecimal {
        /// The first line with such a number.
        line: u64,
        /// That number.
        found: String,
    },
    /// Most rows of a dictionary have one form, but not all. Naming the format settles it.
    #[error("line {line}: expected {expected}, found {found}")]
    AmbiguousFormat {
        /// The first line that does not fit.
        line: u64,
        /// The form that it should have.
        expected: String,
        /// That line.
        found: String,
    },
    /// A table lacks a column. Naming the one to use settles it.
    #[error("line {line}: expected a header with the column {column}, found {found}")]
    MissingColumn {
        /// The line that looks most like the header.
        line: u64,
        /// The column's name.
        column: String,
        /// That line.
        found: String,
    },
    /// A table or a learned file is larger than is read into memory.
    #[error("line {line}: expected at most {} GiB and {lines} lines, found more", bytes >> 30)]
    #[non_exhaustive]
    TooLarge {
        /// Where reading stopped.
        line: u64,
        /// The most text, unpacked.
        bytes: u64,
        /// The most lines.
        lines: u64,
    },
    /// A stored file is from a newer release.
    #[error("line {line}: the file is from a newer release, with format version {version}")]
    NewerVersion {
        /// Where it says so.
        line: u64,
        /// The version of its format.
        version: u64,
    },
    /// A name of an encoding, a format or the like is not known.
    #[error("expected {expected}, found {found}")]
    UnknownName {
        /// The names that are.
        expected: &'static str,
        /// The name given.
        found: String,
    },
    /// A word cannot be written in a format that has no escapes.
    #[error("expected words that an ARPA file can hold, found {found}, which {problem}")]
    #[non_exhaustive]
    UnwritableWord {
        /// The word.
        found: String,
        /// Why not.
        problem: &'static str,
    },
    /// The file is of another kind, which is not read.
    #[error("expected {expected}, found {found}; {advice}")]
    #[non_exhaustive]
    OtherKind {
        /// The kind that is read.
        expected: &'static str,
        /// The kind that it is.
        found: &'static str,
        /// How to get the one from the other.
        advice: &'static str,
    },
    /// The ranker cannot hold what was read, or its index is damaged.
    #[cfg(feature = "prefix-ranker")]
    #[error(transparent)]
    Ranker(#[from] prefix_ranker::Error),
    /// The reader or writer failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    pub(crate) fn unexpected(line: u64, expected: impl fmt::Display, found: &str) -> Self {
        Self::Unexpected { line, expected: expected.to_string(), found: quote(found) }
    }

    pub(crate) fn cut_off(line: u64, expected: impl fmt::Display) -> Self {
        Self::Unexpected {
            line,
            expected: expected.to_string(),
            found: "the end of the input".into(),
        }
    }
}

/// Something that was read in the likeliest way, and that the user should hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The first line that it concerns.
    pub line: u64,
    /// What was done. It is safe to print.
    pub message: String,
    /// What would remove the doubt, if anything does.
    pub setting: Option<Setting>,
}

/// An option that settles a [`Warning`]. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// The form of a dictionary.
    Format,
    /// The column of weights.
    Weight,
    /// The column of ranks.
    Rank,
    /// The vocabulary of a Rime dictionary.
    Vocabulary,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[cfg_attr(not(feature = "tables"), allow(dead_code))]
impl Warning {
    pub(crate) fn new(line: u64, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), setting: None }
    }

    pub(crate) fn settled_by(self, setting: Setting) -> Self {
        Self { setting: Some(setting), ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// Users' text as it appears in a message.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        _ if text.is_empty() => "nothing".into(),
        Some((cut, _)) => format!("`{}…`", Escaped(&text[..cut])),
        None => format!("`{}`", Escaped(text)),
    }
}
