//! `Composer` and `Composition`: typed keys as whole sentences.

use std::sync::Arc;

use nextup_compose::Options;
use nextup_io::{Error, learned, sentences};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList};

use crate::arguments::{self, Object, strings};
use crate::errors::{OrRaise, value_error};
use crate::language_model::LanguageModel;
use crate::ranker::{Ranker, Settings};
use crate::results::{CharacterOffsets, Reduced, record, reduced};

/// Reads typed keys as whole sentences, with a copy of a ranker and a language model. What it learns goes
/// to that copy, and to the ranker's learned file if it has one.
///
/// `separators` have to fall between words or syllables; a space stands for all white space, and a Rime
/// dictionary has the apostrophe too. With `spaced`, words end only there. With `unfinished`, the last
/// word may be. `beam` and `breadth` widen the search.
#[pyclass(module = "nextup")]
pub(crate) struct Composer {
    /// A composition keeps the composer that it began with.
    composer: Arc<nextup_compose::Composer>,
    ranker_settings: Settings,
    /// These two are for pickling.
    model: Py<LanguageModel>,
    keywords: Py<PyDict>,
}

#[pymethods]
impl Composer {
    #[new]
    #[pyo3(signature = (ranker, model, *, separators=" ", spaced=false, typos=None, typo_cost=None, unfinished=false, beam=None, breadth=None))]
    fn new(
        ranker: &Ranker,
        model: &Bound<LanguageModel>,
        separators: &str,
        spaced: bool,
        typos: Option<&Object>,
        typo_cost: Option<f64>,
        unfinished: bool,
        beam: Option<usize>,
        breadth: Option<usize>,
    ) -> PyResult<Self> {
        let mut options = Options::new()
            .separators(separators)
            .spaced(spaced)
            .typos(arguments::typos(typos)?)
            .unfinished(unfinished);
        if let Some(cost) = typo_cost {
            options = options.typo_cost(cost);
        }
        if let Some(readings) = beam {
            options = options.beam(readings);
        }
        if let Some(entries) = breadth {
            options = options.breadth(entries);
        }
        let probabilities = model.get().probabilities()?;
        let composer = sentences::composer(ranker.completer.clone(), &probabilities, options);

        let keywords = PyDict::new(model.py());
        keywords.set_item("separators", separators)?;
        keywords.set_item("spaced", spaced)?;
        keywords.set_item("typos", typos)?;
        keywords.set_item("typo_cost", typo_cost)?;
        keywords.set_item("unfinished", unfinished)?;
        keywords.set_item("beam", beam)?;
        keywords.set_item("breadth", breadth)?;
        Ok(Self {
            composer: Arc::new(composer.or_raise()?),
            ranker_settings: ranker.settings.clone(),
            model: model.clone().unbind(),
            keywords: keywords.unbind(),
        })
    }

    /// Returns the best `count` readings of what was typed after a context. With nothing typed, each is
    /// a word that may come next.
    #[pyo3(signature = (typed, count=1, *, context=""))]
    fn convert(
        &self,
        py: Python,
        typed: &str,
        count: usize,
        context: &str,
    ) -> PyResult<Vec<Reading>> {
        sentences::check_size(typed, count).or_raise()?;
        let readings = py.detach(|| self.composer.convert_after(context, typed, count));
        readings
            .into_iter()
            .map(|reading| Reading::new(py, reading, typed))
            .collect()
    }

    /// Returns the words of the best reading of each line. A line without keys has none.
    fn convert_each(&self, lines: &Object) -> PyResult<Vec<Vec<String>>> {
        let words_of = |line: &str| {
            sentences::check_size(line, 1)?;
            let best = self.composer.convert(line, 1);
            let words = best.iter().flat_map(|reading| reading.words());
            let typed_words = words.filter(|word| !word.typed.is_empty());
            Ok::<_, Error>(typed_words.map(|word| word.text.clone()).collect())
        };
        let py = lines.py();
        let mut converted = Vec::new();
        for line in strings(lines)? {
            py.check_signals()?;
            converted.push(py.detach(|| words_of(&line)).or_raise()?);
        }
        Ok(converted)
    }

    /// Teaches it that a reading was meant, so that the same keys give its text from now on.
    fn learn(&mut self, py: Python, reading: &Reading) -> PyResult<()> {
        let Some(reading) = &reading.original else {
            return Err(value_error(
                "expected a reading of this process, found one that was pickled",
            ));
        };
        let composer = Arc::make_mut(&mut self.composer);
        let teach =
            |composer: &mut nextup_compose::Composer| Ok::<_, Error>(composer.learn(reading)?);
        py.detach(|| match &self.ranker_settings.learned {
            Some(path) => learned::update(path, composer, teach).or_raise_in(path),
            None => teach(composer).or_raise(),
        })
    }

    /// Returns a copy of its ranker, with all that was learned.
    fn ranker(&self) -> Ranker {
        Ranker {
            completer: self.composer.ranker().clone().into(),
            settings: self.ranker_settings.clone(),
        }
    }

