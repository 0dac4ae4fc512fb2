//! `WordModel`: counts, and text that is generated from them.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use kgram_model::{Constraints, Continuation, Prompt};
use nextup_io::arpa;
use nextup_io::corpus::prose;
use nextup_io::models::{self, Counts, Kind, Trainer};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator, PyList};

use crate::arguments::{Object, Text, each, named, of_item};
use crate::corpus::{Corpus, Reading};
use crate::errors::{OrRaise, value_error, warn};
use crate::files::{Origin, check_replaceable};
use crate::job;
use crate::language_model::{LanguageModel, pruning};
use crate::results::{Array, Reduced, array, record, reduced};

/// Counts of every run of k + 1 words. `len`, `in` and iteration go by its distinct words.
///
/// A text is a string, which is split as the corpus was, or else a list of words or of token ids.
#[pyclass(frozen, module = "nextup")]
pub(crate) struct WordModel {
    counts: Counts,
    origin: Option<Origin>,
}

#[pymethods]
impl WordModel {
    /// Counts `documents`, or those in `files` as `ngram train` does. With `lines`, each line is one.
    #[staticmethod]
    #[pyo3(signature = (k, documents=None, *, files=None, split="words", lines=false, field=None, plain=false, skip_bad=false, encoding=None))]
    fn train(
        py: Python,
        k: usize,
        documents: Option<&Object>,
        files: Option<&Object>,
        split: &str,
        lines: bool,
        field: Option<&str>,
        plain: bool,
        skip_bad: bool,
        encoding: Option<&str>,
    ) -> PyResult<Self> {
        let mut trainer = Trainer::new(k, named(Some(split))?.unwrap_or_default()).or_raise()?;
        let corpus = Corpus::new(
            documents,
            files,
            Reading {
                split: Some(split),
                field,
                plain,
                skip_bad,
                encoding,
            },
        )?;
        let options = corpus.options.clone().join_lines(!lines);
        let (counts, notes) = job::run(py, move |job| {
            let notes = corpus.read_text(job, |text| trainer.read(text, &options))?;
            Ok((trainer.finish().or_raise()?, notes))
        })?;
        warn(py, notes)?;
        Ok(Self {
            counts,
            origin: None,
        })
    }

