//! Rime's `.dict.yaml`: comments, a YAML header that ends in `...`, then tab-separated rows.

use crate::dialect::columns::Columns;
use crate::dialect::format::Format;
use crate::dialect::list::List;
use crate::error::{Error, Warning, quote};
use crate::text::grid::{Grid, trim};

fn header_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(|line| trim(line.split('#').next().unwrap_or_default()));
    lines.take_while(|&line| line != "...")
}

fn has_header(text: &str) -> bool {
    text.lines().any(|line| trim(line) == "...")
        && header_lines(text)
            .any(|line| ["name:", "version:"].iter().any(|key| line.starts_with(key)))
}

pub(super) fn is_rime(text: &str) -> bool {
    let first = header_lines(text).find(|line| !line.is_empty());
    first.is_some_and(|line| line == "---" || line.contains(':')) && has_header(text)
}

/// The items of a list in the header, written in brackets or each on a line.
fn header_list<'a>(text: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let mut lines = header_lines(text).filter(|line| !line.is_empty());
    let inline = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    let items = inline.split(',').chain(lines.map_while(|line| line.strip_prefix('-')));
    Some(
        items
            .map(|item| item.trim_matches([' ', '\t', '[', ']', '"', '\'']))
            .filter(|item| !item.is_empty())
            .collect(),
    )
}

pub(super) fn read(text: &str) -> Result<List, Error> {
    let header = if has_header(text) { &text[..header_len(text)] } else { "" };
    let names =
        header_list(header, "columns").unwrap_or_else(|| vec!["text", "code", "weight", "stem"]);
    let [text_column, code, weight] =
        ["text", "code", "weight"].map(|name| names.iter().position(|&other| other == name));

    let (mut grid, mut has_comments) = (Grid::default(), true);
    for (row, line) in text.lines().map(trim).zip(1..).skip(header.lines().count()) {
        if has_comments && row.starts_with('#') {
            has_comments = row != "# no comment";
        } else if !row.is_empty() {
            let cells: Vec<&str> = row.split('\t').collect();
            let cell = |column: Option<usize>| {
                column.and_then(|column| cells.get(column)).map_or("", |cell| trim(cell))
            };
            if cell(text_column).is_empty() || cells.len() > names.len() {
                return Err(Error::unexpected(
                    line,
                    format_args!("the columns {}", quote(&names.join(", "))),
                    row,
                ));
            }
            // 99.93% is the weight 9993.
            let weight = cell(weight)
                .strip_suffix('%')
                .map_or_else(|| cell(weight).to_owned(), |percent| format!("{}e2", trim(percent)));
            grid.push(line, [cell(text_column), &cell(code).replace(' ', ""), &weight]);
        }
    }
    let imports = header_list(header, "import_tables").filter(|tables| !tables.is_empty());
    let warning = imports.map(|_| Warning {
        line: 1,
        message: "the tables that its header imports are not read".into(),
    });
    let columns = Columns::new(0, Some(1), Some(2));
    Ok(List {
        rows: 0..grid.len(),
        grid,
        format: Format::Rime,
        columns,
        warnings: Vec::from_iter(warning),
    })
}

/// The number of bytes up to the end of the line `...`.
fn header_len(text: &str) -> usize {
    text.split_inclusive('\n').take(header_lines(text).count() + 1).map(str::len).sum()
}
