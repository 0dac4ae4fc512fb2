//! Tries one way to cut a table into cells, on all of its rows.

use std::collections::BTreeSet;

use super::columns::{self, Casting};
use super::description::{Form, Format, Request, TableKind};
use super::header::{self, Header};
use crate::error::{Error, Warning};
use crate::table::cells::{Row, Separator, line_of};
use crate::table::number::is_number;
use crate::table::role::Role;

/// How many rows show what a column holds.
const SAMPLE_ROWS: usize = 1000;
/// Wide tables get fewer rows.
const SAMPLE_CELLS: usize = 200_000;
/// How many rows from further down may join them.
const MOST_LATE_ROWS: usize = 20;

/// A way to cut a table, and what its first rows show when they are cut so.
pub(super) struct Candidate<'a> {
    pub(super) format: Format,
    separator: Separator,
    sample: Vec<Row<'a>>,
    header: Option<Header>,
}

/// How it went.
pub(super) struct Trial {
    /// It is an error unless every row fits.
    pub(super) form: Result<Form, Error>,
    pub(super) fitting: usize,
    /// Whether so many rows fit, or have cells, that the file is no plain list.
    pub(super) is_a_table: bool,
}

impl<'a> Candidate<'a> {
    pub(super) fn new(
        format: Format,
        separator: Separator,
        text: &'a str,
        request: &Request,
    ) -> Self {
        let mut sample = Vec::new();
        let mut cells = 0;
        for row in separator.rows(text).take(SAMPLE_ROWS) {
            cells += row.delimited_cells;
            if cells > SAMPLE_CELLS {
                break;
            }
            sample.push(row);
        }
        // Where spaces separate the cells, a first heading of several words hides more columns.
        let has_clear_cells = |header: &Header| {
            separator.is_delimiter() || !sample[header.index].cell(0).contains(' ')
        };
        let header = header::find(&sample, request, text).filter(has_clear_cells);
        Self {
            format,
            separator,
            sample,
            header,
        }
    }

    /// Returns how many known headings stand between its delimiters. Any makes the file a table.
    pub(super) fn known_headings(&self) -> usize {
        match self.header {
            Some(header) if self.separator.is_delimiter() => header.known,
            _ => 0,
        }
    }

    pub(super) fn wide_rows(&self) -> usize {
        self.sample.iter().filter(|row| row.len() > 1).count()
    }

    fn header_row(&self) -> Option<&Row<'a>> {
        self.header.map(|header| &self.sample[header.index])
    }

    pub(super) fn try_on(&self, text: &'a str, request: &Request) -> Trial {
        let has_cells = self.known_headings() > 0 || self.has_cells(text);
        let form = match self.form(text, request) {
            Ok(form) => form,
            Err(error) => {
                return Trial {
                    form: Err(error),
                    fitting: 0,
                    is_a_table: has_cells,
                };
            }
        };
        let shape = Shape::new(self, &form, request);
        let mut fitting = 0;
        let mut misfits = 0;
        let mut first_misfit = None;
        for row in form.rows(text) {
            match shape.fault_of(&row) {
                None => fitting += 1,
                Some(expected) => {
                    misfits += 1;
                    first_misfit = first_misfit.or(Some((row.line, expected)));
                }
            }
        }
        // Above a header that is only guessed, a title may be an entry like any other.
        let title = if self.known_headings() > 0 {
            0
        } else {
            form.skipped.saturating_sub(1)
        };
        let mostly_fits = fitting > misfits + title;
        let form = match first_misfit {
            None => Ok(form),
            Some((line, expected)) => {
                let error = Error::unexpected(line, expected, line_of(text, line));
                Err(if self.known_headings() > 0 {
                    error
                } else {
                    error.settled_by(request.kind.settings())
                })
            }
        };
        Trial {
            form,
            fitting,
            is_a_table: has_cells || mostly_fits,
        }
    }

    /// Returns whether most of the first rows would be misread as plain lines.
    fn has_cells(&self, text: &str) -> bool {
        let Separator::Delimiter { byte, .. } = self.separator else {
            return false;
        };
        let wide = self.sample.iter().filter(|row| row.filled().count() > 1);
        let with_numbers = wide.clone().filter(|row| header::has_entrys_shape(row));
        let tabular = if byte == b'\t' {
            wide.clone().count()
        } else {
            with_numbers.count()
        };
        // In a text, a space follows a comma.
        let is_all_cells = wide.count() == self.sample.len()
            && self.sample.len() > 1
            && memchr::memmem::find(text.as_bytes(), &[byte, b' ']).is_none();
        tabular * 2 > self.sample.len() || is_all_cells
    }

    fn form(&self, text: &'a str, request: &Request) -> Result<Form, Error> {
        let mut form = Form::of_texts(self.format, self.separator, 0);
        let header = self.header_row();
        if header.is_none() && request.chosen.is_empty() {
            form.columns = columns::of_pairs(&self.sample, self.separator.is_delimiter());
            return Ok(form);
        }
        form.skipped = self.header.map_or(0, |header| header.index + 1);
        let mut body = self.sample[form.skipped..].to_vec();
        if let Some(header) = header {
            if self.format == Format::Tab {
                Self::line_up(header, &mut body, &mut form);
            }
            body.extend(Self::first_late_rows(header, &body, &form, text));
        }
        let (columns, note) = Casting::new(request, text, header, &body).cast()?;
        form.columns = columns;
        if let Some(header) = header {
            for (role, &column) in form.columns.iter() {
                form.headings[role] = Some(header.cell(column).to_owned());
            }
            if self.header.is_some_and(|header| header.known == 0) {
                form.warnings
                    .push(Warning::new(header.line, "took this line for a header"));
            }
        }
        form.warnings.extend(note);
        Ok(form)
    }

    /// Tabs may only line the columns up, unless a row shows a column that has no heading.
    fn line_up(header: &Row, body: &mut [Row], form: &mut Form) {
        let headed: Vec<usize> = header.filled().map(|(column, _)| column).collect();
        if body.iter().any(|row| row.filled().count() > headed.len()) {
            return;
        }
        for row in body {
            row.align(&headed);
        }
        form.aligned_to = headed;
    }

    /// Returns a later row for the columns that are empty in the sample, so that those show what
    /// they hold too.
    fn first_late_rows(header: &Row, body: &[Row], form: &Form, text: &'a str) -> Vec<Row<'a>> {
        let mut unseen: BTreeSet<usize> = header.filled().map(|(column, _)| column).collect();
        for (column, _) in body.iter().flat_map(Row::filled) {
            unseen.remove(&column);
        }
        let mut found = Vec::new();
        let mut later = form.rows(text).skip(body.len());
        while !unseen.is_empty() && found.len() < MOST_LATE_ROWS {
            let Some(row) = later.next() else { break };
            let unseen_before = unseen.len();
            for (column, _) in row.filled() {
                unseen.remove(&column);
            }
            if unseen.len() < unseen_before {
                found.push(row);
            }
        }
        found
    }
}

