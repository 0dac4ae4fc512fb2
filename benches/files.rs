//! The three contest formats at full size, from bytes in to bytes out, and the readers of tables.

mod harness;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use harness::data::{vocabulary, zipf};
use harness::{Suite, is_smoke_test};
use nextup_io::{counts, dictionary, sources};

fn main() {
    let (mut suite, rng) = (Suite::new("files"), &mut Rng::with_seed(1));
    let n = if is_smoke_test() { 5000 } else { 500_000 };
    let (examples, folder) = (build_examples(), tempfile::tempdir().unwrap());
    let [input, output] = ["in", "out"].map(|name| folder.path().join(name));
    let problems = [
        ("chatnoi", chatnoi(rng, n)),
        ("input_method", input_method(rng, n)),
        ("min_append", min_append(rng, n)),
    ];
    for (example, cases) in problems {
        for (name, (text, queries)) in cases {
            fs::write(&input, text).unwrap();
            let solve = || {
                let mut command = Command::new(examples.join(example));
                assert!(
                    command
                        .arg(&input)
                        .stdout(File::create(&output).unwrap())
                        .status()
                        .unwrap()
                        .success()
                );
            };
            solve();
            assert_eq!(
                fs::read_to_string(&output).unwrap().lines().count(),
                queries
            );
            suite
                .case(format!("`{example}`, {name}"), n, 1)
                .time("ours", solve)
                .run();
        }
    }
    tables(&mut suite, rng, 2 * n);
    suite.finish();
}

/// Returns their folder. They are built as `cargo install` builds them.
fn build_examples() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--quiet",
        "--example=chatnoi",
        "--example=input_method",
        "--example=min_append",
    ]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    assert!(
        cargo
            .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))
            .status()
            .unwrap()
            .success()
    );
    std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .join("examples")
}

/// Each has a name, a text, and its number of queries.
type Inputs = Vec<(&'static str, (String, usize))>;

fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(" ")
}

fn chatnoi(rng: &mut Rng, n: usize) -> Inputs {
    let words = vocabulary(rng, n / 2);
    let skewed = Vec::from_iter((0..n).map(|_| zipf(rng, n / 16)));
    let [distinct, two] = [n / 2, 2].map(|len| Vec::from_iter((0..n).map(|_| rng.usize(..len))));
    // Ever longer starts of one phrase, so that every count occurs.
    let stairs = Vec::from_iter((1..).flat_map(|len| (0..len).chain([n / 2 - len])).take(n));
    let mut input = |document: &[usize], k: usize, queries: usize| {
        let spell = |run: &[usize]| spaced(run.iter().map(|&word| &words[word]));
        let query = |_| {
            format!(
                "{} {}\n",
                n / queries,
                spell(&document[rng.usize(..n - k)..][..k])
            )
        };
        (
            format!(
                "{n} {k}\n{}\n{queries}\n{}",
                spell(document),
                String::from_iter((0..queries).map(query))
            ),
            queries,
        )
    };
    vec![
        ("skewed words, k = 2", input(&skewed, 2, n / 5)),
        ("rare words, k = 10", input(&distinct, 10, n / 5)),
        ("two words, k = 10", input(&two, 10, n / 5)),
        ("every count occurs, k = 1", input(&stairs, 1, n / 250)),
        ("one long answer, k = 3", input(&skewed, 3, 1)),
    ]
}

fn input_method(rng: &mut Rng, n: usize) -> Inputs {
    let words = vocabulary(rng, n);
    let mut input = |letters: usize, ranks: std::ops::Range<usize>| {
        let query = |_| {
            let word = &words[zipf(rng, n)];
            format!(
                "{} {}\n",
                &word[..rng.usize(1..=letters).min(word.len())],
                rng.usize(ranks.clone())
            )
        };
        (
            format!(
                "{n}\n{}\n{n}\n{}",
                words.join("\n"),
                String::from_iter((0..n).map(query))
            ),
            n,
        )
    };
    vec![
        ("the first page", input(5, 1..10)),
        ("any rank", input(2, 1..20_000)),
        ("always the last", input(3, n..n + 1)),
    ]
}

fn min_append(rng: &mut Rng, n: usize) -> Inputs {
    let uniform = Vec::from_iter((0..n).map(|_| rng.usize(1..=n)));
    let stairs = Vec::from_iter(
        (1..)
            .flat_map(|count| vec![count * 7919 % n + 1; count])
            .take(n),
    );
    let mut input = |start: &[usize], last: u64| {
        let (queries, start) = (n * 2 / 5, spaced(start));
        (
            format!(
                "{n} {n}\n{start}\n{queries}\n{}\n",
                spaced((0..queries).map(|_| rng.u64(1..=last)))
            ),
            queries,
        )
    };
    vec![
        ("uniform counts", input(&uniform, 8 * n as u64)),
        ("every count occurs", input(&stairs, 999 * n as u64)),
        ("far positions", input(&uniform, 10u64.pow(18))),
    ]
}

/// A reader's peak is to stay within twice the text and 100 bytes a row.
fn tables(suite: &mut Suite, rng: &mut Rng, rows: usize) {
    let row = |number| format!("source {number}\t{}\n", rng.u32(1..100_000));
    let text = String::from_iter(
        ["name\tweight\n".into()]
            .into_iter()
            .chain((0..rows).map(row)),
    );
    let (bytes, work) = (text.as_bytes(), |kind| {
        format!("Read {kind} of {} MB", text.len() / 1_000_000)
    });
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
