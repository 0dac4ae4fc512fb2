//! A ranker made of a dictionary or of its index, which remembers how that was read.

use std::borrow::{Borrow, BorrowMut, Cow};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use prefix_ranker::{Builder, Entry, Query, Ranker};

use crate::dictionary::{self, Dictionary, Format, Options, USUAL_SEPARATOR};
use crate::error::{Error, Warning, quote};
use crate::escape::Escaped;
use crate::table::number::DecimalMark;
use crate::table::role::Role;

/// The length of the magic that an index begins with.
const MAGIC_LEN: usize = 8;

/// The name of each column's option, as an index stores it.
const COLUMN_OPTIONS: [(Role, &str); 7] = [
    (Role::Text, "text"),
    (Role::Weight, "weight"),
    (Role::Rank, "rank"),
    (Role::Key, "key-column"),
    (Role::Id, "id"),
    (Role::Aliases, "aliases"),
    (Role::Tags, "tags"),
];

/// A ranker made of a dictionary or of its index, and asked as that kind of dictionary should be.
///
/// The ranker's note lists how the dictionary was read, so an index that is written from it answers
/// the same.
///
/// ```
/// use nextup_io::dictionary::Options;
/// use nextup_io::{Completer, Matching};
/// use prefix_ranker::Ranker;
///
/// let file = "name,population\nZürich,440000\nZug,31000\n";
/// let (towns, _notes) =
///     Completer::read(file.as_bytes(), &Options::new(), Matching::Loose, Ranker::builder())?;
/// let key = towns.as_key("zu");
/// let best = towns.ranker().search(towns.query(&key)).next();
/// assert_eq!(best.map(|town| town.text()), Some("Zürich"));
/// # Ok::<(), nextup_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Completer {
    ranker: Ranker,
    is_mapped: bool,
}

/// How what is typed matches the keys of a [`Completer`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Matching {
    /// As `Builder::fold_loosely`, or as an index was made.
    #[default]
    Loose,
    /// Case and accents count. An index that folds them is refused.
    Exact,
}

impl Completer {
    /// Returns whether these are the first eight bytes or more of an index.
    pub fn is_index(start: &[u8]) -> bool {
        let Some(magic) = start.get(..MAGIC_LEN) else {
            return false;
        };
        // The reader says first of all whether the magic is its own.
        Ranker::builder().open(magic.to_vec()).err() != Some(prefix_ranker::Error::NotAnIndex)
    }

    /// Reads a dictionary or an index, whichever it is, and returns what the user may want to hear
    /// of. `builder` has the ranker's other settings, such as `words` and `half_life`.
    ///
    /// # Errors
    ///
    /// As [`dictionary::read`], or if an index is damaged or was made with other options.
    pub fn read(
        mut reader: impl Read,
        options: &Options,
        matching: Matching,
        builder: Builder,
    ) -> Result<(Self, Vec<Warning>), Error> {
        let mut bytes = read_magic(&mut reader)?;
        if Self::is_index(&bytes) {
            reader.read_to_end(&mut bytes)?;
            return Ok((
                Self::of_index(builder.open(bytes)?, options, matching)?,
                Vec::new(),
            ));
        }
        let dictionary = dictionary::read(bytes.chain(reader), options)?;
        let builder = if matching == Matching::Loose {
            builder.fold_loosely()
        } else {
            builder
        };
        let ranker = builder
            .build(dictionary.entries())?
            .with_note(note(&dictionary, options));
        let completer = Self {
            ranker,
            is_mapped: false,
        };
        Ok((completer, dictionary.warnings().to_vec()))
    }

