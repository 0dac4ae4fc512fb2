use std::io::Read;

use fastrand::Rng;
use nextup_io::corpus::{RowReader, Split, is_json_lines, prose};

/// Gives a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let len = buffer.len().min(self.1.usize(1..6));
        self.0.read(&mut buffer[..len])
    }
}

#[test]
fn rows_keep_their_bytes_however_those_arrive() {
    let lines: [&[u8]; 6] =
        [b"\xEF\xBB\xBFone  two\r\n", b"\r\n", "grüße\r".as_bytes(), b"a\xFFb\n", b" \n", b"last"];
    let words = [&["one", "two"][..], &[], &["grüße"], &["a\u{FFFD}b"], &[], &["last"]];
    for seed in 0..50 {
        let (all, mut found) = (lines.concat(), 0);
        let mut reader = RowReader::new(Trickle(&all, Rng::with_seed(seed)), Split::Whitespace);
        while let Some(rows) = reader.next_rows().unwrap() {
            for (bytes, sentences) in rows.iter() {
                assert_eq!(
                    (bytes, &rows.sentences()[sentences].concat()[..]),
                    (lines[found], words[found])
                );
                found += 1;
            }
        }
        assert_eq!((found, reader.finish().unwrap().unwrap().line), (6, 4));
    }
}

fn json_rows(bytes: &[u8]) -> Result<Vec<Vec<String>>, nextup_io::Error> {
    let mut reader =
        RowReader::new(nextup_io::decode(bytes, None)?, Split::Whitespace).field(Some("text"));
    let mut found = Vec::new();
    while let Some(rows) = reader.next_rows()? {
        let sentences = Vec::from_iter(rows.sentences().iter().map(|words| words.join("|")));
        found.extend(rows.iter().map(|(_, own)| sentences[own].to_vec()));
    }
    Ok(found)
}

#[test]
fn a_row_of_json_has_the_lines_of_its_field() {
    let file = concat!(
        r#"{"meta": {"text": 1}, "te\u0078t": "first\nsnow \u00e9\r\n \n\ud83d!"}"#,
        "\n\n",
        r#"{"text": ""}"#
    );
    assert_eq!(json_rows(file.as_bytes()).unwrap(), [vec!["first", "snow|é", "\u{FFFD}!"], vec![]]);
    assert!(is_json_lines(file.as_bytes()) && !is_json_lines(b"{\"Ahoy\" he said}"));
    for (row, cause) in [
        ("plain words", "a JSON object"),
        (r#"["text"]"#, "a JSON object"),
        (r#"{"text": "a"} x"#, "a JSON object"),
        (r#"{"body": "a", "id": 1}"#, "the field `text`, found `body, id`"),
        (r#"{"text": null}"#, "a string in the field `text`, found `null`"),
        (r#"{"text": [97]}"#, "a string in the field"),
    ] {
        crate::assert_fails(json_rows(format!("{file}\n{row}").as_bytes()), 4, cause);
    }
}

#[test]
fn zstd_is_read_frame_by_frame_and_damage_is_an_error() {
    let level = ruzstd::encoding::CompressionLevel::Fastest;
    let frame = |text: &str| ruzstd::encoding::compress_to_vec(text.as_bytes(), level);
    let skipped = b"\x50\x2A\x4D\x18\x02\0\0\0ab".to_vec();
    let file = [skipped, frame("{\"text\": \"a"), frame(""), frame(" b\"}\n")].concat();
    assert_eq!(json_rows(&file).unwrap(), [["a|b"]]);
    assert!(json_rows(&file[..file.len() - 1]).is_err());
    let mut changed = file.clone();
    changed[file.len() - 8] ^= 1;
    assert!(json_rows(&changed).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn prose_undoes_the_split() {
    for text in [
        "In the beginning, god made (all of) it; didn't he? Yes! 3 times.",
        "He said, \"go 'now' [or never]\" at 10:30 for $5, or 50% of the sons' well-known share.",
        "Sie sagte „nein“ und “no”. ¿Qué? Élan…",
        "你好，世界。我用 rust 写「程序」",
    ] {
        assert_eq!(prose(&[""; 0], &Split::Words.split(text)), text);
    }
    assert_eq!(prose(&["\"", "go", "."], &["now", "\"", "he", "said"]), "Now\" he said");
    assert_eq!(prose(&["go"], &[""; 0]), "");
}
