//! Skipping and counting take short cuts, and must agree with reading one result after another.

use prefix_ranker::{Builder, Completion, Entry, EntryId, Query, Ranker, Typos};

/// Returns a ranker in several parts. Many entries share each short key and each text, and whole
/// keys are spread among the longer ones by weight.
fn ranker_in_parts(builder: Builder, has_aliases: bool) -> Ranker {
    let mut rng = fastrand::Rng::with_seed(1);
    let keys = [
        "ab", "ab", "abc", "abcd", "ab c", "c ab", "b", "ba", "ac", "cc",
    ];
    let mut entries = Vec::new();
    for number in 0..150 {
        let mut entry = Entry::new(format!("text {}", number % 60))
            .with_key(keys[rng.usize(..keys.len())])
            .with_external_id(number.to_string())
            .with_weight(rng.u64(..50));
        if has_aliases {
            entry = entry.with_alias(keys[rng.usize(..keys.len())]);
        }
        entries.push(entry);
    }

    let inserted = entries.split_off(125);
    let mut ranker = builder.build(entries).unwrap();
    for entry in inserted {
        ranker.insert(entry).unwrap();
    }
    ranker
}

/// Tries `nth` to every rank, and from there a second time by short and long ways.
fn assert_skips_as_it_reads<'a, Q>(results: impl Iterator<Item = Completion<'a, (), Q>> + Clone) {
    let described = |found: Completion<(), Q>| -> (EntryId, usize) { (found.id(), found.edits()) };
    let mut expected = Vec::new();
    for found in results.clone() {
        expected.push(described(found));
    }
    assert!(expected.len() >= 10);
    assert_eq!(results.clone().count(), expected.len());

    for rank in 0..expected.len() + 2 {
        let mut rest = results.clone();
        assert_eq!(rest.nth(rank).map(described).as_ref(), expected.get(rank));
        assert_eq!(
            rest.clone().count(),
            expected.len().saturating_sub(rank + 1)
        );
        for gap in [0, 1, 2, 9, 40] {
            let found = rest.clone().nth(gap).map(described);
            assert_eq!(found.as_ref(), expected.get(rank + 1 + gap), "{rank} {gap}");
        }
    }
}

#[test]
fn completions_skip_as_they_read() {
    let ranker = ranker_in_parts(Ranker::builder(), false);
    for prefix in ["", "ab", "b"] {
        assert_skips_as_it_reads(ranker.completions(prefix));
        let last = ranker.completions(prefix).last().unwrap();
        assert_eq!(
            ranker.rank_of(prefix, last.id()),
            Some(ranker.count(prefix) - 1)
        );
    }
}

#[test]
fn searches_of_every_kind_skip_as_they_read() {
    let plain = ranker_in_parts(Ranker::builder(), false);
    let with_aliases = ranker_in_parts(Ranker::builder(), true);
    let with_words = ranker_in_parts(Ranker::builder().words(), false);
    for (ranker, typed) in [(&plain, "ab"), (&with_aliases, "ab"), (&with_words, "c ab")] {
        for typos in [Typos::Zero, Typos::Two] {
            let query = || Query::new(typed).typos(typos);
            for query in [
                query(),
                query().whole_first(),
                query().whole_only(),
                query().distinct(),
            ] {
                assert_skips_as_it_reads(ranker.search(query));
            }
        }
    }
}

/// Reading past the first hundred builds a deep-rank index, which shows in the memory.
#[test]
fn counting_ranks_no_entries() {
    let numbers = || (0..3000).map(|number| (format!("a {number}"), number % 7));
    let plain = Ranker::new(numbers()).unwrap();
    let with_words = Ranker::builder().words().build(numbers()).unwrap();

    for ranker in [plain, with_words] {
        // This builds the trie of letters.
        assert_eq!(
            ranker.search(Query::new("xyz").typos(Typos::One)).count(),
            0
        );
        let fresh = ranker.memory_usage();

        let query = || Query::new("a");
        for query in [
            query(),
            query().whole_first(),
            query().distinct(),
            query().typos(Typos::One),
        ] {
            assert_eq!(ranker.search(&query).count(), 3000, "{query:?}");
            assert!(ranker.search(&query).nth(10_000).is_none(), "{query:?}");
            assert_eq!(ranker.memory_usage(), fresh, "{query:?}");
        }
    }
}
