//! `LanguageModel`: building one, and scoring with any.

use std::path::{Path, PathBuf};

use kgram_model::{Ends, Score, State};
use nextup_io::arpa;
use nextup_io::corpus::Split;
use nextup_io::models::{
    BuildOptions, Builder, ImportOptions, Kind, Model, Probabilities, Pruning, Scorer, ScorerState,
    open_or_import,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBytes, PyIterator, PyList};

use crate::arguments::{Object, Text, each, named};
use crate::corpus::{self, Corpus, Reading};
use crate::errors::{OrRaise, warn, warn_of};
use crate::files::{Origin, check_replaceable};
use crate::job;
use crate::results::{Array, Reduced, array, record, reduced};

/// The probability of each word after those before it. `len`, `in` and iteration go by its words.
///
/// A text is a string, which is split as the corpus was, or else a list of words or of token ids. Each
/// line of a string is a sentence. With `start` a sentence comes after the marker of a start, and with
/// `end` its end is scored too. Scores are logarithms to base 10.
#[pyclass(frozen, module = "nextup")]
pub(crate) struct LanguageModel {
    model: Model,
    pub(crate) scorer: Scorer,
    /// The file that it was opened from, and the split that was named for that.
    origin: Option<(Origin, Option<String>)>,
}

#[pymethods]
impl LanguageModel {
    /// Opens a model of ours, an ARPA file, or KenLM's probing binary. `split` is for a file that does
    /// not say how its text was split, which is otherwise at white space.
    ///
    /// A binary file is mapped, so processes share it. Replace it only by renaming, as `save` does.
    #[staticmethod]
    #[pyo3(signature = (path, split=None))]
    pub(crate) fn open(py: Python, path: PathBuf, split: Option<String>) -> PyResult<Self> {
        let named_split: Option<Split> = named(split.as_deref())?;
        let file = path.clone();
        let (model, notes, origin) = job::run(py, move |_| {
            // SAFETY: The docstring asks of the caller what the map needs.
            #[allow(unsafe_code)]
            let opened = unsafe { open_or_import(&file, &ImportOptions::new().split(named_split)) };
            let (model, notes) = opened.or_raise_in(&file)?;
            Ok((model, notes, Origin::of_model(&file)?))
        })?;
        warn_of(py, &path, notes)?;
        Ok(Self {
            scorer: model.clone().into_scorer(named_split).or_raise_in(&path)?,
            model,
            origin: Some((origin, split)),
        })
    }

    /// Estimates a model of order k + 1 as `ngram build` does, within a budget of `memory` bytes. Each
    /// line of the `documents` or the `files` is a sentence.
    ///
    /// `prune` has, for each order from 1, the greatest count of an n-gram that is left out. `vocabulary`
    /// is a file of the only words to keep. With `output`, the model is stored there and opened from
    /// there. Only a `compact` model with an `output` keeps to the budget however large it is.
    #[staticmethod]
    #[pyo3(signature = (documents=None, *, files=None, k=2, split="words", prune=Vec::new(), vocabulary=None, compact=false, output=None, memory=None, temporary_folder=None, field=None, plain=false, skip_bad=false, encoding=None))]
    fn build(
        py: Python,
        documents: Option<&Object>,
        files: Option<&Object>,
        k: usize,
        split: &str,
        prune: Vec<u64>,
        vocabulary: Option<PathBuf>,
        compact: bool,
        output: Option<PathBuf>,
        memory: Option<usize>,
        temporary_folder: Option<PathBuf>,
        field: Option<&str>,
        plain: bool,
        skip_bad: bool,
        encoding: Option<&str>,
    ) -> PyResult<Self> {
        let options = BuildOptions::new()
            .k(Some(k))
            .split(named(Some(split))?)
            .pruning(pruning(&prune, vocabulary.as_deref())?)
            .memory(memory.unwrap_or(nextup_io::DEFAULT_MEMORY))
            .temporary_folder(temporary_folder);
        if let Some(path) = &output {
            check_is_new_or_a_model(path)?;
        }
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
        let (built, notes) = job::run(py, move |job| {
            let mut builder = Builder::new(options);
            let notes = corpus.read_text(job, |text| builder.read_text(text, &corpus.options))?;
            Ok((builder.finish().or_raise()?, notes))
        })?;
        warn(py, notes)?;
        warn_of_fallbacks(py, built.fallback_orders())?;

        let Some(path) = output else {
            let estimated = job::run(py, move |job| {
                if !compact {
                    return built.into_probabilities().or_raise();
                }
                let mut bytes = Vec::new();
                built.write_compact(job.guard(&mut bytes)).or_raise()?;
                Model::read(&bytes[..])
                    .and_then(Model::into_probabilities)
                    .or_raise()
            })?;
            return Ok(estimated.into());
        };
        let file = path.clone();
        job::run(py, move |job| {
            job.save(&file, |writer| {
                if compact {
                    return built.write_compact(writer);
                }
                Model::Probabilities(built.into_probabilities()?).write_to(writer)
            })
        })?;
        Self::open(py, path, None)
    }

