//! Works out the form of a list of texts with numbers, from all of its rows.

use super::dictionary::Format;
use super::grid::{DELIMITERS, Grid, Row, line_of};
use super::number::{Cell, is_number};
use super::total::{is_called_total, is_sum, left_out};
use crate::error::{Error, Warning, quote};

const TEXT_HEADINGS: &[&str] =
    &["text", "word", "words", "term", "entry", "phrase", "name", "token", "query", "ngram", "run"];
const KEY_HEADINGS: &[&str] = &["key", "code"];
const NUMBER_HEADINGS: &[&str] =
    &["weight", "count", "frequency", "freq", "score", "occurrences", "popularity"];

/// How many rows a title and header can take up.
pub(super) const MOST_ROWS_ABOVE: usize = 20;

/// A grid, and where in it the entries are.
#[derive(Clone)]
pub(super) struct List {
    pub(super) grid: Grid,
    pub(super) format: Format,
    pub(super) columns: Columns,
    pub(super) rows: std::ops::Range<usize>,
    pub(super) warnings: Vec<Warning>,
}

#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) text: usize,
    pub(super) key: Option<usize>,
    pub(super) number: Option<usize>,
    /// The width of a header that named them.
    named: Option<usize>,
}

impl Columns {
    pub(super) fn new(text: usize, key: Option<usize>, number: Option<usize>) -> Self {
        Self { text, key, number, named: None }
    }

    fn from_header(row: Row) -> Option<Self> {
        let (key, number) = (row.column(KEY_HEADINGS), row.column(NUMBER_HEADINGS));
        key.or(number)?;
        Some(Self { text: row.column(TEXT_HEADINGS)?, key, number, named: Some(row.len) })
    }

