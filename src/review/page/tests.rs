use super::*;
use crate::rules::diagram::diagram;

fn line_from(position: &Position, moves: &str) -> Value {
    let moves: Vec<Move> = moves.split(' ').map(|name| name.parse().unwrap()).collect();
    turns(position, play_out(position, Color::Black, &moves))
}

/// The browser's tests step through the same file.
#[test]
fn a_line_keeps_its_captures_its_ko_and_its_pass() {
    let game = diagram(
        ". . . . .
         . X O . .
         X O . O .
         . X O . .
         . . . . .",
    );
    let position = game.position();
    let expected: Value = serde_json::from_str(include_str!("ko_line.json")).unwrap();
    assert_eq!(stones(position), expected["stones"]);
    assert_eq!(line_from(position, "C3 E5 pass B3"), expected["line"]);
    assert_eq!(line_from(position, "C3 B3 E5").as_array().unwrap().len(), 1);
}
