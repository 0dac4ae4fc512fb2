//! The three contest formats at full size, from bytes in to bytes out, the readers of tables, and a
//! long history.
//!
//! All inputs come from one seeded generator, so each depends on all that were made before it.

mod harness;

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use fastrand::Rng;
use harness::data::{vocabulary, zipf};
use harness::{Suite, is_smoke_test};
use nextup_io::{counts, dictionary, sources};

/// A contest problem: the example that solves it, and the inputs to time it on.
struct Problem {
    example: &'static str,
    inputs: Vec<Input>,
}

/// One input file of a problem.
struct Input {
    /// The shape that it stresses.
    name: &'static str,
    text: String,
    /// The answer to each is one line.
    queries: usize,
}

fn main() {
    let mut suite = Suite::new("files");
    let rng = &mut Rng::with_seed(1);
    // The size of an input, as the problems call it.
    let n = if is_smoke_test() { 5000 } else { 500_000 };

    let problems = [chatnoi(rng, n), input_method(rng, n), min_append(rng, n)];
    let examples_folder = build_examples(&problems);
    for problem in problems {
        time_problem(&mut suite, &examples_folder, problem, n);
    }
    time_tables(&mut suite, rng, 2 * n);
    time_history(&mut suite, &examples_folder, rng, n / 5);
    suite.finish();
}

/// Builds the examples as `cargo install` would, unless this is a debug build. Returns their
/// folder.
fn build_examples(problems: &[Problem]) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    cargo.args(["build", "--quiet", "--example", "suggest"]);
    for problem in problems {
        cargo.args(["--example", problem.example]);
    }
    if !cfg!(debug_assertions) {
        cargo.arg("--release");
    }
    assert!(cargo.status().unwrap().success());

    // This program is `PROFILE/deps/NAME`, and the examples are in `PROFILE/examples`.
    let this_program = std::env::current_exe().unwrap();
    this_program.parent().unwrap().with_file_name("examples")
}

/// Times the example as a process, on each input.
fn time_problem(suite: &mut Suite, examples_folder: &Path, problem: Problem, n: usize) {
    let program = examples_folder.join(problem.example);
    let folder = tempfile::tempdir().unwrap();
    let input_path = folder.path().join("in");
    let output_path = folder.path().join("out");

    for input in problem.inputs {
        fs::write(&input_path, input.text).unwrap();
        solve(&program, &input_path, &output_path);
        let answers = fs::read_to_string(&output_path).unwrap().lines().count();
        assert_eq!(answers, input.queries);

        suite
            .case(format!("`{}`, {}", problem.example, input.name), n, 1)
            .time("ours", || solve(&program, &input_path, &output_path))
            .run();
    }
}

fn solve(program: &Path, input: &Path, output: &Path) {
    let output = File::create(output).unwrap();
    let status = Command::new(program).arg(input).stdout(output).status();
    assert!(status.unwrap().success());
}

fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(" ")
}

/// Documents of `n` words, and prompts to continue.
fn chatnoi(rng: &mut Rng, n: usize) -> Problem {
    let words = vocabulary(rng, n / 2);
    let skewed: Vec<_> = (0..n).map(|_| &words[zipf(rng, n / 16)]).collect();
    let rare: Vec<_> = (0..n).map(|_| &words[rng.usize(..n / 2)]).collect();
    let two: Vec<_> = (0..n).map(|_| &words[rng.usize(..2)]).collect();
    let staircase = word_staircase(&words, n);

    let inputs = vec![
        chatnoi_input(rng, "skewed words, k = 2", &skewed, 2, n / 5),
        chatnoi_input(rng, "rare words, k = 10", &rare, 10, n / 5),
        chatnoi_input(rng, "two words, k = 10", &two, 10, n / 5),
        chatnoi_input(rng, "every count occurs, k = 1", &staircase, 1, n / 250),
        chatnoi_input(rng, "one long answer, k = 3", &skewed, 3, 1),
    ];
    Problem {
        example: "chatnoi",
        inputs,
    }
}

/// Ever longer starts of one phrase, each followed by a word of its own. Each pair of the phrase is
/// then one rarer than the pair before it, so that every count occurs.
fn word_staircase(words: &[String], n: usize) -> Vec<&String> {
    let mut document = Vec::new();
    let mut len = 1;
    while document.len() < n {
        document.extend(&words[..len]);
        document.push(&words[words.len() - len]);
        len += 1;
    }
    document.truncate(n);
    document
}

/// The queries' prompts come from the document. All together they ask for as many words as it has.
fn chatnoi_input(
    rng: &mut Rng,
    name: &'static str,
    document: &[&String],
    k: usize,
    queries: usize,
) -> Input {
    let n = document.len();
    let mut text = format!("{n} {k}\n{}\n{queries}\n", spaced(document));
    for _ in 0..queries {
        let start = rng.usize(..n - k);
        let prompt = spaced(&document[start..start + k]);
        text += &format!("{} {prompt}\n", n / queries);
    }
    Input {
        name,
        text,
        queries,
    }
}

