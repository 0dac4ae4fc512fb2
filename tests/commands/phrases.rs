//! The commands of `phrases`. The library's answers are compared with brute force in `kgram-model`.

use std::fs;

use fastrand::Rng;

use crate::sandbox::Sandbox;

const LINES: &str = "The tide turns at noon.\n\n=====\nAt noon, the TIDE turns back!\n";

/// Returns a sandbox with this text in the file `corpus`, and its index in `index`.
fn indexed(corpus: impl AsRef<[u8]>, options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("corpus", corpus);
    sandbox.succeed(&format!("phrases index {options} -o index corpus"));
    sandbox
}

#[track_caller]
fn assert_dedup(corpus: &str, options: &str, expected: &str) {
    indexed(corpus, options).assert_prints("phrases dedup index --min 3 corpus", expected);
}

#[test]
fn lines_are_numbered_through_all_files_and_signs_are_dropped() {
    let sandbox = indexed(LINES, "--lines corpus");
    sandbox.assert_prints("phrases count index 'tide... Turns'", "4\n");
    sandbox.assert_prints("phrases count index 'noon at'", "0\n");
    sandbox.assert_prints("phrases next index 'so the tide turns'", "at\t2\nback\t2\n");
    let places = "1\t2\tthe tide turns\n4\t4\tthe tide turns\n5\t2\tthe tide turns\n";
    sandbox.assert_prints("phrases find index tide -n 3 --around 1", places);
    sandbox.assert_prints(
        "phrases repeats index --min 3",
        "4\t3\t3\n5\t1\t5\n8\t1\t6\n",
    );
    assert!(
        sandbox
            .answer("phrases info index")
            .contains("documents\t8\ntokens\t22\n")
    );

    sandbox.assert_fails("phrases find index ebb", 1, "does not occur");
    sandbox.assert_fails("phrases count index ===", 2, "a letter or a digit");
    sandbox.assert_fails("phrases repeats index --min 0", 2, "--min");
}

#[test]
fn a_whole_file_is_one_document_and_whitespace_keeps_all_tokens() {
    let sandbox = indexed(LINES, "--split whitespace corpus");
    let places = "1\t5\tnoon. ===== At\n2\t5\tnoon. ===== At\n";
    sandbox.assert_prints("phrases find index 'noon. ===== At'", places);
}

#[test]
fn rows_have_their_ids_and_by_lines_no_phrase_crosses_a_line_of_one() {
    let rows = "{\"n\": \"a\\tb\", \"text\": \"one two\\nthree\"}\n\n{\"n\": 17, \"text\": \"two three\"}\n";
    let sandbox = indexed(rows, "--id n");
    sandbox.assert_prints(
        "phrases find index 'two three'",
        "a\\tb\t2\ttwo three\n17\t1\ttwo three\n",
    );
    sandbox.succeed("phrases index --lines -o index corpus");
    sandbox.assert_prints("phrases count index 'two three'", "1\n");
    sandbox.assert_prints("phrases find index three", "1\t3\tthree\n3\t2\tthree\n");

    sandbox.assert_fails("phrases index --id name -o index corpus", 2, "`name`");
    sandbox.write("plain", "one two\n");
    sandbox.assert_fails("phrases index --id n -o index plain", 2, "plain text");
}

#[test]
fn an_array_is_token_ids() {
    let rows = "{\"ids\": []}\n{\"ids\": [10, 9, 10, 200]}\n";
    let sandbox = indexed(rows, "--field ids");
    sandbox.assert_prints("phrases next index 10", "9\t1\n200\t1\n");
    sandbox.assert_prints(
        "phrases match index corpus --min 2",
        "0\t0\t0\t\n4\t4\t4\t2\n",
    );
    sandbox.write("phrases", "10\n9 10\n\n");
    sandbox.assert_prints("phrases count index --each phrases", "2\n1\n0\n");

    sandbox.assert_fails("phrases count index ten", 2, "token ids");
    for (row, cause) in [
        ("{\"ids\": [1, -100]}", "`-100`"),
        ("{\"ids\": [[1]]}", "whole numbers"),
        ("{\"ids\": \"text\"}", "token ids, as before"),
    ] {
        sandbox.write("more", format!("{rows}{row}\n"));
        sandbox.assert_fails("phrases index --field ids -o index more", 2, cause);
    }
}

#[test]
fn match_tallies_rows_or_filters_them_byte_for_byte() {
    let sandbox = indexed(LINES, "--lines");
    sandbox.write("rows", "so, the tide turns  back\r\nnoon is near\r\nebb");
    let tallies = "4\t4\t5\t4\n1\t0\t3\t1\n0\t0\t1\t\n";
    sandbox.assert_prints("phrases match index rows --min 3", tallies);
    sandbox.assert_prints(
        "phrases match index rows --min 3 --keep",
        "so, the tide turns  back\r\n",
    );
    let dropped = "noon is near\r\nebb\nnoon is near\r\nebb";
    sandbox.assert_prints("phrases match index rows rows --min 3 --drop", dropped);
}

