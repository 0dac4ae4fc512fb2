//! `schedule mix` and `plan` over shards, by sizes, and with packing.

use std::fs;
use std::io::Write;

use min_append_sequence::{Blend, Packing, Shards};

use crate::sandbox::Sandbox;

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

/// The shards of `web`, in the order of their names' bytes, each with the lengths of its documents.
const WEB: [(&str, &[u32]); 5] = [
    ("web/B.jsonl.zst", &[3, 0, 1, 2]),
    ("web/a-10.jsonl.gz", &[2, 2, 5]),
    ("web/a-9.jsonl", &[1, 4]),
    ("web/a/deeper.jsonl", &[3]),
    ("web/empty.jsonl.gz", &[]),
];
const BOOKS: &[u32] = &[40, 25];

/// Each token tells its shard, its document and its place. The books count as shard 9.
fn token(shard: usize, document: usize, place: usize) -> usize {
    (shard + 1) * 10_000 + document * 100 + place
}

fn row(shard: usize, document: usize, len: u32) -> String {
    let ids: Vec<usize> = (0..len as usize)
        .map(|place| token(shard, document, place))
        .collect();
    format!(r#"{{"id": "{shard}.{document}", "n": {len}, "ids": {ids:?}}}"#)
}

fn rows(shard: usize, lengths: &[u32]) -> String {
    let rows = lengths
        .iter()
        .enumerate()
        .map(|(document, &len)| row(shard, document, len) + "\n");
    rows.collect()
}

/// Returns a sandbox with the folder `web` as Spark would leave it, the file `books`, and a table `t`.
fn with_sources(table: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in ["web/a", "web/_temporary"] {
        fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    for (shard, (name, lengths)) in WEB.into_iter().enumerate() {
        let text = rows(shard, lengths);
        match name.rsplit('.').next() {
            Some("zst") => sandbox.write(name, zstd::encode_all(text.as_bytes(), 1).unwrap()),
            Some("gz") => sandbox.write(name, gzip(&text.replace('\n', "\r\n\r\n"))),
            _ => sandbox.write(name, text),
        };
    }
    for name in [
        "web/_SUCCESS",
        "web/.a-9.jsonl.crc",
        "web/_temporary/a.jsonl",
    ] {
        sandbox.write(name, "no row\n");
    }
    sandbox.write("books", rows(9, BOOKS));
    sandbox.write("t", table);
    sandbox
}

fn mix(sandbox: &Sandbox, options: &str) -> Vec<String> {
    let printed = sandbox.answer(&format!("schedule mix t {options}"));
    printed.lines().map(String::from).collect()
}

#[test]
fn the_rows_of_a_folder_or_a_pattern_come_in_the_order_of_shards() {
    for name in ["web", "./web/", "web/*", "w?b/**/*.jsonl*"] {
        let sandbox = with_sources(&format!("name\n{name}\n"));
        let shards = Shards::new(WEB.map(|(_, lengths)| lengths.len() as u64)).unwrap();
        for (option, shards) in [("", shards.clone()), ("--seed 3", shards.shuffled(3))] {
            let mut cursor = shards.cursor();
            let expected = (0..35).map(|turn| cursor.row(turn)).map(|place| {
                let document = place.row as usize;
                row(place.shard, document, WEB[place.shard].1[document])
            });
            assert_eq!(
                mix(&sandbox, &format!("--take 35 {option}")),
                expected.collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn one_compressed_file_has_the_order_of_the_plain_one() {
    let sandbox = with_sources("name\nbooks\n");
    let plain = mix(&sandbox, "--take 20 --seed 1");
    sandbox.write("books", gzip(&rows(9, BOOKS)));
    assert_eq!(mix(&sandbox, "--take 20 --seed 1"), plain);
}

#[test]
fn packed_sequences_are_those_of_the_library() {
    let sandbox = with_sources("name,weight\nweb,3\nbooks,2\n");
    for end_token in [None, Some(7)] {
        let end_len = u32::from(end_token.is_some());
        let with_ends = |lengths: &'static [u32]| lengths.iter().map(move |len| len + end_len);
        let web = Packing::of_shards(WEB.map(|(_, lengths)| with_ends(lengths)), 6).unwrap();
        let books = Packing::new(with_ends(BOOKS), 6).unwrap();
        let mut cursors = [web.shuffled(4).cursor(), books.shuffled(5).cursor()];

        let mut expected = Vec::new();
        for pick in Blend::from_weights([3, 2])
            .unwrap()
            .picks(999_999)
            .unwrap()
            .take(70)
        {
            let mut ids: Vec<usize> = Vec::new();
            for piece in cursors[pick.source].pieces(pick.turn) {
                let (shard, lengths) = [(piece.shard, WEB[piece.shard].1), (9, BOOKS)][pick.source];
                let own = 0..lengths[piece.document] as usize;
                let document = own
                    .map(|place| token(shard, piece.document, place))
                    .chain(end_token);
                ids.extend(&document.collect::<Vec<_>>()[piece.tokens]);
            }
            let name = ["web", "books"][pick.source];
            expected.push(format!(r#"{{"source": "{name}", "input_ids": {ids:?}}}"#));
        }
        let end = end_token.map_or(String::new(), |id| format!("--end-token {id}"));
        let options = format!("--pack 6 --field ids --seed 4 --from 1000000 --take 70 {end}");
        assert_eq!(mix(&sandbox, &options), expected);
    }
}

#[test]
fn with_any_option_resumed_runs_and_workers_print_what_one_run_does() {
    let staged = "name,weight,from,epochs\nweb,1\nbooks,1,20,9.5\nweb,3,50\n";
    for (table, options) in [
        (staged, ""),
        (staged, "--by bytes"),
        (staged, "--by n --index index"),
        (staged, "--pack 5 --field ids --end-token 0 --index index"),
        ("name\nweb\nbooks\n", "--temperature 2 --by ids"),
        ("name,epochs\nweb,30\nbooks,2.5\n", "--pack 4 --field ids"),
    ] {
        let sandbox = with_sources(table);
        let whole = mix(&sandbox, &format!("{options} --seed 2 --take 120"));
        assert_eq!(whole.len(), 120);
        assert_eq!(
            mix(&sandbox, &format!("{options} --seed 2 --from 8 --take 3")),
            whole[7..10]
        );
        for worker in 0..3 {
            let own = (40..120).filter(|position| position / 7 % 3 == worker);
            let expected: Vec<&str> = own.map(|position| whole[position].as_str()).collect();
            let part = format!(
                "--seed 2 --from 41 --take 80 --block 7 --worker {}/3",
                worker + 1
            );
            assert_eq!(
                mix(&sandbox, &format!("{options} {part}")),
                expected,
                "{options}"
            );
        }
    }
}

/// `web` has 10 rows and 23 tokens, and `books` 2 rows and 65 tokens.
#[test]
fn a_plan_shows_the_weights_of_each_recipe_and_the_mix_follows_it() {
    let weighted = "name,weight\nweb,50%\nbooks,50%\ngone,0\n";
    let names = "name\nweb\nbooks\n";
    let epochs = "name;epochs\nweb;2\nbooks;0,5\n";
    for (table, options, expected) in [
        (
            weighted,
            "10",
            "5 50.00% 0.5000|5 50.00% 2.5000|0 0.00% 0.0000",
        ),
        (
            weighted,
            "348 --by n",
            "325 50.00% 32.5000|23 50.00% 11.5000|0 0.00% 0.0000",
        ),
        (
            weighted,
            "348 --by ids",
            "325 50.00% 32.5000|23 50.00% 11.5000|0 0.00% 0.0000",
        ),
        (
            names,
            "120 --temperature 1",
            "100 83.33% 10.0000|20 16.67% 10.0000",
        ),
        (
            names,
            "260 --temperature 0.5",
            "250 96.15% 25.0000|10 3.85% 5.0000",
        ),
        (
            names,
            "12 --temperature 1 --by n",
            "10 26.14% 1.0000|2 73.86% 1.0000",
        ),
        (
            names,
            "100 --temperature 1 --pack 2 --field ids --end-token 0",
            "33 33.00% 2.0000|67 67.00% 2.0000",
        ),
        (epochs, "99", "20 95.24% 2.0000|1 4.76% 0.5000"),
        (
            epochs,
            "99 --pack 10 --field ids",
            "4 57.14% 1.7391|3 42.86% 0.4615",
        ),
        (
            "name,weight,epochs,cap\nweb,1,2,7\nbooks,1,1.5,9\n",
            "99",
            "7 70.00% 0.7000|3 30.00% 1.5000",
        ),
    ] {
        let sandbox = with_sources(table);
        let plan = sandbox.answer(&format!("schedule plan t {options}"));
        let facts = plan
            .lines()
            .map(|line| line.split_once('\t').unwrap().1.replace('\t', " "));
        assert_eq!(facts.collect::<Vec<_>>().join("|"), expected, "{options}");

        let lines = mix(&sandbox, &format!("--take {options}"));
        let is_of_books = |line: &&String| line.contains(r#""9."#) || line.contains("books");
        let from_books = lines.iter().filter(is_of_books).count();
        assert!(
            plan.contains(&format!("books\t{from_books}\t")),
            "{options}"
        );
    }
}

#[test]
fn shares_of_bytes_hold_over_a_run() {
    let sandbox = with_sources("name,weight\nweb,82\nbooks,18\n");
    let lines = mix(&sandbox, "--by bytes --take 5000 --seed 1");
    let bytes_of = |start| {
        lines
            .iter()
            .filter(|line| line.starts_with(start))
            .map(String::len)
            .sum::<usize>()
    };
    let share = bytes_of(r#"{"id": "9."#) as f64 / bytes_of("") as f64;
    assert!((share - 0.18).abs() < 0.002, "{share}");
}

/// Replaces a file by zeros, and keeps its size and its time.
fn spoil_unseen(sandbox: &Sandbox, name: &str) {
    let metadata = fs::metadata(sandbox.path(name)).unwrap();
    sandbox.write(name, vec![0; metadata.len() as usize]);
    let file = fs::File::options()
        .write(true)
        .open(sandbox.path(name))
        .unwrap();
    file.set_modified(metadata.modified().unwrap()).unwrap();
}

#[test]
fn with_an_index_only_the_shards_that_are_printed_from_are_opened() {
    let sandbox = with_sources("name\nweb\n");
    let options = "--by n --index web/counts --take 4";
    let first_shard = mix(&sandbox, options);
    spoil_unseen(&sandbox, "web/a-10.jsonl.gz");
    assert_eq!(mix(&sandbox, options), first_shard);
    sandbox.assert_fails(
        &format!("schedule mix t {options} --from 5"),
        2,
        "a-10.jsonl.gz: ",
    );
}

#[test]
fn an_index_notices_a_change_and_not_a_copy() {
    let sandbox = with_sources("name\nweb\n");
    let line = "schedule mix t --index index --take 12";
    let before = sandbox.answer(line);
    sandbox.write("web/a-9.jsonl", rows(2, WEB[2].1) + "\n");
    sandbox.assert_prints(line, &before);

    let reversed = row(2, 1, 4) + "\n" + &row(2, 0, 1) + "\n";
    sandbox.write("web/a-9.jsonl", reversed);
    sandbox.assert_fails(line, 2, "this shard has changed");

    sandbox.write("web/new.jsonl", "x\n");
    sandbox.assert_fails(line, 2, "`web/new.jsonl` is new");
    fs::rename(sandbox.path("web/new.jsonl"), sandbox.path("web/a-9.jsonl")).unwrap();
    sandbox.assert_fails(
        line,
        2,
        "a-9.jsonl: expected the data that the index was made of",
    );
    fs::remove_file(sandbox.path("web/a-9.jsonl")).unwrap();
    sandbox.assert_fails(line, 2, "`web/a-9.jsonl` is gone");

    let index = String::from_utf8(sandbox.read("index")).unwrap();
    for (damaged, cause) in [
        (index.replace("end\n", ""), "`end`"),
        (index.replace("mix 1", "mix 2"), "newer release"),
        (index.replace("bytes\t", ""), "line 2"),
        ("name\nweb\n".to_owned(), "some other file"),
    ] {
        sandbox.write("index", &damaged);
        sandbox.assert_fails(line, 2, cause);
        assert_eq!(sandbox.read("index"), damaged.as_bytes());
    }
}

#[test]
fn what_cannot_be_mixed_is_refused_before_anything_is_printed() {
    let weighted = "name,weight\nweb,1\nbooks,1\n";
    for (table, command, cause) in [
        (weighted, "mix t --temperature 2", "--weight none"),
        ("name\nweb\n", "mix t --temperature 0", "above 0"),
        ("name,epochs\nweb,1\nbooks,\n", "mix t", "none for `books`"),
        ("name,epochs\nweb,1.500\n", "mix t", "--decimal"),
        (
            "name,tokens,epochs\nweb,20,4\nbooks,200,1\n",
            "mix t",
            "just sizes",
        ),
        ("name,max_epochs\nbooks,0.1\n", "mix t", "less than one row"),
        ("name,epochs\nweb,-1\n", "mix t", "a number of epochs"),
        ("name,epochs\nweb,1\n", "list t", "no epochs"),
        (
            "name,epochs\nweb,1\n",
            "counts t 1 --method even",
            "no epochs",
        ),
        (
            weighted,
            "mix t --by id",
            "B.jsonl.zst: line 1: expected a number",
        ),
        (weighted, "mix t --by size", "the field `size`"),
        (
            weighted,
            "mix t --pack 4 --field n",
            "an array of token ids",
        ),
        (weighted, "mix t --pack 0 --field ids", "1 to 16777216"),
        (weighted, "mix t --pack 4", "--field"),
        ("name\nweb/*.parquet\n", "mix t", "found none"),
        ("name\nweb/empty*\n", "mix t", "not blank"),
    ] {
        with_sources(table).assert_fails(&format!("schedule {command}"), 2, cause);
    }

    let sandbox = with_sources(weighted);
    let packed = gzip(&rows(0, BOOKS));
    sandbox.write("web/z.jsonl.gz", &packed[..packed.len() - 9]);
    sandbox.assert_fails(
        "schedule mix t",
        2,
        "z.jsonl.gz: the gzip data is cut short",
    );
    sandbox.write("web/README.md", "# Web\n");
    sandbox.assert_fails(
        "schedule mix t",
        2,
        "`README.md`; name the shards by a pattern",
    );
}

/// Users keep such files, so this one has to be read for good.
#[test]
fn an_index_of_version_1_is_read() {
    let sandbox = with_sources("name\nbooks\n");
    let index =
        |rows| format!("nextup-mix 1\nbooks\ttokens=ids\tbooks\t1@0\t{rows}\t65\tc1157cfc\nend\n");
    let line = "schedule plan t 13 --pack 5 --field ids --index index";
    sandbox
        .write("index", index(2))
        .assert_prints(line, "books\t13\t100.00%\t1.0000\n");
    sandbox
        .write("index", index(3))
        .assert_fails(line, 2, "has changed");
}

#[test]
fn side_files_and_packed_copies_never_become_rows() {
    for (source, file, cause) in [
        ("web", "web/dataset_info.json", "two kinds"),
        ("web/*", "web/MD5SUMS", "`MD5SUMS`"),
        ("web/*.jsonl*", "web/a-9.jsonl.zst", "each shard once"),
    ] {
        let sandbox = with_sources(&format!("name\n{source}\n"));
        sandbox.write(file, "no row\n");
        sandbox.assert_fails("schedule mix t --take 1", 2, cause);
    }
}

#[test]
fn an_index_holds_however_the_tables_path_is_spelt() {
    let sandbox = with_sources("");
    sandbox.write("t", format!("name\n{}\n", sandbox.path("web").display()));
    let plan = sandbox.answer("schedule plan t 1 --index index");
    let table = sandbox.path("t");
    sandbox.assert_prints(
        &format!("schedule plan {} 1 --index index", table.display()),
        &plan,
    );
}

/// This text stands for what a release stored. Never change it.
const INDEX_OF_VERSION_1: &str = "nextup-mix 1
web\tfield=n\tweb/a b.jsonl\t44@1798845221446921403\t2\t8\tb04c20be
web\tfield=n\tweb/b.jsonl\t22@1798845221446921403\t1\t4\tb76f991d
end
";

#[test]
fn an_index_of_version_1_still_knows_its_rows() {
    let first_shard = "{\"text\":\"ebb\",\"n\":3}\n{\"text\":\"flood\",\"n\":5}\n";
    let second_shard = "{\"text\":\"tide\",\"n\":4}\n";
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("web")).unwrap();
    sandbox.write("t", "name\nweb\n");
    sandbox.write("web/a b.jsonl", first_shard);
    sandbox.write("web/b.jsonl", second_shard);

    let line = "schedule mix t --by n --index index --take 3";
    sandbox.write("index", INDEX_OF_VERSION_1);
    sandbox.assert_prints(line, &format!("{first_shard}{second_shard}"));

    sandbox.write("index", INDEX_OF_VERSION_1);
    sandbox.write("web/b.jsonl", second_shard.replace("tide", "time"));
    sandbox.assert_fails(line, 2, "this shard has changed");
}
