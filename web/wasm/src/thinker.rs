//! The engine in the worker.

use std::sync::Arc;

use kosumi::engine::{Engine, Installed, NetworkSource, Settings};
use kosumi::network::{Cost, Network};
use kosumi::sitting::Question;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Reply;
use crate::boundary::HOST;
use crate::players::Players;
use crate::wire::{self, WireAnswer};

/// As the flags of the same names.
#[derive(Clone, Copy, Deserialize)]
pub struct Flags {
    seed: Option<u64>,
    playouts: Option<u64>,
}

#[derive(Deserialize)]
pub struct Job {
    question: Question,
    id: u64,
    sgf: String,
    players: Players,
    flags: Flags,
}

struct Opened(Network);

impl NetworkSource for Opened {
    fn cost(&self) -> Cost {
        self.0.cost()
    }

    fn network(&self) -> Option<&Network> {
        Some(&self.0)
    }

    fn network_if_ready(&self) -> Option<&Network> {
        self.network()
    }
}

#[derive(Default)]
pub struct Thinker {
    /// With the game that it is for, whose tree it keeps.
    engine: Option<(u64, Engine)>,
    installed: Option<Installed>,
}

impl Thinker {
    pub fn settings(&self, Flags { seed, playouts }: Flags) -> Settings {
        let playouts = playouts.map(|count| count.clamp(1, Settings::MAX_PLAYOUTS));
        let installed = self.installed.clone();
        let mut settings = Settings { seed, playouts, installed, ..Settings::default() };
        settings.tuning.host = HOST;
        settings
    }

    pub fn think(&mut self, job: Job) -> Reply {
        let game = wire::game(&job.sgf)?;
        let seats = job.players.seats()?;
        let settings =
            Settings { level: seats.level, rank: seats.rank, ..self.settings(job.flags) };
        self.engine.take_if(|(id, _)| *id != job.id);
        let fresh = || (job.id, Engine::new(game.clone(), settings.clone()));
        let (_, engine) = self.engine.get_or_insert_with(fresh);
        (engine.game, engine.settings) = (game, settings);
        Ok(json!(WireAnswer::from(job.question.put_to(engine, &mut ()))))
    }

    /// Replies with the network's name.
    pub fn use_network(&mut self, file: &[u8]) -> Reply {
        let network = Network::read(file).map_err(|why| why.to_string())?;
        let label = Value::from(network.label());
        self.installed = Some(Installed(Arc::new(Opened(network))));
        Ok(label)
    }
}
