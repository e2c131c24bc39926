use std::path::Path;

use super::*;
use kosumi::board::Color;
use kosumi::engine::Level;
use kosumi::rules::Rules;
use kosumi::rules::diagram::{at, diagram, points};
use kosumi::sitting::{End, Question};

pub const FRIENDS: Seats = Seats { opponent: Opponent::Friend, ..EASY };
pub const EASY: Seats = Seats {
    opponent: Opponent::Computer,
    level: Level::Easy,
    rank: None,
    follows_results: false,
    person: Color::Black,
};

/// Both sides live, and White's A4 is dead inside Black's area.
pub fn ending() -> Game {
    diagram(
        ". X . X O . O
         X X X X O O O
         . X . X O . O
         O X X X O O O
         . X . X O . O
         X X X X O O O
         . X . X O . O",
    )
}

/// A session that has not begun, with a cheap engine that never resigns.
pub fn session(game: Game, seats: Seats, state: &Path) -> Session {
    let settings =
        Settings { playouts: Some(200), seed: Some(1), resign: Some(0.0), ..Settings::default() };
    Session::new(game, GameFile::default(), seats, settings, Autosave::new(Some(state.into())))
}

fn obey(session: &mut Session, commands: &str) {
    for command in commands.split(' ') {
        session.obey(command.parse().unwrap());
        session.settle().unwrap();
    }
}

fn said(session: &Session) -> String {
    session.notices().iter().map(|notice| notice.text.as_str()).collect()
}

#[test]
fn undo_while_the_computer_thinks_drops_its_answer() {
    let state = tempfile::tempdir().unwrap();
    let mut session = session(Game::default(), EASY, state.path());
    session.settings.playouts = Some(Settings::MAX_PLAYOUTS);
    session.obey(Command::Play(at("E5").into()));
    assert_eq!(session.pending(), Some(Errand::Ask(Question::Turn)));
    session.obey(Command::Play(at("C3").into()));
    assert_eq!(said(&session), "It is the computer's turn.");
    obey(&mut session, "undo");
    assert_eq!(*session.game(), Game::default());

    // This returns only if the endless search was stopped.
    session.settings.playouts = Some(50);
    obey(&mut session, "C3");
    assert_eq!(session.game().turns().len(), 2);
}

#[test]
fn the_computers_opening_move_cannot_be_undone() {
    let state = tempfile::tempdir().unwrap();
    let mut session = session(Game::default(), EASY, state.path());
    obey(&mut session, "white undo");
    assert_eq!(session.game().turns().len(), 1);
    assert_eq!(said(&session), "There is no move to take back.");
}

#[test]
fn a_hint_is_a_legal_point_and_changes_nothing() {
    let state = tempfile::tempdir().unwrap();
    let mut session = session(Game::default(), FRIENDS, state.path());
    obey(&mut session, "E5");
    let before = session.game().clone();
    obey(&mut session, "hint");
    assert_eq!(*session.game(), before);
    session.obey(Command::Play(session.hinted().unwrap().into()));
    assert_eq!((session.game().turns().len(), session.hinted()), (2, None));
}

#[test]
fn a_pass_over_dead_stones_warns_once() {
    let state = tempfile::tempdir().unwrap();
    let mut session = session(ending(), FRIENDS, state.path());
    obey(&mut session, "pass");
    assert!(said(&session).starts_with("The white stone at A4 looks dead"), "{}", said(&session));
    assert_eq!((session.dead(), session.game().turns().len()), (points("A4"), 0));
    obey(&mut session, "pass");
    obey(&mut session, "F7 pass pass");
    assert_eq!(session.game().turns().len(), 4);
    assert_eq!(session.sitting.count(), "B 25, W 22 + 6.5 komi: W+3.5");
}

