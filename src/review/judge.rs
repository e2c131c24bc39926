//! The stages of a review, and their shares of its effort.

use std::ops::ControlFlow;

use super::effort::Effort;
use super::examine::{Examined, Suspect};
use super::mistake::Mistake;
use super::probe::Planner;
use super::replay::{Replay, equivalents};
use super::sheet::{self, Conclusion, Entry};
use super::standing::Standing;
use super::strength::RankEvidence;
use super::team::Team;
use super::verdict::{Review, Verdict};
use super::{quiz, ranking};
use crate::board::{ByColor, Color, Size};
use crate::engine::Settings;
use crate::sgf::{self, MainLine};

/// Of the effort. The probes get the rest.
const GLANCE_SHARE: f32 = 0.25;
const EXAMINING_SHARE: f32 = 0.25;
/// Of the progress that is shown. A quiz comes on top of the effort.
const QUIZ_SHARE: f32 = 0.08;
/// What one round of probes finds decides the next.
const ROUNDS: u64 = 12;
/// No examination takes more than the effort of this many moves.
const LONGEST_EXAMINATION: u64 = 8;
/// Later moves say little about a rank.
const MOVES_FOR_A_RANK: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// How many of each side's mistakes.
    pub listed: usize,
    /// Whether each is to have the price of every legal move.
    pub with_quiz: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { listed: 5, with_quiz: false }
    }
}

/// A review that is under way.
pub struct Progress<'a> {
    replay: &'a Replay,
    effort: &'a Effort,
    options: Options,
    /// One for each site that has had its glance.
    entries: Vec<Entry>,
    ranks: ByColor<RankEvidence>,
    /// Each with the place of its move.
    examined: Vec<(usize, Examined)>,
    turning_point: Option<usize>,
    share: f32,
}

impl Review {
    /// Judges every move, and calls `watch` after each search. There is no review if that breaks
    /// it off. A count or a time in `settings` is what a move may take, on average and all told.
    pub fn new(
        line: &MainLine,
        settings: Settings,
        options: Options,
        mut watch: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Option<Self>, sgf::Error> {
        let replay = &Replay::new(line)?;
        let effort = &Effort::new(settings, &line.start, replay.sites.len());
        let progress = Progress {
            replay,
            effort,
            options,
            entries: Vec::new(),
            ranks: ByColor::default(),
            examined: Vec::new(),
            turning_point: None,
            share: 0.0,
        };
        Ok(Judge { progress, team: Team::new(effort), watch: &mut watch }.run().continue_value())
    }
}

impl Progress<'_> {
    /// How much is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.share
    }

    /// As far as it is known. The verdicts come first, then they improve, and the list comes last.
    pub fn review(&self) -> Review {
        let conclusions = sheet::conclude(&self.entries);
        let judged = self.replay.moves().take_while(|(site, _)| site + 1 < self.entries.len());
        let verdict = |(site, played): (usize, _)| {
            let (entry, Conclusion { best, loss, .. }) = (&self.entries[site], &conclusions[site]);
            Verdict {
                played,
                before: entry.position,
                ownership: entry.finding.ownership.clone(),
                after: conclusions[site + 1].best.standing,
                best_line: best.line.clone(),
                loss: loss.without_gains(),
                is_mistake: entry.probes > 0 && loss.reaches(self.effort.bar),
            }
        };
        let end = *self.replay.game_at(self.entries.len().saturating_sub(1)).position();
        let end_ownership = self.entries.last().map(|it| it.finding.ownership.clone());
        let mut review = Review {
            size: end.size(),
            start: conclusions.first().map_or(Standing::EVEN, |it| it.best.standing),
            verdicts: judged.map(verdict).collect(),
            end,
            end_ownership: end_ownership.unwrap_or_else(|| vec![0.0; end.size().area()]),
            mistakes: Vec::new(),
            ranks: self.ranks,
            network: self.effort.network.as_ref().map(|it| it.label()),
        };
        for (place, Examined { loss, mistake }) in &self.examined {
            let verdict = &mut review.verdicts[*place];
            (verdict.loss, verdict.is_mistake) = (loss.without_gains(), mistake.is_some());
            if let Some(mistake) = mistake {
                verdict.best_line = mistake.suggestion().line.moves();
            }
        }
        let confirmed = self.examined.iter().filter_map(|(_, it)| it.mistake.clone()).collect();
        review.mistakes =
            ranking::list(&review, confirmed, self.turning_point, self.options.listed);
        review
    }

    fn total_visits(&self) -> u64 {
        self.effort.visits * self.replay.sites.len() as u64
    }

    fn glance_visits(&self) -> u64 {
        ((GLANCE_SHARE * self.effort.visits as f32) as u64).max(1)
    }

    fn examining_visits(&self) -> u64 {
        (EXAMINING_SHARE * self.total_visits() as f32) as u64
    }

    fn suspect(&self, place: usize, site: usize, conclusions: &[Conclusion]) -> Option<Suspect> {
        let entry = &self.entries[site];
        Some(Suspect {
            place,
            game: self.replay.game_at(site),
            played: self.replay.sites[site].played?,
            equivalents: entry.played.clone(),
            loss: conclusions[site].loss,
            punishment: conclusions[site + 1].best.clone(),
            alternatives: entry.alternatives().into_iter().cloned().collect(),
            others: entry.finding.others.clone(),
            rank: self.ranks[entry.color].estimate().map(|it| it.rank),
        })
    }
}

struct Judge<'a> {
    progress: Progress<'a>,
    team: Team<'a>,
    watch: &'a mut dyn FnMut(&Progress) -> ControlFlow<()>,
}

