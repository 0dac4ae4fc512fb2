//! `Ranker`: autocomplete that learns, with its learned file.

use std::num::NonZeroU64;
use std::path::{PathBuf, absolute};

use nextup_io::dictionary::Options;
use nextup_io::{Completer, Error, Matching, learned};
use prefix_ranker::{Builder, Completion, Entry, EntryId, Query, Typos};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyIterator, PyList, PyString};

use crate::arguments::{self, Object, each, named, strings};
use crate::errors::{OrRaise, warn_of};
use crate::files::{Origin, check_replaceable};
use crate::job;
use crate::results::{Array, CharacterOffsets, Reduced, array, record, reduced};

/// Entries that complete what is typed. `len`, `in` and iteration go by its entries, and `in` by their
/// texts.
///
/// An entry is a string, a pair of a string and a weight, or an `Entry`; a dict has weights by text.
/// `fold_loosely` passes over case and accents, and `words` matches at any word. A use loses half its
/// worth in `half_life`, in the unit of `at`. `learned` is a learned file: it is read now, and each use,
/// added entry, hidden text and pin is on disk before its call returns.
///
/// Where a call names an entry, it takes a `Completion`, or a text for the heaviest entry that has it.
#[pyclass(module = "nextup")]
#[derive(Clone)]
pub(crate) struct Ranker {
    pub(crate) completer: Completer,
    pub(crate) settings: Settings,
}

/// What a ranker has besides its entries and what it has learned.
#[derive(Clone)]
pub(crate) struct Settings {
    /// The index that it was opened from, as long as that has its dictionary.
    index: Option<Origin>,
    half_life: Option<NonZeroU64>,
    pub(crate) learned: Option<PathBuf>,
}

#[pymethods]
impl Ranker {
    #[new]
    #[pyo3(signature = (entries, *, fold_loosely=true, words=false, half_life=None, learned=None))]
    fn new(
        entries: &Object,
        fold_loosely: bool,
        words: bool,
        half_life: Option<NonZeroU64>,
        learned: Option<PathBuf>,
    ) -> PyResult<Self> {
        let py = entries.py();
        let entries = match entries.cast::<PyDict>() {
            Ok(weights) => each(weights.items().as_any(), entry_of)?,
            Err(_) => each(entries, entry_of)?,
        };
        let mut builder = builder(words, half_life);
        if fold_loosely {
            builder = builder.fold_loosely();
        }
        let ranker = job::run(py, move |_| builder.build(entries).or_raise())?;
        Self::restored(ranker.into(), None, half_life, learned)
    }

    /// Opens a dictionary or an index, as `suggest` does. A column is a heading, or else a number from 1
    /// as a string. An index is mapped, so replace it only by renaming, as `save` does.
    #[staticmethod]
    #[pyo3(signature = (path, *, fold_loosely=true, words=false, half_life=None, learned=None, format=None, encoding=None, decimal_mark=None, text_column=None, key_column=None, weight_column=None, rank_column=None, id_column=None, aliases_column=None, tags_column=None, separator=None, vocabulary=None))]
    fn open(
        py: Python,
        path: PathBuf,
        fold_loosely: bool,
        words: bool,
        half_life: Option<NonZeroU64>,
        learned: Option<PathBuf>,
        format: Option<&str>,
        encoding: Option<&str>,
        decimal_mark: Option<&str>,
        text_column: Option<String>,
        key_column: Option<String>,
        weight_column: Option<String>,
        rank_column: Option<String>,
        id_column: Option<String>,
        aliases_column: Option<String>,
        tags_column: Option<String>,
        separator: Option<String>,
        vocabulary: Option<PathBuf>,
    ) -> PyResult<Self> {
        let mut options = Options::new()
            .format(named(format)?)
            .encoding(named(encoding)?)
            .decimal_mark(named(decimal_mark)?);
        type Setter = fn(Options, String) -> Options;
        let choices: [(Option<String>, Setter); 8] = [
            (text_column, Options::text_column),
            (key_column, Options::key_column),
            (weight_column, Options::weight_column),
            (rank_column, Options::rank_column),
            (id_column, Options::id_column),
            (aliases_column, Options::aliases_column),
            (tags_column, Options::tags_column),
            (separator, Options::separator),
        ];
        for (choice, set) in choices {
            if let Some(choice) = choice {
                options = set(options, choice);
            }
        }
        if let Some(file) = vocabulary {
            options = options.vocabulary(file);
        }

        let matching = if fold_loosely {
            Matching::Loose
        } else {
            Matching::Exact
        };
        let completer = open_completer(py, &path, options, matching, builder(words, half_life))?;
        let index = if completer.is_mapped() {
            Some(Origin::of_stored(&path, &[&path])?)
        } else {
            None
        };
        Self::restored(completer, index, half_life, learned)
    }

