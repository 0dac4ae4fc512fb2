use std::io::{self, Read, Write, repeat};

use fastrand::Rng;
use nextup_io::corpus::{self, Options, RowReader, Split};
use nextup_io::{Error, Escaped, Setting, decode};

use crate::{Trickle, assert_asks_for, assert_fails};

/// The words, with `|` between lines.
fn words(input: impl Read, encoding: &str) -> Result<String, Error> {
    let mut words = Vec::new();
    corpus::read(
        decode(input, encoding.parse().ok())?,
        Split::Whitespace,
        &Options::new(),
        |word| {
            words.push(word.unwrap_or("|").to_owned());
        },
    )?;
    words.pop();
    Ok(words.join(" "))
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut packer = flate2::read::GzEncoder::new(bytes, flate2::Compression::fast());
    packer.read_to_end(&mut packed).unwrap();
    packed
}

fn zstd(text: &str) -> Vec<u8> {
    let mut packer = zstd::Encoder::new(Vec::new(), 1).unwrap();
    packer.include_checksum(true).unwrap();
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

#[test]
fn named_encodings_are_read() {
    assert_eq!(words(&b"Gr\xfc\xdfe"[..], "latin-1").unwrap(), "Grüße");
    assert_eq!(words(&b"\xc4\xe3\xba\xc3"[..], "GBK").unwrap(), "你好");
    assert_eq!(
        words("\u{feff}Grüße".as_bytes(), "latin1").unwrap(),
        "Grüße"
    );
    assert!("klingon".parse::<nextup_io::Encoding>().is_err());
}

#[test]
fn an_invalid_byte_is_an_error_in_any_encoding() {
    for (bytes, encoding) in [
        (&b"a\r\nb\xff\n"[..], ""),
        (b"\xff\xfea\0\n\0\x00\xd8", ""),
        (b"a\n\x81\n", "shift_jis"),
        (b"a\n\x82", "shift_jis"),
    ] {
        assert_asks_for(words(bytes, encoding), Setting::Encoding, "line 2");
        assert_asks_for(words(bytes, encoding), Setting::SkipBad, "line 2");
    }
    assert_eq!(words("a\u{FFFD}".as_bytes(), "").unwrap(), "a\u{FFFD}");
}

#[test]
fn a_file_of_another_kind_is_named() {
    let tar = [
        &b"book.txt"[..],
        &[0; 249],
        b"ustar\x0000",
        &[0; 247],
        &b"words ".repeat(20_000),
    ];
    let tar = tar.concat();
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
        assert!(
            words(bytes, "latin1")
                .unwrap_err()
                .to_string()
                .contains(kind),
            "{kind}"
        );
    }
    assert_eq!(words(&b"BZh9 PAR1"[..], "").unwrap(), "BZh9 PAR1");
    assert_fails(
        words(b"a\n".chain(repeat(b'x')), ""),
        2,
        "white space within 256 MiB",
    );
}

#[test]
fn utf_16_needs_its_mark_or_its_name() {
    for text in ["the tide\n", "слово\n", "あい\nうえ\n"] {
        let expected = text.trim().replace('\n', " | ");
        for (bytes, name) in [
            (utf16(text, u16::to_le_bytes), "utf-16le"),
            (utf16(text, u16::to_be_bytes), "utf-16be"),
        ] {
            assert_asks_for(words(&bytes[..], ""), Setting::Encoding, "UTF-16");
            assert_eq!(words(&bytes[..], name).unwrap(), expected);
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
        assert_eq!(words(format!("{text}\n").as_bytes(), "").unwrap(), text);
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
            let input = Trickle(text.as_bytes(), Rng::with_seed(seed));
            assert_eq!(words(input, "").unwrap(), expected, "{text:?}");
        }
    }
}

#[test]
fn a_lone_return_in_the_first_line_is_white_space_too() {
    assert_eq!(words(&b"a\rb\nc\n"[..], "").unwrap(), "a b | c");
    assert_eq!(words(&b"a\rb\rc\n"[..], "").unwrap(), "a | b | c");
}

