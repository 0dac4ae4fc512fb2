//! `kgram-model` against a hash map of runs, and `markov`.

mod harness;

use ahash::AHashMap;
use fastrand::Rng;
use harness::{Suite, data, median, timed};
use kgram_model::{Constraints, Model, Prompt, WordModel, WordTrainer};

fn main() {
    let (mut suite, (texts, origin)) =
        (Suite::new("kgram"), data::texts("gcide.txt", 2_000_000, data::corpus));
    for text in &texts {
        let words: Vec<&str> = text.split_whitespace().collect();
        let lines: Vec<Vec<&str>> =
            text.lines().map(|line| line.split_whitespace().collect()).collect();
        compare::<3>(&mut suite, &words, &lines);
        compare::<6>(&mut suite, &words, &lines);
    }
    suite.finish(origin);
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

fn chain<'a>(
    k: usize,
    documents: impl IntoIterator<Item = &'a [&'a str]>,
) -> markov::Chain<String> {
    let mut chain = markov::Chain::of_order(k);
    for document in documents {
        chain.feed(document.iter().map(|&word| word.to_owned()).collect::<Vec<_>>());
    }
    chain
}

fn compare<const N: usize>(suite: &mut Suite, words: &[&str], lines: &[Vec<&str>]) {
    let (k, size, rng) = (N - 1, words.len(), &mut Rng::with_seed(3));
    let train = || WordModel::train(k, [words]).unwrap();
    let (model, counter) = (train(), Counter::<N>::new(words));
    let ids: Vec<u32> = words.iter().map(|&word| counter.ids[word]).collect();
    let id_model = Model::train(k, [&ids]).unwrap();
    let starts: Vec<usize> = (0..size.min(200_000)).map(|_| rng.usize(..size - k)).collect();
    let runs: Vec<[u32; N]> =
        starts.iter().map(|&start| *ids[start..].first_chunk().unwrap()).collect();
    for (&start, run) in starts.iter().zip(&runs) {
        let counts =
            [model.count(&words[start..start + N]), id_model.count(run)].map(Result::unwrap);
        assert_eq!(counts, [u64::from(counter.counts[run]); 2]);
    }
    let (by_lines, chain_by_lines) =
        (WordModel::train(k, lines).unwrap(), chain(k, lines.iter().map(|line| &line[..])));
    assert!(chain_by_lines.iter_for(100).all(|line| by_lines.quality(line).unwrap().count > 0));

    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    suite.case(format!("Train, k = {k}"), size, 1).time_build("ours", train);
    let training = suite.latest("ours");
    suite
        .time("ours, one thread", || one_thread.install(train))
        .time_build("AHashMap", || Counter::<N>::new(words));
    let counting = suite.latest("AHashMap");
    suite.time_build("markov", || chain(k, [words]));

    let mut stored = Vec::new();
    model.write_to(&mut stored).unwrap();
    suite
        .case(format!("Load, k = {k}"), size, 1)
        .time_build("ours", || WordModel::read_from(&stored[..]).unwrap());
    training.map(|seconds| suite.record("training", seconds));

    suite.case(format!("Count a run of ids, k = {k}"), size, runs.len());
    suite.time("ours", || runs.iter().map(|run| id_model.count(run).unwrap()).sum::<u64>());
    suite.time("AHashMap", || runs.iter().map(|run| u64::from(counter.counts[run])).sum::<u64>());

    suite.case(format!("Count a batch of runs of ids, one thread, k = {k}"), size, runs.len());
    suite.time("ours", || one_thread.install(|| id_model.count_each(&runs).unwrap()));
    suite
        .time("AHashMap", || Vec::from_iter(runs.iter().map(|run| u64::from(counter.counts[run]))));

    let prompts = Vec::from_iter(starts.iter().take(20_000).map(|&start| &words[start..start + k]));
    best(suite, &model, &prompts, &format!("k = {k}"));
    suite.case(format!("The first follower of the empty prompt, k = {k}"), size, 1);
    suite.time("ours", || model.prompt([""; 0]).followers().next());
    if k == 2 {
        let prompts = &prompts[..prompts.len().min(2000)];
        best(suite, &with_distinct_counts(&model, rng), prompts, "all counts distinct");
    }

    let texts = Vec::from_iter(lines.iter().take(10_000));
    suite.case(
        format!("Overlap of a word, one thread, k = {k}"),
        size,
        texts.iter().map(|text| text.len()).sum(),
    );
    suite.time("ours", || one_thread.install(|| model.overlap_each(&texts)));
    if k == 2 {
        // The first range is just too narrow for distances, and is swept.
        let rarest = model.prompt([""; 0]).followers().last().unwrap().0;
        for longest in [32, 1000] {
            let wanted = Constraints::lengths(1..=longest).end_on(rarest);
            suite.case(format!("Prepare to end on a rare word within {longest}"), size, 1);
            suite.time("ours", || model.prompt([""; 0]).sampler(&wanted).unwrap());
        }
    }

    sample(suite, &by_lines, &chain_by_lines);
    if let Some(counting) = counting {
        search(suite, &train(), words, counting);
    }
}

