//! The commands and their options. The doc comments here are what `--help` prints.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use nextup_io::DecimalMark;
use nextup_io::corpus::Split;

use crate::cli;
use crate::cli::budget::Budget;
use crate::cli::corpus::Corpus;

/// Makes the example that ends a help: a line that trains `harbour.kgram`, and then these lines.
macro_rules! example {
    ($($line:literal),+) => {
        concat!(
            "Example:\n  ngram train --lines -o harbour.kgram examples/data/harbour.txt",
            $("\n  ", $line),+
        )
    };
}

/// Counts runs of words, scores text by them, and writes text that keeps to them and to your
/// constraints.
#[derive(clap::Parser)]
#[command(name = "ngram")]
#[command(after_help = example!("ngram sample harbour.kgram '' --start --finish -m 6..20"))]
pub(crate) enum Command {
    /// Counts the runs in text files, and saves them as a model
    #[command(after_help = example!("ngram info harbour.kgram"))]
    Train(Train),

    /// Prints how often a phrase of 1 to K + 1 words occurs
    #[command(after_help = example!("ngram count harbour.kgram 'the ferry'"))]
    Count(Count),

    /// Prints the words that follow a phrase, and their counts
    #[command(after_help = example!("ngram next harbour.kgram 'the ferry'"))]
    Next(Next),

    /// Prints the count of a sentence's rarest run
    #[command(after_help = example!("ngram quality harbour.kgram 'the ferry leaves at dawn'"))]
    Quality(Quality),

    /// Prints for each row the words in its longest phrase that occurs, its runs that occur, and
    /// all its runs
    #[command(after_help = example!("ngram overlap harbour.kgram examples/data/harbour.txt"))]
    Overlap(Overlap),

    /// Prints the most frequent phrases, and their counts
    #[command(after_help = example!("ngram top harbour.kgram -l 2 -n 3"))]
    Top(Top),

    /// Prints the continuation whose rarest run is as frequent as can be
    #[command(after_help = example!("ngram best harbour.kgram 'the ferry' -m 3..12 --end dusk"))]
    Best(Request),

    /// Prints continuations drawn at random
    #[command(after_help = example!(
        "ngram sample harbour.kgram '' --start --finish -m 6..20 -n 3"
    ))]
    Sample(Sample),

    /// Makes a language model of a model's counts, by Kneser-Ney
    #[command(after_help = example!("ngram estimate harbour.kgram -o harbour.lm"))]
    Estimate(Estimate),

    /// Makes a language model of text or of counts in one step, within a budget of memory
    #[command(
        after_help = "Example:\n  ngram build --compact -o harbour.lm examples/data/harbour.txt"
    )]
    Build(Build),

    /// Makes a language model about a quarter of the size, with 8 bits for each number
    #[command(after_help = example!(
        "ngram estimate harbour.kgram -o harbour.lm",
        "ngram compact harbour.lm -o small.lm"
    ))]
    Compact(Compact),

    /// Prints for each row its log10 probability, tokens, unknown words and perplexity
    #[command(after_help = example!(
        "ngram estimate harbour.kgram -o harbour.lm",
        "echo 'The ferry leaves.' | ngram score harbour.lm"
    ))]
    Score(ScoreFiles),

    /// Prints the most probable next words, and their log10 probabilities
    #[command(after_help = example!(
        "ngram estimate harbour.kgram -o harbour.lm",
        "ngram predict harbour.lm 'over the' --prefix s"
    ))]
    Predict(Predict),

    /// Adds models together
    #[command(after_help = example!("ngram merge -o twice.kgram harbour.kgram harbour.kgram"))]
    Merge(Merge),

    /// Prints a model as a table of counts, or a language model as ARPA
    #[command(after_help = example!("ngram export harbour.kgram"))]
    Export { model: PathBuf },

    /// Makes a model of a table of counts, or a language model of an ARPA file
    #[command(after_help = example!("ngram export harbour.kgram | ngram import -o copy.kgram -"))]
    Import(Import),

    /// Prints what a model holds
    #[command(after_help = example!("ngram info harbour.kgram"))]
    Info {
        model: PathBuf,
        /// How text is split for a binary file of KenLM's [default: whitespace]
        #[arg(long)]
        split: Option<Split>,
    },
}

#[derive(clap::Args)]
pub(crate) struct Count {
    pub(crate) model: PathBuf,
    #[arg(required_unless_present = "each", conflicts_with = "each")]
    pub(crate) phrase: Option<String>,
    #[command(flatten)]
    pub(crate) each: Each,
}

#[derive(clap::Args)]
pub(crate) struct Quality {
    pub(crate) model: PathBuf,
    #[arg(required_unless_present = "each", conflicts_with = "each")]
    pub(crate) sentence: Option<String>,
    #[command(flatten)]
    pub(crate) each: Each,
}

