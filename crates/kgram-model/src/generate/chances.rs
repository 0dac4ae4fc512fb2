//! The chance that drawing freely succeeds, from each node at each step with each set of tokens owed.
//!
//! A token that is drawn by its own weight times the chance after it comes as often as it does in
//! the free texts that succeed. A free text stops at the first ending that fits. If no ending was
//! asked for, it stops at the greatest length, or where the rules leave it no way on.

use super::goal::Goal;
use super::opening::{Opening, Step};
use super::query::Search;
use super::rules::Owed;
use crate::counts::{PhraseRows, Table};
use crate::machine::Threads;

/// The most chances that a sampler keeps. They take four bytes each.
const MOST: usize = 1 << 27;

pub(super) struct Chances {
    temperature: f64,
    /// For each node and the dead end, its number among them.
    numbers: Vec<u32>,
    /// Whether the rules leave each no edge.
    is_stuck: Vec<bool>,
    /// For each step after the opening, a chance for each node and lane, times some factor.
    steps: Vec<Vec<Chance>>,
}

/// The upper half of an `f64`, whose range is needed more than its digits.
#[derive(Clone, Copy, Default)]
struct Chance(u32);

impl Chance {
    fn new(chance: f64) -> Self {
        Self((chance.to_bits() >> 32) as u32)
    }

    #[inline]
    fn get(self) -> f64 {
        f64::from_bits(u64::from(self.0) << 32)
    }
}

/// An edge that the rules allow.
struct Edge {
    probability: f64,
    target: u32,
    paid: Owed,
    is_ending: bool,
}

impl Chances {
    pub(super) fn fit_memory(search: &Search) -> bool {
        let steps = (search.rules.longest() + 1).saturating_sub(search.opening_len()) as usize;
        steps.saturating_mul(search.graph.whole().nodes().len() * search.rules.lanes()) <= MOST
    }

    /// The goal is in the whole graph.
    pub(super) fn new(threads: Threads, goal: Goal, temperature: f64) -> Self {
        let (Goal { search, graph, .. }, rules) = (goal, goal.search.rules);
        let mut numbers = vec![0; graph.no_edge() as usize];
        graph
            .nodes()
            .iter()
            .zip(0..)
            .for_each(|(node, number)| numbers[node as usize] = number);
        let (mut edges, mut bounds) = (Vec::new(), vec![0]);
        for node in graph.nodes().iter() {
            if let Some(context) = search.graph.context_rows(node, search.table.k()) {
                let probability = probabilities(search, context, temperature);
                edges.extend(
                    context
                        .rows()
                        .filter(|&edge| goal.keeps(edge))
                        .map(|edge| Edge {
                            probability: probability(search.table.count(edge)),
                            target: numbers[graph.target(edge) as usize],
                            paid: rules.paid_by(search.table.last_symbol(edge)),
                            is_ending: rules.has_ending() && search.may_end_with(edge),
                        }),
                );
            }
            bounds.push(edges.len());
        }
        let is_stuck = Vec::from_iter(bounds.windows(2).map(|bounds| bounds[0] == bounds[1]));

        let (mut steps, lanes) = (Vec::<Vec<Chance>>::new(), rules.lanes());
        for tokens in (search.opening_len()..=rules.longest()).rev() {
            let mut chances = threads.collect(is_stuck.len() * lanes, |at| {
                let (node, owed) = (at >> lanes.ilog2(), (at & (lanes - 1)) as Owed);
                let Some(after) = steps.last().filter(|_| !is_stuck[node]) else {
                    return Chance::new(f64::from(
                        !rules.has_ending() && owed == 0 && tokens >= goal.shortest,
                    ));
                };
                let through = |edge: &Edge| match owed & !edge.paid {
                    0 if edge.is_ending && tokens + 1 >= goal.shortest => edge.probability,
                    owed => {
                        edge.probability
                            * after[edge.target as usize * lanes + usize::from(owed)].get()
                    }
                };
                Chance::new(
                    edges[bounds[node]..bounds[node + 1]]
                        .iter()
                        .map(through)
                        .sum(),
                )
            });
            // Where no text stops, only the ratios matter, and scaling keeps long texts from underflow.
            let greatest = Chance(chances.iter().map(|chance| chance.0).max().unwrap_or(0)).get();
            if tokens < goal.shortest && greatest > 0.0 && greatest < 1e-20 {
                chances
                    .iter_mut()
                    .for_each(|chance| *chance = Chance::new(chance.get() / greatest));
            }
            steps.push(chances);
        }
        steps.reverse();
        Self {
            temperature,
            numbers,
            is_stuck,
            steps,
        }
    }

    /// The chance after a step, on a scale that is the same for all steps of its length.
    pub(super) fn after(&self, search: &Search, step: Step) -> f64 {
        let rules = search.rules;
        if rules.has_ending() && step.is_answer(search) {
            return 1.0;
        }
        let going_on = if step.tokens >= rules.longest() {
            None
        } else if step.tokens < search.opening_len() {
            let probability = probabilities(search, step.phrase, self.temperature);
            let through = |next: Step| {
                probability(search.table.total(next.phrase.rows())) * self.after(search, next)
            };
            step.next_steps(search)
                .map(through)
                .reduce(|sum, chance| sum + chance)
        } else {
            let node = match step.tokens == search.opening_len() {
                true => Opening::new(search, step.phrase.start, step.owed).node(),
                false => search.graph.whole().target(step.phrase.start),
            };
            let number = self.numbers[node as usize] as usize;
            let chances = &self.steps[(step.tokens - search.opening_len()) as usize];
            (!self.is_stuck[number])
                .then(|| chances[number * rules.lanes() + usize::from(step.owed)].get())
        };
        going_on.unwrap_or_else(|| f64::from(step.is_answer(search)))
    }
}

/// The weight of a count, beside a greatest one of weight 1. That keeps a high power in range.
#[inline]
pub(super) fn weight(count: u64, greatest: u64, temperature: f64) -> f64 {
    let share = count as f64 / greatest as f64;
    if temperature == 1.0 || count == greatest {
        share
    } else {
        share.powf(temperature.recip())
    }
}

/// The probability, in a free text, of a token with some count after `context`. If the text has to
/// finish where a document does, the end of a document competes with the tokens.
fn probabilities(search: &Search, context: PhraseRows, temperature: f64) -> impl Fn(u64) -> f64 {
    let table: &Table = search.table;
    let endings = search.rules.must_finish().then(|| table.endings(context));
    let counts = || {
        let tokens = table
            .extensions(context)
            .map(|(_, longer)| table.total(longer.rows()));
        tokens.chain(endings.filter(|&count| count > 0))
    };
    let greatest = counts().max().unwrap_or(1);
    let total: f64 = counts()
        .map(|count| weight(count, greatest, temperature))
        .sum();
    move |count| weight(count, greatest, temperature) / total
}
