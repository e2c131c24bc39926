//! The real terminal: taking it over, the event loop, and giving it back however the game ends.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::crossterm::{cursor, execute, terminal};

use super::Screen;
use super::theme::Theme;
use crate::play::session::Session;
use crate::play::thinker::Errand;
use kosumi::sitting::Question;

const BUSY_FRAME: Duration = Duration::from_millis(40);
/// Also the longest that a signal waits to be noticed.
const IDLE_FRAME: Duration = Duration::from_millis(250);
const SPINNER_BEAT: Duration = Duration::from_millis(200);
/// An instant answer is held back this long, so that the person sees their own move land first.
const LEAST_THOUGHT: Duration = Duration::from_millis(350);

pub fn run(session: Session) -> io::Result<ExitCode> {
    let signal = watch_signals()?;
    let mut screen = Screen::new(session, Theme::from_environment());
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        give_back();
        earlier_hook(panic);
    }));
    let played = take_over().and_then(|()| play(&mut screen, &signal));
    give_back();
    if let Some(words) = screen.session.farewell() {
        // The terminal may be gone.
        let _ = writeln!(io::stdout(), "{words}");
    }
    match signal.load(Ordering::Relaxed) {
        0 => played.map(|()| ExitCode::SUCCESS),
        number => Ok(ExitCode::from(128 + number as u8)),
    }
}

fn play(screen: &mut Screen, signal: &AtomicUsize) -> io::Result<()> {
    // Dropping a `Terminal` whose device has closed panics, and `give_back` does its work anyway.
    let mut terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?);
    let events = read_events()?;
    let started = Instant::now();
    let mut last_move = (screen.session.game().turns().len(), started);
    while !screen.has_quit && signal.load(Ordering::Relaxed) == 0 {
        let moves = screen.session.game().turns().len();
        if moves != last_move.0 {
            last_move = (moves, Instant::now());
        }
        if screen.session.pending() != Some(Errand::Ask(Question::Turn))
            || last_move.1.elapsed() > LEAST_THOUGHT
        {
            screen.session.poll(Duration::ZERO)?;
        }
        screen.beat = started.elapsed().div_duration_f32(SPINNER_BEAT) as usize;
        terminal.draw(|frame| screen.draw(frame))?;
        let frame = if screen.session.pending().is_some() { BUSY_FRAME } else { IDLE_FRAME };
        match events.recv_timeout(frame) {
            // Ctrl-L paints everything again, as in other full-screen programs.
            Ok(Ok(Event::Key(key)))
                if key == KeyEvent::new(KeyCode::Char('l'), KeyModifiers::CONTROL) =>
            {
                let area = terminal.get_frame().area();
                terminal.resize(area)?;
            }
            Ok(event) => screen.handle(event?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(())
}

/// Reads on a thread of its own, because crossterm never returns once the terminal has closed.
fn read_events() -> io::Result<Receiver<io::Result<Event>>> {
    let (sender, events) = mpsc::sync_channel(64);
    thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    Ok(events)
}

/// Holds the number of a signal that asked the program to end, or zero.
fn watch_signals() -> io::Result<Arc<AtomicUsize>> {
    let received = Arc::default();
    #[cfg(unix)]
    let hangup = [signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let hangup = [];
    for &signal in signal_hook::consts::TERM_SIGNALS.iter().chain(&hangup) {
        signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
    }
    Ok(received)
}

fn take_over() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        terminal::EnterAlternateScreen,
        terminal::Clear(terminal::ClearType::All),
        event::EnableMouseCapture
    )?;
    // Old Windows consoles lack this; pasted text then arrives as keys.
    let _ = execute!(io::stdout(), event::EnableBracketedPaste);
    Ok(())
}

/// Undoes as much of [`take_over`] as still can be.
fn give_back() {
    if terminal::is_raw_mode_enabled().is_ok_and(|is_raw| !is_raw) {
        return;
    }
    let _ = execute!(io::stdout(), event::DisableBracketedPaste);
    let _ = execute!(io::stdout(), event::DisableMouseCapture);
    let _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}
