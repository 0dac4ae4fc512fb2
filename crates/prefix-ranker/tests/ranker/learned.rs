//! What a ranker learns, and how that moves between rankers and editions of a dictionary.

use std::collections::{BTreeMap, BTreeSet};

use prefix_ranker::{Entry, EntryId, Faded, Learned, Ranker};

/// Returns the text, weight and uses of each entry, in rank order.
fn listed(ranker: &Ranker) -> Vec<(&str, u64, u64)> {
    ranker
        .completions("")
        .map(|c| (c.text(), c.weight(), c.uses()))
        .collect()
}

fn taught() -> Ranker {
    let mut ranker = Ranker::new([("ant", 5), ("bee", 4), ("cat", 3), ("dog", 2)]).unwrap();
    ranker.pick("cat", 0);
    ranker.pick("bee", 0);
    ranker.hide("bee");
    ranker.add(("eel", 1)).unwrap();
    ranker.add("dog").unwrap();
    ranker
}

/// Returns the name of an entry whose key is its text.
fn name(text: &str) -> (String, String) {
    (text.to_owned(), text.to_owned())
}

#[test]
fn the_fields_hold_just_what_was_learned() {
    let mut expected = Learned::default();
    expected.uses = BTreeMap::from([(name("bee"), 1), (name("cat"), 1)]);
    expected.added = BTreeMap::from([(name("dog"), 0), (name("eel"), 1)]);
    expected.hidden = BTreeSet::from(["bee".to_owned()]);
    assert_eq!(taught().learned(), expected);
}

#[test]
fn entries_with_ids_and_uses_with_times_have_fields_of_their_own() {
    let mut ranker = towns();
    let idaho = Entry::new("Paris").with_key("p").with_external_id("idaho");
    let id = ranker.add(idaho.with_weight(4)).unwrap();
    ranker.record_use_at(id, 10);
    ranker.record_use_at(id, 20);

    let name = ("p".to_owned(), "Paris".to_owned(), "idaho".to_owned());
    let mut expected = Learned::default();
    expected.uses_by_id.insert(name.clone(), 2);
    expected.added_by_id.insert(name.clone(), 4);
    let (key, text, id) = name;
    expected
        .faded
        .insert((key, text, Some(id)), Faded::new(1.5, 20).unwrap());
    assert_eq!(ranker.learned(), expected);
}

#[test]
fn an_entry_that_stays_added_keeps_its_id_though_its_weight_changes() {
    let mut ranker = taught();
    let eel = ranker.find("eel", "eel").unwrap().id();
    let mut learned = ranker.learned();
    ranker.set_learned(&learned).unwrap();
    assert_eq!(ranker.get(eel).map(|c| c.text()), Some("eel"));

    learned.added.insert(name("eel"), 9);
    ranker.set_learned(&learned).unwrap();
    assert_eq!(ranker.get(eel).map(|c| c.weight()), Some(9));
}

#[test]
fn what_was_learned_outlasts_an_edition_that_lacks_the_entry() {
    let learned = taught().learned();
    let mut second = Ranker::new([("ant", 9), ("fox", 8)]).unwrap();
    second.set_learned(&learned).unwrap();
    assert_eq!(
        listed(&second),
        [("ant", 9, 0), ("fox", 8, 0), ("eel", 1, 0), ("dog", 0, 0)]
    );
    assert_eq!(second.learned(), learned);

    let new_bee = Entry::new("bee").with_key("honey");
    let mut third = Ranker::new([("cat", 1).into(), ("eel", 7).into(), new_bee]).unwrap();
    third.set_learned(&second.learned()).unwrap();
    assert_eq!(
        listed(&third),
        [("cat", 1, 1), ("eel", 7, 0), ("dog", 0, 0)]
    );
    third.add("bee").unwrap();
    assert_eq!(crate::texts(third.completions("honey")), ["bee"]);
    assert_eq!(third.find("bee", "bee").unwrap().uses(), 1);
}

#[test]
fn setting_nothing_learned_restores_the_dictionary() {
    let mut ranker = taught();
    ranker.set_learned(&Learned::default()).unwrap();
    assert_eq!(
        listed(&ranker),
        [("ant", 5, 0), ("bee", 4, 0), ("cat", 3, 0), ("dog", 2, 0)]
    );
    assert_eq!(ranker.learned(), Learned::default());
}

