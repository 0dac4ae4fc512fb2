//! The names of encodings.

use std::str::FromStr;

use crate::error::{Error, quote};

/// A text encoding. It parses from the names that browsers or Python know it by, such as `latin1`,
/// `windows-1251`, `gbk`, `shift_jis` and `euc_kr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Encoding {
    /// Returns the name that browsers know it by.
    #[cfg(any(feature = "phrases", feature = "prefix-ranker"))]
    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let hyphened = name.replace('_', "-");
        let bare = name.replace(['-', '_', ' '], "").to_lowercase();
        for label in [name, &hyphened, browsers_name(&bare)] {
            if let Some(known) = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) {
                return Ok(Self(known));
            }
        }
        let expected = "an encoding such as latin1, windows-1251, gbk, shift_jis or utf-16le";
        Err(Error::unsuitable(expected, quote(name)))
    }
}

/// Takes one of Python's names, less its hyphens and underscores.
fn browsers_name(bare: &str) -> &str {
    match bare {
        "u8" | "utf" | "utf8sig" | "cp65001" => "utf-8",
        "u16" | "utf16" | "utf16le" => "utf-16le",
        "utf16be" => "utf-16be",
        "latin" | "8859" | "646" => "latin1",
        "latin7" | "l7" => "iso-8859-13",
        "latin8" | "l8" => "iso-8859-14",
        "latin9" => "iso-8859-15",
        "latin10" | "l10" | "iso885916" => "iso-8859-16",
        "cp874" | "tis620" | "thai" => "windows-874",
        "cp932" | "mskanji" | "shiftjis" => "shift_jis",
        "cp936" | "ms936" | "euccn" => "gbk",
        "cp949" | "ms949" | "uhc" | "euckr" => "euc-kr",
        "cp950" | "ms950" | "big5tw" | "big5hkscs" => "big5",
        "eucjp" | "ujis" => "euc-jp",
        "iso2022jp" => "iso-2022-jp",
        "koi8r" => "koi8-r",
        "koi8u" => "koi8-u",
        "macroman" => "macintosh",
        "maccyrillic" => "x-mac-cyrillic",
        other => other,
    }
}