#[test]
fn where_dead_stones_come_off_there_is_no_warning_and_players_may_disagree() {
    let state = tempfile::tempdir().unwrap();
    let mut game = ending();
    game.set_rules(Rules::CHINESE);
    let mut session = session(game, FRIENDS, state.path());
    obey(&mut session, "pass pass");
    assert_eq!(session.dead(), points("A4"));
    assert_eq!(session.result().unwrap().0, "Black wins by 0.5 points.");
    obey(&mut session, "A4");
    assert_eq!(session.result().unwrap().0, "White wins by 3.5 points.");
}

#[test]
fn undo_takes_back_a_resignation_and_no_move() {
    let state = tempfile::tempdir().unwrap();
    let mut session = session(Game::default(), FRIENDS, state.path());
    obey(&mut session, "E5 resign C3");
    assert_eq!(session.sitting.end(), Some(End::Resigned(Color::White)));
    obey(&mut session, "undo");
    assert_eq!((session.sitting.end(), session.game().turns().len()), (None, 1));
}

#[test]
fn a_new_game_keeps_as_much_handicap_as_fits() {
    let state = tempfile::tempdir().unwrap();
    let mut game = Game::default();
    game.place_handicap(&fixed_handicap(Size::NINE, 6).unwrap()).unwrap();
    let mut session = session(game, FRIENDS, state.path());
    for (side, stones) in [(19, 6), (8, 4), (5, 0)] {
        session.obey(Command::New(Size::new(side)));
        assert_eq!((session.game().size().side(), session.game().handicap()), (side, stones));
    }
}

#[test]
fn games_played_at_once_are_kept_apart_and_offered_only_once_left() {
    let state = tempfile::tempdir().unwrap();
    let [mut first, mut second, onlooker] =
        [(); 3].map(|()| session(Game::default(), FRIENDS, state.path()));
    obey(&mut first, "A1");
    obey(&mut second, "B2 C3");
    assert!(onlooker.newest_kept().is_none());

    drop((first, second));
    let kept = [onlooker.newest_kept().unwrap(), onlooker.newest_kept().unwrap()];
    assert!(onlooker.newest_kept().is_none());
    let mut lengths = kept.each_ref().map(|session| session.game().turns().len());
    lengths.sort_unstable();
    assert_eq!(lengths, [1, 2]);

    kept.into_iter().for_each(Session::discard);
    assert_eq!(state.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_failing_autosave_is_reported_and_play_goes_on() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let mut session = session(Game::default(), FRIENDS, not_a_folder.path());
    obey(&mut session, "E5 C3");
    assert_eq!(session.game().turns().len(), 2);
    assert!(said(&session).contains("Autosave failed"));
    assert!(session.farewell().unwrap().contains("could not be kept"));
}

#[test]
fn dead_stones_that_turn_the_result_are_named_and_can_still_be_captured() {
    let state = tempfile::tempdir().unwrap();
    let mut game = ending();
    game.set_komi(6.5);
    let mut session = session(game, FRIENDS, state.path());
    obey(&mut session, "pass pass pass");
    let (headline, details) = session.result().unwrap();
    assert!(headline.starts_with("White wins"), "{headline}");
    assert!(details.concat().contains("1 dead stone left on the board turned the result"));
    assert_eq!(session.dead(), points("A4"));

    session.obey(Command::PlayOn);
    assert_eq!((session.game().turns().len(), session.dead()), (0, points("A4")));
    session.obey(Command::Rules(Rules::CHINESE));
    obey(&mut session, "pass pass");
    let (headline, details) = session.result().unwrap();
    assert!(headline.starts_with("Black wins") && !details.concat().contains("turned"));
}

#[test]
fn a_hint_says_what_its_move_does() {
    let state = tempfile::tempdir().unwrap();
    let game = diagram(
        ". . . . . . .
         . . X X X . .
         . X O O O X .
         . X O O O . O
         . O X X X O .
         . O . . . O .
         . . . . . . .",
    );
    let mut session = session(game, FRIENDS, state.path());
    obey(&mut session, "hint");
    assert_eq!(said(&session), "Hint: try F4, which captures 6 stones.");
}
