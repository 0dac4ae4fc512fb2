//! What a search puts first, on the cases that people meet.

use std::num::NonZeroU64;

use prefix_ranker::{Entry, Query, Ranker, Typos};

use crate::texts;

fn ranker_of<'a>(entries: impl IntoIterator<Item = impl Into<Entry<'a>>>) -> Ranker {
    let builder = Ranker::builder().fold_loosely().words();
    builder.build(entries).unwrap()
}

#[test]
fn names_are_found_as_people_type_them() {
    for (key, typed) in [
        ("Xi'an", "xian"),
        ("O’Hare", "ohare"),
        ("Chicago O'Hare", "ohare"),
        ("Chicago O'Hare", "ohare chic"),
        ("L'Aquila", "aquila"),
        ("Oak Ridge", "oakridge"),
        ("Oakridge", "oak ridge"),
        ("Git: Stage Changes", "gsc"),
        ("openRecentFile", "orf"),
        ("openRecentFile", "file open"),
        ("utf8Decode", "dec"),
        ("🎉party", "party"),
        ("party🎉time", "time"),
    ] {
        let ranker = ranker_of([key, "other"]);
        assert_eq!(texts(ranker.search(typed)), [key], "{typed}");
    }
}

#[test]
fn an_alias_has_no_initials_and_a_plural_no_word_of_its_own() {
    let ranker = ranker_of([Entry::new("URLs").with_alias("web page addresses")]);
    assert_eq!(ranker.search("page").count(), 1);
    assert_eq!(ranker.search("wpa").count(), 0);
    assert_eq!(ranker.search("ls").count(), 0);
}

#[test]
fn typed_punctuation_outweighs_popularity() {
    let ranker = ranker_of([
        ("C", 1_000_000),
        ("C++", 900_000),
        ("C#", 10),
        ("Visual C#", 5),
    ]);
    assert_eq!(texts(ranker.search("c#")), ["C#", "Visual C#", "C", "C++"]);
    assert_eq!(texts(ranker.search("c++")), ["C++"]);
    assert_eq!(texts(ranker.search("c").take(3)), ["C", "C++", "C#"]);
}

#[test]
fn words_side_by_side_come_before_scattered_ones() {
    let keys = [
        ("File: Open", 4),
        ("Open Recent File", 3),
        ("Quick Open File", 2),
        ("Open File", 1),
    ];
    let expected = [
        "Open File",
        "Quick Open File",
        "File: Open",
        "Open Recent File",
    ];
    assert_eq!(texts(ranker_of(keys).search("open file")), expected);
}

#[test]
fn the_highlight_shows_the_key_that_matched_best() {
    let entry = Entry::new("Greater York").with_alias("Old York");
    let ranker = ranker_of([entry.with_alias("York")]);
    let highlighted = |typed| ranker.search(typed).next().unwrap().highlight().key;
    assert_eq!(highlighted("york"), "Greater York");
    assert_eq!(highlighted("old"), "Old York");

    let entry = Entry::new("Eboracum").with_alias("Old York");
    let ranker = ranker_of([entry.with_alias("York")]);
    assert_eq!(
        ranker.search("york").next().unwrap().highlight().key,
        "York"
    );
}

#[test]
fn a_typed_word_may_be_a_whole_tag_if_another_matches_a_key() {
    let town = |name, country| Entry::new(name).with_tag(country).with_external_id(country);
    let ranker = ranker_of([
        town("Paris", "France"),
        town("Paris", "United States"),
        town("Lyon", "France"),
    ]);
    let countries = |query: Query| -> Vec<&str> {
        let found = ranker.search(query);
        found.map(|town| town.external_id().unwrap()).collect()
    };
    for typed in ["paris france", "FRANCE par", "Paris, France"] {
        assert_eq!(countries(typed.into()), ["France"], "{typed}");
    }
    assert_eq!(countries("paris united states".into()), ["United States"]);
    let mistyped = Query::new("prais france").typos(Typos::One);
    assert_eq!(countries(mistyped), ["France"]);
    assert_eq!(countries(Query::new("p").tag("FRANCE")), ["France"]);
    for typed in ["france", "paris fra", "lyon united states"] {
        assert_eq!(countries(typed.into()), [""; 0], "{typed}");
    }
}

