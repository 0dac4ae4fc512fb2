//! Counting and generating, against a hash map of runs and `markov`.

use ahash::AHashMap;
use fastrand::Rng;
use kgram_model::{Constraints, Continuation, Model, Prompt, Sampler, WordModel, WordTrainer};

use crate::harness::{Suite, on_one_thread, quantile, seconds};

/// The context length of the cases that do not name one.
const K: usize = 2;

/// The most queries that a case asks.
const MOST_QUERIES: usize = 500_000;

/// How many words are sampled in one round.
const SAMPLED_WORDS: usize = 20_000;

pub(crate) fn run(suite: &mut Suite, text: &str) {
    let words: Vec<&str> = text.split_whitespace().collect();
    let lines: Vec<Vec<&str>> = text
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();

    time_training::<3>(suite, &words);
    time_counting::<3>(suite, &words);
    time_training::<6>(suite, &words);
    time_counting::<6>(suite, &words);
    time_queries(suite, &words);
    time_sampling(suite, &lines);
    for divisor in [100, 10, 1] {
        time_growth(suite, &words[..words.len() / divisor]);
    }
}

/// Stretches of `len` tokens from random places in a text, so frequent ones come more often.
fn random_phrases<T>(tokens: &[T], len: usize) -> Vec<&[T]> {
    let mut rng = Rng::with_seed(3);
    let mut phrases = Vec::new();
    for _ in 0..tokens.len().min(MOST_QUERIES) {
        let start = rng.usize(..tokens.len() - len);
        phrases.push(&tokens[start..start + len]);
    }
    phrases
}

/// The plain way to count runs of N words: one hash map numbers the words, and another counts.
#[derive(Default)]
struct HashCounter<const N: usize> {
    ids: AHashMap<String, u32>,
    counts: AHashMap<[u32; N], u32>,
}

impl<const N: usize> HashCounter<N> {
    fn new(words: &[&str]) -> Self {
        let mut counter = Self::default();
        let mut run = [0; N];
        for (index, &word) in words.iter().enumerate() {
            // Each id moves up one place, and the new one comes last.
            let id = counter.id_of(word);
            run = std::array::from_fn(|place| run.get(place + 1).copied().unwrap_or(id));

            let is_run_full = index + 1 >= N;
            if is_run_full {
                *counter.counts.entry(run).or_default() += 1;
            }
        }
        counter
    }

    /// Copies the word only if it is new.
    #[inline]
    fn id_of(&mut self, word: &str) -> u32 {
        if let Some(&id) = self.ids.get(word) {
            return id;
        }
        let id = self.ids.len() as u32;
        self.ids.insert(word.to_owned(), id);
        id
    }
}

/// The peer's model. It borrows its words, whereas we copy them.
fn markov_chain<'a>(
    k: usize,
    documents: impl IntoIterator<Item = &'a [&'a str]>,
) -> markov::Chain<&'a str> {
    let mut chain = markov::Chain::of_order(k);
    for document in documents {
        chain.feed(document);
    }
    chain
}

/// Training on runs of N words.
fn time_training<const N: usize>(suite: &mut Suite, words: &[&str]) {
    let k = N - 1;
    let train = || WordModel::train(k, [words]).unwrap();
    let train_and_prepare = || {
        let model = train();
        model.prepare();
        model
    };

    let mut case = suite
        .case(format!("Train, k = {k}"), words.len(), 1)
        .time_build("ours", || on_one_thread(train))
        .time("ours, all cores", train)
        .time_build("ours, with every index", || {
            on_one_thread(train_and_prepare)
        })
        .time_build("AHashMap", || HashCounter::<N>::new(words));
    if k == K {
        case = case.time_build("markov", || markov_chain(k, [words]));
    }
    case.run();
}

