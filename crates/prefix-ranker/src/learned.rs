//! All that a ranker has learned, as plain data in maps.

use std::borrow::Cow;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use crate::{EntryName, Faded, LearnedEntry, Lesson};

/// All that a ranker has learned, as plain data to store. Entries are named by `(key, text)`, or by
/// `(key, text, external id)`.
///
/// To restore one, fill in the fields of `Learned::default()`. It holds no payloads.
/// Under the feature `serde` it is stored as lists of rows, which JSON can hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Learned {
    /// The uses of each entry that has any, and no external id. If all the entries of a key and text
    /// have ids, they go to the heaviest.
    pub uses: BTreeMap<(String, String), u64>,
    /// The entries that were added, each with the weight that it has if the dictionary lacks it.
    pub added: BTreeMap<(String, String), u64>,
    /// The texts that are hidden, under every key and id.
    pub hidden: BTreeSet<String>,
    /// As `uses`, for the entries with an external id.
    pub uses_by_id: BTreeMap<(String, String, String), u64>,
    /// As `added`, for the entries with an external id.
    pub added_by_id: BTreeMap<(String, String, String), u64>,
    /// For the uses above that have times, their faded sum. The others count at the latest time here.
    pub faded: BTreeMap<(String, String, Option<String>), Faded>,
    /// Sums of other times, which add to those in `faded`. Adding them takes the half-life, so only
    /// a ranker that has none gives any.
    pub more_faded: BTreeMap<(String, String, Option<String>), Vec<Faded>>,
    /// The aliases of each added entry that has any.
    pub aliases: BTreeMap<(String, String, Option<String>), Vec<String>>,
    /// The tags of each added entry that has any.
    pub tags: BTreeMap<(String, String, Option<String>), Vec<String>>,
    /// The code of each added entry whose code has spaces.
    pub codes: BTreeMap<(String, String, Option<String>), String>,
    /// By what is typed, the entry that is pinned to it.
    pub pins: BTreeMap<String, (String, String, Option<String>)>,
}

type Tuple = (String, String, Option<String>);

impl Learned {
    /// Returns the same as lessons: one for each entry in the order of their names, then the hidden
    /// texts, then the pins. Collecting or extending takes lessons in.
    pub fn lessons(&self) -> impl Iterator<Item = Lesson<'_>> {
        let entries = self.entries().into_values().map(Lesson::Entry);
        let hidden = self.hidden.iter().map(|text| Lesson::Hide(text.into()));
        let pins = self.pins.iter().map(|(typed, name)| Lesson::Pin {
            typed: typed.into(),
            name: name_of(name),
        });
        entries.chain(hidden).chain(pins)
    }

    fn entries(&self) -> Entries<'_> {
        let mut entries = Entries::new();
        for (name, uses) in numbers_by_name(&self.uses, &self.uses_by_id) {
            entry_of(&mut entries, name).uses = uses;
        }
        for (name, weight) in numbers_by_name(&self.added, &self.added_by_id) {
            entry_of(&mut entries, name).added = Some(weight);
        }
        for (name, &sum) in &self.faded {
            entry_of(&mut entries, name_of(name)).faded.push(sum);
        }
        for (name, sums) in &self.more_faded {
            entry_of(&mut entries, name_of(name)).faded.extend(sums);
        }
        for (name, aliases) in &self.aliases {
            entry_of(&mut entries, name_of(name)).aliases = aliases.iter().map(Cow::from).collect();
        }
        for (name, tags) in &self.tags {
            entry_of(&mut entries, name_of(name)).tags = tags.iter().map(Cow::from).collect();
        }
        for (name, code) in &self.codes {
            entry_of(&mut entries, name_of(name)).code = Some(code.into());
        }
        entries
    }

    fn take_in_entry(&mut self, entry: LearnedEntry) {
        let name = tuple_of(entry.name);
        if entry.uses > 0 {
            add_number(&mut self.uses, &mut self.uses_by_id, &name, entry.uses);
        }
        if let Some(weight) = entry.added {
            add_number(&mut self.added, &mut self.added_by_id, &name, weight);
        }
        for sum in entry.faded {
            match self.faded.entry(name.clone()) {
                Entry::Vacant(first) => {
                    first.insert(sum);
                }
                Entry::Occupied(_) => self.more_faded.entry(name.clone()).or_default().push(sum),
            }
        }
        add_labels(&mut self.aliases, &name, entry.aliases);
        add_labels(&mut self.tags, &name, entry.tags);
        if let Some(code) = entry.code {
            self.codes.insert(name, code.into_owned());
        }
    }
}

