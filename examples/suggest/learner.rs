//! A completer, tied to the options for learning.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Result, anyhow, ensure};
use nextup_io::{Completer, learned};
use prefix_ranker::{EntryId, Ranker};

use crate::arguments::{Learning, Reading};
use crate::{cli, dictionary};

/// A completer whose changes are saved in the learned file, if one was named.
pub(crate) struct Learner<'a> {
    pub(crate) completer: Completer,
    learning: &'a Learning,
}

impl<'a> Learner<'a> {
    /// Opens the dictionary at `path`, and gives it what was learned before.
    pub(crate) fn open(path: &Path, reading: &Reading, learning: &'a Learning) -> Result<Self> {
        let mut builder = Ranker::builder();
        if let Some(half_life) = learning.half_life {
            builder = builder.half_life(half_life);
        }
        let mut completer = dictionary::open(path, reading, builder)?;

        if let Some(file) = &learning.learned {
            ensure!(
                !cli::is_standard_stream(file),
                "expected --learned to name a file, found `-`"
            );
            let contents = learned::load(file).map_err(|error| in_learned_file(file, error))?;
            completer.ranker_mut().set_learned(contents.learned())?;
        }
        Ok(Self {
            completer,
            learning,
        })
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

    /// Returns the time to record a use at, in seconds since 1970, if the options call for one.
    pub(crate) fn time(&self) -> Option<u64> {
        let do_uses_fade = self.learning.half_life.is_some();
        self.learning.now.or_else(|| do_uses_fade.then(read_clock))
    }
}

fn read_clock() -> u64 {
    let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH);
    since_1970.unwrap_or_default().as_secs()
}

/// Records a use of an entry, at `time` if there is one. Returns `false` if the entry is gone.
pub(crate) fn record_use(completer: &mut Completer, id: EntryId, mut time: Option<u64>) -> bool {
    // Among uses that have times, one that has none would count as being as old as they are.
    if time.is_none() && !completer.ranker().learned().faded.is_empty() {
        time = Some(read_clock());
    }
    let uses = match time {
        Some(time) => completer.ranker_mut().record_use_at(id, time),
        None => completer.ranker_mut().record_use(id),
    };
    uses.is_some()
}

/// Puts the learned file's name before an error, and keeps only its message. The error itself would
/// be given a hint such as `--encoding`, but those options apply to the dictionary alone.
fn in_learned_file(path: &Path, error: nextup_io::Error) -> anyhow::Error {
    anyhow!("{}: {error}", cli::name(path))
}
