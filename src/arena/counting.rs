//! The count, when each player has an opinion on which stones are dead.

use kosumi::board::{Bitboard, ByColor, Color};
use kosumi::rules::{Counting, Game, Position, Score, Status};

/// What each player claims, widened to whole chains of real stones.
#[derive(Clone, Copy)]
pub(super) struct Claims(ByColor<Status>);

impl Claims {
    pub fn new(position: &Position, said: ByColor<Status>) -> Self {
        let chains_at = |points: Bitboard| {
            let [black, white] = Color::BOTH.map(|color| position.stones(color));
            (points & black).flood(black) | (points & white).flood(white)
        };
        Self(ByColor::from_fn(|color| {
            let dead = chains_at(said[color].dead);
            Status { dead, seki: chains_at(said[color].seki) - dead, ..Status::default() }
        }))
    }

    /// The count, if both claims lead to the same winner. The smaller margin stands.
    pub fn undisputed_score(&self, game: &Game) -> Option<Score> {
        let [black, white] = self.0.0.map(|status| game.score(status));
        let closer = if black.lead().abs() <= white.lead().abs() { black } else { white };
        (black.winner() == white.winner()).then_some(closer)
    }

    /// What both players say.
    fn common(&self) -> Status {
        let [black, white] = self.0.0;
        Status { dead: black.dead & white.dead, seki: black.seki & white.seki, ..black }
    }

    /// The count when there is no more playing on: a stone in dispute is alive.
    pub fn last_word(&self, game: &Game) -> Score {
        self.undisputed_score(game).unwrap_or_else(|| game.score(self.common()))
    }

    /// The count of the game `stopped` with these claims, once it has been played on to `end`.
    pub fn settled_score(&self, stopped: &Game, end: &Game, end_claims: &Self) -> Score {
        if stopped.rules().counting == Counting::Area {
            return end_claims.last_word(end);
        }
        // Moves inside one's own territory would cost points, so they only show what was dead.
        let [black, white] = self.0.0;
        let later = &end.turns()[stopped.turns().len()..];
        let taken =
            later.iter().fold(Bitboard::none(), |taken, turn| taken | turn.position.empty());
        let shown_dead = (black.dead | white.dead) & (taken | end_claims.common().dead);
        let dead = self.common().dead | shown_dead;
        stopped.score(Status { dead, seki: self.common().seki - dead, ..Status::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kosumi::rules::Rules;
    use kosumi::rules::diagram::{diagram, mv, points};

    fn invaded(rules: Rules) -> Game {
        let mut game = diagram(
            "5 . . X O .
             4 . . X O .
             3 . . X O .
             2 O . X O .
             1 O . X O .
               A B C D E",
        );
        game.set_rules(rules);
        game.set_komi(0.5);
        game
    }

    fn claims(game: &Game, dead: [&str; 2]) -> Claims {
        let said = dead.map(|dead| Status { dead: points(dead), ..Status::default() });
        Claims::new(game.position(), ByColor(said))
    }

    #[test]
    fn one_stone_stands_for_its_chain_and_an_empty_point_for_nothing() {
        let game = invaded(Rules::CHINESE);
        let score = claims(&game, ["A1 A2", "A1 E3 T19"]).undisputed_score(&game);
        assert_eq!(score.unwrap().to_string(), "B+4.5");
    }

    #[test]
    fn a_claim_that_the_opponent_denies_wins_nothing() {
        let game = invaded(Rules::CHINESE);
        let claims = claims(&game, ["A1 D1", ""]);
        assert_eq!(claims.undisputed_score(&game), None);
        assert_eq!(claims.last_word(&game).to_string(), "W+7.5");
    }

    #[test]
    fn capturing_to_prove_a_point_costs_nothing() {
        for (rules, result) in [(Rules::CHINESE, "B+4.5"), (Rules::JAPANESE, "B+6.5")] {
            let stopped = invaded(rules);
            let mut end = stopped.clone();
            for point in ["A3", "B2", "B1"] {
                end.play(Color::Black, mv(point)).unwrap();
            }
            let dispute = claims(&stopped, ["A1", ""]);
            let score = dispute.settled_score(&stopped, &end, &claims(&end, ["", ""]));
            assert_eq!(score.to_string(), result);
        }
    }
}