#[test]
fn packed_files_may_be_joined_and_padded() {
    let padded = [
        gzip(b"a "),
        vec![0; 700_000],
        gzip(b""),
        gzip(b"b"),
        vec![0; 512],
    ]
    .concat();
    assert_eq!(words(&padded[..], "").unwrap(), "a b");
    let skipped = b"\x50\x2A\x4D\x18\x02\0\0\0ab".to_vec();
    assert_eq!(
        words(&[skipped, zstd("a"), zstd(""), zstd(" b")].concat()[..], "").unwrap(),
        "a b"
    );
    // A frame that asks for a window of 2 GiB, and has one stored block.
    let long = b"\x28\xB5\x2F\xFD\x00\xA8\x11\0\0a ".repeat(3);
    assert_eq!(words(&long[..], "").unwrap(), "a a a");
}

#[test]
fn damage_to_packed_data_gets_a_sentence() {
    let message = |bytes: &[u8]| words(bytes, "").unwrap_err().to_string();
    for packed in [gzip(b"tide and tide\n"), zstd("tide and tide\n")] {
        for len in 4..packed.len() {
            assert!(
                message(&packed[..len]).ends_with("data is cut short"),
                "{len}"
            );
        }
        assert!(message(&[&packed[..], b"more"].concat()).ends_with("other data after its end"));
        let mut changed = packed.clone();
        changed[packed.len() - 1] ^= 1;
        assert!(message(&changed).contains("is damaged"));
    }
    assert!(message(b"\x28\xB5\x2F\xFD\x21\x07\x01\x09\0\0a").contains("needs a dictionary"));
    assert!(message(b"\x28\xB5\x2F\xFD\x00\xB0\x09\0\0a").contains("over 2 GiB"));
}

/// A pipe whose writer waits for an answer before it sends more.
struct Waiting;

impl Read for Waiting {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("it waited for more than the first line");
    }
}

#[test]
fn the_first_line_is_given_at_once_however_it_is_packed_or_encoded() {
    let marked = utf16("\u{feff}a\n", u16::to_le_bytes);
    for (sent, encoding) in [(&b"a\n"[..], ""), (b"a\n", "latin1"), (&marked, "")] {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(sent).and_then(|()| gzip.flush()).unwrap();
        let mut zstd = zstd::Encoder::new(Vec::new(), 1).unwrap();
        zstd.write_all(sent).and_then(|()| zstd.flush()).unwrap();
        for bytes in [sent, gzip.get_ref(), zstd.get_ref()] {
            let input = decode(bytes.chain(Waiting), encoding.parse().ok()).unwrap();
            let rows = RowReader::new(input, Split::Words)
                .next_rows()
                .unwrap()
                .unwrap();
            assert_eq!(rows.sentences(), [["a"]]);
        }
    }
}

#[test]
fn no_control_character_is_written_raw() {
    for text in ('\0'..'\u{3000}').map(|c| format!("a{c}")) {
        let mut written = Vec::new();
        nextup_io::contest::input_method::write_answer(&mut written, Some(&text)).unwrap();
        assert_eq!(written, format!("{}\n", Escaped(&text)).as_bytes());
        assert!(!Escaped(&text).to_string().contains(char::is_control));
    }
}

#[test]
fn a_control_character_is_escaped_at_any_place_in_a_word() {
    for (before, after) in (0..16).flat_map(|before| (0..16).map(move |after| (before, after))) {
        let (before, after, mut written) = ("a".repeat(before), "b".repeat(after), Vec::new());
        let word = format!("{before}\x7F{after}");
        nextup_io::contest::input_method::write_answer(&mut written, Some(&word)).unwrap();
        assert_eq!(written, format!("{before}\\u{{7f}}{after}\n").as_bytes());
    }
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
            assert!(name.parse::<nextup_io::Encoding>().is_ok(), "{name}");
            assert_eq!(words(bytes, name).unwrap(), text, "{name}");
        }
    }
}
