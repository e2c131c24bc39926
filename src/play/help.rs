//! The help page: the rules, the tips and what can be typed.

pub use kosumi::sitting::help::{Section, rules, tips};

/// The words that can be typed, on the full screen and in plain lines alike.
pub fn words() -> Section {
    Section::new(
        "Type, then press Enter",
        &[
            ("E5", "Play at a point: its column letter, then its row."),
            ("p, h, u, r", "Short for pass, hint, undo and resign."),
            ("n, s, q", "Short for new [SIZE], save [FILE] and quit."),
            ("Players", "computer or friend; easy, medium, hard or max; black or white."),
            ("Rank", "Such as 12k or 2d. With auto, it follows your results."),
            ("rules NAME", "simple, chinese, japanese, tromp-taylor, aga or new-zealand."),
            ("review", "Step through your mistakes, with next, back and done."),
            ("play on", "Take back the passes that ended the game."),
        ],
    )
}
