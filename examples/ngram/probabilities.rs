//! The commands that ask a language model one question.

use std::io::Write;

use anyhow::{Result, bail};
use kgram_model::State;
use kgram_model::lm::KenlmModel;
use nextup_io::Escaped;
use nextup_io::corpus::Split;
use nextup_io::models::Probabilities;

use crate::arguments::Predict;
use crate::cli::{NoAnswer, Output};

pub(crate) fn predict(
    probabilities: &Probabilities,
    arguments: &Predict,
    output: &mut Output,
) -> Result<()> {
    let model = probabilities.model();
    let split = probabilities.split();

    let mut state = if arguments.start {
        model.start()
    } else {
        State::default()
    };
    for word in split.split(&arguments.context) {
        model.advance(&mut state, &word);
    }

    // The split spells the letters as it spelt the model's words, but it may also part them.
    let letters = split.split(&arguments.prefix).concat();
    let mut predictions = model.predict(&state, &letters).peekable();
    if predictions.peek().is_none() {
        let reason = format!("no word begins with `{}`", arguments.prefix);
        bail!(NoAnswer(reason));
    }

    for (word, log10_probability) in predictions.take(arguments.most) {
        writeln!(output, "{}\t{log10_probability:.6}", Escaped(word))?;
    }
    Ok(())
}

pub(crate) fn info(probabilities: &Probabilities, output: &mut Output) -> Result<()> {
    let model = probabilities.model();
    writeln!(output, "order\t{}", model.order())?;
    writeln!(output, "split\t{}", probabilities.split())?;
    writeln!(output, "distinct words\t{}", model.words().len())?;
    for (order, count) in (1..).zip(model.ngram_counts()) {
        writeln!(output, "{order}-grams\t{count}")?;
    }
    if model.is_compact() {
        writeln!(output, "form\tcompact")?;
    }
    for order in model.fallback_orders() {
        writeln!(output, "fallback discounts\t{order}")?;
    }
    Ok(())
}

pub(crate) fn kenlm_info(model: &KenlmModel, split: Split, output: &mut Output) -> Result<()> {
    writeln!(output, "order\t{}", model.order())?;
    writeln!(output, "split\t{split}")?;
    for (order, count) in (1..).zip(model.ngram_counts()) {
        writeln!(output, "{order}-grams\t{count}")?;
    }
    writeln!(output, "form\tKenLM probing")?;
    Ok(())
}
