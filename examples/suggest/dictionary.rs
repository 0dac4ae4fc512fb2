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
    let matching = if reading.exact { Matching::Exact } else { Matching::Loose };
    let builder = if reading.words { builder.words() } else { builder };
    let (completer, notes) = if cli::is_standard_stream(path) {
        let options = options.folder(".");
        cli::read_bytes(path, |input| Ok(Completer::read(input, &options, matching, builder)?))?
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
    type Set = fn(Options, String) -> Options;
    let given: [(&Option<String>, Set); 8] = [
        (&reading.text_column, Options::text_column),
        (&reading.weight, Options::weight_column),
        (&reading.rank_column, Options::rank_column),
        (&reading.key_column, Options::key_column),
        (&reading.id, Options::id_column),
        (&reading.aliases, Options::aliases_column),
        (&reading.tags, Options::tags_column),
        (&reading.separator, Options::separator),
    ];
    let mut options = Options::new()
        .format(reading.format)
        .encoding(reading.text.encoding())
        .decimal_mark(reading.decimal);
    for (value, set) in given {
        if let Some(value) = value {
            options = set(options, value.clone());
        }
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
