use prefix_ranker::{Entry, Learned, Ranker};

fn listed(ranker: &Ranker) -> Vec<(&str, u64, u64)> {
    ranker.completions("").map(|c| (c.text(), c.weight(), c.uses())).collect()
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
    assert_eq!(listed(&second), [("ant", 9, 0), ("fox", 8, 0), ("eel", 1, 0), ("dog", 0, 0)]);
    assert_eq!(second.learned(), learned);

    let new_bee = Entry::new("bee").with_key("honey");
    let mut third = Ranker::new([("cat", 1).into(), ("eel", 7).into(), new_bee]).unwrap();
    third.set_learned(&second.learned()).unwrap();
    assert_eq!(listed(&third), [("cat", 1, 1), ("eel", 7, 0), ("dog", 0, 0)]);
    third.add("bee").unwrap();
    assert_eq!(third.count("honey"), 1);
    assert_eq!(third.find("bee", "bee").unwrap().uses(), 1);
}

#[test]
fn setting_nothing_learned_restores_the_dictionary() {
    let mut ranker = taught();
    ranker.set_learned(&Learned::default()).unwrap();
    assert_eq!(listed(&ranker), [("ant", 5, 0), ("bee", 4, 0), ("cat", 3, 0), ("dog", 2, 0)]);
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
    ranker.set_learned_with(&taught().learned(), |_, text| text.to_uppercase()).unwrap();
    assert!(ranker.completions("").map(|c| c.payload()).eq(["EEL", "DOG"]));
}

#[test]
fn the_dictionary_can_change_a_hidden_entry() {
    let mut ranker = Ranker::new(["ant", "bee"]).unwrap();
    let [ant, bee] = ["ant", "bee"].map(|text| ranker.pick(text, 0).unwrap().id());
    assert_eq!([ranker.hide("ant"), ranker.hide("bee")], [1, 1]);
    assert_eq!(
        (ranker.remove(ant), ranker.remove(ant), ranker.set_weight(bee, 5)),
        (Some(()), None, Some(0))
    );
    assert_eq!(
        [ranker.unhide("ant"), ranker.unhide("bee"), ranker.learned().uses.len()],
        [0, 1, 1]
    );
    assert_eq!(listed(&ranker), [("bee", 5, 1)]);
}

#[test]
fn an_id_from_another_edition_names_nothing() {
    let id = taught().completion("", 0).unwrap().id();
    assert_eq!(taught().remove(id), None);
}
