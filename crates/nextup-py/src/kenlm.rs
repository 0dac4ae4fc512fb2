//! The classes of `nextup.kenlm`, which have the names, arguments and results of KenLM's module.

#![allow(non_snake_case, reason = "the names are KenLM's")]

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::OnceLock;

use kgram_model::{Ends, WordScore};
use nextup_io::models::{Scorer, ScorerState};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::{PyBytes, PyIterator, PyList, PyString};

use crate::arguments::{Object, string};
use crate::errors::value_error;
use crate::files::Origin;
use crate::language_model::LanguageModel;

/// The methods of `nextup.kenlm.Model`. That class opens its file in `__init__`, as KenLM's does, so
/// that a subclass may have other arguments.
#[pyclass(frozen, subclass, module = "nextup._nextup")]
pub(crate) struct BaseModel {
    model: OnceLock<LanguageModel>,
}

#[pymethods]
impl BaseModel {
    #[new]
    #[pyo3(signature = (*args, **kwargs))]
    fn new(args: &Object, kwargs: Option<&Object>) -> Self {
        _ = (args, kwargs);
        Self {
            model: OnceLock::new(),
        }
    }

    fn _open(&self, py: Python, path: PathBuf) -> PyResult<()> {
        // KenLM raises `OSError` for a file that it cannot use, whatever is wrong with it.
        let model = LanguageModel::open(py, path, None).map_err(|error| {
            if error.is_instance_of::<PyValueError>(py) {
                PyOSError::new_err(error.value(py).to_string())
            } else {
                error
            }
        })?;
        let stored = self.model.set(model);
        stored.map_err(|_| value_error("expected one call of `__init__`, found a second"))
    }

    fn _origin(&self) -> PyResult<&Origin> {
        Ok(self.model()?.origin().expect("it was opened from a file"))
    }

    fn _reopen(&self, py: Python, origin: Origin) -> PyResult<()> {
        self._open(py, origin.path.clone())?;
        origin.check_unchanged(self.model()?.origin())
    }

    /// The absolute path of its file.
    #[getter]
    fn path<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let path = &self._origin()?.path;
        py.import("os")?.call_method1("fsencode", (path,))
    }

    /// The length of its longest n-grams.
    #[getter]
    fn order(&self) -> PyResult<usize> {
        Ok(self.scorer()?.order())
    }

    /// Returns the logarithm of a sentence's probability, to base 10.
    #[pyo3(signature = (sentence, bos=Truth(true), eos=Truth(true)), text_signature = "($self, sentence, bos=True, eos=True)")]
    fn score(&self, sentence: &Object, bos: Truth, eos: Truth) -> PyResult<f32> {
        // KenLM adds in single precision, and so the last digits agree only if we do too.
        let mut total = 0.0;
        self.visit_scores(sentence, Ends::new(bos.0, eos.0), |word| {
            total += word.log10_probability
        })?;
        Ok(total)
    }

    /// Returns the perplexity of a sentence's words and its end.
    fn perplexity(&self, sentence: &Object) -> PyResult<f64> {
        let mut total = 0.0;
        let mut token_count = 0_u32;
        self.visit_scores(sentence, Ends::Both, |word| {
            total += word.log10_probability;
            token_count += 1;
        })?;
        Ok(10_f64.powf(-f64::from(total) / f64::from(token_count)))
    }

    /// Yields for each word its score, the length of the n-gram that matched, and whether it is unknown.
    #[pyo3(signature = (sentence, bos=Truth(true), eos=Truth(true)), text_signature = "($self, sentence, bos=True, eos=True)")]
    fn full_scores<'py>(
        &self,
        sentence: &Object<'py>,
        bos: Truth,
        eos: Truth,
    ) -> PyResult<Bound<'py, PyIterator>> {
        let mut scores = Vec::new();
        self.visit_scores(sentence, Ends::new(bos.0, eos.0), |word| {
            scores.push((word.log10_probability, word.matched, word.is_unknown));
        })?;
        PyList::new(sentence.py(), scores)?.try_iter()
    }

    /// Sets a state to the start of a sentence.
    fn BeginSentenceWrite(&self, state: &mut State) -> PyResult<()> {
        state.0 = self.scorer()?.start();
        Ok(())
    }

    /// Sets a state to no context at all.
    fn NullContextWrite(&self, state: &mut State) {
        state.0 = ScorerState::default();
    }

    /// Returns the score of a word after `in_state`, and sets `out_state` to the state after it.
    fn BaseScore(
        &self,
        in_state: &Bound<State>,
        word: &str,
        out_state: &Bound<State>,
    ) -> PyResult<f32> {
        Ok(self.BaseFullScore(in_state, word, out_state)?.log_prob)
    }

    /// As `BaseScore`, with the length of the n-gram that matched, and whether the word is unknown.
    fn BaseFullScore(
        &self,
        in_state: &Bound<State>,
        word: &str,
        out_state: &Bound<State>,
    ) -> PyResult<FullScoreReturn> {
        let mut state = in_state.try_borrow()?.0;
        // To KenLM it is one word whatever it holds. Our split may make several of it.
        let is_one_piece =
            !word.trim().is_empty() && !word.contains(|c: char| c.is_ascii_whitespace());
        let word = if is_one_piece { word } else { "<unk>" };
        let mut full = FullScoreReturn::default();
        self.scorer()?.advance(&mut state, word, |score| {
            full.log_prob += score.log10_probability;
            full.ngram_length = score.matched;
            full.oov |= score.is_unknown;
        });
        out_state.try_borrow_mut()?.0 = state;
        Ok(full)
    }

    fn __contains__(&self, word: &Object) -> PyResult<bool> {
        let model = self.model()?;
        with_text(word, |word| {
            word.trim_ascii() == word && model.__contains__(word)
        })
    }

    fn __repr__(&self) -> String {
        let Ok(origin) = self._origin() else {
            return "<Model>".to_owned();
        };
        let name = origin.path.file_name().unwrap_or_default();
        format!("<Model from {}>", name.display())
    }
}

