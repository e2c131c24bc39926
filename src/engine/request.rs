use std::time::Duration;

use crate::board::Color;
use crate::search::Restriction;

/// A question for [`Engine::analyse`](super::Engine::analyse).
///
/// ```
/// use kosumi::{Color, Request};
///
/// let mut request = Request::new(Color::White);
/// request.playouts = Some(200);
/// assert_eq!(request.time, None);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The player to move.
    pub color: Color,
    /// With neither this nor `time`, it thinks as long as the settings say, and at least as long as
    /// [`Level::Hard`](super::Level::Hard).
    pub playouts: Option<u64>,
    pub time: Option<Duration>,
    pub kind: Kind,
    pub restrictions: Vec<Restriction>,
    /// Whether every plausible move is to be a candidate, which takes a few of the visits.
    pub is_broad: bool,
    pub with_ownership_by_move: bool,
    /// Whether each report is to have what the network says with no search.
    pub with_root_evaluation: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The first candidate is the move that the engine would play, which near the end of a game
    /// need not be the search's own choice.
    Advice,
    /// The search as it came out.
    Survey,
    /// The same, building on the kept tree, and with no limit but the request's own.
    Live,
}

impl Request {
    /// Asks what `color` should play.
    ///
    /// ```
    /// # use kosumi::{Color, Request};
    /// assert_eq!(Request::new(Color::Black).color, Color::Black);
    /// ```
    pub fn new(color: Color) -> Self {
        Self::of_kind(color, Kind::Advice)
    }

    pub fn of_kind(color: Color, kind: Kind) -> Self {
        Self {
            color,
            playouts: None,
            time: None,
            kind,
            restrictions: Vec::new(),
            is_broad: false,
            with_ownership_by_move: false,
            with_root_evaluation: false,
        }
    }
}
