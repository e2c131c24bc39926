//! The questions that a review asks of one engine.

use super::effort::Effort;
use super::finding::{Finding, Prospect};
use super::standing::Standing;
use crate::board::{Color, Move, Point, Size, Symmetry};
use crate::engine::{Engine, Kind, Report, Request, Restriction};
use crate::life::GroupStatus;
use crate::network::Network;
use crate::network::service::{GameState, Service, Worker};
use crate::rules::{Game, Status};
use crate::tactics;

/// A move that the search did not choose must be this much better for it to count as overlooked.
pub const SURPRISE: f32 = 2.5;

/// Each thread has one. Its answers do not depend on what it was asked before.
pub struct Analyst<'a> {
    pub effort: &'a Effort,
    engine: Engine,
    /// For the built-in networks, whichever judges.
    service: Service,
}

impl<'a> Analyst<'a> {
    pub fn new(effort: &'a Effort) -> Self {
        let engine = Engine::new(Game::default(), effort.settings.clone());
        Self { effort, engine, service: Service::default() }
    }

    /// It takes `visits` evaluations, that of the position itself among them.
    pub fn search(&mut self, game: &Game, color: Color, visits: u64, avoided: &[Move]) -> Finding {
        self.engine.game.clone_from(game);
        let (count, time) = self.effort.limits(visits.max(1));
        if count == Some(1) && self.effort.network.is_some() {
            return Finding::new(&self.first_impression(color, avoided), 1);
        }
        let mut request = Request::of_kind(color, Kind::Survey);
        (request.playouts, request.time) = (count.map(|count| (count - 1).max(1)), time);
        let moves = avoided.to_vec();
        let restriction = Restriction { color, moves, allow: false, depth: 1 };
        request.restrictions.extend((!avoided.is_empty()).then_some(restriction));
        Finding::new(&self.engine.analyse(&request), visits)
    }

    fn first_impression(&self, color: Color, avoided: &[Move]) -> Report {
        let game = &self.engine.game;
        let view = game.size().symmetry_for(game.turns().len() as u64);
        let (state, evaluations) = self.engine.ask_network(color, &[view]);
        let mut report = Report::of_evaluation(&evaluations[0], &state);
        let mut moves = evaluations[0].moves.clone();
        moves.retain(|(mv, _)| !avoided.contains(mv));
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        let moves = moves.iter().map(|(mv, _)| *mv).chain([Move::Pass]).take(3);
        report.candidates = moves.map(|mv| report.unsearched(mv)).collect();
        report
    }

    /// A search, but a game that two passes have ended is counted by that search's dead stones.
    pub fn assess(&mut self, game: &Game, color: Color, visits: u64) -> Finding {
        let finding = self.search(game, color, visits, &[]);
        if !game.is_over() {
            return finding;
        }
        let position = game.position();
        let dead = finding.owners(game.size()).lost_stones(position, 0.0);
        let status =
            Status { dead, seki: tactics::seki(&position.without(dead)), ..Status::default() };
        let status = if game.rules().removes_dead { status } else { Status::default() };
        ended(finding, Standing::counted(game.score(status)))
    }

    /// The same for the end of the record, where it is worth reading out the dead stones.
    pub fn assess_the_end(&mut self, game: &Game, color: Color, visits: u64) -> Finding {
        let finding = self.assess(game, color, visits);
        if !game.is_over() || self.effort.has_steady_ownership() {
            return finding;
        }
        let mut engine = Engine::new(game.clone(), self.effort.settings.clone());
        ended(finding, Standing::counted(engine.final_score()))
    }

    /// What `color` can reach, when the search is also shown `guide`. Each player may leave the
    /// guide for the search's own choice, so a guide that does not work here does no harm.
    pub fn follow(
        &mut self,
        game: &mut Game,
        color: Color,
        guide: &[Move],
        visits: u64,
    ) -> Prospect {
        let own = self.assess(game, color, visits).best().clone();
        let shown = guide.split_first().filter(|_| !game.is_over());
        let Some(shown) =
            shown.and_then(|(&mv, rest)| self.try_move(game, color, mv, rest, visits))
        else {
            return own;
        };
        let gain = shown.standing.merit(color) - own.standing.merit(color);
        if shown.mv() == own.mv() || gain > SURPRISE { shown } else { own }
    }

    /// The same after `mv`, unless that is illegal.
    pub fn try_move(
        &mut self,
        game: &mut Game,
        color: Color,
        mv: Move,
        guide: &[Move],
        visits: u64,
    ) -> Option<Prospect> {
        game.play(color, mv).ok()?;
        let reply = self.follow(game, !color, guide, visits);
        game.undo();
        Some(reply.after(mv, reply.hidden + 1))
    }

    pub fn group_status(&mut self, game: &Game, stone: Point, visits: u64) -> Option<GroupStatus> {
        let mut settings = self.effort.settings.clone();
        (settings.playouts, settings.move_time) = self.effort.limits(visits);
        Engine::new(game.clone(), settings).group_status(stone, &mut ())
    }

    /// Each stone's log probability with people this many stones above 1 dan. The last is that
    /// of the network's own policy.
    pub fn imitate(&self, state: &GameState, stones: f32) -> Option<[Vec<(Move, f32)>; 2]> {
        let mut worker = self.built_in(Size::MAX, state.position.size());
        let (own, people) = worker.imitate(state, Symmetry::IDENTITY, stones)?;
        Some([people, own.moves].map(log_probabilities))
    }

    /// The built-in network that is made for the first size, on the second.
    pub fn built_in(&self, made_for: Size, size: Size) -> Worker<'static> {
        let backend = self.effort.settings.tuning.network_backend;
        self.service.worker(Network::built_in(made_for), size, backend)
    }
}

fn ended(finding: Finding, standing: Standing) -> Finding {
    let prospects = vec![Prospect { line: vec![Move::Pass], standing, hidden: 0 }];
    Finding { prospects, others: Vec::new(), ..finding }
}

/// People's records say little of when to pass, so that is left out.
fn log_probabilities(mut logits: Vec<(Move, f32)>) -> Vec<(Move, f32)> {
    logits.retain(|(mv, _)| *mv != Move::Pass);
    let top = logits.iter().fold(f32::MIN, |top, &(_, logit)| top.max(logit));
    let total: f32 = logits.iter().map(|(_, logit)| (logit - top).exp()).sum();
    logits.iter_mut().for_each(|(_, logit)| *logit -= top + total.ln());
    logits
}
