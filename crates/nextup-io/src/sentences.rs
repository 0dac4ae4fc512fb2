//! A composer made of a dictionary and a language model, and the lines that it converts.
//!
//! ```
//! use nextup_io::corpus::{self, Split};
//! use nextup_io::models::{Pruning, Trainer};
//! use nextup_io::{Completer, Matching, dictionary, sentences};
//! use prefix_ranker::Ranker;
//!
//! let rime = "---\nname: demo\n...\n先\txian\t9\n西安\txi an\t1\n".as_bytes();
//! let (words, _notes) =
//!     Completer::read(rime, &dictionary::Options::new(), Matching::Loose, Ranker::builder())?;
//! let mut trainer = Trainer::new(2, Split::Whitespace)?;
//! trainer.read("先 去\n".as_bytes(), &corpus::Options::new())?;
//! let model = trainer.finish()?.estimate(&Pruning::new())?;
//!
//! let composer = sentences::composer(words, &model, nextup_compose::Options::new())?;
//! assert_eq!(composer.convert("xi'an", 1)[0].text(), "西安");
//! # Ok::<(), nextup_io::Error>(())
//! ```

use std::io::Read;

use nextup_compose::{Composer, Options};

use crate::completer::Completer;
use crate::error::Error;
use crate::models::Probabilities;
use crate::text::lines::{Lines, Whole};

/// White space and the apostrophe, which editors make a curly one.
const RIME_SEPARATORS: &str = " '’";
/// The most that a line's characters times the readings of it can come to. Each takes about 1 KB.
const MOST_WORK: usize = 1_000_000;

/// Joins a dictionary to a model, whose split it takes. For a Rime dictionary, the separators are
/// white space and the apostrophe, whatever `options` has.
///
/// # Errors
///
/// If it is an index of a Rime dictionary that an earlier release wrote.
pub fn composer(
    dictionary: Completer,
    model: &Probabilities,
    mut options: Options,
) -> Result<Composer, Error> {
    if dictionary.lacks_codes() {
        return Err(Error::unsuitable(
            "an index that has the syllables of Rime's codes",
            "an older one; index the dictionary again with `suggest index`",
        ));
    }
    if dictionary.is_rime() {
        options = options.separators(RIME_SEPARATORS);
    }

    let split = model.split();
    let visit_tokens = move |text: &str, take: &mut dyn FnMut(&str)| {
        // This fails only where a word is too long to be spelt in memory. No model has such a word.
        _ = split.visit_words(text, &mut String::new(), |word| {
            take(word);
            Ok(())
        });
    };
    let ranker = dictionary.into_ranker();
    Ok(Composer::new(
        ranker,
        model.model().clone(),
        visit_tokens,
        options,
    ))
}

/// Checks that converting an input will not take gigabytes.
///
/// # Errors
///
/// If its characters times `reading_count` are over a million.
pub fn check_size(typed: &str, reading_count: usize) -> Result<(), Error> {
    let longest = MOST_WORK / reading_count.max(1);
    if typed.chars().nth(longest).is_some() {
        let expected = format!("at most {longest} characters for {reading_count} reading(s)");
        return Err(Error::unsuitable(expected, "more"));
    }
    Ok(())
}

/// Calls `take` with each line of a text, and with `None` whenever it is about to wait for more.
///
/// # Errors
///
/// If a line is not valid text, [`check_size`] refuses it, or `take` fails.
/// The lines before it have been given.
pub fn read_lines<E: From<Error>>(
    reader: impl Read,
    reading_count: usize,
    mut take: impl FnMut(Option<&str>) -> Result<(), E>,
) -> Result<(), E> {
    let mut lines = Lines::new(reader);
    while let Some(block) = lines.next_block(Whole::Lines)? {
        for line in block.lines() {
            let text = line.text()?;
            if let Err(Error::Unsuitable {
                expected, found, ..
            }) = check_size(text, reading_count)
            {
                return Err(Error::described(line.number, expected, found).into());
            }
            take(Some(text))?;
        }
        take(None)?;
    }
    Ok(())
}
