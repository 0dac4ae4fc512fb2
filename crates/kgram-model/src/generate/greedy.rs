//! A short cut that takes the most frequent edge each time, and often knows that none is better.
//!
//! A better walk has to leave this one before its weakest edge, by an edge that is more frequent
//! than that. So there is none unless some runner-up on the way is that frequent.

use super::opening::Opening;
use super::{Search, Text};

pub(super) enum Greed {
    /// The text is the best.
    Best,
    /// No text of its quality is longer, so only a higher quality beats it.
    Longest,
    Impossible,
    Unsure,
}

impl Search<'_> {
    /// Goes on from `opening`, which `text` holds, under rules that concern only length and floor.
    #[inline]
    pub(super) fn walk_greedily(&self, opening: &Opening, text: &mut Text) -> Greed {
        let mut edges = self.graph.trails(self.table).follow(opening.node);
        let (shortest, longest) = (self.shortest_walk(), self.rules.longest);

        // The rivals are the most frequent runner-up so far, and that before the weakest edge.
        let (mut quality, mut rival, mut early_rival) = (u16::MAX, 0, 0);
        for (_, edge) in (self.opening_len()..shortest).zip(&mut edges) {
            if edge.count == 0 {
                return if rival == 0 { Greed::Impossible } else { Greed::Unsure };
            }
            early_rival = if edge.count < quality { rival } else { early_rival };
            (quality, rival) = (quality.min(edge.count), rival.max(edge.runner_up));
            text.symbols.push(edge.symbol);
        }
        if quality == u16::MAX {
            return Greed::Unsure;
        }
        for (_, edge) in (shortest..longest).zip(edges) {
            if edge.count < quality {
                if rival >= quality {
                    return Greed::Unsure;
                }
                break;
            }
            rival = rival.max(edge.runner_up);
            text.symbols.push(edge.symbol);
        }
        text.quality = quality.into();
        if early_rival > quality { Greed::Longest } else { Greed::Best }
    }
}
