use std::io::Read;

use fastrand::Rng;
use nextup_io::corpus::{self, Options, RowReader, Split};
use nextup_io::{Error, Setting};

use crate::{Trickle, assert_asks_for, assert_fails};

/// Each row, with `|` between its sentences, or `?` if it is bad. Then the fault that ended them.
fn rows_and_fault(input: impl Read, options: &Options) -> (Vec<String>, Result<(), Error>) {
    let mut reader = RowReader::with_options(input, Split::Whitespace, options);
    let mut found = Vec::new();
    loop {
        let rows = match reader.next_rows() {
            Ok(Some(rows)) => rows,
            Ok(None) => return (found, reader.finish().map(drop)),
            Err(fault) => return (found, Err(fault)),
        };
        let sentences: Vec<String> = rows
            .sentences()
            .iter()
            .map(|words| words.join(" "))
            .collect();
        for row in rows.iter() {
            found.push(if row.is_bad() {
                "?".into()
            } else {
                sentences[row.sentences].join("|")
            });
        }
    }
}

fn rows(text: &str, options: Options) -> Result<Vec<String>, Error> {
    let (rows, fault) = rows_and_fault(text.as_bytes(), &options);
    fault.map(|()| rows)
}

fn field(name: &str) -> Options {
    Options::new().field(Some(name))
}

#[test]
fn rows_keep_their_bytes_however_those_arrive() {
    let lines: [&[u8]; 6] = [
        b"\xEF\xBB\xBFone  two\r\n",
        b"\r\n",
        "grüße\rx\n".as_bytes(),
        b"a\xFFb\n",
        b" \n",
        b"last",
    ];
    let all = lines.concat();
    let options = Options::new().skip_bad(true);
    for seed in 0..50 {
        let input = || Trickle(&all, Rng::with_seed(seed));
        assert_eq!(
            rows_and_fault(input(), &options).0,
            ["one two", "", "grüße x", "?", "", "last"]
        );
        let mut reader = RowReader::with_options(input(), Split::Whitespace, &options);
        let mut found = Vec::new();
        while let Some(rows) = reader.next_rows().unwrap() {
            found.extend(rows.iter().map(|row| row.bytes.to_vec()));
        }
        assert_eq!(found, lines);
        assert_eq!(reader.finish().unwrap().unwrap().line, 4);
    }
}

