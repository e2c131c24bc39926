//! Saving a game that was loaded, with all that its file held.

use super::error::Error;
use super::line::{Loaded, MainLine, RecordedMove};
use super::record::Record;
use super::terms::{Assumed, Terms};
use super::tree::{Collection, NodeId};
use super::values::point_text;
use super::write::{Details, write};
use crate::board::{Bitboard, Color, Move};
use crate::rules::{Game, Position};

/// A file, and the place in its first game where play goes on.
#[derive(Clone, Debug)]
pub struct Original {
    file: Collection,
    loaded: Game,
    /// The move behind each turn of `loaded`.
    turns: Vec<RecordedMove>,
    /// The first move that was not loaded.
    next: Option<RecordedMove>,
    assumed: Assumed,
}

impl Original {
    /// Loads the first game up to but without move number `before_move`, or to its end.
    pub fn load(
        file: Collection,
        terms: Terms,
        before_move: Option<usize>,
    ) -> Result<(Self, Loaded), Error> {
        let line = MainLine::new(&file, terms)?;
        let loaded = line.replay(before_move)?;
        let moves: Vec<_> = line.handicap_moves.iter().chain(line.moves()).copied().collect();
        let played = moves.partition_point(|it| before_move.is_none_or(|stop| it.number < stop));
        let original = Self {
            file,
            turns: moves[played - loaded.game.turns().len()..played].to_vec(),
            loaded: loaded.game.clone(),
            next: moves.get(played).copied(),
            assumed: line.assumed,
        };
        Ok((original, loaded))
    }

    /// The main line of the first game.
    pub fn record(&self) -> Record<'_> {
        Record::from(&self.file)
    }

    /// What was assumed, and still holds for `game`.
    pub fn assumed(&self, game: &Game) -> Assumed {
        Assumed {
            komi: self.assumed.komi.filter(|&komi| komi == game.komi()),
            rules: self.assumed.rules.filter(|&rules| rules == game.rules()),
            ..self.assumed.clone()
        }
    }

    /// Whether the record has a result, and `game` is still the game that it is the result of.
    pub fn has_result_of(&self, game: &Game) -> bool {
        self.next.is_none() && self.loaded == *game && self.record().game_info("RE").is_some()
    }

    /// The whole file with `game` as its main line. Moves that were taken back or not loaded stay
    /// as a variation. Of `details`, the names and the result that are given replace the record's.
    pub fn write(&self, game: &Game, details: &Details) -> String {
        let mut text = match self.grafted(game) {
            Some(mut file) => {
                self.update_info(&mut file, game, details);
                file.to_string()
            }
            // No variation can start inside a node, so the original follows as a second game.
            None => write(game, details) + &self.file.to_string(),
        };
        text += &self.file.stray_text;
        text
    }

    fn grafted(&self, game: &Game) -> Option<Collection> {
        let mut file = self.file.clone();
        let is_continued = game.start() == self.loaded.start();
        let pairs = self.loaded.turns().iter().zip(game.turns());
        let shared = pairs.take_while(|(old, new)| is_continued && old == new).count();
        let first_left_out = self.turns.get(shared).filter(|_| is_continued).or(self.next.as_ref());
        let mut last = match first_left_out {
            Some(left_out) => left_out.fork?,
            None => self.last_node(),
        };
        if !is_continued {
            last = add_setup(&mut file, last, self.loaded.position(), game.start());
        }
        for turn in &game.turns()[shared..] {
            last = find_move(&file, last, (turn.color, turn.mv), game).unwrap_or_else(|| {
                let node = new_node(&mut file, last);
                file[node].set_move(turn.color, turn.mv, game.size());
                node
            });
        }
        let changes_board = |file: &Collection, id| {
            file[id].has_move() || file[id].adds_stones() || file[id].text("AE").is_some()
        };
        let rest = file.record_through(last).nodes().map(|(id, _)| id).collect::<Vec<_>>();
        if rest.iter().rev().take_while(|&&id| id != last).any(|&id| changes_board(&file, id)) {
            // An empty node ends the main line here.
            last = file.add(Some(last));
        }
        file.promote(last);

        let read = |file: &Collection| {
            let loaded =
                MainLine::new(file, Terms::default()).and_then(|line| line.replay(None)).ok()?;
            let is_same = loaded.game.position().same_stones(game.position())
                && loaded.game.handicap() == game.handicap();
            is_same.then_some(loaded.to_move)
        };
        let to_move = read(&file).or_else(|| {
            let handicap = (game.handicap() > 0).then(|| game.handicap().to_string());
            file[Collection::ROOT].set("HA", handicap);
            read(&file)
        })?;
        if game.turns().is_empty() && to_move != game.to_move() {
            let node = new_node(&mut file, last);
            file[node].set("PL", [game.to_move().letter().to_string()]);
            file.promote(node);
        }
        Some(file)
    }

    fn last_node(&self) -> NodeId {
        self.record().nodes().next_back().map_or(Collection::ROOT, |(id, _)| id)
    }

    /// Whatever is replaced moves to a comment.
    fn update_info(&self, file: &mut Collection, game: &Game, details: &Details) {
        let (record, root) = (self.record(), Collection::ROOT);
        let moves = |record: Record| {
            let with_moves =
                record.nodes().filter(|(_, node)| node.has_move() || node.adds_stones());
            with_moves.map(|(id, _)| id).collect::<Vec<_>>()
        };
        if details.result.is_some() || moves(Record::from(&*file)) != moves(self.record()) {
            let earlier = record.game_info("RE").filter(|it| Some(it) != details.result.as_ref());
            if let Some(earlier) = earlier {
                file[self.last_node()].append("C", format!("Result: {earlier}"));
                record.nodes().for_each(|(id, _)| file[id].set("RE", None::<&str>));
            }
            file[root].set("RE", &details.result);
        }
        for (name, player) in [("PB", &details.black), ("PW", &details.white)] {
            player.iter().for_each(|player| file[root].set(name, [player]));
        }

        let assumed = self.assumed(game);
        let is_replaced = [
            ("KM", assumed.komi.is_none() && record.komi().ok().flatten() != Some(game.komi())),
            ("RU", assumed.rules.is_none() && record.rules() != Some(game.rules())),
        ];
        let replaced = is_replaced.into_iter().filter(|(_, is_replaced)| *is_replaced).filter_map(
            |(name, _)| Some(format!("The record first had {name}[{}].", record.game_info(name)?)),
        );
        for paragraph in replaced.chain(assumed.notice()) {
            file[root].append("GC", paragraph);
        }
        file.set_terms(root, game);
    }
}