    /// Reads a stored model of counts.
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        job::run(py, move |job| {
            let model = models::Model::read(job.guard(crate::corpus::open(&path)?));
            Ok(Self {
                counts: model
                    .and_then(models::Model::into_counts)
                    .or_raise_in(&path)?,
                origin: Some(Origin::of_model(&path)?),
            })
        })
    }

    /// Stores it, all at once or not at all.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        check_replaceable(&path, "a model of counts", |start| {
            Kind::of(start) == Some(Kind::Counts)
        })?;
        let model = models::Model::Counts(self.counts.clone());
        job::run(py, move |job| job.save(&path, |file| model.write_to(file)))
    }

    /// Writes it as a table of counts.
    fn export(&self, py: Python, path: PathBuf) -> PyResult<()> {
        check_replaceable(&path, "an exported table", |start| {
            start.starts_with(b"# split:") && !arpa::is_arpa(start)
        })?;
        let model = models::Model::Counts(self.counts.clone());
        job::run(py, move |job| job.save(&path, |file| model.export(file)))
    }

    /// One less than the length of its runs.
    #[getter]
    fn k(&self) -> usize {
        self.counts.model().k()
    }

    /// The name of the rule by which it splits a string.
    #[getter]
    fn split(&self) -> String {
        self.counts.split().to_string()
    }

    /// The number of words that it was trained on.
    #[getter]
    fn total_tokens(&self) -> u64 {
        self.counts.model().total_tokens()
    }

    /// Returns how often a phrase of up to k + 1 words occurs.
    fn count(&self, phrase: &Object) -> PyResult<u64> {
        self.counts.model().count(self.words(phrase)?).or_raise()
    }

    /// Returns the count of each phrase.
    fn count_each<'py>(&self, phrases: &Object<'py>) -> PyResult<Array<'py, u64>> {
        let counts = self.ask_each(phrases, |model, phrases| model.count_each(phrases))?;
        Ok(array(phrases.py(), counts))
    }

    /// Returns the count of a sentence's rarest run, or its own if it is shorter.
    fn quality(&self, sentence: &Object) -> PyResult<u64> {
        Ok(self
            .counts
            .model()
            .quality(self.words(sentence)?)
            .or_raise()?
            .count)
    }

    /// Returns the quality of each sentence.
    fn quality_each<'py>(&self, sentences: &Object<'py>) -> PyResult<Array<'py, u64>> {
        let qualities =
            self.ask_each(sentences, |model, sentences| model.quality_each(sentences))?;
        Ok(array(
            sentences.py(),
            qualities.iter().map(|quality| quality.count),
        ))
    }

    /// Returns for each text an array that has, for each word, the length of the longest known phrase
    /// that begins there.
    fn overlap_each<'py>(&self, texts: &Object<'py>) -> PyResult<Vec<Array<'py, i64>>> {
        let overlaps = self.ask_each(texts, |model, texts| Ok(model.overlap_each(texts)))?;
        let as_array = |lens: Vec<usize>| array(texts.py(), lens.into_iter().map(|len| len as i64));
        Ok(overlaps.into_iter().map(as_array).collect())
    }

    /// Returns the most frequent phrases of a length, each with its count.
    #[pyo3(signature = (length, most=10))]
    fn most_frequent(
        &self,
        py: Python,
        length: usize,
        most: usize,
    ) -> PyResult<Vec<(Vec<&str>, u64)>> {
        py.detach(|| self.counts.model().most_frequent(length, most))
            .or_raise()
    }

    /// Returns the words that followed the last k of a prompt, each with its count, the most frequent
    /// first. With `start`, the prompt begins a document.
    #[pyo3(signature = (prompt, *, start=false))]
    fn followers(&self, prompt: &Object, start: bool) -> PyResult<Vec<(&str, u64)>> {
        Ok(self
            .prompt(&self.words(prompt)?, start)
            .followers()
            .collect())
    }

    /// Returns the continuation of the highest quality, or None if none meets the constraints.
    ///
    /// `length` is a number of words, or the least and the most. With `start` the prompt begins a
    /// document, and with `finish` the text ends where one did. If nothing ever followed the prompt, its
    /// earlier words are dropped.
    #[pyo3(signature = (prompt, length, *, start=false, end_on=None, finish=false, include=Vec::new(), ban=Vec::new()))]
    fn best<'py>(
        &self,
        prompt: &Object<'py>,
        length: &Object,
        start: bool,
        end_on: Option<String>,
        finish: bool,
        include: Vec<String>,
        ban: Vec<String>,
    ) -> PyResult<Option<Object<'py>>> {
        let words = self.words(prompt)?;
        let wanted = self.wanted(length, end_on, finish, include, ban)?;
        let py = prompt.py();
        let best = py.detach(|| {
            self.prompt(&words, start)
                .back_off()
                .best(&wanted.constraints())
        });
        best.or_raise()?
            .map(|best| continuation(py, &words, &best))
            .transpose()
    }

    /// Returns `count` random continuations that meet the constraints of `best`, and have a quality of
    /// at least `floor`. The list is empty if there is none. A seed gives the same texts each time.
    #[pyo3(signature = (prompt, length, *, seed, count=1, temperature=1.0, floor=1, start=false, end_on=None, finish=false, include=Vec::new(), ban=Vec::new()))]
    fn samples<'py>(
        &self,
        prompt: &Object<'py>,
        length: &Object,
        seed: u64,
        count: usize,
        temperature: f64,
        floor: u64,
        start: bool,
        end_on: Option<String>,
        finish: bool,
        include: Vec<String>,
        ban: Vec<String>,
    ) -> PyResult<Vec<Object<'py>>> {
        let words = self.words(prompt)?;
        let wanted = self.wanted(length, end_on, finish, include, ban)?;
        let constraints = wanted.constraints().floor(floor);
        let py = prompt.py();
        let sampler = py.detach(|| self.prompt(&words, start).back_off().sampler(&constraints));
        let Some(sampler) = sampler.or_raise()? else {
            return Ok(Vec::new());
        };

        let sampler = sampler.with_temperature(temperature).or_raise()?;
        let mut samples = Vec::new();
        for sample in sampler.samples(seed).take(count) {
            py.check_signals()?;
            samples.push(continuation(py, &words, &sample)?);
        }
        Ok(samples)
    }

    /// Returns the model of both corpora.
    fn merge(&self, py: Python, other: &Self) -> PyResult<Self> {
        let ours = self.counts.clone();
        let theirs = other.counts.clone();
        let counts = job::run(py, move |_| ours.merge(theirs).or_raise())?;
        Ok(Self {
            counts,
            origin: None,
        })
    }

    /// Estimates a language model of order k + 1. `prune` and `vocabulary` are as in
    /// `LanguageModel.build`. Each document has to be one line, unless `documents` takes it for a sentence.
    #[pyo3(signature = (*, prune=Vec::new(), vocabulary=None, documents=false))]
    fn estimate(
        &self,
        py: Python,
        prune: Vec<u64>,
        vocabulary: Option<PathBuf>,
        documents: bool,
    ) -> PyResult<LanguageModel> {
        let pruning = pruning(&prune, vocabulary.as_deref())?;
        let mut counts = self.counts.clone();
        if documents {
            counts = counts.with_documents_as_sentences();
        }
        let estimated = job::run(py, move |_| counts.estimate(&pruning).or_raise())?;
        LanguageModel::of_estimate(py, estimated)
    }

    fn __len__(&self) -> usize {
        self.counts.model().tokens().len()
    }

    fn __contains__(&self, word: &str) -> bool {
        let words = self.counts.split().split(word);
        words.len() == 1
            && self
                .counts
                .model()
                .count(words)
                .is_ok_and(|count| count > 0)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.counts.model().tokens())?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!(
            "<WordModel k={} split='{}' words={}>",
            self.k(),
            self.split(),
            self.__len__()
        )
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        if let Some(origin) = &this.get().origin {
            return reduced(this, "_reopen", (origin,));
        }
        let mut bytes = Vec::new();
        this.get().counts.model().write_to(&mut bytes).or_raise()?;
        reduced(this, "_of_bytes", (PyBytes::new(this.py(), &bytes),))
    }

    #[staticmethod]
    fn _reopen(py: Python, origin: Origin) -> PyResult<Self> {
        let model = Self::open(py, origin.path.clone())?;
        origin.check_unchanged(model.origin.as_ref())?;
        Ok(model)
    }

    #[staticmethod]
    fn _of_bytes(bytes: &[u8]) -> PyResult<Self> {
        let counts = models::Model::read(bytes)
            .and_then(models::Model::into_counts)
            .or_raise()?;
        Ok(Self {
            counts,
            origin: None,
        })
    }
}

