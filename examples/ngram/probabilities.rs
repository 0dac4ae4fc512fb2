//! The commands that ask a language model one question.

use std::io::Write;

use anyhow::{Result, bail};
use kgram_model::State;
use nextup_io::Escaped;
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
    let mut predictions = model
        .predict(&state, &split.split(&arguments.prefix).concat())
        .peekable();
    if predictions.peek().is_none() {
        bail!(NoAnswer(format!(
            "no word begins with `{}`",
            arguments.prefix
        )));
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
    for (count, len) in model.ngram_counts().zip(1..) {
        writeln!(output, "{len}-grams\t{count}")?;
    }
    for order in model.fallback_orders() {
        writeln!(output, "fallback discounts\t{order}")?;
    }
    Ok(())
}
