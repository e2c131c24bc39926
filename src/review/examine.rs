//! The last look at a move before it is listed: both lines are played out, and must agree.

use super::analyst::Analyst;
use super::finding::{Finding, Prospect};
use super::line::{LINE_LENGTH, Line, are_within};
use super::mistake::{Choice, Mistake, Price, tolerance};
use super::stake::{Contrast, Stake, Variation, centre};
use super::standing::{Loss, Standing};
use super::strength::nearest_rank;
use crate::board::{Color, Move};
use crate::engine::Rank;
use crate::life::GroupStatus;
use crate::network::service::GameState;
use crate::rules::Game;
use crate::sgf::RecordedMove;

/// An examination's visits are shared out in this many parts.
const PARTS: u64 = 44;
const PARTS_FOR_A_MOVE: u64 = 3;
const PARTS_FOR_READING: u64 = 10;
/// A shorter reading shows nothing that the ownership did not.
const FEWEST_FOR_READING: u64 = 40;
/// Each figure for the loss must be at least this share of the one before it.
const AGREEMENT: f32 = 0.4;
const MOST_COMPARED: usize = 4;
const MOST_CHOICES: usize = 3;
/// A line has at least this many moves, and then ends where play goes elsewhere.
const SHORTEST_LINE: usize = 3;
const ELSEWHERE: usize = 3;
/// The player to learn from is this many ranks higher.
const RANKS_HIGHER: f32 = 4.0;
const USUAL_RANK: Rank = Rank::kyu(10);

/// A move that seems to be a mistake.
pub struct Suspect {
    pub place: usize,
    pub game: Game,
    pub played: RecordedMove,
    /// It and its mirror images.
    pub equivalents: Vec<Move>,
    pub loss: Loss,
    /// What follows the move played.
    pub punishment: Prospect,
    /// Other moves, the best first. Never empty.
    pub alternatives: Vec<Prospect>,
    /// More moves that the search touched.
    pub others: Vec<Move>,
    pub rank: Option<Rank>,
}

/// What the examination came to.
pub struct Examined {
    pub loss: Loss,
    /// There is none if the claim did not survive.
    pub mistake: Option<Mistake>,
}

struct Examination<'a, 'effort> {
    analyst: &'a mut Analyst<'effort>,
    suspect: &'a Suspect,
    color: Color,
    /// In visits. With none, it keeps to what it cannot do without.
    part: u64,
}

impl Suspect {
    pub fn examine(&self, analyst: &mut Analyst, visits: u64) -> Examined {
        let (color, part) = (self.played.color, visits / PARTS);
        Examination { analyst, suspect: self, color, part }.run()
    }

    fn higher_rank(&self) -> Rank {
        nearest_rank(self.rank.unwrap_or(USUAL_RANK).stones() + RANKS_HIGHER)
    }
}