    /// Stores its dictionary as an index, which opens at once. That has nothing that was learned.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        check_replaceable(&path, "an index", Completer::is_index)?;
        let ranker = self.ranker().clone();
        job::run(py, move |job| {
            job.save(&path, |file| Ok(ranker.write_to(file)?))
        })
    }

    /// Returns the best matches of what was typed, by relevance, after the first `skip`.
    ///
    /// An entry needs all `tags`, one of `any_tags`, and none of `not_tags`. `whole_first` puts the keys
    /// that were typed to their end first, `whole_only` takes no others, and `distinct` gives a text once.
    #[pyo3(signature = (typed, most=10, *, skip=0, typos=None, tags=Vec::new(), any_tags=Vec::new(), not_tags=Vec::new(), whole_first=false, whole_only=false, distinct=false, at=None))]
    fn search<'py>(
        &self,
        py: Python<'py>,
        typed: &str,
        most: usize,
        skip: usize,
        typos: Option<&Object>,
        tags: Vec<String>,
        any_tags: Vec<String>,
        not_tags: Vec<String>,
        whole_first: bool,
        whole_only: bool,
        distinct: bool,
        at: Option<u64>,
    ) -> PyResult<Vec<Object<'py>>> {
        let key = self.completer.as_key(typed);
        let mut query = self.query(&key, arguments::typos(typos)?, whole_only);
        for tag in &tags {
            query = query.tag(tag);
        }
        for tag in &any_tags {
            query = query.any_tag(tag);
        }
        for tag in &not_tags {
            query = query.not_tag(tag);
        }
        if whole_first {
            query = query.whole_first();
        }
        if distinct {
            query = query.distinct();
        }
        if let Some(time) = at {
            query = query.at(time);
        }
        let found = self.ranker().search(query).skip(skip).take(most);
        records(py, found.map(Completion::without_query))
    }

    /// Returns what `search` does for each of a batch.
    #[pyo3(signature = (batch, most=10, *, typos=None, whole_only=false))]
    fn search_each<'py>(
        &self,
        batch: &Object<'py>,
        most: usize,
        typos: Option<&Object>,
        whole_only: bool,
    ) -> PyResult<Vec<Vec<Object<'py>>>> {
        let py = batch.py();
        let typos = arguments::typos(typos)?;
        let batch = strings(batch)?;
        let search = |typed: &str| -> Vec<Completion> {
            let key = self.completer.as_key(typed);
            let found = self.ranker().search(self.query(&key, typos, whole_only));
            found.take(most).map(Completion::without_query).collect()
        };
        let found: Vec<_> = py.detach(|| batch.iter().map(|typed| search(typed)).collect());
        found
            .into_iter()
            .map(|entries| records(py, entries))
            .collect()
    }

    /// Returns the completions of one prefix after the first `skip`, by most uses and then by weight.
    #[pyo3(signature = (prefix, most=10, *, skip=0))]
    fn completions<'py>(
        &self,
        py: Python<'py>,
        prefix: &str,
        most: usize,
        skip: usize,
    ) -> PyResult<Vec<Object<'py>>> {
        let completions = self.ranker().completions(&self.completer.as_key(prefix));
        records(py, completions.skip(skip).take(most))
    }

    /// Returns how many completions a prefix has.
    fn count(&self, prefix: &str) -> usize {
        self.ranker().count(&self.completer.as_key(prefix))
    }

    /// Returns the count of each prefix.
    fn count_each<'py>(&self, prefixes: &Object<'py>) -> PyResult<Array<'py, u64>> {
        let py = prefixes.py();
        let prefixes = strings(prefixes)?;
        let counts: Vec<u64> = py.detach(|| {
            prefixes
                .iter()
                .map(|prefix| self.count(prefix) as u64)
                .collect()
        });
        Ok(array(py, counts))
    }

    /// Returns each tag among the matches of what was typed, with how many have it.
    fn facets(&self, typed: &str) -> Vec<(&str, usize)> {
        let key = self.completer.as_key(typed);
        self.ranker().search(self.completer.query(&key)).facets()
    }

    /// Returns the entries whose keys begin a text, each after the number of characters that it takes.
    #[pyo3(signature = (text, *, typos=None))]
    fn prefixes_of<'py>(
        &self,
        py: Python<'py>,
        text: &str,
        typos: Option<&Object>,
    ) -> PyResult<Vec<(usize, Object<'py>)>> {
        let prefixes = self
            .ranker()
            .prefixes_with_typos(text, arguments::typos(typos)?);
        let offsets = CharacterOffsets::of(&text[..prefixes.examined_len()]);
        let mut found = Vec::new();
        for (len, entries) in prefixes {
            found.extend(
                records(py, entries)?
                    .into_iter()
                    .map(|entry| (offsets.of_byte(len), entry)),
            );
        }
        Ok(found)
    }

    /// Records a use of an entry, at a time if that is given, and returns how many it has then.
    #[pyo3(signature = (entry, *, at=None))]
    fn record_use(&mut self, entry: &Object, at: Option<u64>) -> PyResult<u64> {
        let name = Name::of(entry)?;
        let uses = self.learn(entry.py(), |completer| {
            let ranker = completer.ranker_mut();
            Ok(match (name.find(ranker), at) {
                (Some(id), Some(time)) => ranker.record_use_at(id, time),
                (Some(id), None) => ranker.record_use(id),
                (None, _) => None,
            })
        })?;
        uses.ok_or_else(|| name.missing())
    }

    /// Records a use of the completion of a prefix at a rank from 0, or of the last, and returns that.
    fn pick<'py>(
        &mut self,
        py: Python<'py>,
        prefix: &str,
        rank: usize,
    ) -> PyResult<Option<Object<'py>>> {
        let key = self.completer.as_key(prefix);
        let id = self.learn(py, |completer| {
            Ok(completer
                .ranker_mut()
                .pick(&key, rank)
                .map(|picked| picked.id()))
        })?;
        Ok(records(py, id.and_then(|id| self.ranker().get(id)))?.pop())
    }

    /// Adds an entry of the user's own, which is learned.
    fn add(&mut self, entry: &Object) -> PyResult<()> {
        let added = entry_of(entry)?;
        self.learn(entry.py(), |completer| {
            Ok(completer.ranker_mut().add(added).map(drop)?)
        })
    }

    /// Hides a text under every key, and returns how many entries that hid.
    fn hide(&mut self, py: Python, text: &str) -> PyResult<usize> {
        self.learn(py, |completer| Ok(completer.ranker_mut().hide(text)))
    }

    /// Brings a hidden text back, and returns how many entries have it.
    fn unhide(&mut self, py: Python, text: &str) -> PyResult<usize> {
        self.learn(py, |completer| Ok(completer.ranker_mut().unhide(text)))
    }

    /// Puts an entry first in `search` whenever just this is typed.
    fn pin(&mut self, typed: &str, entry: &Object) -> PyResult<()> {
        let name = Name::of(entry)?;
        let key = self.completer.as_key(typed);
        let is_pinned = self.learn(entry.py(), |completer| {
            let ranker = completer.ranker_mut();
            Ok(name.find(ranker).is_some_and(|id| ranker.pin(&key, id)))
        })?;
        if is_pinned {
            Ok(())
        } else {
            Err(name.missing())
        }
    }

    /// Takes back the pin of what is typed, and returns whether there was one.
    fn unpin(&mut self, py: Python, typed: &str) -> PyResult<bool> {
        let key = self.completer.as_key(typed);
        self.learn(py, |completer| Ok(completer.ranker_mut().unpin(&key)))
    }

    /// Puts an entry into the dictionary. If it is there already, the weights add up. That is not learned.
    fn insert(&mut self, entry: &Object) -> PyResult<()> {
        self.completer
            .ranker_mut()
            .insert(entry_of(entry)?)
            .or_raise()?;
        self.settings.index = None;
        Ok(())
    }

    /// Takes an entry out of the dictionary. That is not learned.
    fn remove(&mut self, entry: &Object) -> PyResult<()> {
        let name = Name::of(entry)?;
        let id = name.find(self.ranker()).ok_or_else(|| name.missing())?;
        self.completer.ranker_mut().remove(id);
        self.settings.index = None;
        Ok(())
    }

    fn __len__(&self) -> usize {
        self.ranker().len()
    }

    fn __contains__(&self, text: &str) -> bool {
        self.ranker().entries_with_text(text).next().is_some()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, records(py, self.ranker().entries())?)?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<Ranker entries={}>", self.__len__())
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        let py = this.py();
        let ranker = this.try_borrow()?;
        let mut index = Vec::new();
        if ranker.settings.index.is_none() {
            ranker.ranker().write_to(&mut index)?;
        }
        let mut contents = learned::Contents::default();
        contents.set_learned(ranker.ranker().learned());
        let mut lessons = Vec::new();
        learned::write(&mut lessons, &contents)?;

        let Settings {
            index: origin,
            half_life,
            learned,
        } = &ranker.settings;
        let state = (
            origin,
            PyBytes::new(py, &index),
            PyBytes::new(py, &lessons),
            half_life,
            learned,
        );
        reduced(this, "_of_state", state)
    }

    /// The dictionary is in the index at `origin`, or else in the bytes of `index`.
    #[staticmethod]
    fn _of_state(
        py: Python,
        origin: Option<Origin>,
        index: Vec<u8>,
        lessons: &[u8],
        half_life: Option<NonZeroU64>,
        learned: Option<PathBuf>,
    ) -> PyResult<Self> {
        let builder = builder(false, half_life);
        let mut completer = match &origin {
            Some(origin) => {
                let path = &origin.path;
                let completer = open_completer(py, path, Options::new(), Matching::Loose, builder)?;
                origin.check_unchanged(Some(&Origin::of_stored(path, &[path])?))?;
                completer
            }
            None => builder.open(index).or_raise()?.into(),
        };
        let contents = learned::read(lessons).or_raise()?;
        completer
            .ranker_mut()
            .set_learned(contents.learned())
            .or_raise()?;
        let settings = Settings {
            index: origin,
            half_life,
            learned,
        };
        Ok(Self {
            completer,
            settings,
        })
    }
}

