//! The commands that make a language model. Each checks where it will save before it reads anything.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use kgram_model::MAX_ORDER;
use nextup_io::models::{BuildOptions, Builder, Built, Kind, Model, Probabilities, Pruning};

use crate::arguments::{self, Build, Compact, Estimate};
use crate::cli::model::{load_counts, load_probabilities};
use crate::cli::{self, Output};
use crate::files::{check_arpa_replaceable, check_replaceable, save, save_with};

pub(crate) fn estimate(arguments: &Estimate, output: &mut Output) -> Result<()> {
    check_replaceable(&arguments.output, &[Kind::Probabilities])?;
    let estimated = cli::show_progress("estimating", || smooth(arguments))?;
    note_fallbacks(&arguments.model, estimated.model().fallback_orders());
    save(&Model::Probabilities(estimated), &arguments.output, output)
}

fn smooth(arguments: &Estimate) -> Result<Probabilities> {
    let pruning = read_pruning(&arguments.pruning, &cli::Text::default())?;
    let mut counts = load_counts(&arguments.model)?;
    if arguments.documents {
        counts = counts.with_documents_as_sentences();
    }
    counts
        .estimate(&pruning)
        .with_context(|| cli::name(&arguments.model))
}

pub(crate) fn build(arguments: &Build, output: &mut Output) -> Result<()> {
    let path = &arguments.output;
    if arguments.arpa {
        check_arpa_replaceable(path)?;
    } else {
        check_replaceable(path, &[Kind::Probabilities])?;
    }

    // The builder would find this only as it reads, and the message would then blame a file.
    if let Some(k) = arguments.k {
        let most = MAX_ORDER - 1;
        ensure!(
            (1..=most).contains(&k),
            "expected -k from 1 to {most}, found {k}"
        );
    }

    let built = cli::show_progress("counting", || count(arguments))?;
    let first_file = &arguments.files[0];
    note_fallbacks(first_file, built.fallback_orders());
    if arguments.counts && arguments.split.is_none() {
        cli::note(first_file, [format!("took the split {}", built.split())]);
    }

    if arguments.arpa {
        save_with(path, output, |file| built.write_arpa(file))
    } else if arguments.compact {
        save_with(path, output, |file| built.write_compact(file))
    } else {
        let estimated = cli::show_progress("estimating", || built.into_probabilities())?;
        save(&Model::Probabilities(estimated), path, output)
    }
}

fn count(arguments: &Build) -> Result<Built> {
    let text = &arguments.corpus.text;
    let options = BuildOptions::new()
        .k(arguments.k)
        .split(arguments.split)
        .pruning(read_pruning(&arguments.pruning, text)?)
        .memory(arguments.budget.bytes())
        .temporary_folder(arguments.temp.clone());
    let mut builder = Builder::new(options);
    for path in &arguments.files {
        if arguments.counts {
            text.read(path, |input| Ok(builder.read_counts(input)?))?;
        } else {
            let corpus = arguments.corpus.options();
            let skipped = text.read(path, |input| Ok(builder.read_text(input, &corpus)?))?;
            cli::note(path, skipped);
        }
    }
    Ok(builder.finish()?)
}

pub(crate) fn compact(arguments: &Compact, output: &mut Output) -> Result<()> {
    check_replaceable(&arguments.output, &[Kind::Probabilities])?;
    let compact = cli::show_progress("compacting", || -> Result<_> {
        Ok(load_probabilities(&arguments.model)?.to_compact()?)
    })?;
    // What was read in place has to be what the file had when it was checked.
    cli::in_use::release()?;
    save(&Model::Probabilities(compact), &arguments.output, output)
}

fn read_pruning(arguments: &arguments::Pruning, text: &cli::Text) -> Result<Pruning> {
    let pruning = Pruning::new().thresholds(&arguments.prune)?;
    match &arguments.vocabulary {
        Some(path) => text.read(path, |input| Ok(pruning.vocabulary(input)?)),
        None => Ok(pruning),
    }
}

fn note_fallbacks(path: &Path, orders: impl Iterator<Item = usize>) {
    let orders: Vec<String> = orders.map(|order| order.to_string()).collect();
    if !orders.is_empty() {
        let orders = orders.join(", ");
        let note = format!(
            "too few counts to estimate the discounts of order {orders}: took 0.5, 1 and 1.5"
        );
        cli::note(path, [note]);
    }
}
