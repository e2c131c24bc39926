//! What every picture is made of: text, and a board with its stones.

use kosumi::board::{Color, Point, Size};
use kosumi::rules::star_points;

pub const LINE_HEIGHT: f32 = 20.0;

pub fn escape(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A whole file, on white.
pub fn page(title: &str, (width, height): (f32, f32), parts: &[String]) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="sans-serif">
<title>{}</title>
<rect width="{width:.0}" height="{height:.0}" fill="white"/>
{}
</svg>
"#,
        escape(title),
        parts.join("\n")
    )
}

/// Returns where the next one begins.
pub fn paragraph(lines: &[String], (x, mut y): (f32, f32), parts: &mut Vec<String>) -> f32 {
    for line in lines {
        parts.push(text((x, y), r#"font-size="14""#, line));
        y += LINE_HEIGHT;
    }
    y
}

pub fn text((x, y): (f32, f32), style: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{}</text>"#, escape(words))
}

/// Where a board is drawn. With its labels it takes one cell more each way than it has lines.
pub struct Board {
    pub size: Size,
    pub cell: f32,
    pub left: f32,
    pub top: f32,
}

impl Board {
    /// The labels take the first column and the last row.
    pub fn place(&self, column: usize, row: usize) -> (f32, f32) {
        let down = (self.size.height() - 1 - row) as f32;
        (self.left + self.cell * (column as f32 + 1.5), self.top + self.cell * (down + 0.5))
    }

    fn label(&self, (x, y): (f32, f32), share: f32, ink: &str, words: &str) -> String {
        let size = (share * self.cell).min(24.0 * share + 4.0);
        let style = format!(r#"font-size="{size:.1}" text-anchor="middle" fill="{ink}""#);
        text((x, y + 0.36 * size), &style, words)
    }

    pub fn grid(&self) -> Vec<String> {
        let (width, height) = (self.size.width(), self.size.height());
        let ((left, bottom), (right, top)) = (self.place(0, 0), self.place(width - 1, height - 1));
        let (mut path, mut parts) = (String::new(), Vec::new());
        for column in 0..width {
            let (x, letter) = (self.place(column, 0).0, Point::column_letter(column).to_string());
            path += &format!("M{x:.1} {top:.1}V{bottom:.1}");
            parts.push(self.label((x, bottom + self.cell), 0.5, "black", &letter));
        }
        for row in 0..height {
            let y = self.place(0, row).1;
            path += &format!("M{left:.1} {y:.1}H{right:.1}");
            parts.push(self.label((left - self.cell, y), 0.5, "black", &(row + 1).to_string()));
        }
        parts.push(format!(r#"<path d="{path}" stroke="black" stroke-width="0.7"/>"#));
        for star in star_points(self.size) {
            let (x, y) = self.place(star.column(), star.row());
            parts.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.2"/>"#));
        }
        parts
    }

    pub fn stone(&self, point: Point, color: Color, mark: &str) -> String {
        let (fill, ink) =
            if color == Color::Black { ("black", "white") } else { ("white", "black") };
        let ((x, y), radius) = (self.place(point.column(), point.row()), 0.47 * self.cell);
        let stone = format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" stroke="black"/>"#
        );
        if mark.is_empty() { stone } else { stone + &self.label((x, y), 0.62, ink, mark) }
    }
}
