//! When to pass, and how to get there.
//!
//! To a search, filling its own territory is as good as capturing a dead stone or passing, and a
//! hopeless invasion is better, since it might go unanswered. So its choice goes through [`RULES`],
//! which replace such an idle move wherever a short search shows that this costs nothing.

use super::outlook::Outlook;
use super::profile::Profile;
use crate::board::{Bitboard, Color, Move};
use crate::network::service::Knowledge;
use crate::playout::Start;
use crate::rules::{Counting, Game, Status};
use crate::search::{Candidate, Report, Restriction, Task, Thinking};

type Rule = fn(&mut Ending) -> Option<Candidate>;

/// The first to name a move decides. If none does, the search's choice stands.
const RULES: [Rule; 6] = [
    |ending| ending.pass_to_win_a_game_in_doubt(),
    |ending| ending.keep_a_useful_move(),
    |ending| ending.bring_the_end_nearer(),
    |ending| ending.play_on_while_there_is_hope(),
    |ending| ending.pass_if_that_is_safe(),
    |ending| ending.defend_rather_than_invade(),
];

/// With a better chance than this, playing on beats passing into a loss. The playouts' blunders
/// alone give a lost game up to about a quarter.
const HOPE: f32 = 0.35;
/// Once the borders are closed, win rates count for less than ownership does: searches are unsure
/// of a half-point game that the count shows to be won. They may then differ by this much.
const SLACK_AT_THE_END: f32 = 0.45;

/// How far an evaluator's figures can be trusted.
struct Trust {
    /// The simulations that it takes to tell dead stones or a seki, and to tell anything at all.
    enough: u64,
    fewest: u64,
    /// Smaller differences than these, in win rate and in points, are noise.
    win_rate: f32,
    points: f32,
    /// Below this win rate a game is still in doubt.
    sure: f32,
}

/// Playouts' blunders pull every win rate towards a half, and make their score tell nothing.
const IN_PLAYOUTS: Trust =
    Trust { enough: 3000, fewest: 32, win_rate: 0.055, points: f32::MIN, sure: 0.8 };
const IN_A_NETWORK: Trust =
    Trust { enough: 200, fewest: 8, win_rate: 0.03, points: 0.7, sure: 0.98 };

/// One that knows the rules, and so when to pass.
const IN_A_LARGE_NETWORK: Trust = Trust { fewest: 1, ..IN_A_NETWORK };

fn trust(task: &Task) -> &'static Trust {
    match task.network {
        Some(network) if Knowledge::of(network).rules => &IN_A_LARGE_NETWORK,
        Some(_) => &IN_A_NETWORK,
        None => &IN_PLAYOUTS,
    }
}

/// A large network cannot afford checks on top of the count that it was given. So where a first
/// glance says that some will be needed, they get half of it. The cache makes the glance free.
pub fn share_the_budget(thinking: &mut Thinking, profile: &Profile, must_capture: bool) {
    let task = thinking.task;
    let is_large = task.network.is_some_and(|it| Knowledge::of(it).rules);
    let Some(playouts) = task.limits.playouts.filter(|_| is_large && !profile.is_held_back) else {
        return;
    };
    let needs_checks = |glance: Report| {
        let outlook = Outlook::new(task.game.position(), &glance);
        let useful = outlook.useful_points(task.game, task.color, must_capture);
        outlook.is_ending() || glance.candidates[0].mv.point().is_none_or(|at| !useful.contains(at))
    };
    let is_late = task.game.last_move() == Some(Move::Pass)
        || thinking.briefly(task, 1).is_some_and(needs_checks);
    thinking.set_aside(if is_late { playouts / 2 } else { 0 });
}

