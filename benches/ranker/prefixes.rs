//! Plain prefixes, against `pruning_radix_trie`, `weighted_trie`, and `fst` with a heap.
//!
//! The peers put equal weights in another order than we do, so answers are compared by their
//! weights.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::hint::black_box;
use std::sync::Arc;

use ahash::AHashMap;
use fastrand::Rng;
use fst::automaton::Str;
use fst::{Automaton, IntoStreamer, Streamer};
use prefix_ranker::{Entry, Ranker};
use pruning_radix_trie::PruningRadixTrie;
use weighted_trie::{WeightedString, WeightedTrie};

use crate::harness::{Suite, data, seconds};
use crate::words::{self, Word, first_letters, transducer};

/// A prefix with no more completions than this is scanned, and never gets a deep-rank index.
const MOST_SCANNED: usize = 64;

pub(crate) fn run(suite: &mut Suite) {
    let text = data::text("wordfreq.tsv", 1_000_000, data::dictionary);
    let mut words = words::parse(&text);
    time_building(suite, &words);
    time_opening_and_cloning(suite, &words);
    time_queries(suite, &words);

    // The words came the heaviest first. The cases below take only some, which should be a fair
    // sample.
    Rng::with_seed(5).shuffle(&mut words);
    time_recording_uses(suite, &words);
    time_inserting(suite, &words[..words.len().min(100_000)]);
    for fraction in [100, 10, 1] {
        time_growth(suite, &words[..words.len() / fraction]);
        time_growth_of_namesakes(suite, words.len().min(160_000) / fraction);
    }
}

fn ours(words: &[Word]) -> Ranker {
    Ranker::new(words.iter().copied()).unwrap()
}

/// Builds a ranker with the deep-rank index of every prefix, which is the most that it can cost.
fn ours_indexed(words: &[Word]) -> Ranker {
    let ranker = ours(words);
    for (word, _) in words {
        let prefix_lens = word.char_indices().map(|(len, _)| len).chain([word.len()]);
        for len in prefix_lens {
            let prefix = &word[..len];
            if ranker.count(prefix) <= MOST_SCANNED {
                break;
            }
            ranker.prepare(prefix);
        }
    }
    ranker
}

fn pruning_trie(words: &[Word]) -> PruningRadixTrie<(), u64> {
    let mut trie = PruningRadixTrie::new();
    for &(word, weight) in words {
        trie.add(word, (), weight);
    }
    trie
}

fn weighted_trie(words: &[Word]) -> WeightedTrie {
    let strings = words
        .iter()
        .map(|&(word, weight)| WeightedString::new(word, weight.try_into().unwrap()))
        .collect();
    WeightedTrie::build(strings)
}

fn time_building(suite: &mut Suite, words: &[Word]) {
    suite
        .case("Build", words.len(), 1)
        .time_build("ours", || ours(words))
        .time_build("ours, every prefix indexed", || ours_indexed(words))
        .time_build("pruning_radix_trie", || pruning_trie(words))
        .time_build("weighted_trie", || weighted_trie(words))
        .time_build("fst", || transducer(words))
        .run();
}

fn time_opening_and_cloning(suite: &mut Suite, words: &[Word]) {
    let ranker = ours(words);
    let mut index = Vec::new();
    ranker.write_to(&mut index).unwrap();

    let theirs = transducer(words).as_fst().size() as u64;
    let what = "The file of the index";
    suite.sizes(what, Some(index.len() as u64), "fst", Some(theirs));

    // The bytes are shared, so that no copy of them is timed.
    let index = Arc::<[u8]>::from(index);
    suite
        .case("Open an index", words.len(), 1)
        .time("ours", || Ranker::builder().open(index.clone()).unwrap())
        .run();

    suite
        .case("Clone", words.len(), 1)
        .time("ours", || ranker.clone())
        .run();
}

/// Returns what users might type, in random order: equally many prefixes of one, two, three and
/// five letters, each the start of a word that is drawn at random.
fn typed_prefixes(words: &[Word]) -> Vec<String> {
    let of_each_length = words.len().min(20_000) / 2;

    let mut prefixes = Vec::new();
    for letters in [1, 2, 3, 5] {
        let mut rng = Rng::with_seed(letters as u64);
        let mut drawn = 0;
        while drawn < of_each_length {
            let (word, _) = words[rng.usize(..words.len())];
            if let Some((offset, last)) = word.char_indices().nth(letters - 1) {
                prefixes.push(&word[..offset + last.len_utf8()]);
                drawn += 1;
            }
        }
    }
    Rng::with_seed(7).shuffle(&mut prefixes);

    // They are copied after the shuffle, so that they lie in memory in the order of their use.
    prefixes.into_iter().map(String::from).collect()
}

/// Reads the texts of the first `count` completions of each prefix, without copying them.
fn read_first(count: usize, ranker: &Ranker, prefixes: &[String]) {
    for prefix in prefixes {
        for completion in ranker.completions(prefix).take(count) {
            black_box(completion.text());
        }
    }
}

