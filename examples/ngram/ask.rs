//! The commands that ask a model of counts one question.

use std::io::Write;

use anyhow::{Result, bail};
use kgram_model::{Prompt, WordModel};
use nextup_io::Escaped;
use nextup_io::models::Counts;

use crate::arguments::{Next, Top};
use crate::cli::{self, NoAnswer, Output};
use crate::prompt::{back_off, last_words};

pub(crate) fn count(counts: &Counts, phrase: &str, output: &mut Output) -> Result<()> {
    let words = counts.split().split(phrase);
    let count = counts.model().count(words)?;
    writeln!(output, "{count}")?;
    Ok(())
}

pub(crate) fn next(counts: &Counts, arguments: &Next, output: &mut Output) -> Result<()> {
    let model = counts.model();
    let words = counts.split().split(&arguments.phrase);

    // A phrase that only ever ended a document has no followers, and so it backs off. Its endings
    // are told first, or it would seem never to have occurred.
    let whole = model.prompt(&words);
    tell_endings(&whole, &words);
    let prompt = back_off(model, &words, false);
    if prompt.used() < whole.used() {
        tell_endings(&prompt, &words);
    }

    let followers = prompt.followers();
    if followers.len() == 0 {
        bail!(NoAnswer("the model has no words".into()));
    }
    for (word, count) in followers.take(arguments.most) {
        writeln!(output, "{}\t{count}", Escaped(word))?;
    }
    Ok(())
}

/// Tells how often a document ended after the part of `words` that `prompt` uses, if one ever did.
fn tell_endings(prompt: &Prompt<WordModel>, words: &[String]) {
    let endings = prompt.endings();
    if endings > 0 {
        let used = last_words(words, prompt.used());
        cli::tell(format!("a document ended after `{used}` {endings} time(s)"));
    }
}

pub(crate) fn quality(counts: &Counts, sentence: &str, output: &mut Output) -> Result<()> {
    let words = counts.split().split(sentence);
    let Ok(quality) = counts.model().quality(&words) else {
        bail!("expected a sentence, found no word")
    };

    let first_word = quality.weakest.start + 1;
    let run = words[quality.weakest].join(" ");
    cli::tell(format!("weakest run: `{run}`, from word {first_word}"));
    writeln!(output, "{}", quality.count)?;
    Ok(())
}

pub(crate) fn top(counts: &Counts, arguments: &Top, output: &mut Output) -> Result<()> {
    let model = counts.model();
    let length = arguments.length.unwrap_or(model.k() + 1);
    let phrases = model.most_frequent(length, arguments.most)?;
    if phrases.is_empty() && arguments.most > 0 {
        bail!(NoAnswer(format!("no document has {length} words")));
    }

    for (words, count) in phrases {
        writeln!(output, "{}\t{count}", Escaped(&words.join(" ")))?;
    }
    Ok(())
}

pub(crate) fn info(counts: &Counts, output: &mut Output) -> Result<()> {
    let model = counts.model();
    writeln!(output, "k\t{}", model.k())?;
    writeln!(output, "split\t{}", counts.split())?;
    writeln!(output, "documents\t{}", model.total_documents())?;
    writeln!(output, "words\t{}", model.total_tokens())?;
    writeln!(output, "distinct words\t{}", model.tokens().len())?;
    writeln!(output, "distinct runs\t{}", model.runs().len())?;
    Ok(())
}
