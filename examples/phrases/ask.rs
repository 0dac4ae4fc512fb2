//! The commands that ask one question.

use std::io::Write;

use anyhow::{Result, bail};
use nextup_io::Escaped;
use nextup_io::phrases::Index;

use crate::arguments::Find;
use crate::cli::{self, NoAnswer, Output};

pub(crate) fn count(index: &Index, phrase: &str, output: &mut Output) -> Result<()> {
    writeln!(output, "{}", index.count(phrase)?)?;
    Ok(())
}

pub(crate) fn next(index: &Index, prompt: &str, most: usize, output: &mut Output) -> Result<()> {
    let followers = index.next(prompt, most)?;
    if followers.tokens.is_empty() {
        bail!(NoAnswer("the index has no tokens".to_owned()));
    }
    for (token, count) in &followers.tokens {
        writeln!(output, "{}\t{count}", Escaped(token))?;
    }
    output.flush()?;
    cli::tell(format_args!(
        "after the last {} token(s), with which {} document(s) end",
        followers.ending_len, followers.ends
    ));
    Ok(())
}

pub(crate) fn find(index: &Index, arguments: &Find, output: &mut Output) -> Result<()> {
    let places = index.find(&arguments.phrase, arguments.most.get(), arguments.around)?;
    if places.is_empty() {
        bail!(NoAnswer("the phrase does not occur".to_owned()));
    }
    for place in places {
        let document = Escaped(&place.document);
        let position = place.position + 1;
        let tokens = place.tokens.join(" ");
        writeln!(output, "{document}\t{position}\t{}", Escaped(&tokens))?;
    }
    Ok(())
}

pub(crate) fn info(index: &Index, output: &mut Output) -> Result<()> {
    match index.split() {
        Some(split) => writeln!(output, "split\t{split}")?,
        None => writeln!(output, "split\tids")?,
    }
    if index.drops_signs() {
        writeln!(output, "dropped\ttokens with no letter or digit")?;
    }
    let sizes = index.sizes();
    writeln!(output, "documents\t{}", sizes.documents)?;
    writeln!(output, "tokens\t{}", sizes.tokens)?;
    writeln!(output, "shards\t{}", index.shard_paths().len())?;
    writeln!(output, "bytes\t{}", index.bytes())?;
    Ok(())
}
