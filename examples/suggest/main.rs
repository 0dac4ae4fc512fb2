//! Completes from a dictionary, and learns what is picked, with `prefix-ranker`.

mod arguments;
#[path = "../cli/mod.rs"]
mod cli;
mod completer;
mod dictionary;
mod screen;
mod terminal;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use arguments::{Arguments, Command};
use cli::{NoAnswer, Output};
use completer::Completer;
use nextup_io::Escaped;
use prefix_ranker::Entry;

fn main() -> std::process::ExitCode {
    cli::run(|arguments: Arguments, output| {
        let Arguments { command, reading, mut learning } = arguments;
        // An index holds nothing that was learned.
        learning.learned.take_if(|_| matches!(command, Command::Index { .. }));
        let learns =
            matches!(command, Command::Pick { .. } | Command::Add { .. } | Command::Hide { .. });
        ensure!(
            !learns || learning.learned.is_some(),
            "expected --learned FILE, which is where this is remembered"
        );
        ensure!(
            learning.now.is_none() || learning.half_life.is_some(),
            "expected --half-life with --now"
        );
        let open = |dict: PathBuf| {
            cli::show_progress("reading", || Completer::open(&dict, &reading, &learning))
        };
        answer(command, open, output)
    })
}

fn answer<'a>(
    command: Command,
    open: impl Fn(PathBuf) -> Result<Completer<'a>>,
    output: &mut Output,
) -> Result<()> {
    let none_for = |prefix: &str| NoAnswer(format!("no completion of `{prefix}`"));
    match command {
        Command::List { dict, prefix, most, skip, asking } => {
            let completer = open(dict)?;
            let typed = completer.as_key(&prefix);
            let matches = completer.ranker.search(asking.query(&typed));
            let mut page = matches.clone().skip(skip).peekable();
            match page.peek().is_none().then(|| matches.count()) {
                Some(0) => bail!(none_for(&prefix)),
                Some(len) => bail!(NoAnswer(format!("`{prefix}` has only {len} completion(s)"))),
                None => {}
            }
            let has_ids = dictionary::setting(&completer.ranker, "id").is_some();
            for found in page.take(most) {
                write!(output, "{}\t{}\t{}", Escaped(found.text()), found.weight(), found.uses())?;
                match found.external_id() {
                    None if !has_ids => writeln!(output)?,
                    id => writeln!(output, "\t{}", Escaped(id.unwrap_or("")))?,
                }
            }
        }
        Command::Count { dict, prefix, asking } => {
            let completer = open(dict)?;
            writeln!(
                output,
                "{}",
                completer.ranker.search(asking.query(&completer.as_key(&prefix))).count()
            )?;
        }
        Command::Pick { dict, prefix, rank, asking } => {
            let text = open(dict)?.learn(|completer| {
                let typed = completer.as_key(&prefix);
                let matches = || completer.ranker.search(asking.query(&typed));
                let picked = matches()
                    .nth(rank)
                    .or_else(|| matches().nth(matches().count().checked_sub(1)?));
                let picked = picked.ok_or_else(|| none_for(&prefix))?;
                let (id, text) = (picked.id(), picked.text().to_owned());
                completer.record_use(id);
                Ok(text)
            })?;
            writeln!(output, "{}", Escaped(&text))?;
        }
        Command::Add { dict, text, key } => open(dict)?.learn(|completer| {
            completer.ranker.unhide(&text);
            let typed = completer.as_key(key.as_ref().unwrap_or(&text));
            let known = completer
                .ranker
                .find(&typed, &text)
                .map(|known| known.external_id().map(String::from));
            // Without --key, a text that has keys already gets no other.
            if known.is_some()
                || key.is_some()
                || completer.ranker.entries_with_text(&text).next().is_none()
            {
                let entry = Entry::new(&text).with_key(typed);
                completer
                    .ranker
                    .add(known.flatten().into_iter().fold(entry, Entry::with_external_id))?;
            }
            Ok(())
        })?,
        Command::Hide { dict, text } => open(dict)?.learn(|completer| {
            if !completer.ranker.is_hidden(&text) && completer.ranker.hide(&text) == 0 {
                bail!(NoAnswer(format!("no entry has exactly the text `{text}`")));
            }
            Ok(())
        })?,
        Command::Index { dict, output: path } => {
            dictionary::check_replaceable(&path)?;
            dictionary::save_index(&open(dict)?.ranker, &path, output)?;
        }
        Command::Type { dict, asking } => {
            for text in screen::run(&mut open(dict)?, &asking)? {
                writeln!(output, "{}", Escaped(&text))?;
            }
        }
    }
    Ok(())
}
