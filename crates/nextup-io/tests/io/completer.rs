//! A completer answers alike from a dictionary and from its index, whose note records how the
//! dictionary was read.

use nextup_io::dictionary::Options;
use nextup_io::{Completer, DecimalMark, Error, Matching};
use prefix_ranker::Ranker;

use crate::assert_refused;

fn read(bytes: &[u8], options: &Options) -> Result<Completer, Error> {
    let (completer, _) = Completer::read(bytes, options, Matching::Loose, Ranker::builder())?;
    Ok(completer)
}

fn index_of(ranker: &Ranker) -> Vec<u8> {
    let mut index = Vec::new();
    ranker.write_to(&mut index).unwrap();
    index
}

/// Returns the texts that are offered to someone who has typed this.
fn offered(completer: &Completer, typed: &str) -> Vec<String> {
    let key = completer.as_key(typed);
    let found = completer.ranker().search(completer.query(&key));
    found.map(|entry| entry.text().to_owned()).collect()
}

#[test]
fn an_index_stores_its_options_as_the_releases_did() {
    let released_note = "format\tlines\n\
                         decimal\tComma\n\
                         encoding\tEncoding(Encoding { name: \"windows-1252\", .. })\n";
    let options = Options::new()
        .decimal_mark(DecimalMark::Comma)
        .encoding("latin1".parse().ok());
    let completer = read(b"a\n", &options).unwrap();
    let note = completer.ranker().note();
    assert!(note.starts_with(released_note), "{note}");

    let released_index = index_of(&Ranker::new(["a"]).unwrap().with_note(released_note));
    let opened = read(&released_index, &options).unwrap();
    assert_eq!(offered(&opened, ""), ["a"]);

    let other_mark = options.decimal_mark(DecimalMark::Point);
    assert_refused(read(&released_index, &other_mark), "contradicts the index");
}

#[test]
fn an_index_knows_the_columns_that_were_found_and_no_entry_can_forge_its_note() {
    // The note quotes the first entry, whose text here looks like two lines of a note.
    let table = "id,name\n7,\"a\nformat\trime\nweight\tx\"\n";
    let completer = read(table.as_bytes(), &Options::new()).unwrap();
    let index = index_of(completer.ranker());

    let opened = read(&index, &Options::new().id_column("ID")).unwrap();
    assert!(opened.has_ids());

    let forged_column = Options::new().weight_column("x");
    assert_refused(read(&index, &forged_column), "contradicts the index");
}

#[test]
fn rime_gives_whole_codes_first_and_each_text_once() {
    let file = "---\nname: d\n...\n现在\txian zai\t90\n西\txi\t5\n西\txia\t7\n";
    let from_text = read(file.as_bytes(), &Options::new()).unwrap();
    let from_index = read(&index_of(from_text.ranker()), &Options::new()).unwrap();
    for completer in [from_text, from_index] {
        assert_eq!(offered(&completer, "x i"), ["西", "现在"]);
    }
}

#[test]
fn the_unescaped_first_entry_of_an_older_index_passes_for_no_option() {
    let note = "format\tcsv\nfirst\t`a\nid\t1\nb`, of weight 1\n";
    let index = index_of(&Ranker::new(["a"]).unwrap().with_note(note));
    assert!(!read(&index, &Options::new()).unwrap().has_ids());

    let with_ids = Options::new().id_column("1");
    assert_refused(read(&index, &with_ids), "was read without it");
}
