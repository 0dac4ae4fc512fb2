//! Looks a prompt up, and tells the user if the model could use only part of it.

use kgram_model::{Prompt, WordModel};

use crate::cli;

/// Returns the prompt for the longest end of `words` that something followed. If `at_start`, the
/// words are first tried as the start of a document.
pub(crate) fn back_off<'m>(
    model: &'m WordModel,
    words: &[String],
    at_start: bool,
) -> Prompt<'m, WordModel> {
    let mut prompt = model.prompt(words);
    if at_start {
        prompt = prompt.at_start();
    }
    prompt = prompt.back_off();

    // The model looks at no more than k words, so to drop the earlier ones is not to back off. For
    // the same reason, it cannot see the start of a document behind k words or more.
    let usable = words.len().min(model.k());
    let could_use_start = at_start && usable < model.k();

    let asked = last_words(words, usable);
    if prompt.used() < usable {
        let kept = match prompt.used() {
            0 => "no words".to_owned(),
            used => format!("`{}`", last_words(words, used)),
        };
        cli::tell(format_args!(
            "nothing ever followed `{asked}`: backed off to {kept}"
        ));
    } else if could_use_start && !prompt.is_at_start() {
        cli::tell(format_args!(
            "no document goes on from a start of `{asked}`: backed off to anywhere"
        ));
    }
    prompt
}

/// Returns the last `count` of the words, as a phrase for a message.
pub(crate) fn last_words(words: &[String], count: usize) -> String {
    words[words.len() - count..].join(" ")
}