/// The same words, in our ranker and in each peer.
struct Rivals {
    ranker: Ranker,
    pruning_trie: PruningRadixTrie<(), u64>,
    weighted_trie: WeightedTrie,
    transducer: fst::Map<Vec<u8>>,
}

fn time_queries(suite: &mut Suite, words: &[Word]) {
    let rivals = Rivals {
        ranker: ours(words),
        pruning_trie: pruning_trie(words),
        weighted_trie: weighted_trie(words),
        transducer: transducer(words),
    };
    let prefixes = typed_prefixes(words);

    check_first_ten(&rivals, words, &prefixes);
    time_first_ten(suite, &rivals, words, &prefixes);

    let few = &prefixes[..prefixes.len() / 10];
    suite
        .case("First hundred", words.len(), few.len())
        .time("ours", || read_first(100, &rivals.ranker, few))
        .run();

    time_one_shallow_rank(suite, &rivals.ranker, few);
    time_rank_1000(suite, &rivals, words, &prefixes);
}

/// An iterator finds a batch of ranks, since its reader is likely to go on.
fn time_one_shallow_rank(suite: &mut Suite, ranker: &Ranker, prefixes: &[String]) {
    const RANK: usize = 39;
    suite
        .case("Rank 40 alone", ranker.len(), prefixes.len())
        .time("ours", || {
            for prefix in prefixes {
                black_box(ranker.completion(prefix, RANK));
            }
        })
        .time("ours, by an iterator", || {
            for prefix in prefixes {
                black_box(ranker.completions(prefix).nth(RANK));
            }
        })
        .run();
}

fn check_first_ten(rivals: &Rivals, words: &[Word], prefixes: &[String]) {
    let weight_of: AHashMap<&str, u64> = words.iter().copied().collect();
    for prefix in prefixes {
        let completions = rivals.ranker.completions(prefix).take(10);
        let expected: Vec<u64> = completions.map(|found| found.weight()).collect();

        let results = rivals.pruning_trie.find(prefix, 10);
        let weights: Vec<u64> = results.iter().map(|found| *found.weight).collect();
        assert_eq!(weights, expected, "pruning_radix_trie, under {prefix}");

        let texts = rivals.weighted_trie.search(prefix);
        let weights: Vec<u64> = texts.iter().map(|text| weight_of[&text[..]]).collect();
        assert_eq!(weights, expected, "weighted_trie, under {prefix}");
    }
}

fn time_first_ten(suite: &mut Suite, rivals: &Rivals, words: &[Word], prefixes: &[String]) {
    let ranker = &rivals.ranker;
    suite
        .case("First ten, as new strings", words.len(), prefixes.len())
        .time("ours", || {
            // The peers return new strings, so this does the same.
            for prefix in prefixes {
                let completions = ranker.completions(prefix).take(10);
                let texts: Vec<_> = completions.map(|found| found.text().to_owned()).collect();
                black_box(texts);
            }
        })
        .time("pruning_radix_trie", || {
            for prefix in prefixes {
                black_box(rivals.pruning_trie.find(prefix, 10));
            }
        })
        // Between the peers, this neither finds a warm cache nor leaves one for our other turn.
        .time("ours, borrowed", || read_first(10, ranker, prefixes))
        .time("weighted_trie", || {
            for prefix in prefixes {
                black_box(rivals.weighted_trie.search(prefix));
            }
        })
        .run();
}

/// Returns the weight at `rank` among the words that begin with `prefix`. `fst` knows nothing of
/// ranks, so this streams them all through a heap of the best so far, whose top is the lightest.
fn weight_by_heap(transducer: &fst::Map<Vec<u8>>, prefix: &str, rank: usize) -> u64 {
    let automaton = Str::new(prefix).starts_with();
    let mut stream = transducer.search(automaton).into_stream();

    let mut best = BinaryHeap::new();
    while let Some((word, weight)) = stream.next() {
        if best.len() <= rank {
            best.push((Reverse(weight), word.to_vec()));
            continue;
        }
        let mut lightest = best.peek_mut().unwrap();
        let (Reverse(least_weight), _) = *lightest;
        if weight > least_weight {
            *lightest = (Reverse(weight), word.to_vec());
        }
    }

    let (Reverse(least_weight), _) = *best.peek().unwrap();
    least_weight
}

