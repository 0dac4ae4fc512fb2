//! `prefix-ranker` against `pruning_radix_trie`, `weighted_trie`, and `fst` with a heap.

mod harness;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

use ahash::AHashMap;
use fastrand::Rng;
use fst::{Automaton, IntoStreamer, Streamer, automaton::Str};
use harness::{Suite, data, median, timed};
use prefix_ranker::{Ranker, Typos};
use pruning_radix_trie::PruningRadixTrie;
use weighted_trie::{WeightedString, WeightedTrie};

type Word<'a> = (&'a str, u64);

fn main() {
    let (mut suite, (texts, origin)) =
        (Suite::new("ranker"), data::texts("wordfreq.tsv", 1_000_000, data::dictionary));
    for text in &texts {
        let rows = text.lines().map(|line| line.split_once('\t').unwrap());
        let words: Vec<Word> = rows.map(|(word, weight)| (word, weight.parse().unwrap())).collect();
        queries(&mut suite, &words);
        builds(&mut suite, &words);
        changes(&mut suite, &words);
    }
    suite.finish(origin);
}

fn ours(words: &[Word]) -> Ranker {
    Ranker::new(words.iter().copied()).unwrap()
}

/// With the deep-rank index of every prefix, which is the most that it can cost.
fn ours_indexed(words: &[Word]) -> Ranker {
    let ranker = ours(words);
    for (word, _) in words {
        let prefixes = word.char_indices().map(|(at, _)| &word[..at]).chain([*word]);
        prefixes
            .take_while(|prefix| ranker.count(prefix) > 64)
            .for_each(|prefix| ranker.prepare(prefix));
    }
    ranker
}

fn pruning(words: &[Word]) -> PruningRadixTrie<(), u64> {
    let mut trie = PruningRadixTrie::new();
    words.iter().for_each(|&(word, weight)| trie.add(word, (), weight));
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
    let (mut stream, mut best) =
        (map.search(Str::new(prefix).starts_with()).into_stream(), BinaryHeap::new());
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
        word.char_indices().map(|(at, c)| &word[..at + c.len_utf8()]).nth(letters - 1)
    })
}

fn builds(suite: &mut Suite, words: &[Word]) {
    suite.case("Build", words.len(), 1).time_build("ours", || ours(words));
    suite.time_build("ours, every prefix indexed", || ours_indexed(words));
    suite
        .time_build("pruning_radix_trie", || pruning(words))
        .time_build("weighted_trie", || weighted(words));
    suite.time_build("fst", || transducer(words));

    let (ranker, mut index) = (ours(words), Vec::new());
    ranker.write_to(&mut index).unwrap();
    let index = std::sync::Arc::<[u8]>::from(index);
    println!("the index takes {} bytes an entry", index.len() / words.len());
    suite
        .case("Open an index", words.len(), 1)
        .time("ours", || Ranker::builder().open(index.clone()).unwrap());
    suite.case("Clone", words.len(), 1).time("ours", || ranker.clone());
    let typed = Vec::from_iter(
        [""].into_iter().chain(prefixes(words, 1).take(99)).chain(prefixes(words, 2).take(400)),
    );
    suite.case("First hundred, with no deep-rank index", words.len(), typed.len()).time(
        "ours",
        || {
            typed.iter().for_each(|prefix| {
                ranker.completions(prefix).take(100).for_each(|c| _ = black_box(c.text()))
            });
        },
    );
}

