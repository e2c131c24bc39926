//! Solving the problems of some files, one after another.

use std::error::Error;
use std::ops::ControlFlow;
use std::process::ExitCode;

use kosumi::board::Color;
use kosumi::engine::Settings;
use kosumi::sgf::Collection;
use kosumi::solve::{self, Problem, Questions};

use super::destinations::Destinations;
use super::ledger::Ledger;
use super::paths::Paths;
use super::source::{Source, Work, key_of, stones_in};
use crate::process::{self, Exit};
use crate::report::solution::{self, Tally};

const WORK: Work = Work { verb: "solve", participle: "solved", key };

pub struct Solver {
    pub settings: Settings,
    pub to_play: Option<Color>,
    pub questions: Questions,
    pub prints_json: bool,
}

impl Solver {
    pub fn run(&self, paths: &Paths) -> Exit {
        let (mut ledger, mut tally) = (Ledger::default(), Tally::default());
        for (source, destinations) in paths.plan(&WORK, &mut ledger)? {
            if self.solve_file(source, destinations, (&mut ledger, &mut tally))?.is_break() {
                return Ok(ledger.status());
            }
        }
        if !paths.is_one_file() {
            process::note(&ledger);
        }
        if self.questions.wants_check && !self.prints_json {
            _ = process::print(&format!("{tally}\n"))?;
        }
        let differs = ledger.status() == ExitCode::SUCCESS && tally.has_findings();
        Ok(if differs { ExitCode::FAILURE } else { ledger.status() })
    }

    /// It breaks once the reader of stdout has left.
    fn solve_file(
        &self,
        mut source: Source,
        mut destinations: Destinations,
        (ledger, tally): (&mut Ledger, &mut Tally),
    ) -> Result<ControlFlow<()>, Box<dyn Error>> {
        let mut flow = ControlFlow::Continue(());
        let Ok(file) = source.read(&WORK).map_err(|why| ledger.fail_file(why)) else {
            return Ok(flow);
        };
        let problems = solve::problems_in(&file);
        let (mut solutions, mut is_whole) = (String::new(), true);
        for (number, &node) in (1..).zip(&problems) {
            if flow.is_break() {
                return Ok(flow);
            }
            let name = match problems.len() {
                1 => source.path.display().to_string(),
                _ => format!("{}: problem {number}", source.path.display()),
            };
            let solved = Problem::new(&file, node, self.to_play)
                .and_then(|problem| Ok((problem.answer(&self.settings, self.questions)?, problem)));
            let Ok((answer, problem)) =
                solved.map_err(|why| ledger.complain(format!("{name}: {why}")))
            else {
                is_whole = false;
                continue;
            };
            answer.findings.iter().for_each(|findings| tally.add(findings));
            if self.questions.wants_survey {
                solutions += &solution::sgf(&problem, &answer)?;
            }
            flow = process::print(&if self.prints_json {
                solution::json(&source.path, number, &problem, &answer)
            } else {
                solution::text(&name, &problem, &answer)
            })?;
        }
        if !solutions.is_empty() {
            let parsed = Collection::parse(solutions.as_bytes()).map_err(|why| {
                format!("cannot save the solutions of {}: {why}", source.path.display())
            });
            let saved = parsed.and_then(|solutions| destinations.save_sgf(solutions));
            is_whole &= saved.map_err(|why| ledger.complain(why)).is_ok();
        }
        ledger.finish_file(is_whole);
        Ok(flow)
    }
}

/// Each main line, and the stones that each problem adds.
fn key(file: &Collection) -> String {
    let problems = solve::problems_in(file).into_iter().map(|node| stones_in(&file[node]));
    file.records().map(key_of).chain(problems).collect()
}