impl Judge<'_> {
    fn run(mut self) -> ControlFlow<(), Review> {
        self.glance()?;
        self.probe()?;
        self.examine()?;
        let mut review = self.progress.review();
        self.price(&mut review.mistakes)?;
        ControlFlow::Continue(review)
    }

    fn glance(&mut self) -> ControlFlow<()> {
        let (replay, visits) = (self.progress.replay, self.progress.glance_visits());
        let sites: Vec<_> = replay.sites.iter().enumerate().collect();
        self.team.run(
            &sites,
            |analyst, &(place, site)| {
                let (game, color) = (&replay.game_at(place), site.color);
                let Some(played) = site.played else {
                    let is_last = place + 1 == replay.sites.len();
                    let finding = match is_last {
                        true => analyst.assess_the_end(game, color, visits),
                        false => analyst.assess(game, color, visits),
                    };
                    return (Entry::new(*game.position(), color, Vec::new(), finding), None);
                };
                let finding = analyst.search(game, color, visits, &[]);
                // The imitator's ranks are those of the full board.
                let tells = game.size() == Size::MAX && place < MOVES_FOR_A_RANK;
                let evidence =
                    tells.then(|| RankEvidence::of_move(analyst, game, color, played.mv));
                (
                    Entry::new(
                        *game.position(),
                        color,
                        equivalents(game, color, played.mv),
                        finding,
                    ),
                    evidence.flatten(),
                )
            },
            |_, (entry, evidence)| {
                self.progress.ranks[entry.color] += evidence.unwrap_or_default();
                self.progress.entries.push(entry);
                self.progress.share += GLANCE_SHARE / sites.len() as f32;
                (self.watch)(&self.progress)
            },
        )
    }

    fn probe(&mut self) -> ControlFlow<()> {
        let progress = &mut self.progress;
        let (replay, glance, total) =
            (progress.replay, progress.glance_visits(), progress.total_visits());
        let spent = glance * replay.sites.len() as u64 + progress.examining_visits();
        let mut left = total.saturating_sub(spent);
        let for_a_round = left.div_ceil(ROUNDS);
        let last = replay.sites.len() - 1;
        let counted = replay.game_at(last).is_over().then_some(last);
        let mut planner = Planner::new(glance, progress.effort.bar, counted);
        for _ in 0..2 * ROUNDS {
            let conclusions = sheet::conclude(&progress.entries);
            let probes = planner.next_round((&progress.entries, &conclusions), (for_a_round, left));
            self.team.run(
                &probes,
                |analyst, probe| probe.run(analyst, replay, glance),
                |probe, answer| {
                    answer.enter(&mut progress.entries[probe.site]);
                    left -= probe.cost(glance);
                    progress.share += probe.cost(glance) as f32 / total as f32;
                    progress.share = progress.share.min(1.0 - EXAMINING_SHARE);
                    (self.watch)(progress)
                },
            )?;
        }
        ControlFlow::Continue(())
    }

    /// Examines the weightiest suspects, and then more in place of those that were cleared.
    fn examine(&mut self) -> ControlFlow<()> {
        let progress = &mut self.progress;
        let (review, conclusions) = (progress.review(), sheet::conclude(&progress.entries));
        let sites: Vec<_> = progress.replay.moves().map(|(site, _)| site).collect();
        let (mut waiting, listed) =
            (ranking::suspects(&review, progress.effort.bar), progress.options.listed);
        progress.turning_point = ranking::turning_point(&review);
        let mut room = waiting.len().min(listed.saturating_mul(3));
        let visits = (progress.examining_visits() / room.max(1) as u64)
            .min(LONGEST_EXAMINATION * progress.effort.visits);
        let quiz_share = if progress.options.with_quiz { QUIZ_SHARE } else { 0.0 };
        let step = (1.0 - quiz_share - progress.share) / room.max(1) as f32;
        loop {
            let so_far = progress.review();
            let mut lacking =
                ByColor::from_fn(|color: Color| listed - so_far.mistakes_of(color).count());
            let is_next = |place: &mut usize| {
                let lacking = &mut lacking[review.verdicts[*place].played.color];
                let is_next = *lacking > 0 && room > 0;
                (*lacking, room) = (*lacking - usize::from(is_next), room - usize::from(is_next));
                is_next
            };
            let next: Vec<_> = waiting.extract_if(.., is_next).collect();
            if next.is_empty() {
                return ControlFlow::Continue(());
            }
            let suspect = |&place: &usize| progress.suspect(place, sites[place], &conclusions);
            let suspects: Vec<_> = next.iter().filter_map(suspect).collect();
            self.team.run(
                &suspects,
                |analyst, suspect| suspect.examine(analyst, visits),
                |suspect, examined| {
                    progress.examined.push((suspect.place, examined));
                    progress.share += step;
                    (self.watch)(progress)
                },
            )?;
        }
    }

    fn price(&mut self, mistakes: &mut [Mistake]) -> ControlFlow<()> {
        if !self.progress.options.with_quiz {
            mistakes.iter_mut().for_each(|it| it.prices.clear());
            return ControlFlow::Continue(());
        }
        let (replay, visits) = (self.progress.replay, self.progress.glance_visits());
        let sites: Vec<_> = replay.moves().map(|(site, _)| site).collect();
        let step = (1.0 - self.progress.share) / mistakes.len() as f32;
        let mut all = Vec::new();
        self.team.run(
            mistakes,
            |analyst, it| quiz::prices(analyst, it, replay.game_at(sites[it.place]), visits),
            |_, prices| {
                all.push(prices);
                self.progress.share = (self.progress.share + step).min(1.0);
                (self.watch)(&self.progress)
            },
        )?;
        mistakes.iter_mut().zip(all).for_each(|(mistake, prices)| mistake.prices = prices);
        ControlFlow::Continue(())
    }
}
