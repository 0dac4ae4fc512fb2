//! Very long lines and large zstd windows, also where memory is short.

use crate::sandbox::Sandbox;

/// Returns a sandbox with a model of counts, and a language model.
fn trained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("corpus", "a a a a a b a a c\n");
    sandbox.succeed("ngram train -k 2 --lines -o counts corpus");
    sandbox.succeed("ngram train -k 2 --lines -o harbour examples/data/harbour.txt");
    sandbox.succeed("ngram estimate -o model harbour");
    sandbox
}

#[test]
fn a_line_too_long_for_a_batch_gets_the_answers_of_a_whole() {
    let sandbox = trained();
    let many = "a ".repeat(1 << 19);
    // The only rare runs lie where two pieces meet, or at the very end.
    sandbox.write(
        "lines",
        format!("a a a\n{many}b {many}\n\n{many}{many}z\na b\n"),
    );

    let overlaps = "3\t1\t1\n3\t1048575\t1048575\n0\t0\t0\n3\t1048574\t1048575\n2\t0\t0\n";
    sandbox.assert_prints("ngram overlap counts lines", overlaps);
    sandbox.assert_prints("ngram quality counts --each lines", "3\n1\n0\n0\n1\n");

    let outcome = sandbox.run("ngram count counts --each lines");
    assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(2), "3\n"));
    outcome.assert_tells("1048577");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_line_is_answered_in_a_few_times_its_size() {
    let sandbox = trained();
    sandbox.write("line", "a ".repeat(3_000_000));

    for question in ["score model", "overlap counts", "quality counts --each"] {
        let line = format!("ngram {question} line");
        let outcome = sandbox.shell(&format!("ulimit -v 100000; {line}"));
        assert_eq!(outcome.code, Some(0), "{line}: {outcome:?}");
        assert_eq!(outcome.stdout, sandbox.answer(&line));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_that_does_not_fit_is_refused_and_not_passed_over() {
    let sandbox = trained();
    let combining_marks = format!("a{}", "\u{344}".repeat(4_000_000));
    let many_members = format!("{{{}\"text\":\"a\"}}", "\"a\":1,".repeat(3_000_000));
    let cases = [
        ("a".repeat(70_000_000), "the line;"),
        ("a ".repeat(15_000_000), "the line's words"),
        (combining_marks, "the line's words"),
        (many_members, "the line's JSON"),
    ];

    for (line, what) in cases {
        let first = if line.starts_with('{') {
            r#"{"text":"a"}"#
        } else {
            "a"
        };
        sandbox.write("lines", format!("{first}\n{line}\n"));
        let outcome = sandbox.shell("ulimit -v 100000; ngram overlap counts --skip-bad lines");
        assert_eq!(outcome.code, Some(2), "{what}: {outcome:?}");
        assert_eq!(outcome.stdout, "1\t0\t0\n");
        outcome.assert_tells(&format!("line 2: not enough memory for {what}"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_zstd_window_takes_memory_only_if_the_size_is_unknown() {
    let sandbox = trained();
    // Both ask for a window of 2 GiB and have one stored block, but the second also gives its size.
    let piped = b"\x28\xB5\x2F\xFD\x00\xA8\x11\0\0a\n";
    let sized = b"\x28\xB5\x2F\xFD\x80\xA8\x02\0\0\0\x11\0\0a\n";
    sandbox.write("piped", piped.repeat(3));
    sandbox.write("sized", sized.repeat(3));
    let answers = "1\t0\t0\n".repeat(3);
    sandbox.assert_prints("ngram overlap counts piped", &answers);

    let outcome = sandbox.shell("ulimit -v 2000000; ngram overlap counts sized");
    assert_eq!((outcome.code, outcome.stdout), (Some(0), answers));

    let outcome = sandbox.shell("ulimit -v 2000000; ngram overlap counts piped");
    assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(2), ""));
    outcome.assert_tells("the zstd data has a window that does not fit in memory");
}
