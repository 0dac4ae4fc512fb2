//! Works out the form of a list of texts with numbers, from all of its rows.

use super::chosen::Chosen;
use super::columns::{Columns, find_columns, is_number_heading};
use super::format::Format;
use super::total::{is_called_total, is_sum, left_out};
use crate::error::{Error, Warning, quote};
use crate::text::grid::{Grid, Row, line_of};
use crate::text::number::{Cell, is_number};

/// A grid, and where in it the entries are.
#[derive(Clone)]
pub(crate) struct List {
    pub(crate) grid: Grid,
    pub(crate) format: Format,
    pub(crate) columns: Columns,
    pub(crate) rows: std::ops::Range<usize>,
    pub(crate) warnings: Vec<Warning>,
}

/// One way to read a text, and how well that goes.
struct Reading {
    list: List,
    fitting: usize,
    first_misfit: Option<u64>,
}

impl Reading {
    fn new(text: &str, format: Format, delimiter: Option<u8>, is_certain: bool) -> Self {
        let grid = match delimiter {
            Some(delimiter) => Grid::delimited(text, delimiter),
            None if format == Format::Jieba => {
                Grid::from_lines(text, |line| split_at_last_space(without_tag(line, is_certain)))
            }
            None => Grid::from_lines(text, split_at_last_space),
        };
        let (columns, first, warning) = find_columns(&grid, delimiter.is_some());
        let mut misfits = grid.rows_from(first).filter(|&row| !columns.fit(row, is_certain));
        let first_misfit = misfits.next().map(|row| row.line);
        let fitting = grid.len() - first - misfits.count() - usize::from(first_misfit.is_some());
        let list = List {
            rows: first..grid.len(),
            grid,
            format,
            columns,
            warnings: Vec::from_iter(warning),
        };
        Self { list, fitting, first_misfit }
    }

    fn is_whole(&self) -> bool {
        self.first_misfit.is_none()
            && (self.has_sure_header() || self.fitting > 0 && self.mostly_fits())
    }

    fn mostly_fits(&self) -> bool {
        let title = if self.list.format.delimiter().is_some() {
            0
        } else {
            self.list.rows.start.saturating_sub(1)
        };
        self.fitting * 2 > self.list.rows.len() + title || self.has_sure_header()
    }

    /// Without a delimiter, `word count` may be an entry like any other.
    fn has_sure_header(&self) -> bool {
        self.list.columns.named.is_some() && self.list.format.delimiter().is_some()
    }

    /// Whether most rows have several cells, and so would be misread as plain lines.
    fn looks_like_a_table(&self) -> bool {
        let is_tabular = |row: &Row| {
            row.filled().count() > 1
                && (self.list.format == Format::Tab
                    || row.filled().any(|(_, cell)| is_number(cell)))
        };
        self.list.format.delimiter().is_some()
            && self.list.grid.rows_from(0).filter(is_tabular).count() * 2 > self.list.grid.len()
    }

    /// Whether every text ends in a comma or semicolon, so that the tab after it is only padding.
    fn has_other_delimiter(&self) -> bool {
        [',', ';']
            .iter()
            .any(|&c| self.list.rows().all(|row| row.cell(self.list.columns.text).ends_with(c)))
    }

    fn expected(&self) -> String {
        let form = match self.list.format {
            Format::Tab => "a text, a tab and a number",
            Format::Comma => "a text, a comma and a number",
            Format::Semicolon => "a text, a semicolon and a number",
            Format::Jieba => "a text, a number and a tag",
            _ => "a text, a space and a number",
        };
        if self.list.columns.named.is_some() {
            "the columns that the header names".into()
        } else {
            form.into()
        }
    }
}

/// A line with a tab before that has more columns, and is not split.
fn split_at_last_space(line: &str) -> [&str; 2] {
    let is_last = |(text, last): &(&str, &str)| {
        (is_number(last) || is_number_heading(last)) && !text.trim_ascii().contains('\t')
    };
    line.rsplit_once([' ', '\t']).filter(is_last).unwrap_or((line, "")).into()
}

