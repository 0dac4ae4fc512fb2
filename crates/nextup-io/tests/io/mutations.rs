//! The fuzz targets' checks, on seeded changes to good inputs.

use fastrand::Rng;

use crate::readers;

type Reader = fn(&[u8]) -> Result<(), nextup_io::Error>;

#[test]
fn damaged_inputs_are_read_soundly_or_refused_printably() {
    let samples: [(Reader, &str); 19] = [
        (readers::line_index, "a\r\n\n"),
        (readers::sources, "name,weight,from,cap\na,1,,\nb,3,5,7\n"),
        (readers::learned, include_str!("../golden/learned-v2.txt")),
        (
            readers::json_lines,
            r#"{"id": [1], "text": "\"a\" (é),\n\ud800"}"#,
        ),
        (readers::arpa, crate::arpa::FILE),
        (readers::chatnoi, "4 2\na b é c\n2\n3 a b\n1 b é\n"),
        (
            readers::input_method,
            "2\nhello é\n2\nhe 2\ng 99999999999999999999999\n",
        ),
        (
            readers::min_append,
            "3 3\n1 1 2\n2\n1 1000000000000000000\n",
        ),
        (readers::corpus, "Grüße, 你好!\r\nDon't stop.\n"),
        (
            readers::dictionary,
            "sep=;\nTitle\nWord;Count\n\"a;b\";1.200,5\né;3e2\nTotal;1500,5\n",
        ),
        (readers::dictionary, "a b 3 nz\nc# 40 n\n海 5 v\n"),
        (
            readers::dictionary,
            "---\nname: x\ncolumns: [text, code, weight]\n...\n丁\tding\t99.93%\n",
        ),
        (
            readers::sources,
            "name,weight,count,cap\n\"a,é\",4.5%,1 000,\nb,67%,2,9\nTotal,71.5%,,\n",
        ),
        (
            readers::sources,
            "Vote\nparty\t\tvotes\nTotal\t9\na\t\t7\nb\t2\nSubtotal\t9\n",
        ),
        (readers::sources, "0.7 data/a\n0.3 data/é\n"),
        (
            readers::dictionary,
            "id,name,aliases,position\n7,a,b|c,2\n9,é,\\N,1\n",
        ),
        (
            readers::counts,
            "# split: words\na b\t1\n# documents: multiline\na\t1\n",
        ),
        (readers::counts, "<s> a \\u{e9}\t3\na é </s>\t1\n"),
        (readers::learned, include_str!("../golden/learned-v1.txt")),
    ];
    for (read, sample) in samples {
        read(sample.as_bytes()).unwrap();
        let mut refused = 0;
        for seed in 0..3000 {
            let (mut rng, mut bytes) = (Rng::with_seed(seed), sample.as_bytes().to_vec());
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..=bytes.len());
                let new = [
                    *rng.choice(b"\t\n\r \",;.09e%\\\x1b\0\xff").unwrap(),
                    *rng.choice(sample.as_bytes()).unwrap(),
                ];
                bytes.splice(
                    at..bytes.len().min(at + rng.usize(..3)),
                    new[..rng.usize(..=2)].to_vec(),
                );
            }
            if let Err(error) = read(&bytes) {
                assert!(!error.to_string().contains(char::is_control), "{error:?}");
                refused += 1;
            }
        }
        assert!((1..3000).contains(&refused), "{sample}");
    }
}
