//! The plain description of a table, which is all that a reader is told.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use super::delimiter::DELIMITERS;
use crate::error::{Error, Warning, quote};
use crate::text::cells::{Row, Separator};

pub(crate) struct Dialect {
    pub(crate) format: Format,
    pub(crate) separator: Separator,
    /// How many rows the title and header take up.
    pub(crate) skipped: usize,
    pub(crate) columns: ByRole<usize>,
    /// Where tabs only line cells up, the columns that a row with one cell for each belongs in.
    pub(crate) aligned_to: Vec<usize>,
    /// Whether the weights are ranks, of which the lowest is the best.
    pub(crate) is_ranked: bool,
    /// The guesses that the user should hear of.
    pub(crate) warnings: Vec<Warning>,
}

impl Dialect {
    /// Texts in one column, and nothing else.
    pub(super) fn new(format: Format, separator: Separator, text: usize) -> Self {
        let mut columns = ByRole::default();
        columns[Role::Text] = Some(text);
        let (aligned_to, warnings) = Default::default();
        Self { format, separator, skipped: 0, columns, aligned_to, is_ranked: false, warnings }
    }

    pub(crate) fn header<'a>(&self, text: &'a str) -> Option<Row<'a>> {
        self.separator.rows(text).nth(self.skipped.checked_sub(1)?)
    }

    /// The rows under the header.
    pub(crate) fn rows<'a>(&self, text: &'a str) -> impl Iterator<Item = Row<'a>> {
        self.separator.rows(text).skip(self.skipped).map(|mut row| {
            if !self.aligned_to.is_empty() {
                row.align(&self.aligned_to);
            }
            row
        })
    }
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A dictionary's text, a count table's run, or a source's name.
    Text,
    Key,
    Weight,
    Id,
    Aliases,
    Tags,
    Count,
    Cap,
    Standing,
    From,
    /// Numbers that are not used, but can show that a row is a total.
    Other,
}

const ROLES: [Role; 11] = {
    use Role::*;
    [Text, Key, Weight, Id, Aliases, Tags, Count, Cap, Standing, From, Other]
};

/// Something for some of the roles.
#[derive(Clone, Debug, Default)]
pub(crate) struct ByRole<T>([Option<T>; ROLES.len()]);

impl<T> ByRole<T> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Role, &T)> {
        ROLES.into_iter().filter_map(|role| Some((role, self[role].as_ref()?)))
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values().next().is_none()
    }

    pub(super) fn has(&self, value: &T) -> bool
    where
        T: PartialEq,
    {
        self.values().any(|other| other == value)
    }

    pub(super) fn map<U>(&self, change: impl Fn(&T) -> Option<U>) -> ByRole<U> {
        ByRole(self.0.each_ref().map(|value| change(value.as_ref()?)))
    }
}

impl<T> Index<Role> for ByRole<T> {
    type Output = Option<T>;

    fn index(&self, role: Role) -> &Option<T> {
        &self.0[role as usize]
    }
}

impl<T> IndexMut<Role> for ByRole<T> {
    fn index_mut(&mut self, role: Role) -> &mut Option<T> {
        &mut self.0[role as usize]
    }
}

/// The form of a dictionary. Each displays as, and parses from, its name in lower case; `tsv` and
/// `csv` parse too.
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
    /// jieba's `word weight tag`, where the weight and the tag are each optional.
    Jieba,
    /// Rime's `.dict.yaml`. The key is the code without its spaces.
    Rime,
    /// A count, a space and a text, as `uniq -c` prints them.
    Uniq,
}

impl Format {
    pub(super) fn with_delimiter(delimiter: u8) -> Self {
        match delimiter {
            b'\t' => Self::Tab,
            b';' => Self::Semicolon,
            _ => Self::Comma,
        }
    }

    pub(super) fn delimiter(self) -> Option<u8> {
        DELIMITERS.into_iter().find(|&delimiter| Self::with_delimiter(delimiter) == self)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let expected = "lines, tab, comma, semicolon, space, uniq, jieba or rime";
        Ok(match name {
            "lines" => Self::Lines,
            "tab" | "tsv" => Self::Tab,
            "comma" | "csv" => Self::Comma,
            "semicolon" => Self::Semicolon,
            "space" => Self::Space,
            "uniq" => Self::Uniq,
            "jieba" => Self::Jieba,
            "rime" => Self::Rime,
            _ => return Err(Error::UnknownName { expected, found: quote(name) }),
        })
    }
}
