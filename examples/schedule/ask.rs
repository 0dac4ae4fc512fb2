//! The commands that ask who has which turn.
//!
//! The arguments arrive counted from 0, as the library counts. Positions and turns are printed
//! counted from 1.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use nextup_io::sources::{self, Table};
use nextup_io::{Error, Escaped, Order, Warning};

use crate::arguments::Rule;
use crate::cli::{self, NoAnswer, Output};

/// How many names a message lists, before it only says how many more there are.
const MOST_NAMES_SHOWN: usize = 10;

/// A table's sources and their order, ready for questions.
pub(crate) struct Questions<'a> {
    sources: &'a [sources::Source],
    order: Order,
}

/// Builds the order that the rule asks for. Without a rule, the table's columns decide.
fn build_order(table: &Table, rule: Option<Rule>) -> Result<(Order, Option<Warning>), Error> {
    match rule {
        None => Order::of(table),
        Some(Rule::Divisor(method)) => {
            let schedule = table.schedule(method)?;
            Ok((Order::Schedule(schedule), None))
        }
        Some(Rule::Even) => {
            let (blend, warning) = table.blend()?;
            Ok((Order::Blend(blend), warning))
        }
    }
}

impl<'a> Questions<'a> {
    /// Builds the order of a table. Errors and notes name its `path`.
    pub(crate) fn new(table: &'a Table, path: &Path, rule: Option<Rule>) -> Result<Self> {
        let (order, warning) = build_order(table, rule).with_context(|| cli::name(path))?;
        cli::note(path, warning);
        Ok(Self {
            sources: table.sources(),
            order,
        })
    }

    /// Prints the name and turn at each position, or nothing if one of them lies past the end.
    pub(crate) fn at(&self, positions: &[u64], output: &mut Output) -> Result<()> {
        let picks = self.order.get_many(positions)?;
        if picks.contains(&None) {
            bail!(self.past_the_end());
        }
        for pick in picks.into_iter().flatten() {
            writeln!(output, "{}\t{}", self.name(pick.source), pick.turn + 1)?;
        }
        Ok(())
    }

    /// Prints up to `take` picks, `step` positions apart.
    pub(crate) fn list(
        &self,
        from: u64,
        take: usize,
        step: usize,
        output: &mut Output,
    ) -> Result<()> {
        self.check_last_listed(from, take, step)?;

        for pick in self.order.picks(from)?.step_by(step).take(take) {
            // Counted from 1, the very last position does not fit in 64 bits.
            let Some(position) = pick.position.checked_add(1) else {
                break;
            };
            let turn = pick.turn + 1;
            writeln!(output, "{position}\t{}\t{turn}", self.name(pick.source))?;
        }
        Ok(())
    }

    /// Fails if a count overflows before a listing is complete.
    ///
    /// The iterator would just end there, and an error has to come before anything is printed. So
    /// this asks for the furthest position that the listing can reach.
    fn check_last_listed(&self, from: u64, take: usize, step: usize) -> Result<()> {
        let strides = take.saturating_sub(1) as u128;
        let last_wanted = u128::from(from) + strides * step as u128;

        let mut printable_picks = u128::from(u64::MAX);
        if let Some(total_picks) = self.order.total_picks() {
            printable_picks = printable_picks.min(total_picks);
        }
        let last_listed = last_wanted.min(printable_picks.saturating_sub(1));

        self.order.get_many(&[last_listed as u64])?;
        Ok(())
    }

    /// Prints each source's count after this many picks, and notes a tie that decided them.
    pub(crate) fn counts(&self, picks: u64, output: &mut Output) -> Result<()> {
        let Some(counts) = self.order.counts_after(picks)? else {
            bail!(self.past_the_end());
        };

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

    /// Prints the position at which the source of this name takes a turn.
    pub(crate) fn when(&self, name: &str, turn: u64, output: &mut Output) -> Result<()> {
        let Some(source) = self.sources.iter().position(|source| source.name == name) else {
            let known: Vec<usize> = (0..self.sources.len()).collect();
            bail!(
                "expected a name from the table ({}), found `{name}`",
                self.some_names(&known)
            );
        };

        let Some(position) = self.order.position_of(source, turn)? else {
            bail!(NoAnswer(format!(
                "turn {} of `{name}` is never picked: it is within its count, past its cap, or its weight is 0",
                turn + 1
            )));
        };
        let position = position
            .checked_add(1)
            .context("the position of that turn overflows 64 bits")?;
        writeln!(output, "{position}")?;
        Ok(())
    }

    /// Returns a source's name, escaped so that it stays within one field of one line.
    fn name(&self, source: usize) -> Escaped<'_> {
        Escaped(&self.sources[source].name)
    }

    /// Lists the names of these sources for a message, but only the first few of many.
    fn some_names(&self, sources: &[usize]) -> String {
        let shown: Vec<&str> = sources
            .iter()
            .take(MOST_NAMES_SHOWN)
            .map(|&source| self.sources[source].name.as_str())
            .collect();
        let list = shown.join(", ");
        let others = sources.len() - shown.len();
        if others == 0 {
            list
        } else {
            format!("{list} and {others} more")
        }
    }

    fn past_the_end(&self) -> NoAnswer {
        let picks = self.order.total_picks().unwrap_or_default();
        NoAnswer(format!("the schedule ends after {picks} picks"))
    }
}
