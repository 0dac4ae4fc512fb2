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

/// The rows of a dictionary and of its imported tables.
#[derive(Default)]
pub(super) struct Rows {
    pub(super) sheet: Sheet,
    /// Texts, each with the code that it has within a phrase, where a column `stem` gives one.
    pub(super) stems: Vec<(String, String)>,
    /// The bytes of all the files.
    pub(super) size: usize,
}

/// Appends a row, with its weight as it is written.
pub(super) fn push_row(
    sheet: &mut Sheet,
    line: u64,
    [text, code, weight]: [&str; 3],
) -> Result<(), Error> {
    let key = code.replace(' ', "");
    let cells = [
        (Role::Text, text),
        (Role::Key, &key),
        (Role::Code, code),
        (Role::Weight, weight),
    ];
    Ok(sheet.push(line, cells)?)
}

/// Adds the rows of one file, and tells of those that it leaves out.
pub(super) fn add_rows(
    rows: &mut Rows,
    text: &str,
    header: &Header,
    mark: DecimalMark,
) -> Result<Option<Warning>, Error> {
    let column_of = |name: &str| header.columns.iter().position(|other| other == name);
    let columns = ["text", "code", "weight", "stem"].map(column_of);
    if columns[0].is_none() {
        let found = header.columns.join(", ");
        return Err(Error::unexpected(
            1,
            "`text` among the header's columns",
            &found,
        ));
    }
    rows.size += text.len();
    let mut lines_without_text = Vec::new();
    visit_rows(text, header.lines, |line, row| {
        let row = row.strip_prefix(&header.indent).unwrap_or(row);
        let [text, code, weight, stem] = columns.map(|column| cell(row, column));
        if text.is_empty() {
            lines_without_text.push(line);
            return Ok(());
        }
        // A text of nothing but spaces is one that people type.
        let text = if text.trim_ascii().is_empty() {
            text
        } else {
            text.trim_ascii()
        };
        let weight = without_comment(weight);
        if !weight.is_empty() && !header.keeps_order && Decimal::parse(weight, mark).is_none() {
            return Err(Error::unexpected(
                line,
                "a weight (a number, 0 or more)",
                weight,
            ));
        }
        let code = code.trim_matches(' ');
        let stem = stem.trim_ascii();
        if !code.is_empty() && !stem.is_empty() {
            rows.stems.push((text.to_owned(), stem.to_owned()));
        }
        push_row(&mut rows.sheet, line, [text, code, weight])
    })?;

    let count = lines_without_text.len();
    let message = format!("{count} row(s), this the first, have no text, and are left out");
    Ok(lines_without_text
        .first()
        .map(|&line| Warning::new(line, message)))
}

fn cell(row: &str, column: Option<usize>) -> &str {
    column
        .and_then(|column| row.split('\t').nth(column))
        .unwrap_or("")
}

pub(super) fn without_comment(weight: &str) -> &str {
    weight.split('#').next().unwrap_or(weight).trim_ascii()
}

/// Adds the rows of the imported tables, and of those that they import, each once. Together with those
/// that have been read, they have the limits of one file.
pub(super) fn add_imports(
    rows: &mut Rows,
    main: &Header,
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
        if let Some(warning) = add_rows(rows, &text, &header, mark).map_err(in_file)? {
            let message = format!("in {}, {warning}", quote(&file_name));
            rows.sheet.warnings.push(Warning::new(1, message));
        }
        TABLE
            .check(rows.size, rows.sheet.len() as u64)
            .map_err(in_file)?;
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