#[test]
fn changes_to_the_dictionary_are_not_learned() {
    let mut ranker = taught();
    let before = ranker.learned();
    let ant = ranker.find("ant", "ant").unwrap().id();
    ranker.set_weight(ant, 100);
    ranker.remove(ant);
    ranker.insert("gnu").unwrap();
    ranker.insert(("eel", 6)).unwrap();
    assert_eq!(ranker.learned(), before);
    ranker.set_learned(&Learned::default()).unwrap();
    assert_eq!(ranker.find("eel", "eel").unwrap().weight(), 6);
}

#[test]
fn an_absent_entry_gets_its_uses_when_it_arrives_and_they_are_halved_meanwhile() {
    let mut learned = Learned::default();
    learned.uses.insert(name("yak"), 9);
    let mut ranker = Ranker::default();
    ranker.set_learned(&learned).unwrap();
    ranker.halve_uses();
    ranker.insert("yak").unwrap();
    assert_eq!(listed(&ranker), [("yak", 0, 4)]);
}

#[test]
fn added_entries_get_their_payloads_from_the_caller() {
    let mut ranker = Ranker::default();
    ranker
        .set_learned_with(&taught().learned(), |_, text| text.to_uppercase())
        .unwrap();
    let payloads: Vec<_> = ranker.completions("").map(|c| c.payload()).collect();
    assert_eq!(payloads, ["EEL", "DOG"]);
}

#[test]
fn the_dictionary_can_change_a_hidden_entry() {
    let mut ranker = Ranker::new(["ant", "bee"]).unwrap();
    let ant = ranker.pick("ant", 0).unwrap().id();
    let bee = ranker.pick("bee", 0).unwrap().id();
    assert_eq!(ranker.hide("ant"), 1);
    assert_eq!(ranker.hide("bee"), 1);
    assert_eq!(ranker.hide("bee"), 0);

    assert_eq!(ranker.remove(ant), Some(()));
    assert_eq!(ranker.remove(ant), None);
    assert_eq!(ranker.set_weight(bee, 5), Some(0));

    assert_eq!(ranker.unhide("ant"), 0);
    assert_eq!(ranker.unhide("bee"), 1);
    assert_eq!(ranker.learned().uses, BTreeMap::from([(name("bee"), 1)]));
    assert_eq!(listed(&ranker), [("bee", 5, 1)]);
}

#[test]
fn an_id_from_another_edition_names_nothing() {
    let id = taught().completion("", 0).unwrap().id();
    assert_eq!(taught().remove(id), None);
}

#[test]
fn clones_that_go_separate_ways_share_no_new_id() {
    let mut one = Ranker::new(["ant"]).unwrap();
    let mut other = one.clone();
    let bee = one.insert("bee").unwrap();
    let cat = other.insert("cat").unwrap();
    assert_eq!(other.remove(bee), None);
    assert_eq!(one.remove(cat), None);

    // The id of an entry from before the clone is good in both.
    let ant = one.find("ant", "ant").unwrap().id();
    assert_eq!(other.remove(ant), Some(()));
    assert_eq!(listed(&one), [("ant", 0, 0), ("bee", 0, 0)]);
    assert_eq!(listed(&other), [("cat", 0, 0)]);
}

/// Returns three namesakes, in a ranker whose half-life is 10.
fn towns() -> Ranker {
    let paris = |id, weight| Entry::new("Paris").with_external_id(id).with_weight(weight);
    let builder = Ranker::builder().half_life(10.try_into().unwrap());
    builder
        .build([
            paris("texas", 25),
            paris("france", 2000),
            paris("ontario", 12),
        ])
        .unwrap()
}

/// Returns the external id and the uses of each entry, in rank order.
fn towns_in_order(ranker: &Ranker) -> Vec<(&str, u64)> {
    ranker
        .completions("")
        .map(|c| (c.external_id().unwrap(), c.uses()))
        .collect()
}