/// The move to play, given the search behind `report`. With `must_capture`, dead enemy stones are
/// taken off the board before a pass.
pub fn choose(thinking: &mut Thinking, report: &Report, must_capture: bool) -> Candidate {
    let trust = trust(&thinking.task);
    let playouts = thinking.affordable(trust.enough.max(report.playouts / 10), report);
    let (game, color) = (thinking.task.game, report.color);
    let outlook = Outlook::new(game.position(), report);
    let mut ending = Ending {
        thinking,
        game,
        color,
        must_capture,
        trust,
        playouts,
        report,
        outlook,
        calm: None,
    };

    // A weak level plays its own moves until the end is near, and then takes as much care as any.
    let careful;
    if report.visits < playouts / 2 || report.playouts < playouts / 15 {
        if ending.is_useful(ending.best().mv)
            && !ending.outlook.is_ending()
            && !ending.opponent_passed()
        {
            return ending.best().clone();
        }
        if let Some(found) = ending.search(None) {
            careful = found;
            (ending.report, ending.outlook) = (&careful, Outlook::new(game.position(), &careful));
        }
        let own_move = report.candidates.iter().find(|it| ending.is_useful(it.mv));
        if let Some(own_move) =
            own_move.filter(|_| !ending.outlook.is_ending() && !ending.can_win_by_passing())
        {
            return own_move.clone();
        }
    }
    RULES.iter().find_map(|rule| rule(&mut ending)).unwrap_or_else(|| ending.best().clone())
}

struct Ending<'a, 'think> {
    thinking: &'a mut Thinking<'think>,
    game: &'a Game,
    color: Color,
    must_capture: bool,
    trust: &'a Trust,
    /// For each short search.
    playouts: u64,
    report: &'a Report,
    outlook: Outlook,
    /// What [`Self::calm`] has found, once it has looked.
    calm: Option<Option<Report>>,
}

/// The rules.
impl Ending<'_, '_> {
    fn pass_to_win_a_game_in_doubt(&mut self) -> Option<Candidate> {
        self.can_win_by_passing().then(|| self.pass()).flatten()
    }

    fn keep_a_useful_move(&mut self) -> Option<Candidate> {
        let best = self.best();
        let is_ko_threat = self.game.position().ko(self.color).any() && self.is_invasion(best.mv);
        (is_ko_threat || self.is_useful(best.mv)).then(|| best.clone())
    }

    fn bring_the_end_nearer(&mut self) -> Option<Candidate> {
        let trial = self.try_stones(self.useful_points())?;
        self.costs_nothing(&trial).then(|| trial.candidates[0].clone())
    }

    fn play_on_while_there_is_hope(&mut self) -> Option<Candidate> {
        let (best, rules) = (self.best().clone(), self.game.rules());
        let lead = self.lead_without(if rules.removes_dead {
            self.outlook.dead
        } else {
            Bitboard::none()
        });
        // The search counts a draw as half a win, and may see one in a half-point game by territory.
        let may_be_even = lead == 0.0 || (rules.counting == Counting::Territory && lead >= -1.0);
        if lead > 0.0 || best.win_rate <= if may_be_even { 0.5 + HOPE / 2.0 } else { HOPE } {
            return None;
        }
        if best.mv != Move::Pass {
            return Some(best);
        }
        let calm = self.calm()?;
        (self.opponent_passed() || self.is_as_good(&calm)).then(|| calm.candidates[0].clone())
    }

    fn pass_if_that_is_safe(&mut self) -> Option<Candidate> {
        if self.must_capture && self.dead_enemy().any() {
            return None;
        }
        // After the opponent's pass ours ends the game, so no weakness can be used any more.
        if self.best().mv == Move::Pass || (self.opponent_passed() && !self.useful_points().any()) {
            return self.pass();
        }
        let trial = self.search(Some(vec![Move::Pass]))?;
        self.costs_nothing(&trial).then(|| trial.candidates[0].clone())
    }

    /// A stone is needed by now, to defend or to prepare a capture, and an invasion does neither.
    fn defend_rather_than_invade(&mut self) -> Option<Candidate> {
        if self.best().mv != Move::Pass && !self.is_invasion(self.best().mv) {
            return None;
        }
        let calm = self.calm()?;
        self.is_as_good(&calm).then(|| calm.candidates[0].clone())
    }
}

/// What the rules ask.
impl Ending<'_, '_> {
    fn best(&self) -> &Candidate {
        &self.report.candidates[0]
    }

    fn opponent_passed(&self) -> bool {
        self.game.ending_passes() > 0
    }

    /// Our lead if the game ended now and these stones came off.
    fn lead_without(&self, dead: Bitboard) -> f64 {
        self.game.score(Status { dead, ..Status::default() }).lead() * f64::from(self.color.sign())
    }