impl Ranker {
    fn restored(
        mut completer: Completer,
        index: Option<Origin>,
        half_life: Option<NonZeroU64>,
        learned: Option<PathBuf>,
    ) -> PyResult<Self> {
        if let Some(path) = &learned {
            learned::restore(path, completer.ranker_mut()).or_raise_in(path)?;
        }
        let learned = learned.map(absolute).transpose()?;
        let settings = Settings {
            index,
            half_life,
            learned,
        };
        Ok(Self {
            completer,
            settings,
        })
    }

    fn ranker(&self) -> &prefix_ranker::Ranker {
        self.completer.ranker()
    }

    fn query<'q>(&self, key: &'q str, typos: Typos, is_whole_only: bool) -> Query<'q> {
        let query = self.completer.query(key).typos(typos);
        if is_whole_only {
            query.whole_only()
        } else {
            query
        }
    }

    /// Makes a change that is learned. With a learned file, it first catches up with that, and may wait
    /// for other processes.
    fn learn<T: Send>(
        &mut self,
        py: Python,
        change: impl FnOnce(&mut Completer) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        match &self.settings.learned {
            Some(path) => py
                .detach(|| learned::update(path, &mut self.completer, change))
                .or_raise_in(path),
            None => change(&mut self.completer).or_raise(),
        }
    }
}