#[test]
fn dedup_cuts_whole_words_from_plain_text_and_drops_what_is_left_empty() {
    assert_dedup("a a a a a\n", "", "a \n");
    assert_dedup(
        "\u{FEFF}Ö b c\r\n---\r\n(ö, B; c) d\r\n\r\nÖ b c.\r\ne",
        "--lines",
        "\u{FEFF}Ö b c\r\n---\r\n() d\r\n\r\ne",
    );
    assert_dedup("a b c\nx a\n===\n\nb c y\n", "", "a b c\nx  y\n");
    assert_dedup(
        "1\ta b c\n2\tx a b c\tz\n",
        "--field 2 --id 1",
        "1\ta b c\n2\tx \tz\n",
    );
}

#[test]
fn dedup_leaves_the_rest_of_a_row_of_json_as_it_was_written() {
    let first = "{\"text\": \"é 𝒜 c\"}\n\n";
    let row = |text: &str| format!("{first}{{ \"text\" :\"{text}\", \"n\": 1.50}}\n");
    let written = r#"\ud83d\ude00 \ud800\"x\" \u00e9\n\ud835\udc9c\tc\/y"#;
    assert_dedup(&row(written), "", &row(r#"\ud83d\ude00 \ud800\"x\" \/y"#));
    assert_dedup(&row("É 𝒜 c!"), "", first);
    assert_dedup(
        &row(r"x\r\n(é 𝒜 c)\r\ny é 𝒜 c"),
        "--lines",
        &row(r"x\r\ny "),
    );

    let row = |ids: &str| format!("{{\"ids\":[1,2,3]}}\n{{\"ids\": [{ids}]}}\n");
    for (ids, left) in [
        ("1, 2, 3, 7", "7"),
        ("7, 1, 2, 3", "7"),
        ("1,2,3,7,1,2,3,8 ,1,2,3", "7,8"),
    ] {
        assert_dedup(&row(ids), "--field ids", &row(left));
    }
}

#[test]
fn dedup_cuts_a_line_that_is_read_in_pieces() {
    let words: Vec<String> = (0..40_000).map(|number| format!("w{number}")).collect();
    let text = words.join(" ");
    let corpus = format!("{text} x {text} y\n{text}\n");
    assert_dedup(&corpus, "--lines", &format!("{text} x  y\n"));
}

#[test]
fn dedup_reads_each_file_as_it_was_indexed_and_refuses_others() {
    let sandbox = indexed(b"caf\xE9 au lait", "--encoding latin1");
    sandbox.write("rows", "bad\n{\"body\": \"un café au lait\"}\n");
    sandbox.succeed("phrases index --append --field body --skip-bad -o index rows");
    let left = "café au lait\nbad\n{\"body\": \"un \"}\n";
    sandbox.assert_prints("phrases dedup index --min 3 corpus rows", left);

    sandbox.write("longer", "café au lait chaud");
    sandbox.write("shorter", "caf");
    for files in [
        "corpus",
        "rows corpus",
        "corpus rows corpus",
        "longer rows",
        "shorter rows",
    ] {
        let line = format!("phrases dedup index --min 3 {files}");
        sandbox.assert_fails(&line, 2, "the files that were indexed");
    }
}

#[test]
fn no_answer_depends_on_how_the_index_was_put_together() {
    let mut rng = Rng::with_seed(1);
    let sandbox = Sandbox::new();
    for name in ["one", "two"] {
        let characters = (0..8000).map(|_| ["a ", "b ", "c ", "a ", "b ", "\n"][rng.usize(..6)]);
        sandbox.write(name, characters.collect::<String>());
    }
    sandbox.write("empty", "");
    for line in [
        "index --lines -o whole one empty two",
        "index --lines --memory 20K -o sharded one empty two",
        "index --lines --append -o appended one",
        "index --append -o appended empty two",
        "index --lines -o joined one",
        "index --lines -o nothing empty",
        "index --lines -o second two",
        "join -o joined joined nothing second",
    ] {
        sandbox.succeed(&format!("phrases {line}"));
    }
    assert!(fs::read_dir(sandbox.path("sharded")).unwrap().count() > 10);

    for question in [
        "count INDEX --each two",
        "next INDEX 'a b c'",
        "find INDEX 'c c c a' -n 30 --around 2",
        "match INDEX two --min 5",
        "repeats INDEX --min 7 --memory 20K",
        "dedup INDEX --min 7 one empty two",
    ] {
        let ask = |index| sandbox.answer(&format!("phrases {}", question.replace("INDEX", index)));
        for index in ["sharded", "appended", "joined"] {
            assert!(ask(index) == ask("whole"), "{index}: {question}");
        }
    }
}

#[test]
fn a_failure_leaves_the_old_index_or_no_folder() {
    let sandbox = indexed(LINES, "--lines");
    sandbox.write("large", "a b\n".repeat(1000) + &"a ".repeat(5000));
    sandbox.succeed("phrases index --split whitespace -o other corpus");
    for (line, cause) in [
        ("index --lines --memory 20K -o index large", "line 1001"),
        ("index --memory 20K -o new large", "--lines"),
        (
            "index --append --split whitespace -o index corpus",
            "the split words",
        ),
        ("join -o index index other", "the split words"),
        ("index -o examples corpus", "a folder that has"),
        ("index -o large corpus", "a file"),
        ("count examples a", "no manifest"),
    ] {
        sandbox.assert_fails(&format!("phrases {line}"), 2, cause);
    }
    sandbox.assert_prints("phrases count index tide", "2\n");
    assert_eq!(fs::read_dir(sandbox.path("index")).unwrap().count(), 3);
    assert!(!sandbox.path("new").exists());
}

#[test]
fn damage_is_found_before_it_is_copied_or_cut_by() {
    let sandbox = indexed(LINES, "--lines");
    let mut shard = sandbox.read("index/000001.shard");
    let place = shard.windows(4).position(|bytes| bytes == b"noon").unwrap();
    shard[place] = b'm';
    sandbox.write("index/000001.shard", &shard);
    for line in [
        "info index --check",
        "repeats index --min 3",
        "dedup index --min 3 corpus",
        "join -o new index",
    ] {
        sandbox.assert_fails(&format!("phrases {line}"), 2, "000001.shard");
    }

    sandbox.write("index/000001.shard", &shard[..100]);
    sandbox.assert_fails("phrases count index tide", 2, "as the manifest says");
    sandbox.write("index/manifest", "nextup-phrases 2\n");
    sandbox.assert_fails("phrases count index tide", 2, "newer release");
}

#[test]
fn the_golden_folder_opens_whole() {
    let sandbox = Sandbox::new();
    let golden = format!(
        "{}/crates/nextup-io/tests/golden/phrases-v1",
        crate::sandbox::ROOT
    );
    sandbox.succeed(&format!("phrases join -o index '{golden}'"));
    sandbox.assert_prints(
        "phrases find index 'TIDE, turns'",
        "x\t2\ttide turns\n2\t1\ttide turns\n",
    );
    sandbox.write("rows", "{\"n\": \"x\", \"body\": \"The tide turns.\"}\n");
    sandbox.write("plain", b"tide turns, caf\xE9\n");
    let left = "{\"n\": \"x\", \"body\": \"The tide turns.\"}\n, café\n";
    sandbox.assert_prints("phrases dedup index --min 2 rows plain", left);
}

#[test]
fn a_cut_never_joins_the_words_on_its_two_sides() {
    let lines = "我们使用\nPython我们使用Java\n3我们使用.5\n好我们使用吗\n";
    assert_dedup(lines, "--lines", "我们使用\nPython Java\n3 .5\n好吗\n");
    assert_dedup("我们使用。a我们\n使用b\n", "", "我们使用。a b\n");
    let row = r#"{"text":"我们使用。a我们\n使用b"}"#;
    assert_dedup(row, "", r#"{"text":"我们使用。a b"}"#);
}

#[test]
fn an_empty_file_keeps_its_number() {
    let sandbox = Sandbox::new();
    sandbox.write("first", "a b c\n");
    sandbox.write("empty", "");
    sandbox.write("third", "d a b c\n");
    sandbox.succeed("phrases index -o index first empty third");
    sandbox.assert_prints("phrases find index d", "3\t1\td\n");
    let dedup = "phrases dedup index --min 3 first empty third";
    sandbox.assert_prints(dedup, "a b c\nd \n");
    sandbox.succeed("phrases index --lines -o index first empty third");
    sandbox.assert_prints("phrases find index d", "2\t1\td\n");
}

#[test]
fn appended_rows_are_read_by_the_fields_of_the_index() {
    let first = r#"{"id":"A","body":"x y","text":"q"}"#;
    let sandbox = indexed(first, "--field body --id id");
    sandbox.write("more", r#"{"id":"B","body":"x y","text":"r"}"#);
    sandbox.succeed("phrases index --append -o index more");
    sandbox.assert_prints("phrases find index 'x y'", "A\t1\tx y\nB\t1\tx y\n");

    sandbox.write("plain", "x y\n");
    sandbox.succeed("phrases index --append --plain -o index plain");
    sandbox.assert_prints("phrases count index 'x y'", "3\n");
}

#[test]
fn an_index_with_no_tokens_goes_with_any_other() {
    let sandbox = indexed("\n\n", "--lines");
    sandbox.write("words", "a b c\nd e\n");
    sandbox.succeed("phrases index --lines -o second words");
    sandbox.succeed("phrases join -o both index second");
    sandbox.assert_prints("phrases find both d", "4\t1\td\n");
    let dedup = "phrases dedup both --min 2 corpus words";
    sandbox.assert_prints(dedup, "\n\na b c\nd e\n");

    sandbox.write("ids", r#"{"ids":[7,8]}"#);
    sandbox.succeed("phrases index --append --field ids -o index ids");
    sandbox.assert_prints("phrases find index 8", "3\t2\t8\n");
}