    fn __repr__(&self) -> String {
        format!(
            "<Composer entries={} order={}>",
            self.composer.ranker().len(),
            self.composer.model().order()
        )
    }

    fn __getnewargs_ex__(&self, py: Python) -> ((Ranker, Py<LanguageModel>), Py<PyDict>) {
        (
            (self.ranker(), self.model.clone_ref(py)),
            self.keywords.clone_ref(py),
        )
    }
}

/// One way to read what was typed. `str` gives its text, and `len` and iteration go by its words.
#[pyclass(frozen, module = "nextup")]
pub(crate) struct Reading {
    /// Its words joined.
    #[pyo3(get)]
    text: String,
    /// Its words, each with the characters of the input that it covers.
    #[pyo3(get)]
    words: Py<PyList>,
    /// The logarithm of its probability to base 10, less its costs.
    #[pyo3(get)]
    score: f64,
    /// What learning needs. It means something only in this process, and is not pickled.
    original: Option<nextup_compose::Reading>,
}

impl Reading {
    fn new(py: Python, reading: nextup_compose::Reading, typed: &str) -> PyResult<Self> {
        Ok(Self {
            text: reading.text().to_owned(),
            words: word_records(py, reading.words(), typed)?.unbind(),
            score: reading.score(),
            original: Some(reading),
        })
    }
}

#[pymethods]
impl Reading {
    fn __str__(&self) -> &str {
        &self.text
    }

    fn __len__(&self, py: Python) -> usize {
        self.words.bind(py).len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.words.bind(py).try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<Reading {:?} score={:.2}>", self.text, self.score)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        let Self {
            text, words, score, ..
        } = this.get();
        reduced(this, "_of_fields", (text, words, score))
    }

    #[staticmethod]
    fn _of_fields(text: String, words: Py<PyList>, score: f64) -> Self {
        Self {
            text,
            words,
            score,
            original: None,
        }
    }
}

fn word_records<'py, 'w>(
    py: Python<'py>,
    words: impl IntoIterator<Item = &'w nextup_compose::Word>,
    typed: &str,
) -> PyResult<Bound<'py, PyList>> {
    let offsets = CharacterOffsets::of(typed);
    let records = PyList::empty(py);
    for word in words {
        let start = offsets.of_byte(word.typed.start);
        let end = offsets.of_byte(word.typed.end);
        records.append(record(
            py,
            "Word",
            (&word.text, start, end, word.edits, word.entry.is_some()),
        )?)?;
    }
    Ok(records)
}

/// A sentence while it is typed after a context: some words that are fixed, and the open keys after them.
#[pyclass(module = "nextup")]
pub(crate) struct Composition {
    composition: nextup_compose::Composition<Arc<nextup_compose::Composer>>,
    owner: Py<Composer>,
}

#[pymethods]
impl Composition {
    #[new]
    #[pyo3(signature = (composer, context=""))]
    fn new(composer: &Bound<Composer>, context: &str) -> PyResult<Self> {
        let shared = Arc::clone(&composer.try_borrow()?.composer);
        Ok(Self {
            composition: nextup_compose::Composition::after(shared, context),
            owner: composer.clone().unbind(),
        })
    }

    /// All that was typed, for the fixed words too.
    #[getter]
    fn typed(&self) -> &str {
        self.composition.typed()
    }

    /// Takes each of some keys.
    fn push(&mut self, keys: &str) {
        for key in keys.chars() {
            self.composition.push(key);
        }
    }

    /// Removes the last key, and opens the word again that was fixed with it.
    fn backspace(&mut self) {
        self.composition.backspace();
    }

    /// Returns the best reading: the fixed words, and the best for the open keys after them.
    fn best(&self, py: Python) -> PyResult<Reading> {
        Reading::new(py, self.composition.best(), self.typed())
    }

    /// Returns the words that were chosen.
    fn fixed<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        word_records(py, self.composition.fixed(), self.typed())
    }

    /// Returns the candidates for the first open word, or else for the next word.
    fn candidates<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        word_records(py, &self.composition.candidates(), self.typed())
    }

    /// Fixes the candidate at an index. Returns False if there is none.
    fn choose(&mut self, index: usize) -> bool {
        self.composition.choose(index)
    }

    /// Opens the last fixed word again. Returns False if there is none.
    fn reopen(&mut self) -> bool {
        self.composition.reopen()
    }

    /// Has the composer learn the best reading, returns that, and begins a new sentence.
    fn commit(&mut self, py: Python) -> PyResult<Reading> {
        let reading = self.best(py)?;
        self.owner.try_borrow_mut(py)?.learn(py, &reading)?;
        *self = Self::new(&self.owner.bind(py).clone(), "")?;
        Ok(reading)
    }

    fn __repr__(&self) -> String {
        format!("<Composition {:?}>", self.typed())
    }
}
