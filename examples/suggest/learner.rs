//! A completer, tied to the options for learning.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Result, anyhow, ensure};
use nextup_io::{Completer, learned};
use prefix_ranker::{EntryId, Ranker};

use crate::arguments::{Learning, Reading};
use crate::{cli, dictionary};

pub(crate) struct Learner<'a> {
    pub(crate) completer: Completer,
    learning: &'a Learning,
}

impl<'a> Learner<'a> {
    pub(crate) fn open(path: &Path, reading: &Reading, learning: &'a Learning) -> Result<Self> {
        let mut builder = Ranker::builder();
        if let Some(half_life) = learning.half_life {
            builder = builder.half_life(half_life);
        }
        let mut completer = dictionary::open(path, reading, builder)?;
        if let Some(path) = &learning.learned {
            ensure!(
                !cli::is_standard_stream(path),
                "expected --learned to name a file, found `-`"
            );
            let contents = learned::load(path).map_err(|error| in_file(path, error))?;
            completer.ranker_mut().set_learned(contents.learned())?;
        }
        Ok(Self {
            completer,
            learning,
        })
    }

    /// Applies `change` to what the learned file holds by now, and has the result on disk before it
    /// returns.
    pub(crate) fn learn<T>(
        &mut self,
        change: impl FnOnce(&mut Completer) -> Result<T>,
    ) -> Result<T> {
        let Some(path) = &self.learning.learned else {
            return change(&mut self.completer);
        };
        learned::update(path, &mut self.completer, change).map_err(|error| match error.downcast() {
            Ok(of_the_file) => in_file(path, of_the_file),
            Err(other) => other,
        })
    }

    /// Returns the time to record a use at, if uses fade.
    pub(crate) fn time(&self) -> Option<u64> {
        let clock = || {
            SystemTime::now()
                .duration_since(UNIX_EPOCH)
                .unwrap_or_default()
                .as_secs()
        };
        self.learning
            .half_life
            .map(|_| self.learning.now.unwrap_or_else(clock))
    }
}

/// Returns `None` if the entry is gone.
pub(crate) fn record_use(completer: &mut Completer, id: EntryId, time: Option<u64>) -> Option<u64> {
    match time {
        Some(time) => completer.ranker_mut().record_use_at(id, time),
        None => completer.ranker_mut().record_use(id),
    }
}

/// No option applies to the learned file, so its errors are made plain text and get no hint.
fn in_file(path: &Path, error: nextup_io::Error) -> anyhow::Error {
    anyhow!("{}: {error}", cli::name(path))
}
