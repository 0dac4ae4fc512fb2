//! The commands that only ask.

use std::io::Write;

use anyhow::{Result, bail};
use nextup_io::Escaped;

use crate::arguments::{Count, List};
use crate::cli::{NoAnswer, Output};
use crate::learner::Learner;

pub(crate) fn list(learner: &Learner, arguments: &List, output: &mut Output) -> Result<()> {
    let completer = &learner.completer;
    let prefix = &arguments.prefix;
    let key = completer.as_key(prefix);
    let query = arguments.asking.query(completer, &key, learner.clock().now);
    let completions = completer.ranker().search(query);

    let mut page = completions.clone().skip(arguments.skip).peekable();
    if page.peek().is_none() {
        // If nothing was skipped, an empty page shows that nothing matches, without another search.
        let count = if arguments.skip == 0 {
            0
        } else {
            completions.count()
        };
        if count == 0 && !arguments.asking.tag.is_empty() {
            let reason = format!("no completion of `{prefix}` has that tag; see `suggest facets`");
            bail!(NoAnswer(reason));
        }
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

pub(crate) fn count(learner: &Learner, arguments: &Count, output: &mut Output) -> Result<()> {
    let completer = &learner.completer;
    let key = completer.as_key(&arguments.prefix);
    let query = arguments.asking.query(completer, &key, learner.clock().now);
    writeln!(output, "{}", completer.ranker().search(query).count())?;
    Ok(())
}

pub(crate) fn facets(learner: &Learner, arguments: &Count, output: &mut Output) -> Result<()> {
    let completer = &learner.completer;
    let prefix = &arguments.prefix;
    let key = completer.as_key(prefix);
    let query = arguments.asking.query(completer, &key, learner.clock().now);
    let completions = completer.ranker().search(query);
    if completions.clone().next().is_none() {
        bail!(no_completion_of(prefix));
    }

    let facets = completions.facets();
    if facets.is_empty() {
        let reason = format!("no completion of `{prefix}` has a tag; --tags names their column");
        bail!(NoAnswer(reason));
    }
    for (tag, count) in facets {
        writeln!(output, "{}\t{count}", Escaped(tag))?;
    }
    Ok(())
}

pub(crate) fn no_completion_of(prefix: &str) -> NoAnswer {
    NoAnswer(format!("no completion of `{prefix}`"))
}
