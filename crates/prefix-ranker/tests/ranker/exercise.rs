//! Uses a ranker that may have come from a file that lies. The fuzz target calls this too.

use prefix_ranker::{Query, Ranker, Typos};

const TYPED: [&str; 5] = ["", "n", "n1", "munch", "hao ni"];

/// Asks and changes the ranker in every way. Its answers may be wrong, but nothing may panic.
pub(crate) fn exercise<T: Default>(mut ranker: Ranker<T>) {
    for round in 0..2 * TYPED.len() {
        let typed = TYPED[round % TYPED.len()];
        ask(&ranker, typed, round);
        change(&mut ranker, typed, round);
    }
    ranker.set_learned(&ranker.learned()).unwrap();
    ranker.write_with(std::io::sink(), |_, _| ()).unwrap();
}

fn ask<T>(ranker: &Ranker<T>, typed: &str, round: usize) {
    let query = Query::new(typed).typos(Typos::One).whole_first();
    let page = ranker.search(&query).skip(round).take(12);
    for found in page.chain(ranker.search(query.tag("DE"))) {
        let highlight = found.highlight();
        for range in highlight.ranges {
            assert!(highlight.key.get(range).is_some());
        }
        found.payload();
        ranker.rank_of(typed, found.id());
    }

    let as_one_prefix = Query::new(typed).typos(Typos::Two).one_prefix();
    ranker.search(&as_one_prefix).nth(50);
    ranker.search(as_one_prefix.whole_only()).count();
    ranker.search(Query::new(typed).not_tag("N")).facets();
    ranker.find_by_id("7");
    ranker.search(Query::new(typed).whole_first()).nth(round);
}

fn change<T>(ranker: &mut Ranker<T>, typed: &str, round: usize) {
    ranker.pick(typed, 11 * round);
    let first = ranker.completions(typed).take(6 * round);
    let ids: Vec<_> = first.map(|found| found.id()).collect();
    for id in ids {
        if round.is_multiple_of(2) {
            ranker.remove(id);
        } else {
            ranker.set_weight(id, 5);
        }
    }
    ranker.hide("n2");
}
