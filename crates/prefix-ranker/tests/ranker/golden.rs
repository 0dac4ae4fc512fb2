//! An index that the release 6b851e7 wrote, which folds loosely and is large enough to use every
//! structure of its format.
//!
//! It has words, aliases, tags, ids and payloads, and many levels of prefixes that are too large to
//! be searched row by row. Never write it again.

use prefix_ranker::{Entry, Error, Query, Ranker, Typos};

use crate::index::with_checksum;

const INDEX: &[u8] = include_bytes!("../golden/index-v1-loose.ranker");
/// Where the header has the layout.
const LAYOUT_PLACE: usize = 12;

const SYLLABLES: [&str; 8] = ["sa", "sa", "San", "ré", "ß", "ko", "n’", " "];
/// Each is what was typed, and a text that only loose folding finds by it.
const LOOSE_MATCHES: [(&str, &str); 5] = [
    ("xi'a", "Xi’an"),
    ("орел", "Орёл"),
    ("замок", "за\u{301}мок"),
    ("שלום", "שָׁלוֹם"),
    ("한그", "한글"),
];

/// The ranker that the index was written from. It has a generator of its own, so that no update of
/// a library can change it.
fn ranker() -> Ranker<u8> {
    let mut state = 1_u64;
    let mut below = |bound: u64| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) % bound
    };
    let mut entries: Vec<Entry> = LOOSE_MATCHES
        .iter()
        .map(|&(_, text)| Entry::new(text))
        .collect();
    for number in 0..600 {
        let mut text = String::new();
        for _ in 0..2 + below(5) {
            text += SYLLABLES[below(8) as usize];
        }
        let mut entry = Entry::new(text.clone()).with_weight(below(50) << below(40));
        if number % 7 == 0 {
            entry = entry.with_alias(format!("Ко {text}"));
        }
        if number % 5 == 0 {
            entry = entry
                .with_tag(["N", "S"][number % 2])
                .with_external_id(number.to_string());
        }
        if number % 11 == 0 {
            entry = entry.with_key(format!("key {number}"));
        }
        entries.push(entry);
    }
    let numbered = entries.into_iter().zip((0..=u8::MAX).cycle());
    let builder = Ranker::builder().fold_loosely().words();
    let ranker = builder.build(numbered.map(|(entry, number)| entry.with_payload(number)));
    ranker.unwrap().with_note("golden")
}

/// All that a query finds, in order.
fn answers(ranker: &Ranker<u8>, query: Query) -> Vec<String> {
    let mut answers = Vec::new();
    for found in ranker.search(query) {
        let aliases: Vec<_> = found.aliases().collect();
        answers.push(format!(
            "{found:?} {:?} {} {aliases:?}",
            found.external_id(),
            found.payload()
        ));
    }
    answers
}

#[test]
fn the_loose_index_opens_whole_in_its_layout_and_in_an_unknown_one() {
    let built = ranker();
    let mut typed: Vec<String> = ["", "key", "ко s"].map(String::from).to_vec();
    for first in SYLLABLES {
        typed.push(first.to_owned());
        typed.extend(SYLLABLES.map(|second| format!("{first}{second}")));
    }
    let mut other_layout = INDEX.to_vec();
    other_layout[LAYOUT_PLACE] = 99;

    for file in [INDEX.to_vec(), with_checksum(other_layout)] {
        let opened = Ranker::builder()
            .open_with(file, |_, bytes| Ok::<u8, Error>(bytes[0]))
            .unwrap();
        assert_eq!((opened.note(), opened.len()), ("golden", built.len()));
        for (typed, text) in LOOSE_MATCHES {
            assert!(
                opened.search(typed).map(|found| found.text()).eq([text]),
                "{typed}"
            );
        }
        for typed in &typed {
            for query in [
                Query::new(typed),
                Query::new(typed).tag("N"),
                Query::new(typed).typos(Typos::Auto),
            ] {
                assert!(
                    answers(&opened, query) == answers(&built, query),
                    "{query:?}"
                );
            }
            assert_eq!(opened.count(typed), built.count(typed), "{typed}");
        }
    }
}

#[test]
fn the_loose_index_is_still_written_alike() {
    let mut written = Vec::new();
    ranker()
        .write_with(&mut written, |&payload, bytes| bytes.push(payload))
        .unwrap();
    assert!(written == INDEX);
}
