//! Where the board's points lie on the screen.

use ratatui::layout::{Position, Rect, Size as Extent};

use kosumi::board::{Point, Size};

/// How much room a point gets. A cell is about twice as tall as it is wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Small = 1,
    Medium = 2,
    Large = 3,
}

impl Scale {
    /// The columns and rows from one point to the next.
    pub fn pitch(self) -> (u16, u16) {
        (2 * self as u16, self as u16)
    }

    /// The columns and rows from the edge of the wood to the first point.
    fn margin(self) -> (u16, u16) {
        match self {
            Self::Small => (4, 1),
            Self::Medium => (5, 2),
            Self::Large => (7, 2),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub size: Size,
    pub scale: Scale,
    /// The wood, labels included.
    pub area: Rect,
    /// Whether the column letters are repeated below the board.
    pub has_footer: bool,
}

impl Grid {
    /// The least room that a board needs.
    pub fn least(size: Size) -> Extent {
        Self::new(size, Scale::Small, false).area.as_size()
    }

    /// The largest board that fits in `room`, at the top left of the screen.
    pub fn fit(size: Size, room: Extent) -> Option<Self> {
        [Scale::Large, Scale::Medium, Scale::Small]
            .into_iter()
            .flat_map(|scale| [true, false].map(|has_footer| Self::new(size, scale, has_footer)))
            .find(|grid| grid.area.width <= room.width && grid.area.height <= room.height)
    }

    fn new(size: Size, scale: Scale, has_footer: bool) -> Self {
        let [columns, rows] = [size.width(), size.height()].map(|lines| lines as u16 - 1);
        let ((across, down), (left, top)) = (scale.pitch(), scale.margin());
        let height = rows * down + 2 * top + u16::from(has_footer);
        Self {
            size,
            scale,
            has_footer,
            area: Rect::new(0, 0, columns * across + 1 + 2 * left, height),
        }
    }

    pub fn cell(&self, point: Point) -> Position {
        let ((across, down), (left, top)) = (self.scale.pitch(), self.scale.margin());
        Position::new(
            self.area.x + left + point.column() as u16 * across,
            self.area.y + top + (self.size.height() - 1 - point.row()) as u16 * down,
        )
    }

    /// The point that a cell belongs to. A cell halfway between two goes to the left or upper one.
    pub fn point_at(&self, cell: Position) -> Option<Point> {
        let (width, height) = (self.size.width(), self.size.height());
        let corner = self.cell(Point::new(0, height - 1));
        let nearest = |at: u16, first: u16, pitch: u16, lines: usize| {
            let index = usize::from(at.saturating_add((pitch - 1) / 2).checked_sub(first)? / pitch);
            (index < lines).then_some(index)
        };
        let (across, down) = self.scale.pitch();
        let column = nearest(cell.x, corner.x, across, width)?;
        Some(Point::new(column, height - 1 - nearest(cell.y, corner.y, down, height)?))
    }
}

pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}
