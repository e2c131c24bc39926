//! The engine on a thread of its own, so that the screen stays alive while it thinks.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{io, thread};

use kosumi::engine::{Engine, Settings, Watcher};
use kosumi::host::cores;
use kosumi::review::{Options, Progress, Review};
use kosumi::rules::Game;
use kosumi::sgf::{Collection, MainLine, Terms};
use kosumi::sitting::{Answer, Question};

/// The visits for each move of a review, times the board's area. Somebody is waiting for it.
const REVIEW_WORK: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Ask(Question),
    Review,
    /// Asks nothing: the engine may think until the inquiry is dropped.
    Ponder,
}

#[derive(Clone, Debug)]
pub enum Reply {
    Answer(Answer),
    Review(Option<Review>),
    Pondered,
}

/// An errand in progress. Dropping it stops the search and discards the reply.
pub struct Inquiry {
    pub errand: Errand,
    /// The moves that a review has judged so far.
    steps: Arc<AtomicUsize>,
    reply: Receiver<Reply>,
    cancelled: Cancelled,
}

impl Inquiry {
    pub fn steps(&self) -> usize {
        self.steps.load(Ordering::Relaxed)
    }

    /// The reply, if it comes within `patience`.
    pub fn reply(&self, patience: Duration) -> io::Result<Option<Reply>> {
        match self.reply.recv_timeout(patience) {
            Ok(reply) => Ok(Some(reply)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(io::Error::other("the engine has stopped")),
        }
    }
}

impl Drop for Inquiry {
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
    errand: Errand,
    game: Game,
    settings: Settings,
    steps: Arc<AtomicUsize>,
    reply_to: Sender<Reply>,
    cancelled: Cancelled,
}

/// The engine's thread, which ends when this is dropped.
pub struct Thinker(Sender<Job>);

impl Thinker {
    pub fn start() -> Self {
        let (jobs, inbox) = mpsc::channel();
        // If the thread cannot start, every inquiry reports that the engine has stopped.
        let _ = thread::Builder::new().name("engine".into()).spawn(move || work(inbox));
        Self(jobs)
    }

    pub fn send(&self, errand: Errand, game: Game, settings: Settings) -> Inquiry {
        let (reply_to, reply) = mpsc::channel();
        let (cancelled, steps) = (Cancelled::default(), Arc::default());
        let _ = self.0.send(Job {
            errand,
            game,
            settings,
            steps: Arc::clone(&steps),
            reply_to,
            cancelled: cancelled.clone(),
        });
        Inquiry { errand, steps, reply, cancelled }
    }
}

fn work(inbox: Receiver<Job>) {
    let mut engine = None;
    for Job { errand, game, settings, steps, reply_to, mut cancelled } in inbox {
        if cancelled.should_stop() {
            continue;
        }
        let engine = engine.get_or_insert_with(|| Engine::new(game.clone(), settings.clone()));
        (engine.game, engine.settings) = (game, settings);
        let reply = match errand {
            Errand::Ask(question) => Reply::Answer(question.put_to(engine, &mut cancelled)),
            Errand::Review => Reply::Review(review(engine, &mut cancelled, &steps)),
            Errand::Ponder => {
                engine.ponder(&mut cancelled);
                Reply::Pondered
            }
        };
        // Nobody listens for the reply to a dropped inquiry.
        let _ = reply_to.send(reply);
    }
}

fn review(engine: &Engine, cancelled: &mut Cancelled, steps: &AtomicUsize) -> Option<Review> {
    let record = Collection::parse(engine.game.to_sgf().as_bytes()).ok()?;
    let line = MainLine::new(&record, Terms::default()).ok()?;
    let mut settings = engine.settings.clone();
    settings.playouts = Some((REVIEW_WORK / engine.game.size().area().max(81)) as u64);
    settings.threads = settings.threads.or(settings.seed.is_none().then(cores));
    let watch = |progress: &Progress| {
        steps.store(
            (progress.share() * engine.game.turns().len() as f32) as usize,
            Ordering::Relaxed,
        );
        if cancelled.should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    Review::new(&line, settings, Options::default(), watch).ok()?
}