/// Takes jieba's part of speech off a line. Unless the format is certain, a weight has to come
/// before it.
fn without_tag(line: &str, is_certain: bool) -> &str {
    let is_tagged = |&(rest, tag): &(&str, &str)| {
        let is_tag = tag.len() <= 2 && tag.bytes().all(|byte| byte.is_ascii_alphabetic())
            || ["nrt", "nrfg", "eng", "tag", "pos"].contains(&tag);
        let has_weight = !split_at_last_space(rest.trim_ascii_end())[1].is_empty();
        if is_certain { is_tag || has_weight && !is_number(tag) } else { is_tag && has_weight }
    };
    line.rsplit_once([' ', '\t']).filter(is_tagged).map_or(line, |(rest, _)| rest.trim_ascii_end())
}

impl List {
    /// Reads `text` in a weighted format that the user named.
    pub(crate) fn read_as(text: &str, format: Format) -> Result<Self, Error> {
        let reading = Reading::new(text, format, format.delimiter(), true);
        match reading.first_misfit {
            Some(line) => Err(Error::unexpected(line, reading.expected(), line_of(text, line))),
            None => Ok(reading.list.without_total()),
        }
    }

    /// Reads `text` by the columns that the user chose, with one of these delimiters.
    pub(crate) fn read_chosen(
        text: &str,
        chosen: &Chosen,
        delimiters: &[u8],
    ) -> Result<Self, Error> {
        let delimiter = chosen.delimiter(text, delimiters);
        let grid = Grid::delimited(text, delimiter);
        let (columns, first) = chosen.find(&grid, text)?;
        let (rows, format) = (first..grid.len(), Format::with_delimiter(delimiter));
        Ok(Self { rows, grid, format, columns, warnings: Vec::new() }.without_total())
    }

    /// Returns `None` if `text` is no list with numbers. `declared` is Excel's delimiter.
    pub(crate) fn detect(text: &str, declared: Option<u8>) -> Result<Option<Self>, Error> {
        // `a 0,5` is a text and a fraction, but `a, 5` has a comma between the two.
        let has_bare_comma = text.lines().any(|line| line.contains(", ") || line.contains(",\t"));
        let [first, second] = if has_bare_comma {
            [Format::Comma, Format::Space]
        } else {
            [Format::Space, Format::Comma]
        };
        let mut forms = [Format::Tab, Format::Semicolon, first, second, Format::Jieba]
            .map(|format| (format, format.delimiter()))
            .to_vec();
        if let Some(delimiter) = declared {
            forms = vec![(Format::with_delimiter(delimiter), declared)];
            // Splitting at the last white space takes stray tabs in its stride.
            forms.extend((delimiter == b'\t').then_some((Format::Space, None)));
        }
        let occurs = |delimiter: Option<u8>| {
            delimiter.map_or_else(
                || text.contains([' ', '\t']),
                |delimiter| text.as_bytes().contains(&delimiter),
            )
        };
        let mut closest: Option<Reading> = None;
        for (format, delimiter) in forms.into_iter().filter(|&(_, delimiter)| occurs(delimiter)) {
            let reading = Reading::new(text, format, delimiter, false);
            if reading.is_whole() && !(format == Format::Tab && reading.has_other_delimiter()) {
                return Ok(Some(reading.list.without_total()));
            }
            let is_closer =
                closest.as_ref().is_none_or(|closest| reading.fitting > closest.fitting);
            if is_closer && (reading.mostly_fits() || reading.looks_like_a_table()) {
                closest = Some(reading);
            }
        }
        match closest.map(|reading| (reading.first_misfit, reading)) {
            Some((Some(line), reading)) => Err(Error::AmbiguousFormat {
                line,
                expected: reading.expected(),
                found: quote(line_of(text, line)),
            }),
            closest => Ok(closest.map(|(_, reading)| reading.list.without_total())),
        }
    }

    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.rows.clone().map(|index| self.grid.row(index))
    }

    /// Each row's number, or 0 where it gives none.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = Cell<'_>> + Clone {
        self.rows().map(|row| {
            let number = self.columns.number.map(|column| row.cell(column));
            (row.line, number.filter(|number| !number.is_empty()).unwrap_or("0"))
        })
    }

    fn without_total(mut self) -> Self {
        let Some(last) = self.rows.clone().next_back().map(|index| self.grid.row(index)) else {
            return self;
        };
        let name = last.cell(self.columns.text);
        let others = || self.numbers().take(self.rows.len() - 1).map(|(_, number)| number);
        let total = self.columns.number.map_or("", |column| last.cell(column));
        if is_called_total(name) && is_sum(total, others()) {
            self.warnings.push(left_out(last.line, name));
            self.rows.end -= 1;
        }
        self
    }
}
