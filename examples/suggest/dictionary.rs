//! Opens DICT, which is a text or an index, and saves an index.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use nextup_io::dictionary::Options;
use nextup_io::{Completer, Matching, write_atomically};
use prefix_ranker::Builder;

use crate::arguments::Reading;
use crate::cli::{self, Output};

/// Opens DICT, and tells what had to be done to read it.
pub(crate) fn open(path: &Path, reading: &Reading, mut builder: Builder) -> Result<Completer> {
    let options = options(reading);
    let matching = if reading.exact {
        Matching::Exact
    } else {
        Matching::Loose
    };
    if reading.words {
        builder = builder.words();
    }

    let (completer, notes) = if cli::is_standard_stream(path) {
        // A Rime dictionary may name files beside it. For standard input, they are looked for here.
        let options = options.folder(".");
        cli::read_bytes(path, |input| {
            Ok(Completer::read(input, &options, matching, builder)?)
        })?
    } else {
        cli::in_use::watch(path)?;
        // SAFETY: Our commands replace an index by renaming, and the manual asks the same of users.
        #[allow(unsafe_code)]
        let opened = unsafe { Completer::open(path, &options, matching, builder) };
        opened.with_context(|| cli::name(path))?
    };
    if completer.is_mapped() {
        cli::in_use::check_in_background();
    } else {
        cli::in_use::release()?;
    }
    cli::note(path, notes);
    Ok(completer)
}

fn options(reading: &Reading) -> Options {
    let mut options = Options::new()
        .format(reading.format)
        .encoding(reading.text.encoding())
        .decimal_mark(reading.decimal);
    if let Some(column) = &reading.text_column {
        options = options.text_column(column);
    }
    if let Some(column) = &reading.weight {
        options = options.weight_column(column);
    }
    if let Some(column) = &reading.rank_column {
        options = options.rank_column(column);
    }
    if let Some(column) = &reading.key_column {
        options = options.key_column(column);
    }
    if let Some(column) = &reading.id {
        options = options.id_column(column);
    }
    if let Some(column) = &reading.aliases {
        options = options.aliases_column(column);
    }
    if let Some(column) = &reading.tags {
        options = options.tags_column(column);
    }
    if let Some(separator) = &reading.separator {
        options = options.separator(separator);
    }
    if let Some(file) = &reading.vocabulary {
        options = options.vocabulary(file);
    }
    options
}

/// Fails unless `path` is new or an index, so that a mistyped `-o` cannot replace a dictionary.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    let Some(start) = cli::check_output(path)? else {
        return Ok(());
    };
    ensure!(
        Completer::is_index(&start),
        "{}: expected -o to name a new file or an index to replace, found some other file",
        path.display()
    );
    Ok(())
}

/// Saves the index at `path`, or writes it to `output` if that is `-`. Then tells what is in it.
pub(crate) fn save_index(completer: &Completer, path: &Path, output: &mut Output) -> Result<()> {
    let ranker = completer.ranker();
    if cli::is_standard_stream(path) {
        ranker.write_to(&mut *output)?;
        output.flush()?;
    } else {
        cli::show_progress("saving", || {
            let saved = write_atomically(path, |file| {
                ranker.write_to(file)?;
                // What was copied from an index that has changed must not get a good checksum.
                cli::in_use::check()
            });
            saved.with_context(|| cli::name(path))
        })?;
    }
    cli::tell(completer.summary());
    Ok(())
}
