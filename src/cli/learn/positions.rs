//! `kosumi learn positions`: serves positions to a teacher in another program, in little-endian binary.
//!
//! Each round writes, for every game, a `u32` of planes for each point and an `f32` komi. It then
//! reads, for every game, an `f32` policy for each point and a pass, and an `f32` margin. The end
//! of input ends it.

use std::io::{BufWriter, ErrorKind, Read, Write, stdin, stdout};
use std::process::ExitCode;

use rand::SeedableRng;

use crate::cli::flags::up_to;
use crate::learn::{Explorer, Source, describe};
use kosumi::board::{Move, Size};
use kosumi::playout::Rng;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, value_name = "N", default_value_t = Size::NINE)]
    size: Size,
    /// Games that go on side by side
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = up_to(65_536))]
    games: usize,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(Arguments { size, games, seed }: Arguments) -> crate::cli::Outcome {
    let rng = &mut Rng::seed_from_u64(seed);
    let source = Source::Games { size, records: &[], from_records: 0.0 };
    let mut explorers: Vec<Explorer> = (0..games).map(|_| Explorer::new(source, rng)).collect();
    let (mut input, mut out) = (stdin().lock(), BufWriter::new(stdout().lock()));
    let mut answer = vec![[0; 4]; size.area() + 2];
    loop {
        for explorer in &explorers {
            let question = explorer.question(rng);
            let komi = -question.to_move.sign() * question.terms.compensation;
            for word in describe(&question).into_iter().chain([komi.to_bits()]) {
                out.write_all(&word.to_le_bytes())?;
            }
        }
        out.flush()?;
        for explorer in &mut explorers {
            match input.read_exact(answer.as_flattened_mut()) {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(ExitCode::SUCCESS);
                }
                read => read?,
            }
            let numbers: Vec<f32> = answer.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
            let moves = size.points().map(Move::Place).chain([Move::Pass]).zip(numbers.clone());
            let policy: Vec<_> = moves.filter(|(_, share)| *share > 0.0).collect();
            explorer.advance(&policy, numbers[size.area() + 1], None, rng);
        }
    }
}
