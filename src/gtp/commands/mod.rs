//! The command table. It feeds dispatch, `list_commands`, `known_command` and GoGui's menu.
//!
//! A handler reads every argument before it changes anything.

mod about;
mod board;
mod clocks;
mod diagram;
mod files;
mod gogui;
mod handicap;
mod life;
mod parameters;
mod raw_network;
mod rule_set;
mod scoring;
mod settings;
mod thinking;

use super::args::Args;
use super::output::{Reply, joined};
use super::session::Session;

pub struct Command {
    name: &'static str,
    pub run: fn(&mut Session, Args) -> Reply,
    menu: Option<MenuEntry>,
}

/// How GoGui offers a command.
struct MenuEntry {
    /// GoGui's name for the way that it draws the reply.
    display: &'static str,
    label: &'static str,
    /// GoGui replaces `%m` with the side to move, and `%p` with a point that is clicked.
    arguments: &'static str,
}

impl Command {
    const fn new(name: &'static str, run: fn(&mut Session, Args) -> Reply) -> Self {
        Self { name, run, menu: None }
    }

    const fn in_gogui(
        self,
        display: &'static str,
        label: &'static str,
        arguments: &'static str,
    ) -> Self {
        Self { menu: Some(MenuEntry { display, label, arguments }), ..self }
    }
}

/// Bare `analyze`, `gogui-rules_*` and `kgs-chat` are left out on purpose: listing them makes
/// Sabaki misread win rates, GoGui drop the open game, and kgsGtp crash.
const COMMANDS: &[Command] = &[
    Command::new("protocol_version", about::protocol_version),
    Command::new("name", about::name),
    Command::new("version", about::version),
    Command::new("known_command", known_command),
    Command::new("list_commands", list_commands),
    Command::new("cputime", about::cputime),
    Command::new("gomill-cpu_time", about::cputime),
    Command::new("quit", about::quit),
    Command::new("boardsize", board::boardsize),
    Command::new("rectangular_boardsize", board::boardsize),
    Command::new("clear_board", board::clear_board),
    Command::new("komi", board::komi),
    Command::new("get_komi", board::get_komi),
    Command::new("set_position", board::set_position),
    Command::new("play", board::play),
    Command::new("undo", board::undo),
    Command::new("gg-undo", board::undo_many),
    Command::new("is_legal", board::is_legal),
    Command::new("list_stones", board::list_stones),
    Command::new("captures", board::captures),
    Command::new("fixed_handicap", handicap::fixed),
    Command::new("place_free_handicap", handicap::place_free),
    Command::new("set_free_handicap", handicap::set_free),
    Command::new("genmove", thinking::genmove),
    Command::new("reg_genmove", thinking::reg_genmove),
    Command::new("kgs-genmove_cleanup", thinking::genmove_cleanup),
    Command::new("kgs-game_over", thinking::rest),
    Command::new("lz-analyze", thinking::lz_analyze),
    Command::new("kata-analyze", thinking::kata_analyze),
    Command::new("lz-genmove_analyze", thinking::lz_genmove_analyze),
    Command::new("kata-genmove_analyze", thinking::kata_genmove_analyze),
    Command::new("kata-search", thinking::kata_search),
    Command::new("kata-search_cancellable", thinking::kata_search_cancellable),
    Command::new("kata-search_analyze", thinking::kata_search_analyze),
    Command::new("kata-search_analyze_cancellable", thinking::kata_search_analyze_cancellable),
    Command::new("kata-benchmark", thinking::benchmark),
    Command::new("kata-raw-nn", raw_network::raw_nn),
    Command::new("kata-raw-human-nn", raw_network::raw_human_nn),
    Command::new("kata-get-models", raw_network::get_models),
    Command::new("stop", thinking::rest),
    Command::new("clear_cache", thinking::clear_cache),
    Command::new("kata-get-param", parameters::get),
    Command::new("kata-set-param", parameters::set),
    Command::new("kata-get-params", parameters::get_all),
    Command::new("kata-set-params", parameters::set_many),
    Command::new("kata-list-params", parameters::list),
    Command::new("time_settings", clocks::time_settings),
    Command::new("time_left", clocks::time_left),
    Command::new("kgs-time_settings", clocks::kgs_time_settings),
    Command::new("kata-time_settings", clocks::kata_time_settings),
    Command::new("kata-list_time_settings", clocks::list_time_settings),
    Command::new("kgs-rules", rule_set::kgs_rules),
    Command::new("kata-set-rules", rule_set::set_rules),
    Command::new("kata-set-rule", rule_set::set_rule),
    Command::new("kata-get-rules", rule_set::get_rules),
    Command::new("loadsgf", files::loadsgf),
    Command::new("printsgf", files::printsgf),
    Command::new("gogui-analyze_commands", analyze_commands),
    Command::new("gogui-interrupt", gogui::interrupt),
    Command::new("gogui-play_sequence", board::play_sequence),
    Command::new("gogui-setup", board::setup),
    Command::new("gogui-setup_player", board::setup_player),
    Command::new("kosumi-hint", thinking::hint).in_gogui("plist", "Hint", "%m"),
    Command::new("kosumi-best_moves", gogui::best_moves).in_gogui("gfx", "Best Moves", "%m"),
    Command::new("kosumi-variation", gogui::variation).in_gogui("var", "Principal Variation", "%m"),
    Command::new("kosumi-territory", gogui::territory).in_gogui("dboard", "Territory", "%m"),
    Command::new("final_status_list", scoring::status_list).in_gogui(
        "plist",
        "Dead Stones",
        "dead",
    ),
    Command::new("kosumi-status", life::status).in_gogui("string", "Group Status", "%p"),
    Command::new("final_score", scoring::final_score).in_gogui("string", "Final Score", ""),
    Command::new("kosumi-count", scoring::count).in_gogui("string", "Count All Stones", ""),
    Command::new("showboard", diagram::showboard).in_gogui("string", "Show Board", ""),
    Command::new("kosumi-params", settings::params).in_gogui("param", "Settings", ""),
    Command::new("kosumi-level", settings::level),
    Command::new("kosumi-rank", settings::rank),
    Command::new("kosumi-playouts", settings::playouts),
];

/// KataGo obeys these and does not list them.
const UNLISTED: &[Command] = &[
    Command::new("analyze", thinking::kata_analyze),
    Command::new("genmove_analyze", thinking::kata_genmove_analyze),
];

pub fn find(name: &str, stands_in: bool) -> Option<&'static Command> {
    let unlisted = if stands_in { UNLISTED } else { &[] };
    COMMANDS.iter().chain(unlisted).find(|command| command.name == name)
}

fn known_command(_: &mut Session, mut args: Args) -> Reply {
    let name = args.required("a command name")?;
    args.end()?;
    Ok(find(name, false).is_some().to_string())
}

fn list_commands(_: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok(joined(COMMANDS.iter().map(|command| command.name), "\n"))
}

fn analyze_commands(_: &mut Session, args: Args) -> Reply {
    args.end()?;
    let entries = COMMANDS.iter().filter_map(|command| {
        let MenuEntry { display, label, arguments } = command.menu.as_ref()?;
        Some(format!("{display}/{label}/{} {arguments}", command.name))
    });
    Ok(joined(entries, "\n"))
}