#[derive(clap::Args)]
pub(crate) struct Each {
    /// Answer each row of this file instead; `-` is standard input
    #[arg(id = "each", long = "each", value_name = "FILE")]
    pub(crate) file: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) corpus: Corpus,
}

#[derive(clap::Args)]
pub(crate) struct Next {
    pub(crate) model: PathBuf,
    pub(crate) phrase: String,
    /// How many to print
    #[arg(short = 'n', default_value = "10", value_name = "N")]
    pub(crate) most: usize,
}

#[derive(clap::Args)]
pub(crate) struct Overlap {
    pub(crate) model: PathBuf,
    /// `-` is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Keep the lines of a row of JSON apart, so that no phrase crosses them
    #[arg(long)]
    pub(crate) lines: bool,
    #[command(flatten)]
    pub(crate) corpus: Corpus,
}

#[derive(clap::Args)]
pub(crate) struct Top {
    pub(crate) model: PathBuf,
    /// Their number of words [default: K + 1]
    #[arg(short, value_name = "LENGTH")]
    pub(crate) length: Option<usize>,
    /// How many to print
    #[arg(short = 'n', default_value = "10", value_name = "N")]
    pub(crate) most: usize,
}

#[derive(clap::Args)]
pub(crate) struct Merge {
    /// Where to save the model; `-` is standard output
    #[arg(short, value_name = "MODEL")]
    pub(crate) output: PathBuf,
    #[arg(required = true, value_name = "MODEL")]
    pub(crate) models: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct Train {
    /// The length of a context; runs have one word more
    #[arg(short, default_value = "2")]
    pub(crate) k: usize,
    /// `words` takes words and punctuation marks, in lower case and with one spelling for what
    /// looks alike; `whitespace` keeps tokens as they are
    #[arg(long, default_value = "words")]
    pub(crate) split: Split,
    /// Make each line a document, and not each file or row of JSON
    #[arg(long)]
    pub(crate) lines: bool,
    /// Where to save the model; `-` is standard output
    #[arg(short, value_name = "MODEL")]
    pub(crate) output: PathBuf,
    /// Text or JSON Lines, plain or under gzip or zstd; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) corpus: Corpus,
}

#[derive(clap::Args)]
pub(crate) struct Import {
    /// How to split prompts [default: as its line `# split:` says; else `whitespace`, or for a
    /// table `words` if that can give all its words]
    #[arg(long)]
    pub(crate) split: Option<Split>,
    /// The decimal mark, `.` or `,`, where the counts do not show it
    #[arg(long, value_name = "MARK")]
    pub(crate) decimal: Option<DecimalMark>,
    /// Give the language model of an ARPA file the compact form
    #[arg(long)]
    pub(crate) compact: bool,
    /// Where to save the model; `-` is standard output
    #[arg(short, value_name = "MODEL")]
    pub(crate) output: PathBuf,
    /// Rows of `word word word<TAB>count`, or an ARPA file, plain or under gzip or zstd; `-` is
    /// standard input
    pub(crate) table: PathBuf,
    #[command(flatten)]
    pub(crate) text: cli::Text,
}

#[derive(clap::Args)]
pub(crate) struct Estimate {
    /// Counts in which each document is a sentence
    pub(crate) model: PathBuf,
    /// Where to save the language model; `-` is standard output
    #[arg(short, value_name = "LM")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) pruning: Pruning,
    /// Take each document for one sentence, even if it had several lines
    #[arg(long)]
    pub(crate) documents: bool,
}

#[derive(clap::Args)]
pub(crate) struct Pruning {
    /// Leave out the n-grams of two words or more that occur at most this often. A list such as 0,0,1
    /// has a threshold for each order from the first, and its last holds for the rest
    #[arg(long, default_value = "0", value_name = "C[,C...]", value_delimiter = ',', action = clap::ArgAction::Set)]
    pub(crate) prune: Vec<u64>,
    /// Keep only the n-grams whose words are all in this file, which is split as the text is
    #[arg(long, value_name = "FILE")]
    pub(crate) vocabulary: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct Build {
    /// The length of a context; the order is one more [default: 2, or what the counts have]
    #[arg(short)]
    pub(crate) k: Option<usize>,
    /// `words` or `whitespace`, as for `train` [default: words; for counts, as for `import`]
    #[arg(long)]
    pub(crate) split: Option<Split>,
    /// Read rows of `word word word<TAB>count` in place of text
    #[arg(long, conflicts_with_all = ["field", "plain", "skip_bad"])]
    pub(crate) counts: bool,
    #[command(flatten)]
    pub(crate) budget: Budget,
    /// The folder for what does not fit in memory [default: the system's, such as $TMPDIR]
    #[arg(long, value_name = "DIR")]
    pub(crate) temp: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) pruning: Pruning,
    /// Write the compact form
    #[arg(long, conflicts_with = "arpa")]
    pub(crate) compact: bool,
    /// Write an ARPA file
    #[arg(long)]
    pub(crate) arpa: bool,
    /// Where to save the language model; `-` is standard output
    #[arg(short, value_name = "OUT")]
    pub(crate) output: PathBuf,
    /// Text with a sentence on each line, or JSON Lines, plain or under gzip or zstd; `-` is
    /// standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) corpus: Corpus,
}

#[derive(clap::Args)]
pub(crate) struct Compact {
    #[arg(value_name = "LM")]
    pub(crate) model: PathBuf,
    /// Where to save the compact model; `-` is standard output
    #[arg(short, value_name = "LM")]
    pub(crate) output: PathBuf,
}

#[derive(clap::Args)]
pub(crate) struct ScoreFiles {
    /// A language model, or a probing binary file of KenLM's
    #[arg(value_name = "LM")]
    pub(crate) model: PathBuf,
    /// How to split text for a binary file of KenLM's [default: whitespace]
    #[arg(long)]
    pub(crate) split: Option<Split>,
    /// Text with a sentence on each line, or JSON Lines; `-` is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Print instead each token, its log10 probability and the length that matched
    #[arg(long, conflicts_with_all = ["min_perplexity", "max_perplexity", "add_field"])]
    pub(crate) words: bool,
    /// Print instead the rows whose perplexity is at least this, as they are
    #[arg(long, value_name = "P", value_parser = not_negative)]
    pub(crate) min_perplexity: Option<f64>,
    /// Print instead the rows whose perplexity is at most this, as they are
    #[arg(long, value_name = "P", value_parser = not_negative)]
    pub(crate) max_perplexity: Option<f64>,
    /// Print instead each row of JSON, with its perplexity in this field
    #[arg(long, value_name = "NAME", conflicts_with = "plain")]
    pub(crate) add_field: Option<String>,
    #[command(flatten)]
    pub(crate) corpus: Corpus,
}

#[derive(clap::Args)]
pub(crate) struct Predict {
    #[arg(value_name = "LM")]
    pub(crate) model: PathBuf,
    /// The words so far; may be empty
    pub(crate) context: String,
    /// The context begins a sentence
    #[arg(long)]
    pub(crate) start: bool,
    /// Only words that begin with these letters
    #[arg(
        long,
        default_value = "",
        hide_default_value = true,
        value_name = "LETTERS"
    )]
    pub(crate) prefix: String,
    /// How many to print
    #[arg(short = 'n', default_value = "10", value_name = "N")]
    pub(crate) most: usize,
}

