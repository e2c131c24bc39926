//! Commands that change the position or ask about it.

use crate::gtp::args::{Args, Int};
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply, joined};
use crate::gtp::session::Session;
use kosumi::board::{Bitboard, ByColor, Color, Move, Point, Size};
use kosumi::rules::{Game, Position};

pub fn boardsize(session: &mut Session, args: Args) -> Reply {
    // KataGo also reads `9:13`.
    let text = args.text().replacen(':', " ", 1);
    let (width, height) = Args::new(&text).exactly::<(Int, Option<Int>)>()?;
    let size = Size::rectangle(width.count(), height.unwrap_or(width).count());
    empty_board(session, size.ok_or(Failure::UnacceptableSize)?)
}

pub fn clear_board(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    empty_board(session, session.engine.game.size())
}

fn empty_board(session: &mut Session, size: Size) -> Reply {
    session.start_game(session.options.new_game(size, session.engine.game.komi()));
    DONE
}

pub fn komi(session: &mut Session, args: Args) -> Reply {
    session.even_komi = session.options.forced_komi.unwrap_or(args.exactly()?);
    session.engine.game.set_komi(session.even_komi);
    DONE
}

pub fn get_komi(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok(session.engine.game.komi().to_string())
}

pub fn play(session: &mut Session, args: Args) -> Reply {
    let (color, mv) = args.exactly()?;
    play_in(&mut session.engine.game, color, mv, session.options.is_lenient)?;
    if session.offered.take() == Some((color, mv)) {
        session.ponder_after = session.engine.game.turns().last().copied();
    }
    DONE
}

fn play_in(game: &mut Game, color: Color, mv: Move, is_lenient: bool) -> Result<(), Failure> {
    Ok(if is_lenient { game.play_as_recorded(color, mv) } else { game.play(color, mv) }?)
}

/// Plays all of the moves or none.
pub fn play_sequence(session: &mut Session, args: Args) -> Reply {
    let mut game = session.engine.game.clone();
    for (color, mv) in args.exactly::<Vec<(Color, Move)>>()? {
        play_in(&mut game, color, mv, session.options.is_lenient)?;
    }
    session.engine.game = game;
    DONE
}

pub fn undo(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    take_back(&mut session.engine.game, 1)
}

pub fn undo_many(session: &mut Session, args: Args) -> Reply {
    let moves = args.exactly::<Option<Int>>()?.map_or(1, Int::count);
    take_back(&mut session.engine.game, moves)
}

fn take_back(game: &mut Game, moves: usize) -> Reply {
    if moves > game.turns().len() {
        return Err(Failure::CannotUndo);
    }
    for _ in 0..moves {
        game.undo();
    }
    DONE
}

/// Adds stones that are neither moves nor a handicap.
pub fn setup(session: &mut Session, args: Args) -> Reply {
    let position = with_stones_added(session.engine.game.position(), args)?;
    super::files::keep_moves(session);
    let game = &mut session.engine.game;
    game.set_up(position, game.to_move());
    DONE
}

/// Starts a game from these stones, with Black to move.
pub fn set_position(session: &mut Session, args: Args) -> Reply {
    let size = session.engine.game.size();
    let position = with_stones_added(&Position::new(size), args)?;
    empty_board(session, size)?;
    session.engine.game.start_from(position);
    session.set_to_move(Color::Black);
    DONE
}

/// Reads `COLOUR POINT...`.
fn with_stones_added(position: &Position, args: Args) -> Result<Position, Failure> {
    let (size, mut stones) = (position.size(), ByColor::from_fn(|color| position.stones(color)));
    for (color, point) in args.exactly::<Vec<(Color, Point)>>()? {
        if !size.contains(point) {
            return Err(Failure::Setup(format!("{point} is off the board")));
        }
        if stones.0.iter().any(|stones| stones.contains(point)) {
            return Err(Failure::Setup(format!("{point} already has a stone")));
        }
        stones[color] |= Bitboard::single(point);
    }
    let position = Position::with_stones(size, stones[Color::Black], stones[Color::White]);
    if let Some((_, chain)) = position.chains().find(|(_, chain)| !position.liberties(*chain).any())
    {
        return Err(Failure::Setup(format!("no liberty is left to {}", point_list(size, chain))));
    }
    Ok(position)
}

pub fn setup_player(session: &mut Session, args: Args) -> Reply {
    session.set_to_move(args.exactly()?);
    DONE
}

pub fn is_legal(session: &mut Session, args: Args) -> Reply {
    let (color, mv) = args.exactly()?;
    Ok(u8::from(session.engine.game.preview(color, mv).is_ok()).to_string())
}

pub fn list_stones(session: &mut Session, args: Args) -> Reply {
    let game = &session.engine.game;
    Ok(point_list(game.size(), game.position().stones(args.exactly()?)))
}

pub fn captures(session: &mut Session, args: Args) -> Reply {
    Ok(session.engine.game.captures(args.exactly()?).to_string())
}

/// The points on one line, row by row from the top left.
pub fn point_list(size: Size, points: Bitboard) -> String {
    joined(size.points().filter(|&point| points.contains(point)), " ")
}
