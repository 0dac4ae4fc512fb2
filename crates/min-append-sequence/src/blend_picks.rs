use core::fmt;
use core::iter::FusedIterator;

use crate::pick::{Pick, size_hint};
use crate::stages::stage::{Stage, stages_from};
use crate::stages::tree::Dealer;

/// The iterator that [`Blend::picks`](crate::Blend::picks) returns.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct BlendPicks<'a> {
    /// The first holds the position before `next`, or `next` itself.
    stages: &'a [Stage],
    next: u64,
    end: u64,
    /// How many picks in a row were sought. A dealer is set up once they have paid for it.
    sought: usize,
    dealer: Option<Dealer>,
}

impl<'a> BlendPicks<'a> {
    pub(crate) fn new(stages: &'a [Stage], from: u64, end: u64) -> Self {
        Self {
            stages: stages_from(stages, from),
            next: from.min(end),
            end,
            sought: 0,
            dealer: None,
        }
    }

    fn jump_to(&mut self, position: u64) {
        *self = Self::new(self.stages, position, self.end);
    }
}

impl Iterator for BlendPicks<'_> {
    type Item = Pick;

    #[inline]
    fn next(&mut self) -> Option<Pick> {
        let position = Some(self.next).filter(|&next| next < self.end)?;
        if self
            .stages
            .get(1)
            .is_some_and(|stage| stage.start == position)
        {
            self.jump_to(position);
        }
        let stage = &self.stages[0];
        let (source, taken) = match &mut self.dealer {
            Some(dealer) => dealer.deal(),
            None => {
                let (tree, before) = (stage.tree.as_ref()?, position - stage.start);
                self.sought += 1;
                if self.sought > 8 + stage.accounts.len() / 4 {
                    self.dealer = Some(tree.dealer_after(before + 1));
                }
                tree.seek(before)
            }
        };
        self.next += 1;
        Some(Pick {
            position,
            source,
            turn: stage.accounts[source].count + taken,
        })
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Pick> {
        if skipped > 0 {
            self.jump_to(self.next.saturating_add(skipped as u64));
        }
        self.next()
    }

    fn count(self) -> usize {
        self.size_hint().0
    }

    fn last(mut self) -> Option<Pick> {
        self.jump_to(self.next.max(self.end.saturating_sub(1)));
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        size_hint((self.end - self.next).into())
    }
}

impl FusedIterator for BlendPicks<'_> {}

impl fmt::Debug for BlendPicks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlendPicks")
            .field("next", &self.next)
            .finish_non_exhaustive()
    }
}
