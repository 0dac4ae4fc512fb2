//! Plain prefixes, against `pruning_radix_trie`, `weighted_trie`, and `fst` with a heap.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::hint::black_box;

use ahash::AHashMap;
use fastrand::Rng;
use fst::{Automaton, IntoStreamer, Streamer, automaton::Str};
use prefix_ranker::Ranker;
use pruning_radix_trie::PruningRadixTrie;
use weighted_trie::{WeightedString, WeightedTrie};

use crate::harness::{Suite, data, seconds};

type Word<'a> = (&'a str, u64);

pub(crate) fn run(suite: &mut Suite) {
    let text = data::text("wordfreq.tsv", 1_000_000, data::dictionary);
    let rows = text.lines().map(|line| line.split_once('\t').unwrap());
    let mut words: Vec<Word> = rows
        .map(|(word, weight)| (word, weight.parse().unwrap()))
        .collect();
    builds(suite, &words);
    queries(suite, &words);
    Rng::with_seed(5).shuffle(&mut words);
    changes(suite, &words);
    for words in [100, 10, 1].map(|part| &words[..words.len() / part]) {
        let (ranker, typed) = (ours(words), typed(words));
        suite.growth("Build, an entry", words.len(), words.len(), || ours(words));
        suite.growth("First ten", words.len(), typed.len(), || {
            read_first(10, &ranker, &typed)
        });
        suite.growth("Insert", words.len(), words.len(), || insert_all(words));
    }
}

fn ours(words: &[Word]) -> Ranker {
    Ranker::new(words.iter().copied()).unwrap()
}

/// With the deep-rank index of every prefix, which is the most that it can cost.
fn ours_indexed(words: &[Word]) -> Ranker {
    let ranker = ours(words);
    for (word, _) in words {
        let prefixes = word
            .char_indices()
            .map(|(at, _)| &word[..at])
            .chain([*word]);
        prefixes
            .take_while(|prefix| ranker.count(prefix) > 64)
            .for_each(|prefix| ranker.prepare(prefix));
    }
    ranker
}

fn pruning(words: &[Word]) -> PruningRadixTrie<(), u64> {
    let mut trie = PruningRadixTrie::new();
    words
        .iter()
        .for_each(|&(word, weight)| trie.add(word, (), weight));
    trie
}

fn weighted(words: &[Word]) -> WeightedTrie {
    WeightedTrie::build(
        words
            .iter()
            .map(|&(word, weight)| WeightedString::new(word, weight.try_into().unwrap()))
            .collect(),
    )
}

fn transducer(words: &[Word]) -> fst::Map<Vec<u8>> {
    let mut sorted = words.to_vec();
    sorted.sort_unstable();
    fst::Map::from_iter(sorted).unwrap()
}

/// The weight at `rank`.
fn search_with_heap(map: &fst::Map<Vec<u8>>, prefix: &str, rank: usize) -> u64 {
    let (mut stream, mut best) = (
        map.search(Str::new(prefix).starts_with()).into_stream(),
        BinaryHeap::new(),
    );
    while let Some((word, weight)) = stream.next() {
        if best.len() <= rank {
            best.push((Reverse(weight), word.to_vec()));
        } else if let Some(mut worst) = best.peek_mut().filter(|worst| worst.0.0 < weight) {
            *worst = (Reverse(weight), word.to_vec());
        }
    }
    best.peek().unwrap().0.0
}

/// The first letters of words drawn at random.
fn prefixes<'a>(words: &[Word<'a>], letters: usize) -> impl Iterator<Item = &'a str> {
    let mut rng = Rng::with_seed(letters as u64);
    let drawn = std::iter::repeat_with(move || words[rng.usize(..words.len())].0);
    drawn.filter_map(move |word| {
        word.char_indices()
            .map(|(at, c)| &word[..at + c.len_utf8()])
            .nth(letters - 1)
    })
}

/// As many of one, two, three and five letters.
fn typed(words: &[Word]) -> Vec<String> {
    let each = words.len().min(20_000) / 2;
    let mut typed = Vec::from_iter(
        [1, 2, 3, 5]
            .iter()
            .flat_map(|&letters| prefixes(words, letters).take(each)),
    );
    Rng::with_seed(7).shuffle(&mut typed);
    typed.into_iter().map(String::from).collect()
}

fn read_first(len: usize, ranker: &Ranker, typed: &[String]) {
    typed.iter().for_each(|prefix| {
        ranker
            .completions(prefix)
            .take(len)
            .for_each(|c| _ = black_box(c.text()))
    });
}

fn builds(suite: &mut Suite, words: &[Word]) {
    suite
        .case("Build", words.len(), 1)
        .time_build("ours", || ours(words))
        .time_build("ours, every prefix indexed", || ours_indexed(words))
        .time_build("pruning_radix_trie", || pruning(words))
        .time_build("weighted_trie", || weighted(words))
        .time_build("fst", || transducer(words))
        .run();

    let (ranker, mut index) = (ours(words), Vec::new());
    ranker.write_to(&mut index).unwrap();
    let index = std::sync::Arc::<[u8]>::from(index);
    let work = format!("Open an index of {} MB", index.len() / 1_000_000);
    suite
        .case(work, words.len(), 1)
        .time("ours", || Ranker::builder().open(index.clone()).unwrap())
        .run();
    suite
        .case("Clone", words.len(), 1)
        .time("ours", || ranker.clone())
        .run();
}

