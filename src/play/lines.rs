//! The game as plain lines, for pipes and dumb terminals.

use std::io::{self, BufRead, Read, Write};

use super::command::Command;
use super::help;
use super::session::Session;
use kosumi::board::{Color, Move, Point};
use kosumi::sitting::Notice;

const MAX_LINE_BYTES: u64 = 4096;

/// Plays until `quit` or the end of the input.
pub fn run(mut session: Session, mut input: impl BufRead, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "Go, {}. {}", session.sitting.terms(), session.sitting.pairing())?;
    writeln!(
        out,
        "Type a point such as B2, or pass, hint, undo, resign, new, save, help or quit."
    )?;
    if let Some(kept) = session.newest_kept() {
        let moves = kept.game().turns().len();
        writeln!(
            out,
            "An unfinished game is kept, at move {moves}. Type resume to go on with it."
        )?;
    }
    session.begin();
    let mut shown = String::new();
    loop {
        session.settle()?;
        report(&session, &mut shown, out)?;
        session.sitting.clear_notices();
        match read_command(&mut input)? {
            None | Some(Ok(Command::Quit)) => break,
            Some(Ok(Command::Help)) => print_help(&session, out)?,
            Some(Ok(command)) => session.obey(command),
            Some(Err(reason)) => session.sitting.tell(Notice::warning(reason)),
        }
    }
    session.farewell().map_or(Ok(()), |words| writeln!(out, "{words}"))
}

/// The next line that is not blank, or `None` at the end of the input.
fn read_command(input: &mut impl BufRead) -> io::Result<Option<Result<Command, String>>> {
    loop {
        let mut bytes = Vec::new();
        let length = input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes)?;
        if length == 0 {
            return Ok(None);
        }
        if length as u64 > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            return Ok(Some(Err(format!("A line may hold at most {MAX_LINE_BYTES} bytes."))));
        }
        match str::from_utf8(&bytes).map(|line| line.trim_start_matches('\u{feff}').trim()) {
            Ok("") => {}
            Ok(line) => return Ok(Some(line.parse())),
            Err(_) => return Ok(Some(Err("That line is not UTF-8 text.".into()))),
        }
    }
}

fn print_help(session: &Session, out: &mut impl Write) -> io::Result<()> {
    for section in [help::rules(session.game()), help::tips(), help::words()] {
        writeln!(out, "\n{}", section.title)?;
        for (term, text) in section.entries {
            writeln!(out, "  {term}: {text}")?;
        }
    }
    Ok(())
}

/// Prints the news, and the board if it is not the one last `shown`.
fn report(session: &Session, shown: &mut String, out: &mut impl Write) -> io::Result<()> {
    for notice in session.notices() {
        writeln!(out, "{}", notice.text)?;
    }
    let mut state = diagram(session);
    state += &format!(
        "{}. Count {}. Captures {}.\n",
        session.turn(),
        session.sitting.count(),
        session.sitting.captures()
    );
    if let Some((headline, details)) = session.result() {
        state += &format!("{}\n{headline}\n", details.join("\n"));
    }
    if state != *shown {
        write!(out, "\n{state}")?;
        *shown = state;
    }
    out.flush()
}

/// `X` is Black and `O` White, in lower case if dead. Brackets ring the last stone.
fn diagram(session: &Session) -> String {
    let game = session.game();
    let (width, height) = (game.size().width(), game.size().height());
    let letters: String =
        (0..width).flat_map(|column| [' ', Point::column_letter(column)]).collect();
    let mut text = format!("  {letters}\n");
    for row in (0..height).rev() {
        let mut marks = vec![' '; 2 * width + 1];
        for column in 0..width {
            let point = Point::new(column, row);
            let mark = match game.color_at(point) {
                Some(Color::Black) => 'X',
                Some(Color::White) => 'O',
                None if session.is_reviewing() && session.hinted() == Some(point) => '?',
                None => '.',
            };
            let is_dead = session.dead().contains(point);
            marks[2 * column + 1] = if is_dead { mark.to_ascii_lowercase() } else { mark };
            if game.last_move() == Some(Move::Place(point)) {
                (marks[2 * column], marks[2 * column + 2]) = ('(', ')');
            }
        }
        text += &format!("{:2}{}\n", row + 1, String::from_iter(marks).trim_end());
    }
    text
}
