//! A stretch of positions in which no weight changes, and no source reaches its cap.
//!
//! A stage knows where it starts, but not where it ends: that is where the next one starts. All
//! that it takes over from earlier stages is in its accounts.

use alloc::{vec, vec::Vec};

use super::dealer::{Dealer, Dealt};
use super::split::{Group, ONE_PICK};
use super::tree::Tree;
use crate::pick::Pick;

/// The state of one source at some position.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Account {
    /// In a stage, this is 0 if the source has reached its cap.
    pub(super) weight: u64,
    /// How many turns it has had, which is also the number of its next turn.
    pub(super) count: u64,
    /// Its shares of all picks so far, less the picks that it got, times [`ONE_PICK`].
    pub(super) debt: i128,
}

/// The order of picks from one position on, for as long as the weights hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stage {
    /// The position of its first pick.
    start: u64,
    /// The sources as they are at `start`. Those that a later stage added have no account here.
    accounts: Vec<Account>,
    /// This is `None` if no source has a weight, so that the blend ends at `start`.
    tree: Option<Tree>,
}

impl Stage {
    /// Begins a stage at `start`. The accounts' weights must sum to a `u64`.
    pub(super) fn new(start: u64, mut accounts: Vec<Account>, caps: &[u64]) -> Self {
        for (account, &cap) in accounts.iter_mut().zip(caps) {
            if account.count >= cap {
                account.weight = 0;
            }
        }

        let groups = accounts.iter().map(|account| Group {
            weight: account.weight,
            debt: account.debt,
        });
        let tree = Tree::new(groups.collect());
        Self {
            start,
            accounts,
            tree,
        }
    }

    /// Returns the position of its first pick.
    #[inline]
    pub(crate) fn start(&self) -> u64 {
        self.start
    }

    /// Returns how many sources the blend had when this stage was planned.
    #[inline]
    pub(crate) fn sources(&self) -> usize {
        self.accounts.len()
    }

    /// Returns whether it has no picks, and only marks where the blend ends.
    pub(super) fn is_end(&self) -> bool {
        self.tree.is_none()
    }

    /// Returns a source's account at the start. For one that was added later, it is all zeros.
    pub(super) fn account(&self, source: usize) -> Account {
        self.accounts.get(source).copied().unwrap_or_default()
    }

    fn total_weight(&self) -> u128 {
        self.accounts
            .iter()
            .map(|account| u128::from(account.weight))
            .sum()
    }

    /// Returns whether each source has the same share of the picks in both stages.
    pub(super) fn has_same_shares_as(&self, other: &Self) -> bool {
        if self.is_end() || other.is_end() {
            return self.is_end() && other.is_end();
        }

        // A share is a weight divided by the total. Multiplying across compares two exactly.
        let own_total = self.total_weight();
        let other_total = other.total_weight();
        let sources = self.sources().max(other.sources());
        (0..sources).all(|source| {
            let own_weight = u128::from(self.account(source).weight);
            let other_weight = u128::from(other.account(source).weight);
            own_weight * other_total == other_weight * own_total
        })
    }

    /// Returns the pick at a position in this stage, or `None` if the stage is the blend's end.
    #[inline]
    pub(crate) fn seek(&self, position: u64) -> Option<Pick> {
        let dealt = self.tree.as_ref()?.seek(position - self.start);
        Some(self.to_pick(position, dealt))
    }

    /// Returns a dealer whose first pick is the one at `position`, or `None` if the stage is the
    /// blend's end.
    pub(crate) fn dealer_from(&self, position: u64) -> Option<Dealer> {
        Some(self.tree.as_ref()?.dealer_after(position - self.start))
    }

    /// Completes what the tree or a dealer says of the pick at `position`. They count a source's
    /// picks from the start of the stage, whereas its turns count from the very beginning.
    #[inline]
    pub(crate) fn to_pick(&self, position: u64, dealt: Dealt) -> Pick {
        Pick {
            position,
            source: dealt.source,
            turn: self.accounts[dealt.source].count + dealt.earlier_picks,
        }
    }

    /// Returns the position at which `source` would take `turn` if this stage never ended, or
    /// `None` if that lies beyond the last position.
    ///
    /// The source has a weight here, and `turn` is neither within its count nor `u64::MAX`.
    pub(super) fn position_of(&self, source: usize, turn: u64) -> Option<u64> {
        let wanted = turn - self.account(source).count + 1;
        let picks = self.tree.as_ref()?.picks_until(source, wanted)?;
        // The last of these picks is the turn itself.
        let position_after = self.start.checked_add(picks)?;
        Some(position_after - 1)
    }

    /// Returns how many picks each source gets from the start up to, but not at, `position`.
    fn picks_before(&self, position: u64) -> Vec<u64> {
        match &self.tree {
            Some(tree) => tree.picks_by_source(position - self.start),
            None => vec![0; self.sources()],
        }
    }

    /// Returns each source's count just before the pick at `position`.
    pub(super) fn counts_at(&self, position: u64) -> Vec<u64> {
        let mut counts = self.picks_before(position);
        for (count, account) in counts.iter_mut().zip(&self.accounts) {
            *count += account.count;
        }
        counts
    }

    /// Returns each source's account just before the pick at `position`.
    pub(super) fn accounts_at(&self, position: u64) -> Vec<Account> {
        let mut accounts = self.accounts.clone();
        if self.is_end() {
            return accounts;
        }

        let stage_picks = u128::from(position - self.start);
        let total_weight = self.total_weight();
        for (account, picks) in accounts.iter_mut().zip(self.picks_before(position)) {
            // The source's share is stage_picks × weight / total_weight. In fixed point that could
            // overflow, so its picks are taken off the whole part first, which leaves little.
            let dividend = stage_picks * u128::from(account.weight);
            let whole_share = dividend / total_weight;
            let fraction = ((dividend % total_weight) << 64) / total_weight;
            let whole_picks_owed = whole_share as i128 - i128::from(picks);

            account.debt += whole_picks_owed * ONE_PICK + fraction as i128;
            account.count += picks;
        }
        accounts
    }

    /// Returns the stage that begins once the first of the sources has reached its cap, or `None`
    /// if none does so before the last position, or that stage would begin after `horizon`.
    pub(super) fn after_first_cap(&self, caps: &[u64], horizon: u64) -> Option<Self> {
        let turns_left = self
            .accounts
            .iter()
            .zip(caps)
            .map(|(account, cap)| cap.saturating_sub(account.count));
        let picks = self.tree.as_ref()?.picks_until_one_is_spent(turns_left)?;

        let end = self.start.checked_add(picks)?;
        if end == u64::MAX || end > horizon {
            return None;
        }
        Some(Self::new(end, self.accounts_at(end), caps))
    }
}

/// Returns the stage that holds `position`, and all after it. The position must not lie before the
/// first stage.
#[inline]
pub(crate) fn stages_from(stages: &[Stage], position: u64) -> &[Stage] {
    // Each later stage that has begun by then has ended the one before it.
    let ended = stages[1..].partition_point(|stage| stage.start <= position);
    &stages[ended..]
}
