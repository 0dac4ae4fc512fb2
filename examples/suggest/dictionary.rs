//! Opens DICT, which is a text or an index, and saves an index.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use nextup_io::dictionary::Options;
use nextup_io::{Completer, Matching, write_atomically};
use prefix_ranker::Builder;

use crate::arguments::Reading;
use crate::cli::{self, Output};

pub(crate) fn open(path: &Path, reading: &Reading, builder: Builder) -> Result<Completer> {
    let options = options(reading);
    let matching = if reading.exact {
        Matching::Exact
    } else {
        Matching::Loose
    };
    let builder = if reading.words {
        builder.words()
    } else {
        builder
    };
    let (completer, notes) = if cli::is_standard_stream(path) {
        let options = options.folder(".");
        cli::read_bytes(path, |input| {
            Ok(Completer::read(input, &options, matching, builder)?)
        })?
    } else {
        // SAFETY: Our commands replace an index by renaming, and the manual asks the same of users.
        #[allow(unsafe_code)]
        let opened = unsafe { Completer::open(path, &options, matching, builder) };
        opened.with_context(|| cli::name(path))?
    };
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

/// A slip of the hand must not cost anyone their dictionary.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    let is_foreign = cli::check_output(path)? && !Completer::is_index(&cli::start_of(path)?);
    ensure!(
        !is_foreign,
        "{}: expected -o to name a new file or an index to replace, found some other file",
        path.display()
    );
    Ok(())
}

pub(crate) fn save_index(completer: &Completer, path: &Path, output: &mut Output) -> Result<()> {
    let ranker = completer.ranker();
    if cli::is_standard_stream(path) {
        ranker.write_to(output)?;
    } else {
        let save = || write_atomically(path, |file| ranker.write_to(file));
        cli::show_progress("saving", save).with_context(|| cli::name(path))?;
    }
    cli::tell(completer.summary());
    Ok(())
}