fn builder(matches_words: bool, half_life: Option<NonZeroU64>) -> Builder {
    let mut builder = prefix_ranker::Ranker::builder();
    if matches_words {
        builder = builder.words();
    }
    if let Some(time) = half_life {
        builder = builder.half_life(time);
    }
    builder
}

fn open_completer(
    py: Python,
    path: &std::path::Path,
    options: Options,
    matching: Matching,
    builder: Builder,
) -> PyResult<Completer> {
    let file = path.to_owned();
    let (completer, notes) = job::run(py, move |_| {
        // SAFETY: The docstring of `open` asks of the caller what the map needs.
        #[allow(unsafe_code)]
        let opened = unsafe { Completer::open(&file, &options, matching, builder) };
        opened.or_raise_in(&file)
    })?;
    warn_of(py, path, notes)?;
    Ok(completer)
}

fn entry_of(object: &Object) -> PyResult<Entry<'static>> {
    if object.is_instance_of::<PyString>() {
        return Ok(Entry::new(object.extract::<String>()?));
    }
    if !object.hasattr("aliases")? {
        let [text, weight]: [Object; 2] = object.extract()?;
        return Ok(Entry::new(text.extract::<String>()?).with_weight(arguments::integer(&weight)?));
    }

    // It is an `Entry`, or a `Completion`, which has the same fields and more.
    let optional = |field| object.getattr(field)?.extract::<Option<String>>();
    let mut entry = Entry::new(object.getattr("text")?.extract::<String>()?)
        .with_weight(arguments::integer(&object.getattr("weight")?)?);
    if let Some(code) = optional("code")? {
        entry = entry.with_code(code);
    }
    if let Some(key) = optional("key")? {
        entry = entry.with_key(key);
    }
    if let Some(id) = optional("external_id")? {
        entry = entry.with_external_id(id);
    }
    for alias in strings(&object.getattr("aliases")?)? {
        entry = entry.with_alias(alias);
    }
    for tag in strings(&object.getattr("tags")?)? {
        entry = entry.with_tag(tag);
    }
    Ok(entry)
}

