//! What every example shares: arguments, inputs, messages and exit codes.
//!
//! Answers go to standard output, and all else to standard error. The exit code is 0 for an answer,
//! 1 for a fair question that has none, and 2 for an error.

#![allow(dead_code, reason = "no example needs all of it")]

pub(crate) mod budget;
pub(crate) mod corpus;
pub(crate) mod dictionary;
pub(crate) mod in_use;
pub(crate) mod model;
mod output;
mod progress;
pub(crate) mod terminal;

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use nextup_io::{Encoding, Error, Escaped, Setting, Watch};

pub(crate) use output::Output;
use progress::Counted;
pub(crate) use progress::show_progress;

const EXIT_NO_ANSWER: u8 = 1;
const EXIT_ERROR: u8 = 2;

/// The reason why a fair question has no answer.
#[derive(Debug)]
pub(crate) struct NoAnswer(pub(crate) String);

impl Display for NoAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for NoAnswer {}

/// Parses the arguments, runs `answer` with standard output, and makes an exit code of its result.
pub(crate) fn run<A: clap::Parser>(answer: impl FnOnce(A, &mut Output) -> Result<()>) -> ExitCode {
    let arguments = match A::try_parse() {
        Ok(arguments) => arguments,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(usage) => {
            // The message quotes the arguments, so it is escaped like any other.
            for line in usage.to_string().lines() {
                tell(line);
            }
            return ExitCode::from(EXIT_ERROR);
        }
    };

    let mut output = output::open();
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| -> Result<()> {
        answer(arguments, &mut output)?;
        output.flush()?;
        Ok(())
    }));
    let failed_write = output::abandon(output);

    // If the file in use has changed, that explains any outcome, and puts a success in doubt.
    if let Err(change) = in_use::check() {
        return report(&change);
    }
    if let Some(failure) = failed_write {
        return report(&anyhow::Error::from(failure).context("standard output"));
    }
    match outcome {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => report(&error),
        Err(panic) => panic::resume_unwind(panic),
    }
}

/// Tells why a command gave no answer, and returns its exit code.
fn report(error: &anyhow::Error) -> ExitCode {
    // A reader such as `head` closes the pipe once it has enough, which is nobody's fault.
    if is_closed_pipe(error) {
        return ExitCode::SUCCESS;
    }
    if error.is::<NoAnswer>() {
        tell(error);
        return ExitCode::from(EXIT_NO_ANSWER);
    }
    tell(format_args!("error: {error:#}{}", hint(error)));
    ExitCode::from(EXIT_ERROR)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    // The libraries wrap a failed write in errors of their own.
    let cause = match error.downcast_ref::<Error>() {
        Some(Error::Io(cause) | Error::Model(kgram_model::Error::Io(cause))) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Returns the ways to settle an error, to be put after it. It is empty if no option would help.
fn hint(error: &anyhow::Error) -> String {
    let Some(error) = error.downcast_ref::<Error>() else {
        return String::new();
    };
    let settings = error.settings().iter().copied();
    let ways: Vec<&str> = settings.filter_map(way_to_use).collect();
    if ways.is_empty() {
        return String::new();
    }
    format!("; {}", ways.join(", or "))
}

/// Returns how to give this setting on the command line, or `None` if no option gives it.
fn way_to_use(setting: Setting) -> Option<&'static str> {
    let way = match setting {
        Setting::Encoding => "name its encoding with --encoding (latin1, gbk, utf-16le, ...)",
        Setting::Field => "name the field or column of the text with --field",
        Setting::Plain => "read it as plain text with --plain",
        Setting::SkipBad => "pass over such rows with --skip-bad",
        Setting::Split => "name the split with --split words or --split whitespace",
        Setting::Lines => "train with --lines",
        Setting::Documents => "take each document for one sentence with --documents",
        Setting::Format => "name the form with --format (`lines` takes each line whole)",
        Setting::Text => "choose the column of texts with --text",
        Setting::Name => "choose the column of names with --name",
        Setting::Weight => {
            "choose the column of weights with --weight (a heading, a number or `none`)"
        }
        Setting::Rank => "choose the column of ranks with --rank",
        Setting::Decimal => "name the decimal mark with --decimal . or --decimal ,",
        Setting::Separator => "name what stands between them with --separator",
        Setting::Vocabulary => "name the file with --vocabulary",
        Setting::Memory => "allow more with --memory",
        Setting::IndexLines => "take each line for a document with --lines",
        Setting::Form => "write a form that keeps to the budget, with --compact or --arpa",
        Setting::Pieces => "once it is, say so with --split whitespace",
        _ => return None,
    };
    Some(way)
}

/// Writes a line to standard error, with its control characters escaped.
pub(crate) fn tell(message: impl Display) {
    let message = message.to_string();
    progress::suspend(|| {
        // If standard error cannot be written, there is nowhere left to say so.
        _ = writeln!(io::stderr(), "{}", Escaped(&message));
    });
}

/// Tells what was done with a file on the way to the result.
pub(crate) fn note(path: &Path, notes: impl IntoIterator<Item = impl Display>) {
    for note in notes {
        tell(format_args!("note: {}: {note}", name(path)));
    }
}

/// Returns whether `path` is `-`, which stands for standard input or standard output.
pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == "-"
}

