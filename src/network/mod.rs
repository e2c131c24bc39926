//! Neural networks that judge positions: our own and KataGo's, on the same kernels.

mod evaluation;
mod file;
mod input;
mod katago;
mod kernel;
mod kosumi;
mod layers;
mod query;
mod runner;
pub mod service;

use std::fmt;
use std::io::Read;
use std::sync::{Arc, LazyLock};

pub use evaluation::{Evaluation, Outcome};
pub use file::BadNetwork;
pub use kernel::{Backend, Factors};
pub use kosumi::planes as kosumi_planes;
pub use query::Query;
pub use runner::Runner;

use crate::board::{Size, Symmetry};

const SMALL: &[u8] = include_bytes!("kosumi/small.net");
const LARGE: &[u8] = include_bytes!("kosumi/large.net");
static SMALL_NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::read(SMALL).expect("a test reads it"));
static LARGE_NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::read(LARGE).expect("a test reads it"));

/// What a KataGo network is shown, for one that runs in another program.
pub fn katago_input(query: &Query) -> katago::Input {
    katago::Input::new(query, Symmetry::IDENTITY)
}

#[allow(clippy::large_enum_variant, reason = "it only ever stands behind an Arc")]
enum Model {
    KosumiV1(kosumi::version_1_weights::Weights),
    KosumiV2(kosumi::version_2::Weights),
    KataGo(katago::Weights),
}

/// A handle on a network's weights. Two are equal if they came from one loading.
#[derive(Clone)]
pub struct Network(Arc<Model>);

impl Network {
    /// The one that plays on this size. It is unpacked on first use, to keep start-up short.
    pub fn built_in(size: Size) -> &'static Self {
        if size > Size::NINE { &LARGE_NETWORK } else { &SMALL_NETWORK }
    }

    /// A slower network to ask for second opinions, unpacked on first use. Only the small built-in
    /// one has any, and only on 9×9: the large one has seen too little of smaller boards.
    pub fn consultant(&self, size: Size) -> Option<&'static LazyLock<Self>> {
        (size == Size::NINE && *self == *SMALL_NETWORK).then_some(&LARGE_NETWORK)
    }

    /// Reads a network file of either family, which may be compressed with gzip.
    pub fn read(file: impl Read) -> Result<Self, BadNetwork> {
        file::read(file).map(Arc::new).map(Self)
    }

    /// That of its file's format.
    pub fn version(&self) -> usize {
        match &*self.0 {
            Model::KosumiV1(_) => 1,
            Model::KosumiV2(weights) => 2 + usize::from(weights.imitator.is_some()),
            Model::KataGo(weights) => weights.version,
        }
    }

    /// Whether its answers depend on the rules, the komi and more than the last two moves.
    pub fn knows_the_rules(&self) -> bool {
        matches!(*self.0, Model::KataGo(_))
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Model::KosumiV1(it) => write!(f, "kosumi-b{}c{}", it.blocks.len(), it.channels()),
            Model::KosumiV2(it) => write!(f, "kosumi-b{}c{}", it.blocks.len(), it.channels()),
            Model::KataGo(it) => f.write_str(&it.name),
        }
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