fn time_rank_1000(suite: &mut Suite, rivals: &Rivals, words: &[Word], prefixes: &[String]) {
    const RANK: usize = 999;

    // Each prefix is asked only once a round, and the peers' turns empty the processor's cache
    // between ours. So even a later call finds nothing there.
    let deep: BTreeSet<&String> = prefixes
        .iter()
        .filter(|prefix| rivals.ranker.count(prefix) > RANK)
        .collect();

    // Each of these returns the sum of the weights that it found.
    let by_ranker = |ranker: &Ranker| -> u64 {
        deep.iter()
            .map(|prefix| ranker.completion(prefix, RANK).unwrap().weight())
            .sum()
    };
    let by_trie = || -> u64 {
        deep.iter()
            .map(|prefix| *rivals.pruning_trie.find(prefix, RANK + 1)[RANK].weight)
            .sum()
    };
    let by_transducer = || -> u64 {
        deep.iter()
            .map(|prefix| weight_by_heap(&rivals.transducer, prefix, RANK))
            .sum()
    };
    let expected = by_ranker(&rivals.ranker);
    assert_eq!(by_trie(), expected);
    assert_eq!(by_transducer(), expected);

    let count = deep.len();
    let work = format!("Rank 1,000, the first call under each of {count} prefixes");
    suite
        .case(work, words.len(), count)
        .measure("ours", || {
            // The first call builds the prefix's deep-rank index, so it needs a ranker without one.
            let fresh = ours(words);
            seconds(|| by_ranker(&fresh))
        })
        .time("pruning_radix_trie", by_trie)
        .time("ours, a later call", || by_ranker(&rivals.ranker))
        .time("fst", by_transducer)
        .run();
}

fn record_uses(ranker: &mut Ranker, texts: &[String]) {
    for text in texts {
        let id = ranker.find(text, text).unwrap().id();
        ranker.record_use(id);
    }
}

fn time_recording_uses(suite: &mut Suite, words: &[Word]) {
    let mut rng = Rng::with_seed(5);
    let mut used = Vec::new();
    for _ in 0..words.len() / 10 {
        let (word, _) = words[rng.usize(..words.len())];
        used.push(word.to_owned());
    }

    let mut plain = ours(words);
    let mut indexed = ours_indexed(words);
    let mut trie = pruning_trie(words);
    suite
        .case("Record a use, by its text", words.len(), used.len())
        .time("ours", || record_uses(&mut plain, &used))
        .time("ours, every prefix indexed", || {
            record_uses(&mut indexed, &used);
        })
        .time("pruning_radix_trie", || {
            // The trie has no uses. The nearest thing is to add 1 to a word's weight.
            for word in &used {
                trie.add(word, (), 1);
            }
        })
        .run();
}

/// Inserts the words one by one, with a query after every tenth.
fn insert_into_ours(words: &[Word]) -> Ranker {
    let mut ranker = Ranker::default();
    for batch in words.chunks(10) {
        for &word in batch {
            ranker.insert(word).unwrap();
        }
        let (first_word, _) = batch[0];
        read_first(10, &ranker, &[first_letters(first_word, 2)]);
    }
    ranker
}

/// Does the work of [`insert_into_ours`] with `pruning_radix_trie`.
fn insert_into_trie(words: &[Word]) -> PruningRadixTrie<(), u64> {
    let mut trie = PruningRadixTrie::new();
    for batch in words.chunks(10) {
        for &(word, weight) in batch {
            trie.add(word, (), weight);
        }
        let (first_word, _) = batch[0];
        black_box(trie.find(&first_letters(first_word, 2), 10));
    }
    trie
}

fn time_inserting(suite: &mut Suite, words: &[Word]) {
    let heaviest = words.iter().map(|&(_, weight)| weight).max().unwrap();
    let best_weight = insert_into_ours(words).completion("", 0).unwrap().weight();
    assert_eq!(best_weight, heaviest);

    let work = "Insert, with a query after every tenth";
    suite
        .case(work, words.len(), words.len())
        .time("ours", || insert_into_ours(words))
        .time("pruning_radix_trie", || insert_into_trie(words))
        .run();
}

/// Times our own work at this one size, for the table of how the time grows.
fn time_growth(suite: &mut Suite, words: &[Word]) {
    let size = words.len();
    let ranker = ours(words);
    let prefixes = typed_prefixes(words);

    suite.growth("Build, an entry", size, size, || ours(words));
    suite.growth("First ten", size, prefixes.len(), || {
        read_first(10, &ranker, &prefixes);
    });
    suite.growth("Insert", size, size, || insert_into_ours(words));
}

/// Times the work on entries that share their key and text, where a scan would be quadratic.
fn time_growth_of_namesakes(suite: &mut Suite, size: usize) {
    let labels: Vec<String> = (0..size).map(|number| number.to_string()).collect();
    let namesakes = labels
        .iter()
        .map(|id| Entry::new("Paris").with_external_id(id));
    let mut ranker = Ranker::new(namesakes).unwrap();
    for id in &labels {
        let namesake = ranker.find_namesake("Paris", "Paris", id).unwrap();
        ranker.record_use(namesake.id());
    }
    let learned = ranker.learned();

    suite.growth("Set what was learned, a namesake", size, size, || {
        ranker.set_learned(&learned).unwrap();
    });
    suite.growth("Hide and bring back, a namesake", size, size, || {
        ranker.hide("Paris");
        assert_eq!(ranker.unhide("Paris"), size);
    });
    suite.growth("Build one entry, an alias", size, size, || {
        let rows = labels
            .iter()
            .map(|alias| Entry::new("Paris").with_alias(alias));
        Ranker::new(rows).unwrap()
    });
}