/// Returns what a message calls this input.
pub(crate) fn name(path: &Path) -> String {
    if is_standard_stream(path) {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// Opens a file, or standard input for `-`. Reading a file fails if it is written over meanwhile.
fn open(path: &Path) -> io::Result<impl Read + use<>> {
    let reader: Box<dyn Read> = if is_standard_stream(path) {
        Box::new(io::stdin())
    } else if path.is_file() {
        Box::new(Watch::open(path)?.allowing_appends())
    } else {
        // The size and time of a pipe or a device tell nothing.
        Box::new(File::open(path)?)
    };
    Ok(Counted(reader))
}

/// Lends `read` the bytes of a file, and names the file in errors.
pub(crate) fn read_bytes<T>(
    path: &Path,
    read: impl FnOnce(&mut dyn Read) -> Result<T>,
) -> Result<T> {
    let mut reader = open(path).with_context(|| name(path))?;
    read(&mut reader).with_context(|| name(path))
}

/// Fails if the file that `-o` names cannot be written, so that no long work is done in vain.
///
/// Returns the first bytes of what writing would replace, which show its kind. Returns `None` if
/// nothing would be lost.
pub(crate) fn check_output(path: &Path) -> Result<Option<Vec<u8>>> {
    if is_standard_stream(path) {
        return Ok(None);
    }
    nextup_io::start_of_replaced(path).with_context(|| name(path))
}

/// How to read text.
#[derive(clap::Args, Default)]
pub(crate) struct Text {
    /// The input's encoding, if it has no byte-order mark and is not UTF-8: latin1, windows-1251,
    /// gbk, shift_jis, ...
    #[arg(long, global = true)]
    encoding: Option<Encoding>,
}

impl Text {
    pub(crate) fn encoding(&self) -> Option<Encoding> {
        self.encoding
    }

    /// Opens a file, unpacked and in UTF-8.
    pub(crate) fn open(&self, path: &Path) -> Result<impl Read + use<>, Error> {
        nextup_io::decode(open(path)?, self.encoding)
    }

    /// Lends `read` the text of a file, unpacked and in UTF-8, and names the file in errors.
    pub(crate) fn read<T>(
        &self,
        path: &Path,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        read_bytes(path, |bytes| {
            let mut text = nextup_io::decode(bytes, self.encoding)?;
            read(&mut text)
        })
    }
}

/// Parses a rank, position or turn that counts from 1, to one that counts from 0.
pub(crate) fn from_one(text: &str) -> Result<u64, String> {
    match text.parse::<u64>() {
        Ok(number @ 1..) => Ok(number - 1),
        _ => Err(format!("expected a whole number from 1 to {}", u64::MAX)),
    }
}
