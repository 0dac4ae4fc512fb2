use prefix_ranker::{Entry, Learned, Ranker};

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
    assert_eq!(third.count("honey"), 1);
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
fn an_absent_entry_gets_its_uses_when_it_arrives_and_they_fade_meanwhile() {
    let mut learned = Learned::default();
    learned.uses.insert(("yak".into(), "yak".into()), 9);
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
    assert!(
        ranker
            .completions("")
            .map(|c| c.payload())
            .eq(["EEL", "DOG"])
    );
}

#[test]
fn the_dictionary_can_change_a_hidden_entry() {
    let mut ranker = Ranker::new(["ant", "bee"]).unwrap();
    let [ant, bee] = ["ant", "bee"].map(|text| ranker.pick(text, 0).unwrap().id());
    assert_eq!([ranker.hide("ant"), ranker.hide("bee")], [1, 1]);
    assert_eq!(
        (
            ranker.remove(ant),
            ranker.remove(ant),
            ranker.set_weight(bee, 5)
        ),
        (Some(()), None, Some(0))
    );
    assert_eq!(
        [
            ranker.unhide("ant"),
            ranker.unhide("bee"),
            ranker.learned().uses.len()
        ],
        [0, 1, 1]
    );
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
    let (bee, cat) = (one.insert("bee").unwrap(), other.insert("cat").unwrap());
    assert_eq!(
        (other.remove(bee), one.remove(cat), other.len()),
        (None, None, 2)
    );
    assert_eq!(other.remove(one.find("ant", "ant").unwrap().id()), Some(()));
}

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

fn towns_in_order(ranker: &Ranker) -> Vec<(&str, u64)> {
    ranker
        .completions("")
        .map(|c| (c.external_id().unwrap(), c.uses()))
        .collect()
}

#[test]
fn uses_without_an_id_go_to_the_heaviest_namesake_and_without_a_time_to_the_latest() {
    let (mut ranker, mut learned) = (towns(), Learned::default());
    learned.uses.insert(("Paris".into(), "Paris".into()), 3);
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
    assert_eq!(
        (next.hide("Paris"), next.is_hidden("Paris"), next.len()),
        (3, true, 0)
    );
}

#[cfg(feature = "serde")]
#[test]
fn json_holds_all_that_was_learned() {
    let mut ranker = towns();
    ranker.set_learned(&taught().learned()).unwrap();
    let id = ranker
        .add(Entry::new("Paris").with_external_id("idaho"))
        .unwrap();
    [3, 7]
        .map(|time| ranker.record_use_at(id, time))
        .iter()
        .for_each(|uses| assert!(uses.is_some()));
    let json = serde_json::to_string(&ranker.learned()).unwrap();
    assert_eq!(
        serde_json::from_str::<Learned>(&json).unwrap(),
        ranker.learned()
    );

    let row = r#"{"key": "k", "text": "t", "uses": 2, "faded": [1.5, 9]}"#;
    let read = |rows: &str| serde_json::from_str::<Learned>(&format!(r#"{{"uses": [{rows}]}}"#));
    assert_eq!(read(row).unwrap().faded.values().next().unwrap().time(), 9);
    assert!(read(&row.replace("1.5", "-1")).is_err() && read(&[row; 2].join(",")).is_err());
}