#[test]
fn uses_without_an_id_go_to_the_heaviest_namesake_and_without_a_time_to_the_latest() {
    let mut ranker = towns();
    let mut learned = Learned::default();
    learned.uses.insert(name("Paris"), 3);
    ranker.set_learned(&learned).unwrap();
    let [texas, ontario] =
        ["texas", "ontario"].map(|id| ranker.find_namesake("Paris", "Paris", id).unwrap().id());
    ranker.record_use_at(texas, 1000);
    assert_eq!(
        towns_in_order(&ranker),
        [("france", 3), ("texas", 1), ("ontario", 0)]
    );
    ranker.record_use_at(ontario, 1015);
    assert_eq!(
        towns_in_order(&ranker),
        [("france", 3), ("ontario", 1), ("texas", 1)]
    );
    ranker.record_use(texas);
    assert_eq!(
        towns_in_order(&ranker),
        [("texas", 2), ("france", 3), ("ontario", 1)]
    );

    // A ranker without a half-life ranks by the counts, and passes the times on.
    let mut plain: Ranker = Ranker::default();
    plain.set_learned(&ranker.learned()).unwrap();
    let mut next = towns();
    next.set_learned(&plain.learned()).unwrap();
    assert_eq!(towns_in_order(&next), towns_in_order(&ranker));
}

/// Returns a ranker of `ant` and `bee`, which has learned `learned`, and the id of `ant`.
fn insects(half_life: Option<u64>, learned: &Learned) -> (Ranker, EntryId) {
    let mut builder = Ranker::builder();
    if let Some(half_life) = half_life {
        builder = builder.half_life(half_life.try_into().unwrap());
    }
    let mut ranker = builder.build(["ant", "bee"]).unwrap();
    ranker.set_learned(learned).unwrap();
    let ant = ranker.find("ant", "ant").unwrap().id();
    (ranker, ant)
}

fn sums(ranker: &Ranker) -> Vec<(f64, u64)> {
    let all = ranker.learned().faded.into_values();
    all.map(|faded| (faded.sum(), faded.time())).collect()
}

#[test]
fn undoing_the_latest_use_restores_what_was_learned_however_old_that_is() {
    for half_life in [Some(10), None] {
        for time in [7, 8, 33, 1000, u64::MAX] {
            let (mut ranker, ant) = insects(half_life, &Learned::default());
            ranker.record_use_at(ant, 0);
            ranker.record_use_at(ant, 7);
            let before = ranker.learned();

            ranker.record_use_at(ant, time);
            assert_eq!(ranker.undo_use_at(ant, time), Some(2));
            assert_eq!(ranker.learned(), before);
            ranker.record_use(ant);
            assert_eq!(ranker.undo_use(ant), Some(2));
            assert_eq!(ranker.learned(), before);
        }
    }
}

#[test]
fn any_use_is_undone_by_its_time_after_reopening() {
    let (mut first, ant) = insects(Some(10), &Learned::default());
    for time in [0, 10, 20, 30] {
        first.record_use_at(ant, time);
    }
    for (time, rest) in [(0, 1.75), (10, 1.625), (20, 1.375), (30, 0.875)] {
        let (mut ranker, ant) = insects(Some(10), &first.learned());
        assert_eq!(ranker.undo_use_at(ant, time), Some(3));
        assert_eq!(sums(&ranker), [(rest, 30)]);
    }
}

#[test]
fn a_ranker_without_a_half_life_passes_on_the_time_of_each_use() {
    let (mut plain, ant) = insects(None, &Learned::default());
    let bee = plain.find("bee", "bee").unwrap().id();
    for time in [0, 20, 10] {
        plain.record_use_at(ant, time);
    }
    plain.record_use_at(bee, 30);
    plain.record_use(ant);

    let (fading, _) = insects(Some(10), &plain.learned());
    assert_eq!(sums(&fading), [(1.875, 30), (1.0, 30)]);
    assert_eq!(fading.learned().more_faded, BTreeMap::new());
}

#[test]
fn uses_without_a_time_grow_no_younger_with_later_picks() {
    let mut mixed = Learned::default();
    mixed.uses = BTreeMap::from([(name("ant"), 1), (name("bee"), 4), (name("yak"), 2)]);
    let (key, text) = name("ant");
    let faded = Faded::new(1.0, 10).unwrap();
    mixed.faded.insert((key, text, None), faded);

    for half_life in [Some(10), None] {
        let (mut ranker, ant) = insects(half_life, &mixed);
        ranker.record_use_at(ant, 1000);
        let (fading, _) = insects(Some(10), &ranker.learned());
        assert_eq!(sums(&fading), [(1.0, 1000), (4.0, 10), (2.0, 10)]);
    }
}

#[test]
fn the_weight_that_an_added_entry_is_given_later_is_learned() {
    let mut ranker = taught();
    let eel = ranker.find("eel", "eel").unwrap().id();
    ranker.set_weight(eel, 70);

    let (reopened, _) = insects(None, &ranker.learned());
    assert_eq!(reopened.find("eel", "eel").unwrap().weight(), 70);
}

