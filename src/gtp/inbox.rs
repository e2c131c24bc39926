//! The lines that have been read but not yet answered. A thread of its own fills it, so that a
//! search can see input arrive.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::line::{Line, read_line};

/// Reading pauses while this many bytes wait, so a flood backs up in the sender's pipe.
const CAPACITY: usize = 4 << 20;

#[derive(Default)]
pub struct Inbox {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    lines: VecDeque<Line>,
    bytes: usize,
    interrupts: usize,
    closed: bool,
}

impl Inbox {
    /// Starts the reader thread. It may outlive the session, since a read cannot be cancelled.
    pub fn fed_by(input: impl Read + Send + 'static) -> io::Result<Arc<Self>> {
        let inbox = Arc::new(Self::default());
        let shared = Arc::clone(&inbox);
        thread::Builder::new().name("gtp reader".into()).spawn(move || shared.fill(input))?;
        Ok(inbox)
    }

    fn fill(&self, input: impl Read) {
        let mut input = BufReader::new(input);
        loop {
            match read_line(&mut input) {
                Ok(Some(line)) => self.push(line),
                Ok(None) => break,
                Err(error) => {
                    log::warn!("cannot read commands: {error}");
                    break;
                }
            }
        }
        self.lock().closed = true;
        self.changed.notify_all();
    }

    /// Adds a line once there is room.
    pub fn push(&self, line: Line) {
        let mut queue = self.wait_while(|queue| queue.bytes >= CAPACITY);
        queue.bytes += weight(&line);
        queue.interrupts += usize::from(line == Line::Interrupt);
        queue.lines.push_back(line);
        self.changed.notify_all();
    }

    /// Waits for the next line. `None` is the end of the input.
    pub fn pop(&self) -> Option<Line> {
        let mut queue = self.wait_while(|queue| queue.lines.is_empty() && !queue.closed);
        let line = queue.lines.pop_front()?;
        queue.bytes -= weight(&line);
        queue.interrupts -= usize::from(line == Line::Interrupt);
        // Waking the reader only at half full lets it work in batches.
        if queue.bytes < CAPACITY / 2 {
            self.changed.notify_all();
        }
        Some(line)
    }

    /// Whether a line or the end of the input is waiting.
    pub fn has_news(&self) -> bool {
        let queue = self.lock();
        queue.closed || !queue.lines.is_empty()
    }

    pub fn has_line(&self) -> bool {
        !self.lock().lines.is_empty()
    }

    /// Whether an interrupt came after the running command. One that came before it has already
    /// been taken out, to no effect.
    pub fn is_interrupted(&self) -> bool {
        self.lock().interrupts > 0
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, condition: impl FnMut(&mut Queue) -> bool) -> MutexGuard<'_, Queue> {
        self.changed.wait_while(self.lock(), condition).unwrap_or_else(PoisonError::into_inner)
    }
}

/// The memory that a waiting line takes.
fn weight(line: &Line) -> usize {
    size_of::<Line>()
        + match line {
            Line::Blank | Line::Interrupt => 0,
            Line::Command(bytes) | Line::TooLong(bytes) => bytes.capacity(),
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_read_in_order_and_never_held_whole() {
        let line = |number: usize| format!("{number:01000}");
        let count = 3 * CAPACITY / line(0).len();
        let flood: String = (0..count).map(|number| line(number) + "\n").collect();
        let inbox = Inbox::fed_by(io::Cursor::new(flood)).unwrap();
        drop(inbox.wait_while(|queue| queue.bytes < CAPACITY));
        for number in 0..count {
            assert!(inbox.lock().bytes < CAPACITY + 2000);
            assert_eq!(inbox.pop(), Some(Line::Command(line(number).into())));
        }
        assert_eq!(inbox.pop(), None);
    }

    #[test]
    fn an_interrupt_reaches_only_the_commands_before_it() {
        let inbox = Inbox::default();
        for line in [Line::Command("a".into()), Line::Blank, Line::Interrupt, Line::Blank] {
            inbox.push(line);
        }
        let interrupted = [(); 4].map(|()| inbox.pop().is_some() && inbox.is_interrupted());
        assert_eq!(interrupted, [true, true, false, false]);
    }
}
