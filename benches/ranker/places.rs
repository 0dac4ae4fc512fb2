//! Queries with options, over places that have several words, aliases and a country. No peer has
//! these.

use std::num::NonZeroU64;

use fastrand::Rng;
use nextup_io::dictionary::{self, Dictionary, Options};
use prefix_ranker::{Completion, Query, Ranker, Typos};

use crate::harness::{Suite, data, quantile, seconds};
use crate::words::{self, first_letters};

const HALF_LIFE: NonZeroU64 = NonZeroU64::new(1000).unwrap();

pub(crate) fn run(suite: &mut Suite) {
    let table = data::text("cities.tsv", 200_000, generate_table);
    let options = Options::new()
        .id_column("id")
        .weight_column("population")
        .tags_column("country")
        .aliases_column("aliases");
    let places = dictionary::read(table.as_bytes(), &options).unwrap();
    let builder = Ranker::builder().fold_loosely().words();
    let builder = builder.half_life(HALF_LIFE);
    let ranker = builder.build(places.entries()).unwrap();

    let mut one_word = Vec::new();
    let mut with_tag = Vec::new();
    let mut two_words = Vec::new();
    let searches = searches_for(&places);
    for search in &searches {
        one_word.push(Query::new(&search.one_word));
        with_tag.push(Query::new(&search.one_word).tag(search.country));
        two_words.push(Query::new(&search.two_words));
    }

    time_first_ten(suite, "one word", &ranker, &one_word);
    time_with_history(suite, &ranker, &one_word);
    time_first_ten(suite, "one word and a tag", &ranker, &with_tag);
    time_first_ten(suite, "two words", &ranker, &two_words);

    let mistyped: Vec<_> = two_words
        .iter()
        .map(|query| query.clone().typos(Typos::Auto))
        .collect();
    time_first_ten(suite, "two words and typos", &ranker, &mistyped);

    for fraction in [100, 10, 1] {
        let some_places = places.entries().step_by(fraction);
        let builder = Ranker::builder().fold_loosely().words();
        time_short_words(suite, &builder.build(some_places).unwrap());
    }
    for word_count in [100, 1000, 10_000] {
        time_long_key(suite, word_count);
    }
}

/// Asks after 10,000 picks over ten half-lives, so that uses and weights both decide.
fn time_with_history(suite: &mut Suite, ranker: &Ranker, queries: &[Query]) {
    let ids: Vec<_> = ranker.completions("").map(|place| place.id()).collect();
    let mut ranker = ranker.clone();
    let mut rng = Rng::with_seed(7);
    for time in 0..10_000 {
        ranker.record_use_at(ids[data::zipf(&mut rng, ids.len())], time);
    }
    time_first_ten(suite, "one word, after 10,000 picks", &ranker, queries);

    // The weight's last digits stand in for a distance, which has nothing to do with the score.
    let signal = |place: Completion| Some(1.0 / (1 + place.weight() % 100) as f64);
    let read = |query| ranker.search_with(query, signal).take(10).count();
    let work = "First ten places, one word and a signal, median";
    suite
        .case(work, ranker.len(), 1)
        .measure("ours", || {
            quantile(0.5, queries.iter().map(|query| seconds(|| read(query))))
        })
        .run();
}

/// With two typos, short words make nearly every place a candidate. The times are for each place.
fn time_short_words(suite: &mut Suite, ranker: &Ranker) {
    let size = ranker.len();
    let query = |typed| Query::new(typed).typos(Typos::Two);
    suite.growth(
        "Count two short words with typos, a place",
        size,
        size,
        || ranker.search(query("san jo")).count(),
    );
    suite.growth(
        "First ten for eight letters with typos, a place",
        size,
        size,
        || read_first_ten(ranker, &query("e e e e e e e e")),
    );
}

/// Finds and highlights a key of many words, all of which are typed, and two of them wrongly.
fn time_long_key(suite: &mut Suite, word_count: usize) {
    let words: Vec<_> = (0..word_count)
        .map(|number| format!("Wört{number:05}"))
        .collect();
    let key = words.join(" ");
    let builder = Ranker::builder().fold_loosely().words();
    let ranker = builder.build([key.as_str()]).unwrap();

    let typed = key.replacen("Wört", "Wrot", 2);
    let query = Query::new(&typed).typos(Typos::Two);
    suite.growth(
        "Highlight a long key with typos, a word",
        word_count,
        word_count,
        || ranker.search(&query).next().unwrap().highlight(),
    );
}

/// Returns a table of `len` places. Each has two aliases and one of 200 countries, and every third
/// has a name of two words.
fn generate_table(len: usize) -> String {
    let dictionary = data::dictionary(len);
    let words = words::parse(&dictionary);
    let mut rng = Rng::with_seed(6);

    let mut table = String::from("id\tname\tpopulation\tcountry\taliases\n");
    for (id, (word, population)) in words.iter().enumerate() {
        // Common words recur in many names, as `San` and `New` do.
        let (first_word, _) = words[data::zipf(&mut rng, len)];
        let (alias, _) = words[data::zipf(&mut rng, len)];
        let (last_word, _) = words[data::zipf(&mut rng, len)];

        let first_word = if id % 3 == 0 { first_word } else { "" };
        let name = format!("{first_word} {word}");
        let country = id % 200;
        let aliases = format!("{alias}|{word} {last_word}");
        table += &format!("{id}\t{name}\t{population}\t{country}\t{aliases}\n");
    }
    table
}

/// What someone might type in looking for one place.
struct Search<'a> {
    /// The first four letters of its first word.
    one_word: String,
    /// Its first word, and the next four letters.
    two_words: String,
    country: &'a str,
}

/// Returns a search for every 47th place, if it has a name of several words and a country.
fn searches_for(places: &Dictionary) -> Vec<Search<'_>> {
    let mut searches = Vec::new();
    for place in places.entries().step_by(47) {
        if let Some((first_word, rest)) = place.text.split_once(' ')
            && let Some(country) = place.tags().next()
        {
            searches.push(Search {
                one_word: first_letters(first_word, 4),
                two_words: format!("{first_word} {}", first_letters(rest, 4)),
                country,
            });
        }
    }
    searches
}

/// Times each query on its own, and reports the median.
fn time_first_ten(suite: &mut Suite, kind: &str, ranker: &Ranker, queries: &[Query]) {
    let work = format!("First ten places, {kind}, median");
    suite
        .case(work, ranker.len(), 1)
        .measure("ours", || {
            let times = queries
                .iter()
                .map(|query| seconds(|| read_first_ten(ranker, query)));
            quantile(0.5, times)
        })
        .run();
}

/// Returns the length of the first ten texts together, so that each has to be looked up.
fn read_first_ten(ranker: &Ranker, query: &Query) -> usize {
    let first_ten = ranker.search(query).take(10);
    first_ten.map(|found| found.text().len()).sum()
}
