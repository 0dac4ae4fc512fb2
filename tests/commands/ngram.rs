//! The commands of `ngram` that make and ask a model of counts.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

/// Returns a sandbox with the texts `cat` and `dog`, and a `model` with each of their lines as a
/// document.
fn trained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cat", "The cat sat on the mat.\nThe cat ran.\n");
    sandbox.write("dog", "A dog sat on the Straße.\n");
    sandbox.succeed("ngram train --lines -o model cat dog");
    sandbox
}

#[test]
fn questions_are_split_as_the_text_was() {
    let sandbox = trained();
    sandbox.succeed("ngram train --split whitespace -o verbatim cat");
    for (line, expected) in [
        ("ngram count model 'THE cat'", "2\n"),
        ("ngram count model 'mat. The'", "0\n"),
        ("ngram count verbatim 'mat. The'", "1\n"),
        ("ngram count verbatim THE", "0\n"),
        ("ngram next model the", "cat\t2\nmat\t1\nstraße\t1\n"),
        ("ngram next model the -n 1", "cat\t2\n"),
        ("ngram quality model 'sat on the'", "2\n"),
    ] {
        sandbox.assert_prints(line, expected);
    }
    sandbox.assert_fails("ngram count model 'a b c d'", 2, "1 to 3");
}

#[test]
fn info_tells_what_a_model_holds() {
    let expected = "k\t2\nsplit\twords\ndocuments\t3\nwords\t18\n\
                    distinct words\t10\ndistinct runs\t19\n";
    trained().assert_prints("ngram info model", expected);
}

#[test]
fn next_tells_where_documents_ended() {
    let outcome = trained().succeed("ngram next model 'mat .'");
    let expected = "a document ended after `mat .` 1 time(s)";
    assert_eq!(outcome.stderr.lines().next(), Some(expected));
}

#[test]
fn top_lists_the_most_frequent_phrases() {
    let sandbox = trained();
    sandbox.assert_prints("ngram top model -n 2", "sat on the\t2\na dog sat\t1\n");
    sandbox.assert_prints("ngram top model -l 1 -n 2", "the\t4\n.\t3\n");
    sandbox.assert_fails("ngram top model -l 4", 2, "1 to 3");
}

#[test]
fn the_best_text_keeps_to_its_constraints() {
    let sandbox = trained();
    let best = sandbox.succeed("ngram best model 'sat on' -m 1..9");
    assert_eq!(best.stdout, "the\n");
    assert_eq!(best.stderr, "quality 2\n");

    let line = "ngram best model '' --start --finish -m 1..9 --include Dog --ban mat";
    sandbox.assert_prints(line, "a dog sat on the straße .\n");
}

#[test]
fn a_prompt_that_never_occurred_backs_off() {
    let outcome = trained().succeed("ngram best model 'purple cat' -m 2..9 --end mat");
    assert_eq!(outcome.stdout, "sat on the mat\n");
    outcome.assert_tells("backed off to `cat`");
}

#[test]
fn samples_reach_every_possible_text_and_a_seed_repeats_them() {
    let sandbox = trained();
    let line = "ngram sample model '' --start --finish -m 1..9 --seed 1 -n 40 --temperature 2";
    let samples = sandbox.answer(line);
    assert_eq!(samples.lines().count(), 40);

    let possible = BTreeSet::from([
        "a dog sat on the mat .",
        "a dog sat on the straße .",
        "the cat ran .",
        "the cat sat on the mat .",
        "the cat sat on the straße .",
    ]);
    assert_eq!(samples.lines().collect::<BTreeSet<_>>(), possible);
    sandbox.assert_prints(line, &samples);
}

#[test]
fn several_words_are_included_and_prose_is_printed() {
    let sandbox = trained();
    let line = "ngram sample model '' --start --finish -m 1..9 --include mat --include Dog --prose";
    sandbox.assert_prints(line, "A dog sat on the mat.\n");

    let line = "ngram best model 'dog sat' -m 4 --include mat --prose";
    sandbox.assert_prints(line, "on the mat.\n");
}

