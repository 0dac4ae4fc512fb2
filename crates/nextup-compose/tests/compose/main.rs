//! Tests the composer through its public interface, mostly against the exhaustive search in `plain`.

mod composition;
mod learning;
mod plain;
mod random;
mod readings;

use kgram_model::{LanguageModel, WordModel};
use nextup_compose::{Composer, Composition, Options, Reading};
use prefix_ranker::{Entry, Ranker};

fn split_at_spaces(text: &str, take: &mut dyn FnMut(&str)) {
    text.split_whitespace().for_each(take);
}

fn model_of(sentences: &[impl AsRef<str>]) -> LanguageModel {
    let words = sentences.iter().map(|line| line.as_ref().split(' '));
    LanguageModel::estimate(&WordModel::train(2, words).unwrap(), 0).unwrap()
}

/// Takes entries as `text:code:weight`, with `|` between them.
fn composer_of(entries: &str, sentences: &[&str], options: Options) -> Composer {
    let entries = entries.split('|').map(|entry| {
        let fields: Vec<&str> = entry.split(':').collect();
        let code = fields.get(1).unwrap_or(&fields[0]);
        let weight = fields.get(2).map_or(0, |weight| weight.parse().unwrap());
        Entry::new(fields[0]).with_code(*code).with_weight(weight)
    });
    let ranker = Ranker::builder().fold_loosely().build(entries).unwrap();
    Composer::new(ranker, model_of(sentences), split_at_spaces, options)
}

fn best(composer: &Composer, typed: &str) -> String {
    composer.convert(typed, 1)[0].text().to_owned()
}

/// This fails by not compiling.
#[test]
fn types_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync + Clone + std::fmt::Debug>() {}
    is_shareable::<Composer<String>>();
    is_shareable::<Composition<std::sync::Arc<Composer>>>();
    is_shareable::<Reading>();
}
