//! The rows of a dictionary as they are written, with those of the tables that it imports.

use std::collections::{BTreeSet, VecDeque};
use std::fs::File;
use std::path::{Component, Path};

use super::header::Header;
use crate::dictionary::options::Options;
use crate::error::{Error, Warning, quote};
use crate::table::number::{Decimal, DecimalMark};
use crate::table::role::Role;
use crate::table::sheet::Sheet;
use crate::text::decode::decode;
use crate::text::whole::{TABLE, read_text};

/// Calls `take` with each row that is no comment, and its line.
pub(super) fn visit_rows<'a>(
    text: &'a str,
    skipped: usize,
    mut take: impl FnMut(u64, &'a str) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut has_comments = true;
    for (line, row) in (1..)
        .zip(text.lines().map(str::trim_ascii_end))
        .skip(skipped)
    {
        if has_comments && row.trim_ascii_start().starts_with('#') {
            has_comments = row.trim_ascii() != "# no comment";
        } else if !row.is_empty() {
            take(line, row)?;
        }
    }
    Ok(())
}

/// Adds the rows of one file, with their weights as they are written, and tells of the odd ones.
pub(super) fn add_rows(
    sheet: &mut Sheet,
    text: &str,
    header: &Header,
    mark: DecimalMark,
) -> Result<Vec<Warning>, Error> {
    let column_of = |name: &str| header.columns.iter().position(|other| other == name);
    let columns = ["text", "code", "weight"].map(column_of);
    if columns[0].is_none() {
        let found = header.columns.join(", ");
        return Err(Error::unexpected(
            1,
            "`text` among the header's columns",
            &found,
        ));
    }
    let mut without_text = Tally::default();
    let mut without_code = Tally::default();
    visit_rows(text, header.lines, |line, row| {
        let row = row.strip_prefix(&header.indent).unwrap_or(row);
        let [text, code, weight] = columns.map(|column| cell(row, column));
        if text.is_empty() {
            without_text.add(line);
            return Ok(());
        }
        // A text of nothing but spaces is one that people type.
        let text = if text.trim_ascii().is_empty() {
            text
        } else {
            text.trim_ascii()
        };
        let key = code.replace(' ', "");
        if key.is_empty() {
            without_code.add(line);
        }
        let weight = without_comment(weight);
        if !weight.is_empty() && !header.keeps_order && Decimal::parse(weight, mark).is_none() {
            return Err(Error::unexpected(
                line,
                "a weight (a number, 0 or more)",
                weight,
            ));
        }
        Ok(sheet.push(
            line,
            [
                (Role::Text, text),
                (Role::Key, &key),
                (Role::Weight, weight),
            ],
        )?)
    })?;
    let mut warnings = Vec::new();
    warnings.extend(without_text.warning("have no text, and are left out"));
    warnings.extend(without_code.warning("have no code, so only their text finds them"));
    Ok(warnings)
}

fn cell(row: &str, column: Option<usize>) -> &str {
    column
        .and_then(|column| row.split('\t').nth(column))
        .unwrap_or("")
}

pub(super) fn without_comment(weight: &str) -> &str {
    weight.split('#').next().unwrap_or(weight).trim_ascii()
}

#[derive(Default)]
struct Tally {
    first_line: Option<u64>,
    rows: u64,
}

impl Tally {
    fn add(&mut self, line: u64) {
        self.first_line.get_or_insert(line);
        self.rows += 1;
    }

    fn warning(&self, what: &str) -> Option<Warning> {
        let message = format!("{} row(s), this the first, {what}", self.rows);
        Some(Warning::new(self.first_line?, message))
    }
}

/// Adds the rows of the imported tables, and of those that they import, each once. Together with the
/// `size` that has been read, they have the limits of one file.
pub(super) fn add_imports(
    sheet: &mut Sheet,
    main: &Header,
    mut size: usize,
    options: &Options,
    mark: DecimalMark,
) -> Result<(), Error> {
    let mut seen: BTreeSet<String> = main.name.iter().cloned().collect();
    let mut pending = VecDeque::from(main.imports.clone());
    while let Some(name) = pending.pop_front() {
        if seen.contains(&name) {
            continue;
        }
        let file_name = format!("{name}.dict.yaml");
        let is_within = Path::new(&file_name)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let path = options
            .folder
            .as_ref()
            .map(|folder| folder.join(&file_name));
        let Some(path) = path.filter(|path| is_within && path.is_file()) else {
            let expected = format!("the imported table {} beside it", quote(&file_name));
            return Err(Error::unsuitable(expected, "no such file"));
        };
        let in_file = |error| Error::in_file(&path, error);
        let text = read_named(&path)?;
        let header = Header::of(&text).map_err(in_file)?;
        for warning in add_rows(sheet, &text, &header, mark).map_err(in_file)? {
            let message = format!("in {}, {warning}", quote(&file_name));
            sheet.warnings.push(Warning::new(1, message));
        }
        size += text.len();
        TABLE.check(size, sheet.len() as u64).map_err(in_file)?;
        pending.extend(header.imports);
        seen.insert(name);
    }
    Ok(())
}

/// Reads a file that the dictionary names.
pub(super) fn read_named(path: &Path) -> Result<String, Error> {
    let read = || read_text(decode(File::open(path)?, None)?, TABLE);
    read().map_err(|error| Error::in_file(path, error))
}
