//! Merges a dictionary's parts into one segment, and stores that.

use std::io::{self, Write};

use super::folding_field;
use crate::segment::Strings;
use crate::segment::stored::{self, Attachments};
use crate::store::{Dictionary, MAX_BYTES, Place, Store};

/// Writes the dictionary's entries, without those that only the user added. `payload` appends the
/// bytes to store for a payload.
pub(crate) fn write<T>(
    store: &Store<T>,
    note: &str,
    writer: impl Write,
    payload: impl FnMut(&T, &mut Vec<u8>),
) -> io::Result<()> {
    let dictionary = store.dictionary();
    let (segment, places) = dictionary.merged(|place| !store.is_only_added(place));
    let attachments = Attachments {
        folding: folding_field::describe(&dictionary.key_rules().folding),
        by_words: dictionary.key_rules().by_words,
        note: note.to_owned(),
        payloads: encode_payloads(dictionary, &places, payload)?,
    };
    stored::write(&segment, &attachments, writer)
}

/// Returns the bytes of the payloads at these places, without the empty ones at the end.
fn encode_payloads<T>(
    dictionary: &Dictionary<T>,
    places: &[Place],
    mut encode: impl FnMut(&T, &mut Vec<u8>),
) -> io::Result<Strings> {
    let mut payloads = Strings::default();
    let mut bytes = Vec::new();
    for (entry, &place) in (0..).zip(places) {
        bytes.clear();
        encode(dictionary.payload(place), &mut bytes);
        if bytes.is_empty() {
            continue;
        }
        if payloads.size() + bytes.len() as u64 > MAX_BYTES {
            let message = format!("expected at most {MAX_BYTES} bytes of payloads, found more");
            return Err(io::Error::other(message));
        }
        payloads.pad_to(entry);
        payloads.push(&bytes);
    }
    Ok(payloads)
}