#[test]
fn an_impossible_request_is_explained() {
    let sandbox = trained();
    for (request, reason) in [
        ("'the cat' -m 9", "no continuation is that long"),
        ("'the cat' -m 2 --end zebra", "to end on never occurs"),
        ("'' -m 1..9 --include ran --include dog", "together"),
    ] {
        sandbox.assert_fails(&format!("ngram best model {request}"), 1, reason);
    }
    sandbox.assert_fails("ngram sample model 'the cat' -m 2 --floor 2", 1, "floor");
}

#[test]
fn a_bad_request_is_refused() {
    let sandbox = trained();
    for (options, cause) in [
        ("-m 1000000000000000000", "expected"),
        ("-m 5..2", "expected"),
        ("-m two", "expected a number of words"),
        ("-m 2 --end 'a b'", "expected one word after --end, found 2"),
        ("-m 2 --temperature x", "expected a number, 0 or more"),
    ] {
        sandbox.assert_fails(&format!("ngram sample model the {options}"), 2, cause);
    }

    let five_words = "--include a --include b --include c --include d --include e";
    let line = format!("ngram best model '' -m 9 {five_words}");
    sandbox.assert_fails(&line, 2, "at most 4");
}

#[test]
fn merging_and_importing_give_the_bytes_that_training_does() {
    let sandbox = trained();
    sandbox.write("awkward", "<s> \\s \"x\" Ä </s>\n");
    for split in ["words", "whitespace"] {
        let train = format!("ngram train --split {split}");
        sandbox.succeed(&format!("{train} -o first cat"));
        sandbox.succeed(&format!("{train} -o second awkward"));
        sandbox.succeed(&format!("{train} -o both awkward cat"));

        sandbox.succeed("ngram merge -o merged first second");
        sandbox.assert_same_files("merged", "both");

        sandbox.write("table", sandbox.answer("ngram export both"));
        sandbox.succeed("ngram import -o imported table");
        sandbox.assert_same_files("imported", "both");
    }
}

#[test]
fn models_of_another_split_or_another_k_are_not_merged() {
    let sandbox = trained();
    sandbox.succeed("ngram train --split whitespace -o verbatim cat");
    let cause = "the split whitespace, found the split words";
    sandbox.assert_fails("ngram merge -o sum verbatim model", 2, cause);

    sandbox.succeed("ngram train -k 3 --split whitespace -o longer cat");
    let cause = "k = 2, found k = 3";
    sandbox.assert_fails("ngram merge -o sum verbatim longer", 2, cause);
}

#[test]
fn bad_files_are_refused_and_nothing_is_overwritten() {
    let sandbox = trained();
    let model = sandbox.read("model");
    let text = sandbox.read("cat");
    sandbox.write("cut", &model[..model.len() - 1]);
    sandbox.write("empty", " \n");

    for (line, cause) in [
        ("ngram info cut", "cut: the model is damaged"),
        ("ngram info cat", "expected a stored model"),
        ("ngram train -o model empty", "found none"),
        ("ngram train -o model cat missing", "missing"),
        ("ngram train -k 0 -o model cat", "k from 1"),
        ("ngram train -o cat dog", "found some other file"),
    ] {
        sandbox.assert_fails(line, 2, cause);
    }
    assert_eq!(sandbox.read("model"), model);
    assert_eq!(sandbox.read("cat"), text);
}

#[cfg(target_os = "linux")]
#[test]
fn training_takes_memory_by_the_distinct_runs_and_needs_no_thread() {
    // With its padding, each line gives 128 runs of 176 bytes. All 5 million of them would take
    // 900 MB, but only the first 1,000 lines are distinct.
    let mut lines = String::new();
    for line in 0..40_000 {
        let word = if line < 1000 { line } else { line % 3 };
        lines += &format!("w{word}\n");
    }
    let sandbox = Sandbox::new();
    sandbox.write("lines", lines);

    // The process gets 600 MB. No thread can start in it, since each asks for a stack of 9 GB.
    let limits = "ulimit -v 600000; export RUST_MIN_STACK=9000000000";
    let train = "ngram train -k 127 --lines -o model lines";
    let outcome = sandbox.shell(&format!("{limits}; {train}"));
    assert_eq!(outcome.code, Some(0), "{outcome:?}");
    sandbox.assert_prints("ngram count model w1", "13001\n");
}

