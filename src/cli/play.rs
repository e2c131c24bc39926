//! `kosumi play`.

use std::path::PathBuf;

use super::flags::{self, EngineFlags};
use crate::play;
use crate::process::Exit;
use kosumi::board::{Color, Size};
use kosumi::sitting::{Opponent, RankChoice};

const RANK_HELP: &str = "Play against this rank, such as 12k or 2d; auto follows your results";

#[derive(clap::Args)]
#[command(mut_arg("rank", |rank| rank.value_parser(str::parse::<RankChoice>).help(RANK_HELP)))]
pub struct Arguments {
    /// A saved game to go on with
    #[arg(value_name = "FILE.sgf", conflicts_with_all = ["size", "handicap"])]
    file: Option<PathBuf>,
    /// Who plays the other side [default: computer]
    #[arg(long, value_enum, ignore_case = true)]
    opponent: Option<Opponent>,
    /// Your stones against the computer [default: black]
    #[arg(long, visible_alias = "colour", value_name = "black|white")]
    color: Option<Color>,
    /// The side of the board, from 2 to 19, or its width and height such as 9x13 [default: 9]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// Points added to White's count [default: 6.5; 0.5 with a handicap]
    #[arg(long, value_name = "POINTS", value_parser = flags::komi, allow_negative_numbers = true)]
    komi: Option<f64>,
    /// Stones that Black starts with, up to 9; 1 only lowers the komi
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=9))]
    handicap: Option<u8>,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(Arguments { file, opponent, color, size, komi, handicap, engine }: Arguments) -> Exit {
    let (level, rank, rules, settings) =
        (engine.level, engine.rank, engine.rules, engine.settings());
    let handicap = handicap.map_or(0, usize::from);
    play::run(play::Options {
        file,
        opponent,
        color,
        level,
        rank,
        size,
        komi,
        handicap,
        rules,
        settings,
    })
}