/// As in a table that was counted on a far larger corpus.
fn with_distinct_counts(model: &WordModel, rng: &mut Rng) -> WordModel {
    let mut trainer = WordTrainer::new(model.k()).unwrap();
    for (run, count) in model.runs() {
        trainer.add_run(run, (count << 20) + rng.u64(..1 << 20)).unwrap();
    }
    trainer.finish().unwrap()
}

fn best(suite: &mut Suite, model: &WordModel, prompts: &[&[&str]], kind: &str) {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let wanted = Constraints::length(10);
    let batch = || {
        let requests =
            model.prompt_each(prompts).into_iter().map(|prompt| (prompt, wanted.clone()));
        Prompt::best_each(&Vec::from_iter(requests)).unwrap()
    };
    model.prepare();
    suite.case(
        format!("Best 10 words in a batch, prepared, {kind}"),
        model.runs().len(),
        prompts.len(),
    );
    suite.time("ours", || one_thread.install(batch)).time("ours, one by one", || {
        Vec::from_iter(prompts.iter().map(|&prompt| model.prompt(prompt).best(&wanted).unwrap()))
    });
}

/// Both write whole lines, until they have enough words.
fn sample(suite: &mut Suite, model: &WordModel, chain: &markov::Chain<String>) {
    const WORDS: usize = 5000;
    let wanted = Constraints::lengths(1..=256).finish();
    let (sampler, mut seed) = (model.start().sampler(&wanted).unwrap().unwrap(), 0);
    let enough = |mut lines: &mut dyn Iterator<Item = usize>| {
        Iterator::try_fold(&mut lines, WORDS, usize::checked_sub)
    };
    suite.case(format!("Sample a word, k = {}", model.k()), model.total_tokens(), WORDS);
    suite.time("ours", || {
        seed += 1;
        enough(
            &mut sampler.samples(seed).map(|line| line.tokens().map(std::hint::black_box).count()),
        )
    });
    suite.time("markov", || enough(&mut chain.iter().map(|line| line.len())));
}

/// Each query is timed once, on a fresh model, so the worst includes linking the runs.
fn search(suite: &mut Suite, model: &WordModel, words: &[&str], counting: f64) {
    let (k, rng) = (model.k(), &mut Rng::with_seed(4));
    let query = |_| {
        let [prompt, end, included] = [(); 3].map(|()| rng.usize(..words.len() - k));
        let wanted = Constraints::length(20).end_on(words[end]).include(words[included]);
        timed(|| model.prompt(&words[prompt..prompt + k]).best(&wanted).unwrap()).1.as_secs_f64()
    };
    let times: Vec<f64> = (0..100).map(query).collect();
    let worst = times.iter().copied().fold(0.0, f64::max);
    for (which, seconds) in [("median", median(times).unwrap()), ("worst", worst)] {
        suite.case(
            format!("Best 20 words with an end and an included word, {which}, k = {k}"),
            words.len(),
            1,
        );
        suite.record("ours", seconds).record("AHashMap, training", counting);
    }
}
