//! The options for reading a corpus, and the loop that answers its rows.

use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use nextup_io::corpus::{Options, RowReader, Rows, Split};

use crate::cli::{self, Output};

#[derive(clap::Args)]
pub(crate) struct Corpus {
    /// The field of JSON Lines that has the text or the token ids, such as `meta.text`, or the number of a column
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
    /// Returns the options that were given. Under them, each line of a row is a sentence.
    pub(crate) fn options(&self) -> Options {
        Options::new()
            .field(self.field.as_deref())
            .plain(self.plain)
            .skip_bad(self.skip_bad)
            .token_ids(true)
    }

    /// Opens one file to be read in blocks of rows.
    pub(crate) fn open<'a>(
        &self,
        path: &'a Path,
        split: Split,
        options: &Options,
    ) -> Result<CorpusFile<'a>> {
        self.open_by(path, |text| RowReader::with_options(text, split, options))
    }

    /// As [`Self::open`], with the reader that `make_reader` makes of the text.
    pub(crate) fn open_by<'a>(
        &self,
        path: &'a Path,
        make_reader: impl FnOnce(Box<dyn Read>) -> RowReader<Box<dyn Read>>,
    ) -> Result<CorpusFile<'a>> {
        let text = self.text.open(path).with_context(|| cli::name(path))?;
        let reader = make_reader(Box::new(text));
        Ok(CorpusFile { path, reader })
    }
}

/// An open corpus, with the path by which errors name it.
pub(crate) struct CorpusFile<'a> {
    path: &'a Path,
    reader: RowReader<Box<dyn Read>>,
}

impl CorpusFile<'_> {
    /// Gives each block of rows to `answer`, and at the end tells of any rows that were skipped.
    pub(crate) fn answer(
        mut self,
        output: &mut Output,
        mut answer: impl FnMut(&Rows, &mut Output) -> Result<()>,
    ) -> Result<()> {
        let name = || cli::name(self.path);
        while let Some(rows) = self.reader.next_rows().with_context(name)? {
            // The wait for these rows may have been long. The output checks once more.
            cli::in_use::check()?;
            let result = answer(&rows, output);

            // The answers go out at once, since another program may be waiting for them before it
            // sends more. Those that came before a faulty row go out too.
            output.flush()?;
            result.with_context(name)?;
        }

        let skipped = self.reader.finish().with_context(name)?;
        cli::note(self.path, skipped);
        Ok(())
    }
}

/// Prints rows as they were read. A file's last row may lack its ending, and gets one if more follow.
#[derive(Default)]
pub(crate) struct RowCopier {
    is_mid_line: bool,
}

impl RowCopier {
    pub(crate) fn write(&mut self, row: &[u8], output: &mut Output) -> io::Result<()> {
        if self.is_mid_line {
            writeln!(output)?;
        }
        self.is_mid_line = !row.ends_with(b"\n") && !row.ends_with(b"\r");
        output.write_all(row)
    }
}
