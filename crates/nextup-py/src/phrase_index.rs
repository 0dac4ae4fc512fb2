//! `PhraseIndex`: phrases of any length, in a folder of shards.

use std::path::PathBuf;

use nextup_io::phrases::{Index, Options, Writer};
use nextup_io::{DEFAULT_MEMORY, Error};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arguments::{Object, Text, each, integer_array, named};
use crate::corpus::{self, Corpus, Reading};
use crate::errors::{OrRaise, value_error, warn};
use crate::files::{Origin, check_text_output};
use crate::job;
use crate::results::{Array, Reduced, array, record, reduced};

/// A suffix array over the words or the token ids of a corpus. `len` is its number of documents, and
/// `in` asks whether it has a phrase.
///
/// A phrase is a string, which is split as the corpus was, or else a list of words or of token ids.
#[pyclass(frozen, module = "nextup")]
pub(crate) struct PhraseIndex {
    index: Index,
    origin: Origin,
}

#[pymethods]
impl PhraseIndex {
    /// Opens the index in a folder. Its shards are mapped, so processes share them. Change it only by
    /// `build` or the command `phrases`.
    #[staticmethod]
    fn open(py: Python, folder: PathBuf) -> PyResult<Self> {
        // SAFETY: The docstring asks of the caller what the maps need.
        #[allow(unsafe_code)]
        let index = py.detach(|| unsafe { Index::open(&folder) });
        let index = index.or_raise_in(&folder)?;
        let origin = Origin::of_stored(&folder, index.shard_paths())?;
        Ok(Self { index, origin })
    }

    /// Indexes `documents`, or those in `files` as `phrases index` does, within a budget of `memory`
    /// bytes, and opens the result. It replaces the index in the folder, unless it is to `append` to it.
    ///
    /// With `lines`, each line of a plain file is a document. `id` is the field that names a document.
    #[staticmethod]
    #[pyo3(signature = (folder, documents=None, *, files=None, split=None, lines=false, id=None, append=false, memory=None, field=None, plain=false, skip_bad=false, encoding=None))]
    fn build(
        py: Python,
        folder: PathBuf,
        documents: Option<&Object>,
        files: Option<&Object>,
        split: Option<&str>,
        lines: bool,
        id: Option<&str>,
        append: bool,
        memory: Option<usize>,
        field: Option<&str>,
        plain: bool,
        skip_bad: bool,
        encoding: Option<&str>,
    ) -> PyResult<Self> {
        if id.is_some() && documents.is_some() {
            return Err(PyTypeError::new_err("expected `id` only with `files`"));
        }
        let corpus = Corpus::new(
            documents,
            files,
            Reading {
                split,
                field,
                plain,
                skip_bad,
                encoding,
            },
        )?;
        let options = Options::new()
            .split(named(split)?)
            .lines(lines)
            .corpus(corpus.options.clone())
            .id(id)
            .encoding(corpus.encoding)
            .memory(memory.unwrap_or(DEFAULT_MEMORY));
        let path = folder.clone();
        let notes = job::run(py, move |job| {
            let writer = if append {
                // SAFETY: As in `open`.
                #[allow(unsafe_code)]
                unsafe {
                    Writer::append(&path, &options)
                }
            } else {
                Writer::create(&path, &options)
            };
            let mut writer = writer.or_raise_in(&path)?;
            let notes = corpus.read(job, |file| writer.read(file))?;
            writer.commit_if(|| Ok(job.check()?)).or_raise_in(&path)?;
            Ok(notes)
        })?;
        warn(py, notes)?;
        Self::open(py, folder)
    }

    /// The number of tokens in all its documents.
    #[getter]
    fn token_count(&self) -> u64 {
        self.index.sizes().tokens
    }

    /// The name of the rule by which it splits a string, or None if it is of token ids.
    #[getter]
    fn split(&self) -> Option<String> {
        self.index.split().map(|split| split.to_string())
    }

    /// Returns how often a phrase occurs.
    fn count(&self, phrase: &Object) -> PyResult<u64> {
        let tokens = self.tokens(&Text::of(phrase)?);
        Ok(self.index.count_each(&borrowed(&[tokens])).or_raise()?[0])
    }

