//! Positions for a teacher on a GPU, in the format that `train/questions.py` reads.

use std::error::Error;
use std::io::{ErrorKind, Read, Write, stdin, stdout};

use rand::SeedableRng;

use super::explorer::{Explorer, Source};
use super::ranked_games::{RankedGame, of_size};
use kosumi::board::{Bitboard, Move, Point, Size};
use kosumi::network::features;
use kosumi::playout::Rng;

/// Every board lies in the top left corner of one this large, so that all sizes share a batch.
const CANVAS: Size = Size::MAX;
/// The numbers in an answer: each point's share of the policy, a pass's, and the margin.
const ANSWER_NUMBERS: usize = CANVAS.area() + 2;
const LEGAL_BIT: u32 = 1 << 31;

/// The sides of the boards that each fifty games are on. Those left over are problems.
const SIDES: [(usize, usize); 6] = [(19, 37), (13, 4), (9, 2), (7, 1), (11, 1), (16, 1)];
const GAMES_PER_MIX: usize = 50;
/// A record gives about a seventh of the labels that a game of self-play does.
const FROM_RECORDS: f64 = 0.9;
/// With fewer records of a size than this, they are used less often.
const PLENTY_OF_RECORDS: f64 = 1000.0;

/// Where the positions come from. The records must be sorted by size.
#[derive(Clone, Copy)]
pub enum QuestionMix<'a> {
    /// Games of one size or of many, and a few problems.
    Games { size: Option<Size>, records: &'a [RankedGame], problems: &'a [RankedGame] },
    /// Only moves that people played, on 19×19.
    People(&'a [RankedGame]),
}

impl<'a> QuestionMix<'a> {
    /// What each of any number of games is to be, in a cycle.
    fn sources(self) -> Result<Vec<Source<'a>>, &'static str> {
        let (only_size, records, problems) = match self {
            Self::Games { size, records, problems } => (size, records, problems),
            Self::People(records) => {
                return match of_size(records, Size::MAX) {
                    [] => Err("there is no 19x19 record"),
                    records => Ok(vec![Source::People(records)]),
                };
            }
        };
        let games_on = |size: Size| {
            let size = only_size.unwrap_or(size);
            let records = of_size(records, size);
            let from_records = FROM_RECORDS * (records.len() as f64 / PLENTY_OF_RECORDS).min(1.0);
            Source::Games { size, records, from_records }
        };
        let sides = SIDES.iter().flat_map(|&(side, count)| std::iter::repeat_n(side, count));
        let mut sources: Vec<_> = sides.filter_map(Size::new).map(games_on).collect();
        if !problems.is_empty() {
            sources.resize(GAMES_PER_MIX, Source::Problems(problems));
        }
        Ok(sources)
    }
}

/// Asks on stdout about a position of each game, reads the answers from stdin, and plays on. The
/// end of input ends it.
pub fn serve_questions(mix: QuestionMix, games: usize, seed: u64) -> Result<(), Box<dyn Error>> {
    let rng = &mut Rng::seed_from_u64(seed);
    let sources = mix.sources()?.into_iter().cycle().take(games);
    let mut explorers: Vec<_> = sources.map(|source| Explorer::new(source, rng)).collect();
    let mut answers = vec![[0; 4]; games * ANSWER_NUMBERS];
    loop {
        let mut asked = Vec::new();
        explorers.iter().for_each(|explorer| ask(explorer, &mut asked, rng));
        stdout().write_all(&asked)?;
        stdout().flush()?;
        match stdin().read_exact(answers.as_flattened_mut()) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
            read => read?,
        }
        for (explorer, answer) in explorers.iter_mut().zip(answers.chunks(ANSWER_NUMBERS)) {
            hear(explorer, answer, rng);
        }
    }
}

fn place(size: Size, point: Point) -> usize {
    size.index(point) / size.width() * CANVAS.width() + point.column()
}

/// For each point in reading order, a bit for each plane.
fn words(size: Size, planes: &[Bitboard]) -> Vec<u32> {
    let bits =
        |point| planes.iter().rev().fold(0, |bits, set| bits << 1 | u32::from(set.contains(point)));
    size.points().map(bits).collect()
}

/// Writes the student's planes, the move that a person played, the teacher's planes with the legal
/// moves, the teacher's inputs for the whole board, the mover's komi and that person's rank.
fn ask(explorer: &Explorer, out: &mut Vec<u8>, rng: &mut Rng) {
    let state = explorer.question(rng);
    let (size, input) = (
        state.position.size(),
        features::katago::input(&state, kosumi::board::Symmetry::IDENTITY, false),
    );
    let on_canvas = |words: &[u32]| {
        let mut canvas = [0; CANVAS.area()];
        size.points().zip(words).for_each(|(point, &word)| canvas[place(size, point)] = word);
        canvas
    };
    let mut planes = on_canvas(&input.planes);
    input.legal.iter().for_each(|&point| planes[place(size, point)] |= LEGAL_BIT);
    let played = explorer.recorded_move().filter(|(point, _)| input.legal.contains(point));
    let own_planes = on_canvas(&words(size, &features::kosumi::planes(&state).0));
    out.extend(own_planes.into_iter().flat_map(|word| (word as u16).to_le_bytes()));
    out.extend(played.map_or(-1, |(point, _)| place(size, point) as i16).to_le_bytes());
    out.extend(planes.into_iter().flat_map(u32::to_le_bytes));
    let last = [input.komi_on_area, played.map_or(0.0, |(_, rank)| rank.stones())];
    out.extend(input.globals.into_iter().chain(last).flat_map(f32::to_le_bytes));
}

fn hear(explorer: &mut Explorer, answer: &[[u8; 4]], rng: &mut Rng) {
    let (size, number) = (explorer.size(), |index: usize| f32::from_le_bytes(answer[index]));
    let stones = size.points().map(|point| (point.into(), number(place(size, point))));
    let moves = stones.chain([(Move::Pass, number(CANVAS.area()))]);
    let policy: Vec<_> = moves.filter(|(_, share)| *share > 0.0).collect();
    explorer.advance(&policy, number(CANVAS.area() + 1), rng);
}