impl BaseModel {
    #[inline]
    fn model(&self) -> PyResult<&LanguageModel> {
        let missing = || value_error("expected a model whose `__init__` was called");
        self.model.get().ok_or_else(missing)
    }

    #[inline]
    fn scorer(&self) -> PyResult<&Scorer> {
        Ok(&self.model()?.scorer)
    }

    #[inline]
    fn visit_scores(
        &self,
        sentence: &Object,
        ends: Ends,
        take: impl FnMut(WordScore),
    ) -> PyResult<()> {
        let scorer = self.scorer()?;
        with_text(sentence, |text| scorer.visit_scores(text, ends, take))
    }
}

/// KenLM takes bytes wherever it takes a string.
#[inline]
fn with_text<T>(text: &Object, read: impl FnOnce(&str) -> T) -> PyResult<T> {
    if let Ok(bytes) = text.cast::<PyBytes>() {
        return Ok(read(&String::from_utf8_lossy(bytes.as_bytes())));
    }
    Ok(read(&string(text.cast::<PyString>()?)?))
}

/// KenLM takes any value for a flag, as in `bos=0`.
#[derive(FromPyObject)]
struct Truth(#[pyo3(from_py_with = PyAnyMethods::is_truthy)] bool);

/// What a model needs to know of the words so far. Equal states give the same scores to what follows.
#[pyclass(module = "nextup.kenlm")]
#[derive(Clone, Copy, Default)]
pub(crate) struct State(ScorerState);

#[pymethods]
impl State {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// The order means nothing, but lets a heap break ties by the state.
    fn __richcmp__(&self, other: &Self, operator: CompareOp) -> bool {
        match operator {
            CompareOp::Eq => self.0 == other.0,
            CompareOp::Ne => self.0 != other.0,
            _ => operator.matches(self.__hash__().cmp(&other.__hash__())),
        }
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0.hash(&mut hasher);
        hasher.finish()
    }

    fn __copy__(&self) -> Self {
        *self
    }

    #[pyo3(signature = (memo=None))]
    fn __deepcopy__(&self, memo: Option<&Object>) -> Self {
        _ = memo;
        *self
    }
}

/// What `BaseFullScore` returns.
#[pyclass(frozen, get_all, module = "nextup.kenlm")]
#[derive(Default)]
pub(crate) struct FullScoreReturn {
    /// The logarithm of the word's probability, to base 10.
    log_prob: f32,
    /// The length of the longest n-gram that ends with the word and is in the model.
    ngram_length: usize,
    /// Whether the model lacks the word.
    oov: bool,
}

#[pymethods]
impl FullScoreReturn {
    fn __repr__(&self) -> String {
        let oov = if self.oov { "True" } else { "False" };
        format!(
            "FullScoreReturn({:?}, {}, {oov})",
            f64::from(self.log_prob),
            self.ngram_length
        )
    }
}
