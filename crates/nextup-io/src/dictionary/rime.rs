//! The rows of Rime's `.dict.yaml`, with the tables that it imports and its vocabulary.

use std::collections::{BTreeSet, VecDeque};
use std::fs::File;
use std::path::{Component, Path, PathBuf};

use ahash::AHashMap;

use super::options::Options;
use super::rime_header::Header;
use crate::error::{Error, Setting, Warning, quote};
use crate::table::column::Purpose;
use crate::table::number::{Decimal, DecimalMark};
use crate::table::role::Role;
use crate::table::sheet::Sheet;
use crate::text::decode::decode;
use crate::text::texts::Texts;
use crate::text::whole::{TABLE, read_text};

/// What 100% comes to where there is no vocabulary, so that 99.93% is the weight 9993.
const WHOLE_WITHOUT_VOCABULARY: f64 = 10_000.0;

/// Returns the rows, each entry once, and their weights.
pub(super) fn read(text: String, options: &Options) -> Result<(Sheet, Vec<u64>), Error> {
    let mark = options.decimal_mark.unwrap_or(DecimalMark::Point);
    let header = Header::of(&text)?;
    let mut sheet = Sheet::default();
    let warnings = add_rows(&mut sheet, &text, &header, mark)?;
    sheet.warnings = warnings;
    let size = text.len();
    drop(text);
    add_imports(&mut sheet, &header, size, options, mark)?;

    let name_of = |row| [Role::Text, Role::Key].map(|role| sheet.cell(role, row));
    let firsts = sheet.first_alike(name_of)?;
    sheet.retain(|row| firsts[row] as usize == row);
    let weights = if header.keeps_order {
        (1..=sheet.len() as u64).rev().collect()
    } else {
        if sheet.cells(Role::Weight).any(|cell| is_relative(cell.text)) {
            let absolute = absolute_weights(&sheet, &header, options, mark)?;
            sheet.replace(Role::Weight, Some(absolute));
        }
        sheet.numbers(Role::Weight, Purpose::Weights, Some(mark))?
    };
    sheet.replace(Role::Weight, None);
    Ok((sheet, weights))
}

/// Calls `take` with each row that is no comment, and its line.
fn visit_rows<'a>(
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
fn add_rows(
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

fn without_comment(weight: &str) -> &str {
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
fn add_imports(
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
fn read_named(path: &Path) -> Result<String, Error> {
    let read = || read_text(decode(File::open(path)?, None)?, TABLE);
    read().map_err(|error| Error::in_file(path, error))
}

/// Returns whether a weight is left to the vocabulary, in whole or in part.
fn is_relative(weight: &str) -> bool {
    weight.is_empty() || weight.ends_with('%')
}

/// Returns the weights, with the relative ones worked out, and rounded but not to 0.
fn absolute_weights(
    sheet: &Sheet,
    header: &Header,
    options: &Options,
    mark: DecimalMark,
) -> Result<Texts, Error> {
    let path = vocabulary_path(header, options)?;
    let text;
    let mut vocabulary = None;
    if let Some(path) = &path {
        text = read_named(path)?;
        vocabulary = Some(parse_vocabulary(&text).map_err(|error| Error::in_file(path, error))?);
    }
    let mut weights = Texts::default();
    for row in 0..sheet.len() {
        let written = sheet.cell(Role::Weight, row);
        if !is_relative(written) {
            weights.push(written);
            continue;
        }
        let whole = match &vocabulary {
            Some(vocabulary) => vocabulary
                .get(sheet.cell(Role::Text, row))
                .copied()
                .unwrap_or(0.0),
            None if written.is_empty() => 0.0,
            None => WHOLE_WITHOUT_VOCABULARY,
        };
        let weight = whole * Decimal::parse(written, mark).map_or(1.0, Decimal::approximately);
        let least = if weight > 0.0 { 1.0 } else { 0.0 };
        weights.push(&weight.round().max(least).to_string());
    }
    Ok(weights)
}

fn vocabulary_path(header: &Header, options: &Options) -> Result<Option<PathBuf>, Error> {
    if options.vocabulary.is_some() {
        return Ok(options.vocabulary.clone());
    }
    let Some(named) = &header.vocabulary else {
        return Ok(None);
    };
    // The header may name no other folder.
    let file_name = format!(
        "{}.txt",
        named.rsplit(['/', '\\', ':']).next().unwrap_or(named)
    );
    match options
        .folder
        .as_ref()
        .map(|folder| folder.join(&file_name))
    {
        Some(path) if path.is_file() => Ok(Some(path)),
        _ => {
            let expected = format!("the vocabulary {} beside it", quote(&file_name));
            Err(Error::unsuitable(expected, "no such file").settled_by(&[Setting::Vocabulary]))
        }
    }
}

/// Returns the weight of each word in a file such as `essay.txt`.
fn parse_vocabulary(text: &str) -> Result<AHashMap<&str, f64>, Error> {
    let mut weights = AHashMap::new();
    visit_rows(text, 0, |line, row| {
        let mut cells = row.split('\t').map(str::trim_ascii);
        let word = cells.next().unwrap_or_default();
        let weight = without_comment(cells.next().unwrap_or("0"));
        let Some(weight) = Decimal::parse(weight, DecimalMark::Point) else {
            return Err(Error::unexpected(line, "a word, a tab and a weight", row));
        };
        weights.insert(word, weight.approximately());
        Ok(())
    })?;
    Ok(weights)
}
