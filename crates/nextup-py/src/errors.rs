//! The libraries' errors as Python's exceptions, and their notes as its warnings.

use std::ffi::CString;
use std::fmt::Display;
use std::io;
use std::path::Path;

use nextup_io::{Error, Setting};
use pyo3::exceptions::{PyMemoryError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;

    /// Puts the name of the file before the message.
    fn or_raise_in(self, path: &Path) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception("", &error.into()))
    }

    fn or_raise_in(self, path: &Path) -> PyResult<T> {
        self.map_err(|error| exception(&format!("{}: ", path.display()), &error.into()))
    }
}

pub(crate) fn value_error(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

fn exception(opening: &str, error: &Error) -> PyErr {
    let mut message = format!("{opening}{error}");
    let arguments: Vec<&str> = error.settings().iter().filter_map(argument_for).collect();
    if !arguments.is_empty() {
        message += &format!("; see the argument `{}`", arguments.join("` or `"));
    }
    if is_out_of_memory(error) {
        return PyMemoryError::new_err(message);
    }
    let Some(cause) = io_cause(error) else {
        return value_error(message);
    };
    // This chooses the subclass of `OSError`, or `MemoryError`.
    let exception = PyErr::from(io::Error::new(cause.kind(), message));
    // Windows has other numbers than those of `errno`.
    if cfg!(unix)
        && let Some(number) = cause.raw_os_error()
    {
        set_errno(&exception, number);
    }
    exception
}

fn set_errno(exception: &PyErr, number: i32) {
    Python::attach(|py| {
        // Without the number, the exception is still the right one.
        _ = exception.value(py).setattr("errno", number);
    });
}

fn io_cause(error: &Error) -> Option<&io::Error> {
    match error {
        Error::InFile { cause, .. } => io_cause(cause),
        Error::Io(cause) | Error::Model(kgram_model::Error::Io(cause)) => Some(cause),
        _ => None,
    }
}

fn is_out_of_memory(error: &Error) -> bool {
    match error {
        Error::InFile { cause, .. } => is_out_of_memory(cause),
        Error::Model(kgram_model::Error::OutOfMemory { .. })
        | Error::Ranker(prefix_ranker::Error::OutOfMemory { .. }) => true,
        _ => false,
    }
}

fn argument_for(setting: &Setting) -> Option<&'static str> {
    Some(match setting {
        Setting::Encoding => "encoding",
        Setting::Field => "field",
        Setting::Plain => "plain",
        Setting::SkipBad => "skip_bad",
        Setting::Split | Setting::Pieces => "split",
        Setting::Lines | Setting::IndexLines => "lines",
        Setting::Documents => "documents",
        Setting::Format => "format",
        Setting::Text => "text_column",
        Setting::Weight => "weight_column",
        Setting::Rank => "rank_column",
        Setting::Decimal => "decimal_mark",
        Setting::Separator => "separator",
        Setting::Vocabulary => "vocabulary",
        Setting::Memory => "memory",
        Setting::Form => "compact",
        _ => return None,
    })
}

/// Fails if warnings are set to be errors.
pub(crate) fn warn(py: Python, notes: impl IntoIterator<Item = impl Display>) -> PyResult<()> {
    for note in notes {
        let message = CString::new(note.to_string().replace('\0', "\\0"))?;
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1)?;
    }
    Ok(())
}

/// As [`warn`], for the notes about one file.
pub(crate) fn warn_of(
    py: Python,
    path: &Path,
    notes: impl IntoIterator<Item = impl Display>,
) -> PyResult<()> {
    warn(
        py,
        notes
            .into_iter()
            .map(|note| format!("{}: {note}", path.display())),
    )
}
