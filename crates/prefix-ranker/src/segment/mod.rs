//! What is frozen: entries sorted by key, the tries over them, and their stored form.
//!
//! An *entry* is known by its number in its segment. It has one or more *rows*, which are sorted by
//! their folded keys, so the rows that begin with a prefix are one range: a *span*.

mod building;
mod column;
mod entries;
mod frozen;
mod heaviest;
mod key_filter;
mod key_rules;
mod kind_leaders;
mod kinds;
mod leaders;
mod letter_trie;
mod merging;
mod record;
mod reversed_keys;
mod rows;
mod sorting;
pub(crate) mod stored;
mod strings;
mod terms;
mod trie;
mod words;

pub(crate) use building::Draft;
pub(crate) use frozen::Segment;
pub(crate) use heaviest::Heaviest;
pub(crate) use key_filter::KeyHash;
pub(crate) use key_rules::{KeyRules, tag_prefix};
pub(crate) use kinds::{Form, Kind, Kinds};
pub(crate) use leaders::{LEADERS, Leaders};
pub(crate) use letter_trie::{Letters, NO_LETTER, first_letter, letter_len};
pub(crate) use merging::merge;
pub(crate) use record::{LabelKind, Labels, NO_ENTRY, Name, Record};
pub(crate) use reversed_keys::reversed;
pub(crate) use rows::{ExtraKeys, partition_point};
pub(crate) use strings::{Strings, as_text};
pub(crate) use terms::{Key, Term};
pub(crate) use trie::{SMALL_SPAN, Span};
pub(crate) use words::{first_letter_position, is_apostrophe, words};
