//! Uses a ranker that may have come from a file that lies. The fuzz target calls this too.

use prefix_ranker::{Query, Ranker, Typos};

/// Its answers may be wrong, but nothing may panic.
pub(crate) fn exercise<T: Default>(mut ranker: Ranker<T>) {
    for (round, typed) in ["", "n", "n1", "munch", "hao ni"]
        .into_iter()
        .cycle()
        .take(10)
        .enumerate()
    {
        let query = Query::new(typed).typos(Typos::One).whole_first();
        for found in ranker
            .search(query)
            .skip(round)
            .take(12)
            .chain(ranker.search(query.tag("DE")))
        {
            let highlight = found.highlight();
            assert!(
                highlight
                    .ranges
                    .into_iter()
                    .all(|range| highlight.key.get(range).is_some())
            );
            _ = (found.payload(), ranker.rank_of(typed, found.id()));
        }
        ranker.completions_with_typos(typed, Typos::Two).nth(50);
        ranker.pick(typed, 11 * round);
        for id in Vec::from_iter(
            ranker
                .completions(typed)
                .take(6 * round)
                .map(|found| found.id()),
        ) {
            _ = if round % 2 == 0 {
                ranker.remove(id).map(|_| 0)
            } else {
                ranker.set_weight(id, 5)
            };
        }
        ranker.hide("n2");
    }
    ranker.set_learned(&ranker.learned()).unwrap();
    ranker.write_with(std::io::sink(), |_, _| ()).unwrap();
}
