//! What is frozen: entries sorted by key, the tries over them, and their stored form.

mod building;
mod column;
mod entries;
mod frozen;
mod key_rules;
mod leaders;
mod letter_trie;
mod rows;
mod sorting;
pub(crate) mod stored;
mod trie;

pub(crate) use building::{Draft, merge};
pub(crate) use column::{Strings, text};
pub(crate) use entries::{LabelKind, Labels, Name, Record};
pub(crate) use frozen::Segment;
pub(crate) use key_rules::{Folding, KeyRules, tag_prefix, words};
pub(crate) use leaders::{LEADERS, Leaders};
pub(crate) use letter_trie::{NO_LETTER, first_letter, letter_len};
pub(crate) use rows::partition_point;
pub(crate) use trie::{NONE, SMALL_SPAN, Span};
