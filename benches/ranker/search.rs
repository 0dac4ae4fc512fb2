//! Queries with options: places with aliases, and typos against `symspell` and `fst`.

use std::cmp::Reverse;
use std::hint::black_box;

use fastrand::Rng;
use fst::{IntoStreamer, Streamer};
use levenshtein_automata::LevenshteinAutomatonBuilder;
use nextup_io::dictionary::{self, Options};
use prefix_ranker::{Query, Ranker, Typos};
use symspell::{SymSpell, UnicodeStringStrategy, Verbosity};

use crate::harness::{Suite, data, quantile, seconds};

pub(crate) fn run(suite: &mut Suite) {
    places(suite, &data::text("cities.tsv", 200_000, towns));
    let words = data::text("symspell-words.txt", 80_000, data::dictionary);
    let rows = words.lines().map(|line| {
        line.trim_start_matches('\u{FEFF}')
            .split_once([' ', '\t'])
            .unwrap()
    });
    let words = Vec::from_iter(rows.map(|(word, weight)| (word, weight.parse().unwrap())));
    let misspellings = data::text("misspellings.tsv", 0, |_| misspelt(&words));
    typos(
        suite,
        &words,
        &Vec::from_iter(
            misspellings
                .lines()
                .map(|line| line.split_once('\t').unwrap()),
        ),
    );
}

/// Names of one or two words, each with two aliases and a country.
fn towns(len: usize) -> String {
    let (words, rng) = (data::dictionary(len), &mut Rng::with_seed(6));
    let words = Vec::from_iter(words.lines().filter_map(|line| line.split_once('\t')));
    let row = |(id, (word, weight)): (usize, &(&str, &str))| {
        let [before, alias, other] = [(); 3].map(|()| words[data::zipf(rng, len)].0);
        format!(
            "{id}\t{} {word}\t{weight}\t{}\t{alias}|{word} {other}\n",
            if id % 3 == 0 { before } else { "" },
            id % 200
        )
    };
    String::from_iter(
        ["id\tname\tpopulation\tcountry\taliases\n".into()]
            .into_iter()
            .chain(words.iter().enumerate().map(row)),
    )
}

/// Some of the longer words with two letters swapped, and the words.
fn misspelt(words: &[(&str, u64)]) -> String {
    let long = words.iter().filter(|word| word.0.len() > 5).take(2000);
    long.map(|(word, _)| {
        format!(
            "{}{}{}{}\t{word}\n",
            &word[..2],
            &word[3..4],
            &word[2..3],
            &word[4..]
        )
    })
    .collect()
}

fn places(suite: &mut Suite, table: &str) {
    let options = Options::new().id_column("id").weight_column("population");
    let table = dictionary::read(
        table.as_bytes(),
        &options.tags_column("country").aliases_column("aliases"),
    )
    .unwrap();
    let ranker = Ranker::builder()
        .fold_loosely()
        .words()
        .build(table.entries())
        .unwrap();
    let start = |word: &str| String::from_iter(word.chars().take(4));
    let asked = table
        .entries()
        .step_by(47)
        .filter_map(|place| Some((place.text.split_once(' ')?, place.tags().next()?)));
    let asked = Vec::from_iter(
        asked.map(|((first, rest), tag)| (start(first), format!("{first} {}", start(rest)), tag)),
    );
    for kind in ["one word", "one word and a tag", "two words"] {
        let time = |(one, two, tag): &(String, String, &str)| {
            let query = Query::new(if kind == "two words" { two } else { one });
            let query = if kind.ends_with("tag") {
                query.tag(tag)
            } else {
                query
            };
            seconds(|| {
                ranker
                    .search(query)
                    .take(10)
                    .map(|found| found.text().len())
                    .sum::<usize>()
            })
        };
        let case = suite.case(format!("First ten places, {kind}, median"), ranker.len(), 1);
        case.measure("ours", || quantile(0.5, asked.iter().map(time)))
            .run();
    }
}

