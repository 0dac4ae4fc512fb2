//! The headings that we know.

use super::description::TableKind;
use crate::table::role::Role;

const TEXTS: &[&str] = &[
    "text", "word", "term", "entry", "phrase", "name", "token", "query", "ngram", "run",
];
pub(super) const NAME: &[&str] = &["name"];
/// These head the names where no better heading does.
pub(super) const OTHER_NAMES: &[&str] = &["party", "state", "source"];
pub(super) const WEIGHTS: &[&str] = &[
    "weight",
    "count",
    "frequency",
    "freq",
    "score",
    "occurrence",
    "popularity",
];
pub(super) const RANKS: &[&str] = &["rank", "ranking"];
/// The numbers under it are ranks only where there are no weights.
pub(super) const POSITION: &[&str] = &["position"];
/// These show a header, but which of them has the weights is left open.
const AMOUNTS: &[&str] = &["vote", "share", "population", "size"];
const ID: &[&str] = &["id"];

const OF_DICTIONARIES: &[(Role, &[&str])] = &[
    (Role::Text, TEXTS),
    (Role::Key, &["key", "code"]),
    (Role::Weight, WEIGHTS),
    (Role::Rank, RANKS),
    (Role::Id, ID),
    (Role::Aliases, &["alias"]),
    (Role::Tags, &["tag"]),
];

const OF_SOURCES: &[(Role, &[&str])] = &[
    (Role::Text, NAME),
    (Role::Weight, &["weight"]),
    (Role::Count, &["count"]),
    (Role::Cap, &["cap"]),
    (Role::Epochs, &["epoch", "max epoch", "max_epoch"]),
    (Role::Standing, &["standing"]),
    (Role::From, &["from"]),
];

/// Returns each role that a kind of table has, with its headings.
pub(super) fn of_kind(kind: TableKind) -> &'static [(Role, &'static [&'static str])] {
    match kind {
        TableKind::Sources => OF_SOURCES,
        TableKind::Dictionary | TableKind::Counts => OF_DICTIONARIES,
    }
}

pub(super) fn is_known(cell: &str) -> bool {
    let of_roles = OF_DICTIONARIES
        .iter()
        .chain(OF_SOURCES)
        .map(|&(_, headings)| headings);
    of_roles
        .chain([OTHER_NAMES, POSITION, AMOUNTS])
        .any(|headings| is_one_of(cell, headings))
}

/// Returns whether a cell is one of these headings, in any case, perhaps in the plural, and perhaps
/// with a unit in brackets.
pub(super) fn is_one_of(cell: &str, headings: &[&str]) -> bool {
    let (word, _) = split_unit(cell);
    headings.iter().any(|heading| {
        let (stem, endings): (&str, &[&str]) = match heading.strip_suffix('y') {
            Some(stem) => (stem, &["y", "ys", "ies"]),
            None if heading.ends_with('s') => (heading, &["", "es"]),
            None => (heading, &["", "s"]),
        };
        word.split_at_checked(stem.len())
            .is_some_and(|(start, ending)| {
                start.eq_ignore_ascii_case(stem)
                    && endings
                        .iter()
                        .any(|known| known.eq_ignore_ascii_case(ending))
            })
    })
}

/// Returns a heading without its unit in brackets, and that unit.
pub(super) fn split_unit(cell: &str) -> (&str, &str) {
    let parts = cell
        .strip_suffix([')', ']'])
        .and_then(|rest| rest.split_once(['(', '[']));
    match parts {
        // SQL's `count(*)` is no count of turns.
        Some((word, unit)) if unit != "*" => (word.trim_end(), unit.trim()),
        _ => (cell, ""),
    }
}

/// Returns whether a cell is the heading that the user typed.
pub(super) fn is_same(cell: &str, typed: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.trim().chars().flat_map(char::to_lowercase)
    }
    letters(cell).eq(letters(typed))
}

fn last_word(cell: &str) -> &str {
    cell.rsplit([' ', '_', '-', '.']).next().unwrap_or(cell)
}

/// Returns whether a heading such as `id`, `user_id` or `PlaceID` says that its numbers are names.
/// `Unnamed: 0` is what pandas makes of an empty one.
pub(super) fn is_of_ids(cell: &str) -> bool {
    let stem = cell.strip_suffix("Id").or(cell.strip_suffix("ID"));
    is_one_of(last_word(cell), ID)
        || stem.is_some_and(|stem| stem.ends_with(char::is_lowercase))
        || cell.starts_with("Unnamed: ")
}

/// Returns whether a heading such as `index`, `freq_rank` or `geonameid` suggests that its numbers
/// rank or number the rows.
pub(super) fn may_number_rows(cell: &str) -> bool {
    let word = last_word(cell);
    [RANKS, POSITION, &["index", "row", "no", "nr", "#"]]
        .iter()
        .any(|known| is_one_of(word, known))
        || word.to_lowercase().ends_with("id")
}

/// Returns whether a cell stands where a number is missing.
pub(super) fn is_placeholder(cell: &str) -> bool {
    const WORDS: [&str; 13] = [
        "-", "–", "—", "?", "nan", "na", "n/a", "#n/a", "null", "none", "tbd", "inf", "infinity",
    ];
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Returns whether a cell above a number could head it. A spoilt number must not pass for a heading.
pub(super) fn could_be_heading(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic)
        && !cell.contains(|c: char| c.is_ascii_digit())
        && !is_placeholder(cell)
}
