//! The forms that a list of texts can have, and their names.

use std::str::FromStr;

use crate::error::{Error, quote};
use crate::text::grid::DELIMITERS;

/// The form of a dictionary. Each parses from its name in lower case; `tsv` and `csv` also do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One entry a line, with no weight.
    Lines,
    /// A text, a tab and a weight, or the columns that a header names.
    Tab,
    /// Likewise, with commas.
    Comma,
    /// Likewise, with semicolons.
    Semicolon,
    /// A text, and after its last space a weight.
    Space,
    /// jieba's `word weight tag`.
    Jieba,
    /// Rime's `.dict.yaml`. The key is the code without its spaces.
    Rime,
}

impl Format {
    pub(crate) fn with_delimiter(delimiter: u8) -> Self {
        match delimiter {
            b'\t' => Self::Tab,
            b';' => Self::Semicolon,
            _ => Self::Comma,
        }
    }

    pub(crate) fn delimiter(self) -> Option<u8> {
        DELIMITERS.into_iter().find(|&delimiter| Self::with_delimiter(delimiter) == self)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let expected = "lines, tab, comma, semicolon, space, jieba or rime";
        Ok(match name {
            "lines" => Self::Lines,
            "tab" | "tsv" => Self::Tab,
            "comma" | "csv" => Self::Comma,
            "semicolon" => Self::Semicolon,
            "space" => Self::Space,
            "jieba" => Self::Jieba,
            "rime" => Self::Rime,
            _ => return Err(Error::UnknownName { expected, found: quote(name) }),
        })
    }
}