    /// Whether a pass wins on the spot a game that playing on might lose.
    fn can_win_by_passing(&self) -> bool {
        let only_captures_remain =
            self.outlook.is_ending() && self.lead_without(self.outlook.dead) > 0.0;
        self.opponent_passed()
            && !self.thinking.task.tuning.conservative_pass
            && !self.game.rules().removes_dead
            && self.lead_without(Bitboard::none()) > 0.0
            && self.report.win_rate < if only_captures_remain { 0.5 } else { self.trust.sure }
    }

    fn dead_enemy(&self) -> Bitboard {
        self.outlook.dead_stones_of(!self.color, self.game.position())
    }

    fn is_invasion(&self, mv: Move) -> bool {
        mv.point().is_some_and(|point| self.outlook.safe[!self.color].contains(point))
    }

    fn useful_points(&self) -> Bitboard {
        self.outlook.useful_points(self.game, self.color, self.must_capture)
    }

    fn is_useful(&self, mv: Move) -> bool {
        mv.point().is_some_and(|point| self.useful_points().contains(point))
    }

    /// Whether the choice of `trial` gives up no point and no chance that the search's own keeps.
    fn is_as_good(&self, trial: &Report) -> bool {
        let slack = if self.outlook.is_ending() { SLACK_AT_THE_END } else { self.trust.win_rate };
        let tried = &trial.candidates[0];
        // The longer search may have found a refutation that the trial missed.
        let is_known = |it: &&Candidate| it.mv == tried.mv && it.visits >= self.trust.enough / 12;
        let mut looks = self.report.candidates.iter().filter(is_known).chain([tried]);
        looks.all(|it| it.win_rate >= self.report.win_rate - slack)
            && !self.outlook.loses_a_point(trial)
    }

    /// The same, and by area, where a defensive stone is free, it does no worse than one.
    /// Searches of one length share their blunders, so there a real weakness stands out.
    fn costs_nothing(&mut self, trial: &Report) -> bool {
        let Trust { win_rate, points, .. } = *self.trust;
        let is_better = |calm: Report| {
            calm.win_rate > trial.win_rate + win_rate && calm.score_lead - trial.score_lead > points
        };
        let defence_is_free = self.game.rules().counting == Counting::Area;
        self.is_as_good(trial) && !(defence_is_free && self.calm().is_some_and(is_better))
    }
}

/// The short searches.
impl Ending<'_, '_> {
    /// There is none if the request allows none of `moves`, or it could not search long enough.
    fn search(&mut self, moves: Option<Vec<Move>>) -> Option<Report> {
        let only =
            moves.map(|moves| Restriction { color: self.color, moves, allow: true, depth: 1 });
        let restrictions = &[self.thinking.task.restrictions, only.as_slice()].concat();
        let task = Task { restrictions, ..self.thinking.task };
        let is_permitted = |mv| restrictions.iter().all(|rule| rule.permits(self.color, mv, 0));
        let report = (self.playouts >= self.trust.fewest)
            .then(|| self.thinking.briefly(task, self.playouts));
        report.flatten().filter(|it| is_permitted(it.candidates[0].mv))
    }

    fn try_stones(&mut self, points: Bitboard) -> Option<Report> {
        let points = points & Start::new(self.game.position(), self.color).sensible_moves();
        let new = points.points().filter(|&point| self.game.makes_new_position(self.color, point));
        let moves: Vec<Move> = new.map(Move::Place).collect();
        if moves.is_empty() { None } else { self.search(Some(moves)) }
    }

    /// The best stone that is no invasion.
    fn calm(&mut self) -> Option<Report> {
        if self.calm.is_none() {
            self.calm = Some(
                self.try_stones(self.game.position().empty() - self.outlook.safe[!self.color]),
            );
        }
        self.calm.clone().flatten()
    }

    /// A pass that needs no check, unless the request forbids it.
    fn pass(&mut self) -> Option<Candidate> {
        if self.best().mv == Move::Pass {
            return Some(self.best().clone());
        }
        let restrictions = self.thinking.task.restrictions;
        restrictions.iter().all(|rule| rule.permits(self.color, Move::Pass, 0)).then(|| {
            let searched = self.search(Some(vec![Move::Pass]));
            searched
                .map_or_else(|| self.report.unsearched(Move::Pass), |it| it.candidates[0].clone())
        })
    }
}
