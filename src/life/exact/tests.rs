use std::collections::HashMap;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::board::{Bitboard, Color, Point, Size};
use crate::host::Host;
use crate::life::effort::Effort;
use crate::life::enclosure::Room;
use crate::life::fate::Fate;
use crate::life::frame::surroundings;
use crate::rules::Position;
use crate::rules::diagram::diagram;
use crate::tactics::unconditional_area;

const OWNER: Color = Color::White;

/// A position, the mover, the ko master and who has one ko.
type Stage = (Position, Color, Option<Color>, Option<Color>);

/// Plain exhaustive search by the rules core: it lists every position that play can reach, and
/// works the challenger's wins back from the ends. It knows no shape but Benson's.
struct Exhaustive {
    stages: Vec<Stage>,
    moves: Vec<Vec<(Move, usize)>>,
    challenger_wins: Vec<bool>,
}

impl Exhaustive {
    fn new(enclosure: &Enclosure, contest: Contest) -> Option<Self> {
        let Contest { mover, challenger, ko_master, has_one_ko } = contest;
        let Enclosure { position, inside, group, fewest, .. } = *enclosure;
        let (mut stages, mut moves) = (vec![(position, mover, ko_master, has_one_ko)], Vec::new());
        let (mut numbers, mut challenger_wins) = (HashMap::new(), Vec::new());
        while let Some(&stage) = stages.get(moves.len()) {
            let own = stage.0.stones(OWNER) & group;
            let is_dead = own.count() < fewest;
            let is_safe = (unconditional_area(&stage.0, OWNER) & own).count() >= fewest;
            challenger_wins.push(if challenger == OWNER { is_safe } else { is_dead });
            let all = inside.points().map(Move::Place).chain([Move::Pass]);
            let number = |mv| {
                let next @ (board, mover, master, one) = after(stage, mv)?;
                let key = (board.stones(OWNER), board.empty(), board.ko(mover), mover, master, one);
                let number = numbers.entry(key).or_insert_with(|| {
                    stages.push(next);
                    stages.len() - 1
                });
                Some((mv, *number))
            };
            moves.push(all.filter(|_| !is_dead && !is_safe).filter_map(number).collect::<Vec<_>>());
            if stages.len() > 6000 {
                return None;
            }
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (number, moves) in moves.iter().enumerate().rev().filter(|(_, it)| !it.is_empty()) {
                let mut wins = moves.iter().map(|&(_, next)| challenger_wins[next]);
                let wins = if stages[number].1 == challenger {
                    wins.any(|it| it)
                } else {
                    wins.all(|it| it)
                };
                has_changed |= wins != challenger_wins[number];
                challenger_wins[number] = wins;
            }
        }
        Some(Self { stages, moves, challenger_wins })
    }
}

fn after((position, mover, master, one): Stage, mv: Move) -> Option<Stage> {
    if mv == Move::Pass {
        let kept = |threats: Option<Color>| threats.filter(|&it| it != OWNER || mover != OWNER);
        return Some((position.without_ko(), !mover, kept(master), kept(one)));
    }
    if let Ok(next) = position.after(mover, mv, false) {
        return Some((
            if master == Some(!mover) { next.without_ko() } else { next },
            !mover,
            master,
            one,
        ));
    }
    let retaken = position.without_ko().after(mover, mv, false).ok()?;
    (one == Some(mover)).then_some((retaken, !mover, master, None))
}

/// White's stones in and around a few points at the corner or the side, within Black's living wall.
fn random_enclosure(rng: &mut impl Rng) -> Option<Enclosure> {
    let size = Size::NINE;
    let (whole, mut space) =
        (Bitboard::whole(size), Bitboard::single(Point::new(rng.random_range(0..2) * 4, 0)));
    let any_of = |points: Bitboard, rng: &mut dyn rand::RngCore| {
        Bitboard::from_iter(points.points().nth(rng.random_range(..points.count())))
    };
    for _ in 0..rng.random_range(3..7) {
        let low =
            (space.neighbours() & whole).points().filter(|it| it.row() < 3).collect::<Bitboard>();
        space |= any_of(low - space, rng);
    }
    let inside = surroundings(space, whole);
    let eyes: Bitboard = [Point::new(0, 8), Point::new(2, 8)].into_iter().collect();
    let (mut black, mut white) = (whole - inside - eyes, inside - space);
    for _ in 0..rng.random_range(0..4) {
        let stone = any_of(white, rng);
        white -= stone;
        black |= if rng.random_bool(0.6) { stone } else { Bitboard::none() };
    }
    for stone in space.points().map(Bitboard::single) {
        match rng.random_range(0..10) {
            0..3 => black |= stone,
            3..5 => white |= stone,
            _ => {}
        }
    }
    let position = Position::with_stones(size, black, white);
    let walls = unconditional_area(&position, Color::Black) & black;
    let is_legal = position.chains().all(|(_, chain)| position.liberties(chain).any());
    let room =
        Room::of(&position, OWNER, white, walls).filter(|_| is_legal && white.count() > 2)?;
    Some(room.filled_for(!OWNER)).filter(|it| !it.prey.any())
}

