//! Writes a ranker's dictionary as an index, and opens one.

use std::io::{self, Write};

use crate::Error;
use crate::segment::stored::{self, Attachments};
use crate::segment::{Folding, KeyRules, Segment, Strings, text};
use crate::store::{Dictionary, MAX_BYTES, Store};

pub(crate) const CUSTOM: &str = "custom";

/// What a caller's own function makes of this tells it from most others.
const PROBE: &str = "Aa Zz-09_'.,/ ÄßİŁé Σς Йё ﬁＡ 漢ガ";
/// So many keys are folded again at opening.
const SAMPLES: u32 = 500;

fn folding_of(key_rules: &KeyRules) -> String {
    match key_rules.folding_name() {
        CUSTOM => format!("{CUSTOM} {}", key_rules.fold(PROBE)),
        name => name.into(),
    }
}

pub(crate) fn write<T>(
    store: &Store<T>,
    note: &str,
    writer: impl Write,
    mut payload: impl FnMut(&T, &mut Vec<u8>),
) -> io::Result<()> {
    let (dictionary, mut payloads, mut bytes) =
        (store.dictionary(), Strings::default(), Vec::new());
    let (segment, places) = dictionary.merged(|place| !store.is_only_added(place));
    for (place, entry) in places.into_iter().zip(0..) {
        bytes.clear();
        payload(dictionary.payload(place), &mut bytes);
        if payloads.size() + bytes.len() as u64 > MAX_BYTES {
            return Err(io::Error::other(format!(
                "expected at most {MAX_BYTES} bytes of payloads, found more"
            )));
        }
        if !bytes.is_empty() {
            (payloads.len()..entry).for_each(|_| payloads.push(&[]));
            payloads.push(&bytes);
        }
    }
    let (folding, by_words) = (
        folding_of(dictionary.key_rules()),
        dictionary.key_rules().by_words,
    );
    stored::write(
        &segment,
        &Attachments {
            folding,
            by_words,
            note: note.into(),
            payloads,
        },
        writer,
    )
}

/// Returns the dictionary and the note. `wanted` is what the caller asked for, if anything.
pub(crate) fn open<T, E: From<Error>>(
    file: bytes::Bytes,
    wanted: KeyRules,
    mut payload: impl FnMut(usize, &[u8]) -> Result<T, E>,
) -> Result<(Dictionary<T>, String), E> {
    let (segment, around, is_indexed) = stored::open(file)?;
    if wanted.by_words && !around.by_words {
        return Err(Error::NoWords.into());
    }
    let key_rules = KeyRules {
        folding: wanted.folding.or_else(|| built_in(&around.folding)),
        by_words: around.by_words,
    };
    if folding_of(&key_rules) != around.folding || !folds_alike(&key_rules, &segment) {
        let stored = around
            .folding
            .split(' ')
            .next()
            .unwrap_or_default()
            .escape_debug()
            .take(40)
            .collect();
        return Err(Error::OtherFolding {
            stored,
            given: key_rules.folding_name(),
        }
        .into());
    }
    let mut payloads = Vec::with_capacity(segment.len() as usize);
    for entry in 0..segment.len() {
        payloads.push(Some(payload(entry as usize, around.payloads.get(entry))?));
    }
    let dictionary = if is_indexed {
        Dictionary::new(key_rules, segment, payloads)
    } else {
        let mut records = (0..).zip(payloads.into_iter().flatten());
        Dictionary::build(key_rules, |_, take| {
            records.try_for_each(|(entry, payload)| take(segment.record(entry), payload))
        })
    };
    Ok((dictionary?, around.note))
}

pub(crate) fn built_in(name: &str) -> Option<Folding> {
    match name {
        #[cfg(feature = "fold")]
        "fold" => Some(Folding::new("fold", crate::fold)),
        #[cfg(feature = "fold")]
        "loose" => Some(Folding::new("loose", crate::fold_loosely)),
        _ => None,
    }
}

fn folds_alike(key_rules: &KeyRules, segment: &Segment) -> bool {
    let mut names = (0..segment.len())
        .step_by((segment.len() / SAMPLES + 1) as usize)
        .map(|entry| segment.name(entry));
    names.all(|name| key_rules.fold(text(name.key)).as_bytes() == name.folded)
}
