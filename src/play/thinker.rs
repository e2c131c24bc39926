//! The engine on a thread of its own, so that the screen stays alive while it thinks.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{io, thread};

use kosumi::engine::{Action, Engine, Purpose, Request, Settings, Watcher};
use kosumi::host::cores;
use kosumi::review::{Options, Progress, Review};
use kosumi::rules::{Game, Status};
use kosumi::sgf::{Collection, MainLine, Terms};

/// The visits for each move of a review, times the board's area. Somebody is waiting for it.
const REVIEW_WORK: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Turn,
    Hint,
    /// Which stones would a pass leave standing, though they are dead?
    BeforePass,
    /// Which stones does the final count treat as dead?
    Count,
    Review,
    /// Asks nothing: the engine may think until the inquiry is dropped.
    Ponder,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Turn(Action),
    Hint(Action),
    BeforePass(Status),
    /// With the stones that a person would have taken off, which the rules may count as alive.
    Count(Status, Status),
    Review(Option<Review>),
    Pondered,
}

/// A question in progress. Dropping it stops the search and discards the answer.
pub struct Inquiry {
    pub question: Question,
    /// The moves that a review has judged so far.
    steps: Arc<AtomicUsize>,
    answer: Receiver<Answer>,
    cancelled: Cancelled,
}

impl Inquiry {
    pub fn steps(&self) -> usize {
        self.steps.load(Ordering::Relaxed)
    }

    /// The answer, if it comes within `patience`.
    pub fn answer(&self, patience: Duration) -> io::Result<Option<Answer>> {
        match self.answer.recv_timeout(patience) {
            Ok(answer) => Ok(Some(answer)),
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
    question: Question,
    game: Game,
    settings: Settings,
    steps: Arc<AtomicUsize>,
    reply: Sender<Answer>,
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

    pub fn ask(&self, question: Question, game: Game, settings: Settings) -> Inquiry {
        let (reply, answer) = mpsc::channel();
        let (cancelled, steps) = (Cancelled::default(), Arc::default());
        let _ = self.0.send(Job {
            question,
            game,
            settings,
            steps: Arc::clone(&steps),
            reply,
            cancelled: cancelled.clone(),
        });
        Inquiry { question, steps, answer, cancelled }
    }
}

fn work(inbox: Receiver<Job>) {
    let mut engine = None;
    for Job { question, game, settings, steps, reply, mut cancelled } in inbox {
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
            Question::Count => Answer::Count(
                engine.final_status(&mut cancelled),
                engine.life_and_death(&mut cancelled),
            ),
            Question::Review => Answer::Review(review(engine, &mut cancelled, &steps)),
            Question::Ponder => {
                engine.ponder(&mut cancelled);
                Answer::Pondered
            }
        };
        // Nobody listens for the answer to a dropped inquiry.
        let _ = reply.send(answer);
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