#[derive(clap::Args)]
pub(crate) struct Request {
    pub(crate) model: PathBuf,
    /// The words to go on from; may be empty
    pub(crate) prompt: String,
    /// How many words to add: a number, or a range that includes both ends
    #[arg(short = 'm', value_name = "M[..M]", value_parser = lengths)]
    pub(crate) lengths: RangeInclusive<usize>,
    /// Begin where a document begins
    #[arg(long)]
    pub(crate) start: bool,
    /// End on this word
    #[arg(long, value_name = "WORD", conflicts_with = "finish")]
    pub(crate) end: Option<String>,
    /// End where a document ends
    #[arg(long)]
    pub(crate) finish: bool,
    /// Use this word; may be given up to four times
    #[arg(long, value_name = "WORD")]
    pub(crate) include: Vec<String>,
    /// Never use this word; may be repeated
    #[arg(long, value_name = "WORD")]
    pub(crate) ban: Vec<String>,
    /// Print the words as people write them
    #[arg(long)]
    pub(crate) prose: bool,
}

#[derive(clap::Args)]
pub(crate) struct Sample {
    #[command(flatten)]
    pub(crate) request: Request,
    /// The same seed gives the same text, within one release [default: a new one each time]
    #[arg(long, value_name = "S")]
    pub(crate) seed: Option<u64>,
    /// Use only runs that occur at least this often
    #[arg(long, default_value = "1", value_name = "C")]
    pub(crate) floor: u64,
    /// Below 1 favours frequent words, and above 1 rare ones
    #[arg(long, default_value = "1", value_name = "T", value_parser = not_negative)]
    pub(crate) temperature: f64,
    /// How many to print
    #[arg(short = 'n', default_value = "1", value_name = "N")]
    pub(crate) samples: usize,
}

/// Parses `8` as that length alone, and `5..12` as a range that includes both its ends.
fn lengths(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (shortest, longest) = text.split_once("..").unwrap_or((text, text));
    match (shortest.parse(), longest.parse()) {
        (Ok(shortest), Ok(longest)) => Ok(shortest..=longest),
        _ => Err("expected a number of words such as 8, or a range such as 5..12"),
    }
}

fn not_negative(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(number) if number >= 0.0 => Ok(number),
        _ => Err("expected a number, 0 or more"),
    }
}