#[test]
fn many_questions_take_one_process() {
    let sandbox = trained();
    let questions = "The cat\n\n-\nsat on the\nso the cat sat on a mat\n";
    sandbox.write("questions", questions);

    let overlaps = "2\t0\t0\n0\t0\t0\n0\t0\t0\n3\t1\t1\n3\t2\t5\n";
    sandbox.assert_prints("ngram overlap model < questions", overlaps);
    let qualities = "2\n0\n0\n2\n0\n";
    sandbox.assert_prints("ngram quality model --each - < questions", qualities);

    let counted = sandbox.run("ngram count model --each questions");
    assert_eq!(counted.code, Some(2));
    assert_eq!(counted.stdout, "2\n0\n0\n2\n");
    counted.assert_tells("questions: line 5: expected a phrase of 1 to 3");

    // Without `--each`, a dash is a phrase and not standard input.
    sandbox.assert_prints("ngram count model - < questions", "0\n");
}

/// The texts of [`trained`], as JSON Lines with a row for each file.
const ROWS: &str = r#"{"text": "The cat sat on the mat.\n\nThe cat ran."}
{"id": 2, "text": "A dog sat on the Stra\u00dfe."}"#;

#[test]
fn a_row_of_json_trains_as_a_file_does() {
    let sandbox = trained();
    sandbox.write("rows", ROWS);

    sandbox.succeed("ngram train --field text --lines -o by-lines rows");
    sandbox.assert_same_files("by-lines", "model");

    sandbox.succeed("ngram train -o by-files cat dog");
    sandbox.succeed("ngram train --field text -o by-rows rows");
    sandbox.succeed("ngram train -o by-default rows");
    sandbox.assert_same_files("by-rows", "by-files");
    sandbox.assert_same_files("by-default", "by-files");

    let cause = "line 1: expected the field `body`";
    sandbox.assert_fails("ngram train --field body -o new rows", 2, cause);
}

#[test]
fn a_row_of_json_gets_one_answer_however_many_lines_it_has() {
    let sandbox = trained();
    sandbox.write("rows", ROWS);

    sandbox.succeed("ngram train -o by-rows rows");
    sandbox.assert_prints("ngram overlap by-rows rows", "3\t9\t9\n3\t5\t5\n");
    sandbox.assert_prints("ngram overlap model rows --lines", "3\t7\t7\n3\t5\t5\n");

    sandbox.succeed("ngram estimate model -o lm");
    let scores = sandbox.answer("ngram score lm rows --field text");
    let token_counts: Vec<&str> = scores
        .lines()
        .map(|row| row.split('\t').nth(1).unwrap())
        .collect();
    assert_eq!(token_counts, ["13", "8"]);

    let filter = "ngram score lm rows --field text --max-perplexity 99";
    sandbox.assert_prints(filter, ROWS);
}

#[test]
fn each_answer_keeps_its_place_beside_bad_rows() {
    let sandbox = trained();
    // The second row is not UTF-8. The other two have the same answer.
    sandbox.write("questions", b"the cat\ncaf\xE9\nsat\ron\n");

    for (line, answer) in [
        ("ngram overlap model questions", "2\t0\t0"),
        ("ngram count model --each questions", "2"),
        ("ngram quality model --each questions", "2"),
    ] {
        let stopped = sandbox.run(line);
        assert_eq!(stopped.code, Some(2));
        assert_eq!(stopped.stdout, format!("{answer}\n"));
        for part in ["questions: line 2", "--encoding", "--skip-bad"] {
            stopped.assert_tells(part);
        }

        let skipped = sandbox.succeed(&format!("{line} --skip-bad"));
        assert_eq!(skipped.stdout, format!("{answer}\n\n{answer}\n"));
        skipped.assert_tells("1 bad row");
    }
}
