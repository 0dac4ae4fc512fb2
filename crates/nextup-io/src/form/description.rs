//! What is asked of a table, and the form that it is found to have.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Setting, Warning, quote};
use crate::table::cells::{Row, Separator};
use crate::table::role::{ByRole, Role};
use crate::table::sheet::Sheet;

/// As the column of weights, it says that there is none, unless a column has this heading.
pub(super) const NO_WEIGHTS: &str = "none";
/// What a message calls a row of a table of counts.
pub(crate) const ROW_OF_COUNTS: &str = "a row of words, a tab and a count";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableKind {
    Dictionary,
    Sources,
    Counts,
}

impl TableKind {
    /// Returns the options that can say how such a table is meant.
    pub(super) fn settings(self) -> &'static [Setting] {
        match self {
            Self::Dictionary => &[Setting::Format, Setting::Text, Setting::Weight],
            Self::Sources => &[Setting::Name, Setting::Weight],
            Self::Counts => &[],
        }
    }

    pub(super) fn setting_for(self, role: Role) -> &'static [Setting] {
        match (self, role) {
            (Self::Dictionary, Role::Text) => &[Setting::Text],
            (Self::Sources, Role::Text) => &[Setting::Name],
            (Self::Dictionary | Self::Sources, Role::Weight) => &[Setting::Weight],
            _ => &[],
        }
    }
}

/// What is known before a table is looked at.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) kind: TableKind,
    pub(crate) format: Option<Format>,
    /// The delimiter that the file itself declares.
    pub(crate) delimiter: Option<u8>,
    /// Each is a heading, or else a number from 1.
    pub(crate) chosen: &'a ByRole<String>,
}

impl Request<'_> {
    /// Returns whether the user has said how to read the table.
    pub(super) fn is_certain(&self) -> bool {
        self.format.is_some() || !self.chosen.is_empty()
    }
}

pub(crate) struct Form {
    pub(crate) format: Format,
    pub(super) separator: Separator,
    /// How many rows the title and the header take up.
    pub(super) skipped: usize,
    pub(super) columns: ByRole<usize>,
    /// The headings of those columns, if there is a header.
    pub(crate) headings: ByRole<String>,
    /// Where tabs only line cells up, the columns that a row with one cell for each belongs in.
    pub(super) aligned_to: Vec<usize>,
    pub(super) warnings: Vec<Warning>,
}

impl Form {
    /// Returns the form of texts in one column, and nothing else.
    pub(super) fn of_texts(format: Format, separator: Separator, column: usize) -> Self {
        let mut columns = ByRole::default();
        columns[Role::Text] = Some(column);
        Self {
            format,
            separator,
            skipped: 0,
            columns,
            headings: ByRole::default(),
            aligned_to: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(crate) fn has_header(&self) -> bool {
        self.skipped > 0
    }

    /// Returns the rows under the header.
    pub(super) fn rows<'a>(&self, text: &'a str) -> impl Iterator<Item = Row<'a>> {
        self.separator.rows(text).skip(self.skipped).map(|mut row| {
            if !self.aligned_to.is_empty() {
                row.align(&self.aligned_to);
            }
            row
        })
    }

    /// Returns the cells that are used. It takes the text so as to free it.
    pub(crate) fn read(&self, text: String) -> Result<Sheet, Error> {
        let mut sheet = Sheet::default();
        sheet.warnings.clone_from(&self.warnings);
        let used: Vec<(Role, &usize)> = self.columns.iter().collect();
        for row in self.rows(&text) {
            sheet.push(
                row.line,
                used.iter().map(|&(role, &column)| (role, row.cell(column))),
            )?;
        }
        Ok(sheet)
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
    /// A weight, a space and a text, as `uniq -c` prints them.
    Uniq,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Lines => "lines",
            Self::Tab => "tab",
            Self::Comma => "comma",
            Self::Semicolon => "semicolon",
            Self::Space => "space",
            Self::Jieba => "jieba",
            Self::Rime => "rime",
            Self::Uniq => "uniq",
        })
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
            _ => return Err(Error::unsuitable(expected, quote(name))),
        })
    }
}
