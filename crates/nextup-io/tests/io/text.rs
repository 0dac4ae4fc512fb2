use std::io::{Read, repeat};

use fastrand::Rng;
use nextup_io::corpus::{self, Split};
use nextup_io::{Error, Escaped, decode};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::assert_fails;

/// The words, with `|` for a line break, and the line of any warning.
fn words(input: impl Read, encoding: &str) -> Result<(String, Option<u64>), Error> {
    let mut words = Vec::new();
    let input = decode(input, encoding.parse().ok())?;
    let warning =
        corpus::read(input, Split::Whitespace, |word| words.push(word.unwrap_or("|").to_owned()))?;
    Ok((words.join(" "), warning.map(|warning| warning.line)))
}

#[test]
fn named_encodings_are_read() {
    assert_eq!(words(&b"Gr\xfc\xdfe"[..], "latin-1").unwrap().0, "Grüße");
    assert_eq!(words(&b"\xc4\xe3\xba\xc3"[..], "GBK").unwrap().0, "你好");
    assert_eq!(words("\u{feff}Grüße".as_bytes(), "latin1").unwrap().0, "Grüße");
    assert!("klingon".parse::<nextup_io::Encoding>().is_err());
}

#[test]
fn a_few_bad_bytes_get_a_warning_and_many_an_error() {
    assert_eq!(
        words(&b"a\r\nb\xff\rc\xfe"[..], "").unwrap(),
        ("a | b\u{fffd} | c\u{fffd}".into(), Some(2))
    );
    assert_eq!(words(&b"\xff\xfea\0\n\0\x00\xd8"[..], "").unwrap().1, Some(2));
    assert_eq!(
        words(&[&[0xFF; 101][..], &b" ok".repeat(100_000)].concat()[..], "").unwrap().1,
        Some(1)
    );
    assert_fails(
        words(&[&b"ok\n"[..], &b"Gr\xfc\xdfe ".repeat(99)].concat()[..], ""),
        2,
        "encoding",
    );
}

#[test]
fn what_is_not_text_is_refused() {
    assert_fails(words(&b"\x7fELF\x02\x01\x01\0\0\0\0\0"[..], ""), 1, "binary");
    assert_fails(words(repeat(0), ""), 1, "binary");
    assert_fails(words(&b"\xff\xfe\0\0a\0\0\0"[..], ""), 1, "UTF-32");
    assert_fails(words(b"a\n".chain(repeat(b'x')), ""), 2, "white space within 16 MiB");
    assert!(matches!(words(&b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b"[..], ""), Err(Error::Io(_))));
}

#[test]
fn joined_files_lose_their_marks() {
    assert_eq!(words("\u{feff}a\r\n\u{feff}b\n\x1a".as_bytes(), "").unwrap().0, "a | b |");
}

#[test]
fn words_follow_unicode() {
    let split = |text| Split::Words.split(text).join("|");
    assert_eq!(
        split("GRU\u{308}SSE, Привет… 你好。3.5 ΟΔΟΣ"),
        "grüsse|,|привет|…|你|好|。|3.5|οδος"
    );
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let text: String = (0..9)
            .map(|_| rng.choice("abZ É'.1-你".chars().collect::<Vec<_>>()).unwrap())
            .collect();
        let plain = text.split_word_bounds().filter(|word| !word.trim().is_empty());
        assert_eq!(
            Split::Words.split(&text),
            plain.map(|word| word.to_lowercase().nfc().collect()).collect::<Vec<String>>()
        );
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
            assert_eq!(words(bytes, name).unwrap().0, text, "{name}");
        }
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(bytes, flate2::Compression::fast())
        .read_to_end(&mut packed)
        .unwrap();
    packed
}

#[test]
fn zeros_after_gzip_are_passed_over_and_nothing_else_is() {
    let padded = [gzip(b"a "), vec![0; 70_000], gzip(b""), gzip(b"b"), vec![0; 512]].concat();
    assert_eq!(words(&padded[..], "").unwrap().0, "a b");
    assert!(words(padded.chain(&b"more text, not packed"[..]), "").is_err());
}

#[test]
fn a_file_of_another_kind_is_named() {
    let tar = [&b"book.txt"[..], &[0; 249], b"ustar\x0000", &[0; 247], &b"words ".repeat(20_000)]
        .concat();
    for (bytes, kind) in [
        (&b"\xFD7zXZ\0\0\x04"[..], "xz"),
        (b"BZh91AY&SY\x12", "bzip2"),
        (b"PK\x03\x04\x14", "zip"),
        (&tar, "tar"),
        (&gzip(&tar), "tar"),
    ] {
        assert!(
            matches!(words(bytes, "latin1"), Err(Error::OtherKind { found, .. }) if found.contains(kind)),
            "{kind}"
        );
    }
    assert_eq!(words(&b"BZh9 PAR1"[..], "").unwrap().0, "BZh9 PAR1");
}

#[test]
fn unified_words_have_one_spelling() {
    let text =
        "\u{202B}DON’T donʼt ‘tis har\u{ad}bour\u{200E} \u{ad} e\u{34F}\u{301} می\u{200C}رود";
    assert_eq!(Split::Unified.split(text).join("|"), "don't|don't|'|tis|harbour|é|می\u{200C}رود");
    assert_eq!(Split::Words.split("Don’t har\u{ad}bour"), ["don’t", "har\u{ad}bour"]);
}
