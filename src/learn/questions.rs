//! Positions for a teacher on a GPU, in the format that `train/questions.py` reads.

use super::labels::words;
use super::{Explorer, Recorded, Source};
use kosumi::board::{Move, Point, Size};
use kosumi::network::{katago_input, kosumi_planes};
use kosumi::playout::Rng;
use kosumi::sgf::MainLine;

/// Every board lies in the top left corner of one this large, so that all sizes share a batch.
const CANVAS: Size = Size::MAX;
/// The numbers in an answer: each point's share of the policy, a pass's, and the margin.
pub const ANSWER_NUMBERS: usize = CANVAS.area() + 2;
const LEGAL_BIT: u32 = 1 << 31;

/// The sides of the boards that each fifty games are on. Those left over are problems.
const SIDES: [(usize, usize); 6] = [(19, 37), (13, 4), (9, 2), (7, 1), (11, 1), (16, 1)];
const GAMES_PER_MIX: usize = 50;
/// A record gives about a seventh of the labels that a game of self-play does.
const FROM_RECORDS: f64 = 0.9;
/// With fewer records of a size than this, they are used less often.
const PLENTY_OF_RECORDS: f64 = 1000.0;

/// What each of any number of games is to be. The `records` must be sorted by size.
pub fn sources<'a>(records: &'a [Recorded], problems: &'a [MainLine]) -> Vec<Source<'a>> {
    let of_size = |size: Size| {
        let before = |size| records.partition_point(|it| it.line.start.size().side() < size);
        let records = &records[before(size.side())..before(size.side() + 1)];
        let from_records = FROM_RECORDS * (records.len() as f64 / PLENTY_OF_RECORDS).min(1.0);
        Source::Games { size, records, from_records }
    };
    let sides = SIDES.iter().flat_map(|&(side, count)| std::iter::repeat_n(side, count));
    let mut sources: Vec<_> = sides.filter_map(Size::new).map(of_size).collect();
    if !problems.is_empty() {
        sources.resize(GAMES_PER_MIX, Source::Problems(problems));
    }
    sources
}

fn place(size: Size, point: Point) -> usize {
    size.index(point) / size.side() * CANVAS.side() + point.column()
}

/// Writes the student's planes, the move that a person played, the teacher's planes with the legal
/// moves, the teacher's inputs for the whole board, the mover's komi and that person's rank.
pub fn ask(explorer: &Explorer, out: &mut Vec<u8>, rng: &mut Rng) {
    let query = explorer.question(rng);
    let (size, input) = (query.position.size(), katago_input(&query));
    let on_canvas = |words: &[u32]| {
        let mut canvas = [0; CANVAS.area()];
        size.points().zip(words).for_each(|(point, &word)| canvas[place(size, point)] = word);
        canvas
    };
    let mut planes = on_canvas(&input.board.planes);
    input.board.legal.iter().for_each(|&point| planes[place(size, point)] |= LEGAL_BIT);
    let played = explorer.recorded_move().filter(|(point, _)| input.board.legal.contains(point));
    let own_planes = on_canvas(&words(size, &kosumi_planes(&query).0));
    out.extend(own_planes.into_iter().flat_map(|word| (word as u16).to_le_bytes()));
    out.extend(played.map_or(-1, |(point, _)| place(size, point) as i16).to_le_bytes());
    out.extend(planes.into_iter().flat_map(u32::to_le_bytes));
    let last = [input.komi_on_area, played.map_or(0.0, |(_, rank)| rank.stones())];
    out.extend(input.globals.into_iter().chain(last).flat_map(f32::to_le_bytes));
}

pub fn hear(explorer: &mut Explorer, answer: &[[u8; 4]], rng: &mut Rng) {
    let (size, number) = (explorer.size(), |index: usize| f32::from_le_bytes(answer[index]));
    let stones = size.points().map(|point| (point.into(), number(place(size, point))));
    let moves = stones.chain([(Move::Pass, number(CANVAS.area()))]);
    let policy: Vec<_> = moves.filter(|(_, share)| *share > 0.0).collect();
    explorer.advance(&policy, number(CANVAS.area() + 1), None, rng);
}
