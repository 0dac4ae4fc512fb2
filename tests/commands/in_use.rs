//! Files that are changed or replaced while a command uses them, and outputs that fail.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::thread;
use std::time::SystemTime;

use crate::sandbox::Sandbox;

const CHANGED: &str = "has changed while it was in use";

/// Returns a sandbox with the language models `model` and `other`.
fn with_models() -> Sandbox {
    let sandbox = Sandbox::new();
    for (text, model) in [("harbour", "model"), ("sayings", "other")] {
        sandbox.succeed(&format!(
            "ngram train --lines -o counts examples/data/{text}.txt"
        ));
        sandbox.succeed(&format!("ngram estimate counts -o {model}"));
    }
    make_old(&sandbox, "model");
    sandbox
}

/// Makes sure that a later write gives the file another time, however coarse the clock is.
fn make_old(sandbox: &Sandbox, name: &str) {
    let file = File::options().write(true).open(sandbox.path(name));
    file.unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

/// A command that is talked to through pipes.
struct Running {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Running {
    fn start(sandbox: &Sandbox, line: &str) -> Self {
        let mut command = sandbox.command(line);
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        Self {
            input: child.stdin.take().unwrap(),
            output: BufReader::new(child.stdout.take().unwrap()),
            child,
        }
    }

    /// Returns the next line that it prints, which is empty if it has ended.
    fn next_line(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line
    }

    fn ask(&mut self, line: &str) -> String {
        writeln!(self.input, "{line}").unwrap();
        self.next_line()
    }
}

#[track_caller]
fn assert_stops_for(child: Child, file: &str) {
    let outcome = child.wait_with_output().unwrap();
    let message = String::from_utf8(outcome.stderr).unwrap();
    assert_eq!(outcome.status.code(), Some(2), "{message}");
    assert!(message.starts_with("error: "), "{message}");
    assert!(message.contains(&format!("{file}: the file {CHANGED}")));
    assert_eq!(message.lines().count(), 1, "{message}");
}

#[cfg(unix)]
#[test]
fn a_model_that_is_written_over_gives_no_further_score() {
    let sandbox = with_models();
    let model = sandbox.read("model");
    let of_the_same_size = vec![0xFF; model.len()];
    for contents in [sandbox.read("other"), of_the_same_size, Vec::new()] {
        sandbox.write("model", &model);
        make_old(&sandbox, "model");
        let mut scorer = Running::start(&sandbox, "ngram score model");
        assert_ne!(scorer.ask("the ferry leaves"), "");

        sandbox.write("model", contents);
        assert_eq!(scorer.ask("the ferry leaves"), "");
        assert_stops_for(scorer.child, "model");
    }
}

#[cfg(unix)]
#[test]
fn a_model_that_is_cut_short_under_a_busy_command_is_an_error() {
    let sandbox = with_models();
    let mut scorer = Running::start(&sandbox, "ngram score model");
    let expected = scorer.ask("the ferry leaves");

    let lines = "the ferry leaves\n".repeat(10_000);
    let mut input = scorer.input;
    thread::spawn(move || while input.write_all(lines.as_bytes()).is_ok() {});
    for (number, line) in scorer.output.split(b'\n').enumerate() {
        // The last line may be cut off, but none is wrong.
        assert!(expected.as_bytes().starts_with(&line.unwrap()));
        if number == 50_000 {
            sandbox.write("model", "");
        }
    }
    assert_stops_for(scorer.child, "model");
}

#[cfg(unix)]
#[test]
fn a_model_that_is_replaced_by_a_rename_stays_in_use() {
    let sandbox = with_models();
    let mut scorer = Running::start(&sandbox, "ngram score model");
    let before = scorer.ask("the ferry leaves");
    fs::rename(sandbox.path("other"), sandbox.path("model")).unwrap();
    assert_eq!(scorer.ask("the ferry leaves"), before);
    drop(scorer.input);
    assert!(scorer.child.wait().unwrap().success());
}

#[test]
fn counts_are_in_memory_and_their_file_is_free_to_change() {
    let sandbox = Sandbox::new();
    sandbox.write("text", "ebb tide ebb");
    sandbox.succeed("ngram train -o counts text");
    let mut counter = Running::start(&sandbox, "ngram count counts --each -");
    assert_eq!(counter.ask("ebb"), "2\n");
    sandbox.write("counts", "");
    assert_eq!(counter.ask("tide"), "1\n");
    drop(counter.input);
    assert!(counter.child.wait().unwrap().success());
}

const LINES_OF_TEXT: usize = 300_000;

/// Starts to score the file `text`, and returns the first score too. The command cannot read far
/// ahead, since it has to wait until its scores are taken from the pipe.
fn start_scoring(sandbox: &Sandbox) -> (Running, String) {
    sandbox.write("text", "the ferry leaves\n".repeat(LINES_OF_TEXT));
    make_old(sandbox, "text");
    let mut scorer = Running::start(sandbox, "ngram score model text --skip-bad");
    let score = scorer.next_line();
    (scorer, score)
}

#[test]
fn a_corpus_that_is_written_over_gives_no_score_of_its_new_bytes() {
    let sandbox = with_models();
    for lines in [0, LINES_OF_TEXT / 2, LINES_OF_TEXT, 2 * LINES_OF_TEXT] {
        let (mut scorer, score) = start_scoring(&sandbox);
        sandbox.write("text", "some other words\n".repeat(lines));

        let mut rest = String::new();
        scorer.output.read_to_string(&mut rest).unwrap();
        assert!(rest.split_inclusive('\n').all(|line| line == score));
        assert_stops_for(scorer.child, "text");
    }
}

#[test]
fn a_corpus_that_is_appended_to_is_read_to_its_new_end() {
    let sandbox = with_models();
    let (mut scorer, score) = start_scoring(&sandbox);
    let log = File::options().append(true).open(sandbox.path("text"));
    log.unwrap().write_all(b"the ferry leaves\n").unwrap();

    let mut rest = String::new();
    scorer.output.read_to_string(&mut rest).unwrap();
    assert!(rest == score.repeat(LINES_OF_TEXT));
    assert!(scorer.child.wait().unwrap().success());
}

/// Starts to mix a million lines from the file `source`, which has so many lines `old`.
fn start_mix(sandbox: &Sandbox, lines: usize, options: &str) -> Running {
    sandbox.write("table", "name,weight\nsource,1\n");
    sandbox.write("source", "old\n".repeat(lines));
    make_old(sandbox, "source");
    let line = format!("schedule mix table --take 1000000 {options}");
    let mut mixer = Running::start(sandbox, &line);
    assert_eq!(mixer.next_line(), "old\n");
    mixer
}

#[test]
fn a_source_that_is_written_over_gives_none_of_its_new_bytes() {
    let sandbox = Sandbox::new();
    // The first is so small that it is read only once.
    for (lines, options) in [(3, ""), (50_000, ""), (50_000, "--seed 1")] {
        let mut mixer = start_mix(&sandbox, lines, options);
        sandbox.write("source", "a new b\n".repeat(lines));

        let mut rest = String::new();
        mixer.output.read_to_string(&mut rest).unwrap();
        assert!(rest.lines().all(|line| line == "old"));
        assert_stops_for(mixer.child, "source");
    }
}

#[cfg(unix)]
#[test]
fn a_source_that_is_replaced_by_a_rename_stays_in_use() {
    let sandbox = Sandbox::new();
    let mut mixer = start_mix(&sandbox, 50_000, "");
    sandbox.write("new", "new\n");
    fs::rename(sandbox.path("new"), sandbox.path("source")).unwrap();

    let mut rest = String::new();
    mixer.output.read_to_string(&mut rest).unwrap();
    assert!(rest == "old\n".repeat(999_999));
    assert!(mixer.child.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_under_standard_output_is_blamed_on_no_input() {
    let sandbox = with_models();
    sandbox.write("long", "the ferry leaves\n".repeat(50_000));
    for line in [
        "ngram score model long",
        "ngram score model long --max-perplexity 1e9",
        "ngram overlap counts long",
        "ngram export model",
        "ngram train -o - long",
        "schedule mix examples/data/mix.csv --take 50000",
        "suggest index examples/data/places.tsv -o -",
        "suggest list examples/data/places.tsv s",
        "chatnoi examples/data/chatnoi.txt",
        "input_method examples/data/input_method.txt",
        "min_append examples/data/min_append.txt",
    ] {
        let outcome = sandbox.shell(&format!("{line} > /dev/full"));
        assert_eq!(outcome.code, Some(2), "{line}");
        let expected = "error: standard output: No space left on device (os error 28)\n";
        assert_eq!(outcome.stderr, expected, "{line}");
    }
}