/// A node for what follows `parent`. The empty one that ends an earlier save is used again.
fn new_node(file: &mut Collection, parent: NodeId) -> NodeId {
    let node = &file[parent];
    let is_vacant = node.names().next().is_none() && node.children().is_empty();
    if is_vacant { parent } else { file.add(Some(parent)) }
}

/// The variation after `parent` that has this move already, perhaps after nodes of comment.
fn find_move(
    file: &Collection,
    parent: NodeId,
    wanted: (Color, Move),
    game: &Game,
) -> Option<NodeId> {
    let mut pending = vec![parent];
    while let Some(id) = pending.pop() {
        let node = &file[id];
        let sets_up = node.adds_stones() || node.text("AE").is_some();
        if id == parent || !(sets_up || node.has_move()) {
            pending.extend(node.children().iter().rev());
        } else if !sets_up && node.moves(game.size()).map(Result::ok).eq([Some(wanted)]) {
            return Some(id);
        }
    }
    None
}

/// The node that turns `from` into `to`, which is `parent` if they are the same.
fn add_setup(file: &mut Collection, parent: NodeId, from: &Position, to: &Position) -> NodeId {
    if from.same_stones(to) {
        return parent;
    }
    let node = new_node(file, parent);
    let added = |color| to.stones(color) - from.stones(color);
    let changes: [(_, Bitboard); 3] = [
        ("AB", added(Color::Black)),
        ("AW", added(Color::White)),
        ("AE", to.empty() - from.empty()),
    ];
    for (name, points) in changes {
        file[node].set(name, points.points().map(|point| point_text(point, to.size())));
    }
    node
}
