//! Opens indexes whose keys were folded otherwise than `fold_loosely` folds them.
//!
//! Such an index is made with a custom folding, and its folding field is then replaced. That gives
//! what a release with other rules, or another version of Unicode, would have written.

use prefix_ranker::{Builder, Entry, Error, Query, Ranker, Typos, fold_loosely};

use crate::index_files::{
    answers, current_loose_field, open, open_by, opens_in_place, with_folding_field, written,
};
use crate::texts;

/// Builds entries that a folding without the rules for ё and ’ files elsewhere. Opening checks only
/// a sample of the own keys, so it cannot tell by itself: these are few among thousands, or aliases.
fn towns(builder: Builder) -> Ranker<u8> {
    let mut entries = vec![
        Entry::new("Орёл").with_weight(300).with_external_id("57"),
        Entry::new("Орехово Зуево").with_weight(300).with_tag("RU"),
        Entry::new("Sian").with_alias("Old Xi’an").with_tag("CN"),
    ];
    entries.extend((0..3000).map(|number| Entry::new(format!("town {number}"))));
    let numbered = entries.into_iter().zip((1..=u8::MAX).cycle());
    let entries = numbered.map(|(entry, number)| entry.with_payload(number));
    builder.words().build(entries).unwrap().with_note("towns")
}

/// Returns an index of the towns whose keys are only in lower case, with this folding field.
fn stale_index(field: &str) -> Vec<u8> {
    let builder = Ranker::builder().fold_with(|key| key.to_lowercase().into());
    with_folding_field(&written(&towns(builder)), field)
}

/// Returns the current field with one of its words replaced.
fn current_field_but(position: usize, replacement: &str) -> String {
    let field = current_loose_field();
    let mut words: Vec<&str> = field.split(' ').collect();
    words[position] = replacement;
    words.join(" ")
}

#[test]
fn the_field_records_the_versions_of_the_rules_and_of_unicode() {
    let dotted = |(major, minor, update)| format!("{major}.{minor}.{update}");
    let normal_forms = dotted(unicode_normalization::UNICODE_VERSION);
    let standard_library = dotted(char::UNICODE_VERSION);
    let expected = format!("loose 2 {normal_forms} {standard_library}");
    assert_eq!(current_loose_field(), expected);
}

/// If this fails because the folding was corrected, raise `RULES_VERSION`, and pin the new checksum
/// together with it. The characters are all far older than any Unicode version that can be built.
#[test]
fn the_rules_change_only_with_their_version() {
    let blocks = [
        '\0'..='\u{36F}',
        '\u{391}'..='\u{4FF}',
        '\u{591}'..='\u{5C7}',
        '\u{600}'..='\u{6FF}',
        '\u{1100}'..='\u{11FF}',
        '\u{1D00}'..='\u{1DBF}',
        '\u{1E00}'..='\u{1EFF}',
        '\u{2000}'..='\u{206F}',
        '\u{2C60}'..='\u{2C7F}',
        '\u{3131}'..='\u{318E}',
        '\u{A722}'..='\u{A76F}',
        '\u{AC00}'..='\u{ACFF}',
        '\u{FE20}'..='\u{FE2F}',
    ];
    let mut checksum = crc32fast::Hasher::new();
    for c in blocks.into_iter().flatten() {
        // What becomes of a mark depends on the letter that it stands on.
        for letter in ["", "a", "α", "е", "к"] {
            checksum.update(fold_loosely(&format!("{letter}{c}\n")).as_bytes());
        }
    }
    assert!(current_loose_field().starts_with("loose 2 "));
    assert_eq!(checksum.finalize(), 0xE66F_A0E2);
}

/// This shows that the stale index really has other keys, and that only its field can tell.
#[test]
fn an_index_with_the_current_versions_is_trusted() {
    let file = stale_index(&current_loose_field());
    assert!(opens_in_place(&file));
    let misread = open(&file).unwrap();
    assert_eq!(texts(misread.search("оре")), ["Орехово Зуево"]);
    assert_eq!(misread.count("xi'an"), 0);
}

#[test]
fn an_index_with_any_other_version_is_folded_again() {
    let built = towns(Ranker::builder().fold_loosely());
    for field in [
        "fold".to_owned(),
        current_field_but(1, "0"),
        current_field_but(1, "999"),
        current_field_but(2, "9.0.0"),
        current_field_but(3, "9.0.0"),
        format!("{} and more", current_loose_field()),
    ] {
        let file = stale_index(&field);
        assert!(!opens_in_place(&file), "{field}");
        let opened = open(&file).unwrap();

        // In the stored order, орёл came after орехово.
        assert_eq!(texts(opened.search("оре")), ["Орёл", "Орехово Зуево"]);
        assert_eq!(texts(opened.search(Query::new("xi'a").tag("CN"))), ["Sian"]);
        let everything = &Query::new("");
        assert!(answers(&opened, everything) == answers(&built, everything));
        let mistyped = Query::new("зуево орехвоо").typos(Typos::One);
        assert_eq!(texts(opened.search(mistyped)), ["Орехово Зуево"]);

        // Written again, it is the current index of the same entries, with their payloads and note.
        let rewritten = written(&opened);
        assert!(rewritten == written(&built), "{field}");
        assert!(opens_in_place(&rewritten));
    }
}

#[test]
fn keys_that_contradict_the_recorded_versions_are_folded_again_too() {
    let unfolded = Ranker::new([Entry::new("Zürich").with_payload(1)]).unwrap();
    for field in ["loose".to_owned(), current_loose_field()] {
        let file = with_folding_field(&written(&unfolded), &field);
        assert_eq!(texts(open(&file).unwrap().search("zur")), ["Zürich"]);
    }
}

#[test]
fn payloads_are_asked_for_by_their_stored_numbers() {
    // Unfolded, the capital sorts first.
    let unfolded = Ranker::new(["Zoo", "ant"].map(|text| Entry::new(text).with_payload(0)));
    let file = with_folding_field(&written(&unfolded.unwrap()), "fold");
    let opened = Ranker::builder()
        .open_with(file, |number, _| Ok::<_, Error>(number))
        .unwrap();
    let listed = opened.completions("").map(|c| (c.text(), *c.payload()));
    assert_eq!(listed.collect::<Vec<_>>(), [("ant", 1), ("Zoo", 0)]);
}

#[test]
fn a_custom_folding_does_not_stand_in_for_the_built_in_one() {
    for field in ["fold", "loose", "loose 0 9.0.0 9.0.0"] {
        let builder = Ranker::builder().fold_with(|key| key.to_lowercase().into());
        let error = open_by(builder, &stale_index(field)).unwrap_err();
        let Error::OtherFolding { stored, given, .. } = error else {
            panic!("{error}");
        };
        assert_eq!(Some(&*stored), field.split(' ').next());
        assert_eq!(given, "custom");
    }
}