    /// Returns the count of each phrase of a list, or of each row of a 2-D array of ids.
    fn count_each<'py>(&self, phrases: &Object<'py>) -> PyResult<Array<'py, u64>> {
        let py = phrases.py();
        if let Some(index) = self.index.ids()
            && let Some(ids) = integer_array::<u32>(phrases, 2)?
            && !ids.is_empty()
        {
            let rows: Vec<&[u32]> = ids.chunks(ids.len() / phrases.len()?).collect();
            return Ok(array(py, py.detach(|| index.count_each(&rows))));
        }
        Ok(array(py, self.ask_each(phrases, Index::count_each)?))
    }

    /// Returns what follows the longest end of a prompt that anything follows.
    #[pyo3(signature = (prompt, most=10))]
    fn next<'py>(&self, prompt: &Object<'py>, most: usize) -> PyResult<Object<'py>> {
        let py = prompt.py();
        let prompt = Text::of(prompt)?.joined(|word| self.index.tokens_of(word))?;
        let next = py.detach(|| self.index.next(&prompt, most)).or_raise()?;
        let mut followers = Vec::new();
        for (token, count) in next.tokens {
            followers.push((self.token(py, &token)?, count));
        }
        record(py, "Followers", (followers, next.ending_len, next.ends))
    }

    /// Returns the first places of a phrase, each with up to `around` tokens on either side.
    #[pyo3(signature = (phrase, most=10, *, around=5))]
    fn find<'py>(
        &self,
        phrase: &Object<'py>,
        most: usize,
        around: usize,
    ) -> PyResult<Vec<Object<'py>>> {
        let py = phrase.py();
        let phrase = Text::of(phrase)?.joined(|word| self.index.tokens_of(word))?;
        let mut places = Vec::new();
        for place in py
            .detach(|| self.index.find(&phrase, most, around))
            .or_raise()?
        {
            let tokens = place.tokens.iter().map(|token| self.token(py, token));
            let tokens = tokens.collect::<PyResult<Vec<_>>>()?;
            places.push(record(
                py,
                "Place",
                (place.document, place.position, tokens),
            )?);
        }
        Ok(places)
    }

    /// Returns how much of each text lies in phrases of at least `least_len` tokens that it has.
    #[pyo3(signature = (texts, least_len=13))]
    fn match_each<'py>(&self, texts: &Object<'py>, least_len: usize) -> PyResult<Object<'py>> {
        let py = texts.py();
        let rows = self.ask_each(texts, |index, texts| index.match_each(texts, least_len))?;
        let longest = array(py, rows.iter().map(|row| row.longest as i64));
        let covered = array(py, rows.iter().map(|row| row.covered as i64));
        let tokens = array(py, rows.iter().map(|row| row.tokens as i64));
        let documents: Vec<_> = rows.into_iter().map(|row| row.document).collect();
        record(py, "Matches", (longest, covered, tokens, documents))
    }

    /// Returns the stretches that lie in windows of `window_len` tokens that occurred before, in order.
    #[pyo3(signature = (window_len, *, memory=None))]
    fn repeats<'py>(
        &self,
        py: Python<'py>,
        window_len: usize,
        memory: Option<usize>,
    ) -> PyResult<Vec<Object<'py>>> {
        let index = self.index.clone();
        let stretches = job::run(py, move |job| {
            index.check().or_raise()?;
            let mut stretches = Vec::new();
            for stretch in index
                .repeats(window_len, memory.unwrap_or(DEFAULT_MEMORY))
                .or_raise()?
            {
                job.check()?;
                stretches.push(stretch.or_raise()?);
            }
            Ok(stretches)
        })?;
        let mut records = Vec::new();
        for stretch in stretches {
            let fields = (
                stretch.document,
                stretch.number,
                stretch.positions.start,
                stretch.positions.end,
            );
            records.push(record(py, "Repeat", fields)?);
        }
        Ok(records)
    }

    /// Writes the files that were indexed, in their order, to one `output` without those repeats, as
    /// `phrases dedup` does. Returns how much that cut.
    #[pyo3(signature = (window_len, files, output, *, memory=None))]
    fn deduplicate<'py>(
        &self,
        window_len: usize,
        files: &Object<'py>,
        output: PathBuf,
        memory: Option<usize>,
    ) -> PyResult<Object<'py>> {
        let py = files.py();
        let index = self.index.clone();
        let paths = corpus::paths(files)?;
        check_text_output(&output, &paths)?;
        let (totals, notes) = job::run(py, move |job| {
            index.check().or_raise()?;
            let budget = memory.unwrap_or(DEFAULT_MEMORY);
            let mut deduplicator = index.deduplicator(window_len, budget).or_raise()?;
            let mut outcome = None;
            nextup_io::write_atomically(&output, |writer| {
                let mut notes = Vec::new();
                for path in &paths {
                    let note = deduplicator.read(job.guard(corpus::open(path)?), &mut *writer);
                    notes.extend(note.or_raise_in(path)?);
                }
                outcome = Some((deduplicator.finish().or_raise()?, notes));
                PyResult::Ok(job.check()?)
            })?;
            outcome.ok_or_else(|| value_error("nothing was written"))
        })?;
        warn(py, notes)?;
        record(
            py,
            "Totals",
            (totals.tokens, totals.cut_tokens, totals.dropped_documents),
        )
    }

    fn __len__(&self) -> usize {
        self.index.sizes().documents as usize
    }

    fn __contains__(&self, phrase: &Object) -> PyResult<bool> {
        Ok(self.count(phrase)? > 0)
    }

    fn __repr__(&self) -> String {
        format!(
            "<PhraseIndex documents={} tokens={}>",
            self.__len__(),
            self.token_count()
        )
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        reduced(this, "_reopen", (&this.get().origin,))
    }

    #[staticmethod]
    fn _reopen(py: Python, origin: Origin) -> PyResult<Self> {
        let index = Self::open(py, origin.path.clone())?;
        origin.check_unchanged(Some(&index.origin))?;
        Ok(index)
    }
}

impl PhraseIndex {
    fn tokens(&self, text: &Text) -> Vec<String> {
        text.tokens_by(|text| self.index.tokens_of(text))
    }

    /// Returns a token as a number, if the index is of ids.
    fn token<'py>(&self, py: Python<'py>, token: &str) -> PyResult<Object<'py>> {
        Ok(match token.parse::<u32>() {
            Ok(id) if self.index.ids().is_some() => id.into_pyobject(py)?.into_any(),
            _ => token.into_pyobject(py)?.into_any(),
        })
    }

    /// Splits a batch and puts a question to it, without the interpreter's lock.
    fn ask_each<T: Send>(
        &self,
        batch: &Object,
        ask: impl FnOnce(&Index, &[Vec<&str>]) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let texts = each(batch, Text::of)?;
        let answer = batch.py().detach(|| {
            let tokens: Vec<Vec<String>> = texts.iter().map(|text| self.tokens(text)).collect();
            ask(&self.index, &borrowed(&tokens))
        });
        answer.or_raise()
    }
}

fn borrowed(texts: &[Vec<String>]) -> Vec<Vec<&str>> {
    texts
        .iter()
        .map(|tokens| tokens.iter().map(String::as_str).collect())
        .collect()
}
