//! From bytes to lines of text: packing, encodings and line endings. Then the escaping of what is
//! written.

use std::io::{self, Read, Write, repeat};

use flate2::Compression;
use flate2::write::GzEncoder;
use nextup_io::contest::input_method;
use nextup_io::corpus::{self, Options, RowReader, Split};
use nextup_io::{Encoding, Error, Escaped, Setting, decode};

use crate::{Trickle, assert_asks_for, assert_fails, assert_refused};

/// Returns the words of the input, with `|` between its lines.
fn words_in(encoding: Option<Encoding>, input: impl Read) -> Result<String, Error> {
    let text = decode(input, encoding)?;
    let mut words = Vec::new();
    corpus::read(text, Split::Whitespace, &Options::new(), |word| {
        words.push(word.unwrap_or("|").to_owned());
    })?;

    // The last line has an end too, but nothing comes after it.
    words.pop();
    Ok(words.join(" "))
}

/// Returns the words of bytes whose encoding is not named.
fn words(bytes: &[u8]) -> Result<String, Error> {
    words_in(None, bytes)
}

/// Returns the encoding of this name, which has to be known.
#[track_caller]
fn named(name: &str) -> Option<Encoding> {
    Some(name.parse().unwrap())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    let mut packer = zstd::Encoder::new(Vec::new(), 1).unwrap();
    packer.include_checksum(true).unwrap();
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

#[test]
fn named_encodings_are_read() {
    for (bytes, name, text) in [
        (&b"Gr\xfc\xdfe"[..], "latin-1", "Grüße"),
        (b"\xc4\xe3\xba\xc3", "GBK", "你好"),
    ] {
        assert_eq!(words_in(named(name), bytes).unwrap(), text);
    }
    assert_refused("klingon".parse::<Encoding>(), "found `klingon`");
}

#[test]
fn a_byte_order_mark_overrules_the_named_encoding() {
    let marked = "\u{feff}Grüße".as_bytes();
    assert_eq!(words_in(named("latin1"), marked).unwrap(), "Grüße");
}

#[test]
fn pythons_names_for_encodings_work() {
    for (bytes, names, text) in [
        (&b"\xb9\xd9"[..], "euc_kr cp949 EUC-KR", "바"),
        (b"\x82\xa0", "cp932 shift-jis", "あ"),
        (b"\xa4\xa2", "euc_jp", "あ"),
        (b"\xa4", "iso8859_15 latin_9 iso-8859-15", "€"),
        (b"\xc1", "koi8_r koi8-r", "а"),
        (b"\xe0", "cp1251 windows_1251 mac_cyrillic", "а"),
        (b"\x8e", "mac_roman", "é"),
        (b"\xe9", "latin_1 iso8859_1 iso-8859-1", "é"),
        (b"\xe9\0", "utf_16_le utf-16-le utf_16", "é"),
        (b"\xc3\xa9", "utf_8 utf-8-sig", "é"),
    ] {
        for name in names.split(' ') {
            assert_eq!(words_in(named(name), bytes).unwrap(), text, "{name}");
        }
    }
}

#[test]
fn an_invalid_byte_is_an_error_in_any_encoding() {
    for (bytes, encoding) in [
        (&b"a\r\nb\xff\n"[..], None),
        (b"\xff\xfea\0\n\0\x00\xd8", None),
        (b"a\n\x81\n", named("shift_jis")),
        (b"a\n\x82", named("shift_jis")),
    ] {
        assert_asks_for(words_in(encoding, bytes), Setting::Encoding, "line 2");
        assert_asks_for(words_in(encoding, bytes), Setting::SkipBad, "line 2");
    }

    // A replacement character that is really in the text is no sign of an invalid byte.
    assert_eq!(words("a\u{FFFD}".as_bytes()).unwrap(), "a\u{FFFD}");
}

/// Returns a tar archive whose one file is so long that nearly all of the archive is text.
fn tar_of_a_book() -> Vec<u8> {
    let mut tar = b"book.txt".to_vec();
    tar.resize(257, 0);
    tar.extend(b"ustar\x0000");
    tar.resize(512, 0);
    tar.extend(b"words ".repeat(20_000));
    tar
}

#[test]
fn a_file_of_another_kind_is_named() {
    let tar = tar_of_a_book();
    for (bytes, kind) in [
        (&b"\xFD7zXZ\0\0\x04"[..], "xz"),
        (b"BZh91AY&SY\x12", "bzip2"),
        (b"PK\x03\x04\x14", "zip"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0\0", "binary"),
        (b"\xff\xfe\0\0a\0\0\0", "UTF-32"),
        (b"a\0\0\0b\0\0\0", "UTF-32"),
        (&[0; 4096], "binary"),
        (&tar, "tar"),
        (&gzip(&tar), "tar"),
    ] {
        // Any bytes are valid in Latin-1, so only their kind can be the reason to refuse them.
        assert_refused(words_in(named("latin1"), bytes), kind);
    }

    // Text may begin as one of those kinds does.
    assert_eq!(words(b"BZh9 PAR1").unwrap(), "BZh9 PAR1");
}

#[test]
fn an_endless_word_is_refused() {
    let endless = b"a\n".chain(repeat(b'x'));
    assert_fails(words_in(None, endless), 2, "white space within 256 MiB");
}

#[test]
fn utf_16_needs_its_mark_or_its_name() {
    for text in ["the tide\n", "слово\n", "あい\nうえ\n"] {
        let expected = text.trim().replace('\n', " | ");
        for (bytes, name) in [
            (utf16(text, u16::to_le_bytes), "utf-16le"),
            (utf16(text, u16::to_be_bytes), "utf-16be"),
        ] {
            assert_asks_for(words(&bytes), Setting::Encoding, "UTF-16");
            assert_eq!(words_in(named(name), &bytes[..]).unwrap(), expected);
        }
    }
}

#[test]
fn a_few_nuls_are_text() {
    for text in [
        "ebb \0\0\0\0 ebb",
        "\0\0\0\0 ebb",
        "tide\0",
        "a\0 b",
        "tide \0 ebb",
        "\0",
    ] {
        assert_eq!(words(format!("{text}\n").as_bytes()).unwrap(), text);
    }
}

#[test]
fn the_first_line_decides_what_ends_a_line() {
    for (text, expected) in [
        ("a\nb\rc\r\nd", "a | b c | d"),
        ("a\r\r\nb\rc\n", "a | b c"),
        ("a\rb\r\rc\r", "a | b | c"),
        ("\u{feff}a\r\n\u{feff}b\n\x1a", "a | b"),
    ] {
        for seed in 0..20 {
            let input = Trickle::new(text.as_bytes(), seed);
            assert_eq!(words_in(None, input).unwrap(), expected, "{text:?}");
        }
    }
}

#[test]
fn a_lone_return_in_the_first_line_is_white_space_unless_returns_outnumber_line_feeds() {
    assert_eq!(words(b"a\rb\nc\n").unwrap(), "a b | c");
    assert_eq!(words(b"a\rb\rc\n").unwrap(), "a | b | c");
}

#[test]
fn gzip_files_may_be_joined_and_padded() {
    let parts = [
        gzip(b"a "),
        vec![0; 700_000],
        gzip(b""),
        gzip(b"b"),
        vec![0; 512],
    ];
    assert_eq!(words(&parts.concat()).unwrap(), "a b");
}

#[test]
fn zstd_frames_may_be_joined() {
    let skippable_frame = b"\x50\x2A\x4D\x18\x02\0\0\0ab".to_vec();
    let frames = [skippable_frame, zstd(b"a"), zstd(b""), zstd(b" b")];
    assert_eq!(words(&frames.concat()).unwrap(), "a b");

    // This frame asks for a window of 2 GiB, and has one stored block.
    let long_window = b"\x28\xB5\x2F\xFD\x00\xA8\x11\0\0a ";
    assert_eq!(words(&long_window.repeat(3)).unwrap(), "a a a");
}

#[test]
fn damage_to_packed_data_gets_a_sentence() {
    for packed in [gzip(b"tide and tide\n"), zstd(b"tide and tide\n")] {
        // With fewer than 4 bytes, it cannot be told that the data was packed.
        for len in 4..packed.len() {
            assert_refused(words(&packed[..len]), "data is cut short");
        }

        let extended = [&packed[..], b"more"].concat();
        assert_refused(words(&extended), "other data after its end");

        let mut changed = packed;
        *changed.last_mut().unwrap() ^= 1;
        assert_refused(words(&changed), "is damaged");
    }
}

#[test]
fn a_zstd_frame_that_asks_for_too_much_gets_a_sentence() {
    let with_dictionary = b"\x28\xB5\x2F\xFD\x21\x07\x01\x09\0\0a";
    assert_refused(words(with_dictionary), "needs a dictionary");

    let with_window_of_4_gib = b"\x28\xB5\x2F\xFD\x00\xB0\x09\0\0a";
    assert_refused(words(with_window_of_4_gib), "over 2 GiB");
}

/// A pipe whose writer waits for an answer before it sends more. To read from it would be to hang.
struct Waiting;

impl Read for Waiting {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("it waited for more than the first line");
    }
}

#[test]
fn the_first_line_is_given_at_once_however_it_is_packed_or_encoded() {
    let marked = utf16("\u{feff}a\n", u16::to_le_bytes);
    for (line, encoding) in [
        (&b"a\n"[..], None),
        (b"a\n", named("latin1")),
        (&marked, None),
    ] {
        // The packers are flushed but not finished, as by a writer that has more to send.
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        gzip.write_all(line).unwrap();
        gzip.flush().unwrap();
        let mut zstd = zstd::Encoder::new(Vec::new(), 1).unwrap();
        zstd.write_all(line).unwrap();
        zstd.flush().unwrap();

        for sent in [line, gzip.get_ref(), zstd.get_ref()] {
            let input = decode(sent.chain(Waiting), encoding).unwrap();
            let mut reader = RowReader::new(input, Split::Words);
            let rows = reader.next_rows().unwrap().unwrap();
            assert_eq!(rows.sentences(), [["a"]]);
        }
    }
}

/// Returns the line that gives `word` as an answer. Its writer has a fast test for control
/// characters.
fn answer_line(word: &str) -> String {
    let mut line = Vec::new();
    input_method::write_answer(&mut line, Some(word)).unwrap();
    String::from_utf8(line).unwrap()
}

#[test]
fn no_control_character_is_written_raw() {
    for character in '\0'..'\u{3000}' {
        let word = format!("a{character}");
        let escaped = Escaped(&word).to_string();
        assert!(!escaped.contains(char::is_control), "{escaped:?}");
        assert_eq!(answer_line(&word), format!("{escaped}\n"));
    }
}

#[test]
fn a_control_character_is_escaped_at_any_place_in_a_word() {
    for letters_before in 0..16 {
        for letters_after in 0..16 {
            let before = "a".repeat(letters_before);
            let after = "b".repeat(letters_after);
            let line = answer_line(&format!("{before}\x7F{after}"));
            assert_eq!(line, format!("{before}\\u{{7f}}{after}\n"));
        }
    }
}
