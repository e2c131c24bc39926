//! One engine in a match: the GTP that a referee says to it.

use std::collections::HashSet;
use std::time::Duration;

use super::error::Error;
use super::game_clock::{GameClock, TimeSpec, rounded_seconds};
use super::played::{Effort, Ending, Side};
use super::terms::{MatchTerms, spell};
use crate::gtp::controller::{Controller, Fault, excerpt};
use crate::process::Interrupt;
use kosumi::board::{Bitboard, Color, Move, Point};
use kosumi::clock::TimeControl;
use kosumi::rules::Rules;

/// However short the timeout, an engine has this long to load.
const START_TIME: Duration = Duration::from_secs(10);
/// Why a game cannot go on.
pub(super) enum Stop {
    Forfeit {
        side: Side,
        ending: Ending,
        reason: String,
    },
    /// Nobody is to blame, and the game will be played again when the match resumes.
    Abort(Error),
}

impl Stop {
    fn from_fault(side: Side, fault: Fault) -> Self {
        let reason = fault.to_string();
        let ending = match fault {
            Fault::Interrupted => return Self::Abort(Error::Interrupted),
            Fault::Start { .. } => return Self::Abort(Error::Engine { side, cause: reason }),
            Fault::Crash { .. } => Ending::Crash,
            Fault::Hang { .. } => Ending::Hang,
            Fault::Flood { .. } => Ending::BadReply,
        };
        Self::Forfeit { side, ending, reason }
    }
}

pub(super) struct Player {
    pub side: Side,
    controller: Controller,
    commands: HashSet<String>,
    timeout: Duration,
    clock: Option<GameClock>,
    effort: Effort,
    cpu_at_start: Option<f64>,
}

impl Player {
    pub fn start(
        side: Side,
        terms: &MatchTerms,
        timeout: Duration,
        interrupt: &Interrupt,
    ) -> Result<Self, Stop> {
        let failed = |fault| Stop::from_fault(side, fault);
        let mut controller =
            Controller::start(terms.engine(side), None, interrupt).map_err(failed)?;
        let list = controller.send("list_commands", timeout.max(START_TIME)).map_err(failed)?;
        let commands = list.text().split_whitespace().map(str::to_owned).collect();
        let effort = Effort::default();
        let mut player =
            Self { side, controller, commands, timeout, clock: None, effort, cpu_at_start: None };
        let name = player.ask("name")?.unwrap_or_default();
        let version = player.ask("version")?.unwrap_or_default();
        // Some engines put a greeting after the number.
        let version = version.split_whitespace().next().unwrap_or_default().trim_end_matches(':');
        player.effort.name = excerpt(&format!("{name} {version}"));
        Ok(player)
    }

    pub fn new_game(&mut self, terms: &MatchTerms) -> Result<(), Stop> {
        self.effort = Effort { name: std::mem::take(&mut self.effort.name), ..Effort::default() };
        self.cpu_at_start = None;
        let size = terms.start.size();
        // An engine without rectangles may read `boardsize 9 13` as 9×9.
        self.tell(&if size.is_square() {
            format!("boardsize {size}")
        } else {
            format!("rectangular_boardsize {} {}", size.width(), size.height())
        })?;
        self.tell("clear_board")?;
        self.offer_rules(terms.start.rules())?;
        self.tell(&format!("komi {}", terms.start.komi()))?;
        let stones = terms.start.position().occupied();
        if stones.any() {
            self.tell(&format!("set_free_handicap {}", spell(stones.points().map(Move::Place))))?;
        }
        self.clock = terms.time.map(GameClock::new);
        if let Some(command) = terms.time.and_then(|time| self.time_settings(time)) {
            self.tell(&command)?;
        }
        self.cpu_at_start = self.cpu_seconds()?;
        Ok(())
    }

    /// An engine that does not know these rules plays by its own, at its own risk.
    fn offer_rules(&mut self, rules: Rules) -> Result<(), Stop> {
        let name = rules.name().unwrap_or_default();
        if self.knows("kata-set-rules") {
            if self.ask(&format!("kata-set-rules {name}"))?.is_none() && rules == Rules::SIMPLE {
                // An engine may know KataGo's rule fields, and not our name for these.
                self.ask(&format!("kata-set-rules {}", Rules::SIMPLE.to_katago_json()))?;
            }
        } else if self.knows("kgs-rules") && rules.removes_dead {
            self.ask(&format!("kgs-rules {}", name.trim_end_matches("-kgs").replace('-', "_")))?;
        }
        Ok(())
    }

    /// The nearest control that the engine can be told, never a more generous one.
    fn time_settings(&self, TimeSpec(control): TimeSpec) -> Option<String> {
        let secs = |time| self.spell_seconds(time);
        let is_exact = self.knows("kata-time_settings");
        let command = match control {
            TimeControl::None => return None,
            TimeControl::Absolute { main } if is_exact => {
                format!("kata-time_settings absolute {}", secs(main))
            }
            TimeControl::Fischer { main, increment, .. } if is_exact => {
                format!("kata-time_settings fischer {} {}", secs(main), secs(increment))
            }
            TimeControl::Canadian { main, period, stones } if is_exact => {
                format!("kata-time_settings canadian {} {} {stones}", secs(main), secs(period))
            }
            TimeControl::ByoYomi { main, period, periods } if self.knows_byo_yomi() => {
                let family = if is_exact { "kata" } else { "kgs" };
                format!("{family}-time_settings byoyomi {} {} {periods}", secs(main), secs(period))
            }
            _ if !self.knows("time_settings") => return None,
            TimeControl::Absolute { main } | TimeControl::Fischer { main, .. } => {
                format!("time_settings {} 0 0", secs(main))
            }
            TimeControl::ByoYomi { main, period, .. } => {
                format!("time_settings {} {} 1", secs(main), secs(period))
            }
            TimeControl::Canadian { main, period, stones } => {
                format!("time_settings {} {} {stones}", secs(main), secs(period))
            }
        };
        Some(command)
    }

