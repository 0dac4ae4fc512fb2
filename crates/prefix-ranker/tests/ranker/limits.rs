//! Entries that have very many aliases and tags.

use prefix_ranker::{Entry, Error, Ranker};

fn entry_with(aliases: usize, tags: usize) -> Entry<'static> {
    let mut entry = Entry::new("key");
    for number in 0..aliases {
        entry = entry.with_alias(format!("{number:05}"));
    }
    for number in 0..tags {
        entry = entry.with_tag(format!("{number:05}"));
    }
    entry
}

/// To make the rows first would take gigabytes.
#[test]
fn tagged_copies_past_the_limit_are_refused_before_they_are_made() {
    let record = 3 + 1 + 40_000 * 7;
    let alias_rows = 20_000 * 6;
    let rows_of_a_tag = 20_001 * 7 + alias_rows + 4;
    let bytes = record + alias_rows + 20_000 * rows_of_a_tag;
    let refusal = Some(Error::TooMuchText { bytes });

    let entry = entry_with(20_000, 20_000);
    assert_eq!(Ranker::new([entry.clone()]).err(), refusal);
    assert_eq!(
        Ranker::builder().words().build([entry.clone()]).err(),
        refusal
    );

    let mut ranker = Ranker::default();
    assert_eq!(ranker.insert(entry).err(), refusal);
    assert_eq!(ranker.count(""), 0);
}

#[test]
fn inserts_add_aliases_to_an_entry_only_up_to_a_limit() {
    let mut ranker = Ranker::new([entry_with(1990, 9)]).unwrap();
    let with_alias = |alias| Entry::new("key").with_alias(alias).with_weight(1);
    let id = ranker.insert(with_alias("last")).unwrap();

    let refusal = Err(Error::TooManyLabels { labels: 2000 });
    assert_eq!(ranker.insert(with_alias("more")), refusal);
    assert_eq!(ranker.count("more"), 0);

    // What brings no new label is still taken.
    assert_eq!(ranker.insert(with_alias("last")), Ok(id));
    assert_eq!(ranker.get(id).unwrap().weight(), 2);
}

#[test]
fn a_build_joins_any_number_of_rows_of_one_entry() {
    let rows = (0..20_000).map(|number| Entry::new("key").with_alias(number.to_string()));
    let ranker = Ranker::new(rows).unwrap();
    assert_eq!(crate::texts(ranker.completions("19999")), ["key"]);
}

#[test]
fn inserts_add_to_an_entry_only_while_its_aliases_times_its_tags_are_few() {
    let mut ranker = Ranker::new([entry_with(199, 100)]).unwrap();
    let with_alias = |alias| Entry::new("key").with_alias(alias);
    ranker.insert(with_alias("last")).unwrap();
    let refusal = Err(Error::TooManyLabels { labels: 300 });
    assert_eq!(ranker.insert(with_alias("more")), refusal);
}
