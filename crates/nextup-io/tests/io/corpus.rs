//! A corpus as plain lines or as JSON Lines, read in rows or streamed word by word.

use std::io::Read;

use fastrand::Rng;
use nextup_io::corpus::{self, Options, RowReader, Split};
use nextup_io::{Error, Setting};

use crate::{Trickle, assert_asks_for, assert_fails};

/// Adds each row of the input to `shown`, with `|` between its sentences, or as `?` if it is bad.
/// The rows before a fault stay there.
fn show_rows(input: impl Read, options: &Options, shown: &mut Vec<String>) -> Result<(), Error> {
    let mut reader = RowReader::with_options(input, Split::Whitespace, options);
    while let Some(rows) = reader.next_rows()? {
        let sentences = rows.sentences();
        let sentences: Vec<String> = sentences.iter().map(|words| words.join(" ")).collect();
        for row in rows.iter() {
            if row.is_bad() {
                shown.push("?".to_owned());
            } else {
                shown.push(sentences[row.sentences].join("|"));
            }
        }
    }
    reader.finish()?;
    Ok(())
}

/// Returns the rows of an input, as [`show_rows`] shows them.
fn rows_from(input: impl Read, options: Options) -> Result<Vec<String>, Error> {
    let mut shown = Vec::new();
    show_rows(input, &options, &mut shown)?;
    Ok(shown)
}

fn rows_with(text: &str, options: Options) -> Result<Vec<String>, Error> {
    rows_from(text.as_bytes(), options)
}

fn rows(text: &str) -> Result<Vec<String>, Error> {
    rows_with(text, Options::new())
}

fn field(name: &str) -> Options {
    Options::new().field(Some(name))
}

fn joining_lines() -> Options {
    Options::new().join_lines(true)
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
    let bytes = lines.concat();
    let options = Options::new().skip_bad(true);

    for seed in 0..50 {
        let shown = rows_from(Trickle::new(&bytes, seed), options.clone()).unwrap();
        assert_eq!(shown, ["one two", "", "grüße x", "?", "", "last"]);

        let input = Trickle::new(&bytes, seed);
        let mut reader = RowReader::with_options(input, Split::Whitespace, &options);
        let mut bytes_of_rows = Vec::new();
        while let Some(rows) = reader.next_rows().unwrap() {
            bytes_of_rows.extend(rows.iter().map(|row| row.bytes.to_vec()));
        }
        assert_eq!(bytes_of_rows, lines);

        let warning_of_bad_rows = reader.finish().unwrap().unwrap();
        assert_eq!(warning_of_bad_rows.line, 4);
    }
}

