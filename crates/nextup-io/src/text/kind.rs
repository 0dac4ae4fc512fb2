//! Knows the files that are not text by their first bytes.

use crate::Error;

/// A file that holds something other than plain text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
    Tar,
    Lz4,
    SevenZip,
    Zip,
    Parquet,
}

impl Kind {
    pub(crate) fn of(start: &[u8]) -> Option<Self> {
        Some(match start {
            [0x1F, 0x8B, ..] => Self::Gzip,
            // A frame, or one that is to be skipped.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Self::Zstd,
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Self::Xz,
            [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..]
                if rest.starts_with(b"1AY&SY") || rest.starts_with(b"\x17rE8P\x90") =>
            {
                Self::Bzip2
            }
            [0x04, 0x22, 0x4D, 0x18, ..] => Self::Lz4,
            [b'7', b'z', 0xBC, 0xAF, 0x27, 0x1C, ..] => Self::SevenZip,
            [b'P', b'K', 3, 4, ..] => Self::Zip,
            [b'P', b'A', b'R', b'1', 0x15, ..] => Self::Parquet,
            _ if matches!(start.get(257..265), Some(b"ustar\x0000" | b"ustar  \0")) => Self::Tar,
            _ => return None,
        })
    }

    /// Fails if a file that begins so is of any of these kinds.
    pub(crate) fn refuse(start: &[u8]) -> Result<(), Error> {
        let Some(kind) = Self::of(start) else { return Ok(()) };
        let (found, advice) = match kind {
            Self::Gzip => ("a file compressed with gzip", "unpack it with `gzip -d`"),
            Self::Zstd => ("a file compressed with zstd", "unpack it with `zstd -d`"),
            Self::Xz => ("a file compressed with xz", "unpack it with `xz -d`"),
            Self::Bzip2 => ("a file compressed with bzip2", "unpack it with `bzip2 -d`"),
            Self::Tar => ("a tar archive", "take its files out with `tar -xf`"),
            Self::Lz4 => ("a file compressed with lz4", "unpack it with `lz4 -d`"),
            Self::SevenZip => ("a 7z archive", "take its files out with `7z x`"),
            Self::Zip => ("a zip archive or a workbook", "unpack it, or save the sheet as CSV"),
            Self::Parquet => ("a Parquet file", "export it as JSON Lines or CSV"),
        };
        Err(Error::OtherKind { expected: "plain text", found, advice })
    }
}

/// Binary data of no known kind has a NUL, and more control characters than one, or one in a
/// hundred bytes.
pub(crate) fn check_is_text(start: &[u8]) -> Result<(), Error> {
    Kind::refuse(start)?;
    let controls = || start.iter().filter(|byte| matches!(byte, ..b'\t' | 0x0E..b' ')).count();
    let is_binary = start.contains(&0) && controls() > (start.len() / 100).max(1);
    if is_binary { Err(Error::Binary) } else { Ok(()) }
}
