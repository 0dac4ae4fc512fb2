//! The commands that ask who has which turn.

use std::io::Write;

use anyhow::{Context, Result, bail};
use nextup_io::{Escaped, Order, sources};

use crate::cli::{self, NoAnswer, Output};

pub(crate) struct Questions<'a> {
    pub(crate) sources: &'a [sources::Source],
    pub(crate) order: Order,
}

impl Questions<'_> {
    pub(crate) fn at(&self, positions: &[u64], output: &mut Output) -> Result<()> {
        let picks: Option<Vec<_>> = self.order.get_many(positions)?.into_iter().collect();
        for pick in picks.ok_or_else(|| self.past_the_end())? {
            writeln!(output, "{}\t{}", self.name(pick.source), pick.turn + 1)?;
        }
        Ok(())
    }

    pub(crate) fn list(
        &self,
        from: u64,
        take: usize,
        step: usize,
        output: &mut Output,
    ) -> Result<()> {
        // An overflow has to be reported before anything is printed.
        let wanted = u128::from(from) + take.saturating_sub(1) as u128 * step as u128;
        let end = self
            .order
            .total_picks()
            .unwrap_or(u128::MAX)
            .min(u64::MAX.into());
        self.order
            .get_many(&[wanted.min(end.saturating_sub(1)) as u64])?;

        let picks = self.order.picks(from)?.step_by(step).take(take);
        for pick in picks.take_while(|pick| pick.position < u64::MAX) {
            let position = pick.position + 1;
            let turn = pick.turn + 1;
            writeln!(output, "{position}\t{}\t{turn}", self.name(pick.source))?;
        }
        Ok(())
    }

    pub(crate) fn counts(&self, picks: u64, output: &mut Output) -> Result<()> {
        let counts = self
            .order
            .counts_after(picks)?
            .ok_or_else(|| self.past_the_end())?;
        if let Some(tie) = self.order.tie_after(picks)? {
            let winners = self.some_names(&tie.winners);
            let losers = self.some_names(&tie.losers);
            cli::tell(format_args!(
                "note: a tie was decided by the table's order: {winners} got a turn, and {losers} went without"
            ));
        }
        for (source, count) in counts.into_iter().enumerate() {
            writeln!(output, "{}\t{count}", self.name(source))?;
        }
        Ok(())
    }

    pub(crate) fn when(&self, name: &str, turn: u64, output: &mut Output) -> Result<()> {
        let Some(source) = self.sources.iter().position(|source| source.name == name) else {
            let known: Vec<usize> = (0..self.sources.len()).collect();
            bail!(
                "expected a name from the table ({}), found `{name}`",
                self.some_names(&known)
            );
        };
        let never = || {
            NoAnswer(format!(
                "turn {} of `{name}` is never picked: it is within its count, past its cap, or its weight is 0",
                turn + 1
            ))
        };
        let position = self.order.position_of(source, turn)?.ok_or_else(never)?;
        let position = position
            .checked_add(1)
            .context("the position of that turn overflows 64 bits")?;
        Ok(writeln!(output, "{position}")?)
    }

    fn name(&self, source: usize) -> Escaped<'_> {
        Escaped(&self.sources[source].name)
    }

    fn some_names(&self, sources: &[usize]) -> String {
        let (shown, others) = sources.split_at(sources.len().min(10));
        let shown: Vec<&str> = shown
            .iter()
            .map(|&source| &self.sources[source].name[..])
            .collect();
        shown.join(", ")
            + &if others.is_empty() {
                String::new()
            } else {
                format!(" and {} more", others.len())
            }
    }

    fn past_the_end(&self) -> NoAnswer {
        let picks = self.order.total_picks().unwrap_or_default();
        NoAnswer(format!("the schedule ends after {picks} picks"))
    }
}
