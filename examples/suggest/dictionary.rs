//! Makes a ranker of DICT, which is a text or an index. Its note says how the text was read.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use nextup_io::dictionary::{self, Dictionary, Format, Options};
use nextup_io::write_atomically;
use prefix_ranker::{Builder, Error, Ranker};

use crate::arguments::Reading;
use crate::cli::{self, Output};

pub(crate) fn open(path: &Path, reading: &Reading, builder: Builder) -> Result<Ranker> {
    let builder = if reading.words { builder.words() } else { builder };
    cli::read_bytes(path, |input| {
        let mut start = start_of(input)?;
        if !is_index(&start) {
            let text = nextup_io::decode(start.chain(input), reading.text.encoding())?;
            return read_text(
                path,
                text,
                reading,
                if reading.exact { builder } else { builder.fold_loosely() },
            );
        }
        let ranker = if !cli::is_standard_stream(path) && path.is_file() {
            // SAFETY: Our commands replace an index by renaming, and the manual asks the same of users.
            #[allow(unsafe_code)]
            let bytes = unsafe { nextup_io::map(path) }?;
            builder.open(bytes)?
        } else {
            input.read_to_end(&mut start)?;
            builder.open(start)?
        };
        ensure!(
            !(reading.exact && ranker.folds()),
            "--exact contradicts the index, which folds case and accents"
        );
        for (option, given) in settings(reading, reading.format) {
            match setting(&ranker, option) {
                Some(stored) if stored.to_lowercase() == given.to_lowercase() => {}
                Some(stored) => bail!(
                    "--{option} {given} contradicts the index, which was read with --{option} {stored}"
                ),
                None => bail!("--{option} contradicts the index, which was read without it"),
            }
        }
        Ok(ranker)
    })
}

fn read_text(path: &Path, text: impl Read, reading: &Reading, builder: Builder) -> Result<Ranker> {
    type Choose = fn(Options, String) -> Options;
    let columns: [(_, Choose); 7] = [
        (&reading.text_column, Options::text_column),
        (&reading.weight, Options::weight_column),
        (&reading.rank_column, Options::rank_column),
        (&reading.key_column, Options::key_column),
        (&reading.id, Options::id_column),
        (&reading.aliases, Options::aliases_column),
        (&reading.tags, Options::tags_column),
    ];
    let options = Options::new().format(reading.format).decimal_mark(reading.decimal);
    let options = columns.into_iter().fold(options, |options, (column, choose)| {
        column.clone().into_iter().fold(options, choose)
    });
    let mut dictionary = dictionary::read(text, &options)?;
    if let Some(file) = vocabulary(path, &dictionary, reading)? {
        cli::read_bytes(&file, |bytes| {
            Ok(dictionary.apply_vocabulary(nextup_io::decode(bytes, None)?)?)
        })?;
    }
    cli::warn_of_table(path, dictionary.warnings());

    let first = dictionary.entries().next().map(|first| {
        let key = if first.key == first.text {
            String::new()
        } else {
            format!(", typed `{}`", first.key)
        };
        ("first", format!("`{}`{key}, of weight {}", first.text, first.weight))
    });
    let note = settings(reading, Some(dictionary.format()))
        .chain(first)
        .map(|(name, value)| format!("{name}\t{value}\n"));
    Ok(builder.build(dictionary.entries())?.with_note(String::from_iter(note)))
}

/// The file that a Rime dictionary takes weights from, if there is one.
fn vocabulary(path: &Path, dictionary: &Dictionary, reading: &Reading) -> Result<Option<PathBuf>> {
    ensure!(
        reading.vocabulary.is_none() || dictionary.format() == Format::Rime,
        "expected a Rime dictionary with --vocabulary, found another kind"
    );
    let name = dictionary.vocabulary_file();
    let beside = name.map(|name| path.with_file_name(name)).filter(|file| file.is_file());
    Ok(reading.vocabulary.clone().or(beside))
}

/// The options that were given, with their values.
fn settings(
    reading: &Reading,
    format: Option<Format>,
) -> impl Iterator<Item = (&'static str, String)> {
    let all = [
        ("format", format.map(|format| format.to_string())),
        ("decimal", reading.decimal.map(|mark| format!("{mark:?}"))),
        ("encoding", reading.text.encoding().map(|encoding| format!("{encoding:?}"))),
        ("text", reading.text_column.clone()),
        ("weight", reading.weight.clone()),
        ("rank", reading.rank_column.clone()),
        ("vocabulary", reading.vocabulary.as_deref().map(cli::name)),
        ("key-column", reading.key_column.clone()),
        ("id", reading.id.clone()),
        ("aliases", reading.aliases.clone()),
        ("tags", reading.tags.clone()),
    ];
    all.into_iter().filter_map(|(option, value)| Some((option, value?)))
}

pub(crate) fn setting<'a>(ranker: &'a Ranker, name: &str) -> Option<&'a str> {
    ranker.note().lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('\t'))
}

fn start_of(input: &mut dyn Read) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    input.take(8).read_to_end(&mut start)?;
    Ok(start)
}

fn is_index(start: &[u8]) -> bool {
    start.len() == 8 && Ranker::builder().open(start.to_vec()).err() != Some(Error::NotAnIndex)
}

/// A slip of the hand must not cost anyone their dictionary.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    let is_foreign = cli::check_output(path)? && !is_index(&cli::read_bytes(path, start_of)?);
    ensure!(
        !is_foreign,
        "{}: expected -o to name a new file or an index to replace, found some other file",
        path.display()
    );
    Ok(())
}

pub(crate) fn save_index(ranker: &Ranker, path: &Path, output: &mut Output) -> Result<()> {
    if cli::is_standard_stream(path) {
        ranker.write_to(output)?;
    } else {
        let save = || write_atomically(path, |file| ranker.write_to(file));
        cli::show_progress("saving", save).with_context(|| cli::name(path))?;
    }
    let [format, first] = ["format", "first"].map(|name| setting(ranker, name).unwrap_or("none"));
    cli::tell(format_args!(
        "read as {format}: {} entries, of which the first is {first}",
        ranker.len()
    ));
    Ok(())
}