#[test]
fn a_stray_pick_wins_on_its_day_and_then_fades() {
    let builder = Ranker::builder().half_life(NonZeroU64::new(30).unwrap());
    let mut ranker = builder.build([("Bern", 1_000_000), ("Berg", 1)]).unwrap();
    let village = ranker.find("Berg", "Berg").unwrap().id();
    ranker.record_use_at(village, 100);

    assert_eq!(texts(ranker.search("Ber")), ["Berg", "Bern"]);
    assert_eq!(
        texts(ranker.search(Query::new("B").at(100))),
        ["Berg", "Bern"]
    );
    assert_eq!(
        texts(ranker.search(Query::new("B").at(400))),
        ["Bern", "Berg"]
    );
    assert_eq!(texts(ranker.completions("Ber")), ["Berg", "Bern"]);
}

#[test]
fn a_signal_is_asked_only_about_entries_that_could_still_win() {
    let ranker = ranker_of((0..20_000).map(|number| (format!("shop {number}"), number)));
    let mut asked_count = 0;
    let halved_if_odd = ranker.search_with("shop", |shop| {
        asked_count += 1;
        Some(if shop.weight() % 2 == 1 { 0.5 } else { 1.0 })
    });
    assert_eq!(texts(halved_if_odd.take(2)), ["shop 19998", "shop 19996"]);
    assert_eq!(asked_count, 4);
}

#[test]
fn a_signal_outside_its_range_is_held_to_it() {
    let ranker = ranker_of([("a", 4), ("b", 3), ("c", 2), ("d", 1)]);
    let found = ranker.search_with("", |entry| match entry.text() {
        "a" => Some(f64::NAN),
        "b" => Some(-1.0),
        "c" => Some(1.0),
        _ => Some(f64::INFINITY),
    });
    assert_eq!(texts(found), ["c", "d", "a", "b"]);
}

#[test]
fn typos_that_were_prepared_build_nothing_more() {
    let ranker = ranker_of((0..1000).map(|number| format!("word{number}")));
    let fresh = ranker.memory_usage();
    ranker.prepare_typos();
    let prepared = ranker.memory_usage();
    assert!(prepared > fresh);

    let mut mistyped = ranker.search(Query::new("wrod12").typos(Typos::One));
    assert_eq!(mistyped.next().unwrap().text(), "word12");
    assert_eq!(ranker.memory_usage(), prepared);
}

#[test]
fn what_was_learned_follows_an_id_into_an_edition_that_renames_it() {
    let city = |name| Entry::new(name).with_external_id("17");
    let mut ranker = ranker_of([city("Bombay")]);
    let id = ranker.find_by_id("17").unwrap().id();
    ranker.record_use(id);
    ranker.pin("Home", id);

    let mut next_edition = ranker_of([city("Mumbai"), Entry::new("Homer")]);
    next_edition.set_learned(&ranker.learned()).unwrap();
    assert_eq!(next_edition.find_by_id("17").unwrap().uses(), 1);
    assert_eq!(texts(next_edition.search("HOME")), ["Mumbai", "Homer"]);
}

#[test]
fn uses_that_wait_for_an_entry_go_to_it_under_a_new_name() {
    let mut old = ranker_of([Entry::new("Bombay").with_external_id("17")]);
    old.pick("bom", 0);
    let mut ranker = ranker_of(["Pune"]);
    ranker.set_learned(&old.learned()).unwrap();
    ranker.replace_by_id("17", "Mumbai").unwrap();
    assert_eq!(ranker.find_by_id("17").unwrap().uses(), 1);
}

#[test]
fn renaming_a_hidden_entry_hides_no_other() {
    let spam = Entry::new("Spam").with_external_id("1");
    let mut ranker = ranker_of([spam, Entry::new("Paris")]);
    ranker.hide("Spam");
    ranker.replace_by_id("1", "More spam").unwrap();
    assert_eq!(texts(ranker.search("")), ["Paris"]);
    ranker.replace_by_id("1", "Paris").unwrap();
    assert_eq!(texts(ranker.search("")), ["Paris", "Paris"]);
}
