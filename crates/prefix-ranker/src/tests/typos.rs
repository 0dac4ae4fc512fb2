//! Compares the searches for a mistyped prefix, and for several mistyped words, with brute force.
//! The letters have one to four bytes.

use fastrand::Rng;

use super::distances::{Edits, edits, edits_by_words};
use super::shape::random_word;
use crate::{Entry, EntryId, Query, Ranker, Relevance, Typos};

const ALPHABETS: [&str; 4] = ["abc", "abcdefg", "иймн", "你佬好a𝄞é"];

fn random_entry(rng: &mut Rng, letters: &str, longest_key: usize) -> Entry<'static> {
    Entry::new(random_word(rng, "xyz", 6))
        .with_key(random_word(rng, letters, longest_key))
        .with_weight(rng.u64(..5))
}

fn compare_with_brute_force(ranker: &Ranker, typed: &str, rng: &mut Rng) {
    let mut by_edits: Vec<_> = ranker
        .completions("")
        .map(|c| (edits(typed, c.key()).prefix, c.id()))
        .collect();
    by_edits.sort_by_key(|&(edits, _)| edits);

    for allowed in 0..=2 {
        let expected = &by_edits[..by_edits.partition_point(|&(edits, _)| edits <= allowed)];
        let matches = ranker.search(Query::new(typed).typos(Typos::new(allowed).unwrap()));
        assert_eq!(matches.clone().count(), expected.len(), "{typed}");

        let rank = rng.usize(..=expected.len());
        let at_rank = matches.clone().nth(rank).map(|c| (c.edits(), c.id()));
        assert_eq!(at_rank.as_ref(), expected.get(rank), "{typed}");

        let found: Vec<_> = matches.map(|c| (c.edits(), c.id())).collect();
        assert_eq!(found, expected, "{typed}");
    }
}

#[test]
fn typo_search_agrees_with_brute_force() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let letters = ALPHABETS[seed as usize % ALPHABETS.len()];
        let longest_key = if seed % 3 == 0 { 2 } else { 8 };
        let entries = (0..rng.usize(..1200)).map(|_| random_entry(rng, letters, longest_key));
        let mut ranker = Ranker::new(entries).unwrap();

        for _ in 0..40 {
            ranker
                .insert(random_entry(rng, letters, longest_key))
                .unwrap();
            let victim = ranker.completion("", rng.usize(..ranker.len())).unwrap();
            ranker.remove(victim.id());
            ranker.pick("", rng.usize(..500));

            let typed = random_word(rng, letters, 7);
            compare_with_brute_force(&ranker, &typed, rng);
        }
    }
}

/// Returns so many words, of which none is empty.
fn random_words(rng: &mut Rng, letters: &str, longest: usize, count: usize) -> Vec<String> {
    let words = std::iter::repeat_with(|| random_word(rng, letters, longest));
    words.filter(|word| !word.is_empty()).take(count).collect()
}

fn edits_to_words(typed: &[String], key: &str) -> Edits {
    let typed: Vec<&str> = typed.iter().map(String::as_str).collect();
    let words: Vec<&str> = key.split(' ').collect();
    edits_by_words(&typed, &words)
}

/// As [`edits_to_words`], but the typed words may also be taken for one, without a typo.
fn edits_to_key(typed: &[String], key: &str) -> Edits {
    let mut edits = edits_to_words(typed, key);
    let glued = typed.concat();
    let glued_key = key.replace(' ', "");
    if glued_key.starts_with(&glued) || key.split(' ').any(|word| word.starts_with(&glued)) {
        edits.prefix = 0;
    }
    if glued_key == glued {
        edits.whole = 0;
    }
    edits
}

