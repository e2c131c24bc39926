//! A thread that searches one position after another.

use std::time::Duration;

use super::queue::{Assignment, Job};
use super::reply::{Subject, without_results};
use super::server::{QUEUE_SHARE, Server};
use kosumi::board::Symmetry;
use kosumi::engine::{Engine, Kind, Report, Request, Settings, Watcher};
use kosumi::rules::Game;

impl Server<'_> {
    pub(super) fn work(&self) {
        let all = &self.options.defaults.settings;
        let memory_mb = (all.memory_mb - all.memory_mb / QUEUE_SHARE) / self.options.workers;
        let (mut engine, mut cleared) = (Engine::new(Game::default(), all.clone()), 0);
        while let Some(Assignment { job, clearings }) = self.queue.take() {
            if std::mem::replace(&mut cleared, clearings) != clearings {
                engine.clear_cache();
            }
            let (query, game) = (&job.query, job.query.game_at(job.turn));
            let (color, threads) = (game.to_move(), Some(job.threads()));
            engine.settings = Settings { memory_mb, threads, ..query.settings.clone() };
            query.choices.prepare(&mut engine.settings, color, false);
            engine.game = game.clone();
            let human = query.choices.human.as_ref().and_then(|profile| {
                engine.ask_imitator(color, profile.ranks[color], &[Symmetry::IDENTITY]).1.pop()
            });
            let request = Request {
                restrictions: query.restrictions.clone(),
                with_ownership_by_move: query.includes.moves_ownership
                    || query.includes.moves_ownership_deviation,
                is_broad: true,
                with_root_evaluation: true,
                ..Request::of_kind(color, Kind::Survey)
            };
            let subject = &Subject::new(&job, &game, human);
            let mut progress = Progress { server: self, job: &job, subject, has_reported: false };
            let report = engine.analyse_watched(&request, &mut progress);
            self.queue.finish(&job);
            let is_empty = report.visits == 0 && job.is_terminated();
            let reply = subject.reply(&report, false).filter(|_| !is_empty);
            self.send(&reply.unwrap_or_else(|| without_results(&job)));
        }
    }
}

struct Progress<'a, 'out> {
    server: &'a Server<'out>,
    job: &'a Job,
    subject: &'a Subject<'a>,
    has_reported: bool,
}

impl Watcher for Progress<'_, '_> {
    fn should_stop(&mut self) -> bool {
        self.job.is_terminated()
    }

    fn interval(&self) -> Option<Duration> {
        let query = &self.job.query;
        query.first_report_after.filter(|_| !self.has_reported).or(query.report_every)
    }

    fn report(&mut self, report: &Report) {
        if let Some(reply) = self.subject.reply(report, true) {
            self.server.send(&reply);
            self.has_reported = true;
        }
    }

    fn threads(&self) -> Option<usize> {
        Some(self.job.threads())
    }
}
