//! Each player's figures over several games.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::{json, text};
use crate::report::printable;
use kosumi::board::{Color, Move};
use kosumi::review::{Lost, RankEvidence, ReviewedGame, mean_losses};

pub struct Players {
    /// By name, or by colour where a record has none.
    all: BTreeMap<String, Player>,
    listed: usize,
}

#[derive(Default)]
struct Player {
    games: usize,
    lost: [Lost; 3],
    rank: RankEvidence,
    /// The costliest first.
    mistakes: Vec<Mistake>,
}

struct Mistake {
    file: String,
    /// Its number, in a file of several.
    game: Option<usize>,
    number: usize,
    played: Move,
    better: Move,
    points: f32,
}

impl Players {
    pub fn new(listed: usize) -> Self {
        Self { all: BTreeMap::new(), listed }
    }

    pub fn add(&mut self, file: &Path, number: Option<usize>, game: &ReviewedGame) {
        for color in Color::BOTH {
            let name = game.players[color].clone().unwrap_or_else(|| game.player(color));
            let player = self.all.entry(name).or_default();
            player.games += 1;
            player.rank += game.review.ranks[color];
            for (sum, lost) in player.lost.iter_mut().zip(game.review.lost_by_phase(color)) {
                sum.points += lost.points;
                sum.moves += lost.moves;
            }
            player.mistakes.extend(game.review.mistakes_of(color).map(|it| Mistake {
                file: file.display().to_string(),
                game: number,
                number: it.played.number,
                played: it.played.mv,
                better: it.suggestion().mv(),
                points: it.loss.points,
            }));
            player.mistakes.sort_by(|a, b| b.points.total_cmp(&a.points).then(a.file.cmp(&b.file)));
            player.mistakes.truncate(self.listed);
        }
    }

    /// Whoever has most games comes first: that is likely to be the reader.
    fn in_order(&self) -> Vec<(&String, &Player)> {
        let mut players: Vec<_> = self.all.iter().collect();
        players.sort_by_key(|(_, player)| std::cmp::Reverse(player.games));
        players
    }

    pub fn to_text(&self) -> String {
        let mut lines = vec!["Summary".to_owned()];
        for (name, Player { games, lost, rank, mistakes }) in self.in_order() {
            let plural = if *games == 1 { "" } else { "s" };
            lines.extend([String::new(), format!("{name:.60}: {games} game{plural}")]);
            let rank = rank.estimate().map(|it| format!("Played like {it}."));
            lines.extend(mean_losses(*lost).iter().chain(&rank).flat_map(|it| text::indented(it)));
            lines.extend(mistakes.iter().map(
                |Mistake { file, game, number, played, better, points }| {
                    let game = game.map(|game| format!(", game {game}")).unwrap_or_default();
                    format!(
                        "  {points:5.1} points: move {number}, {played} for {better}, in {file}{game}"
                    )
                },
            ));
        }
        lines.iter().map(|line| printable::line(line) + "\n").collect()
    }

    pub fn to_json(&self) -> Value {
        let mistake = |Mistake { file, game, number, played, better, points }: &Mistake| {
            json!({
                "file": file,
                "game": game.unwrap_or(1),
                "number": number,
                "move": played.to_string(),
                "best_move": better.to_string(),
                "points_lost": json::rounded(*points),
            })
        };
        let player = |(name, player): (&String, &Player)| {
            json!({
                "name": name,
                "games": player.games,
                "mean_points_lost": json::mean_losses(player.lost),
                "estimated_rank": json::estimated_rank(&player.rank),
                "costliest_moves": player.mistakes.iter().map(mistake).collect::<Value>(),
            })
        };
        json!({"format_version": json::FORMAT_VERSION, "players": self.in_order().into_iter().map(player).collect::<Value>()})
    }
}
