//! The best continuation: the longest text at the highest floor that allows one.

use std::cmp::Reverse;
use std::ops::Range;

use super::goal::Goal;
use super::graph::{NearbyWalks, Rung, WalkTable};
use super::greedy::{Greed, walk_greedily};
use super::opening::{Opening, Step};
use super::query::{Search, Text};
use super::viability::Reach;
use crate::machine::{last_success, partition_point};

#[inline]
pub(crate) fn best(search: &Search) -> Option<Text> {
    let mut best = match search.opening_len() {
        len if len >= search.rules.longest() => None,
        0 => best_walk(
            search,
            &[Opening::new(
                search,
                search.start.phrase.start,
                search.rules.owed(),
            )],
        ),
        _ => best_walk(search, &Vec::from_iter(Opening::all(search))),
    };
    if search.rules.shortest() <= search.opening_len() {
        improve_within_opening(search, Step::first(search), &mut best);
    }
    best
}

/// Tries the texts that begin as `step` and end within the opening.
fn improve_within_opening(search: &Search, step: Step, best: &mut Option<Text>) {
    let quality = step.short_quality(search);
    let most_tokens = search.opening_len().min(search.rules.longest());
    let beats = |best: &Option<Text>, tokens: u32| {
        best.as_ref()
            .is_none_or(|best| (quality, tokens as usize) > (best.quality, best.symbols.len()))
    };
    // A longer text is no more frequent.
    if quality < search.rules.floor() || !beats(best, most_tokens) {
        return;
    }
    if beats(best, step.tokens) && step.is_answer(search) {
        let symbols = search
            .opening_symbols(step.phrase.start, step.tokens)
            .collect();
        *best = Some(Text { symbols, quality });
    }
    if step.tokens < most_tokens {
        step.next_steps(search)
            .for_each(|next| improve_within_opening(search, next, best));
    }
}

#[inline]
fn best_walk(search: &Search, openings: &[Opening]) -> Option<Text> {
    let (floor, rungs) = (search.rules.floor(), search.graph.rungs());
    if let ([opening], true) = (openings, search.rules.are_plain()) {
        let mut text = opening.text(search, 0);
        match walk_greedily(search, opening.node(), &mut text) {
            Greed::Best => return (text.quality >= floor).then_some(text),
            Greed::Impossible => return None,
            Greed::Longest if text.quality >= floor => {
                return best_on(search, rungs, text.quality + 1, openings).or(Some(text));
            }
            Greed::Longest | Greed::Unsure => {}
        }
    }
    best_on(search, rungs, floor, openings)
}

/// Tries the higher rungs first: they are smaller, and an answer there is better.
fn best_on(search: &Search, rungs: &[Rung], lowest: u64, openings: &[Opening]) -> Option<Text> {
    let (rung, higher) = rungs.split_first()?;
    let climb = |opening: &Opening| Some(opening.at(rung.subgraph().node_above(opening.node())?));
    let above = match openings {
        [] => return None,
        [only] => climb(only).and_then(|above| best_on(search, higher, lowest, &[above])),
        _ => best_on(
            search,
            higher,
            lowest,
            &Vec::from_iter(openings.iter().filter_map(climb)),
        ),
    };
    let floors = rung.floors().partition_point(|&floor| floor < lowest)..rung.floors().len();
    if above.is_some() || floors.is_empty() {
        above
    } else if search.rules.are_plain() {
        best_of_any_tokens(search, rung, floors, openings)
    } else {
        best_under_rules(search, rung, floors, openings)
    }
}

