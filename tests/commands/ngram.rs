use crate::sandbox::Sandbox;

fn trained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("a", "The cat sat on the mat.\nThe cat ran.\n")
        .write("b", "A dog sat on the Straße.\n");
    sandbox.answer("ngram train --lines -o m a b");
    sandbox
}

#[test]
fn questions_are_split_as_the_text_was() {
    let sandbox = trained();
    assert_eq!(sandbox.answer("ngram count m 'THE cat'"), "2\n");
    assert_eq!(sandbox.answer("ngram count m 'mat. The'"), "0\n");
    assert_eq!(
        sandbox.answer("ngram next m the"),
        "cat\t2\nmat\t1\nstraße\t1\n"
    );
    assert_eq!(sandbox.answer("ngram next m the -n 1"), "cat\t2\n");
    assert_eq!(sandbox.answer("ngram quality m 'sat on the'"), "2\n");
    assert!(
        sandbox
            .answer("ngram info m")
            .starts_with("k\t2\nsplit\twords\ndocuments\t3\nwords\t18\n")
    );
    sandbox.assert_fails("ngram count m 'a b c d'", 2, "1 to 3");

    sandbox.answer("ngram train --split whitespace -o w a");
    assert_eq!(
        [
            sandbox.answer("ngram count w 'mat. The'"),
            sandbox.answer("ngram count w THE")
        ],
        ["1\n", "0\n"]
    );
}

#[test]
fn text_keeps_to_its_constraints() {
    let sandbox = trained();
    let best = sandbox.run("ngram best m 'sat on' -m 1..9");
    assert_eq!(
        (&best.stdout[..], &best.stderr[..]),
        ("the\n", "quality 2\n")
    );
    assert_eq!(
        sandbox.answer("ngram best m '' --start --finish -m 1..9 --include Dog --ban mat"),
        "a dog sat on the straße .\n"
    );
    let backed_off = sandbox.run("ngram best m 'purple cat' -m 2..9 --end mat");
    assert!(
        backed_off.stdout == "sat on the mat\n"
            && backed_off.stderr.contains("backed off to `cat`"),
        "{backed_off:?}"
    );

    let line = "ngram sample m '' --start --finish -m 1..9 --seed 1 -n 40 --temperature 2";
    let samples = sandbox.answer(line);
    assert_eq!(
        samples
            .lines()
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        5
    );
    assert_eq!(
        (samples.lines().count(), sandbox.answer(line)),
        (40, samples.clone())
    );

    sandbox.assert_fails(
        "ngram best m 'the cat' -m 9",
        1,
        "no continuation is that long",
    );
    sandbox.assert_fails(
        "ngram best m 'the cat' -m 2 --end zebra",
        1,
        "to end on never occurs",
    );
    sandbox.assert_fails("ngram sample m 'the cat' -m 2 --floor 2", 1, "floor");
    for options in [
        "-m 1000000000000000000",
        "-m 5..2",
        "-m two",
        "-m 2 --end 'a b'",
        "-m 2 --temperature x",
    ] {
        sandbox.assert_fails(&format!("ngram sample m the {options}"), 2, "expected");
    }
}

#[test]
fn merging_and_importing_give_the_bytes_that_training_does() {
    let sandbox = trained();
    sandbox.write("b", "<s> \\s \"x\" Ä </s>\n");
    for split in ["words", "whitespace"] {
        for (model, files) in [("ma", "a"), ("mb", "b"), ("m", "b a")] {
            sandbox.answer(&format!("ngram train --split {split} -o {model} {files}"));
        }
        sandbox.answer("ngram merge -o merged ma mb");
        sandbox
            .write("table", sandbox.answer("ngram export m"))
            .answer("ngram import -o imported table");
        assert_eq!(
            [sandbox.read("merged"), sandbox.read("imported")],
            [sandbox.read("m"), sandbox.read("m")]
        );
    }
    sandbox.answer("ngram train -o other a");
    sandbox.assert_fails(
        "ngram merge -o x m other",
        2,
        "the split whitespace, found the split words",
    );
    sandbox.answer("ngram train -k 3 --split whitespace -o other a");
    sandbox.assert_fails("ngram merge -o x m other", 2, "k = 2, found k = 3");
}

#[test]
fn bad_files_are_refused_and_nothing_is_overwritten() {
    let sandbox = trained();
    let model = sandbox.read("m");
    sandbox
        .write("cut", &model[..model.len() - 1])
        .assert_fails("ngram info cut", 2, "cut: the model is damaged");
    sandbox.assert_fails("ngram info a", 2, "expected a stored model");
    sandbox
        .write("empty", " \n")
        .assert_fails("ngram train -o m empty", 2, "found none");
    sandbox.assert_fails("ngram train -o m a missing", 2, "missing");
    sandbox.assert_fails("ngram train -k 0 -o m a", 2, "k from 1");
    sandbox.assert_fails("ngram train -o a b", 2, "found some other file");
    assert_eq!(sandbox.read("m"), model);
}

