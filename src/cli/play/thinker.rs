//! The engine on a thread of its own, so that the screen stays alive while it thinks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{io, thread};

use crate::engine::{Action, Engine, Purpose, Request, Settings, Watcher};
use crate::rules::{Game, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Turn,
    Hint,
    /// Which stones would a pass leave standing, though they are dead?
    BeforePass,
    /// Which stones does the final count treat as dead?
    Count,
    /// Asks nothing: the engine may think until the task is dropped.
    Ponder,
}

#[derive(Clone, Copy, Debug)]
pub enum Answer {
    Turn(Action),
    Hint(Action),
    BeforePass(Status),
    Count(Status),
    Pondered,
}

/// A question in progress. Dropping it stops the search and discards the answer.
pub struct Task {
    pub question: Question,
    answer: Receiver<Answer>,
    cancelled: Cancelled,
}

impl Task {
    /// The answer, if it comes within `patience`.
    pub fn answer(&self, patience: Duration) -> io::Result<Option<Answer>> {
        match self.answer.recv_timeout(patience) {
            Ok(answer) => Ok(Some(answer)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(io::Error::other("the engine has stopped")),
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.cancelled.0.store(true, Ordering::Relaxed);
    }
}

#[derive(Clone, Default)]
struct Cancelled(Arc<AtomicBool>);

impl Watcher for Cancelled {
    fn should_stop(&mut self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

struct Job {
    question: Question,
    game: Game,
    settings: Settings,
    reply: Sender<Answer>,
    cancelled: Cancelled,
}

/// The engine's thread, which ends when this is dropped.
pub struct Thinker(Sender<Job>);

impl Thinker {
    pub fn start() -> Self {
        let (jobs, inbox) = mpsc::channel();
        // If the thread cannot start, every task reports that the engine has stopped.
        let _ = thread::Builder::new().name("engine".into()).spawn(move || work(inbox));
        Self(jobs)
    }

    pub fn ask(&self, question: Question, game: Game, settings: Settings) -> Task {
        let (reply, answer) = mpsc::channel();
        let cancelled = Cancelled::default();
        let _ = self.0.send(Job { question, game, settings, reply, cancelled: cancelled.clone() });
        Task { question, answer, cancelled }
    }
}

fn work(inbox: Receiver<Job>) {
    let mut engine = None;
    for Job { question, game, settings, reply, mut cancelled } in inbox {
        if cancelled.should_stop() {
            continue;
        }
        let color = game.to_move();
        let engine = engine.get_or_insert_with(|| Engine::new(game.clone(), settings.clone()));
        (engine.game, engine.settings) = (game, settings);
        let answer = match question {
            Question::Turn => {
                Answer::Turn(engine.decide(color, Purpose::Turn, &[], &mut cancelled).action)
            }
            Question::Hint => {
                let advice = engine.analyse_watched(&Request::new(color), &mut cancelled);
                Answer::Hint(Action::Play(advice.candidates[0].mv))
            }
            Question::BeforePass => Answer::BeforePass(engine.life_and_death(&mut cancelled)),
            Question::Count => Answer::Count(engine.final_status(&mut cancelled)),
            Question::Ponder => {
                engine.ponder(&mut cancelled);
                Answer::Pondered
            }
        };
        // Nobody listens for the answer to a dropped task.
        let _ = reply.send(answer);
    }
}