#[test]
fn the_first_line_that_is_not_blank_decides_the_layout() {
    let json = "\n{\"text\": \"a\\n \\nb c\"}\n\n{ \"text\": \"\" }";
    assert_eq!(rows(json).unwrap(), ["a|b c", ""]);
    assert_eq!(rows_with(json, joining_lines()).unwrap(), ["a b c", ""]);

    let as_plain_text = rows_with(json, Options::new().plain(true)).unwrap();
    assert_eq!(as_plain_text, json.lines().collect::<Vec<_>>());

    assert_eq!(rows(r#"{ "id" : 1, "text" : "a" }"#).unwrap(), ["a"]);
}

#[test]
fn text_that_only_begins_with_a_bracket_is_plain() {
    assert_eq!(rows("[1] a\n{\"b\"}").unwrap(), ["[1] a", "{\"b\"}"]);
    assert_eq!(rows("[ \" a").unwrap(), ["[ \" a"]);
}

#[test]
fn json_that_is_not_an_object_on_each_line_is_refused() {
    for json in [
        "[\n{\"text\": \"a\"}\n]",
        "[{\"text\": \"a\"}]",
        "[\"a\"]",
        "[ \"a\", \"b\" ]",
        "{\n\"text\": \"a\"\n}",
    ] {
        assert_asks_for(rows(json), Setting::Plain, "a JSON");
        assert_asks_for(rows_with(json, field("text")), Setting::Plain, "a JSON");
    }
}

#[test]
fn a_field_is_asked_for_where_the_text_is_in_doubt() {
    for (text, cause) in [
        (r#"{"id": 1, "body": "a"}"#, "`id`, `body`"),
        ("# dump\n{\"text\": \"a\"}\n", "a comment"),
        ("xt\": \"cut\"}\n{\"text\": \"a\"}\n", "JSON Lines"),
        ("1\tThe tide\n2\tThe ebb\n", "column 2"),
    ] {
        assert_asks_for(rows(text), Setting::Field, cause);
    }
}

#[test]
fn a_number_names_a_column_unless_the_rows_are_json() {
    let numbered = "1\tThe tide\n2\tThe ebb\n";
    let second_column = rows_with(numbered, field("2")).unwrap();
    assert_eq!(second_column, ["The tide", "The ebb"]);
    assert_asks_for(rows_with(numbered, field("3")), Setting::SkipBad, "3 cells");

    assert_eq!(rows_with(r#"{"2": "a"}"#, field("2")).unwrap(), ["a"]);
}

#[test]
fn blank_lines_that_were_answered_as_text_cannot_become_json() {
    // A chain gives its first part alone, so the blank line is a row before the rest is seen.
    let input = || "\n".as_bytes().chain(r#"{"text": "a"}"#.as_bytes());
    assert_asks_for(rows_from(input(), Options::new()), Setting::Field, "line 2");
    assert_eq!(rows_from(input(), field("text")).unwrap(), ["a"]);
}

#[test]
fn json_is_read_as_python_writes_it() {
    for (row, text) in [
        (r#"{"n": NaN, "m": [-Infinity, 1e999], "text": "a"}"#, "a"),
        (r#"{"meta": {"text": 1}, "te\u0078t": "\u00e9"}"#, "é"),
        (
            r#"{"\udc00": "\ud83d", "text": "\ud83d\ude00\ud83d\\ud83d"}"#,
            "😀\u{FFFD}\\ud83d",
        ),
        (r#"{"text": "a", "text": "b"}"#, "b"),
    ] {
        assert_eq!(rows_with(row, field("text")).unwrap(), [text]);
    }
}

#[test]
fn dots_lead_into_objects_unless_a_key_has_them() {
    for (row, name, text) in [
        (r#"{"a": {"b.c": {"d": "deep"}}}"#, "a.b.c.d", "deep"),
        (r#"{"a.b": "own", "a": {"b": "inner"}}"#, "a.b", "own"),
    ] {
        assert_eq!(rows_with(row, field(name)).unwrap(), [text]);
    }
}

#[test]
fn a_row_of_many_megabytes_is_read() {
    let word = "x".repeat(17 << 20);
    let found = rows(&format!(r#"{{"text":"{word}"}}"#)).unwrap();
    assert!(found == [word], "the word was changed");
}

#[test]
fn a_bad_row_ends_the_rows_unless_it_is_skipped() {
    for (bad_row, cause) in [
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
        let file = format!("{{\"text\": \"a\"}}\n{bad_row}\n{{\"text\": \"b\"}}\n");
        assert_fails(rows(&file), 2, cause);

        let mut before_the_fault = Vec::new();
        let result = show_rows(file.as_bytes(), &Options::new(), &mut before_the_fault);
        assert_asks_for(result, Setting::SkipBad, cause);
        assert_eq!(before_the_fault, ["a"]);

        let skipping = rows_with(&file, Options::new().skip_bad(true));
        assert_eq!(skipping.unwrap(), ["a", "?", "b"]);
    }
}

#[test]
fn skipping_bad_rows_does_not_hide_a_wrong_field() {
    let other_field = rows_with("{\"body\": \"a\"}\n", Options::new().skip_bad(true));
    assert_asks_for(other_field, Setting::Field, "`body`");

    let file = "{\"text\": \"a\"}\n".repeat(2);
    let mistyped = rows_with(&file, field("txt").skip_bad(true));
    assert_asks_for(mistyped, Setting::Field, "`text`");
}

#[test]
fn a_number_is_added_to_a_row_and_all_else_stays() {
    for (json, name, number, expected) in [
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
        let mut reader = RowReader::new(json.as_bytes(), Split::Words);
        let rows = reader.next_rows().unwrap().unwrap();
        let row = rows.iter().next().unwrap();
        assert_eq!(row.with_number(name, number).unwrap(), expected);
    }
}

/// What streaming a corpus gave.
struct Streamed {
    /// The words, with `|` after each document.
    words: String,
    /// Whether some document had several lines.
    has_joined_lines: bool,
}

fn stream(text: &str, options: Options) -> Streamed {
    let mut words = Vec::new();
    let summary = corpus::read(text.as_bytes(), Split::Words, &options, |word| {
        words.push(word.unwrap_or("|").to_owned());
    });
    Streamed {
        words: words.join(" "),
        has_joined_lines: summary.unwrap().has_joined_lines,
    }
}

#[test]
fn a_document_is_a_line_or_else_a_row_or_a_file() {
    let json = "{\"text\": \"a\\nb\"}\n{\"text\": \"c\"}\n";
    for (text, options, words, has_joined_lines) in [
        (json, Options::new(), "a | b | c |", false),
        (json, joining_lines(), "a b | c |", true),
        ("a\n\nb", joining_lines(), "a b |", true),
        ("\na b\n \n", joining_lines(), "a b |", false),
    ] {
        let streamed = stream(text, options);
        assert_eq!(streamed.words, words, "{text:?}");
        assert_eq!(streamed.has_joined_lines, has_joined_lines, "{text:?}");
    }
}

#[test]
fn a_lines_own_markers_are_its_padding() {
    let marked = "<s> a </s>\n<s> </s>\n <s> <s> b\n";
    assert_eq!(stream(marked, Options::new()).words, "a | b |");
    assert_eq!(rows(marked).unwrap(), ["a", "", "b"]);

    // A marker in the middle of a line, or within a word, is text.
    assert_eq!(rows("a <s> b</s>").unwrap(), ["a <s> b</s>"]);
}

#[test]
fn a_long_line_that_comes_in_pieces_gives_the_same_words() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let words: Vec<String> = (0..rng.usize(20_000..60_000))
            .map(|_| "é".repeat(rng.usize(1..5)))
            .collect();
        let line = words.join(" ");

        let marked = stream(&format!("<s> {line} </s> \nb"), Options::new());
        assert!(marked.words == format!("{line} | b |"), "seed {seed}");
        assert!(!marked.has_joined_lines);

        // The pieces of one line do not count as several lines.
        let whole = stream(&line, joining_lines());
        assert!(whole.words == format!("{line} |"), "seed {seed}");
        assert!(!whole.has_joined_lines);
    }
}

#[test]
fn the_pieces_of_a_sentence_have_each_of_its_runs_once() {
    for len in [0, 1, 3, 4, 16_384, 16_387, 16_388, 40_000] {
        let words: Vec<String> = (0..len).map(|word| format!("w{word}")).collect();
        let input = format!("{{\"text\": \"{}\"}}", words.join(" "));
        let mut reader = RowReader::new(input.as_bytes(), Split::Whitespace);
        let rows = reader.next_rows().unwrap().unwrap();

        let pieces: Vec<_> = rows.pieces(0, 3).collect();
        let runs = pieces.iter().flat_map(|piece| piece.windows(4));
        assert!(runs.eq(words.windows(4)), "{len}");
        if len < 16_388 {
            assert_eq!(pieces, [words]);
        } else {
            assert!(
                pieces
                    .iter()
                    .all(|piece| (4..16_388).contains(&piece.len()))
            );
        }
    }
}
