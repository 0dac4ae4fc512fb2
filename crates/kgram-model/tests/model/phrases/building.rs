//! The limits of building, and the inputs that would take a careless index quadratic time.

use kgram_model::phrases::ShardBuilder;
use kgram_model::{Error, PhraseIndex};

#[test]
fn a_document_past_the_budget_is_refused_after_those_before_it_were_built() {
    let mut built_tokens = 0;
    let mut builder = ShardBuilder::<str, _>::new(10_000, |shard| {
        built_tokens += shard.token_count();
        Ok(())
    });
    builder.add_document(["a"; 500], None).unwrap();
    let error = builder.add_document(["a"; 5000], None).unwrap_err();
    assert!(
        matches!(error, Error::DocumentTooLarge { memory: 10_000, .. }),
        "{error}"
    );
    assert_eq!(built_tokens, 500);
}

#[test]
fn an_index_of_nothing_has_no_answers() {
    let of_no_documents = PhraseIndex::<u32>::from_documents([[0; 0]; 0]).unwrap();
    let of_empty_documents = PhraseIndex::<u32>::from_documents([[0; 0]; 3]).unwrap();
    for index in [PhraseIndex::new([]), of_no_documents, of_empty_documents] {
        assert_eq!(index.count(&[1]), 0);
        assert_eq!(index.next(&[1]).followers, []);
        assert!(index.find(&[1], 1).is_empty());
        assert!(index.match_text(&[1], 1).longest.is_none());
        assert_eq!(index.repeats(1, 1000).unwrap().count(), 0);
    }
}

/// Asking at every place of these texts would take hours.
#[test]
fn a_text_that_repeats_itself_for_longer_than_the_corpus_is_matched() {
    for period in [1, 2, 7] {
        let text: Vec<u32> = (0..period).cycle().take(600_000).collect();
        let index = PhraseIndex::<u32>::from_documents([&text[..300_000]]).unwrap();
        let found = index.match_text(&text, 13);
        assert_eq!(found.covered_count(), 600_000);
        assert_eq!(found.longest.unwrap().positions, 0..300_000);
        assert_eq!(index.match_text(&text, 300_001).covered_count(), 0);

        let repeat = index
            .repeats(50, usize::MAX)
            .unwrap()
            .next()
            .unwrap()
            .unwrap();
        assert_eq!(repeat.positions, period as usize..300_000);
    }
}

#[test]
fn a_long_document_with_one_change_is_matched_on_either_side() {
    let mut text: Vec<u32> = (0..400_000).collect();
    let index = PhraseIndex::<u32>::from_documents([&text]).unwrap();
    text[200_000] = 5;
    let found = index.match_text(&text, 13);
    assert_eq!(found.covered, [0..200_000, 200_001..400_000]);
    assert_eq!(found.longest.unwrap().positions, 0..200_000);
}
