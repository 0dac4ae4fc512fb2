//! Indexes as they were stored. Never write them again.
//!
//! The release 6b851e7 wrote two, in layout 1. The small one has the folding `fold`, which is only
//! ever read. The large one folds loosely, and uses every structure of the format: words, aliases,
//! tags, ids, payloads, and many levels of prefixes that are too large to be searched row by row.
//! Neither records any version of its folding. The third is the large one in layout 2.

use prefix_ranker::{Entry, Query, Ranker, Typos};

use crate::index_files::{
    answers, current_loose_field, folding_field, open, open_by, opens_in_place, with_folding_field,
    with_unknown_layout, written,
};
use crate::texts;

pub(crate) const SMALL_INDEX: &[u8] = include_bytes!("../golden/index-v1.ranker");
const LOOSE_INDEX: &[u8] = include_bytes!("../golden/index-v1-loose.ranker");
const LAYOUT_2_INDEX: &[u8] = include_bytes!("../golden/index-v1-layout-2.ranker");

const SYLLABLES: [&str; 8] = ["sa", "sa", "San", "ré", "ß", "ko", "n’", " "];
/// Each is what was typed, and a text that only loose folding finds by it.
const LOOSE_MATCHES: [(&str, &str); 5] = [
    ("xi'a", "Xi’an"),
    ("орел", "Орёл"),
    ("замок", "за\u{301}мок"),
    ("שלום", "שָׁלוֹם"),
    ("한그", "한글"),
];

/// Returns the entries that the small index was written from, folded loosely.
pub(crate) fn small_ranker() -> Ranker<u8> {
    let munich = Entry::new("Munich")
        .with_alias("München")
        .with_tag("DE")
        .with_external_id("7")
        .with_weight(1 << 40);
    let hello = Entry::new("你好").with_key("Ni Hao").with_weight(3);
    let mut entries = vec![munich, hello, Entry::new("")];
    entries.extend((0..70).map(|number| Entry::new(format!("n{number}"))));
    numbered_ranker(entries)
}

/// Returns the ranker that the loose index was written from.
fn loose_ranker() -> Ranker<u8> {
    let mut numbers = Numbers { state: 1 };
    let mut entries: Vec<Entry> = LOOSE_MATCHES
        .iter()
        .map(|&(_, text)| Entry::new(text))
        .collect();
    for number in 0..600 {
        let mut text = String::new();
        for _ in 0..2 + numbers.below(5) {
            text += SYLLABLES[numbers.below(8) as usize];
        }
        let weight = numbers.below(50) << numbers.below(40);
        let mut entry = Entry::new(text.clone()).with_weight(weight);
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
    numbered_ranker(entries)
}

/// A generator of its own, so that no update of a library can change the entries.
struct Numbers {
    state: u64,
}

impl Numbers {
    fn below(&mut self, bound: u64) -> u64 {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.state >> 33) % bound
    }
}

/// Builds a ranker in which each entry's payload is the lowest byte of its position.
fn numbered_ranker(entries: Vec<Entry>) -> Ranker<u8> {
    let numbered = entries.into_iter().enumerate();
    let entries = numbered.map(|(position, entry)| entry.with_payload(position as u8));
    let ranker = Ranker::builder().fold_loosely().words().build(entries);
    ranker.unwrap().with_note("golden")
}

#[test]
fn the_index_with_the_weaker_folding_opens_whole_and_matches_loosely() {
    assert_eq!(folding_field(SMALL_INDEX), "fold");
    assert!(!opens_in_place(SMALL_INDEX));
    let built = small_ranker();

    for file in [SMALL_INDEX.to_vec(), with_unknown_layout(SMALL_INDEX)] {
        for builder in [Ranker::builder(), Ranker::builder().fold_loosely().words()] {
            let opened = open_by(builder, &file).unwrap();
            assert_eq!(opened.len(), 73);
            assert_eq!(opened.note(), "golden");
            assert!(opened.folds());
            // The index holds every field of every entry, so equal bytes mean that nothing is lost.
            assert!(written(&opened) == written(&built));

            // Only loose folding passes over a soft hyphen.
            assert_eq!(texts(opened.search("MÜN\u{AD}CH")), ["Munich"]);
            assert_eq!(texts(opened.search("hao")), ["你好"]);
            assert_eq!(texts(opened.search(Query::new("").tag("DE"))), ["Munich"]);
        }
    }
}

#[test]
fn the_loose_index_opens_whole_in_place_and_when_it_is_built_again() {
    let built = loose_ranker();
    let mut prefixes: Vec<String> = ["", "key", "ко s"].map(String::from).to_vec();
    for first in SYLLABLES {
        prefixes.push(first.to_owned());
        prefixes.extend(SYLLABLES.map(|second| format!("{first}{second}")));
    }

    for file in [
        LOOSE_INDEX.to_vec(),
        with_folding_field(LAYOUT_2_INDEX, &current_loose_field()),
        with_unknown_layout(LAYOUT_2_INDEX),
        with_folding_field(LOOSE_INDEX, "loose 0 15.0.0 15.0.0"),
    ] {
        let opened = open(&file).unwrap();
        assert_eq!(opened.note(), "golden");
        assert_eq!(opened.len(), built.len());
        for (typed, text) in LOOSE_MATCHES {
            assert_eq!(texts(opened.search(typed)), [text]);
        }
        for prefix in &prefixes {
            let plain = || Query::new(prefix);
            for query in &[plain(), plain().tag("N"), plain().typos(Typos::Auto)] {
                assert!(
                    answers(&opened, query) == answers(&built, query),
                    "{query:?}"
                );
            }
            assert_eq!(opened.count(prefix), built.count(prefix), "{prefix}");
        }
    }
}

#[test]
fn only_the_current_layout_opens_in_place() {
    let current = |file| with_folding_field(file, &current_loose_field());
    assert!(!opens_in_place(&current(LOOSE_INDEX)));
    assert!(opens_in_place(&current(LAYOUT_2_INDEX)));
}

#[test]
fn the_loose_index_is_still_written_alike() {
    let mut file = Vec::new();
    loose_ranker()
        .write_with(&mut file, |&payload, bytes| bytes.push(payload))
        .unwrap();
    assert!(file == with_folding_field(LAYOUT_2_INDEX, &current_loose_field()));
}
