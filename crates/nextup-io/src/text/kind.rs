//! Knows the files that are not plain UTF-8 by their first bytes.

use crate::error::{Error, Setting};

/// So many bytes show any kind. No kind has a line break before the bytes that show it, so a first
/// line is enough too.
pub(crate) const START: usize = 512;

struct Kind {
    name: &'static str,
    advice: &'static str,
    fits: fn(&[u8]) -> bool,
}

const KINDS: &[Kind] = &[
    Kind {
        name: "a file compressed with gzip",
        advice: "unpack it with `gzip -d`",
        fits: is_gzip,
    },
    Kind {
        name: "a file compressed with zstd",
        advice: "unpack it with `zstd -d`",
        fits: is_zstd,
    },
    Kind {
        name: "a file compressed with xz",
        advice: "unpack it with `xz -d`",
        fits: |start| start.starts_with(b"\xFD7zXZ\0"),
    },
    Kind {
        name: "a file compressed with bzip2",
        advice: "unpack it with `bzip2 -d`",
        fits: is_bzip2,
    },
    Kind {
        name: "a file compressed with lz4",
        advice: "unpack it with `lz4 -d`",
        fits: |start| start.starts_with(b"\x04\x22\x4D\x18"),
    },
    Kind {
        name: "a tar archive",
        advice: "take its files out with `tar -xf`",
        fits: |start| matches!(start.get(257..265), Some(b"ustar\x0000" | b"ustar  \0")),
    },
    Kind {
        name: "a 7z archive",
        advice: "take its files out with `7z x`",
        fits: |start| start.starts_with(b"7z\xBC\xAF\x27\x1C"),
    },
    Kind {
        name: "a zip archive or a workbook",
        advice: "unpack it, or save the sheet as CSV",
        fits: |start| start.starts_with(b"PK\x03\x04"),
    },
    Kind {
        name: "a binary workbook or document",
        advice: "save it as CSV or as text",
        fits: |start| start.starts_with(b"\xD0\xCF\x11\xE0") || start.starts_with(b"%PDF-1."),
    },
    Kind {
        name: "a Parquet file",
        advice: "export it as JSON Lines or CSV",
        fits: |start| start.starts_with(b"PAR1\x15"),
    },
    Kind {
        name: "an Arrow file or an SQLite database",
        advice: "export it as JSON Lines or CSV",
        fits: |start| start.starts_with(b"ARROW1\0") || start.starts_with(b"SQLite format 3\0"),
    },
    Kind {
        name: "KenLM's binary file",
        advice: "it cannot be turned back into ARPA, but `ngram score` takes it unless it is a trie",
        fits: |start| start.starts_with(b"mmap lm http://"),
    },
    Kind {
        name: "a stored model or an index",
        advice: "it is binary, and has a reader of its own",
        fits: |start| start.starts_with(b"\x89KG") || start.starts_with(b"\x89RANKER"),
    },
    Kind {
        name: "binary data",
        advice: "it holds no text",
        fits: is_other_binary,
    },
    Kind {
        name: "UTF-32",
        advice: "convert it to UTF-8 with `iconv`",
        fits: is_utf32,
    },
    Kind {
        name: "UTF-16",
        advice: "convert it to UTF-8 with `iconv`",
        fits: |start| start.starts_with(b"\xFF\xFE") || start.starts_with(b"\xFE\xFF"),
    },
];

/// Fails if a file that begins so is of any of these kinds, and not what is `expected`.
pub(crate) fn refuse_other_kinds(start: &[u8], expected: &str) -> Result<(), Error> {
    let start = &start[..start.len().min(START)];
    if let Some(kind) = KINDS.iter().find(|kind| (kind.fits)(start)) {
        return Err(Error::unsuitable(
            expected,
            format_args!("{}; {}", kind.name, kind.advice),
        ));
    }
    if is_unmarked_utf16(start) {
        let found = "UTF-16 without its byte-order mark; it is utf-16le or utf-16be";
        return Err(Error::unsuitable(expected, found).settled_by(&[Setting::Encoding]));
    }
    Ok(())
}

pub(crate) fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(b"\x1F\x8B")
}

/// A file may begin with a frame, or with one that is to be skipped.
pub(crate) fn is_zstd(start: &[u8]) -> bool {
    matches!(
        start,
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..]
    )
}

/// The magic is plain letters, so the mark of a first block or of the end has to follow.
fn is_bzip2(start: &[u8]) -> bool {
    let [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] = start else {
        return false;
    };
    rest.starts_with(b"1AY&SY") || rest.starts_with(b"\x17rE8P\x90")
}

/// Programs, pictures, and the zeros that a crash leaves of a file.
fn is_other_binary(start: &[u8]) -> bool {
    let magics: [&[u8]; 4] = [b"\x7FELF", b"\x89PNG", b"\xFF\xD8\xFF", &[0; START]];
    magics.iter().any(|magic| start.starts_with(magic))
}

pub(super) fn is_utf32(start: &[u8]) -> bool {
    let is_marked = start.starts_with(b"\xFF\xFE\0\0") || start.starts_with(b"\0\0\xFE\xFF");
    is_marked
        || matches!(start, [1..=255, _, 0, 0, 1..=255, _, 0, 0, ..])
        || matches!(start, [0, 0, _, 1..=255, 0, 0, _, 1..=255, ..])
}

/// Much UTF-16 is valid UTF-8 too, so the check of each line would not catch it.
fn is_unmarked_utf16(start: &[u8]) -> bool {
    let pairs = start.as_chunks().0;
    [u16::from_le_bytes, u16::from_be_bytes]
        .into_iter()
        .any(|unit_of| {
            let units = pairs.iter().map(|&pair| unit_of(pair));
            // The alphabets lie below U+2000, where every other byte would be a control character.
            let alphabetic = units
                .clone()
                .filter(|unit| (1..0x2000).contains(unit))
                .count();
            let has_ascii = units.clone().any(|unit| (1..0x80).contains(&unit));
            // In the other scripts, it shows in the zero that each line break has.
            let breaks = units.filter(|&unit| unit == u16::from(b'\n')).count();
            let has_no_other_break = memchr::memchr_iter(b'\n', start).count() == breaks;
            (has_ascii && alphabetic >= 2 && alphabetic * 4 > pairs.len() * 3)
                || (breaks >= 2 && has_no_other_break)
        })
}
