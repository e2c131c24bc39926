//! `kosumi learn questions`: asks `train/distil.py` about a position of each game, hears its
//! answers, and plays on. The end of input ends it.

use std::io::{ErrorKind, Read, Write, stdin, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use rand::SeedableRng;

use super::network::read_records;
use crate::cli::Outcome;
use crate::cli::flags::up_to;
use crate::learn::{Explorer, Source, questions};
use kosumi::board::Size;
use kosumi::playout::Rng;

#[derive(clap::Args)]
pub struct Arguments {
    /// Games that go on side by side
    #[arg(long, value_name = "N", default_value_t = 250, value_parser = up_to(65_536))]
    games: usize,
    /// A folder of SGF files to take positions from; may be given again
    #[arg(long, value_name = "FOLDER")]
    records: Vec<PathBuf>,
    /// The same for life-and-death problems
    #[arg(long, value_name = "FOLDER")]
    problems: Vec<PathBuf>,
    /// Ask only about moves of the 19x19 records, and ignore the answers
    #[arg(long, requires = "records")]
    people: bool,
    /// Read one file in this many, and the seed says which
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to(1000))]
    every: usize,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(Arguments { games, records, problems, people, every, seed }: Arguments) -> Outcome {
    let share = ((seed % every as u64) as usize, every);
    let mut records = read_records(&records, share)?;
    records.sort_by_key(|it| it.line.start.size());
    let problems: Vec<_> = read_records(&problems, share)?.into_iter().map(|it| it.line).collect();
    let rng = &mut Rng::seed_from_u64(seed);
    let sources = if people {
        let largest = &records[records.partition_point(|it| it.line.start.size() < Size::MAX)..];
        vec![Source::People(
            Some(largest).filter(|it| !it.is_empty()).ok_or("there is no 19x19 record")?,
        )]
    } else {
        questions::sources(&records, &problems)
    };
    let sources = sources.into_iter().cycle().take(games);
    let mut explorers: Vec<_> = sources.map(|source| Explorer::new(source, rng)).collect();
    let mut answers = vec![[0; 4]; games * questions::ANSWER_NUMBERS];
    loop {
        let mut asked = Vec::new();
        explorers.iter().for_each(|explorer| questions::ask(explorer, &mut asked, rng));
        stdout().write_all(&asked)?;
        stdout().flush()?;
        match stdin().read_exact(answers.as_flattened_mut()) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(ExitCode::SUCCESS),
            read => read?,
        }
        for (explorer, answer) in
            explorers.iter_mut().zip(answers.chunks(questions::ANSWER_NUMBERS))
        {
            questions::hear(explorer, answer, rng);
        }
    }
}
