//! Works out what each column holds: by the user's choice, by its heading, or as the only one that
//! could.

use super::description::{NO_WEIGHTS, Request, TableKind};
use super::header::has_entrys_shape;
use super::headings::{self, OTHER_NAMES, POSITION, RANKS, is_of_ids, is_one_of, is_same};
use crate::error::{Error, Setting, Warning, quote};
use crate::table::cells::{Row, line_of};
use crate::table::number::is_number;
use crate::table::role::{ByRole, Role};

/// The most columns that a message names.
const MOST_NAMED: usize = 5;

/// Returns the columns of rows that have no header, and only a text and a number in either order.
pub(super) fn of_pairs(rows: &[Row], is_delimited: bool) -> ByRole<usize> {
    let pair = rows
        .iter()
        .find(|row| has_entrys_shape(row) && row.filled().count() == 2);
    let mut filled = pair
        .into_iter()
        .flat_map(Row::filled)
        .map(|(column, _)| column);
    let left = filled.next().unwrap_or(0);
    let right = filled.next().unwrap_or(1);
    let numbers_in = |column| {
        rows.iter()
            .filter(|row| is_number(row.cell(column)))
            .count()
    };
    let is_reversed = is_delimited && numbers_in(left) > numbers_in(right);
    let mut columns = ByRole::default();
    columns[Role::Text] = Some(if is_reversed { right } else { left });
    columns[Role::Weight] = Some(if is_reversed { left } else { right });
    columns
}

/// Returns how many numbers there are, if they count up by one from 0 or from 1.
pub(super) fn counts_up(mut numbers: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    let first = numbers.next()?.filter(|&first| first <= 1)?;
    let mut len = 1;
    for number in numbers {
        if number != Some(first + len) {
            return None;
        }
        len += 1;
    }
    Some(len)
}

/// Returns the error for numbers that may be weights, ranks, or just the rows' numbers.
pub(super) fn counting_error(line: u64, kind: TableKind) -> Error {
    let found = "a column that counts 1, 2, 3 or is headed so, and may rank or number the rows";
    Error::described(line, "weights", found).settled_by(match kind {
        TableKind::Dictionary => &[Setting::Rank, Setting::Weight],
        _ => kind.setting_for(Role::Weight),
    })
}

/// What the first rows show of a column.
#[derive(Clone, Copy, Default)]
struct Column<'a> {
    index: usize,
    heading: &'a str,
    filled: usize,
    numbers: usize,
    /// How many cells are no numbers, and yet look like amounts.
    amounts: usize,
}

impl Column<'_> {
    /// A few spoilt numbers should be errors, and not make the whole column text.
    fn holds_numbers(&self) -> bool {
        self.numbers > 0 && self.numbers * 2 >= self.filled
    }

    fn holds_text(&self) -> bool {
        self.filled > 0 && !self.holds_numbers()
    }
}

/// Gives the columns of a table their roles.
pub(super) struct Casting<'a, 't> {
    request: &'a Request<'a>,
    text: &'a str,
    header: Option<&'a Row<'t>>,
    /// The first rows under it.
    body: &'a [Row<'t>],
    columns: Vec<Column<'a>>,
    roles: ByRole<usize>,
    has_no_weights: bool,
}

