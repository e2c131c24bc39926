//! A thread that searches one position after another.

use std::time::Duration;

use super::queue::{Assignment, Job};
use super::reply::{with_results, without_results};
use super::server::{QUEUE_SHARE, Server};
use kosumi::engine::{Engine, Kind, Report, Request, Settings, Watcher};
use kosumi::host::cores;
use kosumi::rules::Game;

impl Server<'_> {
    pub(super) fn work(&self) {
        let all = &self.options.defaults.settings;
        let memory_mb = (all.memory_mb - all.memory_mb / QUEUE_SHARE) / self.options.workers;
        let (mut engine, mut cleared) = (Engine::new(Game::default(), all.clone()), 0);
        while let Some(Assignment { job, is_alone, clearings }) = self.queue.take() {
            if std::mem::replace(&mut cleared, clearings) != clearings {
                engine.clear_cache();
            }
            let query = &job.query;
            // A lone position gets all cores, unless a seed asks for answers that repeat.
            let threads =
                if is_alone && all.seed.is_none() { self.options.workers.min(cores()) } else { 1 };
            engine.settings =
                Settings { memory_mb, threads: Some(threads), ..query.choices.settings.clone() };
            let game = query.game_at(job.turn);
            engine.game = game.clone();
            let request = Request {
                restrictions: query.restrictions.clone(),
                with_ownership_by_move: query.includes.moves_ownership
                    || query.includes.moves_ownership_deviation,
                with_root_evaluation: true,
                ..Request::of_kind(engine.game.to_move(), Kind::Survey)
            };
            let report = engine
                .analyse_watched(&request, &mut Progress { server: self, job: &job, game: &game });
            self.queue.finish(&job);
            let is_empty = report.visits == 0 && job.is_terminated();
            let reply = with_results(&job, &game, &report, false).filter(|_| !is_empty);
            self.send(&reply.unwrap_or_else(|| without_results(&job)));
        }
    }
}

struct Progress<'a, 'out> {
    server: &'a Server<'out>,
    job: &'a Job,
    game: &'a Game,
}

impl Watcher for Progress<'_, '_> {
    fn should_stop(&mut self) -> bool {
        self.job.is_terminated()
    }

    fn interval(&self) -> Option<Duration> {
        self.job.query.report_every
    }

    fn report(&mut self, report: &Report) {
        if let Some(reply) = with_results(self.job, self.game, report, true) {
            self.server.send(&reply);
        }
    }
}
