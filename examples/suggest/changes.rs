//! The commands that change what was learned.

use std::cmp::Reverse;

use anyhow::{Result, bail, ensure};
use nextup_io::Completer;
use prefix_ranker::{Completion, Entry, EntryId, Ranker};

use crate::answers::no_completion_of;
use crate::arguments::{Add, Named, Pick};
use crate::cli::NoAnswer;
use crate::learner::Clock;

/// Records a use of the completion at the rank, or of the last if there are too few, and returns
/// its text.
pub(crate) fn pick(completer: &mut Completer, arguments: &Pick, clock: Clock) -> Result<String> {
    let key = completer.as_key(&arguments.prefix);
    let query = arguments.asking.query(completer, &key, clock.now);
    let search = || completer.ranker().search(&query);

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
    clock.record_pick(completer.ranker_mut(), id);
    Ok(text)
}

/// Records a use of a text, which is added if it is new. The use always has a time, so that a
/// history can be asked with any half-life later.
pub(crate) fn record_use(completer: &mut Completer, named: &Named, now: u64) -> Result<()> {
    let id = match find(completer.ranker(), named) {
        Some(id) => id,
        None if is_new(completer, named) => {
            let mut entry = Entry::new(&named.text).with_key(completer.as_key(&named.text));
            if let Some(external_id) = &named.external_id {
                entry = entry.with_external_id(external_id);
            }
            completer.ranker_mut().add(entry)?
        }
        None => bail!(no_entry(completer.ranker(), named)),
    };
    completer.ranker_mut().record_use_at(id, now);
    Ok(())
}

/// Returns whether an entry that was not found may be added, and is not just misnamed.
fn is_new(completer: &Completer, named: &Named) -> bool {
    let ranker = completer.ranker();
    if ranker.is_hidden(&named.text) {
        return false;
    }
    let Some(external_id) = &named.external_id else {
        return true;
    };
    if ranker.find_by_id(external_id).is_some() {
        return false;
    }
    // A text of the dictionary with an unknown id is a slip. If the dictionary has no ids, though,
    // the namesakes that have one were added by the user, who may add another.
    let mut namesakes = ranker.entries_with_text(&named.text);
    namesakes.all(|entry| entry.external_id().is_some() && !completer.has_ids())
}

pub(crate) fn add(completer: &mut Completer, arguments: &Add) -> Result<()> {
    let text = &arguments.text;
    completer.add(text, arguments.key.as_deref())?;
    if arguments.alias.is_empty() && arguments.tag.is_empty() {
        return Ok(());
    }

    let ranker = completer.ranker();
    let known = match &arguments.key {
        Some(key) => ranker.find(&completer.as_key(key), text),
        None => heaviest(ranker.entries_with_text(text)),
    };
    let known = known.expect("it was just added");
    let mut entry = Entry::new(text).with_key(known.key().to_owned());
    if let Some(external_id) = known.external_id() {
        entry = entry.with_external_id(external_id.to_owned());
    }
    let aliases: Vec<_> = arguments
        .alias
        .iter()
        .map(|alias| completer.as_key(alias))
        .collect();
    for alias in &aliases {
        entry = entry.with_alias(alias);
    }
    for tag in &arguments.tag {
        entry = entry.with_tag(tag);
    }
    let id = completer.ranker_mut().add(entry)?;

    // An entry of the dictionary stays as it is.
    let added = completer.ranker().get(id).expect("it was just added");
    let has_aliases = aliases
        .iter()
        .all(|alias| added.aliases().any(|own| own == alias));
    let has_tags = arguments
        .tag
        .iter()
        .all(|tag| added.tags().any(|own| own == tag));
    ensure!(
        has_aliases && has_tags,
        "expected --alias and --tag for an entry of your own, found `{text}` in the dictionary; \
         --key adds it under another key"
    );
    Ok(())
}

pub(crate) fn pin(completer: &mut Completer, typed: &str, named: &Named) -> Result<()> {
    let Some(id) = find(completer.ranker(), named) else {
        bail!(no_entry(completer.ranker(), named));
    };
    let key = completer.as_key(typed);
    completer.ranker_mut().pin(&key, id);
    Ok(())
}

/// Takes back a pin, unless its entry has another text or id than one that is given.
pub(crate) fn unpin(
    completer: &mut Completer,
    typed: &str,
    text: Option<&str>,
    external_id: Option<&str>,
) -> Result<()> {
    let key = completer.as_key(typed);
    if let Some(pinned) = completer.ranker().pinned(&key) {
        let has_other_text = text.is_some_and(|text| text != pinned.text());
        let has_other_id = external_id.is_some() && external_id != pinned.external_id();
        if has_other_text || has_other_id {
            let other = pinned.text();
            bail!(NoAnswer(format!(
                "another entry, `{other}`, is pinned to `{typed}`"
            )));
        }
    }
    if !completer.ranker_mut().unpin(&key) {
        bail!(NoAnswer(format!("nothing is pinned to `{typed}`")));
    }
    Ok(())
}

/// Hides a text. It may be hidden already, but one that no entry has is probably mistyped.
pub(crate) fn hide(completer: &mut Completer, text: &str) -> Result<()> {
    let was_hidden = completer.ranker().is_hidden(text);
    let hidden_entries = completer.ranker_mut().hide(text);
    if !was_hidden && hidden_entries == 0 {
        bail!(NoAnswer(format!("no entry has exactly the text `{text}`")));
    }
    Ok(())
}

fn find(ranker: &Ranker, named: &Named) -> Option<EntryId> {
    let wanted_id = named.external_id.as_deref();
    let namesakes = ranker.entries_with_text(&named.text);
    let meant = namesakes.filter(|entry| wanted_id.is_none() || entry.external_id() == wanted_id);
    heaviest(meant).map(|entry| entry.id())
}

fn heaviest<'a>(entries: impl Iterator<Item = Completion<'a>>) -> Option<Completion<'a>> {
    entries.min_by_key(|entry| (Reverse(entry.weight()), entry.key(), entry.external_id()))
}

fn no_entry(ranker: &Ranker, named: &Named) -> NoAnswer {
    let text = &named.text;
    NoAnswer(match &named.external_id {
        _ if ranker.is_hidden(text) => format!("`{text}` is hidden; `add` brings it back"),
        Some(id) => format!("no entry has exactly the text `{text}` and the id `{id}`"),
        None => format!("no entry has exactly the text `{text}`"),
    })
}
