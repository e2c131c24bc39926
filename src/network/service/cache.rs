//! The latest answers of one network, shared by all threads.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::knowledge::Knowledge;
use super::prediction::{Optimism, Prediction};
use crate::board::{Color, Move, Size, Symmetry, fingerprint, location_count, with_geometry};
use crate::host::lock;
use crate::network::Network;
use crate::network::game_state::GameState;
use crate::rules::{Button, Counting, Tax};

/// More would take longer to set up than a short search gains from them.
const MOST_SLOTS: usize = 1 << 16;

/// A hash of all that the network is told about a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key(u64);

impl Key {
    /// The view to evaluate the position in. Each has its own errors, so a search that mixes them
    /// averages those out.
    pub fn view(self, size: Size) -> Symmetry {
        size.symmetry_for(self.0)
    }

    /// A second place for the same position.
    pub fn twin(self) -> Self {
        Self(!self.0)
    }
}

type Slot = Option<(Key, Arc<Prediction>)>;

/// An answer depends on its key alone, so what the cache holds changes only the speed.
pub struct Cache {
    made_for: (Network, Size, usize),
    pub optimism: Optimism,
    /// Whether the network is told more than the stones and the last two moves.
    has_long_keys: bool,
    slots: Vec<Mutex<Slot>>,
    nanoseconds_per_pass: AtomicU64,
}

impl Cache {
    pub fn new(network: &Network, size: Size, bytes: usize, optimism: Optimism) -> Self {
        let entries =
            bytes / Prediction::bytes(with_geometry!(size, N => location_count::<N>(size)));
        let Knowledge { rules, komi, history, .. } = Knowledge::of(network);
        Self {
            made_for: (network.clone(), size, bytes),
            optimism,
            has_long_keys: rules || komi || history,
            slots: (0..entries.clamp(64, MOST_SLOTS)).map(|_| Mutex::default()).collect(),
            nanoseconds_per_pass: 0.into(),
        }
    }

    pub fn is_made_for(&self, network: &Network, size: Size, bytes: usize) -> bool {
        self.made_for == (network.clone(), size, bytes)
    }

    pub fn key<const N: usize>(&self, state: &GameState<N>) -> Key {
        let GameState { position, to_move, terms, .. } = state;
        let sets = [position.stones(*to_move), position.stones(!*to_move), position.ko(*to_move)];
        let recent = state.recent().map(|point| point.into_iter().collect());
        let rare = rare_facts(state);
        if !self.has_long_keys {
            // Only these rules change what such a network's answer is made into.
            let rare = rare.filter(|_| terms.rules.has_button || terms.rules.tax == Tax::All);
            let sets = [sets[0], sets[1], sets[2], recent[0], recent[1]];
            return Key(fingerprint(&sets, rare.as_slice()));
        }
        let number = |turn: Option<(Color, Move)>| {
            turn.map_or(0, |(color, mv)| {
                let place = mv.point().map_or(1, |point| 2 + position.size().index(point));
                2 * place as u64 + u64::from(color == *to_move)
            })
        };
        let rules = terms.rules;
        let by_territory = rules.counting == Counting::Territory;
        let facts = [
            state.history.into_iter().fold(*to_move as u64, |all, turn| all << 10 | number(turn))
                ^ rare.unwrap_or(0) << 52,
            u64::from(terms.compensation.to_bits()) << 32 | u64::from(terms.komi_on_area.to_bits()),
            [rules.ko as u8, by_territory.into(), rules.suicide.into(), rules.removes_dead.into()]
                .into_iter()
                .fold(state.stone_balance as u64, |all, rule| all << 2 | u64::from(rule))
                ^ u64::from(terms.doublings.to_bits()) << 32,
        ];
        let [before, long_before] = state.earlier.map(|then| then.occupied());
        Key(fingerprint(&[sets[0], sets[1], sets[2], state.repeats, before, long_before], &facts))
    }

    fn slot(&self, key: Key) -> MutexGuard<'_, Slot> {
        let slot = &self.slots[((key.0 >> 3) % self.slots.len() as u64) as usize];
        lock(slot)
    }

    pub fn get(&self, key: Key) -> Option<Arc<Prediction>> {
        self.slot(key).as_ref().filter(|(of, _)| *of == key).map(|(_, answer)| Arc::clone(answer))
    }

    pub fn insert(&self, key: Key, answer: Prediction) -> Arc<Prediction> {
        let answer = Arc::new(answer);
        *self.slot(key) = Some((key, Arc::clone(&answer)));
        answer
    }

    /// What a forward pass took when one was last timed, or zero.
    pub fn pace(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds_per_pass.load(Relaxed))
    }

    pub fn note_pace(&self, time: Duration) {
        self.nanoseconds_per_pass.store(time.as_nanos() as u64, Relaxed);
    }
}

/// The tax, the button and the passes, unless the counting and the latest moves tell them.
fn rare_facts<const N: usize>(state: &GameState<N>) -> Option<u64> {
    let rules = state.terms.rules;
    let button = match state.button {
        Button::Absent => 0,
        Button::Free => 1,
        Button::TakenBy(color) => 2 + u64::from(color == state.to_move),
    };
    let has_unseen_pass = state.passes > 0 && state.history[0].is_none();
    (rules.has_button || rules.tax != rules.counting.usual_tax() || has_unseen_pass)
        .then_some(1 << 6 | (rules.tax as u64) << 4 | button << 2 | u64::from(state.passes))
}