/// Counting runs of N ids. Ids leave out the lookup of the words, which both sides would have.
fn time_counting<const N: usize>(suite: &mut Suite, words: &[&str]) {
    let k = N - 1;
    let counter = HashCounter::<N>::new(words);
    let ids: Vec<u32> = words.iter().map(|&word| counter.ids[word]).collect();
    let model = Model::train(k, [&ids]).unwrap();
    let runs: Vec<[u32; N]> = random_phrases(&ids, N)
        .into_iter()
        .map(|run| run.try_into().unwrap())
        .collect();
    model.prepare();

    let one_by_one = || -> Vec<u64> { runs.iter().map(|run| model.count(run).unwrap()).collect() };
    let in_a_batch = || model.count_each(&runs).unwrap();
    let by_hash_map =
        || -> Vec<u64> { runs.iter().map(|run| counter.counts[run].into()).collect() };
    assert_eq!(in_a_batch(), by_hash_map());

    let work = format!("Count a run of ids, k = {k}");
    suite
        .case(work, words.len(), runs.len())
        .time("ours", one_by_one)
        .time("ours, in a batch", || on_one_thread(in_a_batch))
        .time("AHashMap", by_hash_map)
        .run();
}

/// The cases that share one model of the whole text, as one document.
fn time_queries(suite: &mut Suite, words: &[&str]) {
    let size = words.len();
    let model = WordModel::train(K, [words]).unwrap();
    time_loading(suite, size, &model);

    let mut prompts = random_phrases(words, K);
    prompts.truncate(prompts.len() / 10);
    time_best(suite, "Best 10 words", &model, &prompts);

    let distinct = with_distinct_counts(&model);
    let fewer_prompts = &prompts[..prompts.len() / 25];
    let work = "Best 10 words, where all counts differ";
    time_best(suite, work, &distinct, fewer_prompts);

    time_constrained_best(suite, size, &model, &prompts);
    time_rare_ending(suite, size, &model);
    time_overlap(suite, &model, words);
}

fn time_loading(suite: &mut Suite, size: usize, model: &WordModel) {
    let mut file = Vec::new();
    model.write_to(&mut file).unwrap();
    suite
        .case("Load", size, 1)
        .time("ours", || WordModel::read_from(&file[..]).unwrap())
        .run();
}

/// The same runs, with counts that nearly all differ, as if they came from a far larger corpus.
fn with_distinct_counts(model: &WordModel) -> WordModel {
    const SCALE: u64 = 1 << 20;
    let mut rng = Rng::with_seed(4);
    let mut trainer = WordTrainer::new(model.k()).unwrap();
    for (run, count) in model.runs() {
        let scaled = count * SCALE + rng.u64(..SCALE);
        trainer.add_run(run, scaled).unwrap();
    }
    trainer.finish().unwrap()
}

fn time_best(suite: &mut Suite, work: &str, model: &WordModel, prompts: &[&[&str]]) {
    let wanted = Constraints::length(10);
    let one_by_one = || -> Vec<_> {
        prompts
            .iter()
            .map(|&prompt| model.prompt(prompt).best(&wanted).unwrap())
            .collect()
    };
    let in_a_batch = || {
        let requests: Vec<_> = model
            .prompt_each(prompts)
            .into_iter()
            .map(|prompt| (prompt, wanted.clone()))
            .collect();
        Prompt::best_each(&requests).unwrap()
    };

    model.prepare();
    suite
        .case(work, model.runs().len(), prompts.len())
        .time("ours", one_by_one)
        .time("ours, in a batch", || on_one_thread(in_a_batch))
        .run();
}

/// Such queries differ much in their times, so this takes the median of 50.
fn time_constrained_best(suite: &mut Suite, size: usize, model: &WordModel, prompts: &[&[&str]]) {
    let median_seconds = || {
        let mut times = Vec::new();
        // Each query takes three prompts: its own, and one for each word that it asks for.
        let (triples, _) = prompts.as_chunks();
        for &[prompt, for_end, for_included] in triples.iter().take(50) {
            let wanted = Constraints::length(20)
                .end_on(for_end[0])
                .include(for_included[0]);
            times.push(seconds(|| model.prompt(prompt).best(&wanted).unwrap()));
        }
        quantile(0.5, times)
    };
    let work = "Best 20 words with an end and an included word, all cores, median";
    suite
        .case(work, size, 1)
        .measure("ours", median_seconds)
        .run();
}

