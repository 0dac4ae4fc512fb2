//! The options for reading a corpus.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use nextup_io::corpus::{Options, RowReader, Rows, Split};

use crate::cli::{self, Output};

#[derive(clap::Args)]
pub(crate) struct Corpus {
    /// The field of JSON Lines that has the text, such as `meta.text`, or the number of a column
    /// between tabs [default: `text`, if the first line is JSON]
    #[arg(long, value_name = "NAME")]
    pub(crate) field: Option<String>,
    /// Read plain text, whatever it looks like
    #[arg(long, conflicts_with = "field")]
    plain: bool,
    /// Pass over rows that have invalid bytes, are malformed or have no text, and count them
    #[arg(long)]
    skip_bad: bool,
    #[command(flatten)]
    pub(crate) text: cli::Text,
}

impl Corpus {
    pub(crate) fn options(&self, joins_lines: bool) -> Options {
        let options = Options::new()
            .field(self.field.as_deref())
            .plain(self.plain);
        options.skip_bad(self.skip_bad).join_lines(joins_lines)
    }

    /// Streams files to `answer` in blocks of rows, and prints what it wrote after each.
    pub(crate) fn answer(
        &self,
        files: &[PathBuf],
        split: Split,
        joins_lines: bool,
        output: &mut Output,
        mut answer: impl FnMut(&Rows, &mut Output) -> Result<()>,
    ) -> Result<()> {
        for file in files {
            let name = || cli::name(file);
            let input = self.text.open(file).with_context(name)?;
            let mut reader = RowReader::with_options(input, split, &self.options(joins_lines));
            while let Some(rows) = reader.next_rows().with_context(name)? {
                let answered = answer(&rows, output);
                output.flush()?;
                answered.with_context(name)?;
            }
            cli::note(file, reader.finish().with_context(name)?);
        }
        Ok(())
    }
}
