//! The best continuation: the longest text at the highest floor that allows one.
//!
//! A text has a quality of at least c exactly if its walk keeps to the edges of the floor c. So the
//! best quality is the highest floor at which some walk fits. The greedy walk often settles that at
//! once. Otherwise the ladder is searched from its top, and the first rung with an answer has the
//! best.
//!
//! A text that ends within its opening has no walk, and its own count as its quality. Such texts
//! are searched apart.

use super::best_on_rung::best_on_rung;
use super::graph::Rung;
use super::greedy::{GreedyVerdict, walk_greedily};
use super::opening::Opening;
use super::partial_text::PartialText;
use super::query::{GeneratedText, Query};
use crate::machine::Threads;
use crate::memory::{self, Purpose, Shortage};

/// The text of the highest quality that fits, and among those the longest.
#[inline]
pub(crate) fn best(query: &Query) -> Result<Option<GeneratedText>, Shortage> {
    let mut best = best_with_walk(query)?;
    if query.rules.shortest() <= query.opening_len() {
        improve_within_opening(query, PartialText::empty(query), &mut best);
    }
    Ok(best)
}

/// The best among the texts that go on after their opening.
#[inline]
fn best_with_walk(query: &Query) -> Result<Option<GeneratedText>, Shortage> {
    if query.rules.longest() <= query.opening_len() {
        return Ok(None);
    }
    // Most prompts have k tokens, and need no list of openings.
    if query.opening_len() == 0 {
        return best_after(query, &[Opening::empty(query)]);
    }
    let openings = memory::collect(Opening::all(query), Purpose::Search)?;
    best_after(query, &openings)
}

/// The best text with a walk after one of these openings.
#[inline]
fn best_after(query: &Query, openings: &[Opening]) -> Result<Option<GeneratedText>, Shortage> {
    let rungs = query.graph.rungs();
    let floor = query.rules.floor();

    if let [opening] = openings
        && query.rules.are_plain()
    {
        let mut greedy = opening.begin_text(query, 0);
        let favourites = query.graph.favourites(Threads::Caller, query.table)?;
        match walk_greedily(query, favourites, opening.node(), &mut greedy)? {
            GreedyVerdict::Best => return Ok((greedy.quality >= floor).then_some(greedy)),
            GreedyVerdict::Impossible => return Ok(None),
            GreedyVerdict::LongestOfItsQuality if greedy.quality >= floor => {
                let better = best_on_ladder(query, rungs, greedy.quality + 1, openings)?;
                return Ok(better.or(Some(greedy)));
            }
            GreedyVerdict::LongestOfItsQuality | GreedyVerdict::Unsure => {}
        }
    }
    best_on_ladder(query, rungs, floor, openings)
}

/// The best text of at least `least_quality` on any of these rungs. The openings' nodes are
/// numbered as on the first of them.
fn best_on_ladder(
    query: &Query,
    rungs: &[Rung],
    least_quality: u64,
    openings: &[Opening],
) -> Result<Option<GeneratedText>, Shortage> {
    let Some((rung, higher_rungs)) = rungs.split_first() else {
        return Ok(None);
    };

    // The higher rungs come first, because they are smaller and any answer there is better.
    let from_above = match openings {
        [] => return Ok(None),
        // One opening is the common case, and needs no allocation.
        [opening] => match climb(rung, opening) {
            Some(above) => best_on_ladder(query, higher_rungs, least_quality, &[above])?,
            None => None,
        },
        _ => {
            let climbed = openings.iter().filter_map(|opening| climb(rung, opening));
            let above = memory::collect(climbed, Purpose::Search)?;
            best_on_ladder(query, higher_rungs, least_quality, &above)?
        }
    };
    if from_above.is_some() {
        return Ok(from_above);
    }
    best_on_rung(query, rung, least_quality, openings)
}

/// The same opening on the next rung up, if its node still has an edge there.
#[inline]
fn climb(rung: &Rung, opening: &Opening) -> Option<Opening> {
    let node_above = rung.subgraph().node_above(opening.node())?;
    Some(opening.with_node(node_above))
}

/// Tries the texts that begin with `text` and end within the opening, and keeps in `best` any that
/// is better than what it has.
fn improve_within_opening(query: &Query, text: PartialText, best: &mut Option<GeneratedText>) {
    let quality = text.quality_within_opening(query);
    let longest = query.opening_len().min(query.rules.longest());

    // To add a token never raises a count. So the most to hope for from here is this same quality
    // at the greatest length.
    if quality < query.rules.floor() || !would_beat(best, quality, longest) {
        return;
    }

    if would_beat(best, quality, text.len) && text.fits(query) {
        let symbols = query.opening_symbols(text.phrase.start, text.len).collect();
        *best = Some(GeneratedText { symbols, quality });
    }
    if text.len < longest {
        for longer in text.extensions(query) {
            improve_within_opening(query, longer, best);
        }
    }
}

/// Whether a text of this quality and length would be better than `best`.
fn would_beat(best: &Option<GeneratedText>, quality: u64, len: u32) -> bool {
    match best {
        Some(best) => (quality, len as usize) > (best.quality, best.symbols.len()),
        None => true,
    }
}