impl Examination<'_, '_> {
    fn run(mut self) -> Examined {
        let (suspect, color) = (self.suspect, self.color);
        let state = GameState::of(&suspect.game, color);
        let imitated = self.analyst.imitate(&state, suspect.higher_rank().stones());
        let [mut habits, _] = imitated.unwrap_or_default();
        habits.sort_by(|a, b| b.1.total_cmp(&a.1));
        let chance = |mv| habits.iter().find(|it| it.0 == mv).map_or(0.0, |it| it.1.exp());

        let mut compared = self.compare(habits.iter().take(2).map(|it| it.0));
        let Some(best) = compared.first().map(|it| it.standing) else {
            return Examined { loss: Loss::default(), mistake: None };
        };
        let cost = |it: &Prospect| Loss::between(best, it.standing, color).points.max(0.0);
        let punishment = self.punish();
        let again = Loss::between(best, punishment.standing, color);
        let is_good = |it: &Prospect| cost(it) <= tolerance(again.points.min(suspect.loss.points));
        let good = || compared.iter().enumerate().filter(|(_, it)| is_good(it));
        let found: f32 = good().map(|(_, it)| chance(it.mv())).sum();
        // Where chances tie, the last one wins.
        let easiest = good().rev().max_by(|a, b| chance(a.1.mv()).total_cmp(&chance(b.1.mv())));
        let easiest = easiest.map_or(0, |(place, _)| place);
        compared[..=easiest].rotate_right(1);

        let (refutation, after_played) = self.play_out(&punishment);
        let (better, after_better) = self.play_out(&compared[0]);
        let mut at_the_end =
            Loss::between(after_better.best().standing, after_played.best().standing, color);
        at_the_end.points += cost(&compared[0]);
        // Of many suspects, the weightiest are those that noise has helped.
        let loss = std::cmp::min_by(suspect.loss, again, |a, b| a.points.total_cmp(&b.points));
        let is_sure = at_the_end.points >= AGREEMENT * loss.points
            && loss.points >= AGREEMENT * suspect.loss.points.max(again.points);
        if !loss.reaches(self.analyst.effort.bar) || !is_sure {
            return Examined { loss, mistake: None };
        }

        let pass = self.pass();
        let lost_by_a_pass =
            pass.map(|pass| Loss::between(compared[0].standing, pass, color).points);
        let variation =
            |line, end: &Finding| Variation { line, ownership: end.owners(suspect.game.size()) };
        let contrast = Contrast {
            before: suspect.game.position(),
            played: variation(&refutation, &after_played),
            better: variation(&better, &after_better),
            lost: loss.points - cost(&compared[0]),
            lost_by_a_pass,
        };
        let stake = contrast.stake().map(|stake| self.read(stake, &refutation, &better));

        let rivals = compared[1..].iter().filter(|it| cost(it) < 0.6 * loss.points);
        let rivals = rivals.map(|it| Choice { line: self.line_of(&it.line), cost: cost(it) });
        let first = Choice { line: better, cost: cost(&compared[0]) };
        let price = |mv, cost: f32| Price { mv, cost: cost.max(0.0), is_searched: true };
        let mut prices: Vec<_> =
            suspect.equivalents.iter().map(|&mv| price(mv, loss.points)).collect();
        prices.extend(compared.iter().map(|it| price(it.mv(), cost(it))));
        prices.extend(pass.map(|pass| price(Move::Pass, Loss::between(best, pass, color).points)));
        let mistake = Mistake {
            place: suspect.place,
            played: suspect.played,
            before: *suspect.game.position(),
            loss: loss.without_gains(),
            refutation,
            choices: std::iter::once(first).chain(rivals).take(MOST_CHOICES).collect(),
            stake,
            repeats: Vec::new(),
            is_turning_point: false,
            is_avoidable: found > chance(suspect.played.mv) && found >= 0.1,
            higher_rank: suspect.rank.map(|_| suspect.higher_rank()),
            prices,
        };
        Examined { loss, mistake: Some(mistake) }
    }

    /// The search's moves and `people's`, each from the same depth, the best first.
    fn compare(&mut self, peoples: impl Iterator<Item = Move>) -> Vec<Prospect> {
        let Suspect { alternatives, others, equivalents, game, .. } = self.suspect;
        let (first, rest) = alternatives.split_at(alternatives.len().min(2));
        let mut moves = equivalents.clone();
        let all = first.iter().map(Prospect::mv).chain(peoples);
        for mv in all.chain(rest.iter().map(Prospect::mv)).chain(others.iter().copied()) {
            if !moves.contains(&mv) {
                moves.push(mv);
            }
        }
        let most = if self.part == 0 { 1 } else { MOST_COMPARED };
        let try_move = |&mv: &Move| {
            let known = alternatives.iter().find(|it| it.mv() == mv);
            let guide = known.and_then(|it| it.guide().get(1..)).unwrap_or_default();
            let visits = self.visits_along(guide);
            self.analyst.try_move(&mut game.clone(), self.color, mv, guide, visits)
        };
        let mut compared: Vec<_> =
            moves[equivalents.len()..].iter().filter_map(try_move).take(most).collect();
        let merit = |it: &Prospect| it.standing.merit(self.color);
        compared.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        compared
    }

