//! Completes from a dictionary, and learns what is picked, with `prefix-ranker`.

mod arguments;
#[path = "../cli/mod.rs"]
mod cli;
mod dictionary;
mod layout;
mod learner;
mod screen;
mod terminal;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use nextup_io::{Completer, Escaped};

use arguments::{Arguments, Command, Count, Learning, List, Pick, Reading};
use cli::{NoAnswer, Output};
use learner::{Learner, record_use};

fn main() -> ExitCode {
    cli::run(|arguments: Arguments, output| {
        let learning = check_learning(&arguments.command, arguments.learning)?;
        answer(arguments.command, &arguments.reading, &learning, output)
    })
}

/// Checks that the options for learning suit the command, and returns those that apply to it.
fn check_learning(command: &Command, mut learning: Learning) -> Result<Learning> {
    if command.needs_learned_file() && learning.learned.is_none() {
        bail!("expected --learned FILE, which is where this is remembered");
    }

    // An index holds nothing that was learned, so the file is not even read.
    if matches!(command, Command::Index { .. }) {
        learning.learned = None;
    }
    Ok(learning)
}

fn answer(
    command: Command,
    reading: &Reading,
    learning: &Learning,
    output: &mut Output,
) -> Result<()> {
    let open =
        |dict: &Path| cli::show_progress("reading", || Learner::open(dict, reading, learning));
    match command {
        Command::List(arguments) => {
            let learner = open(&arguments.dict)?;
            list(&learner.completer, &arguments, output)?;
        }
        Command::Count(arguments) => {
            let learner = open(&arguments.dict)?;
            writeln!(output, "{}", count(&learner.completer, &arguments))?;
        }
        Command::Pick(arguments) => {
            let mut learner = open(&arguments.dict)?;
            let time = learner.time();
            let text = learner.learn(|completer| pick(completer, &arguments, time))?;
            writeln!(output, "{}", Escaped(&text))?;
        }
        Command::Add { dict, text, key } => {
            let mut learner = open(&dict)?;
            learner.learn(|completer| Ok(completer.add(&text, key.as_deref())?))?;
        }
        Command::Hide { dict, text } => {
            let mut learner = open(&dict)?;
            learner.learn(|completer| hide(completer, &text))?;
        }
        Command::Index { dict, output: path } => {
            dictionary::check_replaceable(&path)?;
            let learner = open(&dict)?;
            dictionary::save_index(&learner.completer, &path, output)?;
        }
        Command::Type { dict, asking } => {
            let mut learner = open(&dict)?;
            for text in screen::run(&mut learner, &asking)? {
                writeln!(output, "{}", Escaped(&text))?;
            }
        }
    }
    Ok(())
}

fn list(completer: &Completer, arguments: &List, output: &mut Output) -> Result<()> {
    let prefix = &arguments.prefix;
    let key = completer.as_key(prefix);
    let query = arguments.asking.query(completer, &key);
    let completions = completer.ranker().search(query);

    let mut page = completions.clone().skip(arguments.skip).peekable();
    if page.peek().is_none() {
        // If nothing was skipped, an empty page shows that nothing matches, without another search.
        let count = if arguments.skip == 0 {
            0
        } else {
            completions.count()
        };
        if count == 0 {
            bail!(no_completion_of(prefix));
        }
        let reason = format!("`{prefix}` has only {count} completion(s)");
        bail!(NoAnswer(reason));
    }

    let has_ids = completer.has_ids();
    for entry in page.take(arguments.most) {
        let text = Escaped(entry.text());
        write!(output, "{text}\t{}\t{}", entry.weight(), entry.uses())?;

        // Where the dictionary has ids, an entry without one gets an empty cell.
        let id = entry.external_id();
        if has_ids || id.is_some() {
            write!(output, "\t{}", Escaped(id.unwrap_or("")))?;
        }
        writeln!(output)?;
    }
    Ok(())
}

fn count(completer: &Completer, arguments: &Count) -> usize {
    let key = completer.as_key(&arguments.prefix);
    let query = arguments.asking.query(completer, &key);
    completer.ranker().search(query).count()
}

/// Records a use of the completion at the rank, or of the last if there are too few, and returns
/// its text.
fn pick(completer: &mut Completer, arguments: &Pick, time: Option<u64>) -> Result<String> {
    let key = completer.as_key(&arguments.prefix);
    let query = arguments.asking.query(completer, &key);
    let search = || completer.ranker().search(query);

    // To count the completions can cost far more than to find an early one, so that comes second.
    let mut found = search().nth(arguments.rank);
    if found.is_none() {
        let last_rank = search().count().saturating_sub(1);
        found = search().nth(last_rank);
    }
    let Some(entry) = found else {
        bail!(no_completion_of(&arguments.prefix));
    };

    let id = entry.id();
    let text = entry.text().to_owned();
    record_use(completer, id, time);
    Ok(text)
}

/// Hides a text. It may be hidden already, but one that no entry has is probably mistyped.
fn hide(completer: &mut Completer, text: &str) -> Result<()> {
    let was_hidden = completer.ranker().is_hidden(text);
    let hidden_entries = completer.ranker_mut().hide(text);
    if !was_hidden && hidden_entries == 0 {
        bail!(NoAnswer(format!("no entry has exactly the text `{text}`")));
    }
    Ok(())
}

fn no_completion_of(prefix: &str) -> NoAnswer {
    NoAnswer(format!("no completion of `{prefix}`"))
}
