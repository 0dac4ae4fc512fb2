//! Completes from a dictionary, and learns what is picked, with `prefix-ranker`.

mod arguments;
#[path = "../cli/mod.rs"]
mod cli;
mod dictionary;
mod learner;
mod screen;
mod terminal;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use arguments::{Arguments, Asking, Command};
use cli::{NoAnswer, Output};
use learner::{Learner, record_use};
use nextup_io::{Completer, Escaped};

fn main() -> std::process::ExitCode {
    cli::run(|arguments: Arguments, output| {
        let Arguments {
            command,
            reading,
            mut learning,
        } = arguments;
        // An index holds nothing that was learned.
        learning
            .learned
            .take_if(|_| matches!(command, Command::Index { .. }));
        let learns = matches!(
            command,
            Command::Pick { .. } | Command::Add { .. } | Command::Hide { .. }
        );
        ensure!(
            !learns || learning.learned.is_some(),
            "expected --learned FILE, which is where this is remembered"
        );
        ensure!(
            learning.now.is_none() || learning.half_life.is_some(),
            "expected --half-life with --now"
        );
        let open = |dict: PathBuf| {
            cli::show_progress("reading", || Learner::open(&dict, &reading, &learning))
        };
        answer(command, open, output)
    })
}

fn answer<'a>(
    command: Command,
    open: impl Fn(PathBuf) -> Result<Learner<'a>>,
    output: &mut Output,
) -> Result<()> {
    match command {
        Command::List {
            dict,
            prefix,
            most,
            skip,
            asking,
        } => {
            list(&open(dict)?.completer, &prefix, &asking, skip, most, output)?;
        }
        Command::Count {
            dict,
            prefix,
            asking,
        } => {
            let completer = open(dict)?.completer;
            let key = completer.as_key(&prefix);
            let count = completer
                .ranker()
                .search(asking.query(&completer, &key))
                .count();
            writeln!(output, "{count}")?;
        }
        Command::Pick {
            dict,
            prefix,
            rank,
            asking,
        } => {
            let text = pick(&mut open(dict)?, &prefix, &asking, rank)?;
            writeln!(output, "{}", Escaped(&text))?;
        }
        Command::Add { dict, text, key } => {
            open(dict)?.learn(|completer| Ok(completer.add(&text, key.as_deref())?))?;
        }
        Command::Hide { dict, text } => open(dict)?.learn(|completer| {
            let was_hidden = completer.ranker().is_hidden(&text);
            let entries = completer.ranker_mut().hide(&text);
            if !was_hidden && entries == 0 {
                bail!(NoAnswer(format!("no entry has exactly the text `{text}`")));
            }
            Ok(())
        })?,
        Command::Index { dict, output: path } => {
            dictionary::check_replaceable(&path)?;
            dictionary::save_index(&open(dict)?.completer, &path, output)?;
        }
        Command::Type { dict, asking } => {
            for text in screen::run(&mut open(dict)?, &asking)? {
                writeln!(output, "{}", Escaped(&text))?;
            }
        }
    }
    Ok(())
}

fn list(
    completer: &Completer,
    prefix: &str,
    asking: &Asking,
    skip: usize,
    most: usize,
    output: &mut Output,
) -> Result<()> {
    let key = completer.as_key(prefix);
    let matches = completer.ranker().search(asking.query(completer, &key));
    let mut page = matches.clone().skip(skip).peekable();
    if page.peek().is_none() {
        match matches.count() {
            0 => bail!(none_for(prefix)),
            len => bail!(NoAnswer(format!("`{prefix}` has only {len} completion(s)"))),
        }
    }
    let has_ids = completer.has_ids();
    for found in page.take(most) {
        write!(
            output,
            "{}\t{}\t{}",
            Escaped(found.text()),
            found.weight(),
            found.uses()
        )?;
        match found.external_id() {
            None if !has_ids => writeln!(output)?,
            id => writeln!(output, "\t{}", Escaped(id.unwrap_or("")))?,
        }
    }
    Ok(())
}

/// Records a use of the completion at `rank`, or of the last, and returns its text.
fn pick(learner: &mut Learner, prefix: &str, asking: &Asking, rank: usize) -> Result<String> {
    let time = learner.time();
    learner.learn(|completer| {
        let key = completer.as_key(prefix);
        let matches = || completer.ranker().search(asking.query(completer, &key));
        let last = || matches().nth(matches().count().checked_sub(1)?);
        let picked = matches()
            .nth(rank)
            .or_else(last)
            .ok_or_else(|| none_for(prefix))?;
        let id = picked.id();
        let text = picked.text().to_owned();
        record_use(completer, id, time);
        Ok(text)
    })
}

fn none_for(prefix: &str) -> NoAnswer {
    NoAnswer(format!("no completion of `{prefix}`"))
}