    /// Plain GTP has only whole seconds.
    fn spell_seconds(&self, time: Duration) -> f64 {
        let seconds = rounded_seconds(time);
        if self.knows("kata-time_settings") { seconds } else { seconds.floor() }
    }

    fn knows_byo_yomi(&self) -> bool {
        self.knows("kata-time_settings") || self.knows("kgs-time_settings")
    }

    /// Asks for a move, on the clock. `None` is a resignation.
    pub fn choose(&mut self, color: Color, cleanup: bool) -> Result<Option<Move>, Stop> {
        if let Some(clock) = self.clock.filter(|_| self.knows("time_left")) {
            let (time, count) = clock.left();
            let as_canadian = clock.is_byo_yomi() && !self.knows_byo_yomi();
            let count = if as_canadian { count.min(1) } else { count };
            self.ask(&format!("time_left {color} {} {count}", self.spell_seconds(time)))?;
        }
        let command = match cleanup && self.knows("kgs-genmove_cleanup") {
            true => format!("kgs-genmove_cleanup {color}"),
            false => format!("genmove {color}"),
        };
        let limit = self.clock.map_or(self.timeout, |clock| clock.available());
        let out_of_time =
            || format!("ran out of time with {:.3} s for a move", limit.as_secs_f64());
        let reply = match self.controller.send(&command, limit) {
            Err(Fault::Hang { .. }) if self.clock.is_some() => {
                return Err(self.forfeit(Ending::Time, out_of_time()));
            }
            reply => reply.map_err(|fault| Stop::from_fault(self.side, fault))?,
        };
        let seconds = reply.elapsed.as_secs_f64();
        self.effort.moves += 1;
        self.effort.seconds += seconds;
        self.effort.longest_move_seconds = self.effort.longest_move_seconds.max(seconds);
        if self.clock.as_mut().is_some_and(|clock| !clock.spend(reply.elapsed)) {
            return Err(self.forfeit(Ending::Time, out_of_time()));
        }
        match reply.text().parse() {
            Ok(mv) if reply.is_success() => Ok(Some(mv)),
            _ if reply.is_success() && reply.text().eq_ignore_ascii_case("resign") => Ok(None),
            _ => Err(self.bad_reply(&command, &reply.whole)),
        }
    }

    pub fn play(&mut self, color: Color, mv: Move) -> Result<(), Stop> {
        self.tell(&format!("play {color} {mv}"))
    }

    /// The stones that the engine calls `dead` or `seki`: none, if it will not say.
    pub fn stones_called(&mut self, status: &str) -> Result<Bitboard, Stop> {
        let list = self.ask(&format!("final_status_list {status}"))?.unwrap_or_default();
        Ok(list.split_whitespace().filter_map(|word| word.parse::<Point>().ok()).collect())
    }

    /// The time taken since the game began, and whether the engine can play another.
    pub fn finish(&mut self) -> (Effort, bool) {
        let cpu_now = self.cpu_seconds();
        let both = cpu_now.as_ref().ok().and_then(|now| now.zip(self.cpu_at_start));
        let tidy = |seconds: f64| (seconds * 1e6).round() / 1e6;
        let effort = Effort {
            seconds: tidy(self.effort.seconds),
            longest_move_seconds: tidy(self.effort.longest_move_seconds),
            cpu_seconds: both.filter(|(now, start)| now >= start).map(|(now, at)| tidy(now - at)),
            ..self.effort.clone()
        };
        (effort, cpu_now.is_ok())
    }

    fn cpu_seconds(&mut self) -> Result<Option<f64>, Stop> {
        let own = if self.knows("cputime") { self.ask("cputime")? } else { None };
        let own = own.and_then(|text| text.parse().ok()).filter(|secs| (0.0..1e12).contains(secs));
        Ok(own.or_else(|| self.controller.cpu_seconds()))
    }

    fn knows(&self, command: &str) -> bool {
        self.commands.contains(command)
    }

    /// Sends a command that the engine may refuse.
    fn ask(&mut self, command: &str) -> Result<Option<String>, Stop> {
        let reply = self.controller.send(command, self.timeout);
        let reply = reply.map_err(|fault| Stop::from_fault(self.side, fault))?;
        Ok(reply.is_success().then(|| reply.text().to_owned()))
    }

    /// Sends a command that the engine must accept.
    fn tell(&mut self, command: &str) -> Result<(), Stop> {
        let reply = self.controller.send(command, self.timeout);
        let reply = reply.map_err(|fault| Stop::from_fault(self.side, fault))?;
        if reply.is_success() { Ok(()) } else { Err(self.bad_reply(command, &reply.whole)) }
    }

    fn bad_reply(&self, command: &str, reply: &str) -> Stop {
        self.forfeit(Ending::BadReply, format!("answered `{}` to `{command}`", excerpt(reply)))
    }

    pub fn forfeit(&self, ending: Ending, reason: String) -> Stop {
        Stop::Forfeit { side: self.side, ending, reason }
    }
}
