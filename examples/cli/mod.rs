//! What every example shares: arguments, inputs, messages and exit codes.

#![allow(dead_code, reason = "no example needs all of it")]

mod progress;

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use nextup_io::{Encoding, Error, Escaped, Setting};

use progress::Counted;
pub(crate) use progress::show_progress;

/// A fair question that has no answer.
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
            for line in usage.to_string().lines() {
                tell(line);
            }
            return ExitCode::from(2);
        }
    };
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let result = answer(arguments, &mut output).and_then(|()| Ok(output.flush()?));
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    drop(output.into_parts());
    if is_closed_pipe(&error) {
        ExitCode::SUCCESS
    } else if error.is::<NoAnswer>() {
        tell(error);
        ExitCode::from(1)
    } else {
        tell(format_args!("error: {error:#}{}", hint(&error)));
        ExitCode::from(2)
    }
}

pub(crate) type Output = BufWriter<io::StdoutLock<'static>>;

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(Error::Io(cause) | Error::Model(kgram_model::Error::Io(cause))) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Returns the ways to settle an error, to be put after it.
fn hint(error: &anyhow::Error) -> String {
    let settings = error
        .downcast_ref()
        .map(Error::settings)
        .unwrap_or_default();
    let ways: Vec<&str> = settings.iter().copied().filter_map(way_to_use).collect();
    if ways.is_empty() {
        String::new()
    } else {
        format!("; {}", ways.join(", or "))
    }
}

fn way_to_use(setting: Setting) -> Option<&'static str> {
    Some(match setting {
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
        _ => return None,
    })
}

/// Writes a line to standard error.
pub(crate) fn tell(message: impl Display) {
    progress::suspend(|| _ = writeln!(io::stderr(), "{}", Escaped(&message.to_string())));
}

/// Tells what was done with a file on the way to the result.
pub(crate) fn note(path: &Path, notes: impl IntoIterator<Item = impl Display>) {
    for note in notes {
        tell(format_args!("note: {}: {note}", name(path)));
    }
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == "-"
}

pub(crate) fn name(path: &Path) -> String {
    if is_standard_stream(path) {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// Opens a file, or standard input for `-`.
fn open(path: &Path) -> io::Result<impl Read + use<>> {
    let reader: Box<dyn Read> = if is_standard_stream(path) {
        Box::new(io::stdin())
    } else {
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

/// Returns the first bytes of a file, which show its kind.
pub(crate) fn start_of(path: &Path) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    read_bytes(path, |input| Ok(input.take(64).read_to_end(&mut start)?))?;
    Ok(start)
}

/// Fails at once if `-o` cannot be written. Returns whether writing it replaces anything.
pub(crate) fn check_output(path: &Path) -> Result<bool> {
    if is_standard_stream(path) {
        return Ok(false);
    }
    nextup_io::check_writable(path).with_context(|| name(path))?;
    Ok(path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() > 0))
}

/// How to read text.
#[derive(clap::Args)]
pub(crate) struct Text {
    /// The input's encoding, if it has no byte-order mark and is not UTF-8: latin1, windows-1251, gbk, shift_jis, ...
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

    /// As [`read_bytes`], unpacked and in UTF-8.
    pub(crate) fn read<T>(
        &self,
        path: &Path,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        read_bytes(path, |bytes| {
            read(&mut nextup_io::decode(bytes, self.encoding)?)
        })
    }
}

/// Parses a rank, position or turn that counts from 1, to one that counts from 0.
pub(crate) fn from_one(text: &str) -> Result<u64, String> {
    let number = text
        .parse()
        .ok()
        .and_then(|number: u64| number.checked_sub(1));
    number.ok_or_else(|| format!("expected a whole number from 1 to {}", u64::MAX))
}