    /// In a format that the user named, a row may leave its number out.
    fn fit(self, row: Row, is_certain: bool) -> bool {
        let number = self.number.map_or("", |column| row.cell(column));
        let has_room = match self.named {
            Some(width) => row.len <= width,
            None => {
                row.filled().all(|(column, _)| column == self.text || Some(column) == self.number)
            }
        };
        let may_lack_number = is_certain || self.number.is_none();
        has_room
            && !row.cell(self.text).is_empty()
            && (is_number(number) || number.is_empty() && may_lack_number)
    }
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
                Grid::from_lines(text, |line| split_at_last_space(without_tag(line)))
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
        self.first_misfit.is_none() && (self.fitting > 0 || self.list.columns.named.is_some())
    }

    fn mostly_fits(&self) -> bool {
        self.fitting * 2 > self.list.rows.len() || self.list.columns.named.is_some()
    }

    /// Whether most rows have several cells, and so would be misread as plain lines.
    fn looks_like_a_table(&self) -> bool {
        let is_tabular = |row: &Row| {
            row.filled().count() > 1
                && (self.list.format == Format::Tab
                    || row.filled().any(|(_, cell)| is_number(cell)))
        };
        !matches!(self.list.format, Format::Space | Format::Jieba)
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

fn split_at_last_space(line: &str) -> [&str; 2] {
    let is_last = |(_, last): &(&str, &str)| {
        is_number(last) || NUMBER_HEADINGS.iter().any(|h| last.eq_ignore_ascii_case(h))
    };
    line.rsplit_once([' ', '\t']).filter(is_last).unwrap_or((line, "")).into()
}

/// Takes jieba's part of speech off a line that has a weight, or the heading of one, before it.
fn without_tag(line: &str) -> &str {
    let is_tag = |tag: &str| tag.len() <= 4 && tag.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_tagged = |(rest, tag): &(&str, &str)| {
        is_tag(tag) && !split_at_last_space(rest.trim_ascii_end())[1].is_empty()
    };
    line.rsplit_once([' ', '\t']).filter(is_tagged).map_or(line, |(rest, _)| rest.trim_ascii_end())
}

/// Returns the columns, the first row of entries, and a warning if a header had to be guessed.
fn find_columns(grid: &Grid, is_delimited: bool) -> (Columns, usize, Option<Warning>) {
    let top = || grid.rows_from(0).take(MOST_ROWS_ABOVE).enumerate();
    let header = top().find_map(|(index, row)| Some((index, Columns::from_header(row)?)));
    let is_entry = |columns: Columns, row| {
        columns.number.is_some() && Columns { named: None, ..columns }.fit(row, false)
    };
    // A title may end in a year, but more than that above a header are entries.
    let is_title = |rows: usize, columns| {
        top().take(rows).filter(|&(_, row)| is_entry(columns, row)).count()
            <= usize::from(!is_delimited)
    };
    if let Some((index, columns)) = header.filter(|&(index, columns)| is_title(index, columns)) {
        let above = top().take(index).find(|&(_, row)| is_entry(columns, row));
        let warning = above.map(|(_, row)| Warning {
            line: row.line,
            message: "took this line for a title".into(),
        });
        return (columns, index + 1, warning);
    }

    let pair = |row: Row| match row.filled().collect::<Vec<_>>()[..] {
        [(left, a), (right, b)] if is_number(a) || is_number(b) => Some((left, right)),
        _ => None,
    };
    let (left, right) = top().find_map(|(_, row)| pair(row)).unwrap_or((0, 1));
    let numbers = |column| grid.rows_from(0).filter(|row| is_number(row.cell(column))).count();
    let is_reversed = is_delimited
        && top().any(|(_, row)| !is_number(row.cell(right)))
        && numbers(left) > numbers(right);
    let (text, number) = if is_reversed { (right, left) } else { (left, right) };
    let columns = Columns::new(text, None, Some(number));

    let first = top().position(|(_, row)| columns.fit(row, false)).unwrap_or(0);
    let header = first.checked_sub(1).map(|index| grid.row(index));
    let Some(header) = header.filter(|row| could_be_heading(row.cell(number))) else {
        return (columns, 0, None);
    };
    let message = format!(
        "took {} and {} for headings",
        quote(header.cell(text)),
        quote(header.cell(number))
    );
    (
        columns,
        first,
        header.column(NUMBER_HEADINGS).is_none().then_some(Warning { line: header.line, message }),
    )
}

/// A first row whose number is spoilt must not pass for a header.
fn could_be_heading(cell: &str) -> bool {
    const NO_NUMBER: [&str; 7] = ["nan", "na", "n/a", "null", "none", "inf", "infinity"];
    cell.starts_with(char::is_alphabetic)
        && !cell.contains(|c: char| c.is_ascii_digit())
        && !NO_NUMBER.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

fn format_of(delimiter: u8) -> Format {
    match delimiter {
        b'\t' => Format::Tab,
        b';' => Format::Semicolon,
        _ => Format::Comma,
    }
}

fn delimiter_of(format: Format) -> Option<u8> {
    DELIMITERS.into_iter().find(|&delimiter| format_of(delimiter) == format)
}

impl List {
    /// Reads `text` in a weighted format that the user named.
    pub(super) fn read_as(text: &str, format: Format) -> Result<Self, Error> {
        let reading = Reading::new(text, format, delimiter_of(format), true);
        match reading.first_misfit {
            Some(line) => Err(Error::unexpected(line, reading.expected(), line_of(text, line))),
            None => Ok(reading.list.without_total()),
        }
    }

    /// Returns `None` if `text` is no list with numbers. `declared` is Excel's delimiter.
    pub(super) fn detect(text: &str, declared: Option<u8>) -> Result<Option<Self>, Error> {
        // `a 0,5` is a text and a fraction, but `a, 5` has a comma between the two.
        let has_bare_comma = text.lines().any(|line| line.contains(", ") || line.contains(",\t"));
        let [first, second] = if has_bare_comma {
            [Format::Comma, Format::Space]
        } else {
            [Format::Space, Format::Comma]
        };
        let mut forms = [Format::Tab, Format::Semicolon, first, second, Format::Jieba]
            .map(|format| (format, delimiter_of(format)))
            .to_vec();
        if let Some(delimiter) = declared {
            forms = vec![(format_of(delimiter), declared)];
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

    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.rows.clone().map(|index| self.grid.row(index))
    }

    /// Each row's number, or 0 where it gives none.
    pub(super) fn numbers(&self) -> impl Iterator<Item = Cell<'_>> + Clone {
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
