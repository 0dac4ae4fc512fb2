//! A table of sources as a schedule or a blend.

use min_append_sequence::{Blend, BlendBuilder, Method, Pick, Schedule, Source, Tie};

use crate::error::{Error, Warning, quote};
use crate::sources::Table;

type Answer<T> = Result<T, min_append_sequence::Error>;

impl Table {
    /// Returns its sources as a schedule.
    ///
    /// # Errors
    ///
    /// If it has stages or epochs, or no source could be picked.
    pub fn schedule(&self, method: Method) -> Result<Schedule, Error> {
        self.refuse_epochs()?;
        if self.has_stages() {
            let expected = format!("no column `from` with the method {method}");
            return Err(Error::unsuitable(
                expected,
                "one, which means a blend, the method even",
            ));
        }
        Ok(Schedule::new(self.library_sources(), method)?)
    }

    /// Returns its sources as a blend, and tells of stages that come after every cap is reached.
    ///
    /// # Errors
    ///
    /// If a source has a standing or epochs, a stage has no weight above 0, or the blend would pass a limit.
    pub fn blend(&self) -> Result<(Blend, Option<Warning>), Error> {
        self.refuse_epochs()?;
        let caps: Vec<_> = self.sources().iter().map(|row| row.cap).collect();
        self.blend_with(&caps, Ok)
    }

    /// Epochs mean nothing without the sizes of the sources.
    fn refuse_epochs(&self) -> Result<(), Error> {
        match self.sources().iter().find(|row| row.epochs().is_some()) {
            None => Ok(()),
            Some(row) => Err(Error::unsuitable(
                "no epochs where the sources are not opened",
                format_args!(
                    "some for {}; `mix` and `plan` take them, or give a `cap`",
                    quote(&row.name)
                ),
            )),
        }
    }

    /// As [`Self::blend`], with other caps, and with what `reweigh` makes of each stage's weights.
    pub(crate) fn blend_with(
        &self,
        caps: &[Option<u64>],
        reweigh: impl Fn(Vec<u64>) -> Answer<Vec<u64>>,
    ) -> Result<(Blend, Option<Warning>), Error> {
        if let Some(row) = self.sources().iter().find(|row| row.standing != row.count) {
            let found = format!(
                "one for {}; resume a blend by its position",
                quote(&row.name)
            );
            return Err(Error::unsuitable("no standing in a blend", found));
        }
        let at = |position: u64, error: min_append_sequence::Error| {
            let expected = format!("a blend at position {}", position + 1);
            Error::unsuitable(expected, format_args!("a fault: {error}"))
        };
        let first_weights = self.sources().iter().map(|row| row.weight).collect();
        let first_weights = reweigh(first_weights).map_err(|error| at(0, error))?;
        let sources = self.library_sources().zip(first_weights).zip(caps);
        let sources =
            sources.map(|((source, weight), &cap)| source.with_weight(weight).with_cap(cap));
        let mut builder = BlendBuilder::new(sources).map_err(|error| at(0, error))?;
        let mut latest_change = 0;
        let mut warning = None;
        for (position, weights) in self.changes() {
            let weights = reweigh(weights).map_err(|error| at(position, error))?;
            match builder.set_weights_from(position, weights) {
                Ok(()) => latest_change = position,
                Err(min_append_sequence::Error::EndsBefore { picks, .. }) => {
                    warning = Some(self.warning_of_end(picks, position));
                    break;
                }
                Err(error) => return Err(at(position, error)),
            }
        }
        let blend = builder.build().map_err(|error| at(latest_change, error))?;
        Ok((blend, warning))
    }

    /// Tells that the change at `position` comes after the blend's last pick.
    fn warning_of_end(&self, picks: u64, position: u64) -> Warning {
        let message = format!(
            "the blend ends after {picks} picks, so the weights from {} on never take over",
            position + 1
        );
        Warning::new(self.line_of_change(position), message)
    }

    fn library_sources(&self) -> impl Iterator<Item = Source> {
        self.sources().iter().map(|row| {
            let source = Source::new(row.weight).with_count(row.count);
            source.with_standing(row.standing).with_cap(row.cap)
        })
    }
}

/// A schedule or a blend, behind the questions that both answer. Each method is theirs, and so are
/// its errors.
#[derive(Clone, Debug)]
pub enum Order {
    /// The least served goes next.
    Schedule(Schedule),
    /// Each source stays close to its share at every step.
    Blend(Blend),
}

impl Order {
    /// Returns what a table means by itself: a blend if it has stages, and else a schedule by the
    /// default method.
    ///
    /// # Errors
    ///
    /// As [`Table::blend`] and [`Table::schedule`].
    pub fn of(table: &Table) -> Result<(Self, Option<Warning>), Error> {
        if !table.has_stages() {
            return Ok((Self::Schedule(table.schedule(Method::default())?), None));
        }
        let (blend, warning) = table.blend()?;
        Ok((Self::Blend(blend), warning))
    }

    /// Returns the number of picks, if they end.
    pub fn total_picks(&self) -> Option<u128> {
        match self {
            Self::Schedule(schedule) => schedule.total_picks(),
            Self::Blend(blend) => blend.total_picks().map(u128::from),
        }
    }

    /// Returns the pick at each position.
    pub fn get_many(&self, positions: &[u64]) -> Answer<Vec<Option<Pick>>> {
        match self {
            Self::Schedule(schedule) => schedule.get_many(positions),
            Self::Blend(blend) => positions
                .iter()
                .map(|&position| blend.get(position))
                .collect(),
        }
    }

    /// Returns the picks from a position on.
    pub fn picks(&self, from: u64) -> Answer<Box<dyn Iterator<Item = Pick> + '_>> {
        Ok(match self {
            Self::Schedule(schedule) => Box::new(schedule.picks(from)),
            Self::Blend(blend) => Box::new(blend.picks(from)?),
        })
    }

    /// Returns each source's count after so many picks.
    pub fn counts_after(&self, picks: u64) -> Answer<Option<Vec<u64>>> {
        match self {
            Self::Schedule(schedule) => schedule.counts_after(picks),
            Self::Blend(blend) => blend.counts_after(picks),
        }
    }

    /// Returns the tie that the last of so many picks decided. A blend has none.
    pub fn tie_after(&self, picks: u64) -> Answer<Option<Tie>> {
        match self {
            Self::Schedule(schedule) => schedule.tie_after(picks),
            Self::Blend(_) => Ok(None),
        }
    }

    /// Returns the position at which a source takes a turn.
    pub fn position_of(&self, source: usize, turn: u64) -> Answer<Option<u64>> {
        match self {
            Self::Schedule(schedule) => schedule.position_of(source, turn),
            Self::Blend(blend) => blend.position_of(source, turn),
        }
    }
}
