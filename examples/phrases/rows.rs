//! The commands that answer each row of a corpus. A bad row that was skipped gets a blank line.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use nextup_io::Escaped;
use nextup_io::corpus::Rows;
use nextup_io::phrases::{Index, RowMatch};

use crate::arguments::Match;
use crate::cli::Output;
use crate::cli::corpus::{Corpus, RowCopier};

pub(crate) fn count_each(
    index: &Index,
    path: &Path,
    corpus: &Corpus,
    output: &mut Output,
) -> Result<()> {
    let file = corpus.open_by(path, |text| index.row_reader(text, &corpus.options()))?;
    file.answer(output, |rows, output| {
        for (row, count) in rows.iter().zip(index.count_rows(rows)?) {
            if !row.is_bad() {
                write!(output, "{count}")?;
            }
            writeln!(output)?;
        }
        Ok(())
    })
}

pub(crate) fn match_each(index: &Index, arguments: &Match, output: &mut Output) -> Result<()> {
    let corpus = &arguments.corpus;
    let mut copier = RowCopier::default();
    for path in &arguments.files {
        let file = corpus.open_by(path, |text| index.row_reader(text, &corpus.options()))?;
        file.answer(output, |rows, output| {
            let matches = index.match_rows(rows, arguments.least_len.get())?;
            if !arguments.keep && !arguments.drop {
                return print_matches(rows, &matches, output);
            }
            for (row, found) in rows.iter().zip(matches) {
                if !row.is_bad() && arguments.keep == (found.covered > 0) {
                    copier.write(row.bytes, output)?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn print_matches(rows: &Rows, matches: &[RowMatch], output: &mut Output) -> Result<()> {
    for (row, found) in rows.iter().zip(matches) {
        if !row.is_bad() {
            let document = Escaped(found.document.as_deref().unwrap_or(""));
            write!(
                output,
                "{}\t{}\t{}\t{document}",
                found.longest, found.covered, found.tokens
            )?;
        }
        writeln!(output)?;
    }
    Ok(())
}