fn with_budget<T>(work: impl FnOnce(&mut Budget) -> T) -> T {
    work(&mut Budget::new(Effort::evaluations(5000), &Host::default(), &mut ()))
}

#[test]
fn it_agrees_with_exhaustive_search_on_random_small_spaces() {
    compare_with_exhaustive_search(30);
}

#[test]
#[ignore = "it takes a minute"]
fn it_agrees_with_exhaustive_search_on_many_more() {
    compare_with_exhaustive_search(1000);
}

fn compare_with_exhaustive_search(rounds: usize) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut answers, mut kos, mut faults) = ([0; 2], 0, Vec::new());
    for enclosure in std::iter::repeat_with(|| random_enclosure(rng)).flatten().take(rounds) {
        // One solver for all, so that what it keeps from one contest is put to the test in the next.
        let mut solver = solver(&enclosure, 64 << 20);
        for first in Color::BOTH {
            let fates = Fate::preferences(first, OWNER).into_iter();
            let contests = fates.filter_map(|fate| Contest::for_fate(fate, first, OWNER));
            for contest in contests.chain([Contest::to_kill_without_threats(first, OWNER)]) {
                let Some(truth) = Exhaustive::new(&enclosure, contest) else { break };
                kos += usize::from(truth.stages.iter().any(|it| it.0.ko(it.1).any()));
                let openings = truth.moves[0].iter().map(|&(mv, next)| (Some(mv), next));
                for (opening, next) in openings.chain([(None, 0)]) {
                    let wins = truth.challenger_wins[next] == (contest.challenger == first);
                    let found =
                        with_budget(|it| solver.wins(contest, opening.as_slice(), u64::MAX, it));
                    let stones =
                        Color::BOTH.map(|it| enclosure.position.stones(it) & enclosure.inside);
                    let [black, white, inside] = [stones[0], stones[1], enclosure.inside]
                        .map(|it| Vec::from_iter(it.points()));
                    if found != Some(wins) {
                        faults.push(format!("{found:?}: {contest:?} {opening:?} B {black:?} W {white:?} in {inside:?}"));
                    }
                    answers[usize::from(wins)] += 1;
                }
            }
        }
    }
    println!("{answers:?} answers, in {kos} contests with a ko");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(answers[0] > 300 && answers[1] > 300 && kos > 50, "{answers:?} {kos}");
}

/// White's stones in these rows, at the bottom left of a board that is otherwise Black's.
fn corner(rows: &str) -> Enclosure {
    let rows: Vec<String> = rows.lines().map(|row| row.split_whitespace().collect()).collect();
    let above = std::iter::once(".X.".to_owned()).chain(vec![String::new(); 8 - rows.len()]);
    let text: String = above.chain(rows).map(|row| format!("{row:X<9}")).collect();
    let position = *diagram(&text).position();
    let walls = unconditional_area(&position, Color::Black) & position.stones(Color::Black);
    Room::of(&position, OWNER, position.stones(OWNER), walls).unwrap().filled_for(!OWNER)
}

fn fate(rows: &str, first: Color) -> Fate {
    let mut solver = solver(&corner(rows), 64 << 20);
    let mut is_reached =
        |contest| with_budget(|it| solver.wins(contest, &[], u64::MAX, it)).unwrap();
    let mut fates = Fate::preferences(first, OWNER).into_iter();
    fates.find(|&it| Contest::for_fate(it, first, OWNER).is_none_or(&mut is_reached)).unwrap()
}

#[test]
fn it_knows_the_killing_shapes_and_the_sekis() {
    for (rows, expected) in [
        ("O O O O O\nO . X . O\nO O O O O", Fate::Dies),
        ("O O O O\nO . . O\nO . . O", Fate::Dies),
        ("O O O O O\nO . . O O\nO . X . O\nO O . O O", Fate::Dies),
        ("O O O O\n. O O O O\nX X X . O", Fate::Dies),
        ("O O O O O O\n. X X X . O", Fate::Seki),
        ("O O O O O\nO . . O O\nO . . . O", Fate::Lives),
    ] {
        assert_eq!(fate(rows, OWNER), expected, "{rows}");
    }
}

#[test]
fn it_gives_no_answer_once_its_memory_is_full() {
    let enclosure = corner("O O O O O O\n. . . . . O\n. . . . . O");
    let contest = Contest::to_kill_outright(!OWNER, OWNER);
    let answer =
        |bytes| with_budget(|it| solver(&enclosure, bytes).wins(contest, &[], u64::MAX, it));
    assert_eq!([answer(1 << 10), answer(64 << 20)], [None, Some(false)]);
}
