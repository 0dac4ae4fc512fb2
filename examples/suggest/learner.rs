//! A ranker, tied to its learned file.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, anyhow, ensure};
use nextup_io::learned::{self, Update};
use prefix_ranker::{Builder, EntryId, Ranker};

use crate::arguments::{Learning, Reading};
use crate::{cli, dictionary};

pub(crate) struct Completer<'a> {
    pub(crate) ranker: Ranker,
    learning: &'a Learning,
}

impl<'a> Completer<'a> {
    pub(crate) fn open(path: &Path, reading: &Reading, learning: &'a Learning) -> Result<Self> {
        let builder = learning.half_life.into_iter().fold(Ranker::builder(), Builder::half_life);
        let mut ranker = dictionary::open(path, reading, builder)?;
        if let Some(path) = &learning.learned {
            ensure!(!cli::is_standard_stream(path), "expected --learned to name a file, found `-`");
            ranker.set_learned(
                learned::load(path).map_err(|error| in_file(path, error))?.learned(),
            )?;
        }
        Ok(Self { ranker, learning })
    }

    /// Rime's keys have no spaces, but people type `ni hao`.
    pub(crate) fn as_key(&self, typed: &str) -> String {
        let is_rime = dictionary::setting(&self.ranker, "format") == Some("rime");
        if is_rime { typed.replace(' ', "") } else { typed.to_owned() }
    }

    /// Returns `None` if the entry is gone.
    pub(crate) fn record_use(&mut self, id: EntryId) -> Option<u64> {
        let clock = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        match self.learning.half_life {
            Some(_) => self.ranker.record_use_at(id, self.learning.now.unwrap_or_else(clock)),
            None => self.ranker.record_use(id),
        }
    }

    /// Applies `change` to what the learned file holds by now, and has the result on disk before it
    /// returns.
    pub(crate) fn learn<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Some(path) = &self.learning.learned else { return change(self) };
        let mut update = Update::begin(path).map_err(|error| in_file(path, error))?;
        self.ranker.set_learned(update.contents.learned())?;
        let result = change(self)?;
        update.contents.set_learned(self.ranker.learned());
        update.commit().with_context(|| cli::name(path))?;
        Ok(result)
    }
}

/// No option applies to the learned file, so its errors are made plain text and get no hint.
fn in_file(path: &Path, error: nextup_io::Error) -> anyhow::Error {
    anyhow!("{}: {error}", cli::name(path))
}
