//! What a search with words finds, and what it highlights.

use prefix_ranker::{Entry, Query, Ranker, Typos};

use crate::texts;

fn ranker_with_words<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> Ranker {
    Ranker::builder()
        .fold_loosely()
        .words()
        .build(entries)
        .unwrap()
}

/// Returns an alias with brackets around each range that the query highlights, if it matches.
fn marked(alias: &str, query: Query) -> Option<String> {
    let ranker = ranker_with_words([Entry::new("x").with_alias(alias)]);
    let highlight = ranker.search(query).next()?.highlight();
    assert_eq!(highlight.key, alias);

    // Copying the text between the ranges fails unless they ascend and do not overlap.
    let mut marked = String::new();
    let mut copied = 0;
    for range in highlight.ranges {
        marked += &alias[copied..range.start];
        copied = range.end;
        marked += &format!("[{}]", &alias[range]);
    }
    marked += &alias[copied..];
    Some(marked)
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
        ("Route ½", "2 1", "Route [½]"),
        ("바다", "받", "[바다]"),
        ("openFile", "file", "open[File]"),
        ("HTTPServer", "ser", "HTTP[Ser]ver"),
        ("Oak Ridge", "oakri", "[Oak] [Ri]dge"),
        ("Oakridge", "oak ri", "[Oakri]dge"),
        ("🔥Hot", "ho", "🔥[Ho]t"),
    ] {
        assert_eq!(marked(key, Query::new(typed)).as_deref(), Some(expected));
    }
}

#[test]
fn highlights_cover_what_was_mistyped() {
    let with_typo = |typed| Query::new(typed).typos(Typos::One);
    for (query, expected) in [
        (Query::new("zuirc").typos(Typos::Auto), "New [Züric]h"),
        (with_typo("zur nwe"), "[New] [Zür]ich"),
        (with_typo("zurich nwe").whole_only(), "[New] [Zürich]"),
        (with_typo("nwe zur").one_prefix(), "[New Zür]ich"),
        (with_typo("newxzurich").whole_only(), "[New Zürich]"),
    ] {
        assert_eq!(marked("New Zürich", query).as_deref(), Some(expected));
    }
}

/// Each pair is a query that must fail, beside the nearest that matches. So neither can pass
/// because nothing is found at all.
#[test]
fn a_typed_word_needs_the_start_of_a_word_of_its_own() {
    for (key, failing, matching, expected) in [
        ("it's", "s", "its", "[it]'[s]"),
        ("l'été", "te", "ete", "l'[été]"),
        ("New York", "ork", "york", "New [York]"),
        ("New York", "york york", "york new", "[New] [York]"),
    ] {
        assert_eq!(marked(key, Query::new(failing)), None);
        assert_eq!(marked(key, Query::new(matching)).as_deref(), Some(expected));
    }
}

#[test]
fn no_typed_word_may_take_its_match_from_another_key() {
    let ranker = ranker_with_words([Entry::new("New Amsterdam").with_alias("Old York")]);
    let highlighted_keys = |typed: &str| -> Vec<&str> {
        ranker
            .search(typed)
            .map(|found| found.highlight().key)
            .collect()
    };
    assert_eq!(highlighted_keys("york old"), ["Old York"]);
    assert_eq!(highlighted_keys("amst new"), ["New Amsterdam"]);
    assert_eq!(highlighted_keys("new york"), [""; 0]);
}

#[test]
fn nothing_typed_highlights_nothing_of_the_own_key() {
    let ranker = ranker_with_words([Entry::new("Munich").with_alias("München")]);
    let highlight = ranker.search("").next().unwrap().highlight();
    assert_eq!(highlight.key, "Munich");
    assert_eq!(highlight.ranges, []);
}

