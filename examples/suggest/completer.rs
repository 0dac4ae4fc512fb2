//! A ranker, tied to its dictionary file and its learned file.

use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use nextup_io::dictionary::{self, Format};
use nextup_io::learned::{self, Contents, Update};
use prefix_ranker::{Completions, Entry, Learned, Ranker, Typos};

use crate::{Options, cli};

pub(crate) struct Completer {
    pub(crate) ranker: Ranker,
    format: Format,
    learned: Option<PathBuf>,
}

impl Completer {
    pub(crate) fn open(path: &Path, options: &Options) -> Result<Self> {
        let reading =
            dictionary::Options::new().format(options.format).decimal_mark(options.decimal);
        let builder = if options.exact { Ranker::builder() } else { Ranker::builder().fold() };
        let mut this = options.text.read(path, |input| {
            let dictionary = dictionary::read(input, &reading)?;
            cli::warn(path, dictionary.warnings());
            let entries = dictionary
                .entries()
                .map(|row| Entry::new(row.text).with_key(row.key).with_weight(row.weight));
            Ok(Self {
                ranker: builder.build(entries)?,
                format: dictionary.format(),
                learned: options.learned.clone(),
            })
        })?;
        if let Some(path) = &options.learned {
            ensure!(!cli::is_standard_stream(path), "expected --learned to name a file, found `-`");
            this.lay_over(&mut learned::load(path).map_err(|error| in_file(path, error))?)?;
        }
        Ok(this)
    }

    /// Rime's keys have no spaces, but people type `ni hao`.
    pub(crate) fn as_key(&self, typed: &str) -> String {
        if self.format == Format::Rime { typed.replace(' ', "") } else { typed.to_owned() }
    }

    pub(crate) fn completions(&self, typed: &str, typos: Typos) -> Completions<'_> {
        self.ranker.completions_with_typos(&self.as_key(typed), typos)
    }

    /// Applies `change` to what the learned file holds by now, and has the result on disk before it
    /// returns.
    pub(crate) fn learn<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Some(path) = self.learned.clone() else { return change(self) };
        let mut update = Update::begin(&path).map_err(|error| in_file(&path, error))?;
        self.lay_over(&mut update.contents)?;
        let result = change(self)?;
        let (contents, learned) = (&mut update.contents, self.ranker.learned());
        (contents.uses, contents.added, contents.hidden) =
            (learned.uses, learned.added, learned.hidden);
        update.commit().with_context(|| cli::name(&path))?;
        Ok(result)
    }

    fn lay_over(&mut self, contents: &mut Contents) -> Result<()> {
        let mut learned = Learned::default();
        (learned.uses, learned.added) = (take(&mut contents.uses), take(&mut contents.added));
        learned.hidden = take(&mut contents.hidden);
        Ok(self.ranker.set_learned(&learned)?)
    }
}

/// No option applies to the learned file, so its errors are made plain text and get no hint.
fn in_file(path: &Path, error: nextup_io::Error) -> anyhow::Error {
    anyhow!("{}: {error}", cli::name(path))
}
