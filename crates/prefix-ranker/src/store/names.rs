//! From the names that learning keeps to the entries of a dictionary, and back.

use super::dictionary::Dictionary;
use super::slots::Place;
use crate::EntryName;
use crate::segment::{Name, as_text};

pub(super) fn entry_name(name: Name<'_>) -> EntryName<'_> {
    let external_id = name.external_id.map(as_text);
    EntryName::new(as_text(name.key), as_text(name.text), external_id)
}

/// Returns a name as a dictionary has it, given its key as that dictionary folds it.
pub(super) fn with_folded_key<'a>(name: &'a EntryName, folded_key: &'a str) -> Name<'a> {
    let external_id = name.external_id.as_deref();
    Name::new(folded_key, &name.key, &name.text, external_id)
}

/// Returns the entry that something learned under a name is about. If none has just that name, it is
/// the heaviest namesake of a name without an id, or else the only entry with the id.
pub(super) fn meant_by<T>(dictionary: &Dictionary<T>, name: Name) -> Option<Place> {
    if let Some(place) = dictionary.find(name) {
        return Some(place);
    }
    let Some(external_id) = name.external_id else {
        return dictionary.heaviest_namesake(as_text(name.key), as_text(name.text));
    };
    let mut with_id = dictionary.with_external_id(as_text(external_id));
    let first = with_id.next()?;
    with_id.next().is_none().then_some(first)
}