#[test]
fn the_first_line_that_is_not_blank_decides_the_layout() {
    let json = "\n{\"text\": \"a\\n \\nb c\"}\n\n{ \"text\": \"\" }";
    assert_eq!(rows(json, Options::new()).unwrap(), ["a|b c", ""]);
    assert_eq!(
        rows(json, Options::new().join_lines(true)).unwrap(),
        ["a b c", ""]
    );
    assert_eq!(rows(json, Options::new().plain(true)).unwrap().len(), 4);
    assert_eq!(
        rows("[1] a\n{\"b\"}", Options::new()).unwrap(),
        ["[1] a", "{\"b\"}"]
    );
    assert_asks_for(
        rows(r#"{"id": 1, "body": "a"}"#, Options::new()),
        Setting::Field,
        "`id`, `body`",
    );

    for other in [
        "[\n{\"text\": \"a\"}\n]",
        "[{\"text\": \"a\"}]",
        "[\"a\"]",
        "[ \"a\", \"b\" ]",
        "{\n\"text\": \"a\"\n}",
    ] {
        assert_asks_for(rows(other, Options::new()), Setting::Plain, "a JSON");
        assert_asks_for(rows(other, field("text")), Setting::Plain, "a JSON");
    }
    assert_asks_for(
        rows("# dump\n{\"text\": \"a\"}\n", Options::new()),
        Setting::Field,
        "a comment",
    );
    assert_asks_for(
        rows("xt\": \"cut\"}\n{\"text\": \"a\"}\n", Options::new()),
        Setting::Field,
        "JSON Lines",
    );
    assert_eq!(
        rows(r#"{ "id" : 1, "text" : "a" }"#, Options::new()).unwrap(),
        ["a"]
    );
    assert_eq!(rows("[ \" a", Options::new()).unwrap(), ["[ \" a"]);
    let numbered = "1\tThe tide\n2\tThe ebb\n";
    assert_asks_for(rows(numbered, Options::new()), Setting::Field, "column 2");
    assert_eq!(rows(numbered, field("2")).unwrap(), ["The tide", "The ebb"]);
    assert_asks_for(rows(numbered, field("3")), Setting::SkipBad, "3 cells");
    assert_eq!(rows(r#"{"2": "a"}"#, field("2")).unwrap(), ["a"]);
}

#[test]
fn blank_lines_that_were_answered_as_text_cannot_become_json() {
    let input = || "\n".as_bytes().chain(&br#"{"text": "a"}"#[..]);
    assert_asks_for(
        rows_and_fault(input(), &Options::new()).1,
        Setting::Field,
        "line 2",
    );
    assert_eq!(rows_and_fault(input(), &field("text")).0, ["a"]);
}

#[test]
fn json_is_read_as_python_writes_it() {
    for (row, name, text) in [
        (
            r#"{"n": NaN, "m": [-Infinity, 1e999], "text": "a"}"#,
            "text",
            "a",
        ),
        (
            r#"{"meta": {"text": 1}, "te\u0078t": "\u00e9"}"#,
            "text",
            "é",
        ),
        (
            r#"{"\udc00": "\ud83d", "text": "\ud83d\ude00\ud83d\\ud83d"}"#,
            "text",
            "😀\u{FFFD}\\ud83d",
        ),
        (r#"{"text": "a", "text": "b"}"#, "text", "b"),
        (r#"{"a": {"b.c": {"d": "deep"}}}"#, "a.b.c.d", "deep"),
        (r#"{"a.b": "own", "a": {"b": "inner"}}"#, "a.b", "own"),
    ] {
        assert_eq!(rows(row, field(name)).unwrap(), [text]);
    }
    let long = "x".repeat(17 << 20);
    assert!(rows(&format!("{{\"text\":\"{long}\"}}"), Options::new()).unwrap() == [long]);
}

#[test]
fn a_bad_row_ends_the_rows_unless_it_is_skipped() {
    for (row, cause) in [
        ("plain words", "a JSON object"),
        (r#"["text"]"#, "a JSON object"),
        (r#"{"text": "a"} x"#, "a JSON object"),
        (r#"{"text": "a"#, "a JSON object"),
        (
            r#"{"body": "a", "id": 1}"#,
            "the field `text`, found only `body`, `id`",
        ),
        (
            r#"{"text": null}"#,
            "a string in the field `text`, found `null`",
        ),
        (r#"{"text": [97]}"#, "a string in the field"),
    ] {
        let file = format!("{{\"text\": \"a\"}}\n{row}\n{{\"text\": \"b\"}}\n");
        let (before, fault) = rows_and_fault(file.as_bytes(), &Options::new());
        assert_eq!(before, ["a"]);
        assert_asks_for(fault, Setting::SkipBad, cause);
        assert_fails(rows(&file, Options::new()), 2, cause);
        assert_eq!(
            rows(&file, Options::new().skip_bad(true)).unwrap(),
            ["a", "?", "b"]
        );
    }
    let other_field = rows("{\"body\": \"a\"}\n", Options::new().skip_bad(true));
    assert_asks_for(other_field, Setting::Field, "`body`");
    let mistyped = rows(
        &"{\"text\": \"a\"}\n".repeat(2),
        field("txt").skip_bad(true),
    );
    assert_asks_for(mistyped, Setting::Field, "`text`");
}

#[test]
fn a_number_is_added_to_a_row_and_all_else_stays() {
    for (row, name, number, changed) in [
        (
            "{\"n\":1.50,\"text\":\"\\ud83d\" } \r\n",
            "p",
            2.5,
            "{\"n\":1.50,\"text\":\"\\ud83d\", \"p\": 2.5000 } \r\n",
        ),
        (
            r#"{"p": {"p": 1}, "text": "", "p":2}"#,
            "p",
            0.0,
            r#"{"p": 0.0000, "text": "", "p":0.0000}"#,
        ),
        (
            r#"{"text": ""}"#,
            "\"",
            f64::INFINITY,
            r#"{"text": "", "\u0022": 1.7976931348623157e308}"#,
        ),
    ] {
        let rows = RowReader::new(row.as_bytes(), Split::Words)
            .next_rows()
            .unwrap()
            .unwrap();
        assert_eq!(
            rows.iter()
                .next()
                .unwrap()
                .with_number(name, number)
                .unwrap(),
            changed
        );
    }
}

/// The words, with `|` after each document, and whether one had several lines.
fn documents(text: &str, options: Options) -> (String, bool) {
    let mut words = Vec::new();
    let summary = corpus::read(text.as_bytes(), Split::Words, &options, |word| {
        words.push(word.unwrap_or("|").to_owned());
    });
    (words.join(" "), summary.unwrap().has_joined_lines)
}

#[test]
fn a_document_is_a_line_or_else_a_row_or_a_file() {
    let joined = || Options::new().join_lines(true);
    let json = "{\"text\": \"a\\nb\"}\n{\"text\": \"c\"}\n";
    assert_eq!(
        documents(json, Options::new()),
        ("a | b | c |".into(), false)
    );
    assert_eq!(documents(json, joined()), ("a b | c |".into(), true));
    assert_eq!(documents("a\n\nb", joined()), ("a b |".into(), true));
    assert_eq!(documents("\na b\n \n", joined()), ("a b |".into(), false));
}

#[test]
fn a_lines_own_markers_are_its_padding() {
    let marked = "<s> a </s>\n<s> </s>\n <s> <s> b\n";
    assert_eq!(documents(marked, Options::new()).0, "a | b |");
    assert_eq!(rows(marked, Options::new()).unwrap(), ["a", "", "b"]);
    assert_eq!(
        rows("a <s> b</s>", Options::new()).unwrap(),
        ["a <s> b</s>"]
    );
}

#[test]
fn a_long_line_that_comes_in_pieces_gives_the_same_words() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let words: Vec<String> = (0..rng.usize(20_000..60_000))
            .map(|_| "é".repeat(rng.usize(1..5)))
            .collect();
        let line = words.join(" ");
        let read = documents(&format!("<s> {line} </s> \nb"), Options::new());
        assert!(read == (format!("{line} | b |"), false));
        assert!(documents(&line, Options::new().join_lines(true)) == (format!("{line} |"), false));
    }
}