fn time_rare_ending(suite: &mut Suite, size: usize, model: &WordModel) {
    let empty_prompt = || model.prompt([""; 0]);
    let (rarest, _) = empty_prompt().followers().last().unwrap();

    // A wide range of lengths is served by one search for distances to the ending. The narrow one
    // is just too narrow for that, and takes a sweep for each length.
    let narrow = Constraints::lengths(1..=32).end_on(rarest);
    let wide = Constraints::lengths(1..=1000).end_on(rarest);
    suite
        .case(
            "Prepare to end on a rare word within 32, all cores",
            size,
            1,
        )
        .time("ours", || empty_prompt().sampler(&narrow).unwrap())
        .time("ours, within 1,000", || {
            empty_prompt().sampler(&wide).unwrap()
        })
        .run();
}

fn time_overlap(suite: &mut Suite, model: &WordModel, words: &[&str]) {
    const TEXT_LEN: usize = 20;
    let texts: Vec<&[&str]> = words.chunks(TEXT_LEN).take(20_000).collect();
    suite
        .case("Overlap, a word", words.len(), TEXT_LEN * texts.len())
        .time("ours", || on_one_thread(|| model.overlap_each(&texts)))
        .run();
}

/// Both sides write whole lines as vectors of words, until they have enough words.
fn time_sampling(suite: &mut Suite, lines: &[Vec<&str>]) {
    let model = WordModel::train(K, lines).unwrap();
    let chain = markov_chain(K, lines.iter().map(Vec::as_slice));
    let size = model.total_tokens() as usize;

    // The peer does the same work only if it too writes nothing but runs of the corpus.
    for line in chain.iter_for(100) {
        assert!(model.quality(line).unwrap().count > 0);
    }

    // A model keeps what its first sampler builds, so each round needs a fresh one.
    let first_sampler_seconds = || {
        let fresh = WordModel::train(K, lines).unwrap();
        seconds(|| line_sampler(&fresh))
    };
    suite
        .case("Prepare the first sampler of a model", size, 1)
        .measure("ours", first_sampler_seconds)
        .run();

    let sampler = line_sampler(&model);
    let mut seed = 0;
    suite
        .case("Sample a word", size, SAMPLED_WORDS)
        .time("ours", || {
            // Other lines in each round keep the cache from holding their runs.
            seed += 1;
            draw_enough_words(&mut sampler.samples(seed).map(words_of))
        })
        .time("markov", || draw_enough_words(&mut chain.iter()))
        .run();
}

fn line_sampler(model: &WordModel) -> Sampler<WordModel> {
    let whole_line = Constraints::lengths(1..=256).finish();
    model.start().sampler(&whole_line).unwrap().unwrap()
}

fn words_of(line: Continuation<'_, WordModel>) -> Vec<&str> {
    line.tokens().collect()
}

/// Draws lines until they have more than [`SAMPLED_WORDS`] words, and returns how many they have.
///
/// The iterator is `dyn` so that the compiler has to make each line, and cannot just find its
/// length.
fn draw_enough_words(lines: &mut dyn Iterator<Item = Vec<&str>>) -> usize {
    let mut words = 0;
    for line in lines {
        words += line.len();
        if words > SAMPLED_WORDS {
            break;
        }
    }
    words
}

/// Training and counting at one size of text.
fn time_growth(suite: &mut Suite, words: &[&str]) {
    let train = || on_one_thread(|| WordModel::train(K, [words]).unwrap());
    suite.growth("Train, a word", words.len(), words.len(), train);

    let model = train();
    let runs = random_phrases(words, K + 1);
    model.prepare();
    let count_all = || -> u64 { runs.iter().map(|&run| model.count(run).unwrap()).sum() };
    suite.growth("Count a run of words", words.len(), runs.len(), count_all);
}