/// Each of these 5 million runs takes 176 bytes.
#[cfg(target_os = "linux")]
#[test]
fn training_takes_memory_by_the_distinct_runs_and_needs_no_thread() {
    let sandbox = Sandbox::new();
    let lines = (0..40_000).map(|line| format!("w{}\n", if line < 1000 { line } else { line % 3 }));
    sandbox.write("lines", String::from_iter(lines));
    // A stack that cannot be mapped keeps any thread from starting.
    let line = "ulimit -v 600000; RUST_MIN_STACK=9000000000 ngram train -k 127 --lines -o m lines";
    let outcome = sandbox.shell(line);
    assert_eq!(
        (outcome.code, &sandbox.answer("ngram count m w1")[..]),
        (Some(0), "13001\n"),
        "{outcome:?}"
    );
}

#[test]
fn several_words_are_included_and_prose_is_printed() {
    let sandbox = trained();
    let line = "ngram sample m '' --start --finish -m 1..9 --include mat --include Dog --prose";
    assert_eq!(sandbox.answer(line), "A dog sat on the mat.\n");
    assert_eq!(
        sandbox.answer("ngram best m 'dog sat' -m 4 --include mat --prose"),
        "on the mat.\n"
    );
    sandbox.assert_fails(
        "ngram best m '' -m 1..9 --include ran --include dog",
        1,
        "together",
    );
    sandbox.assert_fails(
        &format!("ngram best m '' -m 9{}", " --include a".repeat(5)),
        2,
        "at most 4",
    );
}

#[test]
fn many_questions_take_one_process() {
    let sandbox = trained();
    sandbox.write("q", "The cat\n\n-\nsat on the\nso the cat sat on a mat\n");
    assert_eq!(
        sandbox.answer("ngram overlap m < q"),
        "2\t0\t0\n0\t0\t0\n0\t0\t0\n3\t1\t1\n3\t2\t5\n"
    );
    assert_eq!(
        sandbox.answer("ngram quality m --each - < q"),
        "2\n0\n0\n2\n0\n"
    );
    let counted = sandbox.run("ngram count m --each q");
    assert!(
        counted.stdout == "2\n0\n0\n2\n"
            && counted
                .stderr
                .contains("q: line 5: expected a phrase of 1 to 3")
    );
    assert_eq!(sandbox.answer("ngram count m - < q"), "0\n");
    assert_eq!(
        sandbox.answer("ngram top m -n 2"),
        "sat on the\t2\na dog sat\t1\n"
    );
    assert_eq!(sandbox.answer("ngram top m -l 1 -n 2"), "the\t4\n.\t3\n");
    sandbox.assert_fails("ngram top m -l 4", 2, "1 to 3");
    assert!(
        sandbox
            .run("ngram next m 'mat .'")
            .stderr
            .starts_with("a document ended after `mat .` 1 time")
    );
}

#[test]
fn json_lines_are_read_by_their_field() {
    let sandbox = trained();
    let rows = [
        r#"{"text": "The cat sat on the mat.\n\nThe cat ran."}"#,
        r#"{"id": 2, "text": "A dog sat on the Stra\u00dfe."}"#,
    ];
    sandbox.write("rows", rows.join("\n"));
    sandbox.answer("ngram train --field text --lines -o by-lines rows");
    sandbox.answer("ngram train --field text -o by-rows rows");
    sandbox.answer("ngram train -o by-files a b");
    assert_eq!(
        [sandbox.read("by-lines"), sandbox.read("by-rows")],
        [sandbox.read("m"), sandbox.read("by-files")]
    );
    sandbox.answer("ngram train -o unasked rows");
    assert!(sandbox.read("unasked") == sandbox.read("by-rows"));
    sandbox.assert_fails(
        "ngram train --field body -o x rows",
        2,
        "line 1: expected the field `body`",
    );

    assert_eq!(
        sandbox.answer("ngram overlap by-rows rows"),
        "3\t9\t9\n3\t5\t5\n"
    );
    assert_eq!(
        sandbox.answer("ngram overlap m rows --lines"),
        "3\t7\t7\n3\t5\t5\n"
    );
    sandbox.answer("ngram estimate m -o lm");
    let scores = sandbox.answer("ngram score lm rows --field text");
    assert!(
        scores
            .lines()
            .map(|row| row.split('\t').nth(1).unwrap())
            .eq(["13", "8"])
    );
    assert_eq!(
        sandbox.answer("ngram score lm rows --field text --max-perplexity 99"),
        rows.join("\n")
    );
}

#[test]
fn each_answer_keeps_its_place_beside_bad_rows() {
    let sandbox = trained();
    sandbox.write("q", b"the cat\ncaf\xE9\nsat\ron\n");
    for (command, answers) in [
        ("overlap m q", ["2\t0\t0", "2\t0\t0"]),
        ("count m --each q", ["2", "2"]),
        ("quality m --each q", ["2", "2"]),
    ] {
        let stopped = sandbox.run(&format!("ngram {command}"));
        assert_eq!(
            (stopped.code, stopped.stdout),
            (Some(2), format!("{}\n", answers[0]))
        );
        for part in ["q: line 2", "--encoding", "--skip-bad"] {
            assert!(stopped.stderr.contains(part), "{}", stopped.stderr);
        }
        let skipped = sandbox.run(&format!("ngram {command} --skip-bad"));
        assert_eq!(skipped.stdout, answers.join("\n\n") + "\n");
        assert!(skipped.stderr.contains("1 bad row"));
    }
}
