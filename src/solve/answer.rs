//! Answering a problem, a pupil's move, or a book's own solution.

use super::problem::{Error, Problem};
use crate::board::Move;
use crate::engine::{Engine, Settings};
use crate::life::{Attempt, Solution, Stake};
use crate::rules::IllegalMove;

/// What is wanted besides the solution.
#[derive(Clone, Copy, Debug, Default)]
pub struct Questions {
    pub tried: Option<Move>,
    /// Every right first move, and the tempting wrong ones.
    pub wants_survey: bool,
    /// The survey, compared with the file's own solution.
    pub wants_check: bool,
}

pub struct Answer {
    pub solution: Solution,
    pub tried: Option<Attempt>,
    /// The solution is first.
    pub survey: Vec<Attempt>,
    pub findings: Option<Vec<Finding>>,
}

/// Something amiss with a problem in a book.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// The file's move fails, or another does better.
    WrongSolution(Attempt),
    IllegalSolution(Move, IllegalMove),
    /// A right move that the file does not give as one.
    SecondSolution(Attempt),
    /// Every move fails.
    Unsolvable,
    NoSolutionGiven,
}

impl Problem {
    pub fn answer(&self, settings: &Settings, questions: Questions) -> Result<Answer, Error> {
        let Questions { tried, wants_survey, wants_check } = questions;
        let refusal = |mv| self.game.preview(self.game.to_move(), mv).err();
        if let Some(why) = tried.and_then(refusal) {
            return Err(Error::Tried(why));
        }
        let engine = Engine::new(self.game.clone(), settings.clone());
        let mut study = engine.study(self.game.to_move(), self.marked).ok_or(Error::NoStones)?;
        let given = self.given.iter().copied().filter(|&mv| wants_check && refusal(mv).is_none());
        let asked: Vec<_> = tried.into_iter().chain(given).collect();
        let survey = if wants_survey || wants_check { study.survey(&asked) } else { Vec::new() };
        let tried = tried.map(|mv| {
            let known = survey.iter().find(|it| it.reading.line[0] == mv).cloned();
            known.unwrap_or_else(|| study.attempt(mv))
        });
        let findings = wants_check.then(|| {
            let illegal = |&mv: &Move| Some(Finding::IllegalSolution(mv, refusal(mv)?));
            let compared = self.compare(&study.solution, &survey);
            self.given.iter().filter_map(illegal).chain(compared).collect()
        });
        Ok(Answer { solution: study.solution, tried, survey, findings })
    }

    fn compare(&self, solution: &Solution, survey: &[Attempt]) -> Vec<Finding> {
        let is_given = |it: &&Attempt| self.given.contains(&it.reading.line[0]);
        let fails = solution.reading.fate.is_a_failure(self.game.to_move(), solution.owner);
        let is_unsolvable = fails && solution.stake != Stake::Points && !survey[0].is_right;
        let mut findings: Vec<_> =
            is_unsolvable.then_some(Finding::Unsolvable).into_iter().collect();
        findings.extend(self.given.is_empty().then_some(Finding::NoSolutionGiven));
        let wrong = survey.iter().filter(is_given).filter(|it| !it.is_right);
        findings.extend(wrong.cloned().map(Finding::WrongSolution));
        if survey.iter().filter(is_given).any(|it| it.is_right) {
            let others = survey.iter().filter(|it| it.is_right && !is_given(it));
            findings.extend(others.cloned().map(Finding::SecondSolution));
        }
        findings
    }
}