fn queries(suite: &mut Suite, words: &[Word]) {
    let (ranker, trie, weighted, map) =
        (ours(words), pruning(words), weighted(words), transducer(words));
    // The peers order equal weights otherwise, so weights are what is compared.
    let weights: AHashMap<&str, u64> = words.iter().copied().collect();
    for letters in [1, 2, 3, 5] {
        let typed: Vec<String> = prefixes(words, letters).take(5000).map(String::from).collect();
        for prefix in &typed {
            let expected: Vec<u64> =
                ranker.completions(prefix).take(10).map(|found| found.weight()).collect();
            assert!(trie.find(prefix, 10).iter().map(|found| found.weight).eq(&expected));
            assert!(weighted.search(prefix).iter().map(|found| &weights[&found[..]]).eq(&expected));
        }
        suite.case(format!("First ten, {letters}-letter prefix"), words.len(), typed.len());
        suite.time("ours", || {
            typed
                .iter()
                .for_each(|p| ranker.completions(p).take(10).for_each(|c| _ = black_box(c.text())))
        });
        suite.time("pruning_radix_trie", || {
            typed.iter().for_each(|prefix| _ = black_box(trie.find(prefix, 10)))
        });
        suite.time("weighted_trie", || {
            typed.iter().for_each(|prefix| _ = black_box(weighted.search(prefix)))
        });
    }

    let short = prefixes(words, 1).zip(prefixes(words, 2)).flat_map(<[_; 2]>::from);
    let typed: Vec<&str> =
        short.take(400).filter(|prefix| ranker.count(prefix) >= 1000).take(40).collect();
    let ours =
        || typed.iter().map(|prefix| ranker.completion(prefix, 999).unwrap().weight()).sum::<u64>();
    let by_trie = || typed.iter().map(|prefix| *trie.find(prefix, 1000)[999].weight).sum::<u64>();
    let by_map = || typed.iter().map(|prefix| search_with_heap(&map, prefix, 999)).sum::<u64>();
    assert_eq!([by_trie(), by_map()], [ours(); 2]);
    if !typed.is_empty() {
        suite
            .case("Rank 1,000", words.len(), typed.len())
            .time("ours", ours)
            .time("pruning_radix_trie", by_trie)
            .time("fst", by_map);
    }

    for (name, typos) in [("one typo", Typos::One), ("two typos", Typos::Two)] {
        let typed = (3..=8).flat_map(|letters| prefixes(words, letters).take(50));
        let times = typed.map(|typed| {
            timed(|| ranker.completions_with_typos(typed, typos).take(10).map(black_box).count())
                .1
                .as_secs_f64()
        });
        suite
            .case(format!("First ten with {name}, median"), words.len(), 1)
            .record("ours", median(times.collect()).unwrap());
    }
}

fn changes(suite: &mut Suite, words: &[Word]) {
    let rng = &mut Rng::with_seed(5);
    let used: Vec<String> = (0..20_000).map(|_| words[rng.usize(..words.len())].0.into()).collect();
    let record = |ranker: &mut Ranker| {
        used.iter().for_each(|word| _ = ranker.record_use(ranker.find(word, word).unwrap().id()))
    };
    let (mut plain, mut indexed, mut trie) = (ours(words), ours_indexed(words), pruning(words));
    suite
        .case("Record a use, by its text", words.len(), used.len())
        .time("ours", || record(&mut plain));
    suite.time("ours, every prefix indexed", || record(&mut indexed));
    suite.time("pruning_radix_trie", || used.iter().for_each(|word| trie.add(word, (), 1)));

    let mut shuffled = words[..words.len().min(1_000_000)].to_vec();
    rng.shuffle(&mut shuffled);
    let first_letters = |word: &str| word.chars().take(2).collect::<String>();
    for words in [&shuffled[..shuffled.len() / 10], &shuffled] {
        let ours = timed(|| {
            let mut ranker = Ranker::default();
            for batch in words.chunks(10) {
                batch.iter().for_each(|&word| _ = ranker.insert(word).unwrap());
                black_box(
                    ranker.completions(&first_letters(batch[0].0)).take(10).map(black_box).count(),
                );
            }
            ranker
        });
        let theirs = timed(|| {
            let mut trie = PruningRadixTrie::new();
            for batch in words.chunks(10) {
                batch.iter().for_each(|&(word, weight)| trie.add(word, (), weight));
                black_box(trie.find(&first_letters(batch[0].0), 10));
            }
            trie
        });
        assert_eq!(
            ours.0.completion("", 0).map(|best| best.weight()),
            words.iter().map(|word| word.1).max()
        );
        suite.case(
            "Insert into an empty ranker, with a query after every tenth",
            words.len(),
            words.len(),
        );
        suite
            .record("ours", ours.1.as_secs_f64())
            .record("pruning_radix_trie", theirs.1.as_secs_f64());
    }
}
