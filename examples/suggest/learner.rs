//! A completer, tied to the options for learning.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use nextup_io::{Completer, learned};
use prefix_ranker::{EntryId, Ranker};

use crate::arguments::Learning;
use crate::cli;
use crate::cli::dictionary::{self, Reading, in_learned_file};

/// A completer whose changes are saved in the learned file, if one was named.
pub(crate) struct Learner<'a> {
    pub(crate) completer: Completer,
    learning: &'a Learning,
}

impl<'a> Learner<'a> {
    /// Opens the dictionary at `path`. It has learned nothing until [`Self::restored`] or
    /// [`Self::learn`] reads the file.
    pub(crate) fn open(path: &Path, reading: &Reading, learning: &'a Learning) -> Result<Self> {
        let mut builder = Ranker::builder();
        if let Some(half_life) = learning.half_life {
            builder = builder.half_life(half_life);
        }
        let completer = dictionary::open(path, reading, builder)?;
        Ok(Self {
            completer,
            learning,
        })
    }

    /// Gives it what was learned before.
    pub(crate) fn restored(mut self) -> Result<Self> {
        if let Some(file) = &self.learning.learned {
            let restored = learned::restore(file, self.completer.ranker_mut());
            restored.map_err(|error| in_learned_file(file, error))?;
        }
        Ok(self)
    }

    /// Catches up with what other processes have learned, applies `change`, and has the result on
    /// disk before it returns. Without a learned file, the change lasts only as long as the
    /// process.
    pub(crate) fn learn<T>(
        &mut self,
        change: impl FnOnce(&mut Completer) -> Result<T>,
    ) -> Result<T> {
        let Some(file) = &self.learning.learned else {
            return change(&mut self.completer);
        };
        // The wait for the file's lock may be long, and nothing may be learned from a changed index.
        let checked_change = |completer: &mut Completer| {
            let result = change(completer)?;
            cli::in_use::check()?;
            Ok::<T, anyhow::Error>(result)
        };
        let error = match learned::update(file, &mut self.completer, checked_change) {
            Ok(result) => return Ok(result),
            Err(error) => error,
        };

        // An error of `nextup-io` is put down to the file. Any other comes from `change`.
        match error.downcast::<nextup_io::Error>() {
            Ok(error) => Err(in_learned_file(file, error)),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn clock(&self) -> Clock {
        let now = self.learning.now.unwrap_or_else(|| {
            let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH);
            since_1970.unwrap_or_default().as_secs()
        });
        let dates_picks = self.learning.now.is_some() || self.learning.half_life.is_some();
        Clock { now, dates_picks }
    }
}

/// The time at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// In seconds since 1970.
    pub(crate) now: u64,
    /// Whether the options call for a pick to have a time.
    dates_picks: bool,
}

impl Clock {
    /// Records a use of an entry that was picked. Returns `false` if the entry is gone.
    pub(crate) fn record_pick(self, ranker: &mut Ranker, id: EntryId) -> bool {
        // Among uses that have times, one that has none would count as being as old as they are.
        let uses = if self.dates_picks || ranker.latest_time().is_some() {
            ranker.record_use_at(id, self.now)
        } else {
            ranker.record_use(id)
        };
        uses.is_some()
    }
}
