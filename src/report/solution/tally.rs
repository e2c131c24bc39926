//! What a check has found in a whole book.

use std::fmt;

use kosumi::solve::Finding;

/// Its counts are of problems.
#[derive(Default)]
pub struct Tally {
    checked: usize,
    sound: usize,
    /// By the kinds of [`KINDS`].
    amiss: [usize; 4],
}

const KINDS: [&str; 4] =
    ["a wrong solution", "a second solution", "no solution", "none in the file"];

impl Tally {
    pub fn add(&mut self, findings: &[Finding]) {
        let kind = |finding: &Finding| match finding {
            Finding::WrongSolution(_) | Finding::IllegalSolution(..) => 0,
            Finding::SecondSolution(_) => 1,
            Finding::Unsolvable => 2,
            Finding::NoSolutionGiven => 3,
        };
        self.checked += 1;
        self.sound += usize::from(findings.is_empty());
        for (place, count) in self.amiss.iter_mut().enumerate() {
            *count += usize::from(findings.iter().any(|it| kind(it) == place));
        }
    }

    pub fn has_findings(&self) -> bool {
        self.sound < self.checked
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let problems = if self.checked == 1 { "problem" } else { "problems" };
        write!(f, "{} {problems} checked: {} in order", self.checked, self.sound)?;
        for (count, kind) in self.amiss.iter().zip(KINDS).filter(|(count, _)| **count > 0) {
            write!(f, ", {count} with {kind}")?;
        }
        f.write_str(".")
    }
}