fn records<'py, 'r>(
    py: Python<'py>,
    entries: impl IntoIterator<Item = Completion<'r>>,
) -> PyResult<Vec<Object<'py>>> {
    let mut records = Vec::new();
    for entry in entries {
        let aliases: Vec<&str> = entry.aliases().collect();
        let tags: Vec<&str> = entry.tags().collect();
        let fields = (
            entry.text(),
            entry.weight(),
            entry.key(),
            entry.code(),
            aliases,
            tags,
            entry.external_id(),
            entry.uses(),
            entry.edits(),
        );
        records.push(record(py, "Completion", fields)?);
    }
    Ok(records)
}

/// What names an entry from Python. An id would not outlast the pickling of a result.
struct Name {
    text: String,
    /// `None` where only a text was given.
    key: Option<String>,
    external_id: Option<String>,
}

impl Name {
    fn of(entry: &Object) -> PyResult<Self> {
        if entry.is_instance_of::<PyString>() {
            return Ok(Self {
                text: entry.extract()?,
                key: None,
                external_id: None,
            });
        }
        Ok(Self {
            text: entry.getattr("text")?.extract()?,
            key: entry.getattr("key")?.extract()?,
            external_id: entry.getattr("external_id")?.extract()?,
        })
    }

    fn find(&self, ranker: &prefix_ranker::Ranker) -> Option<EntryId> {
        let found = match (&self.key, &self.external_id) {
            (Some(key), Some(id)) => ranker.find_namesake(key, &self.text, id),
            (Some(key), None) => ranker.find(key, &self.text),
            (None, _) => {
                let entries = ranker.entries_with_text(&self.text);
                entries.max_by_key(|entry| (entry.weight(), entry.key(), entry.external_id()))
            }
        };
        found.map(|entry| entry.id())
    }

    fn missing(&self) -> PyErr {
        PyKeyError::new_err(self.text.clone())
    }
}
