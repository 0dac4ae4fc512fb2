//! Counting and generating, against a hash map of runs and `markov`.

use ahash::AHashMap;
use fastrand::Rng;
use kgram_model::{Constraints, Model, Prompt, WordModel, WordTrainer};

use crate::harness::{Suite, on_one_thread, quantile, seconds};

pub(crate) fn run(suite: &mut Suite, text: &str) {
    let words = Vec::from_iter(text.split_whitespace());
    let lines = Vec::from_iter(
        text.lines()
            .map(|line| Vec::from_iter(line.split_whitespace())),
    );
    count::<3>(suite, &words);
    count::<6>(suite, &words);
    generate(suite, &words);
    sample(suite, &lines);
    for words in [100, 10, 1].map(|part| &words[..words.len() / part]) {
        let train = || on_one_thread(|| WordModel::train(2, [words]).unwrap());
        suite.growth("Train, a word", words.len(), words.len(), train);
        let (model, runs) = (train(), some_runs(words, 3));
        model.prepare();
        suite.growth("Count a run of words", words.len(), runs.len(), || {
            runs.iter()
                .map(|&run| model.count(run).unwrap())
                .sum::<u64>()
        });
    }
}

fn some_runs<T>(tokens: &[T], len: usize) -> Vec<&[T]> {
    let rng = &mut Rng::with_seed(3);
    (0..tokens.len().min(500_000))
        .map(|_| &tokens[rng.usize(..tokens.len() - len)..][..len])
        .collect()
}

/// Counts runs of N word ids.
#[derive(Default)]
struct Counter<const N: usize> {
    ids: AHashMap<String, u32>,
    counts: AHashMap<[u32; N], u32>,
}

impl<const N: usize> Counter<N> {
    fn new(words: &[&str]) -> Self {
        let (mut this, mut run) = (Self::default(), [0; N]);
        for (index, &word) in words.iter().enumerate() {
            let next = this.ids.len() as u32;
            let id = this
                .ids
                .get(word)
                .copied()
                .unwrap_or_else(|| *this.ids.entry(word.to_owned()).or_insert(next));
            run = std::array::from_fn(|place| run.get(place + 1).copied().unwrap_or(id));
            if index + 1 >= N {
                *this.counts.entry(run).or_default() += 1;
            }
        }
        this
    }
}

/// It borrows its words, where we copy them.
fn chain<'a>(
    k: usize,
    documents: impl IntoIterator<Item = &'a [&'a str]>,
) -> markov::Chain<&'a str> {
    let mut chain = markov::Chain::of_order(k);
    documents
        .into_iter()
        .for_each(|document| _ = chain.feed(document));
    chain
}

fn count<const N: usize>(suite: &mut Suite, words: &[&str]) {
    let (k, size) = (N - 1, words.len());
    let train = || WordModel::train(k, [words]).unwrap();
    let prepared = || Some(train()).inspect(WordModel::prepare);
    let case = suite
        .case(format!("Train, k = {k}"), size, 1)
        .time_build("ours", || on_one_thread(train))
        .time("ours, all cores", train)
        .time_build("ours, with every index", || on_one_thread(prepared))
        .time_build("AHashMap", || Counter::<N>::new(words));
    if k == 2 {
        case.time_build("markov", || chain(k, [words]))
    } else {
        case
    }
    .run();

    let counter = Counter::<N>::new(words);
    let ids = Vec::from_iter(words.iter().map(|&word| counter.ids[word]));
    let model = Model::train(k, [&ids]).unwrap();
    let runs: Vec<[u32; N]> = some_runs(&ids, N)
        .iter()
        .map(|run| *run.first_chunk().unwrap())
        .collect();
    let theirs = || Vec::from_iter(runs.iter().map(|run| u64::from(counter.counts[run])));
    model.prepare();
    assert_eq!(model.count_each(&runs).unwrap(), theirs());
    suite
        .case(format!("Count a run of ids, k = {k}"), size, runs.len())
        .time("ours", || {
            Vec::from_iter(runs.iter().map(|run| model.count(run).unwrap()))
        })
        .time("ours, in a batch", || {
            on_one_thread(|| model.count_each(&runs).unwrap())
        })
        .time("AHashMap", theirs)
        .run();
}

