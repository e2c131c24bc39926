//! Positions labelled by a KataGo network, in the format that `train/samples.py` reads.

use rand::seq::index::sample;

use super::Explorer;
use kosumi::board::{Bitboard, Move, Point, Size};
use kosumi::network::{Query, Runner, kosumi_planes};
use kosumi::playout::Rng;
use kosumi::tactics::{Ladders, Reading, proven_areas};

const MAGIC: &[u8; 8] = b"KOSLABEL";
/// The points of each position at which the teacher's last trunk layer is kept.
const PLACES: usize = 64;
const STEPS_PER_LOGIT: f32 = 256.0;

/// A file of `count` labels, unless the teacher is not a KataGo network.
pub fn label(
    explorer: &mut Explorer,
    count: usize,
    [teacher, student]: [&mut Runner; 2],
    rng: &mut Rng,
) -> Option<Vec<u8>> {
    let mut file = Vec::new();
    for _ in 0..count {
        let query = explorer.question(rng);
        let size = query.position.size();
        let places = sample(rng, size.area(), PLACES.min(size.area())).into_vec();
        let (evaluation, features) = teacher.teach(&query, &places)?;
        if file.is_empty() {
            let header = [size.side(), places.len(), features.len() / places.len()];
            file.extend(MAGIC);
            file.extend(header.into_iter().flat_map(|count| (count as u32).to_le_bytes()));
        }
        let mut logits = vec![i16::MIN; size.area() + 1];
        for &(mv, logit) in &evaluation.moves {
            let index = mv.point().map_or(size.area(), |point| size.index(point));
            logits[index] = ((logit * STEPS_PER_LOGIT).round() as i16).max(-i16::MAX);
        }
        let outcome = evaluation.outcome;
        let komi = -query.to_move.sign() * query.terms.compensation;
        let values = [komi, outcome.win_rate(query.smooth_komi()), outcome.margin];
        let words = words(size, &kosumi_planes(&query).0);
        file.extend(words.into_iter().flat_map(|word| (word as u16).to_le_bytes()));
        file.extend(logits.into_iter().flat_map(i16::to_le_bytes));
        file.extend(evaluation.ownership.iter().map(|owner| (owner * 127.0).round() as i8 as u8));
        file.extend(values.into_iter().flat_map(f32::to_le_bytes));
        file.extend(places.into_iter().flat_map(|place| (place as u16).to_le_bytes()));
        file.extend(features.into_iter().map(|x| (x.max(0.0).sqrt() * 64.0).round() as u8));
        explorer.advance(&evaluation.policy(), outcome.margin, Some(student), rng);
    }
    Some(file)
}

/// For each point in reading order, a bit for each plane.
pub(super) fn words(size: Size, planes: &[Bitboard]) -> Vec<u32> {
    let bits =
        |point| planes.iter().rev().fold(0, |bits, set| bits << 1 | u32::from(set.contains(point)));
    size.points().map(bits).collect()
}

/// The planes for a teacher in another program: the student's sixteen, the legal moves, the moves
/// from two to five turns ago, the ladders one and two turns ago, and each side's area.
pub fn describe(query: &Query) -> Vec<u32> {
    let stones = query.history.iter().map_while(|turn| turn.and_then(|(_, mv)| Move::point(mv)));
    let history: Vec<Point> = stones.collect();
    let laddered = |back: usize| {
        let then = back.min(history.len()).checked_sub(1);
        Ladders::of(then.map_or(&query.position, |i| &query.earlier[i]), Reading::QUICK).stones
    };
    let ((own, legal), areas) = (kosumi_planes(query), proven_areas(&query.position, false));
    let mut planes = own.to_vec();
    planes.push(legal);
    planes.extend((1..5).map(|back| history.get(back).copied().into_iter().collect::<Bitboard>()));
    planes.extend([laddered(1), laddered(2), areas[query.to_move], areas[!query.to_move]]);
    words(query.position.size(), &planes)
}