impl<'a> Extend<Lesson<'a>> for Learned {
    fn extend<I: IntoIterator<Item = Lesson<'a>>>(&mut self, lessons: I) {
        for lesson in lessons {
            match lesson {
                Lesson::Entry(entry) => self.take_in_entry(entry),
                Lesson::Hide(text) => {
                    self.hidden.insert(text.into_owned());
                }
                Lesson::Unhide(text) => {
                    self.hidden.remove(&*text);
                }
                Lesson::Pin { typed, name } => {
                    self.pins.insert(typed.into_owned(), tuple_of(name));
                }
                Lesson::Unpin(typed) => {
                    self.pins.remove(&*typed);
                }
            }
        }
    }
}

impl<'a> FromIterator<Lesson<'a>> for Learned {
    fn from_iter<I: IntoIterator<Item = Lesson<'a>>>(lessons: I) -> Self {
        let mut learned = Self::default();
        learned.extend(lessons);
        learned
    }
}

type Entries<'a> = BTreeMap<EntryName<'a>, LearnedEntry<'a>>;

fn entry_of<'e, 'a>(entries: &'e mut Entries<'a>, name: EntryName<'a>) -> &'e mut LearnedEntry<'a> {
    let entry = entries.entry(name);
    entry.or_insert_with_key(|name| LearnedEntry::new(name.clone()))
}

fn name_of((key, text, id): &Tuple) -> EntryName<'_> {
    EntryName::new(key, text, id.as_deref())
}

fn tuple_of(name: EntryName) -> Tuple {
    let id = name.external_id.map(Cow::into_owned);
    (name.key.into_owned(), name.text.into_owned(), id)
}

/// A number for each of some entries that have no external id, by key and text.
type NumbersWithoutId = BTreeMap<(String, String), u64>;
/// A number for each of some entries, by key, text and external id.
type NumbersWithId = BTreeMap<(String, String, String), u64>;

/// Reads a pair of maps as one.
fn numbers_by_name<'a>(
    without_id: &'a NumbersWithoutId,
    with_id: &'a NumbersWithId,
) -> impl Iterator<Item = (EntryName<'a>, u64)> {
    let without_id = without_id
        .iter()
        .map(|((key, text), &number)| (EntryName::new(key, text, None), number));
    let with_id = with_id
        .iter()
        .map(|((key, text, id), &number)| (EntryName::new(key, text, Some(id)), number));
    without_id.chain(with_id)
}

/// Adds to a number in whichever of a pair of maps is for its name.
fn add_number(
    without_id: &mut NumbersWithoutId,
    with_id: &mut NumbersWithId,
    name: &Tuple,
    number: u64,
) {
    let sum = match name.clone() {
        (key, text, None) => without_id.entry((key, text)).or_default(),
        (key, text, Some(id)) => with_id.entry((key, text, id)).or_default(),
    };
    *sum = sum.saturating_add(number);
}

/// Appends the labels that an entry did not have before.
fn add_labels(all: &mut BTreeMap<Tuple, Vec<String>>, name: &Tuple, mut labels: Vec<Cow<str>>) {
    if labels.is_empty() {
        return;
    }
    let own = all.entry(name.clone()).or_default();
    let known: BTreeSet<&str> = own.iter().map(String::as_str).collect();
    labels.retain(|label| !known.contains(&**label));
    own.extend(labels.into_iter().map(Cow::into_owned));
}
