//! Converting pinyin, splitting Chinese into words, and learning from corrections.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use nextup_compose::{Composer, Composition, Options, Reading};
use nextup_io::models::Probabilities;

use crate::harness::{Suite, data, is_smoke_test};
use crate::libime::Libime;
use crate::{Example, composer_of, model_of, percent};

const GENERATED_WORDS: usize = 300_000;
const TIMED_STEP: usize = 10;

pub(crate) fn run(suite: &mut Suite) {
    let text = data::text("zh-train.txt", GENERATED_WORDS, data::corpus);
    let dictionary = data::text("zh.dict.yaml", 0, |_| generated_dictionary(&text));
    let tests = data::text("zh-test.tsv", 0, |_| generated_tests(&text));
    let rows = tests.lines().filter_map(|row| row.split_once('\t'));
    let examples: Vec<Example> = rows
        .map(|(typed, meant)| Example {
            typed: typed.into(),
            meant: meant.into(),
        })
        .collect();

    let model = model_of(&text);
    let composer = composer_of(&dictionary, &model, Options::new());
    let right_count = examples
        .iter()
        .filter(|example| example.is_right(&composer))
        .count();
    println!(
        "Clauses that are right: {}",
        percent(right_count, examples.len())
    );
    println!(
        "F1 of splitting: {:.4}",
        f1_of_splitting(&text, &model, &examples)
    );
    report_learning(composer.clone(), &examples);

    let libime = Libime::prepare(&dictionary, &model);
    if let Some(libime) = &libime {
        let readings = libime.convert(&examples).readings;
        let pairs = examples.iter().zip(&readings);
        let right_count = pairs
            .filter(|(example, text)| example.is_read_as(text))
            .count();
        println!("With libime: {}", percent(right_count, examples.len()));
    }

    // With fewer clauses there is time for more rounds, which steadies the ratio.
    let timed: Vec<Example> = examples.iter().step_by(TIMED_STEP).cloned().collect();
    let mut case = suite
        .case("Convert a clause of pinyin", timed.len(), timed.len())
        .time("ours", || {
            for example in &timed {
                std::hint::black_box(composer.convert(&example.typed, 1));
            }
        });
    if let Some(libime) = &libime {
        case = case.measure("libime", || libime.convert(&timed).seconds);
    }
    case.run();
    time_long_lines(suite, &composer, &examples);
}

fn time_long_lines(suite: &mut Suite, composer: &Composer, examples: &[Example]) {
    let shortest = if is_smoke_test() { 10 } else { 1000 };
    for len in [shortest, 10 * shortest, 100 * shortest] {
        let keys = examples.iter().flat_map(|example| example.typed.chars());
        let line: String = keys.cycle().take(len).collect();
        suite.growth("Convert one line, for each key", len, len, || {
            composer.convert(&line, 1)
        });
        suite.growth("Push a key", len, len, || {
            let mut composition = Composition::new(composer);
            for key in line.chars() {
                composition.push(key);
            }
            composition
        });
    }
}

/// Returns how often each word occurs.
pub(crate) fn counts_of(text: &str) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word).or_default() += 1;
    }
    counts
}

pub(crate) fn word_list(text: &str) -> String {
    let rows = counts_of(text)
        .into_iter()
        .map(|(word, count)| format!("{word}\t{count}\n"));
    "word\tweight\n".to_owned() + &rows.collect::<String>()
}

/// A generated word is typed by its first three letters, so that many share a code.
fn code_of(word: &str) -> &str {
    &word[..word.len().min(3)]
}

fn generated_dictionary(text: &str) -> String {
    let mut dictionary = "---\nname: generated\n...\n".to_owned();
    for (word, count) in counts_of(text) {
        dictionary += &format!("{word}\t{}\t{count}\n", code_of(word));
    }
    dictionary
}

fn generated_tests(text: &str) -> String {
    let mut tests = String::new();
    for line in text.lines().step_by(20) {
        let typed: String = line.split_whitespace().map(code_of).collect();
        tests += &format!("{typed}\t{line}\n");
    }
    tests
}

fn f1_of_splitting(text: &str, model: &Probabilities, examples: &[Example]) -> f64 {
    let composer = composer_of(&word_list(text), model, Options::new());
    let mut shared_count = 0;
    let mut both_count = 0;
    for example in examples {
        let mut meant: BTreeSet<(usize, usize)> = BTreeSet::new();
        let mut joined = String::new();
        for word in example.meant.split_whitespace() {
            meant.insert((joined.len(), joined.len() + word.len()));
            joined += word;
        }
        let reading = &composer.convert(&joined, 1)[0];
        for word in reading.words() {
            let Range { start, end } = word.typed;
            shared_count += usize::from(meant.contains(&(start, end)));
        }
        both_count += meant.len() + reading.words().len();
    }
    2.0 * shared_count as f64 / both_count as f64
}

/// Commits the first half of the examples, each corrected if need be, and sees what that does to the
/// second half.
fn report_learning(mut composer: Composer, examples: &[Example]) {
    let (typed, others) = examples.split_at(examples.len() / 2);
    let were_right: Vec<bool> = others
        .iter()
        .map(|other| other.is_right(&composer))
        .collect();

    let mut corrected = Vec::new();
    let mut right_at_once = 0;
    for example in typed {
        let was_right = example.is_right(&composer);
        let Some(reading) = choose_until_right(&composer, example) else {
            continue;
        };
        composer.learn(&reading).unwrap();
        if !was_right {
            corrected.push(example);
            right_at_once += usize::from(example.is_right(&composer));
        }
    }

    let still_right = corrected
        .iter()
        .filter(|example| example.is_right(&composer))
        .count();
    let mut spoilt = 0;
    let mut mended = 0;
    for (other, was_right) in others.iter().zip(were_right) {
        let is_right = other.is_right(&composer);
        spoilt += usize::from(was_right && !is_right);
        mended += usize::from(!was_right && is_right);
    }
    println!(
        "Of {} corrections, {right_at_once} are right the next time, and {still_right} after all. \
         Of {} other clauses, {spoilt} are spoilt and {mended} mended",
        corrected.len(),
        others.len(),
    );
}

/// Chooses candidates as a user would. Returns `None` if the dictionary cannot give what was meant.
fn choose_until_right(composer: &Composer, example: &Example) -> Option<Reading> {
    let mut composition = Composition::new(composer);
    for key in example.typed.chars() {
        composition.push(key);
    }
    let mut rest = example.meant.replace(' ', "");
    while !example.is_read_as(composition.best().text()) {
        let candidates = composition.candidates();
        let mut open = candidates.iter().take_while(|word| !word.typed.is_empty());
        let index = open.position(|word| rest.starts_with(&word.text))?;
        rest.drain(..candidates[index].text.len());
        composition.choose(index);
    }
    Some(composition.best())
}
