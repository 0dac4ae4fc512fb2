//! Runs each reader on any bytes, and checks what must hold of whatever it accepts. The fuzz targets
//! call these too.

use nextup_io::contest::{chatnoi, input_method, min_append};
use nextup_io::corpus::{self, Split};
use nextup_io::{Error, LineIndex, arpa, counts, decode, dictionary, learned, sources};

pub(crate) fn arpa(bytes: &[u8]) -> Result<(), Error> {
    let (model, mut written) = (arpa::read(bytes)?.0, Vec::new());
    if arpa::write(&mut written, &model).is_ok() {
        let again = arpa::read(&written[..])
            .expect("what was written can be read")
            .0;
        assert!(again.words().eq(model.words()));
        assert_eq!(
            again.ngram_counts().sum::<usize>(),
            model.ngram_counts().sum::<usize>()
        );
    }
    Ok(())
}

pub(crate) fn chatnoi(bytes: &[u8]) -> Result<(), Error> {
    let mut reader = chatnoi::Reader::new(bytes)?;
    let k = reader.k();
    while let Some((_, prompt)) = reader.next_query()? {
        assert_eq!(prompt.filter(|word| !word.is_empty()).count(), k);
    }
    Ok(())
}

pub(crate) fn input_method(bytes: &[u8]) -> Result<(), Error> {
    let (words, mut queries) = input_method::read(bytes)?;
    assert!(
        words
            .iter()
            .all(|word| !word.is_empty() && !word.contains([' ', '\t', '\n', '\r']))
    );
    while queries.next_query()?.is_some() {}
    Ok(())
}

pub(crate) fn min_append(bytes: &[u8]) -> Result<(), Error> {
    let input = min_append::read(bytes)?;
    assert!(
        input
            .start
            .iter()
            .all(|&value| (value as usize) < input.sources)
    );
    Ok(())
}

pub(crate) fn corpus(bytes: &[u8]) -> Result<(), Error> {
    for (split, encoding) in [
        (Split::Words, None),
        (Split::Whitespace, "latin1".parse().ok()),
    ] {
        let options = corpus::Options::new();
        let mut streamed = Vec::new();
        corpus::read(decode(bytes, encoding)?, split, &options, |word| {
            streamed.extend(word.map(String::from));
        })?;
        let mut reader = corpus::RowReader::new(decode(bytes, encoding)?, split);
        let mut in_rows = Vec::new();
        while let Some(rows) = reader.next_rows()? {
            in_rows.extend(rows.sentences().concat().into_iter().map(String::from));
        }
        assert_eq!(streamed, in_rows);
    }
    Ok(())
}

pub(crate) fn json_lines(bytes: &[u8]) -> Result<(), Error> {
    let mut reader = corpus::RowReader::new(decode(bytes, None)?, Split::Words).field(Some("text"));
    while let Some(rows) = reader.next_rows()? {
        for row in rows.iter() {
            let once = row.with_number("n", 1.0).expect("it is an object");
            let mut again =
                corpus::RowReader::new(once.as_bytes(), Split::Words).field(Some("text"));
            assert!(again.next_rows().is_ok());
        }
        for words in rows.sentences() {
            let letters = |text: &str| text.chars().filter(|&c| c != ' ').count();
            assert!(letters(&corpus::prose(&[""; 0], &words)) >= letters(&words.concat()));
        }
    }
    Ok(())
}

pub(crate) fn dictionary(bytes: &[u8]) -> Result<(), Error> {
    let read = |format: &str| {
        let dictionary = dictionary::read(
            bytes,
            &dictionary::Options::new().format(format.parse().ok()),
        )?;
        assert!(
            dictionary
                .entries()
                .all(|entry| !entry.key.is_empty() && !entry.text.is_empty())
        );
        Ok(())
    };
    let chosen = dictionary::Options::new()
        .text_column("2")
        .id_column("id")
        .aliases_column("3");
    _ = dictionary::read(bytes, &chosen).map(|dictionary| {
        dictionary
            .entries()
            .flat_map(|entry| entry.aliases())
            .count()
    });
    _ = dictionary::read(bytes, &dictionary::Options::new().rank_column("1"));
    let [.., detected] = ["comma", "uniq", "jieba", "rime", "detect"].map(read);
    detected
}

pub(crate) fn sources(bytes: &[u8]) -> Result<(), Error> {
    if let Ok(table) = sources::read(bytes, &sources::Options::new().for_blend()) {
        assert!(
            table
                .changes()
                .all(|(_, weights)| weights.len() == table.sources().len())
        );
    }
    _ = sources::read(
        bytes,
        &sources::Options::new().name_column("2").weight_column("3"),
    );
    let table = sources::read(bytes, &sources::Options::new())?;
    assert!(
        !table.sources().is_empty() && table.sources().iter().all(|source| !source.name.is_empty())
    );
    Ok(())
}

pub(crate) fn line_index(bytes: &[u8]) -> Result<(), Error> {
    let (index, mut line) = (LineIndex::new(bytes)?, Vec::new());
    let mut reader = std::io::BufReader::with_capacity(7, std::io::Cursor::new(bytes));
    let mut from_first_break = bytes.iter().skip_while(|byte| !b"\r\n".contains(byte));
    let begins_with_line_feed = from_first_break.find(|&&byte| byte != b'\r') == Some(&b'\n');
    let line_feeds = bytes.iter().filter(|&&byte| byte == b'\n').count();
    let is_lone_return =
        |&place: &usize| bytes[place] == b'\r' && bytes.get(place + 1) != Some(&b'\n');
    let has_line_feeds =
        begins_with_line_feed || (0..bytes.len()).filter(is_lone_return).count() <= line_feeds;
    let breaks: &[u8] = if has_line_feeds { b"\n" } else { b"\r\n" };
    let mut plain = Vec::new();
    for mut line in bytes
        .strip_suffix(b"\x1A")
        .unwrap_or(bytes)
        .split(|byte| breaks.contains(byte))
    {
        while let Some(rest) = line
            .strip_prefix(b"\xEF\xBB\xBF")
            .or(line.strip_suffix(b"\r"))
        {
            line = rest;
        }
        if !matches!(line.trim_ascii(), [] | [0x1A]) {
            plain.push(line);
        }
    }
    assert_eq!(index.line_count(), plain.len() as u64);
    for (at, expected) in plain.into_iter().enumerate().rev() {
        index
            .read(&mut reader, at as u64, &mut line)
            .expect("the line is there");
        assert_eq!(line, expected);
    }
    Ok(())
}

pub(crate) fn counts(bytes: &[u8]) -> Result<(), Error> {
    let table = counts::read(bytes, &counts::Options::new())?;
    for (run, _) in table.runs() {
        let stretches = run.split(Option::is_none).filter(|words| !words.is_empty());
        assert_eq!((run.len(), stretches.count()), (table.k() + 1, 1));
    }
    Ok(())
}

pub(crate) fn learned(bytes: &[u8]) -> Result<(), Error> {
    let (contents, mut written) = (learned::read(bytes)?, Vec::new());
    learned::write(&mut written, &contents)?;
    let again = learned::read(&written[..]).expect("what was written can be read");
    assert_eq!(again.learned(), contents.learned());
    Ok(())
}
