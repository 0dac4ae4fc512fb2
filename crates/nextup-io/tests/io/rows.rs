use std::io::Read;

use fastrand::Rng;
use nextup_io::corpus::{RowReader, Split};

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
