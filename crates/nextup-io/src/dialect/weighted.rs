//! Works out the form of a list of texts with numbers, by trying each on all of its rows.

use super::columns::{Columns, find_columns};
use super::delimiter::delimited;
use super::description::{Dialect, Format, Role};
use super::spaced;
use crate::error::{Error, quote};
use crate::text::cells::{Row, Separator, line_of};
use crate::text::number::is_number;

/// Checks `text` against a weighted format that the user named.
pub(super) fn named(text: &str, format: Format) -> Result<Dialect, Error> {
    let trial = Trial::new(text, format, format.delimiter(), true);
    match trial.first_misfit {
        Some(line) => Err(Error::unexpected(line, trial.expected(), line_of(text, line))),
        None => Ok(trial.dialect),
    }
}

pub(super) fn uniq() -> Dialect {
    let mut dialect = Dialect::new(Format::Uniq, Separator::Rule(spaced::count_first), 0);
    dialect.columns[Role::Weight] = Some(1);
    dialect
}

/// Returns `None` if `text` is no list with numbers. `declared` is Excel's delimiter.
pub(super) fn detect(text: &str, declared: Option<u8>) -> Result<Option<Dialect>, Error> {
    if spaced::is_uniq_output(text) {
        return Ok(Some(uniq()));
    }
    let mut closest: Option<Trial> = None;
    for (format, delimiter) in forms(text, declared) {
        let trial = Trial::new(text, format, delimiter, false);
        if trial.is_whole() && !(format == Format::Tab && trial.has_other_delimiter(text)) {
            return Ok(Some(trial.dialect));
        }
        let is_closer = closest.as_ref().is_none_or(|closest| trial.fitting > closest.fitting);
        if is_closer && (trial.mostly_fits() || trial.looks_like_a_table(text)) {
            closest = Some(trial);
        }
    }
    match closest {
        Some(trial @ Trial { first_misfit: Some(line), .. }) => Err(Error::AmbiguousFormat {
            line,
            expected: trial.expected(),
            found: quote(line_of(text, line)),
        }),
        closest => Ok(closest.map(|trial| trial.dialect)),
    }
}

/// The forms to try, the likeliest first.
fn forms(text: &str, declared: Option<u8>) -> Vec<(Format, Option<u8>)> {
    use Format::{Comma, Jieba, Semicolon, Space, Tab};
    // `a 0,5` is a text and a fraction, but `a, 5` has a comma between the two.
    let has_bare_comma = text.contains(", ") || text.contains(",\t");
    let [first, second] = if has_bare_comma { [Comma, Space] } else { [Space, Comma] };
    let mut forms = match declared {
        // Cutting at the last white space takes stray tabs in its stride.
        Some(b'\t') => vec![(Tab, declared), (Space, None)],
        Some(delimiter) => vec![(Format::with_delimiter(delimiter), declared)],
        None => {
            [Tab, Semicolon, first, second, Jieba].map(|format| (format, format.delimiter())).into()
        }
    };
    forms.retain(|(_, delimiter)| match delimiter {
        Some(delimiter) => text.as_bytes().contains(delimiter),
        None => text.contains([' ', '\t']),
    });
    forms
}

/// One way to read a text, and how well that goes.
struct Trial {
    dialect: Dialect,
    columns: Columns,
    is_delimited: bool,
    rows: usize,
    fitting: usize,
    first_misfit: Option<u64>,
}

impl Trial {
    fn new(text: &str, format: Format, delimiter: Option<u8>, is_certain: bool) -> Self {
        let separator = match delimiter {
            Some(delimiter) => delimited(text, delimiter),
            None if format == Format::Jieba && is_certain => Separator::Rule(spaced::jieba),
            None if format == Format::Jieba => Separator::Rule(spaced::perhaps_jieba),
            None => Separator::Rule(spaced::weight_last),
        };
        let is_delimited = delimiter.is_some();
        let (columns, skipped, warning) = find_columns(separator.rows(text), is_delimited);
        let mut dialect = Dialect { skipped, ..Dialect::new(format, separator, columns.text) };
        (dialect.columns[Role::Key], dialect.columns[Role::Weight]) = (columns.key, columns.number);
        dialect.is_ranked = dialect.header(text).is_some_and(|header| columns.are_ranks(&header));
        dialect.warnings.extend(warning);

        let (mut rows, mut fitting, mut first_misfit) = (0, 0, None);
        for row in dialect.rows(text) {
            let fits = columns.fit(&row, is_certain);
            (rows, fitting) = (rows + 1, fitting + usize::from(fits));
            first_misfit = first_misfit.or((!fits).then_some(row.line));
        }
        Self { dialect, columns, is_delimited, rows, fitting, first_misfit }
    }

    fn is_whole(&self) -> bool {
        self.first_misfit.is_none() && self.mostly_fits()
    }

    fn mostly_fits(&self) -> bool {
        // Without a delimiter, a title or `word count` may be an entry like any other.
        let title = if self.is_delimited { 0 } else { self.dialect.skipped.saturating_sub(1) };
        self.fitting * 2 > self.rows + title || self.is_delimited && self.columns.named.is_some()
    }

    /// Whether most rows have several cells, and so would be misread as plain lines.
    fn looks_like_a_table(&self, text: &str) -> bool {
        let is_tabular = |row: &Row| {
            row.filled().count() > 1
                && (self.dialect.format == Format::Tab
                    || row.filled().any(|(_, cell)| is_number(cell)))
        };
        let tabular = || self.dialect.separator.rows(text).filter(is_tabular).count();
        self.is_delimited && tabular() * 2 > self.rows + self.dialect.skipped
    }

    /// Whether every text ends in a comma or semicolon, so that the tab after it is only padding.
    fn has_other_delimiter(&self, text: &str) -> bool {
        [',', ';']
            .iter()
            .any(|&c| self.dialect.rows(text).all(|row| row.cell(self.columns.text).ends_with(c)))
    }

    fn expected(&self) -> String {
        String::from(match self.dialect.format {
            _ if self.columns.named.is_some() => "the columns that the header names",
            Format::Tab => "a text, a tab and a number",
            Format::Comma => "a text, a comma and a number",
            Format::Semicolon => "a text, a semicolon and a number",
            Format::Jieba => "a text, a number and a tag, unless the format is named as jieba",
            _ => "a text, a space and a number",
        })
    }
}
