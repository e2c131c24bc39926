//! The engine's questions for `life`: the count, a group's status, and problems.

use std::time::Duration;

use super::Engine;
use super::profile::Profile;
use crate::board::{Bitboard, Color, Point, Size};
use crate::life::{self, Count, Dispute, Effort, GroupStatus, Judgement, Scout, Solution, Study};
use crate::network::Network;
use crate::rules::Status;
use crate::search::{Fact, Watcher};

/// What a count's readings may take together on a nominal core, within these evaluations.
const READING_IN_A_COUNT: (Duration, [u64; 2]) = (Duration::from_millis(300), [40, 400]);

/// Remembers whether its watcher has asked to stop.
struct Signal<'a>(&'a mut dyn Watcher, bool);

impl Watcher for Signal<'_> {
    fn should_stop(&mut self) -> bool {
        self.1 = self.1 || self.0.should_stop();
        self.1
    }
}

impl Engine {
    /// Which stones are dead or in seki as a person would see it, whatever the rules. Unless it is
    /// stopped, the answer depends on the stones and the network alone.
    pub fn life_and_death(&mut self, watcher: &mut dyn Watcher) -> Status {
        self.judge(watcher).1
    }

    /// The status that the count uses: nothing is dead where the rules count every stone.
    pub fn final_status(&mut self, watcher: &mut dyn Watcher) -> Status {
        if self.game.rules().removes_dead { self.judge(watcher).1 } else { Status::default() }
    }

    /// The final score with its sum and its doubts, once the `dispute` is settled as it says.
    pub fn count(&mut self, dispute: Dispute, watcher: &mut dyn Watcher) -> Count {
        let position = *self.game.position();
        if !self.game.rules().removes_dead {
            let status = Status { dead: dispute.of_chains(&position).dead, ..Status::default() };
            return Count::new(&self.game, status, &Judgement::default(), dispute);
        }
        let (judged, mut status) = self.judge(watcher);
        if dispute != Dispute::default() {
            status = self.counting_scout().status(&position, &judged, dispute);
        }
        Count::new(&self.game, status, &judged, dispute)
    }

    fn judge(&mut self, watcher: &mut dyn Watcher) -> (Judgement, Status) {
        let (position, settings) = (self.game.position().without_ko(), &self.settings);
        let known = self.judged.as_ref().filter(|it| (&it.0, &it.1) == (&position, settings));
        if let Some((.., judged, status)) = known {
            return (judged.clone(), *status);
        }
        let (scout, signal) = (self.counting_scout(), &mut Signal(watcher, false));
        let (time, [fewest, most]) = READING_IN_A_COUNT;
        let evaluations = scout.network.cost().evaluations_in(time, position.size());
        let judged =
            scout.judge(&position, Effort::evaluations(evaluations.clamp(fewest, most)), signal);
        let status = scout.status(&position, &judged, Dispute::default());
        self.judged = (!signal.1).then(|| (position, settings.clone(), judged.clone(), status));
        (judged, status)
    }

    /// Takes the position as a problem about the `marked` stones, if any. An empty board is none.
    pub fn study(&self, first: Color, marked: Bitboard) -> Option<Study<'_>> {
        let effort = self.settings.reading_effort();
        Study::new(self.scout(effort.time), (self.game.position(), first), marked, effort)
    }

    /// The answer of that study.
    pub fn solve(&self, first: Color, marked: Bitboard) -> Option<Solution> {
        self.study(first, marked).map(|study| study.solution)
    }

    /// There is none of an empty point.
    pub fn group_status(&self, stone: Point, watcher: &mut dyn Watcher) -> Option<GroupStatus> {
        let effort = self.settings.reading_effort();
        self.scout(effort.time).group_status(self.game.position(), stone, effort, watcher)
    }

    fn scout(&self, time: Option<Duration>) -> Scout<'_> {
        self.scout_with(self.settings.reading_network(self.game.size(), time))
    }

    /// KataGo's networks count no better than the large built-in one, and take far longer.
    fn counting_scout(&self) -> Scout<'_> {
        self.scout_with(self.settings.given_or_built_in(Size::MAX))
    }

    fn scout_with<'a>(&'a self, network: &'a Network) -> Scout<'a> {
        let (service, settings) = (self.search.service(), &self.settings);
        Scout { service, network, tuning: &settings.tuning, memory_mb: settings.memory_mb }
    }

    /// What bounds the network in a search for `color`. A kept tree that knew otherwise is dropped.
    pub(super) fn facts(&mut self, profile: &Profile, color: Color, keeps_tree: bool) -> Vec<Fact> {
        let has_network = profile.network(&self.settings, self.game.size()).is_some();
        let mut facts = Vec::new();
        if has_network && !profile.is_held_back {
            facts = life::facts(self.game.position(), color, &self.settings.tuning.host);
        }
        if keeps_tree {
            let outcome = |it: &Fact| (it.points, it.taker, it.holds);
            let is_urgent = facts.iter().any(|it| it.urgent_moves(color).any());
            if is_urgent || !facts.iter().map(outcome).eq(self.kept_facts.iter().map(outcome)) {
                self.search.forget();
            }
            self.kept_facts.clone_from(&facts);
        }
        facts
    }
}