fn queries(suite: &mut Suite, words: &[Word]) {
    let (ranker, trie, weighted, map) = (
        ours(words),
        pruning(words),
        weighted(words),
        transducer(words),
    );
    // The peers order equal weights otherwise, so weights are what is compared.
    let (typed, weights) = (typed(words), AHashMap::from_iter(words.iter().copied()));
    for prefix in &typed {
        let expected = Vec::from_iter(
            ranker
                .completions(prefix)
                .take(10)
                .map(|found| found.weight()),
        );
        assert!(
            trie.find(prefix, 10)
                .iter()
                .map(|found| found.weight)
                .eq(&expected)
        );
        assert!(
            weighted
                .search(prefix)
                .iter()
                .map(|found| &weights[&found[..]])
                .eq(&expected)
        );
    }
    let copied = |prefix: &str| {
        Vec::from_iter(
            ranker
                .completions(prefix)
                .take(10)
                .map(|c| c.text().to_owned()),
        )
    };
    suite
        .case("First ten, as new strings", words.len(), typed.len())
        .time("ours", || {
            typed
                .iter()
                .for_each(|prefix| _ = black_box(copied(prefix)))
        })
        .time("ours, borrowed", || read_first(10, &ranker, &typed))
        .time("pruning_radix_trie", || {
            typed
                .iter()
                .for_each(|prefix| _ = black_box(trie.find(prefix, 10)))
        })
        .time("weighted_trie", || {
            typed
                .iter()
                .for_each(|prefix| _ = black_box(weighted.search(prefix)))
        })
        .run();
    let few = &typed[..typed.len() / 10];
    suite
        .case("First hundred", words.len(), few.len())
        .time("ours", || read_first(100, &ranker, few))
        .run();

    // Each prefix that has so many is asked once a round, and the peers empty the cache in between.
    let deep = BTreeSet::from_iter(typed.iter().filter(|prefix| ranker.count(prefix) >= 1000));
    let by_us = |ranker: &Ranker| {
        deep.iter()
            .map(|prefix| ranker.completion(prefix, 999).unwrap().weight())
            .sum::<u64>()
    };
    let by_trie = || {
        deep.iter()
            .map(|prefix| *trie.find(prefix, 1000)[999].weight)
            .sum::<u64>()
    };
    let by_map = || {
        deep.iter()
            .map(|prefix| search_with_heap(&map, prefix, 999))
            .sum::<u64>()
    };
    assert_eq!([by_trie(), by_map()], [by_us(&ranker); 2]);
    suite
        .case(
            format!(
                "Rank 1,000, the first call under each of {} prefixes",
                deep.len()
            ),
            words.len(),
            deep.len(),
        )
        .measure("ours", || {
            Some(ours(words))
                .map(|fresh| seconds(|| by_us(&fresh)))
                .unwrap()
        })
        .time("pruning_radix_trie", by_trie)
        .time("ours, a later call", || by_us(&ranker))
        .time("fst", by_map)
        .run();
}

fn first_letters(word: &str) -> String {
    word.chars().take(2).collect()
}

/// With a query after every tenth.
fn insert_all(words: &[Word]) -> Ranker {
    let mut ranker = Ranker::default();
    for batch in words.chunks(10) {
        batch
            .iter()
            .for_each(|&word| _ = ranker.insert(word).unwrap());
        read_first(10, &ranker, &[first_letters(batch[0].0)]);
    }
    ranker
}

fn changes(suite: &mut Suite, words: &[Word]) {
    let rng = &mut Rng::with_seed(5);
    let used =
        Vec::from_iter((0..words.len() / 10).map(|_| words[rng.usize(..words.len())].0.to_owned()));
    let record = |ranker: &mut Ranker| {
        used.iter()
            .for_each(|word| _ = ranker.record_use(ranker.find(word, word).unwrap().id()))
    };
    let (mut plain, mut indexed, mut trie) = (ours(words), ours_indexed(words), pruning(words));
    suite
        .case("Record a use, by its text", words.len(), used.len())
        .time("ours", || record(&mut plain))
        .time("ours, every prefix indexed", || record(&mut indexed))
        .time("pruning_radix_trie", || {
            used.iter().for_each(|word| trie.add(word, (), 1))
        })
        .run();

    let words = &words[..words.len().min(100_000)];
    let best = insert_all(words)
        .completion("", 0)
        .map(|best| best.weight());
    assert_eq!(best, words.iter().map(|word| word.1).max());
    suite
        .case(
            "Insert, with a query after every tenth",
            words.len(),
            words.len(),
        )
        .time("ours", || insert_all(words))
        .time("pruning_radix_trie", || {
            let mut trie = PruningRadixTrie::new();
            for batch in words.chunks(10) {
                batch
                    .iter()
                    .for_each(|&(word, weight)| trie.add(word, (), weight));
                black_box(trie.find(&first_letters(batch[0].0), 10));
            }
            trie
        })
        .run();
}