    /// Stores it, all at once or not at all.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        check_is_new_or_a_model(&path)?;
        let model = self.model.clone();
        job::run(py, move |job| job.save(&path, |file| model.write_to(file)))
    }

    /// Writes it as an ARPA file.
    fn export(&self, py: Python, path: PathBuf) -> PyResult<()> {
        check_replaceable(&path, "an ARPA file", arpa::is_arpa)?;
        let model = self.model.clone();
        job::run(py, move |job| job.save(&path, |file| model.export(file)))
    }

    /// Returns the compact form, which is about a quarter of the size, and slower.
    fn to_compact(&self, py: Python) -> PyResult<Self> {
        let probabilities = self.probabilities()?;
        Ok(job::run(py, move |_| probabilities.to_compact().or_raise())?.into())
    }

    /// The length of its longest n-grams.
    #[getter]
    fn order(&self) -> usize {
        self.scorer.order()
    }

    /// The name of the rule by which it splits a string.
    #[getter]
    fn split(&self) -> String {
        self.scorer.split().to_string()
    }

    /// Returns the number of n-grams of each length from 1.
    fn ngram_counts(&self, py: Python) -> Vec<u64> {
        py.detach(|| self.scorer.ngram_counts())
    }

    /// Returns the logarithm of a text's probability.
    #[pyo3(signature = (text, *, start=true, end=true))]
    fn score(&self, text: &Object, start: bool, end: bool) -> PyResult<f64> {
        Ok(self
            .score_of(&Text::of(text)?, Ends::new(start, end))?
            .log10_probability())
    }

    /// Returns one over the geometric mean of the probabilities of a text's words and ends.
    #[pyo3(signature = (text, *, start=true, end=true))]
    fn perplexity(&self, text: &Object, start: bool, end: bool) -> PyResult<f64> {
        Ok(self
            .score_of(&Text::of(text)?, Ends::new(start, end))?
            .perplexity())
    }

    /// Returns the score of each text.
    #[pyo3(signature = (texts, *, start=true, end=true))]
    fn score_each<'py>(
        &self,
        texts: &Object<'py>,
        start: bool,
        end: bool,
    ) -> PyResult<Array<'py, f64>> {
        let scores = self.scores_of(texts, Ends::new(start, end))?;
        Ok(array(
            texts.py(),
            scores.iter().map(Score::log10_probability),
        ))
    }

    /// Returns the perplexity of each text.
    #[pyo3(signature = (texts, *, start=true, end=true))]
    fn perplexity_each<'py>(
        &self,
        texts: &Object<'py>,
        start: bool,
        end: bool,
    ) -> PyResult<Array<'py, f64>> {
        let scores = self.scores_of(texts, Ends::new(start, end))?;
        Ok(array(texts.py(), scores.iter().map(Score::perplexity)))
    }

    /// Returns each word of one sentence with its score, and then `</s>` if it has an end.
    #[pyo3(signature = (sentence, *, start=true, end=true))]
    fn score_words<'py>(
        &self,
        sentence: &Object<'py>,
        start: bool,
        end: bool,
    ) -> PyResult<Vec<Object<'py>>> {
        let words = Text::of(sentence)?.words(self.scorer.split());
        let words = words.iter().map(String::as_str);
        let scores = self
            .scorer
            .score_words_with(words.clone(), Ends::new(start, end));
        let mut records = Vec::new();
        for (word, score) in words.chain(["</s>"]).zip(scores) {
            let fields = (
                word,
                score.log10_probability,
                score.matched,
                score.is_unknown,
            );
            records.push(record(sentence.py(), "WordScore", fields)?);
        }
        Ok(records)
    }

    /// Returns the likeliest words after a context that begin with `prefix`, each with its score.
    #[pyo3(signature = (context, prefix="", *, most=10, start=false))]
    fn predict(
        &self,
        context: &Object,
        prefix: &str,
        most: usize,
        start: bool,
    ) -> PyResult<Vec<(String, f32)>> {
        let probabilities = self.probabilities()?;
        let model = probabilities.model();
        let mut state = if start {
            model.start()
        } else {
            State::default()
        };
        for word in Text::of(context)?.words(probabilities.split()) {
            model.advance(&mut state, &word);
        }
        let letters = probabilities.split().split(prefix).concat();
        let best = model.predict(&state, &letters).take(most);
        Ok(best.map(|(word, score)| (word.to_owned(), score)).collect())
    }

    fn __len__(&self) -> usize {
        match &self.model {
            Model::Probabilities(probabilities) => probabilities.model().words().len(),
            // The three markers are unigrams too.
            _ => (self.scorer.ngram_counts()[0] as usize).saturating_sub(3),
        }
    }

    pub(crate) fn __contains__(&self, word: &str) -> bool {
        let mut are_known = Vec::new();
        let mut state = ScorerState::default();
        self.scorer
            .advance(&mut state, word, |score| are_known.push(!score.is_unknown));
        are_known == [true]
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.probabilities()?.model().words())?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!(
            "<LanguageModel order={} split='{}' words={}>",
            self.order(),
            self.split(),
            self.__len__()
        )
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        if let Some((origin, split)) = &this.get().origin {
            return reduced(this, "_reopen", (origin, split));
        }
        let mut bytes = Vec::new();
        this.get().model.write_to(&mut bytes).or_raise()?;
        reduced(this, "_of_bytes", (PyBytes::new(this.py(), &bytes),))
    }

    #[staticmethod]
    fn _reopen(py: Python, origin: Origin, split: Option<String>) -> PyResult<Self> {
        let model = Self::open(py, origin.path.clone(), split)?;
        origin.check_unchanged(model.origin())?;
        Ok(model)
    }

    #[staticmethod]
    fn _of_bytes(bytes: &[u8]) -> PyResult<Self> {
        Ok(Model::read(bytes)
            .and_then(Model::into_probabilities)
            .or_raise()?
            .into())
    }
}

