//! Opens DICT, which is a text or an index, and names its learned file in errors.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use nextup_io::dictionary::{Format, Options};
use nextup_io::{Completer, DecimalMark, Matching};
use prefix_ranker::{Builder, Typos};

use crate::cli;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading DICT")]
pub(crate) struct Reading {
    /// The column of what is shown
    #[arg(long = "text", global = true, value_name = "COL")]
    pub(crate) text_column: Option<String>,
    /// The column of weights, or `none`
    #[arg(long, global = true, value_name = "COL")]
    pub(crate) weight: Option<String>,
    /// The column of ranks, of which the lowest is the best, in place of weights
    #[arg(
        long = "rank",
        global = true,
        value_name = "COL",
        conflicts_with = "weight"
    )]
    pub(crate) rank_column: Option<String>,
    /// The column of what is typed, if not the text
    #[arg(long, global = true, value_name = "COL")]
    pub(crate) key_column: Option<String>,
    /// The column of ids, which keep namesakes apart; `list` prints them
    #[arg(long, global = true, value_name = "COL")]
    pub(crate) id: Option<String>,
    /// The column of other keys
    #[arg(long, global = true, value_name = "COL")]
    pub(crate) aliases: Option<String>,
    /// The column of tags
    #[arg(long, global = true, value_name = "COL")]
    pub(crate) tags: Option<String>,
    /// What stands between aliases or tags [default: |]
    #[arg(long, global = true, value_name = "TEXT")]
    pub(crate) separator: Option<String>,
    /// Match at the start of any word, and several words in any order
    #[arg(long, global = true)]
    pub(crate) words: bool,
    /// Match case and accents exactly
    #[arg(long, global = true)]
    pub(crate) exact: bool,
    /// Its form, if that is not worked out right: lines, tab, comma, semicolon, space, uniq, jieba
    /// or rime
    #[arg(long, global = true)]
    pub(crate) format: Option<Format>,
    /// The weights that a Rime dictionary leaves out [default: essay.txt beside it]
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) vocabulary: Option<PathBuf>,
    /// The decimal mark, `.` or `,`, where the weights do not show it
    #[arg(long, global = true, value_name = "MARK")]
    pub(crate) decimal: Option<DecimalMark>,
    #[command(flatten)]
    pub(crate) text: cli::Text,
}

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

/// Parses the value of `--typos`.
pub(crate) fn typos(text: &str) -> Result<Typos, &'static str> {
    if text == "auto" {
        return Ok(Typos::Auto);
    }
    let typos = text.parse().ok().and_then(Typos::new);
    typos.ok_or("expected 0, 1 or 2, or auto")
}

/// Puts the learned file's name before an error, and keeps only its message. The error itself would
/// be given a hint such as `--encoding`, but those options apply to the dictionary alone.
pub(crate) fn in_learned_file(path: &Path, error: nextup_io::Error) -> anyhow::Error {
    anyhow!("{}: {error}", cli::name(path))
}
