//! The outputs that are about mistakes, and not about games: drills and diagrams.

use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use kosumi::board::Color;
use kosumi::review::{Mistake, ReviewedGame, drill};
use kosumi::sgf::Collection;

use super::job::{Job, WORK};
use crate::batch::destinations::{Destinations, SEAL_PROPERTY};
use crate::batch::ledger::Ledger;
use crate::batch::paths::Paths;
use crate::batch::source::Source;
use crate::files::{self, BLANK_SEAL, Output, Skip, Subject};
use crate::process;
use crate::report::review::figure;

/// Marks a file of drills, so that a later run does not take it for games.
const DRILLS_PROPERTY: &str = "KOSUMIDRILLS";

/// What a command line asks for.
pub struct Practice {
    pub drills: Option<PathBuf>,
    pub diagrams: Option<PathBuf>,
    /// A name in the records, or else a colour.
    pub player: Option<String>,
}

/// The right to write those outputs, and the drills so far.
pub struct Exercises {
    player: Option<String>,
    drills: Option<Output>,
    problems: Vec<Collection>,
    /// For each source, how the names of its diagrams begin.
    diagrams: Vec<(PathBuf, Subject)>,
    overwrite: bool,
}

impl Practice {
    /// Finds all that it would refuse, before any search. Earlier drills are dropped from `planned`.
    pub fn claim(
        &self,
        paths: &Paths,
        planned: &mut Vec<(Source, Destinations)>,
        ledger: &mut Ledger,
    ) -> Result<Exercises, Box<dyn Error>> {
        let drills = self.drills.as_ref().map(|path| claim_drills(path, paths, planned, ledger));
        let drills = drills.transpose()?;
        if let Some(player) = &self.player
            && !planned.iter().any(|(source, _)| has_player(source, player))
        {
            return Err(format!(
                "no game has a player called {player}; give PB or PW, black or white"
            )
            .into());
        }
        let diagrams = self.diagrams.as_ref().map(|folder| claim_diagrams(folder, paths, planned));
        Ok(Exercises {
            player: self.player.clone(),
            drills,
            problems: Vec::new(),
            diagrams: diagrams.transpose()?.unwrap_or_default(),
            overwrite: paths.overwrite,
        })
    }
}

fn is_called(wanted: &str, color: Color, name: Option<&str>) -> bool {
    let names = name.into_iter().chain([color.name()]);
    names.map(|name| name.trim().to_lowercase()).any(|name| name == wanted.trim().to_lowercase())
}

fn has_player(source: &Source, wanted: &str) -> bool {
    let plays_in = |file: &Collection| {
        let mut sides = file.records().flat_map(|it| [it.game_info("PB"), it.game_info("PW")]);
        Color::BOTH
            .iter()
            .cycle()
            .zip(&mut sides)
            .any(|(&color, name)| is_called(wanted, color, name.as_deref()))
    };
    source.inspect(plays_in).unwrap_or(false)
}

fn claim_drills(
    path: &Path,
    paths: &Paths,
    planned: &mut Vec<(Source, Destinations)>,
    ledger: &mut Ledger,
) -> Result<Output, Box<dyn Error>> {
    if let Some(place) = planned.iter().position(|(it, _)| files::is_input(path, &it.path)) {
        let has_mark = |file: &Collection| file[Collection::ROOT].text(DRILLS_PROPERTY).is_some();
        if paths.is_one_file() || planned[place].0.inspect(has_mark) != Some(true) {
            return Err(format!("--drills would replace the input {}", path.display()).into());
        }
        ledger.skip(&planned.remove(place).0.path, Skip::EarlierOutput);
    }
    if let Some(format) = planned.iter().find_map(|(_, it)| it.format_at(path)) {
        return Err(format!(
            "{} and --drills are the same file, {}",
            format.flag(),
            path.display()
        )
        .into());
    }
    let games: String = planned.iter().map(|(source, _)| source.subject.seal(BLANK_SEAL)).collect();
    Ok(Output::claim(path, Some(Subject::new("drills", &games)), paths.overwrite)?)
}

fn claim_diagrams(
    folder: &Path,
    paths: &Paths,
    planned: &[(Source, Destinations)],
) -> Result<Vec<(PathBuf, Subject)>, Box<dyn Error>> {
    let cannot = |why| format!("cannot make the folder {}: {why}", folder.display());
    fs::create_dir_all(folder).map_err(cannot)?;
    let present = fs::read_dir(folder).map_err(cannot)?.flatten();
    let present: Vec<_> = present.map(|it| it.file_name().to_string_lossy().into_owned()).collect();
    let (mut taken, mut claimed) = (HashSet::new(), Vec::new());
    for (source, _) in planned {
        let is_stdin = source.path == Path::new(files::STDIN);
        let mut names = files::names_like(if is_stdin { Path::new("game") } else { &source.path });
        let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        // Which moves will be listed is not known yet, so it claims the names of all.
        let is_its_diagram = |file: &&String| {
            let rest = file.strip_prefix(&name).and_then(|rest| rest.strip_suffix(".svg"));
            rest.is_some_and(|rest| {
                rest.starts_with(".move-") || rest.starts_with(".game-") && rest.contains(".move-")
            })
        };
        for file in present.iter().filter(is_its_diagram).chain([&format!("{name}.move-1.svg")]) {
            Output::claim(&folder.join(file), Some(source.subject), paths.overwrite)?;
        }
        claimed.push((folder.join(name), source.subject));
    }
    Ok(claimed)
}

impl Exercises {
    /// Saves the game's diagrams, and keeps its drills.
    pub fn add(&mut self, job: &Job, game: &ReviewedGame) -> Vec<Result<(), String>> {
        let is_wanted = |it: &&Mistake| {
            let color = it.played.color;
            self.player
                .as_ref()
                .is_none_or(|name| is_called(name, color, game.players[color].as_deref()))
        };
        let mistakes: Vec<_> = game.review.mistakes.iter().filter(is_wanted).collect();
        let mut steps = Vec::new();
        for mistake in mistakes {
            if self.drills.is_some() {
                let problem = drill(game, mistake).map_err(|why| why.to_string());
                steps.push(problem.map(|it| self.problems.push(it)));
            }
            steps.push(self.save_diagram(job, game, mistake).map_err(|why| why.to_string()));
        }
        steps
    }

    fn save_diagram(
        &self,
        job: &Job,
        game: &ReviewedGame,
        mistake: &Mistake,
    ) -> Result<(), Box<dyn Error>> {
        let Some((start, subject)) = self.diagrams.get(job.source) else { return Ok(()) };
        let mut path = start.clone().into_os_string();
        if job.game > 0 {
            path.push(format!(".game-{}", job.game + 1));
        }
        path.push(format!(".move-{}.svg", mistake.played.number));
        let output = Output::claim(Path::new(&path), Some(*subject), self.overwrite)?;
        let text = format!("{}<!-- {BLANK_SEAL} -->\n", figure::diagram(game, mistake));
        Ok(output.or_beside_as(WORK.participle).save(&text)?)
    }

    pub fn save_drills(&mut self) -> Result<(), String> {
        let Some(output) = &mut self.drills else { return Ok(()) };
        let Some(first) = self.problems.first_mut() else {
            process::note("There is no mistake to practise, so no drills are written.");
            return Ok(());
        };
        first[Collection::ROOT].set(DRILLS_PROPERTY, ["1"]);
        first[Collection::ROOT].set(SEAL_PROPERTY, [BLANK_SEAL]);
        let text: String = self.problems.iter().map(Collection::to_string).collect();
        output.save(&text).map_err(|why| why.to_string())
    }
}