fn generate(suite: &mut Suite, words: &[&str]) {
    let (model, size, mut stored) = (
        WordModel::train(2, [words]).unwrap(),
        words.len(),
        Vec::new(),
    );
    model.write_to(&mut stored).unwrap();
    suite
        .case("Load", size, 1)
        .time("ours", || WordModel::read_from(&stored[..]).unwrap())
        .run();

    let prompts = some_runs(words, 2);
    let prompts = &prompts[..prompts.len() / 10];
    best(suite, "Best 10 words", &model, prompts);
    let distinct = with_distinct_counts(&model, &mut Rng::with_seed(4));
    best(
        suite,
        "Best 10 words, where all counts differ",
        &distinct,
        &prompts[..prompts.len() / 25],
    );

    let constrained = |run: &[&[&str]]| {
        let wanted = Constraints::length(20).end_on(run[1][0]).include(run[2][0]);
        seconds(|| model.prompt(run[0]).best(&wanted).unwrap())
    };
    suite
        .case(
            "Best 20 words with an end and an included word, median",
            size,
            1,
        )
        .measure("ours", || {
            quantile(0.5, prompts.chunks(3).take(50).map(constrained))
        })
        .run();

    // The first range is just too narrow for distances, and is swept.
    let rarest = model.prompt([""; 0]).followers().last().unwrap().0;
    let [narrow, wide] = [32, 1000].map(|longest| Constraints::lengths(1..=longest).end_on(rarest));
    suite
        .case("Prepare to end on a rare word within 32", size, 1)
        .time("ours", || model.prompt([""; 0]).sampler(&narrow).unwrap())
        .time("ours, within 1,000", || {
            model.prompt([""; 0]).sampler(&wide).unwrap()
        })
        .run();

    let texts = Vec::from_iter(words.chunks(20).take(20_000));
    suite
        .case("Overlap, a word", size, 20 * texts.len())
        .time("ours", || on_one_thread(|| model.overlap_each(&texts)))
        .run();
}

/// As in a table that was counted on a far larger corpus.
fn with_distinct_counts(model: &WordModel, rng: &mut Rng) -> WordModel {
    let mut trainer = WordTrainer::new(model.k()).unwrap();
    for (run, count) in model.runs() {
        trainer
            .add_run(run, (count << 20) + rng.u64(..1 << 20))
            .unwrap();
    }
    trainer.finish().unwrap()
}

fn best(suite: &mut Suite, work: &str, model: &WordModel, prompts: &[&[&str]]) {
    let wanted = Constraints::length(10);
    let batch = || {
        let requests = model
            .prompt_each(prompts)
            .into_iter()
            .map(|prompt| (prompt, wanted.clone()));
        Prompt::best_each(&Vec::from_iter(requests)).unwrap()
    };
    model.prepare();
    suite
        .case(work, model.runs().len(), prompts.len())
        .time("ours", || {
            Vec::from_iter(
                prompts
                    .iter()
                    .map(|&prompt| model.prompt(prompt).best(&wanted).unwrap()),
            )
        })
        .time("ours, in a batch", || on_one_thread(batch))
        .run();
}

/// Both write whole lines as vectors of words, until they have enough words.
fn sample(suite: &mut Suite, lines: &[Vec<&str>]) {
    const WORDS: usize = 20_000;
    let (model, chain) = (
        WordModel::train(2, lines).unwrap(),
        chain(2, lines.iter().map(|line| &line[..])),
    );
    assert!(
        chain
            .iter_for(100)
            .all(|line| model.quality(line).unwrap().count > 0)
    );
    let wanted = Constraints::lengths(1..=256).finish();
    let prepare = |model: &WordModel| model.start().sampler(&wanted).unwrap().unwrap();
    let fresh = || WordModel::train(2, lines).unwrap();
    let size = model.total_tokens() as usize;
    let first_sampler = || {
        Some(fresh())
            .map(|model| seconds(|| prepare(&model)))
            .unwrap()
    };
    suite
        .case("Prepare the first sampler of a model", size, 1)
        .measure("ours", first_sampler)
        .run();

    let enough = |mut lines: &mut dyn Iterator<Item = Vec<&str>>| {
        Iterator::try_fold(&mut lines, WORDS, |left, line| left.checked_sub(line.len()))
    };
    let (sampler, mut seed) = (model.start().sampler(&wanted).unwrap().unwrap(), 0);
    suite
        .case("Sample a word", size, WORDS)
        .time("ours", || {
            seed += 1;
            enough(&mut sampler.samples(seed).map(|line| line.tokens().collect()))
        })
        .time("markov", || enough(&mut chain.iter()))
        .run();
}
