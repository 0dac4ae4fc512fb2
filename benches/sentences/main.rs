//! Whole sentences: how many come out right, and how fast, against libime.

#[path = "../harness/mod.rs"]
mod harness;
mod libime;
mod pinyin;
mod typos;

use harness::Suite;
use nextup_compose::{Composer, Options};
use nextup_io::corpus::{self, Split};
use nextup_io::models::{Probabilities, Pruning, Trainer};
use nextup_io::{Completer, Matching, dictionary, sentences};
use prefix_ranker::Ranker;

fn main() {
    let mut suite = Suite::new("sentences");
    pinyin::run(&mut suite);
    typos::run(&mut suite);
    suite.finish();
}

/// Some keys, and the words that were meant, with spaces between them.
#[derive(Clone)]
struct Example {
    typed: String,
    meant: String,
}

impl Example {
    fn is_read_as(&self, text: &str) -> bool {
        text.replace(' ', "") == self.meant.replace(' ', "")
    }

    fn is_right(&self, composer: &Composer) -> bool {
        self.is_read_as(composer.convert(&self.typed, 1)[0].text())
    }
}

/// Returns a model of order 3, for which each line is a sentence.
fn model_of(text: &str) -> Probabilities {
    let mut trainer = Trainer::new(2, Split::Whitespace).unwrap();
    trainer
        .read(text.as_bytes(), &corpus::Options::new())
        .unwrap();
    trainer.finish().unwrap().estimate(&Pruning::new()).unwrap()
}

/// Returns a composer that has taken its pass over the entries.
fn composer_of(dictionary: &str, model: &Probabilities, options: Options) -> Composer {
    let reading = dictionary::Options::new();
    let read = Completer::read(
        dictionary.as_bytes(),
        &reading,
        Matching::Loose,
        Ranker::builder(),
    );
    let composer = sentences::composer(read.unwrap().0, model, options).unwrap();
    composer.convert("a", 1);
    composer
}

fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole as f64)
}
