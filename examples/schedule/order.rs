//! A schedule or a blend, behind the questions that both answer.

use anyhow::{Context, Result, bail};
use min_append_sequence::{Blend, Error, Pick, Schedule, Source, Tie};
use nextup_io::sources::Table;

use crate::arguments::Rule;
use crate::cli;

pub(crate) enum Order {
    Schedule(Schedule),
    Blend(Blend),
}

fn sources(table: &Table) -> impl Iterator<Item = Source> {
    table.sources().iter().map(|row| {
        Source::new(row.weight).with_count(row.count).with_standing(row.standing).with_cap(row.cap)
    })
}

pub(crate) fn blend(table: &Table) -> Result<Blend> {
    if let Some(row) = table.sources().iter().find(|row| row.standing != row.count) {
        bail!(
            "expected no standing in a blend, found one for `{:.60}`; resume a blend by its position",
            row.name
        );
    }
    let mut blend = Blend::new(sources(table)).context("at position 1")?;
    for (position, weights) in table.changes() {
        if let Some(end) = blend.total_picks().filter(|&end| end < position) {
            cli::tell(format_args!(
                "warning: the blend ends after {end} picks, so the weights from {} on never take over",
                position + 1
            ));
            break;
        }
        blend
            .set_weights_from(position, weights)
            .with_context(|| format!("at position {}", position + 1))?;
    }
    Ok(blend)
}

impl Order {
    pub(crate) fn new(table: &Table, rule: Rule) -> Result<Self> {
        Ok(match rule {
            Rule::Divisor(method) => Self::Schedule(Schedule::new(sources(table), method)?),
            Rule::Even => Self::Blend(blend(table)?),
        })
    }

    pub(crate) fn total_picks(&self) -> Option<u128> {
        match self {
            Self::Schedule(schedule) => schedule.total_picks(),
            Self::Blend(blend) => blend.total_picks().map(u128::from),
        }
    }

    pub(crate) fn get_many(&self, positions: &[u64]) -> Result<Vec<Option<Pick>>, Error> {
        match self {
            Self::Schedule(schedule) => schedule.get_many(positions),
            Self::Blend(blend) => positions.iter().map(|&position| blend.get(position)).collect(),
        }
    }

    pub(crate) fn picks(&self, from: u64) -> Result<Box<dyn Iterator<Item = Pick> + '_>, Error> {
        Ok(match self {
            Self::Schedule(schedule) => Box::new(schedule.picks(from)),
            Self::Blend(blend) => Box::new(blend.picks(from)?),
        })
    }

    pub(crate) fn counts_after(&self, picks: u64) -> Result<Option<Vec<u64>>, Error> {
        match self {
            Self::Schedule(schedule) => schedule.counts_after(picks),
            Self::Blend(blend) => blend.counts_after(picks),
        }
    }

    pub(crate) fn tie_after(&self, picks: u64) -> Result<Option<Tie>, Error> {
        match self {
            Self::Schedule(schedule) => schedule.tie_after(picks),
            Self::Blend(_) => Ok(None),
        }
    }

    pub(crate) fn position_of(&self, source: usize, turn: u64) -> Result<Option<u64>, Error> {
        match self {
            Self::Schedule(schedule) => schedule.position_of(source, turn),
            Self::Blend(blend) => blend.position_of(source, turn),
        }
    }
}