    fn visits_along(&self, guide: &[Move]) -> u64 {
        let visits = PARTS_FOR_A_MOVE * self.part;
        (2 * visits / (2 + guide.len() as u64)).max(1)
    }

    /// The move played, searched as the others are.
    fn punish(&mut self) -> Prospect {
        let Suspect { played, punishment, .. } = self.suspect;
        let (mut game, guide) = (self.game_after(&[played.mv]), punishment.guide());
        let reply = if game.is_over() {
            punishment.clone()
        } else {
            self.analyst.follow(&mut game, !self.color, guide, self.visits_along(guide))
        };
        reply.after(played.mv, reply.hidden + 1)
    }

    fn pass(&mut self) -> Option<Standing> {
        let (mut game, visits) = (self.suspect.game.clone(), (2 * self.part).max(1));
        // What punishes the move played is likely to punish a pass too.
        let guide = self.suspect.punishment.guide();
        let guide = &guide[..guide.len().min(self.part as usize)];
        let visits = (2 * visits / (2 + guide.len() as u64)).max(1);
        self.analyst
            .try_move(&mut game, self.color, Move::Pass, guide, visits)
            .map(|it| it.standing)
    }

    /// As far as the moves are legal. The first is the record's or has been tried, so it stands.
    fn game_after(&self, moves: &[Move]) -> Game {
        let mut game = self.suspect.game.clone();
        let colors = [self.color, !self.color].into_iter().cycle();
        _ = colors.zip(moves).enumerate().try_for_each(|(depth, (color, &mv))| match depth {
            0 => game.play_as_recorded(color, mv).ok(),
            _ if game.is_over() => None,
            _ => game.play(color, mv).ok(),
        });
        game
    }

    fn line_of(&self, moves: &[Move]) -> Line {
        Line::of(&self.game_after(moves), self.suspect.game.turns().len())
    }

    /// Plays on from what is known of a line, and says how it ends.
    fn play_out(&mut self, prospect: &Prospect) -> (Line, Finding) {
        let first = self.suspect.game.turns().len();
        let known = prospect.hidden.max(2).min(prospect.line.len());
        let mut game = self.game_after(&prospect.line[..known]);
        let longest = if self.part == 0 { SHORTEST_LINE } else { LINE_LENGTH };
        loop {
            let (color, turns) = (game.to_move(), &game.turns()[first..]);
            let end = self.analyst.assess(&game, color, self.part.max(1));
            let mv = end.best().mv();
            let is_local = turns.iter().rev().take(4).any(|it| are_within(ELSEWHERE, it.mv, mv));
            let goes_on = turns.len() < SHORTEST_LINE || (is_local && turns.len() < longest);
            if game.is_over() || !goes_on || game.play(color, mv).is_err() {
                return (Line::of(&game, first), end);
            }
        }
    }

    /// Stones are said to die only if they come off the board, or reading agrees.
    fn read(&mut self, stake: Stake, refutation: &Line, better: &Line) -> Stake {
        let (fatal, stones) = match stake {
            Stake::Dies(stones) => (refutation, stones),
            Stake::MissesAKill(stones) => (better, stones),
            _ => return stake,
        };
        let left = stones & fatal.end().occupied();
        let owner = stones.first().and_then(|it| self.suspect.game.color_at(it));
        let Some(stone) = owner.and_then(|owner| centre(left & fatal.end().stones(owner))) else {
            return stake;
        };
        let visits = PARTS_FOR_READING * self.part;
        if visits < FEWEST_FOR_READING {
            return if self.analyst.effort.has_steady_ownership() {
                stake
            } else {
                stake.in_doubt()
            };
        }
        let game = self.game_after(&fatal.moves());
        match self.analyst.group_status(&game, stone, visits) {
            Some(GroupStatus::Dead) => stake,
            Some(GroupStatus::Unsettled { .. }) if Some(game.to_move()) != owner => stake,
            _ => stake.in_doubt(),
        }
    }
}
