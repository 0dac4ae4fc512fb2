//! What a model or an index is built from: files, or documents in memory.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use nextup_io::corpus::{Options, Split};
use nextup_io::{Encoding, Error, Warning, Watch};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arguments::{Object, Text, each, named};
use crate::errors::{OrRaise, value_error};
use crate::job::Job;

pub(crate) struct Corpus {
    contents: Contents,
    pub(crate) options: Options,
    pub(crate) encoding: Option<Encoding>,
}

enum Contents {
    Files(Vec<PathBuf>),
    /// Documents in memory are written as JSON Lines, so they are read just as a file of them is.
    Rows(Vec<u8>),
}

/// The keyword arguments that say how a corpus is read. All but `split` are only for files.
pub(crate) struct Reading<'a> {
    pub(crate) split: Option<&'a str>,
    pub(crate) field: Option<&'a str>,
    pub(crate) plain: bool,
    pub(crate) skip_bad: bool,
    pub(crate) encoding: Option<&'a str>,
}

impl Reading<'_> {
    fn is_of_files(&self) -> bool {
        self.field.is_some() || self.plain || self.skip_bad || self.encoding.is_some()
    }
}

impl Corpus {
    pub(crate) fn new(
        documents: Option<&Object>,
        files: Option<&Object>,
        reading: Reading,
    ) -> PyResult<Self> {
        let options = Options::new().token_ids(true);
        let split = named(reading.split)?.unwrap_or_default();
        match (documents, files) {
            (Some(_), None) if reading.is_of_files() => Err(PyTypeError::new_err(
                "expected `field`, `plain`, `skip_bad` and `encoding` only with `files`",
            )),
            (Some(documents), None) => Ok(Self {
                contents: Contents::Rows(rows_of(documents, split)?),
                options: options.field(Some("text")),
                encoding: None,
            }),
            (None, Some(files)) => Ok(Self {
                contents: Contents::Files(paths(files)?),
                options: options
                    .field(reading.field)
                    .plain(reading.plain)
                    .skip_bad(reading.skip_bad),
                encoding: named(reading.encoding)?,
            }),
            _ => Err(PyTypeError::new_err(
                "expected either `documents` or `files`",
            )),
        }
    }

    /// Lends `read` the bytes of each file, and returns what it told of them.
    pub(crate) fn read(
        &self,
        job: &Job,
        mut read: impl FnMut(&mut dyn Read) -> Result<Option<Warning>, Error>,
    ) -> PyResult<Vec<String>> {
        let paths = match &self.contents {
            Contents::Files(paths) => paths,
            Contents::Rows(rows) => {
                read(&mut job.guard(&rows[..])).or_raise()?;
                return Ok(Vec::new());
            }
        };
        let mut notes = Vec::new();
        for path in paths {
            let note = read(&mut job.guard(open(path)?)).or_raise_in(path)?;
            notes.extend(note.map(|note| format!("{}: {note}", path.display())));
        }
        Ok(notes)
    }

    /// As [`Self::read`], unpacked and in UTF-8.
    pub(crate) fn read_text(
        &self,
        job: &Job,
        mut read: impl FnMut(&mut dyn Read) -> Result<Option<Warning>, Error>,
    ) -> PyResult<Vec<String>> {
        self.read(job, |bytes| {
            read(&mut nextup_io::decode(bytes, self.encoding)?)
        })
    }
}

/// Reading a regular file fails if it is written over meanwhile.
pub(crate) fn open(path: &Path) -> PyResult<Box<dyn Read>> {
    if path.is_file() {
        return Ok(Box::new(
            Watch::open(path).or_raise_in(path)?.allowing_appends(),
        ));
    }
    Ok(Box::new(File::open(path).or_raise_in(path)?))
}

/// Takes one path, or several. None is a slip, as of a pattern that nothing fits.
pub(crate) fn paths(files: &Object) -> PyResult<Vec<PathBuf>> {
    let paths = match files.extract() {
        Ok(path) => vec![path],
        Err(_) => each(files, |path| path.extract())?,
    };
    if paths.is_empty() {
        return Err(value_error("expected a file, found none"));
    }
    Ok(paths)
}

fn rows_of(documents: &Object, split: Split) -> PyResult<Vec<u8>> {
    let mut rows = Vec::new();
    each(documents, |document| {
        document.py().check_signals()?;
        let value = match Text::of(document)? {
            Text::Ids(ids) if !ids.is_empty() => serde_json::Value::from(ids),
            text => serde_json::Value::from(text.joined(|word| split.split(word))?),
        };
        Ok(writeln!(rows, r#"{{"text": {value}}}"#)?)
    })?;
    if rows.is_empty() {
        return Err(value_error("expected a document, found none"));
    }
    Ok(rows)
}
