//! Finds the picks at many positions, faster than one by one.

use super::cursor::Cursor;
use super::solver::{Engine, Solver};
use crate::even::{Batch, Rounds};
use crate::pick::Pick;
use crate::weighted::is_stepping_faster;

/// A position that has a pick, and where that pick is to go among the answers.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) position: u64,
    pub(crate) answer_index: usize,
}

/// Writes the pick of each request into `answers`. It may reorder the requests.
pub(crate) fn answer_requests(
    engine: &Engine,
    requests: &mut [Request],
    answers: &mut [Option<Pick>],
) {
    match &engine.solver {
        Solver::Even(rounds) => answer_in_batches(engine, rounds, requests, answers),
        Solver::Weighted(_) => answer_in_clusters(engine, requests, answers),
    }
}

/// Answers for an even schedule, whose lookups are cheap but for their cache misses.
fn answer_in_batches(
    engine: &Engine,
    rounds: &Rounds,
    requests: &[Request],
    answers: &mut [Option<Pick>],
) {
    let mut batch = Batch::default();
    for chunk in requests.chunks(Batch::LEN) {
        let claims = batch.look_up(rounds, chunk.iter().map(|request| request.position));
        for (request, claim) in chunk.iter().zip(claims) {
            let pick = engine.sources().to_pick(request.position, claim);
            answers[request.answer_index] = Some(pick);
        }
    }
}

/// Answers for a weighted schedule, whose seeks are dear. Positions that lie close together form a
/// cluster, which takes one seek to its first position, and steps from there to the others.
fn answer_in_clusters(engine: &Engine, requests: &mut [Request], answers: &mut [Option<Pick>]) {
    requests.sort_unstable_by_key(|request| request.position);
    let sources = engine.sources().len();
    let clusters = requests.chunk_by(|a, b| is_stepping_faster(b.position - a.position, sources));

    let mut cursor = Cursor::new(engine);
    for cluster in clusters {
        // The cursor prepares to step after it has sought, which a lone position has no use for.
        if let [lone] = cluster {
            answers[lone.answer_index] = Some(engine.pick_at(lone.position));
            continue;
        }
        for request in cluster {
            answers[request.answer_index] = Some(cursor.visit(request.position));
        }
    }
}