    /// As [`read`](Self::read), but it maps an index, and finds what a dictionary names beside it.
    ///
    /// # Safety
    ///
    /// As for [`map`](crate::map): an index may be replaced, but not changed, while the ranker lives.
    ///
    /// # Errors
    ///
    /// As [`read`](Self::read), or if the file cannot be opened.
    #[allow(unsafe_code)]
    pub unsafe fn open(
        path: impl AsRef<Path>,
        options: &Options,
        matching: Matching,
        builder: Builder,
    ) -> Result<(Self, Vec<Warning>), Error> {
        let mut file = File::open(&path)?;
        let start = read_magic(&mut file)?;
        if Self::is_index(&start) && file.metadata()?.is_file() {
            // SAFETY: The caller has promised what `map` asks for.
            let ranker = builder.open(unsafe { crate::map(path) }?)?;
            let mut completer = Self::of_index(ranker, options, matching)?;
            completer.is_mapped = true;
            return Ok((completer, Vec::new()));
        }
        Self::read(
            start.chain(file),
            &options.beside(path.as_ref()),
            matching,
            builder,
        )
    }

    fn of_index(ranker: Ranker, options: &Options, matching: Matching) -> Result<Self, Error> {
        let this = Self {
            ranker,
            is_mapped: false,
        };
        let contradiction = |given: &str, how: &str| {
            let found = format!("{}, which contradicts the index: it {how}", Escaped(given));
            Err(Error::unsuitable(
                "the options that the index was made with",
                found,
            ))
        };
        if matching == Matching::Exact && this.ranker.folds() {
            return contradiction("--exact", "folds case and accents");
        }
        for (option, given) in settings(options) {
            let how = match this.setting(option) {
                Some(stored) if stored.to_lowercase() == given.to_lowercase() => continue,
                Some(stored) => format!("was read with --{option} {}", Escaped(stored)),
                // An index lists a separator only if one was named.
                None if option == "separator" && given == USUAL_SEPARATOR => continue,
                None => "was read without it".to_owned(),
            };
            return contradiction(&format!("--{option} {given}"), &how);
        }
        Ok(this)
    }

    /// Returns whether it uses a file where it lies, which then must not change.
    pub fn is_mapped(&self) -> bool {
        self.is_mapped
    }

    /// Returns the ranker.
    pub fn ranker(&self) -> &Ranker {
        &self.ranker
    }

    /// Returns the ranker, to learn or to change its entries.
    pub fn ranker_mut(&mut self) -> &mut Ranker {
        &mut self.ranker
    }

    /// Returns what was typed in the form of a key. Rime's keys have no spaces, but people type
    /// `ni hao`.
    pub fn as_key<'a>(&self, typed: &'a str) -> Cow<'a, str> {
        if self.is_rime() {
            typed.replace(' ', "").into()
        } else {
            typed.into()
        }
    }

    /// Returns the query for what [`as_key`](Self::as_key) gave. For Rime, whole codes come first,
    /// and each text comes once.
    pub fn query<'a>(&self, key: &'a str) -> Query<'a> {
        if self.is_rime() {
            Query::new(key).whole_first().distinct()
        } else {
            Query::new(key)
        }
    }

    /// Brings a hidden text back, or adds it as an entry of the user's own. Without a key, a text
    /// that has keys already gets no other.
    ///
    /// # Errors
    ///
    /// If the ranker is full.
    pub fn add(&mut self, text: &str, key: Option<&str>) -> Result<(), Error> {
        let unhidden_count = self.ranker.unhide(text);
        // To add it too would keep its old name beside the new one, once an edition renames it.
        if unhidden_count > 0 && key.is_none() && self.has_ids() {
            return Ok(());
        }
        let typed = self.as_key(key.unwrap_or(text));
        let mut entry = match key {
            Some(code) if self.is_rime() => Entry::new(text).with_code(code),
            _ => Entry::new(text).with_key(&*typed),
        };
        match self.ranker.find(&typed, text) {
            Some(known) => {
                if let Some(id) = known.external_id() {
                    entry = entry.with_external_id(id.to_owned());
                }
            }
            None if key.is_none() && self.ranker.entries_with_text(text).next().is_some() => {
                return Ok(());
            }
            None => {}
        }
        self.ranker.add(entry)?;
        Ok(())
    }

    /// Returns whether the dictionary had a column of ids.
    pub fn has_ids(&self) -> bool {
        self.setting("id").is_some()
    }

    /// Says in a sentence how the dictionary was read, so that its user can check that.
    pub fn summary(&self) -> String {
        let format = self.setting("format").unwrap_or("none");
        let first = self.setting("first").unwrap_or("none");
        format!(
            "read as {format}: {} entries, of which the first is {first}",
            self.ranker.len()
        )
    }

    /// Returns the ranker alone.
    pub fn into_ranker(self) -> Ranker {
        self.ranker
    }

    /// Returns whether it is of a Rime dictionary whose codes have lost their spaces, as in an index
    /// of an earlier release.
    #[cfg(feature = "nextup-compose")]
    pub(crate) fn lacks_codes(&self) -> bool {
        self.is_rime() && self.setting("codes").is_none()
    }

    pub(crate) fn is_rime(&self) -> bool {
        self.setting("format") == Some("rime")
    }

    fn setting(&self, name: &str) -> Option<&str> {
        for line in self.ranker.note().lines() {
            let Some((line_name, value)) = line.split_once('\t') else {
                continue;
            };
            if line_name == name {
                return Some(value);
            }
            // The first entry comes last. An older index may have it with its line breaks, and
            // what follows those must not pass for an option.
            if line_name == "first" {
                break;
            }
        }
        None
    }
}

