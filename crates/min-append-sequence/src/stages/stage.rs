//! A stretch of positions in which no weight changes, and no source leaves.

use alloc::{vec, vec::Vec};

use super::split::{Group, ONE};
use super::tree::Tree;

/// A source at some position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Account {
    /// 0 once it has reached its cap.
    pub(crate) weight: u64,
    pub(crate) count: u64,
    /// The sum of its shares so far, less its picks, in units of [`ONE`].
    pub(crate) debt: i128,
}

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub(crate) start: u64,
    /// As they are at its start. Sources that were added later have none.
    pub(crate) accounts: Vec<Account>,
    /// `None` if no source is left, so that the blend ends at `start`.
    pub(crate) tree: Option<Tree>,
}

impl Stage {
    /// The sources that have reached their caps lose their weights, which sum to a `u64`.
    pub(crate) fn new(start: u64, mut accounts: Vec<Account>, caps: &[u64]) -> Self {
        for (account, _) in accounts
            .iter_mut()
            .zip(caps)
            .filter(|(a, cap)| a.count >= **cap)
        {
            account.weight = 0;
        }
        let groups = accounts.iter().map(|a| Group {
            weight: a.weight,
            debt: a.debt,
        });
        Self {
            start,
            tree: Tree::new(groups.collect()),
            accounts,
        }
    }

    pub(crate) fn account(&self, source: usize) -> Account {
        self.accounts.get(source).copied().unwrap_or_default()
    }

    fn total_weight(&self) -> u128 {
        self.accounts
            .iter()
            .map(|account| u128::from(account.weight))
            .sum()
    }

    /// How many picks each source gets from its start up to `position`.
    pub(crate) fn taken_before(&self, position: u64) -> Vec<u64> {
        match &self.tree {
            Some(tree) => tree.taken(position - self.start),
            None => vec![0; self.accounts.len()],
        }
    }

    /// The accounts just before the pick at `position`.
    pub(crate) fn accounts_at(&self, position: u64) -> Vec<Account> {
        let (picks, total) = (
            u128::from(position - self.start),
            self.total_weight().max(1),
        );
        let settle = |(account, taken): (&Account, u64)| {
            let due = picks * u128::from(account.weight);
            let whole = (due / total) as i128 - i128::from(taken);
            let fraction = (((due % total) << 64) / total) as i128;
            let debt = account.debt + whole * ONE + fraction;
            Account {
                count: account.count + taken,
                debt,
                ..*account
            }
        };
        self.accounts
            .iter()
            .zip(self.taken_before(position))
            .map(settle)
            .collect()
    }

    /// The stage that begins when the first of its sources reaches its cap.
    pub(crate) fn next(&self, caps: &[u64]) -> Option<Self> {
        let turns_left = self
            .accounts
            .iter()
            .zip(caps)
            .map(|(a, cap)| cap.saturating_sub(a.count));
        let end = self
            .start
            .checked_add(self.tree.as_ref()?.picks_until_spent(turns_left)?)?;
        (end < u64::MAX).then(|| Self::new(end, self.accounts_at(end), caps))
    }

    /// Whether each source has the same share in both.
    pub(crate) fn has_shares_of(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.total_weight(), other.total_weight());
        let is_same = |source| {
            u128::from(self.account(source).weight) * theirs
                == u128::from(other.account(source).weight) * mine
        };
        (mine == 0) == (theirs == 0)
            && (0..self.accounts.len().max(other.accounts.len())).all(is_same)
    }
}

/// The stages from the one that holds `position`, which is not before the first.
#[inline]
pub(crate) fn stages_from(stages: &[Stage], position: u64) -> &[Stage] {
    &stages[stages[1..].partition_point(|stage| stage.start <= position)..]
}
