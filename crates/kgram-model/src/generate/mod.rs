//! Finds continuations: the best one, or samples.
//!
//! A text has two parts. Its *opening* grows the prompt to k tokens, by narrowing a range of the
//! table; after a prompt of k tokens the opening is empty. From there on the text is a *walk* in
//! the graph whose nodes are contexts and whose edges are runs. Lengths count the new tokens of
//! both parts, and never the prompt.
//!
//! The modules, each of which builds on those before it:
//!
//! | Modules | Hold |
//! | --- | --- |
//! | `graph`, `linked` | The graph, its ladder of floors, and its longest walks |
//! | `rules`, `query` | What is asked |
//! | `opening`, `partial_text`, `goal` | A text on its way, and what it has yet to do |
//! | `distances`, `sweep`, `layers`, `viability` | From where a walk can still succeed |
//! | `greedy`, `best_on_rung`, `best` | The best text |
//! | `weights`, `chances`, `choices`, `viable_steps`, `sample` | Sampling |

mod best;
mod best_on_rung;
mod chances;
mod choices;
mod distances;
mod goal;
mod graph;
mod greedy;
mod layers;
mod linked;
mod opening;
mod partial_text;
mod query;
mod rules;
mod sample;
mod sweep;
mod viability;
mod viable_steps;
mod weights;

pub(crate) use best::best;
pub(crate) use greedy::prefetch_greedy_walks;
pub(crate) use linked::LinkedCounts;
pub(crate) use query::{GeneratedText, PromptMatch, Query};
pub(crate) use rules::{Ending, IncludedSymbols, Rules};
pub(crate) use sample::SamplingPlan;