impl From<Ranker> for Completer {
    /// It is asked as the ranker's note says, and so as a plain dictionary if that has none.
    fn from(ranker: Ranker) -> Self {
        Self {
            ranker,
            is_mapped: false,
        }
    }
}

impl Borrow<Ranker> for Completer {
    fn borrow(&self) -> &Ranker {
        &self.ranker
    }
}

impl BorrowMut<Ranker> for Completer {
    fn borrow_mut(&mut self) -> &mut Ranker {
        &mut self.ranker
    }
}

fn read_magic(reader: &mut impl Read) -> Result<Vec<u8>, Error> {
    let mut start = Vec::new();
    reader.take(MAGIC_LEN as u64).read_to_end(&mut start)?;
    Ok(start)
}

/// Returns the lines `NAME<TAB>VALUE` that say how a dictionary was read. A column that was found by
/// its heading counts as chosen.
fn note(dictionary: &Dictionary, options: &Options) -> String {
    let mut used = options.clone().format(dictionary.format());
    for (role, heading) in dictionary.headings.iter() {
        used.chosen[role].get_or_insert_with(|| heading.clone());
    }
    let mut note = String::new();
    for (name, value) in settings(&used) {
        note += &format!("{name}\t{value}\n");
    }
    if dictionary.format() == Format::Rime {
        note += "codes\tkept\n";
    }
    if let Some(first) = dictionary.entries().next() {
        note += &format!("first\t{}", quote(first.text));
        if first.key != first.text {
            note += &format!(", typed {}", quote(first.key));
        }
        note += &format!(", of weight {}\n", first.weight);
    }
    note
}

/// Returns the options that are set. Indexes store these names and values, so none may change.
fn settings(options: &Options) -> Vec<(&'static str, String)> {
    let decimal = options.decimal_mark.map(|mark| match mark {
        DecimalMark::Point => "Point".to_owned(),
        DecimalMark::Comma => "Comma".to_owned(),
    });
    let encoding = options
        .encoding
        .map(|encoding| format!("Encoding(Encoding {{ name: \"{}\", .. }})", encoding.name()));
    let mut all = vec![
        ("format", options.format.as_ref().map(Format::to_string)),
        ("decimal", decimal),
        ("encoding", encoding),
        (
            "vocabulary",
            options
                .vocabulary
                .as_ref()
                .map(|path| path.display().to_string()),
        ),
        ("separator", options.separator.clone()),
    ];
    all.extend(COLUMN_OPTIONS.map(|(role, option)| (option, options.chosen[role].clone())));
    // A line break in a value would end its line of the note.
    all.into_iter()
        .filter_map(|(name, value)| Some((name, Escaped(&value?).to_string())))
        .collect()
}