impl<'a, 't> Casting<'a, 't> {
    pub(super) fn new(
        request: &'a Request,
        text: &'a str,
        header: Option<&'a Row<'t>>,
        body: &'a [Row<'t>],
    ) -> Self {
        let width = body.iter().chain(header).map(Row::len).max().unwrap_or(1);
        let mut columns = vec![Column::default(); width];
        for (index, column) in columns.iter_mut().enumerate() {
            column.index = index;
            column.heading = header.map_or("", |header| header.cell(index));
        }
        for (index, cell) in body.iter().flat_map(Row::filled) {
            if headings::is_placeholder(cell) {
                continue;
            }
            let column = &mut columns[index];
            column.filled += 1;
            if is_number(cell) {
                column.numbers += 1;
            } else if is_amount(cell, request.kind) {
                column.amounts += 1;
            }
        }
        let roles = ByRole::default();
        Self {
            request,
            text,
            header,
            body,
            columns,
            roles,
            has_no_weights: false,
        }
    }

    /// Returns the column of each role, and tells of weights that no heading named.
    pub(super) fn cast(mut self) -> Result<(ByRole<usize>, Option<Warning>), Error> {
        self.take_chosen()?;
        self.take_headed()?;
        if self.roles[Role::Text].is_none() {
            self.take_text()?;
        }
        if self.has_no_weights || self.roles.number().is_some() {
            return Ok((self.roles, None));
        }
        self.take_numbers()?;
        let Some(index) = self.roles[Role::Weight] else {
            return Ok((self.roles, None));
        };
        let name = self.names(&[self.columns[index]]);
        if self.roles[Role::Epochs].is_some() {
            // Recipes list each source's size beside its epochs, and then the epochs weigh it.
            let found = format!("{name} beside epochs, so it may hold weights or just sizes");
            return Err(self.doubt_about_weights(found));
        }
        let note = Warning::new(self.line(), format!("took {name} for the weights"));
        Ok((self.roles, Some(note)))
    }

    fn take_chosen(&mut self) -> Result<(), Error> {
        for (role, name) in self.request.chosen.iter() {
            let headed = self
                .columns
                .iter()
                .find(|column| is_same(column.heading, name));
            let numbered = || {
                self.columns
                    .get(name.parse::<usize>().ok()?.checked_sub(1)?)
            };
            let Some(column) = headed.or_else(numbered) else {
                if role == Role::Weight && name == NO_WEIGHTS {
                    self.has_no_weights = true;
                    continue;
                }
                return Err(self.refusal(format!("a header with the column {}", quote(name)), role));
            };
            let is_dictionary = self.request.kind == TableKind::Dictionary;
            let are_ranks =
                role == Role::Weight && is_dictionary && is_one_of(column.heading, RANKS);
            self.roles[if are_ranks { Role::Rank } else { role }] = Some(column.index);
        }
        Ok(())
    }

    fn take_headed(&mut self) -> Result<(), Error> {
        for &(role, known) in headings::of_kind(self.request.kind) {
            let has_numbers = self.has_no_weights || self.roles.number().is_some();
            if self.roles[role].is_some()
                || matches!(role, Role::Weight | Role::Rank) && has_numbers
            {
                continue;
            }
            let mut headed = self.free(|column| is_one_of(column.heading, known));
            match role {
                // The numbers under `words` or `tokens` count them, if another column has text.
                Role::Text if !self.free(Column::holds_text).is_empty() => {
                    headed.retain(|column| !column.holds_numbers());
                }
                Role::Rank => headed.retain(|column| !column.holds_text()),
                _ => {}
            }
            let Some((first, others)) = headed.split_first() else {
                continue;
            };
            let (word, unit) = headings::split_unit(first.heading);
            if others
                .iter()
                .any(|other| is_same(headings::split_unit(other.heading).0, word))
            {
                return Err(self.refusal(format!("one column {}", quote(word)), role));
            }
            if matches!(role, Role::Count | Role::Cap | Role::Standing | Role::From)
                && is_scale(unit)
            {
                return Err(self.refusal(format!("{} in single picks", quote(word)), role));
            }
            self.roles[role] = Some(first.index);
        }
        Ok(())
    }

    fn take_text(&mut self) -> Result<(), Error> {
        let texts = self.free(Column::holds_text);
        // In the dictionary `city,state`, the states are not the entries.
        let is_of_sources = self.request.kind == TableKind::Sources;
        let candidates = if is_of_sources {
            &texts[..]
        } else {
            &texts[..texts.len().min(1)]
        };
        let named = candidates
            .iter()
            .find(|column| is_one_of(column.heading, OTHER_NAMES));
        let found = if let Some(column) = named {
            Some(column.index)
        } else if let [only] = texts[..] {
            Some(only.index)
        } else if texts.is_empty() {
            self.numerals().or_else(|| self.give_up_a_column())
        } else {
            None
        };
        self.roles[Role::Text] = found;
        if found.is_none() {
            let heading = if is_of_sources { "name" } else { "text" };
            return Err(self.refusal(format!("a header with the column `{heading}`"), Role::Text));
        }
        Ok(())
    }

    /// Some texts look like numbers. Where only two columns are left for the texts and the weights,
    /// the one with fewer numbers has the texts.
    fn numerals(&self) -> Option<usize> {
        let rest = self.free(|column| !is_of_ids(column.heading) && column.filled > 0);
        let wanted = if self.roles.number().is_some() { 1 } else { 2 };
        if rest.len() != wanted {
            return None;
        }
        rest.iter()
            .min_by_key(|column| column.numbers)
            .map(|column| column.index)
    }

    /// In `tag,count`, the tags are the texts.
    fn give_up_a_column(&mut self) -> Option<usize> {
        for role in [Role::Key, Role::Tags, Role::Aliases, Role::Id] {
            let Some(index) = self.roles[role] else {
                continue;
            };
            let are_ids = role == Role::Id && self.columns[index].holds_numbers();
            if self.request.chosen[role].is_none() && !are_ids {
                return self.roles[role].take();
            }
        }
        None
    }

    fn take_numbers(&mut self) -> Result<(), Error> {
        let has_heading = |column: &Column| self.header.is_none() || !column.heading.is_empty();
        let mut numbers = self.free(|column| has_heading(column) && !is_of_ids(column.heading));
        let amounts = numbers
            .iter()
            .find(|column| column.amounts * 2 > column.filled)
            .copied();
        numbers.retain(Column::holds_numbers);
        let (counting, others): (Vec<Column>, Vec<Column>) = numbers
            .iter()
            .partition(|column| self.may_number_rows(column));

        if let [only] = others[..] {
            return self.take_weights(only);
        }
        if self.request.kind == TableKind::Dictionary
            && let Some(ranks) = numbers
                .iter()
                .find(|column| is_one_of(column.heading, POSITION))
        {
            self.roles[Role::Rank] = Some(ranks.index);
            return Ok(());
        }
        if !others.is_empty() {
            let found = format!("several columns of numbers: {}", self.names(&others));
            return Err(self.doubt_about_weights(found));
        }
        if let Some(amounts) = amounts {
            let found = format!(
                "only {}, whose cells are no plain numbers",
                self.names(&[amounts])
            );
            return Err(self.doubt_about_weights(found));
        }
        match counting[..] {
            [] => Ok(()),
            // One or two rows cannot show that they count.
            [only] if only.filled < 3 && !headings::may_number_rows(only.heading) => {
                self.take_weights(only)
            }
            _ => Err(counting_error(self.line(), self.request.kind)),
        }
    }

    fn may_number_rows(&self, column: &Column) -> bool {
        let filled = self.cells(column).filter(|cell| !cell.is_empty());
        headings::may_number_rows(column.heading)
            || counts_up(filled.map(|cell| cell.parse().ok())).is_some()
    }

    fn take_weights(&mut self, column: Column) -> Result<(), Error> {
        if self
            .cells(&column)
            .any(|cell| cell.starts_with(['-', '−']) && is_number(cell))
        {
            let found = format!("only {}, which has negative numbers", self.names(&[column]));
            return Err(self.doubt_about_weights(found));
        }
        self.roles[Role::Weight] = Some(column.index);
        Ok(())
    }

    /// Returns the columns that have no role yet and pass a test. Those past the header's end belong
    /// to rows that are too long.
    fn free(&self, test: impl Fn(&Column<'a>) -> bool) -> Vec<Column<'a>> {
        let columns = self
            .columns
            .iter()
            .take(self.header.map_or(usize::MAX, Row::len));
        columns
            .filter(|column| !self.roles.has(column.index) && test(column))
            .copied()
            .collect()
    }

    fn cells(&self, column: &Column) -> impl Iterator<Item = &'a str> + use<'a, 't> {
        let index = column.index;
        self.body.iter().map(move |row| row.cell(index))
    }

    fn names(&self, columns: &[Column]) -> String {
        let name = |column: &Column| match column.heading {
            "" => format!("column {}", column.index + 1),
            heading => quote(heading),
        };
        let names: Vec<String> = columns.iter().take(MOST_NAMED).map(name).collect();
        names.join(", ")
            + if columns.len() > MOST_NAMED {
                " and others"
            } else {
                ""
            }
    }

    /// Returns the line that looks most like a header.
    fn line(&self) -> u64 {
        let first_wide = self.body.iter().find(|row| row.len() > 1);
        self.header
            .or(first_wide)
            .or(self.body.first())
            .map_or(1, |row| row.line)
    }

    fn refusal(&self, expected: String, role: Role) -> Error {
        let error = Error::unexpected(self.line(), expected, line_of(self.text, self.line()));
        error.settled_by(self.request.kind.setting_for(role))
    }

    fn doubt_about_weights(&self, found: String) -> Error {
        let error = Error::described(self.line(), "one column of weights", found);
        error.settled_by(self.request.kind.setting_for(Role::Weight))
    }
}

/// Returns whether a cell such as `$700` or `1.2k` could be meant as a weight. Among sources, where
/// equal weights would be plainly wrong, so could `USD 700`, `3/4` and `300M tokens`.
fn is_amount(cell: &str, kind: TableKind) -> bool {
    let amount = cell.trim_start_matches(['$', '€', '£', '¥', '~', ' ']);
    if kind != TableKind::Sources {
        return is_number(amount.trim_end_matches(['k', 'K', 'M', 'B', '€', ' ']));
    }
    let is_date = amount.matches(['-', '/', '.']).count() > 1;
    let mut first_words = amount.split(' ').take(2);
    !is_date && first_words.any(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}

/// Returns whether a unit says that the numbers stand for others.
fn is_scale(unit: &str) -> bool {
    unit.contains("000")
        || is_one_of(
            unit,
            &["%", "k", "m", "b", "thousand", "million", "billion"],
        )
}
