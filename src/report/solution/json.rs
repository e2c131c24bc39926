//! An answer as one line of JSON.

use std::path::Path;

use kosumi::board::Move;
use kosumi::life::{Attempt, Fate, Reading, Solution, Stake};
use kosumi::solve::{Answer, Finding, Problem};
use serde_json::{Value, json};

pub fn json(path: &Path, number: usize, problem: &Problem, answer: &Answer) -> String {
    let Solution { stake, owner, stones, reading, gain } = &answer.solution;
    let mut fields = of_reading(reading, *stake);
    fields["file"] = json!(path.to_string_lossy());
    fields["problem"] = json!(number);
    fields["to_play"] = json!(problem.game.to_move().to_string());
    fields["group"] = json!(owner.to_string());
    fields["stones"] = stones.points().map(|it| it.to_string()).collect();
    fields["gain"] = json!(gain.round() as i32);
    fields["stake"] = json!(match stake {
        Stake::Life => "life",
        Stake::Race => "race",
        Stake::Capture => "capture",
        Stake::Connection => "connection",
        Stake::Rescue => "rescue",
        Stake::Points => "points",
    });
    let of_attempt = |attempt: &Attempt| {
        let mut fields = of_reading(&attempt.reading, *stake);
        fields["right"] = json!(attempt.is_right);
        fields
    };
    if let Some(tried) = &answer.tried {
        fields["try"] = of_attempt(tried);
    }
    if !answer.survey.is_empty() {
        fields["first_moves"] = answer.survey.iter().map(of_attempt).collect();
    }
    if let Some(findings) = &answer.findings {
        let of_finding = |finding: &Finding| {
            let (kind, mut fields) = match finding {
                Finding::WrongSolution(it) => ("wrong_solution", of_attempt(it)),
                Finding::IllegalSolution(mv, _) => {
                    ("illegal_solution", json!({"move": mv.to_string()}))
                }
                Finding::SecondSolution(it) => ("second_solution", of_attempt(it)),
                Finding::Unsolvable => ("no_solution", json!({"proved": reading.is_proved})),
                Finding::NoSolutionGiven => ("none_given", json!({})),
            };
            fields["kind"] = json!(kind);
            fields
        };
        fields["given"] = problem.given.iter().map(Move::to_string).collect();
        fields["findings"] = findings.iter().map(of_finding).collect();
    }
    format!("{fields}\n")
}

fn of_reading(Reading { fate, line, is_proved }: &Reading, stake: Stake) -> Value {
    let line: Vec<String> = line.iter().map(Move::to_string).collect();
    let result = match fate {
        _ if stake == Stake::Points => "gains",
        Fate::Lives => "lives",
        Fate::Seki => "seki",
        Fate::Ko | Fate::ApproachKo => "ko",
        Fate::Dies => "dies",
    };
    let mut fields = json!({"move": line[0], "line": line, "result": result, "proved": is_proved});
    if result == "ko" && *is_proved {
        fields["ko"] = json!(if *fate == Fate::Ko { "direct" } else { "approach" });
    }
    fields
}
