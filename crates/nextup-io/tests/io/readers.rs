//! Runs each reader on any bytes, and checks what must hold of whatever it accepts. The fuzz
//! targets call these too.
//!
//! Each function returns the reader's refusal, and panics if the reader is at fault.

use std::io::{BufReader, Cursor};

use nextup_io::contest::{chatnoi, input_method, min_append};
use nextup_io::corpus::{self, RowReader, Split};
use nextup_io::dictionary::Format;
use nextup_io::models::{BuildOptions, Builder, Model};
use nextup_io::{Encoding, Error, LineIndex, arpa, counts, decode, dictionary, learned, sources};

/// A model that can be written reads back with the same words, and as many n-grams.
pub(crate) fn arpa(bytes: &[u8]) -> Result<(), Error> {
    let (model, _) = arpa::read(bytes)?;

    let mut written = Vec::new();
    if arpa::write(&mut written, &model).is_err() {
        return Ok(());
    }

    let (read_back, _) = arpa::read(&written[..]).expect("what was written can be read");
    assert!(read_back.words().eq(model.words()));
    let ngrams: usize = model.ngram_counts().sum();
    assert_eq!(read_back.ngram_counts().sum::<usize>(), ngrams);
    Ok(())
}

/// Every prompt has k words, and none of them is empty.
pub(crate) fn chatnoi(bytes: &[u8]) -> Result<(), Error> {
    let mut reader = chatnoi::Reader::new(bytes)?;
    let k = reader.k();
    while let Some((_, prompt)) = reader.next_query()? {
        let words: Vec<&str> = prompt.collect();
        assert_eq!(words.len(), k);
        assert!(!words.contains(&""));
    }
    Ok(())
}

/// Every word and every prefix is a single token.
pub(crate) fn input_method(bytes: &[u8]) -> Result<(), Error> {
    let (words, mut queries) = input_method::read(bytes)?;
    for word in words.iter() {
        assert_is_token(word);
    }
    while let Some((prefix, _)) = queries.next_query()? {
        assert_is_token(prefix);
    }
    Ok(())
}

fn assert_is_token(text: &str) {
    assert!(!text.is_empty());
    assert!(!text.contains([' ', '\t', '\n', '\r']), "{text:?}");
}

/// The start of the sequence names only sources that exist.
pub(crate) fn min_append(bytes: &[u8]) -> Result<(), Error> {
    let input = min_append::read(bytes)?;
    for &source in &input.start {
        assert!((source as usize) < input.sources);
    }
    Ok(())
}

/// A corpus gives the same words whether it is streamed or read in rows.
pub(crate) fn corpus(bytes: &[u8]) -> Result<(), Error> {
    compare_stream_with_rows(bytes, Split::Words, None)?;
    compare_stream_with_rows(bytes, Split::Whitespace, "latin1".parse().ok())
}

fn compare_stream_with_rows(
    bytes: &[u8],
    split: Split,
    encoding: Option<Encoding>,
) -> Result<(), Error> {
    let mut streamed = Vec::new();
    let options = corpus::Options::new();
    corpus::read(decode(bytes, encoding)?, split, &options, |word| {
        if let Some(word) = word {
            streamed.push(word.to_owned());
        }
    })?;

    let mut in_rows = Vec::new();
    let mut reader = RowReader::new(decode(bytes, encoding)?, split);
    while let Some(rows) = reader.next_rows()? {
        for sentence in rows.sentences() {
            in_rows.extend(sentence.into_iter().map(String::from));
        }
    }

    assert_eq!(streamed, in_rows);
    Ok(())
}

/// A row is still good after a number is added to it, and its words lose no letter as prose.
pub(crate) fn json_lines(bytes: &[u8]) -> Result<(), Error> {
    let mut reader = RowReader::new(decode(bytes, None)?, Split::Words).field(Some("text"));
    while let Some(rows) = reader.next_rows()? {
        let sentences = rows.sentences();

        for row in rows.iter() {
            let changed = row.with_number("n", 1.0).expect("it is an object");
            let changed_rows = RowReader::new(changed.as_bytes(), Split::Words)
                .field(Some("text"))
                .next_rows()
                .expect("it is still an object with a text")
                .expect("it is a row");
            assert_eq!(changed_rows.sentences(), sentences[row.sentences]);
        }

        // Prose can have more letters than its words, since the capital of `ß` is `SS`.
        for words in &sentences {
            let prose = corpus::prose(&[""; 0], words);
            assert!(count_letters(&prose) >= count_letters(&words.concat()));
        }
    }
    Ok(())
}

fn count_letters(text: &str) -> usize {
    text.chars().filter(|&letter| letter != ' ').count()
}

/// Under any options, every entry has a key and a text. Returns the refusal under the default ones.
pub(crate) fn dictionary(bytes: &[u8]) -> Result<(), Error> {
    let defaults = dictionary::Options::new;
    for options in [
        defaults()
            .text_column("2")
            .id_column("id")
            .aliases_column("3"),
        defaults().rank_column("1"),
        defaults().format(Format::Comma),
        defaults().format(Format::Uniq),
        defaults().format(Format::Jieba),
        defaults().format(Format::Rime),
    ] {
        // Most inputs do not suit these options, so a refusal says nothing.
        _ = check_dictionary(bytes, &options);
    }
    check_dictionary(bytes, &defaults())
}

