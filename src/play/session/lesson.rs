//! Stepping through the mistakes of the game.

use super::state::{Lesson, Session};
use crate::play::thinker::Errand;
use kosumi::review::{Review, Verdict};
use kosumi::sitting::{Notice, which_does};
use kosumi::tactics::effect;

impl Session {
    pub fn is_reviewing(&self) -> bool {
        self.lesson.is_some()
    }

    /// Starts a review, or goes to its next mistake.
    pub(super) fn review(&mut self) {
        match &self.lesson {
            Some(lesson) => self.show_mistake(lesson.place + 1),
            None if self.sitting.game().turns().is_empty() => {
                self.sitting.tell(Notice::warning("There is no move to review."))
            }
            None if self.pending() == Some(Errand::Review) => {}
            None => {
                self.sitting.clear_notices();
                self.send(Errand::Review);
            }
        }
    }

    pub(super) fn review_back(&mut self) {
        match &self.lesson {
            Some(lesson) => self.show_mistake(lesson.place.saturating_sub(1)),
            None => self.sitting.tell(Notice::warning("Type review first.")),
        }
    }

    pub(super) fn end_review(&mut self) {
        if self.lesson.take().is_some() || self.pending() == Some(Errand::Review) {
            self.sitting.clear_notices();
            self.begin();
        }
    }

    pub(super) fn start_lesson(&mut self, review: Option<Review>) {
        let listed = review
            .iter()
            .flat_map(|it| it.mistakes.iter().map(|mistake| &it.verdicts[mistake.place]));
        let mut mistakes: Vec<_> = listed
            .filter(|it| !self.sitting.seats().is_computer(it.played.color))
            .cloned()
            .collect();
        mistakes.sort_by_key(|it| it.played.number);
        if mistakes.is_empty() {
            self.sitting.tell(Notice::plain("The review finds no mistake."));
            return self.begin();
        }
        self.lesson = Some(Lesson { mistakes, place: 0, game: self.sitting.game().clone() });
        self.show_mistake(0);
    }

    fn show_mistake(&mut self, place: usize) {
        let Some(lesson) = self.lesson.as_mut().filter(|it| place < it.mistakes.len()) else {
            self.end_review();
            return self.sitting.tell(Notice::plain("That was the last mistake."));
        };
        let Verdict { played, before, best_line, loss, .. } = &lesson.mistakes[place];
        (lesson.place, lesson.game) = (place, self.sitting.game().clone());
        while lesson.game.turns().len() > played.number {
            lesson.game.undo();
        }
        let why = best_line[0].point().and_then(|point| effect(before, played.color, point));
        let text = format!(
            "Mistake {} of {}, at move {}: {}'s {} lost {:.1} points. Better was {}{}.",
            place + 1,
            lesson.mistakes.len(),
            played.number,
            played.color.name(),
            played.mv,
            loss.points,
            best_line[0],
            which_does(why),
        );
        self.sitting.tell(Notice::plain(text));
        self.sitting.tell_also(Notice::plain("Type next, back or done."));
    }
}
