//! The three solvers: `chatnoi`, `input_method` and `min_append`.

use crate::sandbox::Sandbox;

/// What a message says was found, if the input stops too soon.
const END: &str = "the end of the input";

/// Asserts that `program` refuses each input with this line, and with this as what it found there.
#[track_caller]
fn assert_refuses(program: &str, cases: &[(&str, u64, &str)]) {
    let sandbox = Sandbox::new();
    for (input, line, found) in cases {
        sandbox.write("in", input);
        for (way, name) in [("in", "in"), ("< in", "standard input")] {
            let command = format!("{program} {way}");
            sandbox.assert_fails(&command, 2, &format!("{name}: line {line}: expected "));
            sandbox.assert_fails(&command, 2, &format!(", found {found}"));
        }
    }
}

#[test]
fn the_samples_are_answered_from_a_file_or_standard_input() {
    let sandbox = Sandbox::new();
    for (program, expected) in [
        ("chatnoi", "doff\ndoff kikke\ndoff kikke lane\n"),
        ("input_method", "hell\ngoodbye\n404Error\n"),
        ("min_append", "1\n1\n2\n3\n2\n3\n1\n2\n"),
    ] {
        for way in ["", "<", "- <"] {
            let line = format!("{program} {way} examples/data/{program}.txt");
            sandbox.assert_prints(&line, expected);
        }
    }
}

#[test]
fn the_edges_of_each_problem_are_answered() {
    let sandbox = Sandbox::new();
    let huge_rank = "3 ab ab ac 2 a 99999999999999999999999999 a 1";
    for (program, input, expected) in [
        ("chatnoi", "2 2 b a 2 2 a b 1 x y", "a a\na\n"),
        ("chatnoi", "3 1 é \x1b[2J é 2 2 é 0 é", "\\u{1b}[2J é\n\n"),
        ("input_method", huge_rank, "ac\nac\n"),
        ("input_method", "0 1 a 1", "404Error\n"),
        ("min_append", "0 2 2 1 18446744073709551615", "1\n1\n"),
    ] {
        sandbox.write("in", input);
        sandbox.assert_prints(&format!("{program} in"), expected);
    }
}

#[test]
fn chatnoi_answers_in_order_although_two_threads_share_the_queries() {
    // Each word of this document has one follower, so each query has one right answer.
    const QUERIES: usize = 20_000;
    let words: Vec<String> = (0..=QUERIES).map(|n| format!("w{n}")).collect();
    let mut input = format!("{} 1\n{}\n{QUERIES}\n", words.len(), words.join(" "));
    for prompt in &words[..QUERIES] {
        input += &format!("1 {prompt}\n");
    }

    let sandbox = Sandbox::new();
    sandbox.write("in", input);
    let answers = sandbox.answer("chatnoi in");
    assert!(answers.lines().eq(&words[1..]));
}

#[test]
fn chatnoi_refuses_bad_input_with_its_line_and_what_was_found() {
    let huge_length = "3 1\na b a\n1\n1000000000000000000 a\n";
    let cases = [
        ("", 1, END),
        ("3 1\na b a\n2\n1 a\n1\n", 5, END),
        ("3 1\na b a\n1\n1 a\nmore\n", 5, "`more`"),
        ("3 0\na b a\n0\n", 1, "`0`"),
        ("3 256\na b a\n0\n", 1, "`256`"),
        ("3 1\na b a\n1\nfive a\n", 4, "`five`"),
        (huge_length, 4, "`1000000000000000000`"),
        ("1000000000000 1", 1, END),
    ];
    assert_refuses("chatnoi", &cases);
}

#[test]
fn input_method_refuses_bad_input_with_its_line_and_what_was_found() {
    let cases = [
        ("", 1, END),
        ("1\na\n2\na 1\na 0\n", 5, "`0`"),
        ("1\na\n1\na -1\n", 4, "`-1`"),
        ("1\na\n1\na 1 b\n", 4, "`b`"),
        ("99999999999999999999\n", 1, "`99999999999999999999`"),
        ("1000000000000", 1, END),
    ];
    assert_refuses("input_method", &cases);
}

#[test]
fn min_append_refuses_bad_input_with_its_line_and_what_was_found() {
    let huge_position = "0 2\n1\n18446744073709551616\n";
    let cases = [
        ("", 1, END),
        ("0 0\n0\n", 1, "`0`"),
        ("0 1000000000000\n0\n", 1, "`1000000000000`"),
        ("2 2\n1 3\n0\n", 2, "`3`"),
        ("2 2\n0 1\n0\n", 2, "`0`"),
        ("0 2\r1\r0\r", 3, "`0`"),
        (huge_position, 3, "`18446744073709551616`"),
        ("0 2\n1\n1 2\n", 3, "`2`"),
        ("1000000000000 9", 1, END),
    ];
    assert_refuses("min_append", &cases);
}

#[test]
fn a_missing_file_is_named() {
    Sandbox::new().assert_fails("chatnoi missing.txt", 2, "missing.txt");
}

#[test]
fn a_closed_pipe_ends_a_program_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("in", "2 1 a a 1 1000000 a");

    // Each of these prints far more than a pipe holds.
    for line in [
        "chatnoi in",
        "schedule list examples/data/blend.csv --take 100000000",
    ] {
        let mut child = sandbox.command(line).spawn().unwrap();
        drop(child.stdout.take());

        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert!(output.stderr.is_empty(), "{output:?}");
    }
}