#[test]
fn hiding_a_text_hides_all_its_namesakes() {
    let mut ranker = towns();
    assert_eq!(ranker.hide("Paris"), 3);
    assert!(ranker.is_hidden("Paris"));
    assert_eq!(towns_in_order(&ranker), []);
}

#[cfg(feature = "serde")]
mod json {
    use super::*;

    fn read(json: &str) -> Result<Learned, String> {
        serde_json::from_str(json).map_err(|error| error.to_string())
    }

    /// The rows with and without ids are in one order.
    #[test]
    fn it_holds_all_that_was_learned_as_sorted_rows() {
        let mut ranker = towns();
        ranker.set_learned(&taught().learned()).unwrap();
        let idaho = ranker
            .add(Entry::new("Paris").with_external_id("idaho"))
            .unwrap();
        ranker.record_use_at(idaho, 3);
        ranker.record_use_at(idaho, 13);

        let expected = concat!(
            r#"{"uses":["#,
            r#"{"key":"Paris","text":"Paris","id":"idaho","uses":2,"faded":[1.5,13]},"#,
            r#"{"key":"bee","text":"bee","id":null,"uses":1,"faded":[1.0,3]},"#,
            r#"{"key":"cat","text":"cat","id":null,"uses":1,"faded":[1.0,3]}],"#,
            r#""added":["#,
            r#"{"key":"Paris","text":"Paris","id":"idaho","weight":0},"#,
            r#"{"key":"dog","text":"dog","id":null,"weight":0},"#,
            r#"{"key":"eel","text":"eel","id":null,"weight":1}],"#,
            r#""hidden":["bee"]}"#,
        );
        assert_eq!(serde_json::to_string(&ranker.learned()).unwrap(), expected);
        assert_eq!(read(expected), Ok(ranker.learned()));
    }

    #[test]
    fn labels_and_pins_are_read_back_from_json_and_from_a_compact_format() {
        let mut ranker = towns();
        ranker.pick("", 0);
        let without_labels = ranker.learned();
        let wien = Entry::new("Wien").with_alias("Vienna").with_tag("AT");
        let wien = ranker.add(wien).unwrap();
        ranker.pin("w", wien);

        for learned in [without_labels, ranker.learned()] {
            let json = serde_json::to_string(&learned).unwrap();
            assert_eq!(read(&json).as_ref(), Ok(&learned));

            // Where a compact form is followed by more, it has to show its own end.
            let followed = (learned, 7_u8);
            let bytes = postcard::to_allocvec(&followed).unwrap();
            assert_eq!(postcard::from_bytes(&bytes), Ok(followed));
        }
    }

    #[test]
    fn sums_that_are_kept_apart_are_read_back() {
        let (mut ranker, ant) = insects(None, &Learned::default());
        for time in [5, 1, 3] {
            ranker.record_use_at(ant, time);
        }
        let json = serde_json::to_string(&ranker.learned()).unwrap();
        assert_eq!(read(&json), Ok(ranker.learned()));
    }

    #[test]
    fn empty_lists_and_absent_values_may_be_left_out() {
        let mut expected = Learned::default();
        assert_eq!(read("{}").as_ref(), Ok(&expected));
        expected.uses.insert(("k".to_owned(), "t".to_owned()), 2);
        assert_eq!(
            read(r#"{"uses": [{"key": "k", "text": "t", "uses": 2}]}"#),
            Ok(expected)
        );
    }

    #[test]
    fn wrong_rows_are_refused_with_the_reason() {
        let uses = r#"{"key": "k", "text": "t", "uses": 2, "faded": [1.5, 9]}"#;
        let negative = uses.replace("1.5", "-1");
        let added = r#"{"key": "k", "text": "t", "id": "7", "weight": 2}"#;
        for (json, reason) in [
            (
                format!(r#"{{"uses": [{negative}]}}"#),
                "expected a faded sum above 0, found -1",
            ),
            (
                format!(r#"{{"uses": [{uses}, {uses}]}}"#),
                "expected each entry once",
            ),
            (
                format!(r#"{{"added": [{added}, {added}]}}"#),
                "expected each entry once",
            ),
            (format!(r#"{{"added": [{uses}]}}"#), "unknown field `uses`"),
        ] {
            let message = read(&json).unwrap_err();
            assert!(message.starts_with(reason), "{message}");
        }
    }
}
