//! Each phase's mean loss.

use super::verdict::Review;
use crate::board::Color;

/// Points lost, and in how many moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lost {
    pub points: f32,
    pub moves: usize,
}

impl Lost {
    pub fn mean(self) -> Option<f32> {
        (self.moves > 0).then(|| self.points / self.moves as f32)
    }
}

impl Review {
    /// In the opening, the middle game and the endgame. On 19×19 the opening has 50 moves, and the
    /// endgame starts after move 150.
    pub fn lost_by_phase(&self, color: Color) -> [Lost; 3] {
        let mut phases = [Lost::default(); 3];
        for verdict in self.verdicts.iter().filter(|it| it.played.color == color) {
            let [opening, middle_game, endgame] = &mut phases;
            let lost = match (verdict.played.number * 361).div_ceil(self.size.area()) {
                ..=50 => opening,
                51..=150 => middle_game,
                _ => endgame,
            };
            lost.points += verdict.loss.points;
            lost.moves += 1;
        }
        phases
    }
}

/// There is no sentence about no moves.
pub fn mean_losses(by_phase: [Lost; 3]) -> Option<String> {
    let phases = ["opening", "middle game", "endgame"].into_iter().zip(by_phase);
    let means: Vec<_> =
        phases.filter_map(|(name, lost)| Some(format!("{name} {:.1}", lost.mean()?))).collect();
    (!means.is_empty()).then(|| format!("Points lost a move: {}.", means.join(", ")))
}
