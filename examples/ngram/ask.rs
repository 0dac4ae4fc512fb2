//! The commands that ask a model of counts.

use std::io::Write;

use anyhow::{Result, bail};
use kgram_model::{Constraints, Continuation, Error, Prompt, WordModel};
use nextup_io::Escaped;
use nextup_io::contest::chatnoi::write_answer;
use nextup_io::corpus::prose;
use nextup_io::models::Counts;

use crate::arguments::{Request, Sample};
use crate::cli::{self, NoAnswer, Output};

pub(crate) fn count(counts: &Counts, phrase: &str, output: &mut Output) -> Result<()> {
    Ok(writeln!(
        output,
        "{}",
        counts.model().count(counts.split().split(phrase))?
    )?)
}

pub(crate) fn next(counts: &Counts, phrase: &str, most: usize, output: &mut Output) -> Result<()> {
    let words = counts.split().split(phrase);
    let tell_endings = |prompt: &Prompt<WordModel>| {
        if prompt.endings() > 0 {
            let used = words[words.len() - prompt.used()..].join(" ");
            cli::tell(format_args!(
                "a document ended after `{used}` {} time(s)",
                prompt.endings()
            ));
        }
    };
    let whole = counts.model().prompt(&words);
    tell_endings(&whole);
    let prompt = prompt(counts, phrase, false);
    if prompt.used() < whole.used() {
        tell_endings(&prompt);
    }
    let followers = prompt.followers();
    if followers.len() == 0 {
        bail!(NoAnswer("the model has no words".into()));
    }
    Ok(followers
        .take(most)
        .try_for_each(|(word, count)| writeln!(output, "{}\t{count}", Escaped(word)))?)
}

pub(crate) fn quality(counts: &Counts, sentence: &str, output: &mut Output) -> Result<()> {
    let words = counts.split().split(sentence);
    let Ok(quality) = counts.model().quality(&words) else {
        bail!("expected a sentence, found no word")
    };
    cli::tell(format_args!(
        "weakest run: `{}`, from word {}",
        words[quality.weakest.clone()].join(" "),
        quality.weakest.start + 1
    ));
    Ok(writeln!(output, "{}", quality.count)?)
}

pub(crate) fn best(counts: &Counts, request: &Request, output: &mut Output) -> Result<()> {
    print(
        counts,
        request,
        &search(counts, request, 1, Prompt::best)?,
        output,
    )
}

pub(crate) fn sample(counts: &Counts, sample: &Sample, output: &mut Output) -> Result<()> {
    let sampler = search(counts, &sample.request, sample.floor, Prompt::sampler)?
        .with_temperature(sample.temperature)?;
    if sampler.fell_back() && sample.temperature > 0.0 {
        cli::tell(
            "note: placing the included words well would take too much memory, so they may come late; ask for fewer words",
        );
    }
    let seed = sample.seed.unwrap_or_else(|| {
        let seed = fastrand::u32(..).into();
        cli::tell(format_args!("seed {seed}"));
        seed
    });
    sampler
        .samples(seed)
        .take(sample.samples)
        .try_for_each(|continuation| print(counts, &sample.request, &continuation, output))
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

/// Looks a prompt up, and says so if it had to back off.
fn prompt<'m>(counts: &'m Counts, text: &str, at_start: bool) -> Prompt<'m, WordModel> {
    let words = counts.split().split(text);
    let prompt = counts.model().prompt(&words);
    let prompt = if at_start { prompt.at_start() } else { prompt }.back_off();
    let last = |used: usize| words[words.len() - used..].join(" ");
    let given = words.len().min(counts.model().k());
    if prompt.used() < given {
        let used = if prompt.used() == 0 {
            "no words".into()
        } else {
            format!("`{}`", last(prompt.used()))
        };
        cli::tell(format_args!(
            "nothing ever followed `{}`: backed off to {used}",
            last(given)
        ));
    } else if at_start && given < counts.model().k() && !prompt.is_at_start() {
        cli::tell(format_args!(
            "no document goes on from a start of `{}`: backed off to anywhere",
            last(given)
        ));
    }
    prompt
}

/// Runs `find` on the request's prompt and constraints, and explains a failure.
fn search<'m, T>(
    counts: &'m Counts,
    request: &Request,
    floor: u64,
    find: impl FnOnce(&Prompt<'m, WordModel>, &Constraints<&str>) -> Result<Option<T>, Error>,
) -> Result<T> {
    let words = |option: &str, given: &[String]| {
        let one_word = |text: &String| match &counts.split().split(text)[..] {
            [word] => Ok(word.clone()),
            words => bail!(
                "expected one word after {option}, found {} in `{text}`",
                words.len()
            ),
        };
        given.iter().map(one_word).collect::<Result<Vec<_>>>()
    };
    let (end, include) = (
        words("--end", request.end.as_slice())?,
        words("--include", &request.include)?,
    );
    let banned = words("--ban", &request.ban)?;

    let mut constraints = Constraints::lengths(request.lengths.clone())
        .floor(floor)
        .ban(banned.iter().map(String::as_str));
    constraints = end
        .iter()
        .map(String::as_str)
        .fold(constraints, Constraints::end_on);
    constraints = include
        .iter()
        .map(String::as_str)
        .fold(constraints, Constraints::include);
    if request.finish {
        constraints = constraints.finish();
    }
    let prompt = prompt(counts, &request.prompt, request.start);
    cli::show_progress("searching", || {
        let found = find(&prompt, &constraints)?;
        let reason = || {
            prompt.obstacle(&constraints).map_or(
                "no continuation meets all the constraints together".into(),
                |o| o.to_string(),
            )
        };
        Ok(found.ok_or_else(|| NoAnswer(format!("impossible: {}", reason())))?)
    })
}

fn print(
    counts: &Counts,
    request: &Request,
    continuation: &Continuation<WordModel>,
    output: &mut Output,
) -> Result<()> {
    if request.prose {
        let before = counts.split().split(&request.prompt);
        let words: Vec<_> = continuation.tokens().collect();
        writeln!(output, "{}", Escaped(&prose(&before, &words)))?;
    } else {
        write_answer(&mut *output, continuation.tokens())?;
    }
    output.flush()?;
    cli::tell(format_args!("quality {}", continuation.quality()));
    Ok(())
}
