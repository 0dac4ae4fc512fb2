//! `sentences convert`. The tests of `sentences type` are with those of the terminal.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use prefix_ranker::{Entry, Ranker};

use crate::sandbox::Sandbox;

const CONVERT: &str = "sentences convert examples/data/pinyin.dict.yaml zh.lm";

/// Returns a sandbox that has the model `zh.lm`.
pub(crate) fn with_model() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeed("ngram build --split whitespace -o zh.lm examples/data/chinese.txt");
    sandbox
}

#[test]
fn each_line_gets_one_line_whatever_the_forms_of_the_files() {
    let sandbox = with_model();
    sandbox.write("in", "\u{feff}woxiangquxi’an\r\n\r\n ' \r\nni\thao 2\x1b");
    let expected = "我 想 去 西安\n\n\n你好 2\\u{1b}\n";
    sandbox.assert_prints(&format!("{CONVERT} < in"), expected);

    sandbox.succeed("suggest index examples/data/pinyin.dict.yaml -o index");
    sandbox.succeed("ngram compact zh.lm -o small.lm");
    sandbox.assert_prints(
        "sentences convert index small.lm in in",
        &expected.repeat(2),
    );
}

#[test]
fn a_line_is_answered_before_the_next_arrives() {
    let sandbox = with_model();
    let mut program = sandbox
        .command(CONVERT)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut keyboard = program.stdin.take().unwrap();
    let mut answers = BufReader::new(program.stdout.take().unwrap()).lines();
    for (typed, meant) in [("nihao", "你好"), ("xi'an", "西安")] {
        writeln!(keyboard, "{typed}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), meant);
    }
    drop(keyboard);
    assert!(program.wait().unwrap().success());
}

#[test]
fn an_entry_that_was_added_has_its_syllables() {
    let sandbox = with_model();
    let add = "suggest add examples/data/pinyin.dict.yaml 皮袄 --key 'pi ao' --learned learned";
    sandbox.succeed(add);
    sandbox.write("in", "pi'ao\n");
    sandbox.assert_prints(&format!("{CONVERT} in --learned learned"), "皮袄\n");
}

#[test]
fn an_index_without_syllables_is_refused() {
    let sandbox = with_model();
    let ranker = Ranker::builder()
        .fold_loosely()
        .build([Entry::new("西安").with_key("xian")]);
    let mut index = Vec::new();
    ranker
        .unwrap()
        .with_note("format\trime\n")
        .write_to(&mut index)
        .unwrap();
    sandbox.write("old", index);
    sandbox.assert_fails(
        "sentences convert old zh.lm",
        2,
        "index the dictionary again",
    );
    sandbox.assert_prints("suggest list old xian", "西安\t0\t0\n");
}

#[test]
fn bad_input_ends_the_run_after_the_lines_before_it() {
    let sandbox = with_model();
    sandbox.write("latin", b"wo\ncaf\xe9\n");
    sandbox.write("long", format!("wo\n{}\n", "a".repeat(10_001)));
    for (arguments, cause) in [
        ("latin", "--input-encoding"),
        ("long -n 100", "at most 10000"),
    ] {
        let outcome = sandbox.run(&format!("{CONVERT} {arguments}"));
        assert_eq!((outcome.code, outcome.stdout.lines().count()), (Some(2), 1));
        outcome.assert_tells("line 2");
        outcome.assert_tells(cause);
    }
    let named = sandbox.answer(&format!("{CONVERT} latin --input-encoding latin1"));
    assert_eq!(named, "我\ncafé\n");

    sandbox.assert_fails("sentences convert - zh.lm", 2, "standard input");
    sandbox.assert_fails(&format!("{CONVERT} -n 0"), 2, "1..=100");
    sandbox.assert_fails(
        "sentences type examples/data/pinyin.dict.yaml zh.lm",
        2,
        "a terminal",
    );
}