/// Reads some matches one by one, so that skipping and counting begin in the midst of a stage.
fn compare_matches(ranker: &Ranker, query: &Query, expected: &[(usize, EntryId)], rng: &mut Rng) {
    let mut matches = ranker.search(query);
    let found: Vec<_> = matches.clone().map(|c| (c.edits(), c.id())).collect();
    assert_eq!(found, expected, "{query:?}");

    let read = rng.usize(..=expected.len());
    for _ in 0..read {
        matches.next();
    }
    assert_eq!(matches.clone().count(), expected.len() - read, "{query:?}");
    let rank = rng.usize(read..=expected.len());
    let at_rank = matches.nth(rank - read).map(|c| (c.edits(), c.id()));
    assert_eq!(at_rank.as_ref(), expected.get(rank), "{query:?}");
}

/// The highlighted bytes have to be one word for each typed word, and take just the match's edits.
fn check_highlights(ranker: &Ranker, query: &Query, typed: &[String]) {
    for found in ranker.search(query).take(20) {
        let highlight = found.highlight();
        let ranges = highlight.ranges.into_iter();
        let marked: Vec<&str> = ranges.map(|range| &highlight.key[range]).collect();
        if marked.concat() == typed.concat() {
            continue;
        }
        // A word that was typed wholly in error may match nothing, which is not highlighted.
        if marked.len() == typed.len() {
            let edits = edits_to_words(typed, &marked.join(" "));
            assert_eq!(edits.whole, found.edits(), "{query:?} {marked:?}");
        }
        assert!(marked.len() + found.edits() >= typed.len(), "{query:?}");
    }
}

fn compare_words_with_brute_force(ranker: &Ranker, typed: &[String], rng: &mut Rng) {
    let ranked: Vec<(Edits, EntryId)> = ranker
        .completions("")
        .map(|c| (edits_to_key(typed, c.key()), c.id()))
        .collect();
    let text = typed.join(" ");

    for allowed in 0..=2 {
        let query = Query::new(&text).typos(Typos::new(allowed).unwrap());
        let mut near = ranked.clone();
        near.retain(|(edits, _)| edits.prefix <= allowed);

        near.sort_by_key(|(edits, _)| edits.prefix);
        let expected: Vec<_> = near.iter().map(|&(edits, id)| (edits.prefix, id)).collect();
        compare_matches(ranker, &query, &expected, rng);
        check_highlights(ranker, &query, typed);

        near.sort_by_key(|(edits, _)| (edits.prefix, edits.whole > edits.prefix));
        let expected: Vec<_> = near.iter().map(|&(edits, id)| (edits.prefix, id)).collect();
        compare_matches(ranker, &query.clone().whole_first(), &expected, rng);

        let mut expected: Vec<_> = ranked
            .iter()
            .map(|&(edits, id)| (edits.whole, id))
            .collect();
        expected.retain(|&(edits, _)| edits <= allowed);
        expected.sort_by_key(|&(edits, _)| edits);
        compare_matches(ranker, &query.whole_only(), &expected, rng);
    }
}

/// Few letters make many words alike, so that a piece often has to give its word up to another.
#[test]
fn search_for_several_words_agrees_with_brute_force() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let letters = ["ab", "abc", "abcdefg", "你a𝄞é"][seed as usize % 4];
        let longest = 3 + seed as usize % 3;
        let mut entries = Vec::new();
        for _ in 0..150 {
            let word_count = rng.usize(1..=5);
            let key = random_words(rng, letters, longest, word_count).join(" ");
            entries.push(Entry::new(key).with_weight(rng.u64(..5)));
        }
        // With all factors 1, the order within a stage is that of the completions.
        let mut ranker = Ranker::builder().words().build(entries).unwrap();
        let all_alike = Relevance::default().later_word(1.0).scattered(1.0);
        ranker.set_relevance(all_alike.glued(1.0));

        for _ in 0..12 {
            let word_count = rng.usize(2..=5);
            let typed = random_words(rng, letters, longest, word_count);
            compare_words_with_brute_force(&ranker, &typed, rng);
        }
    }
}