#[test]
fn one_prefix_finds_what_completions_do() {
    let ranker = ranker_with_words(["New York", "York New", "Newark"].map(Entry::new));
    for (typed, as_words, as_one_prefix) in [
        ("new y", &["New York", "York New"][..], &["New York"][..]),
        ("new ", &["New York", "Newark", "York New"], &["New York"]),
        ("yor", &["York New", "New York"], &["York New", "New York"]),
    ] {
        assert_eq!(texts(ranker.search(typed)), as_words);
        assert_eq!(
            texts(ranker.search(Query::new(typed).one_prefix())),
            as_one_prefix
        );
        let mut in_rank_order = as_one_prefix.to_vec();
        in_rank_order.sort_unstable();
        assert_eq!(texts(ranker.completions(typed)), in_rank_order);
    }
}

/// Looking for a typo builds the trie of letters, which shows in the memory.
#[test]
fn typos_are_looked_for_only_when_the_exact_matches_run_out() {
    let ranker = Ranker::new((0..1000).map(|number| format!("word{number}"))).unwrap();
    let fresh = ranker.memory_usage();
    let mut matches = ranker.search(Query::new("word12").typos(Typos::Two));

    let last_exact = matches.nth(10).unwrap();
    assert_eq!((last_exact.text(), last_exact.edits()), ("word129", 0));
    assert_eq!(ranker.memory_usage(), fresh);

    let first_mistyped = matches.next().unwrap();
    assert_eq!(
        (first_mistyped.text(), first_mistyped.edits()),
        ("word1", 1)
    );
    assert!(ranker.memory_usage() > fresh);
}

/// Returns the edits of each match, with two allowed.
fn edits_of_matches(ranker: &Ranker, typed: &str) -> Vec<usize> {
    let matches = ranker.search(Query::new(typed).typos(Typos::Two));
    matches.map(|found| found.edits()).collect()
}

#[test]
fn a_typed_word_gives_its_exact_match_up_if_that_saves_edits() {
    // "bcd" is near only to "abcd", so "abc" has to make do with "abxy".
    let ranker = ranker_with_words([Entry::new("abcd abxy")]);
    assert_eq!(edits_of_matches(&ranker, "abc bcd"), [2]);
}

/// Trying each choice of two mistyped words would take years here.
#[test]
fn thousands_of_equal_words_are_paired() {
    let key = "san ".repeat(3000) + "x y z";
    let ranker = ranker_with_words([Entry::new(key), Entry::new("san jose")]);
    for (ending, expected) in [
        ("", &[0][..]),
        ("sun", &[]),
        ("e", &[1]),
        ("e e", &[2]),
        ("e e e", &[]),
        ("x y z z", &[]),
    ] {
        let typed = "san ".repeat(3000) + ending;
        assert_eq!(edits_of_matches(&ranker, &typed), expected, "{ending}");
    }
}

#[test]
fn thousands_of_different_words_are_paired_and_highlighted() {
    let words: Vec<_> = (0..5000).map(|number| format!("Wört{number:04}")).collect();
    let key = words.join(" ");
    let ranker = ranker_with_words([Entry::new(&key)]);
    let typed = key.replace("Wört0007", "wrot0007");
    let typed = typed.replace("Wört4999", "wxrt4999");

    let mut matches = ranker.search(Query::new(&typed).typos(Typos::Two));
    let found = matches.next().unwrap();
    assert_eq!(found.edits(), 2);
    let ranges = found.highlight().ranges.into_iter();
    let marked: Vec<_> = ranges.map(|range| &key[range]).collect();
    assert_eq!(marked, words);

    let one_too_many = typed.replace("Wört2500", "wort25x0");
    assert_eq!(edits_of_matches(&ranker, &one_too_many), [0; 0]);
}

#[test]
fn a_very_long_word_may_be_mistyped() {
    let long = "ab".repeat(50_000);
    let ranker = ranker_with_words([Entry::new(format!("new {long}c{long}"))]);
    assert_eq!(edits_of_matches(&ranker, &format!("{long}{long} nwe")), [2]);
    assert_eq!(
        edits_of_matches(&ranker, &format!("{long}xyz{long} new")),
        [0; 0]
    );
}