fn typos(suite: &mut Suite, words: &[(&str, u64)], misspellings: &[(&str, &str)]) {
    // The first query with typos builds a trie of letters.
    let build = || {
        Ranker::new(words.iter().copied())
            .inspect(|built| _ = built.completions_with_typos("first", Typos::One).next())
            .unwrap()
    };
    let build_speller = || {
        let mut speller = SymSpell::<UnicodeStringStrategy>::default();
        words.iter().for_each(|(word, weight)| {
            _ = speller.load_dictionary_line(&format!("{word} {weight}"), 0, 1, " ")
        });
        speller
    };
    suite
        .case("Build, ready for typos", words.len(), 1)
        .time_build("ours", build)
        .time_build("symspell", build_speller)
        .run();
    let (ranker, speller) = (build(), build_speller());
    let whole = |typed| ranker.search(Query::new(typed).typos(Typos::Two).whole_only());
    let by_symspell = |typed: &str| {
        speller
            .lookup(typed, Verbosity::Top, 2)
            .pop()
            .map(|found| found.term)
    };
    let ours = misspellings.iter().filter(|(typed, meant)| {
        whole(*typed)
            .next()
            .is_some_and(|found| found.text() == *meant)
    });
    let theirs = misspellings
        .iter()
        .filter(|(typed, meant)| by_symspell(typed).as_deref() == Some(meant));
    println!(
        "of {} meant words, we put {} first, and symspell {}",
        misspellings.len(),
        ours.count(),
        theirs.count()
    );

    let typed = Vec::from_iter(
        misspellings
            .iter()
            .step_by(misspellings.len().div_ceil(300))
            .map(|pair| pair.0),
    );
    let copied = |typed| Vec::from_iter(whole(typed).map(|found| found.text().to_owned()));
    suite
        .case("All whole words within two typos", words.len(), typed.len())
        .time("ours", || {
            typed.iter().for_each(|typed| _ = black_box(copied(*typed)))
        })
        .time("symspell", || {
            typed
                .iter()
                .for_each(|typed| _ = black_box(speller.lookup(typed, Verbosity::All, 2)))
        })
        .run();

    let mut sorted = words.to_vec();
    sorted.sort_unstable();
    let (map, automata) = (
        fst::Map::from_iter(sorted).unwrap(),
        LevenshteinAutomatonBuilder::new(2, true),
    );
    let by_fst = |typed: &str| {
        let (automaton, mut found) = (automata.build_prefix_dfa(typed), Vec::new());
        let mut stream = map.search_with_state(&automaton).into_stream();
        while let Some((_, weight, state)) = stream.next() {
            found.push((automaton.distance(state).to_u8(), Reverse(weight)));
        }
        found.sort_unstable();
        found
    };
    let by_us = |typed: &str| {
        Vec::from_iter(
            ranker
                .search(Query::new(typed).typos(Typos::Two))
                .take(10)
                .map(|found| found.weight()),
        )
    };
    // Its automaton for prefixes finds a few fewer than brute force, which our tests compare with.
    let found = |typed: &&str| {
        [
            ranker.completions_with_typos(typed, Typos::Two).len(),
            by_fst(typed).len(),
        ]
    };
    let [ours, theirs] = typed
        .iter()
        .map(found)
        .fold([0, 0], |sums, lens| [sums[0] + lens[0], sums[1] + lens[1]]);
    assert!(
        (ours * 9 / 10..=ours).contains(&theirs),
        "{ours} and {theirs}"
    );
    suite
        .case(
            "First ten completions within two typos",
            words.len(),
            typed.len(),
        )
        .time("ours", || {
            typed.iter().for_each(|typed| _ = black_box(by_us(typed)))
        })
        .time("fst", || {
            typed.iter().for_each(|typed| _ = black_box(by_fst(typed)))
        })
        .run();
}
