//! What every example shares: arguments, inputs, messages and exit codes.

#![allow(dead_code, reason = "no example needs all of it")]

mod progress;

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use nextup_io::{Encoding, Error, Escaped, Warning};

pub(crate) use progress::{Counted, show_progress};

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
            usage.to_string().lines().for_each(tell);
            return ExitCode::from(2);
        }
    };
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let result = answer(arguments, &mut output).and_then(|()| Ok(output.flush()?));
    let Err(error) = result else { return ExitCode::SUCCESS };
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
    let cause = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(kgram_model::Error::Io(cause)), _) | (_, Some(Error::Io(cause))) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// The option that settles an error.
fn hint(error: &anyhow::Error) -> &'static str {
    match error.downcast_ref() {
        Some(Error::Encoding { .. }) => "; name its encoding, such as --encoding latin1",
        Some(Error::AmbiguousDecimal { .. }) => {
            "; name the decimal mark with --decimal . or --decimal ,"
        }
        Some(Error::AmbiguousFormat { .. }) => {
            "; mend the line, choose columns with --text and --weight, or name the form with --format (`--format lines` takes each line whole)"
        }
        Some(Error::MissingColumn { .. }) if env!("CARGO_CRATE_NAME") == "schedule" => {
            "; choose the columns, by heading or number, with --name and --weight"
        }
        Some(Error::MissingColumn { .. }) => {
            "; choose the columns, by heading or number, with --text and --weight"
        }
        Some(Error::OtherKind { expected: "a list or a table", .. }) => {
            "; to read it all the same, name a --format"
        }
        _ => "",
    }
}

/// Writes a line to standard error.
pub(crate) fn tell(message: impl Display) {
    progress::suspend(|| _ = writeln!(io::stderr(), "{}", Escaped(&message.to_string())));
}

pub(crate) fn warn(path: &Path, warnings: impl IntoIterator<Item = impl Display>) {
    warnings
        .into_iter()
        .for_each(|warning| tell(format_args!("warning: {}: {warning}", name(path))));
}

/// As [`warn`], and names the option that settles each.
pub(crate) fn warn_of_table(path: &Path, warnings: &[Warning]) {
    let with_option = |warning: &Warning| match warning.setting {
        Some(option) => format!("{warning}; --{option} settles it"),
        None => warning.to_string(),
    };
    warn(path, warnings.iter().map(with_option));
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == "-"
}

pub(crate) fn name(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

/// Lends `read` the bytes of a file, or of standard input for `-`, and names the file in errors.
pub(crate) fn read_bytes<T>(
    path: &Path,
    read: impl FnOnce(&mut dyn Read) -> Result<T>,
) -> Result<T> {
    let open_and_read = || {
        let mut reader: Box<dyn Read> = if is_standard_stream(path) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        read(&mut Counted(&mut reader))
    };
    open_and_read().with_context(|| name(path))
}

/// Fails at once if `-o` cannot be written. Returns whether writing it replaces anything.
pub(crate) fn check_output(path: &Path) -> Result<bool> {
    if is_standard_stream(path) {
        return Ok(false);
    }
    nextup_io::check_writable(path).with_context(|| name(path))?;
    Ok(path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0))
}

/// How to read text.
#[derive(clap::Args)]
pub(crate) struct Text {
    /// The input's encoding, if not UTF-8 or UTF-16: latin1, windows-1251, gbk, shift_jis, ...
    #[arg(long, global = true)]
    encoding: Option<Encoding>,
}

impl Text {
    pub(crate) fn encoding(&self) -> Option<Encoding> {
        self.encoding
    }

    /// As [`read_bytes`], unpacked and in UTF-8.
    pub(crate) fn read<T>(
        &self,
        path: &Path,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        read_bytes(path, |bytes| read(&mut nextup_io::decode(bytes, self.encoding)?))
    }
}

/// Parses a rank, position or turn that counts from 1, to one that counts from 0.
pub(crate) fn from_one(text: &str) -> Result<u64, String> {
    let number = text.parse().ok().and_then(|number: u64| number.checked_sub(1));
    number.ok_or_else(|| format!("expected a whole number from 1 to {}", u64::MAX))
}