impl WordModel {
    fn words(&self, text: &Object) -> PyResult<Vec<String>> {
        Ok(Text::of(text)?.words(self.counts.split()))
    }

    /// Splits a batch and puts a question to it, without the interpreter's lock.
    fn ask_each<T: Send>(
        &self,
        batch: &Object,
        ask: impl Fn(&kgram_model::WordModel, &[Vec<String>]) -> Result<T, kgram_model::Error> + Sync,
    ) -> PyResult<T> {
        let py = batch.py();
        let model = self.counts.model();
        let texts = each(batch, Text::of)?;
        let split = self.counts.split();
        let words: Vec<_> = py.detach(|| texts.iter().map(|text| text.words(split)).collect());
        let error = match py.detach(|| ask(model, &words)) {
            Ok(answer) => return Ok(answer),
            Err(error) => error,
        };

        // The library does not say which item was bad, so each is asked about alone.
        let is_bad = |item| ask(model, item).is_err();
        match py.detach(|| words.chunks(1).position(is_bad)) {
            Some(index) => Err(error)
                .or_raise()
                .map_err(|error| of_item(py, index, error)),
            None => Err(error).or_raise(),
        }
    }

    fn prompt(&self, words: &[String], is_at_start: bool) -> Prompt<'_, kgram_model::WordModel> {
        let prompt = self.counts.model().prompt(words);
        if is_at_start {
            prompt.at_start()
        } else {
            prompt
        }
    }

    fn wanted(
        &self,
        length: &Object,
        end_on: Option<String>,
        finishes: bool,
        include: Vec<String>,
        ban: Vec<String>,
    ) -> PyResult<Wanted> {
        let spelt = |text: String| match <[String; 1]>::try_from(self.counts.split().split(&text)) {
            Ok([word]) => Ok(word),
            Err(words) => Err(value_error(format!(
                "expected one word, found {} in {text:?}",
                words.len()
            ))),
        };
        let lengths = match length.extract::<[usize; 2]>() {
            Ok([least, most]) => least..=most,
            Err(_) => length.extract().map(|length| length..=length)?,
        };
        Ok(Wanted {
            lengths,
            last: end_on.map(spelt).transpose()?,
            finishes,
            included: include.into_iter().map(spelt).collect::<PyResult<_>>()?,
            banned: ban.into_iter().map(spelt).collect::<PyResult<_>>()?,
        })
    }
}

/// Constraints that own their words, which are spelt as the model spells them.
struct Wanted {
    lengths: RangeInclusive<usize>,
    last: Option<String>,
    finishes: bool,
    included: Vec<String>,
    banned: Vec<String>,
}

impl Wanted {
    fn constraints(&self) -> Constraints<&str> {
        let banned = self.banned.iter().map(String::as_str);
        let mut constraints = Constraints::lengths(self.lengths.clone()).ban(banned);
        if let Some(word) = &self.last {
            constraints = constraints.end_on(word);
        }
        for word in &self.included {
            constraints = constraints.include(word);
        }
        if self.finishes {
            constraints = constraints.finish();
        }
        constraints
    }
}

fn continuation<'py>(
    py: Python<'py>,
    prompt: &[String],
    continuation: &Continuation<kgram_model::WordModel>,
) -> PyResult<Object<'py>> {
    let tokens: Vec<&str> = continuation.tokens().collect();
    let text = prose(prompt, &tokens);
    record(py, "Continuation", (tokens, text, continuation.quality()))
}
