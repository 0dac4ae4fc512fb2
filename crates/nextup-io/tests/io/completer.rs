use nextup_io::dictionary::Options;
use nextup_io::{Completer, DecimalMark, Error, Matching};
use prefix_ranker::Ranker;

fn read(bytes: &[u8], options: &Options) -> Result<Completer, Error> {
    Ok(Completer::read(bytes, options, Matching::Loose, Ranker::builder())?.0)
}

fn index_of(ranker: &Ranker) -> Vec<u8> {
    let mut index = Vec::new();
    ranker.write_to(&mut index).unwrap();
    index
}

#[test]
fn an_index_stores_its_options_as_the_releases_did() {
    let note = "format\tlines\ndecimal\tComma\nencoding\tEncoding(Encoding { name: \"windows-1252\", .. })\n";
    let options = Options::new()
        .decimal_mark(DecimalMark::Comma)
        .encoding("latin1".parse().ok());
    assert!(
        read(b"a\n", &options)
            .unwrap()
            .ranker()
            .note()
            .starts_with(note)
    );

    let index = index_of(&Ranker::new(["a"]).unwrap().with_note(note));
    assert!(read(&index, &options).is_ok());
    let other = read(&index, &options.decimal_mark(DecimalMark::Point));
    assert!(
        other
            .unwrap_err()
            .to_string()
            .contains("contradicts the index")
    );
}

#[test]
fn an_index_knows_the_columns_that_were_found_and_no_entry_can_forge_its_note() {
    let table = "id,name\n7,\"a\nformat\trime\nweight\tx\"\n";
    let index = index_of(read(table.as_bytes(), &Options::new()).unwrap().ranker());
    assert!(
        read(&index, &Options::new().id_column("ID"))
            .unwrap()
            .has_ids()
    );
    assert!(read(&index, &Options::new().weight_column("x")).is_err());
}

#[test]
fn rime_gives_whole_codes_first_and_each_text_once() {
    let file = "---\nname: d\n...\n现在\txian zai\t90\n西\txi\t5\n西\txia\t7\n";
    let from_text = read(file.as_bytes(), &Options::new()).unwrap();
    let from_index = read(&index_of(from_text.ranker()), &Options::new()).unwrap();
    for completer in [from_text, from_index] {
        let key = completer.as_key("x i");
        let found = completer.ranker().search(completer.query(&key));
        assert!(found.map(|entry| entry.text()).eq(["西", "现在"]));
    }
}