/// The longest walk from each node tells all: from the rung's tables, or else from a search nearby.
fn best_of_any_tokens(
    search: &Search,
    rung: &Rung,
    floors: Range<usize>,
    openings: &[Opening],
) -> Option<Text> {
    let needed = search.shortest_walk() - search.opening_len();
    let walks = |at| rung.walk_table(search.table, at);
    let nearby = |at: usize| NearbyWalks::new(search.table, rung.subgraph(), rung.floors()[at]);
    let fits = |at: u32| match walks(at as usize) {
        Some(walks) => openings
            .iter()
            .any(|opening| walks.len(opening.node()) >= needed),
        None => {
            let mut nearby = nearby(at as usize);
            openings
                .iter()
                .any(|opening| nearby.len_up_to(opening.node(), needed) == needed)
        }
    };
    let (first, end) = (floors.start as u32, floors.end as u32);
    let at = fits(first).then(|| partition_point(first + 1..end, fits) as usize - 1)?;
    if let Some(walks) = walks(at) {
        return longest_walk(search, rung.floors()[at], walks, openings);
    }
    let mut nearby = nearby(at);
    let (opening, steps) = furthest(search, openings, |node, most| nearby.len_up_to(node, most))?;
    let mut text = opening.text(search, rung.floors()[at]);
    nearby.append_walk(opening.node(), steps as u32, &mut text.symbols);
    Some(text)
}

fn longest_walk(
    search: &Search,
    floor: u64,
    walks: &WalkTable,
    openings: &[Opening],
) -> Option<Text> {
    let (opening, steps) = furthest(search, openings, |node, most| walks.len(node).min(most))?;
    let mut text = opening.text(search, floor);
    walks.append_walk(opening.node(), steps as u32, &mut text.symbols);
    Some(text)
}

/// The first opening with the most steps after it. It looks no further than one with all allowed.
fn furthest(
    search: &Search,
    openings: &[Opening],
    mut steps_up_to: impl FnMut(u32, u32) -> u32,
) -> Option<(Opening, usize)> {
    let most = search.rules.longest() - search.opening_len();
    let mut best = (*openings.first()?, 0);
    for &opening in openings {
        let steps = steps_up_to(opening.node(), most);
        if steps > best.1 {
            best = (opening, steps);
        }
        if steps == most {
            break;
        }
    }
    Some((best.0, best.1 as usize))
}

fn best_under_rules(
    search: &Search,
    rung: &Rung,
    floors: Range<usize>,
    openings: &[Opening],
) -> Option<Text> {
    let (graph, shortest, longest) = (
        rung.subgraph(),
        search.shortest_walk(),
        search.rules.longest(),
    );
    let attempt = |floor, shortest| {
        let goal = Goal {
            search,
            graph,
            floor,
            shortest,
        };
        let reach = Reach::new(goal, rung, openings.iter().map(Opening::node));
        let &opening = openings
            .iter()
            .find(|opening| reach.goes_on(&goal, opening.state()))?;
        Some((goal, reach, opening))
    };
    let at_floor = |at: usize| attempt(rung.floors()[at], shortest);
    let highest = last_success(
        at_floor(floors.start)?,
        floors.start + 1..floors.end,
        at_floor,
    );
    let floor = highest.0.floor;
    if let Reach::Longest(walks) = &highest.1 {
        return longest_walk(search, floor, walks, openings);
    }

    // Demand more and more tokens. Most often the greatest length is possible.
    let at_least = |shortest: usize| attempt(floor, shortest as u32);
    let greatest = (shortest < longest)
        .then(|| at_least(longest as usize))
        .flatten();
    let (goal, reach, opening) = greatest.unwrap_or_else(|| {
        last_success(highest, shortest as usize + 1..longest as usize, at_least)
    });
    let (mut state, mut text) = (opening.state(), opening.text(search, floor));
    while state.tokens < goal.shortest {
        let steps = graph
            .edges(state.node)
            .filter_map(|edge| Some((edge, reach.follow(&goal, state, edge)?)));
        let (edge, next) =
            steps.min_by_key(|&(edge, _)| Reverse(graph.count(search.table, edge)))?;
        text.symbols.push(graph.symbol(search.table, edge));
        state = next;
    }
    Some(text)
}
