//! Queries with typos: whole words against `symspell`, and prefixes against `fst` with a
//! Levenshtein automaton.

use std::cmp::Reverse;
use std::hint::black_box;

use fst::{IntoStreamer, Streamer};
use levenshtein_automata::LevenshteinAutomatonBuilder;
use prefix_ranker::{Query, Ranker, Typos};
use symspell::{SymSpell, UnicodeStringStrategy, Verbosity};

use crate::harness::{Suite, data};
use crate::words::{self, Word, transducer};

type Speller = SymSpell<UnicodeStringStrategy>;

/// What someone typed, and the word that they meant.
struct Misspelling<'a> {
    typed: &'a str,
    meant: &'a str,
}

pub(crate) fn run(suite: &mut Suite) {
    let dictionary = data::text("symspell-words.txt", 80_000, data::dictionary);
    let words = words::parse(&dictionary);

    let table = data::text("misspellings.tsv", 0, |_| generate_misspellings(&words));
    let mut misspellings = Vec::new();
    for line in table.lines() {
        let (typed, meant) = line.split_once('\t').unwrap();
        misspellings.push(Misspelling { typed, meant });
    }

    suite
        .case("Build, ready for typos", words.len(), 1)
        .time_build("ours", || build_ranker(&words))
        .time_build("symspell", || build_speller(&words))
        .run();

    let ranker = build_ranker(&words);
    let speller = build_speller(&words);
    print_accuracy(&ranker, &speller, &misspellings);

    // At most 300 are timed, which are spread evenly over the list.
    let typed: Vec<&str> = misspellings
        .iter()
        .step_by(misspellings.len().div_ceil(300))
        .map(|misspelling| misspelling.typed)
        .collect();
    time_whole_words(suite, &words, &ranker, &speller, &typed);
    time_prefixes(suite, &words, &ranker, &typed);
}

/// Returns rows of a misspelling, a tab and its word. They are the first 2,000 words of six letters
/// or more, with the third and fourth letters swapped.
fn generate_misspellings(words: &[Word]) -> String {
    let long_words = words.iter().filter(|(word, _)| word.len() > 5);

    let mut table = String::new();
    for (word, _) in long_words.take(2000) {
        let mut letters: Vec<char> = word.chars().collect();
        letters.swap(2, 3);
        let typed: String = letters.into_iter().collect();
        table += &format!("{typed}\t{word}\n");
    }
    table
}

fn build_ranker(words: &[Word]) -> Ranker {
    let ranker = Ranker::new(words.iter().copied()).unwrap();

    // The first such search builds two tries of letters, which belongs to the cost of building.
    // Counting makes sure that the search gets as far as the typos.
    black_box(ranker.search(whole_words("first")).count());
    ranker
}

fn build_speller(words: &[Word]) -> Speller {
    let mut speller = Speller::default();
    for (word, weight) in words {
        // The numbers are the columns of the word and of its weight.
        speller.load_dictionary_line(&format!("{word} {weight}"), 0, 1, " ");
    }
    speller
}

/// Returns the query for the whole words within two typos, which is what `symspell` looks for.
fn whole_words(typed: &str) -> Query<'_> {
    Query::new(typed).typos(Typos::Two).whole_only()
}

/// Prints how often each puts the meant word first.
fn print_accuracy(ranker: &Ranker, speller: &Speller, misspellings: &[Misspelling]) {
    let mut ours = 0;
    let mut theirs = 0;
    for &Misspelling { typed, meant } in misspellings {
        let our_best = ranker.search(whole_words(typed)).next();
        if our_best.is_some_and(|found| found.text() == meant) {
            ours += 1;
        }
        let their_best = speller.lookup(typed, Verbosity::Top, 2).pop();
        if their_best.is_some_and(|found| found.term == meant) {
            theirs += 1;
        }
    }

    let all = misspellings.len();
    println!("of {all} meant words, we put {ours} first, and symspell {theirs}");
}

fn time_whole_words(
    suite: &mut Suite,
    words: &[Word],
    ranker: &Ranker,
    speller: &Speller,
    typed: &[&str],
) {
    suite
        .case("All whole words within two typos", words.len(), typed.len())
        .time("ours", || {
            // The peer returns new strings, so this does the same.
            for word in typed {
                let matches = ranker.search(whole_words(word));
                let texts: Vec<_> = matches.map(|found| found.text().to_owned()).collect();
                black_box(texts);
            }
        })
        .time("symspell", || {
            for word in typed {
                black_box(speller.lookup(word, Verbosity::All, 2));
            }
        })
        .run();
}

/// `fst`'s map of the words, and the maker of the automata that search it.
struct FuzzyMap {
    transducer: fst::Map<Vec<u8>>,
    automata: LevenshteinAutomatonBuilder,
}

impl FuzzyMap {
    /// Allows two typos, and counts a swap of neighbours as one.
    fn new(words: &[Word]) -> Self {
        Self {
            transducer: transducer(words),
            automata: LevenshteinAutomatonBuilder::new(2, true),
        }
    }

    /// Returns the typos and the weight of each completion, the best first. The map gives them in
    /// the order of their words, so it has to find all of them before it knows the first ten.
    fn complete(&self, prefix: &str) -> Vec<(u8, Reverse<u64>)> {
        let automaton = self.automata.build_prefix_dfa(prefix);
        let mut stream = self.transducer.search_with_state(&automaton).into_stream();

        let mut found = Vec::new();
        while let Some((_, weight, state)) = stream.next() {
            let typos = automaton.distance(state).to_u8();
            found.push((typos, Reverse(weight)));
        }
        found.sort_unstable();
        found
    }
}

fn time_prefixes(suite: &mut Suite, words: &[Word], ranker: &Ranker, typed: &[&str]) {
    let map = FuzzyMap::new(words);

    // The peer's automaton for prefixes misses a few completions, so its count may fall a little
    // short of ours. That ours is the right one is checked against brute force in the tests.
    let mut ours = 0;
    let mut theirs = 0;
    for prefix in typed {
        ours += ranker.search(Query::new(prefix).typos(Typos::Two)).count();
        theirs += map.complete(prefix).len();
    }
    let is_close = (ours * 9 / 10..=ours).contains(&theirs);
    assert!(is_close, "we find {ours}, and fst {theirs}");

    let work = "First ten completions within two typos";
    suite
        .case(work, words.len(), typed.len())
        .time("ours", || {
            for prefix in typed {
                let query = Query::new(prefix).typos(Typos::Two);
                let first_ten = ranker.search(query).take(10);
                let weights: Vec<u64> = first_ten.map(|found| found.weight()).collect();
                black_box(weights);
            }
        })
        .time("fst", || {
            for prefix in typed {
                black_box(map.complete(prefix));
            }
        })
        .run();
}
