//! Mending the misspellings in a line by their context, against mending each word alone.

use std::collections::BTreeMap;

use fastrand::Rng;
use nextup_compose::{Composer, Options};
use prefix_ranker::{Query, Typos};

use crate::harness::{Suite, data};
use crate::pinyin::{counts_of, word_list};
use crate::{Example, composer_of, model_of};

const GENERATED_WORDS: usize = 100_000;

pub(crate) fn run(suite: &mut Suite) {
    let text = data::text("kjv.txt", GENERATED_WORDS, data::corpus).to_lowercase();
    let mut training = String::new();
    let mut held_out = Vec::new();
    for (index, line) in text.lines().filter_map(words_alone).enumerate() {
        if index % 20 == 0 {
            held_out.push(line);
        } else {
            training += &(line + "\n");
        }
    }
    let misspellings = data::text("misspellings.tsv", 0, |_| generated_misspellings(&training));
    let examples = with_misspellings(held_out, &misspellings);
    let dictionary = data::text("symspell-words.txt", 0, |_| word_list(&training));

    let options = Options::new().spaced(true).typos(Typos::Two);
    let composer = composer_of(&dictionary, &model_of(&training), options);
    let in_context = examples
        .iter()
        .filter(|example| !example.is_right(&composer));
    let is_wrong_alone = |example: &&Example| !example.is_read_as(&mend_each(&composer, example));
    println!(
        "Of {} lines with a misspelling, {} stay wrong, and {} if each word is mended alone",
        examples.len(),
        in_context.count(),
        examples.iter().filter(is_wrong_alone).count(),
    );

    let timed = &examples[..examples.len().min(100)];
    let word_count = timed
        .iter()
        .map(|example| example.typed.split(' ').count())
        .sum();
    suite
        .case(
            "Mend a word in its line, with two typos",
            composer.ranker().len(),
            word_count,
        )
        .time("ours", || {
            timed
                .iter()
                .filter(|example| example.is_right(&composer))
                .count()
        })
        .run();
}

/// Returns the runs of letters in a line, if it has any.
fn words_alone(line: &str) -> Option<String> {
    let runs = line.split(|c: char| !c.is_alphabetic());
    let words: Vec<&str> = runs.filter(|run| !run.is_empty()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

fn generated_misspellings(text: &str) -> String {
    let words = counts_of(text).into_keys().filter(|word| word.len() > 3);
    words
        .map(|word| format!("{}\t{word}\n", &word[1..]))
        .collect()
}

/// Misspells one word of each line, and leaves out the lines that have none to misspell.
fn with_misspellings(lines: Vec<String>, misspellings: &str) -> Vec<Example> {
    let mut by_word: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (wrong, word) in misspellings.lines().filter_map(|row| row.split_once('\t')) {
        by_word.entry(word).or_default().push(wrong);
    }

    let mut rng = Rng::with_seed(1);
    let mut examples = Vec::new();
    for meant in &lines {
        let mut words: Vec<&str> = meant.split(' ').collect();
        let places: Vec<usize> = (0..words.len())
            .filter(|&at| by_word.contains_key(words[at]))
            .collect();
        if let Some(place) = rng.choice(places) {
            words[place] = rng.choice(&by_word[words[place]]).unwrap();
            examples.push(Example {
                typed: words.join(" "),
                meant: meant.clone(),
            });
        }
    }
    examples
}

/// Gives each word the heaviest entry among those with the fewest typos. A word that the model has
/// is left as it is, so that the two ways differ only by the context.
fn mend_each(composer: &Composer, example: &Example) -> String {
    let mut mended = String::new();
    for word in example.typed.split(' ') {
        let is_known = composer.model().id(word) != composer.model().id("");
        let query = Query::new(word).typos(Typos::Two).whole_only();
        match composer.ranker().search(query).next() {
            Some(best) if !is_known => mended += best.text(),
            _ => mended += word,
        }
    }
    mended
}
