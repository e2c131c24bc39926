//! Second looks, and where they are most likely to change a verdict.

use std::collections::HashSet;

use super::analyst::{Analyst, SURPRISE};
use super::finding::{Finding, Prospect};
use super::replay::Replay;
use super::sheet::{Conclusion, Entry};
use crate::board::{Move, Point};
use crate::life::GroupStatus;

/// Each search of a position is this many times as long as the last.
const DEEPENING: u64 = 3;
const MOST_DEEPENING: u64 = 27;
/// Each guided move takes a search.
const LONGEST_GUIDE: usize = 5;
/// A reading takes this many glances, and shows nothing with fewer visits than the fewest.
const GLANCES_FOR_READING: u64 = 5;
const FEWEST_FOR_READING: u64 = 100;
/// One site in this many is compared with the next such, to find the stones that change hands.
const READING_STRIDE: usize = 5;

/// The urgency of each kind of probe, beside that of a longer search.
const OTHERS_WEIGHT: f32 = 1.0;
const DOUBT_WEIGHT: f32 = 1.5;
const CARRY_WEIGHT: f32 = 1.0;
const CROSS_WEIGHT: f32 = 0.6;
const READING_WEIGHT: f32 = 1.2;
/// Urgency falls with this power of the cost, and by this much for each probe that a site has had.
const COST_POWER: f32 = 0.6;
const WEARINESS: f32 = 0.3;
/// A move that punishes a mistake is as urgent as this share of what the mistake lost.
const SHARE_OF_A_GIFT: f32 = 0.7;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// A longer search.
    Deepen { visits: u64 },
    /// The best move but these, where the move played was the only one in sight.
    Others { avoided: Vec<Move> },
    /// What a move comes to, when the search is shown these moves after it.
    Try { mv: Move, guide: Vec<Move> },
    /// What the move that kills or saves this group comes to, if reading finds one.
    Read { stone: Point },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub site: usize,
    pub question: Question,
}

pub enum Answer {
    Deeper(Finding),
    Tried(Vec<Prospect>),
}

impl Probe {
    /// In visits, where a glance has `glance`.
    pub fn cost(&self, glance: u64) -> u64 {
        match &self.question {
            Question::Deepen { visits } => *visits,
            Question::Others { .. } => 2 * glance,
            Question::Try { guide, .. } => (1 + guide.len() as u64) * glance,
            Question::Read { .. } => (GLANCES_FOR_READING + 1) * glance,
        }
    }

    pub fn run(&self, analyst: &mut Analyst, replay: &Replay, glance: u64) -> Answer {
        let (mut game, color) = (replay.game_at(self.site), replay.sites[self.site].color);
        match &self.question {
            Question::Deepen { visits } => {
                Answer::Deeper(analyst.search(&game, color, *visits, &[]))
            }
            Question::Others { avoided } => {
                Answer::Tried(analyst.search(&game, color, 2 * glance, avoided).prospects)
            }
            Question::Read { stone } => {
                let mv = match analyst.group_status(&game, *stone, GLANCES_FOR_READING * glance) {
                    Some(GroupStatus::Unsettled { save, .. })
                        if game.color_at(*stone) == Some(color) =>
                    {
                        Some(save)
                    }
                    Some(GroupStatus::Unsettled { kill, .. }) => Some(kill),
                    _ => None,
                };
                let tried = mv.and_then(|mv| analyst.try_move(&mut game, color, mv, &[], glance));
                Answer::Tried(Vec::from_iter(tried))
            }
            Question::Try { mv, guide } => Answer::Tried(Vec::from_iter(
                analyst.try_move(&mut game, color, *mv, guide, glance),
            )),
        }
    }
}

impl Answer {
    pub fn enter(self, entry: &mut Entry) {
        entry.probes += 1;
        match self {
            Self::Deeper(finding) => {
                // A longer search knows a move better, unless it had to be shown the sequel.
                let is_covered = |it: &Prospect| {
                    it.hidden <= 1 && finding.prospects.iter().any(|new| new.mv() == it.mv())
                };
                entry.tried.retain(|it| !is_covered(it));
                entry.finding = finding;
            }
            Self::Tried(prospects) => prospects.into_iter().for_each(|it| entry.note(it)),
        }
    }
}

/// Chooses the probes, round by round.
pub struct Planner {
    glance: u64,
    /// Less than this many points are not worth a probe.
    least: f32,
    /// The site of a finished game, which is counted.
    counted: Option<usize>,
    asked: HashSet<Probe>,
}

impl Planner {
    pub fn new(glance: u64, bar: f32, counted: Option<usize>) -> Self {
        Self { glance, least: bar / 2.0, counted, asked: HashSet::new() }
    }

    /// The most urgent ones: about `visits` of them, and never more than `most`.
    pub fn next_round(
        &mut self,
        (entries, conclusions): (&[Entry], &[Conclusion]),
        (visits, most): (u64, u64),
    ) -> Vec<Probe> {
        let mut wishes = Wishes { entries, conclusions, planner: self, found: Vec::new() };
        for site in 0..entries.len() {
            wishes.deepen_around(site);
            wishes.doubt_the_alternative(site);
            wishes.carry_from(site);
            wishes.read_a_group(site);
        }
        let mut found = wishes.found;
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut round, mut spent) = (Vec::new(), 0);
        for (_, probe) in found {
            let cost = probe.cost(self.glance);
            let is_open =
                spent < visits && spent + cost <= most && Some(probe.site) != self.counted;
            if is_open && self.asked.insert(probe.clone()) {
                spent += cost;
                round.push(probe);
            }
        }
        round
    }
}

