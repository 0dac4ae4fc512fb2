//! The commands that continue a prompt: `best` and `sample`.

use std::io::Write;

use anyhow::{Result, bail};
use kgram_model::{Constraints, Continuation, Prompt, WordModel};
use nextup_io::Escaped;
use nextup_io::contest::chatnoi::write_answer;
use nextup_io::corpus::{Split, prose};
use nextup_io::models::Counts;

use crate::arguments::{Request, Sample};
use crate::cli::{self, NoAnswer, Output};
use crate::prompt::back_off;

pub(crate) fn best(counts: &Counts, request: &Request, output: &mut Output) -> Result<()> {
    let words = Words::of(request, counts.split())?;
    let constraints = constraints(request, &words);
    let prompt = back_off(counts.model(), &words.prompt, request.start);

    let best = cli::show_progress("searching", || {
        let best = prompt.best(&constraints)?;
        best.ok_or_else(|| why_impossible(&prompt, &constraints))
    })?;
    print(&best, request, &words, output)
}

pub(crate) fn sample(counts: &Counts, arguments: &Sample, output: &mut Output) -> Result<()> {
    let request = &arguments.request;
    let words = Words::of(request, counts.split())?;
    let constraints = constraints(request, &words).floor(arguments.floor);
    let prompt = back_off(counts.model(), &words.prompt, request.start);

    let sampler = cli::show_progress("searching", || {
        let sampler = prompt.sampler(&constraints)?;
        sampler.ok_or_else(|| why_impossible(&prompt, &constraints))
    })?;
    let sampler = sampler.with_temperature(arguments.temperature)?;
    if sampler.fell_back() && arguments.temperature > 0.0 {
        cli::tell(
            "note: placing the included words well would take too much memory, \
             so they may come late; ask for fewer words",
        );
    }

    let seed = arguments.seed.unwrap_or_else(draw_seed);
    for continuation in sampler.samples(seed).take(arguments.samples) {
        print(&continuation, request, &words, output)?;
    }
    Ok(())
}

/// Draws a seed that is short enough to type, and tells it, so that the text can be had again.
fn draw_seed() -> u64 {
    let seed = u64::from(fastrand::u32(..));
    cli::tell(format_args!("seed {seed}"));
    seed
}

/// The words of a request, spelt as the model's split spells them. Constraints borrow them from
/// here.
struct Words {
    prompt: Vec<String>,
    end: Option<String>,
    included: Vec<String>,
    banned: Vec<String>,
}

impl Words {
    fn of(request: &Request, split: Split) -> Result<Self> {
        let mut words = Self {
            prompt: split.split(&request.prompt),
            end: None,
            included: Vec::new(),
            banned: Vec::new(),
        };
        if let Some(text) = &request.end {
            words.end = Some(one_word("--end", text, split)?);
        }
        for text in &request.include {
            words.included.push(one_word("--include", text, split)?);
        }
        for text in &request.ban {
            words.banned.push(one_word("--ban", text, split)?);
        }
        Ok(words)
    }
}

/// Splits the `text` that was given after `option`, and fails unless it is exactly one word.
fn one_word(option: &str, text: &str, split: Split) -> Result<String> {
    let mut words = split.split(text);
    let found = words.len();
    if found != 1 {
        bail!("expected one word after {option}, found {found} in `{text}`");
    }
    Ok(words.remove(0))
}

fn constraints<'w>(request: &Request, words: &'w Words) -> Constraints<&'w str> {
    let banned = words.banned.iter().map(String::as_str);
    let mut constraints = Constraints::lengths(request.lengths.clone()).ban(banned);
    if let Some(word) = &words.end {
        constraints = constraints.end_on(word);
    }
    for word in &words.included {
        constraints = constraints.include(word);
    }
    if request.finish {
        constraints = constraints.finish();
    }
    constraints
}

/// Returns the error that explains why no continuation of `prompt` meets `constraints`.
fn why_impossible(prompt: &Prompt<WordModel>, constraints: &Constraints<&str>) -> anyhow::Error {
    let reason = match prompt.obstacle(constraints) {
        Some(obstacle) => obstacle.to_string(),
        None => "no continuation meets all the constraints together".to_owned(),
    };
    NoAnswer(format!("impossible: {reason}")).into()
}

/// Prints a continuation, and tells its quality.
fn print(
    continuation: &Continuation<WordModel>,
    request: &Request,
    words: &Words,
    output: &mut Output,
) -> Result<()> {
    if request.prose {
        let added: Vec<&str> = continuation.tokens().collect();
        writeln!(output, "{}", Escaped(&prose(&words.prompt, &added)))?;
    } else {
        write_answer(&mut *output, continuation.tokens())?;
    }

    // On a terminal, the text has to appear before its quality does.
    output.flush()?;
    cli::tell(format_args!("quality {}", continuation.quality()));
    Ok(())
}