impl From<Probabilities> for LanguageModel {
    fn from(probabilities: Probabilities) -> Self {
        Self {
            scorer: probabilities.clone().into(),
            model: Model::Probabilities(probabilities),
            origin: None,
        }
    }
}

impl LanguageModel {
    pub(crate) fn of_estimate(py: Python, estimated: Probabilities) -> PyResult<Self> {
        warn_of_fallbacks(py, estimated.model().fallback_orders())?;
        Ok(estimated.into())
    }

    /// Returns the file that it was opened from, if any.
    pub(crate) fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref().map(|(origin, _)| origin)
    }

    /// Fails for a binary file of KenLM's, which can only score.
    pub(crate) fn probabilities(&self) -> PyResult<Probabilities> {
        self.model.clone().into_probabilities().or_raise()
    }

    fn score_of(&self, text: &Text, ends: Ends) -> PyResult<Score> {
        if let Text::Whole(text) = text {
            return self.scorer.score_text(text, ends).or_raise();
        }
        let words = text.words(self.scorer.split());
        Ok(self
            .scorer
            .score_words_with(words.iter().map(String::as_str), ends)
            .sum())
    }

    fn scores_of(&self, batch: &Object, ends: Ends) -> PyResult<Vec<Score>> {
        let texts = each(batch, Text::of)?;
        batch.py().detach(|| match whole_strings(&texts) {
            Some(strings) => self.scorer.score_texts(&strings, ends).or_raise(),
            None => texts.iter().map(|text| self.score_of(text, ends)).collect(),
        })
    }
}

fn whole_strings(texts: &[Text]) -> Option<Vec<&PyBackedStr>> {
    let strings = texts.iter().map(|text| match text {
        Text::Whole(string) => Some(string),
        _ => None,
    });
    strings.collect()
}

pub(crate) fn pruning(thresholds: &[u64], vocabulary: Option<&Path>) -> PyResult<Pruning> {
    let pruning = Pruning::new().thresholds(thresholds).or_raise()?;
    let Some(path) = vocabulary else {
        return Ok(pruning);
    };
    let words = nextup_io::decode(corpus::open(path)?, None);
    words
        .and_then(|words| pruning.vocabulary(words))
        .or_raise_in(path)
}

fn warn_of_fallbacks(py: Python, orders: impl Iterator<Item = usize>) -> PyResult<()> {
    let orders: Vec<String> = orders.map(|order| order.to_string()).collect();
    if orders.is_empty() {
        return Ok(());
    }
    let orders = orders.join(", ");
    warn(
        py,
        [format!(
            "too few counts to estimate the discounts of order {orders}: took 0.5, 1 and 1.5"
        )],
    )
}

fn check_is_new_or_a_model(path: &Path) -> PyResult<()> {
    check_replaceable(path, "a language model", |start| {
        Kind::of(start) == Some(Kind::Probabilities)
    })
}