fn check_dictionary(bytes: &[u8], options: &dictionary::Options) -> Result<(), Error> {
    let dictionary = dictionary::read(bytes, options)?;
    for entry in dictionary.entries() {
        assert!(!entry.key.is_empty());
        assert!(!entry.text.is_empty());
        assert!(entry.aliases().all(|alias| !alias.is_empty()));
    }
    Ok(())
}

/// Under any options, a table has sources with names, and each change of weights covers them all.
/// Returns the refusal under the default options.
pub(crate) fn sources(bytes: &[u8]) -> Result<(), Error> {
    let defaults = sources::Options::new;
    for options in [
        defaults().for_blend(),
        defaults().name_column("2").weight_column("3"),
    ] {
        // Most inputs do not suit these options, so a refusal says nothing.
        _ = check_sources(bytes, &options);
    }
    check_sources(bytes, &defaults())
}

fn check_sources(bytes: &[u8], options: &sources::Options) -> Result<(), Error> {
    let table = sources::read(bytes, options)?;
    assert!(!table.sources().is_empty());
    for source in table.sources() {
        assert!(!source.name.is_empty());
    }
    for (_, weights) in table.changes() {
        assert_eq!(weights.len(), table.sources().len());
    }
    Ok(())
}

/// The index finds the same lines as [`plain_lines`].
pub(crate) fn line_index(bytes: &[u8]) -> Result<(), Error> {
    let index = LineIndex::new(bytes)?;
    let expected_lines = plain_lines(bytes);
    assert_eq!(index.line_count(), expected_lines.len() as u64);

    // Reading backwards through a tiny buffer makes the index seek for nearly every line.
    let mut reader = BufReader::with_capacity(7, Cursor::new(bytes));
    let mut line = Vec::new();
    for (number, expected) in expected_lines.into_iter().enumerate().rev() {
        index
            .read(&mut reader, number as u64, &mut line)
            .expect("the line is there");
        assert_eq!(line, expected);
    }
    Ok(())
}

/// The byte with which DOS marked the end of a text.
const END_OF_FILE: u8 = 0x1A;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Returns the lines that are not blank, without their endings and byte order marks.
fn plain_lines(bytes: &[u8]) -> Vec<&[u8]> {
    let line_ends: &[u8] = if do_returns_end_lines(bytes) {
        b"\r\n"
    } else {
        b"\n"
    };
    let text = bytes.strip_suffix(&[END_OF_FILE]).unwrap_or(bytes);

    let mut lines = Vec::new();
    for mut line in text.split(|byte| line_ends.contains(byte)) {
        while let Some(rest) = line.strip_prefix(BYTE_ORDER_MARK) {
            line = rest;
        }
        while let Some(rest) = line.strip_suffix(b"\r") {
            line = rest;
        }
        let is_blank = matches!(line.trim_ascii(), [] | [END_OF_FILE]);
        if !is_blank {
            lines.push(line);
        }
    }
    lines
}

/// Returns whether a lone return ends a line. It does if the first line does not end in a line
/// feed, and lone returns outnumber the line feeds.
fn do_returns_end_lines(bytes: &[u8]) -> bool {
    let after_first_returns = bytes
        .iter()
        .skip_while(|byte| !b"\r\n".contains(byte))
        .find(|&&byte| byte != b'\r');
    if after_first_returns == Some(&b'\n') {
        return false;
    }

    let returns = bytes.iter().filter(|&&byte| byte == b'\r').count();
    let line_feeds = bytes.iter().filter(|&&byte| byte == b'\n').count();
    let pairs = bytes.windows(2).filter(|pair| pair == b"\r\n").count();
    returns - pairs > line_feeds
}

/// Every run has k + 1 places, and its words stand together, with padding only round them.
pub(crate) fn counts(bytes: &[u8]) -> Result<(), Error> {
    let table = counts::read(bytes, &counts::Options::new())?;
    for (run, _) in table.runs() {
        assert_eq!(run.len(), table.k() + 1);

        let stretches_of_words = run.split(Option::is_none).filter(|words| !words.is_empty());
        assert_eq!(stretches_of_words.count(), 1);
    }
    Ok(())
}

/// A table that is read as a stream gives a model that opens.
pub(crate) fn streamed_counts(bytes: &[u8]) -> Result<(), Error> {
    let mut builder = Builder::new(BuildOptions::new().memory(1 << 20));
    builder.read_counts(bytes)?;
    let mut file = Vec::new();
    builder.finish()?.write_compact(&mut file)?;
    Model::read(&file[..]).expect("what was written can be read");
    Ok(())
}

/// What was learned reads back as it was written.
pub(crate) fn learned(bytes: &[u8]) -> Result<(), Error> {
    let contents = learned::read(bytes)?;

    let mut written = Vec::new();
    learned::write(&mut written, &contents)?;
    let read_back = learned::read(&written[..]).expect("what was written can be read");
    assert_eq!(read_back.learned(), contents.learned());
    Ok(())
}