/// A dictionary of `n` words, and as many queries for a prefix and a rank.
fn input_method(rng: &mut Rng, n: usize) -> Problem {
    let words = vocabulary(rng, n);
    let inputs = vec![
        input_method_input(rng, "the first page", &words, 5, 1..10),
        input_method_input(rng, "any rank", &words, 2, 1..20_000),
        input_method_input(rng, "always the last", &words, 3, n..n + 1),
    ];
    Problem {
        example: "input_method",
        inputs,
    }
}

fn input_method_input(
    rng: &mut Rng,
    name: &'static str,
    words: &[String],
    longest_prefix: usize,
    ranks: Range<usize>,
) -> Input {
    let n = words.len();
    let mut text = format!("{n}\n{}\n{n}\n", words.join("\n"));
    for _ in 0..n {
        let word = &words[zipf(rng, n)];
        let letters = rng.usize(1..=longest_prefix).min(word.len());
        let rank = rng.usize(ranks.clone());
        text += &format!("{} {rank}\n", &word[..letters]);
    }
    Input {
        name,
        text,
        queries: n,
    }
}

/// Sequences of `n` values from 1 to `n`, and positions to look up in what is appended to them.
fn min_append(rng: &mut Rng, n: usize) -> Problem {
    let uniform: Vec<usize> = (0..n).map(|_| rng.usize(1..=n)).collect();
    let staircase = value_staircase(n);
    let inputs = vec![
        min_append_input(rng, "uniform counts", &uniform, 8 * n as u64),
        min_append_input(rng, "every count occurs", &staircase, 999 * n as u64),
        min_append_input(rng, "far positions", &uniform, 10_u64.pow(18)),
    ];
    Problem {
        example: "min_append",
        inputs,
    }
}

/// One value once, another twice, and so on.
fn value_staircase(n: usize) -> Vec<usize> {
    /// Its multiples scatter the values, so that their order is not that of their counts.
    const PRIME: usize = 7919;

    let mut sequence = Vec::new();
    let mut count = 1;
    while sequence.len() < n {
        let value = count * PRIME % n + 1;
        sequence.extend(std::iter::repeat_n(value, count));
        count += 1;
    }
    sequence.truncate(n);
    sequence
}

fn min_append_input(
    rng: &mut Rng,
    name: &'static str,
    sequence: &[usize],
    last_position: u64,
) -> Input {
    let n = sequence.len();
    let queries = n * 2 / 5;
    let positions = spaced((0..queries).map(|_| rng.u64(1..=last_position)));
    let text = format!("{n} {n}\n{}\n{queries}\n{positions}\n", spaced(sequence));
    Input {
        name,
        text,
        queries,
    }
}

/// Reads one text as each kind of table. A reader's peak heap is to stay within twice the text and
/// 100 bytes a row.
fn time_tables(suite: &mut Suite, rng: &mut Rng, rows: usize) {
    let mut text = String::from("name\tweight\n");
    for number in 0..rows {
        let weight = rng.u32(1..100_000);
        text += &format!("source {number}\t{weight}\n");
    }
    let bytes = text.as_bytes();
    let work = |kind| format!("Read {kind} of {} MB", bytes.len() / 1_000_000);

    suite
        .case(work("a dictionary"), rows, 1)
        .time_build("ours", || {
            dictionary::read(bytes, &Default::default()).unwrap()
        })
        .run();
    suite
        .case(work("a count table"), rows, 1)
        .time_build("ours", || counts::read(bytes, &Default::default()).unwrap())
        .run();
    suite
        .case(work("a table of sources"), rows, 1)
        .time_build("ours", || {
            sources::read(bytes, &Default::default()).unwrap()
        })
        .run();
}

/// Times `suggest` as a process, on a history of paths that were each used once, and on the same
/// paths as a plain dictionary.
fn time_history(suite: &mut Suite, examples_folder: &Path, rng: &mut Rng, len: usize) {
    let words = vocabulary(rng, len);
    let mut paths = Vec::new();
    let mut rows = Vec::new();
    for (time, last_word) in (1_700_000_000..).step_by(60).zip(&words) {
        let [first, second] = [0; 2].map(|_| &words[zipf(rng, len)]);
        let path = format!("/home/{first}/{second}/{last_word}");
        rows.push(format!(
            "entry\t{path}\tadded=0\tuses=1\tfaded=1.0@{time}\n"
        ));
        paths.push(path);
    }
    // The rows of a learned file are written in order.
    rows.sort_unstable();
    let history = format!("nextup-learned 3\n{}end\n", rows.concat());

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("paths"), paths.join("\n")).unwrap();
    fs::write(folder.path().join("history"), history).unwrap();
    fs::write(folder.path().join("empty"), "").unwrap();

    let suggest = |arguments: &str| {
        let mut command = Command::new(examples_folder.join("suggest"));
        command.args(arguments.split(' ')).current_dir(&folder);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        assert!(command.status().unwrap().success(), "{arguments}");
    };
    let learning = "--learned history --half-life 14";
    let record_use = format!("use empty {} {learning}", paths[0]);

    for (work, asking) in [("one prefix", "/home/"), ("by words", "home --words")] {
        let plain = format!("list paths {asking}");
        let from_history = format!("list empty {asking} {learning}");
        suite
            .case(format!("`suggest list` on paths, {work}"), len, 1)
            .time("ours", || suggest(&plain))
            .time("ours, from a history", || suggest(&from_history))
            .time("ours, `use` in a history", || suggest(&record_use))
            .run();
    }
}