struct Wishes<'a> {
    entries: &'a [Entry],
    conclusions: &'a [Conclusion],
    planner: &'a Planner,
    /// Each with its urgency.
    found: Vec<(f32, Probe)>,
}

impl Wishes<'_> {
    /// `points` are those that are in question. Beyond a large loss, more of them matter little.
    fn wish(&mut self, site: usize, question: Question, points: f32, weight: f32) {
        let (probe, Planner { glance, least, .. }) = (Probe { site, question }, self.planner);
        if points >= *least {
            let cost = probe.cost(*glance) as f32 / *glance as f32;
            let weariness = 1.0 + WEARINESS * self.entries[site].probes as f32;
            self.found.push((weight * points.sqrt() / cost.powf(COST_POWER) / weariness, probe));
        }
    }

    /// A loss, or a gain, rests on the search before the move and on one after it.
    fn deepen_around(&mut self, site: usize) {
        let Some(next) = self.conclusions.get(site + 1) else { return };
        let (entry, Conclusion { best, loss, .. }) = (&self.entries[site], &self.conclusions[site]);
        if entry.played.is_empty() {
            return;
        }
        let is_expected = entry.played.contains(&entry.finding.best().mv());
        let surprise = entry.surprise(best);
        let points = loss.points.max(if is_expected { 0.0 } else { surprise });
        for site in [site, next.source] {
            let visits = (self.entries[site].finding.visits * DEEPENING).max(4);
            if visits <= MOST_DEEPENING * self.planner.glance {
                self.wish(site, Question::Deepen { visits }, points, 1.0);
            }
        }
        if is_expected && entry.tried.is_empty() {
            let avoided = entry.played.clone();
            self.wish(site, Question::Others { avoided }, -surprise / 2.0, OTHERS_WEIGHT);
        }
    }

    /// If the search overlooked the punishment for the move played, the move that it prefers may
    /// be open to the same one.
    fn doubt_the_alternative(&mut self, site: usize) {
        let (entry, Conclusion { best, loss, .. }) = (&self.entries[site], &self.conclusions[site]);
        let Some(next) = self.conclusions.get(site + 1).filter(|_| loss.points > 0.0) else {
            return;
        };
        let punishment = &next.best;
        let length = punishment.hidden.clamp(1, LONGEST_GUIDE).min(punishment.line.len());
        let is_foreseen = best.line.get(1) == Some(&punishment.mv()) && length == 1;
        if !entry.played.contains(&best.mv()) && punishment.hidden > 0 && !is_foreseen {
            let question =
                Question::Try { mv: best.mv(), guide: punishment.line[..length].to_vec() };
            if best.hidden <= 1 {
                self.wish(site, question, loss.points, DOUBT_WEIGHT);
            }
        }
    }

    /// A chain that changes hands a few moves later may be in doubt already.
    fn read_a_group(&mut self, site: usize) {
        let is_due = site.is_multiple_of(READING_STRIDE)
            && GLANCES_FOR_READING * self.planner.glance >= FEWEST_FOR_READING;
        let Some(later) = self.entries.get(site + READING_STRIDE).filter(|_| is_due) else {
            return;
        };
        let position = &self.entries[site].position;
        let [now, later] =
            [&self.entries[site], later].map(|it| it.finding.owners(position.size()));
        let shifts = position
            .chains()
            .map(|(color, chain)| (chain, (now.of(color, chain) - later.of(color, chain)).abs()));
        let points = shifts
            .filter(|(_, shift)| *shift > 0.8)
            .map(|(chain, shift)| (chain, shift * chain.count() as f32));
        if let Some((chain, points)) = points.max_by(|a, b| a.1.total_cmp(&b.1))
            && let Some(stone) = chain.first()
        {
            self.wish(site, Question::Read { stone }, 2.0 * points, READING_WEIGHT);
        }
    }

    /// A move that is urgent here may be so a little earlier and later too, and for both players.
    fn carry_from(&mut self, origin: usize) {
        let Conclusion { best, loss, .. } = &self.conclusions[origin];
        let surprise = self.entries[origin].surprise(best);
        let before = origin.checked_sub(1).map_or(0.0, |it| self.conclusions[it].loss.points);
        let points = loss.points.max(surprise).max(SHARE_OF_A_GIFT * before) - SURPRISE;
        for site in origin.saturating_sub(2)..self.entries.len().min(origin + 3) {
            let entry = &self.entries[site];
            let is_same_player = entry.color == self.entries[origin].color;
            let sequel = best.guide().iter().skip(1).take(LONGEST_GUIDE).copied();
            let guide: Vec<_> = sequel.filter(|_| is_same_player).collect();
            let mv = best.mv();
            let is_known = |it: &Prospect| it.mv() == mv;
            let is_searched = guide.is_empty() && entry.finding.prospects.iter().any(is_known);
            // If the game took the point in between, it is no longer open.
            let mut between = self.entries[origin.min(site)..=site].iter();
            let is_played_between = between.any(|it| it.played.contains(&mv));
            let is_new = !is_searched && !is_played_between && !entry.tried.iter().any(is_known);
            if site != origin && mv != Move::Pass && is_new {
                let weight = if is_same_player { CARRY_WEIGHT } else { CROSS_WEIGHT };
                self.wish(site, Question::Try { mv, guide }, points, weight);
            }
        }
    }
}
