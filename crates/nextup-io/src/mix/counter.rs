//! Counts the shards of sources, or takes their counts from the index.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::data_set::DataSet;
use super::held::HeldShard;
use super::index::{CountedShard, Index, Subject};
use super::listing::{Shard, list};
use super::measure::{Count, Measure};
use super::options::{Options, Size};
use crate::error::{Error, quote};
use crate::line_index::visit_filled_lines;
use crate::store::atomic::check_writable;
use crate::text::decode::unpack;
use crate::watch::Watch;

pub(super) struct Counter<'a> {
    folder: &'a Path,
    options: &'a Options,
    index: Index,
    /// Whether the index has something that its file lacks.
    has_news: bool,
}

impl<'a> Counter<'a> {
    /// Lends `work` a counter, and then writes the index if anything was counted. It does so after a
    /// fault too, so that the sources before it need not be counted again once it is mended.
    pub(super) fn run<T>(
        folder: &'a Path,
        options: &'a Options,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut counter = Self::new(folder, options)?;
        let outcome = work(&mut counter);
        let saved = counter.save();
        let result = outcome?;
        saved?;
        Ok(result)
    }

    fn new(folder: &'a Path, options: &'a Options) -> Result<Self, Error> {
        let mut index = Index::default();
        if let Some(path) = &options.index {
            index = Index::load(path).map_err(|error| Error::in_file(path, error))?;
            if !path.exists() {
                // Counting may take hours, and must not be in vain.
                check_writable(path).map_err(|error| Error::in_file(path, error))?;
            }
        }
        Ok(Self {
            folder,
            options,
            index,
            has_news: false,
        })
    }

    /// Returns the source of this name, which has a row and a size. If it `will_be_read`, and has to
    /// be counted, and is one file, and no index needs its checksum, the same pass opens it.
    pub(super) fn count(&mut self, name: &str, will_be_read: bool) -> Result<DataSet, Error> {
        let shards = list(self.folder, name, self.options.index.as_deref())?;
        let measure = Measure::of(&self.options.size);
        let subject = Subject {
            source: name.to_owned(),
            measure: measure.name(),
        };
        let in_source = |error| Error::in_file(&self.folder.join(name), error);
        let earlier = self.index.shards_of(&subject);
        check_same_shards(earlier, &shards).map_err(in_source)?;

        let mut known: Vec<Option<Count>> = vec![None; shards.len()];
        for (index, counted) in earlier.iter().enumerate() {
            known[index] =
                (counted.stamp == shards[index].stamp.to_text()).then_some(counted.count);
        }
        let mut held = None;
        if will_be_read && shards.len() == 1 && self.options.index.is_none() {
            let only = HeldShard::open(&shards[0], measure, None);
            let only = only.map_err(|error| Error::in_file(&shards[0].path, error))?;
            known[0] = Some(only.count);
            held = Some((0, only));
        }
        let counts = count_unknown(&shards, &known, measure)?;
        check_same_counts(earlier, &shards, &counts)?;

        let set = DataSet {
            shards,
            counts,
            held,
        };
        check_not_empty(&set, &self.options.size).map_err(in_source)?;
        self.remember(subject, &set);
        Ok(set)
    }

    fn remember(&mut self, subject: Subject, set: &DataSet) {
        let mut counted = Vec::new();
        for (shard, &count) in set.shards.iter().zip(&set.counts) {
            counted.push(CountedShard {
                name: name_of(shard),
                stamp: shard.stamp.to_text(),
                count,
            });
        }
        if self.index.shards_of(&subject) != counted {
            self.index.insert(subject, counted);
            self.has_news = true;
        }
    }

    fn save(&self) -> Result<(), Error> {
        match &self.options.index {
            Some(path) if self.has_news => self
                .index
                .save(path)
                .map_err(|error| Error::in_file(path, error)),
            _ => Ok(()),
        }
    }
}

fn name_of(shard: &Shard) -> String {
    String::from_utf8_lossy(&shard.name).into_owned()
}

/// Any change of a source's shards or counts changes its order, so a resumed run would silently
/// repeat some rows and miss others.
fn error_of_change(what: String) -> Error {
    let found =
        format!("that {what}, which changes the order; to go on all the same, remove the index");
    Error::unsuitable("the data that the index was made of", found)
}

/// `earlier` is empty for a source that the index lacks.
fn check_same_shards(earlier: &[CountedShard], shards: &[Shard]) -> Result<(), Error> {
    let old_names: Vec<String> = earlier.iter().map(|shard| shard.name.clone()).collect();
    let names: Vec<String> = shards.iter().map(name_of).collect();
    if old_names.is_empty() || old_names == names {
        return Ok(());
    }
    let same_count = old_names
        .iter()
        .zip(&names)
        .take_while(|(old, new)| old == new)
        .count();
    Err(error_of_change(
        match (old_names.get(same_count), names.get(same_count)) {
            (Some(old), _) if !names.contains(old) => format!("the shard {} is gone", quote(old)),
            (_, Some(new)) => format!("the shard {} is new", quote(new)),
            (_, None) => "the shards have changed".to_owned(),
        },
    ))
}

/// A shard that was only copied or touched has its old counts and checksum, and is no change.
fn check_same_counts(
    earlier: &[CountedShard],
    shards: &[Shard],
    counts: &[Count],
) -> Result<(), Error> {
    for ((old, shard), count) in earlier.iter().zip(shards).zip(counts) {
        if old.count != *count {
            let error = error_of_change("this shard has changed".into());
            return Err(Error::in_file(&shard.path, error));
        }
    }
    Ok(())
}

fn check_not_empty(set: &DataSet, size: &Size) -> Result<(), Error> {
    if set.rows() == 0 {
        return Err(Error::cut_off(1, "a line that is not blank"));
    }
    let total = set.size(size);
    if total == 0.0 || !total.is_finite() {
        return Err(Error::unsuitable(
            "rows whose sizes have a finite sum above 0",
            total,
        ));
    }
    Ok(())
}

/// Returns the count of each shard, and finds those that are not known on all cores.
fn count_unknown(
    shards: &[Shard],
    known: &[Option<Count>],
    measure: Measure,
) -> Result<Vec<Count>, Error> {
    let results: Vec<OnceLock<Result<Count, Error>>> =
        shards.iter().map(|_| OnceLock::new()).collect();
    let next_index = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next_index.fetch_add(1, Ordering::Relaxed);
            let Some(shard) = shards.get(index) else {
                return;
            };
            let result = results[index].get_or_init(|| match known[index] {
                Some(count) => Ok(count),
                None => {
                    count_shard(shard, measure).map_err(|error| Error::in_file(&shard.path, error))
                }
            });
            if result.is_err() {
                // The shards before it have been taken, so the first fault is still the one reported.
                next_index.store(shards.len(), Ordering::Relaxed);
            }
        }
    };

    let core_count = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let unknown_count = known.iter().filter(|count| count.is_none()).count();
    thread::scope(|scope| {
        for _ in 1..core_count.min(unknown_count) {
            // Where no thread can be started, this one does all.
            _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    results
        .into_iter()
        .map_while(OnceLock::into_inner)
        .collect()
}

fn count_shard(shard: &Shard, measure: Measure) -> Result<Count, Error> {
    let file = Watch::reopen(&shard.path, shard.stamp)?;
    let mut count = Count::default();
    let mut checksum = crc32fast::Hasher::new();
    visit_filled_lines(unpack(Box::new(file))?, |_, line| {
        count.add(measure.count(line)?);
        checksum.update(line.content);
        checksum.update(b"\n");
        Ok(())
    })?;
    count.checksum = checksum.finalize();
    Ok(count)
}
