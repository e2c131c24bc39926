//! The rules and tips of the help page.

use crate::rules::{Counting, Game, KoRule, Tax};

/// A heading and its entries, each a term and what it means.
#[derive(serde::Serialize)]
pub struct Section {
    pub title: &'static str,
    pub entries: Vec<(&'static str, String)>,
}

impl Section {
    pub fn new(title: &'static str, entries: &[(&'static str, &str)]) -> Self {
        Self { title, entries: entries.iter().map(|&(term, text)| (term, text.into())).collect() }
    }
}

/// The rules that `game` is played by.
pub fn rules(game: &Game) -> Section {
    let rules = game.rules();
    let suicide = if rules.suicide {
        "You may take the last liberty of your own group of two or more, and lose it."
    } else {
        "You may not leave your own group with no liberty. Captures come off first, so a move \
         that captures is never suicide."
    };
    let ko = match rules.ko {
        KoRule::Simple => {
            "After one stone is captured, the next move may not bring back the position before \
             it. Play elsewhere first."
        }
        KoRule::Positional => "No move may bring back an earlier position.",
        KoRule::Situational => "No move may bring back a position with the same player to move.",
    };
    let counted = match rules.counting {
        Counting::Area => "Your stones, plus the empty points that touch only your stones.",
        Counting::Territory => "The empty points that only you surround, plus your prisoners.",
    };
    let tax = if rules.tax == Tax::All { " Each group pays two points for its eyes." } else { "" };
    let end = if rules.has_button {
        "The first pass takes the button, for half a point. Then two passes in a row end the game."
    } else {
        "Two passes in a row end the game."
    };
    let count =
        format!("{counted}{tax} White adds {} (komi) for moving second.", game.compensation());
    let dead = if rules.removes_dead {
        "Stones that cannot escape capture are taken off before the count."
    } else {
        "Every stone on the board counts as alive, however hopeless."
    };
    Section::new(
        "Rules",
        &[
            ("Goal", "Hold more of the board than your opponent."),
            ("Turns", "Black starts. Put a stone where two lines cross, or pass."),
            (
                "Groups",
                "Stones of one colour joined along the lines form a group. The empty points \
                 beside it are its liberties.",
            ),
            ("Capture", "Fill an enemy group's last liberty and it comes off the board."),
            ("Suicide", suicide),
            ("Ko", ko),
            ("End", end),
            ("Count", &count),
            ("Dead stones", dead),
        ],
    )
}

pub fn tips() -> Section {
    Section::new(
        "Tips",
        &[
            (
                "Corners",
                "Corners first, then sides, then the centre: edges are free walls. On \
                 9×9, open at 3-3 (C3), 3-4 (C4) or the centre (E5).",
            ),
            ("Connect", "Joined stones share liberties. Scattered ones fall one by one."),
            ("Two eyes", "A group around two separate empty points can never be captured."),
            (
                "Atari",
                "A group with one liberty is in atari: one more move takes it. Look for that, on \
                 both sides, before every move.",
            ),
            ("Keep eyes", "Never fill your own eyes. Pass when nothing useful is left."),
            ("Clean up", "Capture the dead stones inside your area before you pass."),
        ],
    )
}
