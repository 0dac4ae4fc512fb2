use prefix_ranker::{Entry, Query, Ranker, Typos};

fn marked(key: &str, query: Query) -> String {
    let ranker = Ranker::builder()
        .fold_loosely()
        .words()
        .build([Entry::new("x").with_alias(key)])
        .unwrap();
    let Some(found) = ranker.search(query).next() else {
        return "no match".into();
    };
    let mut marked = found.highlight().key.to_owned();
    for range in found.highlight().ranges.into_iter().rev() {
        marked.insert(range.end, ']');
        marked.insert(range.start, '[');
    }
    marked
}

#[test]
fn highlights_are_of_the_key_as_written() {
    for (key, typed, expected) in [
        ("München", "mu", "[Mü]nchen"),
        ("Mu\u{308}nchen", "mu", "[Mu\u{308}]nchen"),
        ("Straße", "stras", "[Straß]e"),
        ("Große Straße", "str", "Große [Str]aße"),
        ("St. Louis", "lou st", "[St]. [Lou]is"),
        ("Ürümqi-ﬁeld", "f", "Ürümqi-[ﬁ]eld"),
        ("new newark", "new newa", "[new] [newa]rk"),
        ("l'été", "ete", "no match"),
        ("york", "york york", "no match"),
    ] {
        assert_eq!(marked(key, Query::new(typed)), expected);
    }
    assert_eq!(
        marked("New Zürich", Query::new("zuirc").typos(Typos::Auto)),
        "New [Züric]h"
    );
    assert_eq!(
        marked(
            "New Zürich",
            Query::new("zurich nwe").typos(Typos::One).whole_only()
        ),
        "[New] [Zürich]"
    );
}

#[test]
fn no_typed_word_may_take_its_match_from_another_key() {
    let entry = Entry::new("New Amsterdam").with_alias("Old York");
    let ranker = Ranker::builder()
        .fold_loosely()
        .words()
        .build([entry])
        .unwrap();
    assert_eq!(
        ["york old", "new york"].map(|typed| ranker.search(typed).count()),
        [1, 0]
    );
    assert_eq!(
        ranker.search("").next().unwrap().highlight().key,
        "New Amsterdam"
    );
}

#[test]
fn typos_are_looked_for_only_when_the_exact_matches_run_out() {
    let ranker = Ranker::new((0..1000).map(|n| format!("word{n}"))).unwrap();
    let (fresh, mut matches) = (
        ranker.memory_usage(),
        ranker.search(Query::new("word12").typos(Typos::Two)),
    );
    assert_eq!(
        (matches.nth(10).unwrap().edits(), ranker.memory_usage()),
        (0, fresh)
    );
    assert!(matches.next().unwrap().edits() == 1 && ranker.memory_usage() > fresh);
}
