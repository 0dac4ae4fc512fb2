//! Turns what is typed, and an entry's keys, into the bytes that rows are sorted by.
//!
//! Besides its own folded key, an entry has an *extra* row for each alias; with words, one for each
//! later word of a key; and all of these again behind each of its tags.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::column::{Strings, text};
use super::entries::{LabelKind, Record};

/// No text has this byte. It stands around a tag, and after a word that is not a whole key.
pub(crate) const MARK: u8 = 0xFF;

type FoldFn = dyn Fn(&str) -> Cow<'_, str> + Send + Sync;

/// A function that folds keys, and the name that a stored index knows it by.
#[derive(Clone)]
pub(crate) struct Folding {
    name: &'static str,
    fold: Arc<FoldFn>,
}

impl Folding {
    pub(crate) fn new(
        name: &'static str,
        fold: impl Fn(&str) -> Cow<'_, str> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            fold: Arc::new(fold),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct KeyRules {
    pub(crate) folding: Option<Folding>,
    pub(crate) by_words: bool,
}

impl KeyRules {
    pub(crate) fn folding_name(&self) -> &'static str {
        self.folding.as_ref().map_or("none", |folding| folding.name)
    }

    #[inline]
    pub(crate) fn fold<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.folding
            .as_ref()
            .map_or(Cow::Borrowed(text), |folding| (folding.fold)(text))
    }

    /// Appends the keys of a record's extra rows.
    #[inline]
    pub(crate) fn extra_keys(&self, record: &Record, keys: &mut Strings) {
        if !self.by_words && record.labels.0.is_empty() {
            return;
        }
        let (own, aliases) = (
            Cow::Borrowed(text(record.name.folded)),
            record.labels.of_kind(LabelKind::Alias),
        );
        let whole = Vec::from_iter(
            [own]
                .into_iter()
                .chain(aliases.map(|alias| self.fold(alias))),
        );
        let mut all = Vec::from_iter(whole.iter().map(|key| (&key[..], None)));
        for key in whole.iter().filter(|_| self.by_words) {
            all.extend(
                words(key)
                    .filter(|word| word.start > 0)
                    .map(|word| (&key[word], Some(MARK))),
            );
        }
        all.sort_unstable();
        all.dedup();
        let mut row = Vec::new();
        for tag in [None]
            .into_iter()
            .chain(record.labels.of_kind(LabelKind::Tag).map(Some))
        {
            for &(key, mark) in all
                .iter()
                .filter(|&&key| tag.is_some() || key != (&whole[0], None))
            {
                row.clear();
                row.extend(
                    tag.into_iter()
                        .flat_map(tag_prefix)
                        .chain(key.bytes())
                        .chain(mark),
                );
                keys.push(&row);
            }
        }
    }
}

impl fmt::Debug for KeyRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyRules")
            .field("folding", &self.folding_name())
            .field("by_words", &self.by_words)
            .finish()
    }
}

/// What the rows of a tag begin with.
pub(crate) fn tag_prefix(tag: &str) -> impl Iterator<Item = u8> {
    [MARK].into_iter().chain(tag.bytes()).chain([MARK])
}

/// Where the words of a folded key are.
pub(crate) fn words(key: &str) -> impl Iterator<Item = Range<usize>> {
    let start = move |word: &str| word.as_ptr().addr() - key.as_ptr().addr();
    key.split(parts_words)
        .filter(|word| !word.is_empty())
        .map(move |word| start(word)..start(word) + word.len())
}

/// White space and punctuation, but no apostrophe. Stored indexes depend on it.
fn parts_words(c: char) -> bool {
    match c {
        '\'' | '‘' | '’' | '$' | '+' | '<' | '=' | '>' | '^' | '`' | '|' | '~' => false,
        '¡' | '§' | '«' | '¶' | '»' | '¿' | '։' | '־' | '،' | '؛' | '؟' | '۔' | '।' | '॥'
        | '・' => true,
        '\u{2010}'..='\u{2027}' | '\u{2030}'..='\u{205E}' | '\u{2E00}'..='\u{2E4F}' => true,
        '\u{3001}'..='\u{3003}' | '\u{3008}'..='\u{3011}' | '\u{3014}'..='\u{301F}' => true,
        '！' | '（' | '）' | '，' | '－' | '．' | '／' | '：' | '；' | '？' => true,
        _ => c.is_ascii_punctuation() || c.is_whitespace(),
    }
}
