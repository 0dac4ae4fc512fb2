use crate::sandbox::Sandbox;

#[test]
fn the_samples_are_answered_from_a_file_or_standard_input() {
    let sandbox = Sandbox::new();
    for (name, expected) in [
        ("chatnoi", "doff\ndoff kikke\ndoff kikke lane\n"),
        ("input_method", "hell\ngoodbye\n404Error\n"),
        ("min_append", "1\n1\n2\n3\n2\n3\n1\n2\n"),
    ] {
        for way in ["", "<", "- <"] {
            assert_eq!(
                sandbox.answer(&format!("{name} {way} examples/data/{name}.txt")),
                expected
            );
        }
    }
}

#[test]
fn the_edges_of_each_problem_are_answered() {
    let sandbox = Sandbox::new();
    for (name, input, expected) in [
        ("chatnoi", "2 2 b a 2 2 a b 1 x y", "a a\na\n"),
        ("chatnoi", "3 1 é \x1b[2J é 2 2 é 0 é", "\\u{1b}[2J é\n\n"),
        (
            "input_method",
            "3 ab ab ac 2 a 99999999999999999999999999 a 1",
            "ac\nac\n",
        ),
        ("input_method", "0 1 a 1", "404Error\n"),
        ("min_append", "0 2 2 1 18446744073709551615", "1\n1\n"),
    ] {
        assert_eq!(
            sandbox.write("in", input).answer(&format!("{name} in")),
            expected
        );
    }
}

#[test]
fn bad_input_is_refused_with_its_line_and_what_was_found() {
    let sandbox = Sandbox::new();
    let end = "the end of the input";
    for (name, input, line, found) in [
        ("chatnoi", "", 1, end),
        ("chatnoi", "3 1\na b a\n2\n1 a\n1\n", 5, end),
        ("chatnoi", "3 1\na b a\n1\n1 a\nmore\n", 5, "`more`"),
        ("chatnoi", "3 0\na b a\n0\n", 1, "`0`"),
        ("chatnoi", "3 256\na b a\n0\n", 1, "`256`"),
        ("chatnoi", "3 1\na b a\n1\nfive a\n", 4, "`five`"),
        (
            "chatnoi",
            "3 1\na b a\n1\n1000000000000000000 a\n",
            4,
            "`1000000000000000000`",
        ),
        ("chatnoi", "1000000000000 1", 1, end),
        ("input_method", "", 1, end),
        ("input_method", "1\na\n2\na 1\na 0\n", 5, "`0`"),
        ("input_method", "1\na\n1\na -1\n", 4, "`-1`"),
        ("input_method", "1\na\n1\na 1 b\n", 4, "`b`"),
        (
            "input_method",
            "99999999999999999999\n",
            1,
            "`99999999999999999999`",
        ),
        ("input_method", "1000000000000", 1, end),
        ("min_append", "", 1, end),
        ("min_append", "0 0\n0\n", 1, "`0`"),
        ("min_append", "0 1000000000000\n0\n", 1, "`1000000000000`"),
        ("min_append", "2 2\n1 3\n0\n", 2, "`3`"),
        ("min_append", "2 2\n0 1\n0\n", 2, "`0`"),
        ("min_append", "0 2\r1\r0\r", 3, "`0`"),
        (
            "min_append",
            "0 2\n1\n18446744073709551616\n",
            3,
            "`18446744073709551616`",
        ),
        ("min_append", "0 2\n1\n1 2\n", 3, "`2`"),
        ("min_append", "1000000000000 9", 1, end),
    ] {
        sandbox.write("in", input).assert_fails(
            &format!("{name} in"),
            2,
            &format!("in: line {line}: expected "),
        );
        sandbox.assert_fails(&format!("{name} < in"), 2, &format!(", found {found}"));
    }
    sandbox.assert_fails("chatnoi missing.txt", 2, "missing.txt");
}

#[test]
fn a_closed_pipe_ends_a_program_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("in", "2 1 a a 1 1000000 a");
    for line in [
        "chatnoi in",
        "schedule list examples/data/blend.csv --take 100000000",
    ] {
        let mut child = sandbox.command(line).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
    }
}
