//! A review that reports as it goes.

use std::ops::ControlFlow;
use std::time::Duration;

use kosumi::engine::{Evaluator, Settings};
use kosumi::review::{Options, Progress, Review, ReviewedGame, annotate, page};
use kosumi::sgf::{self, Collection, MainLine, Record, Terms};
use serde_json::{Value, json};

use crate::Reply;
use crate::boundary::{HOST, send};

const REPORT_EVERY: Duration = Duration::from_secs(1);

/// Of the file's first game.
pub fn review(file: &[u8], settings: Settings) -> Reply {
    let refusal = |why: sgf::Error| why.to_string();
    let collection = Collection::parse(file).map_err(refusal)?;
    let record = Record::from(&collection);
    let line = MainLine::new(&record, Terms::for_review()).map_err(refusal)?;
    line.replay(None).map_err(refusal)?;
    let moves = line.moves().count();
    if moves == 0 {
        return Err("it has no moves".into());
    }
    let reviewed = |review: Review| -> Value {
        let (game, mut annotated) = (ReviewedGame::new(&record, &line, review), collection.clone());
        annotate(&mut annotated, record.root(), &game);
        json!({"review": page::data(&game, moves), "sgf": annotated.to_string()})
    };
    let mut due = Duration::ZERO;
    let report = |progress: &Progress| {
        if (HOST.now)() >= due {
            let so_far = Some(progress.review()).filter(|it| !it.verdicts.is_empty());
            let wait = if so_far.is_some() { REPORT_EVERY } else { Duration::ZERO };
            send(
                &json!({"progress": {"share": progress.share(), "reviewed": so_far.map(reviewed)}}),
            );
            due = (HOST.now)() + wait;
        }
        ControlFlow::Continue(())
    };
    let settings = Settings { evaluator: Some(Evaluator::Network), ..settings };
    let options = Options { with_quiz: true, ..Options::default() };
    let review = Review::new(&line, settings, options, report).map_err(refusal)?;
    review.map(reviewed).ok_or_else(|| "it was broken off".into())
}