/// What each row of a table has to look like.
struct Shape<'a, 't> {
    form: &'a Form,
    header: Option<&'a Row<'t>>,
    /// How many cells a row under the header may have.
    width: usize,
    /// Whether the rows are nothing but a text and a number.
    is_pair: bool,
    /// Whether a row may end before its number.
    may_lack_number: bool,
    kind: TableKind,
}

impl<'a, 't> Shape<'a, 't> {
    fn new(candidate: &'a Candidate<'t>, form: &'a Form, request: &Request) -> Self {
        let header = candidate.header_row();
        let last_used = form
            .columns
            .iter()
            .map(|(_, &column)| column)
            .max()
            .unwrap_or(0);
        // The reader of sources refuses an empty weight, once it has left the totals out.
        let is_of_sources = request.kind == TableKind::Sources && candidate.known_headings() > 0;
        Self {
            form,
            header,
            width: header.map_or(usize::MAX, |header| header.len().max(last_used + 1)),
            is_pair: header.is_none() && request.chosen.is_empty(),
            may_lack_number: request.is_certain() || is_of_sources,
            kind: request.kind,
        }
    }

    /// Returns what was expected of a row that does not fit.
    #[inline]
    fn fault_of(&self, row: &Row) -> Option<&'static str> {
        let columns = &self.form.columns;
        let has_text = columns[Role::Text].is_some_and(|column| !row.cell(column).is_empty());
        let has_number = columns
            .number()
            .is_none_or(|column| self.fits_as_number(row, column));
        if self.is_pair {
            let has_no_more = row.filled().all(|(column, _)| columns.has(column));
            return if has_text && has_number && has_no_more {
                None
            } else {
                Some(self.pair())
            };
        }
        if row.len() > self.width {
            Some(
                "no more cells than the header has, and quotes around any that holds the separator",
            )
        } else if self.has_number_astray(row) {
            Some("one tab between cells, so that each is under its heading")
        } else if !has_text {
            Some(if self.kind == TableKind::Sources {
                "a name"
            } else {
                "a text in its column"
            })
        } else if !has_number {
            Some("a number in the column of weights")
        } else {
            None
        }
    }

    #[inline]
    fn fits_as_number(&self, row: &Row, column: usize) -> bool {
        match row.cell(column) {
            "" if self.kind == TableKind::Counts => false,
            // Under a header, a cell that is there and empty is plainly meant so.
            "" => self.may_lack_number || self.header.is_some() && column < row.delimited_cells,
            cell => is_number(cell),
        }
    }

    fn has_number_astray(&self, row: &Row) -> bool {
        let Some(header) = self.header else {
            return false;
        };
        let Some(&first) = self.form.aligned_to.first() else {
            return false;
        };
        let mut headless = row
            .filled()
            .filter(|&(column, _)| header.cell(column).is_empty());
        headless.any(|(column, cell)| column > first && is_number(cell))
    }

    fn pair(&self) -> &'static str {
        match self.form.format {
            Format::Tab => "a text, a tab and a number",
            Format::Comma => "a text, a comma and a number",
            Format::Semicolon => "a text, a semicolon and a number",
            Format::Jieba => "a text, a number and a tag, unless the format is named as jieba",
            _ => "a text, a space and a number",
        }
    }
}
